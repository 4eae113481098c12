//! Compiles `jdk-stubs/` and `api/`, and embeds the classes.

use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

fn main() {
    println!("cargo::rustc-check-cfg=cfg(fuzzing)");
    embed("jdk-stubs", "stubs", "17", "-g:none");
    embed("api", "api", "8", "-g");
}

fn embed(folder: &str, name: &str, release: &str, debug_information: &str) {
    println!("cargo::rerun-if-changed={folder}");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let classes = out.join(name);
    if classes.exists() {
        fs::remove_dir_all(&classes).expect("the old stubs can be removed");
    }
    let home = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
    let javac: PathBuf = home.map_or_else(|| "javac".into(), |home| Path::new(&home).join("bin/javac"));
    let status = Command::new(&javac)
        .args([
            "--release",
            release,
            "-Xlint:-options",
            "-encoding",
            "UTF-8",
            debug_information,
            "-XDstringConcat=inline",
            "-d",
        ])
        .arg(&classes)
        .args(files(Path::new(folder), "java"))
        .status()
        .unwrap_or_else(|error| needs_jdk(&format!("cannot run {}: {error}", javac.display())));
    if !status.success() {
        needs_jdk(&format!("{} could not compile {folder} for Java {release}", javac.display()));
    }

    let mut entries = Vec::new();
    for file in files(&classes, "class") {
        fs::write(&file, retarget(&fs::read(&file).expect("javac's output is readable"))).expect("and writable");
        let name = file.strip_prefix(&classes).expect("found below it").with_extension("");
        let name = name.to_string_lossy().replace('\\', "/");
        // The test frameworks' classes are only declared, for the stubs that use them.
        if name.starts_with("org/") || name.starts_with("junit/") {
            continue;
        }
        let name = if name.starts_with("patch/") { format!("patch/{}", real_names(&name)) } else { name };
        entries.push((name, file));
    }
    entries.sort();
    let rows: String = entries.iter().map(|(name, file)| format!("({name:?}, include_bytes!({file:?})),\n")).collect();
    fs::write(out.join(name).with_extension("rs"), format!("&[\n{rows}]")).expect("OUT_DIR is writable");
}

fn needs_jdk(failure: &str) -> ! {
    eprintln!("error: {failure}");
    eprintln!("Building bogorvm needs the javac of a JDK from 17 to 25; a JRE is not enough.");
    eprintln!("Install one, such as OpenJDK 21, and name its folder in JAVA_HOME or put its bin folder on PATH.");
    process::exit(1)
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).expect("the folder is readable") {
        let path = entry.expect("the folder is readable").path();
        if path.is_dir() {
            found.extend(files(&path, extension));
        } else if path.extension().is_some_and(|each| each == extension) {
            found.push(path);
        }
    }
    found
}

/// Rewrites a class file so that the stand-in names of `jdk-stubs/README.md` become the JDK's own.
fn retarget(class: &[u8]) -> Vec<u8> {
    let word = |at: usize| usize::from(u16::from_be_bytes([class[at], class[at + 1]]));
    let (mut rewritten, mut at, mut index) = (class[..10].to_vec(), 10, 1);
    while index < word(8) {
        let size = match class[at] {
            1 => 3 + word(at + 1),
            7 | 8 | 16 => 3,
            15 => 4,
            5 | 6 => 9,
            _ => 5,
        };
        let entry = &class[at..at + size];
        match str::from_utf8(&entry[3..]) {
            Ok(text) if entry[0] == 1 => {
                let text = match text {
                    "$init" => "<init>".to_owned(),
                    _ => real_names(text.strip_suffix("$void").unwrap_or(text)),
                };
                rewritten.push(1);
                rewritten.extend((text.len() as u16).to_be_bytes());
                rewritten.extend(text.bytes());
            }
            _ => rewritten.extend(entry),
        }
        index += if matches!(entry[0], 5 | 6) { 2 } else { 1 };
        at += size;
    }
    rewritten.extend(&class[at..]);
    rewritten
}

/// `patch/java/lang/Thread_$State` becomes `java/lang/Thread$State`, alone or inside a descriptor.
fn real_names(text: &str) -> String {
    let mut parts = text.split("patch/");
    let before = parts.next().unwrap_or_default().to_owned();
    parts.fold(before, |done, part| done + &part.replacen('_', "", 1))
}
