//! The state in which a counterexample ends.

use bogorvm_base::wording::count;
use bogorvm_engine::schedule::Move;
use bogorvm_report::{Frame, Kind, Report, ThreadReport, Thrown};

use super::changes::Paths;
use super::{Explainer, frame_at, frame_in};
use crate::model::code::Guard;
use crate::model::machine::memory::LOCK;
use crate::model::machine::{Address, Fault, Machine};

fn stack(Machine { memory, code, .. }: &Machine, thread: Address) -> Vec<Frame> {
    let locations = memory.frames(thread).map(|frame| &code.locations[memory.location(frame) as usize]);
    locations.map(|location| frame_at(code, location.function, location.span)).collect()
}

impl Explainer {
    /// The involved threads first.
    fn threads(
        &mut self,
        machine: &Machine,
        mut activity: impl FnMut(u16, Address) -> Option<String>,
    ) -> Vec<ThreadReport> {
        let report = |(slot, thread)| {
            let (name, activity) = (self.describer.name(machine, thread), activity(slot, thread));
            ThreadReport {
                name,
                involved: activity.is_some(),
                activity: activity.unwrap_or("is here".to_owned()),
                stack: stack(machine, thread),
            }
        };
        let mut threads: Vec<ThreadReport> = machine.memory.threads().map(report).collect();
        threads.sort_by_key(|thread| !thread.involved);
        threads
    }

    pub(super) fn fault(&mut self, machine: &Machine) -> Report {
        let (code, quoted) = (machine.code, machine.code.source.quote(machine.span));
        let thrown = |exception: &str, message: Option<String>| Thrown {
            exception: exception.to_owned(),
            message,
            causes: Vec::new(),
        };
        let (kind, summary) = match machine.fault.clone().expect("a failed step has a fault") {
            Fault::Limit(limit) => return Report::incomplete(limit),
            Fault::Assertion => {
                let condition = quoted.trim_start_matches("assert").trim_start().to_owned();
                (
                    Kind::Assertion(thrown("assertion", Some(condition.clone()))),
                    format!("assertion failed: {condition}"),
                )
            }
            Fault::Uncaught(object) => {
                let record = code.types.name(machine.memory.type_of(object));
                (Kind::Exception(thrown(&record, None)), format!("nothing catches a thrown {record}"))
            }
            Fault::Error(kind, details) if details.is_empty() => {
                (Kind::Exception(thrown(kind, None)), format!("{kind} in `{quoted}`"))
            }
            Fault::Error(kind, details) => {
                (Kind::Exception(thrown(kind, Some(details.clone()))), format!("{kind}: {details}"))
            }
            Fault::Invariant(fun) => {
                let invariant = code.funs[fun].name.clone();
                (Kind::Invariant { invariant: invariant.clone() }, format!("the invariant {invariant} does not hold"))
            }
        };
        let mut threads =
            self.threads(machine, |_, thread| (thread == machine.thread).then(|| "fails here".to_owned()));
        if machine.thread != 0 {
            threads[0].stack[0] = frame_at(code, machine.location().function, machine.span);
            return Report::violation(kind, summary, threads);
        }
        // No thread fails, but a predicate or a global's initial value.
        let fun = code.funs.iter().find(|fun| fun.span.start == machine.span.start);
        let mut report = Report::violation(kind, summary, threads);
        report.stack.push(frame_in(code, fun.map_or("<first state>", |fun| &fun.name), machine.span));
        report
    }

    pub(super) fn deadlock(&mut self, machine: &mut Machine) -> Report {
        let live: Vec<Address> = machine.memory.threads().map(|(_, thread)| thread).collect();
        let mut activities = live.iter().map(|&thread| self.activity(machine, thread)).collect::<Vec<_>>().into_iter();
        let verb = if live.len() == 1 { "waits" } else { "wait" };
        let summary = format!("deadlock (an invalid end state): {} {verb} for ever", count(live.len(), "thread"));
        Report::violation(Kind::Deadlock, summary, self.threads(machine, |_, _| activities.next()))
    }

    /// What keeps a thread from each of its transitions.
    fn activity(&mut self, machine: &mut Machine, thread: Address) -> String {
        machine.enter(thread);
        let (code, paths) = (machine.code, Paths::new(machine, &mut self.describer));
        let mut obstacles: Vec<String> = Vec::new();
        for transition in code.transitions_of(machine.location()) {
            let lock = machine.obstacle_to(thread, |machine| machine.is_enabled(transition)).filter(|&lock| lock != 0);
            let obstacle = match (lock, &transition.guard) {
                (Some(lock), _) => {
                    let name = paths.name(machine, &mut self.describer, lock);
                    match machine.memory.address(lock + LOCK) {
                        owner @ 1.. if machine.is_notified(thread, lock) != Some(false) && owner != thread => {
                            format!("for {name}, which {} holds", self.describer.name(machine, owner))
                        }
                        _ => format!("to be notified on {name}"),
                    }
                }
                (None, Guard::When(_, span)) => format!("until {}", code.source.quote(*span)),
                (None, _) => "to be notified".to_owned(),
            };
            obstacles.extend((!obstacles.contains(&obstacle)).then_some(obstacle));
        }
        format!("waits {}", obstacles.join(", or "))
    }

    pub(super) fn livelock(&mut self, machine: &Machine, cycle: &[Move]) -> Report {
        let circles = |slot: u16| cycle.iter().any(|each| each.thread == slot);
        let threads = self.threads(machine, |slot, _| circles(slot).then(|| "keeps coming back here".to_owned()));
        Report::livelock(self.stem.unwrap_or(0), threads)
    }
}
