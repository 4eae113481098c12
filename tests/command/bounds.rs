use crate::{json, on};

const ENDLESS: &str = "tests/command/programs/Endless";

fn assert_incomplete(flags: &[&str], how: &str, reason: &str) {
    let done = on("check", ENDLESS, &[flags, &["--format", "json", "--", how]].concat());
    let report = json(&done);
    assert_eq!((done.code, &report["verdict"]), (Some(3), &"incomplete".into()), "{report}");
    assert!(report["reason"].as_str().unwrap().contains(reason), "{report}");
}

#[test]
fn states() {
    assert_incomplete(&["--max-states", "500"], "count", "--max-states");
}

#[test]
fn depth() {
    assert_incomplete(&["--max-depth", "40"], "count", "--max-depth");
}

#[test]
fn time() {
    assert_incomplete(&["--time-limit", "300ms"], "count", "--time-limit");
}

#[test]
fn time_before_any_thread_starts() {
    assert_incomplete(&["--time-limit", "300ms"], "compute", "--time-limit");
}

#[test]
fn memory() {
    assert_incomplete(&["--memory-limit", "100M"], "count", "--memory-limit");
}

#[test]
fn heap() {
    assert_incomplete(&["--memory-limit", "200M"], "hoard", "heap");
}

#[test]
fn threads() {
    assert_incomplete(&[], "spawn", "live threads");
}

#[test]
fn an_endless_loop_that_repeats_itself_is_verified() {
    assert_eq!(on("check", ENDLESS, &["--", "idle"]).code, Some(0));
}

#[test]
fn a_bound_that_is_not_reached_still_gives_a_proof() {
    assert_eq!(
        on("check", "java-samples/DeadlockFixed", &["--max-depth", "100", "--max-states", "1000"]).code,
        Some(0)
    );
}

#[test]
fn dropped_runs_are_no_way_out_of_a_polling_loop() {
    let done = on("check", "tests/command/programs/DroppedPolls", &[]);
    assert_eq!(done.code, Some(3), "{}", done.stdout);
    assert!(done.stdout.contains("the driver drops runs"), "{}", done.stdout);
}

#[test]
fn a_fair_cycle_that_reads_the_clock_is_not_verified() {
    let done = on("check", "tests/command/programs/TimedBackOff", &["--livelocks"]);
    assert_eq!(done.code, Some(3), "{}", done.stdout);
    assert!(done.stdout.contains("reads the clock"), "{}", done.stdout);
}
