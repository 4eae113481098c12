use super::*;
use crate::schedule::{Cause, End};

/// A graph whose states are numbers, starting at 0.
#[derive(Default)]
struct Graph {
    state: u32,
    edges: Vec<Vec<u32>>,
    failing: Option<u32>,
    /// Where an idle move leads, from any state.
    timeout: Option<u32>,
}

impl System for Graph {
    type Mark = u32;

    fn mark(&mut self) -> u32 {
        self.state
    }

    fn undo(&mut self, mark: &u32) {
        self.state = *mark;
    }

    fn fingerprint(&mut self) -> Fingerprint {
        self.state.into()
    }

    fn moves(&mut self, moves: &mut Vec<Move>) -> Prospect {
        let count = self.edges[self.state as usize].len() as u16;
        moves.extend((0..count).map(|thread| Move { thread, cause: Cause::Run, choice: 0 }));
        if count == 0 { Prospect::Finished } else { Prospect::Moves }
    }

    fn step(&mut self, next: Move, _: &mut Vec<Access>) -> Step {
        self.state = match next.cause {
            Cause::Run => self.edges[self.state as usize][usize::from(next.thread)],
            _ => self.timeout.unwrap(),
        };
        let end = if self.failing == Some(self.state) { End::Violation } else { End::State };
        Step { end, choices: 1, lock: None, read_clock: false, visited: None, is_foreground: true, is_optional: false }
    }

    fn awaits_idleness(&self) -> bool {
        self.timeout.is_some()
    }

    fn idle_moves(&self, _: bool, moves: &mut Vec<Move>) {
        moves.push(Move { thread: 0, cause: Cause::Timeout, choice: 0 });
    }

    fn position(&self, next: Move) -> u64 {
        next.thread.into()
    }

    fn thread_key(&self, thread: u16) -> u32 {
        thread.into()
    }

    fn thread_with_key(&self, key: u32) -> u16 {
        key as u16
    }

    fn threads_owed_a_turn(&self) -> Vec<u32> {
        (0..self.edges[self.state as usize].len() as u32).collect()
    }

    fn contend(&mut self, _: [&Access; 2]) {}

    fn race(&mut self, _: &Access, _: &Access) -> bool {
        false
    }

    fn has_learned(&self) -> bool {
        false
    }

    fn failure_signature(&mut self) -> u64 {
        0
    }
}

fn search(graph: &mut Graph, bounds: &Bounds, statistics: &mut Statistics) -> Ending {
    let mut pass = dfs::Search::new(graph, bounds, statistics);
    std::iter::repeat_with(|| pass.run(3)).flatten().next().unwrap()
}

fn random_edges(seed: u64) -> Vec<Vec<u32>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let states = random.u32(1..12);
    (0..states).map(|_| (0..random.u32(0..4)).map(|_| random.u32(0..states)).collect()).collect()
}

/// The length of the shortest path to each state.
fn distances(edges: &[Vec<u32>], from: u32) -> Vec<Option<usize>> {
    let mut distances = vec![None; edges.len()];
    let mut queue = std::collections::VecDeque::from([(from, 0)]);
    while let Some((state, distance)) = queue.pop_front() {
        if distances[state as usize].is_none() {
            distances[state as usize] = Some(distance);
            queue.extend(edges[state as usize].iter().map(|&next| (next, distance + 1)));
        }
    }
    distances
}

#[test]
fn a_bound_on_depth_covers_exactly_the_states_within_it() {
    for seed in 0..2_000 {
        let (edges, limit) = (random_edges(seed), seed as usize % 5);
        let distances = distances(&edges, 0);
        let is_cut = |state: usize| distances[state] == Some(limit) && !edges[state].is_empty();
        let is_complete = !(0..edges.len()).any(is_cut);
        let (bounds, mut statistics) = (Bounds { depth: Some(limit), ..Bounds::default() }, Statistics::default());
        let ending = search(&mut Graph { edges: edges.clone(), ..Graph::default() }, &bounds, &mut statistics);
        assert_eq!(
            statistics.states as usize,
            distances.iter().flatten().filter(|&&distance| distance <= limit).count(),
            "seed {seed}"
        );
        assert_eq!(matches!(ending, Ending::Exhausted), is_complete, "seed {seed}");
    }
}

#[test]
fn a_timeout_fires_exactly_if_some_run_can_never_finish() {
    for seed in 0..2_000 {
        let mut edges = random_edges(seed);
        let can_finish = |state: usize| {
            distances(&edges, state as u32).iter().zip(&edges).any(|(reached, out)| reached.is_some() && out.is_empty())
        };
        let can_get_stuck =
            distances(&edges, 0).iter().enumerate().any(|(state, reached)| reached.is_some() && !can_finish(state));
        let fired = Some(edges.len() as u32);
        edges.push(Vec::new());
        let mut graph = Graph { edges, failing: fired, timeout: fired, state: 0 };
        let ending = search(&mut graph, &Bounds::default(), &mut Statistics::default());
        assert_eq!(matches!(ending, Ending::Failed(_)), can_get_stuck, "seed {seed}");
    }
}

#[test]
fn a_path_of_a_million_steps_needs_no_host_stack() {
    let length = 1_000_000;
    let mut graph =
        Graph { edges: (1..=length).map(|next| vec![next]).collect(), failing: Some(length), ..Graph::default() };
    let Ending::Failed(found) = search(&mut graph, &Bounds::default(), &mut Statistics::default()) else {
        panic!("no failure")
    };
    assert_eq!(found.schedule.len(), length as usize);
}
