//! The state's fast paths against their slow twins, along random runs of real programs, and limits too slow for a command's test.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use bogorvm_engine::footprint::{Footprint, Resource};
use bogorvm_engine::limit::{LONGEST_STRETCH, Limit};
use bogorvm_engine::passes::Subject;
use bogorvm_engine::schedule::{Move, Prospect, StepEnd};
use bogorvm_engine::search::System;
use bogorvm_engine::search::distributed::Portable;
use bogorvm_frontend::program::Linker;
use bogorvm_jvm::{Check, Entry, JavaSystem};
use bogorvm_options::{Inputs, Options, Reduction, Request};
use bogorvm_report::Verdict;

use crate::support;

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

struct Programs(Inputs, &'static Linker);

impl Programs {
    fn open(names: &[&str]) -> Programs {
        let source = |name| Path::new(support::ROOT).join("tests/cases").join(name).with_extension("java");
        let sources: Vec<_> = names.iter().map(source).collect();
        let paths = support::compile(&Vec::from_iter(sources.iter().map(|source| (&**source, 17))));
        let inputs = Inputs { paths, ..Inputs::default() };
        let linker = super::linker(&inputs, bogorvm_jvm::has_native);
        Programs(inputs, linker)
    }

    fn check(&self, name: &str, arguments: &str) -> Check<'_> {
        let (class, main) = self.1.entry_point(name.rsplit('/').next()).unwrap();
        let arguments = arguments.split_whitespace().map(String::from).collect();
        Check::new(self.1, &self.0, Entry { class, main, arguments, test: None })
    }
}

fn along_random_runs(visit: impl FnMut(&mut JavaSystem, &[Move], &str)) {
    along_runs_of(&PROGRAMS, visit);
}

/// Calls `visit` at every state of some random runs of each program. It gets the moves, and leaves an equal state.
fn along_runs_of(names: &[&str], mut visit: impl FnMut(&mut JavaSystem, &[Move], &str)) {
    let programs = Programs::open(names);
    for (name, reduction) in names.iter().flat_map(|name| [(name, Reduction::Full), (name, Reduction::Static)]) {
        let mut options = Options::default();
        (options.reduction, options.outcomes) = (reduction, true);
        let (mut system, mut visited) = (programs.check(name, "").system(&Request::new(&options)).unwrap(), 0);
        for seed in 0..SEEDS {
            let mut random = fastrand::Rng::with_seed(seed);
            system.restart().unwrap();
            for step in 0..MAX_STEPS {
                let mut moves = Vec::new();
                if system.moves(&mut moves) != Prospect::Moves {
                    break;
                }
                visit(&mut system, &moves, &format!("{name}, {reduction:?}, seed {seed}, step {step}"));
                visited += 1;
                moves.clear();
                system.moves(&mut moves);
                system.mark();
                if system.step(moves[random.usize(..moves.len())], &mut Footprint::default()).end != StepEnd::State {
                    break;
                }
            }
        }
        assert!(visited >= 10, "{name} gave only {visited} states");
    }
}

#[test]
fn the_cached_fingerprint_equals_the_one_from_scratch() {
    let mut base = None;
    along_random_runs(|system, moves, at| {
        if at.ends_with("step 0") {
            base = Some(system.state().heap.clone());
        }
        assert_eq!(system.fingerprint(), system.state().fingerprint_from_scratch(base.as_mut().unwrap()), "{at}");
        // A detour fills the caches with another state's values.
        let mark = system.mark();
        if system.step(moves[0], &mut Footprint::default()).end == StepEnd::State {
            system.fingerprint();
        }
        system.undo(&mark);
    });
}

#[test]
fn undo_restores_the_exact_state() {
    along_random_runs(|system, moves, at| {
        let permanents = system.state().permanent_objects();
        let (fingerprint, words, mark) = (system.fingerprint(), system.state().dump(permanents), system.mark());
        for &first in moves {
            let (mut next, mut later) = (Some(first), Vec::new());
            for _ in 0..3 {
                let Some(StepEnd::State) = next.map(|next| system.step(next, &mut Footprint::default()).end) else {
                    break;
                };
                system.mark();
                later.clear();
                system.moves(&mut later);
                next = later.last().copied();
            }
            system.undo(&mark);
            assert!(system.state().dump(permanents) == words, "{at}");
            assert_eq!(system.fingerprint(), fingerprint, "{at}");
        }
    });
}

#[test]
fn a_decoded_state_has_the_same_steps_and_equal_states_have_one_encoding() {
    let successors = |system: &mut JavaSystem| {
        let (mark, mut moves) = (system.mark(), Vec::new());
        system.moves(&mut moves);
        let follow = |next: Move| {
            let thread = system.thread_key(next.thread);
            let reached =
                (system.step(next, &mut Footprint::default()).end == StepEnd::State).then(|| system.fingerprint());
            system.undo(&mark);
            (thread, reached)
        };
        moves.into_iter().map(follow).collect::<BTreeSet<_>>()
    };
    let (mut encodings, mut repeats) = (BTreeMap::new(), 0);
    along_random_runs(|system, _, at| {
        if at.ends_with("step 0") {
            encodings.retain(|_, _| !at.contains("seed 0"));
            system.begin_sharing();
        }
        let (state, mut bytes, mut again) = (system.fingerprint(), Vec::new(), Vec::new());
        system.encode(&mut bytes);
        let wanted = successors(system);
        // The run goes on from the decoded state.
        system.decode(&bytes).unwrap();
        system.encode(&mut again);
        assert!(system.fingerprint() == state && again == bytes && successors(system) == wanted, "{at}");
        let base = system.preinitialised();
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
    along_random_runs(|system, _, at| {
        _ = at.ends_with("step 0").then(|| system.begin_sharing());
        let mut bytes = Vec::new();
        system.encode(&mut bytes);
        for _ in 0..8 {
            let mut damaged = bytes.clone();
            damaged[random.usize(..bytes.len())] ^= 1 << random.u8(..8);
            refused += usize::from(system.decode(&damaged).map(|()| system.fingerprint()).is_none());
        }
        assert!(system.decode(&bytes[..bytes.len() - 1]).is_none(), "{at}");
        system.decode(&bytes).unwrap();
    });
    assert!(refused > 1000, "{refused}");
}

#[test]
fn garbage_and_allocation_order_do_not_count() {
    let programs = Programs::open(&["soundness/AllocationOrder"]);
    let states = |arguments| {
        let check = programs.check("AllocationOrder", arguments);
        let (report, _) = check.search(&mut Request::new(&Options::default())).unwrap();
        assert_eq!(report.verdict, Verdict::Verified);
        report.stats.states
    };
    assert_eq!(states("untidy"), states("tidy"));
}

#[test]
fn a_thread_that_computes_for_ever_is_stopped_before_and_after_the_base() {
    let programs = Programs::open(&["../command/programs/Endless"]);
    for (arguments, milliseconds) in [("compute", 50), ("print", 50), ("compute late", 1500)] {
        let mut check = programs.check("Endless", arguments);
        assert_eq!(std::mem::replace(&mut check.longest_stretch, Duration::from_millis(milliseconds)), LONGEST_STRETCH);
        let (report, _) = check.search(&mut Request::new(&Options::default())).unwrap();
        assert_eq!(report.limit, Some(Limit::Stretch), "{arguments}");
        assert!(report.to_string().contains("in Endless.main"), "{report}");
    }
}

/// Between them, also interrupts, permits, semaphores, latches, conditions, daemons and the clock.
const SYNCHRONISING: [&str; 8] = [
    "concurrent/IndexerCancelFixed",
    "concurrent/ChunkUploadFixed",
    "concurrent/ReplySlotFixed",
    "concurrent/RateCacheFixed",
    "concurrent/FrameSwapFixed",
    "monitors/PrintSpoolerFixed",
    "monitors/AuditWriterFixed",
    "applications/HeartbeatMonitor",
];

#[test]
fn steps_whose_footprints_do_not_conflict_commute() {
    // The state after both steps, if the second is still a move, and each one's footprint.
    let run = |system: &mut JavaSystem, order: [Move; 2]| {
        let (mark, mut footprints) = (system.mark(), [Footprint::default(), Footprint::default()]);
        let arrives = order.into_iter().zip(&mut footprints).all(|(next, footprint)| {
            let mut moves = Vec::new();
            system.mark();
            system.moves(&mut moves);
            moves.contains(&next) && system.step(next, footprint).end == StepEnd::State
        });
        let state = arrives.then(|| system.fingerprint());
        system.undo(&mark);
        (state, footprints)
    };
    let (mut compared, mut conflicting) = (0, 0);
    along_runs_of(&[&PROGRAMS[..], &SYNCHRONISING].concat(), |system, moves, at| {
        for (&a, &b) in
            moves.iter().flat_map(|a| moves.iter().map(move |b| (a, b))).filter(|(a, b)| a.thread < b.thread)
        {
            let [(ab, [of_a, b_after_a]), (ba, [of_b, a_after_b])] = [[a, b], [b, a]].map(|order| run(system, order));
            // A step runs on where no other thread can move, and is then another step.
            let runs_on = [b_after_a, a_after_b]
                .iter()
                .any(|it| it.resources.iter().any(|it| it.resource == Resource::Everything));
            if of_a.conflicts_with(&of_b) {
                conflicting += 1;
            } else if !runs_on && !system.has_learned() {
                assert_eq!(ab, ba, "{at}: {of_a:?} against {of_b:?}");
                compared += usize::from(ab.is_some());
            }
        }
    });
    assert!(compared > 1_000 && conflicting > 500, "{compared} pairs commute, and {conflicting} conflict");
}
