//! A saved pass on one machine: the ordinary depth-first search, which stops now and then to be saved.
//!
//! # Algorithm
//!
//! The lead runs a team over a shared table, one *period* at a time, while the other workers wait. When a period ends, the states
//! that still have moves to take are named by the paths that lead to them. Those paths and the table are the checkpoint, and the
//! next period begins from them just as a resumed check does. So no state is encoded, and none is written between checkpoints.
//!
//! A step that finds anything besides a state goes into the journal by its path. At the end of a pass that has learned, every worker
//! repeats the journal, and so all begin the next pass with the same facts.
//!
//! # Invariants
//!
//! Every state in the table is either open or has been expanded. So any exhaustive search can go on from a checkpoint, and the
//! distributed one does when it is resumed by several processes.
//!
//! # Limits
//!
//! Which runs `stopIfVisited` drops depends on a table of its own, so a pass that meets it begins again as a distributed one.
//! A component in which threads only loop is saved once it is finished. A cycle that a checkpoint cuts in two goes unnoticed, so
//! the report may not say that the program can loop.

use serde::{Deserialize, Serialize};

use super::pass::{Pass, PassError, Progress};
use super::successors::Successors;
use super::witness::{Journal, Witness};
use super::{Portable, Share};
use crate::limit::Limit;
use crate::search::PassResult;
use crate::search::table::Table;
use crate::search::team::{Job, Period, Record, Sign, Team};

/// Runs all of a team's workers. Unless it finds a failure, it leaves a system in the pass's first state.
pub type DepthFirst<'a, S> = &'a mut dyn FnMut(&mut S, &Team) -> PassResult;

/// What the lead tells the others.
#[derive(Clone, Serialize, Deserialize)]
enum Outcome {
    /// The lead has the ending, and nothing is left for them to do.
    Over,
    Bounded(Limit),
    /// It has learned or stopped, as the journal shows.
    Repeat(Journal),
    /// The distributed search has to make the pass, and to keep what has been found.
    Declined(Journal),
}

impl<S: Portable, T: Successors<S>> Pass<'_, S, T> {
    /// None if the pass has to be a distributed one.
    pub(super) fn run_locally(&mut self, depth_first: DepthFirst<S>) -> Result<Option<PassResult>, PassError> {
        let (outcome, ending) = self.peer.member.leads().then(|| self.lead(depth_first)).transpose()?.unzip();
        let mut messages = self.peer.member.exchange(|_| (self.share.clone(), outcome.clone()))?;
        self.peer.shares = messages.iter().map(|message| message.0.clone()).collect();
        Ok(Some(match messages.swap_remove(0).1.expect("the lead has an outcome") {
            Outcome::Over => ending.unwrap_or(PassResult::Bounded(Limit::Workers)),
            Outcome::Bounded(limit) => PassResult::Bounded(limit),
            Outcome::Repeat(journal) => {
                self.journal = journal;
                self.executor.conclude(&self.journal)
            }
            Outcome::Declined(journal) => {
                (self.journal, self.progress, self.peer.shares) = (journal, Progress::default(), Vec::new());
                self.share = Share { process: std::mem::take(&mut self.share.process), ..Share::default() };
                self.executor.system.forget_new_facts();
                // The first round meets any limit again.
                _ = self.executor.repeat_all(&self.journal.witnesses);
                return Ok(None);
            }
        }))
    }

    fn lead(&mut self, depth_first: DepthFirst<S>) -> Result<(Outcome, PassResult), PassError> {
        let size = self.peer.member.count();
        let (mut table, mut jobs) = (Table::new(size), self.journal.take_open_states());
        if jobs.is_empty() {
            jobs.push(Job { path: Vec::new(), depths: vec![0] });
            if !self.executor.system.awaits_idleness() {
                table.handle().insert(self.executor.system.fingerprint());
            }
        } else if let Some(limit) =
            self.executor.repeat_all(&self.journal.witnesses).err().or(self.restore_table(&table)?)
        {
            return Ok((Outcome::Bounded(limit), PassResult::Bounded(limit)));
        }
        let mut least_transitions = 1;
        loop {
            let (due, known) = (self.peer.saver.as_ref().and_then(|saver| saver.due()), table.count());
            let team =
                Team::for_period(size, table, jobs, Period { due, least_transitions, record: Default::default() });
            self.executor.system.take_news();
            let ending = depth_first(self.executor.system, &team);
            let done = team.statistics();
            let (has_graphs, record);
            (has_graphs, (table, record)) = (team.has(Sign::Graphs), self.account(team));
            if matches!(ending, PassResult::Failed(_)) {
                return Ok((Outcome::Over, ending));
            }
            // The system may be another worker's by now.
            self.executor.begin_sharing();
            let Record { witnesses, last, jobs: open, .. } = record;
            self.journal.witnesses.extend(witnesses);
            self.note_resources();
            let limit = match ending {
                PassResult::Exhausted => return Ok((Outcome::Over, ending)),
                // The second look at dropped runs decides.
                PassResult::Bounded(Limit::DroppedRuns) => return Ok((Outcome::Over, PassResult::Exhausted)),
                _ if has_graphs => return Ok((Outcome::Declined(self.journal.clone()), ending)),
                PassResult::Bounded(limit) => Some(limit),
                _ => self.executor.system.limit_met().or_else(|| self.executor.bounds.deadline.passed()),
            };
            if limit.is_none() && (last.is_some() || self.executor.system.has_learned()) {
                self.journal.last = last;
                return Ok((Outcome::Repeat(self.journal.clone()), ending));
            }
            // Without any open state, the checkpoint would not be told from a distributed search's.
            let none = open.is_empty().then(Job::default);
            self.journal.witnesses.extend(open.into_iter().chain(none).map(Witness::Open));
            self.save_table(&table, limit.is_some());
            jobs = self.journal.take_open_states();
            if let Some(limit) = limit {
                return Ok((Outcome::Bounded(limit), ending));
            }
            // A component enters the table only as a whole, and may be larger than a period.
            let (kept, lost) = (table.count() - known, done.states.saturating_sub(table.count()));
            least_transitions = if lost >= kept { 2 * done.transitions } else { 1 };
        }
    }

    fn account(&mut self, team: Team) -> (Table, Record) {
        let (done, Progress { work, .. }) = (team.statistics(), &mut self.progress);
        work.has_doubt |= team.has(Sign::DroppedRuns);
        let (table, record) = team.into_parts();
        work.transitions = (work.transitions + done.transitions).saturating_add_signed(-record.miscounted);
        (work.states, work.depth) = (table.count(), work.depth.max(done.depth));
        (self.share.states, self.share.transitions) = (table.count(), self.share.transitions + done.transitions);
        (table, record)
    }

    fn note_resources(&mut self) {
        let system = &self.executor.system;
        for name in system.resources(|name| !self.journal.resources.contains_key(name)) {
            let hash = system.hash_of_resource(&name);
            self.journal.resources.insert(name, hash);
        }
    }
}
