//! Locks, semaphores and latches as abstract values. The JDK's own code, under `--real-locks`, is their twin.
//!
//! Each lives in the JDK's `Sync` object. An exclusive lock's owner and holds are kept as a monitor's are; permits, a
//! latch's count and the number of read holds are in its `state` field.
//!
//! Where threads may barge, a waiter is no different from a thread that has not arrived yet, so there is no queue.
//! Where the order of arrival shows (a fair lock, readers behind a writer, several permits), arriving is a step of its
//! own, and only the head of the queue may go on. Signalled threads always queue.

use super::blocking::Blocked;
use super::{Effect, Halt, Outcome, Role, Trap, Vm};
use crate::program::Field;
use crate::reduction::Feature;
use crate::state::{HoldKind, Kind, Ref, Status, Thread, ThreadId, Timer, Wait, Wish};

const OWNER_FIELD: &str = "exclusiveOwnerThread";

#[derive(Clone, Copy)]
pub struct Synchroniser {
    pub object: Ref,
    pub is_fair: bool,
}

#[derive(Clone, Copy)]
pub struct Request {
    pub wish: Wish,
    pub interruptible: bool,
    /// None waits for ever; zero or less does not wait.
    pub nanos: Option<i64>,
    /// It ignores the queue, as an untimed `tryLock` does.
    pub barges: bool,
}

impl Request {
    pub fn patient(wish: Wish) -> Request {
        Request { wish, interruptible: false, nanos: None, barges: false }
    }
}

fn hold_kind(wish: Wish) -> Option<HoldKind> {
    match wish {
        Wish::Lock | Wish::WriteLock => Some(HoldKind::Lock),
        Wish::ReadLock => Some(HoldKind::ReadLock),
        Wish::Permits(_) | Wish::OpenLatch => None,
    }
}

impl Vm {
    /// Call before using a model. Real locks park, which a program that parks or watches threads could notice.
    pub fn use_lock_model(&mut self) -> Outcome {
        self.modelled_locks |= self.has_booted;
        let notices = self.learned.has(Feature::ThreadState) || self.learned.has(Feature::Parks);
        if notices { self.require_real_locks_if_any_are_modelled() } else { Ok(()) }
    }

    pub(super) fn require_real_locks_if_any_are_modelled(&mut self) -> Outcome {
        if self.modelled_locks { Err(self.stop(Halt::NeedsRealLocks)) } else { Ok(()) }
    }

    fn sync_field(&self, sync: Ref, name: &str) -> &'static Field {
        self.state.heap.class(sync).field(name).expect("every supported JDK's synchronisers have this field")
    }

    pub fn count_of(&self, sync: Ref) -> i32 {
        self.state.heap.load(sync, self.sync_field(sync, "state").offset) as i32
    }

    fn set_count(&mut self, sync: Ref, count: i32) {
        self.write_committed(sync, self.sync_field(sync, "state"), u64::from(count as u32));
    }

    /// Changes a semaphore's or a latch's count in one operation.
    pub fn change_count(&mut self, sync: Ref, change: impl FnOnce(i32) -> Option<i32>) -> Outcome<bool> {
        self.shared_gate(sync, Role::Commit)?;
        let old = self.count_of(sync);
        let Some(new) = change(old) else { return Ok(false) };
        self.set_count(sync, new);
        self.record(sync, Effect::Counts(old, new));
        Ok(true)
    }

    pub(super) fn shared_gate(&mut self, sync: Ref, role: Role) -> Outcome {
        if self.is_contested(sync) { self.gate(role) } else { self.private_gate() }
    }

    pub(super) fn lock_hold(&self, sync: Ref, kind: HoldKind) -> Option<usize> {
        self.stack.held.iter().rposition(|hold| hold.monitor == sync && hold.kind == kind)
    }

    pub fn hold_count(&self, sync: Ref, kind: HoldKind) -> u32 {
        self.lock_hold(sync, kind).map_or(0, |hold| self.stack.held[hold].count)
    }

    pub fn is_locked(&mut self, sync: Ref) -> Outcome<bool> {
        self.observe(Feature::ProbesLocks)?;
        self.shared_gate(sync, Role::Commit)?;
        Ok(self.state.heap.owner(sync).is_some())
    }

    fn is_available(&self, sync: Ref, wish: Wish) -> bool {
        match wish {
            Wish::Lock | Wish::ReadLock => self.state.heap.owner(sync).is_none(),
            Wish::WriteLock => self.state.heap.owner(sync).is_none() && self.count_of(sync) == 0,
            Wish::Permits(wanted) => self.count_of(sync) >= wanted,
            Wish::OpenLatch => self.count_of(sync) == 0,
        }
    }

    pub(super) fn can_acquire(&self, thread: &Thread) -> bool {
        thread.wait.place <= 1 && self.is_available(thread.on, thread.wait.wish)
            || thread.wait.interruptible && self.is_interrupted(thread.object)
    }

    /// Whether the order in which threads arrive can show.
    fn is_ordered(&self, sync: Synchroniser, wish: Wish) -> bool {
        match wish {
            Wish::Lock => sync.is_fair,
            Wish::WriteLock | Wish::ReadLock => true,
            Wish::Permits(_) => sync.is_fair || self.learned.has(Feature::ManyPermits),
            Wish::OpenLatch => false,
        }
    }

    /// Whether a thread that arrives now has to let the queue go first.
    fn must_queue(&self, sync: Synchroniser, wish: Wish) -> bool {
        let head = self.state.threads.live().find(|(_, other)| other.on == sync.object && other.wait.place == 1);
        head.is_some_and(|(_, head)| sync.is_fair || wish == Wish::ReadLock && head.wait.wish == Wish::WriteLock)
    }

    /// Gives false if the request's time ran out.
    pub fn acquire(&mut self, sync: Synchroniser, request: Request) -> Outcome<bool> {
        let Request { wish, interruptible, .. } = request;
        let object = sync.object;
        if matches!(wish, Wish::Permits(wanted) if wanted != 1) && request.nanos.is_none_or(|nanos| nanos > 0) {
            self.observe(Feature::ManyPermits)?;
        }
        let kind = hold_kind(wish);
        let is_reentry =
            kind.is_some_and(|kind| self.lock_hold(object, kind).or(self.lock_hold(object, HoldKind::Lock)).is_some());
        // An open latch stays open, so like a re-entry it never waits and nobody can tell when it happened.
        if is_reentry
            || wish == Wish::OpenLatch && self.thread().status == Status::Runnable && self.count_of(object) == 0
        {
            if wish == Wish::ReadLock || interruptible && self.interrupts_happen() {
                self.gate(Role::Commit)?;
            } else {
                self.private_gate()?;
            }
            if interruptible {
                self.throw_if_interrupted(None)?;
            }
        } else if !self.wait_for(sync, request)? {
            self.record(object, Effect::IsRefused);
            return Ok(false);
        }
        let count = || self.count_of(object);
        match wish {
            Wish::Lock | Wish::WriteLock => self.state.heap.set_owner(object, Some(self.current)),
            Wish::ReadLock => self.set_count(object, count() + 1),
            Wish::Permits(wanted) => {
                let old = count();
                self.set_count(object, old - wanted);
                self.record(object, Effect::Counts(old, old - wanted));
            }
            Wish::OpenLatch => {}
        }
        if let Some(kind) = kind {
            match self.lock_hold(object, kind) {
                Some(hold) => self.stack.held[hold].count += 1,
                None => {
                    self.add_hold(object, kind);
                    self.record(object, Effect::Takes);
                }
            }
        }
        Ok(true)
    }

    /// Goes on with true only if the wish can be granted in this step.
    pub(super) fn wait_for(&mut self, sync: Synchroniser, request: Request) -> Outcome<bool> {
        let Request { wish, interruptible, nanos, barges } = request;
        let (me, is_ordered, opens) = (*self.thread(), self.is_ordered(sync, wish), !self.step.begun);
        if wish == Wish::Lock && nanos.is_some_and(|nanos| nanos < self.settings.patience.max(1)) {
            self.observe(Feature::ProbesLocks)?;
        }
        if interruptible && me.status == Status::Runnable && !me.wait.interruptible {
            self.check_flag_on_entry(sync, request)?;
        }
        let has_arrived = me.status == Status::Acquiring;
        let is_turn =
            if has_arrived { me.wait.place <= 1 } else { !me.wait.refused && (barges || !self.must_queue(sync, wish)) };
        let available = is_turn && self.is_available(sync.object, wish);
        // A waiter that finds both its turn and an interrupt may notice either first.
        if has_arrived
            && interruptible
            && self.is_interrupted(me.object)
            && self.choose(1 + u32::from(available), None)? == 0
        {
            self.set_status(self.current, Status::Runnable, Ref::NULL, Timer::None);
            self.gate(Role::Commit)?;
            self.throw_if_interrupted(None)?;
        }
        let granted = if !has_arrived && me.status != Status::Woken && nanos.is_some_and(|nanos| nanos <= 0) {
            self.gate(Role::Commit).map(|()| available)
        } else if available && !self.is_contested(sync.object) {
            self.private_gate().map(|()| true)
        } else if is_ordered && !available && me.status == Status::Runnable && !me.wait.refused {
            // Others can come and go between a thread's last try and its joining the queue, and then be ahead of it.
            self.gate(Role::Commit)?;
            self.state.threads.change(self.current).wait = Wait { refused: true, interruptible, ..me.wait };
            Err(Trap::Pause)
        } else {
            let commutes = wish == Wish::Lock && !is_ordered && !self.learned.has(Feature::ProbesLocks);
            let blocked = Blocked { status: Status::Acquiring, on: sync.object, nanos, arrival_shows: is_ordered };
            let outcome = self.block_unless(available, if commutes { Role::Opener } else { Role::Commit }, blocked);
            if self.thread().status == Status::Acquiring {
                self.describe_wait(self.current, wish, interruptible, is_ordered);
            }
            self.note_opening_lock(opens && commutes && outcome == Ok(true), sync.object);
            outcome
        }?;
        if self.thread().wait.interruptible {
            self.state.threads.change(self.current).wait = Wait::default();
        }
        Ok(granted)
    }

    /// The JDK looks at the interrupt flag and only then tries the lock, and other threads can come between.
    ///
    /// Finding the flag clear can end any step if the thread then counts as waiting, since a waiter can still be
    /// interrupted. Otherwise an interrupt must get its chance before the look, which therefore commits.
    fn check_flag_on_entry(&mut self, sync: Synchroniser, request: Request) -> Outcome {
        let Request { wish, nanos, .. } = request;
        if self.is_interrupted(self.thread().object) {
            self.gate(Role::Commit)?;
            self.throw_if_interrupted(None)?;
        } else if self.is_searching() && (self.interrupts_happen() || !self.reduces()) && self.others_can_move() {
            let arrival_shows = self.is_ordered(sync, wish) || nanos.is_some();
            if arrival_shows {
                self.gate(Role::Commit)?;
            } else {
                self.block(Status::Acquiring, sync.object, Timer::None);
            }
            self.describe_wait(self.current, wish, true, false);
            return Err(Trap::Pause);
        }
        Ok(())
    }

    /// Completes the status of a thread that has just blocked.
    pub(super) fn describe_wait(&mut self, id: ThreadId, wish: Wish, interruptible: bool, queues: bool) {
        let on = self.state.threads[id].on;
        let queued =
            self.state.threads.live().filter(|(_, other)| other.on == on && other.wait.place > 0).count() as u16;
        let wait = &mut self.state.threads.change(id).wait;
        *wait = Wait {
            wish,
            interruptible,
            place: if queues { queued + 1 } else { 0 },
            refused: false,
            awoken: wait.awoken,
        };
    }

    #[inline]
    pub(super) fn leave_queue(&mut self, leaver: &Thread) {
        if leaver.wait.place > 0 {
            let is_behind = |other: &Thread| other.on == leaver.on && other.wait.place > leaver.wait.place;
            let behind: Vec<ThreadId> =
                self.state.threads.live().filter(|(_, other)| is_behind(other)).map(|(id, _)| id).collect();
            behind.into_iter().for_each(|id| self.state.threads.change(id).wait.place -= 1);
        }
    }

    pub(super) fn require_lock(&mut self, sync: Ref, kind: HoldKind) -> Outcome<usize> {
        self.lock_hold(sync, kind).ok_or_else(|| self.raise("java/lang/IllegalMonitorStateException", None))
    }

    pub fn unlock(&mut self, sync: Synchroniser, wish: Wish) -> Outcome {
        let (object, kind) = (sync.object, hold_kind(wish).expect("only locks are unlocked"));
        let hold = self.require_lock(object, kind)?;
        let is_last = self.stack.held[hold].count == 1;
        if is_last || kind == HoldKind::ReadLock {
            self.shared_gate(
                object,
                if self.is_ordered(sync, wish) { Role::Commit } else { self.release_role(Feature::ProbesLocks) },
            )?;
        } else {
            self.private_gate()?;
        }
        if kind == HoldKind::ReadLock {
            self.set_count(object, self.count_of(object) - 1);
        } else if is_last {
            self.state.heap.set_owner(object, None);
        }
        self.stack.held[hold].count -= 1;
        if is_last {
            self.stack.held.remove(hold);
            self.record(object, Effect::Releases);
        }
        Ok(())
    }

    /// Unlike a monitor, a lock stays locked when its owner ends.
    pub(super) fn abandon_lock(&mut self, sync: Ref) {
        self.state.heap.set_owner(sync, Some(ThreadId::GONE));
        self.state.heap.store(
            sync,
            self.sync_field(sync, OWNER_FIELD).offset,
            self.thread().object.word(),
            Kind::Reference,
        );
    }

    /// The ended thread that still owns a lock.
    pub fn abandoner_of(&self, sync: Ref) -> Option<Ref> {
        (self.state.heap.owner(sync) == Some(ThreadId::GONE))
            .then(|| self.state.heap.load_ref(sync, self.sync_field(sync, OWNER_FIELD).offset))
    }
}
