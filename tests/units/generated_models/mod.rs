//! On generated models: printing against parsing, and reduction, symmetry and state matching against full search.

mod generate;

use std::collections::BTreeSet;
use std::path::Path;

use bogorvm_bir::model::encode::Encoder;
use bogorvm_bir::model::explorer::Explorer;
use bogorvm_bir::model::machine::Plan;
use bogorvm_bir::model::{Checker, State};
use bogorvm_bir::syntax::parse;
use bogorvm_engine::footprint::Footprint;
use bogorvm_engine::schedule::{Move, Prospect, StepEnd};
use bogorvm_engine::search::System;
use bogorvm_engine::search::expand::Expander;
use bogorvm_options::{Options, Reduction, Request, Search};
use bogorvm_report::Verdict;
use rustc_hash::FxHashSet;

const MAX_STEPS: usize = 30_000;

fn seeds() -> std::ops::Range<u64> {
    let number = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let first = number("BOGORVM_FIRST_SEED").unwrap_or(0);
    first..first + number("BOGORVM_PROGRAMS").unwrap_or(300)
}

fn reducing(reduction: Reduction, symmetry: bool) -> Options {
    let mut options = Options::default();
    (options.reduction, options.symmetry) = (reduction, symmetry);
    options
}

fn with_file<T>(text: &str, work: impl FnOnce(&Path) -> T) -> T {
    let file = tempfile::NamedTempFile::with_suffix(".bir").unwrap();
    std::fs::write(&file, text).unwrap();
    work(file.path())
}

fn plan(text: &str, options: &Options) -> Plan {
    with_file(text, |file| Checker::default().plan(file, &Request::new(options)))
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// What can be seen of a model's runs.
#[derive(Debug, Default, PartialEq)]
struct Behaviour {
    can_fail: bool,
    /// The shared data of every state, and whether it is final or a deadlock.
    seen: BTreeSet<(Vec<i64>, u8)>,
}

fn observe(state: &State) -> Vec<i64> {
    let global = |name| state.global(name).unwrap();
    let value = |node| state.field(node, "value").map_or(-1, |value| value.integer());
    let both = |node| 10 * value(node) + state.field(node, "next").map_or(-2, value);
    let mut members: Vec<i64> = state.contents(global("nodes")).unwrap().into_iter().map(both).collect();
    members.sort_unstable();
    let cells = state.contents(global("cells")).unwrap().into_iter();
    let numbers = cells.chain(["x", "y", "colour"].map(global)).map(|value| value.integer());
    numbers.chain([both(global("shared"))]).chain(members).collect()
}

/// Goes on past failures. `key` stands for a state. None if it takes too long; else with the number of states.
fn explore<K: std::hash::Hash + Eq>(plan: &Plan, key: impl Fn(&mut Explorer) -> K) -> Option<(Behaviour, usize)> {
    let (mut explorer, mut behaviour, mut steps) = (Explorer::new(plan), Behaviour::default(), 0);
    let (mut waiting, mut visited) = (vec![explorer.machine.snapshot()], FxHashSet::default());
    while let Some(snapshot) = waiting.pop() {
        explorer.machine.restore(&snapshot);
        let (prospect, shared) = (explorer.moves(&mut Vec::new()), observe(&explorer.state()));
        behaviour.seen.extend(
            (prospect != Prospect::Moves).then(|| (shared.clone(), prospect as u8)).into_iter().chain([(shared, 0)]),
        );
        let mut expander = Expander::default();
        let Ok(Some(mut expansion)) = expander.open(&mut explorer) else { continue };
        while !expander.remaining(&expansion).is_empty() {
            let (_, step, _) = expander.compare(&mut explorer, &mut expansion);
            behaviour.can_fail |= step.end == StepEnd::Violation;
            if step.end == StepEnd::State && visited.insert(key(&mut explorer)) {
                waiting.push(explorer.machine.snapshot());
            }
            steps += 1;
        }
        if steps > MAX_STEPS {
            return None;
        }
    }
    Some((behaviour, visited.len()))
}

#[test]
fn printing_and_parsing_are_inverses() {
    for text in seeds().map(generate::model) {
        let system = parse(&text).unwrap_or_else(|errors| panic!("{errors:?}\n{text}"));
        let printed = system.to_string();
        assert!(parse(&printed).is_ok_and(|again| again == system), "{text}\nprinted as\n{printed}");
    }
}

#[test]
fn reduction_and_symmetry_keep_all_that_can_be_seen() {
    let (mut compared, mut shrunk) = (0, [0; 4]);
    for seed in seeds() {
        let text = generate::model(seed);
        // A snapshot has dead variables and the order of everything, so this search relies on no encoding.
        let Some((full, mut most)) =
            explore(&plan(&text, &reducing(Reduction::None, false)), |it| it.machine.snapshot())
        else {
            continue;
        };
        compared += 1;
        let settings =
            [(Reduction::None, false), (Reduction::None, true), (Reduction::Static, true), (Reduction::Full, true)];
        for (index, (reduction, symmetry)) in settings.into_iter().enumerate() {
            let (reduced, states) =
                explore(&plan(&text, &reducing(reduction, symmetry)), |it| it.fingerprint()).unwrap();
            // A failure in a merged transition hides the state before it.
            let is_alike = reduced == full || full.can_fail && reduced.can_fail && reduction != Reduction::None;
            assert!(is_alike, "seed {seed}, {reduction:?}, symmetry {symmetry}:\n{text}\n{full:?}\n{reduced:?}");
            shrunk[index] += usize::from(states < std::mem::replace(&mut most, states));
        }
    }
    assert!(
        compared > seeds().count() / 2 && shrunk.iter().all(|&count| count > 0),
        "{compared} compared, {shrunk:?} shrunk"
    );
}

#[test]
fn a_patched_encoding_is_the_fresh_one() {
    let wide = "system Wide { long g; active [2] thread T() { long a; int b; while true do
        choose do a := 1L shl 40; do a := 1; do g := a; do b := -2147483648; do g := g ^ b; do b := 3; end end } }";
    for (seed, text) in seeds().map(|seed| (seed, generate::model(seed))).chain([(0, wide.to_owned())]) {
        let plan = plan(&text, &reducing(Reduction::None, seed % 4 == 3));
        let (mut explorer, mut fresh) = (Explorer::new(&plan), Encoder::new(&plan));
        let (mut random, mut marks) = (fastrand::Rng::with_seed(seed), vec![explorer.mark()]);
        for _ in 0..1_000 {
            let mut moves = Vec::new();
            explorer.moves(&mut moves);
            let next =
                random.choice(moves).filter(|_| random.u8(..4) > 0).map(|next| Move { choice: random.u32(..), ..next });
            if next.is_some_and(|next| explorer.step(next, &mut Footprint::default()).end == StepEnd::State) {
                marks.push(explorer.mark());
            } else {
                marks.truncate(marks.len().saturating_sub(random.usize(..3)).max(1));
                explorer.undo(&marks[marks.len() - 1]);
            }
            if random.u8(..4) > 0 {
                let wanted = fresh.encode(&explorer.machine);
                assert_eq!(explorer.encoder.encode_again(&mut explorer.machine), wanted, "seed {seed}:\n{text}");
            }
        }
    }
}

#[test]
fn every_search_gives_the_verdict_of_the_full_one() {
    let mut verdicts = Vec::new();
    for seed in seeds().step_by(3) {
        let text = generate::model(seed);
        let with = |change: fn(&mut Options)| {
            let mut options = Options::default();
            (options.invariants, options.max_states) = (vec!["isCalm".into()], Some(MAX_STEPS as u64));
            change(&mut options);
            options
        };
        let check = |options: Options| {
            with_file(&text, |file| Checker::default().check(file, &mut Request::new(&options))).unwrap().verdict
        };
        let full = check(with(|it| (it.search, it.reduction, it.symmetry) = (Search::Dfs, Reduction::None, false)));
        if full == Verdict::Incomplete {
            continue;
        }
        let others = [
            with(|_| {}),
            with(|it| it.search = Search::Bfs),
            with(|it| it.search = Search::Astar),
            with(|it| (it.search, it.jobs, it.livelocks) = (Search::Dfs, 2.try_into().ok(), true)),
            with(|it| (it.search, it.boundary, it.max_states) = (Search::QuasiCyclic, Some("isCalm".into()), None)),
        ];
        others
            .into_iter()
            .for_each(|options| assert_eq!(check(options.clone()), full, "seed {seed}, {options:?}:\n{text}"));
        verdicts.push(full);
    }
    assert!(verdicts.contains(&Verdict::Verified) && verdicts.contains(&Verdict::Violation));
}
