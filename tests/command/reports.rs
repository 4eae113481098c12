use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use crate::command::{bogorvm, classes, json, on, support};

const DEADLOCK: &str = "java-samples/Deadlock";

/// The text report, without the line that holds its timing.
fn text(program: &str, flags: &[&str], status: i32) -> String {
    let done = on("check", program, flags);
    assert_eq!(done.code, Some(status), "{}{}", done.stdout, done.stderr);
    done.stdout.lines().filter(|line| !line.contains(" transitions in ")).collect::<Vec<_>>().join("\n")
}

fn deadlock_jar(folder: &Path) -> std::path::PathBuf {
    let jar = folder.join("Dead lock é.jar");
    let mut tool = support::jdk().tool("jar");
    tool.arg("--create")
        .arg("--file")
        .arg(&jar)
        .args(["--main-class", "Deadlock", "-C"])
        .arg(classes(DEADLOCK))
        .arg(".");
    assert!(tool.status().unwrap().success());
    jar
}

#[test]
fn deadlock() {
    insta::assert_snapshot!(text(DEADLOCK, &[], 1));
}

#[test]
fn verified() {
    insta::assert_snapshot!(text("tests/cases/soundness/StoreBuffering", &["--outcomes", "--memory-model", "sc"], 0));
}

#[test]
fn lost_notification() {
    insta::assert_snapshot!(text("tests/cases/monitors/AuditWriterBug", &[], 1));
}

#[test]
fn failed_assertion() {
    insta::assert_snapshot!(text("tests/cases/monitors/StartupGateBug", &["--spurious-wakeups"], 1));
}

#[test]
fn race() {
    insta::assert_snapshot!(text("tests/cases/monitors/LazySettingsBug", &["--races", "error"], 1));
}

#[test]
fn class_initialisation_deadlock() {
    insta::assert_snapshot!(text("tests/cases/soundness/ClassInitCycle", &[], 1));
}

#[test]
fn lock_cycle() {
    insta::assert_snapshot!(text("tests/cases/reported/WalletPaymentCycle", &[], 1));
}

#[test]
fn a_cycle_of_real_locks_beside_a_poller_names_their_holders() {
    let report = text("tests/cases/fidelity/ProbedLockCycle", &[], 1);
    assert!(report.starts_with("error: deadlock: 2 threads wait for each other"), "{report}");
    assert!(report.contains("Thread-0 holds a and waits in b.lock()"), "{report}");
    let report = text("tests/cases/fidelity/WriteLockCycleBesideTicker", &["--real-locks"], 1);
    assert!(report.starts_with("error: deadlock: 2 threads wait for each other"), "{report}");
    assert!(report.contains("Thread-0 holds from for reading and waits"), "{report}");
}

#[test]
fn a_poller_is_not_counted_among_the_threads_that_wait() {
    let report = text("tests/cases/fidelity/StampedCycleBesidePoller", &[], 1);
    assert!(report.starts_with("error: deadlock: 2 threads wait for ever"), "{report}");
}

#[test]
fn a_deadlock_in_a_pool_speaks_of_futures() {
    let report = text("tests/cases/concurrent/PageRendererBug", &[], 1);
    assert!(report.contains("header.get()") && !report.contains("park"), "{report}");
}

#[test]
fn bir() {
    let classes = classes(DEADLOCK);
    let done = bogorvm([OsStr::new("bir"), classes.as_os_str(), OsStr::new("--class"), OsStr::new("Process1")]);
    assert_eq!(done.code, Some(0), "{}", done.stderr);
    // What follows differs with the compiler's order of constants.
    insta::assert_snapshot!(done.stdout.split("ATTRIBUTES = ").next().unwrap());
}

#[test]
fn json_has_the_documented_fields() {
    let report = json(&on("check", DEADLOCK, &["--format", "json"]));
    assert_eq!((&report["format"], &report["verdict"]), (&1.into(), &"violation".into()));
    let violation = &report["violation"];
    assert_eq!((&violation["kind"], &violation["preemptions"]), (&"deadlock".into(), &1.into()));
    assert_eq!(violation["threads"][0]["name"], "Thread-0");
    let frame = &violation["threads"][0]["stack"][0];
    let fields = ["class", "method", "file", "line"].map(|name| frame[name].to_string());
    assert_eq!(fields, ["\"Process1\"", "\"run\"", "\"Deadlock.java\"", "29"]);
    assert_eq!(report["races"][0]["field"], "Deadlock.state");
    assert_eq!(report["assumptions"], serde_json::json!([]));
    assert_eq!(report["trace"].as_array().unwrap().len(), 6);
    assert!(report["stats"]["seconds"].is_f64());
}

#[test]
fn a_huge_message_is_whole_only_in_json() {
    let text = on("check", "tests/command/programs/Verbose", &[]).stdout;
    assert!(text.len() < 50_000 && text.contains("980000 more bytes"), "{}", text.len());
    assert!(on("check", "tests/command/programs/Verbose", &["--format", "json"]).stdout.len() > 1_000_000);
}

#[test]
fn a_proof_says_if_more_processors_would_run_more_tasks() {
    let assumes = |processors| {
        let done = on("check", "tests/command/programs/Verbose", &["--processors", processors, "--", "pool"]);
        assert_eq!(done.code, Some(0), "{}", done.stdout);
        done.stdout.contains("--processors")
    };
    assert!(assumes("2") && !assumes("3"));
}

#[test]
fn a_source_with_an_accent_compiles_in_any_locale() {
    let folder = tempfile::Builder::new().prefix("café").tempdir().unwrap();
    let source = folder.path().join("Empty.java");
    std::fs::write(&source, "class Empty { public static void main(String[] args) { } }").unwrap();
    let done = crate::support::bogorvm().env("LC_ALL", "C").arg("check").arg(source).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
}

#[test]
fn races_can_be_left_out() {
    assert_eq!(json(&on("check", DEADLOCK, &["--format", "json", "--races", "off"]))["races"], serde_json::json!([]));
}

#[test]
fn a_race_inside_a_collection_is_shown_at_the_callers_line() {
    let report = text("tests/command/programs/SharedList", &[], 0);
    assert!(
        report.contains("java.util.ArrayList.size") && report.contains("SharedList.java:8 and SharedList.java:10"),
        "{report}"
    );
}

#[test]
fn state_counts_are_pinned() {
    for (program, states) in [("java-samples/DeadlockFixed", 7), ("tests/cases/soundness/PetersonSpin", 185)] {
        assert_eq!(json(&on("check", program, &["--format", "json"]))["stats"]["states"], states, "{program}");
    }
}

#[test]
fn the_profile_ranks_the_racing_line_first() {
    let report = json(&on("check", "tests/cases/soundness/LostUpdateArrayElement", &["--format", "json", "--profile"]));
    assert_eq!(report["profile"]["sites"][0]["source"].as_str().unwrap().trim(), "cells[1]++;");
    assert_eq!(report["profile"]["fields"][0]["field"], "int[]");
}

#[test]
fn a_jar_is_checked_by_its_manifest_with_a_jdk_that_has_no_programs() {
    let folder = tempfile::tempdir().unwrap();
    let jdk = folder.path().join("jdk");
    fs::create_dir_all(jdk.join("lib")).unwrap();
    for file in ["release", "lib/modules"] {
        fs::copy(support::jdk().home.join(file), jdk.join(file)).unwrap();
    }
    let mut command = support::bogorvm();
    command.env_clear().arg("check").arg(deadlock_jar(folder.path())).arg("--jdk").arg(jdk);
    let done = support::run(&mut command, std::time::Duration::from_secs(60)).unwrap();
    assert_eq!(done.code, Some(1), "{}", done.stderr);
    assert!(done.stdout.contains("--> Deadlock.java:29 in Process1.run"), "{}", done.stdout);
}

#[test]
fn classes_without_lines_or_sources_still_give_a_trace() {
    let folder = tempfile::tempdir().unwrap();
    let source = Path::new(support::ROOT).join("java-samples/Deadlock.java");
    assert!(
        support::jdk().tool("javac").args(["-g:none", "-d"]).arg(folder.path()).arg(source).status().unwrap().success()
    );
    insta::assert_snapshot!(bogorvm([OsStr::new("check"), folder.path().as_os_str()]).stdout);
}

#[test]
fn a_source_file_is_compiled_and_quoted() {
    let done = bogorvm([OsStr::new("check"), Path::new(support::ROOT).join("java-samples/Deadlock.java").as_os_str()]);
    assert_eq!(done.stdout.trim_end(), text(DEADLOCK, &[], 1));
}

#[test]
fn the_programs_text_cannot_steer_a_terminal() {
    const STEERING: &str = "\u{1b}[2J\u{9b}\u{202e}\u{7f}";
    let source = r#"class Loud {
        static Object seen_PLACEHOLDER;
        static class Fault_PLACEHOLDER extends Error { Fault_PLACEHOLDER() { super("@", new Error("@")); } }
        public static void main(String[] args) {
            new Thread(() -> {
                System.out.println(seen_PLACEHOLDER = "@");
                if (args[0].equals("throw")) throw new Fault_PLACEHOLDER();
                if (args[0].equals("file")) new java.io.File("@").delete();
                if (args[0].equals("process")) ProcessHandle.of("@".length());
                if (args[0].equals("stuck")) java.util.concurrent.locks.LockSupport.park();
            }, "@").start();
            if (args[0].equals("race")) seen_PLACEHOLDER = null;
        }
    }"#;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("Loud.java");
    fs::write(&file, source.replace('@', STEERING)).unwrap();
    // javac drops such characters from names, so they go into its output.
    let (placeholder, name) = ("PLACEHOLDER", "\u{1b}]0\u{9b}\u{202e}\u{7f}12");
    for class in fs::read_dir(support::compile(&[(&file, 17)]).remove(0)).unwrap().map(Result::unwrap) {
        let mut bytes = fs::read(class.path()).unwrap();
        while let Some(at) = bytes.windows(name.len()).position(|window| window == placeholder.as_bytes()) {
            bytes[at..][..name.len()].copy_from_slice(name.as_bytes());
        }
        fs::write(folder.path().join(class.file_name().to_str().unwrap().replace(placeholder, name)), bytes).unwrap();
    }
    let shown = |words: &str, status: i32| {
        let mut command = support::bogorvm();
        command.current_dir(&folder).args(words.split(' '));
        let done = support::run(&mut command, std::time::Duration::from_secs(60)).unwrap();
        let text = if words.starts_with("run") { done.stderr } else { done.stdout + &done.stderr };
        let is_inert = !text.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{7f}']);
        assert!(done.code == Some(status) && is_inert && text.contains("202e"), "{words}: {text:?}");
        text
    };
    for (how, status) in [("throw", 1), ("stuck", 1), ("file", 0), ("process", 4), ("race", 0)] {
        for format in ["text", "json"] {
            shown(&format!("check . --outcomes --profile --format {format} -- {how}"), status);
        }
    }
    let report: serde_json::Value = serde_json::from_str(&shown("check . --format json -- throw", 1)).unwrap();
    assert_eq!(report["violation"]["message"], STEERING);
    shown("run . -- stuck", 1);
    shown("bir .", 0);
    shown(&format!("check . --main {name}"), 2);
}

#[test]
fn an_exit_status_other_than_zero_is_a_violation() {
    let check = |how| json(&on("check", "tests/command/programs/Endings", &["--format", "json", "--", how]));
    assert_eq!(check("exit0")["verdict"], "verified");
    let violation = &check("exit7")["violation"];
    assert_eq!((&violation["kind"], &violation["status"]), (&"exit".into(), &7.into()));
}

#[test]
fn shutdown_hooks_run() {
    let report =
        json(&on("check", "tests/command/programs/Endings", &["--format", "json", "--outcomes", "--", "hook"]));
    assert_eq!(report["outcomes"], serde_json::json!(["worker\nhook\n"]));
}

#[test]
fn a_native_without_a_model_cannot_be_caught() {
    let done = on("check", "tests/command/programs/Endings", &["--format", "json", "--", "native"]);
    let report = json(&done);
    assert_eq!((done.code, &report["verdict"]), (Some(4), &"unsupported".into()));
    assert!(report["reason"].as_str().unwrap().contains("Endings.outside"), "{report}");
    assert_eq!(report["stack"][0]["method"], "main");
}

#[test]
fn run_has_the_programs_output_and_status() {
    let run = |how| on("run", "tests/command/programs/Endings", &["-Dgreeting=hello", "--", how]);
    let done = run("exit7");
    assert_eq!((done.code, done.stdout.as_str()), (Some(7), "hello\n"));
    let done = run("escape");
    assert_eq!(done.code, Some(1));
    assert!(done.stderr.starts_with("Exception in thread \"main\" java.lang.IllegalStateException"), "{}", done.stderr);
    let done = run("stuck");
    assert_eq!(done.code, Some(1));
    assert!(done.stderr.starts_with("error: deadlock: main waits for ever"), "{}", done.stderr);
}

#[test]
fn a_proof_says_that_it_has_dropped_runs() {
    let done = on("check", "tests/cases/drivers/Assumptions", &[]);
    assert!(done.stdout.contains("  - the runs that Verify.assume drops do not count"), "{}", done.stdout);
}
