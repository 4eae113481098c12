//! Sends the methods of locks, conditions, semaphores and latches to their models.

use super::void;
use crate::classfile::flag;
use crate::program::Origin;
use crate::state::{HoldKind, Ref, Wish};
use crate::vm::{Arguments, Halt, Native, Outcome, Request, Synchroniser, Vm};

const LOCK: &str = "locks/ReentrantLock";
const READ_WRITE: &str = "locks/ReentrantReadWriteLock";
const READ: &str = "locks/ReentrantReadWriteLock$ReadLock";
const WRITE: &str = "locks/ReentrantReadWriteLock$WriteLock";
const SEMAPHORE: &str = "Semaphore";
const LATCH: &str = "CountDownLatch";
const CONDITIONS: [&str; 2] =
    ["locks/AbstractQueuedSynchronizer$ConditionObject", "locks/AbstractQueuedLongSynchronizer$ConditionObject"];

pub fn find(class: &str, name: &str, _: &str) -> Option<Native> {
    /// Runs the model, given the receiver's synchroniser, unless the JDK's own code has to run.
    macro_rules! modelled {
        (|$vm:ident, $it:ident, $sync:ident| $body:expr) => {
            |$vm, $it| match synchroniser($vm, $it)? {
                Some($sync) => $body,
                None => $vm.call_original($it),
            }
        };
    }
    let class = class.strip_prefix("java/util/concurrent/")?;
    Some(match (class, name) {
        (LOCK | READ | WRITE, "lock" | "lockInterruptibly" | "tryLock")
        | (SEMAPHORE, "acquire" | "acquireUninterruptibly" | "tryAcquire")
        | (LATCH, "await") => {
            modelled!(|vm, it, sync| request(vm, it).and_then(|request| vm.acquire(sync, request)).map(u64::from))
        }
        (LOCK | READ | WRITE, "unlock") => modelled!(|vm, it, sync| void(vm.unlock(sync, lock_wish(it)))),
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
            modelled!(|vm, it, sync| vm.is_locked(sync.object).map(u64::from))
        }
        (SEMAPHORE, "release") => modelled!(|vm, it, sync| {
            let permits = permits(vm, it)?;
            match vm.change_count(sync.object, |count| count.checked_add(permits))? {
                true => Ok(0),
                false => Err(vm.throw_new("java/lang/Error", "Maximum permit count exceeded")),
            }
        }),
        (LATCH, "countDown") => {
            modelled!(|vm, it, sync| vm.change_count(sync.object, |count| (count > 0).then(|| count - 1)).map(|_| 0))
        }
        (_, "await" | "awaitNanos" | "awaitUninterruptibly") if CONDITIONS.contains(&class) => {
            modelled!(|vm, it, sync| await_signal(vm, it, sync))
        }
        (_, "signal" | "signalAll") if CONDITIONS.contains(&class) => {
            modelled!(|vm, it, sync| void(vm.signal(it.object(0), sync.object, it.method.def.name == "signalAll")))
        }
        ("locks/AbstractOwnableSynchronizer", "getExclusiveOwnerThread") => owner,
        // These work as they are: they use only the count, which the model keeps where the JDK does, or nothing at all.
        (_, "<init>" | "<clinit>" | "isFair" | "newCondition" | "readLock" | "writeLock")
        | (SEMAPHORE | LATCH, "availablePermits" | "drainPermits" | "reducePermits" | "getCount" | "toString") => {
            return None;
        }
        (LOCK | READ_WRITE | READ | WRITE | SEMAPHORE | LATCH, _) => needs_real_locks,
        (_, "awaitUntil") if CONDITIONS.contains(&class) => needs_real_locks,
        _ => return None,
    })
}

/// The JDK's real locks mostly read their owner only to see if it is the running thread. No other thread can change
/// that answer, so the read is free, although it races with every other owner's writes.
fn owner(vm: &mut Vm, it: &Arguments) -> Outcome<u64> {
    let caller = vm.stack.top().code.method;
    if !vm.reduces()
        || !caller.class.name.starts_with("java/util/concurrent/locks/Reentrant")
        || caller.def.name == "getOwner"
    {
        return vm.call_original(it);
    }
    let me = vm.thread().object.word();
    Ok(if vm.peek(it.object(0), it.method.class, "exclusiveOwnerThread") == me { me } else { 0 })
}

/// Anything else looks at the queues or the owner, which the models keep in their own way.
fn needs_real_locks(vm: &mut Vm, it: &Arguments) -> Outcome<u64> {
    let is_modelled = !it.method.def.has(flag::STATIC) && synchroniser(vm, it)?.is_some();
    if is_modelled { Err(vm.stop(Halt::NeedsRealLocks)) } else { vm.call_original(it) }
}

/// The receiver's `Sync`, if it is modelled. A condition may also belong to a synchroniser of the program's own.
fn synchroniser(vm: &mut Vm, it: &Arguments) -> Outcome<Option<Synchroniser>> {
    if vm.settings.real_locks {
        return Ok(None);
    }
    let holder = it.method.class.fields().iter().find(|field| matches!(field.def.name, "sync" | "this$0"));
    let object = vm.state.heap.load_ref(it.object(0), holder.expect("every supported JDK has this field").offset);
    let name = vm.state.heap.class(object).name;
    if !name.starts_with("java/util/concurrent/") || !name.ends_with("Sync") {
        return Ok(None);
    }
    vm.use_lock_model()?;
    Ok(Some(Synchroniser { object, is_fair: name.ends_with("$FairSync") }))
}

fn lock_wish(it: &Arguments) -> Wish {
    match it.method.class.name {
        name if name.ends_with(READ) => Wish::ReadLock,
        name if name.ends_with(WRITE) => Wish::WriteLock,
        _ => Wish::Lock,
    }
}

fn permits(vm: &mut Vm, it: &Arguments) -> Outcome<i32> {
    match if it.method.def.descriptor.starts_with("(I") { it.int(1) } else { 1 } {
        ..0 => Err(vm.raise("java/lang/IllegalArgumentException", None)),
        permits => Ok(permits),
    }
}

/// The timeout of a method whose last parameters are a number and its `TimeUnit`.
fn timeout(vm: &mut Vm, it: &Arguments) -> Outcome<Option<i64>> {
    if !it.method.def.descriptor.contains("TimeUnit") {
        return Ok(None);
    }
    let last = it.site.arguments.len() - 1;
    let unit: Ref = vm.non_null(it.word(last))?;
    Ok(Some(it.long(last - 1).saturating_mul(vm.peek(unit, vm.state.heap.class(unit), "scale") as i64)))
}

fn request(vm: &mut Vm, it: &Arguments) -> Outcome<Request> {
    let wish = match it.method.class.name {
        name if name.ends_with(SEMAPHORE) => Wish::Permits(permits(vm, it)?),
        name if name.ends_with(LATCH) => Wish::OpenLatch,
        _ => lock_wish(it),
    };
    Ok(match (it.method.def.name, timeout(vm, it)?) {
        ("lock" | "acquireUninterruptibly", _) => Request::patient(wish),
        ("tryLock" | "tryAcquire", None) => Request { nanos: Some(0), barges: true, ..Request::patient(wish) },
        (_, nanos) => Request { nanos, interruptible: true, ..Request::patient(wish) },
    })
}

fn await_signal(vm: &mut Vm, it: &Arguments, sync: Synchroniser) -> Outcome<u64> {
    let name = it.method.def.name;
    let nanos = if name == "awaitNanos" { Some(it.long(1)) } else { timeout(vm, it)? };
    let wish = if vm.state.heap.class(sync.object).name.contains("ReadWrite") { Wish::WriteLock } else { Wish::Lock };
    let left = vm.await_signal(
        it.object(0),
        sync,
        Request { wish, nanos, interruptible: name != "awaitUninterruptibly", barges: false },
    )?;
    match nanos.filter(|_| name == "awaitNanos") {
        Some(asked) => remainder(vm, asked, left.unwrap_or(0)).map(|nanos| nanos as u64),
        None => Ok(u64::from(left.is_some())),
    }
}

/// What `awaitNanos` gives. A short timeout can also run out between the signal and getting the lock back.
fn remainder(vm: &mut Vm, asked: i64, left: i64) -> Outcome<i64> {
    if asked <= 0 {
        return Ok(asked.min(-1));
    }
    // A JVM is on time or late. The JDK's own callers treat both alike.
    let expired: &[i64] = if vm.stack.top().code.method.class.origin == Origin::Jdk { &[0] } else { &[0, -1] };
    let results = match left {
        ..=0 => expired.to_vec(),
        _ if left < vm.settings.patience => [&[left], expired].concat(),
        _ => vec![left],
    };
    Ok(results[vm.choose(results.len() as u32, None)? as usize])
}
