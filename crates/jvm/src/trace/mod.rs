//! Replays a counterexample, and explains it in the user's own names and lines.

mod calls;
mod capture;
mod deadlock;
mod effects;
mod history;
mod names;
mod profile;
mod races;
mod refusal;
mod reordering;
mod slice;
mod thrown;
mod viewer;

use bogorvm_base::wording::{count, dotted};
use bogorvm_base::{Error, Site};
use bogorvm_engine::footprint::Footprint;
use bogorvm_engine::limit::Limit;
use bogorvm_engine::schedule::{self, Move, Prospect};
use bogorvm_engine::search::minimise::preempts;
use bogorvm_engine::search::{Counterexample, Failure};
use bogorvm_frontend::classpath::Sources;
use bogorvm_frontend::program::Method;
use bogorvm_frontend::program::code::Place;
use bogorvm_report::{Branching, Frame, Kind, Report, ThreadReport, TraceLine, Violation};
use names::Names;
pub use profile::Profiler;
pub use races::FoundRace;

use crate::state::{Stack, ThreadId};
use crate::vm::{Effect, Halt, Recorder, Vm};

const MAX_SETTLING_STEPS: usize = 200;
const DOES_NOT_REPLAY: &str = "a counterexample replays as the search ran it";

pub struct Explainer {
    sources: Sources,
    names: Names,
    /// How many lines of the trace come before a livelock's loop.
    stem: Option<usize>,
    capture: Option<capture::Capture>,
    /// A sentence for each different thing in the trace that only the Java memory model allows.
    reorderings: Vec<String>,
    history: history::History,
    slice: slice::Slice,
    /// A wait has ended because its time was up.
    has_timed_out: bool,
}

impl Explainer {
    pub fn new(sources: Sources) -> Explainer {
        Explainer {
            sources,
            names: Names::default(),
            stem: None,
            capture: None,
            reorderings: Vec::new(),
            history: Default::default(),
            slice: Default::default(),
            has_timed_out: false,
        }
    }

    /// The VM must be in the state that the schedule starts from, in the pass that found it.
    pub fn replay(&mut self, vm: &mut Vm, found: &Counterexample) -> Result<Report, Error> {
        (vm.recorder, vm.settings.is_replay) = (Some(Recorder::default()), true);
        self.start_capture(vm);
        let mut loop_start = None;
        let (mut trace, mut moves, mut preemptions, mut halt) = (Vec::new(), Vec::new(), 0, None);
        for (index, &next) in found.schedule.iter().enumerate() {
            assert!(halt.is_none(), "{DOES_NOT_REPLAY}");
            if found.failure == (Failure::Livelock { stem: index }) {
                loop_start = Some(vm.fingerprint());
                self.stem = Some(trace.len());
            }
            moves.clear();
            vm.moves(&mut moves);
            let preempts = preempts(found.schedule[..index].last(), next, &moves);
            preemptions += usize::from(preempts);
            self.capture.iter_mut().for_each(|capture| capture.preempts |= preempts);
            halt = self.replay_step(vm, next, &mut trace);
        }
        let mut report = match found.failure {
            Failure::Step => {
                let halt = halt
                    .filter(|it| matches!(it, Halt::Uncaught(..) | Halt::Exit(_) | Halt::Race(..) | Halt::Breach(_)))
                    .expect(DOES_NOT_REPLAY);
                self.capture_halt(vm, &halt);
                self.stopped(vm, halt)?
            }
            Failure::Deadlock => {
                assert_eq!(vm.moves(&mut moves), Prospect::Deadlock, "{DOES_NOT_REPLAY}");
                self.settle(vm, &mut trace);
                self.deadlock(vm)
            }
            Failure::Livelock { stem } => {
                assert_eq!(loop_start, Some(vm.fingerprint()), "{DOES_NOT_REPLAY}");
                self.add_silent_turns(vm, &found.schedule[stem..], &mut trace);
                self.livelock(vm, &found.schedule[stem..])
            }
            Failure::Stall => self.deadlock(vm),
            Failure::Race(sides) => self.race(vm, sides),
        };
        if !matches!(found.failure, Failure::Step | Failure::Race(_)) {
            self.capture_ending(vm, None);
        }
        self.finish_capture(vm, &mut report);
        report.notes.append(&mut self.reorderings);
        report.violation.iter().for_each(|violation| self.slice.apply(&mut trace, violation));
        report.notes.extend(report.violation.as_ref().and_then(|violation| note_on_idle_threads(violation, &trace)));
        report.trace = trace;
        report.violation.iter_mut().for_each(|violation| violation.preemptions = preemptions);
        Ok(report)
    }

    /// A cycle of locks is found as soon as it closes. The report is easier to follow once the other threads have also
    /// run as far as they can, if they soon stop.
    fn settle(&mut self, vm: &mut Vm, trace: &mut Vec<TraceLine>) {
        let (mark, recorder, mut tail) = (vm.mark(), vm.recorder.clone(), Vec::new());
        // The rows of the tail have other numbers, and are all among the last of their threads.
        let slice = std::mem::take(&mut self.slice);
        for _ in 0..MAX_SETTLING_STEPS {
            let Some((id, _)) = vm.state().threads.live().find(|(_, thread)| !thread.daemon && vm.can_run(thread))
            else {
                self.slice = slice;
                return trace.extend(tail);
            };
            if self.replay_step(vm, Move { thread: id.0, cause: schedule::Cause::Run, choice: 0 }, &mut tail).is_some()
                || vm.state().world.exited
            {
                break;
            }
        }
        capture::undo(vm, &mark);
        (self.names, self.slice, vm.recorder) = (Names::default(), slice, recorder);
    }

    /// Gives why the step reached no state, if it did not.
    fn replay_step(&mut self, vm: &mut Vm, next: Move, trace: &mut Vec<TraceLine>) -> Option<Halt> {
        let thread = vm.state().threads[ThreadId(next.thread)].object;
        vm.mark();
        let halt = vm.step(next, &mut Footprint::default()).halt;
        let (dropped, events) = vm.recorder.as_mut().map(Recorder::take_events).unwrap_or_default();
        let mut gap = (dropped > 0).then(|| format!("after {} not shown", count(dropped, "operation")));
        let state_views = self.take_state_views(vm);
        for (index, event) in (dropped..).zip(events) {
            let (Some(place), Some(effect)) = (self.follow_history(vm, &event), self.effect(vm, &event)) else {
                continue;
            };
            let (object, thread, at) = (event.thread, self.names.of(vm, event.thread), self.frame(place));
            if self.stem == Some(trace.len()) || trace.last().is_none_or(|last| last.thread != thread || last.at != at)
            {
                let [entry, caller] = if at.path.is_none() { self.way_into_jar(&event.callers) } else { [None, None] };
                trace.push(TraceLine {
                    entry: entry.filter(|entry| *entry != at),
                    caller,
                    ..TraceLine::new(thread, at)
                });
            }
            self.slice.note(vm, &event, trace.len() - 1);
            self.has_timed_out |= event.effect == Effect::Wakes(schedule::Cause::Timeout);
            for effect in gap.take().into_iter().chain([effect]) {
                trace.last_mut().into_iter().for_each(|line| effects::add(&mut line.effects, &effect));
            }
            let after = state_views
                .get(state_views.partition_point(|&(events, _)| events <= index))
                .map(|(_, state_view)| state_view);
            self.capture_event(vm, object, &event, after, trace);
        }
        self.capture_step_end(vm, thread, &state_views, trace);
        halt.map(|halt| *halt)
    }

    /// The line of the jar's method that the user has called, and the user's own.
    fn way_into_jar(&self, callers: &[Place]) -> [Option<Frame>; 2] {
        let frames: Vec<Frame> = callers.iter().map(|&place| self.frame(place)).collect();
        let Some(user) = frames.iter().position(|frame| frame.path.is_some()) else { return [None, None] };
        [frames[..user].last().cloned(), Some(frames[user].clone())]
    }

    /// The report for a run that halted.
    pub fn stopped(&mut self, vm: &Vm, halt: Halt) -> Result<Report, Error> {
        let stack = self.stack(vm.state().threads.stack(vm.current));
        Ok(match halt {
            Halt::Input(error) => return Err(error),
            Halt::Limit(limit @ Limit::Stretch) => {
                let mut report = Report::incomplete(limit);
                report.stack = stack;
                report
            }
            Halt::Limit(limit) => Report::incomplete(limit),
            Halt::Unsupported(reason) => self.refusal(vm, reason, stack),
            Halt::Uncaught(exception, message) => self.uncaught(vm, exception, message),
            Halt::Race(race, writer) => self.unordered(vm, race, writer),
            Halt::Breach(breach) => self.breach(vm, breach),
            Halt::Exit(status) => {
                let threads = self.threads(vm, vec![(vm.current, format!("exits with status {status}"), stack)]);
                Report::violation(Kind::Exit { status }, format!("the program exits with status {status}"), threads)
            }
            Halt::Base | Halt::Discarded | Halt::Unforeseen | Halt::NeedsRealLocks => {
                unreachable!("these halts never end a check")
            }
        })
    }

    fn livelock(&mut self, vm: &Vm, cycle: &[Move]) -> Report {
        let circling: Vec<ThreadId> =
            by_age(vm).into_iter().filter(|id| cycle.iter().any(|each| each.thread == id.0)).collect();
        let involved = circling
            .into_iter()
            .map(|id| (id, "keeps coming back here".to_owned(), self.stack(vm.state().threads.stack(id))));
        let involved = involved.collect();
        let mut report = Report::livelock(self.stem.unwrap_or(0), self.threads(vm, involved));
        report.notes.extend(history::note_on_progress(vm));
        report
    }

    /// After a replay: the names of the threads that could have run while time passed.
    pub fn stalled_threads(&mut self, vm: &Vm) -> Vec<String> {
        vm.recorder.iter().flat_map(|recorder| &recorder.stalled).map(|&thread| self.names.of(vm, thread)).collect()
    }

    /// The application's lines at which most steps ended, from counts by site.
    pub fn branching(&self, vm: &Vm, counts: impl Iterator<Item = (Site, u64)>) -> Vec<Branching> {
        Branching::ranked(counts.map(|(site, steps)| (self.frame(vm.linker.place(site)), steps)))
    }

    /// The involved threads, each with its activity and stack, then all the others.
    fn threads(&mut self, vm: &Vm, involved: Vec<(ThreadId, String, Vec<Frame>)>) -> Vec<ThreadReport> {
        let others: Vec<ThreadId> =
            by_age(vm).into_iter().filter(|&id| involved.iter().all(|each| each.0 != id)).collect();
        let mut threads = Vec::new();
        for (id, activity, stack) in involved {
            threads.push(ThreadReport { name: self.thread_name(vm, id), activity, involved: true, stack });
        }
        for id in others {
            let (activity, stack) = (self.activity(vm, id), self.stack(vm.state().threads.stack(id)));
            threads.push(ThreadReport { name: self.thread_name(vm, id), activity, involved: false, stack });
        }
        threads
    }

    fn thread_name(&mut self, vm: &Vm, id: ThreadId) -> String {
        self.names.of(vm, vm.state().threads[id].object)
    }

    fn stack(&self, stack: &Stack) -> Vec<Frame> {
        let places = || stack.frames.iter().rev().map(|frame| frame.place());
        let is_own = |place: &Place| place.class().is_own();
        // A method reference has a hidden frame and no other, and it is better than no line of the user's at all.
        let has_own = places().any(|place| is_own(&place) && !place.class().hidden);
        places()
            .filter(|place| !place.class().hidden || !has_own && is_own(place))
            .map(|place| self.frame(place))
            .collect()
    }

    fn frame(&self, place: Place) -> Frame {
        self.frame_at(place.code.method, place.origin().line)
    }

    /// The first line of a method.
    pub fn entry(&self, method: &Method) -> Frame {
        let code = method.def.code().ok().flatten();
        self.frame_at(method, code.and_then(|code| Some(code.instructions.first()?.line)).unwrap_or(0))
    }

    fn frame_at(&self, method: &Method, line: u16) -> Frame {
        let (class, library, file) = (method.class, !method.class.is_own(), method.class.def.source_file);
        let line = (line > 0).then(|| class.def.source_line(line.into()));
        let host = class.name.split_once("$$").filter(|_| class.hidden).map_or(class.name, |(host, _)| host);
        let found = file.filter(|_| !library).and_then(|file| self.sources.file(host, file));
        Frame {
            class: dotted(host),
            method: method.def.name.to_owned(),
            file: file.map(str::to_owned),
            line,
            source: found.as_ref().zip(line).and_then(|(found, line)| found.line(line)),
            text: found.as_ref().map(|found| found.text.clone()),
            path: found.and_then(|found| found.path.clone()),
            library,
        }
    }
}

/// A trace has no row for what has not happened, and that is often the cause.
fn note_on_idle_threads(violation: &Violation, trace: &[TraceLine]) -> Option<String> {
    let is_idle =
        |it: &&ThreadReport| it.activity == deadlock::CAN_RUN && trace.iter().all(|line| line.thread != it.name);
    let idle: Vec<&str> = violation.threads.iter().filter(is_idle).map(|thread| &*thread.name).collect();
    match idle[..] {
        [] => None,
        [only] => Some(format!("{only} has been started, but has done nothing yet")),
        [first, second] => Some(format!("{first} and {second} have been started, but have done nothing yet")),
        _ => Some(format!("{} threads have been started, but have done nothing yet", idle.len())),
    }
}

/// The live threads, in the order in which they were made.
fn by_age(vm: &Vm) -> Vec<ThreadId> {
    let mut threads: Vec<ThreadId> = vm.state().threads.live().map(|(id, _)| id).collect();
    threads.sort_by_key(|&id| vm.state().threads[id].number);
    threads
}
