//! Follows a saved schedule through a program that may have changed since.

use super::expand::find_race;
use super::{Counterexample, Failure, System};
use crate::footprint::Footprint;
use crate::schedule::{Cause, Prospect, StepEnd};

/// The schedule as far as it goes, if it still fails. A stall can be taken on trust only if nothing has changed.
pub fn follow<S: System>(system: &mut S, saved: &Counterexample, is_unchanged: bool) -> Option<Counterexample> {
    let (mut schedule, mut moves, mut loop_start) = (Vec::new(), Vec::new(), None);
    let failure = loop {
        moves.clear();
        match system.moves(&mut moves) {
            Prospect::Deadlock => break Failure::Deadlock,
            Prospect::Finished => return None,
            Prospect::Moves => {}
        }
        if saved.failure == (Failure::Livelock { stem: schedule.len() }) {
            loop_start = Some(system.fingerprint());
        }
        let Some(&next) = saved.schedule.get(schedule.len()) else {
            break match saved.failure {
                Failure::Race(_) => find_race(system)?,
                Failure::Livelock { stem } if stem < schedule.len() && loop_start == Some(system.fingerprint()) => {
                    saved.failure
                }
                Failure::Stall if is_unchanged && system.awaits_idleness() => saved.failure,
                _ => return None,
            };
        };
        system.idle_moves(next.cause == Cause::Tick && next.choice != 0, &mut moves);
        moves.iter().find(|each| (each.thread, each.cause) == (next.thread, next.cause))?;
        schedule.push(next);
        system.mark();
        match system.step(next, &mut Footprint::default()).end {
            StepEnd::State => {}
            StepEnd::Violation => break Failure::Step,
            StepEnd::Abandoned | StepEnd::Stopped => return None,
        }
    };
    Some(Counterexample { schedule, failure })
}
