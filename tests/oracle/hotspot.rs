//! Compiles scenarios, and collects what they do on the real JVM. `Harness.java` is the other half.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use super::source::Scenario;
use super::table::Isolation;
use crate::support::{jdk, run};

/// The harness ends by itself, even after a hang. This only keeps a fault in it from stopping the tests for ever.
const LIMIT: Duration = Duration::from_secs(3600);
/// A process costs about as much as this many runs in a shared JVM.
const RUNS_PER_PROCESS: u64 = 200;

/// The machine that the checker shows to a program, and a JVM that starts and collects quickly.
const JVM_FLAGS: [&str; 10] = [
    "-XX:ActiveProcessorCount=2",
    "-Duser.timezone=UTC",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Dfile.encoding=UTF-8",
    "-ea",
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Xmx256m",
];

/// How many runs gave each output.
pub type Outputs = BTreeMap<String, u64>;

/// Whether this is the output of a run that never ended.
pub fn is_hang(output: &str) -> bool {
    output.ends_with("HANG") || output.ends_with("SPIN")
}

/// Gives a folder with the classes of the scenarios and of the harness.
pub fn compile(scenarios: &[Scenario]) -> TempDir {
    let folder = TempDir::new().unwrap();
    let mut javac = jdk().tool("javac");
    javac.current_dir(&folder).args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-g", "-proc:none", "-nowarn"]);
    // Linking a concatenation's call site would cost a short process more than all else that it does.
    javac.arg("-XDstringConcat=inline");
    let sources = scenarios.iter().map(|scenario| (&*scenario.class, &*scenario.source));
    for (class, source) in sources.chain([("Harness", include_str!("Harness.java"))]) {
        let file = format!("{class}.java");
        fs::write(folder.path().join(&file), source).unwrap();
        javac.arg(file);
    }
    output_of(&mut javac);
    folder
}

pub fn observe(classes: &Path, scenarios: &[Scenario], runs: u64) -> Vec<Outputs> {
    let mut outputs = vec![Outputs::new(); scenarios.len()];
    for (scenario, outputs) in scenarios.iter().zip(&mut outputs) {
        if scenario.isolation == Isolation::Process {
            for _ in 0..runs.div_ceil(RUNS_PER_PROCESS) {
                let output = output_of(harness(classes, &[]).arg("once").arg(argument(scenario)));
                *outputs.entry(output.clone()).or_default() += 1;
                if is_hang(&output) {
                    break;
                }
            }
        }
    }
    // The harness halts at a hang, and is started again for the scenarios that it did not reach.
    loop {
        let left = scenarios.iter().zip(&outputs).filter(|(_, outputs)| outputs.is_empty());
        let left: Vec<String> = left.map(|(scenario, _)| argument(scenario)).collect();
        if left.is_empty() {
            return outputs;
        }
        let printed = output_of(harness(classes, &[]).arg("repeat").arg(runs.to_string()).args(left));
        assert!(!printed.is_empty(), "the harness ran no scenario");
        for line in printed.lines() {
            let [class, count, output] = line.splitn(3, '\t').collect::<Vec<_>>()[..] else {
                panic!("not a line of the harness: {line}")
            };
            let index = scenarios.iter().position(|scenario| scenario.class == class).expect(line);
            outputs[index].insert(output.to_owned(), count.parse().expect(line));
        }
    }
}

/// The JVM's log of the classes that it loads while it runs each scenario once, with the harness's lines among it.
pub fn class_log(classes: &Path, scenarios: &[Scenario]) -> String {
    output_of(harness(classes, &["-Xlog:class+load"]).args(["repeat", "1"]).args(scenarios.iter().map(argument)))
}

fn harness(classes: &Path, flags: &[&str]) -> Command {
    let mut java = jdk().tool("java");
    java.args(JVM_FLAGS).args(flags).arg("-cp").arg(classes).arg("Harness");
    java
}

fn argument(scenario: &Scenario) -> String {
    let parks = if scenario.observes_parking() { "" } else { "+parks" };
    let isolation = match scenario.isolation {
        Isolation::Object | Isolation::Threads if scenario.observes_states() => "+warm".to_owned(),
        Isolation::Object => format!("+reuse{}", scenario.threads),
        Isolation::Loader => "+loader".to_owned(),
        Isolation::Threads | Isolation::Process => String::new(),
    };
    format!("{}{parks}{isolation}", scenario.class)
}

fn output_of(command: &mut Command) -> String {
    let done = run(command, LIMIT).unwrap_or_else(|| panic!("{command:?} did not end"));
    assert_eq!(done.code, Some(0), "{command:?} failed:\n{}", done.stderr);
    done.stdout
}
