//! Looks up the checked program's classes and resources.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::entry::{Entry, Store, class_names};
use super::manifest::{MANIFEST, Manifest};
use super::resolve::resolve;
use super::{ClassPathError, Jdk, Mounted};

/// The inputs, then the libraries. The JDK's own classes are not on it.
pub struct ClassPath {
    pub(super) entries: Vec<Entry>,
    main: Option<String>,
    pub resource_names: ResourceNames,
    /// The files of the classes that have been looked for, likewise.
    pub class_files: ResourceNames,
    /// What the program has found among its files, by path.
    pub(super) seen: Mutex<BTreeMap<String, Option<Mounted>>>,
}

/// The names of the resources that programs have looked for, whether or not they were there.
#[derive(Clone, Default)]
pub struct ResourceNames(Arc<Mutex<BTreeSet<String>>>);

impl ResourceNames {
    /// Whether the file could be one of them.
    pub fn includes(&self, file: &Path) -> bool {
        self.names().iter().any(|name| Path::new(name).file_name() == file.file_name())
    }

    pub fn filtered(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        self.names().iter().filter(|name| is_wanted(name)).cloned().collect()
    }

    pub(super) fn add(&self, name: &str) {
        self.names().insert(name.to_owned());
    }

    fn names(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Found {
    pub bytes: Vec<u8>,
    /// The file that the class came from, for error messages.
    pub origin: String,
}

impl ClassPath {
    pub fn files(&self) -> Vec<PathBuf> {
        self.entries.iter().filter_map(|entry| entry.on_disk.clone()).collect()
    }

    pub fn first_input(&self) -> Option<PathBuf> {
        self.entries.iter().find(|entry| entry.is_input)?.on_disk.clone()
    }

    /// `inputs` are jars, folders, `.class` and `.java` files; `class_path` is spelled as for `java -cp`.
    pub fn open(inputs: &[PathBuf], class_path: &[String], jdk: &Jdk) -> Result<Self, ClassPathError> {
        Self::open_with_sources(inputs, class_path, &[], jdk)
    }

    /// Sources among the inputs may need others from `source_path`.
    pub fn open_with_sources(
        inputs: &[PathBuf],
        class_path: &[String],
        source_path: &[PathBuf],
        jdk: &Jdk,
    ) -> Result<Self, ClassPathError> {
        let (entries, main) = resolve(inputs, class_path, source_path, jdk)?;
        Ok(Self {
            entries,
            main,
            resource_names: ResourceNames::default(),
            class_files: ResourceNames::default(),
            seen: Mutex::default(),
        })
    }

    pub fn noting(self, resource_names: ResourceNames) -> Self {
        Self { resource_names, ..self }
    }

    /// The first class file of this name. Whether it really defines that class is for the caller to check.
    pub fn class(&self, internal_name: &str) -> Result<Option<Found>, ClassPathError> {
        let name = format!("{internal_name}.class");
        self.class_files.add(&name);
        for entry in &self.entries {
            if let Some(bytes) = entry.store.read(&name)? {
                return Ok(Some(Found { bytes, origin: entry.store.origin_of(&name) }));
            }
        }
        Ok(None)
    }

    /// Whether the inputs have this class.
    pub fn is_input(&self, internal_name: &str) -> bool {
        let name = format!("{internal_name}.class");
        self.entries.iter().any(|entry| entry.is_input && matches!(entry.store.read(&name), Ok(Some(_))))
    }

    /// Every file of this name, in class path order, after the position of its entry.
    pub fn resources(&self, name: &str) -> Result<Vec<(usize, Vec<u8>)>, ClassPathError> {
        let read = |position| Ok(self.resource(position, name)?.map(|bytes| (position, bytes)));
        (0..self.entries.len()).filter_map(|position| read(position).transpose()).collect()
    }

    pub fn resource(&self, position: usize, name: &str) -> Result<Option<Vec<u8>>, ClassPathError> {
        self.resource_names.add(name);
        self.entries.get(position).map_or(Ok(None), |entry| entry.store.read(name))
    }

    /// A main attribute of the manifest of the jar that holds a class.
    pub fn manifest_attribute(&self, internal_name: &str, name: &str) -> Result<Option<String>, ClassPathError> {
        let holders = self.resources(&format!("{internal_name}.class"))?;
        let Some(Store::Jar { jar, .. }) = holders.first().map(|&(position, _)| &self.entries[position].store) else {
            return Ok(None);
        };
        self.resource_names.add(MANIFEST);
        Ok(jar.read(MANIFEST)?.and_then(|bytes| Manifest::parse(&bytes).get(name).map(String::from)))
    }

    /// The internal name of the first main class that an input's manifest gives.
    pub fn manifest_main(&self) -> Option<String> {
        self.main.clone()
    }

    /// The sorted internal names of the inputs' own classes.
    pub fn input_classes(&self) -> Result<Vec<String>, ClassPathError> {
        let mut files = Vec::new();
        for entry in self.entries.iter().filter(|entry| entry.is_input) {
            files.extend(entry.store.names()?);
        }
        Ok(class_names(files))
    }
}
