//! Follows the program's calls on the JDK's collections, executors and futures in a replay, so that a trace can speak of calls and tasks.
//!
//! A call is shown only if something inside it was an event. A task is known by the object that was handed over, and begins where the
//! JDK calls that object.

use bogorvm_frontend::bir::Dispatch;
use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::program::code::{CallSite, Op, Pc, Place};

use super::{Effect, Recorder, Vm};
use crate::state::{Frame, Ref};

/// A call that has not returned yet.
#[derive(Clone)]
pub(super) struct OpenCall {
    thread: Ref,
    /// Of its caller.
    depth: usize,
    pc: Pc,
    site: &'static CallSite,
    receiver: Ref,
    /// The first two, as words and as references.
    arguments: Vec<(Type, u64)>,
    references: [Ref; 2],
    task: Option<usize>,
    has_events: bool,
    writes: bool,
}

/// A task, or the callback of a future. Its number is one more than its position.
#[derive(Clone)]
pub struct Task {
    /// Null if it was handed over as the replay began.
    object: Ref,
    /// The line that has handed it over, if the replay has seen that.
    place: Option<Place>,
    pub is_callback: bool,
    pub future: Ref,
    /// Null until it begins.
    pub runner: Ref,
}

/// A call that has returned. The event's object is its receiver, its references are the arguments, and its `other` is the result.
#[derive(Clone, PartialEq)]
pub struct Returned {
    pub method: &'static str,
    pub arguments: Vec<(Type, u64)>,
    pub has_more_arguments: bool,
    pub result: (Type, u64),
    pub writes: bool,
}

const FUNCTIONS: [&str; 3] = ["Ljava/lang/Runnable;", "Ljava/util/concurrent/Callable;", "Ljava/util/function/"];
/// The trace has words of its own for what these do.
const DESCRIBED: [&str; 4] = [
    "java/util/concurrent/locks/",
    "java/util/concurrent/CountDownLatch",
    "java/util/concurrent/Semaphore",
    "java/util/concurrent/atomic/Atomic",
];

pub fn is_compare_and_set(method: &str) -> bool {
    method.contains("ompareAndSet") || method.starts_with("compareAndSwap")
}

fn is_shown(site: &CallSite) -> bool {
    let class = site.member.class;
    is_compare_and_set(site.member.name)
        || class.starts_with("java/util/")
            && site.member.name != "<init>"
            && !DESCRIBED.iter().any(|it| class.starts_with(it))
            && !class.starts_with("java/util/function/")
}

/// The position of the argument that is to be run later, and whether it waits for a future.
fn handed_over(site: &CallSite) -> Option<(usize, bool)> {
    let (name, starts) = (site.member.name, |starts: &[&str]| starts.iter().any(|it| site.member.name.starts_with(it)));
    let is_callback = starts(&["then", "when", "handle", "exceptionally", "runAfter", "applyToEither", "acceptEither"]);
    let is_task = starts(&["submit", "execute", "schedule"]) || matches!(name, "runAsync" | "supplyAsync");
    let parameters = site.member.descriptor[1..].split(')').next()?.split_inclusive(';');
    let position = parameters.into_iter().position(|it| FUNCTIONS.iter().any(|function| it.starts_with(function)))?;
    let position = position + usize::from(site.dispatch != Dispatch::Static);
    ((is_task || is_callback) && site.member.class.starts_with("java/util/concurrent/"))
        .then_some((position, is_callback))
}

fn call_in(frame: &Frame) -> Option<&'static CallSite> {
    let Op::Call { site, .. } = frame.code.ops[frame.pc as usize] else { return None };
    (frame.code.method.class.is_own() && is_shown(site)).then_some(site)
}

impl Recorder {
    pub(super) fn references_of_calls<'a>(
        calls: &'a mut [OpenCall],
        tasks: &'a mut [Task],
    ) -> impl Iterator<Item = &'a mut Ref> {
        let in_calls =
            calls.iter_mut().flat_map(|it| it.references.iter_mut().chain([&mut it.thread, &mut it.receiver]));
        in_calls.chain(tasks.iter_mut().flat_map(|it| [&mut it.object, &mut it.future, &mut it.runner]))
    }

    /// This thread has an event. Gives the task that its call hands over, if that has not been told yet.
    pub(super) fn note_event_in_call(&mut self, thread: Ref, effect: &Effect) -> Option<usize> {
        let call = self.calls.iter_mut().rfind(|call| call.thread == thread)?;
        call.writes |= matches!(effect, Effect::Access { new: Some(_), .. } | Effect::Fills);
        let is_first = !std::mem::replace(&mut call.has_events, true);
        call.task.filter(|_| is_first)
    }
}

impl Vm {
    /// Call before each operation of a replay.
    pub(super) fn follow_call(&mut self) {
        let (thread, frames) = (self.thread().object, &self.stack.frames);
        let Some(recorder) = &mut self.recorder else { return };
        // The base lies inside the call that starts the first thread, whose arguments may be gone.
        let is_first = !std::mem::replace(&mut recorder.has_begun, true);
        let Some(depth) = frames.iter().rposition(|it| !is_first || it.code.method.class.is_own()) else { return };
        let frame = frames[depth];
        let Some(site) =
            call_in(&frame).filter(|_| !recorder.calls.iter().any(|it| (it.thread, it.depth) == (thread, depth)))
        else {
            return;
        };
        let is_under_way = depth + 1 < frames.len();
        let word = |index: usize| {
            if is_under_way {
                0
            } else {
                self.stack.slots[frame.base as usize + usize::from(site.arguments[index].from)]
            }
        };
        let task = handed_over(site).map(|(position, is_callback)| {
            recorder.tasks.push(Task {
                object: Ref::of(word(position)),
                place: Some(frame.place()),
                is_callback,
                future: Ref::NULL,
                runner: Ref::NULL,
            });
            recorder.tasks.len() - 1
        });
        if task.is_some() || !is_under_way && site.dispatch != Dispatch::Static {
            let arguments: Vec<_> =
                (1..site.arguments.len().min(3)).map(|index| (site.arguments[index].value, word(index))).collect();
            let references = [0, 1].map(|index| {
                arguments.get(index).filter(|it| it.0 == Type::Reference).map_or(Ref::NULL, |it| Ref::of(it.1))
            });
            let receiver = Ref::of(word(0));
            let pc = frame.pc;
            recorder.calls.push(OpenCall {
                thread,
                depth,
                pc,
                site,
                receiver,
                arguments,
                references,
                task,
                has_events: false,
                writes: false,
            });
        }
    }

    /// Call after each operation of a replay, with the number of frames before it.
    pub(super) fn follow_return(&mut self, frames_before: usize) {
        let (thread, frames) = (self.thread().object, self.stack.frames.len());
        if frames == frames_before + 1 {
            self.follow_task();
        }
        let has_ended = |call: &OpenCall| {
            call.thread == thread
                && (frames <= call.depth || frames == call.depth + 1 && self.stack.top().pc != call.pc)
        };
        let Some(recorder) = &mut self.recorder else { return };
        let Some(call) = recorder.calls.extract_if(.., |call| has_ended(call)).last() else { return };
        // Otherwise it has thrown.
        if frames == call.depth + 1 && self.stack.top().pc == call.pc + 1 {
            let Op::Call { to, .. } = self.stack.top().code.ops[call.pc as usize] else {
                unreachable!("it was a call")
            };
            let result = (call.site.result, if call.site.result == Type::Void { 0 } else { self.register(to) });
            // The event belongs to the line of the call, and the next operation can be on another.
            self.stack.top_mut().pc -= 1;
            self.record_return(call, result);
            self.stack.top_mut().pc += 1;
        }
    }

    fn record_return(&mut self, call: OpenCall, result: (Type, u64)) {
        let object = if result.0 == Type::Reference { Ref::of(result.1) } else { Ref::NULL };
        if let Some((task, recorder)) = call.task.zip(self.recorder.as_mut()) {
            recorder.tasks[task].future = object;
            if !call.has_events {
                self.record(Ref::NULL, Effect::Submits(task));
            }
        } else if call.has_events && (!is_compare_and_set(call.site.member.name) || result.1 == 0) {
            let OpenCall { site, arguments, writes, .. } = call;
            let returned = Returned {
                method: site.member.name,
                arguments,
                has_more_arguments: site.arguments.len() > 3,
                result,
                writes,
            };
            self.record(call.receiver, Effect::Returned(returned));
            let event = self.recorder.as_mut().and_then(|recorder| recorder.events.last_mut());
            event.into_iter().for_each(|event| (event.references, event.other) = (call.references, object));
        }
    }

    /// A frame has just been pushed.
    fn follow_task(&mut self) {
        let [below @ .., caller, top] = &self.stack.frames[..] else { return };
        let is_own = |frame: &Frame| frame.code.method.class.is_own();
        let is_function = matches!(top.code.method.def.name, "run" | "call" | "get" | "apply" | "accept" | "compute");
        if !is_own(top) || is_own(caller) || !is_function || top.code.method.def.has(flag::STATIC) {
            return;
        }
        let (object, thread) = (Ref::of(self.stack.slots[top.base as usize]), self.thread().object);
        let is_worker = !below.iter().any(is_own)
            && below.iter().chain([caller]).any(|it| it.code.method.class.name.starts_with("java/util/concurrent/"));
        let Some(Recorder { tasks, .. }) = &mut self.recorder else { return };
        let waiting = |wanted: Ref| tasks.iter().position(|it| it.object == wanted && it.runner.is_null());
        // The object of the first task is not known, and a periodic one runs again.
        let task = waiting(object)
            .or(waiting(Ref::NULL).filter(|_| is_worker))
            .or_else(|| tasks.iter().rposition(|it| it.object == object));
        let task = task.or_else(|| {
            // Code that the program has not written, such as `invokeAll`, has handed it over.
            (is_worker && matches!(top.code.method.def.name, "run" | "call")).then(|| {
                tasks.push(Task { object, place: None, is_callback: false, future: Ref::NULL, runner: thread })
            })?;
            Some(tasks.len() - 1)
        });
        if let Some(task) = task {
            (tasks[task].object, tasks[task].runner) = (object, thread);
            let place = tasks[task].place;
            self.record(Ref::NULL, Effect::Runs(task));
            let event = self.recorder.as_mut().and_then(|recorder| recorder.events.last_mut());
            event.into_iter().for_each(|event| event.place = place.or(event.place));
        }
    }
}
