//! Finds a cycle in which every thread that can run does run, so that even a fair scheduler never ends the program.
//!
//! # Algorithm
//!
//! The pass is left out if one worker has searched the whole graph depth first and seen no cycle. Skipped steps hide none: each
//! leads to a successor of a state that had been finished before.
//!
//! Otherwise one more depth-first pass records the state graph, with the threads that are *owed a turn* in each state: those that can
//! run, or have a timer. A strongly connected component is fair if each thread that is owed a turn anywhere in it has an edge
//! inside it. If one is not, the states that owe a neglected thread are removed, and what is left is split again, as in
//! Emerson and Lei's test for strong fairness. The counterexample is a shortest way into a fair component, then a
//! round that gives each owed thread a step.
//!
//! Two threads that keep stepping aside for each other form a fair component. A thread that spins on a flag does not,
//! as long as the thread that will set the flag is owed a turn and never gets one there.
//!
//! # Invariants and limits
//!
//! The reduction keeps such cycles: it postpones no thread, and it ends a step wherever a thread releases another. Spurious
//! wake-ups do not count as edges, since no scheduler has to give them, and nor do the stale reads that have to end. A cycle that reads the clock may end as time passes,
//! so it gives `incomplete`. The whole graph is in memory, and the pass runs on one thread.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Bounds, Counterexample, Failure, PassResult, Statistics, System, components, dfs};
use crate::Fingerprint;
use crate::footprint::{Access, Footprint};
use crate::limit::Limit;
use crate::schedule::{Cause, Move, Prospect, Reordering, Step, StepEnd};

/// A system that notes the graph which a search of it explores.
struct Mapped<'a, S> {
    system: &'a mut S,
    numbers: FxHashMap<Fingerprint, u32>,
    /// For each state, the keys of the threads that a fair scheduler would get to.
    owed: Vec<Vec<u32>>,
    edges: Vec<Edge>,
    here: u32,
    /// The step just taken, until its end is known.
    taken: Option<Edge>,
}

#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    to: u32,
    by: Move,
    /// The moving thread's key: its slot depends on the path to the state.
    thread: u32,
    /// It may go on for ever: it is no spurious wake-up, and waits for no time that has yet to pass.
    can_repeat: bool,
    /// Not even time can make it go on for ever.
    passes: bool,
}

/// One more pass, over a system that has nothing left to learn and no other violation.
pub fn search<S: System>(system: &mut S, bounds: &Bounds, statistics: &mut Statistics) -> PassResult {
    let start = system.mark();
    let mut mapped =
        Mapped { system, numbers: FxHashMap::default(), owed: Vec::new(), edges: Vec::new(), here: 0, taken: None };
    match dfs::search(&mut mapped, bounds, statistics) {
        PassResult::Exhausted => {}
        other => return other,
    }
    let Mapped { system, owed, edges, .. } = mapped;
    let Some(cycle) = fair_component(edges.iter().copied().filter(|edge| edge.can_repeat).collect(), &owed) else {
        let with_clock = edges.into_iter().filter(|edge| !edge.passes);
        let is_in_doubt = fair_component(with_clock.collect(), &owed).is_some();
        return if is_in_doubt { PassResult::Bounded(Limit::TimedCycle) } else { PassResult::Exhausted };
    };
    let inside: FxHashSet<u32> = cycle.iter().map(|edge| edge.from).collect();
    let mut way = if inside.contains(&0) { Vec::new() } else { shortest(&edges, 0, |edge| inside.contains(&edge.to)) };
    let (stem, entry) = (way.len(), way.last().map_or(0, |edge| edge.to));
    let threads: BTreeSet<u32> = inside.iter().flat_map(|&state| owed[state as usize].iter().copied()).collect();
    for thread in threads {
        if way[stem..].iter().all(|edge| edge.thread != thread) {
            way.extend(shortest(&cycle, way.last().map_or(0, |edge| edge.to), |edge| edge.thread == thread));
        }
    }
    // Where no thread is owed a turn, any way round will do.
    if way.len() == stem {
        way.extend(shortest(&cycle, entry, |_| true));
    }
    if let Some(last) = way.last().filter(|last| last.to != entry) {
        way.extend(shortest(&cycle, last.to, |edge| edge.to == entry));
    }
    system.undo(&start);
    let follow = |edge: &Edge| {
        let next = Move { thread: system.thread_with_key(edge.thread), ..edge.by };
        system.mark();
        system.step(next, &mut Footprint::default());
        next
    };
    PassResult::Failed(Counterexample {
        schedule: way.iter().map(follow).collect(),
        failure: Failure::Livelock { stem },
    })
}

/// The edges of a strongly connected set of states in which every thread that is owed a turn has one.
fn fair_component(edges: Vec<Edge>, owed: &[Vec<u32>]) -> Option<Vec<Edge>> {
    let mut candidates = vec![edges];
    while let Some(edges) = candidates.pop() {
        let component_of = components::number(edges.iter().map(|edge| (edge.from, edge.to)));
        let mut inner = vec![Vec::new(); component_of.values().max().map_or(0, |last| last + 1)];
        edges
            .into_iter()
            .filter(|edge| component_of[&edge.from] == component_of[&edge.to])
            .for_each(|edge| inner[component_of[&edge.from]].push(edge));
        for edges in inner.into_iter().filter(|edges| !edges.is_empty()) {
            let running: FxHashSet<u32> = edges.iter().map(|edge| edge.thread).collect();
            let is_fair = |state: u32| owed[state as usize].iter().all(|thread| running.contains(thread));
            if edges.iter().all(|edge| is_fair(edge.from)) {
                return Some(edges);
            }
            // A smaller cycle may still avoid the states in which the neglected threads can run.
            candidates.push(edges.into_iter().filter(|edge| is_fair(edge.from) && is_fair(edge.to)).collect());
        }
    }
    None
}

/// The shortest way from a state that ends with a wanted edge. There must be one.
fn shortest(edges: &[Edge], from: u32, is_wanted: impl Fn(&Edge) -> bool) -> Vec<Edge> {
    let mut leaving: FxHashMap<u32, Vec<Edge>> = FxHashMap::default();
    edges.iter().for_each(|edge| leaving.entry(edge.from).or_default().push(*edge));
    let (mut reached_by, mut queue) = (FxHashMap::<u32, Edge>::default(), VecDeque::from([from]));
    loop {
        let state = queue.pop_front().expect("the wanted edge is within reach");
        for &edge in leaving.get(&state).into_iter().flatten() {
            if is_wanted(&edge) {
                let mut way: Vec<Edge> =
                    std::iter::successors(Some(edge), |edge| reached_by.get(&edge.from).copied()).collect();
                way.reverse();
                return way;
            } else if edge.to != from && !reached_by.contains_key(&edge.to) {
                reached_by.insert(edge.to, edge);
                queue.push_back(edge.to);
            }
        }
    }
}

impl<S: System> System for Mapped<'_, S> {
    type Mark = (S::Mark, u32);

    fn mark(&mut self) -> Self::Mark {
        (self.system.mark(), self.here)
    }

    fn undo(&mut self, mark: &Self::Mark) {
        self.system.undo(&mark.0);
        (self.here, self.taken) = (mark.1, None);
    }

    fn fingerprint(&mut self) -> Fingerprint {
        let state = self.system.fingerprint();
        self.here = *self.numbers.entry(state).or_insert_with(|| {
            self.owed.push(self.system.threads_owed_a_turn());
            self.owed.len() as u32 - 1
        });
        self.edges.extend(self.taken.take().map(|edge| Edge { to: self.here, ..edge }));
        state
    }

    fn step(&mut self, next: Move, footprint: &mut Footprint) -> Step {
        let (thread, mut later) = (self.system.thread_key(next.thread), Vec::new());
        let step = self.system.step(next, footprint);
        if step.read_clock && step.end == StepEnd::State {
            self.system.idle_moves(true, &mut later);
        }
        let passes = matches!(next.cause, Cause::Spurious | Cause::Tick) || step.reordering == Reordering::Passing;
        let can_repeat = !passes && later.is_empty();
        self.taken = Some(Edge { from: self.here, to: self.here, by: next, thread, can_repeat, passes });
        step
    }

    fn moves(&mut self, moves: &mut Vec<Move>) -> Prospect {
        self.system.moves(moves)
    }

    fn position(&self, next: Move) -> u64 {
        self.system.position(next)
    }

    fn thread_key(&self, thread: u16) -> u32 {
        self.system.thread_key(thread)
    }

    fn thread_with_key(&self, key: u32) -> u16 {
        self.system.thread_with_key(key)
    }

    fn threads_owed_a_turn(&mut self) -> Vec<u32> {
        self.system.threads_owed_a_turn()
    }

    fn awaits_idleness(&self) -> bool {
        self.system.awaits_idleness()
    }

    fn idle_moves(&self, watch_clock: bool, moves: &mut Vec<Move>) {
        self.system.idle_moves(watch_clock, moves);
    }

    fn lock_suspects(&self) -> u128 {
        self.system.lock_suspects()
    }

    fn note_cycle(&mut self) {
        self.system.note_cycle();
    }

    fn contend(&mut self, context: u64) {
        self.system.contend(context);
    }

    fn race(&mut self, first: &Access, second: &Access) -> bool {
        self.system.race(first, second)
    }

    fn has_learned(&self) -> bool {
        self.system.has_learned()
    }

    fn failure_signature(&mut self) -> u64 {
        self.system.failure_signature()
    }
}
