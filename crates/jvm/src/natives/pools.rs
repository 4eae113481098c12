//! What the stubs of fork/join pools and exchangers ask of the VM, and the settings of the common pool.

use bogorvm_frontend::program::Origin;

use crate::facts::Feature;
use crate::state::Ref;
use crate::vm::{Action, Arguments, Assumption, Env, Finding, Location, Mode, Outcome, Query};

const SUPPORT: &str = "bogorvm/runtime/PoolSupport";
const POOL: &str = "java/util/concurrent/ForkJoinPool";
const FUTURE: &str = "java/util/concurrent/CompletableFuture";
const PROPERTIES: &str = "java/util/Properties";
const COMMON_PROPERTY: &str = "java.util.concurrent.ForkJoinPool.common.";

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
            if it.object(0) != vm.thread() && vm.caller().class.origin == Origin::Application {
                vm.observe_parking()?;
            }
            vm.call_original(it)
        },
        (PROPERTIES, "put" | "putIfAbsent" | "replace") => set_property,
        (PROPERTIES, "remove") => |vm, it| {
            if is_late_setting(vm, it.object(1)) {
                assume_early_settings(vm);
            }
            vm.call_original(it)
        },
        (PROPERTIES, "putAll") | ("java/lang/System", "setProperties") => |vm, it| {
            if is_pool_made_early(vm) {
                assume_early_settings(vm);
            }
            vm.call_original(it)
        },
        _ => return None,
    })
}

pub fn action(class: &str, name: &str, _: &str) -> Option<Action> {
    ((class, name) == (SUPPORT, "swapOffer")).then_some(swap_offer)
}

fn swap_offer(vm: Env, it: &Arguments) -> Outcome<u64> {
    let exchanger = it.object(0);
    let slot = vm.class_of(exchanger).field("$slot").expect("the patch of Exchanger adds this field");
    let swap = |old| (old == it.word(1)).then(|| it.word(2));
    let (_, _, has_swapped) = vm.access(Location::field(exchanger, slot), Mode::Volatile, true, None, swap)?;
    Ok(u64::from(has_swapped))
}

/// Whether the common pool was made just before the first thread started, although the program needs it only later.
fn is_pool_made_early(vm: &Env) -> bool {
    vm.is_searching() && vm.is_preinitialised(POOL)
}

/// Whether a change of this property might have reached the common pool on a JVM, but comes too late here.
fn is_late_setting(vm: &Env, key: Ref) -> bool {
    is_pool_made_early(vm)
        && !key.is_null()
        && vm.class_of(key).name == "java/lang/String"
        && vm.rust_string(key).starts_with(COMMON_PROPERTY)
}

fn set_property(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    if is_late_setting(vm, it.object(1)) {
        let key = vm.rust_string(it.object(1));
        return Err(vm.unsupported(format!(
            "setting {key} after the first thread has started has no model; set it before that, or with -D"
        )));
    }
    vm.call_original(it)
}

fn assume_early_settings(vm: &mut Env) {
    let words = "the common pool reads its system properties before the first thread starts";
    vm.report(Finding::Assumes(words.to_owned()));
}
