//! Breadth-first, greedy and A* search: always expand the state with the least priority.
//!
//! States are not stored, only the move that first reached each. Getting to one is undo to a common ancestor and a few
//! steps again, since states that are expanded one after the other are usually close relatives.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::minimise::preempts;
use super::siblings::{Siblings, add_choices};
use super::visited::Visited;
use super::{Bounds, Counterexample, Ending, Failure, Statistics, System};
use crate::limit::Limit;
use crate::schedule::{End, Move, Prospect};

const STATES_BETWEEN_CHECKS: u64 = 1 << 8;

/// What is known of a state when it is given its priority.
pub struct Path {
    pub steps: u32,
    pub preemptions: u32,
}

struct Node {
    parent: usize,
    by: Option<Move>,
    path: Path,
}

pub struct Search<'a, S: System, P> {
    system: &'a mut S,
    priority: P,
    nodes: Vec<Node>,
    queue: BinaryHeap<Reverse<(i64, usize)>>,
    /// The nodes from the root to the one that the system is at, with their marks.
    trail: Vec<(usize, S::Mark)>,
    visited: Visited,
    graphs: FxHashSet<u128>,
    /// Something waited for the program to go round in circles, which only depth-first search can recognise.
    pub met_idleness: bool,
}

impl<'a, S: System, P: Fn(&S, &Path) -> i64> Search<'a, S, P> {
    /// With `reopens`, a state is expanded again when a shorter path reaches it.
    pub fn new(system: &'a mut S, priority: P, reopens: bool) -> Self {
        let (trail, mut visited) = (vec![(0, system.mark())], Visited::new(reopens, Default::default()));
        visited.reach(system.fingerprint(), 0);
        let nodes = vec![Node { parent: 0, by: None, path: Path { steps: 0, preemptions: 0 } }];
        let queue = BinaryHeap::from([Reverse((0, 0))]);
        Search { system, priority, nodes, queue, trail, visited, graphs: FxHashSet::default(), met_idleness: false }
    }

    pub fn run(&mut self, bounds: &Bounds, statistics: &mut Statistics) -> Ending {
        *statistics = Statistics { states: 1, ..Statistics::default() };
        let mut expanded = 0_u64;
        while let Some(Reverse((_, node))) = self.queue.pop() {
            expanded += 1;
            let limit = expanded.is_multiple_of(STATES_BETWEEN_CHECKS).then(|| bounds.exceeded(statistics)).flatten();
            if let Some(ending) = limit.map(Ending::Bounded).or_else(|| self.expand(node, bounds, statistics).err()) {
                return ending;
            } else if self.system.has_learned() {
                return Ending::Learned;
            }
        }
        if self.visited.has_unexpanded_states() { Ending::Bounded(Limit::Depth) } else { Ending::Exhausted }
    }

    fn go_to(&mut self, target: usize) {
        let is_on_trail =
            |node: usize| self.trail.get(self.nodes[node].path.steps as usize).is_some_and(|entry| entry.0 == node);
        let way: Vec<usize> = self.ancestry(target).take_while(|&node| !is_on_trail(node)).collect();
        self.trail.truncate(self.nodes[target].path.steps as usize + 1 - way.len());
        self.system.undo(&self.trail[self.trail.len() - 1].1);
        for node in way.into_iter().rev() {
            self.system.step(self.nodes[node].by.expect("the root is always on the trail"), &mut Vec::new());
            self.trail.push((node, self.system.mark()));
        }
    }

    fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| (node != 0).then(|| self.nodes[node].parent))
    }

    fn failure(&self, node: usize, last: Option<Move>, failure: Failure) -> Ending {
        let mut schedule: Vec<Move> =
            last.into_iter().chain(self.ancestry(node).filter_map(|node| self.nodes[node].by)).collect();
        schedule.reverse();
        Ending::Failed(Counterexample { schedule, failure })
    }

    fn expand(&mut self, node: usize, bounds: &Bounds, statistics: &mut Statistics) -> Result<(), Ending> {
        self.go_to(node);
        let (Path { steps, preemptions }, mut moves) = (&self.nodes[node].path, Vec::new());
        let (steps, preemptions) = (*steps, *preemptions);
        statistics.depth = statistics.depth.max(steps as usize);
        match self.system.moves(&mut moves) {
            Prospect::Deadlock => return Err(self.failure(node, None, Failure::Deadlock)),
            Prospect::Finished => return Ok(()),
            Prospect::Moves if bounds.depth.is_some_and(|limit| steps as usize >= limit) => {
                self.visited.cut_off(self.system.fingerprint());
                return Ok(());
            }
            Prospect::Moves => self.met_idleness |= self.system.awaits_idleness(),
        }
        let (mut siblings, mut index) = (Siblings::default(), 0);
        let family = siblings.begin_family();
        while let Some(&next) = moves.get(index) {
            index += 1;
            self.system.undo(&self.trail[self.trail.len() - 1].1);
            let step = siblings.step(self.system, next);
            add_choices(&mut moves, next, step);
            statistics.transitions += 1;
            let was_visited = step.visited.is_some_and(|graph| !self.graphs.insert(graph));
            match step.end {
                _ if was_visited => {}
                End::Violation => return Err(self.failure(node, Some(next), Failure::Step)),
                End::Stopped => return Err(Ending::Stopped),
                End::State | End::Abandoned => {}
            }
            if let Some(race) = siblings.check(self.system, family, next) {
                return Err(self.failure(node, None, race));
            } else if step.end == End::Abandoned || was_visited {
                continue;
            }
            let (needs_expanding, is_new) = self.visited.reach(self.system.fingerprint(), steps as usize + 1);
            if is_new && bounds.states.is_some_and(|limit| statistics.states >= limit) {
                return Err(Ending::Bounded(Limit::States));
            }
            statistics.states += u64::from(is_new);
            if needs_expanding {
                let preemptions = preemptions + u32::from(preempts(self.nodes[node].by.as_ref(), next, &moves));
                let path = Path { steps: steps + 1, preemptions };
                self.queue.push(Reverse(((self.priority)(self.system, &path), self.nodes.len())));
                self.nodes.push(Node { parent: node, by: Some(next), path });
            }
        }
        Ok(())
    }
}
