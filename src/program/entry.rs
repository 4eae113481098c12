//! Where a check starts: a `main`, or the harness of a test.

use bogorvm_base::Error;
use bogorvm_junit::{Plan, Selection, Test};
use bogorvm_jvm::{Entry, TestResults, first_line};
use bogorvm_options::{Options, Request};
use bogorvm_report::{Kind, Report, Verdict};

use super::Program;

impl Program {
    pub(super) fn main_entry(&self, options: &Options) -> Result<Entry, Error> {
        let (class, main) = self.linker.entry_point(options.main.as_deref())?;
        Ok(Entry { class, main, arguments: options.arguments.clone(), test: None })
    }

    /// Where the test is not to be run, its report instead.
    pub(super) fn test_entry(&self, test: &Test) -> Result<Result<Entry, Report>, Error> {
        Ok(match &test.plan {
            Plan::Skip(reason) => Err(Report::unchecked(Verdict::Skipped, reason.clone())),
            Plan::Conditional(condition) if test.model_check.is_some() => {
                let reason = format!("it has {condition}, so it is checked only when JUnit runs it");
                Err(Report::unchecked(Verdict::Skipped, reason))
            }
            Plan::Conditional(condition) => {
                let reason =
                    format!("{condition} is for JUnit to evaluate; add @ModelCheck, or pass --ignore-conditions");
                Err(Report::unchecked(Verdict::Unsupported, reason))
            }
            Plan::Refuse(reason) => Err(Report::unchecked(Verdict::Unsupported, reason.clone())),
            Plan::Run { harness, arguments } => {
                let (class, main) = self.linker.entry_point(Some(&format!("bogorvm.runtime.{harness}")))?;
                Ok(Entry { class, main, arguments: arguments.clone(), test: Some(test.name()) })
            }
        })
    }

    /// The tests, and a sentence for each part of the selection that found none.
    pub(crate) fn tests(&self, selection: &Selection) -> Result<(Vec<Test>, Vec<String>), Error> {
        bogorvm_junit::select(self.linker, selection)
    }

    pub(super) fn test_named(&self, name: &str) -> Result<Test, Error> {
        let selection = Selection { patterns: vec![name.to_owned()], ignores_conditions: true, ..Selection::default() };
        let found = self.tests(&selection)?.0.into_iter().find(|test| test.name() == name);
        found.ok_or_else(|| Error::NoSuchTest { name: name.to_owned(), candidates: Vec::new() })
    }

    pub(crate) fn check_test(&self, test: &Test, request: &mut Request) -> Result<Report, Error> {
        let mut report = match self.test_entry(test)? {
            Ok(entry) => {
                // A test that never ends does not pass.
                request.job.strategy.livelocks = true;
                let (mut report, results) = self.starting_at(entry).search(request)?;
                add_results(&mut report, &results);
                let untimed = "the test has to end, but JUnit's timeouts do not say how soon";
                report.assumptions.extend(test.has_timeout.then(|| untimed.to_owned()));
                report
            }
            Err(report) => report,
        };
        self.label(&mut report, test);
        Ok(report)
    }

    /// What JUnit itself throws, as for an expected exception that never came, is shown at the test's first line.
    pub(super) fn label(&self, report: &mut Report, test: &Test) {
        let entry = first_line(&self.inputs, test.method);
        let thrown = report.violation.as_mut().filter(|it| matches!(it.kind, Kind::Assertion(_) | Kind::Exception(_)));
        if let Some(thread) = thrown.and_then(|violation| violation.threads.first_mut())
            && thread.stack.iter().all(|frame| frame.library)
        {
            thread.stack.push(entry.clone());
        }
        (report.test, report.entry) = (Some(test.name()), Some(entry));
    }
}

fn add_results(report: &mut Report, results: &TestResults) {
    let never_passes = report.verdict == Verdict::Verified && !results.has_passed;
    let Some(abort) = &results.abort else {
        return report
            .assumptions
            .extend(never_passes.then(|| "Verify drops every run before the test's end".to_owned()));
    };
    if never_passes {
        (report.verdict, report.reason) =
            (Verdict::Skipped, Some(format!("an assumption fails on every schedule: {abort}")));
    } else {
        report.assumptions.push(format!("schedules on which the test gives up do not count: {abort}"));
    }
}
