//! Takes the state views of the page while a counterexample is replayed.

use std::collections::VecDeque;
use std::sync::Arc;

use bogorvm_base::Site;
use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::program::code::Place;
use bogorvm_frontend::program::{Class, Field};
use bogorvm_report::timeline::{self, FrameView, ObjectView, StateView, ThreadView, Variable};
use rustc_hash::FxHashMap;

use super::deadlock::awaited;
use super::effects::number;
use super::names::literal;
use crate::state::{Frame, Ref, Status, ThreadId};
use crate::vm::{Recorder, Vm, Watcher};

/// An uncaught exception is nearly always among the last few that were thrown.
const REMEMBERED_THROWS: usize = 32;

#[derive(Default)]
pub struct Viewer {
    pub places: Vec<Place>,
    positions: FxHashMap<Site, usize>,
    /// Those of the running step, each with the number of events before it.
    pub state_views: Vec<(usize, Arc<StateView>)>,
    /// The first throw of each exception, the latest first.
    throws: VecDeque<(u32, StateView)>,
    /// Each object's last view, and the words that it was made from, with handles for addresses.
    views: FxHashMap<u32, (Vec<u64>, Arc<ObjectView>)>,
}

impl Watcher for Viewer {
    /// A line's state view is the state once the thread is back in the application, and on another line.
    fn before(&mut self, vm: &mut Vm) {
        let Some(Recorder { events, dropped, .. }) = &vm.recorder else { return };
        let (count, dropped) = (dropped + events.len(), *dropped);
        let top = vm.state().threads.stack(vm.current).top().place();
        let is_elsewhere = |last: Place| last.code.key != top.code.key || last.origin().line != top.origin().line;
        if count > self.state_views.last().map_or(0, |state_view| state_view.0)
            && top.class().is_own()
            && !top.class().hidden
            && events.last().and_then(|event| event.place).is_some_and(is_elsewhere)
        {
            let state_view = self.view_state(vm).into();
            self.state_views.drain(..self.state_views.partition_point(|&(events, _)| events <= dropped));
            self.state_views.push((count, state_view));
        }
    }

    fn throws(&mut self, vm: &mut Vm, exception: Ref) {
        let exception = vm.handles.of(exception);
        if self.first_throw(exception).is_none() {
            let state_view = self.view_state(vm);
            self.throws.truncate(REMEMBERED_THROWS);
            self.throws.push_front((exception, state_view));
        }
    }
}

impl Viewer {
    pub fn first_throw(&self, exception: u32) -> Option<&StateView> {
        self.throws.iter().find(|(thrown, _)| *thrown == exception).map(|(_, state_view)| state_view)
    }

    pub fn place(&mut self, place: Place) -> usize {
        *self.positions.entry(place.site()).or_insert_with(|| {
            self.places.push(place);
            self.places.len() - 1
        })
    }

    pub fn view_state(&mut self, vm: &mut Vm) -> StateView {
        let mut state_view = StateView::default();
        for id in super::by_age(vm) {
            state_view.threads.insert(vm.handles.of(vm.state().threads[id].object), self.thread(vm, id));
        }
        let statics = vm.application_statics().filter(|&statics| fields(vm, statics).next().is_some());
        state_view.roots = statics.collect::<Vec<_>>().into_iter().map(|statics| vm.handles.of(statics)).collect();
        let locals = state_view.threads.values().flat_map(|thread| &thread.frames).flat_map(|frame| &frame.locals);
        let mut waiting: VecDeque<u32> =
            state_view.roots.iter().copied().chain(locals.filter_map(|local| local.object)).collect();
        while let Some(handle) = waiting.pop_front().filter(|_| state_view.objects.len() < timeline::MAX_OBJECTS) {
            state_view.objects.entry(handle).or_insert_with(|| {
                let view = self.object(vm, handle);
                waiting.extend(view.fields.iter().filter_map(|field| field.object));
                view
            });
        }
        state_view
    }

    fn thread(&mut self, vm: &mut Vm, id: ThreadId) -> ThreadView {
        let (thread, stack) = (vm.state().threads[id], vm.state().threads.stack(id));
        let holds: Vec<Ref> = vm.locks_of(id).map(|hold| hold.monitor).collect();
        let mut frames: Vec<Frame> =
            stack.frames.iter().rev().filter(|frame| !frame.place().class().hidden).copied().collect();
        frames.truncate(timeline::MAX_FRAMES);
        let can_run = vm.can_run(&thread);
        let (state, has_object) = match thread.status {
            _ if can_run => ("can run", false),
            Status::Entering | Status::Acquiring | Status::Notified | Status::Leaving => ("waits for", true),
            Status::Waiting => ("waits to be notified on", true),
            Status::Awaiting => ("waits to be signalled on", true),
            Status::Joining => ("waits for the end of", true),
            Status::Initialising => ("waits for the initialisation of", true),
            Status::Sleeping => ("sleeps", false),
            Status::Parked | Status::Runnable | Status::Woken | Status::Ended => ("is parked", false),
        };
        ThreadView {
            state,
            on: has_object.then(|| vm.handles.of(thread.on)),
            blocker: awaited(vm, id)
                .filter(|&other| !can_run && other != ThreadId::GONE)
                .map(|it| vm.handles.of(vm.state().threads[it].object)),
            holds: holds.into_iter().map(|monitor| vm.handles.of(monitor)).collect(),
            frames: frames
                .into_iter()
                .map(|frame| FrameView { place: self.place(frame.place()), locals: locals(vm, id, frame) })
                .collect(),
        }
    }

    fn object(&mut self, vm: &mut Vm, handle: u32) -> Arc<ObjectView> {
        let (object, heap) = (vm.handles.object(handle).expect("it was just referred to"), &vm.state().heap);
        let element = heap.class(object).component().map(Class::value_type);
        let length = element.map_or(0, |_| heap.length(object) as usize);
        let elements = (0..length.min(timeline::MAX_ELEMENTS)).zip(element.into_iter().cycle());
        let parts: Vec<(Option<&str>, Type, u64)> = (elements
            .map(|(index, value)| (None, value, vm.element_as_seen(object, value, index as u32))))
        .chain(fields(vm, object).map(|field| (Some(field.def.name), field.value, vm.field_as_seen(object, field))))
        .collect();
        let lasting = |&(_, value, word): &(_, Type, u64)| {
            if value == Type::Reference { vm.handles.of(Ref::of(word)).into() } else { word }
        };
        let words: Vec<u64> = parts.iter().map(lasting).collect();
        if let Some((_, view)) = self.views.get(&handle).filter(|(known, _)| *known == words) {
            return view.clone();
        }
        let field = |(index, (name, value, word)): (usize, (Option<&str>, Type, u64))| {
            variable(vm, name.map_or_else(|| format!("[{index}]"), str::to_owned), value, word)
        };
        let fields = parts.into_iter().enumerate().map(field).collect();
        let view = Arc::new(ObjectView { fields, more: length.saturating_sub(timeline::MAX_ELEMENTS) });
        self.views.insert(handle, (words, view.clone()));
        view
    }
}

/// Those worth showing. The insides of threads and of modelled locks would only mislead.
fn fields(vm: &Vm, object: Ref) -> impl Iterator<Item = &'static Field> + use<> {
    let (class, is_statics, thread) =
        (vm.state().heap.class(object), vm.state().heap.is_statics(object), vm.known.thread);
    let mut classes: Vec<&'static Class> = class.ancestry().take(if is_statics { 1 } else { usize::MAX }).collect();
    classes.retain(|&class| {
        class != thread
            && !class.name.starts_with("java/util/concurrent/locks/")
            && !class.extends("java/lang/ClassLoader")
    });
    let is_shown = move |field: &&Field| {
        field.def.has(flag::STATIC) == is_statics && !(is_statics && field.def.has(flag::SYNTHETIC))
    };
    classes.into_iter().rev().flat_map(Class::fields).filter(is_shown)
}

fn locals(vm: &mut Vm, thread: ThreadId, frame: Frame) -> Vec<Variable> {
    let stack = vm.state().threads.stack(thread);
    let named = if frame.place().class().is_own() { frame.named_locals() } else { Vec::new() };
    let known: Vec<_> = named
        .into_iter()
        .filter_map(|(name, value, slot)| Some((name, value, stack.local(&frame, slot, value)?)))
        .collect();
    known.into_iter().map(|(name, value, word)| variable(vm, name, value, word)).collect()
}

fn variable(vm: &mut Vm, name: String, value: Type, word: u64) -> Variable {
    let object = Ref::of(word);
    match if value == Type::Reference { literal(vm, object) } else { Some(number(value, word)) } {
        Some(value) => Variable { name, value, object: None },
        None => {
            let (handle, class) = (vm.handles.of(object), vm.state().heap.class(object));
            let length = class.component().map(|_| format!("[{}]", vm.state().heap.length(object)));
            let class = if class.name.contains("$$Lambda$") { "lambda".to_owned() } else { class.simple_name() };
            Variable {
                name,
                value: format!("{} #{handle}", class.replacen("[]", &length.unwrap_or_default(), 1)),
                object: Some(handle),
            }
        }
    }
}
