//! Methods that run as the JDK has them, but whose use by the application makes a verdict depend on an assumption.

use crate::vm::{Arguments, Env, Outcome, Query};

/// The starts of the names of the JDK's own system properties.
const JDK_PROPERTIES: [&str; 8] = ["com.sun.", "file.", "java.", "javax.", "jdk.", "line.", "sun.", "user."];

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    Some(match (class, name) {
        ("java/lang/System", "setProperty" | "clearProperty") => |vm, it| set_property(vm, it, 0),
        ("java/util/Properties", "setProperty" | "put" | "putIfAbsent" | "replace" | "remove") => {
            |vm, it| set_property(vm, it, 1)
        }
        ("java/lang/System", "setProperties") => |vm, it| {
            if vm.is_searching() {
                assume_early_caches(vm, "the system properties");
            }
            vm.call_original(it)
        },
        ("java/lang/Class", "getDeclaredMethods" | "getMethods" | "getDeclaredConstructors" | "getConstructors") => {
            |vm, it| {
                if vm.caller().class.is_own() {
                    vm.assume_that("one order of the methods and constructors that reflection lists");
                }
                vm.call_original(it)
            }
        }
        _ => return None,
    })
}

fn set_property(vm: &mut Env, it: &Arguments, key: usize) -> Outcome<u64> {
    if vm.is_searching() && vm.caller().class.is_own() && vm.is_instance(it.object(key), vm.known().string) {
        let name = vm.rust_string(it.object(key));
        if JDK_PROPERTIES.iter().any(|prefix| name.starts_with(prefix)) {
            assume_early_caches(vm, &name);
        }
    }
    vm.call_original(it)
}

/// The JDK's classes are initialised, and its caches filled, before the first thread starts.
fn assume_early_caches(vm: &mut Env, property: &str) {
    vm.assume_that(&format!("the JDK fills its caches before the program changes {property} (set it with -D)"));
}
