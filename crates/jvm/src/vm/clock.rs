//! Virtual time. The clock moves only when a timeout fires, and stays out of the state until the program reads it.
//!
//! # Algorithm
//!
//! A blocked thread holds the time that is left on its timeout. A *short* one, below `--patience`, may fire at any moment. A
//! *long* one fires only when nothing else can make progress, the earliest first, and its firing takes that time off all
//! other timers. A sleep may end at any moment, however long it is.
//!
//! So with `latch.await(5, SECONDS)` in one thread and work in another, the wait times out only in the runs where the other
//! thread ends or blocks without opening the latch. With 5 milliseconds it can time out anywhere.
//!
//! The JDK's own timed waits read `nanoTime` to see how much is left. Until the program reads the clock itself, each gets a
//! stopwatch instead, which starts at zero and jumps when its timeout fires.
//!
//! # Invariants
//!
//! The state holds no more of time than the program could observe: the lengths of short timeouts only once a fact says that
//! they matter, and the clock only after its first reading. Otherwise a loop that sleeps would never repeat a state.
//!
//! # Limits
//!
//! A program that reads the clock in a loop has no finite state space.

use bogorvm_engine::footprint::Resource;
use bogorvm_engine::schedule::{Cause, Move};
use bogorvm_frontend::classfile::op::LSUB;
use bogorvm_frontend::program::code::Op;

use super::{Assumption, Outcome, Phase, Role, Vm};
use crate::facts::Feature;
use crate::state::{Awoken, Frame, Stack, Status, Stopwatch, Thread, ThreadId, Timer};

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
    #[inline]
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

    fn clock_matters(&self) -> bool {
        !self.is_searching() || self.facts.has(Feature::ReadsClock)
    }

    fn clock_runs(&self) -> bool {
        self.clock_matters() && self.state.world.clock_was_read
    }

    /// Whether it matters how long a short timeout or sleep is.
    pub(super) fn lengths_matter(&self) -> bool {
        self.clock_matters() || self.facts.has(Feature::LongTimers)
    }

    /// The timer for a thread that is about to block with this status.
    #[inline]
    pub(super) fn timer(&mut self, nanos: Option<i64>, status: Status) -> Outcome<Timer> {
        let Some(nanos) = nanos.filter(|&nanos| nanos < FOR_EVER) else { return Ok(Timer::None) };
        // What is left after an early wake-up is still part of the timeout that the program asked for.
        let spent = Some(self.thread().stopwatch.elapsed).filter(|&it| it > 0 && blocks_on_stopwatch(&self.stack));
        let is_short = nanos + spent.unwrap_or(0) < self.settings.patience && self.phase != Phase::Run;
        if self.is_searching() && self.clock_matters() && (is_short || status == Status::Sleeping) {
            self.observe(Feature::MovesClock)?;
        }
        if !is_short && status != Status::Sleeping {
            self.findings.assumptions.insert_if(self.is_searching(), Assumption::LongTimerArmed);
            self.observe(Feature::LongTimers)?;
        }
        Ok(match is_short {
            true => Timer::Short(if self.lengths_matter() { nanos } else { 0 }),
            false => Timer::Long(nanos),
        })
    }

    /// None if there is no timer, or the state does not keep how much is left of it.
    pub(super) fn time_left(&self, timer: Timer) -> Option<i64> {
        match timer {
            Timer::Short(left) if self.lengths_matter() => Some(left),
            Timer::Long(left) => Some(left),
            Timer::Short(_) | Timer::None => None,
        }
    }

    pub(super) fn pass_time(&mut self, nanos: i64) {
        if self.clock_runs() {
            self.state.world.clock = self.state.world.clock.saturating_add(nanos);
        }
        let is_timed = |it: &Thread| it.timer != Timer::None || it.wait.awoken.is_some() || it.stopwatch.left > 0;
        let timed: Vec<ThreadId> = self.state.threads.live().filter(|(_, it)| is_timed(it)).map(|(id, _)| id).collect();
        for id in timed {
            let Thread { timer, wait, stopwatch, .. } = self.state.threads.change(id);
            if let Timer::Short(left) | Timer::Long(left) = timer {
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
    pub(super) fn time_out(&mut self, thread: &Thread) {
        if !self.facts.has(Feature::ReadsClock) && blocks_on_stopwatch(self.state.threads.stack(self.current)) {
            self.state.threads.change(self.current).laps = (thread.laps + 1) % 4;
            self.set_stopwatch(Stopwatch::default());
        }
        let (Timer::Short(left) | Timer::Long(left)) = thread.timer else { return };
        if self.time_left(thread.timer).is_some() {
            // Whether time passes depends on whether any other thread can run.
            self.uses(Resource::Everything.change());
        }
        let is_patient = matches!(thread.timer, Timer::Long(_)) && thread.status != Status::Sleeping;
        self.findings.assumptions.insert_if(is_patient && self.is_searching(), Assumption::LongTimerFired);
        // A timeout that fires while others can run says nothing about how long they have waited.
        let is_due = self.is_quiet() && self.timers().all(|(_, other)| left <= other);
        self.step.is_early = matches!(thread.timer, Timer::Long(1..)) && !is_patient && !is_due;
        if left > 0 && (is_patient || is_due || self.clock_runs()) {
            self.pass_time(left);
        }
    }

    /// No thread can run until a timeout fires.
    fn is_quiet(&self) -> bool {
        self.state.threads.live().all(|(_, thread)| !self.can_run(thread))
    }

    /// The blocked threads that have a timer, with the time left on each.
    pub(super) fn timers(&self) -> impl Iterator<Item = (ThreadId, i64)> {
        self.state.threads.live().filter_map(|(id, thread)| match thread.timer {
            Timer::Short(left) | Timer::Long(left) if !self.is_ready_to_run(thread) && !self.lacks_carrier(thread) => {
                Some((id, left))
            }
            _ => None,
        })
    }

    /// Those of them with a long timeout, or else with a long sleep.
    fn long_timers(&self, sleeps: bool) -> impl Iterator<Item = (ThreadId, i64)> {
        let is_wanted = move |thread: &Thread| {
            matches!(thread.timer, Timer::Long(_)) && (thread.status == Status::Sleeping) == sleeps
        };
        self.timers().filter(move |&(id, _)| is_wanted(&self.state.threads[id]))
    }

    fn offer_timeouts(&self, at: i64, moves: &mut Vec<Move>) {
        let due = self.long_timers(false).filter(|&(_, left)| left == at);
        moves.extend(due.map(|(id, _)| Move { thread: id.0, cause: Cause::Timeout, choice: 0 }));
    }

    /// For a quiet state: adds the long timeouts that no other timer comes before, and says if any timer is armed.
    pub(super) fn earliest_timeouts(&self, moves: &mut Vec<Move>) -> bool {
        self.timers().map(|(_, left)| left).min().map(|earliest| self.offer_timeouts(earliest, moves)).is_some()
    }

    /// Whether anything would happen if the threads that can run turned out only to loop.
    #[inline]
    pub fn awaits_idleness(&self) -> bool {
        let is_stuck = |thread: &Thread| thread.timer == Timer::None && !self.can_run(thread);
        self.facts.has(Feature::ReadsClock)
            || self.facts.has(Feature::LongTimers) && self.long_timers(false).next().is_some()
            || self.state.threads.live().all(|(_, thread)| thread.daemon || is_stuck(thread))
    }

    /// What happens then: time passes. `watch_clock` says that they read the clock on their way round.
    pub fn idle_moves(&self, watch_clock: bool, moves: &mut Vec<Move>) {
        let tick = self.tick_length(watch_clock);
        match self.long_timers(false).map(|(_, left)| left).min() {
            Some(earliest) if tick.is_none_or(|tick| earliest <= tick) => self.offer_timeouts(earliest, moves),
            _ => moves.extend(tick.map(|_| Move { thread: 0, cause: Cause::Tick, choice: u32::from(watch_clock) })),
        }
    }

    /// Until the next long sleep ends, or until the time that has passed doubles, which reaches any deadline soon.
    fn tick_length(&self, watch_clock: bool) -> Option<i64> {
        let doubling = Some(self.state.world.clock.max(FIRST_TICK)).filter(|&length| watch_clock && length < FOR_EVER);
        self.long_timers(true).map(|(_, left)| left).filter(|&left| left > 0).chain(doubling).min()
    }

    pub(super) fn tick(&mut self, watch_clock: bool) {
        self.pass_time(self.tick_length(watch_clock).unwrap_or(0));
    }
}
