//! Random runs between the slices of a proof, on a second copy of the system.

use super::Subject;
use crate::search::sampling::Sampler;
use crate::search::{Bounds, PassResult};

/// A tenth of a slice.
const STEPS_BETWEEN_SLICES: u64 = 2_000;

pub struct SideRuns<'a, S> {
    sampler: &'a mut Sampler,
    fork: Option<S>,
    /// The sampler's effort at which the present runs end.
    allowance: u64,
}

impl<S: Subject> SideRuns<'_, S> {
    pub fn new(sampler: &mut Sampler) -> SideRuns<'_, S> {
        SideRuns { allowance: sampler.effort, sampler, fork: None }
    }

    /// Gives an ending if a run found one for the whole pass.
    pub fn sample(&mut self, system: &S, bounds: &Bounds) -> Option<PassResult> {
        self.allowance += STEPS_BETWEEN_SLICES;
        while self.sampler.effort < self.allowance && !system.has_learned() {
            let fork = self.fork.get_or_insert_with(|| S::build(&system.blueprint()));
            fork.rewind();
            match self.sampler.run(fork, bounds) {
                PassResult::Exhausted => {}
                other => return Some(other),
            }
        }
        None
    }

    /// Makes the ending that `sample` gave the system's own. The proof cannot go on afterwards.
    pub fn conclude(&mut self, system: &mut S, ending: PassResult) -> PassResult {
        let fork = self.fork.take().expect("a run has been made");
        match ending {
            PassResult::Learned => system.learn_from(&fork),
            PassResult::Failed(_) | PassResult::Stopped => *system = fork,
            PassResult::Bounded(_) | PassResult::Exhausted => {}
        }
        ending
    }
}
