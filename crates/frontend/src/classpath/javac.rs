//! Compiles `.java` inputs with the JDK's javac.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fmt};

use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::entry::{Entry, Store, class_names};
use super::{ClassPathError, Jdk, folder, has_extension};

const NAMED_SOURCES: usize = 5;

/// Whether a folder has Java sources, and no classes.
pub fn is_source_folder(path: &Path) -> bool {
    let has =
        |extension| WalkDir::new(path).min_depth(1).into_iter().flatten().any(|it| has_extension(it.path(), extension));
    !has("class") && has("java")
}

/// Editors and version control keep copies in hidden files and folders.
pub(super) fn sources_in(root: &Path) -> Result<Vec<PathBuf>, ClassPathError> {
    let is_source =
        |name: &String| has_extension(name.as_ref(), "java") && !name.split('/').any(|part| part.starts_with('.'));
    Ok(folder::names(root, usize::MAX)?.into_iter().filter(is_source).map(|name| root.join(name)).collect())
}

/// The classes of `sources`, and of those that they need from `source_path`, in memory.
pub(super) fn compile(
    sources: &[PathBuf],
    class_path: &[Entry],
    source_path: &[PathBuf],
    jdk: &Jdk,
) -> Result<Store, ClassPathError> {
    let scratch = tempfile::Builder::new().prefix("bogorvm-javac").tempdir().map_err(no_scratch_space)?;
    let output = scratch.path().join("classes");
    fs::create_dir(&output).map_err(no_scratch_space)?;
    // Never empty, or javac would fall back on the current folder.
    let mut paths = vec![output.clone()];
    for (number, entry) in class_path.iter().enumerate() {
        paths.push(match &entry.on_disk {
            Some(path) => path.clone(),
            None => export(&entry.store, scratch.path().join(format!("{number}.jar")))?,
        });
    }

    // On javac's own source path, a `module-info.java` would make a module of them.
    paths.extend_from_slice(source_path);

    let mut files =
        sources.iter().take(NAMED_SOURCES).map(|source| source.display().to_string()).collect::<Vec<_>>().join(", ");
    if sources.len() > NAMED_SOURCES {
        files += &format!(" and {} more", sources.len() - NAMED_SOURCES);
    }
    let failure = |messages| ClassPathError::Compilation { files: files.clone(), messages };
    let paths = env::join_paths(paths).map_err(|cause| failure(format!("on its class path, a {cause}")))?;
    let javac = jdk.home().join("bin").join(format!("javac{}", env::consts::EXE_SUFFIX));
    let is_unicode = paths.to_str().is_some() && sources.iter().all(|source| source.to_str().is_some());
    let done = Command::new(&javac)
        // The optimising JIT costs more than it gains in so short a run.
        .args(["-J-XX:TieredStopAtLevel=1", "-J-Dfile.encoding=UTF-8", "-J-Dstderr.encoding=UTF-8"])
        .args(["-g", "-encoding", "UTF-8", "-proc:none", "-nowarn"])
        .args([Path::new("-d"), &output, Path::new("-classpath"), Path::new(&paths)])
        // Otherwise javac also compiles any sources that it meets on the class path.
        .args(source_path.is_empty().then_some([Path::new("-sourcepath"), &output]).into_iter().flatten())
        .args(sources.iter().map(|source| as_argument(source)))
        // In the C locale of a bare container, the JVM cannot name a file with an accent.
        .envs(is_unicode.then_some(("LC_ALL", "C.UTF-8")))
        .output()
        .map_err(|cause| ClassPathError::NoCompiler { javac, cause })?;
    if !done.status.success() {
        let messages = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).trim_end().to_owned();
        return Err(failure(if messages.is_empty() { done.status.to_string() } else { messages }));
    }

    let mut classes = BTreeMap::new();
    for name in folder::names(&output, usize::MAX)? {
        let bytes = folder::read_file(&output.join(&name))?;
        classes.insert(name, bytes);
    }
    Ok(Store::Memory { origin: files, files: classes })
}

/// Keeps a file name from being read as an option or an argument file.
fn as_argument(source: &Path) -> PathBuf {
    if source.to_string_lossy().starts_with(['-', '@']) { Path::new(".").join(source) } else { source.to_owned() }
}

/// Writes a jar of classes that javac could not reach where they are.
fn export(store: &Store, path: PathBuf) -> Result<PathBuf, ClassPathError> {
    let mut jar = ZipWriter::new(BufWriter::new(File::create(&path).map_err(no_scratch_space)?));
    let mut add = |name: &str, bytes: &[u8]| -> Result<(), Box<dyn Error>> {
        jar.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
        Ok(jar.write_all(bytes)?)
    };
    for class in class_names(store.names()?) {
        let name = format!("{class}.class");
        if let Some(bytes) = store.read(&name)? {
            add(&name, &bytes).map_err(no_scratch_space)?;
        }
    }
    jar.finish().map_err(no_scratch_space)?.flush().map_err(no_scratch_space)?;
    Ok(path)
}

fn no_scratch_space(cause: impl fmt::Display) -> ClassPathError {
    ClassPathError::NoScratchSpace { folder: env::temp_dir(), cause: cause.to_string() }
}
