//! Symmetry among alike threads: states that differ only in which of them has got how far are one state.
//!
//! # Algorithm
//!
//! Threads whose tasks are of one class form a *group*. Once three of a group have been seen alive at once, its threads are
//! *anonymous*: the encoding leaves out which `Thread` object each stack belongs to, and sorts the stacks. Each runs up to its
//! first gate as soon as it is started, after which its task's fields are in its registers. Whatever could tell which stack is
//! whose, such as `currentThread`, an interrupt or an identity hash, is learned, and the group's threads keep their names from
//! the next pass on.
//!
//! A join could tell, but a loop that joins them all cannot. So joining one of a group waits until all have ended, and the
//! joiner is then checked to join the rest before it does anything that another thread could notice. For example, eight
//! readers that have each done none to three rounds make 165 states, where they would make 65,536 with names.
//!
//! The workers of a pool whose calls are atomic become anonymous when they begin. The JDK keeps references to a worker's `Thread`
//! in futures and queues, but which worker each means follows from the stacks. So the encoding has one constant for all of them.
//!
//! # Invariants
//!
//! Waiting longer is a real schedule, so a violation is real. What a thread does between joins depends only on its own state and
//! on objects that nobody writes while it waits, so one run that reaches the check speaks for all. A run in which the group
//! never ends reaches an end, a deadlock or a terminal component, and each of those makes the group distinct.
//!
//! # Limits
//!
//! Two groups can have unjoined threads at a time. A logger that prints a thread's name tells the threads apart.

use bogorvm_frontend::program::Class;

use super::blocking::Blocked;
use super::contracts::Family;
use super::memory::Touch;
use super::topics::{Tag, Topic, fact_about};
use super::{Effect, Halt, Location, Mode, Outcome, Role, Trap, Vm};
use crate::facts::{Fact, Feature};
use crate::state::{Ref, Status, Thread, ThreadId};

const FEWEST_ALIKE: usize = 3;
const WORKERS: Tag = Tag(Thread::WORKERS);
/// With any of these, the program looks at threads in ways that go by their names.
const TELLS_APART: [Feature; 4] =
    [Feature::Liveness, Feature::ThreadMonitor, Feature::Collects, Feature::NestedThreads];

impl Vm {
    fn group_by_task(&self, thread: Ref) -> Tag {
        let task = self.task_of(thread);
        Tag::of_name(Family::Other, self.state.heap.class(if task.is_null() { thread } else { task }).key)
    }

    /// Zero unless the thread is anonymous and has not been joined.
    #[inline]
    pub(super) fn group_of(&self, thread: Ref) -> u32 {
        self.read_own_field(thread, self.known.alike) as u32
    }

    fn allows_anonymity(&self) -> bool {
        self.lets_commute() && self.settings.symmetry && !self.facts.has_any(&TELLS_APART)
    }

    /// The running thread is about to begin as a worker of this pool.
    pub(super) fn enrol_worker(&mut self, pool: Ref, base: &'static Class) {
        let size = |name| self.peek(pool, base, name) as i32;
        let has_company = size("maximumPoolSize") > 1 && size("corePoolSize") != 1;
        let mut subclasses = self.state.heap.class(pool).ancestry().filter(|class| class.is_own());
        let is_handed_thread = subclasses.any(|class| class.methods().iter().any(|it| it.def.name == "beforeExecute"));
        // A factory of the program's own can keep the threads, and read and change what the encoding would leave out.
        let factory = self.state.heap.class(Ref::of(self.peek(pool, base, "threadFactory")));
        let is_hidden = !is_handed_thread && factory.name == "java/util/concurrent/Executors$DefaultThreadFactory";
        if self.allows_anonymity() && has_company && is_hidden && !self.knows(Topic::Distinct, WORKERS) {
            self.state.threads.change(self.current).group = WORKERS.0;
        }
    }

    /// For a thread that is being started. Gives its group, or zero if it keeps its name.
    pub(super) fn enrol(&mut self, thread: Ref) -> u32 {
        if !self.allows_anonymity() {
            return 0;
        }
        let (group, task) = (self.group_by_task(thread), self.task_of(thread));
        let class = |object| self.state.heap.class(object);
        let is_plain = class(thread) == self.known.thread && !task.is_null() && class(task).is_own();
        if !is_plain || self.knows(Topic::Distinct, group) || self.is_interrupted(thread) {
            return 0;
        } else if !self.knows(Topic::Alike, group) {
            let others = self.state.threads.live().filter(|(_, other)| self.group_by_task(other.object) == group);
            if others.count() + 1 >= FEWEST_ALIKE {
                self.learn_about(Topic::Alike, group);
            }
            return 0;
        }
        let unjoined = &mut self.state.world.unjoined;
        let slot = [group.0, 0].into_iter().find_map(|wanted| unjoined.iter().position(|it| it.0 == wanted));
        let Some(slot) = slot else { return 0 };
        unjoined[slot] = (group.0, unjoined[slot].1 + 1);
        self.write(Location::field(thread, self.known.alike), Mode::Plain, group.0.into());
        self.step.has_enrolled = true;
        group.0
    }

    /// At the end of a step: runs the threads that it has enrolled as far as nobody can notice.
    pub(super) fn run_prologues(&mut self) -> Trap {
        let (starter, threads) = (self.current, &self.state.threads);
        let is_new = |id: ThreadId| matches!(threads.stack(id).frames[..], [only] if only.pc == 0);
        let new: Vec<ThreadId> =
            threads.live().filter(|&(id, it)| it.group != 0 && is_new(id)).map(|(id, _)| id).collect();
        self.step.is_prologue = true;
        for id in new {
            (self.current, self.step.calls) = (id, Default::default());
            if let halt @ Trap::Halt(_) = self.run_current() {
                return halt;
            }
            // Where a thread's end lets go of its task, that would tell which have ended.
            let has_task = self.state.threads.stack(id).frames.iter().any(|frame| frame.code.method.class.is_own());
            if let Some(task) = self.known.thread.field("target").filter(|_| has_task) {
                self.write(Location::field(self.thread().object, task), Mode::Plain, 0);
            }
        }
        self.current = starter;
        Trap::Pause
    }

    /// The program does something with a thread that goes by its name.
    #[inline]
    pub fn tell_apart(&mut self, thread: Ref) {
        match self.group_of(thread) {
            0 => self.tell_workers_apart(thread),
            group => self.learn_about(Topic::Distinct, Tag(group)),
        }
    }

    /// The same, unless the thread's pool, queue or future does it for the thread's own sake.
    #[inline]
    pub fn tell_apart_outside_pool(&mut self, thread: Ref) {
        if self.group_of(thread) != 0 || !self.is_in_call_of_pool() {
            self.tell_apart(thread);
        }
    }

    /// Also for a worker that has not begun yet.
    pub(super) fn tell_workers_apart(&mut self, thread: Ref) {
        if self.allows_anonymity() && !self.knows(Topic::Distinct, WORKERS) {
            let task = self.task_of(thread);
            let is_worker = |class: &Class| class.name == "java/util/concurrent/ThreadPoolExecutor$Worker";
            let is_enrolled =
                self.state.threads.find(thread).is_some_and(|id| self.state.threads[id].group == WORKERS.0);
            if is_enrolled || !task.is_null() && is_worker(self.state.heap.class(task)) {
                self.learn_about(Topic::Distinct, WORKERS);
            }
        }
    }

    pub(super) fn has_members(&self, group: u32) -> bool {
        self.state.threads.live().any(|(_, thread)| thread.group == group)
    }

    /// The group whose end a thread waits for, or zero.
    #[inline]
    pub(super) fn awaited_group(&self, thread: &Thread) -> u32 {
        if thread.status == Status::Joining { self.group_of(thread.on) } else { 0 }
    }

    pub(super) fn join_group(&mut self, thread: Ref, group: u32, nanos: Option<i64>) -> Outcome {
        let (me, is_running) = (*self.thread(), self.has_members(group));
        let has_rival = self.state.threads.live().any(|(id, it)| id != self.current && self.awaited_group(it) == group);
        if me.group != 0 || has_rival || me.status == Status::Woken {
            self.tell_apart(thread);
            return Err(Trap::halt(Halt::Unforeseen));
        } else if is_running || me.status != Status::Runnable {
            self.end_run_of_joins();
            self.block_unless(!is_running, Role::Opener, Blocked::new(Status::Joining, thread, nanos))?;
            (self.step.joined_group, self.step.joined_within) = (group, nanos.unwrap_or(i64::MAX));
        } else if nanos.is_some_and(|nanos| nanos < self.step.joined_within) {
            // The first join has waited for all of them, and this one might not have had the time.
            self.end_run_of_joins();
        }
        self.uses(bogorvm_engine::footprint::Resource::Threads.change());
        self.write(Location::field(thread, self.known.alike), Mode::Plain, 0);
        self.record(thread, Effect::Joins);
        let slot = self.state.world.unjoined.iter_mut().find(|it| it.0 == group).expect("it was counted at its start");
        *slot = if slot.1 == 1 { (0, 0) } else { (group, slot.1 - 1) };
        if slot.0 == 0 && self.step.joined_group == group {
            self.step.joined_group = 0;
            let is_alone = self.state.threads.live().count() == 1;
            self.set_alone(is_alone);
        }
        Ok(())
    }

    /// The running thread does something that others could notice. If it has joined only a part of a group, it might have
    /// done so before the rest had ended.
    #[inline]
    pub(super) fn end_run_of_joins(&mut self) {
        if self.step.joined_group != 0 {
            let group = Tag(std::mem::take(&mut self.step.joined_group));
            self.learn_about(Topic::Distinct, group);
        }
    }

    /// For a shared access in a state that has anonymous threads.
    #[cold]
    pub(super) fn review_access_beside_joins(&mut self, touch: &Touch) {
        let tag = self.tag(Family::Other, touch.at.object);
        if self.step.joined_group != 0 && !touch.writes && !touch.synchronises() {
            self.learn_about(Topic::ReadBetweenJoins, tag);
        } else {
            self.end_run_of_joins();
        }
        if touch.writes && self.knows(Topic::ReadBetweenJoins, tag) {
            self.doubt_about_joins().into_iter().for_each(|fact| self.learn(fact));
        }
    }

    /// What is learned if the run ends here, since a joiner might have gone on.
    pub fn doubt_about_joins(&self) -> Option<Fact> {
        let group = self.state.threads.live().map(|(_, thread)| self.awaited_group(thread)).find(|&group| group != 0);
        group.map(|group| fact_about(Topic::Distinct, Tag(group)))
    }

    /// What is learned if the program only loops here, since threads could swap places on their way round.
    pub fn doubt_about_loop(&self) -> Option<Fact> {
        let group = self.state.threads.live().map(|(_, thread)| thread.group).find(|&group| group != 0);
        group.map(|group| fact_about(Topic::Distinct, Tag(group)))
    }
}
