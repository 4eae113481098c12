//! Tells whether a failure needs the stalls that its schedule happens to have.

use std::time::Duration;

use bogorvm_base::Error;
use bogorvm_engine::search::Statistics;
use bogorvm_options::{MemoryModel, Options, Request};
use bogorvm_report::{Report, Verdict};

use super::Check;

/// The bounds on the second search, which only improves a report.
const MAX_STATES: u64 = 50_000;
const MAX_RUNS: u64 = 200;

/// The threads that could have run while time passed in a failing schedule, and for how long in all.
pub struct Stall {
    pub threads: Vec<String>,
    pub length: Duration,
}

impl Check<'_> {
    /// Searches briefly for a failure in which no thread stalls, and gives that. Otherwise it says who has to stall.
    pub(super) fn without_needless_stall(
        &self,
        mut report: Report,
        stall: Stall,
        weak_memory: bool,
        request: &Request,
    ) -> Result<Report, Error> {
        let mut options = Options::clone(request.options);
        (options.patience, options.max_states, options.max_runs) =
            (Duration::from_nanos(1), Some(MAX_STATES), Some(MAX_RUNS));
        // A stale read in place of the stall would be another failure, and a less likely one.
        options.memory_model = Some(if weak_memory { MemoryModel::Java } else { MemoryModel::Sc });
        options.jobs = std::num::NonZero::new(1);
        let mut again = Request { page: request.page, ..Request::new(&options) };
        again.job.bounds.deadline = request.job.bounds.deadline.clone();
        again.job.statistics = Statistics::default();
        let calm = self.search(&mut again)?.0;
        if calm.verdict == Verdict::Violation {
            return Ok(calm);
        }
        let (length, who) = (humantime::format_duration(stall.length), stall.threads.join(" and "));
        report.stall = Some(format!("{who} could run but stood still for {length}"));
        report.notes.push(match calm.verdict {
            Verdict::Verified => {
                format!("the failure needs a stall: here {who} could run but stood still for {length} (--patience)")
            }
            _ => format!("in this schedule {who} could run but stood still for {length} (--patience)"),
        });
        Ok(report)
    }
}
