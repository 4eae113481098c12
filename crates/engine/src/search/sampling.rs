//! Random runs. They find shallow bugs in programs that are too big to search, and they teach most of the facts that a
//! search needs, far more cheaply than its own passes would.

use std::sync::atomic::Ordering;

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::expand::{Expander, Transition};
use super::policy::Policy;
use super::{Bounds, PassResult, System};
use crate::schedule::{Choices, Move};

/// A run may take so many steps, or `GROWTH` times as many as the longest so far. So runs soon reach the end of any program
/// that has one.
const ORDINARY_LENGTH: usize = 4_000;
const GROWTH: usize = 8;
/// A run that keeps coming back to states that it has seen is spinning, which is slow and teaches nothing.
const MAX_REPEATS_IN_RUN: u32 = 24;
/// How many moves of a state are tried only to compare them for races.
const PROBED_MOVES: usize = 3;
const MAX_PRIORITY_CHANGES: usize = 3;

pub struct Sampler {
    random: Rng,
    /// Steps taken in all runs, those that were only tried included.
    pub effort: u64,
    /// The most moves that any state had.
    pub widest: usize,
    has_chosen: bool,
    runs: u64,
    longest: usize,
    sampling: Sampling,
}

/// All that decides how a run goes.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Draw {
    sampling: Sampling,
    seed: u64,
    longest: usize,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Sampling {
    Random,
    Pct,
    Pos,
    /// Each run has another policy.
    Mixed,
}

impl Sampler {
    pub fn new(sampling: Sampling, seed: u64) -> Sampler {
        Sampler { random: Rng::with_seed(seed), effort: 0, widest: 0, has_chosen: false, runs: 0, longest: 0, sampling }
    }

    /// One whose next run is this draw's.
    pub fn of(Draw { sampling, seed, longest }: Draw) -> Sampler {
        Sampler { longest, ..Sampler::new(sampling, seed) }
    }

    /// That of its next run.
    pub fn draw(&self) -> Draw {
        self.draw_with(self.random.get_seed())
    }

    pub fn draw_with(&self, seed: u64) -> Draw {
        Draw { sampling: self.sampling, seed, longest: self.longest }
    }

    /// For how many ordinary runs one of the longest so far stands.
    pub fn weight_of_run(&self) -> u32 {
        (self.longest / ORDINARY_LENGTH).max(1) as u32
    }

    /// Whether none of its runs could have gone another way.
    pub fn has_seen_one_schedule(&self) -> bool {
        self.widest <= 1 && !self.has_chosen
    }

    /// On average so far.
    pub fn effort_of_run(&self) -> u64 {
        (self.effort / self.runs.max(1)).max(1)
    }

    fn policy(&mut self) -> Policy {
        let random = &mut self.random;
        match (self.sampling, random.u8(..6)) {
            (Sampling::Random, _) => Policy::Sticky(0.0),
            (Sampling::Pct, _) | (Sampling::Mixed, 0) => {
                let changes =
                    (0..random.usize(..=MAX_PRIORITY_CHANGES)).map(|_| random.usize(..=self.longest)).collect();
                Policy::Pct { priorities: FxHashMap::default(), changes }
            }
            (Sampling::Pos, _) | (Sampling::Mixed, 1) => Policy::Pos(FxHashMap::default()),
            (Sampling::Mixed, 2) => Policy::Sticky(random.f32()),
            (Sampling::Mixed, _) => Policy::Places(FxHashMap::default(), [0.0, 0.02, 0.3][random.usize(..3)]),
        }
    }

    /// One run from the system's present state. `Exhausted` means only that it is over.
    pub fn run<S: System>(&mut self, system: &mut S, bounds: &Bounds) -> PassResult {
        let mut policy = self.policy();
        let random = &mut self.random;
        (self.effort, self.runs) = (self.effort + 1, self.runs + 1);
        let (mut schedule, mut moves, mut expander) = (Vec::<Move>::new(), Vec::new(), Expander::default());
        let (mut seen, mut graphs, mut repeats) = (FxHashSet::default(), FxHashSet::default(), 0);
        let most_steps = if self.longest < ORDINARY_LENGTH { ORDINARY_LENGTH } else { GROWTH * self.longest };
        while schedule.len() < most_steps && repeats < MAX_REPEATS_IN_RUN {
            if schedule.len() == ORDINARY_LENGTH {
                // The next run will be cheaper with what this one has learned.
                if system.has_learned() {
                    break;
                }
                // Priorities could let one thread that never stops keep the others from running.
                policy = Policy::Sticky(random.f32());
            }
            if let Some(limit) = schedule.len().is_multiple_of(256).then(|| bounds.is_spent()).flatten() {
                return PassResult::Bounded(limit);
            }
            let mut state = match expander.open_alone(system) {
                Ok(Some(state)) if bounds.depth.is_none_or(|limit| schedule.len() < limit) => state,
                Ok(state) => {
                    bounds.progress.ended_runs.fetch_add(state.is_none().into(), Ordering::Relaxed);
                    break;
                }
                Err(abort) => return abort.after(schedule),
            };
            expander.moves(&state).clone_into(&mut moves);
            self.widest = self.widest.max(moves.len());
            let is_repeat = !seen.insert(system.fingerprint());
            repeats = if is_repeat { repeats + 1 } else { 0 };
            if is_repeat {
                system.note_cycle();
            }
            let index = if is_repeat {
                random.usize(..moves.len())
            } else {
                policy.pick(system, &moves, &schedule, random, &mut self.effort)
            };
            expander.choose(&state, Move { choice: random.u32(..), ..moves.swap_remove(index) });
            for _ in 0..PROBED_MOVES.min(moves.len()) {
                expander.probe(system, &state, moves.swap_remove(random.usize(..moves.len())));
                self.effort += 1;
            }
            self.effort += 1;
            self.longest = self.longest.max(schedule.len() + 1);
            match expander.take(system, &mut state, |graph, _| graphs.insert(graph)) {
                Ok(Transition { by, step, arrives }) => {
                    self.has_chosen |= step.choices != Choices::Among(1);
                    if !arrives {
                        break;
                    }
                    schedule.push(by);
                }
                Err(abort) => return abort.after(schedule),
            }
        }
        if system.has_learned() { PassResult::Learned } else { PassResult::Exhausted }
    }
}
