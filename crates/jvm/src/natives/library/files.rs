//! Files. The JDK may read a few of its own; the program may name files, but not touch them.

use bogorvm_frontend::program::Origin;

use super::{LIBRARY, readable};
use crate::natives::system::JAVA_HOME;
use crate::natives::{NOTHING, string_argument};
use crate::state::Ref;
use crate::vm::{Arguments, Env, Outcome, Query, Trap};

/// To the JDK, its home holds nothing else.
const JDK_FILES: [&str; 3] = ["lib/tzdb.dat", "conf/logging.properties", "conf/security/java.security"];
/// `java.io.FileSystem`'s `BA_EXISTS | BA_REGULAR`.
const REGULAR_FILE: u64 = 3;

pub fn find(class: &str, name: &str, descriptor: &str) -> Option<Query> {
    Some(match (class, name) {
        (LIBRARY, "readJdkFile") => |vm, it| {
            let path = string_argument(vm, it, 0)?;
            let Some(name) = in_jdk(vm, &path).filter(|name| JDK_FILES.contains(name)) else {
                return Err(refuse(vm, "reads", &path));
            };
            match readable(vm.linker().jdk.file(name))? {
                Some(bytes) => Ok(vm.new_bytes(&bytes).word()),
                None => Err(vm.unsupported(format!("the JDK lacks its file {name}"))),
            }
        },
        // This would look for further calendars in the JDK's home.
        ("java/time/chrono/HijrahChronology", "registerCustomChrono") => NOTHING,
        ("java/io/FileDescriptor", "close0") => NOTHING,
        ("java/io/FileOutputStream", "open0") => |vm, it| refuse_argument(vm, it, "writes"),
        ("java/io/RandomAccessFile", "open0") => |vm, it| refuse_argument(vm, it, "opens"),
        ("java/io/FileOutputStream", "write" | "writeBytes") => |vm, _| {
            Err(vm.unsupported(
                "the program writes to a file descriptor, and only System.out and System.err have a model",
            ))
        },
        ("java/io/UnixFileSystem" | "java/io/WinNTFileSystem", _) => match name.trim_end_matches('0') {
            "getBooleanAttributes" => |vm, it| match in_jdk(vm, &path_of(vm, it.object(1))) {
                Some(name) => Ok(if JDK_FILES.contains(&name) { REGULAR_FILE } else { 0 }),
                None => refuse_argument(vm, it, "looks for"),
            },
            "canonicalize" | "checkAccess" | "getLastModifiedTime" | "getLength" | "getSpace" | "list" => {
                |vm, it| refuse_argument(vm, it, "looks at")
            }
            "createDirectory" | "createFileExclusively" => |vm, it| refuse_argument(vm, it, "creates"),
            "delete" => |vm, it| refuse_argument(vm, it, "deletes"),
            "rename" | "setLastModifiedTime" | "setPermission" | "setReadOnly" => {
                |vm, it| refuse_argument(vm, it, "changes")
            }
            _ => return None,
        },
        ("java/io/File", "createTempFile") | ("java/nio/file/TempFileHelper", "create") => {
            |vm, _| Err(vm.unsupported("the program creates a temporary file, and files have no model"))
        }

        // Enough of the default file system to make paths.
        ("sun/nio/fs/UnixNativeDispatcher", "init") => NOTHING,
        ("sun/nio/fs/UnixNativeDispatcher", "getcwd") => |vm, _| Ok(vm.new_bytes(b"/").word()),
        ("sun/nio/fs/UnixNativeDispatcher", _) if descriptor.starts_with("(Lsun/nio/fs/UnixPath;") => {
            |vm, it| Err(refuse(vm, "uses", &path_of(vm, it.object(0))))
        }
        _ => return None,
    })
}

/// The name below the JDK's home, if the JDK asks on its own account.
fn in_jdk<'a>(vm: &Env, path: &'a str) -> Option<&'a str> {
    let asker = vm.visible_places().map(|place| place.class()).find(|class| !class.name.starts_with("java/io/"))?;
    path.strip_prefix(JAVA_HOME)?.strip_prefix('/').filter(|_| asker.origin == Origin::Jdk)
}

/// The text of a `String`, a `File` or a `UnixPath`.
fn path_of(vm: &Env, object: Ref) -> String {
    if object.is_null() {
        return "null".to_owned();
    }
    let class = vm.class_of(object);
    match class.ancestry().find(|class| matches!(class.name, "java/io/File" | "sun/nio/fs/UnixPath")) {
        Some(holder) => path_of(vm, Ref::of(vm.constant(object, holder, "path"))),
        None if class == vm.known().string => vm.rust_string(object),
        None => String::from_utf8_lossy(vm.bytes(object)).into_owned(),
    }
}

fn refuse_argument(vm: &mut Env, it: &Arguments, verb: &str) -> Outcome<u64> {
    Err(refuse(vm, verb, &path_of(vm, it.object(1))))
}

fn refuse(vm: &mut Env, verb: &str, path: &str) -> Trap {
    vm.unsupported(format!("the program {verb} the file {path}, and files have no model"))
}
