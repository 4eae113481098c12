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
        _ => return None,
    })
}
