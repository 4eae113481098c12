//! The sections of a `ThreadPoolExecutor` and of a `FutureTask`.
//!
//! A worker has three: beginning, which commutes until `shutdownNow` is seen beside it; taking a task, which commits; and all
//! from a task's end until it waits for the next or leaves, which commutes to the left unless the program can see that the pool
//! has not terminated yet. Submitting and shutting down are a section each.
//!
//! The JDK's own code has gaps that a program can fall into, and a section ends at each: between a worker's timeout and its
//! leaving, between finding too few workers and adding one, between reading the clock for a scheduled task and queueing it, and between stopping and dropping the queued tasks. A pool that
//! rejects a task or has code of the program's in its workers, and a task that is cancelled with an interrupt or run
//! by two threads at once, have too many, and run operation by operation.

use bogorvm_frontend::program::code::Contract;

use super::table::{Entry, Family, Kind};
use super::{Call, Position};
use crate::state::{Ref, Stack};
use crate::vm::topics::Topic;
use crate::vm::{Location, Mode, Vm};

const POOL: &str = "java/util/concurrent/ThreadPoolExecutor";

/// Whether a thread is in this method of the pool's.
fn is_in(stack: &Stack, name: &str) -> bool {
    let mut methods = stack.frames.iter().rev().map(|frame| frame.code.method);
    methods.any(|it| it.def.name == name && it.class.name == POOL)
}

impl Vm {
    /// What a call shows of the program. Gives the kind that it has here.
    pub(super) fn learn_from_call(&mut self, call: &Call) -> Kind {
        let (Entry { family, kind }, tag, name) = (call.entry, call.tag, call.code.method.def.name);
        if !matches!(family, Family::Executor | Family::Task) {
            return kind;
        }
        let is_from_program = !self.is_in_atomic_call();
        // A wait that gives up has seen that what it waits for has not happened.
        let waits = matches!(kind, Kind::Waits(_)) || name == "awaitTermination";
        let may_give_up = waits
            && (self.interrupts_happen()
                || self.is_interrupted(self.thread().object)
                || self.timeout_of(call).is_some_and(|nanos| nanos < self.settings.patience));
        // Only a task's own run completes it without a rival.
        let kind = if kind == Kind::Releases && is_from_program { Kind::Probes } else { kind };
        if may_give_up || kind == Kind::Probes {
            self.learn_about(Topic::Probed, tag);
        }
        match kind {
            // Cancelling a task that is done changes nothing. Since it probes, the search also tries it before that.
            Kind::Probes if name == "cancel" && self.argument(call, 1) != 0 && !self.is_done(call.subject) => {
                self.learn_about(Topic::Overlapped, tag)
            }
            // A runner that gives way has seen the other between taking the task and looking whether it is cancelled.
            Kind::Runs if self.peek(call.subject, call.code.method.class, "runner") != 0 => {
                self.learn_about(Topic::Overlapped, tag)
            }
            Kind::Rejects => self.learn_about(Topic::Overlapped, tag),
            Kind::Begins | Kind::Stops if self.has_own_parts(call.subject) => self.learn_about(Topic::Overlapped, tag),
            Kind::Commits if name == "shutdown" && self.has_own_parts(call.subject) => {
                self.learn_about(Topic::Overlapped, tag)
            }
            // What a factory has put round the worker would see the interrupts that only wake it.
            Kind::Begins if self.stack.frames.iter().any(|frame| frame.code.method.class.is_own()) => {
                self.learn_about(Topic::Overlapped, tag);
            }
            Kind::AsksIfStopped if is_from_program => self.learn_about(Topic::SeenStopped, tag),
            Kind::Fetches if !self.knows(Topic::Observed, tag) => {
                // Nothing reads how many tasks each worker has run, which would tell equal states apart.
                let worker = Ref::of(self.register(1));
                let count = self.state.heap.class(worker).field("completedTasks").expect("every supported JDK has it");
                self.write(Location::field(worker, count), Mode::Plain, 0);
            }
            _ => {}
        }
        kind
    }

    /// Whether a call that a pool makes on itself ends the section that it is made in.
    pub(super) fn leaves_gap(&self, call: &Call) -> bool {
        let caller = self.stack.top().code.method.def.name;
        match call.entry.kind {
            Kind::Clears if call.code.method.def.name == "remove" => caller == "cancel",
            Kind::Clears if call.code.method.def.name == "delayedExecute" => true,
            Kind::Clears => self.knows(Topic::SeenStopped, call.tag),
            Kind::Hires if caller == "prestartAllCoreThreads" => true,
            // The arguments are the first task, and whether it is a core worker.
            Kind::Hires => self.argument(call, 1) == 0 && self.argument(call, 2) == 0 && self.is_running(call.subject),
            // An exception has ended the worker.
            Kind::Leaves => self.argument(call, 2) != 0,
            _ => false,
        }
    }

    fn is_done(&self, task: Ref) -> bool {
        let class = self.state.heap.class(task).ancestry().find(|it| it.name == "java/util/concurrent/FutureTask");
        self.peek(task, class.expect("only such tasks have contracts"), "state") != 0
    }

    fn field_of_pool(&self, pool: Ref, name: &str) -> u64 {
        let class = self.state.heap.class(pool).ancestry().find(|it| it.name == POOL);
        self.peek(pool, class.expect("only such pools have contracts"), name)
    }

    /// Whether the program's own code runs where it could see an idle worker's interrupt, or which thread ends the pool.
    fn has_own_parts(&self, pool: Ref) -> bool {
        let declares = |object: Ref, names: &[&str]| {
            let mut own = self.state.heap.class(object).ancestry().filter(|class| class.is_own());
            own.any(|class| class.methods().iter().any(|it| names.contains(&it.def.name)))
        };
        declares(pool, &["terminated"]) || declares(Ref::of(self.field_of_pool(pool, "workQueue")), &["take", "poll"])
    }

    /// Whether a worker's wait has a timeout only while there are more than the core, which depends on when it looks.
    pub(super) fn has_spare_workers(&self, pool: Ref) -> bool {
        let [core, most] = ["corePoolSize", "maximumPoolSize"].map(|name| self.field_of_pool(pool, name) as i32);
        0 < core
            && core < most
            && !self.state.heap.class(pool).extends("java/util/concurrent/ScheduledThreadPoolExecutor")
    }

    /// A pool's run state, above its number of workers.
    fn control_of(&self, pool: Ref) -> i32 {
        let control = Ref::of(self.field_of_pool(pool, "ctl"));
        self.peek(control, self.state.heap.class(control), "value") as i32
    }

    pub(super) fn is_running(&self, pool: Ref) -> bool {
        self.control_of(pool) < 0
    }

    pub(super) fn has_terminated(&self, pool: Ref) -> bool {
        self.control_of(pool) >> 29 == 3
    }

    /// Whether the running thread is in an atomic call on an executor, a queue or a task.
    pub(in crate::vm) fn is_in_call_of_pool(&self) -> bool {
        let family = match self.position_in_calls() {
            Position::Outside => return false,
            Position::InSection => self.step.calls.open.map(|it| it.family),
            Position::BetweenSections(depth) => Some(Entry::of(self.stack.frames[depth].code.contract).family),
        };
        matches!(family, Some(Family::Executor | Family::Queue | Family::Task))
    }

    /// Whether the running thread's pool interrupts a worker that runs no task, which no task will ever notice.
    pub(in crate::vm) fn wakes_idle_worker(&self, thread: Ref) -> bool {
        // One that could take a task now could also be in the middle of it, although a step would hide that.
        let is_idle = || {
            let (threads, id) = (&self.state.threads, self.state.threads.find(thread));
            id.is_some_and(|id| {
                is_in(threads.stack(id), "getTask")
                    && !self.can_run(&threads[id])
                    && !self.may_time_out_now(&threads[id])
            })
        };
        self.is_in_atomic_call()
            && (is_in(&self.stack, "interruptIdleWorkers") || is_in(&self.stack, "interruptWorkers") && is_idle())
    }

    /// Whether the running thread is a worker that waits for a task. Its stack may be in the state.
    pub(in crate::vm) fn is_idle_worker(&self) -> bool {
        self.step.trusts_calls
            && [&self.stack, self.state.threads.stack(self.current)].iter().any(|it| is_in(it, "getTask"))
    }

    /// The current thread's timeout fires while others could run. If it waits for a pool, a worker may have been leaving.
    pub(in crate::vm) fn probe_awaited_pool(&mut self) {
        let stack = self.state.threads.stack(self.current);
        let mut calls = stack.frames.iter().rev().take_while(|frame| frame.code.contract != Contract::CALLBACK);
        let call = calls.find(|frame| frame.code.contract.is_in_table()).map(|frame| self.call_in(stack, frame));
        if let Some((Entry { family: Family::Executor, kind: Kind::Commits }, _, tag)) = call {
            self.learn_about(Topic::Probed, tag);
        }
    }
}
