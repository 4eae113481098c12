//! What a scan asks of a program, beyond the check of one test.

use std::path::Path;

use bogorvm_base::Error;
use bogorvm_frontend::classpath::ClassPath;
use bogorvm_junit::{ClassOfTests, Selection, Test};
use bogorvm_jvm::RUNS_TO_FIND_PASS;
use bogorvm_options::{MemoryModel, Options, Request};
use bogorvm_report::scan::{Outcome, Row};
use bogorvm_report::{Report, Verdict};

use super::Program;

impl Program {
    pub(crate) fn survey(&self, selection: &Selection) -> Result<Vec<ClassOfTests>, Error> {
        bogorvm_junit::survey(self.linker, selection)
    }

    pub(crate) fn tests_in(&self, class: &str, selection: &Selection) -> Result<Vec<Test>, Error> {
        bogorvm_junit::tests_in(self.linker, class, selection)
    }

    pub(crate) fn class_path(&self) -> &ClassPath {
        &self.class_path
    }

    pub(crate) fn jdk_build(&self) -> &str {
        self.linker.jdk.build()
    }

    /// Checks a test, and tells a bug from a test that is flaky or that always fails. Each search has the whole time limit.
    pub(crate) fn diagnose(&self, test: &Test, options: &Options, root: &Path) -> Result<(Row, Report), Error> {
        let check = |options: &Options, patient_classes| {
            self.check_test(test, &mut Request { page: true, patient_classes, ..Request::new(options) })
        };
        let report = check(options, Vec::new())?;
        let judged = |report: Report, failure| Ok((Row::of(&report, failure, root), report));
        if report.verdict != Verdict::Violation {
            return judged(report, Outcome::Bug);
        } else if report.is_sequential {
            return judged(report, Outcome::Failing);
        } else if report.stall.is_none() {
            let fails = self.test_entry(test)?.is_ok_and(|entry| self.starting_at(entry).always_fails(options));
            let mut row = Row::of(&report, if fails { Outcome::Failing } else { Outcome::Bug }, root);
            if fails {
                row.detail = format!("none of {RUNS_TO_FIND_PASS} random schedules passes: {}", row.detail);
            }
            return Ok((row, report));
        }
        // The test is flaky only if nothing fails once its own timers are never early.
        // A plain variable behind such a timer could also be seen stale, but to wait properly mends both.
        let mut as_found = options.clone();
        as_found.memory_model = report.memory_model.or(Some(MemoryModel::Sc));
        let patient = check(&as_found, test.own_classes())?;
        match patient.verdict {
            Verdict::Verified => judged(report, Outcome::Flaky),
            Verdict::Violation => judged(patient, Outcome::Bug),
            _ => {
                let mut row = Row::of(&report, Outcome::Bug, root);
                row.detail = format!("it is not known if only the test's own timing is at fault: {}", row.detail);
                row.out_of_time = Row::of(&patient, Outcome::Bug, root).out_of_time;
                Ok((row, report))
            }
        }
    }
}
