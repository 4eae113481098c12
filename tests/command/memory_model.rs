//! What the command says of the Java memory model.

use crate::command::{bogorvm, json, on};

const BUG: &str = "tests/cases/memory/DoubleCheckedBug";

#[test]
fn a_trace_explains_its_one_stale_read_and_replays() {
    let folder = tempfile::tempdir().unwrap();
    let [trace, page] = ["trace.json", "page.html"].map(|name| folder.path().join(name).display().to_string());
    let done = on("check", BUG, &["--save", &trace, "--html", &page]);
    let sentence = "reads `settings.port` and sees 0, not the 8080 that Thread-";
    assert!(done.code == Some(1) && done.stdout.contains(sentence), "{}", done.stdout);
    assert!(
        done.stdout.contains("wrote at DoubleCheckedBug.java:8: nothing orders")
            && done.stdout.contains("to order them")
    );
    assert_eq!(done.stdout.matches("(stale)").count(), 1, "{}", done.stdout);
    assert!(std::fs::read_to_string(page).unwrap().contains("settings.port is 0 (stale)"));
    let again = bogorvm(["replay", &trace]);
    assert!(again.code == Some(1) && again.stdout.contains(sentence) && !again.stdout.contains("searched for again"));
}

#[test]
fn a_saved_spurious_failure_before_any_thread_replays() {
    let trace = tempfile::NamedTempFile::new().unwrap();
    let trace = trace.path().to_str().unwrap();
    assert_eq!(on("check", "tests/cases/memory/WeakCasOnce", &["--save", trace]).code, Some(1));
    let again = bogorvm(["replay", trace]).stdout;
    assert!(again.contains("fails spuriously") && !again.contains("searched for again"), "{again}");
}

#[test]
fn a_proof_says_which_model_it_holds_under() {
    let report = |program, flags: &[&str]| json(&on("check", program, &[flags, &["--format", "json"]].concat()));
    let without_race = report("tests/cases/memory/DoubleCheckedVolatile", &["--memory-model", "sc"]);
    assert!(without_race["memory_model"] == "java" && without_race["notes"].to_string().contains("no data race"));
    let with_race = report("tests/cases/memory/DoubleCheckedFinal", &[]);
    assert!(with_race["memory_model"] == "java" && with_race["assumptions"].to_string().contains("load buffering"));
    let asked = report(BUG, &["--memory-model", "sc"]);
    assert!(asked["memory_model"] == "sc" && asked["unordered_variables"][0] == "DoubleCheckedBug.settings", "{asked}");
}

#[test]
fn a_second_search_without_end_gives_up() {
    const PROGRAM: &str = "tests/command/programs/TogglesForEver";
    let done = on("check", PROGRAM, &[]);
    assert_eq!(done.code, Some(0), "{}", done.stdout);
    assert!(done.stdout.starts_with("verified: no schedule fails under sequential consistency\n"), "{}", done.stdout);
    assert!(done.stdout.contains("leaves out stale reads of TogglesForEver.light"), "{}", done.stdout);
    let asked = on("check", PROGRAM, &["--memory-model", "java", "--max-states", "500"]);
    assert!(
        asked.code == Some(3) && asked.stdout.contains("no schedule fails under sequential consistency"),
        "{}",
        asked.stdout
    );
}

#[test]
fn processes_leave_the_second_search_to_their_lead() {
    assert_eq!(on("check", BUG, &["--processes", "2"]).code, Some(1));
}
