//! Checks one program with and without reduction, and says how the reports differ.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::ops::AddAssign;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::Command;

use bogorvm::{Heuristic, MemoryModel, Options, Program, Reduction, Search as Strategy};
use serde_json::Value;

use crate::differential::generate::Sample;
use crate::differential::memory;

/// Static reduction costs nearly as much as none, so it is tried on one seed in this many.
const STATIC_EVERY: u64 = 8;
/// Likewise for starting processes.
const SHARED_EVERY: u64 = 4;
/// Likewise for the Java memory model.
const WEAK_EVERY: u64 = 4;

/// Each seed tries one of these beside the default.
const STRATEGIES: [(&str, Strategy, Heuristic); 5] = [
    ("--search dfs", Strategy::Dfs, Heuristic::MostBlocked),
    ("--search bfs", Strategy::Bfs, Heuristic::MostBlocked),
    ("--search greedy", Strategy::Greedy, Heuristic::MostBlocked),
    ("--search astar", Strategy::Astar, Heuristic::MostBlocked),
    ("--search greedy --heuristic fewest-preemptions", Strategy::Greedy, Heuristic::FewestPreemptions),
];

pub enum Comparison {
    Verified(States),
    Violation(States),
    TooBig,
}

#[derive(Default)]
pub struct States {
    pub unreduced: u64,
    pub reduced: u64,
    pub static_only: u64,
    /// How many programs were also compared with real locks.
    pub with_real_locks: u64,
}

impl AddAssign for States {
    fn add_assign(&mut self, other: States) {
        self.unreduced += other.unreduced;
        self.reduced += other.reduced;
        self.static_only += other.static_only;
        self.with_real_locks += other.with_real_locks;
    }
}

pub fn compare(program: &Program, classes: &Path, sample: &Sample) -> Result<Comparison, String> {
    let unreduced = Search::run(program, sample, "--por none", |options| options.reduction = Reduction::None)?;
    let reduced = Search::run(program, sample, "--por full", |_| {})?;
    if unreduced.verdict() == "incomplete" {
        return Ok(Comparison::TooBig);
    }
    reduced.agrees_with(&unreduced)?;
    Search::run(program, sample, "--no-mixed", |options| options.mixed = false)?.agrees_with(&unreduced)?;
    Search::run(program, sample, "--jobs 2", |options| options.jobs = NonZero::new(2))?.agrees_with(&unreduced)?;
    let (flags, strategy, heuristic) = STRATEGIES[sample.seed as usize % STRATEGIES.len()];
    Search::run(program, sample, flags, |options| (options.search, options.heuristic) = (strategy, heuristic))?
        .agrees_with(&unreduced)?;
    let mut states = States { unreduced: unreduced.states(), reduced: reduced.states(), ..States::default() };
    if sample.seed.is_multiple_of(STATIC_EVERY) {
        let static_only =
            Search::run(program, sample, "--por static", |options| options.reduction = Reduction::Static)?;
        static_only.agrees_with(&unreduced)?;
        states.static_only = static_only.states();
    }
    if sample.seed % SHARED_EVERY == 1 {
        Search::by_processes(classes, sample)?.agrees_with(&unreduced)?;
    }
    if sample.seed % WEAK_EVERY == 2 {
        let configure = |options: &mut Options| options.spurious_wakeups = sample.spurious_wakeups;
        memory::compare(program, &sample.class, Reduction::None, configure)?;
    }
    // The JDK's conditions never wake spuriously, although the models may.
    if sample.has_modelled_locks && !sample.spurious_wakeups {
        let real = Search::run(program, sample, "--real-locks", |options| options.real_locks = true)?;
        if real.verdict() != "incomplete" {
            reduced.agrees_with(&real)?;
            states.with_real_locks = 1;
        }
    }
    Ok(if unreduced.verdict() == "verified" { Comparison::Verified(states) } else { Comparison::Violation(states) })
}

struct Search {
    /// The flags that repeat this search from the command line.
    flags: String,
    report: Value,
}

impl Search {
    fn run(
        program: &Program,
        sample: &Sample,
        flags: &str,
        apply: impl FnOnce(&mut Options),
    ) -> Result<Search, String> {
        let mut options = Options::default();
        options.main = Some(sample.class.clone());
        options.jobs = NonZero::new(1);
        options.memory_model = Some(MemoryModel::Sc);
        apply(&mut options);
        options.outcomes = true;
        options.max_states = Some(if options.real_locks { 50_000 } else { 400_000 });
        options.spurious_wakeups = sample.spurious_wakeups;
        let spurious = if sample.spurious_wakeups { " --spurious-wakeups" } else { "" };
        let flags = format!("`--outcomes --memory-model sc {flags}{spurious}`");

        // A panic would otherwise lose the seed that caused it.
        let report = catch_unwind(AssertUnwindSafe(|| program.check(&options)))
            .map_err(|_| format!("{flags} panicked"))?
            .map_err(|error| format!("{flags} failed: {error}"))?;
        let search = Search { flags, report: serde_json::to_value(report).expect("a report is JSON") };
        match search.verdict() {
            "verified" | "violation" | "incomplete" => Ok(search),
            _ => Err(search.describe()),
        }
    }

    fn by_processes(classes: &Path, sample: &Sample) -> Result<Search, String> {
        let spurious = if sample.spurious_wakeups { " --spurious-wakeups" } else { "" };
        let flags = format!("--outcomes --memory-model sc --search dfs --processes 2{spurious}");
        let mut command = Command::new(env!("CARGO_BIN_EXE_bogorvm"));
        command.arg("check").arg(classes).args(["--main", &sample.class, "--format", "json"]).args(flags.split(' '));
        let done = command.output().expect("the command starts");
        let report = serde_json::from_slice(&done.stdout);
        let report = report.map_err(|_| format!("`{flags}` failed: {}", String::from_utf8_lossy(&done.stderr)))?;
        Ok(Search { flags: format!("`{flags}`"), report })
    }

    fn agrees_with(&self, oracle: &Search) -> Result<(), String> {
        if self.verdict() != oracle.verdict() {
            return Err(format!("the verdicts differ\n  {}\n  {}", oracle.describe(), self.describe()));
        }
        // A violation ends the search early, and the two may stop at different ones.
        if self.verdict() == "violation" {
            return Ok(());
        }
        let differences = [
            ("outcomes", self.outcomes(), oracle.outcomes()),
            ("raced fields", self.raced_fields(), oracle.raced_fields()),
        ];
        for (what, ours, theirs) in differences {
            if ours != theirs {
                let (lost, invented) = (&theirs - &ours, &ours - &theirs);
                return Err(format!(
                    "the {what} differ\n  only {}: {lost:?}\n  only {}: {invented:?}",
                    oracle.flags, self.flags
                ));
            }
        }
        Ok(())
    }

    fn describe(&self) -> String {
        let detail = self.report.get("reason").or(self.report.get("violation")).map(Value::to_string);
        format!("{} says {} {}", self.flags, self.verdict(), detail.unwrap_or_default())
    }

    fn verdict(&self) -> &str {
        self.report["verdict"].as_str().expect("a report has a verdict")
    }

    fn states(&self) -> u64 {
        self.report["stats"]["states"].as_u64().expect("a report counts its states")
    }

    fn outcomes(&self) -> BTreeSet<&str> {
        let outcomes = self.report["outcomes"].as_array().expect("outcomes were asked for");
        outcomes.iter().map(|outcome| outcome.as_str().expect("an outcome is text")).collect()
    }

    fn raced_fields(&self) -> BTreeSet<&str> {
        let races = self.report["races"].as_array().expect("a report lists its races");
        races.iter().map(|race| race["field"].as_str().expect("a race names its field")).collect()
    }
}
