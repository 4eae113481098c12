//! Reads files by names that come from the checked program, and so are not trusted.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::{ClassPathError, MAX_FILE_BYTES};

/// The path of `name` below `root`. A name that is absolute or has `..` in it names nothing.
pub(super) fn below(root: &Path, name: &str) -> Option<PathBuf> {
    let stays_below = Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    stays_below.then(|| root.join(name))
}

/// The names of the files and folders directly in a folder.
pub(super) fn list(folder: &Path) -> Result<BTreeSet<String>, ClassPathError> {
    let items = fs::read_dir(folder).map_err(ClassPathError::unreadable(folder))?.flatten();
    let usable = items.filter(|item| item.path().is_file() || item.path().is_dir());
    Ok(usable.filter_map(|item| item.file_name().into_string().ok()).collect())
}

/// The file `name` below `root`.
pub(super) fn read(root: &Path, name: &str) -> Result<Option<Vec<u8>>, ClassPathError> {
    let Some(path) = below(root, name) else { return Ok(None) };
    match path.metadata() {
        Ok(metadata) if metadata.is_file() => read_file(&path).map(Some),
        Err(cause) if cause.kind() == ErrorKind::PermissionDenied => Err(ClassPathError::Unreadable { path, cause }),
        _ => Ok(None),
    }
}

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>, ClassPathError> {
    let size = path.metadata().map_err(ClassPathError::unreadable(path))?.len();
    if size > MAX_FILE_BYTES {
        return Err(ClassPathError::TooLarge { origin: path.display().to_string(), size, limit: MAX_FILE_BYTES });
    }
    fs::read(path).map_err(ClassPathError::unreadable(path))
}

/// The sorted names of the files at most `depth` levels below `root`, with slashes.
pub(super) fn names(root: &Path, depth: usize) -> Result<Vec<String>, ClassPathError> {
    let mut names = Vec::new();
    for item in WalkDir::new(root).max_depth(depth).follow_links(true).sort_by_file_name() {
        match item {
            Ok(file) if file.file_type().is_file() => {
                let relative = file.path().strip_prefix(root).ok().and_then(Path::to_str);
                names.extend(relative.map(|name| name.replace(std::path::MAIN_SEPARATOR, "/")));
            }
            Err(cause) if cause.io_error().is_some_and(|cause| cause.kind() == ErrorKind::PermissionDenied) => {
                let path = cause.path().unwrap_or(root).to_owned();
                return Err(ClassPathError::Unreadable { path, cause: ErrorKind::PermissionDenied.into() });
            }
            // Links that dangle or loop hold no further files.
            _ => {}
        }
    }
    Ok(names)
}
