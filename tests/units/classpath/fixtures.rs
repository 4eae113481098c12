//! Files for the tests of class paths.

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;
use std::sync::LazyLock;

use bogorvm_frontend::classpath::{ClassPathError, Jdk};
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// A temporary folder.
pub struct Tree(TempDir);

impl Tree {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn jar(&self, name: &str, files: &[(&str, &[u8])]) -> PathBuf {
        self.file(name, zip(files))
    }
}

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn jdk() -> &'static Jdk {
    static JDK: LazyLock<Jdk> = LazyLock::new(|| Jdk::locate(None).unwrap());
    &JDK
}

#[track_caller]
pub fn error_of<T>(result: Result<T, ClassPathError>) -> String {
    result.err().expect("an error").to_string()
}
