//! How far a worker goes from one stored state: one step, or to the end of a quasi-cyclic region.

use serde::{Deserialize, Serialize};

use super::Portable;
use super::record::{Key, KeyKind, Tag};
use super::terminal::{Idleness, idleness};
use crate::Fingerprint;
use crate::footprint::Footprint;
use crate::schedule::{Move, StepEnd};
use crate::search::expand::{Abort, Expander, Transition};
use crate::search::quasi_cyclic::{self, Cyclic};
use crate::search::{Bounds, Failure, PassResult};

/// A stored state that is about to be expanded.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub state: Fingerprint,
    /// See [`Key::admitted_graph`].
    pub admitted_graph: Option<u128>,
    /// It lies at the bound on depth.
    pub is_at_bound: bool,
}

pub trait Successors<S> {
    /// Whether all workers finish a layer before any begins the next.
    const IS_LAYERED: bool;

    /// Calls `reach` in each successor of the present state.
    fn expand(
        &mut self,
        system: &mut S,
        origin: Origin,
        bounds: &Bounds,
        reach: impl FnMut(&mut S, Key),
    ) -> Result<Work, PassResult>;

    /// Goes to the first such successor with this tag, and gives the moves.
    fn advance(&mut self, system: &mut S, goal: Tag, bounds: &Bounds) -> Option<Vec<Move>>;
}

/// What some expansions came to.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Work {
    pub transitions: u64,
    /// Those that no slice has queued: the insides of regions, or what a depth-first search has reached.
    pub states: u64,
    pub largest_region: u64,
    pub depth: usize,
    /// A driver may have dropped a run where that can look like a way out of a cycle.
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
pub struct SingleSteps {
    expander: Expander,
}

impl SingleSteps {
    fn take_all<S: Portable>(
        &mut self,
        system: &mut S,
        origin: Origin,
        bounds: &Bounds,
        mut reach: impl FnMut(&mut S, Move, Key),
    ) -> Result<Work, PassResult> {
        let (expander, ended) = (&mut self.expander, |abort: Abort| abort.after(Vec::new()));
        let Some(mut expansion) = expander.open_alone(system).map_err(ended)? else { return Ok(Work::default()) };
        if origin.is_at_bound {
            return Ok(Work { is_cut_off: true, ..Work::default() });
        }
        // Slots depend on the path, and of two steps to one key it has to be the same that counts.
        expander.remaining(&expansion).sort_by_key(|next| system.thread_key(next.thread));
        let awaits = system.awaits_idleness();
        let (mut work, mut may_be_terminal) = (Work::default(), awaits);
        // The owner of a graph decides whether it was new. Until then, only a step that reaches a state can count.
        // Of several steps that pass the admitted graph, the owner has admitted the first.
        let mut admitted = origin.admitted_graph;
        loop {
            if expander.remaining(&expansion).is_empty() {
                system.undo(&expansion.mark);
                if !std::mem::take(&mut may_be_terminal) {
                    return Ok(work);
                }
                match idleness(system, origin.state, bounds).map_err(PassResult::Bounded)? {
                    Idleness::Waits(moves) => expander.more_moves().extend(moves),
                    Idleness::Stalls => return Err(ended(Abort::Failed(Failure::Stall, None))),
                }
                continue;
            }
            work.transitions += 1;
            let is_first = |graph, end| admitted.take_if(|it| *it == graph).is_some() || end == StepEnd::State;
            let Transition { by, step, arrives } = expander.take(system, &mut expansion, is_first).map_err(ended)?;
            work.has_doubt |= awaits && (!arrives || step.visited.is_some());
            let reached = arrives.then(|| system.fingerprint());
            may_be_terminal &= step.is_optional || reached.is_some_and(|reached| reached >= origin.state);
            if reached == Some(origin.state) {
                system.note_cycle();
            }
            match (reached, step.visited) {
                (Some(state), None) => reach(system, by, Key::of_state(state)),
                (Some(_), Some(graph)) => reach(system, by, Key::of_graph(graph, KeyKind::Graph)),
                (None, Some(graph)) => {
                    system.undo(&expansion.mark);
                    reach(system, by, Key::of_graph(graph, KeyKind::GraphWithoutState));
                }
                (None, None) => {}
            }
            if work.transitions.is_multiple_of(1 << 10) {
                bounds.is_spent().map_or(Ok(()), |limit| Err(PassResult::Bounded(limit)))?;
            }
        }
    }
}

impl<S: Portable> Successors<S> for SingleSteps {
    /// So the facts that a pass learns, and with them its successor's states, do not depend on the number of workers.
    const IS_LAYERED: bool = true;

    fn expand(
        &mut self,
        system: &mut S,
        origin: Origin,
        bounds: &Bounds,
        mut reach: impl FnMut(&mut S, Key),
    ) -> Result<Work, PassResult> {
        self.take_all(system, origin, bounds, |system, _, key| reach(system, key))
    }

    /// Threads' slots depend on the path, so the move that the owner took may have another number here.
    fn advance(&mut self, system: &mut S, goal: Tag, bounds: &Bounds) -> Option<Vec<Move>> {
        let (origin, mut found) = (Origin { state: system.fingerprint(), ..Origin::default() }, None);
        self.take_all(system, origin, bounds, |_, next, key| found = found.or((key.tag() == goal).then_some(next)))
            .ok()?;
        system.step(found?, &mut Footprint::default());
        Some(vec![found?])
    }
}

pub struct Regions;

impl<S: Cyclic> Successors<S> for Regions {
    const IS_LAYERED: bool = false;

    fn expand(
        &mut self,
        system: &mut S,
        _: Origin,
        bounds: &Bounds,
        mut reach: impl FnMut(&mut S, Key),
    ) -> Result<Work, PassResult> {
        let done = quasi_cyclic::explore_region(system, bounds, |system, state| reach(system, Key::of_state(state)))?;
        let (transitions, states, depth) = (done.transitions, done.states, done.depth);
        Ok(Work { transitions, states, largest_region: states, depth, ..Work::default() })
    }

    fn advance(&mut self, system: &mut S, goal: Tag, _: &Bounds) -> Option<Vec<Move>> {
        quasi_cyclic::cross_region(system, |state| Key::of_state(state).tag() == goal)
    }
}
