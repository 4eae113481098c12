//! Random runs. They find shallow bugs in programs that are too big to search, and they teach most of the facts that a
//! search needs, far more cheaply than its own passes would.

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::siblings::Siblings;
use super::{Bounds, Counterexample, Ending, Failure, System};
use crate::schedule::{End, Move, Prospect};

const MAX_STEPS_IN_RUN: usize = 4_000;
/// A run that keeps coming back to states that it has seen is spinning, which is slow and teaches nothing.
const MAX_REPEATS_IN_RUN: u32 = 24;
/// How many moves of a state are tried only to compare them for races.
const PROBED_MOVES: usize = 3;

pub struct Sampler {
    random: Rng,
    /// Steps taken in all runs, those that were only tried included.
    pub effort: u64,
    /// The most moves that any state had.
    pub widest: usize,
    runs: u64,
}

/// How one run picks its moves.
enum Policy {
    /// At random, but going on with the same thread with this probability.
    Sticky(f32),
    /// The move whose place in the code has the highest priority. A hundred threads that run the same code are then no
    /// harder to line up than two. Each step draws its place's priority again with this probability.
    Places(FxHashMap<u64, u32>, f32),
}

impl Policy {
    fn pick(&mut self, system: &impl System, moves: &[Move], last: Option<&Move>, random: &mut Rng) -> usize {
        match self {
            Policy::Sticky(stickiness) => {
                let same = moves.iter().position(|each| last.is_some_and(|last| last.thread == each.thread));
                same.filter(|_| random.f32() < *stickiness).unwrap_or_else(|| random.usize(..moves.len()))
            }
            Policy::Places(priorities, churn) => {
                let ranked = moves.iter().enumerate().map(|(index, &each)| {
                    let place = system.position(each);
                    (*priorities.entry(place).or_insert_with(|| random.u32(..)), random.u32(..), index, place)
                });
                let (.., index, place) = ranked.max().expect("there is a move");
                if random.f32() < *churn {
                    priorities.remove(&place);
                }
                index
            }
        }
    }
}

impl Sampler {
    pub fn new(seed: u64) -> Sampler {
        Sampler { random: Rng::with_seed(seed), effort: 0, widest: 0, runs: 0 }
    }

    /// One run from the system's present state. `Exhausted` means only that it is over.
    pub fn run<S: System>(&mut self, system: &mut S, bounds: &Bounds) -> Ending {
        self.runs += 1;
        let random = &mut self.random;
        let mut policy = match self.runs % 2 {
            0 => Policy::Sticky(random.f32()),
            _ => Policy::Places(FxHashMap::default(), [0.0, 0.02, 0.3][random.usize(..3)]),
        };
        let (mut schedule, mut moves, mut siblings) = (Vec::<Move>::new(), Vec::new(), Siblings::default());
        let (mut seen, mut repeats) = (FxHashSet::default(), 0);
        while schedule.len() < MAX_STEPS_IN_RUN && repeats < MAX_REPEATS_IN_RUN {
            if let Some(limit) = schedule.len().is_multiple_of(256).then(|| bounds.exceeded()).flatten() {
                return Ending::Bounded(limit);
            }
            moves.clear();
            match system.moves(&mut moves) {
                Prospect::Deadlock => return Ending::Failed(Counterexample { schedule, failure: Failure::Deadlock }),
                Prospect::Moves if bounds.depth.is_none_or(|limit| schedule.len() < limit) => {}
                Prospect::Moves | Prospect::Finished => break,
            }
            self.widest = self.widest.max(moves.len());
            let is_repeat = !seen.insert(system.fingerprint());
            repeats += u32::from(is_repeat);
            let index = if is_repeat {
                random.usize(..moves.len())
            } else {
                policy.pick(system, &moves, schedule.last(), random)
            };
            let mut next = Move { choice: random.u32(..), ..moves.swap_remove(index) };

            let (mark, family) = (system.mark(), siblings.begin_family());
            for _ in 0..PROBED_MOVES.min(moves.len()) {
                siblings.step(system, moves.swap_remove(random.usize(..moves.len())));
                system.undo(&mark);
                self.effort += 1;
            }
            let step = siblings.step(system, next);
            self.effort += 1;
            if let Some(race) = siblings.check(system, family, next).filter(|_| step.end == End::State) {
                return Ending::Failed(Counterexample { schedule, failure: race });
            }
            siblings.end_family(family);
            next.choice %= step.choices;
            schedule.push(next);
            match step.end {
                End::State => {}
                End::Abandoned => break,
                End::Violation => return Ending::Failed(Counterexample { schedule, failure: Failure::Step }),
                End::Stopped => return Ending::Stopped,
            }
        }
        if system.has_learned() { Ending::Learned } else { Ending::Exhausted }
    }
}
