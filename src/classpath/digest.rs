//! Hashes of what is on the class path, which do not depend on where it lies or when it was packed.

use std::collections::BTreeSet;

use xxhash_rust::xxh3::Xxh3;

use super::entry::Store;
use super::manifest::MANIFEST;
use super::{ClassPath, ClassPathError};

impl ClassPath {
    /// One for each library, and one for each resource of the inputs, with its name. The inputs' classes are left out.
    pub(crate) fn digests(&self) -> Result<Vec<(String, u64)>, ClassPathError> {
        let (mut digests, mut libraries) = (Vec::new(), 0);
        for entry in &self.entries {
            // A folder may also hold reports, logs and the checkpoint itself.
            let is_jar = matches!(entry.store, Store::Jar { .. });
            let counts = |name: &String| match name.ends_with(".class") {
                true => !entry.is_input,
                false => name != MANIFEST && (is_jar || name.ends_with(".properties") || name.starts_with("META-INF/")),
            };
            let mut library = Xxh3::new();
            for name in entry.store.names()?.into_iter().filter(counts).collect::<BTreeSet<_>>() {
                let hash = xxhash_rust::xxh3::xxh3_64(&entry.store.read(&name)?.unwrap_or_default());
                library.update(&[name.as_bytes(), &hash.to_le_bytes()].concat());
                digests.extend(entry.is_input.then(|| (format!("resource {name}"), hash)));
            }
            if !entry.is_input {
                libraries += 1;
                digests.push((format!("library {libraries} of the class path"), library.digest()));
            }
        }
        // Where two inputs have a resource of one name, the first one's comes last and stands.
        digests.reverse();
        Ok(digests)
    }
}
