//! The rest of the host, which has no model. Reaching it ends the check, so the program cannot catch that and go on.

use super::LIBRARY;
use crate::natives::{NOTHING, TRUE};
use crate::vm::{Arguments, Env, Finding, Outcome, Query};

const SECURITY_MANAGER: &str = "the program installs a security manager, which has no model";

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    macro_rules! refuse {
        ($reason:literal) => {
            |vm, _| Err(vm.unsupported(concat!("the program ", $reason)))
        };
    }
    Some(match (class, name) {
        (LIBRARY, "refuseStandardInput") => {
            refuse!("reads standard input, which has no model; give it a stream in memory with System.setIn")
        }

        ("java/net/Socket" | "java/net/ServerSocket" | "java/net/DatagramSocket", "<init>")
        | ("java/net/DatagramSocket", "createDelegate")
        | (
            "java/nio/channels/spi/SelectorProvider" | "java/nio/channels/spi/AsynchronousChannelProvider",
            "provider",
        ) => {
            refuse!("opens a socket or selector, and the network has no model; use a transport in memory, or a fake")
        }
        ("jdk/internal/net/http/HttpClientImpl", "create")
        | (
            "sun/net/www/protocol/http/Handler"
            | "sun/net/www/protocol/https/Handler"
            | "sun/net/www/protocol/ftp/Handler",
            "openConnection",
        ) => refuse!("opens a connection, and the network has no model; put a fake in place of the client"),
        // The overloads differ between releases, but each takes the name first.
        ("java/net/InetAddress", "getAllByName0") => |vm, it| Err(vm.call_stub("Hosts", "lookUp", &[it.word(0)])),
        ("java/net/InetAddress", "getHostFromNameService") => {
            |vm, it| Err(vm.call_stub("Hosts", "nameOf", &[it.word(0)]))
        }
        ("java/net/InetAddress", "isReachable") => refuse!("tries to reach a host, and the network has no model"),
        // Enough to make addresses from their numbers.
        (
            "java/net/InetAddress" | "java/net/Inet4Address" | "java/net/Inet6Address" | "java/net/NetworkInterface",
            "init",
        ) => NOTHING,
        ("java/net/InetAddress", "isIPv4Available") => TRUE,
        ("java/net/InetAddress" | "java/net/InetAddressImplFactory", "isIPv6Supported") => NOTHING,

        ("java/lang/ProcessBuilder", "start") => start_process,
        // Later releases refuse it themselves, unless a property allows it.
        ("java/lang/System", "setSecurityManager") => |vm, it| match vm.linker().jdk.version() {
            17 if it.object(0).is_null() => Ok(0),
            17 => Err(vm.unsupported(SECURITY_MANAGER)),
            _ => vm.call_original(it),
        },
        ("java/lang/System", "implSetSecurityManager") => |vm, it| {
            if it.object(0).is_null() { Ok(0) } else { Err(vm.unsupported(SECURITY_MANAGER)) }
        },
        // The environment shares this class's constants.
        ("java/lang/ProcessImpl", "init") => NOTHING,
        ("java/lang/ProcessHandleImpl", "parent0" | "getProcessPids0" | "destroy0" | "completion") => {
            refuse!("asks about another process, and processes have no model")
        }

        ("sun/management/VMManagementImpl", "getPeakThreadCount" | "getTotalThreadCount") => {
            refuse!("asks how many threads there have been, which has no model")
        }
        ("com/sun/management/internal/HotSpotDiagnostic", "setVMOption" | "getDiagnosticOptions" | "dumpHeap") => {
            refuse!("lists or changes the JVM's options or dumps its heap, which has no model")
        }
        ("java/lang/Module", "defineModules") => {
            refuse!("defines a module layer, and any but the boot layer has no model")
        }
        ("jdk/internal/module/SystemModuleFinders$SystemModuleReader", "<init>") => {
            refuse!("opens a module of the JDK to read its files, which has no model; load them as resources")
        }
        _ => return None,
    })
}

/// A class initialiser that is ready for the start to fail only asks what the machine has.
fn start_process(vm: &mut Env, _: &Arguments) -> Outcome<u64> {
    let Some(class) = vm.initialiser_that_catches("java/io/IOException") else {
        return Err(vm.unsupported("the program starts a process, and processes have no model"));
    };
    vm.report(Finding::Assumes(format!(
        "the machine lacks the command that {} tries as it is initialised",
        class.java_name()
    )));
    Err(vm.throw_new("java/io/IOException", "Cannot run program: error=2, No such file or directory"))
}
