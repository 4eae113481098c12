//! Compiles many programs with one call, since starting javac costs more than compiling one.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::generate::Sample;

/// Returns a folder that holds only the class files.
pub fn compile(samples: &[Sample]) -> TempDir {
    let sources = TempDir::new().unwrap();
    let classes = TempDir::new().unwrap();
    let mut command = Command::new(javac());
    command.current_dir(&sources).args(["-g", "-proc:none", "-d"]).arg(classes.path());
    for sample in samples {
        let file = format!("{}.java", sample.class);
        fs::write(sources.path().join(&file), &sample.source).unwrap();
        command.arg(file);
    }
    let output = command.output().expect("javac should be in JAVA_HOME or on PATH");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "a program, named after its seed, does not compile:\n{errors}");
    classes
}

/// The compiler of the JDK whose class library the checker will pick.
fn javac() -> PathBuf {
    env::var_os("JAVA_HOME").map_or("javac".into(), |home| Path::new(&home).join("bin/javac"))
}
