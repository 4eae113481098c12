//! One check that is under way.

use std::sync::Arc;
use std::time::Instant;

use bogorvm_engine::control::Deadline;
use bogorvm_engine::job::{Job, Strategy};
use bogorvm_engine::machine;
use bogorvm_engine::search::{Bounds, Statistics};

use crate::Options;

/// The caller's options, with what only the command can add to them.
pub struct Request<'a> {
    pub options: &'a Options,
    /// Keep the states along a counterexample, for the page.
    pub page: bool,
    /// The classes of a test whose sleeps and timeouts end only when no thread would have to stall for that.
    pub patient_classes: Vec<&'static str>,
    /// The schedule that is to be followed was found under the Java memory model.
    pub weak_memory: bool,
    pub started: Instant,
    pub job: Job<'a>,
}

impl Request<'_> {
    /// The time limit counts from now.
    pub fn new(options: &Options) -> Request<'_> {
        let &Options { search, heuristic, livelocks, seed, max_runs, jobs, delta, profile, .. } = options;
        let strategy = Strategy { search, heuristic, livelocks, seed, max_runs, jobs, delta, profile };
        let started = Instant::now();
        let at = options.time_limit.and_then(|limit| started.checked_add(limit));
        let bounds = Bounds {
            deadline: Deadline { at, cancellation: options.cancellation.clone() },
            memory_bytes: Some(options.memory_limit.unwrap_or_else(machine::memory_bytes)),
            states: options.max_states,
            depth: options.max_depth,
            preemptions: options.max_preemptions,
            progress: Arc::default(),
        };
        let job = Job { strategy, bounds, peer: None, statistics: Statistics::default() };
        Request { options, page: false, patient_classes: Vec::new(), weak_memory: false, started, job }
    }
}
