//! What to check, and how.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::machine;
use crate::reduction::Reduction;
use crate::search::Bounds;
use crate::search::distributed::Seat;

/// Where a program's classes and sources are.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    /// Jars, folders of classes, `.class` and `.java` files, and what `bogorvm bir` has printed.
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
    pub search: Search,
    /// For greedy and A* search.
    pub heuristic: Heuristic,
    /// Also look for runs that never end although scheduling is fair.
    pub livelocks: bool,
    pub reduction: Reduction,
    pub races: Races,
    /// List every distinct standard output of a finished run.
    pub outcomes: bool,
    /// Rank the places at which steps end, and the fields that they change.
    pub profile: bool,
    pub spurious_wakeups: bool,
    /// Run the JDK's own code for locks, conditions, semaphores and latches.
    pub real_locks: bool,
    /// Run the JDK's own code for the scheduler of a `ForkJoinPool`, and for an `Exchanger`.
    pub real_pools: bool,
    /// How many processors the program sees.
    pub processors: NonZero<u16>,
    /// Shorter timeouts may fire at any moment; longer ones only when nothing else can run.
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
    /// In a model, take states for equal that differ only in the order of threads, or of a set's elements.
    pub symmetry: bool,
    /// Keep the states along a counterexample, for the page.
    pub(crate) page: bool,
    /// If this is one worker of several, or the search is saved as it goes.
    pub(crate) seat: Option<Arc<Mutex<Seat>>>,
}

/// The order in which schedules are explored.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Search {
    /// Random runs, then depth-first search with more of them in between
    #[default]
    Auto,
    /// Depth first
    Dfs,
    /// Breadth first, which finds a failure with the fewest steps
    Bfs,
    /// The state with the least heuristic value first
    Greedy,
    /// The state with the least steps plus heuristic value first
    Astar,
    /// Random runs, which prove nothing
    Random,
    /// Random runs by probabilistic concurrency testing
    Pct,
    /// Random runs by partial-order sampling
    Pos,
    /// For a periodic model: region by region, keeping only the states at --boundary
    QuasiCyclic,
}

/// An estimate of how far a state is from a failure.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Heuristic {
    /// The number of threads that are not blocked
    #[default]
    MostBlocked,
    /// The preemptions on the way to it
    FewestPreemptions,
    /// What the program last passed to Verify.heuristic, or a model's fun heuristic()
    Program,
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

impl Default for Options {
    fn default() -> Options {
        Options {
            main: None,
            arguments: Vec::new(),
            properties: Vec::new(),
            search: Search::default(),
            heuristic: Heuristic::default(),
            livelocks: false,
            max_preemptions: None,
            max_runs: None,
            reduction: Reduction::default(),
            races: Races::default(),
            outcomes: false,
            profile: false,
            spurious_wakeups: false,
            real_locks: false,
            real_pools: false,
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
            page: false,
            seat: None,
        }
    }
}

impl Options {
    pub(crate) fn bounds(&self, started: Instant) -> Bounds {
        Bounds {
            deadline: self.time_limit.and_then(|limit| started.checked_add(limit)),
            memory_bytes: Some(self.memory_bytes()),
            states: self.max_states,
            depth: self.max_depth,
            preemptions: self.max_preemptions,
        }
    }

    /// Whether a counterexample with fewer preemptions is worth more steps.
    pub(crate) fn lets_schedules_grow(&self) -> bool {
        !matches!(self.search, Search::Bfs | Search::Astar)
    }

    pub(crate) fn memory_bytes(&self) -> u64 {
        self.memory_limit.unwrap_or_else(machine::memory_bytes)
    }
}
