//! What one thread can learn of all the others at one moment: their stacks, their locks, and who waits for whom.
//!
//! # Invariants
//!
//! Any step of another thread can change the answer, so each of these is a commit that conflicts with all other steps. Each
//! also teaches the features under which arriving at a lock and releasing it are steps, and the JDK's real locks run.
//!
//! A dump shows more than a thread's status: where it is, and what it holds. Once one has included another thread, each
//! operation that other threads can notice is a step of its own, as for an atomic block that waits.
//!
//! # Limits
//!
//! A running thread is seen only just before such an operation, never amid its private work. The report lists that.

use bogorvm_engine::footprint::Resource;
use bogorvm_frontend::program::code::Place;

use super::{Env, Objects};
use crate::facts::Feature;
use crate::state::{HoldKind, Locals, Reached, Ref, Status, Thread, ThreadId};
use crate::vm::exit::Stage;
use crate::vm::{Outcome, Role, Vm};

const OWNABLE: &str = "java/util/concurrent/locks/AbstractOwnableSynchronizer";
const BETWEEN_OPERATIONS: &str =
    "the stack of a running thread is seen only where it uses what other threads can change";

/// One platform thread of a dump.
pub struct ThreadDump {
    pub thread: Thread,
    /// If not zero, the status that it shows for a moment although it can run.
    pub passing_status: u64,
    /// From the top.
    pub places: Vec<Place>,
    /// What it waits for, and the thread that holds that. Either may be null.
    pub lock: Ref,
    pub lock_owner: Ref,
    pub monitors: Vec<Ref>,
    pub synchronisers: Vec<Ref>,
}

/// Which locks a dump lists beside the stacks.
#[derive(Clone, Copy)]
pub struct HeldLocks {
    pub monitors: bool,
    pub synchronisers: bool,
}

impl<'a> Env<'a> {
    /// The live platform threads whose ids are wanted, in the order of their ids.
    pub fn dump_threads(
        mut self,
        is_wanted: impl Fn(u64) -> bool,
        held: HeldLocks,
    ) -> Outcome<(Objects<'a>, Vec<ThreadDump>)> {
        // A dump can tell the stages of a thread's end apart. A thread that is in them is in no deadlock.
        if self.is_searching() {
            self.vm.observe_thread_exit().and_then(|()| self.vm.watch_exit())?;
        }
        let mut ids = self.vm.listed_threads();
        ids.retain(|&id| is_wanted(self.vm.peek(self.vm.state.threads[id].object, self.known().thread, "tid")));
        let has_others = ids.iter().any(|&id| id != self.vm.current);
        self.vm.look_at_all_threads(has_others || held.synchronisers)?;
        for &id in &ids {
            if id != self.vm.current {
                let status = self.vm.state.threads[id].status;
                self.look_inside(status)?;
            }
        }
        let owned = if held.synchronisers { self.vm.owned_synchronisers() } else { Vec::new() };
        let dumps = ids.into_iter().map(|id| self.0.vm.dump(id, held.monitors, &owned)).collect();
        Ok((self.0, dumps))
    }

    /// A step never ends before its first operation, so where stacks are looked at, a new thread begins with an empty one.
    pub fn begin_thread(self) -> Outcome {
        let is_watched = self.expects(Feature::WaitsInAtomicBlock) && self.expects(Feature::ThreadState);
        if is_watched { self.0.vm.admit(Role::Blocking) } else { Ok(()) }
    }

    /// The threads that wait for each other's monitors, or also for each other's exclusive locks.
    pub fn find_deadlocked_threads(mut self, with_locks: bool) -> Outcome<(Objects<'a>, Vec<Ref>)> {
        let ids = self.vm.listed_threads();
        let has_others = ids.iter().any(|&id| id != self.vm.current);
        self.vm.look_at_all_threads(has_others)?;
        let vm = &*self.vm;
        let awaited = |id: ThreadId| match vm.state.threads[id].status {
            Status::Entering | Status::Notified | Status::Leaving => vm.lock_and_owner(id).1,
            Status::Parked if with_locks => vm.lock_and_owner(id).1,
            _ => None,
        };
        // As on HotSpot, a thread that merely waits for a cycle is included if the cycle is first reached through it.
        let (mut seen, mut found) = (Vec::new(), Vec::new());
        for start in ids {
            let (first, mut next) = (seen.len(), Some(start));
            while let Some(id) = next.filter(|id| !seen.contains(id)) {
                seen.push(id);
                next = awaited(id);
            }
            if next.is_some_and(|id| seen[first..].contains(&id)) {
                found.extend(seen[first..].iter().map(|&id| vm.state.threads[id]));
            }
        }
        if found.iter().any(|thread| thread.status == Status::Notified || vm.is_virtual(thread.object)) {
            return Err(vm.unsupported(
                "the program looks for a deadlock that includes a virtual or a notified thread, which JVMs see differently",
            ));
        }
        Ok((self.0, found.into_iter().map(|thread| thread.object).collect()))
    }
}

impl Objects<'_> {
    /// Call before showing where another thread is, which has this status.
    pub fn look_inside(&mut self, status: Status) -> Outcome {
        if !self.is_searching() {
            return Ok(());
        } else if status == Status::Runnable {
            self.assume_that(BETWEEN_OPERATIONS);
        }
        self.observe(Feature::WaitsInAtomicBlock)
    }
}

impl Vm {
    fn listed_threads(&self) -> Vec<ThreadId> {
        let is_listed =
            |thread: &Thread| !self.is_virtual(thread.object) && self.stage(thread.object) == Stage::Running;
        let mut ids: Vec<ThreadId> =
            self.state.threads.live().filter(|(_, it)| is_listed(it)).map(|(id, _)| id).collect();
        ids.sort_unstable_by_key(|&id| self.state.threads[id].number);
        ids
    }

    fn look_at_all_threads(&mut self, sees_locks: bool) -> Outcome {
        if self.is_searching() {
            self.observe(Feature::Liveness)?;
        }
        self.gate(Role::Commit, Resource::Everything.change())?;
        if sees_locks {
            self.observe(Feature::ThreadState)?;
            self.require_real_locks_if_any_are_modelled()?;
        }
        Ok(())
    }

    /// The monitor or blocker that a thread waits for, and the live thread that holds it.
    fn lock_and_owner(&self, id: ThreadId) -> (Ref, Option<ThreadId>) {
        let thread = &self.state.threads[id];
        match thread.status {
            Status::Entering | Status::Notified | Status::Leaving | Status::Waiting => {
                (thread.on, self.state.heap.owner(thread.on).filter(|&owner| owner != ThreadId::GONE))
            }
            Status::Parked => {
                let blocker = Ref::of(self.peek(thread.object, self.known.thread, "parkBlocker"));
                (blocker, self.exclusive_owner(blocker).and_then(|owner| self.state.threads.find(owner)))
            }
            _ => (Ref::NULL, None),
        }
    }

    fn exclusive_owner(&self, object: Ref) -> Option<Ref> {
        let heap = &self.state.heap;
        let is_ownable = !object.is_null() && !heap.is_statics(object) && heap.class(object).extends(OWNABLE);
        is_ownable.then(|| self.thread_in_lock(object, "exclusiveOwnerThread")).flatten()
    }

    /// Each reachable synchroniser that has an exclusive owner, after that owner.
    fn owned_synchronisers(&mut self) -> Vec<(Ref, Ref)> {
        let roots = self.with_whole_state(|vm| vm.state.roots(Locals::Needed));
        let mut reached = Reached::nothing(&self.state.heap);
        reached.add(&self.state.heap, roots, |_, _| true);
        reached.objects.iter().filter_map(|&object| Some((self.exclusive_owner(object)?, object))).collect()
    }

    fn dump(&mut self, id: ThreadId, with_monitors: bool, owned: &[(Ref, Ref)]) -> ThreadDump {
        let (thread, (lock, owner)) = (self.state.threads[id], self.lock_and_owner(id));
        let stack = if id == self.current { &self.stack } else { self.state.threads.stack(id) };
        let holds = stack.held.iter().rev().filter(|hold| with_monitors && hold.kind == HoldKind::Monitor);
        let dump = ThreadDump {
            thread,
            passing_status: self.peek(thread.object, self.known.thread, "$passingStatus"),
            places: stack.frames.iter().rev().map(|frame| frame.place()).filter(|it| !it.class().hidden).collect(),
            lock,
            lock_owner: owner.map_or(Ref::NULL, |owner| self.state.threads[owner].object),
            monitors: holds.map(|hold| hold.monitor).filter(|&it| self.state.heap.owner(it) == Some(id)).collect(),
            synchronisers: owned.iter().filter(|(owner, _)| *owner == thread.object).map(|(_, it)| *it).collect(),
        };
        if self.is_searching() && id != self.current {
            // The running thread is about to hold these. They may have been private, so the other's hash is stale.
            dump.monitors.iter().chain(&dump.synchronisers).for_each(|&lock| self.state.heap.publish(lock));
            self.state.threads.change_stack(id);
        }
        dump
    }
}
