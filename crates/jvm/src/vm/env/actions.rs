//! What a native may do once. Each of these passes the gate that it needs.

use std::io::Write;
use std::ops::Range;

use bogorvm_engine::footprint::Resource;
use bogorvm_engine::limit::{Limit, MAX_CAPTURED_OUTPUT};
use bogorvm_frontend::program::code::Place;
use bogorvm_frontend::program::{Class, Field, Method};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{EarlyRead, Env, Objects};
use crate::facts::Feature;
use crate::state::{Demand, Ref, Thread};
use crate::vm::memory::Touch;
use crate::vm::{
    Assumption, Console, Effect, Fence, Finding, Halt, Life, Location, Mode, Outcome, Request, Role, Synchroniser, Trap,
};

/// A thread at the moment of an action.
pub enum ThreadView {
    New,
    /// With its stack trace, from the top.
    Alive(Thread, Vec<Place>),
    Ended,
}

/// Memory.
impl<'a> Env<'a> {
    pub fn load_field(self, object: Ref, field: &'static Field) -> Outcome<u64> {
        self.0.vm.read_field(object, field)
    }

    pub fn store_field(self, object: Ref, field: &'static Field, value: u64) -> Outcome {
        self.0.vm.write_field(object, field, value)
    }

    /// One access, which writes if `change` gives a new value for the old. Gives the old value, and whether it wrote.
    /// With `may_fail`, the Java memory model lets it leave the write out.
    pub fn access(
        self,
        at: Location,
        mode: Mode,
        is_update: bool,
        may_fail: bool,
        earlier: Option<EarlyRead>,
        change: impl Fn(u64) -> Option<u64>,
    ) -> Outcome<(Objects<'a>, u64, bool)> {
        let touch = Touch { at, mode, writes: false, is_update, commutes_as: 0 };
        let (old, has_written) = self.0.vm.update(touch, earlier.map(|read| read.0), may_fail, change)?;
        Ok((self.0, old, has_written))
    }

    /// For a native that turns out to have no other action.
    pub fn finish_read(self, read: EarlyRead) -> Outcome<Objects<'a>> {
        self.0.vm.touch(&[read.0]).map(|()| self.0)
    }

    pub fn fence(self, fence: Fence) -> Outcome {
        self.0.vm.fence(fence)
    }

    /// All of an array, in one access.
    pub fn load_elements(self, array: Ref) -> Outcome<(Objects<'a>, Vec<u64>)> {
        let all = Location::elements(&self.vm.state.heap, array, 0, self.length(array));
        self.0.vm.touch(&[all.touch(Mode::Plain, false)])?;
        self.0.vm.review_bulk(&[all.touch(Mode::Plain, false)]);
        let elements = self.elements(array);
        Ok((self.0, elements))
    }

    /// Copies between arrays of the same kind of element, within bounds. If it calls Java, the result is the target.
    pub fn copy_elements(mut self, [from, to]: [Ref; 2], [from_index, to_index]: [u32; 2], count: u32) -> Outcome {
        let range = |array, first| Location::elements(&self.vm.state.heap, array, first, count);
        let (source, target) = (range(from, from_index), range(to, to_index));
        let arguments = [from.word(), from_index.into(), to.word(), to_index.into(), count.into()];
        if count == 0 {
            Ok(())
        } else if self.vm.copy_needs_histories(source, target) {
            Err(self.call_stub("Copies", "values", &arguments))
        } else if self.vm.copy_can_tear(source, target, count.into()) {
            Err(self.call_stub("Copies", "elements", &arguments))
        } else {
            self.0.vm.copy_elements(source, target)
        }
    }

    pub fn copy_bytes(self, from: Location, to: Location, group: usize) -> Outcome {
        self.0.vm.copy_bytes(from, to, group)
    }

    /// Copies these words of an object into a private one of its class. If it calls Java, the result is the target.
    pub fn copy_fields(mut self, from: Ref, to: Ref, offsets: Range<u32>) -> Outcome {
        if offsets.len() > 1 && self.vm.may_interleave(&self.vm.field_reads(from, offsets.clone())) {
            let arguments = [from.word(), to.word(), offsets.start.into(), offsets.end.into()];
            return Err(self.call_stub("Copies", "fields", &arguments));
        }
        self.0.vm.copy_fields(from, to, offsets)
    }

    /// Sets fields that no other thread can be using: their object is new, or the running thread holds its monitor.
    pub fn store_exclusive(self, stores: impl IntoIterator<Item = (Ref, &'static Field, u64)>) {
        for (object, field, value) in stores {
            self.0.vm.write(Location::field(object, field), Mode::Plain, value);
        }
    }

    /// Records these frames in a `Throwable`. Java reaches its two fields only under its monitor, which the caller holds.
    pub fn store_stack(mut self, exception: Ref, places: &[Place]) -> Outcome {
        if self.vm.shares_states {
            places.iter().for_each(|place| self.report(Finding::TracedCode(place.code.key)));
        }
        let words: Vec<u64> = places.iter().flat_map(|place| [place.code.key, u64::from(place.pc)]).collect();
        let (backtrace, throwable) = (self.array_from("[J", &words)?, self.known().throwable);
        let field = |name| throwable.field(name).expect("every supported JDK's throwables have this field");
        let values = [("backtrace", backtrace.word()), ("depth", places.len() as u64)];
        self.store_exclusive(values.map(|(name, value)| (exception, field(name), value)));
        Ok(())
    }
}

/// Threads, and the program's life.
impl<'a> Env<'a> {
    /// Calls the launcher of the application's `main`.
    pub fn run_main(mut self, launcher: &'static Method, arguments: Ref) -> Trap {
        self.vm.has_booted = true;
        self.call(launcher, &[arguments.word()])
    }

    pub fn attach_main(self) {
        self.0.vm.mark_started(self.0.vm.thread().object);
    }

    pub fn life(self, thread: Ref) -> Outcome<Life> {
        self.0.vm.observe_life(thread, false)
    }

    pub fn inspect(self, thread: Ref) -> Outcome<(Objects<'a>, ThreadView)> {
        let view = match self.0.vm.observe_life(thread, true)? {
            Life::New | Life::Starting => ThreadView::New,
            Life::Terminating | Life::Ended => ThreadView::Ended,
            Life::Alive(id) => {
                let stack = if id == self.vm.current { &self.vm.stack } else { self.vm.state.threads.stack(id) };
                let places = stack.frames.iter().rev().map(|frame| frame.place());
                ThreadView::Alive(self.vm.state.threads[id], places.filter(|place| !place.class().hidden).collect())
            }
        };
        Ok((self.0, view))
    }

    pub fn list_threads(self) -> Outcome<(Objects<'a>, Vec<Ref>)> {
        self.0.vm.list_threads().map(|threads| (self.0, threads))
    }

    /// Until this many nanoseconds after the first reading of the clock.
    pub fn park_until(self, deadline: i64) -> Outcome {
        // The deadline came from the clock, so the clock is in the state already.
        self.0.vm.observe(Feature::ReadsClock)?;
        self.0.vm.park(Some(deadline.saturating_sub(self.0.vm.state.world.clock).max(0)))
    }

    /// Whether the class is initialised. Another thread may start or finish its initialiser on either side of this.
    pub fn probe_initialised(self, class: &'static Class) -> Outcome<bool> {
        let statics = self.0.vm.statics(class)?;
        self.0.vm.gate(Role::Blocking, Resource::Initialiser(statics.id()).read())?;
        self.0.vm.is_initialised(class)
    }

    pub fn start(self, thread: Ref) -> Outcome {
        self.0.vm.start(thread)
    }

    pub fn end(self) -> Outcome {
        self.0.vm.end()
    }

    /// The caller holds a lock that any other starter of the thread would need.
    pub fn has_started(self, thread: Ref) -> bool {
        self.vm.peek_thread_field(thread, "threadStatus") != 0
    }

    pub fn set_listed(self, thread: Ref, is_listed: bool) -> Outcome {
        self.0.vm.set_listed(thread, is_listed)
    }

    pub fn other_foreground_thread(self) -> Outcome<Ref> {
        self.0.vm.other_foreground_thread()
    }

    pub fn yield_carrier(self) -> Outcome {
        self.0.vm.yield_carrier()
    }

    /// No action, as it only notes a feature.
    pub fn observe_exit_of(&mut self, thread: Ref) -> Outcome {
        self.0.vm.observe_exit_of(thread)
    }

    /// Nor is this.
    pub fn observe_thread_exit(&mut self) -> Outcome {
        self.0.vm.observe_thread_exit()
    }

    pub fn exit_program(self, status: i32, is_failure: bool) -> Outcome {
        self.0.vm.exit_program(status, is_failure)
    }

    pub fn next_thread_number(self, counter: usize) -> Outcome<u32> {
        self.0.vm.next_thread_number(counter)
    }

    pub fn interrupt(self, thread: Ref) -> Outcome {
        self.0.vm.interrupt(thread)
    }

    pub fn join(self, thread: Ref, nanos: Option<i64>) -> Outcome {
        self.0.vm.join(thread, nanos)
    }

    pub fn sleep(self, nanos: i64) -> Outcome {
        self.0.vm.sleep(nanos)
    }

    pub fn park(self, nanos: Option<i64>) -> Outcome {
        self.0.vm.park(nanos)
    }

    pub fn unpark(self, thread: Ref) -> Outcome {
        self.0.vm.unpark(thread)
    }

    pub fn finish_initialising(self, class: &'static Class, succeeded: bool) -> Outcome {
        self.0.vm.finish_initialising(class, succeeded)
    }
}

/// Monitors and modelled synchronisers.
impl<'a> Env<'a> {
    /// Also gives whether `change` had a new count.
    pub fn change_count(self, sync: Ref, change: impl FnOnce(i32) -> Option<i32>) -> Outcome<(Objects<'a>, bool)> {
        self.0.vm.change_count(sync, change).map(|has_changed| (self.0, has_changed))
    }

    pub fn wait(self, monitor: Ref, nanos: Option<i64>) -> Outcome {
        self.0.vm.wait(monitor, nanos)
    }

    pub fn notify(self, monitor: Ref, all: bool) -> Outcome {
        self.0.vm.notify(monitor, all)
    }

    pub fn acquire(self, sync: Synchroniser, request: Request) -> Outcome<bool> {
        self.0.vm.acquire(sync, request)
    }

    pub fn unlock(self, sync: Synchroniser, demand: Demand) -> Outcome {
        self.0.vm.unlock(sync, demand)
    }

    pub fn probe_lock(self, sync: Ref) -> Outcome<bool> {
        self.0.vm.is_locked(sync)
    }

    pub fn await_signal(self, condition: Ref, sync: Synchroniser, request: Request) -> Outcome<Option<i64>> {
        self.0.vm.await_signal(condition, sync, request)
    }

    pub fn await_nanos(self, condition: Ref, sync: Synchroniser, request: Request) -> Outcome<i64> {
        self.0.vm.await_nanos(condition, sync, request)
    }

    pub fn count_waiters(self, condition: Ref, sync: Ref) -> Outcome<(Objects<'a>, usize)> {
        self.0.vm.count_waiters(condition, sync).map(|count| (self.0, count))
    }

    pub fn signal(self, condition: Ref, sync: Ref, all: bool) -> Outcome {
        self.0.vm.signal(condition, sync, all)
    }
}

/// The world outside the program, and the search.
impl<'a> Env<'a> {
    pub fn print(self, is_standard_output: bool, bytes: &[u8]) -> Outcome {
        let vm = self.0.vm;
        match vm.settings.console {
            Console::Captured if is_standard_output => {
                vm.gate(Role::Commit, Resource::Output.change())?;
                if vm.state.output.len() + bytes.len() > MAX_CAPTURED_OUTPUT {
                    return Err(Trap::halt(Halt::Limit(Limit::Output)));
                }
                vm.state.print(bytes);
            }
            Console::Captured | Console::Discarded => {}
            // Like a PrintStream, this ignores a stream that has gone away.
            Console::Host if is_standard_output => _ = std::io::stdout().write_all(bytes),
            Console::Host => _ = std::io::stderr().write_all(bytes),
        }
        if vm.recorder.is_some() {
            vm.record(Ref::NULL, Effect::Prints(String::from_utf8_lossy(bytes).into_owned()));
        }
        Ok(())
    }

    /// The next of the running thread's random numbers. This needs no gate, as only the thread itself uses its count.
    pub fn draw(mut self) -> (Objects<'a>, u64) {
        self.assume(Assumption::RandomSeeds);
        let Thread { object, number, .. } = *self.vm.thread();
        self.vm.tell_apart(object);
        let draws = self.known().thread.field("$draws").expect("the patch of Thread adds this field");
        let count = self.vm.read_own_field(object, draws);
        self.vm.write(Location::field(object, draws), Mode::Plain, count + 1);
        (self.0, xxh3_64_with_seed(&count.to_le_bytes(), u64::from(number)))
    }

    /// A stub's choice. Before the base it goes the first way.
    pub fn choose(self, ways: u32) -> Outcome<u32> {
        self.0.vm.choose(ways, None)
    }

    /// A driver's choice, which opens a step.
    pub fn pick(self, ways: u32) -> Outcome<u32> {
        self.0.vm.branch_point()?;
        self.0.vm.choose(ways, Some(Role::Opener))
    }

    pub fn set_heuristic(self, estimate: i32) {
        self.0.vm.state.world.heuristic = estimate;
    }

    pub fn nano_time(self) -> Outcome<i64> {
        self.0.vm.nano_time()
    }

    pub fn read_clock(self) -> Outcome<i64> {
        self.0.vm.read_clock()
    }

    pub fn begin_atomic(self) -> Outcome {
        self.0.vm.begin_atomic()
    }

    pub fn end_atomic(self) -> Outcome {
        self.0.vm.end_atomic()
    }

    pub fn discard(self) -> Outcome {
        self.0.vm.discard()
    }

    pub fn visit_graph(self, root: Ref) -> Outcome {
        self.0.vm.visit_graph(root)
    }
}
