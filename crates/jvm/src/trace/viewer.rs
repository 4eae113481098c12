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
/// However large the states are, the page has a few of them.
const MIN_VIEWS: usize = 20;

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
    /// How many views it has taken.
    moment: usize,
    acting: Option<Acting>,
    /// How many events of the running step `acting` takes account of.
    pub events_seen: usize,
    pub budget: Budget,
    /// Stands in `state_views` for those that the budget has no room for.
    pub forgotten: Arc<StateView>,
}

/// The application's frame that has had the last event. A line's view is taken after the line, when the frame may be gone.
struct Acting {
    thread: ThreadId,
    depth: usize,
    place: Place,
    view: FrameView,
}

/// Counts how many of the latest views fit into the page's share of the memory limit.
#[derive(Default)]
pub struct Budget {
    pub bytes: usize,
    sizes: VecDeque<usize>,
    used: usize,
    /// For the objects of the view that is being taken.
    pending: usize,
}

impl Budget {
    fn add(&mut self, state_view: &StateView) {
        let size = state_view.bytes() + std::mem::take(&mut self.pending);
        self.sizes.push_back(size);
        self.used += size;
        while self.used > self.bytes && self.sizes.len() > MIN_VIEWS {
            self.used -= self.sizes.pop_front().unwrap_or(0);
        }
    }

    /// How many views may be kept, as long as they stay of their present size.
    pub fn views(&self) -> usize {
        (self.bytes.saturating_mul(self.sizes.len()) / self.used.max(1)).max(MIN_VIEWS)
    }
}

impl Watcher for Viewer {
    /// A line's state view is the state once the thread is back in the application, and on another line.
    fn before(&mut self, vm: &mut Vm) {
        let Some(Recorder { events, dropped, .. }) = &vm.recorder else { return };
        let (count, dropped) = (dropped + events.len(), *dropped);
        let top = vm.state().threads.stack(vm.current).top().place();
        let is_due = count > self.state_views.last().map_or(0, |state_view| state_view.0) && is_written_by_user(top);
        let Some(last) = events.last().and_then(|event| event.place).filter(|_| is_due) else { return };
        let is_new = std::mem::replace(&mut self.events_seen, count) != count;
        if is_new {
            self.acting.take_if(|acting| acting.thread != vm.current || !is_same_line(acting.place, last));
        }
        let is_elsewhere = !is_same_line(last, top);
        if last.code.key == top.code.key && (is_new || is_elsewhere) {
            self.note_acting(vm);
        }
        if is_elsewhere {
            let state_view = self.view_state(vm).into();
            self.state_views.push((count, state_view));
            self.forget_views(dropped);
        }
    }

    fn throws(&mut self, vm: &mut Vm, exception: Ref) {
        self.note_acting(vm);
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

    /// Remembers the locals of the application's innermost frame.
    fn note_acting(&mut self, vm: &mut Vm) {
        let (thread, frames) = (vm.current, &vm.state().threads.stack(vm.current).frames);
        let Some(depth) = frames.iter().rposition(|frame| is_written_by_user(frame.place())) else { return };
        let (frame, place) = (frames[depth], frames[depth].place());
        let view = FrameView { place: self.place(place), locals: locals(vm, thread, frame) };
        self.acting = Some(Acting { thread, depth, place, view });
    }

    fn returned(&self, vm: &Vm) -> Option<FrameView> {
        let Acting { thread, depth, place, view } = self.acting.as_ref()?;
        let threads = &vm.state().threads;
        let is_running = threads.live().any(|(id, _)| id == *thread)
            && threads.stack(*thread).frames.get(*depth).is_some_and(|frame| frame.code.key == place.code.key);
        (!is_running).then(|| view.clone())
    }

    /// Drops the running step's views that no line will get: those of its dropped events, and those beyond the budget.
    fn forget_views(&mut self, dropped: usize) {
        self.state_views.drain(..self.state_views.partition_point(|&(events, _)| events <= dropped));
        let older = self.state_views.iter_mut().rev().skip(self.budget.views());
        for (_, state_view) in older.take_while(|(_, it)| !Arc::ptr_eq(it, &self.forgotten)) {
            *state_view = self.forgotten.clone();
        }
    }

    pub fn view_state(&mut self, vm: &mut Vm) -> StateView {
        self.moment += 1;
        let mut state_view = StateView { moment: self.moment, returned: self.returned(vm), ..StateView::default() };
        for id in super::by_age(vm) {
            state_view.threads.insert(vm.handles.of(vm.state().threads[id].object), self.thread(vm, id));
        }
        let statics = vm.application_statics().filter(|&statics| fields(vm, statics).next().is_some());
        state_view.roots = statics.collect::<Vec<_>>().into_iter().map(|statics| vm.handles.of(statics)).collect();
        let locals = state_view
            .threads
            .values()
            .flat_map(|thread| &thread.frames)
            .chain(&state_view.returned)
            .flat_map(|frame| &frame.locals);
        let mut waiting: VecDeque<u32> =
            state_view.roots.iter().copied().chain(locals.filter_map(|local| local.object)).collect();
        while let Some(handle) = waiting.pop_front().filter(|_| state_view.objects.len() < timeline::MAX_OBJECTS) {
            state_view.objects.entry(handle).or_insert_with(|| {
                let view = self.object(vm, handle);
                waiting.extend(view.fields.iter().filter_map(|field| field.object));
                view
            });
        }
        self.budget.add(&state_view);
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
        self.budget.pending += Variable::bytes(&view.fields);
        self.views.insert(handle, (words, view.clone()));
        view
    }
}

fn is_written_by_user(place: Place) -> bool {
    place.class().is_own() && !place.class().hidden
}

fn is_same_line(one: Place, other: Place) -> bool {
    one.code.key == other.code.key && one.origin().line == other.origin().line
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
