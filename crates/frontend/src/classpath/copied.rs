//! The host's folders of which a checked program gets a copy.
//!
//! They are listed when the program first uses a file, and each file is read when it is first used. Nothing outside them
//! is read: a symbolic link counts only if it leads to a file in its own folder.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bogorvm_base::Error;
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use super::{ClassPathError, Content, MOUNT_POINT, folder};

const MAX_ENTRIES: usize = 100_000;
const READ_ONLY: [&str; 2] = [MOUNT_POINT, "/jdk"];

pub struct CopiedFolders {
    /// The program's path for each, and the host's.
    folders: Vec<(String, PathBuf)>,
    index: OnceLock<Index>,
}

/// By the program's path. That of a folder ends in a slash, and has no file.
type Index = BTreeMap<String, Option<CopiedFile>>;

struct CopiedFile {
    on_host: PathBuf,
    bytes: OnceLock<Arc<[u8]>>,
}

impl CopiedFolders {
    pub fn new(folders: &[(String, PathBuf)]) -> Self {
        Self { folders: folders.to_vec(), index: OnceLock::new() }
    }

    /// Finds the mistakes that need no walk through the folders.
    pub fn validate(&self) -> Result<(), Error> {
        self.folders.iter().try_for_each(|(place, folder)| roots(place, folder).map(drop))
    }

    /// The program's paths of all files and folders, each after its parent. Those of folders end in a slash.
    pub fn paths(&self) -> Result<Vec<String>, Error> {
        Ok(self.index()?.keys().cloned().collect())
    }

    pub fn content(&self, path: &str) -> Result<Option<Content>, Error> {
        let Some(Some(file)) = self.index()?.get(path) else { return Ok(None) };
        if file.bytes.get().is_none() {
            _ = file.bytes.set(folder::read_file(&file.on_host)?.into());
        }
        Ok(file.bytes.get().cloned().map(Content::Bytes))
    }

    /// A hash of all that the program can find, wherever it lies on the host. None if no folder is copied.
    pub fn digest(&self) -> Result<Option<u64>, Error> {
        let mut hasher = Xxh3::new();
        for (path, file) in self.index()? {
            hasher.update(path.as_bytes());
            hasher.update(&[0]);
            if let Some(CopiedFile { on_host, .. }) = file {
                hasher.update(&hash_file(on_host).map_err(ClassPathError::unreadable(on_host))?.to_le_bytes());
            }
        }
        Ok((!self.folders.is_empty()).then(|| hasher.digest()))
    }

    fn index(&self) -> Result<&Index, Error> {
        if let Some(index) = self.index.get() {
            return Ok(index);
        }
        let mut index = Index::new();
        self.folders.iter().try_for_each(|(place, folder)| add(&mut index, place, folder))?;
        Ok(self.index.get_or_init(|| index))
    }
}

fn add(index: &mut Index, place: &str, folder: &Path) -> Result<(), Error> {
    let (place, root) = roots(place, folder)?;
    for item in WalkDir::new(&root) {
        let item = item.map_err(|cause| unusable(folder, cause.to_string()))?;
        // Java cannot name a file whose name is not Unicode.
        let Some(name) = item.path().strip_prefix(&root).ok().and_then(Path::to_str) else { continue };
        let path = format!("{place}/{}", name.replace(std::path::MAIN_SEPARATOR, "/"));
        refuse_read_only(&path, folder)?;
        if item.file_type().is_dir() {
            index.insert(format!("{}/", path.trim_end_matches('/')), None);
        } else if let Some(on_host) = item.path().canonicalize().ok().filter(|it| it.starts_with(&root) && it.is_file())
        {
            index.insert(path, Some(CopiedFile { on_host, bytes: OnceLock::new() }));
        }
        if index.len() > MAX_ENTRIES {
            return Err(unusable(
                folder,
                format!("over {MAX_ENTRIES} files would be copied in; name a smaller folder"),
            ));
        }
    }
    Ok(())
}

/// The program's absolute path for a folder, without a slash at its end, and the host's real one.
fn roots(place: &str, folder: &Path) -> Result<(String, PathBuf), Error> {
    let root = folder.canonicalize().map_err(ClassPathError::unreadable(folder))?;
    if !root.is_dir() {
        return Err(unusable(folder, "only a folder can be copied in".to_owned()));
    }
    let mut path = String::new();
    for part in Path::new(place).components() {
        match part {
            Component::Normal(name) => path = format!("{path}/{}", name.display()),
            // The program's working directory is the root, which is its own parent.
            Component::ParentDir => path.truncate(path.rfind('/').unwrap_or(0)),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    refuse_read_only(&path, folder)?;
    Ok((path, root))
}

fn refuse_read_only(path: &str, folder: &Path) -> Result<(), Error> {
    match READ_ONLY.iter().find(|taken| Path::new(path).starts_with(taken)) {
        Some(taken) => Err(unusable(
            folder,
            format!("the program's path {taken} is taken; choose another with --copy-in PATH=DIR"),
        )),
        None => Ok(()),
    }
}

fn unusable(folder: &Path, cause: String) -> Error {
    Error::File { file: folder.to_owned(), cause }
}

/// A file may be too large to keep, as long as the program does not use it.
fn hash_file(path: &Path) -> io::Result<u64> {
    let mut hasher = Xxh3::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(hasher.digest())
}
