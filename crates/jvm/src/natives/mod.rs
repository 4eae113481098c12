//! What the JDK asks of a JVM, and the library methods that the checker runs as single operations.
//!
//! A native may replace any JDK method. Each area has up to two tables: `find` for queries, which no other thread can
//! notice, and `action` for natives that act once; see [`Env`]. A JDK native that is not listed ends the check as
//! `unsupported`.

mod arrays;
mod atomics;
mod classes;
mod histories;
mod library;
mod locks;
mod math;
mod objects;
mod pools;
mod properties;
mod reflection;
mod stack_traces;
mod system;
mod threads;
mod unsafe_access;
mod var_handles;
mod verify;

use bogorvm_frontend::program::{Class, Method};

use crate::vm::{Arguments, Native, Objects, Outcome, Query};

pub fn has_native(method: &Method) -> bool {
    find(method).is_some()
}

pub fn find(method: &Method) -> Option<Native> {
    let actions = [
        objects::action,
        arrays::action,
        classes::action,
        threads::action,
        system::action,
        stack_traces::action,
        locks::action,
        pools::action,
        reflection::action,
        library::action,
        unsafe_access::action,
        var_handles::action,
        verify::action,
        histories::action,
    ];
    let queries = [
        objects::find,
        arrays::find,
        classes::find,
        threads::find,
        system::find,
        stack_traces::find,
        math::find,
        pools::find,
        properties::find,
        reflection::find,
        library::find,
        unsafe_access::find,
        var_handles::find,
    ];
    let (class, name, descriptor) = (method.class.name, method.def.name, method.def.descriptor);
    // These only prepare JNI for the class's other natives.
    let is_jni_setup = matches!(name, "registerNatives" | "initIDs");
    let query = || {
        let listed = queries.iter().find_map(|find| find(class, name, descriptor));
        listed
            .or(is_jni_setup.then_some(NOTHING))
            .or_else(|| reflection::refusals::find(method))
            .or_else(|| pools::refusal(method))
    };
    let action = || actions.iter().find_map(|find| find(class, name, descriptor)).map(Native::Action);
    model_stub(method).map(Native::Query).or_else(action).or_else(|| query().map(Native::Query))
}

/// Chooses between a JDK method and the stub that stands beside it.
fn model_stub(method: &Method) -> Option<Query> {
    method.model_stub()?;
    let is_for_tests = method.class.is_test_library
        || matches!(
            method.class.name,
            "java/util/concurrent/FutureTask" | "java/util/concurrent/ThreadPoolExecutor$Worker"
        );
    Some(match is_for_tests {
        true => |vm, it| if vm.settings().is_test { vm.call_model_stub(it) } else { vm.call_original(it) },
        false => |vm, it| if vm.settings().real_pools { vm.call_original(it) } else { vm.call_model_stub(it) },
    })
}

/// The class of the natives that only stubs call.
const VM: &str = "bogorvm/runtime/VM";
const UNSAFE: &str = "jdk/internal/misc/Unsafe";

/// Has no effect, and gives zero, false or null.
const NOTHING: Query = |_, _| Ok(0);
const TRUE: Query = |_, _| Ok(1);

fn void(outcome: Outcome) -> Outcome<u64> {
    outcome.map(|()| 0)
}

/// The class that a `java.lang.Class` argument stands for.
fn class_argument(vm: &mut Objects, arguments: &Arguments, index: usize) -> Outcome<&'static Class> {
    let mirror = vm.non_null(arguments.word(index))?;
    vm.mirrored(mirror).ok_or_else(|| vm.unsupported("a Class object that stands for no class"))
}

fn string_argument(vm: &mut Objects, arguments: &Arguments, index: usize) -> Outcome<String> {
    vm.non_null(arguments.word(index)).map(|string| vm.rust_string(string))
}

/// The mirror of a class, or null.
fn mirror_word(vm: &mut Objects, class: Option<&'static Class>) -> Outcome<u64> {
    class.map_or(Ok(0), |class| vm.mirror(class).map(|mirror| mirror.word()))
}
