//! Runs the chosen search in passes, starting again whenever one learns something.
//!
//! # Algorithm
//!
//! A pass takes some facts about the program for granted, such as that a field is never written, and so makes longer steps.
//! A step that shows a fact to be wrong is noted, the pass goes on briefly to collect more, and the next pass starts from an
//! empty table with what has been learned. Random runs come before the first pass, since they learn most facts far more
//! cheaply. Under `auto` they also go on between the slices of the proof, as do searches with few preemptions.
//!
//! If two threads race on a counter, for example, the first run learns that the counter is written, and the second that the
//! two accesses conflict. The pass that follows switches threads at those accesses, learns nothing, and is the proof.
//!
//! # Invariants
//!
//! Facts only grow and are finitely many, so the passes end. Only a pass that has learned nothing can end with a proof.
//! Every schedule that any pass runs is a real one, so a violation counts wherever it is found.
//!
//! # Limits
//!
//! A restart throws away the pass's states. Java programs and BIR models are both a [`Subject`], but only the first learn.

pub mod distributed;
mod side_searches;
mod subject;
mod workers;

use std::sync::atomic::{AtomicU64, Ordering};

use side_searches::SideSearches;
pub use subject::{Subject, Variant};
use workers::{PassOrError, StartHelpers};

use crate::job::{Heuristic, Job, Search, Strategy, thread_count};
use crate::limit::Limit;
use crate::search::frontier::{self, Merger, Path};
use crate::search::sampling::{Sampler, Sampling};
use crate::search::team::{Sign, Team};
use crate::search::{Bounds, PassResult, Statistics, dfs, livelock};

/// The opening burst ends once this many runs in a row have taught nothing, and its effort is spent.
const QUIET_RUNS: u32 = 4;
/// Times the square of the number of threads that could move at once.
const BURST_EFFORT: u64 = 20;
const MAX_BURST_EFFORT: u64 = 400_000;
const SHARE_OF_RUNS_AFTER_PASS: u64 = 4;
const SECOND_FAILURE_EFFORT: u64 = 4_000;
/// The transitions between two bursts of random runs.
const SLICE: u64 = 20_000;
/// The transitions after which delta execution has to be gaining.
const DELTA_TRIAL: u64 = 2_000;
/// For a sampling search that is given no bound at all.
const DEFAULT_RUNS: u64 = 10_000;

/// Leaves `system` as the one in which the search ended.
pub fn search<S: Subject>(system: &mut S, job: &mut Job) -> PassOrError<S> {
    let Job { strategy, bounds, peer, statistics } = job;
    let (strategy, bounds) = (&*strategy, &*bounds);
    let sampling = match strategy.search {
        Search::Random => Sampling::Random,
        Search::Pct => Sampling::Pct,
        Search::Pos => Sampling::Pos,
        _ => return exhaust(system, job),
    };
    let runs = strategy.max_runs.unwrap_or(if bounds.deadline.at.is_some() { u64::MAX } else { DEFAULT_RUNS });
    system.restart()?;
    if let Some(peer) = distributed::active(peer) {
        let sampler = Sampler::new(sampling, seed_of(strategy, peer.member.index));
        return distributed::sample(system, peer, (sampler, runs), bounds, statistics);
    }
    let (team, started) = (workers::team(strategy, bounds), AtomicU64::new(0));
    let sample = |system: &mut S, worker: usize, start_helpers: StartHelpers| {
        let (mut sampler, mut reported) = (Sampler::new(sampling, seed_of(strategy, worker)), Statistics::default());
        while team.ended_by().is_none() && started.fetch_add(1, Ordering::Relaxed) < runs {
            if system.has_learned() {
                system.restart()?
            } else {
                system.rewind()
            }
            let ending = sampler.run(system, bounds);
            team.report(Statistics { transitions: sampler.effort, ..reported }, &mut reported);
            if !matches!(ending, PassResult::Exhausted | PassResult::Learned) {
                return Ok(ending);
            }
            start_helpers(sampler.effort);
        }
        Ok(PassResult::Bounded(Limit::Runs(runs)))
    };
    let help = |system: &mut S, worker| sample(system, worker, &mut |_| {});
    let finish =
        workers::together(system, strategy, &team, |system, start_helpers| sample(system, 0, start_helpers), help);
    *statistics = team.statistics();
    finish
}

fn seed_of(strategy: &Strategy, worker: usize) -> u64 {
    strategy.seed.wrapping_add((worker as u64) << 32)
}

fn exhaust<S: Subject>(system: &mut S, job: &mut Job) -> PassOrError<S> {
    let Job { strategy, bounds, peer, statistics } = job;
    let (strategy, bounds) = (&*strategy, &*bounds);
    let is_auto = strategy.search == Search::Auto && bounds.preemptions.is_none();
    let (mut sampler, mut quiet_runs) = (Sampler::new(Sampling::Mixed, strategy.seed), 0);
    let mut effort_before_next_pass = 0;
    loop {
        system.restart()?;
        let burst_effort =
            if is_auto { (BURST_EFFORT * (sampler.widest as u64).pow(2)).min(MAX_BURST_EFFORT) } else { 0 };
        let wanted_effort = burst_effort.max(effort_before_next_pass);
        if quiet_runs < QUIET_RUNS || sampler.effort < wanted_effort {
            match sampler.run(system, bounds) {
                _ if !is_auto && system.has_learned() => quiet_runs = 0,
                PassResult::Learned => quiet_runs = 0,
                // More runs would only repeat this one, however long its steps are.
                PassResult::Exhausted if sampler.has_seen_one_schedule() => {
                    (quiet_runs, sampler.effort) = (QUIET_RUNS, sampler.effort.max(wanted_effort))
                }
                PassResult::Exhausted => quiet_runs += sampler.weight_of_run(),
                // A search that was asked for by name only learns from the burst, and finds its own counterexample.
                PassResult::Failed(_) if !is_auto => quiet_runs += 1,
                first @ PassResult::Failed(_) => {
                    return Ok(fail_again(system, bounds, &mut sampler).unwrap_or(first));
                }
                last => return Ok(last),
            }
            continue;
        }
        let shared = distributed::active(peer).and_then(|peer| {
            distributed::exhaust(system, peer, (strategy, bounds), statistics, is_auto.then_some(&sampler))
        });
        let mut may_loop = true;
        let mut ending = match strategy.search {
            _ if let Some(ending) = shared => ending,
            _ if is_auto => match merge_and_sample(system, strategy, bounds, statistics, &mut sampler) {
                Some(ending) => ending,
                None => depth_first(system, strategy, bounds, statistics, Some(&mut sampler), &mut may_loop)?,
            },
            Search::Bfs | Search::Greedy | Search::Astar if bounds.preemptions.is_none() => {
                by_priority(system, strategy, bounds, statistics)?
            }
            _ => depth_first(system, strategy, bounds, statistics, None, &mut may_loop)?,
        };
        if strategy.livelocks && may_loop && matches!(ending, PassResult::Exhausted) {
            system.rewind();
            ending = livelock::search(system, bounds, statistics);
        }
        match ending {
            PassResult::Learned => {
                tracing::debug!(?statistics, "starting a new pass");
                bounds.progress.end_pass(statistics.states);
                // Where one fact was missing, more often are, and runs find a batch of them for a part of what a pass costs.
                if peer.is_none() {
                    effort_before_next_pass = sampler.effort + statistics.transitions / SHARE_OF_RUNS_AFTER_PASS;
                }
            }
            last => return Ok(last),
        }
    }
}

/// The first runs know of few writes and races, so their reports would say little. This looks briefly for a failure
/// once the runs have stopped learning, and replaces `system` if it finds one.
fn fail_again<S: Subject>(system: &mut S, bounds: &Bounds, sampler: &mut Sampler) -> Option<PassResult> {
    let (mut fork, last_effort, mut quiet_runs) =
        (S::build(&system.blueprint()), sampler.effort + SECOND_FAILURE_EFFORT, 0);
    fork.learn_from(system);
    while sampler.effort < last_effort {
        fork.restart().ok()?;
        let ending = sampler.run(&mut fork, bounds);
        quiet_runs = if fork.has_learned() { 0 } else { quiet_runs + 1 };
        match ending {
            PassResult::Failed(_) if quiet_runs > 2 * QUIET_RUNS => {
                *system = fork;
                return Some(ending);
            }
            PassResult::Stopped | PassResult::Bounded(_) => break,
            _ => {}
        }
    }
    None
}

/// With a sampler, each worker also makes random runs.
fn depth_first<S: Subject>(
    system: &mut S,
    strategy: &Strategy,
    bounds: &Bounds,
    statistics: &mut Statistics,
    sampler: Option<&mut Sampler>,
    may_loop: &mut bool,
) -> PassOrError<S> {
    let team = workers::team(strategy, bounds);
    let finish = depth_first_in(&team, system, strategy, bounds, sampler);
    (*statistics, *may_loop) = (team.statistics(), team.has(Sign::MayLoop));
    finish
}

fn depth_first_in<S: Subject>(
    team: &Team,
    system: &mut S,
    strategy: &Strategy,
    bounds: &Bounds,
    sampler: Option<&mut Sampler>,
) -> PassOrError<S> {
    let samples = sampler.is_some();
    let lead = |system: &mut S, start_helpers: StartHelpers| {
        Ok(prove_and_sample(system, bounds, (team, 0), sampler, start_helpers))
    };
    let help = |system: &mut S, worker| {
        let mut sampler = samples.then(|| Sampler::new(Sampling::Mixed, seed_of(strategy, worker)));
        Ok(prove_and_sample(system, bounds, (team, worker), sampler.as_mut(), &mut |_| {}))
    };
    workers::together(system, strategy, team, lead, help)
}

fn by_priority<S: Subject>(
    system: &mut S,
    strategy: &Strategy,
    bounds: &Bounds,
    statistics: &mut Statistics,
) -> PassOrError<S> {
    /// More than any schedule's length, so that preemptions count before steps.
    const PREEMPTION: i64 = 1 << 32;
    let priority = |system: &mut S, path: &Path| {
        let estimate = match strategy.heuristic {
            Heuristic::MostBlocked => system.runnable_threads(),
            Heuristic::FewestPreemptions => PREEMPTION * i64::from(path.preemptions),
            Heuristic::Program => system.estimate(),
        };
        match strategy.search {
            Search::Greedy => estimate,
            Search::Astar if estimate != 0 => i64::from(path.steps) + estimate,
            _ => breadth(system, path),
        }
    };
    let merges = strategy.delta && !strategy.profile;
    let merger = merges.then(|| system.merger()).flatten();
    let mut pass =
        frontier::Search::new(system, priority, merger, strategy.search == Search::Astar || bounds.depth.is_some());
    *statistics = Statistics::default();
    match (pass.run(bounds, statistics, u64::MAX).expect("no search takes so many steps"), pass.met_idleness) {
        (PassResult::Exhausted, true) => {
            system.rewind();
            depth_first(system, strategy, bounds, statistics, None, &mut true)
        }
        (ending, _) => Ok(ending),
    }
}

/// Breadth-first search with delta execution, where that beats depth-first search. Else none, with `system` at its base.
fn merge_and_sample<S: Subject>(
    system: &mut S,
    strategy: &Strategy,
    bounds: &Bounds,
    statistics: &mut Statistics,
    sampler: &mut Sampler,
) -> Option<PassResult> {
    // Depth-first search gains as much from a second core.
    if sampler.widest > 1 || strategy.profile || bounds.depth.is_some() || thread_count(strategy.jobs) > 1 {
        return None;
    }
    let merger = system.merger()?;
    // Depth-first search needs a third of the memory, so it can take over.
    let bounds = &Bounds { memory_bytes: bounds.memory_bytes.map(|bytes| bytes / 3), ..bounds.clone() };
    let (mut pass, mut side_searches) =
        (frontier::Search::new(system, breadth, Some(merger), false), SideSearches::new(sampler, true));
    *statistics = Statistics::default();
    let mut ending = pass.run(bounds, statistics, DELTA_TRIAL);
    let is_gaining = ending.is_none() && pass.merger.as_ref()?.is_gaining(statistics.transitions);
    while ending.is_none() && is_gaining {
        ending = pass.run(bounds, statistics, SLICE);
        if ending.is_none()
            && let Some(found) = side_searches.take_turn(pass.system, bounds)
        {
            ending = Some(side_searches.conclude(pass.system, found));
        }
    }
    match (ending, pass.met_idleness) {
        (None | Some(PassResult::Bounded(Limit::Memory)), _) | (Some(PassResult::Exhausted), true) => {
            system.rewind();
            None
        }
        (ending, _) => ending,
    }
}

/// Expanding a state finds the failures one step further on, so a deadlock at its depth must come first.
fn breadth<S: Subject>(system: &mut S, path: &Path) -> i64 {
    i64::from(path.steps) + system.runnable_threads().min(1)
}

/// One worker's depth-first search, with any random runs between its slices.
fn prove_and_sample<S: Subject>(
    system: &mut S,
    bounds: &Bounds,
    (team, worker): (&Team, usize),
    sampler: Option<&mut Sampler>,
    start_helpers: StartHelpers,
) -> PassResult {
    let (mut pass, mut side_searches) = (
        dfs::Search::new(system, bounds, team, worker),
        sampler.map(|sampler| SideSearches::new(sampler, worker == 0)),
    );
    loop {
        if let Some(ending) = pass.run(SLICE) {
            return ending;
        }
        start_helpers(pass.statistics.transitions);
        if let Some(side_searches) = &mut side_searches
            && let Some(ending) = side_searches.take_turn(pass.system, bounds)
        {
            match (&team.period, &ending) {
                (Some(period), PassResult::Learned) => period.record().witnesses.push(side_searches.last_run()),
                (Some(period), PassResult::Stopped) => period.record().last = Some(side_searches.last_run()),
                _ => {}
            }
            return side_searches.conclude(pass.system, ending);
        }
    }
}
