//! The words for calls on collections, and for tasks.

use bogorvm_frontend::classfile::descriptor::Type;

use super::Explainer;
use super::effects::number;
use crate::state::Ref;
use crate::vm::{Event, Returned, Task, Vm, is_compare_and_set};

fn tasks(vm: &Vm) -> &[Task] {
    vm.recorder.as_ref().map_or(&[], |recorder| &recorder.tasks)
}

/// Tasks and callbacks are counted apart.
fn task_name(vm: &Vm, position: usize) -> String {
    let (tasks, is_callback) = (&tasks(vm)[..=position], tasks(vm)[position].is_callback);
    let number = tasks.iter().filter(|task| task.is_callback == is_callback).count();
    format!("{} {number}", if is_callback { "callback" } else { "task" })
}

pub(super) fn submits(vm: &Vm, position: usize) -> String {
    format!("{} {}", if tasks(vm)[position].is_callback { "adds" } else { "submits" }, task_name(vm, position))
}

pub(super) fn runs(vm: &Vm, position: usize) -> String {
    format!("runs {}", task_name(vm, position))
}

impl Explainer {
    fn value(&mut self, vm: &Vm, (value, word): (Type, u64), reference: Ref) -> String {
        if value == Type::Reference { self.names.short(vm, reference) } else { number(value, word) }
    }

    pub(super) fn returned(&mut self, vm: &Vm, event: &Event, call: &Returned) -> String {
        if is_compare_and_set(call.method) {
            return format!("{} fails", call.method);
        }
        let arguments =
            call.arguments.iter().zip(event.references).map(|(&argument, object)| self.value(vm, argument, object));
        let arguments: Vec<String> = arguments.chain(call.has_more_arguments.then(|| "...".to_owned())).collect();
        let text = format!("{}.{}({})", self.names.short(vm, event.object), call.method, arguments.join(", "));
        match call.result.0 {
            Type::Void => text,
            _ => format!("{text} gives {}", self.value(vm, call.result, event.other)),
        }
    }

    /// What a thread does that waits for this future, if the replay has seen its task.
    pub(super) fn wait_for_task(&mut self, vm: &Vm, future: Ref) -> Option<String> {
        let position =
            tasks(vm).iter().position(|task| task.future == future && !future.is_null() && !task.is_callback)?;
        let state = match tasks(vm)[position].runner {
            Ref::NULL => "is still queued".to_owned(),
            runner => format!("{} is running", self.names.of(vm, runner)),
        };
        Some(format!("waits for {}, which {state}", task_name(vm, position)))
    }
}
