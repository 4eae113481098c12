//! The state's fast paths against their slow twins, along random runs of real programs, and limits too slow for a command's test.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use super::*;
use crate::limit::Limit;
use crate::reduction::Reduction;
use crate::schedule::{End, Prospect};
use crate::search::System;
use crate::search::distributed::Portable;

const SEEDS: u64 = 6;
const MAX_STEPS: usize = 120;

/// Between them: garbage, aliasing, escapes, arrays, class initialisation, hashes, timers, locks and pools.
const PROGRAMS: [&str; 12] = [
    "soundness/EndlessGarbage",
    "soundness/DiffersOnlyInAliasing",
    "soundness/EscapeViaField",
    "soundness/ArraycopyRace",
    "soundness/ClassInitWinner",
    "soundness/InterruptOrNotify",
    "soundness/TimedWaitThreshold",
    "soundness/CollectedInsideStep",
    "monitors/CartTotalFixed",
    "concurrent/StockSignalFixed",
    "concurrent/PageRendererFixed",
    "concurrent/ForkedWordCountFixed",
];

fn open(programs: &[&str]) -> Program {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let paths = programs.iter().map(|name| cases.join(name).with_extension("java")).collect();
    Program::open(&Inputs { paths, ..Inputs::default() }).unwrap()
}

fn options(name: &str) -> Options {
    Options { main: name.rsplit('/').next().map(str::to_owned), ..Options::default() }
}

/// Calls `visit` at every state of some random runs of each program. It gets the moves, and leaves an equal state.
fn along_random_runs(mut visit: impl FnMut(&mut JavaSystem, &[crate::schedule::Move], &str)) {
    let program = open(&PROGRAMS);
    for (name, reduction) in PROGRAMS.into_iter().flat_map(|name| [(name, Reduction::Full), (name, Reduction::Static)])
    {
        let options = Options { reduction, outcomes: true, ..options(name) };
        let settings =
            program.settings(&program.main_entry(&options).unwrap(), &options, Console::Captured, Instant::now()).0;
        let mut vm = Vm::new(program.linker, settings).unwrap();
        vm.run_prefix().unwrap();
        let (mut model, mut visited) = (JavaSystem::new(vm.into(), &options), 0);
        for seed in 0..SEEDS {
            let mut random = fastrand::Rng::with_seed(seed);
            model.restart().unwrap();
            for step in 0..MAX_STEPS {
                let mut moves = Vec::new();
                if model.moves(&mut moves) != Prospect::Moves {
                    break;
                }
                visit(&mut model, &moves, &format!("{name}, {reduction:?}, seed {seed}, step {step}"));
                visited += 1;
                moves.clear();
                model.moves(&mut moves);
                model.mark();
                if model.step(moves[random.usize(..moves.len())], &mut Vec::new()).end != End::State {
                    break;
                }
            }
        }
        assert!(visited >= 10, "{name} gave only {visited} states");
    }
}

#[test]
fn the_cached_fingerprint_equals_the_one_from_scratch() {
    along_random_runs(|model, moves, at| {
        assert_eq!(model.fingerprint(), model.vm.state.fingerprint_from_scratch(), "{at}");
        // A detour fills the caches with another state's values.
        let mark = model.mark();
        if model.step(moves[0], &mut Vec::new()).end == End::State {
            model.fingerprint();
        }
        model.undo(&mark);
    });
}

#[test]
fn undo_restores_the_exact_state() {
    along_random_runs(|model, moves, at| {
        let permanents = model.vm.state.permanent_objects();
        let (fingerprint, words, mark) = (model.fingerprint(), model.vm.state.dump(permanents), model.mark());
        for &first in moves {
            let (mut next, mut later) = (Some(first), Vec::new());
            for _ in 0..3 {
                let Some(End::State) = next.map(|next| model.step(next, &mut Vec::new()).end) else { break };
                model.mark();
                later.clear();
                model.moves(&mut later);
                next = later.last().copied();
            }
            model.undo(&mark);
            assert!(model.vm.state.dump(permanents) == words, "{at}");
            assert_eq!(model.fingerprint(), fingerprint, "{at}");
        }
    });
}

#[test]
fn a_decoded_state_has_the_same_steps_and_equal_states_have_one_encoding() {
    let successors = |model: &mut JavaSystem| {
        let (mark, mut moves) = (model.mark(), Vec::new());
        model.moves(&mut moves);
        let follow = |next: crate::schedule::Move| {
            let thread = model.thread_key(next.thread);
            let reached = (model.step(next, &mut Vec::new()).end == End::State).then(|| model.fingerprint());
            model.undo(&mark);
            (thread, reached)
        };
        moves.into_iter().map(follow).collect::<BTreeSet<_>>()
    };
    let (mut encodings, mut repeats) = (BTreeMap::new(), 0);
    along_random_runs(|model, _, at| {
        if at.ends_with("step 0") {
            encodings.retain(|_, _| !at.contains("seed 0"));
            model.begin_sharing();
        }
        let (state, mut bytes, mut again) = (model.fingerprint(), Vec::new(), Vec::new());
        model.encode(&mut bytes);
        let wanted = successors(model);
        // The run goes on from the decoded state.
        model.decode(&bytes).unwrap();
        model.encode(&mut again);
        assert!(model.fingerprint() == state && again == bytes && successors(model) == wanted, "{at}");
        let base = model.vm.learned.preinitialised().len();
        if let Some(earlier) = encodings.insert((base, state), bytes.clone()) {
            assert!(earlier == bytes, "{at}");
            repeats += 1;
        }
    });
    assert!(repeats > 100, "{repeats}");
}

#[test]
fn damaged_encodings_are_refused_or_give_a_sound_heap() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    along_random_runs(|model, _, at| {
        _ = at.ends_with("step 0").then(|| model.begin_sharing());
        let mut bytes = Vec::new();
        model.encode(&mut bytes);
        for _ in 0..8 {
            let mut damaged = bytes.clone();
            damaged[random.usize(..bytes.len())] ^= 1 << random.u8(..8);
            refused += usize::from(model.decode(&damaged).map(|()| model.fingerprint()).is_none());
        }
        assert!(model.decode(&bytes[..bytes.len() - 1]).is_none(), "{at}");
        model.decode(&bytes).unwrap();
    });
    assert!(refused > 1000, "{refused}");
}

#[test]
fn garbage_and_allocation_order_do_not_count() {
    let program = open(&["soundness/AllocationOrder"]);
    let states = |arguments: [&str; 1]| {
        let report = program
            .check(&Options { arguments: arguments.map(str::to_owned).into(), ..options("AllocationOrder") })
            .unwrap();
        assert_eq!(report.verdict, Verdict::Verified);
        report.stats.states
    };
    assert_eq!(states(["untidy"]), states(["tidy"]));
}

#[test]
fn a_thread_that_computes_for_ever_is_stopped_before_and_after_the_base() {
    let program = open(&["../command/programs/Endless"]);
    for (arguments, milliseconds) in [("compute", 50), ("print", 50), ("compute late", 1500)] {
        let options = Options { arguments: arguments.split(' ').map(String::from).collect(), ..options("Endless") };
        let entry = program.main_entry(&options).unwrap();
        let (mut settings, bounds) = program.settings(&entry, &options, Console::Discarded, Instant::now());
        assert_eq!(settings.longest_stretch.replace(Duration::from_millis(milliseconds)), Some(LONGEST_STRETCH));
        let report = program.explore(&settings, &options, &bounds, &mut Statistics::default()).unwrap().unwrap();
        assert_eq!(report.limit, Some(Limit::Stretch), "{arguments}");
        assert!(report.to_string().contains("in Endless.main"), "{report}");
    }
}
