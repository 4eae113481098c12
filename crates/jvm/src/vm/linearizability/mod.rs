//! What the checker does for `bogorvm.Linearizability`: it judges each call and return as it happens.
//!
//! # Algorithm
//!
//! The Java side turns the specification into an automaton, and chooses the scenario. A `History` object holds the running calls and
//! the set of [ways](ways) in which the calls so far can have taken effect. A return that leaves no way is a violation. That set is all
//! that the state has of the past, so different histories merge. Only this module writes it, so it is no access and orders nothing.
//!
//! # The reduction
//!
//! Starting a call later, or returning sooner, only adds to the order that a history must respect, so it keeps every violation.
//! A call therefore moves to the right like a plain access, and a return to the left like a release. Neither costs a step of its own.
//! Both name the history as their resource, so two steps that hold a return and a call are taken in both orders.
//!
//! # Progress
//!
//! Scenarios are finite, so a class is lock-free if no call blocks and no run is endless, fair or not. It is obstruction-free if no call
//! blocks and no thread runs for ever once it is *isolated*, which main does to any thread at any moment. A thread can be suspended for
//! any time, so every timeout can fire.

mod ways;

use std::ops::Range;

use bogorvm_engine::footprint::Resource;
use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::program::code::Place;
use bogorvm_frontend::program::{HEADER_WORDS, Origin};
use ways::{Automaton, MAX_THREADS, Running, Way};

use super::{Effect, Finding, Halt, Outcome, Role, Trap, Vm};
use crate::facts::Feature;
use crate::state::{Frame, Kind, Ref, Stack, Status, ThreadId, Timer};

/// The words of `History.ways`: one more than each thread's operation, the number of ways, and the ways. None are left once it has ended.
const COUNT: u32 = MAX_THREADS as u32;
const FIRST_WAY: u32 = COUNT + 1;
pub const PROGRESS: [Feature; 2] = [Feature::ObstructionFreedom, Feature::LockFreedom];
/// The checker models these, so testing one takes the JDK's own code.
const MODELLED: [&str; 3] =
    ["java/util/concurrent/locks/", "java/util/concurrent/Semaphore", "java/util/concurrent/CountDownLatch"];

/// How a class has failed its check.
#[derive(Debug, Clone)]
pub enum Breach {
    /// The running thread's call has returned something else than these, which are all that some order explains.
    Result(Vec<String>),
    /// No thread can go on, although no order has them all wait.
    Waits,
    /// The thread is blocked, where it has to make progress.
    Blocks(ThreadId),
}

fn is_call(frame: &Frame) -> bool {
    (frame.code.method.class.name, frame.code.method.def.name) == ("bogorvm/Scenarios", "call")
}

fn is_in_call(stack: &Stack) -> bool {
    stack.frames.iter().any(is_call)
}

impl Vm {
    fn part_of(&self, history: Ref, name: &str) -> Ref {
        Ref::of(self.peek(history, self.state.heap.class(history), name))
    }

    fn text_in(&self, history: Ref, texts: &str, index: u32) -> String {
        self.rust_string(Ref::of(self.state.heap.load_element(self.part_of(history, texts), Type::Reference, index)))
    }

    fn automaton(&self, history: Ref) -> impl Automaton {
        let (heap, transitions) = (&self.state.heap, self.part_of(history, "transitions"));
        let operations = heap.length(self.part_of(history, "callTexts"));
        move |state: u32, operation: u32| {
            let [result, next] = [0, 1].map(|half| {
                heap.load_element(transitions, Type::Int, 2 * (state * operations + operation) + half) as i32
            });
            Some((result as u32, u32::try_from(next).ok()?))
        }
    }

    fn ways_in(&self, words: Ref) -> (Running, Vec<Way>) {
        let word = |index| self.state.heap.load_element(words, Type::Long, index);
        let running = std::array::from_fn(|thread| (word(thread as u32) as u32).checked_sub(1));
        (running, (0..word(COUNT) as u32).map(|index| Way(word(FIRST_WAY + index))).collect())
    }

    fn set_word(&mut self, words: Ref, index: u32, value: u64) {
        if self.state.heap.load_element(words, Type::Long, index) != value {
            self.state.heap.store(words, HEADER_WORDS + index, value, Kind::Number);
        }
    }

    fn set_ways(&mut self, words: Ref, ways: &[Way]) -> Outcome {
        if FIRST_WAY + ways.len() as u32 > self.state.heap.length(words) {
            return Err(self.unsupported("the calls can have taken effect in too many ways; use smaller scenarios"));
        }
        let count = self.state.heap.load_element(words, Type::Long, COUNT).max(ways.len() as u64);
        (0..count as u32)
            .for_each(|at| self.set_word(words, FIRST_WAY + at, ways.get(at as usize).map_or(0, |it| it.0)));
        self.set_word(words, COUNT, ways.len() as u64);
        Ok(())
    }

    /// `progress` is one more than a position in [`PROGRESS`], or zero.
    pub(super) fn prepare_linearizability(&mut self, subject: Ref, progress: usize) -> Outcome {
        let mut classes = self.state.heap.class(subject).ancestry().filter(|class| class.parent.is_some());
        if let Some(class) = classes.find(|class| {
            class.origin == Origin::Jdk && (class.races_on_purpose || class == &self.state.heap.class(subject))
        }) {
            self.observe(Feature::TestsJdkClass)?;
            if class.name.ends_with("Adder") {
                self.observe(Feature::TestsAdder)?;
            }
            if !self.settings.real_locks && MODELLED.iter().any(|start| class.name.starts_with(start)) {
                return Err(Trap::halt(Halt::NeedsRealLocks));
            }
        }
        let Some(&feature) = progress.checked_sub(1).and_then(|index| PROGRESS.get(index)) else { return Ok(()) };
        if self.is_searching() && !(self.settings.finds_livelocks && self.settings.patience == i64::MAX) {
            return Err(self.unsupported(
                "progress is checked after other threads or choices only with --livelocks and --patience forever",
            ));
        }
        self.observe(feature)?;
        self.observe(Feature::ThreadState)?;
        self.require_real_locks_if_any_are_modelled()
    }

    /// Chooses a size. The search may take one at a time, and a run with any other ends here.
    pub(super) fn begin_history(&mut self, history: Ref, sizes: Vec<String>, bound: String) -> Outcome<u32> {
        let count = sizes.len() as u32;
        if !self.is_searching() {
            self.findings.add(Finding::Sizes(sizes));
        }
        self.branch_point()?;
        let (size, Range { start, end }) = (self.choose(count, Some(Role::Opener))?, self.settings.sizes.clone());
        // A later check in the same program can have fewer sizes.
        if !(start.min(count - 1)..end).contains(&size) {
            self.uses(Resource::Everything.change());
            self.state.world.exited = true;
            return Err(Trap::Pause);
        }
        self.findings.add(Finding::Assumes(bound));
        self.record(Ref::NULL, Effect::BeginsHistory);
        let first = self.peek(history, self.state.heap.class(history), "first");
        self.set_ways(self.part_of(history, "ways"), &[Way(first)]).map(|()| size)
    }

    pub(super) fn begin_call(&mut self, history: Ref, thread: usize, operation: u32) -> Outcome<bool> {
        let words = self.part_of(history, "ways");
        self.gate(Role::Plain, Resource::Synchroniser(words.id()).read())?;
        let is_open = self.state.heap.load_element(words, Type::Long, COUNT) != 0;
        if is_open {
            self.set_word(words, thread as u32, u64::from(operation) + 1);
            if self.recorder.is_some() {
                self.record(Ref::NULL, Effect::Invokes(self.text_in(history, "callTexts", operation)));
            }
        }
        Ok(is_open)
    }

    /// Gives false, and does nothing, unless the specification has given this very object.
    pub(super) fn end_call_with_same(&mut self, history: Ref, thread: usize, result: Ref) -> Outcome<bool> {
        let (heap, results) = (&self.state.heap, self.part_of(history, "results"));
        let number =
            (0..heap.length(results)).find(|&it| heap.load_element(results, Type::Reference, it) == result.word());
        let Some(number) = number else { return Ok(false) };
        self.end_call(history, thread, Some(number), |vm| vm.text_in(history, "resultTexts", number)).map(|()| true)
    }

    pub(super) fn end_call(
        &mut self,
        history: Ref,
        thread: usize,
        result: Option<u32>,
        text: impl FnOnce(&Vm) -> String,
    ) -> Outcome {
        let words = self.part_of(history, "ways");
        self.gate(Role::Release, Resource::Synchroniser(words.id()).change())?;
        let (running, ways) = self.ways_in(words);
        if ways.is_empty() {
            return Ok(());
        } else if self.recorder.is_some() {
            self.record(Ref::NULL, Effect::Returns(text(self)));
        }
        let possible = ways::with_effect_of(thread, ways, &running, &self.automaton(history));
        let matching = possible.iter().filter(|way| way.result(thread) == result);
        let left: Vec<Way> = matching.map(|way| way.without_result(thread)).collect();
        if left.is_empty() {
            let results: std::collections::BTreeSet<u32> =
                possible.iter().filter_map(|way| way.result(thread)).collect();
            let texts = results.into_iter().map(|number| self.text_in(history, "resultTexts", number));
            return Err(Trap::halt(Halt::Breach(Breach::Result(texts.collect()))));
        } else if self.facts.has(Feature::ObstructionFreedom) && self.thread().atomic > 0 {
            self.state.threads.change(self.current).atomic = 0;
            self.uses(Resource::Everything.change());
        }
        self.set_word(words, thread as u32, 0);
        self.set_ways(words, &left)
    }

    /// Gives false, and does nothing, while a call can go on.
    pub(super) fn end_history(&mut self, history: Ref) -> Outcome<bool> {
        let words = self.part_of(history, "ways");
        self.gate(Role::Commit, Resource::Everything.change())?;
        if self.callers_under_test().any(|id| self.can_run(&self.state.threads[id])) {
            return Ok(false);
        }
        let (running, ways) = self.ways_in(words);
        let keeps_all_waiting = |way: &Way| {
            let mut calls = running.iter().enumerate().filter_map(|(thread, &it)| Some((thread, it?)));
            calls.all(|(thread, operation)| way.keeps_waiting(thread, operation, &self.automaton(history)))
        };
        if !ways.iter().any(keeps_all_waiting) {
            return Err(Trap::halt(Halt::Breach(Breach::Waits)));
        }
        self.set_ways(words, &[]).map(|()| true)
    }

    pub(super) fn isolate(&mut self, thread: Ref) -> Outcome {
        self.gate(Role::Blocking, Resource::Everything.change())?;
        if let Some(id) = self.state.threads.find(thread).filter(|&id| is_in_call(self.state.threads.stack(id))) {
            self.state.threads.change(id).atomic = 1;
            self.record(thread, Effect::Isolates);
        }
        Ok(())
    }

    /// The threads that are in a call on the class under test, between steps.
    pub fn callers_under_test(&self) -> impl Iterator<Item = ThreadId> {
        self.state.threads.live().map(|(id, _)| id).filter(|&id| is_in_call(self.state.threads.stack(id)))
    }

    /// What the thread's call has to keep, between steps.
    pub fn promise_of(&self, id: ThreadId) -> Option<Feature> {
        let stack = self.state.threads.stack(id);
        let depth = stack.frames.iter().position(is_call).filter(|&depth| stack.live(depth).has(0))?;
        let scenarios = Ref::of(stack.slots[stack.frames[depth].base as usize]);
        let progress = self.peek(scenarios, self.state.heap.class(scenarios), "progress");
        PROGRESS.get((progress as usize).checked_sub(1)?).copied()
    }

    /// The thread that runs alone. Unlike an atomic block, it keeps the others out while it sleeps.
    pub fn isolated_thread(&self) -> Option<ThreadId> {
        let is_isolated = |&id: &ThreadId| self.state.threads[id].atomic > 0;
        self.facts.has(Feature::ObstructionFreedom).then(|| self.callers_under_test().find(is_isolated)).flatten()
    }

    /// At the end of a step, where progress is checked.
    #[cold]
    pub(super) fn find_blocked_caller(&self) -> Trap {
        let is_blocked = |&id: &ThreadId| {
            let thread = &self.state.threads[id];
            !self.can_run(thread)
                && thread.timer == Timer::None
                && thread.status != Status::Initialising
                && self.promise_of(id).is_some()
        };
        self.callers_under_test()
            .find(is_blocked)
            .map_or(Trap::Pause, |id| Trap::halt(Halt::Breach(Breach::Blocks(id))))
    }

    /// The running line of the JDK's class under test. A thread that has no line of the user's shows that instead.
    pub(super) fn place_under_test(&self) -> Option<Place> {
        let is_helper = |place: &Place| {
            ["java/lang/", "java/util/concurrent/locks/", "java/util/concurrent/atomic/", "jdk/"]
                .iter()
                .any(|it| place.class().name.starts_with(it))
        };
        is_in_call(&self.stack).then(|| self.visible_places().find(|place| !is_helper(place))).flatten()
    }
}
