//! The calls and returns of a check of linearizability, and the report if they break it.

use bogorvm_frontend::program::code::Place;
use bogorvm_report::history::Call;
use bogorvm_report::{Kind, Report};

use super::Explainer;
use crate::facts::Feature;
use crate::vm::{Breach, Effect, Event, Vm};

#[derive(Default)]
pub(super) struct History {
    /// The user's line that has asked for the check.
    place: Option<Place>,
    calls: Vec<Call>,
    /// The calls and returns so far.
    events: usize,
}

impl Explainer {
    /// Notes an event of the history, and gives the place at which the trace shows any event.
    pub(super) fn follow_history(&mut self, vm: &Vm, event: &Event) -> Option<Place> {
        match &event.effect {
            Effect::BeginsHistory => self.history = History { place: event.place, ..History::default() },
            Effect::Invokes(call) => {
                let (thread, start) = (self.names.of(vm, event.thread), self.history.events);
                self.history.calls.push(Call {
                    thread,
                    call: call.clone(),
                    result: None,
                    start,
                    end: None,
                    is_unexplained: false,
                });
                self.history.events += 1;
            }
            Effect::Returns(result) => {
                let thread = self.names.of(vm, event.thread);
                let call = self.history.calls.iter_mut().rfind(|call| call.thread == thread)?;
                (call.result, call.end) = (Some(result.clone()), Some(self.history.events));
                self.history.events += 1;
            }
            _ => return event.place,
        }
        self.history.place
    }

    pub(super) fn breach(&mut self, vm: &Vm, breach: Breach) -> Report {
        let mut history = std::mem::take(&mut self.history.calls);
        let (summary, involved) = match breach {
            Breach::Result(expected) => {
                let call = history.iter_mut().max_by_key(|call| call.end).expect("a replay has seen the return");
                call.is_unexplained = true;
                let activity = match &expected[..] {
                    [] => format!("returns from {}, which would have to wait in every order", call.call),
                    _ => {
                        format!("would get {} from {} if the calls ran one at a time", expected.join(" or "), call.call)
                    }
                };
                let stack = Vec::from_iter(self.history.place.map(|place| self.frame(place)));
                (
                    format!("not linearizable: no order of the calls explains {call}"),
                    vec![(vm.current, activity, stack)],
                )
            }
            Breach::Waits => {
                history.iter_mut().for_each(|call| call.is_unexplained = call.end.is_none());
                let calls: Vec<&str> =
                    history.iter().filter(|call| call.is_unexplained).map(|call| &*call.call).collect();
                let waiting = vm
                    .callers_under_test()
                    .map(|id| (id, self.activity(vm, id), self.stack(vm.state().threads.stack(id))));
                let summary =
                    format!("not linearizable: no order of the calls has {} wait for ever", calls.join(" and "));
                (summary, waiting.collect())
            }
            Breach::Blocks(id) => {
                let (thread, promise) = (self.thread_name(vm, id), promise(vm).unwrap_or_default());
                let call = history.iter().rfind(|call| call.thread == thread).map_or("a call", |call| &call.call);
                let involved = vec![(id, self.activity(vm, id), self.stack(vm.state().threads.stack(id)))];
                let summary = format!("not {promise}: {call} has to wait for another thread");
                return Report::violation(Kind::Blocking, summary, self.threads(vm, involved));
            }
        };
        Report::violation(Kind::Linearizability { history }, summary, self.threads(vm, involved))
    }
}

fn promise(vm: &Vm) -> Option<&'static str> {
    let feature = vm.callers_under_test().find_map(|id| vm.promise_of(id))?;
    Some(if feature == Feature::LockFreedom { "lock-free" } else { "obstruction-free" })
}

/// Why a livelock counts although other threads could end it.
pub(super) fn note_on_progress(vm: &Vm) -> Option<String> {
    promise(vm)
        .map(|promise| format!("the class is not {promise}: no call returns while the other threads are suspended"))
}
