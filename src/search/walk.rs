//! A random run that checks every state on its way for races. A few of these teach most of what a program needs, far
//! more cheaply than passes of the full search would.

use super::siblings::Siblings;
use super::{Bounds, Counterexample, Ending, Failure, System};
use crate::schedule::{End, Move, Prospect};

/// Counts the steps that were only tried, too.
const MAX_STEPS: usize = 2_000;

/// `Exhausted` here means only that this run is over.
pub fn walk<S: System>(system: &mut S, bounds: &Bounds, random: &mut fastrand::Rng) -> Ending {
    let (mut schedule, mut moves, mut siblings) = (Vec::<Move>::new(), Vec::new(), Siblings::default());
    // Each run has its own appetite for switching threads.
    let (stickiness, mut steps) = (random.f32(), 0);
    while steps < MAX_STEPS {
        if let Some(limit) = schedule.len().is_multiple_of(64).then(|| bounds.exceeded()).flatten() {
            return Ending::Bounded(limit);
        }
        moves.clear();
        match system.moves(&mut moves) {
            Prospect::Deadlock => return Ending::Failed(Counterexample { schedule, failure: Failure::Deadlock }),
            Prospect::Moves if bounds.depth.is_none_or(|limit| schedule.len() < limit) => {}
            Prospect::Moves | Prospect::Finished => break,
        }
        let mark = system.mark();
        let before = system.fingerprint();
        if let Some(failure) = siblings.check_all(system, &mut moves) {
            return Ending::Failed(Counterexample { schedule, failure });
        }
        steps += moves.len();
        let same = moves.iter().find(|each| schedule.last().is_some_and(|last| last.thread == each.thread));
        let next = *same.filter(|_| random.f32() < stickiness).unwrap_or(&moves[random.usize(..moves.len())]);
        system.undo(&mark);
        schedule.push(next);
        match system.step(next, &mut Vec::new()).end {
            // A thread that spins is slow to run and teaches nothing, so the run ends sooner.
            End::State if system.fingerprint() == before => steps += MAX_STEPS / 20,
            End::State => {}
            End::Abandoned => break,
            End::Violation => return Ending::Failed(Counterexample { schedule, failure: Failure::Step }),
            End::Stopped => return Ending::Stopped,
        }
    }
    if system.has_learned() { Ending::Learned } else { Ending::Exhausted }
}
