//! Runs the chosen search in passes, starting again whenever one learns something.

use std::sync::atomic::{AtomicU64, Ordering};

use super::model::Model;
use super::workers::{self, Finish, Recruit};
use super::{Heuristic, Options, Search};
use crate::limit::Limit;
use crate::search::frontier::{self, Path};
use crate::search::sampling::{Sampler, Sampling};
use crate::search::team::Team;
use crate::search::{Bounds, Ending, Statistics, System, dfs, livelock};
use crate::state::Status;
use crate::vm::Delta;

/// The opening burst ends once this many runs in a row have taught nothing, and its effort is spent.
const QUIET_RUNS: u32 = 4;
/// Times the square of the number of threads that could move at once.
const BURST_EFFORT: u64 = 20;
const MAX_BURST_EFFORT: u64 = 400_000;
const SECOND_FAILURE_EFFORT: u64 = 4_000;
/// After each slice of the search's transitions, random runs get a tenth as many steps.
const SLICE: u64 = 20_000;
const SAMPLED_IN_SLICE: u64 = 2_000;
/// For a sampling search that is given no bound at all.
const DEFAULT_RUNS: u64 = 10_000;

/// Leaves `model` as the one in which the search ended.
pub fn search(model: &mut Model, options: &Options, bounds: &Bounds, statistics: &mut Statistics) -> Finish {
    let sampling = match options.search {
        Search::Random => Sampling::Random,
        Search::Pct => Sampling::Pct,
        Search::Pos => Sampling::Pos,
        _ => return exhaust(model, options, bounds, statistics),
    };
    let runs = options.max_runs.unwrap_or(if options.time_limit.is_some() { u64::MAX } else { DEFAULT_RUNS });
    let (team, started) = (workers::team(options), AtomicU64::new(0));
    let sample = |model: &mut Model, worker: usize, recruit: Recruit| {
        let (mut sampler, mut reported) = (Sampler::new(sampling, seed_of(options, worker)), Statistics::default());
        while team.ended_by().is_none() && started.fetch_add(1, Ordering::Relaxed) < runs {
            if model.has_learned() {
                model.restart()?
            } else {
                model.rewind()
            }
            let ending = sampler.run(model, bounds, &reported);
            team.report(Statistics { transitions: sampler.effort, ..reported }, &mut reported);
            if !matches!(ending, Ending::Exhausted | Ending::Learned) {
                return Ok(ending);
            }
            recruit(sampler.effort);
        }
        Ok(Ending::Bounded(Limit::Runs(runs)))
    };
    model.restart()?;
    let help = |model: &mut Model, worker| sample(model, worker, &mut |_| {});
    let finish = workers::together(model, options, &team, |model, recruit| sample(model, 0, recruit), help);
    *statistics = team.statistics();
    finish
}

fn seed_of(options: &Options, worker: usize) -> u64 {
    options.seed.wrapping_add((worker as u64) << 32)
}

fn exhaust(model: &mut Model, options: &Options, bounds: &Bounds, statistics: &mut Statistics) -> Finish {
    let is_auto = options.search == Search::Auto && bounds.preemptions.is_none();
    let (mut sampler, mut quiet_runs) = (Sampler::new(Sampling::Mixed, options.seed), 0);
    loop {
        model.restart()?;
        let burst_effort =
            if is_auto { (BURST_EFFORT * (sampler.widest as u64).pow(2)).min(MAX_BURST_EFFORT) } else { 0 };
        if quiet_runs < QUIET_RUNS || sampler.effort < burst_effort {
            match sampler.run(model, bounds, statistics) {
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
        let mut ending = match options.search {
            _ if is_auto => depth_first(model, options, bounds, statistics, Some(&mut sampler))?,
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
            Ending::Learned => tracing::debug!(?statistics, facts = model.vm.lessons.count(), "starting a new pass"),
            last => return Ok(last),
        }
    }
}

/// The first runs know of few writes and races, so their reports would say little. This looks briefly for a failure
/// once the runs have stopped learning, and replaces `model` if it finds one.
fn fail_again(model: &mut Model, options: &Options, bounds: &Bounds, sampler: &mut Sampler) -> Option<Ending> {
    let (mut fork, last_effort, mut quiet_runs) =
        (model.blueprint().build(options), sampler.effort + SECOND_FAILURE_EFFORT, 0);
    fork.learn_from(model);
    while sampler.effort < last_effort {
        fork.restart().ok()?;
        let ending = sampler.run(&mut fork, bounds, &Statistics::default());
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
fn depth_first(
    model: &mut Model,
    options: &Options,
    bounds: &Bounds,
    statistics: &mut Statistics,
    sampler: Option<&mut Sampler>,
) -> Finish {
    let (team, samples) = (workers::team(options), sampler.is_some());
    let lead = |model: &mut Model, recruit: Recruit| {
        Ok(prove_and_sample(model, options, bounds, (&team, 0), sampler, recruit))
    };
    let help = |model: &mut Model, worker| {
        let mut sampler = samples.then(|| Sampler::new(Sampling::Mixed, seed_of(options, worker)));
        Ok(prove_and_sample(model, options, bounds, (&team, worker), sampler.as_mut(), &mut |_| {}))
    };
    let finish = workers::together(model, options, &team, lead, help);
    *statistics = team.statistics();
    finish
}

fn by_priority(model: &mut Model, options: &Options, bounds: &Bounds, statistics: &mut Statistics) -> Finish {
    /// More than any schedule's length, so that preemptions count before steps.
    const PREEMPTION: i64 = 1 << 32;
    let priority = |model: &Model, path: &Path| {
        let state = &model.vm.state;
        let runnable = state.threads.live().filter(|(_, thread)| thread.status == Status::Runnable).count() as i64;
        let estimate = match options.heuristic {
            Heuristic::MostBlocked => runnable,
            Heuristic::FewestPreemptions => PREEMPTION * i64::from(path.preemptions),
            Heuristic::Program => i64::from(state.world.heuristic),
        };
        match options.search {
            Search::Greedy => estimate,
            Search::Astar if estimate != 0 => i64::from(path.steps) + estimate,
            // Expanding a state finds the failures one step further on, so a deadlock at its depth must come first.
            _ => i64::from(path.steps) + runnable.min(1),
        }
    };
    let merges = options.delta && options.search == Search::Bfs && !options.profile;
    let merger = merges.then(|| Delta::new(&mut model.vm)).flatten();
    let mut pass =
        frontier::Search::new(model, priority, merger, options.search == Search::Astar || bounds.depth.is_some());
    match (pass.run(bounds, statistics), pass.met_idleness) {
        (Ending::Exhausted, true) => {
            model.rewind();
            depth_first(model, options, bounds, statistics, None)
        }
        (ending, _) => Ok(ending),
    }
}

/// One worker's depth-first search, with any random runs on a second model between its slices.
fn prove_and_sample(
    model: &mut Model,
    options: &Options,
    bounds: &Bounds,
    (team, worker): (&Team, usize),
    mut sampler: Option<&mut Sampler>,
    recruit: Recruit,
) -> Ending {
    let (mut pass, mut fork) = (dfs::Search::new(model, bounds, team, worker), None);
    let mut allowance = sampler.as_ref().map_or(0, |sampler| sampler.effort);
    let ending = 'slices: loop {
        if let Some(ending) = pass.run(SLICE) {
            return ending;
        }
        recruit(pass.statistics.transitions);
        allowance += SAMPLED_IN_SLICE;
        while let Some(sampler) = sampler.as_mut().filter(|it| it.effort < allowance && !pass.system.has_learned()) {
            let fork = fork.get_or_insert_with(|| pass.system.blueprint().build(options));
            fork.rewind();
            match sampler.run(fork, bounds, &team.statistics()) {
                Ending::Exhausted => {}
                other => break 'slices other,
            }
        }
    };
    let fork = fork.expect("only a random run ends the slices");
    match ending {
        Ending::Learned => model.learn_from(&fork),
        Ending::Failed(_) | Ending::Stopped => *model = fork,
        Ending::Bounded(_) | Ending::Exhausted => {}
    }
    ending
}
