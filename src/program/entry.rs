//! Where a check starts: a `main`, or the harness of a test.

use bogorvm_base::Error;
use bogorvm_base::wording::count;
use bogorvm_junit::{Plan, Runs, Selection, Test};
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
                let advice = "add junit-jupiter-engine to the class path, or pass --ignore-conditions";
                Err(Report::unchecked(
                    Verdict::Unsupported,
                    format!("{condition} is for JUnit's engine to evaluate; {advice}"),
                ))
            }
            Plan::Refuse(reason) => Err(Report::unchecked(Verdict::Unsupported, reason.clone())),
            Plan::Script { words, .. } => Ok(self.harness("bogorvm.runtime.Jupiter", words.clone(), test)?),
            Plan::Run(launch) => {
                Ok(self.harness(&format!("bogorvm.runtime.tests.{}", launch.harness), launch.words(), test)?)
            }
        })
    }

    pub(super) fn harness(&self, class: &str, arguments: Vec<String>, test: &Test) -> Result<Entry, Error> {
        let (class, main) = self.linker.entry_point(Some(class))?;
        Ok(Entry { class, main, arguments, test: Some(test.name()) })
    }

    /// One test for each invocation of a parameterized one, which takes a run to find out. Any other comes back as it is.
    pub(crate) fn invocations(&self, test: Test, options: &Options) -> Result<Vec<Test>, Error> {
        let listed = match self.test_entry(&test)? {
            Ok(entry) if matches!(&test.plan, Plan::Run(launch) if launch.runs == Runs::Each) => {
                self.starting_at(entry).invocations(&Request::new(options))?
            }
            _ if test.wanted.is_empty() => return Ok(vec![test]),
            _ => Ok(Vec::new()),
        };
        let listed = match listed {
            Ok(listed) => listed,
            Err(report) if report.verdict == Verdict::Unsupported && report.stack.iter().all(|it| it.library) => {
                return Ok(vec![Test { plan: Plan::Refuse(report.reason.unwrap_or_default()), ..test }]);
            }
            Err(_) => Vec::new(),
        };
        if let Some(number) = test.wanted.iter().find(|&&number| number == 0 || number > listed.len()) {
            let (name, has) = (test.name(), count(listed.len(), "invocation"));
            return Err(Error::Usage(format!("there is no {name}[{number}], since {name} has {has}")));
        }
        // A check of the whole method shows what has gone wrong in the listing.
        if listed.is_empty() || matches!(&listed[..], [only] if only.title == test.method.def.name) {
            return Ok(vec![test.whole()]);
        }
        // Another schedule may make more invocations than the listing did, so the last one takes in all that follow it.
        let last = listed.len();
        let runs = |number, key| if number == last { Runs::After(last - 1) } else { Runs::One(key) };
        let wanted = (1..).zip(listed).filter(|(number, _)| test.wanted.is_empty() || test.wanted.contains(number));
        Ok(wanted
            .map(|(number, it)| Test { invocation: Some((number, it.title)), ..test.running(runs(number, it.key)) })
            .collect())
    }

    /// The tests, and a sentence for each part of the selection that found none.
    pub(crate) fn tests(&self, selection: &Selection) -> Result<(Vec<Test>, Vec<String>), Error> {
        bogorvm_junit::select(self.linker, selection)
    }

    pub(super) fn test_named(&self, name: &str, options: &Options) -> Result<Test, Error> {
        let (patterns, properties) = (vec![name.to_owned()], options.properties.clone());
        let mut tests = Vec::new();
        for test in self.tests(&Selection { patterns, properties, ignores_conditions: true, ..Selection::default() })?.0
        {
            tests.extend(self.invocations(test, options)?);
        }
        let found = tests.into_iter().find(|test| test.name() == name);
        found.ok_or_else(|| Error::NoSuchTest { name: name.to_owned(), candidates: Vec::new() })
    }

    pub(crate) fn check_test(&self, test: &Test, request: &mut Request) -> Result<Report, Error> {
        let mut report = match self.test_entry(test)? {
            Ok(entry) => {
                // A test that never ends does not pass.
                request.job.strategy.livelocks = true;
                let (mut report, results) = self.starting_at(entry).search(request)?;
                add_results(&mut report, &results);
                let untimed = "the test has to end, but its framework's timeouts do not say how soon";
                let has_timeout = matches!(test.plan, Plan::Script { has_timeout: true, .. });
                report.assumptions.extend(has_timeout.then(|| untimed.to_owned()));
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
        report.invocation = test.invocation.as_ref().map(|(_, title)| title.clone());
    }
}

fn add_results(report: &mut Report, results: &TestResults) {
    report.is_sequential = !results.has_branched;
    report.warnings.extend(results.warnings.iter().cloned());
    let never_passes = report.verdict == Verdict::Verified && !results.has_passed;
    let Some(abort) = &results.abort else {
        return report
            .assumptions
            .extend(never_passes.then(|| "Verify drops every run before the test's end".to_owned()));
    };
    if never_passes {
        // A test that its framework skips has not got as far as an assumption.
        let is_skipped = ["JUnit ", "TestNG "].iter().any(|framework| abort.starts_with(framework));
        let reason = if is_skipped { abort.clone() } else { format!("an assumption fails on every schedule: {abort}") };
        (report.verdict, report.reason) = (Verdict::Skipped, Some(reason));
    } else {
        report.assumptions.push(format!("schedules on which the test gives up do not count: {abort}"));
    }
}
