//! What happens between operations in a long step: collection, the time limit, and ending a step that spins.
//!
//! Ending a step early is always sound. It only has to depend on nothing but the state, so that replays agree.

use std::hash::{Hash, Hasher};
use std::time::{Duration, Instant};

use bogorvm_engine::limit::Limit;
use bogorvm_frontend::program::code::Reg;
use bogorvm_options::Reduction;
use rustc_hash::FxHasher;

use super::{Finding, Halt, Outcome, Phase, Trap, Vm};
use crate::state::{Ref, State};

/// A tick is a call or a backward jump.
pub(super) const TICKS_BETWEEN_SAFEPOINTS: u64 = 1 << 14;
const FIRST_PROBE_IN_STEP: u64 = 1 << 7;
const FIRST_PROBE_IN_PREFIX: u64 = 1 << 22;
const MAX_TICKS_IN_STEP: u64 = 1 << 24;
/// How often a probe compares the whole private state, which may be large.
const COMPARISONS_IN_PROBE: u32 = 4;
const MIN_BYTES_BETWEEN_COLLECTIONS: usize = 4 << 20;
/// A replay keeps more alive than the search did, and so collects at other moments. It must not fail where that went on.
const ROOM_IN_REPLAY: u64 = 3;
/// A step that keeps overwriting a large array logs every write, and the search looks at memory only between steps.
const LOG_FOR_HEAP: u64 = 4;
/// If more than this passes between two looks at the clock, the process was suspended.
const LONGEST_GAP: Duration = Duration::from_secs(2);

#[derive(Clone, Default)]
pub(super) struct Budget {
    /// Ticks until the next safepoint.
    fuel: i64,
    /// Ticks in this step when the fuel runs out.
    ticks: u64,
    next_probe: u64,
    probe: Option<Probe>,
    collect_at: usize,
    /// The time spent since a step last ended by itself, up to the last look at the clock in this one.
    stretch: Duration,
    looked_at: Option<Instant>,
}

/// Where the thread was a moment ago. If it gets there again, it is spinning.
#[derive(Clone)]
struct Probe {
    position: u64,
    digest: u128,
    ends_at: u64,
    comparisons: u32,
}

impl Budget {
    /// Whether a safepoint is due.
    #[inline]
    pub fn spend(&mut self) -> bool {
        self.fuel -= 1;
        self.fuel <= 0
    }

    /// Spends them only if that makes no safepoint due.
    #[inline]
    pub fn spend_if_spare(&mut self, ticks: u32) -> bool {
        let is_spare = self.fuel > ticks.into();
        if is_spare {
            self.fuel -= i64::from(ticks);
        }
        is_spare
    }

    /// Ticks so far in this step.
    pub fn spent(&self) -> u64 {
        self.ticks.wrapping_sub(self.fuel as u64)
    }

    /// Outside a search.
    pub fn never_collect(&mut self) {
        self.collect_at = usize::MAX;
    }

    fn grant(&mut self, ticks: u64) {
        self.fuel = ticks as i64;
        self.ticks += ticks;
    }
}

impl Vm {
    pub(super) fn refuel(&mut self) {
        let next_probe = match self.is_searching() {
            true if self.step.is_alone => TICKS_BETWEEN_SAFEPOINTS,
            true => FIRST_PROBE_IN_STEP,
            false => FIRST_PROBE_IN_PREFIX,
        };
        let collect_at =
            if self.is_searching() { 0 } else { self.budget.collect_at }.max(MIN_BYTES_BETWEEN_COLLECTIONS);
        let stretch = if self.budget.ticks >= MAX_TICKS_IN_STEP { self.budget.stretch } else { Duration::ZERO };
        self.budget = Budget { next_probe, collect_at, stretch, ..Budget::default() };
        self.budget.grant(if self.stops_at_loops() { 1 } else { next_probe.min(TICKS_BETWEEN_SAFEPOINTS) });
    }

    fn stops_at_loops(&self) -> bool {
        self.is_searching() && self.settings.reduction == Reduction::None && self.state.threads.live().nth(1).is_some()
    }

    pub(super) fn safepoint(&mut self, looping: bool) -> Outcome {
        self.collect_if_due()?;
        if self.budget.ticks.is_multiple_of(TICKS_BETWEEN_SAFEPOINTS) {
            // These lines are a sampling profile of the checked program.
            tracing::trace!(method = %self.stack.top().code.method, "running");
            self.check_deadline()?;
        }
        let phase = self.phase;
        match phase {
            Phase::Run => return Err(Trap::Pause),
            Phase::Search if looping && self.stops_at_loops() => return Err(Trap::Pause),
            Phase::Search if self.budget.ticks >= MAX_TICKS_IN_STEP || self.is_spinning() => return Err(Trap::Pause),
            // Only a search can tell that an endless loop is all that remains.
            Phase::Prefix if self.is_spinning() => self.branch_point()?,
            Phase::Search | Phase::Prefix | Phase::Preinitialising => {}
        }
        let Budget { ticks, next_probe, .. } = self.budget;
        let until_safepoint = TICKS_BETWEEN_SAFEPOINTS - ticks % TICKS_BETWEEN_SAFEPOINTS;
        let closely = self.budget.probe.is_some() || self.stops_at_loops();
        self.budget.grant(if closely { 1 } else { until_safepoint.min(next_probe.saturating_sub(ticks).max(1)) });
        Ok(())
    }

    /// Brent's cycle detection, over a window of ticks at doubling intervals.
    fn is_spinning(&mut self) -> bool {
        let ticks = self.budget.ticks;
        if ticks >= self.budget.next_probe {
            let ends_at = ticks + (ticks / 4).min(TICKS_BETWEEN_SAFEPOINTS);
            let digest = self.private_digest();
            self.budget.probe =
                Some(Probe { position: self.position(), digest, ends_at, comparisons: COMPARISONS_IN_PROBE });
            self.budget.next_probe = 2 * ticks;
            return false;
        }
        let Some(mut probe) = self.budget.probe.take() else { return false };
        if probe.position == self.position() {
            if probe.digest == self.private_digest() {
                return true;
            }
            probe.comparisons -= 1;
        }
        self.budget.probe = (probe.comparisons > 0 && ticks < probe.ends_at).then_some(probe);
        false
    }

    /// A cheap hash of where the thread is, and of its top frame's numbers.
    fn position(&self) -> u64 {
        let (top, depth, mut hasher) = (self.stack.top(), self.stack.frames.len() - 1, FxHasher::default());
        (depth, top.code.key, top.pc).hash(&mut hasher);
        self.stack
            .live(depth)
            .for_each(|reg, is_ref| hasher.write_u64(if is_ref { 0 } else { self.register(reg as Reg) }));
        hasher.finish()
    }

    fn private_digest(&mut self) -> u128 {
        self.with_whole_state(|vm| vm.state.private_digest(vm.current))
    }

    /// Call only between operations: it moves objects.
    #[inline(always)]
    pub(super) fn collect_if_due(&mut self) -> Outcome {
        if self.state.heap.young_bytes() < self.budget.collect_at { Ok(()) } else { self.collect() }
    }

    #[cold]
    #[inline(never)]
    fn collect(&mut self) -> Outcome {
        self.with_whole_state(|vm| vm.with_pins(State::collect));
        // Events keep what they name alive.
        let is_full = self.state.heap.used_bytes() > self.settings.heap_bytes;
        if let Some(recorder) = self.recorder.as_mut().filter(|_| is_full) {
            recorder.keep_last(1);
            self.with_whole_state(|vm| vm.with_pins(State::collect));
        }
        self.budget.collect_at = MIN_BYTES_BETWEEN_COLLECTIONS + 2 * self.state.heap.young_bytes();
        self.check_room(0)
    }

    fn check_deadline(&mut self) -> Outcome {
        let now = Instant::now();
        self.budget.stretch += LONGEST_GAP.min(now - self.budget.looked_at.replace(now).unwrap_or(now));
        let is_endless = self.settings.longest_stretch.is_some_and(|longest| self.budget.stretch > longest);
        let timed = is_endless.then_some(Limit::Stretch).filter(|_| !self.settings.is_replay);
        let own = timed.or((self.state.heap.log_bytes() > LOG_FOR_HEAP * self.room()).then_some(Limit::Memory));
        own.into_iter().for_each(|limit| self.findings.add(Finding::CutShort(limit)));
        let limit = self.settings.deadline.passed().filter(|_| !self.settings.is_replay).or(own);
        limit.map_or(Ok(()), |limit| Err(Trap::halt(Halt::Limit(limit))))
    }

    fn room(&self) -> u64 {
        self.settings.heap_bytes * if self.settings.is_replay { ROOM_IN_REPLAY } else { 1 }
    }

    /// Call before an operation on this many bytes, which may take longer than all that lies between two safepoints.
    pub fn before_bulk_work(&mut self, bytes: u64) -> Outcome {
        if bytes > TICKS_BETWEEN_SAFEPOINTS { self.check_deadline() } else { Ok(()) }
    }

    pub(super) fn check_room(&mut self, words: u64) -> Outcome {
        self.before_bulk_work(8 * words)?;
        let fits = self.state.heap.used_bytes() + 8 * words <= self.room();
        if fits { Ok(()) } else { Err(Trap::halt(Halt::Limit(Limit::Heap))) }
    }

    /// Runs something that moves objects, keeping the VM's own references valid.
    pub(super) fn with_pins(&mut self, work: fn(&mut State, &mut [Ref], &mut [Ref])) {
        self.forget_reach_through(self.thread().object);
        let recorded = self.recorder.iter_mut().flat_map(|recorder| recorder.references());
        let mut holders: Vec<&mut Ref> =
            [&mut self.permanents.pinned].into_iter().chain(recorded).chain(self.handles.references()).collect();
        let mut pins: Vec<Ref> = holders.iter().map(|holder| **holder).collect();
        let (pinned, watched) = pins.split_at_mut(1);
        work(&mut self.state, pinned, watched);
        holders.iter_mut().zip(pins).for_each(|(holder, moved)| **holder = moved);
    }
}
