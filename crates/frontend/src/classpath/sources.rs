//! Finds source lines for reports. A source that is missing or unreadable is never an error.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::entry::Store;
use super::jar::Jar;
use super::{folder, has_extension, package_of};

/// A class file may name any file as its source; only these are ever quoted.
const EXTENSIONS: [&str; 6] = ["java", "kt", "kts", "scala", "groovy", "clj"];

#[derive(Default)]
pub struct Sources {
    source_path: Vec<PathBuf>,
    inputs: Vec<PathBuf>,
    roots: OnceLock<Vec<Store>>,
    /// The class path, which may hold the other modules of a build. It is searched last, since it can be long.
    libraries: Vec<PathBuf>,
    library_roots: OnceLock<Vec<Store>>,
    files: Mutex<HashMap<PackageAndName, Option<Arc<SourceFile>>>>,
}

type PackageAndName = (String, String);

pub struct SourceFile {
    /// None if it is in a jar.
    pub path: Option<PathBuf>,
    pub text: Arc<str>,
    lines: Vec<String>,
}

impl SourceFile {
    fn new(path: Option<PathBuf>, bytes: &[u8]) -> SourceFile {
        let lines = lines_of(bytes);
        SourceFile { path, text: lines.join("\n").into(), lines }
    }

    /// The line with this number, counted from 1, with its indentation and without trailing space.
    pub fn line(&self, line: u32) -> Option<String> {
        self.lines.get(line.checked_sub(1)? as usize).cloned()
    }
}

impl Sources {
    /// Touches no file until a line is asked for.
    pub fn new(source_path: &[PathBuf], inputs: &[PathBuf]) -> Self {
        let (source_path, inputs) = (source_path.to_vec(), inputs.to_vec());
        Self { source_path, inputs, ..Self::default() }
    }

    pub fn with_class_path(self, class_path: &[String]) -> Self {
        Self { libraries: class_path.iter().flat_map(std::env::split_paths).collect(), ..self }
    }

    pub fn file(&self, class_internal_name: &str, source_file: &str) -> Option<Arc<SourceFile>> {
        let package = package_of(class_internal_name);
        // Some compilers record a whole path.
        let file = source_file.rsplit(['/', '\\']).next()?;
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        files.entry((package.into(), file.into())).or_insert_with(|| self.find(package, file).map(Arc::new)).clone()
    }

    fn find(&self, package: &str, file: &str) -> Option<SourceFile> {
        if !EXTENSIONS.iter().any(|extension| has_extension(Path::new(file), extension)) {
            return None;
        }
        let named = self.inputs.iter().filter(|input| input.ends_with(file) && input.is_file());
        let read = |input: &PathBuf| Some(SourceFile::new(Some(input.clone()), &folder::read_file(input).ok()?));
        let below = |roots: &Vec<Store>| roots.iter().find_map(|root| find_below(root, package, file));
        (named.filter_map(read).find(|found| declares(&found.lines, package)))
            .or_else(|| below(self.roots.get_or_init(|| self.open_roots())))
            .or_else(|| below(self.library_roots.get_or_init(|| open(places_around(&self.libraries)))))
    }

    /// The places to search, the most trustworthy first.
    fn open_roots(&self) -> Vec<Store> {
        open(
            [self.source_path.clone(), places_around(&self.inputs), vec![".".into()], layout_roots(Path::new("."))]
                .concat(),
        )
    }
}

/// Where the sources of these jars, folders or files may be.
fn places_around(inputs: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for input in inputs.iter().filter_map(|input| input.canonicalize().ok()) {
        if let Some(stem) = input.file_stem() {
            paths.push(input.with_file_name(format!("{}-sources.jar", stem.display())));
        }
        paths.push(input.clone());
        paths.extend(input.parent().map(Path::to_owned));
        paths.extend(input.ancestors().map(layout_roots).find(|roots| !roots.is_empty()).unwrap_or_default());
    }
    paths
}

fn open(mut paths: Vec<PathBuf>) -> Vec<Store> {
    let mut seen = HashSet::new();
    paths.retain(|path| seen.insert(path.clone()));
    let open = |path: PathBuf| {
        if path.is_file() { Some(Store::whole(Arc::new(Jar::open(&path).ok()?))) } else { Some(Store::Folder(path)) }
    };
    paths.into_iter().filter_map(open).collect()
}

/// The source folders of a Maven, Gradle or plain project; none if `project` is not one.
fn layout_roots(project: &Path) -> Vec<PathBuf> {
    let top = project.join("src");
    let Ok(listing) = top.read_dir() else { return Vec::new() };
    let mut source_sets: Vec<PathBuf> = listing.flatten().map(|item| item.path()).collect();
    source_sets.sort_by_key(|set| (!set.ends_with("main"), set.clone()));
    let roots = source_sets.iter().flat_map(|set| ["java", "kotlin", "scala", "groovy"].map(|name| set.join(name)));
    roots.filter(|root| root.is_dir()).chain([top]).collect()
}

fn find_below(root: &Store, package: &str, file: &str) -> Option<SourceFile> {
    let read = |name: &str| {
        let path = if let Store::Folder(folder) = root { Some(folder.join(name)) } else { None };
        Some(SourceFile::new(path, &root.read(name).ok()??))
    };
    let path = format!("{package}/{file}");
    // Kotlin projects and loose files leave out leading folders. There the name alone proves nothing.
    let shortened = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]);
    read(&path).or_else(|| shortened.filter_map(read).find(|found| declares(&found.lines, package)))
}

fn declares(lines: &[String], package: &str) -> bool {
    let declared = lines.iter().find_map(|line| {
        let rest = line.trim_start().strip_prefix("package").filter(|rest| rest.starts_with([' ', '\t']))?;
        rest.trim_start().split([';', ' ', '\t', '/']).next()
    });
    declared.unwrap_or_default().replace('`', "").replace('.', "/") == package
}

/// Splits as compilers count lines: at LF, CR or both.
fn lines_of(bytes: &[u8]) -> Vec<String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    text.replace("\r\n", "\n").split_terminator(['\n', '\r']).map(|line| line.trim_end().to_owned()).collect()
}
