//! From nothing to the base: the part of a run that every schedule shares.

use bogorvm_base::Error;
use bogorvm_engine::schedule::{Cause, Move, Prospect};
use bogorvm_frontend::program::{Class, Linker};

use super::interpret::Fast;
use super::{Findings, Halt, Known, Outcome, Phase, Settings, Trap, Vm, safepoint};
use crate::facts::Facts;
use crate::state::{Ref, Resume, State, Status, Thread, ThreadId};

const MAIN: ThreadId = ThreadId(0);
/// Only a search can tell that main alone sleeps in an endless loop.
const MAX_TIMEOUTS_IN_PREFIX: u32 = 1_000;

impl Vm {
    /// A VM whose main thread is about to start the JDK.
    pub fn new(linker: &'static Linker, settings: Settings) -> Result<Vm, Error> {
        let mut vm = Vm {
            linker,
            known: Known::new(linker).map_err(|error| error.into_error("java/lang/Thread"))?,
            settings,
            state: State::default(),
            facts: Facts::default(),
            recorder: None,
            watcher: None,
            arrivals: None,
            handles: Default::default(),
            current: MAIN,
            stack: Box::default(),
            has_booted: false,
            shares_states: false,
            phase: Phase::Prefix,
            fast: Fast::Everything,
            step: Default::default(),
            footprint: Default::default(),
            findings: Findings::default(),
            budget: safepoint::Budget::default(),
            permanents: Default::default(),
            ready: Vec::new(),
            quick: Default::default(),
            links: Default::default(),
            sets_assertion_status: false,
            natives: Vec::new(),
            prefix_models_locks: false,
        };
        vm.state.keeps_locals = vm.settings.keeps_locals;
        vm.state.heap.interrupt_flag = vm.known.interrupted.offset;
        let object = vm.state.heap.allocate(vm.known.thread, 0);
        vm.state.threads.add(Thread { object, status: Status::Runnable, ..Thread::default() });
        match vm.push_stub(MAIN, "Boot", "main", object) {
            Ok(()) => Ok(vm),
            Err(Trap::Halt(halt)) => Err(halt.into_boot_error()),
            Err(_) => Err(Error::Boot { cause: "its first method cannot be linked".to_owned() }),
        }
    }

    /// Gives a thread that is not running a frame of a static method of `bogorvm.runtime`.
    pub(super) fn push_stub(&mut self, thread: ThreadId, class: &str, name: &str, argument: Ref) -> Outcome {
        let method = self.stub(class, name)?;
        let code = self.code_of(method)?;
        self.state.threads.change_stack(thread).push(code, Resume::Again, &[argument.word()]);
        Ok(())
    }

    /// Runs main until the program could go more than one way, or ends.
    pub fn run_prefix(&mut self) -> (Result<(), Halt>, Findings) {
        (self.run_to_branch(), std::mem::take(&mut self.findings))
    }

    fn run_to_branch(&mut self) -> Result<(), Halt> {
        let (mut moves, mut next) = (Vec::new(), Move { thread: MAIN.0, cause: Cause::Run, choice: 0 });
        for _ in 0..MAX_TIMEOUTS_IN_PREFIX {
            if let Trap::Halt(halt) = self.make_move(next) {
                return match *halt {
                    Halt::Base => Ok(()),
                    other => Err(other),
                };
            }
            moves.clear();
            match (self.moves(&mut moves), &moves[..]) {
                (Prospect::Moves, &[only]) => next = only,
                _ => break,
            }
        }
        Ok(())
    }

    /// Called where the program is about to branch. The first time, that is where the base is taken.
    pub(super) fn branch_point(&mut self) -> Outcome {
        if self.phase == Phase::Prefix { Err(Trap::halt(Halt::Base)) } else { Ok(()) }
    }

    /// Initialises a JDK class in main, after the prefix, as if main had needed it.
    pub fn preinitialise(&mut self, class: &'static Class) -> Result<Findings, Halt> {
        let main = self.state.threads[MAIN];
        *self.state.threads.change(MAIN) = Thread { status: Status::Runnable, on: Ref::NULL, ..main };
        self.phase = Phase::Preinitialising;
        let pushed = self.mirror(class).and_then(|mirror| self.push_stub(MAIN, "Classes", "preinitialise", mirror));

        self.permanents.pinned = main.on;
        let trap =
            pushed.err().unwrap_or_else(|| self.make_move(Move { thread: MAIN.0, cause: Cause::Run, choice: 0 }));
        self.phase = Phase::Prefix;
        match trap.into_halt().map(|halt| *halt) {
            Some(Halt::Base) => {
                self.state.threads.change_stack(MAIN).frames.pop();
                let (object, on) = (self.state.threads[MAIN].object, std::mem::take(&mut self.permanents.pinned));
                *self.state.threads.change(MAIN) = Thread { object, on, ..main };
                Ok(std::mem::take(&mut self.findings))
            }
            Some(other) => Err(other),
            None => {
                Err(Halt::Unsupported(format!("the initialiser of {} waits for another thread", class.java_name())))
            }
        }
    }

    /// A hash of the base that this prefix gives, whatever a reader wants kept.
    pub fn base_digest(&self) -> u128 {
        let mut base = self.clone();
        base.state.keeps_locals = false;
        base.freeze();
        base.state.base_digest()
    }

    /// Takes the base here, and starts interleaving threads.
    pub fn freeze(&mut self) {
        self.with_pins(State::freeze);
        self.phase = Phase::Search;
    }
}

impl Halt {
    /// For a halt that comes before there is a run to report on.
    pub fn into_boot_error(self) -> Error {
        let cause = match self {
            Halt::Input(error) => return error,
            Halt::Unsupported(reason) => reason,
            Halt::Limit(limit) => limit.to_string(),
            Halt::Uncaught(_, message) => message.unwrap_or_else(|| "an initialiser threw an exception".to_owned()),
            Halt::Race(..) | Halt::Breach(_) => unreachable!("these take several threads"),
            Halt::Exit(status) => format!("it exited with status {status}"),
            Halt::Base | Halt::Discarded | Halt::Unforeseen | Halt::NeedsRealLocks => {
                "it did not run as it had in the check".to_owned()
            }
        };
        Error::Boot { cause }
    }
}
