//! A worker's dealings with its team: giving work away, taking some, and reporting.

use fastrand::Rng;

use super::Search;
use crate::footprint::Footprint;
use crate::schedule::{Move, StepEnd};
use crate::search::team::{Job, Sign, Team};
use crate::search::{PassResult, Statistics, System};

pub struct Share<M> {
    /// The pass's first state.
    base: M,
    has_first_state: bool,
    is_busy: bool,
    pub job: Job,
    /// How many of the job's moves lead to the state at the bottom of the path, and that state.
    pub stem: usize,
    stem_end: M,
    /// This many states at the bottom of the path are someone else's as well.
    pub given: usize,
    next_gift_at: u64,
    /// Helpers take moves in an order of their own, so that workers do not tread on each other's heels.
    pub shuffle: Option<Rng>,
    reported: Statistics,
    states_of_others: u64,
}

impl<M> Share<M> {
    pub fn new(system: &mut impl System<Mark = M>, worker: usize, team: &Team) -> Share<M> {
        let begins = worker == 0 && team.period.is_none();
        Share {
            base: system.mark(),
            has_first_state: begins,
            is_busy: begins,
            job: Job::default(),
            stem: 0,
            stem_end: system.mark(),
            given: 0,
            next_gift_at: 0,
            shuffle: (worker != 0).then(|| Rng::with_seed(worker as u64)),
            reported: Statistics::default(),
            states_of_others: 0,
        }
    }

    pub fn stem_moves(&self) -> &[Move] {
        &self.job.path[..self.stem]
    }
}

impl<S: System> Search<'_, S> {
    pub(super) fn report(&mut self) {
        let signs = [
            (Sign::Learned, self.system.has_learned()),
            (Sign::Cycle, self.idle.has_cycle),
            (Sign::MayLoop, self.may_loop),
            (Sign::DroppedRuns, self.idle.has_dropped_runs),
            (Sign::Graphs, !self.graphs.is_empty()),
        ];
        signs.into_iter().filter(|sign| sign.1).for_each(|(sign, _)| self.team.signal(sign));
        let covered = Statistics { transitions: self.statistics.transitions + self.skipped, ..self.statistics };
        self.team.report(covered, &mut self.share.reported);
        self.share.states_of_others = self.team.statistics().states.saturating_sub(self.statistics.states);
    }

    /// As of the others' last reports.
    pub(super) fn states_of_team(&self) -> u64 {
        self.share.states_of_others + self.statistics.states
    }

    /// Gives a waiting worker the older half of the states that have moves left, since most lies beyond those.
    #[cold]
    pub(super) fn attend(&mut self) -> Result<(), PassResult> {
        if self.team.ended_by().is_some() {
            return Err(PassResult::Learned);
        }
        // Which runs `stopIfVisited` drops depends on their order, so those stay with one worker.
        if self.statistics.transitions < self.share.next_gift_at || !self.graphs.is_empty() {
            return Ok(());
        }
        let has_moves_left =
            |&index: &usize| self.path[index].expansion.has_moves_before(&self.path[index + 1].expansion);
        let mut open: Vec<usize> = (self.share.given..self.path.len() - 1).filter(has_moves_left).collect();
        open.truncate(open.len().div_ceil(2));
        // Looking, copying and replaying all take as long as the path is, so at least as much work lies between gifts.
        self.share.next_gift_at = self.statistics.transitions + (self.share.stem + self.path.len()) as u64;
        if let Some(&last) = open.last() {
            (self.share.given, self.may_loop) = (last + 1, true);
            let depths = open.into_iter().rev().map(|index| self.share.stem + index).collect();
            self.team.give(Job { path: self.schedule(last), depths });
        }
        Ok(())
    }

    /// Starts a new path. This may wait for the team.
    pub(super) fn find_work(&mut self) -> Result<(), PassResult> {
        if std::mem::take(&mut self.share.has_first_state) {
            return self.arrive(None, 0);
        }
        let Some(&depth) = self.share.job.depths.last() else { return self.take_job() };
        self.system.undo(&self.share.stem_end);
        for &next in &self.share.job.path[self.share.stem..depth] {
            // The giver took this step, so only a limit or a need for real locks can stop it here.
            if self.system.step(next, &mut Footprint::default()).end != StepEnd::State {
                return Err(PassResult::Stopped);
            }
            self.share.stem_end = self.system.mark();
        }
        self.share.job.depths.pop();
        (self.share.stem, self.share.given) = (depth, 1);
        // It is counted out again if another worker finishes it first.
        self.statistics.states += u64::from(self.is_held_back());
        let state = self.system.fingerprint();
        self.expand(state, None, 0)
    }

    fn take_job(&mut self) -> Result<(), PassResult> {
        self.report();
        let Some(job) = self.team.take(std::mem::take(&mut self.share.is_busy)) else {
            return Err(if self.team.ended_by().is_some() { PassResult::Learned } else { PassResult::Exhausted });
        };
        self.system.undo(&self.share.base);
        self.share.stem_end = self.system.mark();
        (self.share.job, self.share.stem, self.share.is_busy) = (job, 0, true);
        Ok(())
    }
}
