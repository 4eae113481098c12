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
pub(crate) struct Sources {
    source_path: Vec<PathBuf>,
    inputs: Vec<PathBuf>,
    roots: OnceLock<Vec<Store>>,
    /// The class path, which may hold the other modules of a build. It is searched last, since it can be long.
    libraries: Vec<PathBuf>,
    library_roots: OnceLock<Vec<Store>>,
    files: Mutex<HashMap<PackageAndName, Option<Arc<SourceFile>>>>,
}

type PackageAndName = (String, String);

pub(crate) struct SourceFile {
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
    pub(crate) fn new(source_path: &[PathBuf], inputs: &[PathBuf]) -> Self {
        let (source_path, inputs) = (source_path.to_vec(), inputs.to_vec());
        Self { source_path, inputs, ..Self::default() }
    }

    pub(crate) fn with_class_path(self, class_path: &[String]) -> Self {
        Self { libraries: class_path.iter().flat_map(std::env::split_paths).collect(), ..self }
    }

    pub(crate) fn file(&self, class_internal_name: &str, source_file: &str) -> Option<Arc<SourceFile>> {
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

#[cfg(test)]
mod tests {
    use super::super::fixtures::Tree;
    use super::*;

    const SOURCE: &str = "package p.q;\n  class A {}\n";

    impl Sources {
        fn line(&self, class: &str, file: &str, line: u32) -> Option<String> {
            self.file(class, file)?.line(line)
        }
    }

    fn second_line(sources: &Sources) -> Option<String> {
        sources.line("p/q/A$1", "A.java", 2)
    }

    #[test]
    fn finds_sources_around_the_inputs() {
        for (input, source) in [
            ("A.java", "A.java"),
            ("app.jar", "A.java"),
            ("app.jar", "p/q/A.java"),
            ("out/p/q/A.class", "out/p/q/A.java"),
            ("target/app.jar", "src/main/java/p/q/A.java"),
            ("target/test-classes/p/q/A.class", "src/test/java/p/q/A.java"),
            ("build/libs/app.jar", "src/main/kotlin/q/A.java"),
            ("bin/p/q/A.class", "src/p/q/A.java"),
        ] {
            let tree = Tree::new();
            let sources = Sources::new(&[], &[tree.file(input, "")]);
            tree.file(source, SOURCE);
            assert_eq!(second_line(&sources).as_deref(), Some("  class A {}"), "{source} from {input}");
        }
    }

    #[test]
    fn finds_the_sources_of_another_module() {
        let tree = Tree::new();
        let jar = tree.jar("other/build/libs/other.jar", &[]).display().to_string();
        tree.file("other/src/main/java/p/q/A.java", SOURCE);
        assert_eq!(second_line(&Sources::new(&[], &[]).with_class_path(&[jar])).as_deref(), Some("  class A {}"));
    }

    #[test]
    fn finds_sources_in_jars() {
        let tree = Tree::new();
        let jar = tree.jar("lib/app-1.0-sources.jar", &[("p/q/A.java", SOURCE.as_bytes())]);
        let beside = Sources::new(&[], &[tree.jar("lib/app-1.0.jar", &[])]);
        let jars = [jar];
        for sources in [beside, Sources::new(&jars, &[]), Sources::new(&[], &jars)] {
            assert_eq!(second_line(&sources).as_deref(), Some("  class A {}"));
        }
    }

    #[test]
    fn does_not_quote_a_namesake_from_another_package() {
        let tree = Tree::new();
        let sources = Sources::new(&[], &[tree.file("one/A.java", "\nclass A {}"), tree.file("two/A.java", SOURCE)]);
        assert_eq!(second_line(&sources).as_deref(), Some("  class A {}"));
        assert_eq!(sources.line("A", "A.java", 2).as_deref(), Some("class A {}"));
        assert_eq!(sources.line("other/A", "A.java", 2), None);
    }

    #[test]
    fn reads_any_line_ending_and_encoding() {
        let utf16: Vec<u8> = "\u{FEFF}package p.q;\r\nx\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let texts: [&[u8]; 4] =
            [b"\xEF\xBB\xBFpackage p.q;\r\nx", b"package p.q;\rx \r", b"package p.q; //\xE9\nx", &utf16];
        for text in texts {
            let tree = Tree::new();
            let sources = Sources::new(&[], &[tree.file("A.java", text)]);
            assert_eq!(second_line(&sources).as_deref(), Some("x"), "{text:?}");
            assert_eq!([0, 3].map(|line| sources.line("p/q/A", "A.java", line)), [None, None]);
        }
    }

    #[test]
    fn a_class_file_cannot_point_at_other_files() {
        let tree = Tree::new();
        let outside = tree.file("Outside.java", "outside");
        tree.file("root/notes.txt", "not a source");
        let sources = Sources::new(&[tree.path("root")], &[]);
        for file in ["../Outside.java", outside.to_str().unwrap(), "notes.txt", "..", ""] {
            assert_eq!(sources.line("A", file, 1), None, "{file}");
        }
        for class in ["../A", tree.path("A").to_str().unwrap()] {
            assert_eq!(sources.line(class, "Outside.java", 1), None, "{class}");
        }
    }
}
