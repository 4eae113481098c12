//! A thread's life: start, join, sleep and interrupt. Its end is in `exit.rs`.
//!
//! The state's table of threads is the truth about who is alive; the `Thread` object only learns that it has started.

use std::hash::{Hash, Hasher};

use bogorvm_engine::footprint::Resource;
use bogorvm_engine::limit::{Limit, MAX_THREADS};
use bogorvm_frontend::program::Field;
use rustc_hash::FxHasher;

use super::blocking::Blocked;
use super::exit::Stage;
use super::weak::LIFE;
use super::{Effect, Halt, Location, Mode, Outcome, Role, Trap, Vm};
use crate::facts::{Fact, Feature};
use crate::state::{Heap, Ref, Status, Thread, ThreadId};

/// The JVM TI bits of `threadStatus` for a runnable thread.
const ALIVE_AND_RUNNABLE: u64 = 5;

pub(super) const VIRTUAL_THREAD: &str = "java/lang/ThreadBuilders$BoundVirtualThread";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Life {
    New,
    /// It is alive, but its state is still `NEW`.
    Starting,
    Alive(ThreadId),
    /// It is alive, but its state is `TERMINATED` already.
    Terminating,
    Ended,
}

impl Vm {
    /// A field that is in `Thread` before Java 21, and in its `holder` since. None if no constructor has made that.
    fn thread_field(&self, thread: Ref, name: &str) -> Option<(Ref, &'static Field)> {
        let (object, class) = match self.known.thread.field("holder") {
            Some(holder) => Some(self.state.heap.load_ref(thread, holder.offset))
                .filter(|holder| !holder.is_null())
                .map(|holder| (holder, self.state.heap.class(holder)))?,
            None => (thread, self.known.thread),
        };
        Some((object, class.field(name).expect("every supported JDK's threads have this field")))
    }

    pub fn peek_thread_field(&self, thread: Ref, name: &str) -> u64 {
        self.thread_field(thread, name).map_or(0, |(object, field)| self.state.heap.load(object, field.offset))
    }

    /// Null if it has none but its own `run`.
    pub(super) fn task_of(&self, thread: Ref) -> Ref {
        Ref::of(
            self.peek_thread_field(thread, if self.known.thread.field("target").is_some() { "target" } else { "task" }),
        )
    }

    /// A hash of what a thread runs, and of its innermost frames' places.
    pub fn position_of(&self, id: ThreadId) -> u64 {
        const FRAMES: usize = 6;
        let (object, frames, mut hasher) =
            (self.state.threads[id].object, &self.state.threads.stack(id).frames, FxHasher::default());
        if frames.len() == 1 && id.0 != 0 {
            let task = self.task_of(object);
            self.state.heap.class(if task.is_null() { object } else { task }).key.hash(&mut hasher);
        }
        frames.iter().rev().take(FRAMES).for_each(|frame| (frame.code.key, frame.pc).hash(&mut hasher));
        hasher.finish()
    }

    /// Marks a `Thread` object as started. Java reads this only under its monitor, which the starter holds.
    pub fn mark_started(&mut self, thread: Ref) {
        if let Some((object, status)) = self.thread_field(thread, "threadStatus") {
            self.write(Location::field(object, status), Mode::Volatile, ALIVE_AND_RUNNABLE);
        }
    }

    pub(super) fn life(&self, thread: Ref) -> Life {
        match self.state.threads.find(thread) {
            Some(id) => Life::Alive(id),
            None if self.peek_thread_field(thread, "threadStatus") == 0 => Life::New,
            None => Life::Ended,
        }
    }

    /// Where a thread is in its life, for a program that asks. With `in_detail` it also looks at the thread's status.
    pub fn observe_life(&mut self, thread: Ref, in_detail: bool) -> Outcome<Life> {
        if thread != self.thread().object && self.is_searching() && self.state.heap.has(thread, Heap::SHARED) {
            self.observe(Feature::Liveness)?;
            self.watch_end_of(thread)?;
            self.note_collectable_owner(thread);
            // Nearly any step of a thread can change its status.
            self.gate(Role::Commit, if in_detail { Resource::Everything } else { Resource::Life(thread.id()) }.read())?;
            if in_detail && matches!(self.life(thread), Life::Alive(_)) {
                self.observe(Feature::ThreadState)?;
                self.require_real_locks_if_any_are_modelled()?;
            } else if self.interrupts_happen() && self.has_late_joiner(thread) {
                self.observe(Feature::ThreadMonitor)?;
            }
        }
        self.acquire_from(thread, LIFE);
        Ok(match (self.life(thread), self.stage(thread)) {
            (Life::New, Stage::Starting) => Life::Starting,
            (Life::Alive(_), Stage::Terminated) => Life::Terminating,
            (_, Stage::Dead) => Life::Ended,
            (life, _) => life,
        })
    }

    /// Whether a platform thread has ended and a joiner has not woken yet. On a JVM an interrupt can still reach that joiner
    /// first, which takes the thread's monitor to model.
    fn has_late_joiner(&self, thread: Ref) -> bool {
        self.life(thread) == Life::Ended
            && !self.is_virtual(thread)
            && self.state.threads.live().any(|(_, other)| other.on == thread)
    }

    pub fn start(&mut self, object: Ref) -> Outcome {
        if !self.is_stand_in(object) {
            self.branch_point()?;
        }
        if self.state.threads.live().count() >= MAX_THREADS {
            return Err(Trap::halt(Halt::Limit(Limit::Threads)));
        }
        let daemon = self.peek_thread_field(object, "daemon") != 0;
        if !daemon {
            self.watch_exit()?;
        }
        // Whoever can reach the thread may join it, and would not wait if it had not started.
        let reachable = self.state.heap.has(object, Heap::SHARED);
        if reachable && self.facts.has(Feature::ThreadState) {
            self.reach_stage(object, Stage::Starting)?;
        }
        self.gate(
            if reachable { Role::Commit } else { self.release_role(Feature::Liveness) },
            Resource::Life(object.id()).change(),
        )?;
        self.uses(Resource::Threads.change());
        self.mark_started(object);
        if self.is_searching() {
            self.state.heap.publish(object);
            self.set_alone(false);
        }
        if self.stage(object) == Stage::Starting {
            self.set_stage(object, Stage::Running);
        }
        let number = self.peek(object, self.known.thread, "tid") as u32;
        let status = if self.needs_carriers(object) { Status::Woken } else { Status::Runnable };
        let group = self.enrol(object);
        self.forget_reach_through(self.thread().object);
        let permit = self.read_own_field(object, self.known.early_permit) != 0;
        let id = self.state.threads.add(Thread { object, number, daemon, status, group, permit, ..Thread::default() });
        self.hand_view_to(id);
        self.record(object, Effect::Starts);
        self.push_stub(id, "Threads", "run", object)
    }

    /// The objects of the live platform threads, in the order of their ids.
    pub(super) fn list_threads(&mut self) -> Outcome<Vec<Ref>> {
        self.observe_thread_exit()?;
        self.gate(Role::Commit, Resource::Threads.read())?;
        self.acquire_ended_threads();
        let is_listed = |thread: Ref| !self.is_virtual(thread) && self.stage(thread) == Stage::Running;
        let listed = self.state.threads.live().filter(|(_, thread)| is_listed(thread.object));
        let mut threads: Vec<Thread> = listed.map(|(_, thread)| *thread).collect();
        threads.sort_unstable_by_key(|thread| thread.number);
        Ok(threads.into_iter().map(|thread| thread.object).collect())
    }

    /// Whether the thread runs a test for its starter, which waits for it at once. It brings no new schedule.
    fn is_stand_in(&self, thread: Ref) -> bool {
        self.state.heap.class(thread).name == "bogorvm/runtime/tests/Timeouts$StandIn"
    }

    pub fn is_virtual(&self, thread: Ref) -> bool {
        self.state.heap.class(thread).name == VIRTUAL_THREAD
    }

    /// Whether the program could notice that `join` and a platform thread's end take its monitor. A virtual thread's do not.
    pub fn joins_by_monitor(&self, thread: Ref) -> bool {
        // A starter keeps the thread's monitor while it waits for the group's.
        let start_can_block = self.facts.has(Feature::ThreadExit) && self.known.membership.is_some();
        let shows = self.facts.has(Feature::ThreadMonitor) || self.facts.has(Feature::ThreadState) || start_can_block;
        shows && !self.is_virtual(thread)
    }

    /// The next thread id (0) or the number for a default name (1).
    pub fn next_thread_number(&mut self, counter: usize) -> Outcome<u32> {
        if self.thread().number != 0 && !self.is_stand_in(self.thread().object) {
            self.observe(Feature::NestedThreads)?;
        }
        // Before Java 19 the JDK counts under the monitor of `Thread.class`.
        let takes_monitor = self.facts.has(Feature::ThreadMonitor) && self.linker.jdk.version() < 19;
        let monitor = if takes_monitor { Some(self.mirror(self.known.thread)?) } else { None };
        if let Some(monitor) = monitor.filter(|&monitor| !self.holds(monitor)) {
            self.await_monitor(monitor, Role::Blocking)?;
        } else if self.facts.has(Feature::NestedThreads) {
            self.admit(Role::Commit)?;
        }
        self.uses(Resource::Threads.change());
        self.state.world.counters[counter] += 1;
        Ok(self.state.world.counters[counter] - 1)
    }

    #[inline]
    pub(super) fn is_interrupted(&self, thread: Ref) -> bool {
        self.read_own_field(thread, self.known.interrupted) != 0
    }

    /// Whether any thread's interrupt flag changes after the base.
    pub(super) fn interrupts_happen(&self) -> bool {
        self.facts.is_written(self.known.interrupted.variable)
    }

    /// Call after passing a gate that commits if [`Vm::interrupts_happen`].
    pub(super) fn throw_if_interrupted(&mut self, message: Option<&str>) -> Outcome {
        let thread = self.thread().object;
        self.uses(Resource::Interrupt(thread.id()).read());
        if !self.is_interrupted(thread) {
            return Ok(());
        }
        self.clear_interrupt();
        self.record(thread, Effect::IsInterrupted);
        Err(self.raise("java/lang/InterruptedException", message))
    }

    pub(super) fn clear_interrupt(&mut self) {
        self.acquire_from(self.thread().object, 8 * u64::from(self.known.interrupted.offset));
        self.uses(Resource::Interrupt(self.thread().object.id()).change());
        if self.is_idle_worker() {
            // Whoever has set the flag has made that known, unless it was a pool that woke its idle worker.
            self.write(Location::field(self.thread().object, self.known.interrupted), Mode::Volatile, 0);
        } else {
            self.write_committed(self.thread().object, self.known.interrupted, 0);
        }
    }

    /// Writes a volatile number as part of an operation that has passed a committing gate.
    pub(super) fn write_committed(&mut self, object: Ref, field: &Field, value: u64) {
        if self.is_searching() && self.reduces() && self.state.heap.has(object, Heap::SHARED) {
            self.learn(Fact::Modelled(field.variable));
        }
        self.write(Location::field(object, field), Mode::Volatile, value);
        self.release_to(object, 8 * u64::from(field.offset));
    }

    pub fn interrupt(&mut self, thread: Ref) -> Outcome {
        let flag = self.known.interrupted;
        let resource = Resource::Interrupt(thread.id()).change();
        if self.wakes_idle_worker(thread) {
            self.gate(Role::Commit, resource)?;
            self.write(Location::field(thread, flag), Mode::Volatile, 1);
        } else {
            self.tell_apart(thread);
            if self.is_contested(thread) {
                self.gate_outside_calls(Role::Commit, resource)
            } else {
                self.private_gate()
            }?;
            self.write_committed(thread, flag, 1);
        }
        self.record(thread, Effect::Interrupts);
        // As on HotSpot, the permit stays even if the flag is cleared before the next park.
        self.grant_permit(thread);
        Ok(())
    }

    pub fn join(&mut self, thread: Ref, nanos: Option<i64>) -> Outcome {
        self.await_end(thread, nanos).map(|()| self.acquire_from(thread, LIFE))
    }

    fn await_end(&mut self, thread: Ref, nanos: Option<i64>) -> Outcome {
        // A join that gives up has seen the thread alive, so its end no longer commutes to the left.
        let interrupted = self.is_interrupted(self.thread().object);
        let may_give_up =
            interrupted || self.interrupts_happen() || nanos.is_some_and(|nanos| nanos < self.settings.patience);
        // So has one that parks, as the JDK does to wait for a virtual thread, if the program uses permits too.
        let parks = self.facts.has(Feature::Parks) && self.is_virtual(thread);
        if (may_give_up || parks) && self.is_searching() {
            self.observe(Feature::Liveness)?;
        }
        self.watch_end_of(thread)?;
        if let group @ 1.. = self.group_of(thread) {
            return self.join_group(thread, group, nanos);
        }
        self.tell_workers_apart(thread);
        let life = self.life(thread);
        if life == Life::Ended && self.thread().status == Status::Runnable && self.reduces() {
            // A long timeout makes sleeps count, without which the search may never see the thread alive.
            self.timer(nanos)?;
            // It stays ended, so seeing that commutes with everything that follows.
            self.end_run_of_joins();
            return Ok(());
        }
        // A platform thread that is starting is joined by its monitor, so only a virtual one can be starting here.
        let alive = matches!(life, Life::Alive(_)) || self.stage(thread) == Stage::Starting;
        let role = if may_give_up || life == Life::New { Role::Commit } else { Role::Opener };
        if life == Life::New && !alive
            || life == Life::Ended && self.thread().status == Status::Runnable && self.is_virtual(thread)
        {
            return self.gate(role, Resource::Life(thread.id()).read());
        }
        // A virtual thread's joiner waits on a latch, and may notice an interrupt first even if that has opened.
        let may_throw_late = !alive && interrupted && self.is_virtual(thread);
        let has_parked = parks && self.thread().status != Status::Runnable;
        let permit_ways = 1 + u32::from(has_parked);
        let way = self.choose(permit_ways * (1 + u32::from(may_throw_late)), None)?;
        if has_parked {
            // Parking uses up a permit, and the wake-up leaves one behind if it comes just before the joiner parks.
            let permit = way % 2 == 1;
            self.uses(Resource::Permit(self.thread().object.id()).change());
            self.state.threads.change(self.current).permit = permit;
        }
        let blocked = Blocked { arrival_shows: parks, ..Blocked::new(Status::Joining, thread, nanos) };
        if self.block_unless(!alive || interrupted, role, blocked)? {
            if alive || way >= permit_ways {
                self.throw_if_interrupted(None)?;
            }
            self.record(thread, Effect::Joins);
        }
        Ok(())
    }

    pub fn sleep(&mut self, nanos: i64) -> Outcome {
        let me = self.thread().object;
        let is_virtual = self.facts.has(Feature::VirtualThreads) && self.is_virtual(me);
        // A virtual thread sleeps by parking, and then sets its permit in case that has used one up.
        let leaves_permit = is_virtual
            && nanos > 0
            && self.facts.has(Feature::Parks)
            && (self.thread().status != Status::Runnable || !self.is_interrupted(me));
        let shows = nanos >= self.settings.patience
            || self.lengths_matter()
            || self.facts.has(Feature::ThreadState)
            || leaves_permit
            || is_virtual && (self.facts.has(Feature::Carriers) || self.cannot_unmount(&self.stack));
        let mut is_cut_short = true;
        if shows {
            let blocked = Blocked::new(Status::Sleeping, Ref::NULL, Some(nanos));
            is_cut_short = self.block_unless(self.is_interrupted(me), Role::Commit, blocked)?;
        } else if self.interrupts_happen() || !self.reduces() {
            // Any number of other steps can come before this look at the flag, which is all that a sleep adds.
            self.admit(Role::Commit)?;
        }
        if !shows && self.is_searching() && !self.is_interrupted(me) {
            self.stall_until(self.state.world.ledger.now.saturating_add(nanos));
        }
        if leaves_permit {
            self.grant_permit(me);
        }
        if is_cut_short { self.throw_if_interrupted((!is_virtual).then_some("sleep interrupted")) } else { Ok(()) }
    }
}
