//! Joins the viewer's state views to the lines of a trace.

use std::sync::{Arc, Mutex, MutexGuard};

use bogorvm_engine::schedule::Move;
use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_report::timeline::{CodeLocation, MAX_STEPS, StateView, StepView, Timeline, keep_last};
use bogorvm_report::{Report, TraceLine};
use rustc_hash::FxHashMap;

use super::Explainer;
use super::effects::number;
use super::viewer::Viewer;
use crate::state::{Mark, Ref};
use crate::vm::{Effect, Event, Halt, Vm};

const MAX_STEPS_INSIDE: usize = 100;

#[derive(Default)]
pub struct Capture {
    viewer: Arc<Mutex<Viewer>>,
    timeline: Timeline,
    /// The present step preempts, and has had no line yet.
    pub preempts: bool,
}

impl Capture {
    fn viewer(&self) -> MutexGuard<'_, Viewer> {
        self.viewer.lock().expect("the viewer has not panicked")
    }
}

impl Explainer {
    /// From here on, if the VM keeps what the page needs.
    pub fn start_capture(&mut self, vm: &mut Vm) {
        if vm.state().keeps_locals {
            let capture = self.capture.insert(Capture::default());
            // The program's heap has an eighth of the memory limit. The page's text is made from the views, and needs room too.
            capture.viewer().budget.bytes = usize::try_from(vm.settings.heap_bytes / 2).unwrap_or(usize::MAX);
            vm.watcher = Some(capture.viewer.clone());
        }
    }

    /// Those of the step that has just ended, each with the number of events before it.
    pub(super) fn take_state_views(&mut self, vm: &mut Vm) -> Vec<(usize, Arc<StateView>)> {
        let Some(capture) = &self.capture else { return Vec::new() };
        let mut state_views = std::mem::take(&mut capture.viewer().state_views);
        capture.viewer().events_seen = 0;
        state_views.push((usize::MAX, capture.viewer().view_state(vm).into()));
        state_views
    }

    /// What a thread does after its last event, such as ending, still belongs to its last line.
    pub(super) fn capture_step_end(
        &mut self,
        vm: &mut Vm,
        thread: Ref,
        state_views: &[(usize, Arc<StateView>)],
        trace: &mut [TraceLine],
    ) {
        state_views.iter().for_each(|(_, state_view)| self.name_all_in(vm, state_view));
        if let (Some(step_view), Some((_, last))) =
            (trace.last_mut().and_then(|line| line.step_view.as_mut()), state_views.last())
            && step_view.thread == vm.handles.of(thread)
        {
            step_view.after = last.clone();
        }
    }

    fn name_all_in(&mut self, vm: &Vm, state_view: &StateView) {
        let Some(Capture { timeline, .. }) = &mut self.capture else { return };
        let locks = state_view.threads.values().flat_map(|thread| thread.holds.iter().chain(&thread.on));
        for (handle, object) in state_view
            .threads
            .keys()
            .chain(locks)
            .chain(&state_view.roots)
            .filter_map(|&it| Some((it, vm.handles.object(it)?)))
        {
            timeline.names.entry(handle).or_insert_with(|| self.names.of(vm, object));
        }
    }

    /// The trace's last line has had this event.
    pub(super) fn capture_event(
        &mut self,
        vm: &mut Vm,
        thread: Ref,
        event: &Event,
        after: Option<&Arc<StateView>>,
        trace: &mut [TraceLine],
    ) {
        let (Some(capture), Some(after), Some(place), Some(line)) =
            (&mut self.capture, after, event.place, trace.last_mut())
        else {
            return;
        };
        let (thread, preempts) = (vm.handles.of(thread), std::mem::take(&mut capture.preempts));
        capture.timeline.names.insert(thread, line.thread.clone());
        if Arc::ptr_eq(after, &capture.viewer().forgotten) {
            line.step_view = None;
            let earlier = trace.len() - 1;
            return keep_last(&mut trace[..earlier], 0);
        }
        let place = capture.viewer().place(place);
        let step_view = line.step_view.get_or_insert_with(|| {
            StepView { thread, place, preempts, inside: Vec::new(), after: after.clone() }.into()
        });
        step_view.after = after.clone();
        let inside = event.inside.filter(|_| step_view.inside.len() < MAX_STEPS_INSIDE);
        step_view.inside.extend(inside.map(|place| (capture.viewer().place(place), in_detail(vm, event))));
        keep_last(trace, capture.viewer().budget.views().min(MAX_STEPS));
    }

    /// Reading what no thread writes is no event, so a thread can go round a livelock's loop without a line. This gives it one.
    pub(super) fn add_silent_turns(&mut self, vm: &mut Vm, cycle: &[Move], trace: &mut Vec<TraceLine>) {
        for id in super::by_age(vm).into_iter().filter(|id| cycle.iter().any(|each| each.thread == id.0)) {
            let thread = self.thread_name(vm, id);
            let mut places = vm.state().threads.stack(id).frames.iter().rev().map(|frame| frame.place());
            let place = places.clone().find(|place| place.class().is_own()).or_else(|| places.next());
            let is_silent = trace[self.stem.unwrap_or(0)..].iter().all(|line| line.thread != thread);
            let Some(place) = place.filter(|_| is_silent) else { continue };
            let step_view = self.capture.as_ref().map(|capture| {
                let mut viewer = capture.viewer();
                let (place, after) = (viewer.place(place), viewer.view_state(vm).into());
                let thread = vm.handles.of(vm.state().threads[id].object);
                StepView { thread, place, preempts: false, inside: Vec::new(), after }.into()
            });
            let effects = vec!["goes round its loop".to_owned()];
            trace.push(TraceLine { effects, step_view, ..TraceLine::new(thread, self.frame(place)) });
        }
    }

    /// Adds the present state to the timeline's ending. With a thread, only that one is replaced.
    pub(super) fn capture_ending(&mut self, vm: &mut Vm, only: Option<Ref>) {
        let Some(mut state_view) = self.capture.as_ref().map(|capture| capture.viewer().view_state(vm)) else { return };
        self.name_all_in(vm, &state_view);
        let Some(Capture { timeline: Timeline { ending, .. }, .. }) = &mut self.capture else { return };
        let only = only.filter(|_| !ending.threads.is_empty()).map(|thread| vm.handles.of(thread));
        state_view.threads.retain(|&handle, _| only.is_none_or(|only| only == handle));
        state_view.objects.retain(|handle, _| !ending.objects.contains_key(handle));
        ending.threads.extend(state_view.threads);
        ending.objects.extend(state_view.objects);
        ending.roots = state_view.roots;
    }

    /// An uncaught exception has unwound the stack, so the ending is the state view of its throw.
    pub fn capture_halt(&mut self, vm: &mut Vm, halt: &Halt) {
        let exception = if let Halt::Uncaught(exception, _) = halt { vm.handles.of(*exception) } else { 0 };
        let Some(state_view) =
            self.capture.as_ref().and_then(|capture| capture.viewer().first_throw(exception).cloned())
        else {
            return self.capture_ending(vm, None);
        };
        self.name_all_in(vm, &state_view);
        if let Some(Capture { timeline, .. }) = &mut self.capture {
            (timeline.thrown_at, timeline.ending) = (Some(state_view.moment), state_view);
        }
    }

    pub fn finish_capture(&mut self, vm: &mut Vm, report: &mut Report) {
        let (Some(capture), mut listings) = (self.capture.take(), FxHashMap::<u64, Option<Arc<str>>>::default()) else {
            return;
        };
        let spot = |&place: &bogorvm_frontend::program::code::Place| {
            let listing =
                listings.entry(place.code.key).or_insert_with(|| vm.linker.bir_of(place.code.method).map(Arc::from));
            CodeLocation {
                frame: self.frame(place),
                bir: listing
                    .clone()
                    .map(|text| (text, bogorvm_frontend::bir::label(place.origin().location, place.origin().line))),
            }
        };
        let places = capture.viewer().places.iter().map(spot).collect();
        (report.timeline, vm.watcher) = (Some(Timeline { places, ..capture.timeline }), None);
    }
}

pub(super) fn undo(vm: &mut Vm, mark: &Mark) {
    vm.undo(mark);
    vm.handles.forget_from(vm.state().heap.top());
}

/// What happened inside the JDK, in its own terms.
fn in_detail(vm: &Vm, event: &Event) -> String {
    let class =
        |object: Ref| if object.is_null() { "null".to_owned() } else { vm.state().heap.class(object).simple_name() };
    let verb = match event.effect {
        Effect::Access { offset, value, old, new } => {
            let show = |word, index: usize| {
                if value == Type::Reference { class(event.references[index]) } else { number(value, word) }
            };
            let variable = vm.name_of_variable(event.object, offset);
            let variable =
                variable.rsplitn(3, '.').take(2).collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>().join(".");
            return new.map_or_else(
                || format!("{variable} is {}", show(old, 0)),
                |new| format!("{variable}: {} -> {}", show(old, 0), show(new, 1)),
            );
        }
        Effect::Counts(old, new) => return format!("count: {old} -> {new}"),
        Effect::IsReordered { reads: true, .. } => "reads a stale value of",
        Effect::IsReordered { .. } => "writes out of turn to",
        Effect::FailsSpuriously => "fails spuriously on",
        Effect::Fills => "fills",
        Effect::Calls => "calls",
        Effect::Takes | Effect::Retakes => "takes",
        Effect::Releases => "releases",
        Effect::Waits => "waits on",
        Effect::Notifies | Effect::Unparks => "wakes",
        Effect::IsRefused => "does not get",
        Effect::Starts => "starts",
        Effect::Joins => "joins",
        Effect::Interrupts => "interrupts",
        Effect::Initialises => "initialises",
        Effect::Throws => "throws",
        Effect::Returned(_) | Effect::Submits(_) | Effect::Runs(_) => return String::new(),
        Effect::BeginsHistory | Effect::Invokes(_) | Effect::Returns(_) | Effect::Isolates => return String::new(),
        Effect::NotifiesNobody | Effect::Chooses(_) | Effect::IsInterrupted | Effect::Wakes(_) | Effect::Prints(_) => {
            return String::new();
        }
    };
    format!("{verb} {}", class(event.object))
}
