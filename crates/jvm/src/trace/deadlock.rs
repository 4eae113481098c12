//! Who holds what, and who waits for whom.

use bogorvm_report::{Frame, Kind, Report};

use super::{Explainer, by_age};
use crate::state::{Demand, HoldKind, Ref, Status, Thread, ThreadId, Timer};
use crate::vm::Vm;

pub(super) const CAN_RUN: &str = "can run";
const REENTRANT_LOCK: &str = "java/util/concurrent/locks/ReentrantLock";

impl Explainer {
    pub fn deadlock(&mut self, vm: &Vm) -> Report {
        let threads = by_age(vm);
        let cycle = threads.iter().find_map(|&start| cycle_from(vm, start)).unwrap_or_default();
        let is_blocked = |id| is_blocked(vm, id);
        // The JVM's own wait for the other threads is no news.
        let is_stuck = |&id: &ThreadId| {
            let Thread { object, daemon, status, .. } = vm.state().threads[id];
            !(daemon || status == Status::Joining && vm.state().heap.class(object).hidden && is_in_stub(vm, id))
        };
        // An idle daemon, such as a pool's worker, is no part of the story.
        let in_own_code = |id| in_own_code(vm, id);
        let mut stuck: Vec<ThreadId> = threads.iter().copied().filter(is_stuck).collect();
        // A thread that polls or ticks does not wait. If all that keep the program going do so, it is daemons that wait.
        stuck.retain(|&id| is_blocked(id));
        if stuck.is_empty() {
            stuck.extend(threads.iter().filter(|&&id| is_blocked(id) && in_own_code(id)));
        }
        let summary = match (&cycle[..], &stuck[..]) {
            ([], &[only]) | (&[only], _) => format!("deadlock: {} waits for ever", self.thread_name(vm, only)),
            ([], []) => "deadlock: no thread can make progress".to_owned(),
            ([], _) => format!("deadlock: {} threads wait for ever", stuck.len()),
            _ => format!("deadlock: {} threads wait for each other", cycle.len()),
        };
        let rest = threads
            .iter()
            .copied()
            .filter(|id| !cycle.contains(id))
            .filter(|&id| is_blocked(id) && (stuck.contains(&id) || in_own_code(id)) || carrier_matters(vm, id));
        let involved = cycle
            .iter()
            .copied()
            .chain(rest)
            .map(|id| (id, self.activity(vm, id), self.stack(vm.state().threads.stack(id))))
            .collect();
        Report::violation(Kind::Deadlock, summary, self.threads(vm, involved))
    }

    /// The other threads that wait for ever in the program's code, which is often why a timeout has fired.
    pub(super) fn stuck_beside_timeout(&mut self, vm: &Vm) -> Vec<(ThreadId, String, Vec<Frame>)> {
        let is_stuck = |&id: &ThreadId| id != vm.current && is_blocked(vm, id) && in_own_code(vm, id);
        let stuck: Vec<ThreadId> = by_age(vm).into_iter().filter(|id| self.has_timed_out && is_stuck(id)).collect();
        stuck.into_iter().map(|id| (id, self.activity(vm, id), self.stack(vm.state().threads.stack(id)))).collect()
    }

    /// The rest of a sentence that starts with the thread's name.
    pub(super) fn activity(&mut self, vm: &Vm, id: ThreadId) -> String {
        let (thread, stack) = (&vm.state().threads[id], vm.state().threads.stack(id));
        let mut clauses = Vec::new();
        for hold in vm.locks_of(id) {
            let is_own = hold.taken_at.class().is_own();
            let taken =
                if is_own { format!(" (taken at {})", self.frame(hold.taken_at).location()) } else { String::new() };
            let mode = if hold.kind == HoldKind::ReadLock { " for reading" } else { "" };
            let verb = if clauses.is_empty() { "holds " } else { "" };
            clauses.push(format!("{verb}{}{mode}{taken}", self.names.of(vm, hold.monitor)));
        }
        for (lock, mode) in real_locks_of(vm, id) {
            let verb = if clauses.is_empty() { "holds " } else { "" };
            clauses.push(format!("{verb}{}{mode}", self.names.of(vm, outer_lock(vm, lock))));
        }
        if waits_for_carrier(vm).next().is_some() && vm.pinned_threads().any(|pinned| pinned == id) {
            clauses.push("pins its carrier".to_owned());
        }
        let on = self.names.of(vm, thread.on);
        clauses.push(match thread.status {
            _ if vm.can_run(thread) => CAN_RUN.to_owned(),
            _ if waits_for_carrier(vm).any(|starved| starved == id) => self.want_of_carrier(vm),
            Status::Entering if thread.on == thread.object && !in_own_code(vm, id) => {
                "has finished, but cannot end while another thread holds its monitor".to_owned()
            }
            Status::Entering if vm.is_instance(thread.on, vm.known.thread) => format!("waits for the monitor of {on}"),
            _ if let Some(wait) = self.wait_for_task(vm, stack.library_receiver().unwrap_or(thread.on)) => wait,
            Status::Entering => format!("waits for {on}"),
            Status::Notified | Status::Leaving => format!("waits to get {on} back"),
            Status::Joining => format!("waits for {on} to end"),
            Status::Initialising => {
                format!("waits for class {} to be initialised", vm.state().heap.class(thread.on).simple_name())
            }
            Status::Acquiring if self.library_call(vm, id).is_none() => self.demand(vm, id, &on),
            Status::Awaiting if self.library_call(vm, id).is_none() => format!("waits on {on} to be signalled"),
            Status::Sleeping => "sleeps".to_owned(),
            Status::Waiting if self.library_call(vm, id).is_none_or(|call| call.contains(".wait")) => {
                format!("waits on {on} to be notified")
            }
            _ => format!("waits in {}", self.library_call(vm, id).unwrap_or_else(|| "park".to_owned())),
        });
        let initialising =
            stack.frames.iter().map(|frame| frame.code.method).filter(|method| method.def.name == "<clinit>");
        clauses.splice(0..0, initialising.map(|method| format!("initialises {}", method.class.simple_name())));
        let last = clauses.pop().unwrap_or_default();
        if clauses.is_empty() { last } else { format!("{} and {last}", clauses.join(", ")) }
    }

    fn want_of_carrier(&mut self, vm: &Vm) -> String {
        let pinned = by_age(vm).into_iter().filter(|&id| vm.pinned_threads().any(|pinned| pinned == id));
        let mut names: Vec<String> = pinned.map(|id| self.thread_name(vm, id)).collect();
        let last = names.pop().unwrap_or_default();
        if names.is_empty() {
            format!("waits for a carrier, but {last} pins the only one")
        } else {
            format!("waits for a carrier, but {} and {last} pin them all", names.join(", "))
        }
    }

    fn demand(&mut self, vm: &Vm, id: ThreadId, on: &str) -> String {
        let thread = &vm.state().threads[id];
        let count = || vm.count_of(thread.on);
        let demand = match thread.wait.demand {
            Demand::Lock => format!("waits for {on}"),
            Demand::WriteLock => format!("waits for {on} for writing"),
            Demand::ReadLock => format!("waits for {on} for reading"),
            Demand::Permits(wanted) => {
                format!("waits for {} of {on}, which has {}", bogorvm_base::wording::count(wanted, "permit"), count())
            }
            Demand::Call(_) if vm.state().heap.class(thread.on).extends("java/util/concurrent/FutureTask") => {
                format!("waits for {on} to complete")
            }
            Demand::Call(guard) if guard.blocks_at == 0 => format!("waits for an element of {on}, which is empty"),
            Demand::Call(_) => format!("waits for room in {on}, which is full"),
            Demand::OpenLatch => format!("waits for {on} to count down from {}", count()),
        };
        match (vm.abandoner_of(thread.on), queue_head(vm, id)) {
            (Some(ended), _) => format!("{demand}, which {} never released", self.names.of(vm, ended)),
            (_, Some(head)) if vm.state().heap.owner(thread.on).is_none() => {
                format!("{demand}, queued behind {}", self.thread_name(vm, head))
            }
            _ => demand,
        }
    }

    /// The call into the JDK that the thread is inside, such as `queue.take()`.
    fn library_call(&mut self, vm: &Vm, id: ThreadId) -> Option<String> {
        let stack = vm.state().threads.stack(id);
        let own = stack.frames.iter().rposition(|frame| frame.place().class().is_own());
        let Some(own) = own else {
            let outermost = stack
                .frames
                .iter()
                .map(|frame| frame.code.method)
                .find(|method| method.class.races_on_purpose && method.class != vm.known.thread)?;
            return Some(format!(
                "{}, with no task to run",
                outermost.class.name.rsplit('/').next()?.split('$').next()?
            ));
        };
        let called = stack.frames.get(own + 1)?.code.method;
        let receiver = stack.library_receiver().filter(|receiver| *receiver != Ref::NULL);
        Some(format!(
            "{}.{}()",
            receiver.map_or_else(|| called.class.simple_name(), |receiver| self.names.of(vm, receiver)),
            called.def.name
        ))
    }
}

fn is_blocked(vm: &Vm, id: ThreadId) -> bool {
    !vm.can_run(&vm.state().threads[id]) && vm.state().threads[id].timer == Timer::None
}

fn in_own_code(vm: &Vm, id: ThreadId) -> bool {
    vm.state().threads.stack(id).frames.iter().any(|frame| frame.place().class().is_own())
}

fn is_in_stub(vm: &Vm, id: ThreadId) -> bool {
    vm.state().threads.stack(id).frames.iter().all(|frame| frame.place().class().hidden)
}

/// The virtual threads that would go on if they had a carrier.
fn waits_for_carrier(vm: &Vm) -> impl Iterator<Item = ThreadId> {
    let is_starved = |it: &Thread| vm.lacks_carrier(it) && (vm.is_ready_to_run(it) || it.timer != Timer::None);
    vm.state().threads.live().filter(move |(_, thread)| is_starved(thread)).map(|(id, _)| id)
}

/// Whether the thread waits for a carrier, or pins one that another waits for.
fn carrier_matters(vm: &Vm, id: ThreadId) -> bool {
    waits_for_carrier(vm).any(|starved| starved == id || vm.pinned_threads().any(|pinned| pinned == id))
}

/// The thread that has to move before this one can, if there is only one.
pub(super) fn awaited(vm: &Vm, id: ThreadId) -> Option<ThreadId> {
    let thread = &vm.state().threads[id];
    match thread.status {
        Status::Entering | Status::Notified | Status::Leaving | Status::Initialising => {
            vm.state().heap.owner(thread.on)
        }
        Status::Acquiring => {
            let reads =
                |other: &ThreadId| vm.state().threads.stack(*other).held.iter().any(|hold| hold.monitor == thread.on);
            let owner = vm.state().heap.owner(thread.on);
            owner
                .or_else(|| queue_head(vm, id))
                .or_else(|| by_age(vm).into_iter().find(reads))
                .filter(|&other| other != ThreadId::GONE)
        }
        Status::Joining => vm.state().threads.find(thread.on),
        Status::Parked => holder_of_real_lock(vm, vm.wanted_real_lock(id)?).map(|(holder, _)| holder),
        _ => None,
    }
}

/// A holder of one of the JDK's own locks, and the words for its mode. Of the readers, a lock names only the first.
fn holder_of_real_lock(vm: &Vm, lock: Ref) -> Option<(ThreadId, &'static str)> {
    let holder = |(field, mode)| Some((vm.state().threads.find(vm.thread_in_lock(lock, field)?)?, mode));
    [("exclusiveOwnerThread", ""), ("firstReader", " for reading")].into_iter().find_map(holder)
}

/// The JDK's own locks that this thread holds. The VM knows only of those that some thread waits for.
fn real_locks_of(vm: &Vm, id: ThreadId) -> Vec<(Ref, &'static str)> {
    let mut held = Vec::new();
    for lock in by_age(vm).into_iter().filter_map(|waiter| vm.wanted_real_lock(waiter)) {
        let hold = holder_of_real_lock(vm, lock).filter(|&(holder, _)| holder == id).map(|(_, mode)| (lock, mode));
        held.extend(hold.filter(|hold| !held.contains(hold)));
    }
    held
}

/// The lock that a waiter has called and by which the reader knows this synchroniser, else the synchroniser itself.
fn outer_lock(vm: &Vm, sync: Ref) -> Ref {
    let waiters = by_age(vm).into_iter().filter(|&id| vm.wanted_real_lock(id) == Some(sync));
    let mut called = waiters.filter_map(|id| vm.state().threads.stack(id).library_receiver());
    let is_outer = |&it: &Ref| !it.is_null() && vm.state().heap.class(it).extends(REENTRANT_LOCK);
    called.find(is_outer).unwrap_or(sync)
}

/// The thread at the head of the queue that this one is in, if that is another.
fn queue_head(vm: &Vm, id: ThreadId) -> Option<ThreadId> {
    let thread = &vm.state().threads[id];
    let is_head = |other: &Thread| thread.wait.place > 1 && other.on == thread.on && other.wait.place == 1;
    vm.state().threads.live().find(|(_, other)| is_head(other)).map(|(head, _)| head)
}

fn cycle_from(vm: &Vm, start: ThreadId) -> Option<Vec<ThreadId>> {
    let mut cycle = vec![start];
    loop {
        match awaited(vm, cycle[cycle.len() - 1])? {
            next if next == start => return Some(cycle),
            next if cycle.contains(&next) => return None,
            next => cycle.push(next),
        }
    }
}
