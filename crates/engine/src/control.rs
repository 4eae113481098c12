//! What a running check shares with whoever started it: a request to stop, and figures for a progress line.

use std::sync::atomic::AtomicU64;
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

/// How far the present pass has come.
#[derive(Default)]
pub struct Progress {
    pub states: AtomicU64,
    pub depth: AtomicU64,
}
