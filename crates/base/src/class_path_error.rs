//! Why an input or the JDK cannot be read, and what to do about it.

use std::io;
use std::path::{Path, PathBuf};

const INSTALL: &str = "install a JDK from 17 to 25, such as OpenJDK 21, and name its folder in JAVA_HOME or --jdk";

/// An input, a class path entry or a JDK that cannot be used. Each message includes its cause.
#[derive(Debug, thiserror::Error)]
pub enum ClassPathError {
    #[error("no JDK found: JAVA_HOME is not set and there is no java on PATH; {INSTALL}")]
    NoJdk,
    #[error("{home} (from {chosen_by}) is not a JDK: {cause}; {INSTALL}")]
    NotAJdk { home: PathBuf, chosen_by: &'static str, cause: String },
    #[error("{home} (from {chosen_by}) is Java {version}, but {oldest} or newer is needed; {INSTALL}")]
    OldJdk { home: PathBuf, chosen_by: &'static str, version: u32, oldest: u32 },
    #[error("cannot read the class library {path}: {cause}; reinstall this JDK or pass another with --jdk")]
    BadImage { path: PathBuf, cause: String },
    #[error("cannot read {path}: {cause}; check the path and its permissions")]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{path} is not a jar, a folder of classes, or a .class, .java, .jpf or .bir file; pass one of those")]
    UnknownInput { path: PathBuf },
    #[error("{origin} cannot be unpacked: {cause}; build or download the jar again")]
    BadJarEntry { origin: String, cause: String },
    #[error("{origin} is damaged or is not a jar: {cause}; build or download it again")]
    BadJar { origin: String, cause: String },
    #[error("{path} is damaged or is not a class file: {cause}; compile it again")]
    BadClass { path: PathBuf, cause: String },
    #[error("{origin} holds {size} bytes, over the limit of {} MiB; leave it out or split it", limit >> 20)]
    TooLarge { origin: String, size: u64, limit: u64 },
    #[error("cannot run {javac}: {cause}; a JRE can check only compiled classes, so pass those, or {INSTALL}")]
    NoCompiler { javac: PathBuf, cause: io::Error },
    #[error("cannot prepare files for javac in {folder}: {cause}; set TMPDIR to a writable folder")]
    NoScratchSpace { folder: PathBuf, cause: String },
    #[error(
        "javac could not compile {files}:\n{messages}\n\
         mend these errors; other sources go among the inputs, and libraries on --class-path"
    )]
    Compilation { files: String, messages: String },
}

impl ClassPathError {
    pub fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Unreadable { path: path.to_owned(), cause }
    }
}
