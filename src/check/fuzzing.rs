//! What the targets in `fuzz/` run. Each may refuse its input, but must not panic or hang.
//!
//! They go through files, as the command does, and run in the folder that `fuzz/seed` fills.

use std::cell::RefCell;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use super::{Inputs, JavaSystem, Options, Program, Replay, Reuse, Subject};
use crate::bir::{self, syntax};
use crate::debug::Debugger;
use crate::host_stack::on_deep_stack;
use crate::junit::Selection;
use crate::model::Checker;
use crate::program::code::Target;
use crate::saved::Saved;
use crate::schedule::{End, Prospect};
use crate::search::System;
use crate::search::distributed::Portable;
use crate::vm::{Console, Settings, Vm};

/// The compiled samples, which are the fuzzed class's neighbours.
const CLASSES: &str = "classes";

fn file(name: &str, bytes: &[u8]) -> PathBuf {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| Path::new("scratch").join(std::process::id().to_string()));
    let file = FOLDER.join(name);
    std::fs::create_dir_all(&*FOLDER).and_then(|()| std::fs::write(&file, bytes)).expect("the folder is writable");
    file
}

fn open(path: PathBuf) -> Option<Program> {
    thread_local!(static REUSE: RefCell<Reuse> = RefCell::default());
    let inputs = Inputs { paths: vec![path], class_path: vec![CLASSES.to_owned()], ..Inputs::default() };
    REUSE.with_borrow_mut(|reuse| Program::open_with(&inputs, reuse).ok())
}

fn brief() -> Options {
    let (time_limit, memory_limit) = (Some(Duration::from_millis(300)), Some(3 << 30));
    Options { max_states: Some(50), jobs: 1.try_into().ok(), time_limit, memory_limit, ..Options::default() }
}

/// Translates, lowers and verifies every method, those made for call sites included, and prints the result.
fn compile_all(program: &Program) {
    _ = program.bir(None);
    _ = program.tests(&Selection { annotated: true, ..Selection::default() });
    let classes = program.linker.loaded_classes().into_iter().filter(|class| class.is_own());
    for method in classes.flat_map(|class| class.methods()) {
        if let Ok(Target::Code(code)) = program.linker.target(method) {
            _ = (code.live(0, false), code.contents(0), method.def.variables());
        }
    }
}

pub fn class(bytes: &[u8]) {
    open(file("Fuzzed.class", bytes)).iter().for_each(compile_all);
}

/// What the verifier lets through has to run without a panic.
pub fn execution(bytes: &[u8]) {
    if let Some(Ok(report)) = open(file("Fuzzed.class", bytes)).map(|program| program.check(&brief())) {
        _ = report.to_string();
    }
}

/// A model, or a printed translation.
pub fn bir(bytes: &[u8]) {
    let file = file("fuzzed.bir", bytes);
    if bir::is_translation(&file).expect("any bytes are text") {
        open(file).iter().for_each(compile_all);
    } else if let Ok(listing) = Checker::default().listing(&file, &Options::default()) {
        // Parentheses that printing adds may take it past the limit on nesting.
        let faults = on_deep_stack(|| Ok(syntax::parse(&listing).err().unwrap_or_default())).unwrap();
        assert!(faults.iter().all(|fault| fault.message.contains("nested")), "{faults:?} in\n{listing}");
    }
}

pub fn trace(bytes: &[u8]) {
    let Ok(saved) = Saved::read(&file("fuzzed.json", bytes)) else { return };
    // A changed path must not lead the replay around the host.
    let (json, here) = (serde_json::to_value(&saved).expect("it is plain data"), std::env::current_dir().unwrap());
    let lists = ["paths", "class_path", "source_path"].into_iter().filter_map(|key| json[key].as_array());
    let mut paths = lists.flatten().chain([&json["model"]]).filter_map(|path| path.as_str().map(Path::new));
    if paths.all(|path| path.starts_with(&here) && path.components().all(|part| part != Component::ParentDir))
        && let Ok(report) = match saved {
            Saved::Program(saved) => saved.replay(Replay::default()),
            Saved::Model(saved) => saved.replay(false),
        }
    {
        _ = report.to_string();
    }
}

/// The Deadlock sample, at its base.
fn boot() -> (Program, Vm) {
    let program = open(CLASSES.into()).expect("the samples are compiled");
    let options = Options { main: Some("Deadlock".to_owned()), ..Options::default() };
    let entry = program.main_entry(&options).expect("it has a main");
    let settings = program.settings(&entry, &options, Console::Discarded, Instant::now()).0;
    let mut vm = Vm::new(program.linker, Settings { keeps_locals: true, is_replay: true, ..settings }).unwrap();
    vm.run_prefix().expect("it starts a thread");
    (program, vm)
}

/// A state of the Deadlock sample, as a change to a real one: which, how many bytes to cut off, and bits to flip.
pub fn state(bytes: &[u8]) {
    fn visit() -> (Program, JavaSystem, Vec<Vec<u8>>) {
        let ((program, vm), mut states, mut random) = (boot(), Vec::new(), fastrand::Rng::with_seed(0));
        let mut model = JavaSystem::new(vm.into(), &Options::default());
        model.restart().expect("it has no initialisers to run");
        model.begin_sharing();
        while states.len() < 256 {
            let mut moves = Vec::new();
            model.mark();
            let goes_on = model.moves(&mut moves) == Prospect::Moves
                && model.step(moves[random.usize(..moves.len())], &mut Vec::new()).end == End::State;
            _ = (!goes_on).then(|| model.rewind());
            model.encode(states.push_mut(Vec::new()));
        }
        (program, model, states)
    }
    thread_local!(static VISITED: RefCell<(Program, JavaSystem, Vec<Vec<u8>>)> = RefCell::new(visit()));
    let [which, cut, flips @ ..] = bytes else { return };
    VISITED.with_borrow_mut(|(_, model, states)| {
        let mut state = states[usize::from(*which)].clone();
        state.resize(state.len().saturating_sub(usize::from(*cut)).max(flips.len()), 0);
        state.iter_mut().zip(flips).for_each(|(byte, flip)| *byte ^= flip);
        // A worker hashes what it has decoded before it takes any step.
        _ = model.decode(&state).map(|()| model.fingerprint());
    });
}

/// The packets that a debugger sends while the Deadlock sample runs, and then at its end.
pub fn jdwp(bytes: &[u8]) {
    thread_local!(static BOOTED: (Program, Vm) = boot());
    let debugger = Arc::new(Mutex::new(Debugger::scripted(bytes)));
    let mut vm = BOOTED.with(|(_, vm)| vm.clone());
    vm.watcher = Some(debugger.clone());
    if vm.run_round_robin(|| None).is_ok_and(|has_ended| !has_ended) {
        debugger.lock().unwrap().reach_violation(&mut vm, None);
    }
}
