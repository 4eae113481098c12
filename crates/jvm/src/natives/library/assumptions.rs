//! Methods that run as the JDK has them, but whose use by the application makes a verdict depend on an assumption.

use crate::vm::Query;

const LOGGER: &str = "java/util/logging/Logger";

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    Some(match (class, name) {
        ("java/lang/Class", "getDeclaredMethods" | "getMethods" | "getDeclaredConstructors" | "getConstructors") => {
            |vm, it| {
                if vm.is_called_by_application() {
                    vm.assume_that("one order of the methods and constructors that reflection lists");
                }
                vm.call_original(it)
            }
        }
        // The JDK holds its loggers weakly, so a collection can take one's settings with it.
        (
            LOGGER,
            "addHandler"
            | "setFilter"
            | "setLevel"
            | "setUseParentHandlers"
            | "setParent"
            | "setResourceBundle"
            | "getParent",
        )
        | ("java/util/logging/LogManager", "getLogger" | "getLoggerNames") => |vm, it| {
            if vm.is_called_by_application() {
                vm.note_own_reference();
            }
            vm.call_original(it)
        },
        // The shutdown hook that resets all loggers is left out for as long as no handler has anything to close.
        (LOGGER, "getHandlers" | "getLevel" | "isLoggable") => |vm, it| {
            if vm.is_daemon() && vm.is_called_by_application() {
                vm.assume_that("daemons do not see the loggers being reset when the program ends");
            }
            vm.call_original(it)
        },
        _ => return None,
    })
}
