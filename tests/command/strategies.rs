use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::command::{json, on, support};

const DEADLOCK: &str = "java-samples/Deadlock";
const FIXED: &str = "java-samples/DeadlockFixed";
const ENDLESS: &str = "tests/command/programs/Endless";

/// The JSON report of a check, whose verdict and exit status must be as given.
fn check(program: &str, flags: &str, verdict: &str) -> Value {
    let words: Vec<&str> = ["--format", "json"].into_iter().chain(flags.split_whitespace()).collect();
    let done = on("check", program, &words);
    let report = json(&done);
    let code = match verdict {
        "verified" => 0,
        "violation" => 1,
        _ => 3,
    };
    assert_eq!((report["verdict"].as_str(), done.code), (Some(verdict), Some(code)), "{program} {flags}: {report}");
    report
}

fn reason(report: &Value) -> &str {
    report["reason"].as_str().unwrap()
}

#[test]
fn exhaustive_searches_find_the_bug_and_prove_the_fix() {
    let heuristics = ["most-blocked", "fewest-preemptions", "program"];
    let guided = ["greedy", "astar"].map(|search| heuristics.map(|name| format!("{search} --heuristic {name}")));
    for search in ["auto", "dfs", "bfs"].map(String::from).iter().chain(guided.as_flattened()) {
        let flags = format!("--search {search}");
        assert_eq!(check(DEADLOCK, &flags, "violation")["violation"]["kind"], "deadlock", "{search}");
        check(FIXED, &flags, "verified");
    }
}

#[test]
fn sampling_finds_the_bug_and_proves_nothing() {
    for search in ["random", "pct", "pos"] {
        let found = check(DEADLOCK, &format!("--search {search} --max-runs 10000"), "violation");
        assert_eq!(found["violation"]["kind"], "deadlock", "{search}");
        check(FIXED, &format!("--search {search} --max-runs 50"), "incomplete");
        check(FIXED, &format!("--search {search} --time-limit 300ms"), "incomplete");
    }
}

#[test]
fn deadlock_needs_one_preemption() {
    let none = check(DEADLOCK, "--preemptions 0", "incomplete");
    assert!(reason(&none).contains("at most 0 preemption"), "{none}");
    for flags in ["--preemptions 1", ""] {
        assert_eq!(check(DEADLOCK, flags, "violation")["violation"]["preemptions"], 1, "{flags}");
    }
}

#[test]
fn a_preemption_bound_that_cuts_nothing_still_gives_a_proof() {
    check(FIXED, "--preemptions 100", "verified");
}

#[test]
fn breadth_first_gives_a_trace_no_longer_than_depth_first() {
    for program in [DEADLOCK, "java-samples/LostUpdate", "java-samples/CheckThenAct"] {
        let [bfs, dfs] = ["--search bfs", "--search dfs"]
            .map(|flags| check(program, flags, "violation")["trace"].as_array().unwrap().len());
        assert!((1..=dfs).contains(&bfs), "{program}: {bfs} lines against {dfs}");
    }
}

#[test]
fn bugs_among_many_threads_are_found_with_no_flags() {
    let families = [
        ("Reorder", "assertion"),
        ("TwoStage", "assertion"),
        ("WrongLock", "assertion"),
        ("PhilosopherRing", "deadlock"),
    ];
    for (family, kind) in families {
        for threads in [10, 50, 100] {
            let report = check(&format!("tests/cases/needles/{family}"), &format!("-- {threads}"), "violation");
            assert_eq!(report["violation"]["kind"], kind, "{family} {threads}");
        }
    }
}

/// The "pairs" figure that a sequence driver's header gives for its argument.
fn pairs(text: &str, argument: &str) -> u64 {
    let row = |label: &str| text.lines().find_map(|line| line.strip_prefix(label));
    let column = row("//   N ").unwrap().split_whitespace().position(|n| n == argument).unwrap();
    // A state holds TreeMap's modCount, which that header counts in a sentence below its table.
    let figures = row("// the pairs for N = 2..8 are ").or_else(|| row("//   pairs ")).unwrap();
    figures.split([' ', ',', '.']).filter_map(|word| word.parse().ok()).nth(column).unwrap()
}

#[test]
fn state_counts_equal_the_independent_counts() {
    let mut counted = 0;
    for file in fs::read_dir(Path::new(support::ROOT).join("tests/cases/drivers")).unwrap() {
        let source = file.unwrap().path();
        let text = fs::read_to_string(&source).unwrap();
        if !text.contains("//   pairs ") {
            continue;
        }
        let argument = text.lines().find_map(|line| line.strip_prefix("// args: ")).unwrap();
        let program = format!("tests/cases/drivers/{}", source.file_stem().unwrap().display());
        for search in ["dfs", "bfs"] {
            let report = check(&program, &format!("--search {search} -- {argument}"), "verified");
            assert_eq!(report["stats"]["states"], pairs(&text, argument), "{program} under {search}");
        }
        counted += 1;
    }
    assert_eq!(counted, 10);
}

#[test]
fn an_incomplete_report_names_the_lines_that_branch() {
    let report = check(ENDLESS, "--max-states 500 -- count", "incomplete");
    let lines = report["branching"].as_array().unwrap();
    assert!(lines.iter().any(|line| line["class"] == "Endless" && line["method"] == "count"), "{report}");
    assert!(lines.iter().all(|line| line["share"].as_f64().unwrap() > 0.0), "{report}");
}

#[cfg(unix)]
#[test]
fn an_interrupt_gives_an_incomplete_report() {
    use std::io::{self, BufRead, BufReader};
    use std::process::{Command, Stdio};
    use std::thread;

    let mut command = support::bogorvm();
    command.arg("check").arg(crate::command::classes(ENDLESS));
    command.args(["-vv", "--format", "json", "--time-limit", "60s", "--", "count"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // Once the program's lambda is loaded, the check is under way and the signal has a handler.
    let mut log = BufReader::new(child.stderr.take().unwrap());
    assert!((&mut log).lines().any(|line| line.unwrap().contains("Endless$$Lambda")));
    let drain = thread::spawn(move || io::copy(&mut log, &mut io::sink()));
    let sent = Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).status();
    let done = child.wait_with_output().unwrap();
    drain.join().unwrap().unwrap();

    assert!(sent.unwrap().success());
    assert_eq!(done.status.code(), Some(3));
    let report: Value = serde_json::from_slice(&done.stdout).unwrap();
    assert_eq!(report["verdict"], "incomplete");
    assert!(reason(&report).to_lowercase().contains("interrupt"), "{report}");
}

#[test]
fn a_bounded_search_in_which_no_run_ended_says_so() {
    let has_none =
        |flags| reason(&check("java-samples/DeadlockFixed", flags, "incomplete")).starts_with("no run reached");
    assert!(has_none("--max-depth 2") && !has_none("--preemptions 0"));
}

#[test]
fn a_run_that_is_dropped_has_still_visited_its_graph() {
    for flags in ["--search dfs", "--search bfs", "--search dfs --processes 2"] {
        check("tests/command/programs/DroppedAfterVisit", flags, "verified");
    }
}
