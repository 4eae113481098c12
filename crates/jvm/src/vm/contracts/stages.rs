//! The sections of a `CompletableFuture`.
//!
//! Adding a dependent, setting a result, and taking one dependent off and looking whether it can run are a section each. They
//! reach several stages, so their real accesses are recorded, and any code of the class that is in no section simply runs
//! operation by operation. So do the calls that take whichever of several stages is complete.
//!
//! A chain's inner stages are soon dropped by all but the thread that completes them. An access of an object that no other
//! thread can reach commutes with everything, so a section does not begin until it touches one that they can.

use bogorvm_frontend::program::code::Code;

use super::table::{Family, Kind};
use super::{Activation, Call, Section};
use crate::state::{Heap, Ref};
use crate::vm::memory::Touch;
use crate::vm::{Outcome, Role, Vm};

/// Such code looks at its stages one after the other, so it may pick one that was not the first to complete.
pub(super) fn picks_a_stage(code: &Code) -> bool {
    let (class, name) = (&code.method.class.name, code.method.def.name);
    name.contains("Either") || matches!(name, "anyOf" | "orpush") || class.contains("$Or") || class.ends_with("$AnyOf")
}

impl Vm {
    pub(super) fn enter_stage(&mut self, call: &Call, of: Activation, outer: Option<Section>) {
        let has_commit = outer.is_some_and(|it| it.family == Family::Stage && it.has_commit);
        let section = Section::new(of, Family::Stage, false);
        self.step.calls.open = Some(match call.entry.kind {
            _ if picks_a_stage(call.code) => Section { is_split: true, ..section },
            // The result and then an interrupt can come between its look at the one and at the other.
            _ if call.code.method.def.name == "get" && self.interrupts_happen() => {
                Section { is_split: true, ..section }
            }
            Kind::Pushes if self.has_dependents(call.code, call.subject, self.argument(call, 1)) => {
                Section { is_split: true, ..section }
            }
            Kind::Pushes if has_commit => return,
            Kind::Fires => Section { has_commit, ..section },
            Kind::Drains => Section { is_draining: true, ..section },
            _ => section,
        });
    }

    /// For a push with this receiver and first argument, which is a second stage unless it is the dependent.
    pub(super) fn has_dependents(&self, push: &Code, stage: Ref, argument: u64) -> bool {
        let second = (push.method.def.name != "unipush").then_some(Ref::of(argument));
        second.into_iter().chain([stage]).any(|stage| self.peek(stage, push.method.class, "stack") != 0)
    }

    /// With no accesses, the operation is of another kind, such as parking.
    pub(super) fn admit_in_stage(&mut self, role: Role, touches: &[Touch]) -> Outcome {
        let section = self.step.calls.open.expect("a section is open");
        if !section.has_commit && !self.step.is_alone {
            if !touches.is_empty() && touches.iter().all(|touch| self.is_out_of_reach(touch.at.object)) {
                return self.note_in_stage(touches, false);
            }
            let only_looks = !touches.is_empty() && touches.iter().all(|it| !it.is_update && !it.writes);
            let only_tidies = section.is_draining
                && self.step.committed
                && !touches.is_empty()
                && touches.iter().all(|it| !it.is_update);
            // A dependent of one stage looks whether its own stage is complete already, which hardly ever conflicts.
            let is_dependent = || self.stack.top().code.method.class.name.contains("$Uni");
            let is_plain =
                only_looks && !only_tidies && is_dependent() && !touches.iter().any(|touch| self.is_scheduled(touch));
            self.end_run_of_joins();
            self.admit_step(match role {
                _ if only_tidies => Role::Release,
                _ if is_plain => Role::Plain,
                Role::Plain | Role::Opener => Role::Commit,
                other => other,
            })?;
            self.step.calls.open =
                Some(Section { has_commit: !only_tidies && !is_plain && !section.is_split, ..section });
            if is_plain {
                return touches.iter().try_for_each(|touch| self.note(touch, false));
            }
        }
        self.note_in_stage(touches, true)
    }

    /// A reference in this object is about to change.
    #[inline]
    pub(in crate::vm) fn forget_reach_through(&mut self, object: Ref) {
        let heap = &self.state.heap;
        self.step.calls.reached.take_if(|reached| heap.lasting_name(object).is_some() || reached.contains(object));
    }

    fn note_in_stage(&mut self, touches: &[Touch], can_conflict: bool) -> Outcome {
        for touch in touches {
            if can_conflict && !self.is_free(touch) {
                self.note(&Touch { is_update: true, commutes_as: 0, ..*touch }, true)?;
            } else if touch.writes && self.state.heap.has(touch.at.object, Heap::SHARED) {
                self.learn(crate::facts::Fact::Written(touch.at.variable));
            }
        }
        Ok(())
    }

    fn is_out_of_reach(&mut self, object: Ref) -> bool {
        let heap = &self.state.heap;
        if !heap.has(object, Heap::SHARED) {
            return true;
        } else if heap.lasting_name(object).is_some() {
            return false;
        }
        let reached =
            self.step.calls.reached.get_or_insert_with(|| Box::new(self.state.reached_by_others(self.current)));
        !reached.contains(object)
    }
}
