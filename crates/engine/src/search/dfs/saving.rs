//! What a worker adds to its team's record while the pass is saved as it goes.

use std::time::Instant;

use super::Search;
use crate::search::distributed::Witness;
use crate::search::team::Job;
use crate::search::{PassResult, System};

impl<S: System> Search<'_, S> {
    /// Call with the result of a step from the state that ended the path when it had this length.
    #[inline(always)]
    pub(super) fn record_news(&mut self, length: usize, result: Result<(), PassResult>) -> Result<(), PassResult> {
        let Some(period) = &self.team.period else { return result };
        if matches!(result, Err(PassResult::Stopped)) {
            // Without a path, it was on its way to a job's state.
            let path = if length == 0 { self.share.job.path.clone() } else { self.schedule(length) };
            period.record().last.get_or_insert(Witness::Path(path));
        } else if self.system.take_news() {
            period.record().witnesses.push(Witness::Path(self.schedule(length)));
        }
        result
    }

    /// The ending claims nothing, as if another worker had ended the pass.
    pub(super) fn end_period_if_due(&self) -> Result<(), PassResult> {
        let Some(period) = &self.team.period else { return Ok(()) };
        let is_due = period.due.is_some_and(|due| due <= Instant::now());
        let ends = is_due && self.statistics.transitions >= period.least_transitions || !self.graphs.is_empty();
        if ends { Err(PassResult::Learned) } else { Ok(()) }
    }
}

/// However a worker leaves, the states that it has not finished become jobs again.
impl<S: System> Drop for Search<'_, S> {
    fn drop(&mut self) {
        let Some(period) = &self.team.period else { return };
        let (mut record, mut depths) = (period.record(), Vec::new());
        record.jobs.extend(Some(self.share.job.clone()).filter(|job| !job.depths.is_empty()));
        let Some(newest) = self.path.len().checked_sub(1) else { return };
        depths.extend(self.has_unopened_state.then_some(self.share.stem + newest + 1));
        for (index, node) in self.path.iter().enumerate().rev() {
            // What was found of a component that is not finished is lost, so all of it has to be found again.
            if index == newest
                || node.component.is_some()
                || node.expansion.has_moves_before(&self.path[index + 1].expansion)
            {
                depths.push(self.share.stem + index);
                record.miscounted += node.expansion.moves_taken() as i64;
            } else {
                record.miscounted -= node.skipped as i64;
            }
        }
        record.jobs.push(Job { path: self.schedule(newest + usize::from(self.has_unopened_state)), depths });
    }
}
