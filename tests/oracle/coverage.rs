//! Every class that is patched, or has a model in Rust, must be used by some family of scenarios.
//!
//! A family claims a class in one of two ways, and each is checked. A class after `uses` must be named in the family's
//! code. One after `=>` must be loaded by HotSpot in a run of the operations that make such claims. That run proves
//! little for a class that every JVM loads as it starts, and neither way shows that all of a class's methods run.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::generate::alone;
use super::hotspot;
use super::table::{Family, Tables};
use crate::support::{ROOT, jdk};

/// The releases whose tables, taken together, must cover everything.
const RELEASES: [u32; 3] = [17, 21, 25];

/// The natives match these by a part of their name, so a search for whole names misses them.
const MATCHED_BY_PART: [&str; 8] = [
    "java.lang.ref.SoftReference",
    "java.lang.ref.WeakReference",
    "java.util.concurrent.CountDownLatch",
    "java.util.concurrent.Semaphore",
    "java.util.concurrent.locks.AbstractOwnableSynchronizer",
    "java.util.concurrent.locks.AbstractQueuedSynchronizer",
    "java.util.concurrent.locks.ReentrantLock",
    "java.util.concurrent.locks.ReentrantReadWriteLock",
];

/// The natives name these without modelling anything that a scenario could compare.
const NOT_MODELLED: [&str; 6] = [
    // Only its constants are used, which javac has copied into the JDK's own code.
    "sun.nio.fs.UnixConstants",
    // Its patch only declares members.
    "jdk.internal.module.Modules",
    // No installed JDK uses it, and its patch serves the family `image`.
    "jdk.internal.jrtfs.ExplodedImage",
    // An annotation that lookups look for.
    "jdk.internal.reflect.CallerSensitive",
    // These are the starts of several names, and no classes.
    "java.util.concurrent.atomic.Atomic",
    "java.util.concurrent.locks.Reentrant",
];

#[test]
fn every_patched_or_modelled_class_is_claimed() {
    let (patched, modelled) = (patched(), modelled());
    assert!(patched.contains("java.lang.Thread"), "the patches have moved");
    assert!(modelled.contains("java.lang.Object"), "the natives have moved");
    let mut claimed = BTreeSet::from(NOT_MODELLED);
    for family in RELEASES.into_iter().flat_map(|release| Tables::for_release(release).families) {
        claimed.extend(family.uses);
        claimed.extend(family.operations.into_iter().flat_map(|operation| operation.reaches));
    }
    let unclaimed: Vec<&String> = patched.union(&modelled).filter(|class| !claimed.contains(class.as_str())).collect();
    assert!(unclaimed.is_empty(), "no family in tests/oracle/families claims {unclaimed:#?}");
}

#[test]
fn a_family_names_the_classes_that_it_uses() {
    for tables in RELEASES.map(Tables::for_release) {
        for family in &tables.families {
            let words = words_of(&tables, family);
            for class in &family.uses {
                let name = class.rsplit('.').next().unwrap();
                assert!(words.contains(name), "on {}, {} does not name {class}", tables.release, family.name);
            }
        }
    }
}

#[test]
fn operations_load_the_classes_that_they_reach() {
    let tables = Tables::for_release(jdk().version);
    let (mut scenarios, mut claimed) = (Vec::new(), Vec::new());
    for family in &tables.families {
        for operation in family.operations.iter().filter(|operation| !operation.reaches.is_empty()) {
            scenarios.push(alone(&tables, family, operation, format!("Claim{}", scenarios.len())));
            claimed.extend(operation.reaches.iter().copied());
        }
    }
    let log = hotspot::class_log(hotspot::compile(&scenarios).path(), &scenarios);
    let loaded: BTreeSet<&str> = log.split_whitespace().map(outermost).collect();
    claimed.retain(|class| !loaded.contains(class));
    assert!(claimed.is_empty(), "the operations that claim these classes do not load them: {claimed:#?}");
}

fn words_of(tables: &Tables, family: &Family) -> BTreeSet<&'static str> {
    let operations =
        || family.operations.iter().flat_map(|operation| operation.partner.into_iter().chain([operation.java]));
    let fields = tables.fields_for(operations()).into_iter().map(|field| field.java);
    operations().chain(fields).flat_map(|java| java.split(|c: char| !c.is_alphanumeric())).collect()
}

fn patched() -> BTreeSet<String> {
    let folder = Path::new(ROOT).join("jdk-stubs/patch");
    let class = |file: PathBuf| {
        let parts: Vec<&str> = file.strip_prefix(&folder).ok()?.iter().filter_map(|part| part.to_str()).collect();
        parts.join(".").strip_suffix("_.java").map(str::to_owned)
    };
    // The patches of test frameworks are compared with those frameworks, in `integrations/tests`.
    files(&folder).filter_map(class).filter(|class| !class.starts_with("org.junit.")).collect()
}

/// The classes of the JDK that the natives name in a string, except those that they only throw or refuse.
fn modelled() -> BTreeSet<String> {
    let mut classes = BTreeSet::from(MATCHED_BY_PART.map(str::to_owned));
    for file in files(&Path::new(ROOT).join("crates/jvm/src/natives")).filter(|file| !file.ends_with("refusals.rs")) {
        let text = fs::read_to_string(file).unwrap();
        classes.extend(text.split('"').map(outermost).filter(|it| is_jdk_class(it)).map(|it| it.replace('/', ".")));
    }
    classes.retain(|class| !class.ends_with("Exception") && !class.ends_with("Error"));
    classes
}

fn is_jdk_class(text: &str) -> bool {
    ["java/", "javax/", "jdk/", "sun/", "com/sun/"].iter().any(|package| text.starts_with(package))
        && text.chars().all(|c| c.is_alphanumeric() || c == '/')
        && text.rsplit('/').next().is_some_and(|name| name.starts_with(char::is_uppercase))
}

fn outermost(class: &str) -> &str {
    class.split_once('$').map_or(class, |(outer, _)| outer)
}

fn files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder).into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}
