//! The carriers of virtual threads, as far as pinning can use them up.
//!
//! # Algorithm
//!
//! Each virtual thread is a thread of the state, and the carriers are only counted. One that blocks or yields gives up its
//! carrier, unless it is *pinned*: it runs a class initialiser or a stack walk, or before Java 24 it holds or enters a
//! monitor. One that has no carrier cannot move while pinned threads have them all. Before Java 24, `Object.wait` pins
//! too, but the scheduler makes up for it, if only with as many spare carriers as keep `minRunnable` of them free to run.
//!
//! For example, with one carrier, A sleeps while it holds a `ReentrantLock`, and B asks for that lock inside
//! `synchronized`. B is pinned, so A never wakes.
//!
//! All this applies only with the feature `Carriers`, under which a thread blocks exactly when it would on a JVM. The
//! locks are then the JDK's own, since a waiter that has no carrier holds up those that queue behind it. The feature is
//! learned in a state where pinned threads that wait have all the carriers and another virtual thread lives. A step can
//! hide a wait for a lock, so it is also learned when a pinned thread asks for one and there are more virtual threads than
//! carriers.
//!
//! # Limits
//!
//! A thread that runs and is not pinned is not counted. So more of them run side by side than there are carriers, as they
//! would on a larger machine, and one that spins starves no other.

use bogorvm_base::wording::count;
use bogorvm_engine::footprint::Resource;

use super::{Finding, Outcome, Role, Trap, Vm};
use crate::facts::{Fact, Feature};
use crate::state::{HoldKind, Ref, Stack, Status, Thread, ThreadId, Timer};

pub const SPINS_FREELY: &str = "a virtual thread that spins does not keep the others from its carrier";

const FIRST_RELEASE_THAT_UNMOUNTS_IN_MONITORS: u32 = 24;

/// What a thread has to do with the carriers.
#[derive(Clone, Copy, PartialEq)]
enum Mount {
    /// A platform thread, or a virtual one that runs and is not pinned.
    Uncounted,
    Unmounted,
    Pinned,
    /// Pinned in `Object.wait`.
    Compensated,
}

/// The scheduler's settings, which the stub `Scheduler` packs into a field of each virtual thread.
struct Scheduler {
    parallelism: usize,
    max_pool_size: usize,
    min_runnable: usize,
}

impl Vm {
    fn scheduler_of(&self, thread: Ref) -> Scheduler {
        let setting =
            |index: u32| usize::from((self.read_own_field(thread, self.known.scheduler) >> (16 * index)) as u16);
        Scheduler { parallelism: setting(0), max_pool_size: setting(1), min_runnable: setting(2) }
    }

    fn virtual_threads(&self) -> impl Iterator<Item = (ThreadId, &Thread)> {
        self.state.threads.live().filter(|(_, thread)| thread.daemon && self.is_virtual(thread.object))
    }

    #[inline]
    pub(super) fn needs_carriers(&self, thread: Ref) -> bool {
        self.facts.has(Feature::Carriers) && self.is_virtual(thread)
    }

    fn monitors_pin(&self) -> bool {
        self.linker.jdk.version() < FIRST_RELEASE_THAT_UNMOUNTS_IN_MONITORS
    }

    /// A model's own monitor stands for code of the JDK that takes none.
    fn is_model(&self, monitor: Ref) -> bool {
        let class = self.state.heap.class(monitor);
        class.name.starts_with("bogorvm/runtime/") && !class.has_modelled_monitor
    }

    pub(super) fn cannot_unmount(&self, stack: &Stack) -> bool {
        let mut monitors = stack.held.iter().filter(|hold| hold.kind == HoldKind::Monitor);
        // HotSpot calls these from native code.
        let mut methods = stack.frames.iter().map(|frame| frame.code.method);
        self.monitors_pin() && monitors.any(|hold| !self.is_model(hold.monitor))
            || methods.any(|method| method.def.name == "<clinit>" || method.class.name == "java/lang/StackWalker")
    }

    /// For a virtual thread.
    fn mount(&self, id: ThreadId) -> Mount {
        let Thread { status, on, .. } = self.state.threads[id];
        // The table has an empty stack in place of the one that is running.
        let stack = Some(self.state.threads.stack(id)).filter(|stack| !stack.frames.is_empty()).unwrap_or(&self.stack);
        match status {
            Status::Initialising => Mount::Pinned,
            Status::Entering if self.monitors_pin() && !self.is_model(on) => Mount::Pinned,
            Status::Waiting | Status::Notified | Status::Leaving if self.monitors_pin() && !self.is_model(on) => {
                Mount::Compensated
            }
            // A platform thread is joined by waiting on its monitor.
            Status::Joining if self.monitors_pin() && !self.is_virtual(on) => Mount::Compensated,
            _ if self.cannot_unmount(stack) => Mount::Pinned,
            Status::Runnable => Mount::Uncounted,
            Status::Entering if self.is_model(on) => Mount::Uncounted,
            _ => Mount::Unmounted,
        }
    }

    /// The virtual threads that keep their carriers.
    pub fn pinned_threads(&self) -> impl Iterator<Item = ThreadId> {
        let ids = self.virtual_threads().map(|(id, _)| id);
        ids.filter(|&id| matches!(self.mount(id), Mount::Pinned | Mount::Compensated))
    }

    /// Whether these pinned threads can leave no carrier for another.
    fn have_all_carriers(&self, pinned: impl Iterator<Item = ThreadId>) -> bool {
        let (mut all, mut compensated, mut any) = (0, 0, None);
        for id in pinned {
            all += 1;
            compensated += usize::from(self.mount(id) == Mount::Compensated);
            any = Some(self.state.threads[id].object);
        }
        any.map(|thread| self.scheduler_of(thread)).is_some_and(|scheduler| {
            let Scheduler { parallelism, max_pool_size, min_runnable } = scheduler;
            let active = parallelism.saturating_sub(compensated).max(min_runnable.clamp(1, parallelism));
            all >= max_pool_size || all - compensated >= active
        })
    }

    /// Whether the thread cannot move, whatever else it waits for.
    #[inline(always)]
    pub fn lacks_carrier(&self, thread: &Thread) -> bool {
        self.needs_carriers(thread.object) && self.is_starved(thread.object)
    }

    #[cold]
    fn is_starved(&self, thread: Ref) -> bool {
        self.state.threads.find(thread).is_some_and(|id| self.mount(id) == Mount::Unmounted)
            && self.have_all_carriers(self.pinned_threads())
    }

    /// Whether a pinned thread waits for more than another virtual thread's leaving a monitor.
    fn stays_pinned(&self, id: ThreadId) -> bool {
        let thread = &self.state.threads[id];
        let is_running = |owner: ThreadId| {
            self.is_virtual(self.state.threads[owner].object) && self.is_ready_to_run(&self.state.threads[owner])
        };
        let wants_lock = matches!(thread.status, Status::Entering | Status::Initialising);
        !(self.is_ready_to_run(thread) || wants_lock && self.state.heap.owner(thread.on).is_some_and(is_running))
    }

    /// Call after each step of a program that has virtual threads.
    pub(super) fn review_carriers(&mut self) {
        let waiting: Vec<ThreadId> = self.pinned_threads().filter(|&id| self.stays_pinned(id)).collect();
        let Some(&first) = waiting.first() else { return };
        self.assume_carriers_of(self.state.threads[first].object);
        if self.virtual_threads().count() > waiting.len() && self.have_all_carriers(waiting.into_iter()) {
            self.learn_carriers();
        }
    }

    /// The running thread is at an operation that could block, where the state may never show that it does.
    #[inline]
    pub(super) fn review_hidden_wait(&mut self, status: Status) {
        if !self.facts.has(Feature::VirtualThreads) || !self.is_searching() {
            return;
        }
        let me = self.thread().object;
        // A monitor that pins is never held by a thread that has no carrier.
        let may_hide = status == Status::Acquiring || status == Status::Entering && !self.monitors_pin();
        if may_hide && self.is_virtual(me) && self.cannot_unmount(&self.stack) {
            self.review_pinning_of(me);
        }
    }

    fn review_pinning_of(&mut self, thread: Ref) {
        self.assume_carriers_of(thread);
        if self.virtual_threads().count() > self.scheduler_of(thread).parallelism {
            self.learn_carriers();
        }
    }

    fn learn_carriers(&mut self) {
        for feature in [Feature::Carriers, Feature::Parks] {
            self.learn(Fact::Uses(feature));
        }
    }

    fn assume_carriers_of(&mut self, thread: Ref) {
        let carriers = count(self.scheduler_of(thread).parallelism, "carrier");
        self.findings.add(Finding::Assumes(format!(
            "virtual threads, which can be pinned here, have {carriers} \
             (--processors, -Djdk.virtualThreadScheduler.parallelism)"
        )));
    }

    /// `Thread.yield`, which matters only if it gives up a carrier.
    pub(super) fn yield_carrier(&mut self) -> Outcome {
        let me = self.thread().object;
        if !self.facts.has(Feature::VirtualThreads) || !self.is_searching() || !self.is_virtual(me) {
            return Ok(());
        }
        if self.thread().status == Status::Woken {
            self.set_status(self.current, Status::Runnable, Ref::NULL, Timer::None);
        } else if self.cannot_unmount(&self.stack) {
            self.review_pinning_of(me);
        } else if self.facts.has(Feature::Carriers) {
            self.gate(Role::Commit, Resource::Everything.change())?;
            self.set_status(self.current, Status::Woken, Ref::NULL, Timer::None);
            return Err(Trap::Pause);
        }
        Ok(())
    }
}
