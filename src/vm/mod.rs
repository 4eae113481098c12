//! The backtracking virtual machine. It runs one thread for one step at a time, and knows nothing of searches.

mod access;
pub mod arithmetic;
mod assumed;
mod blocking;
mod boot;
mod calls;
mod classes;
mod clock;
mod conditions;
mod delta;
mod drivers;
mod events;
mod exceptions;
mod execute;
mod fields;
mod handles;
mod identity;
mod interpret;
mod known;
mod locks;
mod monitors;
mod objects;
mod round_robin;
mod safepoint;
mod sandbox;
mod step;
mod threads;
mod watching;

use std::time::{Duration, Instant};

pub use access::{Role, Touch};
pub use assumed::{Assumed, Assumption};
pub use calls::{Arguments, Native};
pub use delta::Delta;
pub use events::{Effect, Event, Recorder};
pub use handles::Handles;
pub use known::Known;
pub use locks::{Request, Synchroniser};
pub use threads::Life;
pub use watching::{SharedWatcher, Watcher};

use crate::error::Error;
use crate::limit::Limit;
use crate::program::{Class, Linker, Method};
use crate::reduction::{Access, Learned, Reduction};
use crate::state::{Ref, Stack, State, ThreadId};

#[derive(Clone)]
pub struct Vm {
    pub linker: &'static Linker,
    pub known: Known,
    pub settings: Settings,
    pub state: State,
    /// What this pass takes for granted.
    pub learned: Learned,
    /// That, and what this pass has found out.
    pub lessons: Learned,
    pub assumed: Assumed,
    /// Set while a counterexample is replayed.
    pub recorder: Option<Recorder>,
    pub watcher: Option<SharedWatcher>,
    pub handles: Handles,
    pub current: ThreadId,
    /// The running thread's stack, which is out of the state while it runs.
    pub stack: Box<Stack>,
    /// Why the last step ended in [`Trap::Halt`].
    pub halt: Halted,
    /// A limit that has ended a step, and need not end the same step elsewhere.
    pub cut_short: Option<Limit>,
    /// The JDK has started, and the application's code runs.
    pub has_booted: bool,
    /// In a single run, an uncaught exception ended main.
    pub main_failed: bool,
    phase: Phase,
    fast: interpret::Fast,
    step: step::Progress,
    accesses: Vec<Access>,
    budget: safepoint::Budget,
    permanents: objects::Permanents,
    /// By class id: initialised in every state, so no check is needed.
    ready: Vec<bool>,
    dispatch: calls::DispatchCache,
    natives: Vec<Option<Native>>,
    /// Some modelled lock has been used.
    pub modelled_locks: bool,
    /// While states are shared: the keys of the code that stack traces name. A reader has to have lowered it too.
    pub traced: Option<rustc_hash::FxHashSet<u64>>,
}

#[derive(Clone)]
pub struct Settings {
    pub main_class: &'static Class,
    pub main: &'static Method,
    pub arguments: Vec<String>,
    /// If `main` is a test's harness: the test's name, and where its runs tell how they end.
    pub test: Option<(String, std::sync::Arc<crate::junit::Endings>)>,
    pub properties: Vec<(String, String)>,
    pub find_native: fn(&Method) -> Option<Native>,
    pub reduction: Reduction,
    /// Accesses that concern no other thread run in the inner loop.
    pub mixed: bool,
    pub console: Console,
    pub spurious_wakeups: bool,
    pub real_locks: bool,
    pub real_pools: bool,
    pub processors: u16,
    /// In nanoseconds: shorter timeouts may fire at any moment.
    pub patience: i64,
    pub deadline: Option<Instant>,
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
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Trap {
    /// It pushed or popped frames: go on with the top one.
    Continue,
    /// The step ends here. The operation has had no effect, and runs again when the thread next moves.
    Pause,
    /// See [`Vm::halt`].
    Halt,
}

pub type Outcome<T = ()> = Result<T, Trap>;

#[derive(Debug)]
pub enum Halt {
    /// The program is about to branch for the first time.
    Base,
    /// The program uses a [`Feature`](crate::reduction::Feature) that this pass rules out.
    Unforeseen,
    /// The program can tell modelled locks from real ones, so the check must start again with real ones.
    NeedsRealLocks,
    /// One of the program's assumptions does not hold.
    Discarded,
    /// With the message that it gives, if it was asked.
    Uncaught(Ref, Option<String>),
    Exit(i32),
    Unsupported(String),
    Limit(Limit),
    Input(Error),
}

/// Holds a [`Halt`] until it is taken. A copy of a VM starts without one.
#[derive(Default)]
pub struct Halted(Option<Halt>);

impl Clone for Halted {
    fn clone(&self) -> Halted {
        Halted(None)
    }
}

impl Halted {
    pub fn take(&mut self) -> Halt {
        self.0.take().expect("a halt is taken once, after the step that ended with it")
    }
}

impl Vm {
    pub fn stop(&mut self, halt: Halt) -> Trap {
        self.halt.0 = Some(halt);
        Trap::Halt
    }

    pub fn unsupported(&mut self, what: impl Into<String>) -> Trap {
        self.stop(Halt::Unsupported(what.into()))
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
