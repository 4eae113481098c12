//! Virtual time. The clock moves only when a timeout fires, and stays out of the state until the program reads it.
//!
//! # Algorithm
//!
//! A blocked thread holds the time that is left on its timeout or sleep. Time passes when one of them ends. As far as the first
//! deadline that is free, if no thread can run. The rest is a *stall* of the threads that could have run, among them any whose
//! own deadline has passed. A timer may fire if the run's stalls stay below `--patience`; `stalls.rs` keeps count.
//!
//! So with `latch.await(5, SECONDS)` in one thread and work in another, the wait times out only in the runs where the other
//! thread ends or blocks without opening the latch. With 5 milliseconds it can time out anywhere. Where the threads that can run
//! only loop, which the search finds out, a *tick* passes time without a stall.
//!
//! The JDK's own timed waits read `nanoTime` to see how much is left. Until the program reads the clock itself, each gets a
//! stopwatch instead, which starts at zero and jumps when its timeout fires.
//!
//! # Invariants
//!
//! The state holds no more of time than the program could observe: the lengths of timeouts only once a fact says that
//! they matter, and the clock only after its first reading. Otherwise a loop that sleeps would never repeat a state.
//!
//! # Limits
//!
//! A program that reads the clock in a loop has no finite state space.

use bogorvm_engine::footprint::Resource;
use bogorvm_engine::schedule::{Cause, Move};
use bogorvm_frontend::classfile::op::LSUB;
use bogorvm_frontend::program::code::Op;

use super::contracts::Family;
use super::topics::Topic;
use super::{Halt, Outcome, Phase, Role, Trap, Vm};
use crate::facts::{Fact, Feature};
use crate::state::{Awoken, Demand, Frame, Stack, Status, Stopwatch, Thread, ThreadId, Timer};

/// A timeout of ten years is a way of writing "for ever".
const FOR_EVER: i64 = 10 * 365 * 24 * 3600 * 1_000_000_000;
const FIRST_TICK: i64 = 1_000_000;
/// Outside a search, reading the clock takes this long, so that a loop that waits for it ends.
const READING: i64 = 1_000;

/// These read the clock only to time a wait of their own, in which they block for all the time that is left.
const STOPWATCH_USERS: [&str; 8] = [
    "CompletableFuture",
    "CompletableFuture$Signaller",
    "Exchanger",
    "ForkJoinTask",
    "FutureTask",
    "locks/AbstractQueuedLongSynchronizer",
    "locks/AbstractQueuedSynchronizer",
    "locks/StampedLock",
];
/// Longer than any timeout, and four of them wrap round to zero, which differences of `nanoTime` do not notice.
const LAP: i64 = 1 << 62;

/// A virtual thread parks through several frames of the JDK.
const FRAMES_BELOW_PARK: usize = 5;

fn uses_stopwatch(frame: &Frame) -> bool {
    frame
        .code
        .method
        .class
        .name
        .strip_prefix("java/util/concurrent/")
        .is_some_and(|name| STOPWATCH_USERS.contains(&name))
}

fn blocks_on_stopwatch(stack: &Stack) -> bool {
    stack.frames.iter().rev().take(FRAMES_BELOW_PARK).any(uses_stopwatch)
}

impl Vm {
    /// `System.nanoTime`. Until the program itself reads the clock, the JDK's timed waits get a stopwatch instead, which
    /// runs during one wait and jumps when its timeout fires. That keeps the clock, which never repeats, out of the state.
    pub fn nano_time(&mut self) -> Outcome<i64> {
        let is_private = self.phase != Phase::Run && !self.facts.has(Feature::ReadsClock);
        let caller = self.stack.top();
        if !is_private || !uses_stopwatch(caller) {
            return self.read_clock();
        }
        // A reading that is not subtracted marks the start of a wait.
        if !matches!(caller.code.ops.get(caller.pc as usize + 1), Some(Op::Binary { opcode: LSUB, .. })) {
            self.set_stopwatch(Stopwatch::default());
        }
        Ok(LAP.wrapping_mul(self.thread().laps.into()) + 1 + self.thread().stopwatch.elapsed)
    }

    fn set_stopwatch(&mut self, stopwatch: Stopwatch) {
        if self.thread().stopwatch != stopwatch {
            self.state.threads.change(self.current).stopwatch = stopwatch;
        }
    }

    /// The running thread is about to block with this timer.
    #[inline]
    pub(super) fn run_stopwatch(&mut self, timer: Timer) {
        if let Some(left) = self.time_left(timer)
            && !self.clock_matters()
            && blocks_on_stopwatch(&self.stack)
        {
            self.set_stopwatch(Stopwatch { left, ..self.thread().stopwatch });
        }
    }

    /// After a step. The time that a finished wait took must not tell states apart.
    #[inline(always)]
    pub(super) fn drop_unused_stopwatch(&mut self) {
        let is_timed = |frame: &Frame| uses_stopwatch(frame) && frame.code.method.def.descriptor.contains('J');
        if self.thread().stopwatch != Stopwatch::default() && !self.stack.frames.iter().any(is_timed) {
            self.set_stopwatch(Stopwatch::default());
        }
    }

    /// Nanoseconds since the first reading.
    pub fn read_clock(&mut self) -> Outcome<i64> {
        if self.is_searching() {
            self.observe(Feature::ReadsClock)?;
            self.end_run_of_joins();
            if self.facts.has(Feature::MovesClock) || !self.reduces() {
                self.admit(Role::Commit)?;
            }
            self.uses(Resource::Clock.read());
            self.step.read_clock = true;
        }
        self.state.world.clock_was_read = true;
        if !self.is_searching() {
            self.pass_time(READING);
        }
        Ok(self.state.world.clock)
    }

    pub(super) fn clock_matters(&self) -> bool {
        !self.is_searching() || self.facts.has(Feature::ReadsClock)
    }

    fn clock_runs(&self) -> bool {
        self.clock_matters() && self.state.world.clock_was_read
    }

    /// Whether it matters how long a timeout or sleep is. If not, all are shorter than `--patience`.
    #[inline]
    pub(super) fn lengths_matter(&self) -> bool {
        self.counts_stalls() || self.facts.has(Feature::LongTimers)
    }

    /// The timer for a thread that may be about to block.
    #[inline]
    pub(super) fn timer(&mut self, nanos: Option<i64>) -> Outcome<Timer> {
        let Some(nanos) = nanos.filter(|&nanos| nanos < FOR_EVER) else { return Ok(Timer::None) };
        if nanos >= self.settings.patience {
            self.observe(Feature::LongTimers)?;
        } else if self.is_searching() && self.clock_matters() {
            self.observe(Feature::MovesClock)?;
        }
        if self.thread().timer == Timer::None {
            self.state.threads.change(self.current).due = self.state.world.ledger.now.saturating_add(nanos);
        }
        Ok(Timer::Left(if self.lengths_matter() { nanos } else { 0 }))
    }

    /// None if there is no timer, or the state does not keep how much is left of it.
    pub(super) fn time_left(&self, timer: Timer) -> Option<i64> {
        if let Timer::Left(left) = timer { self.lengths_matter().then_some(left) } else { None }
    }

    pub(super) fn pass_time(&mut self, nanos: i64) {
        if self.clock_runs() {
            self.state.world.clock = self.state.world.clock.saturating_add(nanos);
        }
        let is_timed = |it: &Thread| it.timer != Timer::None || it.wait.awoken.is_some() || it.stopwatch.left > 0;
        let timed: Vec<ThreadId> = self.state.threads.live().filter(|(_, it)| is_timed(it)).map(|(id, _)| id).collect();
        for id in timed {
            let Thread { timer, wait, stopwatch, .. } = self.state.threads.change(id);
            if let Timer::Left(left) = timer {
                *left = (*left - nanos).max(0);
            }
            // `awaitNanos` tells what is left once it has the lock back.
            if let Some(Awoken::Signalled(Some(left))) = &mut wait.awoken {
                *left = (*left - nanos).max(0);
            }
            let counted = nanos.min(stopwatch.left);
            *stopwatch = Stopwatch { elapsed: stopwatch.elapsed + counted, left: stopwatch.left - counted };
        }
    }

    /// Lets the time pass that a thread's timeout stands for.
    pub(super) fn time_out(&mut self, thread: &Thread) -> Outcome {
        if !self.facts.has(Feature::ReadsClock) && blocks_on_stopwatch(self.state.threads.stack(self.current)) {
            self.state.threads.change(self.current).laps = (thread.laps + 1) % 4;
            self.set_stopwatch(Stopwatch::default());
        }
        let Timer::Left(left) = thread.timer else { return Ok(()) };
        if !self.is_searching() {
            self.pass_time(left);
            return Ok(());
        } else if self.lengths_matter() {
            // How much of the time is a stall depends on all other threads.
            self.uses(Resource::Everything.change());
        }
        let stall = left - self.free_time();
        self.stall_until(thread.due);
        if stall > 0 {
            self.step.is_early = true;
            self.learn_from_stall(thread)?;
        }
        if self.counts_stalls() && self.settings.patience < i64::MAX {
            self.state.world.stalled += stall;
        }
        self.pass_time(if self.counts_stalls() { left } else { left - stall });
        Ok(())
    }

    /// A timeout that fires while others can run sees what they have not done yet, even if it was a long one at first.
    fn learn_from_stall(&mut self, thread: &Thread) -> Outcome {
        if self.clock_matters() {
            self.observe(Feature::MovesClock)?;
        }
        match (thread.status, thread.wait.demand) {
            (Status::Joining, _) => self.observe(Feature::Liveness)?,
            (Status::Acquiring, Demand::Lock | Demand::ReadLock | Demand::WriteLock) => {
                self.learn(Fact::Uses(Feature::ProbesLocks));
            }
            (Status::Acquiring, Demand::Call(_)) => self.learn_about(Topic::Probed, self.tag(Family::Task, thread.on)),
            (Status::Acquiring, _) => self.learn_about(Topic::Probed, self.tag(Family::Other, thread.on)),
            _ => self.probe_awaited_pool(),
        }
        Ok(())
    }

    /// The blocked threads that have a timer, with the time left on each.
    pub(super) fn timers(&self) -> impl Iterator<Item = (ThreadId, i64)> {
        self.state.threads.live().filter_map(|(id, thread)| match thread.timer {
            Timer::Left(left) if !self.is_ready_to_run(thread) && !self.lacks_carrier(thread) => Some((id, left)),
            _ => None,
        })
    }

    /// How much time can pass before any thread could run.
    fn free_time(&self) -> i64 {
        let is_busy = self.state.threads.live().any(|(_, thread)| self.can_run(thread));
        if is_busy { 0 } else { self.timers().map(|(_, left)| left).min().unwrap_or(0) }
    }

    #[inline]
    pub(super) fn can_stall_for(&self, nanos: i64) -> bool {
        nanos == 0 || self.state.world.stalled.saturating_add(nanos) < self.settings.patience
    }

    /// Adds the timeouts that may fire, and gives whether any timer is armed.
    pub(super) fn offer_timeouts(&self, moves: &mut Vec<Move>) -> bool {
        let (free, mut is_armed) = (self.free_time(), false);
        let barrier = self.first_patient_deadline(free);
        for (id, left) in self.timers() {
            is_armed = true;
            if self.can_stall_for(left - free) && left < barrier {
                moves.push(Move { thread: id.0, cause: Cause::Timeout, choice: 0 });
            }
        }
        is_armed
    }

    /// Whether `--patience` keeps a timer from firing in this state.
    pub fn withholds_timeout(&self) -> bool {
        self.lengths_matter() && {
            let latest = self.timers().map(|(_, left)| left).max();
            latest.is_some_and(|left| !self.can_stall_for(left - self.free_time()))
        }
    }

    /// Whether anything would happen if the threads that can run turned out only to loop.
    #[inline]
    pub fn awaits_idleness(&self) -> bool {
        let is_stuck = |thread: &Thread| thread.timer == Timer::None && !self.can_run(thread);
        self.facts.has(Feature::ReadsClock)
            || self.lengths_matter() && self.timers().any(|(_, left)| left > 0)
            || self.state.threads.live().all(|(_, thread)| thread.daemon || is_stuck(thread))
            || self.state.world.has_unjoined() && self.doubt_about_joins().is_some()
    }

    fn doubt_about_idleness(&self) -> Option<Fact> {
        self.doubt_about_path().or_else(|| self.doubt_about_loop())
    }

    /// What happens then: time passes. `watch_clock` says that they read the clock on their way round.
    pub fn idle_moves(&self, watch_clock: bool, moves: &mut Vec<Move>) {
        if self.tick_length(watch_clock).is_some() || self.doubt_about_idleness().is_some() {
            moves.push(Move { thread: 0, cause: Cause::Tick, choice: u32::from(watch_clock) });
        }
    }

    /// Until the next deadline, or until the time that has passed doubles, which reaches any deadline of the program's soon.
    fn tick_length(&self, watch_clock: bool) -> Option<i64> {
        let doubling = Some(self.state.world.clock.max(FIRST_TICK)).filter(|&length| watch_clock && length < FOR_EVER);
        self.timers().map(|(_, left)| left).filter(|&left| left > 0).chain(doubling).min()
    }

    pub(super) fn tick(&mut self, watch_clock: bool) -> Trap {
        if let Some(fact) = self.doubt_about_idleness() {
            self.learn(fact);
            return Trap::halt(Halt::Unforeseen);
        }
        let length = self.tick_length(watch_clock).unwrap_or(0);
        self.state.world.ledger.now = self.state.world.ledger.now.saturating_add(length);
        self.pass_time(length);
        Trap::Pause
    }
}
