//! Which moves a state allows, and running one of them.

use bogorvm_engine::footprint::{Footprint, Resource};
use bogorvm_engine::schedule::{Cause, Choices, Move, Prospect, Reordering, Step, StepEnd};
use bogorvm_options::Reduction;

use super::interpret::Fast;
use super::{Assumption, Halt, Outcome, Role, StepResult, Trap, Vm};
use crate::facts::Feature;
use crate::state::{Ref, Status, Thread, ThreadId, Timer, Wait};

/// With any of these, the program can tell where another thread is inside a critical section or a library call.
const SEES_INSIDE_STEPS: &[Feature] = &[
    Feature::WaitsInAtomicBlock,
    Feature::ThreadState,
    Feature::Carriers,
    Feature::SharesPermits,
    Feature::SeesInterrupts,
];

/// How far the running step has come.
#[derive(Clone, Default)]
pub(super) struct Progress {
    /// It has done something that is not free.
    pub begun: bool,
    pub committed: bool,
    /// Other steps may leave the same state, so its accesses are worth recording.
    pub has_rivals: bool,
    /// No other thread is alive, so none can tell when an access happens.
    pub is_alone: bool,
    /// How many states it has run through because no other thread could move.
    pub merged: u32,
    /// How many it may, once it has needed to know.
    pub most_merged: Option<u32>,
    pub lock: Option<Ref>,
    pub read_clock: bool,
    pub visited: Option<u128>,
    pub shares_lock: bool,
    /// It is a timeout that makes other threads stall.
    pub is_early: bool,
    /// Locks, additions and releases are taken to commute, and with that perhaps the library's calls to be atomic.
    pub is_optimistic: bool,
    pub trusts_calls: bool,
    /// It follows the Java memory model.
    pub is_weak: bool,
    pub reordering: Reordering,
    /// With the revision of the histories and the thread that it holds for.
    pub outlook: Option<(u64, ThreadId, super::weak::Outlook)>,
    pub calls: super::contracts::Calls,
    pub sections: super::commuting::Sections,
    pub has_left_mark: bool,
    pub others_have_marks: bool,
    /// It has taken a lock whose waiters have an order, and left that order out.
    pub has_unqueued_lock: bool,
    /// It has started anonymous threads, or is running those up to their first gates.
    pub has_enrolled: bool,
    pub is_prologue: bool,
    /// The group whose threads it is in the middle of joining, or zero.
    pub joined_group: u32,
    /// The timeout within which that group has ended.
    pub joined_within: i64,
    /// How many accesses it has recorded, repeats included.
    pub accesses: u32,
    /// Where its parts of the footprint begin.
    pub first_access: usize,
    pub first_resource: usize,
    pub first_nesting: usize,
    /// Ends the step just before this access, to show a race.
    pub stop_at_access: Option<usize>,
    /// Identity hashes that are taken, once the step has needed to know.
    pub hashes: Option<super::identity::TakenHashes>,
    choice: u32,
    choices: Option<u32>,
}

impl Vm {
    pub fn moves(&self, moves: &mut Vec<Move>) -> Prospect {
        if self.state.world.exited {
            return Prospect::Finished;
        }
        if let Some(id) = self.exclusive_thread() {
            moves.push(Move { thread: id.0, cause: Cause::Run, choice: 0 });
            return Prospect::Moves;
        } else if let Some(id) = self.isolated_thread().filter(|&id| self.may_time_out_now(&self.state.threads[id])) {
            moves.push(Move { thread: id.0, cause: Cause::Timeout, choice: 0 });
            return Prospect::Moves;
        }
        let (mut busy, mut has_timer, mut waiting) = (false, false, 0);
        for (id, thread) in self.state.threads.live() {
            let mut offer = |cause| moves.push(Move { thread: id.0, cause, choice: 0 });
            if self.can_run(thread) {
                busy = true;
                offer(Cause::Run);
                continue;
            }
            waiting += usize::from(thread.timer == Timer::None && thread.status != Status::Waiting);
            has_timer |= thread.timer != Timer::None;
            if self.may_wake_spuriously(thread) {
                offer(Cause::Spurious);
            }
        }
        let can_move = has_timer && self.offer_timeouts(moves) || busy;
        if can_move && (waiting < 2 || !self.has_lock_cycle()) { Prospect::Moves } else { Prospect::Deadlock }
    }

    /// The thread whose atomic block shuts the others out.
    #[inline]
    pub fn exclusive_thread(&self) -> Option<ThreadId> {
        self.state.threads.live().find(|(_, thread)| thread.atomic > 0 && self.can_run(thread)).map(|(id, _)| id)
    }

    /// The owner of the lock that a thread waits for, if nothing but that owner can end the wait.
    fn blocker(&self, id: ThreadId) -> Option<ThreadId> {
        let thread = &self.state.threads[id];
        let is_hopeless = match thread.status {
            Status::Entering | Status::Notified | Status::Leaving | Status::Initialising => true,
            Status::Acquiring => !thread.wait.interruptible && thread.timer == Timer::None,
            _ => false,
        };
        is_hopeless.then(|| self.state.heap.owner(thread.on)).flatten().filter(|&owner| owner != ThreadId::GONE)
    }

    /// Whether a thread that is not a daemon waits for a cycle of locks. That is final, whatever the others still do.
    fn has_lock_cycle(&self) -> bool {
        let count = self.state.threads.live().count();
        let is_endless = |id| std::iter::successors(Some(id), |&id| self.blocker(id)).nth(count).is_some();
        self.state.threads.live().any(|(id, thread)| !thread.daemon && is_endless(id))
    }

    #[inline(always)]
    pub fn can_run(&self, thread: &Thread) -> bool {
        (thread.status == Status::Runnable || self.is_ready_to_run(thread)) && !self.lacks_carrier(thread)
    }

    /// Whether it waits for nothing, except perhaps a carrier.
    #[inline]
    pub fn is_ready_to_run(&self, thread: &Thread) -> bool {
        match thread.status {
            Status::Ended => false,
            Status::Runnable | Status::Woken => true,
            Status::Entering | Status::Notified | Status::Leaving | Status::Initialising => {
                self.state.heap.owner(thread.on).is_none()
            }
            Status::Waiting | Status::Sleeping => self.is_interrupted(thread.object),
            Status::Joining if self.group_of(thread.on) != 0 => !self.has_members(self.group_of(thread.on)),
            Status::Joining => {
                self.state.threads.find(thread.on).is_none() && self.stage(thread.on) != super::exit::Stage::Starting
                    || self.is_interrupted(thread.object)
            }
            Status::Acquiring => self.can_acquire(thread),
            Status::Awaiting => thread.wait.interruptible && self.is_interrupted(thread.object),
            Status::Parked => thread.permit || self.is_interrupted(thread.object),
        }
    }

    /// While another thread runs.
    pub(super) fn may_time_out_now(&self, thread: &Thread) -> bool {
        matches!(thread.timer, Timer::Left(left) if self.can_stall_for(left)) && !self.lacks_carrier(thread)
    }

    #[inline(always)]
    fn may_wake_spuriously(&self, thread: &Thread) -> bool {
        self.settings.spurious_wakeups
            && matches!(thread.status, Status::Waiting | Status::Awaiting | Status::Parked)
            && !self.lacks_carrier(thread)
    }

    /// If not, the step goes on differently, and so depends on every other thread's.
    pub(super) fn others_can_move(&mut self) -> bool {
        let can_move = self.state.threads.live().any(|(id, thread)| {
            id != self.current
                && (self.can_run(thread) || self.may_time_out_now(thread) || self.may_wake_spuriously(thread))
        });
        if !can_move {
            self.uses(Resource::Everything.read());
        }
        can_move
    }

    /// Runs one step, and appends its footprint.
    #[inline]
    pub fn step(&mut self, next: Move, footprint: &mut Footprint) -> StepResult {
        self.step_until(next, footprint, None)
    }

    #[inline]
    pub fn step_until(&mut self, next: Move, footprint: &mut Footprint, stop_at_access: Option<usize>) -> StepResult {
        std::mem::swap(footprint, &mut self.footprint);
        let is_foreground = next.cause != Cause::Tick && !self.state.threads[ThreadId(next.thread)].daemon;
        self.begin_step(next, stop_at_access);
        let mut trap = self.make_move(next);
        self.cut_sections();
        self.limit_doubtful_path();
        self.end_run_of_joins();
        if self.step.has_unqueued_lock {
            self.review_unqueued_locks();
        }
        if self.step.has_enrolled && matches!(trap, Trap::Pause) {
            trap = self.run_prologues();
        }
        if self.facts.has(Feature::VirtualThreads) && matches!(trap, Trap::Pause) {
            self.review_carriers();
            if self.facts.has(Feature::Carriers) {
                self.uses(Resource::Everything.change());
            }
        }
        if self.facts.has_any(&super::PROGRESS) && matches!(trap, Trap::Pause) {
            trap = self.find_blocked_caller();
        }
        if self.step.is_weak && matches!(trap, Trap::Pause) {
            self.trim_histories();
        }
        std::mem::swap(footprint, &mut self.footprint);
        self.end_step(next, trap, is_foreground)
    }

    /// Runs the rest of a lone thread's step that has made its choice, and since then nothing that has a role.
    pub(super) fn finish_step(&mut self, thread: ThreadId) -> StepResult {
        let next = Move { thread: thread.0, cause: Cause::Run, choice: 0 };
        self.begin_step(next, None);
        self.current = thread;
        self.choose(2, Some(Role::Opener)).expect("a step may open with a choice");
        let trap = self.make_move(next);
        self.footprint.accesses.clear();
        self.footprint.resources.clear();
        self.footprint.nestings.clear();
        self.end_step(next, trap, true)
    }

    #[inline(always)]
    fn begin_step(&mut self, next: Move, stop_at_access: Option<usize>) {
        let (first_access, first_resource) = (self.footprint.accesses.len(), self.footprint.resources.len());
        let is_optimistic = self.settings.reduction == Reduction::Full && !self.facts.has_any(SEES_INSIDE_STEPS);
        let (mut live, mut others_have_marks) = (0, false);
        for (id, thread) in self.state.threads.live() {
            live += 1;
            others_have_marks |= thread.mark != 0 && id.0 != next.thread;
        }
        self.step = Progress {
            is_optimistic,
            trusts_calls: is_optimistic && self.settings.atomic_calls && !self.facts.has(Feature::TestsAdder),
            is_weak: self.settings.weak_memory,
            others_have_marks,
            first_nesting: self.footprint.nestings.len(),
            has_rivals: true,
            choice: next.choice,
            first_access,
            first_resource,
            stop_at_access,
            ..Progress::default()
        };
        // What it does between the joins of a group has to be seen, although all of that group have ended.
        let joins_group = self.state.world.has_unjoined() && self.doubt_about_joins().is_some();
        self.set_alone(self.reduces() && live < 2 && !joins_group && self.state.histories.now().is_empty());
    }

    #[inline(always)]
    fn end_step(&mut self, next: Move, trap: Trap, is_foreground: bool) -> StepResult {
        let halt = trap.into_halt().map(|halt| self.confirm(halt));
        let end = match halt.as_deref() {
            None => StepEnd::State,
            Some(Halt::Unforeseen | Halt::Discarded) => StepEnd::Abandoned,
            Some(Halt::Uncaught(..) | Halt::Exit(_) | Halt::Race(..) | Halt::Breach(_)) => StepEnd::Violation,
            Some(Halt::Base | Halt::NeedsRealLocks | Halt::Unsupported(_) | Halt::Limit(_) | Halt::Input(_)) => {
                StepEnd::Stopped
            }
        };
        let step = Step {
            end,
            choices: Choices::Among(self.step.choices.unwrap_or(1)),
            lock: self.step.lock.map(Ref::id),
            shares_lock: self.step.shares_lock,
            read_clock: self.step.read_clock,
            is_foreground,
            reordering: self.step.reordering,
            visited: self.step.visited,
            is_optional: self.step.is_early || next.cause == Cause::Spurious,
        };
        StepResult { step, halt, findings: std::mem::take(&mut self.findings) }
    }

    /// A run that has stalled for too long or guessed may be none of the program's, and one that is dropped may hide what a joiner would do.
    #[cold]
    fn confirm(&mut self, halt: Box<Halt>) -> Box<Halt> {
        let doubt = match *halt {
            Halt::Uncaught(..) | Halt::Exit(_) | Halt::Race(..) | Halt::Breach(_) | Halt::Unsupported(_) => {
                self.doubt_about_path()
            }
            Halt::Discarded => self.doubt_about_joins(),
            _ => None,
        };
        let Some(fact) = doubt else { return halt };
        self.learn(fact);
        Box::new(Halt::Unforeseen)
    }

    /// Also decides which accesses the inner loop may run.
    #[inline]
    pub(super) fn set_alone(&mut self, is_alone: bool) {
        self.step.is_alone = is_alone;
        self.fast = match () {
            _ if self.step.is_weak && !is_alone => Fast::Weak,
            _ if !self.settings.mixed || !self.reduces() => Fast::Frames,
            _ if is_alone && self.recorder.is_none() => Fast::Alone,
            _ => Fast::Private,
        };
    }

    pub(super) fn make_move(&mut self, next: Move) -> Trap {
        self.current = ThreadId(next.thread);
        self.state.heap.begin_writing();
        let thread = self.state.threads[self.current];
        if thread.status != Status::Runnable || thread.atomic > 0 {
            self.use_what_blocks(thread.status, thread.on);
        }
        self.findings.assumptions.insert_if(matches!(next.cause, Cause::Tick | Cause::Timeout), Assumption::Timeouts);
        match next.cause {
            Cause::Tick => {
                self.uses(Resource::Everything.change());
                return self.tick(next.choice != 0);
            }
            Cause::Timeout => {
                if let Err(trap) = self.time_out(&thread) {
                    return trap;
                }
            }
            Cause::Run | Cause::Spurious => {}
        }
        if thread.status == Status::Waiting {
            // Leaving a wait set is a step by itself: it races with a `notify` by the monitor's next owner.
            self.set_status(self.current, Status::Leaving, thread.on, Timer::None);
            self.record_wake(next.cause);
            return Trap::Pause;
        } else if thread.status == Status::Awaiting {
            self.stop_awaiting(next.cause);
            self.record_wake(next.cause);
            return Trap::Pause;
        } else if next.cause != Cause::Run {
            self.set_status(self.current, Status::Woken, Ref::NULL, Timer::None);
            self.record_wake(next.cause);
            (self.step.begun, self.step.committed) = (true, true);
        } else if thread.status == Status::Initialising
            || thread.status == Status::Woken && self.state.threads.stack(self.current).frames.len() == 1
        {
            // Neither a wait for an initialiser nor one for a first carrier has an operation that would end it.
            self.set_status(self.current, Status::Runnable, Ref::NULL, Timer::None);
        }
        let before = self.position_in_run();
        let trap = self.run_current();
        // A fault that made such a step would hide all that the thread does later, behind a verdict of `verified`.
        let is_idle = self.budget.spent() == 0 && self.position_in_run() == before && *self.thread() == thread;
        if is_idle
            && matches!(trap, Trap::Pause)
            && self.is_searching()
            && !self.state.world.exited
            && !self.state.heap.is_written_in_step()
        {
            return self.unsupported("a step made no progress here, which is a fault of the checker");
        }
        trap
    }

    #[inline(always)]
    fn position_in_run(&self) -> (usize, Option<u64>) {
        let frames = &self.state.threads.stack(self.current).frames;
        (frames.len(), frames.last().map(|top| top.place().key()))
    }

    #[inline(always)]
    pub(super) fn run_current(&mut self) -> Trap {
        self.state.threads.change_stack(self.current);
        self.state.threads.swap_stack(self.current, &mut self.stack);
        self.refuel();
        let trap = self.interpret();
        self.drop_unused_stopwatch();
        self.state.threads.swap_stack(self.current, &mut self.stack);
        trap
    }

    #[inline]
    pub(super) fn set_status(&mut self, id: ThreadId, status: Status, on: Ref, timer: Timer) {
        let thread = self.state.threads[id];
        if (thread.status, thread.on, thread.timer) != (status, on, timer) {
            self.leave_queue(&thread);
            let wait = Wait { awoken: thread.wait.awoken, ..Wait::default() };
            *self.state.threads.change(id) = Thread { status, on, timer, wait, ..thread };
        }
    }

    #[inline]
    pub fn thread(&self) -> &Thread {
        &self.state.threads[self.current]
    }

    /// What [`Vm::choose`] will give, for an operation whose gate depends on that.
    pub(super) fn foresee_choice(&self, count: u32) -> Outcome<u32> {
        // Each way repeats the step, and all but the first would find its graph visited.
        let has_chosen = self.step.choices.is_some() || self.step.visited.is_some();
        match count > 1 && self.is_searching() {
            true if has_chosen => Err(Trap::Pause),
            // A sampler picks its number before it knows the count.
            true => Ok(self.step.choice % count),
            false => Ok(0),
        }
    }

    /// The way that this step takes of `count` possible ones. With a role, it also passes the operation's gate.
    pub(super) fn choose(&mut self, count: u32, role: Option<Role>) -> Outcome<u32> {
        let way = self.foresee_choice(count)?;
        role.map_or(Ok(()), |role| self.admit(role))?;
        if count > 1 && self.is_searching() {
            self.step.choices = Some(count);
        }
        Ok(way)
    }
}
