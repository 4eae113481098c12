//! Turns inputs and `-cp` values into class path entries, in the order that `java` searches them.

use std::collections::{BTreeMap, HashSet};
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::entry::{Entry, Store};
use super::jar::Jar;
use super::manifest::{MANIFEST, Manifest};
use super::{ClassPathError, Jdk, folder, has_extension, javac, package_of};
use crate::classfile::{ClassDef, Malformed};

/// The most that the jars nested in one jar may hold together; they are kept in memory.
const MAX_NESTED_BYTES: u64 = 1 << 30;

/// The entries, and the main class that the inputs' manifests name.
pub(super) fn resolve(
    inputs: &[PathBuf],
    class_path: &[String],
    source_path: &[PathBuf],
    jdk: &Jdk,
) -> Result<(Vec<Entry>, Option<String>), ClassPathError> {
    let mut resolver = Resolver { release: jdk.version(), ..Resolver::default() };
    for input in inputs {
        resolver.inputs.insert(input.canonicalize().map_err(ClassPathError::unreadable(input))?);
    }
    let (mut sources, mut siblings) = (Vec::new(), Vec::new());
    for input in inputs {
        if input.is_file() && has_extension(input, "java") {
            sources.push(input.clone());
        } else if javac::is_source_folder(input) {
            sources.extend(javac::sources_in(input)?);
            // It may hold resources too.
            resolver.add(input)?;
        } else if input.is_file() && has_extension(input, "class") {
            siblings.push(resolver.add_class_file(input)?);
        } else if input.is_dir() || is_jar(input) {
            resolver.add(input)?;
        } else {
            return Err(ClassPathError::UnknownInput { path: input.clone() });
        }
    }
    // What merely lies beside an input must not hide another input.
    for store in siblings {
        match store {
            Store::Folder(root) => resolver.add(&root)?,
            store => resolver.entries.push(Entry { store, on_disk: None, is_input: false }),
        }
    }
    for element in class_path.iter().flat_map(env::split_paths) {
        resolver.add_element(&element)?;
    }
    // The program runs from a class path, and a module's declaration would keep javac from reading that.
    sources.retain(|source| !source.ends_with("module-info.java"));
    if !sources.is_empty() {
        // First, so that stale classes lose to their sources.
        let store = match javac::compile(&sources, &resolver.entries, &[], jdk) {
            // A source path may also hold the sources of jars, for reports. Those must not take the jars' place unasked.
            Err(ClassPathError::Compilation { .. }) if !source_path.is_empty() => {
                javac::compile(&sources, &resolver.entries, source_path, jdk)?
            }
            compiled => compiled?,
        };
        resolver.entries.insert(0, Entry { store, on_disk: None, is_input: true });
    }
    Ok((resolver.entries, resolver.main))
}

#[derive(Default)]
struct Resolver {
    release: u32,
    /// Canonical paths, since a manifest may reach an input before its own turn.
    inputs: HashSet<PathBuf>,
    seen: HashSet<PathBuf>,
    entries: Vec<Entry>,
    main: Option<String>,
}

impl Resolver {
    fn add_element(&mut self, element: &Path) -> Result<(), ClassPathError> {
        if element.file_name().is_some_and(|name| name == "*") {
            let folder = or_current(element.parent().unwrap_or(element));
            let paths = folder::names(folder, 1)?.into_iter().map(|name| folder.join(name));
            return paths.filter(|path| has_extension(path, "jar")).try_for_each(|jar| self.add(&jar));
        }
        let element = or_current(element);
        if element.is_dir() || has_extension(element, "jar") || is_jar(element) {
            return self.add(element);
        }
        // Build tools list output folders that they never made, and POM files.
        tracing::debug!("skipping class path entry {}: not a folder or a jar", element.display());
        Ok(())
    }

    /// Adds a folder or a jar, and after a jar, what its manifest refers to.
    fn add(&mut self, path: &Path) -> Result<(), ClassPathError> {
        let mut pending = vec![path.to_owned()];
        while let Some(path) = pending.pop() {
            let real = path.canonicalize().map_err(ClassPathError::unreadable(&path))?;
            if !self.seen.insert(real.clone()) {
                continue;
            }
            let is_input = self.inputs.contains(&real);
            let (store, manifest) = if real.is_dir() {
                let manifest = folder::read(&path, MANIFEST)?.map(|bytes| Manifest::parse(&bytes));
                (Store::Folder(path.clone()), manifest.unwrap_or_default())
            } else {
                let (store, manifest) = Store::for_release(Arc::new(Jar::open(&path)?), self.release)?;
                // Manifests often name optional jars, which `java` skips when they are absent.
                let referred = manifest.class_path(real.parent().unwrap_or(&real));
                pending.extend(referred.into_iter().rev().filter(|path| path.is_dir() || is_jar(path)));
                (store, manifest)
            };
            if is_input && self.main.is_none() {
                self.main = manifest.main_class();
            }
            let nested = self.spring_boot_entries(&store, &manifest, is_input)?;
            self.entries.push(Entry { store, on_disk: Some(path), is_input: is_input && nested.is_empty() });
            self.entries.extend(nested);
        }
        Ok(())
    }

    /// The classes and libraries nested in a Spring Boot jar, packed or not; empty for any other.
    fn spring_boot_entries(
        &self,
        outer: &Store,
        manifest: &Manifest,
        is_input: bool,
    ) -> Result<Vec<Entry>, ClassPathError> {
        let is_war = manifest.get("Spring-Boot-Classes").is_some_and(|folder| folder.starts_with("WEB-INF"));
        let top = if is_war { "WEB-INF" } else { "BOOT-INF" };
        let (classes, libraries) = (format!("{top}/classes/"), format!("{top}/lib"));
        let (store, on_disk) = match outer {
            Store::Folder(root) if root.join(&classes).is_dir() => {
                (Store::Folder(root.join(&classes)), Some(root.join(&classes)))
            }
            Store::Jar { jar, .. } if jar.has_folder(&classes) => {
                (Store::Jar { jar: Arc::clone(jar), prefixes: vec![classes] }, None)
            }
            _ => return Ok(Vec::new()),
        };
        let mut entries = vec![Entry { store, on_disk, is_input }];
        let mut size = 0;
        for name in outer.names()?.iter().filter(|name| name.starts_with(&libraries) && name.ends_with(".jar")) {
            let Some(bytes) = outer.read(name)? else { continue };
            size += bytes.len() as u64;
            if size > MAX_NESTED_BYTES {
                let origin = outer.origin_of(&libraries);
                return Err(ClassPathError::TooLarge { origin, size, limit: MAX_NESTED_BYTES });
            }
            let jar = Jar::from_bytes(outer.origin_of(name), bytes)?;
            let (store, _) = Store::for_release(Arc::new(jar), self.release)?;
            entries.push(Entry { store, on_disk: None, is_input: false });
        }
        Ok(entries)
    }

    /// Adds one class under the name that it gives itself, and returns where its siblings are.
    fn add_class_file(&mut self, path: &Path) -> Result<Store, ClassPathError> {
        let bytes = folder::read_file(path)?;
        let damaged = |cause: Malformed| ClassPathError::BadClass { path: path.to_owned(), cause: cause.to_string() };
        let name = ClassDef::read(bytes.clone().leak()).map_err(damaged)?.name;
        let files = BTreeMap::from([(format!("{name}.class"), bytes)]);
        let store = Store::Memory { origin: path.display().to_string(), files };
        self.entries.push(Entry { store, on_disk: None, is_input: true });

        let folder = or_current(path.parent().unwrap_or(path));
        let folder = folder.canonicalize().map_err(ClassPathError::unreadable(folder))?;
        let package = package_of(name);
        Ok(match folder.ancestors().nth(Path::new(package).components().count()) {
            Some(root) if folder.ends_with(package) => Store::Folder(root.to_owned()),
            _ => Store::Package { prefix: format!("{package}/"), folder },
        })
    }
}

/// A file named like a jar counts even when damaged, so that the damage is reported.
fn is_jar(path: &Path) -> bool {
    path.is_file() && (["jar", "war", "zip"].iter().any(|name| has_extension(path, name)) || Jar::open(path).is_ok())
}

fn or_current(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}
