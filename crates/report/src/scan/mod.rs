//! The result of a scan: a row for each test, and the findings that the rows share.

mod baseline;
mod findings;
mod html;
mod text;

use std::io;
use std::path::Path;

pub use baseline::Baseline;
use bogorvm_base::escape::printable_json;
use bogorvm_engine::limit::Limit;
use bogorvm_options::MemoryModel;
pub use findings::{Finding, Symptom};
use serde::{Deserialize, Serialize};

use crate::junit::{self, Case};
use crate::{Report, Verdict, sarif};

/// The version of the layout of a scan's JSON report.
const FORMAT: u32 = 1;

/// In the order in which a reader should look at them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// Some schedules fail
    Bug,
    /// It fails only if a sleep or timeout of its own ends too early
    Flaky,
    /// No schedule that was tried passes
    Failing,
    /// A data race, in a test with any outcome
    Race,
    /// No failure was found, but not every schedule was covered
    Bounded,
    /// It needs something that has no model
    NotCheckable,
    #[value(skip)]
    Proved,
    #[value(skip)]
    SingleThreaded,
    #[value(skip)]
    Skipped,
}

impl Outcome {
    fn words(self) -> &'static str {
        match self {
            Outcome::Bug => "bug",
            Outcome::Flaky => "flaky",
            Outcome::Failing => "always fails",
            Outcome::Race => "data race",
            Outcome::Bounded => "covered up to a bound",
            Outcome::NotCheckable => "not checkable",
            Outcome::Proved => "proved",
            Outcome::SingleThreaded => "single-threaded",
            Outcome::Skipped => "skipped",
        }
    }

    /// Whether the same inputs need no second check.
    pub fn is_settled(self) -> bool {
        self >= Outcome::Proved
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Row {
    /// As `--test` takes it.
    pub test: String,
    /// What its framework calls it, if it is one invocation of several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invocation: Option<String>,
    pub outcome: Outcome,
    /// Why, in one sentence.
    pub detail: String,
    pub seconds: f64,
    /// It is taken from an earlier scan, since nothing that it uses has changed.
    pub unchanged: bool,
    /// The page of its failing schedule, from the scan's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
    /// What `check` would print.
    pub report: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub symptoms: Vec<Symptom>,
    /// More time could change its outcome.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub out_of_time: bool,
}

impl Row {
    /// For a test that has no report.
    pub fn unchecked(test: String, outcome: Outcome, detail: String) -> Row {
        let symptoms = vec![Symptom { outcome, name: test.clone(), sarif: None }];
        let (report, page, invocation) = (String::new(), None, None);
        Row {
            test,
            invocation,
            outcome,
            detail,
            seconds: 0.0,
            unchanged: false,
            page,
            report,
            symptoms,
            out_of_time: false,
        }
    }

    /// `failure` is what a violation comes to. SARIF's paths are relative to `root`.
    pub fn of(report: &Report, failure: Outcome, root: &Path) -> Row {
        let reason = report.reason.clone().unwrap_or_default();
        let (outcome, detail) = match report.verdict {
            Verdict::Violation => match &report.stall {
                Some(stall) => (failure, format!("{stall}, and then: {}", report.headline())),
                None => (failure, report.headline()),
            },
            Verdict::Verified if report.is_sequential => (Outcome::SingleThreaded, String::new()),
            Verdict::Verified => {
                let is_partial = report.memory_model == Some(MemoryModel::Sc);
                let model = is_partial.then(|| "under sequential consistency".to_owned());
                (Outcome::Proved, model.into_iter().chain(report.warnings.clone()).collect::<Vec<_>>().join("; "))
            }
            Verdict::Incomplete => {
                let covered = report.notes.iter().find(|note| note.starts_with("the search covered"));
                (Outcome::Bounded, covered.cloned().unwrap_or(reason))
            }
            Verdict::Unsupported => (Outcome::NotCheckable, reason),
            Verdict::Skipped => (Outcome::Skipped, reason),
        };
        Row {
            invocation: report.invocation.clone(),
            seconds: report.stats.seconds,
            report: if outcome == Outcome::SingleThreaded { String::new() } else { report.to_string() },
            symptoms: findings::symptoms(report, outcome, root),
            out_of_time: report.limit == Some(Limit::Time) || report.needs_more_time,
            ..Row::unchecked(report.test.clone().unwrap_or_default(), outcome, detail)
        }
    }

    /// Its name without the number of an invocation.
    pub fn method(&self) -> &str {
        without_number(&self.test)
    }
}

fn without_number(test: &str) -> &str {
    test.strip_suffix(']').and_then(|it| it.rsplit_once('[')).map_or(test, |(method, _)| method)
}

#[derive(Serialize)]
pub struct Scan {
    format: u32,
    pub findings: Vec<Finding>,
    #[serde(rename = "tests", serialize_with = "without_symptoms")]
    rows: Vec<Row>,
    seconds: f64,
}

/// The findings say the same, once.
fn without_symptoms<S: serde::Serializer>(rows: &[Row], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(rows.iter().map(|row| Row { symptoms: Vec::new(), ..row.clone() }))
}

impl Scan {
    /// A finding fails the scan if its outcome is one of `fail_on`, and the baseline does not accept it.
    pub fn new(mut rows: Vec<Row>, baseline: &Baseline, fail_on: &[Outcome], seconds: f64) -> Scan {
        rows.sort_by(|a, b| (a.method(), a.test.len(), &a.test).cmp(&(b.method(), b.test.len(), &b.test)));
        Scan { format: FORMAT, findings: findings::merged(&rows, baseline, fail_on), rows, seconds }
    }

    pub fn exit_status(&self) -> u8 {
        let failing = || self.findings.iter().filter(|finding| finding.fails).map(|finding| finding.outcome);
        match failing().min() {
            None => 0,
            Some(Outcome::Bounded | Outcome::NotCheckable) if failing().any(|it| it == Outcome::NotCheckable) => 4,
            Some(Outcome::Bounded) => 3,
            Some(_) => 1,
        }
    }

    pub fn to_json(&self) -> String {
        printable_json(&serde_json::to_string_pretty(self).expect("a scan is plain data")) + "\n"
    }

    /// Only what fails the scan is a failure. Whatever else has not passed is skipped.
    pub fn to_junit(&self) -> io::Result<Vec<u8>> {
        let cases = self.rows.iter().map(|row| {
            let (class, method) = row.test.split_once('#').unwrap_or((&row.test, "class"));
            let mark = match row.outcome {
                _ if self.findings.iter().any(|it| it.fails && it.tests.contains(&row.test)) => Some("failure"),
                Outcome::Proved | Outcome::SingleThreaded => None,
                _ => Some("skipped"),
            };
            let (kind, text) = (row.outcome.words(), row.report.clone());
            Case { class, method, seconds: row.seconds, mark, kind, message: format!("{kind}: {}", row.detail), text }
        });
        junit::document(&cases.collect::<Vec<_>>())
    }

    pub fn to_sarif(&self) -> serde_json::Value {
        let result = |finding: &Finding| {
            let mut result = finding.sarif.clone()?;
            result["level"] = if finding.fails { "error" } else { "warning" }.into();
            result["partialFingerprints"] = serde_json::json!({"finding/v1": finding.name});
            if finding.accepted {
                result["suppressions"] = serde_json::json!([{"kind": "external"}]);
            }
            Some(result)
        };
        sarif::document(self.findings.iter().filter_map(result).collect())
    }

    /// How many tests have each outcome, as in `2 proved, 1 bug`.
    fn totals(&self) -> String {
        let mut outcomes: Vec<Outcome> = self.rows.iter().map(|row| row.outcome).collect();
        outcomes.sort();
        let total = |same: &[Outcome]| match same[0] {
            Outcome::Bug => bogorvm_base::wording::count(same.len(), "bug"),
            Outcome::Failing if same.len() > 1 => format!("{} always fail", same.len()),
            outcome => format!("{} {}", same.len(), outcome.words()),
        };
        outcomes.chunk_by(|a, b| a == b).map(total).collect::<Vec<_>>().join(", ")
    }

    fn rows_by_outcome(&self) -> Vec<&Row> {
        let mut rows: Vec<&Row> = self.rows.iter().collect();
        rows.sort_by_key(|row| row.outcome);
        rows
    }
}

impl Row {
    /// One line for a table.
    fn remark(&self) -> String {
        let title = self.invocation.iter().map(|title| format!("{title}:"));
        let detail = self.detail.split_whitespace().map(str::to_owned);
        let time = match self.outcome {
            _ if self.unchanged => Some("(unchanged, so not checked again)".to_owned()),
            Outcome::Proved => Some(format!("({:.2} s)", self.seconds)),
            _ => None,
        };
        title.chain(detail).chain(time).collect::<Vec<_>>().join(" ")
    }
}
