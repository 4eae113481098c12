//! Adds up the comparisons and decides whether the test passed.

use std::collections::BTreeMap;
use std::fmt;

use super::compare::Comparison;
use super::hotspot::{Outputs, is_hang};
use super::source::Scenario;

#[derive(Default)]
pub struct Tally {
    classes: BTreeMap<Comparison, Vec<String>>,
    failures: Vec<Failure>,
    runs: Vec<u64>,
    outputs: usize,
    hangs: usize,
}

struct Failure {
    name: String,
    cause: String,
    source: String,
}

impl Tally {
    pub fn record(&mut self, scenario: &Scenario, real: &Outputs, result: Result<Comparison, String>) {
        self.runs.push(real.values().sum());
        self.outputs += real.len();
        self.hangs += real.keys().filter(|output| is_hang(output)).count();
        let name = format!("{} ({})", scenario.class, scenario.family);
        match result {
            Ok(comparison) => self.classes.entry(comparison).or_default().push(name),
            Err(cause) => self.failures.push(Failure { name, cause, source: scenario.source.clone() }),
        }
    }

    pub fn assert_passed(mut self) {
        self.failures.sort_by_key(|failure| failure.source.len());
        for Failure { name, cause, source } in &self.failures {
            eprintln!("{name}: {cause}\n\n{source}");
        }
        let names: Vec<&str> = self.failures.iter().map(|failure| &*failure.name).collect();
        assert!(names.is_empty(), "these scenarios failed, shortest first: {}", names.join(", "));

        // A checker that gave up on everything would otherwise pass.
        let apart = [Comparison::LateProperty, Comparison::CutShort, Comparison::Incomplete, Comparison::Unsupported];
        let apart: usize = apart.iter().filter_map(|comparison| self.classes.get(comparison)).map(Vec::len).sum();
        assert!(apart <= 1 + self.runs.len() / 5, "over a fifth of the scenarios were not compared");
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Tally { classes, failures, runs, outputs, hangs } = self;
        let total: u64 = runs.iter().sum();
        let mut sorted = runs.clone();
        sorted.sort_unstable();
        let median = sorted.get(runs.len() / 2).unwrap_or(&0);
        write!(out, "{} scenarios: {total} real runs (median {median}), ", runs.len())?;
        writeln!(out, "{outputs} distinct outputs, {hangs} real hangs")?;
        for (comparison, names) in classes {
            let (meaning, is_listed) = match comparison {
                Comparison::Verified => ("compared, and verified", false),
                Comparison::Hangs => ("compared, with a deadlock or livelock", false),
                Comparison::SpuriousWakeup => ("compared under --spurious-wakeups", true),
                Comparison::LateProperty => ("set a pool property late, which the report lists", true),
                Comparison::CutShort => ("cut short by a deadlock", true),
                Comparison::Incomplete => ("incomplete", true),
                Comparison::Unsupported => ("unsupported", true),
            };
            let list = if is_listed { format!(": {}", names.join(", ")) } else { String::new() };
            writeln!(out, "{:6} {meaning}{list}", names.len())?;
        }
        write!(out, "{:6} failed", failures.len())
    }
}
