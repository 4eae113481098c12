//! What the targets in `fuzz/` run. Each may refuse its input, but must not panic or hang.
//!
//! They go through files, as the command does, and run in the folder that `fuzz/seed` fills.

use std::cell::RefCell;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use bogorvm_base::host_stack::on_deep_stack;
use bogorvm_bir::model::Checker;
use bogorvm_bir::syntax;
use bogorvm_engine::footprint::Footprint;
use bogorvm_engine::passes::Subject;
use bogorvm_engine::schedule::{Prospect, StepEnd};
use bogorvm_engine::search::System;
use bogorvm_engine::search::distributed::Portable;
use bogorvm_frontend::bir;
use bogorvm_frontend::program::code::Target;
use bogorvm_junit::Selection;
use bogorvm_jvm::JavaSystem;
use bogorvm_report::saved::Saved;

use super::{Inputs, Options, Program, Replay, Request, Reuse};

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
    let mut options = Options::default();
    (options.time_limit, options.memory_limit) = (Some(Duration::from_millis(300)), Some(3 << 30));
    (options.max_states, options.jobs) = (Some(50), 1.try_into().ok());
    options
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
    let source = syntax::Source::read(&file).expect("any bytes are text");
    if bir::is_translation(&source) {
        open(file).iter().for_each(compile_all);
    } else if let Ok(listing) = Checker::default().listing(source, &Options::default()) {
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
            Saved::Program(saved) => Replay::default().run(&saved),
            Saved::Model(saved) => bogorvm_bir::model::replay(&saved, false),
        }
    {
        _ = report.to_string();
    }
}

/// The Deadlock sample, at its base.
fn boot(keeps_locals: bool) -> (Program, JavaSystem) {
    let (program, mut options) = (open(CLASSES.into()).expect("the samples are compiled"), Options::default());
    options.main = Some("Deadlock".to_owned());
    let check = program.starting_at(program.main_entry(&options).expect("it has a main"));
    let system = check.system(&Request { page: keeps_locals, ..Request::new(&options) }).expect("it starts a thread");
    (program, system)
}

/// A state of the Deadlock sample, as a change to a real one: which, how many bytes to cut off, and bits to flip.
pub fn state(bytes: &[u8]) {
    fn visit() -> (Program, JavaSystem, Vec<Vec<u8>>) {
        let ((program, mut system), mut states, mut random) = (boot(false), Vec::new(), fastrand::Rng::with_seed(0));
        system.restart().expect("it has no initialisers to run");
        system.begin_sharing();
        while states.len() < 256 {
            let mut moves = Vec::new();
            system.mark();
            let goes_on = system.moves(&mut moves) == Prospect::Moves
                && system.step(moves[random.usize(..moves.len())], &mut Footprint::default()).end == StepEnd::State;
            _ = (!goes_on).then(|| system.rewind());
            system.encode(states.push_mut(Vec::new()));
        }
        (program, system, states)
    }
    thread_local!(static VISITED: RefCell<(Program, JavaSystem, Vec<Vec<u8>>)> = RefCell::new(visit()));
    let [which, cut, flips @ ..] = bytes else { return };
    VISITED.with_borrow_mut(|(_, system, states)| {
        let mut state = states[usize::from(*which)].clone();
        state.resize(state.len().saturating_sub(usize::from(*cut)).max(flips.len()), 0);
        state.iter_mut().zip(flips).for_each(|(byte, flip)| *byte ^= flip);
        // A worker hashes what it has decoded before it takes any step.
        _ = system.decode(&state).map(|()| system.fingerprint());
    });
}

/// The packets that a debugger sends while the Deadlock sample runs, and then at its end.
pub fn jdwp(bytes: &[u8]) {
    thread_local!(static BOOTED: (Program, JavaSystem) = boot(true));
    BOOTED.with(|(_, system)| system.run_with_packets(bytes));
}
