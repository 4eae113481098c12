//! Reads files by names that come from the checked program, and so are not trusted.

use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path};

use walkdir::WalkDir;

use super::{ClassPathError, MAX_FILE_BYTES};

/// The file `name` below `root`. A name that is absolute or has `..` in it names nothing.
pub(super) fn read(root: &Path, name: &str) -> Result<Option<Vec<u8>>, ClassPathError> {
    if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Ok(None);
    }
    let path = root.join(name);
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
