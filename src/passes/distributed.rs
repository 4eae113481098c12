//! The passes and random runs of a check that has a seat among several workers.
//!
//! Every worker runs the whole check, and alike up to its passes: the start of the program and the opening runs depend
//! only on what the workers have compared. Only the lead goes on after the last pass.

use std::sync::{MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::Subject;
use super::workers::Finish;
use crate::limit::{Limit, time_is_up};
use crate::options::Options;
use crate::search::distributed::{self, Seat, Steps, Stride, Summary};
use crate::search::sampling::{Draw, Sampler};
use crate::search::{Bounds, Ending, Statistics};

/// A worker's steps between two exchanges.
const EFFORT_IN_ROUND: u64 = 1 << 13;

/// None if the check has no other workers, or no longer.
pub fn seat(options: &Options) -> Option<MutexGuard<'_, Seat>> {
    Some(options.seat.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner)).filter(|seat| !seat.is_alone)
}

/// After a pass that finds nothing, the lead has an ending of `Exhausted` and is alone, and the others are done.
pub fn pass<S: Subject>(
    model: &mut S,
    stride: impl Stride<S>,
    seat: &mut Seat,
    bounds: &Bounds,
    sampler: Option<&Sampler>,
) -> (Ending, Summary) {
    let (ending, summary) = distributed::search(model, stride, seat, bounds, sampler);
    seat.is_alone = matches!(ending, Ending::Exhausted);
    (if seat.is_alone && !seat.member.leads() { Ending::Bounded(Limit::Workers) } else { ending }, summary)
}

/// None if the pass is for this worker alone, with `model` in its first state.
pub fn exhaust<S: Subject>(
    model: &mut S,
    options: &Options,
    bounds: &Bounds,
    statistics: &mut Statistics,
    sampler: Option<&Sampler>,
) -> Option<Ending> {
    let (ending, summary) = pass(model, Steps::default(), &mut *seat(options)?, bounds, sampler);
    *statistics = summary.statistics();
    // Only depth-first search can tell whether the dropped runs matter.
    let is_in_doubt = matches!(ending, Ending::Exhausted) && summary.work.has_doubt;
    if is_in_doubt {
        model.rewind();
    }
    (!is_in_doubt).then_some(ending)
}

/// What a worker tells the others of its runs.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Sample {
    /// Those that found something.
    draws: Vec<Draw>,
    has_ended: bool,
    limit: Option<Limit>,
    effort: u64,
    runs_left: u64,
}

/// Each worker makes its part of the runs, from its own seed. All repeat the runs that find something.
pub fn sample<S: Subject>(
    model: &mut S,
    seat: &mut Seat,
    (mut sampler, runs): (Sampler, u64),
    bounds: &Bounds,
    statistics: &mut Statistics,
) -> Finish<S> {
    let (index, count) = (seat.member.index as u64, seat.member.count() as u64);
    let mut own = Sample { runs_left: runs / count + u64::from(index < runs % count), ..Sample::default() };
    loop {
        sample_for_a_round(model, &mut sampler, bounds, &mut own);
        let Ok(samples) = seat.member.exchange(|_| own.clone()) else { return Ok(Ending::Bounded(Limit::Workers)) };
        own.draws.clear();
        statistics.transitions = samples.iter().map(|sample| sample.effort).sum();
        model.forget_lessons();
        for &draw in samples.iter().flat_map(|sample| &sample.draws) {
            model.rewind();
            match Sampler::of(draw).run(model, bounds) {
                Ending::Exhausted | Ending::Learned => {}
                last => return Ok(last),
            }
        }
        let is_done = samples.iter().all(|sample| sample.runs_left == 0).then_some(Limit::Runs(runs));
        if let Some(limit) = samples.iter().find_map(|sample| sample.limit) {
            return Ok(Ending::Bounded(limit));
        } else if samples.iter().any(|sample| sample.has_ended) {
            seat.member.alarm.raise("a run went differently for two workers".to_owned());
            return Ok(Ending::Bounded(Limit::Workers));
        } else if let Some(limit) = is_done {
            return Ok(Ending::Bounded(limit));
        } else if model.has_learned() {
            model.restart()?;
        }
    }
}

fn sample_for_a_round<S: Subject>(model: &mut S, sampler: &mut Sampler, bounds: &Bounds, own: &mut Sample) {
    let last_effort = sampler.effort + EFFORT_IN_ROUND;
    while own.runs_left > 0 && sampler.effort < last_effort && !model.has_learned() && !own.has_ended {
        model.rewind();
        let (draw, findings) = (sampler.draw(), model.findings());
        let ending = sampler.run(model, bounds);
        (own.runs_left, own.effort) = (own.runs_left - 1, sampler.effort);
        own.limit = match ending {
            Ending::Bounded(limit) => Some(limit),
            Ending::Failed(_) => None,
            _ => model.limit_met().or_else(|| time_is_up(bounds.deadline)),
        };
        if own.limit.is_some() {
            return;
        }
        own.has_ended = matches!(ending, Ending::Failed(_) | Ending::Stopped);
        own.draws.extend((own.has_ended || model.findings() > findings).then_some(draw));
    }
}
