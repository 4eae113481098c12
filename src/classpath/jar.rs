//! A zip archive, on disk or nested in another.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use zip::ZipArchive;

use super::{ClassPathError, MAX_FILE_BYTES};

pub(super) struct Jar {
    origin: String,
    archive: Mutex<Archive>,
}

type Archive = ZipArchive<Box<dyn Input>>;

trait Input: Read + Seek + Send {}
impl<T: Read + Seek + Send> Input for T {}

impl Jar {
    pub fn open(path: &Path) -> Result<Self, ClassPathError> {
        let file = File::open(path).map_err(ClassPathError::unreadable(path))?;
        Self::new(path.display().to_string(), Box::new(BufReader::new(file)))
    }

    pub fn from_bytes(origin: String, bytes: Vec<u8>) -> Result<Self, ClassPathError> {
        Self::new(origin, Box::new(Cursor::new(bytes)))
    }

    fn new(origin: String, input: Box<dyn Input>) -> Result<Self, ClassPathError> {
        match ZipArchive::new(input) {
            Ok(archive) => Ok(Self { origin, archive: Mutex::new(archive) }),
            Err(cause) => Err(ClassPathError::BadJar { origin, cause: cause.to_string() }),
        }
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, ClassPathError> {
        let mut archive = self.archive();
        let Some(index) = archive.index_for_name_raw(name.as_bytes()) else { return Ok(None) };
        let bad = |cause: String| ClassPathError::BadJarEntry { origin: self.origin_of(name), cause };
        let file = archive.by_index(index).map_err(|cause| bad(cause.to_string()))?;
        if file.is_dir() {
            return Ok(None);
        }
        let size = file.size();
        if size > MAX_FILE_BYTES {
            return Err(ClassPathError::TooLarge { origin: self.origin_of(name), size, limit: MAX_FILE_BYTES });
        }
        // The stated size may be a lie. One byte more exposes that, or reaches the checksum.
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(size + 1).read_to_end(&mut bytes).map_err(|cause| bad(cause.to_string()))?;
        if bytes.len() as u64 != size {
            return Err(bad(format!("it does not have its stated size of {size} bytes")));
        }
        Ok(Some(bytes))
    }

    pub fn has(&self, name: &str) -> bool {
        self.archive().index_for_name_raw(name.as_bytes()).is_some()
    }

    /// `prefix` ends in a slash. Not every tool writes entries for the folders themselves.
    pub fn has_folder(&self, prefix: &str) -> bool {
        self.archive().file_names_raw().any(|name| name.starts_with(prefix.as_bytes()))
    }

    /// The names of the files, in the archive's order. Java reads names as UTF-8 only.
    pub fn names(&self) -> Vec<String> {
        let archive = self.archive();
        let names = archive.file_names_raw().filter_map(|name| str::from_utf8(name).ok());
        names.filter(|name| !name.ends_with('/')).map(String::from).collect()
    }

    pub fn origin_of(&self, name: &str) -> String {
        format!("{}!/{name}", self.origin)
    }

    fn archive(&self) -> MutexGuard<'_, Archive> {
        // Every read seeks first, so an interrupted one leaves nothing behind.
        self.archive.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixtures::{error_of, zip};
    use super::*;

    fn read_with_stated_size(size: u32) -> String {
        let mut bytes = zip(&[("A.class", &[0; 10_000])]);
        let directory = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
        for at in [22, directory + 24] {
            bytes[at..at + 4].copy_from_slice(&size.to_le_bytes());
        }
        error_of(Jar::from_bytes("a.jar".into(), bytes).unwrap().read("A.class"))
    }

    #[test]
    fn refuses_an_entry_over_the_limit_before_inflating_it() {
        assert!(
            read_with_stated_size(1 << 30).contains("a.jar!/A.class holds 1073741824 bytes, over the limit of 256")
        );
    }

    #[test]
    fn refuses_an_entry_that_lies_about_its_size() {
        for size in [10, 20_000] {
            assert!(read_with_stated_size(size).contains("a.jar!/A.class cannot be unpacked"));
        }
    }

    #[test]
    fn damage_never_changes_what_is_read() {
        let whole = zip(&[("A.class", b"the bytes of a class")]);
        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 0xFF;
            for damaged in [flipped, whole[..at].to_vec()] {
                match Jar::from_bytes("a.jar".into(), damaged).and_then(|jar| jar.read("A.class")) {
                    Ok(found) => assert!(found.is_none_or(|bytes| bytes == b"the bytes of a class"), "at {at}"),
                    Err(error) => assert!(error.to_string().contains("a.jar"), "at {at}: {error}"),
                }
            }
        }
    }
}
