//! Parking, and what a modelled wait does to a thread's permit.
//!
//! The JDK's locks park while they wait. That uses up a permit which the program has granted, and a wake-up that comes just
//! before the thread parks leaves one behind. So for a thread that the program itself parks, a modelled wait that has really
//! blocked ends with the permit set or not, by choice.
//!
//! A step can hide that a lock was contended. So a thread that has taken a lock or made an atomic call is *in doubt* of its permit,
//! and its next `park` also tries the other value. The ledger notes that such a path is a guess. Only if the program fails there is
//! the feature `SharesPermits` learned, under which every release commits, no call is atomic, and nothing is in doubt.

use bogorvm_engine::footprint::Resource;
use bogorvm_frontend::program::Origin;

use super::blocking::Blocked;
use super::calls::only_forwards;
use super::contracts::Family;
use super::threads::{Life, VIRTUAL_THREAD};
use super::topics::{Tag, Topic, fact_about};
use super::weak::PERMIT;
use super::{Effect, Location, Mode, Outcome, Role, Vm};
use crate::facts::{Fact, Feature};
use crate::state::{Ref, Status};

/// How the names of the classes begin that only pass a call of `park` on.
const PARKING: [&str; 5] = [
    "java/util/concurrent/locks/LockSupport",
    "sun/misc/Unsafe",
    "jdk/internal/misc/VirtualThreads",
    "java/lang/System$",
    VIRTUAL_THREAD,
];

impl Vm {
    /// What is learned if the path that has led here matters.
    #[inline]
    pub fn doubt_about_permits(&self) -> Option<Fact> {
        self.state.world.ledger.has_guessed_permit.then_some(Fact::Uses(Feature::SharesPermits))
    }

    fn tag_of_thread(&self) -> Tag {
        Tag::of_name(Family::Other, self.thread().number.into())
    }

    /// Whether the program's own code parks the running thread.
    #[inline]
    pub(super) fn parks_itself(&self) -> bool {
        self.facts.has(Feature::Parks) && self.is_searching() && self.knows(Topic::Parks, self.tag_of_thread())
    }

    pub fn park(&mut self, nanos: Option<i64>) -> Outcome {
        let mut callers = self.stack.frames.iter().rev().map(|frame| frame.code.method.class);
        let caller =
            callers.find(|class| !only_forwards(class) && !PARKING.iter().any(|start| class.name.starts_with(start)));
        if caller.is_some_and(|class| class.origin == Origin::Application) {
            self.observe(Feature::Parks)?;
            if self.is_searching() {
                self.learn(fact_about(Topic::Parks, self.tag_of_thread()));
                if self.thread().doubts_permit {
                    let is_guess = self.choose(2, None)? == 1;
                    self.set_permit(self.thread().permit != is_guess);
                    self.state.world.ledger.has_guessed_permit |= is_guess;
                }
            }
        }
        let ready = self.thread().permit || self.is_interrupted(self.thread().object);
        if self.block_unless(ready, Role::Commit, Blocked::new(Status::Parked, Ref::NULL, nanos))? {
            self.set_permit(false);
            self.acquire_from(self.thread().object, PERMIT);
        }
        Ok(())
    }

    /// Whether `park` is bound to return at once, in a program that could see the thread's state meanwhile.
    /// Only the thread itself clears its permit and its interrupt flag, so reading that one is set needs no gate.
    pub(super) fn shows_passing_park(&self, is_until_zero: bool) -> bool {
        let thread = self.thread();
        self.facts.has(Feature::ThreadState)
            && thread.status == Status::Runnable
            && !self.is_virtual(thread.object)
            && (is_until_zero || thread.permit || self.is_interrupted(thread.object))
    }

    pub fn unpark(&mut self, thread: Ref) -> Outcome {
        self.tell_apart_outside_pool(thread);
        self.gate(Role::Commit, Resource::Permit(thread.id()).change())?;
        self.record(thread, Effect::Unparks);
        self.release_to(thread, PERMIT);
        self.grant_permit(thread);
        Ok(())
    }

    pub(super) fn grant_permit(&mut self, thread: Ref) {
        self.uses(Resource::Permit(thread.id()).change());
        self.uses(Resource::Life(thread.id()).read());
        if let Some(id) = self.state.threads.find(thread) {
            let thread = self.state.threads.change(id);
            (thread.permit, thread.doubts_permit) = (true, false);
        } else if self.is_virtual(thread) && self.life(thread) == Life::New {
            // A platform thread has no permit until it starts, but a virtual one keeps its own in a field.
            self.write(Location::field(thread, self.known.early_permit), Mode::Volatile, 1);
        }
    }

    fn set_permit(&mut self, permit: bool) {
        self.uses(Resource::Permit(self.thread().object.id()).change());
        let thread = self.state.threads.change(self.current);
        (thread.permit, thread.doubts_permit) = (permit, false);
    }

    /// The running thread does something that could park if another thread were in the way.
    #[inline]
    pub(super) fn note_chance_to_lose_permit(&mut self) {
        if self.parks_itself() && !self.facts.has(Feature::SharesPermits) {
            // That does not commute with an `unpark`, which ends the doubt.
            self.uses(Resource::Permit(self.thread().object.id()).change());
            self.state.threads.change(self.current).doubts_permit = true;
        }
    }

    /// As [`Vm::settle_permit`], for a wait that nobody has woken, and that therefore leaves no permit of its own behind.
    pub(super) fn risk_permit(&mut self) -> Outcome {
        if self.parks_itself() {
            self.uses(Resource::Permit(self.thread().object.id()).read());
        }
        if self.thread().permit { self.settle_permit() } else { Ok(()) }
    }

    /// A modelled wait that has blocked is about to end. Call it before any other effect.
    pub(super) fn settle_permit(&mut self) -> Outcome {
        if self.parks_itself() {
            let permit = self.choose(2, None)? == 1;
            self.set_permit(permit);
        } else if !self.is_searching() {
            // No other thread has started, so the wait has parked until its time ran out.
            self.set_permit(false);
        }
        Ok(())
    }
}
