//! Native libraries, none of which loads. A library that has a way to do without one takes that way.

use bogorvm_frontend::program::Origin;
use bogorvm_frontend::program::code::Place;

use crate::natives::{NOTHING, class_argument, string_argument};
use crate::vm::{Arguments, Env, Outcome, Query};

const LINK_ERROR: &str = "java/lang/UnsatisfiedLinkError";

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    Some(match (class, name) {
        ("java/lang/Runtime", "load0" | "loadLibrary0") => load,
        // Each of the JDK's natives is modelled or refused when it is called.
        ("jdk/internal/loader/BootLoader", "loadLibrary") => NOTHING,
        _ => return None,
    })
}

fn load(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let name = string_argument(vm, it, 2)?;
    if !it.object(1).is_null() && class_argument(vm, it, 1)?.origin == Origin::Jdk {
        return Ok(0);
    }
    // `Threads.fail` knows the error by these last words.
    let reason = format!("the program loads the native library {name}, and native code has no model");
    // A program that cannot do without the library is not at fault, and must not be reported as failing.
    if !vm.visible_places().any(expects_failure) {
        return Err(vm.unsupported(reason));
    }
    vm.assume_that(&format!("loading the native library {name} fails with UnsatisfiedLinkError"));
    Err(vm.throw_new(LINK_ERROR, &reason))
}

fn expects_failure(place: Place) -> bool {
    let takes = [LINK_ERROR, "java/lang/LinkageError", "java/lang/Error", "java/lang/Throwable"];
    place.class().is_own() && place.code.catches_at(place.pc).any(|catch| takes.contains(&catch.class.name))
}
