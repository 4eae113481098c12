//! Finds the JDK and reads its class library, without starting a process.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use super::image::Image;
use super::{ClassPathError, package_of};

const OLDEST: u32 = 17;
const BASE: &str = "java.base";

/// The JDK whose class library runs.
pub(crate) struct Jdk {
    home: PathBuf,
    version: u32,
    image: Image,
    modules: OnceLock<Vec<String>>,
}

/// A module's name, and the bytes found in it.
type InModule<'a> = (&'a str, Cow<'a, [u8]>);

impl Jdk {
    /// Opens `explicit`, else `JAVA_HOME`, else the JDK of the `java` on `PATH`.
    pub(crate) fn locate(explicit: Option<&Path>) -> Result<Self, ClassPathError> {
        if let Some(home) = explicit {
            return Self::open(home, "--jdk");
        }
        if let Some(home) = env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
            return Self::open(Path::new(&home), "JAVA_HOME");
        }
        let home = home_on(&env::var_os("PATH").unwrap_or_default()).ok_or(ClassPathError::NoJdk)?;
        Self::open(&home, "the java on PATH")
    }

    fn open(folder: &Path, chosen_by: &'static str) -> Result<Self, ClassPathError> {
        // A macOS bundle keeps the JDK one level down.
        let home = Some(folder.join("Contents/Home")).filter(|home| home.is_dir()).unwrap_or_else(|| folder.into());
        let not_a_jdk = |cause: String| ClassPathError::NotAJdk { home: home.clone(), chosen_by, cause };
        if !home.is_dir() {
            return Err(not_a_jdk("there is no such folder".into()));
        }
        let release = fs::read(home.join("release"))
            .map_err(|cause| not_a_jdk(format!("its `release` file cannot be read: {cause}")))?;
        let version = feature_version(&String::from_utf8_lossy(&release))
            .ok_or_else(|| not_a_jdk("its `release` file gives no JAVA_VERSION".into()))?;
        if version < OLDEST {
            return Err(ClassPathError::OldJdk { home, chosen_by, version, oldest: OLDEST });
        }
        let image = Image::open(&home.join("lib").join("modules"))?;
        Ok(Self { home, version, image, modules: OnceLock::new() })
    }

    /// The feature release, such as 21.
    pub(crate) fn version(&self) -> u32 {
        self.version
    }

    pub(crate) fn home(&self) -> &Path {
        &self.home
    }

    pub(crate) fn class(&self, internal_name: &str) -> Result<Option<Cow<'_, [u8]>>, ClassPathError> {
        Ok(self.find_class(internal_name)?.map(|(_, bytes)| bytes))
    }

    /// The module that holds a class, if the JDK has the class.
    pub(crate) fn module_of(&self, internal_name: &str) -> Option<String> {
        self.find_class(internal_name).ok()?.map(|(module, _)| module.to_owned())
    }

    pub(crate) fn module_info(&self, module: &str) -> Result<Option<Cow<'_, [u8]>>, ClassPathError> {
        self.image.read(module, "module-info.class")
    }

    /// Sorted by name.
    pub(crate) fn modules(&self) -> Result<&[String], ClassPathError> {
        match self.modules.get() {
            Some(modules) => Ok(modules),
            None => self.image.modules().map(|modules| self.modules.get_or_init(|| modules).as_slice()),
        }
    }

    /// Every resource of this name, by the name of its module.
    pub(crate) fn resources(&self, path: &str) -> Result<Vec<InModule<'_>>, ClassPathError> {
        // Resources also lie outside packages, where the image's package index does not help.
        self.modules()?.iter().filter_map(|module| self.first_with([module.as_str()], path).transpose()).collect()
    }

    pub(crate) fn resource(&self, module: &str, path: &str) -> Result<Option<Cow<'_, [u8]>>, ClassPathError> {
        self.image.read(module, path)
    }

    /// A file below the JDK's home.
    pub(crate) fn file(&self, path: &str) -> Result<Option<Vec<u8>>, ClassPathError> {
        super::folder::read(&self.home, path)
    }

    /// The sorted internal names of a module's classes, without `module-info`.
    #[cfg(test)]
    pub(crate) fn class_names(&self, module: &str) -> Result<Vec<String>, ClassPathError> {
        Ok(super::entry::class_names(self.image.paths(module)?))
    }

    fn find_class(&self, internal_name: &str) -> Result<Option<InModule<'_>>, ClassPathError> {
        let package = package_of(internal_name);
        if package.is_empty() {
            return Ok(None);
        }
        let path = format!("{internal_name}.class");
        match self.first_with([BASE], &path)? {
            None => self.first_with(self.image.modules_with(package)?, &path),
            found => Ok(found),
        }
    }

    fn first_with<'a>(
        &'a self,
        modules: impl IntoIterator<Item = &'a str>,
        path: &str,
    ) -> Result<Option<InModule<'a>>, ClassPathError> {
        for module in modules {
            if let Some(bytes) = self.image.read(module, path)? {
                return Ok(Some((module, bytes)));
            }
        }
        Ok(None)
    }
}

fn home_on(search_path: &std::ffi::OsStr) -> Option<PathBuf> {
    let name = format!("java{}", env::consts::EXE_SUFFIX);
    let java = env::split_paths(search_path).map(|folder| folder.join(&name)).find(|java| java.is_file())?;
    Some(java.canonicalize().ok()?.parent()?.parent()?.to_owned())
}

fn feature_version(release: &str) -> Option<u32> {
    let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION="))?.trim().trim_matches('"');
    // Up to Java 8, the feature release came second: 1.8.0.
    version.strip_prefix("1.").unwrap_or(version).split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::super::fixtures::{Tree, error_of, jdk};
    use super::*;

    #[test]
    fn finds_classes_in_every_module() {
        assert!(jdk().class("java/lang/Object").unwrap().unwrap().starts_with(&[0xCA, 0xFE, 0xBA, 0xBE]));
        for (class, module) in [
            ("java/util/Map$Entry", "java.base"),
            ("java/util/logging/Logger", "java.logging"),
            ("java/sql/Date", "java.sql"),
            ("sun/misc/Unsafe", "jdk.unsupported"),
        ] {
            assert_eq!(jdk().module_of(class).as_deref(), Some(module));
        }
        for absent in ["Main", "module-info", "com/example/Main", "java/lang/Absent", "java/Absent", "", "/", "é/è"] {
            assert_eq!(jdk().class(absent).unwrap(), None, "{absent}");
        }
    }

    #[test]
    fn finds_resources_in_every_module() {
        assert_eq!(jdk().resources("java/lang/uniName.dat").unwrap().len(), 1);
        assert_eq!(jdk().resources("sun/net/www/content-types.properties").unwrap().len(), 1);
        let outside_base = "com/sun/org/apache/xml/internal/serializer/Encodings.properties";
        assert_eq!(jdk().resources(outside_base).unwrap().len(), 1);
        for absent in ["logback.xml", "java.lang", "java.base", ""] {
            assert!(jdk().resources(absent).unwrap().is_empty(), "{absent}");
        }
    }

    #[test]
    fn lists_the_classes_of_a_module() {
        let names = jdk().class_names("java.logging").unwrap();
        assert!(names.iter().any(|name| name == "java/util/logging/Logger"));
        assert!(names.iter().all(|name| jdk().module_of(name).as_deref() == Some("java.logging")));
    }

    #[test]
    fn reads_every_spelling_of_a_version() {
        for (text, version) in [("\"17.0.2\"", 17), ("\"25\"\r", 25), ("\"26-ea\"", 26), ("\"1.8.0_392\"", 8)] {
            assert_eq!(feature_version(&format!("JAVA_VERSION_DATE=\"2024\"\nJAVA_VERSION={text}\n")), Some(version));
        }
    }

    #[test]
    fn says_why_a_folder_will_not_do() {
        let tree = Tree::new();
        let refusal = |folder| error_of(Jdk::locate(Some(&tree.path(folder))));
        tree.file("old/release", "JAVA_VERSION=\"11.0.2\"");
        tree.file("hollow/release", "JAVA_VERSION=\"21\"");
        assert!(refusal("old").contains("is Java 11, but 17 or newer is needed"));
        assert!(refusal("hollow").contains("modules"));
        assert!(refusal("absent").contains("no such folder"));
        assert!(refusal("").contains("`release` file"));
    }

    #[cfg(unix)]
    #[test]
    fn follows_links_on_path_and_needs_no_launcher() {
        use std::os::unix::fs::symlink;
        let tree = Tree::new();
        symlink(tree.file("jdk/bin/java", ""), tree.path("java")).unwrap();
        let home = home_on(&env::join_paths([tree.path("absent"), tree.path("")]).unwrap()).unwrap();
        assert_eq!(home, tree.path("jdk"));

        fs::remove_dir_all(home.join("bin")).unwrap();
        symlink(jdk().home().join("lib"), home.join("lib")).unwrap();
        fs::copy(jdk().home().join("release"), home.join("release")).unwrap();
        assert_eq!(Jdk::locate(Some(&home)).unwrap().version(), jdk().version());
    }
}
