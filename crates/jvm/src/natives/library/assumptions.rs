//! Methods that run as the JDK has them, but whose use by the application makes a verdict depend on an assumption.

use crate::vm::Query;

const LOGGER: &str = "java/util/logging/Logger";
const WORDED_BY_JVM: [&str; 4] = [
    "java/lang/ArrayIndexOutOfBoundsException",
    "java/lang/ArrayStoreException",
    "java/lang/ClassCastException",
    "java/lang/LinkageError",
];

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
        // HotSpot has its own code for these, which the specification allows to differ in the last place.
        ("java/lang/Math", "sin" | "cos" | "tan" | "tanh" | "exp" | "log" | "log10" | "pow" | "cbrt") => |vm, it| {
            if vm.is_called_by_application() {
                vm.assume_that("Math's functions round as StrictMath's do");
            }
            vm.call_original(it)
        },
        ("java/lang/Throwable", "getMessage" | "getCause" | "toString") => |vm, it| {
            let class = vm.class_of(it.object(0));
            if WORDED_BY_JVM.iter().any(|name| class.extends(name)) && vm.is_called_by_application() {
                vm.assume_that("failed casts, array accesses and links have other messages and causes than on HotSpot");
            }
            vm.call_original(it)
        },
        // A thread holds its thread locals weakly, and a new one asks only those that are left for its values.
        ("java/lang/InheritableThreadLocal", "<init>") => |vm, it| {
            let mut own = vm.class_of(it.object(0)).ancestry().take_while(|class| class.is_own());
            if own.any(|class| class.method("childValue", "(Ljava/lang/Object;)Ljava/lang/Object;").is_some()) {
                vm.note_own_reference();
            }
            vm.call_original(it)
        },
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
