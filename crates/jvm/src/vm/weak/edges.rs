//! The edges of happens-before that are no access: locks, a thread's start and end, a class's initialisation, permits and fences.
//!
//! An edge is a release of the running thread's view to a channel, and a later acquisition of it. Under sequential consistency there
//! are no histories, so both do nothing.

use super::super::{Fence, Outcome, Role, Vm};
use crate::state::{Heap, History, Ref, Status, ThreadId, Timer, View};

/// An object's channels besides those of its variables. No variable lies at these offsets, which are in the header.
pub const LOCK: u64 = 0;
pub const LIFE: u64 = 1;
pub const PERMIT: u64 = 2;
pub(super) const FREEZE: u64 = 3;

/// How the running thread's view stands to the others.
#[derive(Clone, Copy, Default)]
pub struct Outlook {
    pub knows_old_stores: bool,
    pub may_learn_from_initialiser: bool,
}

impl Vm {
    /// Whether the running thread knows of a store that another could still miss.
    pub(in crate::vm) fn knows_old_stores(&self) -> bool {
        self.state.histories.now().0.iter().any(|it| it.has_values() && it.bound(self.own_view()) < it.oldest())
    }

    /// Whether a thread that has initialised a class knew more by then than the running thread does.
    fn may_learn_from_initialiser(&self) -> bool {
        let is_initialiser = |view| matches!(view, View::Channel(object, LIFE) if self.state.heap.is_statics(object));
        self.state.histories.now().0.iter().any(|history| {
            let own = history.bound(self.own_view());
            own > 0 && history.bounds.iter().any(|&(view, age)| age < own && is_initialiser(view))
        })
    }

    /// The inner loop asks each time that it is entered, and the histories change far less often.
    pub(in crate::vm) fn outlook(&mut self) -> Outlook {
        let revision = self.state.histories.revision();
        match self.step.outlook {
            Some((at, of, outlook)) if (at, of) == (revision, self.current) => outlook,
            _ => {
                let outlook = Outlook {
                    knows_old_stores: self.knows_old_stores(),
                    may_learn_from_initialiser: self.may_learn_from_initialiser(),
                };
                self.step.outlook.insert((revision, self.current, outlook)).2
            }
        }
    }

    #[inline(always)]
    pub(in crate::vm) fn release_to(&mut self, object: Ref, channel: u64) {
        // If a private object forgets a summary, that only makes a variable concerned.
        if self.step.is_weak && (self.state.heap.has(object, Heap::SHARED) || self.knows_old_stores()) {
            self.state.heap.publish(object);
            self.pass_on(self.own_view(), View::Channel(object, channel));
        }
    }

    #[inline]
    pub(in crate::vm) fn acquire_from(&mut self, object: Ref, channel: u64) {
        if self.step.is_weak {
            self.pass_on(View::Channel(object, channel), self.own_view());
        }
    }

    /// The running thread becomes the owner of a monitor or an exclusive lock.
    #[inline]
    pub(in crate::vm) fn own(&mut self, lock: Ref) {
        self.state.heap.set_owner(lock, Some(self.current));
        self.acquire_from(lock, LOCK);
    }

    #[inline]
    pub(in crate::vm) fn disown(&mut self, lock: Ref) {
        self.release_to(lock, LOCK);
        self.state.heap.set_owner(lock, None);
    }

    pub(in crate::vm) fn hand_view_to(&mut self, started: ThreadId) {
        self.pass_on(self.own_view(), View::Thread(started));
    }

    /// The running thread has done all that it will, which others can see from now on.
    pub(in crate::vm) fn leave_last_view(&mut self) {
        self.release_to(self.thread().object, LIFE);
        self.pass_on(self.own_view(), View::Ended);
    }

    /// The running thread has looked at which threads there are.
    pub(in crate::vm) fn acquire_ended_threads(&mut self) {
        self.pass_on(View::Ended, self.own_view());
    }

    pub(in crate::vm) fn fence(&mut self, fence: Fence) -> Outcome {
        if !self.step.is_weak {
            return Ok(());
        } else if fence == Fence::Full {
            self.admit(Role::Commit)?;
        }
        let me = self.own_view();
        if matches!(fence, Fence::Acquire | Fence::Full) {
            self.pass_on(View::Pending(self.current), me);
        }
        if fence == Fence::Full && !self.state.histories.now().is_empty() {
            // Volatile accesses bring the shared view up to date only where there are values.
            let histories = self.state.histories.change();
            histories.pass_on_where(View::Total, me, History::has_values);
            histories.pass_on_where(me, View::Total, History::has_values);
        }
        if fence != Fence::Acquire {
            self.pass_on(me, View::Fenced(self.current));
        }
        Ok(())
    }

    /// At the end of a step: drops all that no thread can read any more.
    pub(in crate::vm) fn trim_histories(&mut self) {
        if self.state.histories.now().is_empty() {
            return;
        }
        let threads: Vec<ThreadId> = self.state.threads.live().map(|(id, _)| id).collect();
        // A thread that only joins would keep every store alive, although it will know all that its target knows by then.
        for &id in &threads {
            let thread = self.state.threads[id];
            if thread.status == Status::Joining
                && thread.timer == Timer::None
                && !self.interrupts_happen()
                && !self.is_interrupted(thread.object)
            {
                let target = self.state.threads.find(thread.on).map_or(View::Channel(thread.on, LIFE), View::Thread);
                self.pass_on(target, View::Thread(id));
            }
        }
        if let Some(histories) = self.state.histories.changed() {
            histories.trim(&threads);
        }
        if !self.state.histories.now().is_empty() {
            self.state.drop_histories_of_garbage();
        }
    }

    /// The running thread ends, and its slot may go to another.
    pub(in crate::vm) fn drop_views(&mut self) {
        self.leave_last_view();
        if !self.state.histories.now().is_empty() {
            let me = self.current;
            self.state.histories.change().forget(|view| view.thread() == Some(me));
        }
    }
}
