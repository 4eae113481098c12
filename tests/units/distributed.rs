//! Toy graphs, searched by several workers of one process and by one depth-first worker.

use std::time::Duration;

use bogorvm_cluster::{self as cluster, Children, Identity, Roster};
use bogorvm_engine::footprint::Footprint;
use bogorvm_engine::limit::Limit;
use bogorvm_engine::search::distributed::*;
use bogorvm_engine::search::team::Team;
use bogorvm_engine::search::{Bounds, PassResult, Statistics, System, dfs};

use super::searches::{Graph, distances, random_edges, search as search_alone, with_components};

impl Portable for Graph {
    fn begin_sharing(&mut self) -> u128 {
        0
    }

    fn encode(&mut self, bytes: &mut Vec<u8>) {
        bytes.extend(self.state.to_le_bytes());
    }

    fn decode(&mut self, bytes: &[u8]) -> Option<()> {
        bytes.try_into().ok().map(|bytes| self.state = u32::from_le_bytes(bytes))
    }
}

fn peers(workers: usize) -> Vec<Peer> {
    let mut roster =
        Roster { names: vec!["here".into()], earlier: Vec::new(), listener: None, children: Children::default() };
    let members =
        cluster::form(&mut roster, &Identity::default(), workers, Duration::from_secs(1), Default::default()).unwrap();
    members.into_iter().map(Peer::new).collect()
}

fn search_in_team(graph: &Graph, team: &Team, bounds: &Bounds) -> PassResult {
    let work = |worker| {
        let ending = dfs::Search::new(&mut graph.clone(), bounds, team, worker).run(u64::MAX).unwrap();
        team.end(worker);
        ending
    };
    let mut endings: Vec<PassResult> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..team.size).map(|worker| scope.spawn(move || work(worker))).collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).collect()
    });
    endings.swap_remove(team.ended_by().unwrap())
}

/// The lead's ending, and the number of states.
fn search_together(graph: &Graph, peers: &mut [Peer], bounds: &Bounds) -> (PassResult, u64) {
    let work = |peer: &mut Peer| {
        let mut depth_first = |graph: &mut Graph, team: &Team| search_in_team(graph, team, bounds);
        let depth_first = peer.shares_memory.then_some(&mut depth_first as DepthFirst<Graph>);
        let (ending, summary) = search(&mut graph.clone(), SingleSteps::default(), peer, bounds, None, depth_first);
        peer.clear();
        (ending, summary.states)
    };
    std::thread::scope(|scope| {
        let (lead, others) = peers.split_first_mut().unwrap();
        others.iter_mut().for_each(|peer| _ = scope.spawn(|| work(peer)));
        work(lead)
    })
}

#[test]
fn workers_find_what_depth_first_search_finds() {
    let mut clusters = [1, 2, 5].map(peers);
    for seed in 0..240 {
        let (graph, mut alone) = (with_components(seed), Statistics::default());
        let together = search_together(&graph, &mut clusters[seed as usize / 6 % 3], &Bounds::default());
        match (search_alone(&mut graph.clone(), &Bounds::default(), &mut alone), together) {
            (PassResult::Exhausted, (PassResult::Exhausted, states)) => assert_eq!(states, alone.states, "seed {seed}"),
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
fn a_depth_first_search_that_is_saved_loses_nothing_whoever_goes_on() {
    let (mut clusters, mut random) = ([1, 2].map(peers), fastrand::Rng::with_seed(1));
    for seed in 0..100 {
        let (graph, mut alone, folder) = (with_components(seed), Statistics::default(), tempfile::tempdir().unwrap());
        let wanted = search_alone(&mut graph.clone(), &Bounds::default(), &mut alone);
        let mut limits = (1..4).map(|part| Some(alone.states * part / 4)).chain([None]);
        let found = limits.find_map(|states| {
            let (peers, identity) = (&mut clusters[random.usize(..2)], Identity::default());
            let (resumed, shares_memory) =
                (Resumed::open(folder.path(), &identity).ok(), states.is_some() || random.bool());
            peers.iter_mut().for_each(|peer| peer.shares_memory = shares_memory);
            peers[0].saver = Some(Saver::open(folder.path(), identity, Duration::MAX, resumed.as_ref()).unwrap());
            peers[0].resumed = resumed;
            let found = search_together(&graph, peers, &Bounds { states, ..Bounds::default() });
            peers[0].saver = None;
            Some(found).filter(|it| !matches!(it.0, PassResult::Bounded(Limit::States)))
        });
        match (wanted, found.unwrap()) {
            (PassResult::Exhausted, (PassResult::Exhausted, states)) => assert_eq!(states, alone.states, "seed {seed}"),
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
fn a_timeout_fires_only_where_there_is_no_way_out() {
    let mut peers = peers(1);
    for seed in 0..600 {
        let mut edges = random_edges(seed);
        let reached = |from: u32| (0..).zip(distances(&edges, from)).filter_map(|(state, it)| it.and(Some(state)));
        let is_trapped = |state: u32| {
            !edges[state as usize].is_empty() && reached(state).all(|later| reached(later).any(|back| back == state))
        };
        let traps: Vec<u32> = reached(0).filter(|&state| is_trapped(state)).collect();
        let fired = Some(edges.len() as u32);
        edges.push(Vec::new());
        let mut graph = Graph { edges, failing: fired, timeout: fired, state: 0 };
        match search_together(&graph, &mut peers, &Bounds::default()).0 {
            PassResult::Failed(found) => {
                found.schedule[..found.schedule.len() - 1]
                    .iter()
                    .for_each(|&it| _ = graph.step(it, &mut Footprint::default()));
                assert!(traps.contains(&graph.state), "seed {seed}");
            }
            other => assert!(traps.is_empty() && matches!(other, PassResult::Exhausted), "seed {seed}: {other:?}"),
        }
    }
}

#[test]
fn a_bound_on_depth_covers_exactly_the_states_within_it() {
    let mut peers = peers(2);
    for seed in 0..200 {
        let graph = Graph { edges: random_edges(seed), ..Graph::default() };
        let (bounds, mut alone) =
            (Bounds { depth: Some(seed as usize % 5), ..Bounds::default() }, Statistics::default());
        let wanted = search_alone(&mut graph.clone(), &bounds, &mut alone);
        let (ending, states) = search_together(&graph, &mut peers, &bounds);
        assert_eq!((format!("{ending:?}"), states), (format!("{wanted:?}"), alone.states), "seed {seed}");
    }
}

#[test]
fn a_search_that_is_handed_from_cluster_to_cluster_reaches_every_state_once() {
    // Enough for the queues and the trail to spill into their files.
    const STATES: u32 = 150_000;
    let mut random = fastrand::Rng::with_seed(1);
    let edges = (0..STATES).map(|state| vec![(2 * state + 1) % STATES, (2 * state + 2) % STATES, random.u32(..STATES)]);
    let (mut graph, folder) = (Graph { edges: edges.collect(), ..Graph::default() }, tempfile::tempdir().unwrap());
    let go_on = |graph: &Graph, workers: usize, states: Option<u64>| {
        let (mut peers, identity) = (peers(workers), Identity::default());
        let resumed = Resumed::open(folder.path(), &identity).ok();
        peers[0].saver = Some(Saver::open(folder.path(), identity, Duration::MAX, resumed.as_ref()).unwrap());
        peers[0].resumed = resumed;
        search_together(graph, &mut peers, &Bounds { states, ..Bounds::default() })
    };
    for (workers, limit) in [(3, 40_000), (1, 70_000), (2, 100_000)] {
        assert!(
            matches!(go_on(&graph, workers, Some(limit)), (PassResult::Bounded(Limit::States), states) if states > limit)
        );
    }
    assert!(matches!(go_on(&graph, 4, None), (PassResult::Exhausted, states) if states == u64::from(STATES)));

    // The way to a failure leads through what three earlier clusters have stored.
    let (farthest, distance) = (0..).zip(distances(&graph.edges, 0)).max_by_key(|it| it.1).unwrap();
    graph.failing = Some(farthest);
    let (PassResult::Failed(found), _) = go_on(&graph, 3, None) else { panic!("no failure") };
    found.schedule.iter().for_each(|&next| _ = graph.step(next, &mut Footprint::default()));
    assert_eq!((graph.state, Some(found.schedule.len())), (farthest, distance));
}
