//! Explains an exception that nothing caught.

use bogorvm_base::escape::shortened;
use bogorvm_report::{Cause, Frame, Kind, Report, Thrown};

use super::Explainer;
use crate::state::Ref;
use crate::vm::Vm;

const MAX_CAUSES: usize = 8;

impl Explainer {
    pub(super) fn uncaught(&mut self, vm: &Vm, exception: Ref, message: Option<String>) -> Report {
        let class_of = |exception| vm.state().heap.class(exception);
        // A throwable with no cause names itself.
        let cause_of = |&effect: &Ref| {
            Some(Ref::of(vm.peek(effect, vm.known.throwable, "cause")))
                .filter(|&cause| !cause.is_null() && cause != effect)
        };
        let causes = std::iter::successors(cause_of(&exception), cause_of).take(MAX_CAUSES).map(|cause| Cause {
            exception: class_of(cause).java_name(),
            message: vm.exception_message(cause),
            stack: self.stack_of(vm, cause),
        });
        let thrown = Thrown {
            exception: class_of(exception).java_name(),
            message: message.or_else(|| vm.exception_message(exception)),
            causes: causes.collect(),
        };
        let detail = thrown.message.as_deref().map(str::trim).filter(|message| !message.is_empty());
        let detail = detail.map(|message| format!(": {}", shortened(message))).unwrap_or_default();
        let (summary, activity, kind) = match class_of(exception).extends("java/lang/AssertionError") {
            true => (format!("assertion failed{detail}"), "fails here", Kind::Assertion(thrown)),
            false => (format!("uncaught {}{detail}", thrown.exception), "throws it here", Kind::Exception(thrown)),
        };
        let thrower = vm.recorder.as_ref().and_then(|recorder| recorder.first_throw(exception)).map(|throw| throw.0);
        let activity = match thrower.filter(|&thrower| thrower != vm.thread().object) {
            Some(other) => format!("fails with what {} threw here", self.names.of(vm, other)),
            None => activity.to_owned(),
        };
        let mut involved = vec![(vm.current, activity, self.stack_of(vm, exception))];
        involved.extend(self.stuck_beside_timeout(vm));
        Report::violation(kind, summary, self.threads(vm, involved))
    }

    /// The stack at the first throw. A failed assertion starts at the test's line, not in the library that checked it.
    fn stack_of(&self, vm: &Vm, exception: Ref) -> Vec<Frame> {
        let thrown = vm.recorder.as_ref().and_then(|recorder| recorder.first_throw(exception));
        let places = thrown.map_or_else(|| vm.recorded_stack(exception), |(_, stack)| stack.to_vec());
        let inside = places.iter().take_while(|place| !place.class().is_own()).count();
        let start = places[..inside].iter().rposition(|place| place.class().is_test_library).map_or(0, |last| last + 1);
        let is_assertion = vm.state().heap.class(exception).extends("java/lang/AssertionError");
        places[if is_assertion { start } else { 0 }..].iter().map(|&place| self.frame(place)).collect()
    }
}
