//! What all operations that can block have in common.

use bogorvm_engine::footprint::Resource;

use super::{Assumption, Outcome, Role, Trap, Vm};
use crate::facts::Feature;
use crate::state::{Ref, Status, Timer};

/// How a thread waits, if it has to.
#[derive(Clone, Copy)]
pub(super) struct Blocked {
    pub status: Status,
    pub on: Ref,
    pub nanos: Option<i64>,
    /// It takes a place in a queue.
    pub arrival_shows: bool,
}

impl Blocked {
    pub fn new(status: Status, on: Ref, nanos: Option<i64>) -> Blocked {
        Blocked { status, on, nanos, arrival_shows: false }
    }
}

impl Vm {
    pub(super) fn block(&mut self, status: Status, on: Ref, timer: Timer) -> Trap {
        if self.is_searching() {
            self.state.heap.publish(on);
        }
        self.findings
            .assumptions
            .insert_if(matches!(status, Status::Waiting | Status::Awaiting | Status::Parked), Assumption::Waits);
        self.run_stopwatch(timer);
        self.set_status(self.current, status, on, timer);
        self.use_what_blocks(status, on);
        if timer != Timer::None {
            self.uses(Resource::Clock.read());
        }
        Trap::Pause
    }

    /// The common shape of an operation that blocks until it is `ready`. Gives false if it stopped waiting instead.
    ///
    /// A thread that must not go on in this step is usually recorded as blocked at once, ready or not: nobody can tell
    /// when it arrived, and that spares a state.
    pub(super) fn block_unless(&mut self, ready: bool, role: Role, blocked: Blocked) -> Outcome<bool> {
        let Blocked { status, on, nanos, arrival_shows } = blocked;
        let woken = self.thread().status == Status::Woken;
        if self.thread().atomic > 0 {
            self.observe(Feature::WaitsInAtomicBlock)?;
        }
        if status == Status::Acquiring && self.thread().status != Status::Runnable {
            self.settle_permit()?;
        }
        if !woken {
            let timer = self.timer(nanos)?;
            self.review_hidden_wait(status);
            let arrival_shows = arrival_shows
                || self.needs_carriers(self.thread().object)
                || self.facts.has(Feature::ThreadState)
                // Others' stalls count towards a timer from the moment that it is armed.
                || timer != Timer::None && self.is_searching() && self.counts_stalls()
                || status == Status::Acquiring && self.parks_itself();
            if arrival_shows {
                self.admit(Role::Commit)?;
            }
            if !ready || !arrival_shows && self.admit(role).is_err() {
                return Err(self.block(status, on, timer));
            }
        }
        self.use_what_blocks(status, on);
        self.set_status(self.current, Status::Runnable, Ref::NULL, Timer::None);
        Ok(!woken)
    }
}
