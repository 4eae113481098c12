//! The end of a thread, and of the program.
//!
//! # Algorithm
//!
//! On HotSpot a thread ends in stages. It runs `Thread.exit`, drops out of the lists of threads, takes its own monitor,
//! becomes `TERMINATED`, stops being alive, and notifies its joiners. After main has ended, a thread called
//! `DestroyJavaVM` waits until only daemons are left, runs the shutdown hooks and halts. Daemons run all the while.
//!
//! Few programs can tell any of that, so a thread's end is one operation, and the last one ends the program, until a
//! feature is learned:
//!
//! | feature | adds |
//! | --- | --- |
//! | `ThreadExit` | the JDK's `Thread.exit` and its groups' lists, the stages up to `TERMINATED`, and `DestroyJavaVM` from main's end on |
//! | `ThreadState` | the monitor, and the stages from `TERMINATED` on |
//! | `ThreadMonitor` and `Liveness`, with interrupts | the same |
//! | `DaemonsSeeExit` | `DestroyJavaVM` from the last thread's end on, which shutdown hooks also bring |
//!
//! Without `DaemonsSeeExit`, whatever a daemon could do after the last thread's end it can also do just before it, since
//! that end is a step of its own. This holds up to its first look at another thread's life, or its first start of a
//! thread that would have kept the program going. So the search reaches that operation, and learns the feature there.
//!
//! # Limits
//!
//! A thread's joiners are notified in the operation that releases its monitor.

use bogorvm_engine::footprint::Resource;
use bogorvm_frontend::program::HEADER_WORDS;

use super::{Halt, Location, Mode, Outcome, Role, Trap, Vm};
use crate::facts::Feature;
use crate::state::{Heap, HoldKind, Kind, Ref, Resume, Status, Thread, Timer};

/// How far a thread has come in starting or ending, where the program can tell. Its `Thread` object keeps this.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Stage {
    /// Also a thread that has not started, or has ended in one operation.
    Running,
    Starting,
    Unlisted,
    Terminated,
    Dead,
}

impl Vm {
    pub(super) fn stage(&self, thread: Ref) -> Stage {
        let all = [Stage::Running, Stage::Starting, Stage::Unlisted, Stage::Terminated, Stage::Dead];
        all[self.read_own_field(thread, self.known.stage) as usize]
    }

    pub(super) fn set_stage(&mut self, thread: Ref, stage: Stage) {
        self.uses(Resource::Life(thread.id()).change());
        self.uses(Resource::Threads.change());
        self.write(Location::field(thread, self.known.stage), Mode::Volatile, stage as u64);
        if stage > Stage::Starting && thread == self.thread().object {
            self.leave_last_view();
        }
    }

    /// A part of an operation that has several gates. When the operation runs again, it skips the parts that are done.
    pub(super) fn reach_stage(&mut self, thread: Ref, stage: Stage) -> Outcome {
        if self.stage(thread) < stage {
            self.gate(Role::Commit, Resource::Life(thread.id()).change())?;
            self.set_stage(thread, stage);
        }
        Ok(())
    }

    /// For `DestroyJavaVM`, which no list shows until main has ended.
    pub(super) fn set_listed(&mut self, thread: Ref, is_listed: bool) -> Outcome {
        self.gate(Role::Commit, Resource::Threads.change())?;
        self.set_stage(thread, if is_listed { Stage::Running } else { Stage::Unlisted });
        Ok(())
    }

    pub(super) fn observe_thread_exit(&mut self) -> Outcome {
        self.observe(Feature::Liveness).and(self.observe(Feature::ThreadExit))
    }

    /// The running thread reads something of a thread that `Thread.exit` clears.
    pub(super) fn observe_exit_of(&mut self, thread: Ref) -> Outcome {
        let is_other = thread != self.thread().object && self.state.heap.has(thread, Heap::SHARED);
        if is_other && self.is_searching() { self.observe_thread_exit() } else { Ok(()) }
    }

    /// The running thread does something that would go differently after the program's last thread has ended.
    pub(super) fn watch_exit(&mut self) -> Outcome {
        if !self.thread().daemon {
            return Ok(());
        }
        self.observe(Feature::Liveness).and(self.observe(Feature::DaemonsSeeExit))
    }

    /// The running thread does something that would go differently after this one has ended.
    pub(super) fn watch_end_of(&mut self, thread: Ref) -> Outcome {
        let may_be_last = self.thread().daemon && self.peek_thread_field(thread, "daemon") == 0;
        if may_be_last { self.watch_exit() } else { Ok(()) }
    }

    /// The oldest of the other threads that keep the program going, or null.
    pub(super) fn other_foreground_thread(&mut self) -> Outcome<Ref> {
        self.gate(Role::Blocking, Resource::Threads.read())?;
        self.acquire_ended_threads();
        let others = self.state.threads.live().filter(|(id, other)| *id != self.current && !other.daemon);
        Ok(others.min_by_key(|(_, other)| other.number).map_or(Ref::NULL, |(_, other)| other.object))
    }

    pub fn end(&mut self) -> Outcome {
        let Thread { object, daemon, number, .. } = *self.thread();
        let others = || self.state.threads.live().filter(|(id, _)| *id != self.current);
        let has_company = others().next().is_some();
        let is_last = !daemon && others().all(|(_, other)| other.daemon);
        let is_watched =
            is_last && self.facts.has(Feature::DaemonsSeeExit) || number == 0 && self.facts.has(Feature::ThreadExit);
        if !self.state.world.shutting_down
            && (is_watched && has_company || is_last && self.is_initialised(self.known.shutdown_hooks)?)
        {
            self.gate(Role::Blocking, Resource::Everything.change())?;
            self.state.world.shutting_down = true;
            return Err(self.call_stub("Threads", "shutDownAfter", Resume::Again, &[object.word()]));
        }
        let takes_monitor = self.joins_by_monitor(object);
        if has_company && self.is_searching() && !self.is_virtual(object) {
            self.pass_stages(object, takes_monitor)?;
        }
        if takes_monitor && !self.holds(object) {
            self.await_monitor(object, Role::Blocking)?;
        } else {
            let cuts_daemons_off = is_last && has_company;
            self.admit(if cuts_daemons_off { Role::Blocking } else { self.release_role(Feature::Liveness) })?;
        }
        if takes_monitor {
            for waiter in self.waiters(object) {
                self.set_status(waiter, Status::Notified, object, Timer::None);
            }
        }
        self.uses(Resource::Life(object.id()).change());
        // Two ends commute, unless one of them makes the other the last.
        let is_one_of_many = self.state.threads.live().filter(|(_, it)| !it.daemon).nth(2).is_some();
        self.uses(match is_last {
            true => Resource::Everything.change(),
            false if is_one_of_many && !self.facts.has(Feature::Liveness) => Resource::Threads.read(),
            false => Resource::Threads.change(),
        });
        self.give_up_locks();
        self.drop_views();
        self.drop_references(object);
        self.stack.frames.clear();
        *self.state.threads.change(self.current) = Thread::default();
        self.state.world.exited = is_last;
        Err(Trap::Pause)
    }

    fn pass_stages(&mut self, thread: Ref, takes_monitor: bool) -> Outcome {
        let shows_exit = self.facts.has(Feature::ThreadExit);
        // Whoever sees that the thread is no longer alive can interrupt a joiner before it is notified.
        let can_overtake = takes_monitor && self.facts.has(Feature::Liveness) && self.interrupts_happen();
        let shows_state = self.facts.has(Feature::ThreadState) || can_overtake;
        if shows_exit {
            self.reach_stage(thread, Stage::Unlisted)?;
        }
        if (shows_exit || shows_state) && takes_monitor && !self.holds(thread) {
            self.await_monitor(thread, Role::Blocking)?;
            self.own(thread);
            self.add_hold(thread, HoldKind::Monitor);
            self.set_stage(thread, Stage::Terminated);
        } else if shows_exit {
            self.reach_stage(thread, Stage::Terminated)?;
        }
        if shows_state { self.reach_stage(thread, Stage::Dead) } else { Ok(()) }
    }

    fn give_up_locks(&mut self) {
        for hold in std::mem::take(&mut self.stack.held) {
            match hold.kind {
                HoldKind::Monitor => {
                    self.uses(Resource::Monitor(hold.monitor.id()).change());
                    self.disown(hold.monitor);
                }
                HoldKind::Lock => self.abandon_lock(hold.monitor),
                HoldKind::ReadLock => {}
            }
        }
    }

    /// Lets go of what `Thread.exit` would have made garbage. No other thread reads these variables if that has not run.
    fn drop_references(&mut self, thread: Ref) {
        for field in self.known.thread_leftovers.into_iter().flatten() {
            self.write(Location::field(thread, field), Mode::Plain, 0);
        }
        // Main and the first thread that it starts have joined their groups before the base, whatever the features.
        let Some((group, members)) = self.known.membership else { return };
        let heap = &mut self.state.heap;
        let field = |object: Ref, offset| Some(heap.load_ref(object, offset)).filter(|value| !value.is_null());
        let Some(list) = field(thread, group.offset).and_then(|group| field(group, members.offset)) else { return };
        if let Some(at) = (HEADER_WORDS..HEADER_WORDS + heap.length(list)).find(|&at| heap.load_ref(list, at) == thread)
        {
            heap.store(list, at, 0, Kind::Reference);
        }
    }

    /// `Runtime.halt`, where `System.exit` ends too.
    pub fn exit_program(&mut self, status: i32, is_failure: bool) -> Outcome {
        self.gate(Role::Blocking, Resource::Everything.change())?;
        self.state.world.exited = true;
        Err(if is_failure { Trap::halt(Halt::Exit(status)) } else { Trap::Pause })
    }
}
