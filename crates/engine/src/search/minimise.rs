//! Makes a counterexample easier to read: fewer stale reads first, then fewer preemptions, then fewer steps.
//!
//! It edits the schedule a turn at a time, and keeps each edit after which the program still fails in the same way.

use std::time::{Duration, Instant};

use super::expand::find_race;
use super::{Counterexample, Failure, System};
use crate::control::Deadline;
use crate::footprint::Footprint;
use crate::schedule::{Cause, Move, Prospect, Reordering, StepEnd};

/// Steps that all attempts together may take.
const EFFORT: usize = 200_000;
/// The time that they have even if the failure was found at the last moment.
const LEAST_TIME: Duration = Duration::from_millis(500);
const STEPS_BETWEEN_LOOKS: usize = 64;

struct Minimiser<'a, S: System> {
    system: &'a mut S,
    start: S::Mark,
    failure: Failure,
    signature: Option<u64>,
    longest: usize,
    effort: usize,
    /// None during the first attempt, which only follows the schedule as it is.
    deadline: Option<Deadline>,
}

struct Attempt {
    found: Counterexample,
    /// The last move before each preemption.
    preempted: Vec<Move>,
    /// The positions of the steps that sequential consistency does not allow.
    reordered: Vec<usize>,
}

impl Attempt {
    fn cost(&self) -> (usize, usize, usize) {
        (self.reordered.len(), self.preempted.len(), self.found.schedule.len())
    }

    fn preempts_thread_of(&self, step: &Move) -> bool {
        self.preempted.iter().any(|each| each.thread == step.thread)
    }
}

/// Whether taking `next` among `moves` takes the processor from a thread that could go on.
pub fn preempts(last: Option<&Move>, next: Move, moves: &[Move]) -> bool {
    last.is_some_and(|last| {
        last.thread != next.thread && moves.iter().any(|each| each.thread == last.thread && each.cause == Cause::Run)
    })
}

/// The system must be in the state that the schedule starts from. With `may_grow`, fewer preemptions are worth more steps.
pub fn minimise<S: System>(
    system: &mut S,
    original: Counterexample,
    may_grow: bool,
    deadline: &Deadline,
) -> Counterexample {
    if matches!(original.failure, Failure::Stall | Failure::Livelock { .. }) {
        return original;
    }
    let (start, longest) =
        (system.mark(), if may_grow { 2 * original.schedule.len() + 100 } else { original.schedule.len() });
    let mut minimiser =
        Minimiser { system, start, failure: original.failure, signature: None, longest, effort: 0, deadline: None };
    // A schedule with idle moves cannot be judged one state at a time, and stays as it is.
    let Some(mut best) = minimiser.attempt(&original.schedule) else { return original };
    minimiser.deadline =
        Some(Deadline { at: deadline.at.map(|at| at.max(Instant::now() + LEAST_TIME)), ..deadline.clone() });
    while let Some(better) = best.reordered.iter().find_map(|&index| minimiser.put_in_order(&best, index)) {
        best = better;
    }
    while let Some(better) = best.preempted.iter().find_map(|&last| minimiser.postpone(&best, last)) {
        best = better;
    }
    minimiser.effort = 0;
    let (mut turn, mut unimproved) = (0, 0);
    loop {
        let turns: Vec<&[Move]> = best.found.schedule.chunk_by(|a, b| a.thread == b.thread).collect();
        if unimproved >= turns.len() || minimiser.effort > EFFORT || minimiser.is_late() {
            return best.found;
        }
        turn %= turns.len();
        match edits(&turns, turn)
            .iter()
            .filter_map(|edit| minimiser.attempt(edit))
            .find(|attempt| attempt.cost() < best.cost())
        {
            Some(better) => (best, unimproved) = (better, 0),
            None => (turn, unimproved) = (turn + 1, unimproved + 1),
        }
    }
}

/// Schedules that differ around one turn: stopped there, without it, or joined to the same thread's next turn.
fn edits(turns: &[&[Move]], at: usize) -> Vec<Vec<Move>> {
    let (before, turn, after) = (turns[..at].concat(), turns[at], &turns[at + 1..]);
    let others: Vec<Move> = after.concat().into_iter().filter(|each| each.thread != turn[0].thread).collect();
    let mut edits = vec![before.clone(), [&before[..], &others].concat(), [&before[..], &after.concat()].concat()];
    if let Some(next) = after.iter().position(|other| other[0].thread == turn[0].thread) {
        let (between, rest) = (after[..next].concat(), after[next + 1..].concat());
        edits.push([&before, turn, after[next], &between, &rest].concat());
        edits.push([&before, &between, turn, after[next], &rest].concat());
    }
    let one_more = Move { cause: Cause::Run, choice: 0, ..turn[0] };
    edits.push([&before, turn, &vec![one_more; 32], &after.concat()].concat());
    edits
}

impl<S: System> Minimiser<'_, S> {
    fn is_late(&self) -> bool {
        self.deadline.as_ref().is_some_and(|deadline| deadline.passed().is_some())
    }

    /// Lets one step see the newest store, or else leaves it out, as a turn of a loop can be.
    fn put_in_order(&mut self, best: &Attempt, index: usize) -> Option<Attempt> {
        let (before, rest) = best.found.schedule.split_at(index);
        let in_order = Move { choice: 0, ..rest[0] };
        let edits = [[before, &[in_order], &rest[1..]].concat(), [before, &rest[1..]].concat()];
        let edits = edits.iter().filter(|_| self.effort <= EFFORT).collect::<Vec<_>>();
        edits.into_iter().filter_map(|edit| self.attempt(edit)).find(|attempt| attempt.cost() < best.cost())
    }

    /// Runs a preempted thread last, where it may block instead. Then the same for a thread that used to block on it.
    fn postpone(&mut self, best: &Attempt, mut last: Move) -> Option<Attempt> {
        let mut schedule = best.found.schedule.clone();
        for _ in 0..schedule.len() {
            if self.effort > EFFORT {
                break;
            }
            schedule.sort_by_key(|each| each.thread == last.thread);
            let attempt = self.attempt(&schedule)?;
            if attempt.cost() < best.cost() {
                return Some(attempt);
            }
            last = *attempt.preempted.iter().find(|each| !best.preempts_thread_of(each))?;
        }
        None
    }

    /// Follows a schedule as far as its moves are allowed, and then runs on without preempting.
    fn attempt(&mut self, wanted: &[Move]) -> Option<Attempt> {
        self.system.undo(&self.start);
        let (mut wanted, mut schedule, mut moves, mut preempted) = (wanted.iter(), Vec::new(), Vec::new(), Vec::new());
        let mut reordered = Vec::new();
        let failure = loop {
            if schedule.len().is_multiple_of(STEPS_BETWEEN_LOOKS) && self.is_late() {
                return None;
            }
            moves.clear();
            match self.system.moves(&mut moves) {
                Prospect::Deadlock => break Failure::Deadlock,
                Prospect::Moves
                    if schedule.len() < self.longest + usize::from(matches!(self.failure, Failure::Race(_))) => {}
                Prospect::Moves | Prospect::Finished => return None,
            }
            let next = match wanted.find(|&&each| moves.contains(&Move { choice: 0, ..each })) {
                Some(&next) => next,
                None if matches!(self.failure, Failure::Race(_)) => {
                    break find_race(self.system)?;
                }
                None => *moves
                    .iter()
                    .min_by_key(|&&each| (each.cause != Cause::Run, preempts(schedule.last(), each, &moves)))?,
            };
            preempted.extend(schedule.last().filter(|last| preempts(Some(last), next, &moves)));
            schedule.push(next);
            self.effort += 1;
            self.system.mark();
            let step = self.system.step(next, &mut Footprint::default());
            reordered.extend((step.reordering != Reordering::None).then_some(schedule.len() - 1));
            match step.end {
                StepEnd::State => {}
                StepEnd::Abandoned | StepEnd::Stopped => return None,
                StepEnd::Violation => {
                    let signature = self.system.failure_signature();
                    break (*self.signature.get_or_insert(signature) == signature).then_some(Failure::Step)?;
                }
            }
        };
        let is_alike = std::mem::discriminant(&failure) == std::mem::discriminant(&self.failure);
        is_alike.then_some(Attempt { found: Counterexample { schedule, failure }, preempted, reordered })
    }
}
