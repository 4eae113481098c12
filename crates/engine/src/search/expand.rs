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
//! A depth-first search may also call [`Expander::skip_commuted`], which leaves out the moves whose successors are reached
//! in another order. This is edge-lean search (Bosnacki, Elkind, Genest and Peled, ICALP 2007): after a step `u`, it skips a
//! step `t` that commutes with it and has a lower rank, since `t` and then `u` lead to the same state. If `u` is skipped
//! there, that is for a step of a yet higher rank, so some order is taken. Unlike a sleep set, this needs nothing stored.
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
use petgraph::algo::has_path_connecting;
use petgraph::graphmap::DiGraphMap;

use super::{Counterexample, Failure, PassResult, System};
use crate::footprint::{Access, Footprint, Use, are_dependent, conflicts};
use crate::schedule::{Cause, Choices, Move, Prospect, Step, StepEnd};

/// The moves and steps of all open expansions, oldest first.
#[derive(Default)]
pub struct Expander {
    moves: Vec<Move>,
    siblings: Vec<Sibling>,
    footprint: Footprint,
    /// It keeps all that each step has used, and not only what the race check needs.
    is_lean: bool,
}

/// A state that is being expanded.
pub struct Expansion<M> {
    pub mark: M,
    /// Its moves run from here to the next expansion's, and those before `next` are taken.
    first_move: usize,
    next: usize,
    first_sibling: usize,
    /// How long the footprint's lists were when it was opened.
    lengths: [usize; 3],
}

/// A step that has been taken.
#[derive(Clone)]
struct Sibling {
    by: Move,
    rank: u32,
    lock: Option<ObjectId>,
    shares_lock: bool,
    /// It has only one way to go, and reaches a state.
    is_simple: bool,
    accesses: Range<usize>,
    resources: Range<usize>,
    nestings: Range<usize>,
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

    pub fn moves_taken(&self) -> usize {
        self.next - self.first_move
    }
}

impl Expander {
    /// One on which [`Expander::skip_commuted`] may be called.
    pub fn lean() -> Expander {
        Expander { is_lean: true, ..Expander::default() }
    }

    /// Begins to expand the present state. None if the program has finished there.
    #[inline]
    pub fn open<S: System>(&mut self, system: &mut S) -> Result<Option<Expansion<S::Mark>>, Abort> {
        let (first_move, first_sibling) = (self.moves.len(), self.siblings.len());
        let prospect = system.moves(&mut self.moves);
        if prospect == Prospect::Moves {
            let Footprint { accesses, resources, nestings } = &self.footprint;
            let lengths = [accesses.len(), resources.len(), nestings.len()];
            return Ok(Some(Expansion { mark: system.mark(), first_move, next: first_move, first_sibling, lengths }));
        }
        self.moves.truncate(first_move);
        if prospect == Prospect::Deadlock { Err(Abort::Failed(Failure::Deadlock, None)) } else { Ok(None) }
    }

    /// The same for a search that expands one state at a time. It closes all earlier expansions.
    pub fn open_alone<S: System>(&mut self, system: &mut S) -> Result<Option<Expansion<S::Mark>>, Abort> {
        self.truncate(0, 0, [0; 3]);
        self.open(system)
    }

    #[inline]
    pub fn close<M>(&mut self, state: &Expansion<M>) {
        self.truncate(state.first_move, state.first_sibling, state.lengths);
    }

    #[inline]
    fn truncate(&mut self, moves: usize, siblings: usize, [accesses, resources, nestings]: [usize; 3]) {
        self.moves.truncate(moves);
        self.siblings.truncate(siblings);
        self.footprint.accesses.truncate(accesses);
        self.footprint.resources.truncate(resources);
        self.footprint.nestings.truncate(nestings);
    }

    /// For a state that has just been opened, and that its parent's last step led to. Drops the moves that commute with
    /// that step and rank below it, and gives how many. They stay siblings, with the footprints that they had before.
    #[inline]
    pub fn skip_commuted<M>(&mut self, parent: &Expansion<M>, state: &Expansion<M>) -> usize {
        let (last, count) = (self.siblings[state.first_sibling - 1].clone(), self.moves.len());
        for index in parent.first_sibling..state.first_sibling - 1 {
            let elder = &self.siblings[index];
            if last.is_simple
                && elder.is_simple
                && elder.rank < last.rank
                && !are_dependent(self.footprint_of(elder), self.footprint_of(&last))
                && let Some(at) = self.moves[state.first_move..].iter().position(|&each| each == elder.by)
            {
                self.moves.remove(state.first_move + at);
                self.siblings.push(elder.clone());
            }
        }
        count - self.moves.len()
    }

    /// Gives a state back the moves that were skipped, of which there were so many.
    pub fn restore_skipped<M>(&mut self, state: &Expansion<M>, count: usize) {
        self.moves.extend(self.siblings[state.first_sibling..][..count].iter().map(|sibling| sibling.by));
    }

    #[inline]
    fn footprint_of(&self, step: &Sibling) -> (&[Access], &[Use]) {
        (&self.footprint.accesses[step.accesses.clone()], &self.footprint.resources[step.resources.clone()])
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
        if !self.is_lean {
            self.footprint.resources.clear();
        }
        let Footprint { accesses, resources, nestings } = &self.footprint;
        let firsts = [accesses.len(), resources.len(), nestings.len()];
        let rank = if self.is_lean && by.cause == Cause::Run { system.rank(by.thread) } else { 0 };
        let step = system.step(by, &mut self.footprint);
        let Footprint { accesses, resources, nestings } = &self.footprint;
        if self.is_lean || firsts[0] < accesses.len() {
            self.siblings.push(Sibling {
                by,
                rank,
                lock: step.lock,
                shares_lock: step.shares_lock,
                is_simple: (by.cause, step.end, step.choices) == (Cause::Run, StepEnd::State, Choices::Among(1))
                    && step.visited.is_none(),
                accesses: firsts[0]..accesses.len(),
                resources: firsts[1]..resources.len(),
                nestings: firsts[2]..nestings.len(),
            });
        }
        step
    }

    /// Compares the newest step with its siblings from `first` on.
    #[inline]
    fn check_races(&self, system: &mut impl System, first: usize) -> Option<Failure> {
        let (newest, elders) = self.siblings[first..].split_last().filter(|(newest, _)| !newest.accesses.is_empty())?;
        let is_rival = |elder: &&Sibling| {
            elder.by.thread != newest.by.thread
                && (elder.lock.is_none() || elder.lock != newest.lock || elder.shares_lock && newest.shares_lock)
        };
        if !newest.nestings.is_empty() {
            self.check_lock_order(system, first);
        }
        let mut failure = None;
        for elder in elders.iter().filter(is_rival) {
            let [first, second] = [elder, newest].map(|step| &self.footprint.accesses[step.accesses.clone()]);
            // Steps that synchronise with each other are not really side by side, so only that much can be learned.
            let (mut has_race, mut synchronise) = (false, false);
            conflicts(first, second, |a, b| {
                let pair = [&first[a], &second[b]];
                if pair.iter().all(|access| access.synchronises) {
                    synchronise = true;
                    pair.iter().for_each(|access| system.contend(access.context));
                } else {
                    has_race = true;
                }
            });
            if !has_race || synchronise || contend_where_ordered(system, first, second) {
                continue;
            }
            conflicts(first, second, |a, b| {
                if system.race(&first[a], &second[b]) {
                    failure.get_or_insert(Failure::Race([(elder.by, a), (newest.by, b)]));
                }
            });
        }
        failure
    }

    /// Steps that take locks in a circle could deadlock half way, so their inner locks have to begin steps of their own.
    #[cold]
    fn check_lock_order(&self, system: &mut impl System, first: usize) {
        let all = || self.siblings[first..].iter().flat_map(|step| &self.footprint.nestings[step.nestings.clone()]);
        let order: DiGraphMap<u32, ()> = all().map(|it| (it.outer.0, it.inner.0)).collect();
        let circular = all().filter(|it| has_path_connecting(&order, it.inner.0, it.outer.0, None));
        circular.for_each(|it| system.contend(it.context));
    }
}

/// For two steps whose plain accesses conflict. If both pass through a lock or an atomic that was taken to commute, that
/// may be what orders them, so it has to be scheduled before a race can be told. Gives whether there is any.
fn contend_where_ordered(system: &mut impl System, first: &[Access], second: &[Access]) -> bool {
    let is_commuting = |access: &&Access| access.synchronises && access.commutes_as[0] != 0;
    if !first.iter().any(|it| is_commuting(&it)) {
        return false;
    }
    let commuting = |accesses: &[Access]| {
        let mut distinct: Vec<Access> = Vec::new();
        for access in accesses.iter().filter(is_commuting) {
            if !distinct.iter().any(|it| (it.start, it.context) == (access.start, access.context)) {
                distinct.push(*access);
            }
        }
        distinct
    };
    let (ours, theirs, mut found) = (commuting(first), commuting(second), false);
    for access in &ours {
        for other in theirs.iter().filter(|other| access.orders_unseen(other)) {
            [access, other].iter().for_each(|it| system.contend(it.context));
            found = true;
        }
    }
    found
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
