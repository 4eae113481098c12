//! Runs Java programs through the real command and compares with their headers (see `cases/README.md`).

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use crate::support;
use crate::support::{Finished, jdk};

const TIME_LIMIT: Duration = Duration::from_secs(60);

#[test]
fn samples() {
    check_folder("java-samples", &[]);
}

#[test]
fn platform() {
    check_folder("tests/cases/platform", &[]);
}

#[test]
fn platform_without_reduction() {
    check_folder_except("tests/cases/platform", &["--por", "none"], &["WatchdogSeesLockCycle"]);
}

#[test]
fn files() {
    check_folder("tests/cases/files", &[]);
}

#[test]
fn files_with_basic_reduction() {
    check_folder("tests/cases/files", &["--por", "basic"]);
}

#[test]
fn language() {
    check_folder("tests/cases/language", &[]);
}

#[test]
fn monitors() {
    check_folder("tests/cases/monitors", &[]);
}

#[test]
fn monitors_with_static_reduction() {
    check_folder("tests/cases/monitors", &["--por", "static"]);
}

#[test]
fn monitors_without_reduction() {
    check_folder("tests/cases/monitors", &["--por", "none"]);
}

#[test]
fn soundness() {
    check_folder("tests/cases/soundness", &[]);
}

#[test]
fn soundness_with_static_reduction() {
    check_folder("tests/cases/soundness", &["--por", "static"]);
}

#[test]
fn soundness_without_reduction() {
    check_folder("tests/cases/soundness", &["--por", "none"]);
}

#[test]
fn library() {
    check_folder("tests/cases/library", &[]);
}

#[test]
fn applications() {
    check_folder("tests/cases/applications", &[]);
}

#[test]
fn concurrent() {
    check_folder("tests/cases/concurrent", &[]);
}

#[test]
fn concurrent_with_real_locks() {
    // With the JDK's locks this proof takes millions of states.
    check_folder_except("tests/cases/concurrent", &["--real-locks"], &["PageRendererFixed"]);
}

#[test]
fn reported() {
    check_folder("tests/cases/reported", &[]);
}

#[test]
fn reported_with_real_locks() {
    check_folder("tests/cases/reported", &["--real-locks"]);
}

#[test]
fn loaders() {
    check_folder("tests/cases/loaders", &[]);
}

#[test]
fn fidelity() {
    check_folder("tests/cases/fidelity", &[]);
}

#[test]
fn traps_of_longer_steps() {
    check_folder("tests/cases/reduction", &[]);
}

#[test]
fn traps_of_longer_steps_without_random_runs() {
    check_folder("tests/cases/reduction", &["--search", "dfs"]);
}

#[test]
fn time() {
    check_folder("tests/cases/time", &[]);
}

#[test]
fn memory() {
    check_folder("tests/cases/memory", &["--memory-model", "java"]);
}

#[test]
fn memory_without_reduction() {
    check_folder("tests/cases/memory", &["--memory-model", "java", "--por", "none", "--no-mixed"]);
}

#[test]
fn needles() {
    check_folder("tests/cases/needles", &[]);
}

#[test]
fn drivers() {
    check_folder("tests/cases/drivers", &[]);
}

#[test]
fn livelocks() {
    check_folder("tests/cases/livelocks", &[]);
}

#[test]
fn livelocks_without_reduction() {
    check_folder("tests/cases/livelocks", &["--por", "none"]);
}

/// Runs the cases under these flags, which come after their own.
fn agrees(search: &[&str]) {
    // The other folders have no choice to make, or bugs that only random runs find in time.
    let slow = std::env::var_os("BOGORVM_ALL_SEARCHES").map(|_| "concurrent");
    for folder in ["monitors", "soundness", "reported", "drivers", "livelocks"].into_iter().chain(slow) {
        check_cases(&format!("tests/cases/{folder}"), &[], |case, classes| {
            let own = case.words("flags");
            // Only its heuristic brings such a bug within reach.
            let is_guided = own.iter().any(|flag| flag == "--heuristic");
            if is_guided && search.contains(&"--search") {
                return Ok(());
            }
            let folder = tempfile::tempdir().unwrap();
            let flags =
                search.iter().map(|&flag| if flag == "FOLDER" { folder.path().to_str().unwrap() } else { flag });
            case.check(classes, &Vec::from_iter(flags))
        });
    }
}

#[test]
fn depth_first_search_agrees() {
    agrees(&["--search", "dfs", "--jobs", "1"]);
}

#[test]
fn breadth_first_search_agrees() {
    agrees(&["--search", "bfs"]);
}

#[test]
fn greedy_search_agrees() {
    agrees(&["--search", "greedy"]);
}

#[test]
fn a_star_search_agrees() {
    agrees(&["--search", "astar"]);
}

#[test]
fn two_jobs_agree() {
    agrees(&["--jobs", "2"]);
}

#[test]
fn three_processes_agree() {
    // Without the random runs of `auto`, every counterexample is rebuilt.
    agrees(&["--processes", "3", "--search", "dfs"]);
}

#[test]
fn a_search_that_is_saved_agrees() {
    agrees(&["--checkpoint", "FOLDER", "--processes", "2", "--search", "auto"]);
}

#[test]
fn a_search_that_is_saved_on_one_machine_agrees() {
    agrees(&["--checkpoint", "FOLDER", "--checkpoint-interval", "0", "--jobs", "2", "--search", "dfs"]);
}

#[test]
fn unmixed_execution_agrees() {
    for folder in ["monitors", "soundness", "reported", "drivers"] {
        check_folder(&format!("tests/cases/{folder}"), &["--no-mixed"]);
    }
}

#[test]
fn drivers_with_delta_execution() {
    // Only its heuristic brings that bug within reach.
    check_folder_except("tests/cases/drivers", &["--search", "bfs", "--delta"], &["GuidedWalk"]);
}

#[test]
fn printed_bir_agrees() {
    for folder in ["monitors", "language", "drivers"] {
        check_cases(&format!("tests/cases/{folder}"), &[], |case, classes| {
            let printed = tempfile::NamedTempFile::with_suffix(".bir").unwrap();
            let listing = support::run(support::bogorvm().arg("bir").arg(classes), TIME_LIMIT).unwrap();
            fs::write(&printed, listing.stdout).unwrap();
            case.check(printed.path(), &[])
        });
    }
}

fn check_folder(folder: &str, flags: &[&str]) {
    check_folder_except(folder, flags, &[]);
}

fn check_folder_except(folder: &str, flags: &[&str], left_out: &[&str]) {
    check_cases(folder, left_out, |case, classes| case.check(classes, flags));
}

fn check_cases(folder: &str, left_out: &[&str], check: impl Fn(&Case, &Path) -> Result<(), String>) {
    let files = fs::read_dir(Path::new(support::ROOT).join(folder)).unwrap().map(|file| file.unwrap().path());
    let sources: BTreeSet<_> = files.filter(|file| file.extension().is_some_and(|name| name == "java")).collect();
    let wanted = sources
        .into_iter()
        .map(Case::read)
        .filter(|case| !left_out.contains(&case.name()) && case.until() >= jdk().version && case.is_selected());
    let (cases, too_new): (Vec<_>, Vec<_>) = wanted.partition(|case| case.release() <= jdk().version);
    for case in too_new {
        // The test harness would swallow `eprintln!` when the test passes.
        let note = format!("left out: {} needs JDK {}\n", case.name(), case.release());
        io::stderr().write_all(note.as_bytes()).unwrap();
    }
    assert!(!cases.is_empty() || std::env::var_os("BOGORVM_CASES").is_some(), "no cases in {folder}");

    let compiled = support::compile(&cases.iter().map(|case| (&*case.source, case.release())).collect::<Vec<_>>());
    let failures: Vec<String> = (cases.iter().zip(&compiled))
        .filter_map(|(case, classes)| check(case, classes).err().map(|fault| format!("{}: {fault}", case.name())))
        .collect();
    assert!(failures.is_empty(), "{} of {} cases failed:\n{}", failures.len(), cases.len(), failures.join("\n"));
}

struct Case {
    source: PathBuf,
    text: String,
}

impl Case {
    fn read(source: PathBuf) -> Self {
        Self { text: fs::read_to_string(&source).unwrap(), source }
    }

    fn name(&self) -> &str {
        self.source.file_stem().unwrap().to_str().unwrap()
    }

    fn headers(&self, key: &str) -> Vec<&str> {
        let prefix = format!("// {key}:");
        self.text.lines().filter_map(|line| line.strip_prefix(&prefix)).map(str::trim).collect()
    }

    fn words(&self, key: &str) -> Vec<String> {
        shlex::split(&self.headers(key).join(" ")).expect("quotes in a header are balanced")
    }

    fn release(&self) -> u32 {
        self.headers("release").first().map_or(17, |release| release.parse().unwrap())
    }

    fn until(&self) -> u32 {
        self.headers("until").first().map_or(u32::MAX, |release| release.parse().unwrap())
    }

    fn is_selected(&self) -> bool {
        std::env::var("BOGORVM_CASES").ok().is_none_or(|names| names.split(',').any(|name| self.name().contains(name)))
    }

    fn check(&self, classes: &Path, flags: &[&str]) -> Result<(), String> {
        let expectation = *self.headers("expect").first().ok_or("no `// expect:` header")?;
        let (kind, detail) = expectation.split_once(' ').unwrap_or((expectation, ""));
        let mut command = support::bogorvm();
        command.arg(if kind == "output" { "run" } else { "check" }).arg(classes);
        command.args(["--main", self.name(), "--jdk"]).arg(&jdk().home);
        if kind != "output" {
            command.args(["--format", "json"]).args(self.words("flags")).args(flags);
            command.args(self.words("memory").iter().flat_map(|model| ["--memory-model", model]));
            command.args(match kind {
                "outcomes" => &["--outcomes"][..],
                "race" => &["--races", "error"],
                _ => &[],
            });
        }
        if !self.words("args").is_empty() {
            command.arg("--").args(self.words("args"));
        }
        let done = support::run(&mut command, TIME_LIMIT).ok_or(format!("no answer in {TIME_LIMIT:?}"))?;
        if kind == "output" { self.judge_output(&done) } else { self.judge_report(&done, kind, detail) }
    }

    fn judge_output(&self, done: &Finished) -> Result<(), String> {
        let wanted = fs::read_to_string(self.source.with_extension("out")).unwrap();
        for (number, (want, got)) in (1..).zip(wanted.lines().zip(done.stdout.lines())) {
            ensure(want == got, format!("line {number}: wanted {want:?}, got {got:?}"))?;
        }
        let fault = format!("{} of {} bytes, {}", done.stdout.len(), wanted.len(), ending(done));
        ensure(done.stdout == wanted && done.code == Some(0), fault)
    }

    fn judge_report(&self, done: &Finished, kind: &str, detail: &str) -> Result<(), String> {
        let report: Value = serde_json::from_str(&done.stdout).map_err(|_| format!("no JSON, {}", ending(done)))?;
        let violation = &report["violation"];
        let (verdict, code, got) = match kind {
            "verified" | "outcomes" => ("verified", 0, violation.is_null()),
            "incomplete" => (kind, 3, violation.is_null()),
            "unsupported" => (kind, 4, violation.is_null()),
            _ => ("violation", 1, violation["kind"] == kind),
        };
        let facts = [&report["verdict"], &violation["kind"], &violation["exception"], &report["reason"]];
        let summary = facts.iter().filter_map(|fact| fact.as_str()).collect::<Vec<_>>().join(" ");
        ensure(got && report["verdict"] == verdict, format!("wanted {kind}, got {summary}"))?;
        ensure(done.code == Some(code), format!("verdict {verdict} with {}", ending(done)))?;

        match kind {
            "outcomes" => {
                let wanted = BTreeSet::from_iter(self.headers("outcome"));
                let seen: BTreeSet<_> = items(&report["outcomes"]).filter_map(Value::as_str).map(str::trim).collect();
                ensure(
                    wanted == seen,
                    format!("outcomes missed {:?}, invented {:?}", &wanted - &seen, &seen - &wanted),
                )?;
            }
            "exception" => ensure(violation["exception"] == detail, format!("wanted {detail}, got {summary}"))?,
            "race" => {
                let field = violation["field"].as_str().unwrap_or_default();
                let matches = field.replace('$', ".").ends_with(&detail.replace('$', "."));
                ensure(matches, format!("wanted a race on {detail}, got {field}"))?;
            }
            _ => {}
        }
        for (key, is_wanted) in [("assumes", true), ("does not assume", false)] {
            for words in self.headers(key) {
                let is_listed = items(&report["assumptions"]).any(|it| it.as_str().unwrap().contains(words));
                ensure(is_listed == is_wanted, format!("it {key} {words:?}, but lists {}", report["assumptions"]))?;
            }
        }
        self.judge_stacks(violation)
    }

    fn judge_stacks(&self, violation: &Value) -> Result<(), String> {
        let file = format!("{}.java", self.name());
        let frames = items(&violation["threads"]).flat_map(|thread| items(&thread["stack"]));
        let shown: BTreeSet<u64> =
            frames.filter(|frame| frame["file"] == file).filter_map(|frame| frame["line"].as_u64()).collect();
        let marked = (1..).zip(self.text.lines()).filter(|(_, line)| line.trim_end().ends_with("// <- here"));
        let missing: Vec<u64> = marked.map(|(number, _)| number).filter(|number| !shown.contains(number)).collect();
        ensure(missing.is_empty(), format!("the stacks do not show lines {missing:?}"))
    }
}

fn ensure(holds: bool, fault: String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault) }
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn ending(done: &Finished) -> String {
    let status = done.code.map_or("a signal".into(), |code| format!("exit {code}"));
    format!("{status}: {}", done.stderr.lines().take(6).collect::<Vec<_>>().join("\n    "))
}
