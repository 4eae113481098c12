//! What to check, and how.

mod identity;
mod request;

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

pub use bogorvm_base::Cancellation;
pub use bogorvm_engine::job::{Heuristic, Search};
pub use identity::identify;
pub use request::Request;

/// Where a program's classes and sources are.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    /// Jars, folders of classes or of sources, `.class` and `.java` files, and what `bogorvm bir` has printed.
    pub paths: Vec<PathBuf>,
    /// More classes, spelled as `java -cp` takes them.
    pub class_path: Vec<String>,
    pub source_path: Vec<PathBuf>,
    /// The JDK whose class library runs: this, else `JAVA_HOME`, else that of the `java` on `PATH`.
    pub jdk: Option<PathBuf>,
}

/// The command line's options, with its defaults.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    pub main: Option<String>,
    pub arguments: Vec<String>,
    /// System properties, or the constants of a model, as names and values.
    pub properties: Vec<(String, String)>,
    /// Folders of which the program gets a copy among its files: the path at which it finds each, and the host's.
    pub copied_folders: Vec<(String, PathBuf)>,
    /// As `java --add-opens` takes them: `MODULE/PACKAGE=ALL-UNNAMED`.
    pub add_opens: Vec<String>,
    /// As `java --add-exports` takes them.
    pub add_exports: Vec<String>,
    pub search: Search,
    /// For greedy and A* search.
    pub heuristic: Heuristic,
    /// Also look for runs that never end although scheduling is fair.
    pub livelocks: bool,
    pub reduction: Reduction,
    pub races: Races,
    /// If it is not given: the Java memory model, as far as a budget of states goes, and sequential consistency beyond that.
    pub memory_model: Option<MemoryModel>,
    /// List every distinct standard output of a finished run.
    pub outcomes: bool,
    /// Rank the places at which steps end, and the fields that they change.
    pub profile: bool,
    pub spurious_wakeups: bool,
    /// Let a garbage collection clear weak references at any step, not only in `System.gc()`.
    pub gc_anywhere: bool,
    /// Run the JDK's own code for locks, conditions, semaphores and latches.
    pub real_locks: bool,
    /// Run the JDK's own code for the scheduler of a `ForkJoinPool`, and for an `Exchanger`.
    pub real_pools: bool,
    /// Take a call on a concurrent collection, an executor, a future or a barrier as one step.
    pub atomic_calls: bool,
    /// How many processors the program sees.
    pub processors: NonZero<u16>,
    /// In one run, less time than this passes while a thread could run. `Duration::MAX` sets no bound.
    pub patience: Duration,
    /// Without one, a check stops only if a thread computes for 30 seconds without a pause.
    pub time_limit: Option<Duration>,
    /// In bytes. If it is not given, three quarters of what the machine or container has, and less under a `ulimit`.
    pub memory_limit: Option<u64>,
    pub max_states: Option<u64>,
    pub max_depth: Option<usize>,
    pub max_preemptions: Option<usize>,
    /// For a sampling search.
    pub max_runs: Option<u64>,
    /// Seeds the random runs.
    pub seed: u64,
    /// How many threads search. If it is not given: one at first, and one for each core once the search is long.
    pub jobs: Option<NonZero<usize>>,
    /// Run the accesses that concern no other thread as a plain VM would. Results are the same without.
    pub mixed: bool,
    /// In a breadth-first search of one thread, run each operation once for many states.
    pub delta: bool,
    /// Funs of a model that have to hold in every state.
    pub invariants: Vec<String>,
    /// The fun of a model that holds between the regions of a quasi-cyclic search.
    pub boundary: Option<String>,
    /// Take states for equal that differ only in the order of alike threads, or in a model of a set's elements.
    pub symmetry: bool,
    /// Keep a clone of this to stop the check from another thread.
    pub cancellation: Cancellation,
}

/// Where the search may switch threads.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Reduction {
    /// Only where threads can affect each other
    #[default]
    Full,
    /// At every lock and every access that can conflict, also inside the JDK
    Basic,
    /// Before every access that is not marked independent in the BIR
    Static,
    /// Before every heap access, and at every turn of a loop
    None,
}

/// What a data race means.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Races {
    /// List it and go on
    #[default]
    Warn,
    /// Stop with a violation
    Error,
    /// Do not list it
    Off,
}

/// What a read may see.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MemoryModel {
    /// The Java memory model: any write that happens-before does not rule out
    Java,
    /// Sequential consistency: the last write
    Sc,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            main: None,
            arguments: Vec::new(),
            properties: Vec::new(),
            copied_folders: Vec::new(),
            add_opens: Vec::new(),
            add_exports: Vec::new(),
            search: Search::default(),
            heuristic: Heuristic::default(),
            livelocks: false,
            max_preemptions: None,
            max_runs: None,
            reduction: Reduction::default(),
            races: Races::default(),
            memory_model: None,
            outcomes: false,
            profile: false,
            spurious_wakeups: false,
            gc_anywhere: false,
            real_locks: false,
            real_pools: false,
            atomic_calls: true,
            processors: const { NonZero::new(2).unwrap() },
            patience: Duration::from_secs(1),
            time_limit: None,
            memory_limit: None,
            max_states: None,
            max_depth: None,
            seed: 0,
            jobs: None,
            mixed: true,
            delta: false,
            invariants: Vec::new(),
            boundary: None,
            symmetry: true,
            cancellation: Cancellation::default(),
        }
    }
}
