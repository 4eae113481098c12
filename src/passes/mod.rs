//! Runs the chosen search in passes, starting again whenever one learns something.
//!
//! Only a pass that has broken none of its assumptions can end with a proof. Java programs and models are both a [`Subject`].

pub mod distributed;
mod interludes;
mod subject;
pub mod workers;

use std::sync::atomic::{AtomicU64, Ordering};

use interludes::Interludes;
pub use subject::Subject;
use workers::{Finish, Recruit};

use crate::limit::Limit;
use crate::options::{Heuristic, Options, Search};
use crate::search::frontier::{self, Merger, Path};
use crate::search::sampling::{Sampler, Sampling};
use crate::search::team::Team;
use crate::search::{Bounds, Ending, Statistics, dfs, livelock};

/// The opening burst ends once this many runs in a row have taught nothing, and its effort is spent.
const QUIET_RUNS: u32 = 4;
/// Times the square of the number of threads that could move at once.
const BURST_EFFORT: u64 = 20;
const MAX_BURST_EFFORT: u64 = 400_000;
const SECOND_FAILURE_EFFORT: u64 = 4_000;
/// The transitions between two interludes.
const SLICE: u64 = 20_000;
/// The transitions after which delta execution has to be gaining.
const DELTA_TRIAL: u64 = 2_000;
/// For a sampling search that is given no bound at all.
const DEFAULT_RUNS: u64 = 10_000;

/// Leaves `model` as the one in which the search ended.
pub fn search<S: Subject>(model: &mut S, options: &Options, bounds: &Bounds, statistics: &mut Statistics) -> Finish<S> {
    let sampling = match options.search {
        Search::Random => Sampling::Random,
        Search::Pct => Sampling::Pct,
        Search::Pos => Sampling::Pos,
        _ => return exhaust(model, options, bounds, statistics),
    };
    let runs = options.max_runs.unwrap_or(if options.time_limit.is_some() { u64::MAX } else { DEFAULT_RUNS });
    model.restart()?;
    if let Some(mut seat) = distributed::seat(options) {
        let sampler = Sampler::new(sampling, seed_of(options, seat.member.index));
        return distributed::sample(model, &mut seat, (sampler, runs), bounds, statistics);
    }
    let (team, started) = (workers::team(options), AtomicU64::new(0));
    let sample = |model: &mut S, worker: usize, recruit: Recruit| {
        let (mut sampler, mut reported) = (Sampler::new(sampling, seed_of(options, worker)), Statistics::default());
        while team.ended_by().is_none() && started.fetch_add(1, Ordering::Relaxed) < runs {
            if model.has_learned() {
                model.restart()?
            } else {
                model.rewind()
            }
            let ending = sampler.run(model, bounds);
            team.report(Statistics { transitions: sampler.effort, ..reported }, &mut reported);
            if !matches!(ending, Ending::Exhausted | Ending::Learned) {
                return Ok(ending);
            }
            recruit(sampler.effort);
        }
        Ok(Ending::Bounded(Limit::Runs(runs)))
    };
    let help = |model: &mut S, worker| sample(model, worker, &mut |_| {});
    let finish = workers::together(model, options, &team, |model, recruit| sample(model, 0, recruit), help);
    *statistics = team.statistics();
    finish
}

fn seed_of(options: &Options, worker: usize) -> u64 {
    options.seed.wrapping_add((worker as u64) << 32)
}

fn exhaust<S: Subject>(model: &mut S, options: &Options, bounds: &Bounds, statistics: &mut Statistics) -> Finish<S> {
    let is_auto = options.search == Search::Auto && bounds.preemptions.is_none();
    let (mut sampler, mut quiet_runs) = (Sampler::new(Sampling::Mixed, options.seed), 0);
    loop {
        model.restart()?;
        let burst_effort =
            if is_auto { (BURST_EFFORT * (sampler.widest as u64).pow(2)).min(MAX_BURST_EFFORT) } else { 0 };
        if quiet_runs < QUIET_RUNS || sampler.effort < burst_effort {
            match sampler.run(model, bounds) {
                _ if !is_auto && model.has_learned() => quiet_runs = 0,
                Ending::Learned => quiet_runs = 0,
                Ending::Exhausted => quiet_runs += 1,
                // A search that was asked for by name only learns from the burst, and finds its own counterexample.
                Ending::Failed(_) if !is_auto => quiet_runs += 1,
                first @ Ending::Failed(_) => {
                    return Ok(fail_again(model, options, bounds, &mut sampler).unwrap_or(first));
                }
                last => return Ok(last),
            }
            continue;
        }
        let shared = distributed::exhaust(model, options, bounds, statistics, is_auto.then_some(&sampler));
        let mut ending = match options.search {
            _ if let Some(ending) = shared => ending,
            _ if is_auto => match merge_and_sample(model, options, bounds, statistics, &mut sampler) {
                Some(ending) => ending,
                None => depth_first(model, options, bounds, statistics, Some(&mut sampler))?,
            },
            Search::Bfs | Search::Greedy | Search::Astar if bounds.preemptions.is_none() => {
                by_priority(model, options, bounds, statistics)?
            }
            _ => depth_first(model, options, bounds, statistics, None)?,
        };
        if options.livelocks && matches!(ending, Ending::Exhausted) {
            model.rewind();
            ending = livelock::search(model, bounds, statistics);
        }
        match ending {
            Ending::Learned => tracing::debug!(?statistics, "starting a new pass"),
            last => return Ok(last),
        }
    }
}

/// The first runs know of few writes and races, so their reports would say little. This looks briefly for a failure
/// once the runs have stopped learning, and replaces `model` if it finds one.
fn fail_again<S: Subject>(model: &mut S, options: &Options, bounds: &Bounds, sampler: &mut Sampler) -> Option<Ending> {
    let (mut fork, last_effort, mut quiet_runs) =
        (S::build(&model.blueprint(), options), sampler.effort + SECOND_FAILURE_EFFORT, 0);
    fork.learn_from(model);
    while sampler.effort < last_effort {
        fork.restart().ok()?;
        let ending = sampler.run(&mut fork, bounds);
        quiet_runs = if fork.has_learned() { 0 } else { quiet_runs + 1 };
        match ending {
            Ending::Failed(_) if quiet_runs > 2 * QUIET_RUNS => {
                *model = fork;
                return Some(ending);
            }
            Ending::Stopped | Ending::Bounded(_) => break,
            _ => {}
        }
    }
    None
}

/// With a sampler, each worker also makes random runs.
fn depth_first<S: Subject>(
    model: &mut S,
    options: &Options,
    bounds: &Bounds,
    statistics: &mut Statistics,
    sampler: Option<&mut Sampler>,
) -> Finish<S> {
    let (team, samples) = (workers::team(options), sampler.is_some());
    let lead =
        |model: &mut S, recruit: Recruit| Ok(prove_and_sample(model, options, bounds, (&team, 0), sampler, recruit));
    let help = |model: &mut S, worker| {
        let mut sampler = samples.then(|| Sampler::new(Sampling::Mixed, seed_of(options, worker)));
        Ok(prove_and_sample(model, options, bounds, (&team, worker), sampler.as_mut(), &mut |_| {}))
    };
    let finish = workers::together(model, options, &team, lead, help);
    *statistics = team.statistics();
    finish
}

fn by_priority<S: Subject>(
    model: &mut S,
    options: &Options,
    bounds: &Bounds,
    statistics: &mut Statistics,
) -> Finish<S> {
    /// More than any schedule's length, so that preemptions count before steps.
    const PREEMPTION: i64 = 1 << 32;
    let priority = |model: &mut S, path: &Path| {
        let estimate = match options.heuristic {
            Heuristic::MostBlocked => model.runnable_threads(),
            Heuristic::FewestPreemptions => PREEMPTION * i64::from(path.preemptions),
            Heuristic::Program => model.estimate(),
        };
        match options.search {
            Search::Greedy => estimate,
            Search::Astar if estimate != 0 => i64::from(path.steps) + estimate,
            _ => breadth(model, path),
        }
    };
    let merges = options.delta && !options.profile;
    let merger = merges.then(|| model.merger()).flatten();
    let mut pass =
        frontier::Search::new(model, priority, merger, options.search == Search::Astar || bounds.depth.is_some());
    *statistics = Statistics::default();
    match (pass.run(bounds, statistics, u64::MAX).expect("no search takes so many steps"), pass.met_idleness) {
        (Ending::Exhausted, true) => {
            model.rewind();
            depth_first(model, options, bounds, statistics, None)
        }
        (ending, _) => Ok(ending),
    }
}

/// Breadth-first search with delta execution, where that beats depth-first search. Else none, with `model` at its base.
fn merge_and_sample<S: Subject>(
    model: &mut S,
    options: &Options,
    bounds: &Bounds,
    statistics: &mut Statistics,
    sampler: &mut Sampler,
) -> Option<Ending> {
    // Depth-first search gains as much from a second core.
    if sampler.widest > 1 || options.profile || bounds.depth.is_some() || workers::jobs(options) > 1 {
        return None;
    }
    let merger = model.merger()?;
    // Depth-first search needs a third of the memory, so it can take over.
    let bounds = &Bounds { memory_bytes: bounds.memory_bytes.map(|bytes| bytes / 3), ..*bounds };
    let (mut pass, mut interludes) =
        (frontier::Search::new(model, breadth, Some(merger), false), Interludes::new(sampler));
    *statistics = Statistics::default();
    let mut ending = pass.run(bounds, statistics, DELTA_TRIAL);
    let is_gaining = ending.is_none() && pass.merger.as_ref()?.is_gaining(statistics.transitions);
    while ending.is_none() && is_gaining {
        ending = pass.run(bounds, statistics, SLICE);
        if ending.is_none()
            && let Some(found) = interludes.sample(pass.system, options, bounds)
        {
            ending = Some(interludes.conclude(pass.system, found));
        }
    }
    match (ending, pass.met_idleness) {
        (None | Some(Ending::Bounded(Limit::Memory)), _) | (Some(Ending::Exhausted), true) => {
            model.rewind();
            None
        }
        (ending, _) => ending,
    }
}

/// Expanding a state finds the failures one step further on, so a deadlock at its depth must come first.
fn breadth<S: Subject>(model: &mut S, path: &Path) -> i64 {
    i64::from(path.steps) + model.runnable_threads().min(1)
}

/// One worker's depth-first search, with any random runs between its slices.
fn prove_and_sample<S: Subject>(
    model: &mut S,
    options: &Options,
    bounds: &Bounds,
    (team, worker): (&Team, usize),
    sampler: Option<&mut Sampler>,
    recruit: Recruit,
) -> Ending {
    let (mut pass, mut interludes) = (dfs::Search::new(model, bounds, team, worker), sampler.map(Interludes::new));
    loop {
        if let Some(ending) = pass.run(SLICE) {
            return ending;
        }
        recruit(pass.statistics.transitions);
        if let Some(interludes) = &mut interludes
            && let Some(ending) = interludes.sample(pass.system, options, bounds)
        {
            return interludes.conclude(pass.system, ending);
        }
    }
}
