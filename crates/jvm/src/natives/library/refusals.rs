//! The rest of the host, which has no model. Reaching it ends the check, so the program cannot catch that and go on.

use bogorvm_frontend::program::Origin;

use super::LIBRARY;
use crate::natives::{NOTHING, TRUE, class_argument, string_argument};
use crate::vm::{Arguments, Env, Outcome, Query};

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
            refuse!("opens a socket or selector, and the network has no model")
        }
        ("jdk/internal/net/http/HttpClientImpl", "create")
        | (
            "sun/net/www/protocol/http/Handler"
            | "sun/net/www/protocol/https/Handler"
            | "sun/net/www/protocol/ftp/Handler",
            "openConnection",
        ) => refuse!("opens a connection, and the network has no model"),
        ("java/net/InetAddress", "getAllByName0") => |vm, it| {
            let host = string_argument(vm, it, 0)?;
            Err(vm.unsupported(format!("the program looks up the host {host}, and the network has no model")))
        },
        ("java/net/InetAddress", "getLocalHost" | "getHostFromNameService" | "isReachable")
        | ("java/net/NetworkInterface", "init") => refuse!("asks about a host, and the network has no model"),
        // Enough to make addresses from their numbers.
        ("java/net/InetAddress" | "java/net/Inet4Address" | "java/net/Inet6Address", "init") => NOTHING,
        ("java/net/InetAddress", "isIPv4Available") => TRUE,
        ("java/net/InetAddress" | "java/net/InetAddressImplFactory", "isIPv6Supported") => NOTHING,

        ("java/lang/invoke/LambdaMetafactory", "metafactory" | "altMetafactory") => {
            refuse!("calls LambdaMetafactory itself, and classes that are defined at run time have no model")
        }

        ("java/lang/ProcessBuilder", "start") => refuse!("starts a process, and processes have no model"),
        // The environment shares this class's constants.
        ("java/lang/ProcessImpl", "init") => NOTHING,
        ("java/lang/ProcessHandleImpl", "initNative") => refuse!("asks about a process, and processes have no model"),

        ("java/nio/ByteBuffer", "allocateDirect")
        | ("jdk/internal/misc/Unsafe", "allocateMemory0" | "reallocateMemory0") => {
            refuse!("allocates direct memory, and only the Java heap has a model")
        }
        ("java/util/zip/Inflater" | "java/util/zip/Deflater", "init") => {
            refuse!("uses zlib, which is native code and has no model")
        }
        ("java/lang/management/ManagementFactory", _)
            if name.starts_with("get") && name != "getPlatformMBeanServer" =>
        {
            refuse!("uses the JVM's management interface, which has no model")
        }

        ("java/lang/Runtime", "load0" | "loadLibrary0") => load_library,
        // Each of the JDK's natives is modelled or refused when it is called.
        ("jdk/internal/loader/BootLoader", "loadLibrary") => NOTHING,
        _ => return None,
    })
}

fn load_library(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let name = string_argument(vm, it, 2)?;
    if !it.object(1).is_null() && class_argument(vm, it, 1)?.origin == Origin::Jdk {
        return Ok(0);
    }
    Err(vm.unsupported(format!("the program loads the native library {name}, and native code has no model")))
}
