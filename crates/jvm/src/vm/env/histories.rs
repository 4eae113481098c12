//! What the natives of `bogorvm.History` may do. Each method but `digest` passes a gate of its own.

use super::{Env, Objects};
use crate::state::Ref;
use crate::vm::Outcome;

impl Env<'_> {
    pub fn prepare_linearizability(self, subject: Ref, progress: usize) -> Outcome {
        self.0.vm.prepare_linearizability(subject, progress)
    }

    pub fn begin_history(self, history: Ref, sizes: Vec<String>, bound: String) -> Outcome<u32> {
        self.0.vm.begin_history(history, sizes, bound)
    }

    pub fn begin_call(self, history: Ref, thread: usize, operation: u32) -> Outcome<bool> {
        self.0.vm.begin_call(history, thread, operation)
    }

    pub fn end_call_with_same(self, history: Ref, thread: usize, result: Ref) -> Outcome<bool> {
        self.0.vm.end_call_with_same(history, thread, result)
    }

    pub fn end_call(self, history: Ref, thread: usize, result: Option<u32>, text: Ref) -> Outcome {
        self.0.vm.end_call(history, thread, result, |vm| vm.rust_string(text))
    }

    pub fn end_history(self, history: Ref) -> Outcome<bool> {
        self.0.vm.end_history(history)
    }

    pub fn isolate(self, thread: Ref) -> Outcome {
        self.0.vm.isolate(thread)
    }
}

impl Objects<'_> {
    /// Of objects that only the running thread uses.
    pub fn digest(&mut self, root: Ref) -> u128 {
        self.vm.state.graph_digest(root)
    }
}
