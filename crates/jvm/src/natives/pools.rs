//! What the stubs of fork/join pools and exchangers ask of the VM.
//!
//! The model keeps none of the JDK's queues and counters. So each method of a pool that a program can call has a stub, is
//! listed as working unchanged, or is refused.

use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::program::{Method, Origin};

use crate::facts::Feature;
use crate::vm::{Action, Arguments, Assumption, Env, Location, Mode, Outcome, Query};

const SUPPORT: &str = "bogorvm/runtime/PoolSupport";
const POOL: &str = "java/util/concurrent/ForkJoinPool";
const FUTURE: &str = "java/util/concurrent/CompletableFuture";

/// These use only a pool's settings, and methods that have a stub.
const UNCHANGED: [&str; 20] = [
    "<init>",
    "cancelDelayedTasksOnShutdown",
    "commonPool",
    "execute",
    "getAsyncMode",
    "getDelayedTaskCount",
    "getFactory",
    "getUncaughtExceptionHandler",
    "invoke",
    "invokeAll",
    "invokeAllUninterruptibly",
    "invokeAny",
    "managedBlock",
    "newTaskFor",
    "schedule",
    "scheduleAtFixedRate",
    "scheduleWithFixedDelay",
    "setParallelism",
    "submit",
    "submitWithTimeout",
];

/// How far below a pool's stubs the frame of their caller can be.
const FRAMES_OF_STUBS: usize = 5;

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    Some(match (class, name) {
        (SUPPORT, "parks") => |vm, _| Ok(u64::from(vm.expects(Feature::Parks))),
        (SUPPORT, "watchesLives") => |vm, _| Ok(u64::from(vm.expects(Feature::Liveness))),
        (SUPPORT, "watchesStates") => |vm, _| Ok(u64::from(vm.expects(Feature::ThreadState))),
        (SUPPORT, "isCalledByFuture") => {
            |vm, _| Ok(u64::from(vm.callers().take(FRAMES_OF_STUBS).any(|caller| caller.name == FUTURE)))
        }
        // With more processors, this task would queue for the common pool instead of getting a thread.
        ("java/util/concurrent/CompletableFuture$ThreadPerTaskExecutor", "execute") => |vm, it| {
            vm.assume(Assumption::FewProcessors);
            vm.call_original(it)
        },
        // A modelled wait does not park, and so has no blocker.
        ("java/util/concurrent/locks/LockSupport", "getBlocker") => |vm, it| {
            if it.object(0) != vm.thread() && vm.is_called_from_class_path() {
                vm.observe_parking()?;
                if vm.expects(Feature::VirtualThreads) {
                    vm.assume_that("a thread that joins a virtual thread has no blocker");
                }
            }
            vm.call_original(it)
        },
        // Nor does it clear the one that the thread had.
        ("java/util/concurrent/locks/LockSupport", "setCurrentBlocker") => |vm, it| {
            if vm.caller().class.origin == Origin::Application {
                vm.observe_parking()?;
            }
            vm.call_original(it)
        },
        _ => return None,
    })
}

/// Refuses a method that the model does not know, such as one of a newer JDK.
pub fn refusal(method: &Method) -> Option<Query> {
    let is_unknown = method.class.name == POOL
        && (method.def.has(flag::PUBLIC) || method.def.has(flag::PROTECTED))
        && !method.def.has(flag::INJECTED)
        && !UNCHANGED.contains(&method.def.name);
    is_unknown.then_some(|vm, it| {
        if vm.settings().real_pools {
            return vm.call_original(it);
        }
        Err(vm.unsupported(format!("{} has no model; try --real-pools", it.method)))
    })
}

pub fn action(class: &str, name: &str, _: &str) -> Option<Action> {
    Some(match (class, name) {
        (SUPPORT, "takeOrOffer") => |vm, it| change_slot(vm, it, |old| Some(if old == 0 { it.word(1) } else { 0 })),
        (SUPPORT, "withdraw") => |vm, it| {
            let old = change_slot(vm, it, |old| (old == it.word(1)).then_some(0))?;
            Ok(u64::from(old == it.word(1)))
        },
        _ => return None,
    })
}

/// Changes an exchanger's slot in one operation, and gives what was there.
fn change_slot(vm: Env, it: &Arguments, change: impl Fn(u64) -> Option<u64>) -> Outcome<u64> {
    let exchanger = it.object(0);
    let slot = vm.class_of(exchanger).field("$slot").expect("the patch of Exchanger adds this field");
    let (_, old, _) = vm.access(Location::field(exchanger, slot), Mode::Volatile, true, false, None, change)?;
    Ok(old)
}
