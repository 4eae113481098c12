//! Joins the camera's scenes to the lines of a trace.

use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use super::Explainer;
use super::camera::Camera;
use super::effects::number;
use super::races::variable_at;
use crate::classfile::descriptor::Type;
use crate::report::film::{Film, Scene, Shot, Spot, forget_oldest};
use crate::report::{Report, TraceLine};
use crate::state::{Mark, Ref};
use crate::vm::{Effect, Event, Halt, Vm};

const MAX_STEPS_INSIDE: usize = 100;

#[derive(Default)]
pub struct Filming {
    camera: Arc<Mutex<Camera>>,
    film: Film,
    /// The present step preempts, and has had no line yet.
    pub preempts: bool,
}

impl Filming {
    fn camera(&self) -> MutexGuard<'_, Camera> {
        self.camera.lock().expect("the camera has not panicked")
    }
}

impl Explainer {
    /// From here on, if the VM keeps what the page needs.
    pub fn start_filming(&mut self, vm: &mut Vm) {
        if vm.state.keeps_locals {
            vm.watcher = Some(self.filming.insert(Filming::default()).camera.clone());
        }
    }

    /// Those of the step that has just ended, each with the number of events before it.
    pub(super) fn take_scenes(&mut self, vm: &mut Vm) -> Vec<(usize, Arc<Scene>)> {
        let Some(filming) = &self.filming else { return Vec::new() };
        let mut scenes = std::mem::take(&mut filming.camera().scenes);
        scenes.push((usize::MAX, filming.camera().shoot(vm).into()));
        scenes
    }

    /// What a thread does after its last event, such as ending, still belongs to its last line.
    pub(super) fn film_step_end(
        &mut self,
        vm: &mut Vm,
        thread: Ref,
        scenes: &[(usize, Arc<Scene>)],
        trace: &mut [TraceLine],
    ) {
        scenes.iter().for_each(|(_, scene)| self.name_all_in(vm, scene));
        if let (Some(shot), Some((_, last))) = (trace.last_mut().and_then(|line| line.shot.as_mut()), scenes.last())
            && shot.thread == vm.handles.of(thread)
        {
            shot.after = last.clone();
        }
    }

    fn name_all_in(&mut self, vm: &Vm, scene: &Scene) {
        let Some(Filming { film, .. }) = &mut self.filming else { return };
        let locks = scene.threads.values().flat_map(|thread| thread.holds.iter().chain(&thread.on));
        for (handle, object) in
            scene.threads.keys().chain(locks).chain(&scene.roots).filter_map(|&it| Some((it, vm.handles.object(it)?)))
        {
            film.names.entry(handle).or_insert_with(|| self.names.of(vm, object));
        }
    }

    /// The trace's last line has had this event.
    pub(super) fn film_event(
        &mut self,
        vm: &mut Vm,
        thread: Ref,
        event: &Event,
        after: Option<&Arc<Scene>>,
        trace: &mut [TraceLine],
    ) {
        let (Some(filming), Some(after), Some(place), Some(line)) =
            (&mut self.filming, after, event.place, trace.last_mut())
        else {
            return;
        };
        let (thread, preempts) = (vm.handles.of(thread), std::mem::take(&mut filming.preempts));
        filming.film.names.insert(thread, line.thread.clone());
        let place = filming.camera().place(place);
        let shot = line
            .shot
            .get_or_insert_with(|| Shot { thread, place, preempts, inside: Vec::new(), after: after.clone() }.into());
        shot.after = after.clone();
        let inside = event.inside.filter(|_| shot.inside.len() < MAX_STEPS_INSIDE);
        shot.inside.extend(inside.map(|place| (filming.camera().place(place), in_detail(vm, event))));
        forget_oldest(trace);
    }

    /// Adds the present state to the film's ending. With a thread, only that one is replaced.
    pub(super) fn film_ending(&mut self, vm: &mut Vm, only: Option<Ref>) {
        let Some(mut scene) = self.filming.as_ref().map(|filming| filming.camera().shoot(vm)) else { return };
        self.name_all_in(vm, &scene);
        let Some(Filming { film: Film { ending, .. }, .. }) = &mut self.filming else { return };
        let only = only.filter(|_| !ending.threads.is_empty()).map(|thread| vm.handles.of(thread));
        scene.threads.retain(|&handle, _| only.is_none_or(|only| only == handle));
        scene.objects.retain(|handle, _| !ending.objects.contains_key(handle));
        ending.threads.extend(scene.threads);
        ending.objects.extend(scene.objects);
        ending.roots = scene.roots;
    }

    /// An uncaught exception has unwound the stack, so the ending is the scene of its throw.
    pub fn film_halt(&mut self, vm: &mut Vm, halt: &Halt) {
        let exception = if let Halt::Uncaught(exception, _) = halt { vm.handles.of(*exception) } else { 0 };
        let Some(scene) = self.filming.as_ref().and_then(|filming| filming.camera().first_throw(exception).cloned())
        else {
            return self.film_ending(vm, None);
        };
        self.name_all_in(vm, &scene);
        self.filming.iter_mut().for_each(|filming| filming.film.ending = scene.clone());
    }

    pub fn finish_filming(&mut self, vm: &mut Vm, report: &mut Report) {
        let (Some(filming), mut listings) = (self.filming.take(), FxHashMap::<u64, Option<Arc<str>>>::default()) else {
            return;
        };
        let spot = |&place: &crate::program::code::Place| {
            let listing =
                listings.entry(place.code.key).or_insert_with(|| vm.linker.bir_of(place.code.method).map(Arc::from));
            Spot {
                frame: self.frame(place),
                bir: listing
                    .clone()
                    .map(|text| (text, crate::bir::label(place.origin().location, place.origin().line))),
            }
        };
        let places = filming.camera().places.iter().map(spot).collect();
        (report.film, vm.watcher) = (Some(Film { places, ..filming.film }), None);
    }
}

pub(super) fn undo(vm: &mut Vm, mark: &Mark) {
    vm.state.undo(mark);
    vm.handles.forget_from(vm.state.heap.top());
}

/// What happened inside the JDK, in its own terms.
fn in_detail(vm: &Vm, event: &Event) -> String {
    let class =
        |object: Ref| if object.is_null() { "null".to_owned() } else { vm.state.heap.class(object).simple_name() };
    let verb = match event.effect {
        Effect::Access { offset, value, old, new } => {
            let show = |word, index: usize| {
                if value == Type::Reference { class(event.references[index]) } else { number(value, word) }
            };
            let variable = variable_at(vm, event.object, offset);
            let variable =
                variable.rsplitn(3, '.').take(2).collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>().join(".");
            return new.map_or_else(
                || format!("{variable} is {}", show(old, 0)),
                |new| format!("{variable}: {} -> {}", show(old, 0), show(new, 1)),
            );
        }
        Effect::Counts(old, new) => return format!("count: {old} -> {new}"),
        Effect::Fills => "fills",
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
        Effect::NotifiesNobody | Effect::Chooses(_) | Effect::IsInterrupted | Effect::Wakes(_) | Effect::Prints(_) => {
            return String::new();
        }
    };
    format!("{verb} {}", class(event.object))
}
