//! Methods that run as the JDK has them, but whose use by the application makes a verdict depend on an assumption.

use crate::vm::Query;

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    Some(match (class, name) {
        ("java/lang/Class", "getDeclaredMethods" | "getMethods" | "getDeclaredConstructors" | "getConstructors") => {
            |vm, it| {
                if vm.caller().class.is_own() {
                    vm.assume_that("one order of the methods and constructors that reflection lists");
                }
                vm.call_original(it)
            }
        }
        // The JDK holds its loggers weakly, so a collection can take one's settings with it.
        ("java/util/logging/Logger", "addHandler" | "setFilter" | "setLevel" | "setUseParentHandlers") => |vm, it| {
            if vm.caller().class.is_own() {
                vm.note_own_reference();
            }
            vm.call_original(it)
        },
        _ => return None,
    })
}
