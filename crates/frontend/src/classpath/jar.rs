//! A zip archive, on disk or nested in another.
//!
//! Opening one checks its directory but keeps none of it, so a jar that is never searched costs next to nothing.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Once, OnceLock};

use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, FileReader, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};
use rustc_hash::FxHashMap;

use super::manifest::MANIFEST;
use super::{ClassPathError, MAX_FILE_BYTES};

/// The end of the directory is nearly always within the last few bytes.
const TAIL_BYTES: usize = 1 << 10;

pub struct Jar {
    origin: String,
    size: u64,
    archive: ZipArchive<Input>,
    /// Every jar is asked for this one.
    manifest: Option<Packed>,
    pub index: OnceLock<FxHashMap<Box<[u8]>, Packed>>,
}

type Input = Box<dyn ReaderAt + Send + Sync>;

#[derive(Clone, Copy)]
pub struct Packed {
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
}

impl Jar {
    pub fn open(path: &Path) -> Result<Self, ClassPathError> {
        // Jars stay open, so that a build may replace them in mid-check. A JVM raises this limit too.
        static MANY_FILES: Once = Once::new();
        MANY_FILES.call_once(|| _ = rlimit::increase_nofile_limit(u64::MAX));
        let opened = File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
        let (size, file) = opened.map_err(ClassPathError::unreadable(path))?;
        Self::new(path.display().to_string(), size, Box::new(FileReader::from(file)))
    }

    pub fn from_bytes(origin: String, bytes: Vec<u8>) -> Result<Self, ClassPathError> {
        Self::new(origin, bytes.len() as u64, Box::new(bytes))
    }

    fn new(origin: String, size: u64, input: Input) -> Result<Self, ClassPathError> {
        let archive = match ZipLocator::new().locate_in_reader(input, &mut [0; TAIL_BYTES], size) {
            Ok(archive) => archive,
            Err((_, cause)) => return Err(ClassPathError::BadJar { origin, cause: cause.to_string() }),
        };
        let (jar, mut manifest) = (Self { origin, size, archive, manifest: None, index: OnceLock::new() }, None);
        jar.scan(|name, packed| manifest = if name == MANIFEST.as_bytes() { Some(packed) } else { manifest })?;
        Ok(Self { manifest, ..jar })
    }

    /// Goes through the directory.
    fn scan(&self, mut visit: impl FnMut(&[u8], Packed)) -> Result<(), ClassPathError> {
        let bad = |cause: String| ClassPathError::BadJar { origin: self.origin.clone(), cause };
        let (mut buffer, mut count) = (vec![0; rawzip::RECOMMENDED_BUFFER_SIZE], 0);
        let mut entries = self.archive.entries(&mut buffer);
        while let Some(entry) = entries.next_entry().map_err(|cause| bad(cause.to_string()))? {
            visit(
                entry.file_path().as_bytes(),
                Packed { place: entry.wayfinder(), method: entry.compression_method() },
            );
            count += 1;
        }
        // Old tools let the stated count wrap round, so it may be too low.
        if count < self.archive.entries_hint() { Err(bad("its directory ends early".into())) } else { Ok(()) }
    }

    fn find(&self, name: &str) -> Result<Option<Packed>, ClassPathError> {
        if name == MANIFEST {
            return Ok(self.manifest);
        }
        Ok(self.find_any(name)?.filter(|_| !name.ends_with('/')))
    }

    /// A file, or the entry of a folder.
    fn find_any(&self, name: &str) -> Result<Option<Packed>, ClassPathError> {
        let index = match self.index.get() {
            Some(index) => index,
            None => {
                let mut index = FxHashMap::default();
                self.scan(|name, packed| _ = index.insert(name.into(), packed))?;
                self.index.get_or_init(|| index)
            }
        };
        Ok(index.get(name.as_bytes()).copied())
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, ClassPathError> {
        let Some(Packed { place, method }) = self.find(name)? else { return Ok(None) };
        let bad = |cause: String| ClassPathError::BadJarEntry { origin: self.origin_of(name), cause };
        let size = place.uncompressed_size_hint();
        if size > MAX_FILE_BYTES {
            return Err(ClassPathError::TooLarge { origin: self.origin_of(name), size, limit: MAX_FILE_BYTES });
        }
        let entry = self.archive.get_entry(place).map_err(|cause| bad(cause.to_string()))?;
        let content: Box<dyn Read> = match method {
            CompressionMethod::STORE => Box::new(entry.reader()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.reader())),
            _ => return Err(bad(format!("Java cannot read its method of compression, {method}"))),
        };
        // The stated size may be a lie. The reader fails as soon as it passes that, or on a wrong checksum.
        let mut bytes = Vec::with_capacity(size as usize);
        entry.verifying_reader(content).read_to_end(&mut bytes).map_err(|cause| bad(cause.to_string()))?;
        Ok(Some(bytes))
    }

    pub fn has(&self, name: &str) -> bool {
        matches!(self.find(name), Ok(Some(_)))
    }

    /// A class loader finds a folder only if it has an entry of its own.
    pub fn has_folder_entry(&self, name: &str) -> bool {
        matches!(self.find_any(&format!("{}/", name.strip_suffix('/').unwrap_or(name))), Ok(Some(_)))
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// Bytes of the archive itself.
    pub fn read_raw(&self, position: u64, length: usize) -> Result<Vec<u8>, ClassPathError> {
        let mut bytes = vec![0; length];
        let result = self.archive.get_ref().read_exact_at(&mut bytes, position);
        result.map(|()| bytes).map_err(ClassPathError::unreadable(Path::new(&self.origin)))
    }

    /// `prefix` ends in a slash. Not every tool writes entries for the folders themselves.
    pub fn has_folder(&self, prefix: &str) -> bool {
        let mut is_found = false;
        self.each_name(|name| is_found |= name.starts_with(prefix.as_bytes()));
        is_found
    }

    /// The names of the files, in the archive's order. Java reads names as UTF-8 only.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        self.each_name(|name| {
            names.extend(str::from_utf8(name).ok().filter(|it| !it.ends_with('/')).map(String::from))
        });
        names
    }

    /// The directory was whole when the jar was opened. If it has been overwritten since, reading a file says so.
    fn each_name(&self, mut visit: impl FnMut(&[u8])) {
        _ = self.scan(|name, _| visit(name));
    }

    pub fn origin_of(&self, name: &str) -> String {
        format!("{}!/{name}", self.origin)
    }
}
