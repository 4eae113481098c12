//! The second search, under the Java memory model.
//!
//! If all of a program's accesses are ordered by happens-before or are volatile, it has only sequentially consistent runs (JLS 17.4.5),
//! and the first search is the whole proof. That search finds each race whose accesses can come next to each other. Two that never
//! can, and are not ordered, are kept apart by something that is no synchronisation: another race, a weak access, time, an atomic block or
//! a look at a thread's state. So without any of those there is nothing more to do.

use bogorvm_base::Error;
use bogorvm_base::wording::count;
use bogorvm_engine::limit::Limit;
use bogorvm_options::{MemoryModel, Request};
use bogorvm_report::{Report, Verdict};

use super::{Check, Ending, JavaSystem, TestResults};
use crate::vm::Settings;

/// Unless the user has asked for the model, its search may store this many states, or so many times those of the first.
const LEAST_BUDGET: u64 = 20_000;
const BUDGET_FOR_STATE: u64 = 3;
const NAMED_VARIABLES: usize = 8;

impl Check<'_> {
    /// `first` is what `system` has found under sequential consistency. With `may_fail_early`, there is a weak compare-and-set
    /// before its base.
    pub(super) fn under_java_memory_model(
        &self,
        mut first: Report,
        system: JavaSystem,
        may_fail_early: bool,
        request: &mut Request,
        results: &mut TestResults,
    ) -> Result<Ending, Error> {
        let is_proof = first.verdict == Verdict::Verified;
        if !is_proof && !matches!(first.limit, Some(Limit::Preemptions(_) | Limit::Depth | Limit::Runs(_))) {
            return Ok(first.into());
        } else if !system.may_need_memory_model() {
            first.memory_model = is_proof.then_some(MemoryModel::Java);
            let note = "the proof holds under the Java memory model, since the program has no data race";
            first.notes.extend((is_proof && results.has_branched).then(|| note.to_owned()));
            return Ok(first.into());
        }
        let mut variables = system.racing_variables();
        if request.options.memory_model == Some(MemoryModel::Sc) {
            return Ok(sequentially_consistent(first, variables).into());
        }
        let (statistics, most_states) = (request.job.statistics, request.job.bounds.states);
        let budget = LEAST_BUDGET.max(BUDGET_FOR_STATE * statistics.states);
        let is_asked_for = request.options.memory_model == Some(MemoryModel::Java);
        if !is_asked_for {
            request.job.bounds.states = Some(most_states.map_or(budget, |most| most.min(budget)));
        }
        request.job.bounds.progress.end_pass(statistics.states);
        tracing::debug!("searching again under the Java memory model");
        // Other processes have ended, and a checkpoint is of the first search.
        let peer = request.job.peer.take();
        let mut later = TestResults::default();
        let second = if may_fail_early {
            self.explore(&Settings { weak_memory: true, ..system.prefix.settings.clone() }, request, &mut later)
        } else {
            let mut system = system.into_weak();
            let ending = self.search_from_base(&mut system, request);
            variables.extend(system.concerned_variables());
            later = system.test_results();
            ending
        };
        (request.job.peer, request.job.bounds.states) = (peer, most_states);
        results.warnings.extend(later.warnings);

        let is_over_budget = matches!(&second, Ok(Ending::Report(it)) if it.limit == Some(Limit::States));
        let obstacle = match second {
            Ok(Ending::Report(mut second)) if second.verdict == Verdict::Violation => {
                second.memory_model = Some(MemoryModel::Java);
                return Ok(Ending::Report(second));
            }
            Ok(Ending::Report(mut second)) if second.verdict == first.verdict && second.limit == first.limit => {
                let states = count(request.job.statistics.states, "state");
                second.notes.extend(
                    is_proof.then(|| format!("the proof holds under the Java memory model, which took {states}")),
                );
                (second.memory_model, request.job.statistics) = (is_proof.then_some(MemoryModel::Java), statistics);
                return Ok(Ending::Report(second));
            }
            Ok(Ending::Report(mut second)) if is_asked_for => {
                second.notes.extend(is_proof.then(|| "no schedule fails under sequential consistency".to_owned()));
                return Ok(Ending::Report(second));
            }
            other if is_asked_for => return other,
            _ if is_over_budget => {
                format!("it had stored {}", count(request.job.statistics.states, "state"))
            }
            Ok(Ending::Report(second)) => {
                first.needs_more_time = second.limit == Some(Limit::Time);
                second.reason.unwrap_or_default()
            }
            Ok(Ending::NeedsRealLocks(reason)) => reason,
            Err(error) => error.to_string(),
        };
        request.job.statistics = statistics;
        let advice = if is_over_budget { "; --memory-model java goes on" } else { "" };
        first.notes.push(format!("the search under the Java memory model gave up when {obstacle}{advice}"));
        Ok(sequentially_consistent(first, variables).into())
    }
}

fn sequentially_consistent(mut report: Report, mut variables: Vec<String>) -> Report {
    variables.sort();
    variables.dedup();
    if report.verdict == Verdict::Verified {
        let mut named = variables[..variables.len().min(NAMED_VARIABLES)].join(", ");
        if variables.len() > NAMED_VARIABLES {
            named += &format!(" and {} more", variables.len() - NAMED_VARIABLES);
        }
        report.notes.extend((!variables.is_empty()).then(|| format!("the proof leaves out stale reads of {named}")));
        (report.memory_model, report.unordered_variables) = (Some(MemoryModel::Sc), variables);
    }
    report
}
