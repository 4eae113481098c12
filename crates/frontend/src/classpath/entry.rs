//! One place on the class path.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::jar::Jar;
use super::manifest::{MANIFEST, Manifest};
use super::{ClassPathError, folder};

const VERSIONS: &str = "META-INF/versions/";

pub(super) struct Entry {
    pub store: Store,
    /// Where javac would find the same classes, if anywhere.
    pub on_disk: Option<PathBuf>,
    /// Whether its classes are the program's own, not a library's.
    pub is_input: bool,
}

pub(super) enum Store {
    Folder(PathBuf),
    /// The files of one package, in a folder that is not named after it.
    Package {
        prefix: String,
        folder: PathBuf,
    },
    /// Folders of a jar that overlay each other; the first with a file wins.
    Jar {
        jar: Arc<Jar>,
        prefixes: Vec<String>,
    },
    Memory {
        origin: String,
        files: BTreeMap<String, Vec<u8>>,
    },
}

impl Store {
    pub fn whole(jar: Arc<Jar>) -> Self {
        Self::Jar { jar, prefixes: vec![String::new()] }
    }

    /// A jar as a JDK of this feature release sees it.
    pub fn for_release(jar: Arc<Jar>, release: u32) -> Result<(Self, Manifest), ClassPathError> {
        let manifest = jar.read(MANIFEST)?.map(|bytes| Manifest::parse(&bytes)).unwrap_or_default();
        let mut versions = BTreeSet::new();
        if manifest.is_multi_release() {
            let version = |name: &String| name.strip_prefix(VERSIONS)?.split_once('/')?.0.parse::<u32>().ok();
            versions.extend(jar.names().iter().filter_map(version).filter(|version| (8..=release).contains(version)));
        }
        let prefixes = versions.iter().rev().map(|version| format!("{VERSIONS}{version}/")).chain([String::new()]);
        Ok((Self::Jar { jar, prefixes: prefixes.collect() }, manifest))
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, ClassPathError> {
        match self {
            Self::Folder(root) => folder::read(root, name),
            Self::Package { prefix, folder } => {
                name.strip_prefix(prefix).map_or(Ok(None), |name| folder::read(folder, name))
            }
            Self::Jar { jar, prefixes } => {
                candidates(prefixes, name).find_map(|path| jar.read(&path).transpose()).transpose()
            }
            Self::Memory { files, .. } => Ok(files.get(name).cloned()),
        }
    }

    /// None for anything else, such as the folder of classes in a Spring Boot jar.
    pub fn whole_jar(&self) -> Option<&Arc<Jar>> {
        match self {
            Self::Jar { jar, prefixes } if prefixes.last().is_some_and(String::is_empty) => Some(jar),
            _ => None,
        }
    }

    /// The name under which a jar keeps the file `name`.
    pub fn name_in_jar(&self, name: &str) -> Option<String> {
        let Self::Jar { jar, prefixes } = self else { return None };
        candidates(prefixes, name).find(|path| jar.has(path))
    }

    /// The names of its files, some perhaps twice.
    pub fn names(&self) -> Result<Vec<String>, ClassPathError> {
        Ok(match self {
            Self::Folder(root) => folder::names(root, usize::MAX)?,
            Self::Package { prefix, folder } => {
                folder::names(folder, 1)?.iter().map(|name| format!("{prefix}{name}")).collect()
            }
            Self::Jar { jar, prefixes } => {
                let visible = |name: &String| prefixes.iter().find_map(|p| name.strip_prefix(p)).map(String::from);
                jar.names().iter().filter_map(visible).collect()
            }
            Self::Memory { files, .. } => files.keys().cloned().collect(),
        })
    }

    /// How an error message names the file `name`.
    pub fn origin_of(&self, name: &str) -> String {
        match self {
            Self::Folder(root) => root.join(name).display().to_string(),
            Self::Package { prefix, folder } => {
                folder.join(name.strip_prefix(prefix).unwrap_or(name)).display().to_string()
            }
            Self::Jar { jar, .. } => jar.origin_of(self.name_in_jar(name).as_deref().unwrap_or(name)),
            Self::Memory { origin, .. } => origin.clone(),
        }
    }
}

/// Where a jar may keep the file `name`, best first. What lies in META-INF has no versions.
fn candidates(prefixes: &[String], name: &str) -> impl Iterator<Item = String> {
    let applies = move |prefix: &&String| !(prefix.starts_with(VERSIONS) && name.starts_with("META-INF/"));
    prefixes.iter().filter(applies).map(move |prefix| format!("{prefix}{name}"))
}

/// The sorted internal names of the classes among these files.
pub(super) fn class_names(files: Vec<String>) -> Vec<String> {
    // Besides `module-info`, this drops `META-INF/` and `._A.class`, which macOS adds to archives.
    let is_class =
        |name: &&str| !name.starts_with("META-INF/") && !name.contains('.') && !name.ends_with("module-info");
    let names: BTreeSet<&str> = files.iter().filter_map(|file| file.strip_suffix(".class")).filter(is_class).collect();
    names.into_iter().map(String::from).collect()
}
