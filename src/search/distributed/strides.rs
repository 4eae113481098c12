//! How far a worker goes from one stored state: one step, or to the end of a quasi-cyclic region.

use serde::{Deserialize, Serialize};

use super::Portable;
use super::circles::{Idleness, idleness};
use super::record::{Key, Tag};
use crate::schedule::{End, Move, Prospect};
use crate::search::quasi_cyclic::{self, Cyclic};
use crate::search::siblings::Siblings;
use crate::search::{Bounds, Counterexample, Ending, Failure, add_choices};
use crate::state::Fingerprint;

pub trait Stride<S> {
    /// Whether all workers finish a layer before any begins the next.
    const IS_LAYERED: bool;

    /// Calls `reach` in each successor of the present state, whose fingerprint is `state`.
    fn expand(
        &mut self,
        system: &mut S,
        state: Fingerprint,
        bounds: &Bounds,
        reach: impl FnMut(&mut S, Key),
    ) -> Result<Work, Ending>;

    /// Goes to the first such successor with this tag, and gives the moves.
    fn advance(&mut self, system: &mut S, goal: Tag, bounds: &Bounds) -> Option<Vec<Move>>;
}

/// What some expansions came to.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Work {
    pub transitions: u64,
    /// Those inside regions, which are not stored.
    pub states: u64,
    pub largest_region: u64,
    pub depth: usize,
    /// A driver may have dropped a run where that can look like a way out of a circle.
    pub has_doubt: bool,
    /// The bound on depth has left a state unexpanded.
    pub is_cut_off: bool,
}

impl Work {
    pub fn add(&mut self, more: Work) {
        self.transitions += more.transitions;
        self.states += more.states;
        self.largest_region = self.largest_region.max(more.largest_region);
        self.depth = self.depth.max(more.depth);
        self.has_doubt |= more.has_doubt;
        self.is_cut_off |= more.is_cut_off;
    }
}

#[derive(Default)]
pub struct Steps {
    moves: Vec<Move>,
    siblings: Siblings,
}

impl Steps {
    /// `bounds.depth` counts from the present state.
    fn take_all<S: Portable>(
        &mut self,
        system: &mut S,
        state: Fingerprint,
        bounds: &Bounds,
        mut reach: impl FnMut(&mut S, Move, Key),
    ) -> Result<Work, Ending> {
        let failed =
            |last: Option<Move>, failure| Ending::Failed(Counterexample { schedule: Vec::from_iter(last), failure });
        self.moves.clear();
        match system.moves(&mut self.moves) {
            Prospect::Deadlock => return Err(failed(None, Failure::Deadlock)),
            Prospect::Finished => return Ok(Work::default()),
            Prospect::Moves if bounds.depth == Some(0) => return Ok(Work { is_cut_off: true, ..Work::default() }),
            Prospect::Moves => {}
        }
        // Slots depend on the path, and of two steps to one key it has to be the same that counts.
        self.moves.sort_by_key(|next| system.thread_key(next.thread));
        let (mark, family, awaits) = (system.mark(), self.siblings.begin_afresh(), system.awaits_idleness());
        let (mut work, mut may_circle) = (Work::default(), awaits);
        loop {
            system.undo(&mark);
            if work.transitions as usize == self.moves.len() && std::mem::take(&mut may_circle) {
                match idleness(system, state, bounds).map_err(Ending::Bounded)? {
                    Idleness::Waits(moves) => self.moves.extend(moves),
                    Idleness::Stalls => return Err(failed(None, Failure::Stall)),
                }
            }
            let Some(&next) = self.moves.get(work.transitions as usize) else { return Ok(work) };
            work.transitions += 1;
            let step = self.siblings.step(system, next);
            add_choices(&mut self.moves, next, step);
            match step.end {
                End::Violation => return Err(failed(Some(next), Failure::Step)),
                End::Stopped => return Err(Ending::Stopped),
                End::State | End::Abandoned => {}
            }
            if let Some(race) = self.siblings.check(system, family, next) {
                return Err(failed(None, race));
            }
            work.has_doubt |= awaits && (step.end == End::Abandoned || step.visited.is_some());
            let reached = (step.end == End::State).then(|| system.fingerprint());
            may_circle &= step.is_optional || reached.is_some_and(|reached| reached >= state);
            if let Some(reached) = reached {
                reach(system, next, step.visited.map_or(Key::of_state(reached), Key::of_graph));
            }
            if work.transitions.is_multiple_of(1 << 10) {
                bounds.is_spent().map_or(Ok(()), |limit| Err(Ending::Bounded(limit)))?;
            }
        }
    }
}

impl<S: Portable> Stride<S> for Steps {
    /// So the facts that a pass learns, and with them its successor's states, do not depend on the number of workers.
    const IS_LAYERED: bool = true;

    fn expand(
        &mut self,
        system: &mut S,
        state: Fingerprint,
        bounds: &Bounds,
        mut reach: impl FnMut(&mut S, Key),
    ) -> Result<Work, Ending> {
        self.take_all(system, state, bounds, |system, _, key| reach(system, key))
    }

    /// Threads' slots depend on the path, so the move that the owner took may have another number here.
    fn advance(&mut self, system: &mut S, goal: Tag, bounds: &Bounds) -> Option<Vec<Move>> {
        let (state, mut found) = (system.fingerprint(), None);
        self.take_all(system, state, bounds, |_, next, key| found = found.or((key.tag() == goal).then_some(next)))
            .ok()?;
        system.step(found?, &mut Vec::new());
        Some(vec![found?])
    }
}

pub struct Regions;

impl<S: Cyclic> Stride<S> for Regions {
    const IS_LAYERED: bool = false;

    fn expand(
        &mut self,
        system: &mut S,
        _: Fingerprint,
        bounds: &Bounds,
        mut reach: impl FnMut(&mut S, Key),
    ) -> Result<Work, Ending> {
        let done = quasi_cyclic::explore_region(system, bounds, |system, state| reach(system, Key::of_state(state)))?;
        let (transitions, states, depth) = (done.transitions, done.states, done.depth);
        Ok(Work { transitions, states, largest_region: states, depth, ..Work::default() })
    }

    fn advance(&mut self, system: &mut S, goal: Tag, _: &Bounds) -> Option<Vec<Move>> {
        quasi_cyclic::cross_region(system, |state| Key::of_state(state).tag() == goal)
    }
}
