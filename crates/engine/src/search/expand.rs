//! Expands a state. Every search takes its steps here, so that all agree on what a step means.
//!
//! # Algorithm
//!
//! [`Expander::open`] lists a state's moves, and finds a deadlock. [`Expander::take`] then does four things for each move:
//!
//! 1. It goes back to the state, and runs the step.
//! 2. If the step made a choice, it adds the other ways of that choice to the state's moves.
//! 3. It compares the step's accesses with those of its *siblings*, the steps of other threads that have been taken from
//!    the same state. Two that conflict are a race, or something that the system has to learn.
//! 4. It classifies the ending: the step arrives at a state, is dropped, fails or stops the check.
//!
//! A search decides only in which order states are expanded, and where the visited ones are kept.
//!
//! # Invariants
//!
//! Expansions nest as a stack: only the newest may be used, and it is closed before its parent goes on. One expander takes
//! all the steps of a state, or races would be missed. The race check never consults the path to the state, since a path
//! that state matching cuts short would take its races with it.
//!
//! # Example
//!
//! Two threads are about to run `count++`. Each step reads and writes `count`, so the second one taken conflicts with its
//! sibling, and [`System::race`] hears of it. If both steps had opened by taking the same lock, they could not have run
//! side by side, and would not be compared.
//!
//! # Limits
//!
//! The check is quadratic in the number of a state's steps, and sees only races between next steps. The step rule has to
//! make sure that every race shows there.

use std::ops::Range;

use bogorvm_base::ObjectId;

use super::{Counterexample, Failure, PassResult, System};
use crate::footprint::{Footprint, conflicts};
use crate::schedule::{Choices, Move, Prospect, Step, StepEnd};

/// The moves and steps of all open expansions, oldest first.
#[derive(Default)]
pub struct Expander {
    moves: Vec<Move>,
    siblings: Vec<Sibling>,
    footprint: Footprint,
}

/// A state that is being expanded.
pub struct Expansion<M> {
    pub mark: M,
    /// Its moves run from here to the next expansion's, and those before `next` are taken.
    first_move: usize,
    next: usize,
    first_sibling: usize,
}

/// A step that has been taken, and has accessed shared memory.
struct Sibling {
    by: Move,
    lock: Option<ObjectId>,
    accesses: Range<usize>,
}

/// A step that neither failed nor stopped the check.
pub struct Transition {
    pub by: Move,
    pub step: Step,
    /// The system is in a successor that the search has to deal with. Otherwise the run is dropped.
    pub arrives: bool,
}

/// What an expansion has met that ends the pass.
pub enum Abort {
    /// In the state itself, or else in this move's step.
    Failed(Failure, Option<Move>),
    Stopped,
}

impl Abort {
    /// `schedule` leads to the state that was being expanded.
    pub fn after(self, mut schedule: Vec<Move>) -> PassResult {
        let Abort::Failed(failure, last) = self else { return PassResult::Stopped };
        schedule.extend(last);
        PassResult::Failed(Counterexample { schedule, failure })
    }
}

impl<M> Expansion<M> {
    /// Whether it has moves left, given the expansion that was opened after it.
    pub fn has_moves_before(&self, child: &Expansion<M>) -> bool {
        self.next < child.first_move
    }
}

impl Expander {
    /// Begins to expand the present state. None if the program has finished there.
    #[inline]
    pub fn open<S: System>(&mut self, system: &mut S) -> Result<Option<Expansion<S::Mark>>, Abort> {
        let (first_move, first_sibling) = (self.moves.len(), self.siblings.len());
        let prospect = system.moves(&mut self.moves);
        if prospect == Prospect::Moves {
            return Ok(Some(Expansion { mark: system.mark(), first_move, next: first_move, first_sibling }));
        }
        self.moves.truncate(first_move);
        if prospect == Prospect::Deadlock { Err(Abort::Failed(Failure::Deadlock, None)) } else { Ok(None) }
    }

    /// The same for a search that expands one state at a time. It closes all earlier expansions.
    pub fn open_alone<S: System>(&mut self, system: &mut S) -> Result<Option<Expansion<S::Mark>>, Abort> {
        self.truncate(0, 0);
        self.open(system)
    }

    #[inline]
    pub fn close<M>(&mut self, state: &Expansion<M>) {
        self.truncate(state.first_move, state.first_sibling);
    }

    #[inline]
    fn truncate(&mut self, moves: usize, siblings: usize) {
        self.moves.truncate(moves);
        self.siblings.truncate(siblings);
        self.footprint.accesses.truncate(self.siblings.last().map_or(0, |last| last.accesses.end));
    }

    /// All of the state's moves that are known so far.
    pub fn moves<M>(&self, state: &Expansion<M>) -> &[Move] {
        &self.moves[state.first_move..]
    }

    /// Those that are left, in the order in which they will be taken. A search may reorder them.
    #[inline]
    pub fn remaining<M>(&mut self, state: &Expansion<M>) -> &mut [Move] {
        &mut self.moves[state.next..]
    }

    /// Moves that are appended here become the newest expansion's.
    pub fn more_moves(&mut self) -> &mut Vec<Move> {
        &mut self.moves
    }

    /// Leaves the state with just this move to take.
    pub fn choose<M>(&mut self, state: &Expansion<M>, only: Move) {
        self.moves.truncate(state.next);
        self.moves.push(only);
    }

    /// The move that was last taken from any open state.
    pub fn last_move<M>(&self, state: &Expansion<M>) -> Move {
        self.moves[state.next - 1]
    }

    /// Takes the state's next move.
    ///
    /// If the step passes a graph to `stopIfVisited`, `is_first` says whether no other step has passed it. What the step
    /// did after that call counts only then, even a failure.
    #[inline]
    pub fn take<S: System>(
        &mut self,
        system: &mut S,
        state: &mut Expansion<S::Mark>,
        is_first: impl FnOnce(u128, StepEnd) -> bool,
    ) -> Result<Transition, Abort> {
        let (by, step, race) = self.compare(system, state);
        let counts = step.visited.is_none_or(|graph| is_first(graph, step.end));
        match (step.end, race) {
            (StepEnd::Violation, _) if counts => Err(Abort::Failed(Failure::Step, Some(by))),
            (StepEnd::Stopped, _) if counts => Err(Abort::Stopped),
            (_, Some(race)) => Err(Abort::Failed(race, None)),
            (end, None) => Ok(Transition { by, step, arrives: counts && end == StepEnd::State }),
        }
    }

    /// Takes the state's next move for its races alone, and gives one that is a violation.
    #[inline]
    pub fn compare<S: System>(
        &mut self,
        system: &mut S,
        state: &mut Expansion<S::Mark>,
    ) -> (Move, Step, Option<Failure>) {
        let (mut by, elders) = (self.moves[state.next], self.siblings.len());
        state.next += 1;
        let step = self.probe(system, state, by);
        match step.choices {
            Choices::Among(count) if by.choice == 0 => {
                self.moves.extend((1..count).map(|choice| Move { choice, ..by }))
            }
            // A random run picks its number before it knows the count.
            Choices::Among(count) => by.choice %= count,
            Choices::Before(Some(choice)) => self.moves.push(Move { choice, ..by }),
            Choices::Before(None) => {}
        }
        let has_rivals = state.first_sibling < elders && elders < self.siblings.len();
        (by, step, if has_rivals { self.check_races(system, state.first_sibling) } else { None })
    }

    /// Runs a step only so that later ones are compared with it.
    #[inline]
    pub fn probe<S: System>(&mut self, system: &mut S, state: &Expansion<S::Mark>, by: Move) -> Step {
        system.undo(&state.mark);
        self.footprint.resources.clear();
        let first = self.footprint.accesses.len();
        let step = system.step(by, &mut self.footprint);
        if first < self.footprint.accesses.len() {
            self.siblings.push(Sibling { by, lock: step.lock, accesses: first..self.footprint.accesses.len() });
        }
        step
    }

    /// Compares the newest step with its siblings from `first` on.
    #[inline]
    fn check_races(&self, system: &mut impl System, first: usize) -> Option<Failure> {
        let (newest, elders) = self.siblings[first..].split_last()?;
        let is_rival = |elder: &&Sibling| {
            elder.by.thread != newest.by.thread && (elder.lock.is_none() || elder.lock != newest.lock)
        };
        let mut failure = None;
        for elder in elders.iter().filter(is_rival) {
            let [first, second] = [elder, newest].map(|step| &self.footprint.accesses[step.accesses.clone()]);
            // Steps that synchronise with each other are not really side by side, so only that much can be learned.
            let (mut races, mut synchronise) = (Vec::new(), false);
            conflicts(first, second, |a, b| {
                let pair = [&first[a], &second[b]];
                if pair.iter().all(|access| access.synchronises) {
                    synchronise = true;
                    system.contend(pair);
                } else {
                    races.push((a, b));
                }
            });
            for (a, b) in races.into_iter().filter(|_| !synchronise) {
                if system.race(&first[a], &second[b]) {
                    failure.get_or_insert(Failure::Race([(elder.by, a), (newest.by, b)]));
                }
            }
        }
        failure
    }
}

/// Compares all the steps of the present state, and gives the first race that is a violation.
pub fn find_race<S: System>(system: &mut S) -> Option<Failure> {
    let (mut expander, mut failure) = (Expander::default(), None);
    let mut state = expander.open(system).ok()??;
    while !expander.remaining(&state).is_empty() {
        failure = failure.or(expander.compare(system, &mut state).2);
    }
    system.undo(&state.mark);
    failure
}
