//! A schedule by the names of its operations, which holds wherever another release or reduction ends its steps.
//!
//! A turn says which thread runs, and up to which arrival at which instruction. To follow turns, each instruction that they
//! name is made to end a step, which is always sound. Each thread then takes steps until it has arrived often enough.

use bogorvm_engine::footprint::Footprint;
use bogorvm_engine::limit::MAX_THREADS;
use bogorvm_engine::passes::Subject;
use bogorvm_engine::schedule::{Cause, Choices, Move, Prospect, StepEnd};
use bogorvm_engine::search::{Counterexample, Failure};
use bogorvm_report::saved::{Stop, Turn};

use super::JavaSystem;
use crate::facts::{Fact, Feature};
use crate::state::{Status, ThreadId};
use crate::vm::Instruction;

/// A program that has changed may never come to a turn's instruction.
const MAX_STEPS: usize = 1_000_000;

impl JavaSystem {
    /// Leaves the system in its first state.
    pub(in crate::check) fn turns_of(&mut self, found: &Counterexample) -> Vec<Turn> {
        self.begin_counting();
        let mut turns: Vec<Turn> = Vec::new();
        for (index, &next) in found.schedule.iter().enumerate() {
            let (id, begins_loop) = (ThreadId(next.thread), found.failure == Failure::Livelock { stem: index });
            let thread = self.vm.state().threads[id].number;
            let goes_on = turns.last().is_some_and(|last| last.thread == thread && last.cause != Cause::Tick);
            if !goes_on || begins_loop || next.cause != Cause::Run {
                turns.push(Turn { thread, cause: next.cause, choices: Vec::new(), until: None, begins_loop });
            }
            let (end, ways) = self.take(next);
            let turn = turns.last_mut().expect("it has just been added");
            turn.choices.extend(if next.cause == Cause::Tick {
                Some(next.choice)
            } else {
                ways.map(|ways| next.choice % ways)
            });
            let now = &self.vm.state().threads[id];
            let is_alive = end == StepEnd::State && now.status != Status::Ended && now.number == thread;
            turn.until = (is_alive && next.cause != Cause::Tick).then(|| {
                let place = self.vm.state().threads.stack(id).top().place();
                let method = place.code.method;
                Stop {
                    class: method.class.name.to_owned(),
                    method: format!("{}{}", method.def.name, method.def.descriptor),
                    offset: place.origin().offset,
                    arrivals: self.vm.arrivals_of(thread, Instruction::at(place)),
                    is_blocked: !self.vm.can_run(now),
                }
            });
        }
        self.end_counting();
        turns
    }

    /// The steps that these turns come to in this pass, which gets their boundaries. Leaves the system in its first state.
    pub(in crate::check) fn steps_of_turns(&mut self, turns: &[Turn], failure: Failure) -> Option<Counterexample> {
        let named = turns.iter().flat_map(|turn| &turn.until).map(|stop| instruction(stop).boundary());
        self.vm.facts.extend(named.chain([Fact::Uses(Feature::NamedBoundaries)]));
        self.begin_counting();
        let mut found = Counterexample { schedule: Vec::new(), failure };
        for turn in turns {
            if turn.begins_loop {
                found.failure = Failure::Livelock { stem: found.schedule.len() };
            }
            if self.take_turn(turn, &mut found.schedule).is_none() {
                break;
            }
        }
        if failure == Failure::Deadlock {
            // A thread that had not tried its instruction when its turn ended still has to find that it must wait.
            for turn in turns.iter().rev().filter(|turn| turn.until.is_some()).take(MAX_THREADS) {
                let until = turn.until.clone().map(|stop| Stop { is_blocked: true, ..stop });
                let last = Turn { cause: Cause::Run, choices: Vec::new(), until, ..*turn };
                self.take_turn(&last, &mut found.schedule);
            }
        }
        self.end_counting();
        (!turns.is_empty()).then_some(found)
    }

    /// None if the run is over.
    fn take_turn(&mut self, turn: &Turn, schedule: &mut Vec<Move>) -> Option<()> {
        let (mut cause, mut choices, mut moves, first) = (turn.cause, &turn.choices[..], Vec::new(), schedule.len());
        while schedule.len() < MAX_STEPS {
            moves.clear();
            (self.vm.moves(&mut moves) == Prospect::Moves).then_some(())?;
            let choice = choices.first().copied().unwrap_or(0);
            if cause == Cause::Tick {
                schedule.push(Move { thread: 0, cause, choice });
                return (self.take(Move { thread: 0, cause, choice }).0 == StepEnd::State).then_some(());
            }
            let Some((id, thread)) = self.vm.state().threads.live().find(|(_, it)| it.number == turn.thread) else {
                break;
            };
            let has_arrived = |stop: &Stop| {
                self.vm.arrivals_of(turn.thread, instruction(stop)) >= stop.arrivals
                    && !(stop.is_blocked && self.vm.can_run(thread))
            };
            if cause == Cause::Run && schedule.len() > first && turn.until.as_ref().is_some_and(has_arrived) {
                break;
            }
            // A thread may have to begin its wait before that can time out.
            let offered = [cause, Cause::Run].map(|cause| Move { thread: id.0, cause, choice: 0 });
            let Some(next) = offered.into_iter().find(|it| moves.contains(it)) else { break };
            schedule.push(Move { choice, ..next });
            let (end, ways) = self.take(Move { choice, ..next });
            (end == StepEnd::State).then_some(())?;
            choices = if ways.is_some() { choices.get(1..).unwrap_or_default() } else { choices };
            cause = if next.cause == cause { Cause::Run } else { cause };
        }
        Some(())
    }

    /// Also gives among how many ways the step has chosen, if there were several.
    fn take(&mut self, next: Move) -> (StepEnd, Option<u32>) {
        self.vm.mark();
        let step = self.vm.step(next, &mut Footprint::default()).step;
        (step.end, if let Choices::Among(ways @ 2..) = step.choices { Some(ways) } else { None })
    }

    fn begin_counting(&mut self) {
        self.rewind();
        (self.vm.arrivals, self.vm.settings.is_replay) = (Some(Default::default()), true);
    }

    fn end_counting(&mut self) {
        self.vm.arrivals = None;
        self.rewind();
    }
}

fn instruction(stop: &Stop) -> Instruction {
    Instruction::named(&stop.class, &stop.method, stop.offset)
}
