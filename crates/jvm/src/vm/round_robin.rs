//! One fair schedule, for `bogorvm run`.

use bogorvm_engine::limit::Limit;
use bogorvm_engine::schedule::{Cause, Move};

use super::{Finding, Findings, Halt, Phase, Trap, Vm};
use crate::state::ThreadId;

/// The virtual time that a thread's turn takes, so that timeouts fire while others compute.
const TURN: i64 = 100_000;

impl Vm {
    /// Runs the program to its end. Gives whether main failed, or none if it deadlocked instead.
    ///
    /// It asks for `limit` between turns, since short ones never reach a safepoint, and stacks are no part of the heap.
    pub fn run_round_robin(&mut self, limit: impl Fn() -> Option<Limit>) -> Result<Option<bool>, Halt> {
        self.phase = Phase::Run;
        let mut last = ThreadId(u16::MAX);
        while !self.state.world.exited {
            if let Some(limit) = limit() {
                return Err(Halt::Limit(limit));
            }
            let runnable = || self.state.threads.live().filter(|(_, thread)| self.can_run(thread)).map(|(id, _)| id);
            let next = runnable().find(|id| id.0 > last.0).or_else(|| runnable().next());
            let (thread, cause) = match (self.timers().min_by_key(|&(_, left)| left), next) {
                (Some((due, 0)), _) | (Some((due, _)), None) => (due, Cause::Timeout),
                (_, Some(next)) => (next, Cause::Run),
                (None, None) => return Ok(None),
            };
            if let Trap::Halt(halt) = self.make_move(Move { thread: thread.0, cause, choice: 0 }) {
                return Err(*halt);
            }
            self.pass_time(TURN);
            last = if cause == Cause::Run { thread } else { last };
        }
        Ok(Some(self.findings.list.contains(&Finding::MainFailed)))
    }

    /// What such a run has found.
    pub fn take_findings(&mut self) -> Findings {
        std::mem::take(&mut self.findings)
    }
}
