use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::command::{classes, json, on};
use crate::support::{self, Finished};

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

/// Runs the command under a shell's `ulimit`.
fn capped(limit: &str, command: &str, input: &Path, flags: &str) -> Finished {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit {limit} && exec \"$@\""), "sh"]).arg(support::bogorvm().get_program());
    shell.arg(command).arg(input).args(flags.split_whitespace());
    support::run(&mut shell, Duration::from_secs(60)).expect("it ends within a minute")
}

/// The cap is on writable memory, and leaves room for the host's stacks and the heaps' untouched pages.
fn assert_ends_under_a_cap(command: &str, input: &Path, flags: &str, (status, words): (i32, &str)) {
    let jobs = if command == "check" { "--jobs 2" } else { "" };
    let done = capped("-d 350000", command, input, &format!("--memory-limit 48M {jobs} {flags}"));
    let report = if command == "check" { &done.stdout } else { &done.stderr };
    assert!(done.code == Some(status) && report.contains(words), "{command} {flags}: {report}{}", done.stderr);
}

const HEAP: (i32, &str) = (3, "heap outgrew");
const MEMORY: (i32, &str) = (3, "the memory limit was reached");
const THREADS: (i32, &str) = (3, "more than 2000 live threads");
const TIME: (i32, &str) = (3, "the time limit was reached");

#[test]
fn an_endless_program_meets_a_limit_of_ours_before_the_systems() {
    let program = classes(ENDLESS);
    for (flags, ending) in [
        ("-- hoard", HEAP),
        ("-- array", HEAP),
        ("-- recurse", (1, "StackOverflowError")),
        ("-- spawn", THREADS),
        ("--time-limit 50ms -- compute", TIME),
    ] {
        for (command, when) in [("check", ""), ("check", "late"), ("run", "late")] {
            assert_ends_under_a_cap(command, &program, &format!("{flags} {when}"), ending);
        }
    }
    for (command, flags, ending) in [
        ("check", "-- count", MEMORY),
        ("check", "-- relay", MEMORY),
        ("check", "-- overwrite", MEMORY),
        ("check", "-- stacks", MEMORY),
        ("check", "--outcomes -- print", (3, "printed more than")),
        ("check", "--outcomes -- print late", (3, "printed more than")),
        ("run", "-- stacks", MEMORY),
        ("run", "--time-limit 100ms -- relay", TIME),
        ("run", "--time-limit 100ms -- print", TIME),
    ] {
        assert_ends_under_a_cap(command, &program, flags, ending);
    }
}

#[test]
fn so_does_a_recursion_with_huge_frames() {
    let folder = tempfile::tempdir().unwrap();
    let (source, locals) =
        (folder.path().join("Wide.java"), Vec::from_iter((0..4000).map(|nth| format!("v{nth} = 0"))));
    let main = format!("public static void main(String[] args) {{ int {}; main(args); }}", locals.join(", "));
    std::fs::write(&source, format!("class Wide {{ {main} }}")).unwrap();
    assert_ends_under_a_cap("check", &support::compile(&[(&source, 17)])[0], "", MEMORY);
}

#[test]
fn so_does_an_endless_model() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("M.bir");
    for (body, ending) in [
        ("while true do x := x + 1; end", (3, "--memory-limit")),
        ("while true do a := new int[100000]; a[0] := 1; x := x + 1; end", HEAP),
        ("a := new int[2000000000];", HEAP),
        ("f();", (3, "2000 calls deep")),
        ("atomic while true do start Idle(); end end", (3, "incomplete")),
    ] {
        let rest = "long x; int[] a; function f() { f(); skip; } thread Idle() { choose when false do skip; end }";
        std::fs::write(&model, format!("system M {{ {rest} active thread T() {{ {body} }} }}")).unwrap();
        assert_ends_under_a_cap("check", &model, "", ending);
    }
}

#[test]
fn the_default_limit_follows_the_systems() {
    let program = classes(ENDLESS);
    for cap in ["-d 300000", "-v 700000"] {
        for (how, (status, words)) in [("hoard late", HEAP), ("stacks", MEMORY)] {
            let done = capped(cap, "check", &program, &format!("-- {how}"));
            assert!(done.code == Some(status) && done.stdout.contains(words), "{cap} {how}: {}", done.stderr);
        }
    }
}

#[test]
fn a_failure_after_a_long_step_is_shown_within_the_limits() {
    let program = classes("tests/command/programs/LongStep");
    for how in ["garbage", "events"] {
        assert_ends_under_a_cap("check", &program, &format!("-- {how}"), (1, "operations not shown"));
    }
}

#[test]
fn a_class_path_may_have_more_jars_than_a_shell_allows_open_files() {
    let folder = tempfile::tempdir().unwrap();
    for number in 0..500 {
        let file = std::fs::File::create(folder.path().join(format!("{number}.jar"))).unwrap();
        zip::ZipWriter::new(file).finish().unwrap();
    }
    let flags = format!("-cp {}/*", folder.path().display());
    let done = capped("-Sn 64", "check", &classes("java-samples/DeadlockFixed"), &flags);
    assert_eq!(done.code, Some(0), "{}", done.stderr);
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
