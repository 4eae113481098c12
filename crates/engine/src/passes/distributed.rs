//! The passes and random runs of a check that is shared among several workers.
//!
//! Every worker runs the whole check, and alike up to its passes: the start of the program and the opening runs depend
//! only on what the workers have compared. Only the lead goes on after the last pass.

use serde::{Deserialize, Serialize};

use super::Subject;
use super::workers::PassOrError;
use crate::job::{Search, Strategy};
use crate::limit::Limit;
use crate::search::distributed::{self, DepthFirst, Peer, SingleSteps, Successors, Summary};
use crate::search::sampling::{Draw, Sampler};
use crate::search::team::Team;
use crate::search::{Bounds, PassResult, Statistics};

/// A worker's steps between two exchanges.
const EFFORT_IN_ROUND: u64 = 1 << 13;

/// None if the check has no other workers, or no longer.
pub fn active<'a>(peer: &'a mut Option<&mut Peer>) -> Option<&'a mut Peer> {
    peer.as_deref_mut().filter(|peer| !peer.is_alone)
}

/// After a pass that finds nothing, the lead has an ending of `Exhausted` and is alone, and the others are done.
pub fn pass<S: Subject>(
    system: &mut S,
    generator: impl Successors<S>,
    peer: &mut Peer,
    bounds: &Bounds,
    sampler: Option<&Sampler>,
    depth_first: Option<DepthFirst<S>>,
) -> (PassResult, Summary) {
    let (ending, summary) = distributed::search(system, generator, peer, bounds, sampler, depth_first);
    peer.is_alone = matches!(ending, PassResult::Exhausted);
    (if peer.is_alone && !peer.member.leads() { PassResult::Bounded(Limit::Workers) } else { ending }, summary)
}

/// None if the pass is for this worker alone, with `system` in its first state.
pub fn exhaust<S: Subject>(
    system: &mut S,
    peer: &mut Peer,
    (strategy, bounds): (&Strategy, &Bounds),
    statistics: &mut Statistics,
    sampler: Option<&Sampler>,
) -> Option<PassResult> {
    let is_local = peer.shares_memory && strategy.search != Search::Bfs && bounds.depth.is_none();
    let mut strategy = *strategy;
    let mut depth_first = |system: &mut S, team: &Team| {
        // The opening runs' sampler has to stay as the other workers have it, and no period is to repeat another's runs.
        strategy.seed = strategy.seed.wrapping_add(1 + team.statistics().states);
        let mut own = sampler.map(|sampler| Sampler::of(sampler.draw_with(strategy.seed)));
        system.rewind();
        let ending = super::depth_first_in(team, system, &strategy, bounds, own.as_mut());
        let ending = ending.unwrap_or_else(|_| unreachable!("a depth-first pass never restarts its system"));
        if !matches!(ending, PassResult::Failed(_)) {
            system.rewind();
        }
        ending
    };
    let depth_first = is_local.then_some(&mut depth_first as DepthFirst<S>);
    let (ending, summary) = pass(system, SingleSteps::default(), peer, bounds, sampler, depth_first);
    *statistics = summary.statistics();
    // Only depth-first search can tell whether the dropped runs matter.
    let is_in_doubt = matches!(ending, PassResult::Exhausted) && summary.work.has_doubt;
    if is_in_doubt {
        system.rewind();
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
    system: &mut S,
    peer: &mut Peer,
    (mut sampler, runs): (Sampler, u64),
    bounds: &Bounds,
    statistics: &mut Statistics,
) -> PassOrError<S> {
    let (index, count) = (peer.member.index as u64, peer.member.count() as u64);
    let mut own = Sample { runs_left: runs / count + u64::from(index < runs % count), ..Sample::default() };
    loop {
        sample_for_a_round(system, &mut sampler, bounds, &mut own);
        let Ok(samples) = peer.member.exchange(|_| own.clone()) else { return Ok(PassResult::Bounded(Limit::Workers)) };
        own.draws.clear();
        statistics.transitions = samples.iter().map(|sample| sample.effort).sum();
        system.forget_new_facts();
        for &draw in samples.iter().flat_map(|sample| &sample.draws) {
            system.rewind();
            match Sampler::of(draw).run(system, bounds) {
                PassResult::Exhausted | PassResult::Learned => {}
                last => return Ok(last),
            }
        }
        let is_done = samples.iter().all(|sample| sample.runs_left == 0).then_some(Limit::Runs(runs));
        if let Some(limit) = samples.iter().find_map(|sample| sample.limit) {
            return Ok(PassResult::Bounded(limit));
        } else if samples.iter().any(|sample| sample.has_ended) {
            peer.member.alarm.raise("a run went differently for two workers".to_owned());
            return Ok(PassResult::Bounded(Limit::Workers));
        } else if let Some(limit) = is_done {
            return Ok(PassResult::Bounded(limit));
        } else if system.has_learned() {
            system.restart()?;
        }
    }
}

fn sample_for_a_round<S: Subject>(system: &mut S, sampler: &mut Sampler, bounds: &Bounds, own: &mut Sample) {
    let last_effort = sampler.effort + EFFORT_IN_ROUND;
    while own.runs_left > 0 && sampler.effort < last_effort && !system.has_learned() && !own.has_ended {
        system.rewind();
        let draw = sampler.draw();
        system.take_news();
        let ending = sampler.run(system, bounds);
        (own.runs_left, own.effort) = (own.runs_left - 1, sampler.effort);
        own.limit = match ending {
            PassResult::Bounded(limit) => Some(limit),
            PassResult::Failed(_) => None,
            _ => system.limit_met().or_else(|| bounds.deadline.passed()),
        };
        if own.limit.is_some() {
            return;
        }
        own.has_ended = matches!(ending, PassResult::Failed(_) | PassResult::Stopped);
        own.draws.extend((own.has_ended || system.take_news()).then_some(draw));
    }
}
