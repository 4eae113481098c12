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
pub struct Jdk {
    home: PathBuf,
    build: String,
    version: u32,
    image: Image,
    modules: OnceLock<Vec<String>>,
}

/// A module's name, and the bytes found in it.
type InModule<'a> = (&'a str, Cow<'a, [u8]>);

impl Jdk {
    /// Opens `explicit`, else `JAVA_HOME`, else the JDK of the `java` on `PATH`.
    pub fn locate(explicit: Option<&Path>) -> Result<Self, ClassPathError> {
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
        let build = build_in(&String::from_utf8_lossy(&release)).unwrap_or_default().to_owned();
        let version =
            feature_version(&build).ok_or_else(|| not_a_jdk("its `release` file gives no JAVA_VERSION".into()))?;
        if version < OLDEST {
            return Err(ClassPathError::OldJdk { home, chosen_by, version, oldest: OLDEST });
        }
        let image = Image::open(&home.join("lib").join("modules"))?;
        Ok(Self { home, build, version, image, modules: OnceLock::new() })
    }

    /// The whole version, such as 21.0.4.
    pub fn build(&self) -> &str {
        &self.build
    }

    /// The feature release, such as 21.
    pub fn version(&self) -> u32 {
        self.version
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn class(&self, internal_name: &str) -> Result<Option<Cow<'_, [u8]>>, ClassPathError> {
        Ok(self.find_class(internal_name)?.map(|(_, bytes)| bytes))
    }

    /// The module that holds a class, if the JDK has the class.
    pub fn module_of(&self, internal_name: &str) -> Option<String> {
        self.find_class(internal_name).ok()?.map(|(module, _)| module.to_owned())
    }

    pub fn module_info(&self, module: &str) -> Result<Option<Cow<'_, [u8]>>, ClassPathError> {
        self.image.read(module, "module-info.class")
    }

    /// Sorted by name.
    pub fn modules(&self) -> Result<&[String], ClassPathError> {
        match self.modules.get() {
            Some(modules) => Ok(modules),
            None => self.image.modules().map(|modules| self.modules.get_or_init(|| modules).as_slice()),
        }
    }

    /// Every resource of this name, by the name of its module.
    pub fn resources(&self, path: &str) -> Result<Vec<InModule<'_>>, ClassPathError> {
        // Resources also lie outside packages, where the image's package index does not help.
        self.modules()?.iter().filter_map(|module| self.first_with([module.as_str()], path).transpose()).collect()
    }

    pub fn resource(&self, module: &str, path: &str) -> Result<Option<Cow<'_, [u8]>>, ClassPathError> {
        self.image.read(module, path)
    }

    /// A file below the JDK's home.
    pub fn file(&self, path: &str) -> Result<Option<Vec<u8>>, ClassPathError> {
        super::folder::read(&self.home, path)
    }

    /// The path of everything in a module.
    pub fn paths(&self, module: &str) -> Result<&[String], ClassPathError> {
        self.image.paths(module)
    }

    /// The sorted internal names of a module's classes, without `module-info`.
    pub fn class_names(&self, module: &str) -> Result<Vec<String>, ClassPathError> {
        Ok(super::entry::class_names(self.image.paths(module)?.to_vec()))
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

pub fn home_on(search_path: &std::ffi::OsStr) -> Option<PathBuf> {
    let name = format!("java{}", env::consts::EXE_SUFFIX);
    let java = env::split_paths(search_path).map(|folder| folder.join(&name)).find(|java| java.is_file())?;
    Some(java.canonicalize().ok()?.parent()?.parent()?.to_owned())
}

/// The version that a JDK's `release` file gives.
pub fn build_in(release: &str) -> Option<&str> {
    Some(release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION="))?.trim().trim_matches('"'))
}

pub fn feature_version(version: &str) -> Option<u32> {
    // Up to Java 8, the feature release came second: 1.8.0.
    version.strip_prefix("1.").unwrap_or(version).split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
