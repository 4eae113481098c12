//! Searches of a transition system. They know nothing of Java, so toy systems can test them.

pub mod components;
pub mod dfs;
pub mod distributed;
pub mod expand;
pub mod fingerprints;
pub mod follow;
pub mod frontier;
mod idle;
pub mod livelock;
pub mod minimise;
mod on_path;
mod policy;
pub mod quasi_cyclic;
pub mod sampling;
pub mod table;
pub mod team;
mod visited;

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::Fingerprint;
use crate::control::{Deadline, Progress};
use crate::footprint::{Access, Footprint};
use crate::limit::Limit;
use crate::schedule::{Move, Prospect, Step};

/// Asking how much memory is used costs as much as dozens of transitions.
const BETWEEN_MEMORY_CHECKS: Duration = Duration::from_millis(2);
/// A pass that has learned something goes on for at least so many transitions, so that one restart brings many facts.
const MIN_GRACE: u64 = 2_000;

pub trait System {
    type Mark;

    fn mark(&mut self) -> Self::Mark;
    fn undo(&mut self, mark: &Self::Mark);
    fn fingerprint(&mut self) -> Fingerprint;
    /// Appends the moves of the present state.
    fn moves(&mut self, moves: &mut Vec<Move>) -> Prospect;
    /// Runs a step, and appends what it did that other threads can notice.
    fn step(&mut self, next: Move, footprint: &mut Footprint) -> Step;

    /// A number that is equal for moves whose threads are at the same place in the same code.
    fn position(&self, next: Move) -> u64;

    /// What stands for a live thread in every path to this state, and the thread that a key stands for.
    fn thread_key(&self, thread: u16) -> u32;
    fn thread_with_key(&self, key: u32) -> u16;
    /// The keys of the threads that a fair scheduler would sooner or later move, if nothing else changed.
    fn threads_owed_a_turn(&mut self) -> Vec<u32>;

    /// Whether the state has moves that are allowed only once the ordinary ones can do nothing but loop.
    fn awaits_idleness(&self) -> bool {
        false
    }
    fn idle_moves(&self, _watch_clock: bool, _moves: &mut Vec<Move>) {}
    /// The threads whose wait is a deadlock if it never ends, as a set that can be compared within a cycle of states.
    /// A state that has any awaits idleness.
    fn lock_suspects(&self) -> u128 {
        0
    }
    /// A run has come back to an earlier state, and so could go on for ever.
    fn note_cycle(&mut self) {}

    /// Whether footprints are complete, so that a search may take steps that commute in one order only.
    fn is_lean(&self) -> bool {
        false
    }
    /// The place of a live thread's steps in that order. Other threads' steps do not change it.
    fn rank(&self, _thread: u16) -> u32 {
        0
    }

    /// An atomic access, a lock or a library call with this context conflicts with a step that leaves the same state.
    fn contend(&mut self, _context: u64) {}
    /// Two accesses of steps that leave the present state race. Gives true if that is a violation.
    fn race(&mut self, _first: &Access, _second: &Access) -> bool {
        false
    }
    /// Whether this pass has broken one of its assumptions.
    fn has_learned(&self) -> bool {
        false
    }
    /// Whether it has found anything besides states since the last call: a fact, a race, an outcome or a name.
    fn take_news(&mut self) -> bool {
        false
    }
    /// After a step that ended in a violation: a number that is equal for like failures.
    fn failure_signature(&mut self) -> u64;
}

#[derive(Clone, Default)]
pub struct Bounds {
    pub deadline: Deadline,
    pub memory_bytes: Option<u64>,
    pub states: Option<u64>,
    pub depth: Option<usize>,
    pub preemptions: Option<usize>,
    pub progress: Arc<Progress>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Statistics {
    pub states: u64,
    pub transitions: u64,
    pub depth: usize,
}

/// How a pass, or a part of one, ended.
#[derive(Debug)]
#[must_use]
pub enum PassResult {
    /// There was nothing more to explore, and no assumption broke.
    Exhausted,
    /// An assumption broke, so the search has to start again.
    Learned,
    Failed(Counterexample),
    Bounded(Limit),
    /// The system cannot go on, and is left in the state where that happened.
    Stopped,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Counterexample {
    pub schedule: Vec<Move>,
    pub failure: Failure,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Failure {
    /// The last step fails.
    Step,
    Deadlock,
    /// From the last state on, the program only loops. Only daemons move, or some thread waits for a lock for ever.
    Stall,
    /// The steps after the stem lead back to the state that they start from.
    Livelock {
        stem: usize,
    },
    /// Two steps from the last state race: each move, with the index of its access.
    Race([(Move, usize); 2]),
}

impl Bounds {
    /// As `is_spent`, and tells the user how far the search has come.
    pub fn exceeded(&self, so_far: &Statistics) -> Option<Limit> {
        self.progress.states.store(so_far.states, Ordering::Relaxed);
        self.progress.depth.store(so_far.depth as u64, Ordering::Relaxed);
        self.is_spent()
    }

    /// The limit on time or memory, if one has been passed.
    pub fn is_spent(&self) -> Option<Limit> {
        self.deadline.passed().or_else(|| self.is_out_of_memory().then_some(Limit::Memory))
    }

    fn is_out_of_memory(&self) -> bool {
        thread_local!(static LAST_CHECK: Cell<Option<Instant>> = const { Cell::new(None) });
        if LAST_CHECK.get().is_some_and(|last| last.elapsed() < BETWEEN_MEMORY_CHECKS) {
            return false;
        }
        LAST_CHECK.set(Some(Instant::now()));
        let used = || memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64);
        self.memory_bytes.is_some_and(|limit| used() > limit)
    }
}
