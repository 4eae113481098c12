//! The steps taken from each state on the search's path, kept so that later steps can be checked for races with them.

use std::ops::Range;

use super::{Failure, System};
use crate::reduction::{Access, Footprint, conflicts};
use crate::schedule::{Choices, Move, Step};

#[derive(Default)]
pub struct Siblings {
    steps: Vec<Taken>,
    accesses: Vec<Access>,
}

struct Taken {
    by: Move,
    lock: Option<u32>,
    accesses: Range<usize>,
}

/// Where one state's steps begin.
#[derive(Clone, Copy)]
pub struct Family(usize);

impl Siblings {
    pub fn begin_family(&self) -> Family {
        Family(self.steps.len())
    }

    /// Ends all earlier ones.
    pub fn begin_afresh(&mut self) -> Family {
        self.end_family(Family(0));
        Family(0)
    }

    pub fn end_family(&mut self, family: Family) {
        self.steps.truncate(family.0);
        self.accesses.truncate(self.steps.last().map_or(0, |last| last.accesses.end));
    }

    /// Takes a step from the newest family's state.
    #[inline]
    pub fn step(&mut self, system: &mut impl System, next: Move) -> Step {
        let first = self.accesses.len();
        let step = system.step(next, &mut self.accesses);
        if first < self.accesses.len() {
            self.steps.push(Taken { by: next, lock: step.lock, accesses: first..self.accesses.len() });
        }
        step
    }

    /// Compares the step just taken by `next` with its elder siblings. Gives a race that is a violation.
    #[inline]
    pub fn check(&self, system: &mut impl System, family: Family, next: Move) -> Option<Failure> {
        let (newest, elders) = self.steps[family.0..].split_last().filter(|(newest, _)| newest.by == next)?;
        let footprint = |step: &Taken| Footprint { lock: step.lock, accesses: &self.accesses[step.accesses.clone()] };
        let mut failure = None;
        for elder in elders.iter().filter(|elder| elder.by.thread != next.thread) {
            let (first, second) = (footprint(elder), footprint(newest));
            // Steps that synchronise with each other are not really side by side, so only that much can be learned.
            let (mut races, mut synchronise) = (Vec::new(), false);
            conflicts(first, second, |a, b| {
                let pair = [&first.accesses[a], &second.accesses[b]];
                if pair.iter().all(|access| access.synchronises) {
                    synchronise = true;
                    system.contend(pair);
                } else {
                    races.push((a, b));
                }
            });
            for (a, b) in races.into_iter().filter(|_| !synchronise) {
                if system.race(&first.accesses[a], &second.accesses[b]) {
                    failure.get_or_insert(Failure::Race([(elder.by, a), (next, b)]));
                }
            }
        }
        failure
    }

    /// Tries every move of the present state, only to compare them. `moves` gains the other ways of each choice.
    pub fn check_all<S: System>(&mut self, system: &mut S, moves: &mut Vec<Move>) -> Option<Failure> {
        let (mark, family) = (system.mark(), self.begin_family());
        let (mut index, mut failure) = (0, None);
        while let Some(&next) = moves.get(index) {
            let step = self.step(system, next);
            add_choices(moves, next, step);
            failure = failure.or(self.check(system, family, next));
            system.undo(&mark);
            index += 1;
        }
        self.end_family(family);
        failure
    }
}

/// Adds the other ways of a step's choice that this run of it has shown.
#[inline]
pub fn add_choices(moves: &mut Vec<Move>, taken: Move, step: Step) {
    match step.choices {
        Choices::Among(count) if taken.choice == 0 => moves.extend((1..count).map(|choice| Move { choice, ..taken })),
        Choices::Before(Some(choice)) => moves.push(Move { choice, ..taken }),
        Choices::Among(_) | Choices::Before(None) => {}
    }
}
