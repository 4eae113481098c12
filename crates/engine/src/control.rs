//! What a running check shares with whoever started it: a request to stop, and figures for a progress line.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;

use bogorvm_base::Cancellation;

use crate::limit::Limit;

/// When a check has to stop, whatever it is doing. The default never comes.
#[derive(Clone, Default)]
pub struct Deadline {
    pub at: Option<Instant>,
    pub cancellation: Cancellation,
}

impl Deadline {
    /// Why the check has to stop now, if it does.
    pub fn passed(&self) -> Option<Limit> {
        let is_late = || self.at.is_some_and(|at| Instant::now() >= at);
        self.cancellation.is_cancelled().then_some(Limit::Interrupted).or_else(|| is_late().then_some(Limit::Time))
    }
}

/// How far a check has come.
#[derive(Default)]
pub struct Progress {
    /// Of the present pass.
    pub states: AtomicU64,
    pub depth: AtomicU64,
    pub states_of_earlier_passes: AtomicU64,
    /// Random runs that have reached the program's end.
    pub ended_runs: AtomicU64,
    /// No schedule with fewer preemptions than this fails.
    pub covered_preemptions: AtomicU64,
    /// A failing schedule has been found, and is being shortened and explained.
    pub has_failure: AtomicBool,
}

impl Progress {
    pub fn end_pass(&self, states: u64) {
        self.states_of_earlier_passes.fetch_add(states, Ordering::Relaxed);
        self.states.store(0, Ordering::Relaxed);
    }
}
