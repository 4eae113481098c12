//! Shares the effort between random runs and the exhaustive search, and starts again whenever either learns something.

use super::Options;
use super::model::Model;
use crate::search::sampling::Sampler;
use crate::search::{Bounds, Ending, Statistics, System, dfs};
use crate::vm::Halt;

/// The opening burst ends once this many runs in a row have taught nothing, and its effort is spent.
const QUIET_RUNS: u32 = 4;
/// Times the square of the number of threads that could move at once.
const BURST_EFFORT: u64 = 20;
const MAX_BURST_EFFORT: u64 = 400_000;
/// After each slice of the search's transitions, random runs get a seventh as many steps.
const SLICE: u64 = 14_000;
const SAMPLED_IN_SLICE: u64 = 2_000;

/// Leaves `model` as the one in which the search ended. A halt is that of a class initialiser before the base.
pub fn search(
    model: &mut Model,
    options: &Options,
    bounds: &Bounds,
    statistics: &mut Statistics,
) -> Result<Ending, Halt> {
    let (mut sampler, mut quiet_runs) = (Sampler::new(options.seed), 0);
    loop {
        model.restart()?;
        let is_burst = quiet_runs < QUIET_RUNS
            || sampler.effort < (BURST_EFFORT * (sampler.widest as u64).pow(2)).min(MAX_BURST_EFFORT);
        let ending = if is_burst {
            // A program without a single step has nothing to sample, but its burst must end too.
            sampler.effort += 1;
            sampler.run(model, bounds)
        } else {
            prove(model, options, bounds, statistics, &mut sampler)
        };
        match ending {
            Ending::Learned if is_burst => quiet_runs = 0,
            Ending::Learned => tracing::debug!(?statistics, facts = model.vm.lessons.count(), "starting a new pass"),
            Ending::Exhausted if is_burst => quiet_runs += 1,
            last => return Ok(last),
        }
    }
}

/// One pass of depth-first search, with random runs on a second model between its slices.
fn prove(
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
            match sampler.run(fork, bounds) {
                Ending::Exhausted => sampler.effort += 1,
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
