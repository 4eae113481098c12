//! Searches, reports and flags, on models.

use serde_json::Value;

use crate::models::Model;

const BANK: &str = "
  record Account { int balance; }
  Account[] accounts := new Account[2];
  fun isSolvent() returns boolean = accounts[0] == null || accounts[0].balance >= 0;
  fun heuristic() returns int = accounts[0] == null ? 0 : accounts[0].balance;
  function move(Account from, Account to) {
    lock(from);
    lock(to);
    from.balance := from.balance - 1;
    to.balance := to.balance + 1;
    unlock(to);
    unlock(from);
  }
  thread Teller(int first) { move(accounts[first], accounts[1 - first]); }
  active thread Main() {
    atomic
      accounts[0] := new Account;
      accounts[1] := new Account;
      start Teller(0);
      start Teller(1);
    end
  }
";
const COUNTER: &str =
    "int x; fun isZero() returns boolean = x == 0; active [2] thread T() { while true do x := x + 1; end }";

fn json(model: &Model, flags: &str) -> Value {
    let done = model.run(&format!("check Test.bir --format json {flags}"));
    serde_json::from_str(&done.stdout).unwrap_or_else(|_| panic!("{}", done.stderr))
}

#[test]
fn a_deadlock_names_locks_and_lines() {
    insta::assert_snapshot!(Model::of(BANK).run("check Test.bir --search bfs").stdout);
}

#[test]
fn a_broken_invariant_shows_the_changed_values() {
    insta::assert_snapshot!(
        Model::of(BANK).run("check Test.bir --search dfs --invariant isSolvent --preemptions 0").stdout
    );
}

#[test]
fn an_invariant_is_checked_in_the_first_state() {
    let model = Model::of(&COUNTER.replace("int x;", "int x := 1;"));
    let report = json(&model, "--invariant isZero --save saved.json");
    assert_eq!((&report["violation"]["kind"], &report["trace"]), (&"invariant".into(), &Value::Array(Vec::new())));
    assert_eq!(model.run("replay saved.json").code, Some(1));
}

#[test]
fn every_search_finds_the_deadlock() {
    let model = Model::of(BANK);
    let guided = ["greedy", "astar", "greedy --heuristic program", "greedy --heuristic fewest-preemptions"];
    for search in ["auto", "dfs --jobs 2", "bfs", "random", "pct", "pos", "quasi-cyclic --boundary isSolvent"]
        .iter()
        .chain(&guided)
    {
        assert_eq!(json(&model, &format!("--search {search}"))["violation"]["kind"], "deadlock", "{search}");
    }
    assert_eq!(json(&model, "--preemptions 0")["verdict"], "incomplete");
}

#[test]
fn bounds_leave_an_endless_model_incomplete() {
    let model = Model::of(COUNTER);
    for flags in [
        "--max-states 5000",
        "--max-depth 20",
        "--time-limit 200ms",
        "--search quasi-cyclic --boundary isZero --max-states 5000",
    ] {
        let report = json(&model, flags);
        assert_eq!((&report["verdict"], &report["branching"][0]["line"]), (&"incomplete".into(), &1.into()), "{flags}");
    }
    assert_eq!(json(&model, "--max-states 500 --profile")["profile"]["fields"][0]["field"], "x");
    let slow = "fun f(int n) returns int = n < 2 ? n : f(n - 1) + f(n - 2); active thread T() { choose when f(90) < 0 do skip; end }";
    assert_eq!(json(&Model::of(slow), "--time-limit 100ms")["verdict"], "incomplete");
}

#[test]
fn a_livelock_needs_a_fair_cycle() {
    let model = |other: &str| {
        Model::of(&format!(
            "boolean done; active thread A() {{ while !done do skip; end }} active thread B() {{ {other} }}"
        ))
    };
    assert_eq!(json(&model("done := true;"), "--livelocks")["verdict"], "verified");
    assert_eq!(
        json(&model("skip;"), "--livelocks")["violation"]["summary"],
        "livelock: A goes round in circles for ever"
    );
}

#[test]
fn a_saved_counterexample_replays_until_the_model_is_mended() {
    let model = Model::of(BANK);
    let found = model.run("check Test.bir --save saved.json --sarif out.sarif --junit out.xml");
    assert_eq!(model.run("replay saved.json").stdout, found.stdout);
    let read = |name| std::fs::read_to_string(model.folder.path().join(name)).unwrap();
    let sarif: Value = serde_json::from_str(&read("out.sarif")).unwrap();
    assert_eq!(
        sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "Test.bir"
    );
    assert!(read("out.xml").contains("invalid end state"));
    std::fs::write(model.path(), read("Test.bir").replace("Teller(1)", "Teller(0)")).unwrap();
    let mended = model.run("replay saved.json");
    assert!(mended.code == Some(3) && mended.stdout.contains("the model has changed"), "{}", mended.stdout);
}

#[test]
fn flags_that_do_not_fit_are_refused() {
    let model = Model::of(&format!("const C {{ N = 1; }} {COUNTER}"));
    for (arguments, cause) in [
        ("check Test.bir --invariant isOne", "needs `fun isOne() returns boolean`; the model has isZero"),
        ("check Test.bir --search quasi-cyclic", "need each other"),
        ("check Test.bir --main T", "neither --main nor arguments"),
        ("check Test.bir --races error", "--races is for Java"),
        ("check Test.bir --test T", "no JUnit tests"),
        ("check Test.bir -DC.M=2", "no such constant"),
        ("check Test.bir -DN=2", "did you mean C.N?"),
        ("check Test.bir -DC.N=two", "`two` is no literal"),
        ("check Test.bir -DC.N=true", "this constant has type `int`"),
        ("check Test.bir .", "without other inputs"),
        ("check Missing.bir", "cannot use Missing.bir"),
        ("run Test.bir", "no output"),
    ] {
        let done = model.run(arguments);
        assert!(done.code == Some(2) && done.stderr.contains(cause), "{arguments}: {}", done.stderr);
    }
}

#[test]
fn a_models_text_cannot_steer_the_terminal() {
    let done = Model::of("string {|\u{1b}[2J|}; active thread T() { {|\u{1b}[2J|} := \"\\u001b[0m\"; assert false; }")
        .run("check Test.bir");
    assert!(done.code == Some(1) && !done.stdout.contains('\u{1b}'), "{}{}", done.stdout, done.stderr);
}

#[test]
fn an_edited_translation_is_what_runs() {
    let source = std::path::Path::new(crate::support::ROOT).join("java-samples/Deadlock.java");
    let model = Model::of("");
    let printed = model.run(&format!("bir '{}'", crate::support::compile(&[(&source, 17)])[0].display())).stdout;
    let check = |text: String| {
        std::fs::write(model.path(), text).unwrap();
        model.run("check Test.bir")
    };
    assert_eq!(check(printed.clone()).code, Some(1));
    assert_eq!(check(printed.replace("GETSTATIC, \"Deadlock.lock2", "GETSTATIC, \"Deadlock.lock1")).code, Some(0));
    let damaged = check(printed.replace("Op.MONITOREXIT)", "Op.GOTO)"));
    assert!(
        damaged.code == Some(2) && damaged.stderr.contains("expected an opcode that this action takes"),
        "{}",
        damaged.stderr
    );
}
