//! Toy graphs, searched depth first.

use bogorvm_engine::Fingerprint;
use bogorvm_engine::footprint::Footprint;
use bogorvm_engine::schedule::{Cause, Choices, Move, Prospect, Step, StepEnd};
use bogorvm_engine::search::team::Team;
use bogorvm_engine::search::*;

/// A graph whose states are numbers, starting at 0.
#[derive(Clone, Default)]
pub struct Graph {
    pub state: u32,
    pub edges: Vec<Vec<u32>>,
    pub failing: Option<u32>,
    /// Where an idle move leads, from any state.
    pub timeout: Option<u32>,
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
        xxhash_rust::xxh3::xxh3_128(&self.state.to_le_bytes())
    }

    fn moves(&mut self, moves: &mut Vec<Move>) -> Prospect {
        let count = self.edges[self.state as usize].len() as u16;
        moves.extend((0..count).map(|thread| Move { thread, cause: Cause::Run, choice: 0 }));
        if count == 0 { Prospect::Finished } else { Prospect::Moves }
    }

    fn step(&mut self, next: Move, _: &mut Footprint) -> Step {
        self.state = match next.cause {
            Cause::Run => self.edges[self.state as usize][usize::from(next.thread)],
            _ => self.timeout.unwrap(),
        };
        let end = if self.failing == Some(self.state) { StepEnd::Violation } else { StepEnd::State };
        Step::plain(end, Choices::Among(1))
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

    fn threads_owed_a_turn(&mut self) -> Vec<u32> {
        (0..self.edges[self.state as usize].len() as u32).collect()
    }

    fn failure_signature(&mut self) -> u64 {
        0
    }
}

pub fn search(graph: &mut Graph, bounds: &Bounds, statistics: &mut Statistics) -> PassResult {
    let team = Team::new(1);
    let mut pass = dfs::Search::new(graph, bounds, &team, 0);
    let ending = std::iter::repeat_with(|| pass.run(3)).flatten().next().unwrap();
    *statistics = team.statistics();
    ending
}

/// The workers take turns of a few transitions as far as the host lets them, so that even small graphs are shared.
fn search_together(graph: &Graph, size: usize) -> (PassResult, Statistics) {
    let (team, bounds) = (Team::new(size), Bounds::default());
    let work = |worker| {
        let mut graph = graph.clone();
        let mut pass = dfs::Search::new(&mut graph, &bounds, &team, worker);
        while worker == 0 && !team.needs_attention() {
            std::thread::yield_now();
        }
        let ending = std::iter::repeat_with(|| (std::thread::yield_now(), pass.run(2)).1).flatten().next().unwrap();
        team.end(worker);
        ending
    };
    let mut endings: Vec<PassResult> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..size).map(|worker| scope.spawn(move || work(worker))).collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).collect()
    });
    (endings.swap_remove(team.ended_by().unwrap()), team.statistics())
}

pub fn random_edges(seed: u64) -> Vec<Vec<u32>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let states = random.u32(1..12);
    (0..states).map(|_| (0..random.u32(0..4)).map(|_| random.u32(0..states)).collect()).collect()
}

pub fn with_components(seed: u64) -> Graph {
    let mut random = fastrand::Rng::with_seed(seed);
    let states = random.u32(2..120);
    // Mostly forward edges, so that there are many components and some have no way out.
    let target = |random: &mut fastrand::Rng, from: u32| random.u32(from.saturating_sub(3)..states.min(from + 12));
    let mut edges: Vec<Vec<u32>> =
        (0..states).map(|from| (0..random.u32(1..4)).map(|_| target(&mut random, from)).collect()).collect();
    (0..random.u32(0..4)).for_each(|_| edges[random.usize(1..states as usize)].clear());
    edges.push(Vec::new());
    let failing = if seed.is_multiple_of(3) { random.u32(1..states) } else { states };
    Graph { edges, failing: Some(failing), timeout: seed.is_multiple_of(2).then_some(states), state: 0 }
}

/// The length of the shortest path to each state.
pub fn distances(edges: &[Vec<u32>], from: u32) -> Vec<Option<usize>> {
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
        assert_eq!(matches!(ending, PassResult::Exhausted), is_complete, "seed {seed}");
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
        assert_eq!(matches!(ending, PassResult::Failed(_)), can_get_stuck, "seed {seed}");
    }
}

#[test]
fn a_team_finds_what_one_worker_finds() {
    for seed in 0..600 {
        let graph = with_components(seed);
        let mut alone = Statistics::default();
        match (
            search(&mut graph.clone(), &Bounds::default(), &mut alone),
            search_together(&graph, 2 + seed as usize % 3),
        ) {
            (PassResult::Exhausted, (PassResult::Exhausted, together)) => {
                assert_eq!(together.states, alone.states, "seed {seed}")
            }
            (PassResult::Failed(_), (PassResult::Failed(found), _)) => {
                let mut replay = graph.clone();
                found.schedule.iter().for_each(|&next| _ = replay.step(next, &mut Footprint::default()));
                assert_eq!(Some(replay.state), graph.failing, "seed {seed}");
            }
            differing => panic!("seed {seed}: {differing:?}"),
        }
    }
}

#[test]
fn a_path_of_a_million_steps_needs_no_host_stack() {
    let length = 1_000_000;
    let mut graph =
        Graph { edges: (1..=length).map(|next| vec![next]).collect(), failing: Some(length), ..Graph::default() };
    let PassResult::Failed(found) = search(&mut graph, &Bounds::default(), &mut Statistics::default()) else {
        panic!("no failure")
    };
    assert_eq!(found.schedule.len(), length as usize);
}
