//! The backtracking virtual machine. It runs one thread for one step at a time, and knows nothing of searches.
//!
//! Only this module can change the state. Traces and the debugger read it through [`Vm::state`], and natives see the VM
//! only through an [`Env`]. Within the module, `access.rs` has the rule for where steps end, and `memory.rs` the one load
//! and the one store of shared memory.

mod access;
pub mod arithmetic;
mod assumptions;
mod blame;
mod blocking;
mod boot;
mod calls;
mod carriers;
mod classes;
mod clock;
mod commuting;
mod conditions;
mod contracts;
mod delta;
mod drivers;
mod env;
mod events;
mod exceptions;
mod execute;
mod exit;
mod fields;
mod findings;
mod handles;
mod identity;
mod interpret;
mod known;
mod linearizability;
mod loading;
mod lock_cycles;
mod locks;
mod memory;
mod monitors;
mod objects;
mod permits;
mod quick;
mod recorded_calls;
mod references;
mod round_robin;
mod safepoint;
mod sandbox;
mod stalls;
mod step;
mod string_pool;
mod symmetry;
mod threads;
mod topics;
mod watching;
mod weak;

use std::time::Duration;

use access::Role;
pub use assumptions::{Assumption, Assumptions};
use bogorvm_base::Error;
use bogorvm_engine::Fingerprint;
use bogorvm_engine::control::Deadline;
use bogorvm_engine::footprint::Footprint;
use bogorvm_engine::limit::Limit;
use bogorvm_frontend::program::{Class, Linker, Method};
use bogorvm_options::Reduction;
pub use calls::{Action, Arguments, Native, Query};
pub use carriers::SPINS_FREELY;
pub use contracts::contract_of;
pub use delta::Delta;
pub use env::{EarlyRead, Env, HeldLocks, Objects, ThreadDump, ThreadView};
pub use events::{Effect, Event, Recorder};
pub use findings::{Finding, Findings, Invocation, MAX_INVOCATIONS, StepResult};
pub use handles::Handles;
pub use known::Known;
pub use linearizability::{Breach, PROGRESS};
pub use loading::{BINDING, DETAILS, NUMBERED, binding_name};
pub use locks::{Request, Synchroniser};
pub use memory::{Fence, Location, Mode};
pub use recorded_calls::{Returned, Task, is_compare_and_set};
pub use threads::Life;
pub use watching::{Instruction, SharedWatcher, Watcher};
pub use weak::Unordered;

use crate::facts::Facts;
use crate::state::{Codec, Mark, Ref, Stack, State, ThreadId};

#[derive(Clone)]
pub struct Vm {
    pub linker: &'static Linker,
    pub known: Known,
    pub settings: Settings,
    /// What this pass takes for granted.
    pub facts: Facts,
    /// Set while a counterexample is replayed.
    pub recorder: Option<Recorder>,
    pub watcher: Option<SharedWatcher>,
    /// Set while a schedule's operations are named, or followed by their names.
    pub arrivals: Option<watching::Arrivals>,
    pub handles: Handles,
    pub current: ThreadId,
    /// States go to other processes, so steps report the code that stack traces name.
    pub shares_states: bool,
    state: State,
    /// The running thread's stack, which is out of the state while it runs.
    stack: Box<Stack>,
    /// The JDK has started, and the application's code runs.
    has_booted: bool,
    /// Some modelled lock was used before the base.
    prefix_models_locks: bool,
    phase: Phase,
    fast: interpret::Fast,
    /// These three belong to the running step. The last two are handed to its caller.
    step: step::Progress,
    footprint: Footprint,
    findings: Findings,
    budget: safepoint::Budget,
    permanents: objects::Permanents,
    /// By class id: initialised in every state, so no check is needed.
    ready: Vec<bool>,
    quick: quick::Table,
    links: loading::Links,
    /// The program may turn assertions off, so the initialisers that only ask about that have to run.
    sets_assertion_status: bool,
    natives: Vec<Option<Native>>,
}

#[derive(Clone)]
pub struct Settings {
    pub main_class: &'static Class,
    pub main: &'static Method,
    pub arguments: Vec<String>,
    /// `main` is a test's harness, so the program fails if it exits, or a future keeps a failed assertion.
    pub is_test: bool,
    /// See `Request::patient_classes`.
    pub patient_classes: Vec<&'static str>,
    pub properties: Vec<(String, String)>,
    pub copied_folders: std::sync::Arc<bogorvm_frontend::classpath::CopiedFolders>,
    pub find_native: fn(&Method) -> Option<Native>,
    pub reduction: Reduction,
    /// Accesses that concern no other thread run in the inner loop.
    pub mixed: bool,
    pub console: Console,
    /// Memory follows the Java memory model, and not sequential consistency.
    pub weak_memory: bool,
    pub stops_at_races: bool,
    pub spurious_wakeups: bool,
    pub gc_anywhere: bool,
    pub real_locks: bool,
    pub real_pools: bool,
    pub atomic_calls: bool,
    pub symmetry: bool,
    pub finds_livelocks: bool,
    /// Which of the sizes of scenario a check of linearizability tries.
    pub sizes: std::ops::Range<u32>,
    pub processors: u16,
    /// In nanoseconds: threads stall for less than this in one run.
    pub patience: i64,
    pub deadline: Deadline,
    pub longest_stretch: Option<Duration>,
    /// A failure that was found in time gets shown, however long that takes.
    pub is_replay: bool,
    /// A reader will look at the states of a counterexample.
    pub keeps_locals: bool,
    pub heap_bytes: u64,
}

/// Where the program's output goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Console {
    Discarded,
    /// Standard output is part of the state.
    Captured,
    Host,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Phase {
    /// Main runs alone, up to the base.
    Prefix,
    /// Main runs class initialisers, just before the base.
    Preinitialising,
    Search,
    /// One schedule, without backtracking.
    Run,
}

/// Why an operation did not simply finish.
#[derive(Debug)]
pub enum Trap {
    /// It pushed or popped frames: go on with the top one.
    Continue,
    /// The step ends here. The operation has had no effect, and runs again when the thread next moves.
    Pause,
    /// The run cannot go on.
    Halt(Box<Halt>),
}

pub type Outcome<T = ()> = Result<T, Trap>;

/// Why a run cannot go on.
#[derive(Debug)]
pub enum Halt {
    /// The program is about to branch for the first time.
    Base,
    /// The program uses a [`Feature`](crate::facts::Feature) that this pass rules out.
    Unforeseen,
    /// The program can tell modelled locks from real ones, so the check must start again with real ones.
    NeedsRealLocks,
    /// One of the program's assumptions does not hold.
    Discarded,
    /// With the message that it gives, if it was asked.
    Uncaught(Ref, Option<String>),
    Exit(i32),
    /// With the thread that has made the write.
    Race(Unordered, Ref),
    /// A class has failed its check of linearizability or progress.
    Breach(Breach),
    Unsupported(String),
    Limit(Limit),
    Input(Error),
}

impl Trap {
    #[cold]
    pub fn halt(halt: Halt) -> Trap {
        Trap::Halt(Box::new(halt))
    }

    fn into_halt(self) -> Option<Box<Halt>> {
        if let Trap::Halt(halt) = self { Some(halt) } else { None }
    }
}

impl Vm {
    #[inline]
    pub fn state(&self) -> &State {
        &self.state
    }

    /// A copy that takes this one's quickened code, since this one will hardly run again.
    pub fn successor(&mut self) -> Vm {
        Vm { quick: std::mem::take(&mut self.quick), ..self.clone() }
    }

    pub fn state_and_handles(&mut self) -> (&State, &mut Handles) {
        (&self.state, &mut self.handles)
    }

    #[inline]
    pub fn mark(&mut self) -> Mark {
        self.state.mark()
    }

    #[inline]
    pub fn undo(&mut self, mark: &Mark) {
        self.state.undo(mark);
    }

    #[inline]
    pub fn fingerprint(&mut self) -> Fingerprint {
        self.state.fingerprint()
    }

    /// A hash of a thread's stack and private objects.
    pub fn digest_of_thread(&mut self, thread: ThreadId) -> u128 {
        self.state.private_digest(thread)
    }

    /// Appends the state for another process. Gives whether it names something that the codec had not met.
    pub fn encode(&mut self, codec: &mut Codec, bytes: &mut Vec<u8>) -> bool {
        let known = codec.vocabulary();
        codec.encode(&mut self.state, bytes);
        codec.vocabulary() > known
    }

    /// Call in the base state.
    pub fn decode(&mut self, codec: &Codec, bytes: &[u8]) -> Option<()> {
        codec.decode(&mut self.state, bytes)
    }

    fn unsupported(&self, what: impl Into<String>) -> Trap {
        Trap::halt(Halt::Unsupported(what.into()))
    }

    /// Whether threads are being interleaved, as opposed to main running alone or a single schedule.
    pub fn is_searching(&self) -> bool {
        self.phase == Phase::Search
    }

    /// Puts the running thread's stack back into the state for a moment.
    fn with_whole_state<T>(&mut self, work: impl FnOnce(&mut Vm) -> T) -> T {
        self.state.threads.swap_stack(self.current, &mut self.stack);
        let result = work(self);
        self.state.threads.swap_stack(self.current, &mut self.stack);
        result
    }
}
