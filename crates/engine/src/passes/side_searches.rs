//! What `auto` does between the slices of a proof, on other copies of the system, so that time which buys no proof still
//! finds bugs and buys a statement.
//!
//! Random runs get about a tenth of the time. Once the proof has turned out to be long, a part of them leaves the library's
//! contracts out. And whenever the proof's length has doubled, a part of that length goes to searches with 0, 1, 2, ...
//! preemptions, from the first bound that has not been covered yet.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::{Subject, Variant};
use crate::limit::Limit;
use crate::search::distributed::Witness;
use crate::search::sampling::{Draw, Sampler};
use crate::search::team::Team;
use crate::search::{Bounds, PassResult, dfs};

/// A tenth of a slice.
const STEPS_BETWEEN_SLICES: u64 = 2_000;
/// A proof is long after this many slices. It is a power of two.
const LONG: u64 = 16;
const TURNS_FOR_ONE_WITHOUT_TRUST: u64 = 4;
/// For each slice that the proof has had.
const BOUNDED_TRANSITIONS: u64 = 2_000;

pub struct SideSearches<'a, S> {
    sampler: &'a mut Sampler,
    /// The sampler's effort at which the present runs end.
    allowance: u64,
    turns: u64,
    /// One worker is enough for the variants.
    has_variants: bool,
    fork: Option<S>,
    untrusting: Option<S>,
    bounded: Option<S>,
    /// The one that has found the ending.
    finder: Option<S>,
    last_draw: Draw,
}

impl<S: Subject> SideSearches<'_, S> {
    pub fn new(sampler: &mut Sampler, has_variants: bool) -> SideSearches<'_, S> {
        let allowance = sampler.effort;
        SideSearches {
            allowance,
            last_draw: sampler.draw(),
            sampler,
            turns: 0,
            has_variants,
            fork: None,
            untrusting: None,
            bounded: None,
            finder: None,
        }
    }

    /// Call after each slice. Gives an ending if it found one for the whole pass.
    pub fn take_turn(&mut self, system: &S, bounds: &Bounds) -> Option<PassResult> {
        (self.turns, self.allowance) = (self.turns + 1, self.allowance + STEPS_BETWEEN_SLICES);
        if self.turns == LONG && self.has_variants {
            self.untrusting = system.variant(Variant::TrustsNothing);
            self.bounded = system.variant(Variant::KeepsBounds).filter(|_| bounds.depth.is_none());
        }
        if system.has_learned() {
            return None;
        }
        let is_untrusting = self.turns.is_multiple_of(TURNS_FOR_ONE_WITHOUT_TRUST);
        (is_untrusting.then(|| self.sample_without_trust(bounds)).flatten())
            .or_else(|| self.sample(system, bounds))
            .or_else(|| self.turns.is_power_of_two().then(|| self.raise_bound(bounds)).flatten())
    }

    fn sample(&mut self, system: &S, bounds: &Bounds) -> Option<PassResult> {
        while self.sampler.effort < self.allowance {
            let fork = self.fork.get_or_insert_with(|| S::build(&system.blueprint()));
            fork.rewind();
            self.last_draw = self.sampler.draw();
            match self.sampler.run(fork, bounds) {
                PassResult::Exhausted => {}
                other => {
                    self.finder = self.fork.take();
                    return Some(other);
                }
            }
        }
        None
    }

    /// The one that has learned or stopped, if `take_turn` has given such an ending.
    pub fn last_run(&self) -> Witness {
        Witness::Run(self.last_draw)
    }

    /// Only a failure counts from these runs. If anything else stops them, they are given up.
    fn sample_without_trust(&mut self, bounds: &Bounds) -> Option<PassResult> {
        let mut fork = self.untrusting.take()?;
        while self.sampler.effort < self.allowance {
            fork.restart().ok()?;
            match self.sampler.run(&mut fork, bounds) {
                PassResult::Exhausted | PassResult::Learned => {}
                found @ PassResult::Failed(_) => {
                    self.finder = Some(fork);
                    return Some(found);
                }
                PassResult::Stopped | PassResult::Bounded(_) => return None,
            }
        }
        self.untrusting = Some(fork);
        None
    }

    fn raise_bound(&mut self, bounds: &Bounds) -> Option<PassResult> {
        let (mut fork, covered) = (self.bounded.take()?, &bounds.progress.covered_preemptions);
        let mut budget = self.turns * BOUNDED_TRANSITIONS;
        while budget > 0 {
            fork.restart().ok()?;
            let preemptions = Some(covered.load(Ordering::Relaxed) as usize);
            let (within, team) = (Bounds { preemptions, progress: Arc::default(), ..bounds.clone() }, Team::new(1));
            let mut pass = dfs::Search::new(&mut fork, &within, &team, 0);
            let ending = pass.run(budget);
            budget = budget.saturating_sub(pass.statistics.transitions + 1);
            drop(pass);
            match ending {
                Some(PassResult::Bounded(Limit::Preemptions(_))) if !fork.has_learned() => {
                    covered.fetch_add(1, Ordering::Relaxed);
                }
                Some(found @ PassResult::Failed(_)) => {
                    self.finder = Some(fork);
                    return Some(found);
                }
                // The bound has left nothing out, so the proof will end as well.
                Some(PassResult::Exhausted) => return None,
                Some(PassResult::Learned | PassResult::Bounded(Limit::Preemptions(_))) | None => {}
                Some(PassResult::Stopped | PassResult::Bounded(_)) => return None,
            }
        }
        self.bounded = Some(fork);
        None
    }

    /// Makes the ending that `take_turn` gave the system's own. The proof cannot go on afterwards.
    pub fn conclude(&mut self, system: &mut S, ending: PassResult) -> PassResult {
        let finder = self.finder.take().expect("an ending has been found");
        match ending {
            PassResult::Learned => system.learn_from(&finder),
            PassResult::Failed(_) | PassResult::Stopped => *system = finder,
            PassResult::Bounded(_) | PassResult::Exhausted => {}
        }
        ending
    }
}
