use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use crate::command::{bogorvm, json, on};
use crate::support::{self, Finished};

const COUNTER: &str = "public class Counter {
    static volatile int count;
    static void add() { count++; }
    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(Counter::add);
        other.start();
        add();
        other.join();
        assert count == 2 : \"lost\";
    }
}";

fn replay(file: &Path) -> Finished {
    bogorvm(["replay", file.to_str().unwrap(), "--format", "json"])
}

fn save(classes: &Path, file: &Path, flags: &[&str]) -> Value {
    let start = ["check", classes.to_str().unwrap(), "--format", "json", "--save", file.to_str().unwrap()];
    let done = bogorvm(start.iter().chain(flags));
    assert_eq!(done.code, Some(1), "{}: {}{}", classes.display(), done.stdout, done.stderr);
    json(&done)
}

/// Puts the class of a version of `COUNTER` in `folder/classes`, over any earlier one.
fn build(folder: &Path, text: &str) -> PathBuf {
    let (source, classes) = (folder.join("Counter.java"), folder.join("classes"));
    fs::write(&source, text).unwrap();
    fs::create_dir_all(&classes).unwrap();
    let compiled = support::compile(&[(&source, 17)]).remove(0);
    fs::copy(compiled.join("Counter.class"), classes.join("Counter.class")).unwrap();
    classes
}

fn saved_counter() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("lost-update.json");
    save(&build(folder.path(), COUNTER), &file, &[]);
    (folder, file)
}

fn names_counter(report: &Value) -> bool {
    report["changes"].as_array().unwrap().iter().any(|change| change.as_str().unwrap().contains("Counter"))
}

fn replay_folder(cases: &str) {
    let folder = tempfile::tempdir().unwrap();
    let mut replayed = 0;
    for entry in fs::read_dir(Path::new(support::ROOT).join(cases)).unwrap() {
        let source = entry.unwrap().path();
        let text = fs::read_to_string(&source).unwrap();
        let header = |key: &str| text.lines().find_map(|line| line.strip_prefix(key)).map(str::trim);
        let kind = header("// expect:").unwrap().split(' ').next().unwrap();
        let release = header("// release:").map_or(17, |release| release.parse().unwrap());
        if ["verified", "outcomes", "output"].contains(&kind) || release > support::jdk().version {
            continue;
        }
        let name = source.file_stem().unwrap().to_str().unwrap();
        let mut flags = vec!["--main", name];
        flags.extend(header("// flags:").unwrap_or_default().split_whitespace());
        if kind == "race" {
            flags.extend(["--races", "error"]);
        }
        flags.push("--");
        flags.extend(header("// args:").unwrap_or_default().split_whitespace());

        let file = folder.path().join(name);
        let found = save(&support::compile(&[(&source, release)])[0], &file, &flags);
        let done = replay(&file);
        let again = json(&done);
        assert_eq!((done.code, again["violation"]["kind"].as_str()), (Some(1), Some(kind)), "{name}: {again}");
        assert_eq!(again["violation"]["summary"], found["violation"]["summary"], "{name}");
        assert!(again["changes"].as_array().is_none_or(Vec::is_empty), "{name}: {again}");
        replayed += 1;
    }
    assert!(replayed > 0, "no violations in {cases}");
}

#[test]
fn monitor_violations_replay() {
    replay_folder("tests/cases/monitors");
}

#[test]
fn concurrent_violations_replay() {
    replay_folder("tests/cases/concurrent");
}

#[test]
fn chosen_values_replay() {
    replay_folder("tests/cases/drivers");
}

#[test]
fn livelocks_replay() {
    replay_folder("tests/cases/livelocks");
}

#[test]
fn nothing_is_saved_without_a_violation() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("trace.json");
    assert_eq!(on("check", "java-samples/DeadlockFixed", &["--save", file.to_str().unwrap()]).code, Some(0));
    assert!(!file.exists());
}

#[test]
fn a_changed_class_that_still_fails_is_named() {
    let (folder, file) = saved_counter();
    build(folder.path(), &COUNTER.replace("lost", "an update was lost"));
    let done = replay(&file);
    let report = json(&done);
    assert_eq!((done.code, report["violation"]["kind"].as_str()), (Some(1), Some("assertion")), "{report}");
    assert!(names_counter(&report), "{report}");
}

#[test]
fn a_schedule_that_no_longer_fails_is_incomplete() {
    let (folder, file) = saved_counter();
    build(folder.path(), &COUNTER.replace("static void add", "static synchronized void add"));
    let done = replay(&file);
    let report = json(&done);
    assert_eq!((done.code, report["verdict"].as_str()), (Some(3), Some("incomplete")), "{report}");
    assert!(names_counter(&report), "{report}");
}

#[test]
fn a_damaged_file_or_another_format_is_refused_by_name() {
    let (_folder, file) = saved_counter();
    let text = fs::read_to_string(&file).unwrap();
    let mut newer: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(newer["format"], 2);
    newer["format"] = 3.into();
    for content in ["", &text[..text.len() / 2], r#"{"format": 1}"#, &newer.to_string()] {
        fs::write(&file, content).unwrap();
        let done = replay(&file);
        assert_eq!(done.code, Some(2), "{content}");
        assert!(done.stderr.contains("lost-update.json"), "{}", done.stderr);
    }
}

#[test]
fn a_trace_is_followed_by_the_names_of_its_operations_where_steps_end_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("trace.json");
    for name in ["CartTotalBug", "BankTransferBug", "StockSignalBug", "MetricsFlushBug", "PageRendererBug"] {
        let jar = Path::new(support::ROOT).join("tests/command/stored/programs.jar");
        for (then, now) in [("full", "None"), ("full", "Basic"), ("basic", "Full")] {
            let found = save(&jar, &file, &["--main", name, "--por", then]);
            let mut saved: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
            (saved["reduction"], saved["counterexample"]["schedule"]) = (now.into(), Value::Array(Vec::new()));
            fs::write(&file, saved.to_string()).unwrap();
            let replayed = json(&replay(&file));
            assert_eq!(replayed["violation"]["summary"], found["violation"]["summary"], "{name} from {then} to {now}");
            assert_eq!(replayed["changes"], Value::Array(Vec::new()), "{name} from {then} to {now}");
        }
    }
}
