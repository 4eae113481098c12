//! Tests of the sizes that people write are proved in few states, and reports say what to do when one is not.

use serde_json::Value;

use crate::command::{json, on};

fn check(program: &str, flags: &[&str]) -> Value {
    json(&on("check", program, &[&["--format", "json", "--jobs", "1"], flags].concat()))
}

fn notes(report: &Value) -> String {
    report["notes"].to_string()
}

/// Each with about twice the states that it takes.
const PROVED: [(&str, &str); 17] = [
    ("AtomicTally", "200"),
    ("BankTransfers", "200"),
    ("BarrierRounds", "1000"),
    ("FutureChain", "150000"),
    ("Heartbeat", "30000"),
    ("Listeners", "200000"),
    ("LockedTally", "200"),
    ("MapFill", "200"),
    ("OwnStripes", "8000"),
    ("ParallelStream", "30000"),
    ("ParkedCaller", "300"),
    ("Pipeline", "200000"),
    ("PollUntil", "15000"),
    ("PoolCounter", "3000"),
    ("ReadMostly", "15000"),
    ("StartGate", "50000"),
    ("WordCount", "1000"),
];

#[test]
fn a_lone_thread_stops_ever_less_often_as_the_state_grows() {
    let states =
        |items| check("benchmarks/threads/SafeFill", &["--", items, "blocking"])["stats"]["states"].as_u64().unwrap();
    let (few, many) = (states("2000"), states("20000"));
    assert!(many < 2 * few, "{few} and {many}");
}

#[test]
fn ordinary_tests_are_proved() {
    for (name, states) in PROVED {
        let report = check(&format!("benchmarks/everyday/{name}"), &["--max-states", states]);
        assert_eq!(report["verdict"], "verified", "{name}");
    }
}

#[test]
fn their_bugs_are_found() {
    for name in PROVED.map(|(name, _)| name).into_iter().chain(["Throttle", "UniqueIds"]) {
        assert_eq!(check(&format!("benchmarks/everyday/{name}"), &["--", "bug"])["verdict"], "violation", "{name}");
    }
}

#[test]
fn a_trace_has_a_line_for_a_call_that_only_reads() {
    let report = check("tests/command/programs/CheckThenPut", &[]);
    let lines = report["trace"].as_array().unwrap();
    assert_eq!(lines.iter().filter(|it| it["source"].to_string().contains("containsKey")).count(), 2, "{report}");
}

#[test]
fn alike_threads_are_sorted_under_livelocks_and_among_processes() {
    for flags in [&["--livelocks"][..], &["--processes", "2"]] {
        let report = check("benchmarks/everyday/BarrierRounds", &[flags, &["--max-states", "1000"]].concat());
        assert_eq!(report["verdict"], "verified", "{flags:?}");
    }
}

#[test]
fn atomic_calls_are_listed_and_can_be_turned_off() {
    let [trusting, plain] = [&[][..], &["--no-atomic-calls", "--max-states", "5000"]]
        .map(|it| check("benchmarks/everyday/PoolCounter", it));
    assert!(trusting["assumptions"].to_string().contains("--no-atomic-calls"));
    assert!(plain["verdict"] == "incomplete" && !plain["assumptions"].to_string().contains("--no-atomic-calls"));
}

#[test]
fn an_incomplete_search_says_what_it_has_covered() {
    let report = check("tests/command/programs/WideRace", &["--max-states", "400000"]);
    let notes = notes(&report);
    assert!(notes.contains("every schedule with") && notes.contains("random runs to the end"), "{notes}");
    assert!(notes.contains("a higher --max-states"), "{notes}");
}

#[test]
fn a_bound_is_not_recommended_to_whoever_has_passed_it() {
    assert!(
        notes(&check("tests/command/programs/WideRace", &["--preemptions", "0"])).contains("--preemptions 1 covers")
    );
}

#[test]
fn a_counter_without_a_bound_is_named() {
    let report = check("tests/command/programs/EndlessTicker", &["--max-states", "30000"]);
    assert!(report["verdict"] == "incomplete" && notes(&report).contains("EndlessTicker.ticks took"), "{report}");
}

#[test]
fn a_failure_that_needs_a_stall_says_whose_and_how_long() {
    let notes = notes(&check("tests/cases/time/SleepThenAssertFlaky", &[]));
    assert!(notes.contains("needs a stall") && notes.contains("Thread-0") && notes.contains("200ms"), "{notes}");
}

#[test]
fn a_failure_that_needs_none_is_shown_without() {
    assert_eq!(check("benchmarks/everyday/PollUntil", &["--", "bug"]).get("notes"), None);
}

#[test]
fn patience_is_listed_where_it_matters_and_can_be_endless() {
    assert!(check("tests/cases/time/LongSleep", &[])["assumptions"].to_string().contains("--patience"));
    assert_eq!(check("tests/cases/time/LongSleep", &["--patience", "forever"])["verdict"], "violation");
    assert!(!check("benchmarks/everyday/WordCount", &[])["assumptions"].to_string().contains("--patience"));
}

#[test]
fn a_report_says_why_the_real_locks_ran() {
    assert!(notes(&check("tests/command/programs/AsksForQueue", &[])).contains("ReentrantLock.hasQueuedThreads"));
    assert!(!notes(&check("benchmarks/everyday/ParkedCaller", &[])).contains("locks"));
}
