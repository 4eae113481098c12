//! What the JDK asks of a JVM, and the library methods that the checker runs as single operations.
//!
//! A native may replace any JDK method. It passes at most one gate, before it has any effect, because a step that ends
//! there runs it again. A JDK native that is not listed ends the check as `unsupported`.

mod arrays;
mod cells;
mod classes;
mod library;
mod locks;
mod math;
mod objects;
mod reflection;
pub mod stack_traces;
mod system;
mod threads;
mod unsafe_access;
mod var_handles;
mod verify;

use crate::program::{Class, Method};
use crate::vm::{Arguments, Native, Outcome, Vm};

pub fn find(method: &Method) -> Option<Native> {
    let areas = [
        objects::find,
        arrays::find,
        classes::find,
        threads::find,
        system::find,
        stack_traces::find,
        locks::find,
        math::find,
        reflection::find,
        library::find,
        unsafe_access::find,
        var_handles::find,
        verify::find,
    ];
    if method.model().is_some() && method.class.name == "java/util/concurrent/FutureTask" {
        return Some(|vm, it| if vm.settings.test.is_some() { vm.call_model(it) } else { vm.call_original(it) });
    } else if method.model().is_some() {
        return Some(|vm, it| if vm.settings.real_pools { vm.call_original(it) } else { vm.call_model(it) });
    }
    let (class, name, descriptor) = (method.class.name, method.def.name, method.def.descriptor);
    // These only prepare JNI for the class's other natives.
    let is_jni_setup = matches!(name, "registerNatives" | "initIDs");
    areas
        .iter()
        .find_map(|find| find(class, name, descriptor))
        .or(is_jni_setup.then_some(NOTHING))
        .or_else(|| reflection::refusals::find(method))
}

/// The class of the natives that only stubs call.
const VM: &str = "bogorvm/runtime/VM";
const UNSAFE: &str = "jdk/internal/misc/Unsafe";

/// Has no effect, and gives zero, false or null.
const NOTHING: Native = |_, _| Ok(0);
const TRUE: Native = |_, _| Ok(1);

fn void(outcome: Outcome) -> Outcome<u64> {
    outcome.map(|()| 0)
}

/// The class that a `java.lang.Class` argument stands for.
fn class_argument(vm: &mut Vm, arguments: &Arguments, index: usize) -> Outcome<&'static Class> {
    let mirror = vm.non_null(arguments.word(index))?;
    vm.mirrored(mirror).ok_or_else(|| vm.unsupported("a Class object that stands for no class"))
}

fn string_argument(vm: &mut Vm, arguments: &Arguments, index: usize) -> Outcome<String> {
    vm.non_null(arguments.word(index)).map(|string| vm.rust_string(string))
}

/// The mirror of a class, or null.
fn mirror_word(vm: &mut Vm, class: Option<&'static Class>) -> Outcome<u64> {
    class.map_or(Ok(0), |class| vm.mirror(class).map(|mirror| mirror.word()))
}
