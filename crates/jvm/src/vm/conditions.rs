//! The conditions of modelled locks. A signalled thread joins the lock's queue, as it does in the JDK.

use bogorvm_engine::footprint::Resource;
use bogorvm_engine::schedule::Cause;
use bogorvm_frontend::program::Origin;
use bogorvm_frontend::program::code::Op;

use super::{Effect, Halt, Outcome, Request, Role, Synchroniser, Trap, Vm};
use crate::state::{Awoken, HoldKind, Ref, Status, Thread, Timer};

impl Vm {
    /// `Condition.await`, where the request is for the condition's lock. Gives the time left if it was signalled.
    pub fn await_signal(&mut self, condition: Ref, sync: Synchroniser, request: Request) -> Outcome<Option<i64>> {
        let Some(awoken) = self.thread().wait.awoken else {
            return Err(self.start_awaiting(condition, sync.object, request)?);
        };
        // A waiter that was signalled is in the lock's queue, and settles its permit as it leaves that.
        if self.thread().status == Status::Runnable && request.nanos.is_none_or(|nanos| nanos > 0) {
            self.risk_permit()?;
        }
        self.wait_for(sync, Request::patient(request.demand))?;
        self.acquire_synchroniser(sync.object, request.demand);
        self.own(sync.object);
        self.state.threads.change(self.current).wait.awoken = None;
        self.record(sync.object, Effect::Retakes);
        match awoken {
            Awoken::Signalled(left) => Ok(Some(left.or(request.nanos).unwrap_or(0))),
            Awoken::TimedOut => Ok(None),
            Awoken::Interrupted => Err(self.raise("java/lang/InterruptedException", None)),
        }
    }

    /// `awaitNanos`. A short timeout can also run out between the signal and getting the lock back.
    pub(super) fn await_nanos(&mut self, condition: Ref, sync: Synchroniser, request: Request) -> Outcome<i64> {
        let left = self.await_signal(condition, sync, request)?.unwrap_or(0);
        if let Some(asked @ ..=0) = request.nanos {
            return Ok(asked.min(-1));
        }
        // A JVM is on time or late. The JDK's own callers treat both alike.
        let expired: &[i64] = if self.stack.top().code.method.class.origin == Origin::Jdk { &[0] } else { &[0, -1] };
        // A choice whose ways are all alike would only cost steps.
        let top = self.stack.top();
        if matches!(top.code.ops[top.pc as usize], Op::Call { to, .. } if !top.code.needed(top.pc + 1, false).has(to)) {
            return Ok(left);
        }
        let results = match left {
            ..=0 => expired.to_vec(),
            _ if self.can_stall_for(left) => [&[left], expired].concat(),
            _ => vec![left],
        };
        Ok(results[self.choose(results.len() as u32, None)? as usize])
    }

    fn start_awaiting(&mut self, condition: Ref, sync: Ref, request: Request) -> Outcome<Trap> {
        // The JDK would also give up the read holds, or have the thread's pool start a spare worker.
        let in_pool = request.nanos.is_none()
            && self.state.heap.class(self.thread().object).extends("java/util/concurrent/ForkJoinWorkerThread");
        if in_pool || self.lock_hold(sync, HoldKind::ReadLock).is_some() {
            return Err(Trap::halt(Halt::NeedsRealLocks));
        }
        let timer = self.timer(request.nanos.map(|nanos| nanos.max(0)))?;
        self.gate(Role::Commit, Resource::Synchroniser(sync.id()).change())?;
        if request.interruptible {
            self.throw_if_interrupted(None)?;
        }
        self.require_lock(sync, HoldKind::Lock)?;
        self.record(condition, Effect::Waits);
        self.disown(sync);
        let trap = self.block(Status::Awaiting, condition, timer);
        self.describe_wait(self.current, request.demand, request.interruptible, true);
        Ok(trap)
    }

    /// The running thread leaves a condition's queue unsignalled. It will ask for the lock like any newcomer.
    pub(super) fn stop_awaiting(&mut self, cause: Cause) {
        let awoken = match cause {
            Cause::Run => Awoken::Interrupted,
            Cause::Timeout => Awoken::TimedOut,
            Cause::Spurious | Cause::Tick => Awoken::Signalled(self.time_left(self.thread().timer)),
        };
        if awoken == Awoken::Interrupted {
            self.clear_interrupt();
        }
        self.set_status(self.current, Status::Runnable, Ref::NULL, Timer::None);
        self.state.threads.change(self.current).wait.awoken = Some(awoken);
    }

    /// How many threads wait for a signal.
    pub fn count_waiters(&mut self, condition: Ref, sync: Ref) -> Outcome<usize> {
        self.require_lock(sync, HoldKind::Lock)?;
        let waiters = self
            .state
            .threads
            .live()
            .filter(|(_, other)| other.status == Status::Awaiting && other.on == condition)
            .count();
        // While this thread holds the lock, a waiter can give up, but nobody can start to wait.
        match waiters {
            0 => self.private_gate()?,
            _ => self.gate(Role::Commit, Resource::Synchroniser(condition.id()).read())?,
        }
        Ok(waiters)
    }

    pub fn signal(&mut self, condition: Ref, sync: Ref, all: bool) -> Outcome {
        self.require_lock(sync, HoldKind::Lock)?;
        let first = |vm: &Vm| {
            vm.state.threads.live().find(|(_, other)| other.on == condition && other.wait.place == 1).map(|(id, _)| id)
        };
        if first(self).is_none() {
            // Nobody can start to wait while this thread holds the lock, so this changes nothing whenever it runs.
            self.private_gate()?;
            self.record(condition, Effect::NotifiesNobody);
            return Ok(());
        }
        self.gate(Role::Commit, Resource::Synchroniser(condition.id()).change())?;
        self.uses(Resource::Synchroniser(sync.id()).change());
        while let Some(waiter) = first(self) {
            let Thread { object, timer, wait, .. } = self.state.threads[waiter];
            self.set_status(waiter, Status::Acquiring, sync, Timer::None);
            self.describe_wait(waiter, wait.demand, false, true);
            self.state.threads.change(waiter).wait.awoken = Some(Awoken::Signalled(self.time_left(timer)));
            self.record(object, Effect::Notifies);
            if !all {
                break;
            }
        }
        Ok(())
    }
}
