//! A trace shows the cause of its failure, and little else.

use std::process::Command;

use crate::command::{bogorvm, classes, json, on};
use crate::differential::javac;
use crate::support::{self, Running};

const OWN: &str = "tests/command/programs/traces";

/// The words of each part are in one line of the report, and the lines come in this order.
fn assert_shows(program: &str, parts: &[&[&str]]) -> String {
    let text = on("check", program, &["--jobs", "1"]).stdout;
    let mut lines = text.lines();
    for words in parts {
        assert!(lines.any(|line| words.iter().all(|word| line.contains(word))), "no {words:?} in\n{text}");
    }
    text
}

#[test]
fn a_long_trace_folds_what_does_not_matter_and_marks_the_decisive_pair() {
    let program = format!("{OWN}/CauseInTheMiddle");
    let read: &[&str] = &["stock is 0", "<- this read goes out of date"];
    let text = assert_shows(
        &program,
        &[&["does not seem to depend on"], read, &["stock: 0 -> 1", "comes between"], &["stock: 1 -> 1"]],
    );
    assert!(text.lines().count() < 30, "{text}");
    let report = json(&on("check", &program, &["--format", "json"]));
    let rows = report["trace"].as_array().unwrap();
    assert!(rows.iter().filter(|row| row["folded"] == true).count() > 80);
    assert_eq!(Vec::from_iter(rows.iter().filter_map(|row| row["decisive"].as_str())), ["read", "write"]);
}

#[test]
fn a_write_inside_the_jdk_is_not_folded_if_the_failure_reads_it() {
    assert_shows(
        &format!("{OWN}/ChangedWhileIterating"),
        &[&["does not seem to depend on"], &["prices.put(3, 3)"], &["does not seem to depend on"]],
    );
}

#[test]
fn a_check_and_an_act_under_two_holds_of_a_lock_have_their_pair() {
    assert_shows("java-samples/Overdraft", &[&["balance is 100", "out of date"], &["100 -> 30", "comes between"]]);
}

#[test]
fn a_thread_that_only_runs_a_task_has_a_row() {
    assert_shows(
        &format!("{OWN}/AsyncStepMissing"),
        &[&["main", "submits task 1"], &["runs task 1"], &["isDone() gives true"]],
    );
    assert_shows(
        "tests/cases/concurrent/QuotePipelineBug",
        &[&[":19", "adds callback 1"], &["runs task 1"], &[":19", "runs callback 1"]],
    );
}

#[test]
fn threads_keep_their_names() {
    let text = assert_shows(&format!("{OWN}/NamedWorkers"), &[&["starts worker-1"], &["starts worker-2"]]);
    assert!(!text.contains("Thread#") && !text.contains("-> Thread"), "{text}");
}

#[test]
fn pools_speak_of_tasks_and_collections_of_calls() {
    assert_shows(
        "tests/cases/concurrent/PageRendererBug",
        &[&["waits for task", "which is still queued"], &["submits task 2"], &["runs task"]],
    );
    assert_shows(
        "tests/cases/concurrent/MetricsFlushBug",
        &[&["requests.sum() gives", "out of date"], &["requests.increment()"], &["requests.reset()"]],
    );
    assert_shows(
        "tests/cases/concurrent/QuotaRegistryBug",
        &[&["calls.get(", "gives null", "out of date"], &["calls.put(", "comes between"]],
    );
    assert_shows(&format!("{OWN}/FailedCasLooksLikeRead"), &[&["seats is 1, compareAndSet fails"]]);
}

#[test]
fn waiting_threads_say_what_holds_them_up() {
    assert_shows("tests/cases/concurrent/ChunkUploadBug", &[&["been started, but", "done nothing yet"]]);
    assert_shows(
        "tests/cases/time/StarvedPoolTimesOut",
        &[&["pool-1-thread-1 waits for task 2, which is still queued"]],
    );
    assert_shows(
        &format!("{OWN}/EndNeedsOwnMonitor"),
        &[&["Thread-0 has finished, but cannot end"], &["Thread-1 waits for the monitor of Thread-0"]],
    );
}

#[test]
fn a_row_in_a_library_leads_back_to_the_users_line() {
    let user = "public class User { public static void main(String[] args) throws Exception {
        var till = new shop.Till(); var cell = new kotlin.Cell();
        Thread other = new Thread(() -> { till.addOne(); cell.touch(); });
        other.start();
        till.add();
        other.join();
        assert till.total == 2; } }";
    let till = "package shop; public class Till { public int total; public void add() { total++; }
        public void addOne() { add(); } }";
    let cell = "package kotlin; public class Cell { int hidden; public void touch() { hidden++; } }";
    let (classes, sources) =
        (javac::compile([("User", user), ("Till", till), ("Cell", cell)].into_iter()), tempfile::tempdir().unwrap());
    std::fs::write(sources.path().join("User.java"), user).unwrap();
    let text = bogorvm(["check".as_ref(), classes.path(), "--source-path".as_ref(), sources.path()]).stdout;
    assert!(
        text.contains("in Till.add, from User.java:5")
            && text.contains("in add, from Till.java:2 in addOne, from User.java:3"),
        "{text}"
    );
    assert!(!text.contains("Cell.java") && !text.contains("hidden"), "{text}");
}

#[cfg(unix)]
#[test]
fn a_failure_is_announced_and_an_interrupt_ends_its_shortening() {
    let mut command = support::bogorvm();
    let mut check =
        Running::start(command.arg("check").arg(classes(&format!("{OWN}/ManyThreads"))).args(["--", "400"]));
    check.until("found a failing schedule");
    assert!(Command::new("sh").arg("-c").arg(format!("kill -INT {}", check.child.id())).status().unwrap().success());
    check.until("error: assertion failed");
    assert_eq!(check.status(), Some(1));
}
