//! The class path as a checked program sees it among its files.
//!
//! Entry `N` is the folder `/classpath/N`, or the file `/classpath/N.jar` if it is a whole jar. So a path tells nothing of
//! the host, and means the same in every process. What has been looked at once is kept, so that a build which replaces a
//! file in mid-check cannot make two runs of one schedule differ.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, PoisonError};

use super::entry::Store;
use super::jar::Jar;
use super::{ClassPath, ClassPathError, folder};

pub const MOUNT_POINT: &str = "/classpath";

#[derive(Clone)]
pub enum Mounted {
    /// With the sorted names in it.
    Folder(Arc<[String]>),
    File(Content),
}

#[derive(Clone)]
pub enum Content {
    Bytes(Arc<[u8]>),
    Jar(Arc<Jar>),
}

impl Content {
    pub fn size(&self) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::Jar(jar) => jar.size(),
        }
    }

    /// Gives fewer bytes than `length` only at the end.
    pub fn read(&self, position: u64, length: u64) -> Result<Vec<u8>, ClassPathError> {
        let start = position.min(self.size());
        let length = length.min(self.size() - start) as usize;
        match self {
            Self::Bytes(bytes) => Ok(bytes[start as usize..][..length].to_vec()),
            Self::Jar(jar) => jar.read_raw(start, length),
        }
    }
}

impl ClassPath {
    /// The paths of the entries, in order.
    pub fn mounted_paths(&self) -> impl Iterator<Item = String> {
        (0..self.entries.len()).map(|position| format!("{MOUNT_POINT}/{}", self.mounted_name(position)))
    }

    fn mounted_name(&self, position: usize) -> String {
        if self.entries[position].store.whole_jar().is_some() {
            format!("{position}.jar")
        } else {
            position.to_string()
        }
    }

    /// What lies at a path that starts with [`MOUNT_POINT`]. `/classpath/N.jar!/NAME` is a file in that jar, unpacked.
    pub fn mounted(&self, path: &str) -> Result<Option<Mounted>, ClassPathError> {
        let seen = || self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = seen().get(path) {
            return Ok(known.clone());
        }
        self.resource_names.add(path);
        let found = self.look_at(path)?;
        Ok(seen().entry(path.to_owned()).or_insert(found).clone())
    }

    fn look_at(&self, path: &str) -> Result<Option<Mounted>, ClassPathError> {
        let names = || (0..self.entries.len()).map(|position| self.mounted_name(position));
        if path == MOUNT_POINT {
            return Ok(Some(listing(names().collect())));
        }
        let below = path.strip_prefix(MOUNT_POINT).and_then(|rest| rest.strip_prefix('/')).unwrap_or_default();
        let (entry, name) = below.split_once('/').unwrap_or((below, ""));
        let (entry, is_inside_jar) = entry.strip_suffix('!').map_or((entry, false), |jar| (jar, true));
        let Some(position) = names().position(|each| each == entry) else { return Ok(None) };
        let (store, file) =
            (&self.entries[position].store, |bytes: Vec<u8>| Mounted::File(Content::Bytes(bytes.into())));
        Ok(match (store.whole_jar(), is_inside_jar) {
            (Some(jar), true) => match jar.read(name)? {
                Some(bytes) => Some(file(bytes)),
                None => jar.has_folder_entry(name).then(|| file(Vec::new())),
            },
            (Some(jar), false) => name.is_empty().then(|| Mounted::File(Content::Jar(Arc::clone(jar)))),
            (None, true) => None,
            (None, false) => match store.read(name)? {
                Some(bytes) => Some(file(bytes)),
                None => children(store, name)?.map(listing),
            },
        })
    }

    /// The paths of the files and folders that a class loader finds under a resource's name, in class path order.
    pub fn resource_paths(&self, name: &str) -> Result<Vec<String>, ClassPathError> {
        self.resource_names.add(name);
        let mut paths = Vec::new();
        for (entry, root) in self.entries.iter().zip(self.mounted_paths()) {
            if let Some(jar) = entry.store.whole_jar() {
                let inside = entry.store.name_in_jar(name).or_else(|| jar.has_folder_entry(name).then(|| name.into()));
                paths.extend(inside.map(|inside| format!("{root}!/{inside}")));
            } else if entry.store.read(name)?.is_some() || children(&entry.store, name)?.is_some() {
                paths.push(format!("{root}/{name}"));
            }
        }
        Ok(paths)
    }
}

fn listing(names: BTreeSet<String>) -> Mounted {
    Mounted::Folder(names.into_iter().collect())
}

/// The names in a folder of a store, or none if there is no such folder.
fn children(store: &Store, name: &str) -> Result<Option<BTreeSet<String>>, ClassPathError> {
    if let Store::Folder(root) = store {
        return folder::below(root, name)
            .filter(|path: &PathBuf| path.is_dir())
            .map(|it| folder::list(&it))
            .transpose();
    }
    let prefix = if name.is_empty() { String::new() } else { format!("{}/", name.trim_end_matches('/')) };
    let child = |file: &String| file.strip_prefix(&prefix)?.split('/').next().map(String::from);
    let names: BTreeSet<String> = store.names()?.iter().filter_map(child).collect();
    Ok((name.is_empty() || !names.is_empty()).then_some(names))
}
