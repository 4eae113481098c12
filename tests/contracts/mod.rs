//! Atomic calls, commuting sections, symmetry and the ledger of stalls, each against its slow twin on generated tests.
//!
//! The twin is `--por basic`, which `tests/differential` compares with the full search. It runs the JDK's collections,
//! executors and futures operation by operation. `BOGORVM_PROGRAMS` and `BOGORVM_FIRST_SEED` work as they do there.

mod families;
mod generate;

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{io, thread};

use bogorvm::{Options, Program, Reduction, Search, Verdict};
use generate::{Sample, generate, period};
use serde_json::Value;

use crate::differential::{javac, memory, setting};

const BATCH: usize = 500;
const MAX_STATES: u64 = 60_000;

/// What two searches have to agree on. A violation ends a search early, so only its verdict counts.
#[derive(Debug, PartialEq)]
struct Findings {
    verdict: Verdict,
    outcomes: BTreeSet<String>,
    raced_fields: BTreeSet<String>,
}

#[derive(Default)]
struct Tally {
    /// By kind: how many programs were compared, and how many were too big.
    programs: BTreeMap<&'static str, [u32; 2]>,
    /// Those of the twin and of the default.
    states: [u64; 2],
    failures: Vec<String>,
}

#[test]
fn the_default_search_and_its_twin_agree() {
    let first = setting("BOGORVM_FIRST_SEED", 0);
    let seeds: Vec<u64> = (first..first + setting("BOGORVM_PROGRAMS", period())).collect();
    let tally = Mutex::new(Tally::default());
    for batch in seeds.chunks(BATCH) {
        compare_batch(&batch.iter().copied().map(generate).collect::<Vec<_>>(), &tally);
    }
    let Tally { programs, states: [twin, default], failures } = tally.into_inner().unwrap();
    let [compared, too_big] = [0, 1].map(|column| programs.values().map(|it| it[column]).sum::<u32>());
    writeln!(
        io::stderr(),
        "contracts: {compared} compared, {too_big} too big, {twin} against {default} states: {programs:?}"
    )
    .unwrap();
    assert!(failures.is_empty(), "{} programs disagree:\n\n{}", failures.len(), failures.join("\n\n"));
    assert!(seeds.len() < 100 || 10 * too_big < compared, "too few programs are small enough for the twin");
}

fn compare_batch(samples: &[Sample], tally: &Mutex<Tally>) {
    let classes =
        javac::compile(samples.iter().map(|sample| (&*sample.class, &*sample.source)).chain([memory::FORCER]));
    let inputs = bogorvm::Inputs { paths: vec![classes.path().to_owned()], ..Default::default() };
    let (program, next) = (Program::open(&inputs).expect("the compiled programs should open"), AtomicUsize::new(0));
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, NonZero::get) {
            scope.spawn(|| {
                while let Some(sample) = samples.get(next.fetch_add(1, Ordering::Relaxed)) {
                    let result = catch_unwind(AssertUnwindSafe(|| compare(&program, sample)));
                    let mut tally = tally.lock().unwrap();
                    match result.unwrap_or_else(|_| Err("it panicked".to_owned())) {
                        Ok(states) => {
                            tally.programs.entry(sample.kind).or_default()[usize::from(states.is_none())] += 1;
                            (0..2).for_each(|it| tally.states[it] += states.map_or(0, |states| states[it]));
                        }
                        Err(cause) => tally.failures.push(format!("seed {}: {cause}\n{}", sample.seed, sample.source)),
                    }
                }
            });
        }
    });
}

/// Gives the states of the twin and of the default, or none if the twin has too many.
fn compare(program: &Program, sample: &Sample) -> Result<Option<[u64; 2]>, String> {
    let (twin, twin_states) = check(program, sample, |options| {
        (options.reduction, options.search) = (Reduction::Basic, Search::Dfs);
        // A program that reads the clock keeps its stalls in the state, and the JDK's locks really park.
        options.arguments.extend((sample.kind == "timers").then(|| "clock".to_owned()));
        options.real_locks = sample.kind == "parking";
    });
    if twin.verdict == Verdict::Incomplete {
        // Symmetry can still be compared, and that needs the larger programs.
        let [sorted, named] =
            [true, false].map(|symmetry| check(program, sample, |options| options.symmetry = symmetry).0);
        let agree = sorted == named || named.verdict == Verdict::Incomplete;
        return if agree { Ok(None) } else { Err(format!("--no-symmetry: {named:?}, against {sorted:?}")) };
    }
    let agree = |flags: &str, apply: fn(&mut Options)| {
        let (ours, states) = check(program, sample, apply);
        let [lost, invented] = [(&twin, &ours), (&ours, &twin)].map(|(one, other)| &one.outcomes - &other.outcomes);
        let verdicts = [&twin, &ours].map(|it| (it.verdict, &it.raced_fields));
        (ours == twin).then_some(states).ok_or(format!("{flags}: {verdicts:?}, lost {lost:?}, invented {invented:?}"))
    };
    // Random runs would teach what the search has to be able to learn by itself.
    let states = agree("--search dfs", |options| options.search = Search::Dfs)?;
    match sample.seed % 4 {
        0 => agree("--jobs 2", |options| options.jobs = NonZero::new(2)),
        1 => agree("--search bfs", |options| options.search = Search::Bfs),
        2 => agree("--no-mixed", |options| options.mixed = false),
        _ => agree("the default", |_| {}),
    }?;
    if sample.seed % 5 == 2 {
        memory::compare(program, &sample.class, Reduction::Basic, |_| {})?;
    }
    Ok(Some([twin_states, states]))
}

fn check(program: &Program, sample: &Sample, apply: impl FnOnce(&mut Options)) -> (Findings, u64) {
    let mut options = Options::default();
    (options.main, options.jobs, options.outcomes) = (Some(sample.class.clone()), NonZero::new(1), true);
    options.memory_model = Some(bogorvm::MemoryModel::Sc);
    apply(&mut options);
    options.max_states = Some(if options.reduction == Reduction::Basic { MAX_STATES } else { 2 * MAX_STATES });
    let report = program.check(&options).expect("a generated program is valid input");
    let (verdict, json) = (report.verdict(), serde_json::to_value(report).expect("a report is JSON"));
    let texts = |list: &str, text: fn(&Value) -> &Value| {
        let all = json[list].as_array().into_iter().flatten().filter(|_| verdict == Verdict::Verified);
        all.map(|it| text(it).as_str().expect("it is text").to_owned()).collect()
    };
    let findings =
        Findings { verdict, outcomes: texts("outcomes", |it| it), raced_fields: texts("races", |it| &it["field"]) };
    (findings, json["stats"]["states"].as_u64().expect("a report counts its states"))
}
