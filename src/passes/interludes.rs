//! Random runs between the slices of a proof, on a second model.

use super::Subject;
use crate::options::Options;
use crate::search::sampling::Sampler;
use crate::search::{Bounds, Ending};

/// A tenth of a slice.
const STEPS_IN_INTERLUDE: u64 = 2_000;

pub struct Interludes<'a, S> {
    sampler: &'a mut Sampler,
    fork: Option<S>,
    /// The sampler's effort at which the present interlude ends.
    allowance: u64,
}

impl<S: Subject> Interludes<'_, S> {
    pub fn new(sampler: &mut Sampler) -> Interludes<'_, S> {
        Interludes { allowance: sampler.effort, sampler, fork: None }
    }

    /// Gives an ending if a run found one for the whole pass.
    pub fn sample(&mut self, model: &S, options: &Options, bounds: &Bounds) -> Option<Ending> {
        self.allowance += STEPS_IN_INTERLUDE;
        while self.sampler.effort < self.allowance && !model.has_learned() {
            let fork = self.fork.get_or_insert_with(|| S::build(&model.blueprint(), options));
            fork.rewind();
            match self.sampler.run(fork, bounds) {
                Ending::Exhausted => {}
                other => return Some(other),
            }
        }
        None
    }

    /// Makes the ending that `sample` gave the model's own. The proof cannot go on afterwards.
    pub fn conclude(&mut self, model: &mut S, ending: Ending) -> Ending {
        let fork = self.fork.take().expect("a run has been made");
        match ending {
            Ending::Learned => model.learn_from(&fork),
            Ending::Failed(_) | Ending::Stopped => *model = fork,
            Ending::Bounded(_) | Ending::Exhausted => {}
        }
        ending
    }
}
