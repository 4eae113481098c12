//! Tells when several tests show the same fault.
//!
//! A finding's name holds no line number and no thread's name, so it outlasts edits and can stand in a baseline.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Baseline, Outcome, Row, without_number};
use crate::sarif::Log;
use crate::{Frame, Kind, Report, Violation};

/// A finding as one test shows it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Symptom {
    pub outcome: Outcome,
    pub name: String,
    pub sarif: Option<Value>,
}

#[derive(Serialize)]
pub struct Finding {
    pub outcome: Outcome,
    pub name: String,
    pub tests: Vec<String>,
    /// By the baseline.
    pub accepted: bool,
    /// It makes the scan's exit status other than 0.
    pub fails: bool,
    #[serde(skip)]
    pub(super) sarif: Option<Value>,
}

pub(super) fn symptoms(report: &Report, outcome: Outcome, root: &Path) -> Vec<Symptom> {
    let (log, test) = (Log { root }, without_number(report.test.as_deref().unwrap_or_default()));
    let name = match &report.violation {
        Some(violation) if outcome == Outcome::Bug => name_of(violation, report, test),
        _ => test.to_owned(),
    };
    let own = (!outcome.is_settled()).then(|| Symptom { outcome, name, sarif: log.outcome(report) });
    // A team can do nothing about a race within JUnit or Mockito.
    let races = report.races.iter().filter(|it| it.accesses.iter().any(|access| !access.at.library));
    let races = races.map(|it| Symptom { outcome: Outcome::Race, name: it.field.clone(), sarif: Some(log.race(it)) });
    own.into_iter().chain(races).collect()
}

fn name_of(violation: &Violation, report: &Report, test: &str) -> String {
    let method = |frame: &Frame| {
        // javac numbers the lambdas of a class, so those numbers change with any edit.
        let name = frame.method.strip_prefix("lambda$").and_then(|it| it.split('$').next()).unwrap_or(&frame.method);
        format!("{}.{name}", frame.class)
    };
    let class = test.split(['#', '$']).next().unwrap_or_default();
    let is_of_test = |frame: &&Frame| frame.class.split('$').next() == Some(class);
    let involved = violation.threads.iter().filter(|thread| thread.involved);
    let places: Vec<&Frame> = involved.filter_map(|it| it.stack.iter().find(|frame| !frame.library)).collect();
    // A test that waits for the threads that are stuck is no part of the fault.
    let under_test: BTreeSet<String> = places.iter().filter(|it| !is_of_test(it)).map(|it| method(it)).collect();
    let listed = |names: BTreeSet<String>| names.into_iter().collect::<Vec<_>>().join(" and ");
    let is_in_trace =
        |at: &Frame| report.trace.iter().any(|line| (&line.at.class, line.at.line) == (&at.class, at.line));
    let races = report.races.iter().filter(|race| race.accesses.iter().all(|access| is_in_trace(&access.at)));
    let fields: BTreeSet<String> = races.map(|race| race.field.clone()).collect();
    match &violation.kind {
        Kind::Exception(thrown) if !under_test.is_empty() => format!("{} in {}", thrown.exception, listed(under_test)),
        Kind::Assertion(_) | Kind::Exception(_) if !fields.is_empty() => format!("race on {}", listed(fields)),
        Kind::Assertion(_) | Kind::Exception(_) if let Some(shared) = contested(report, is_of_test) => {
            format!("race in {}", listed(shared.into_iter().map(method).collect()))
        }
        kind @ (Kind::Deadlock | Kind::Livelock { .. }) if !under_test.is_empty() => {
            format!("{} in {}", kind.name(), listed(under_test))
        }
        kind => format!("{} in {test}", kind.name()),
    }
}

/// The places in the code under test at which a thread gave way to another, and later went on.
fn contested(report: &Report, is_of_test: impl Fn(&&Frame) -> bool) -> Option<Vec<&Frame>> {
    let is_resumed = |(index, pair): &(usize, &[crate::TraceLine])| {
        let later = report.trace[index + 1..].iter().find(|line| line.thread == pair[0].thread);
        pair[0].thread != pair[1].thread && later.is_some_and(|line| line.at.method_name() == pair[0].at.method_name())
    };
    let stops = report.trace.windows(2).enumerate().filter(is_resumed).map(|(_, pair)| &pair[0].at);
    let stops: Vec<&Frame> = stops.filter(|at| !at.library && !is_of_test(at)).collect();
    (!stops.is_empty()).then_some(stops)
}

pub(super) fn merged(rows: &[Row], baseline: &Baseline, fail_on: &[Outcome]) -> Vec<Finding> {
    let mut findings = BTreeMap::new();
    for row in rows {
        // The table says all that there is to say of the others, unless they are to fail the scan.
        for it in row.symptoms.iter().filter(|it| it.outcome <= Outcome::Race || fail_on.contains(&it.outcome)) {
            let finding = findings.entry((it.outcome, &it.name)).or_insert_with(|| {
                let (name, sarif) = (it.name.clone(), it.sarif.clone());
                Finding { outcome: it.outcome, name, tests: Vec::new(), accepted: false, fails: false, sarif }
            });
            finding.tests.extend((finding.tests.last() != Some(&row.test)).then(|| row.test.clone()));
        }
    }
    let judged = |finding: Finding| {
        let accepted = baseline.accepts(&finding);
        Finding { accepted, fails: !accepted && fail_on.contains(&finding.outcome), ..finding }
    };
    findings.into_values().map(judged).collect()
}
