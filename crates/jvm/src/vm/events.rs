//! What a replayed step did, for the trace.

use std::collections::VecDeque;

use bogorvm_engine::schedule::Cause;
use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::program::code::Place;

use super::memory::Touch;
use super::recorded_calls::OpenCall;
use super::{Location, Returned, Task, Vm};
use crate::state::{Author, Ref};
use bogorvm_base::Site;

/// An uncaught exception is nearly always among the last few that were thrown.
const REMEMBERED_THROWS: usize = 256;
/// A longer step loses the older half of its events.
const MAX_EVENTS_IN_STEP: usize = 1 << 16;

#[derive(Clone, Default)]
pub struct Recorder {
    pub events: Vec<Event>,
    /// How many events of the running step came before those.
    pub dropped: usize,
    /// Recent exceptions, each with the thread and stack of its first throw.
    throws: VecDeque<(Ref, Ref, Vec<Place>)>,
    /// The threads that could have run while time passed.
    pub stalled: Vec<Ref>,
    pub(super) calls: Vec<OpenCall>,
    pub tasks: Vec<Task>,
    /// The replay has run its first operation.
    pub(super) has_begun: bool,
}

#[derive(Clone)]
pub struct Event {
    pub thread: Ref,
    /// The application's line; none if the thread is running library code alone.
    pub place: Option<Place>,
    /// The lines of the application and its jars that have led there, the innermost first.
    pub callers: Vec<Place>,
    /// The outermost object that library code was working on for that line, if library code did it.
    pub via: Option<Ref>,
    /// The line of library code that did it.
    pub inside: Option<Place>,
    pub object: Ref,
    /// The old and new value of an access to a reference.
    pub references: [Ref; 2],
    /// Another thread that it is about.
    pub other: Ref,
    pub effect: Effect,
}

#[derive(Clone, PartialEq)]
pub enum Effect {
    /// `new` is none for a read.
    Access {
        offset: u64,
        value: Type,
        old: u64,
        new: Option<u64>,
    },
    /// Misses a newer store, or writes behind it. The event's references are its own value and that store's.
    IsReordered {
        offset: u64,
        value: Type,
        own: u64,
        newest: u64,
        /// Of that store. Its thread is the event's `other`.
        site: Site,
        reads: bool,
        is_plain: bool,
    },
    FailsSpuriously,
    /// Copies into an array.
    Fills,
    /// Makes an atomic call, whose reads are no events.
    Calls,
    Returned(Returned),
    /// With the position among the recorder's tasks.
    Submits(usize),
    Runs(usize),
    Takes,
    Releases,
    Waits,
    Retakes,
    /// The object is the thread that it wakes.
    Notifies,
    NotifiesNobody,
    /// Changes the count of a semaphore or a latch.
    Counts(i32, i32),
    /// Tries a lock or a semaphore in vain.
    IsRefused,
    /// A number, or else the object.
    Chooses(Option<(Type, u64)>),
    Starts,
    Joins,
    Interrupts,
    IsInterrupted,
    Unparks,
    Wakes(Cause),
    Initialises,
    Throws,
    Prints(String),
    /// These four are of a check of linearizability. The last one's object is the thread that runs alone from now on.
    BeginsHistory,
    Invokes(String),
    Returns(String),
    Isolates,
}

impl Recorder {
    fn push(&mut self, event: Event) {
        if self.events.len() == MAX_EVENTS_IN_STEP {
            self.keep_last(MAX_EVENTS_IN_STEP / 2);
        }
        self.events.push(event);
    }

    pub(super) fn note_stalled(&mut self, threads: &[Ref]) {
        for thread in threads {
            if !self.stalled.contains(thread) {
                self.stalled.push(*thread);
            }
        }
    }

    pub(super) fn keep_last(&mut self, count: usize) {
        self.dropped += self.events.drain(..self.events.len().saturating_sub(count)).count();
    }

    /// The last step's events, after the number of those that were dropped.
    pub fn take_events(&mut self) -> (usize, Vec<Event>) {
        (std::mem::take(&mut self.dropped), std::mem::take(&mut self.events))
    }

    pub(super) fn references(&mut self) -> impl Iterator<Item = &mut Ref> {
        let events = self.events.iter_mut();
        let named = events.flat_map(|event| {
            event.references.iter_mut().chain(&mut event.via).chain([
                &mut event.object,
                &mut event.thread,
                &mut event.other,
            ])
        });
        named
            .chain(self.throws.iter_mut().flat_map(|(exception, thread, _)| [exception, thread]))
            .chain(&mut self.stalled)
            .chain(Recorder::references_of_calls(&mut self.calls, &mut self.tasks))
    }

    pub fn first_throw(&self, exception: Ref) -> Option<(Ref, &[Place])> {
        self.throws.iter().find(|(thrown, ..)| *thrown == exception).map(|(_, thread, stack)| (*thread, &stack[..]))
    }
}

impl Vm {
    #[inline(always)]
    pub fn record(&mut self, object: Ref, effect: Effect) {
        if self.recorder.is_some() && self.is_searching() {
            self.push_event(object, effect);
        }
    }

    #[cold]
    fn push_event(&mut self, object: Ref, effect: Effect) {
        let thread = self.thread().object;
        if let Some(task) = self.recorder.as_mut().and_then(|recorder| recorder.note_event_in_call(thread, &effect)) {
            self.push_event(Ref::NULL, Effect::Submits(task));
        }
        let references = match effect {
            Effect::Access { value: Type::Reference, old, new, .. } => [old, new.unwrap_or(0)].map(Ref::of),
            Effect::IsReordered { value: Type::Reference, own, newest, .. } => [own, newest].map(Ref::of),
            _ => [Ref::NULL; 2],
        };
        let (own, under_test) = (self.application_place(), self.place_under_test());
        let via = self.stack.library_receiver().filter(|_| own.is_some() || under_test.is_none());
        let inside = self.visible_places().next().filter(|place| !place.class().is_own());
        // The libraries of other languages fold into the line that has called them, as the JDK does.
        let is_users = |it: &Place| it.class().is_own() && !it.class().is_language_library();
        let folded =
            own.filter(|it| it.class().is_language_library()).and_then(|_| self.visible_places().find(is_users));
        let (place, via) = (folded.or(own).or(under_test), folded.map(|_| Ref::NULL).or(via));
        let callers = self.stack.frames.iter().rev().map(|frame| frame.place()).filter(is_users).collect();
        let event = Event { thread, place, callers, via, inside, object, references, other: Ref::NULL, effect };
        self.recorder.iter_mut().for_each(|recorder| recorder.push(event.clone()));
    }

    pub(super) fn record_reordering(&mut self, touch: &Touch, own: u64, newest: u64, author: Author, reads: bool) {
        let Location { object, offset, value, .. } = touch.at;
        self.record(
            object,
            Effect::IsReordered {
                offset,
                value,
                own,
                newest,
                site: author.site,
                reads,
                is_plain: !touch.synchronises(),
            },
        );
        let event = self.recorder.as_mut().and_then(|recorder| recorder.events.last_mut());
        event.into_iter().for_each(|event| event.other = author.thread);
    }

    /// For a thread that is not running yet.
    pub(super) fn record_wake(&mut self, cause: Cause) {
        if self.recorder.is_some() {
            *self.stack = self.state.threads.stack(self.current).clone();
            self.record(Ref::NULL, if cause == Cause::Run { Effect::IsInterrupted } else { Effect::Wakes(cause) });
            self.stack.frames.clear();
        }
    }

    pub(super) fn record_throw(&mut self, exception: Ref) {
        if self.recorder.as_ref().is_none_or(|recorder| recorder.first_throw(exception).is_some()) {
            return;
        }
        let stack: Vec<Place> = self.visible_places().collect();
        if stack.iter().any(|place| place.class().is_own()) {
            self.record(exception, Effect::Throws);
        }
        let thread = self.thread().object;
        if let Some(Recorder { throws, .. }) = &mut self.recorder {
            throws.truncate(REMEMBERED_THROWS);
            throws.push_front((exception, thread, stack));
        }
    }
}
