//! Hashes of what is on the class path, which do not depend on where it lies or when it was packed.

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::entry::{Entry, class_names};
use super::{ClassPath, ClassPathError, MOUNT_POINT, Mounted};

fn add(hasher: &mut Xxh3, name: &[u8], content: &[u8]) {
    hasher.update(bytemuck::cast_slice(&[xxh3_64(name), xxh3_64(content)]));
}

impl ClassPath {
    /// Of the classes of each entry that is no input.
    pub fn digests_of_libraries(&self) -> Result<Vec<u64>, ClassPathError> {
        let digest = |entry: &Entry| {
            let mut hasher = Xxh3::new();
            for class in class_names(entry.store.names()?) {
                add(&mut hasher, class.as_bytes(), &entry.store.read(&format!("{class}.class"))?.unwrap_or_default());
            }
            Ok(hasher.digest())
        };
        self.entries.iter().filter(|entry| !entry.is_input).map(digest).collect()
    }

    /// Of the class file that a loader finds under this name, and of where it lies.
    pub fn digest_of_class_file(&self, name: &str) -> u64 {
        let mut hasher = Xxh3::new();
        let read = |(position, entry): (usize, &Entry)| Some((position, entry.store.read(name).ok()??));
        if let Some((position, bytes)) = self.entries.iter().enumerate().find_map(read) {
            add(&mut hasher, &position.to_le_bytes(), &bytes);
        }
        hasher.digest()
    }

    /// Of all that a program can find under this name. It is 0 if that cannot be read, which stops the program anyway.
    pub fn digest_of_resource(&self, name: &str) -> u64 {
        let digest = || -> Result<u64, ClassPathError> {
            let mut hasher = Xxh3::new();
            if name.starts_with(MOUNT_POINT) {
                match self.mounted(name)? {
                    Some(Mounted::File(content)) => add(&mut hasher, b"file", &content.read(0, content.size())?),
                    Some(Mounted::Folder(names)) => add(&mut hasher, b"folder", names.join("/").as_bytes()),
                    None => {}
                }
                return Ok(hasher.digest());
            }
            let files = self.resources(name)?;
            files.iter().for_each(|(position, bytes)| add(&mut hasher, &position.to_le_bytes(), bytes));
            let paths = self.resource_paths(name)?;
            // The others are folders.
            if paths.len() > files.len() {
                add(&mut hasher, b"paths", paths.join(":").as_bytes());
            }
            Ok(hasher.digest())
        };
        digest().unwrap_or(0)
    }
}
