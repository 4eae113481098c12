//! Replays a model's counterexample, and explains it in the model's own names and lines.

mod changes;
mod failures;
mod profile;
mod values;
mod viewer;

use std::fmt;

use bogorvm_base::Error;
use bogorvm_engine::schedule::{Prospect, StepEnd};
use bogorvm_engine::search::minimise::preempts;
use bogorvm_engine::search::{Counterexample, Failure};
use bogorvm_report::timeline::{StepView, forget_oldest};
use bogorvm_report::{Frame, Kind, Report, TraceLine};
use changes::{Change, Paths};
pub use profile::{Profiler, branching};
pub use values::Describer;
use viewer::Viewer;

use super::code::{Action, ActionKind, Code, Expression, LockAction};
use super::encode::Encoder;
use super::machine::memory::{FIRST_GLOBAL, THREADS, frame, thread};
use super::machine::{Machine, Mark, Observer, Plan};
use crate::syntax::Span;

/// Of a longer line, a report has only the start.
const MAX_SOURCE_CHARACTERS: usize = 400;
/// A loop on one line goes on in a new row after this many.
const MAX_EFFECTS_IN_LINE: usize = 8;

struct Explainer {
    describer: Describer,
    trace: Vec<TraceLine>,
    /// How many lines of the trace come before a livelock's loop.
    stem: Option<usize>,
    /// Before the present action.
    since: Mark,
    is_new_step: bool,
    /// Those of the trace's last line, and how many the present step has had.
    row: Vec<Effect>,
    effects_in_step: usize,
    viewer: Option<Viewer>,
    /// The present step preempts, and has had no line yet.
    preempts: bool,
}

enum Effect {
    Deed(String),
    Change(Change),
}

pub fn does_not_replay() -> Error {
    let cause = "a transient variable affects the model, or an extension or scheduler keeps state of its own";
    Error::Model(format!("a schedule runs differently the second time: {cause}"))
}

pub fn replay(plan: &Plan, Counterexample { schedule, failure }: &Counterexample) -> Result<Report, Error> {
    let (mut machine, mut encoder) = (Machine::start(plan), Encoder::new(plan));
    let (mut explainer, mut moves) = (Explainer::new(&machine), Vec::new());
    let (mut preemptions, mut end, mut loop_start) = (0, StepEnd::State, None);
    for (index, &next) in schedule.iter().enumerate() {
        if *failure == (Failure::Livelock { stem: index }) {
            (loop_start, explainer.stem) = (Some(encoder.encode(&machine).to_vec()), Some(explainer.trace.len()));
        }
        moves.clear();
        if end == StepEnd::State {
            machine.moves(&mut moves);
        }
        moves.iter().find(|each| each.thread == next.thread).ok_or_else(does_not_replay)?;
        explainer.preempts = preempts(schedule[..index].last(), next, &moves);
        preemptions += usize::from(explainer.preempts);
        (explainer.is_new_step, explainer.effects_in_step) = (true, 0);
        end = machine.step(next, &mut explainer).end;
        if end == StepEnd::State {
            explainer.timeline(&mut machine, None);
        }
    }
    let mut report = match (*failure, end) {
        (Failure::Step, StepEnd::Violation) => explainer.fault(&machine),
        (Failure::Deadlock, StepEnd::State) if machine.moves(&mut Vec::new()) == Prospect::Deadlock => {
            explainer.deadlock(&mut machine)
        }
        (Failure::Livelock { stem }, StepEnd::State) if loop_start.as_deref() == Some(encoder.encode(&machine)) => {
            explainer.livelock(&machine, &schedule[stem..])
        }
        _ => return Err(does_not_replay()),
    };
    explainer.finish(&mut machine, &mut report);
    report.violation.iter_mut().for_each(|violation| violation.preemptions = preemptions);
    Ok(report)
}

/// None if there is a first state, and the invariants hold in it.
pub fn first_fault(plan: &Plan) -> Option<Report> {
    let mut machine = Machine::start(plan);
    (machine.fault.is_some() || machine.check_invariants().is_err()).then(|| {
        let mut explainer = Explainer::new(&machine);
        let mut report = explainer.fault(&machine);
        explainer.finish(&mut machine, &mut report);
        report
    })
}

/// Adds what every report of this check says.
pub fn complete(plan: &Plan, mut report: Report) -> Report {
    let code = &plan.code;
    let mut variables = code.globals.iter().chain(code.functions.iter().flat_map(|function| &function.locals));
    let mut actions = code.transitions.iter().flat_map(|transition| &transition.actions);
    let is_promised = |location| code.transitions_of(location).iter().any(|transition| transition.is_independent);
    let assumptions = [
        (variables.any(|variable| variable.is_transient), "transient variables do not affect what happens"),
        (
            code.locations.iter().any(|it| it.is_unobservable && is_promised(it)),
            "what is marked independent commutes with other threads",
        ),
        (
            actions.any(|it| matches!(it.kind, ActionKind::Assume(_))),
            "schedules on which an `assume` fails do not count",
        ),
    ];
    report.assumptions = plan.schedulers.iter().map(|scheduler| scheduler.assumption()).collect();
    report.assumptions.extend(assumptions.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned()));
    report.entry = Some(frame_in(code, &code.name, code.span));
    report
}

/// The values of the globals.
pub fn globals(machine: &Machine) -> String {
    let mut describer = Describer::default();
    let counted = (FIRST_GLOBAL..).zip(&machine.code.globals).filter(|(_, global)| !global.is_transient);
    let shown =
        counted.map(|(at, it)| format!("{} = {}", it.name, describer.value(machine, it.ty, machine.memory.get(at))));
    shown.collect::<Vec<_>>().join(", ")
}

fn frame_at(code: &Code, function: usize, span: Span) -> Frame {
    frame_in(code, &code.functions[function].name, span)
}

fn frame_in(Code { source, name, .. }: &Code, body: &str, span: Span) -> Frame {
    let line = source.line_of(span);
    Frame {
        class: name.clone(),
        method: body.to_owned(),
        file: source.path.file_name().map(|file| file.to_string_lossy().into_owned()),
        line: Some(line),
        source: Some(source.line(line).chars().take(MAX_SOURCE_CHARACTERS).collect()),
        path: Some(source.path.clone()),
        text: Some(source.text.clone()),
        library: false,
    }
}

impl Explainer {
    /// The machine is in its first state.
    fn new(machine: &Machine) -> Explainer {
        Explainer {
            describer: Describer::of_run(machine),
            trace: Vec::new(),
            stem: None,
            since: machine.memory.mark(),
            is_new_step: false,
            row: Vec::new(),
            effects_in_step: 0,
            viewer: machine.plan.keeps_states.then(Viewer::default),
            preempts: false,
        }
    }

    /// Inside a step, only the lines that do something get a row.
    fn add(&mut self, machine: &mut Machine, span: Span, effects: Vec<Effect>) {
        let is_first = std::mem::take(&mut self.is_new_step);
        if effects.is_empty() && !is_first {
            return;
        }
        let (thread, at) =
            (self.describer.name(machine, machine.thread), frame_at(machine.code, machine.location().function, span));
        let is_same_row =
            |last: &TraceLine| last.thread == thread && last.at == at && last.effects.len() < MAX_EFFECTS_IN_LINE;
        if self.stem == Some(self.trace.len()) || !self.trace.last().is_some_and(is_same_row) {
            self.trace.push(TraceLine::new(thread, at));
            self.row.clear();
        }
        for effect in effects {
            // Within one step, a variable's last value is the one to know.
            let earlier =
                self.row.iter_mut().rev().take(self.effects_in_step).find_map(|earlier| match (earlier, &effect) {
                    (Effect::Change(earlier), Effect::Change(change)) if earlier.name == change.name => {
                        Some((earlier, change))
                    }
                    _ => None,
                });
            match earlier {
                Some((earlier, change)) => earlier.new.clone_from(&change.new),
                None => {
                    self.row.push(effect);
                    self.effects_in_step += 1;
                }
            }
        }
        self.trace
            .last_mut()
            .into_iter()
            .for_each(|last| last.effects = self.row.iter().map(Effect::to_string).collect());
        self.timeline(machine, Some(span));
    }

    /// Makes the present state that of the trace's last line. `running` is where its thread is, inside a step.
    fn timeline(&mut self, machine: &mut Machine, running: Option<Span>) {
        let (Some(viewer), Some(line)) = (&mut self.viewer, self.trace.last_mut()) else { return };
        let after = viewer.view_state(machine, &mut self.describer, running).into();
        match (&mut line.step_view, running) {
            (Some(step_view), _) => step_view.after = after,
            (None, span) => {
                let place = viewer.place(machine, machine.location().function, span.unwrap_or(machine.span));
                let preempts = std::mem::take(&mut self.preempts);
                line.step_view =
                    Some(StepView { thread: machine.thread, place, preempts, inside: Vec::new(), after }.into());
            }
        }
        forget_oldest(&mut self.trace);
    }

    fn finish(mut self, machine: &mut Machine, report: &mut Report) {
        let failing =
            report.violation.as_ref().is_some_and(|it| matches!(it.kind, Kind::Assertion(_) | Kind::Exception(_)));
        if let Some(mut viewer) = self.viewer {
            viewer.timeline.ending = viewer.view_state(machine, &mut self.describer, failing.then_some(machine.span));
            report.timeline = Some(viewer.timeline);
        }
        report.trace = self.trace;
    }

    fn effects(&mut self, machine: &Machine, action: &Action) -> Vec<Effect> {
        let (Machine { memory, code, .. }, mut effects) = (machine, Vec::new());
        let written = memory.writes_since(self.since);
        let was_written = |at| written.iter().any(|&(address, _)| address == at);
        let threads = memory.threads().map(|(_, thread)| thread);
        match &action.kind {
            ActionKind::Lock(action, _) if !written.is_empty() => {
                let lock = Paths::new(machine, &mut self.describer).name(machine, &mut self.describer, machine.wanted);
                effects.extend(match action {
                    LockAction::Lock | LockAction::Unwait => vec![format!("takes {lock}")],
                    LockAction::Unlock => vec![format!("releases {lock}")],
                    LockAction::Wait => vec![format!("waits on {lock}")],
                    LockAction::Notify | LockAction::NotifyAll => (threads
                        .filter(|thread| was_written(thread + thread::WAIT)))
                    .map(|thread| format!("wakes {}", self.describer.name(machine, thread)))
                    .collect(),
                });
            }
            ActionKind::Assign(
                Expression::Local(slot),
                Expression::Global(_) | Expression::Field(..) | Expression::Element(_),
            ) if let local = &code.functions[machine.location().function].locals[*slot as usize]
                && local.name.is_empty()
                && !written.is_empty()
                && !code.types.is_address(local.ty) =>
            {
                let value =
                    self.describer.value(machine, local.ty, memory.get(machine.frame + frame::FIRST_LOCAL + slot));
                effects.push(format!("reads {} = {value}", code.source.quote(action.span)));
            }
            _ if was_written(THREADS) => {
                effects
                    .extend(threads.max().map(|youngest| format!("starts {}", self.describer.name(machine, youngest))));
            }
            _ => {}
        }
        let changes = self.describer.changes(machine, self.since).into_iter().map(Effect::Change);
        effects.into_iter().map(Effect::Deed).chain(changes).collect()
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Effect::Deed(deed) => out.write_str(deed),
            Effect::Change(Change { name, old: Some(old), new }) => write!(out, "{name}: {old} -> {new}"),
            Effect::Change(Change { name, old: None, new }) => write!(out, "{name}: now {new}"),
        }
    }
}

impl Observer for Explainer {
    fn begin(&mut self, machine: &mut Machine, span: Span) {
        self.since = machine.memory.mark();
        self.add(machine, span, Vec::new());
    }

    fn acted(&mut self, machine: &mut Machine, action: &Action) {
        let effects = self.effects(machine, action);
        self.since = machine.memory.mark();
        self.add(machine, action.span, effects);
    }
}
