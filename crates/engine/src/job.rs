//! What the engine is asked to do: which search, within which bounds, and with which peers.

use std::num::NonZero;

use crate::machine;
use crate::search::distributed::Peer;
use crate::search::{Bounds, Statistics};

const MAX_JOBS: usize = 1024;

pub struct Job<'a> {
    pub strategy: Strategy,
    pub bounds: Bounds,
    /// If this is one worker of several that share no memory, or the search is saved as it goes.
    pub peer: Option<&'a mut Peer>,
    /// Those of the last pass.
    pub statistics: Statistics,
}

/// The options of the same names.
#[derive(Clone, Copy)]
pub struct Strategy {
    pub search: Search,
    pub heuristic: Heuristic,
    pub livelocks: bool,
    pub seed: u64,
    pub max_runs: Option<u64>,
    pub jobs: Option<NonZero<usize>>,
    pub delta: bool,
    pub profile: bool,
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

impl Strategy {
    /// Whether a counterexample with fewer preemptions is worth more steps.
    pub fn lets_schedules_grow(&self) -> bool {
        !matches!(self.search, Search::Bfs | Search::Astar)
    }
}

/// How many threads search, if the user has asked for these.
pub fn thread_count(jobs: Option<NonZero<usize>>) -> usize {
    jobs.map_or_else(machine::jobs, NonZero::get).min(MAX_JOBS)
}
