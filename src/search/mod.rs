//! Searches of a transition system. They know nothing of Java, so toy systems can test them.

pub mod dfs;
mod idle;
pub mod minimise;
pub mod sampling;
mod siblings;
#[cfg(test)]
mod tests;
mod visited;

use std::time::Instant;

use crate::limit::Limit;
use crate::reduction::Access;
use crate::schedule::{Move, Prospect, Step};
use crate::state::Fingerprint;

pub trait System {
    type Mark;

    fn mark(&mut self) -> Self::Mark;
    fn undo(&mut self, mark: &Self::Mark);
    fn fingerprint(&mut self) -> Fingerprint;
    /// Appends the moves of the present state.
    fn moves(&mut self, moves: &mut Vec<Move>) -> Prospect;
    /// Runs a step, and appends its shared accesses.
    fn step(&mut self, next: Move, accesses: &mut Vec<Access>) -> Step;

    /// A number that is equal for moves whose threads are at the same place in the same code.
    fn position(&self, next: Move) -> u64;

    /// Whether the state has moves that are allowed only once the ordinary ones can do nothing but go round in circles.
    fn awaits_idleness(&self) -> bool;
    fn idle_moves(&self, watch_clock: bool, moves: &mut Vec<Move>);

    /// Two volatile or atomic accesses of steps that leave the present state conflict, and one did not commit.
    fn contend(&mut self, accesses: [&Access; 2]);
    /// Two accesses of steps that leave the present state race. Gives true if that is a violation.
    fn race(&mut self, first: &Access, second: &Access) -> bool;
    /// Whether this pass has broken one of its assumptions.
    fn has_learned(&self) -> bool;
    /// After a step that ended in a violation: a number that is equal for like failures.
    fn failure_signature(&mut self) -> u64;
}

#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub deadline: Option<Instant>,
    pub memory_bytes: Option<u64>,
    pub states: Option<u64>,
    pub depth: Option<usize>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Statistics {
    pub states: u64,
    pub transitions: u64,
    pub depth: usize,
}

#[derive(Debug)]
#[must_use]
pub enum Ending {
    /// There was nothing more to explore, and no assumption broke.
    Exhausted,
    /// An assumption broke, so the search has to start again.
    Learned,
    Failed(Counterexample),
    Bounded(Limit),
    /// The system cannot go on, and is left in the state where that happened.
    Stopped,
}

#[derive(Debug, Clone)]
pub struct Counterexample {
    pub schedule: Vec<Move>,
    pub failure: Failure,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Failure {
    /// The last step fails.
    Step,
    Deadlock,
    /// From the last state on, only daemons ever move, and they go round in circles.
    Stall,
    /// Two steps from the last state race: each move, with the index of its access.
    Race([(Move, usize); 2]),
}

impl Bounds {
    /// The limit on time or memory, if one has been passed.
    fn exceeded(&self) -> Option<Limit> {
        let used = || memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64);
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Some(Limit::Time),
            _ => self.memory_bytes.filter(|&limit| used() > limit).map(|_| Limit::Memory),
        }
    }
}
