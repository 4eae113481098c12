use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::command::{bogorvm, classes, json, on};
use crate::support::{self, Finished};

const DEADLOCK: &str = "java-samples/Deadlock";

/// Checks a `.jpf` file that has the program's classes in `build/` beside it, and its source in `code/`.
fn check(program: &str, settings: &str, flags: &[&str]) -> Finished {
    let folder = tempfile::tempdir().unwrap();
    let [build, code, file] = ["build", "code", "Check.jpf"].map(|name| folder.path().join(name));
    fs::create_dir(&build).unwrap();
    fs::create_dir(&code).unwrap();
    for class in fs::read_dir(classes(program)).unwrap().map(Result::unwrap) {
        fs::copy(class.path(), build.join(class.file_name())).unwrap();
    }
    let source = Path::new(support::ROOT).join(program).with_extension("java");
    fs::copy(&source, code.join(source.file_name().unwrap())).unwrap();
    let target = source.file_stem().unwrap().display();
    fs::write(&file, format!("# A comment\ntarget = {target}\nclasspath = ${{config_path}}/build\n{settings}\n"))
        .unwrap();
    bogorvm(["check", file.to_str().unwrap(), "--format", "json"].iter().chain(flags))
}

#[test]
fn paths_are_split_and_expanded() {
    for separator in [';', ','] {
        let [classes, sources] = ["build", "code"].map(|name| format!("${{base}}{separator}${{base}}/{name}"));
        let settings = format!("base = ${{config_path}}\nclasspath = {classes}\nsourcepath = {sources}");
        let report = json(&check(DEADLOCK, &settings, &[]));
        assert_eq!(report["violation"]["kind"], "deadlock", "{report}");
        let mut lines = report["trace"].as_array().unwrap().iter().filter_map(|frame| frame["source"].as_str());
        assert!(lines.any(|line| line.contains("synchronized")), "{report}");
    }
}

#[test]
fn arguments_are_split_at_commas() {
    // The program reads its first argument, and idles unless that is exactly a word that it knows.
    let endless = |arguments| check("tests/command/programs/Endless", arguments, &["--max-states", "500"]).code;
    assert_eq!(endless("target.args = idle,count"), Some(0));
    assert_eq!(endless("target.args = count,idle"), Some(3));
}

#[test]
fn search_classes_match_their_flags() {
    let fixed = "java-samples/DeadlockFixed";
    let searches: [(&str, &[&str], &[&str]); 4] = [
        ("gov.nasa.jpf.search.DFSearch", &["dfs"], &[]),
        (".search.heuristic.BFSHeuristic", &["bfs"], &[]),
        ("gov.nasa.jpf.search.heuristic.MostBlocked", &["greedy", "--heuristic", "most-blocked"], &[]),
        ("gov.nasa.jpf.search.RandomSearch", &["random"], &["--max-runs", "50"]),
    ];
    for (class, search, bound) in searches {
        let done = check(fixed, &format!("search.class = {class}"), bound);
        assert!(!done.stderr.contains("search.class"), "{}", done.stderr);
        let (got, wanted) =
            (json(&done), json(&on("check", fixed, &[&["--format", "json", "--search"], search, bound].concat())));
        for fact in ["/verdict", "/stats/states", "/stats/transitions", "/stats/depth"] {
            assert_eq!(got.pointer(fact), wanted.pointer(fact), "{class}: {fact}");
        }
    }
}

#[test]
fn the_depth_limit_is_a_bound() {
    let done = check("tests/command/programs/Endless", "target.args = count\nsearch.depth_limit = 40", &[]);
    assert_eq!(done.code, Some(3), "{}", done.stderr);
    assert!(json(&done)["reason"].as_str().unwrap().contains("depth"), "{}", done.stdout);
}

#[test]
fn the_race_listener_makes_races_errors() {
    let program = "tests/cases/monitors/LazySettingsBug";
    let report = json(&check(program, "listener = gov.nasa.jpf.listener.PreciseRaceDetector", &[]));
    assert_eq!(report["violation"]["kind"], "race", "{report}");
}

#[test]
fn other_keys_get_one_warning() {
    let done = check(DEADLOCK, "vm.por = false\nreport.console.property_violation = error,trace", &[]);
    assert_eq!(done.code, Some(1), "{}", done.stderr);
    assert_eq!(done.stderr.matches("warning").count(), 1, "{}", done.stderr);
    for key in ["vm.por", "report.console.property_violation"] {
        assert!(done.stderr.contains(key), "{}", done.stderr);
    }
    assert_eq!(check(DEADLOCK, "", &[]).stderr, "");
}

#[test]
fn the_api_jar_works_on_an_ordinary_jvm() {
    let folder = tempfile::tempdir().unwrap();
    let jar = folder.path().join("verify.jar");
    assert_eq!(bogorvm(["api", "--out", jar.to_str().unwrap()]).code, Some(0));
    let mut java = support::jdk().tool("java");
    java.args(["-ea", "-cp"]).arg(jar).arg(Path::new(support::ROOT).join("tests/cases/drivers/AnyJvm.java"));
    let done = support::run(&mut java, Duration::from_secs(60)).expect("it ends within a minute");
    assert_eq!((done.code, done.stdout.trim()), (Some(0), "checking false"), "{}", done.stderr);
}

#[test]
fn a_method_that_only_the_real_verify_has_is_unsupported() {
    let folder = tempfile::tempdir().unwrap();
    let [verify, driver] = ["Verify.java", "Driver.java"].map(|name| folder.path().join(name));
    let methods =
        "public static void threadPrintln(String s) { } public static void putValue(String key, int value) { }";
    fs::write(&verify, format!("package gov.nasa.jpf.vm; public class Verify {{ {methods} }}")).unwrap();
    let main = r#"public static void main(String[] a) { Verify.threadPrintln("hi"); if (a.length > 0) Verify.putValue("k", 1); }"#;
    fs::write(&driver, format!("import gov.nasa.jpf.vm.Verify; public class Driver {{ {main} }}")).unwrap();
    assert!(
        support::jdk().tool("javac").arg("-d").arg(folder.path()).args([verify, driver]).status().unwrap().success()
    );
    let classes = folder.path().to_str().unwrap();
    assert_eq!(bogorvm(["run", classes]).stdout, "main: hi\n");
    let refused = bogorvm(["check", classes, "--", "put"]);
    assert!(refused.code == Some(4) && refused.stdout.contains("Verify.putValue"), "{}", refused.stdout);
}
