//! Sends the methods of locks, conditions, semaphores and latches to their models.
//!
//! Each method of these classes is either modelled, listed as working unchanged, or makes the check start again with the
//! JDK's own locks.

use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::program::Origin;

use super::void;
use crate::facts::Feature;
use crate::state::{Demand, HoldKind, Ref};
use crate::vm::arithmetic::int;
use crate::vm::{Action, Arguments, Env, Finding, Halt, Objects, Outcome, Request, Synchroniser, Trap};

const LOCK: &str = "locks/ReentrantLock";
const READ_WRITE: &str = "locks/ReentrantReadWriteLock";
const READ: &str = "locks/ReentrantReadWriteLock$ReadLock";
const WRITE: &str = "locks/ReentrantReadWriteLock$WriteLock";
const SEMAPHORE: &str = "Semaphore";
const LATCH: &str = "CountDownLatch";
const CONDITIONS: [&str; 2] =
    ["locks/AbstractQueuedSynchronizer$ConditionObject", "locks/AbstractQueuedLongSynchronizer$ConditionObject"];

pub fn action(class: &str, name: &str, _: &str) -> Option<Action> {
    /// Runs the model, given the receiver's synchroniser, unless the JDK's own code has to run.
    macro_rules! modelled {
        (|$vm:ident, $it:ident, $sync:ident| $body:expr) => {
            |mut $vm, $it| match synchroniser(&mut $vm, $it)? {
                Some($sync) => $body,
                None => $vm.call_original($it),
            }
        };
    }
    let class = class.strip_prefix("java/util/concurrent/")?;
    Some(match (class, name) {
        (LOCK | READ | WRITE, "lock" | "lockInterruptibly" | "tryLock")
        | (SEMAPHORE, "acquire" | "acquireUninterruptibly" | "tryAcquire")
        | (LATCH, "await") => acquire,
        (LOCK | READ | WRITE, "unlock") => modelled!(|vm, it, sync| void(vm.unlock(sync, lock_demand(it)))),
        (LOCK | WRITE, "isHeldByCurrentThread") | (READ_WRITE, "isWriteLockedByCurrentThread") => {
            modelled!(|vm, it, sync| Ok(u64::from(vm.hold_count(sync.object, HoldKind::Lock) > 0)))
        }
        (LOCK | WRITE, "getHoldCount") | (READ_WRITE, "getWriteHoldCount") => {
            modelled!(|vm, it, sync| Ok(vm.hold_count(sync.object, HoldKind::Lock).into()))
        }
        (READ_WRITE, "getReadHoldCount") => {
            modelled!(|vm, it, sync| Ok(vm.hold_count(sync.object, HoldKind::ReadLock).into()))
        }
        (LOCK, "isLocked") | (READ_WRITE, "isWriteLocked") => {
            modelled!(|vm, it, sync| vm.probe_lock(sync.object).map(u64::from))
        }
        (SEMAPHORE, "release") => modelled!(|vm, it, sync| {
            let permits = permits(&mut vm, it)?;
            match vm.change_count(sync.object, |count| count.checked_add(permits))? {
                (_, true) => Ok(0),
                (mut vm, false) => Err(vm.throw_new("java/lang/Error", "Maximum permit count exceeded")),
            }
        }),
        (SEMAPHORE, "drainPermits") => modelled!(|vm, it, sync| drain_permits(vm, sync)),
        (LATCH, "countDown") => {
            modelled!(|vm, it, sync| vm.change_count(sync.object, |count| (count > 0).then(|| count - 1)).map(|_| 0))
        }
        (_, "awaitNanos") if CONDITIONS.contains(&class) => await_nanos,
        (_, "await" | "awaitUninterruptibly") if CONDITIONS.contains(&class) => {
            modelled!(|vm, it, sync| await_signal(vm, it, sync))
        }
        (_, "signal" | "signalAll") if CONDITIONS.contains(&class) => {
            modelled!(|vm, it, sync| void(vm.signal(it.object(0), sync.object, it.method.def.name == "signalAll")))
        }
        (_, "hasWaiters") if CONDITIONS.contains(&class) => {
            modelled!(|vm, it, sync| vm.count_waiters(it.object(0), sync.object).map(|(_, count)| u64::from(count > 0)))
        }
        (_, "getWaitQueueLength") if CONDITIONS.contains(&class) => {
            modelled!(|vm, it, sync| vm.count_waiters(it.object(0), sync.object).map(|(_, count)| count as u64))
        }
        (_, "getWaitingThreads") if CONDITIONS.contains(&class) => modelled!(|vm, it, sync| {
            // The model keeps no `Thread`s in a queue, so it answers only for one that is empty.
            Err(match vm.count_waiters(it.object(0), sync.object)? {
                (mut vm, 0) => vm.call_stub("Threads", "none", &[]),
                _ => Trap::halt(Halt::NeedsRealLocks),
            })
        }),
        // These only ask the condition.
        (LOCK | READ_WRITE, "hasWaiters" | "getWaitQueueLength" | "getWaitingThreads") | (_, "isOwnedBy") => {
            return None;
        }
        ("locks/AbstractOwnableSynchronizer", "getExclusiveOwnerThread") => owner,
        // These work as they are: they use only the count, which the model keeps where the JDK does, or nothing at all.
        (_, "<init>" | "<clinit>" | "isFair" | "newCondition" | "readLock" | "writeLock")
        | (SEMAPHORE | LATCH, "availablePermits" | "reducePermits" | "getCount" | "toString") => {
            return None;
        }
        (LOCK | READ_WRITE | READ | WRITE | SEMAPHORE | LATCH, _) => needs_real_locks,
        // Only a condition that is not modelled reaches these.
        (_, "canReacquire" | "doSignal" | "enableWait" | "newConditionNode" | "unlinkCancelledWaiters") => return None,
        _ if CONDITIONS.contains(&class) => needs_real_locks,
        _ => return None,
    })
}

fn acquire(mut vm: Env, it: &Arguments) -> Outcome<u64> {
    let Some(sync) = synchroniser(&mut vm, it)? else {
        // An atomic call can hide the wait for a real lock too.
        vm.review_hidden_acquisition();
        return vm.call_original(it);
    };
    request(&mut vm, it).and_then(|request| vm.acquire(sync, request)).map(u64::from)
}

/// Draining a negative count raises it without waking anybody, whereas a modelled waiter goes on as soon as it can. Only
/// one that asks for no permits could then tell.
fn drain_permits(vm: Env, sync: Synchroniser) -> Outcome<u64> {
    let mut drained = 0;
    let (vm, _) = vm.change_count(sync.object, |count| {
        drained = count;
        (count != 0).then_some(0)
    })?;
    if drained < 0 && vm.expects(Feature::ManyPermits) {
        return Err(Trap::halt(Halt::NeedsRealLocks));
    }
    Ok(int(drained))
}

/// The JDK's own callers only ask whether any time is left, but the program can look at how much.
fn await_nanos(mut vm: Env, it: &Arguments) -> Outcome<u64> {
    let sync = synchroniser(&mut vm, it)?;
    if vm.caller().class.origin != Origin::Jdk {
        vm.prepare_choice()?;
        let words =
            "awaitNanos gives only a few of the times that could be left, such as 0 or -1 however late the thread is";
        vm.report(Finding::Assumes(words.to_owned()));
    }
    match sync {
        Some(sync) => await_signal(vm, it, sync),
        None => vm.call_original(it),
    }
}

/// The JDK's real locks mostly read their owner only to see if it is the running thread. No other thread can change
/// that answer, so the read is free, although it races with every other owner's writes.
fn owner(mut vm: Env, it: &Arguments) -> Outcome<u64> {
    let caller = vm.caller();
    if !vm.reduces()
        || !caller.class.name.starts_with("java/util/concurrent/locks/Reentrant")
        || caller.def.name == "getOwner"
    {
        return vm.call_original(it);
    }
    Ok(if vm.owns(it.object(0), it.method.class) { vm.thread().word() } else { 0 })
}

/// Anything else looks at the queues or the owner, which the models keep in their own way.
fn needs_real_locks(mut vm: Env, it: &Arguments) -> Outcome<u64> {
    let is_modelled = !it.method.def.has(flag::STATIC) && synchroniser(&mut vm, it)?.is_some();
    if is_modelled { Err(Trap::halt(Halt::NeedsRealLocks)) } else { vm.call_original(it) }
}

/// The receiver's `Sync`, if it is modelled. A condition may also belong to a synchroniser of the program's own.
fn synchroniser(vm: &mut Objects, it: &Arguments) -> Outcome<Option<Synchroniser>> {
    if vm.settings().real_locks {
        return Ok(None);
    }
    let holder = it.method.class.fields().iter().find(|field| matches!(field.def.name, "sync" | "this$0"));
    let object = Ref::of(vm.constant(
        it.object(0),
        it.method.class,
        holder.expect("every supported JDK has this field").def.name,
    ));
    let name = vm.class_of(object).name;
    if !name.starts_with("java/util/concurrent/") || !name.ends_with("Sync") {
        return Ok(None);
    }
    vm.use_lock_model()?;
    Ok(Some(Synchroniser { object, is_fair: name.ends_with("$FairSync") }))
}

fn lock_demand(it: &Arguments) -> Demand {
    match it.method.class.name {
        name if name.ends_with(READ) => Demand::ReadLock,
        name if name.ends_with(WRITE) => Demand::WriteLock,
        _ => Demand::Lock,
    }
}

fn permits(vm: &mut Objects, it: &Arguments) -> Outcome<i32> {
    match if it.method.def.descriptor.starts_with("(I") { it.int(1) } else { 1 } {
        ..0 => Err(vm.raise("java/lang/IllegalArgumentException", None)),
        permits => Ok(permits),
    }
}

/// The timeout of a method whose last parameters are a number and its `TimeUnit`.
fn timeout(vm: &mut Objects, it: &Arguments) -> Outcome<Option<i64>> {
    if !it.method.def.descriptor.contains("TimeUnit") {
        return Ok(None);
    }
    let last = it.site.arguments.len() - 1;
    let unit: Ref = vm.non_null(it.word(last))?;
    Ok(Some(it.long(last - 1).saturating_mul(vm.constant(unit, vm.class_of(unit), "scale") as i64)))
}

fn request(vm: &mut Objects, it: &Arguments) -> Outcome<Request> {
    let demand = match it.method.class.name {
        name if name.ends_with(SEMAPHORE) => Demand::Permits(permits(vm, it)?),
        name if name.ends_with(LATCH) => Demand::OpenLatch,
        _ => lock_demand(it),
    };
    Ok(match (it.method.def.name, timeout(vm, it)?) {
        ("lock" | "acquireUninterruptibly", _) => Request::patient(demand),
        ("tryLock" | "tryAcquire", None) => Request { nanos: Some(0), barges: true, ..Request::patient(demand) },
        (_, nanos) => Request { nanos, interruptible: true, ..Request::patient(demand) },
    })
}

fn await_signal(mut vm: Env, it: &Arguments, sync: Synchroniser) -> Outcome<u64> {
    let name = it.method.def.name;
    let nanos = if name == "awaitNanos" { Some(it.long(1)) } else { timeout(&mut vm, it)? };
    let demand = if vm.class_of(sync.object).name.contains("ReadWrite") { Demand::WriteLock } else { Demand::Lock };
    let request = Request { demand, nanos, interruptible: name != "awaitUninterruptibly", barges: false };
    match name {
        "awaitNanos" => vm.await_nanos(it.object(0), sync, request).map(|left| left as u64),
        _ => vm.await_signal(it.object(0), sync, request).map(|left| u64::from(left.is_some())),
    }
}
