//! What a native may decide about the base, the state from which the search starts, and about which runs there are.

use super::Env;
use crate::vm::{Finding, Invocation, MAX_INVOCATIONS, Outcome};

impl Env<'_> {
    /// Takes the base here if there is none yet, so that the search tries every way of the choice that follows.
    pub fn prepare_choice(&mut self) -> Outcome {
        self.vm.branch_point()
    }

    /// Gives false if there are too many.
    pub fn list_invocation(&mut self, invocation: Invocation) -> bool {
        let list = &mut self.vm.findings.list;
        list.push(Finding::Lists(invocation));
        list.len() <= MAX_INVOCATIONS
            || list.iter().filter(|it| matches!(it, Finding::Lists(_))).count() <= MAX_INVOCATIONS
    }
}
