//! Checks one scenario, and says whether the report accounts for all that HotSpot did.
//!
//! A check stops at its first deadlock, with only some of the outcomes. Such a scenario is checked again with its
//! watchdog, which turns each deadlock into an outcome. That also shows whether the checker hangs at the same
//! operations as HotSpot did. The checker reports a cycle of locks even so, and those scenarios are counted apart.

use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use super::hotspot::{Outputs, is_hang};
use super::source::Scenario;
use crate::support::{bogorvm, jdk, run};

/// The bound on states decides which scenarios are compared, so that load does not. That on time is a safeguard.
const BOUNDS: [&str; 4] = ["--max-states", "20000", "--time-limit", "20s"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Comparison {
    /// The checker verified the scenario, and has every real output.
    Verified,
    /// The checker reports a deadlock or livelock, and has every real output and hang.
    Hangs,
    /// It has them under `--spurious-wakeups`, whose absence the report had listed as an assumption.
    SpuriousWakeup,
    /// It lacks some, and lists the assumption that a property which the scenario sets comes too late for the JDK.
    LateProperty,
    /// A deadlock ended the search before it had shown every real output.
    CutShort,
    Incomplete,
    Unsupported,
}

pub fn compare(classes: &Path, scenario: &Scenario, real: &Outputs) -> Result<Comparison, String> {
    // A run that spins is no deadlock, and a check looks for livelocks only when asked.
    let livelocks = real.keys().any(|output| output.ends_with("SPIN")).then_some("--livelocks");
    let result = compare_under(livelocks.as_slice(), classes, scenario, real);
    if result.is_err() && scenario.observes_spurious_wakeups() && !real.keys().any(|output| is_hang(output)) {
        let retried = compare_under(&["--spurious-wakeups"], classes, scenario, real);
        if matches!(retried, Ok(Comparison::Verified | Comparison::Hangs)) {
            return Ok(Comparison::SpuriousWakeup);
        }
    }
    result
}

fn compare_under(flags: &[&str], classes: &Path, scenario: &Scenario, real: &Outputs) -> Result<Comparison, String> {
    let report = check(flags, classes, scenario, &[])?;
    match ending(&report)? {
        Ending::Verified => return missing(&report, real.iter()).map_or(Ok(Comparison::Verified), excuse(&report)),
        Ending::Undecided(comparison) => return Ok(comparison),
        Ending::Hangs => {}
    }
    // Where a spinning run stood when the harness gave up on it is a matter of chance.
    let settled = || real.iter().filter(|(output, _)| !output.ends_with("SPIN"));
    if missing(&report, settled()).is_none() {
        return Ok(Comparison::Hangs);
    }
    let watched = check(flags, classes, scenario, &["watchdog"])?;
    match ending(&watched)? {
        Ending::Verified => missing(&watched, settled()).map_or(Ok(Comparison::Hangs), excuse(&watched)),
        _ if missing(&watched, settled().filter(|(output, _)| !is_hang(output))).is_none() => Ok(Comparison::Hangs),
        Ending::Hangs | Ending::Undecided(_) => Ok(Comparison::CutShort),
    }
}

/// A gap in a proof is a failure, unless the proof lists that the common pool did not see the scenario's property.
fn excuse(report: &Value) -> impl FnOnce(String) -> Result<Comparison, String> {
    let mut assumptions = report["assumptions"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let is_listed = assumptions.any(|it| it.contains("before the program changes java.util.concurrent.ForkJoinPool"));
    move |gap| if is_listed { Ok(Comparison::LateProperty) } else { Err(gap) }
}

enum Ending {
    Verified,
    Hangs,
    Undecided(Comparison),
}

fn ending(report: &Value) -> Result<Ending, String> {
    match (report["verdict"].as_str(), report["violation"]["kind"].as_str()) {
        (Some("verified"), _) => Ok(Ending::Verified),
        (Some("violation"), Some("deadlock" | "livelock")) => Ok(Ending::Hangs),
        (Some("incomplete"), _) => Ok(Ending::Undecided(Comparison::Incomplete)),
        (Some("unsupported"), _) => Ok(Ending::Undecided(Comparison::Unsupported)),
        _ => {
            Err(format!("a scenario catches every exception, but the checker says {}", report["violation"]["summary"]))
        }
    }
}

/// Describes the real outputs that the report lacks, if there are any.
fn missing<'a>(report: &Value, real: impl Iterator<Item = (&'a String, &'a u64)>) -> Option<String> {
    // If other threads are stuck after main has printed, the watchdog adds a line that the harness has no part in.
    let outcomes = report["outcomes"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let outcomes: Vec<&str> = outcomes.map(|outcome| outcome.lines().next().unwrap_or("")).collect();
    let lacking = real.filter(|(output, _)| !outcomes.contains(&output.as_str()));
    let lacking: Vec<String> = lacking.map(|(output, runs)| format!("  {output} (in {runs} runs)")).collect();
    let (real, known) = (lacking.join("\n"), outcomes.join("\n  "));
    (!lacking.is_empty()).then(|| format!("HotSpot gave\n{real}\nbut the checker has only\n  {known}"))
}

fn check(flags: &[&str], classes: &Path, scenario: &Scenario, arguments: &[&str]) -> Result<Value, String> {
    let mut command = bogorvm();
    command.args(["check", "--outcomes", "--format", "json", "--races", "off", "--jobs", "1"]).args(BOUNDS).args(flags);
    command.arg("--jdk").arg(&jdk().home).arg("--main").arg(&scenario.class).arg(classes).arg("--").args(arguments);
    let done = run(&mut command, Duration::from_secs(300)).ok_or("the checker overran its time limit")?;
    serde_json::from_str(&done.stdout).map_err(|_| format!("the checker gave no report:\n{}", done.stderr))
}
