//! Which threads may be waiting for a lock for ever, while others go on.
//!
//! One state cannot tell: an interrupt may end a wait, and the holders of a real read lock are written nowhere. So this
//! only names *suspects*. The search reports a deadlock where one thread is a suspect in every state of a terminal
//! component of the state graph, since it then never moves again, whatever kind of lock it waits for.
//!
//! A thread that waits for a holder that can run is no suspect. If that holder never lets go, it is a livelock. Nor is one
//! that waits for work or for a signal, as an idle worker does beside a thread that ticks for ever.

use super::Vm;
use crate::state::{Demand, HoldKind, Ref, Status, Thread, ThreadId, Timer};

const LOCKS: &str = "java/util/concurrent/locks/";

/// What keeps a blocked thread from going on.
enum Obstacle {
    /// A lock that this thread holds.
    Holder(ThreadId),
    /// A lock whose holders are unknown, or have ended.
    Lock,
    /// A modelled lock that is only read, or has a queue.
    Readers,
    /// A semaphore, which may serve as a lock.
    Permits(Ref),
    /// The end of this thread.
    Join(ThreadId),
    Other,
}

impl Vm {
    /// A bit for each suspect, by its place in the order of the live threads' ids.
    #[inline]
    pub fn lock_suspects(&self) -> u128 {
        let live = || self.state.threads.live();
        let suspects = live().filter(|&(id, thread)| self.waits_without_limit(thread) && self.is_suspect(id));
        let place = |thread: &Thread| live().filter(|(_, other)| other.number < thread.number).count() as u32;
        suspects.fold(0, |set, (_, thread)| set | 1u128.checked_shl(place(thread)).unwrap_or(0))
    }

    #[inline]
    fn waits_without_limit(&self, thread: &Thread) -> bool {
        thread.status != Status::Runnable && thread.timer == Timer::None && !self.can_run(thread)
    }

    fn is_suspect(&self, start: ThreadId) -> bool {
        let (threads, mut id, mut wants_lock) = (&self.state.threads, start, false);
        let others = || threads.live().filter(|(_, other)| self.waits_without_limit(other)).map(|(other, _)| other);
        for _ in 0..threads.slots() {
            id = match self.obstacle(id) {
                Obstacle::Holder(holder) => {
                    wants_lock = true;
                    holder
                }
                Obstacle::Join(other) => other,
                Obstacle::Lock => return true,
                Obstacle::Readers => {
                    let on = threads[id].on;
                    let reads = |other| {
                        threads.stack(other).held.iter().any(|it| it.monitor == on && it.kind == HoldKind::ReadLock)
                    };
                    return others().any(reads);
                }
                // With one semaphore, its waiters may simply be consumers with nothing to do.
                Obstacle::Permits(semaphore) => {
                    return wants_lock
                        || others()
                            .any(|it| matches!(self.obstacle(it), Obstacle::Permits(other) if other != semaphore));
                }
                Obstacle::Other => return wants_lock,
            };
            if !self.waits_without_limit(&threads[id]) {
                return false;
            }
        }
        true
    }

    fn obstacle(&self, id: ThreadId) -> Obstacle {
        let thread = &self.state.threads[id];
        let held = |otherwise| match self.state.heap.owner(thread.on) {
            Some(ThreadId::GONE) => Obstacle::Lock,
            owner => owner.map_or(otherwise, Obstacle::Holder),
        };
        match (thread.status, thread.wait.demand) {
            (Status::Entering | Status::Notified | Status::Leaving | Status::Initialising, _) => held(Obstacle::Other),
            (Status::Acquiring, Demand::Lock | Demand::ReadLock | Demand::WriteLock) => held(Obstacle::Readers),
            (Status::Acquiring, Demand::Permits(_)) => Obstacle::Permits(thread.on),
            (Status::Joining, _) => self.state.threads.find(thread.on).map_or(Obstacle::Other, Obstacle::Join),
            (Status::Parked, _) => self.obstacle_of_parked(id),
            _ => Obstacle::Other,
        }
    }

    /// The JDK's own lock or synchroniser that this thread is parked to acquire. They name themselves as its blocker.
    pub fn wanted_real_lock(&self, id: ThreadId) -> Option<Ref> {
        let blocker = Ref::of(self.peek(self.state.threads[id].object, self.known.thread, "parkBlocker"));
        let mut callers = self.state.threads.stack(id).frames.iter().rev().map(|frame| frame.code.method);
        let is_acquiring = callers.any(|it| it.class.name.starts_with(LOCKS) && it.def.name.starts_with("acquire"));
        (self.state.threads[id].status == Status::Parked && is_acquiring && !blocker.is_null()).then_some(blocker)
    }

    /// The thread in this field of one of the JDK's own locks, if it has the field.
    pub fn thread_in_lock(&self, lock: Ref, field: &str) -> Option<Ref> {
        let field = self
            .state
            .heap
            .class(lock)
            .ancestry()
            .filter(|it| it.name.starts_with(LOCKS))
            .find_map(|it| it.field(field))?;
        Some(Ref::of(self.read_own_field(lock, field))).filter(|thread| !thread.is_null())
    }

    fn obstacle_of_parked(&self, id: ThreadId) -> Obstacle {
        let Some(blocker) = self.wanted_real_lock(id) else { return Obstacle::Other };
        let class = self.state.heap.class(blocker);
        match self.thread_in_lock(blocker, "exclusiveOwnerThread") {
            Some(owner) => self.state.threads.find(owner).map_or(Obstacle::Lock, Obstacle::Holder),
            None if class.name.starts_with(LOCKS) => Obstacle::Lock,
            None if class.name.starts_with("java/util/concurrent/CountDownLatch") => Obstacle::Other,
            // A semaphore, or a synchroniser of the program's own.
            None => Obstacle::Permits(blocker),
        }
    }
}
