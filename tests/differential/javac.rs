//! Compiles many programs with one call, since starting javac costs more than compiling one.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

/// Takes class names with their sources, and returns a folder of class files.
pub fn compile<'a>(programs: impl Iterator<Item = (&'a str, &'a str)>) -> TempDir {
    let sources = TempDir::new().unwrap();
    let classes = TempDir::new().unwrap();
    let mut command = Command::new(javac());
    command.current_dir(&sources).args(["-g", "-proc:none", "-d"]).arg(classes.path());
    command.args(["-implicit:none", "-sourcepath", concat!(env!("CARGO_MANIFEST_DIR"), "/api")]);
    for (class, source) in programs {
        let file = format!("{class}.java");
        fs::write(sources.path().join(&file), source).unwrap();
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
