//! Breadth-first, greedy and A* search: always expand the state with the least priority.
//!
//! States are not stored, only the move that first reached each. Getting to one is undo to a common ancestor and a few
//! steps again, since states that are expanded one after the other are usually close relatives. A [`Merger`] can do
//! better for the states that it has images of. The search's order and results are the same with one and without.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::convert::Infallible;

use rustc_hash::FxHashSet;

use super::expand::{Abort, Expander, Transition};
use super::minimise::preempts;
use super::table::Handle;
use super::visited::Visited;
use super::{Bounds, PassResult, Statistics, System};
use crate::Fingerprint;
use crate::footprint::Footprint;
use crate::limit::Limit;
use crate::schedule::{Expansions, Move};

const STEPS_BETWEEN_CHECKS: u64 = 1 << 8;

/// What is known of a state when it is given its priority.
pub struct Path {
    pub steps: u32,
    pub preemptions: u32,
}

/// Takes the steps of many states at once. It suits a search by which a step adds one to the priority of such states.
pub trait Merger<S> {
    /// The most states that it takes at once.
    const BATCH: usize;

    /// What stands for the present state. If it can be merged with others, its image is appended.
    fn identify(&mut self, system: &mut S, image: &mut Vec<u64>) -> Fingerprint;
    /// Expands the first of the states, at least one. It leaves the system in any state.
    fn expand(&mut self, system: &mut S, images: &[&[u64]], found: &mut Expansions);
    /// Whether merging has paid so far.
    fn is_gaining(&self, transitions: u64) -> bool;
}

/// For a system that has no merger.
impl<S> Merger<S> for Infallible {
    const BATCH: usize = 1;

    fn identify(&mut self, _: &mut S, _: &mut Vec<u64>) -> Fingerprint {
        match *self {}
    }

    fn expand(&mut self, _: &mut S, _: &[&[u64]], _: &mut Expansions) {
        match *self {}
    }

    fn is_gaining(&self, _: u64) -> bool {
        match *self {}
    }
}

struct Node {
    parent: usize,
    by: Option<Move>,
    path: Path,
    /// Kept until the node is expanded.
    image: Option<Box<[u64]>>,
}

pub struct Search<'a, S: System, P, M> {
    pub system: &'a mut S,
    priority: P,
    pub merger: Option<M>,
    nodes: Vec<Node>,
    queue: BinaryHeap<Reverse<(i64, usize)>>,
    /// The nodes from the root to the one that the system is at, with their marks.
    trail: Vec<(usize, S::Mark)>,
    expander: Expander,
    visited: Visited<'static>,
    graphs: FxHashSet<u128>,
    found: Expansions,
    /// Something waited for the program to loop, which only depth-first search can recognise.
    pub met_idleness: bool,
}

impl<'a, S: System, P: Fn(&mut S, &Path) -> i64, M: Merger<S>> Search<'a, S, P, M> {
    /// With `reopens`, a state is expanded again when a shorter path reaches it.
    pub fn new(system: &'a mut S, priority: P, merger: Option<M>, reopens: bool) -> Self {
        let mut search = Search {
            trail: vec![(0, system.mark())],
            system,
            priority,
            merger,
            nodes: Vec::new(),
            queue: BinaryHeap::new(),
            expander: Expander::default(),
            visited: Visited::new(reopens, Handle::Own(Default::default())),
            graphs: FxHashSet::default(),
            found: Expansions::default(),
            met_idleness: false,
        };
        let ((root, image), path) = (search.identify(), Path { steps: 0, preemptions: 0 });
        search.visited.reach(root, 0);
        let priority = (search.priority)(search.system, &path);
        search.add(priority, Node { parent: 0, by: None, path, image });
        search
    }

    /// None if it has taken about `steps` steps, and can go on.
    pub fn run(&mut self, bounds: &Bounds, statistics: &mut Statistics, steps: u64) -> Option<PassResult> {
        statistics.states = statistics.states.max(1);
        let (mut next_check, last) =
            (statistics.transitions + STEPS_BETWEEN_CHECKS, statistics.transitions.saturating_add(steps));
        while statistics.transitions < last {
            let Some(Reverse((priority, node))) = self.queue.pop() else {
                let is_cut_off = self.visited.has_unexpanded_states();
                return Some(if is_cut_off { PassResult::Bounded(Limit::Depth) } else { PassResult::Exhausted });
            };
            let expansion = match self.can_merge(node, bounds) {
                true => self.expand_together(priority, node, bounds, statistics),
                false => self.expand(node, bounds, statistics),
            };
            if let Err(ending) = expansion {
                return Some(ending);
            } else if self.system.has_learned() {
                return Some(PassResult::Learned);
            } else if statistics.transitions >= next_check {
                next_check = statistics.transitions + STEPS_BETWEEN_CHECKS;
                if let Some(limit) = bounds.exceeded(statistics) {
                    return Some(PassResult::Bounded(limit));
                }
            }
        }
        None
    }

    fn identify(&mut self) -> (Fingerprint, Option<Box<[u64]>>) {
        let Some(merger) = &mut self.merger else { return (self.system.fingerprint(), None) };
        let mut image = Vec::new();
        (merger.identify(self.system, &mut image), (!image.is_empty()).then(|| image.into()))
    }

    fn add(&mut self, priority: i64, node: Node) {
        self.queue.push(Reverse((priority, self.nodes.len())));
        self.nodes.push(node);
    }

    /// Whether the state needs expanding.
    fn reach(
        &mut self,
        state: Fingerprint,
        steps: u32,
        bounds: &Bounds,
        so_far: &mut Statistics,
    ) -> Result<bool, PassResult> {
        let (needs_expanding, is_new) = self.visited.reach(state, steps as usize);
        if is_new && bounds.states.is_some_and(|limit| so_far.states >= limit) {
            return Err(PassResult::Bounded(Limit::States));
        }
        so_far.states += u64::from(is_new);
        Ok(needs_expanding)
    }

    fn can_merge(&self, node: usize, bounds: &Bounds) -> bool {
        let Node { image, path, .. } = &self.nodes[node];
        image.is_some() && bounds.depth.is_none_or(|limit| (path.steps as usize) < limit)
    }

    /// Expands a node along with those that follow it in the queue.
    fn expand_together(
        &mut self,
        priority: i64,
        first: usize,
        bounds: &Bounds,
        so_far: &mut Statistics,
    ) -> Result<(), PassResult> {
        let mut batch = vec![first];
        while let Some(&Reverse((next, node))) = self.queue.peek()
            && next == priority
            && batch.len() < M::BATCH
            && self.can_merge(node, bounds)
        {
            batch.push(node);
            self.queue.pop();
        }
        let images: Vec<&[u64]> = batch.iter().filter_map(|&node| self.nodes[node].image.as_deref()).collect();
        let mut found = std::mem::take(&mut self.found);
        self.merger.as_mut().expect("only a merger makes images").expand(self.system, &images, &mut found);
        self.trail.truncate(1);
        self.queue.extend(batch[found.of_state.len()..].iter().map(|&node| Reverse((priority, node))));
        for (&parent, arrivals) in batch.iter().zip(&found.of_state) {
            self.nodes[parent].image = None;
            let Some(arrivals) = arrivals else {
                self.expand(parent, bounds, so_far)?;
                continue;
            };
            let Path { steps, preemptions } = self.nodes[parent].path;
            so_far.depth = so_far.depth.max(steps as usize);
            for arrival in &found.arrivals[arrivals.clone()] {
                so_far.transitions += 1;
                let was_visited = arrival.visited.is_some_and(|graph| !self.graphs.insert(graph));
                let Some(state) = arrival.state.filter(|_| !was_visited) else { continue };
                if !self.reach(state, steps + 1, bounds, so_far)? {
                    continue;
                } else if arrival.image.is_empty() {
                    so_far.depth = so_far.depth.max(steps as usize + 1);
                    continue;
                }
                let (path, image) = (Path { steps: steps + 1, preemptions }, &found.images[arrival.image.clone()]);
                self.add(priority + 1, Node { parent, by: Some(arrival.by), path, image: Some(image.into()) });
            }
        }
        self.found = found;
        Ok(())
    }

    fn go_to(&mut self, target: usize) {
        let is_on_trail =
            |node: usize| self.trail.get(self.nodes[node].path.steps as usize).is_some_and(|entry| entry.0 == node);
        let way: Vec<usize> = self.ancestry(target).take_while(|&node| !is_on_trail(node)).collect();
        self.trail.truncate(self.nodes[target].path.steps as usize + 1 - way.len());
        self.system.undo(&self.trail[self.trail.len() - 1].1);
        for node in way.into_iter().rev() {
            self.system.step(self.nodes[node].by.expect("the root is always on the trail"), &mut Footprint::default());
            self.trail.push((node, self.system.mark()));
        }
    }

    fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| (node != 0).then(|| self.nodes[node].parent))
    }

    fn abort_at(&self, node: usize, abort: Abort) -> PassResult {
        let mut schedule: Vec<Move> = self.ancestry(node).filter_map(|node| self.nodes[node].by).collect();
        schedule.reverse();
        abort.after(schedule)
    }

    fn expand(&mut self, node: usize, bounds: &Bounds, statistics: &mut Statistics) -> Result<(), PassResult> {
        self.go_to(node);
        let Path { steps, preemptions } = self.nodes[node].path;
        statistics.depth = statistics.depth.max(steps as usize);
        let opened = self.expander.open_alone(self.system).map_err(|abort| self.abort_at(node, abort))?;
        let Some(mut expansion) = opened else { return Ok(()) };
        if bounds.depth.is_some_and(|limit| steps as usize >= limit) {
            let (state, _) = self.identify();
            self.visited.cut_off(state);
            return Ok(());
        }
        self.met_idleness |= self.system.awaits_idleness();
        while !self.expander.remaining(&expansion).is_empty() {
            statistics.transitions += 1;
            let taken = self.expander.take(self.system, &mut expansion, |graph, _| self.graphs.insert(graph));
            let Transition { by, arrives, .. } = taken.map_err(|abort| self.abort_at(node, abort))?;
            let Some((state, image)) = arrives.then(|| self.identify()) else { continue };
            if self.reach(state, steps + 1, bounds, statistics)? {
                let preempts = preempts(self.nodes[node].by.as_ref(), by, self.expander.moves(&expansion));
                let path = Path { steps: steps + 1, preemptions: preemptions + u32::from(preempts) };
                let priority = (self.priority)(self.system, &path);
                self.add(priority, Node { parent: node, by: Some(by), path, image });
            }
        }
        Ok(())
    }
}
