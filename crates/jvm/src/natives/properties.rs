//! System properties: the machine's fixed ones, and changes that come too late for the JDK to notice.
//!
//! The JDK's classes are initialised, and its caches filled, just before the first thread starts. So a property that the
//! program changes after that may reach code on a JVM that it does not reach here.

use super::VM;
use super::system::JAVA_HOME;
use crate::state::Ref;
use crate::vm::{Arguments, Env, Outcome, Query};

const SYSTEM: &str = "java/lang/System";
const TABLE: &str = "java/util/Properties";

/// The starts of the names of the JDK's own system properties.
const JDK_PREFIXES: [&str; 8] = ["com.sun.", "file.", "java.", "javax.", "jdk.", "line.", "sun.", "user."];

/// How far the application's frame is from the question when it calls `String.format` or `LocalDate.now`.
const FRAMES_OF_JDK: usize = 5;

/// The same on every host, so that a verdict is too.
const FIXED: &[(&str, &str)] = &[
    ("file.encoding", "UTF-8"),
    ("file.separator", "/"),
    ("java.home", JAVA_HOME),
    ("java.io.tmpdir", "/tmp"),
    ("java.vm.info", "model checking"),
    ("java.vm.name", "bogorvm"),
    ("java.vm.specification.name", "Java Virtual Machine Specification"),
    ("java.vm.vendor", "bogorvm"),
    ("java.vm.version", env!("CARGO_PKG_VERSION")),
    // Without this, a library that needs an agent would start a second JVM to attach it.
    ("jdk.attach.allowAttachSelf", "true"),
    ("line.separator", "\n"),
    ("native.encoding", "UTF-8"),
    ("os.arch", "amd64"),
    ("os.name", "Linux"),
    ("os.version", "6"),
    ("path.separator", ":"),
    ("stderr.encoding", "UTF-8"),
    ("stdin.encoding", "UTF-8"),
    ("stdout.encoding", "UTF-8"),
    ("sun.arch.data.model", "64"),
    ("sun.cpu.endian", "little"),
    ("sun.jnu.encoding", "UTF-8"),
    // Direct memory has limits of its own. Otherwise the JDK would give it the size of the heap.
    ("sun.nio.MaxDirectMemorySize", "9223372036854775807"),
    ("user.country", "US"),
    ("user.dir", "/"),
    ("user.home", "/"),
    ("user.language", "en"),
    ("user.name", "user"),
    ("user.timezone", "UTC"),
];

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    Some(match (class, name) {
        (VM, "properties") => properties,
        (SYSTEM, "getProperty") => |vm, it| {
            if vm.is_called_by_application() {
                text(vm, it.object(0)).into_iter().for_each(|key| assume_fixed(vm, &key));
            }
            vm.call_original(it)
        },
        (SYSTEM, "lineSeparator") => |vm, it| {
            if vm.is_called_by_application() {
                assume_fixed(vm, "line.separator");
            }
            vm.call_original(it)
        },
        ("java/util/Locale", "getDefault") => |vm, it| ask_default(vm, it, "user.language"),
        ("java/util/TimeZone", "getDefaultRef") => |vm, it| ask_default(vm, it, "user.timezone"),
        (
            TABLE,
            "put" | "putIfAbsent" | "replace" | "remove" | "merge" | "compute" | "computeIfAbsent" | "computeIfPresent",
        ) => change,
        (TABLE, "putAll" | "replaceAll") | (SYSTEM, "setProperties") => change_all,
        _ => return None,
    })
}

/// Names and values, alternating.
fn properties(vm: &mut Env, _: &Arguments) -> Outcome<u64> {
    let (given, release) = (vm.settings().properties.clone(), vm.linker().jdk.version().to_string());
    let given = given.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    let class_path = vm.linker().class_path().mounted_paths().collect::<Vec<_>>().join(":");
    let derived = [("java.vm.specification.version", release.as_str()), ("java.class.path", class_path.as_str())];
    let all = FIXED.iter().copied().chain(derived).chain(given);
    let strings: Vec<u64> =
        all.flat_map(|(name, value)| [name, value]).map(|text| vm.new_string(text).word()).collect();
    vm.array_from("[Ljava/lang/String;", &strings).map(Ref::word)
}

fn text(vm: &Env, key: Ref) -> Option<String> {
    (!key.is_null() && vm.class_of(key) == vm.known().string).then(|| vm.rust_string(key))
}

fn assume_fixed(vm: &mut Env, key: &str) {
    let is_given = vm.settings().properties.iter().any(|(name, _)| name == key);
    if let Some((_, value)) = FIXED.iter().find(|(name, _)| *name == key && !is_given) {
        vm.assume_that(&format!("the machine's {key} is {value:?} (-D)"));
    }
}

/// The JDK also asks for its own ends, as when it starts, and the program depends on none of that.
fn ask_default(vm: &mut Env, it: &Arguments, key: &str) -> Outcome<u64> {
    if vm.callers().take(FRAMES_OF_JDK).any(|class| class.is_own()) {
        assume_fixed(vm, key);
    }
    vm.call_original(it)
}

/// Whether the application has called this method of `Properties`, or a method that only passes the call on.
fn is_applications_change(vm: &Env) -> bool {
    vm.callers().find(|class| ![SYSTEM, TABLE].contains(&class.name)).is_some_and(|class| class.is_own())
}

fn change(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    if vm.is_searching() && is_applications_change(vm) {
        let key = text(vm, it.object(1)).filter(|key| JDK_PREFIXES.iter().any(|prefix| key.starts_with(prefix)));
        key.into_iter().for_each(|key| assume_early_caches(vm, &key));
    }
    vm.call_original(it)
}

fn change_all(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    if vm.is_searching() && is_applications_change(vm) {
        assume_early_caches(vm, "any system property");
    }
    vm.call_original(it)
}

fn assume_early_caches(vm: &mut Env, property: &str) {
    vm.assume_that(&format!("the JDK fills its caches before the program changes {property} (set it with -D)"));
}
