//! Runs the chosen search in passes, starting again whenever one learns something.

use super::model::Model;
use super::{Heuristic, Options, Search};
use crate::limit::Limit;
use crate::search::frontier::{self, Path};
use crate::search::sampling::{Sampler, Sampling};
use crate::search::{Bounds, Ending, Statistics, System, dfs, livelock};
use crate::state::Status;
use crate::vm::Halt;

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

/// Leaves `model` as the one in which the search ended. A halt is that of a class initialiser before the base.
pub fn search(
    model: &mut Model,
    options: &Options,
    bounds: &Bounds,
    statistics: &mut Statistics,
) -> Result<Ending, Halt> {
    let sampling = match options.search {
        Search::Random => Sampling::Random,
        Search::Pct => Sampling::Pct,
        Search::Pos => Sampling::Pos,
        _ => return exhaust(model, options, bounds, statistics),
    };
    let runs = options.max_runs.unwrap_or(if options.time_limit.is_some() { u64::MAX } else { DEFAULT_RUNS });
    let mut sampler = Sampler::new(sampling, options.seed);
    for _ in 0..runs {
        model.restart()?;
        let ending = sampler.run(model, bounds, statistics);
        statistics.transitions = sampler.effort;
        if !matches!(ending, Ending::Exhausted | Ending::Learned) {
            return Ok(ending);
        }
    }
    Ok(Ending::Bounded(Limit::Runs(runs)))
}

fn exhaust(model: &mut Model, options: &Options, bounds: &Bounds, statistics: &mut Statistics) -> Result<Ending, Halt> {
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
            _ if is_auto => prove_and_sample(model, options, bounds, statistics, &mut sampler),
            Search::Bfs | Search::Greedy | Search::Astar if bounds.preemptions.is_none() => {
                by_priority(model, options, bounds, statistics)
            }
            _ => depth_first(model, bounds, statistics),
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
    let (mut fork, last_effort, mut quiet_runs) = (model.fork(options), sampler.effort + SECOND_FAILURE_EFFORT, 0);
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

fn depth_first(model: &mut Model, bounds: &Bounds, statistics: &mut Statistics) -> Ending {
    dfs::Search::new(model, bounds, statistics).run(u64::MAX).expect("a slice without a limit ends the pass")
}

fn by_priority(model: &mut Model, options: &Options, bounds: &Bounds, statistics: &mut Statistics) -> Ending {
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
    let mut pass = frontier::Search::new(model, priority, options.search == Search::Astar || bounds.depth.is_some());
    match (pass.run(bounds, statistics), pass.met_idleness) {
        (Ending::Exhausted, true) => {
            model.rewind();
            depth_first(model, bounds, statistics)
        }
        (ending, _) => ending,
    }
}

/// One pass of depth-first search, with random runs on a second model between its slices.
fn prove_and_sample(
    model: &mut Model,
    options: &Options,
    bounds: &Bounds,
    statistics: &mut Statistics,
    sampler: &mut Sampler,
) -> Ending {
    let (mut pass, mut fork, mut allowance) = (dfs::Search::new(model, bounds, statistics), None, sampler.effort);
    let ending = 'slices: loop {
        if let Some(ending) = pass.run(SLICE) {
            return ending;
        }
        allowance += SAMPLED_IN_SLICE;
        while sampler.effort < allowance && !pass.system.has_learned() {
            let fork = fork.get_or_insert_with(|| pass.system.fork(options));
            fork.rewind();
            match sampler.run(fork, bounds, pass.statistics) {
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
