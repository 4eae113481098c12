//! `bogorvm.Linearizability`: its verdicts, its reports, and the JDK's methods that the reduction trusts.

mod brute_force;
mod jdk;

use std::path::Path;

use bogorvm::{Inputs, Options, Program, Report};
use serde_json::Value;

use crate::support;

fn open(source: &str) -> Program {
    let classes = support::compile(&[(&Path::new(support::ROOT).join("tests/linearizability").join(source), 17)]);
    Program::open(&Inputs { paths: classes, ..Inputs::default() }).unwrap()
}

fn check(program: &Program, case: &str) -> Report {
    let mut options = Options::default();
    options.arguments = vec![case.to_owned()];
    program.check(&options).unwrap()
}

fn json(report: &Report) -> Value {
    serde_json::to_value(report).unwrap()
}

#[test]
fn each_structure_has_its_verdict() {
    let program = open("Structures.java");
    let cases = [
        ("cached", "error: not linearizable: no order of the calls explains get(): 0"),
        ("atomic", "verified"),
        ("wrongSpecification", "no order of the calls explains poll(): "),
        ("exceptions", "explains next(): throws java.util.NoSuchElementException"),
        ("arraysAndBoxes", "verified"),
        ("oneConsumer", "verified"),
        ("twoConsumers", "error: not linearizable"),
        ("blocking", "verified"),
        ("lostWakeUp", "no order of the calls has take() wait for ever"),
        ("doesNotWait", "which would have to wait in every order"),
        ("threeThreads", "1 then 1+1+1"),
        ("secondCheck", "error: not linearizable"),
        ("released", "(stale)"),
        ("lockFree", "verified"),
        ("locked", "error: not lock-free: next() has to wait for another thread"),
        ("spinning", "note: the class is not lock-free"),
        ("spinningAlone", "note: the class is not obstruction-free"),
        ("yielding", "note: the class is not lock-free"),
        ("yieldingAlone", "verified"),
        ("napping", "note: the class is not lock-free"),
        ("nappingAlone", "note: the class is not obstruction-free"),
        ("backingOffAlone", "verified"),
        ("both", "note: the class is not lock-free"),
        ("lockFreeThenLocked", "verified"),
        ("polling", "verified"),
        ("inArray", "no order of the calls explains inArray(): [quiet]"),
        ("anonymous", "anonymous() gives one thread different results"),
        ("append", "changes its argument"),
        ("broken", "warning: broken() always throws java.lang.UnsupportedOperationException"),
        ("misspelt", "has no method that can be called as nxt()"),
    ];
    let faults = cases.into_iter().filter_map(|(case, expected)| {
        let text = check(&program, case).to_string();
        let holds = if expected == "verified" { text.starts_with("verified") } else { text.contains(expected) };
        (!holds).then(|| format!("{case}:\n{text}"))
    });
    let faults: Vec<String> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Each thread's calls could be put in one order with the other's, but not in one that respects real time.
#[test]
fn sequential_consistency_is_not_enough() {
    let report = check(&open("Structures.java"), "cached");
    let violation = &json(&report)["violation"];
    let calls = violation["history"].as_array().unwrap();
    let [.., write, read] = &calls[..] else { panic!("{violation}") };
    assert!(violation["kind"] == "linearizability" && calls.len() == 3, "{violation}");
    assert!(write["call"] == "set(1)" && write["result"] == "void" && write["end"].as_u64() < read["start"].as_u64());
    assert!(read["result"] == "0" && read["unexplained"] == true && read["thread"] != write["thread"]);
    assert!(report.to_string().contains("| get(): 0  <-- |") && report.to_string().contains("would get 1 from get()"));
}
