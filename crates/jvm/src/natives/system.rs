//! The world outside the program: the clock, the console and the machine.

use super::{NOTHING, TRUE, VM, string_argument, void};
use crate::facts::Feature;
use crate::state::Ref;
use crate::vm::{Action, Env, Finding, Outcome, Query};

/// When every run starts: 2024-01-01 00:00 UTC.
pub const EPOCH_MILLIS: i64 = 1_704_067_200_000;
pub const JAVA_HOME: &str = "/jdk";
/// The size that the program sees. Its use is not counted, as that would tell equal states apart.
const HEAP_BYTES: u64 = 1 << 30;
const UNUSED_HEAP: &str = "the heap has 1 GiB, and is never reported as used";
const NO_ENVIRONMENT: &str = "no environment variable is set";
const STANDARD_OUTPUT: i32 = 1;

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    Some(match (class, name) {
        ("java/lang/Runtime", "maxMemory" | "totalMemory" | "freeMemory") => {
            |vm, _| fixed(vm, UNUSED_HEAP).map(|()| HEAP_BYTES)
        }
        ("java/lang/ProcessEnvironment", "environ") => |vm, _| vm.array_from("[[B", &[]).map(Ref::word),
        ("java/lang/ProcessEnvironment", "environment") => |vm, it| {
            vm.assume_that(NO_ENVIRONMENT);
            vm.call_original(it)
        },
        ("java/lang/System", "getenv") => |vm, it| fixed(vm, NO_ENVIRONMENT).and_then(|()| vm.call_original(it)),
        ("java/lang/System", "mapLibraryName") => {
            |vm, it| string_argument(vm, it, 0).map(|name| vm.new_string(&format!("lib{name}.so")).word())
        }
        ("java/lang/System", "console") => |vm, _| fixed(vm, "there is no terminal").map(|()| 0),
        (VM, "locksConsole") => |vm, _| Ok(u64::from(vm.expects(Feature::ConsoleMonitor))),

        // Only the three standard descriptors ask for these, and nothing reads or writes through them.
        ("java/io/FileDescriptor", "getHandle") => |_, _| Ok(u64::MAX),
        ("java/io/FileDescriptor", "getAppend") => NOTHING,
        // There are no signals, class archives, security managers or JIT here.
        ("java/lang/Terminator", "setup") | ("jdk/internal/misc/VM", "initialize" | "initializeOSEnvironment") => {
            NOTHING
        }
        (
            "jdk/internal/misc/CDS",
            "isDumpingClassList0" | "isDumpingArchive0" | "isSharingEnabled0" | "getCDSConfigStatus",
        ) => NOTHING,
        ("jdk/internal/misc/CDS", "initializeFromArchive") => NOTHING,
        ("java/security/AccessController", "getStackAccessControlContext" | "getInheritedAccessControlContext") => {
            NOTHING
        }
        ("java/security/AccessController", "ensureMaterializedForStackWalk" | "getProtectionDomain") => NOTHING,
        ("java/util/concurrent/atomic/AtomicLong", "VMSupportsCS8") => TRUE,
        _ => return None,
    })
}

pub fn action(class: &str, name: &str, _: &str) -> Option<Action> {
    Some(match (class, name) {
        ("java/lang/System", "nanoTime") => |vm, _| vm.nano_time().map(|nanos| nanos as u64),
        ("java/lang/System", "currentTimeMillis") => {
            |vm, _| vm.read_clock().map(|nanos| (EPOCH_MILLIS + nanos / 1_000_000) as u64)
        }
        ("jdk/internal/misc/VM", "getNanoTimeAdjustment") => |vm, it| {
            let seconds = (EPOCH_MILLIS / 1000).saturating_sub(it.long(0));
            let nanos = vm.read_clock()?;
            // The JDK asks again with a nearer offset when it gets -1.
            Ok(if seconds.unsigned_abs() >> 32 == 0 { (seconds * 1_000_000_000 + nanos) as u64 } else { u64::MAX })
        },
        (VM, "print") => |vm, it| {
            let text = vm.rust_string(it.object(1));
            void(vm.print(it.int(0) == STANDARD_OUTPUT, text.as_bytes()))
        },
        (VM, "write") => |vm, it| {
            let bytes = vm.bytes(it.object(1)).to_vec();
            void(vm.print(it.int(0) == STANDARD_OUTPUT, &bytes))
        },
        _ => return None,
    })
}

/// Lists an answer that a real machine could give otherwise, if the application is the one that asks.
fn fixed(vm: &mut Env, words: &str) -> Outcome {
    if vm.is_called_from_class_path() {
        vm.report(Finding::Assumes(words.to_owned()));
    }
    Ok(())
}
