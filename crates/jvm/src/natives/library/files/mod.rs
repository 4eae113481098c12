//! What the file system in `jdk-stubs/bogorvm/runtime/files` cannot do in Java.
//!
//! All that a program can change is in the Java heap. These natives only read the check's inputs: the class path, a few
//! data files of the JDK, and the folders that the user has had copied in. None of them writes to the host.

mod zlib;

use bogorvm_engine::limit::{Limit, MAX_FILE_BYTES};
use bogorvm_frontend::classpath::{Content, MOUNT_POINT, Mounted};
use bogorvm_frontend::program::Origin;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::{readable, strings};
use crate::facts::Feature;
use crate::natives::system::JAVA_HOME;
use crate::natives::{NOTHING, string_argument, void};
use crate::vm::{Arguments, Env, Halt, Outcome, Query, Trap};

const HOST: &str = "bogorvm/runtime/files/Host";

/// The JDK's home holds nothing else.
const JDK_FILES: [&str; 3] = ["lib/tzdb.dat", "conf/logging.properties", "conf/security/java.security"];

/// The packages whose frames only pass a question about a file on.
const FILE_PACKAGES: [&str; 4] = ["java/io/", "java/nio/", "sun/nio/", "sun/net/www/"];

/// The characters that the JDK's class loaders escape in a URL.
const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b';')
    .add(b'<')
    .add(b'=')
    .add(b'>')
    .add(b'?')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    Some(match (class, name) {
        (HOST, "isFolder") => |vm, it| Ok(u64::from(matches!(look_at(vm, it)?, Some(Mounted::Folder(_))))),
        (HOST, "size") => |vm, it| Ok(content(vm, it)?.map_or(u64::MAX, |content| content.size())),
        (HOST, "read") => |vm, it| {
            let bytes = content(vm, it)?.map(|content| content.read(it.word(1), it.int(2) as u64));
            Ok(vm.new_bytes(&readable(bytes.transpose())?.unwrap_or_default()).word())
        },
        (HOST, "list") => |vm, it| match look_at(vm, it)? {
            Some(Mounted::Folder(names)) => strings(vm, &names),
            _ => Ok(0),
        },
        (HOST, "copiedPaths") => |vm, _| {
            let paths = vm.settings().copied_folders.paths().map_err(|error| Trap::halt(Halt::Input(error)))?;
            strings(vm, &paths)
        },
        (HOST, "findResources") => |vm, it| {
            let name = string_argument(vm, it, 0)?;
            let paths = readable(vm.linker().class_path().resource_paths(&name))?;
            strings(vm, &paths.iter().map(|path| utf8_percent_encode(path, ESCAPED).to_string()).collect::<Vec<_>>())
        },
        (HOST, "assumeAbsent") => assume_absent,
        (HOST, "makesTemporaryFile") => |vm, _| Ok(u64::from(makes_temporary_file(vm))),
        (HOST, "checkSize") => {
            |_, it| if it.word(0) > MAX_FILE_BYTES { Err(Trap::halt(Halt::Limit(Limit::FileSize))) } else { Ok(0) }
        }
        (HOST, "needsTimes") => |vm, _| Ok(u64::from(!vm.is_searching() || vm.expects(Feature::FileTimes))),
        (HOST, "observeTimes") => |vm, _| void(vm.observe(Feature::FileTimes)),
        (zlib::CLASS, _) => return zlib::find(name),
        // This would look for further calendars in the JDK's home.
        ("java/time/chrono/HijrahChronology", "registerCustomChrono") => NOTHING,
        _ => return None,
    })
}

/// What the check's inputs have at the path in the first argument.
fn look_at(vm: &mut Env, it: &Arguments) -> Outcome<Option<Mounted>> {
    let path = string_argument(vm, it, 0)?;
    if below(&path, MOUNT_POINT).is_some() {
        readable(vm.linker().class_path().mounted(&path))
    } else if let Some(name) = below(&path, JAVA_HOME) {
        look_in_jdk(vm, name)
    } else {
        let content = vm.settings().copied_folders.content(&path).map_err(|error| Trap::halt(Halt::Input(error)))?;
        Ok(content.map(Mounted::File))
    }
}

fn content(vm: &mut Env, it: &Arguments) -> Outcome<Option<Content>> {
    Ok(if let Some(Mounted::File(content)) = look_at(vm, it)? { Some(content) } else { None })
}

/// The rest of a path that lies in a folder, which is empty for the folder itself.
fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if rest.is_empty() || folder.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

fn look_in_jdk(vm: &mut Env, name: &str) -> Outcome<Option<Mounted>> {
    if JDK_FILES.contains(&name) {
        let bytes = readable(vm.linker().jdk.file(name))?;
        let bytes = bytes.ok_or_else(|| vm.unsupported(format!("the JDK lacks its file {name}")))?;
        return Ok(Some(Mounted::File(Content::Bytes(bytes.into()))));
    }
    let child = |file: &&str| below(file, name)?.split('/').next().map(String::from);
    let mut names: Vec<String> = JDK_FILES.iter().filter_map(child).collect();
    names.sort();
    names.dedup();
    Ok((!names.is_empty()).then(|| Mounted::Folder(names.into())))
}

/// A lookup has found nothing where a real machine might have something.
fn assume_absent(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let path = string_argument(vm, it, 0)?;
    let passes_on = |name: &str| FILE_PACKAGES.iter().any(|package| name.starts_with(package));
    let asker = vm.visible_places().map(|place| place.class()).find(|class| !passes_on(class.name));
    if below(&path, JAVA_HOME).is_some() && asker.is_some_and(|class| class.origin == Origin::Jdk) {
        // The JDK probes for optional settings, and has defaults for them. What it opens outright, it counts on.
        if !vm.callers().any(|class| class.name == "java/io/UnixFileSystem") {
            return Err(vm.unsupported(format!("the JDK reads its file {path}, which has no model")));
        }
    } else if !makes_temporary_file(vm) {
        vm.assume_that(&format!("the machine has no file {path} (--copy-in)"));
    }
    Ok(0)
}

/// Whether the name at hand is a random one, which no machine would have in use.
fn makes_temporary_file(vm: &Env) -> bool {
    vm.calling_methods().any(|method| {
        matches!(
            (method.class.name, method.def.name),
            ("java/io/File", "createTempFile") | ("java/nio/file/TempFileHelper", "create")
        )
    })
}
