//! What a native may decide about the base, the state from which the search starts.

use super::Env;
use crate::vm::Outcome;

impl Env<'_> {
    /// Takes the base here if there is none yet, so that the search tries every way of the choice that follows.
    pub fn prepare_choice(&mut self) -> Outcome {
        self.vm.branch_point()
    }
}
