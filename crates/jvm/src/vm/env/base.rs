//! What a native may know and decide about the base, the state from which the search starts.

use super::{Env, Objects};
use crate::vm::Outcome;

impl Objects<'_> {
    /// Whether this JDK class was initialised just before the base, ahead of its first use.
    pub fn is_preinitialised(&self, name: &str) -> bool {
        self.vm.facts.preinitialised().iter().any(|class| class.name == name)
    }
}

impl Env<'_> {
    /// Takes the base here if there is none yet, so that the search tries every way of the choice that follows.
    pub fn prepare_choice(&mut self) -> Outcome {
        self.vm.branch_point()
    }
}
