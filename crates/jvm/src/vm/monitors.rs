//! Monitors. An object knows its owner; hold counts and wait sets are kept by the threads.

use bogorvm_engine::footprint::Resource;

use super::blocking::Blocked;
use super::{Effect, Outcome, Role, Vm};
use crate::facts::Feature;
use crate::state::{Heap, Hold, HoldKind, Ref, Status, ThreadId, Timer};

impl Vm {
    #[inline]
    fn hold_of(&self, monitor: Ref) -> Option<usize> {
        self.stack.held.iter().rposition(|hold| hold.monitor == monitor && hold.kind == HoldKind::Monitor)
    }

    pub fn holds(&self, monitor: Ref) -> bool {
        self.hold_of(monitor).is_some()
    }

    /// The locks that a thread has now. One that it has given up to wait stays among its holds, but is not its own.
    pub fn locks_of(&self, id: ThreadId) -> impl Iterator<Item = Hold> {
        let holds = self.state.threads.stack(id).held.iter().copied();
        holds.filter(move |hold| hold.kind == HoldKind::ReadLock || self.state.heap.owner(hold.monitor) == Some(id))
    }

    fn require_hold(&mut self, monitor: Ref) -> Outcome<usize> {
        self.hold_of(monitor)
            .ok_or_else(|| self.throw_new("java/lang/IllegalMonitorStateException", "current thread is not owner"))
    }

    #[inline]
    pub(super) fn is_contested(&self, monitor: Ref) -> bool {
        !self.is_searching() || self.state.heap.has(monitor, Heap::SHARED)
    }

    pub(super) fn enter(&mut self, monitor: Ref) -> Outcome {
        let class = self.state.heap.class(monitor);
        if class.has_modelled_monitor {
            self.observe_monitor(monitor)?;
        } else if class == self.known.class && self.mirrored(monitor) == Some(self.known.thread) {
            self.observe(Feature::ThreadMonitor)?;
        }
        if let Some(hold) = self.hold_of(monitor) {
            self.private_gate()?;
            self.stack.held[hold].count += 1;
            return Ok(());
        }
        if self.is_contested(monitor) {
            if self.state.heap.owner(monitor).is_none() && self.take_plainly(monitor) {
                self.review_hidden_wait(Status::Entering);
                self.uses(Resource::Monitor(monitor.id()).change());
            } else {
                self.await_monitor(monitor, Role::Opener)?;
            }
            self.record(monitor, Effect::Takes);
        } else {
            self.private_gate()?;
        }
        self.own(monitor);
        self.add_hold(monitor, HoldKind::Monitor);
        Ok(())
    }

    /// The models leave out that the JDK locks threads, their groups and the console, unless something else does too.
    fn observe_monitor(&mut self, monitor: Ref) -> Outcome {
        let (class, taker) = (self.state.heap.class(monitor), self.stack.top().code.method);
        if class.is_subtype_of(self.known.group) {
            // Adding to a group looks at none of its threads.
            let only_adds = taker.class == self.known.group && taker.def.name.starts_with("add");
            if only_adds || self.known.membership.is_none() { Ok(()) } else { self.observe_thread_exit() }
        } else if taker.class == self.known.thread {
            Ok(())
        } else if class.is_subtype_of(self.known.thread) {
            self.observe(Feature::ThreadMonitor)?;
            self.watch_end_of(monitor)
        } else {
            self.observe(Feature::ConsoleMonitor)
        }
    }

    pub(super) fn add_hold(&mut self, monitor: Ref, kind: HoldKind) {
        let taken_at = self.application_place().unwrap_or(self.stack.top().place());
        self.stack.held.push(Hold { monitor, kind, count: 1, taken_at });
    }

    /// Goes on only if the monitor is free and this step may take it.
    pub(super) fn await_monitor(&mut self, monitor: Ref, role: Role) -> Outcome {
        let opens = !self.step.begun;
        self.block_unless(
            self.state.heap.owner(monitor).is_none(),
            role,
            Blocked::new(Status::Entering, monitor, None),
        )?;
        self.note_opening_lock(opens, monitor);
        self.note_lock(monitor);
        Ok(())
    }

    pub(super) fn note_opening_lock(&mut self, opens: bool, lock: Ref) {
        // The release of a lock inside an atomic call need not commit.
        if opens && self.state.heap.predates_step(lock) && !self.is_in_atomic_call() {
            self.step.lock = Some(lock);
        }
    }

    /// A release commutes to the left unless another thread can see that it has not happened yet. A virtual thread
    /// that finds so gives up its carrier.
    pub(super) fn release_role(&self, visible_with: Feature) -> Role {
        if self.facts.has_any(&[visible_with, Feature::Carriers, Feature::SharesPermits]) {
            Role::Commit
        } else {
            Role::Release
        }
    }

    pub(super) fn exit(&mut self, monitor: Ref) -> Outcome {
        let hold = self.require_hold(monitor)?;
        if self.stack.held[hold].count > 1 {
            self.private_gate()?;
            self.stack.held[hold].count -= 1;
            return Ok(());
        }
        if self.is_contested(monitor) {
            if !self.release_plainly(monitor) {
                self.gate(self.release_role(Feature::ThreadState), Resource::Monitor(monitor.id()).change())?;
            }
            self.record(monitor, Effect::Releases);
        } else {
            self.private_gate()?;
        }
        self.disown(monitor);
        self.stack.held.remove(hold);
        Ok(())
    }

    /// `Object.wait`. The thread keeps its hold, but is not the owner until it has the monitor back.
    pub fn wait(&mut self, monitor: Ref, nanos: Option<i64>) -> Outcome {
        let status = self.thread().status;
        if matches!(status, Status::Notified | Status::Leaving) {
            let looks_at_flag = status == Status::Leaving && self.interrupts_happen();
            self.await_monitor(monitor, if looks_at_flag { Role::Blocking } else { Role::Opener })?;
            self.own(monitor);
            self.record(monitor, Effect::Retakes);
            // A notified thread returns normally, even with an interrupt pending, or the notification would be lost.
            return if status == Status::Leaving { self.throw_if_interrupted(None) } else { Ok(()) };
        }
        self.require_hold(monitor)?;
        let timer = self.timer(nanos)?;
        self.gate(Role::Commit, Resource::Monitor(monitor.id()).change())?;
        self.throw_if_interrupted(None)?;
        self.record(monitor, Effect::Waits);
        self.disown(monitor);
        Err(self.block(Status::Waiting, monitor, timer))
    }

    /// Whether this call of `wait` is bound to throw at once, in a program that could see the thread's state meanwhile.
    /// Only the thread itself clears its interrupt flag, so reading that it is set needs no gate.
    pub(super) fn shows_failing_wait(&self, monitor: Ref, millis: i64) -> bool {
        let thread = self.thread();
        self.facts.has(Feature::ThreadState)
            && thread.status == Status::Runnable
            && !self.is_virtual(thread.object)
            && (millis < 0 || !self.holds(monitor) || self.is_interrupted(thread.object))
    }

    /// In the order of their ids, so that a choice among them means the same in equal states.
    pub(super) fn waiters(&self, monitor: Ref) -> Vec<ThreadId> {
        let waiting =
            self.state.threads.live().filter(|(_, thread)| thread.status == Status::Waiting && thread.on == monitor);
        let mut waiters: Vec<ThreadId> = waiting.map(|(id, _)| id).collect();
        waiters.sort_unstable_by_key(|&id| self.state.threads[id].number);
        waiters
    }

    pub fn notify(&mut self, monitor: Ref, all: bool) -> Outcome {
        self.require_hold(monitor)?;
        let waiters = self.waiters(monitor);
        if waiters.is_empty() {
            // Nobody can start to wait while this thread holds the monitor, so this changes nothing whenever it runs.
            self.private_gate()?;
            self.record(monitor, Effect::NotifiesNobody);
            return Ok(());
        }
        let chosen = self.choose(if all { 1 } else { waiters.len() as u32 }, Some(Role::Commit))? as usize;
        self.uses(Resource::Monitor(monitor.id()).change());
        let woken = if all { &waiters[..] } else { &waiters[chosen..=chosen] };
        for &waiter in woken {
            self.set_status(waiter, Status::Notified, monitor, Timer::None);
            self.record(self.state.threads[waiter].object, Effect::Notifies);
        }
        Ok(())
    }
}
