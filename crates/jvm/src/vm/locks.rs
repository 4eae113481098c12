//! Locks, semaphores and latches as abstract values. The JDK's own code, under `--real-locks`, is their twin.
//!
//! # Representation
//!
//! Each lives in the JDK's `Sync` object. An exclusive lock's owner and holds are kept as a monitor's are; permits, a
//! latch's count and the number of read holds are in its `state` field. A waiter keeps its own place in the queue.
//!
//! # Algorithm
//!
//! Where threads may barge, a waiter is no different from a thread that has not arrived yet, so there is no queue, and
//! taking a lock opens a step as entering a monitor does. Where the order of arrival shows (a fair lock, readers behind a
//! writer, several permits), arriving is a step of its own, and only the head of the queue may go on. Signalled threads
//! always queue.
//!
//! Nobody ever waits for a lock that each step releases again, so a lock has no queue until it is seen held between steps.
//!
//! With a fair lock, for example, a thread that finds it taken needs two steps to wait: the failed try, and joining the
//! queue. Another thread can come between them and be ahead of it, as in the JDK.
//!
//! # Limits
//!
//! A modelled wait does not park, though it treats permits as if it did. A program that looks at a queue, at a thread's state
//! or at its interrupt flag makes the check start again with the real locks.

use bogorvm_engine::footprint::{Resource, Use};
use bogorvm_frontend::program::{Field, Origin};

use super::blocking::Blocked;
use super::contracts::Family;
use super::topics::Topic;
use super::weak::LOCK;
use super::{Effect, Finding, Halt, Location, Mode, Outcome, Role, Trap, Vm};
use crate::facts::Feature;
use crate::state::{Demand, HoldKind, Ref, Status, Thread, ThreadId, Timer, Wait};

const OWNER_FIELD: &str = "exclusiveOwnerThread";
/// In the JDK it stays there for a moment, and a timed request that comes then is refused although it could be granted.
const NOT_HELD_UP: &str = "a waiter that could go on does not time out behind one that stalls (--real-locks)";
const LEAVES_AT_ONCE: &str = "a waiter leaves the queue of a fair semaphore or read lock as soon as it is served";
/// Older JDKs allow a read/write lock no more holds of each kind than this.
const MAX_READ_WRITE_HOLDS: u32 = 0xFFFF;

#[derive(Clone, Copy)]
pub struct Synchroniser {
    pub object: Ref,
    pub is_fair: bool,
}

#[derive(Clone, Copy)]
pub struct Request {
    pub demand: Demand,
    pub interruptible: bool,
    /// None waits for ever; zero or less does not wait.
    pub nanos: Option<i64>,
    /// It ignores the queue, as an untimed `tryLock` does.
    pub barges: bool,
}

impl Synchroniser {
    fn resource(self) -> Use {
        Resource::Synchroniser(self.object.id()).change()
    }
}

impl Request {
    pub fn patient(demand: Demand) -> Request {
        Request { demand, interruptible: false, nanos: None, barges: false }
    }
}

fn hold_kind(demand: Demand) -> Option<HoldKind> {
    match demand {
        Demand::Lock | Demand::WriteLock => Some(HoldKind::Lock),
        Demand::ReadLock => Some(HoldKind::ReadLock),
        Demand::Permits(_) | Demand::OpenLatch | Demand::Call(_) => None,
    }
}

impl Vm {
    /// Call before using a model. Real locks park, which a program that watches threads could notice.
    pub fn use_lock_model(&mut self) -> Outcome {
        // In a search, the facts are constant: either the first use of a model stops the pass, or none does.
        self.prefix_models_locks |= self.has_booted && !self.is_searching();
        let notices = self.facts.has_any(&[Feature::ThreadState, Feature::SeesInterrupts, Feature::Carriers]);
        if self.has_booted && (notices || self.sees_own_interrupts()) {
            Err(Trap::halt(Halt::NeedsRealLocks))
        } else {
            Ok(())
        }
    }

    /// A real lock restores the flag after an uninterruptible wait by calling `interrupt`, which a subclass can override.
    fn sees_own_interrupts(&self) -> bool {
        let me = self.thread().object;
        let mut own = self.state.heap.class(me).ancestry().take_while(|class| class.origin == Origin::Application);
        own.any(|class| class.method("interrupt", "()V").is_some())
            && (self.interrupts_happen() || self.is_interrupted(me))
    }

    /// The program looks at another thread's interrupt flag or blocker, which the real locks change while they wait.
    pub fn observe_parking(&mut self) -> Outcome {
        self.observe(Feature::SeesInterrupts)?;
        self.require_real_locks_if_any_are_modelled()
    }

    /// Call where the program first shows that it could notice.
    pub(super) fn require_real_locks_if_any_are_modelled(&mut self) -> Outcome {
        if self.prefix_models_locks { Err(Trap::halt(Halt::NeedsRealLocks)) } else { Ok(()) }
    }

    fn sync_field(&self, sync: Ref, name: &str) -> &'static Field {
        self.state.heap.class(sync).field(name).expect("every supported JDK's synchronisers have this field")
    }

    pub fn count_of(&self, sync: Ref) -> i32 {
        self.read_own_field(sync, self.sync_field(sync, "state")) as i32
    }

    fn set_count(&mut self, sync: Ref, count: i32) {
        self.write_committed(sync, self.sync_field(sync, "state"), u64::from(count as u32));
    }

    /// Changes a semaphore's or a latch's count in one operation.
    pub fn change_count(&mut self, sync: Ref, change: impl FnOnce(i32) -> Option<i32>) -> Outcome<bool> {
        let (old, class, tag) = (self.count_of(sync), self.state.heap.class(sync).name, self.tag(Family::Other, sync));
        let new = change(old);
        let adds_permits = old >= 0 && new.is_some_and(|new| new > old);
        let is_unordered = !class.ends_with("$FairSync") && !self.facts.has(Feature::ManyPermits);
        let releases = class.contains("CountDownLatch") || adds_permits && is_unordered;
        if !releases {
            self.learn_about(Topic::Probed, tag);
        }
        let role = if releases { self.role_of_release(tag) } else { Role::Commit };
        self.shared_gate(sync, role, Resource::Synchroniser(sync.id()).change())?;
        if self.step.is_weak && !releases {
            self.acquire_from(sync, 8 * u64::from(self.sync_field(sync, "state").offset));
        }
        let Some(new) = new else { return Ok(false) };
        self.set_count(sync, new);
        self.record(sync, Effect::Counts(old, new));
        Ok(true)
    }

    pub(super) fn shared_gate(&mut self, object: Ref, role: Role, resource: Use) -> Outcome {
        if self.is_contested(object) { self.gate(role, resource) } else { self.private_gate() }
    }

    pub(super) fn lock_hold(&self, sync: Ref, kind: HoldKind) -> Option<usize> {
        self.stack.held.iter().rposition(|hold| hold.monitor == sync && hold.kind == kind)
    }

    pub fn hold_count(&self, sync: Ref, kind: HoldKind) -> u32 {
        self.lock_hold(sync, kind).map_or(0, |hold| self.stack.held[hold].count)
    }

    pub fn is_locked(&mut self, sync: Ref) -> Outcome<bool> {
        self.observe(Feature::ProbesLocks)?;
        self.shared_gate(sync, Role::Commit, Resource::Synchroniser(sync.id()).read())?;
        self.acquire_from(sync, LOCK);
        Ok(self.state.heap.owner(sync).is_some())
    }

    fn is_available(&self, sync: Ref, demand: Demand) -> bool {
        match demand {
            Demand::Lock | Demand::ReadLock => self.state.heap.owner(sync).is_none(),
            Demand::WriteLock => self.state.heap.owner(sync).is_none() && self.count_of(sync) == 0,
            // The JDK's subtraction can wrap round too.
            Demand::Permits(wanted) => self.count_of(sync).wrapping_sub(wanted) >= 0,
            Demand::OpenLatch => self.count_of(sync) == 0,
            Demand::Call(guard) => self.passes_guard(sync, guard),
        }
    }

    pub(super) fn can_acquire(&self, thread: &Thread) -> bool {
        thread.wait.place <= 1 && self.is_available(thread.on, thread.wait.demand)
            || thread.wait.interruptible && self.is_interrupted(thread.object)
    }

    /// Whether the order in which threads arrive can show.
    fn is_ordered(&self, sync: Synchroniser, demand: Demand) -> bool {
        match demand {
            Demand::Lock if !sync.is_fair => false,
            Demand::Lock | Demand::WriteLock | Demand::ReadLock => !self.is_unqueued(sync.object),
            Demand::Permits(_) => sync.is_fair || self.facts.has(Feature::ManyPermits),
            Demand::OpenLatch | Demand::Call(_) => false,
        }
    }

    /// For a fair lock or a read/write lock.
    fn is_unqueued(&self, sync: Ref) -> bool {
        self.step.is_optimistic
            && !self.facts.has(Feature::ProbesLocks)
            && !self.knows(Topic::Queued, self.tag(Family::Other, sync))
    }

    /// At the end of a step that has taken such a lock without its queue.
    #[cold]
    pub(super) fn review_unqueued_locks(&mut self) {
        let heap = &self.state.heap;
        let has_order = |lock: &Ref| {
            let name = heap.class(*lock).name;
            name.ends_with("$FairSync") || name.contains("ReadWrite")
        };
        let holds = self.state.threads.stack(self.current).held.iter().filter(|hold| hold.kind != HoldKind::Monitor);
        for lock in holds.map(|hold| hold.monitor).filter(has_order).collect::<Vec<_>>() {
            self.learn_about(Topic::Queued, self.tag(Family::Other, lock));
        }
    }

    /// Whether a thread that arrives now has to let the queue go first.
    fn must_queue(&self, sync: Synchroniser, demand: Demand) -> bool {
        let head = self.state.threads.live().find(|(_, other)| other.on == sync.object && other.wait.place == 1);
        head.is_some_and(|(_, head)| {
            sync.is_fair || demand == Demand::ReadLock && head.wait.demand == Demand::WriteLock
        })
    }

    /// Gives false if the request's time ran out.
    pub fn acquire(&mut self, sync: Synchroniser, request: Request) -> Outcome<bool> {
        let Request { demand, interruptible, .. } = request;
        let object = sync.object;
        if matches!(demand, Demand::Permits(wanted) if wanted != 1) && request.nanos.is_none_or(|nanos| nanos > 0) {
            self.observe(Feature::ManyPermits)?;
        }
        let holds = match demand {
            Demand::ReadLock => self.count_of(object) as u32,
            Demand::WriteLock => self.hold_count(object, HoldKind::Lock),
            Demand::Lock | Demand::Permits(_) | Demand::OpenLatch | Demand::Call(_) => 0,
        };
        if holds >= MAX_READ_WRITE_HOLDS {
            return Err(Trap::halt(Halt::NeedsRealLocks));
        }
        self.note_chance_to_lose_permit();
        self.review_timeout(sync, request)?;
        let kind = hold_kind(demand);
        let is_reentry =
            kind.is_some_and(|kind| self.lock_hold(object, kind).or(self.lock_hold(object, HoldKind::Lock)).is_some());
        // An open latch stays open, so like a re-entry it never waits and nobody can tell when it happened.
        if is_reentry
            || demand == Demand::OpenLatch && self.thread().status == Status::Runnable && self.count_of(object) == 0
        {
            if demand == Demand::ReadLock || interruptible && self.interrupts_happen() {
                self.gate(Role::Commit, Resource::Synchroniser(object.id()).change())?;
            } else {
                self.end_run_of_joins();
                self.private_gate()?;
            }
            if interruptible {
                self.throw_if_interrupted(None)?;
            }
        } else if !self.wait_for(sync, request)? {
            self.record(object, Effect::IsRefused);
            return Ok(false);
        }
        self.acquire_synchroniser(object, demand);
        let count = || self.count_of(object);
        match demand {
            Demand::Lock | Demand::WriteLock => self.own(object),
            Demand::ReadLock => self.set_count(object, count() + 1),
            Demand::Permits(wanted) => {
                let old = count();
                let new = old.wrapping_sub(wanted);
                self.set_count(object, new);
                self.record(object, Effect::Counts(old, new));
            }
            Demand::OpenLatch | Demand::Call(_) => {}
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

    /// Whatever has changed the count comes before this, except that one reader does not come after another.
    #[inline]
    pub(super) fn acquire_synchroniser(&mut self, sync: Ref, demand: Demand) {
        if self.step.is_weak {
            let count = 8 * u64::from(self.sync_field(sync, "state").offset);
            self.acquire_from(sync, if demand == Demand::ReadLock { LOCK } else { count });
        }
    }

    /// Learns what a timeout could show, even if this request finds that it need not wait.
    fn review_timeout(&mut self, sync: Synchroniser, request: Request) -> Outcome {
        let Some(nanos) = request.nanos else { return Ok(()) };
        let is_short = nanos < self.settings.patience.max(1);
        let waits_too = |(id, other): (ThreadId, &Thread)| id != self.current && other.on == sync.object;
        if is_short
            && self.is_searching()
            && self.facts.has(Feature::ReadsClock)
            && self.state.threads.live().any(waits_too)
        {
            self.findings.add(Finding::Assumes(NOT_HELD_UP.to_owned()));
        }
        match request.demand {
            // The step that opened the latch may have hidden every state in which it was still shut.
            Demand::OpenLatch if is_short => self.learn_about(Topic::Probed, self.tag(Family::Other, sync.object)),
            Demand::OpenLatch => _ = self.timer(request.nanos)?,
            Demand::Permits(_) | Demand::ReadLock
                if is_short && sync.is_fair && !request.barges && self.is_searching() =>
            {
                self.findings.add(Finding::Assumes(LEAVES_AT_ONCE.to_owned()));
            }
            _ => {}
        }
        Ok(())
    }

    /// Goes on with true only if the demand can be granted in this step.
    pub(super) fn wait_for(&mut self, sync: Synchroniser, request: Request) -> Outcome<bool> {
        let Request { demand, interruptible, nanos, barges } = request;
        let (me, is_ordered, opens) = (*self.thread(), self.is_ordered(sync, demand), !self.step.begun);
        if demand == Demand::Lock && nanos.is_some_and(|nanos| nanos < self.settings.patience.max(1)) {
            self.observe(Feature::ProbesLocks)?;
        }
        let (is_lock, tag) = (hold_kind(demand).is_some(), self.tag(Family::Other, sync.object));
        let may_give_up = nanos.is_some_and(|nanos| nanos < self.settings.patience.max(1));
        if is_lock && (sync.is_fair || demand != Demand::Lock) && !is_ordered {
            self.step.has_unqueued_lock = true;
            if may_give_up || !self.is_available(sync.object, demand) {
                self.learn_about(Topic::Queued, tag);
            }
        } else if !is_lock && may_give_up {
            self.learn_about(Topic::Probed, tag);
        }
        if interruptible && me.status == Status::Runnable && !me.wait.interruptible {
            self.check_flag_on_entry(sync, request)?;
        }
        let has_arrived = me.status == Status::Acquiring;
        let is_turn = if has_arrived {
            me.wait.place <= 1
        } else {
            !me.wait.refused && (barges || !self.must_queue(sync, demand))
        };
        let available = is_turn && self.is_available(sync.object, demand);
        // A waiter that finds both its turn and an interrupt may notice either first.
        if has_arrived
            && interruptible
            && self.is_interrupted(me.object)
            && self.choose(1 + u32::from(available), None)? == 0
        {
            self.set_status(self.current, Status::Runnable, Ref::NULL, Timer::None);
            self.gate(Role::Commit, sync.resource())?;
            self.throw_if_interrupted(None)?;
        }
        let shows_holder = self.facts.has_any(&[Feature::ProbesLocks, Feature::SharesPermits]);
        let is_exclusive = demand == Demand::Lock && !is_ordered && !shows_holder;
        let is_plain = is_exclusive && !interruptible && me.wait.awoken.is_none() && !self.parks_itself();
        let granted = if !has_arrived && me.status != Status::Woken && nanos.is_some_and(|nanos| nanos <= 0) {
            self.gate(Role::Commit, sync.resource()).map(|()| available)
        } else if available && !self.is_contested(sync.object) {
            self.private_gate().map(|()| true)
        } else if available && is_plain && self.take_plainly(sync.object) {
            self.review_hidden_wait(Status::Acquiring);
            self.uses(sync.resource());
            Ok(true)
        } else if is_ordered && !available && me.status == Status::Runnable && !me.wait.refused {
            // Others can come and go between a thread's last try and its joining the queue, and then be ahead of it.
            self.gate(Role::Commit, sync.resource())?;
            self.state.threads.change(self.current).wait = Wait { refused: true, interruptible, ..me.wait };
            Err(Trap::Pause)
        } else {
            let is_patient = !(may_give_up || interruptible && self.interrupts_happen());
            let is_shared = matches!(demand, Demand::ReadLock | Demand::WriteLock | Demand::OpenLatch);
            let commutes = is_exclusive || self.step.is_optimistic && is_shared && is_patient && !is_ordered;
            let blocked = Blocked { status: Status::Acquiring, on: sync.object, nanos, arrival_shows: is_ordered };
            let outcome = self.block_unless(available, if commutes { Role::Opener } else { Role::Commit }, blocked);
            if self.thread().status == Status::Acquiring {
                self.describe_wait(self.current, demand, interruptible, is_ordered);
            }
            if is_lock && matches!(outcome, Ok(true)) {
                self.note_opening_lock(opens && commutes, sync.object);
                self.step.shares_lock |= opens && demand == Demand::ReadLock;
                if demand == Demand::Lock {
                    self.note_lock(sync.object);
                }
            }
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
        let Request { demand, nanos, .. } = request;
        self.uses(Resource::Interrupt(self.thread().object.id()).read());
        if self.is_interrupted(self.thread().object) && !self.section_ignores_interrupt() {
            self.gate(Role::Commit, sync.resource())?;
            self.throw_if_interrupted(None)?;
        } else if self.is_searching()
            && (self.interrupts_happen() || !self.reduces())
            && !self.is_in_atomic_call()
            && self.others_can_move()
        {
            let arrival_shows = self.is_ordered(sync, demand) || nanos.is_some();
            if arrival_shows {
                self.gate(Role::Commit, sync.resource())?;
            } else {
                self.block(Status::Acquiring, sync.object, Timer::None);
            }
            self.describe_wait(self.current, demand, true, false);
            return Err(Trap::Pause);
        }
        Ok(())
    }

    /// Completes the status of a thread that has just blocked.
    pub(super) fn describe_wait(&mut self, id: ThreadId, demand: Demand, interruptible: bool, queues: bool) {
        let on = self.state.threads[id].on;
        let queued =
            self.state.threads.live().filter(|(_, other)| other.on == on && other.wait.place > 0).count() as u16;
        let wait = &mut self.state.threads.change(id).wait;
        *wait = Wait {
            demand,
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
        let message =
            (kind == HoldKind::ReadLock).then_some("attempt to unlock read lock, not locked by current thread");
        self.lock_hold(sync, kind).ok_or_else(|| self.raise("java/lang/IllegalMonitorStateException", message))
    }

    pub fn unlock(&mut self, sync: Synchroniser, demand: Demand) -> Outcome {
        let (object, kind) = (sync.object, hold_kind(demand).expect("only locks are unlocked"));
        let hold = self.require_lock(object, kind)?;
        let is_last = self.stack.held[hold].count == 1;
        if is_last && self.release_plainly(object) {
            // The whole section commutes.
        } else if is_last || kind == HoldKind::ReadLock {
            self.shared_gate(
                object,
                if self.is_ordered(sync, demand) { Role::Commit } else { self.release_role(Feature::ProbesLocks) },
                sync.resource(),
            )?;
        } else {
            self.private_gate()?;
        }
        if kind == HoldKind::ReadLock {
            self.set_count(object, self.count_of(object) - 1);
        } else if is_last {
            self.disown(object);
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
        self.uses(Resource::Synchroniser(sync.id()).change());
        self.write(Location::field(sync, self.sync_field(sync, OWNER_FIELD)), Mode::Plain, self.thread().object.word());
    }

    /// The ended thread that still owns a lock.
    pub fn abandoner_of(&self, sync: Ref) -> Option<Ref> {
        (self.state.heap.owner(sync) == Some(ThreadId::GONE))
            .then(|| self.state.heap.load_ref(sync, self.sync_field(sync, OWNER_FIELD).offset))
    }
}
