//! The program's files: against a real JVM's, apart from the host's, and with folders that are copied in.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;

use crate::support::{self, Finished, ROOT, jdk};

fn classes(program: &str) -> PathBuf {
    support::compile(&[(&Path::new(ROOT).join(format!("tests/files/{program}.java")), 17)]).remove(0)
}

fn bogorvm(folder: &Path, command: &str, input: &Path, flags: &str) -> Finished {
    let mut bogorvm = support::bogorvm();
    bogorvm.current_dir(folder).arg(command).arg(input).args(flags.split_whitespace());
    support::run(&mut bogorvm, Duration::from_secs(120)).expect("it ends in time")
}

fn report(done: &Finished) -> Value {
    serde_json::from_str(&done.stdout).unwrap_or_else(|error| panic!("{error}: {}{}", done.stdout, done.stderr))
}

fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), content).unwrap();
}

fn on_jvm(class_path: &[&Path], main: &str) -> String {
    let real = jdk().tool("java").arg("-cp").arg(std::env::join_paths(class_path).unwrap()).arg(main).output().unwrap();
    assert!(real.status.success(), "{}", String::from_utf8_lossy(&real.stderr));
    String::from_utf8(real.stdout).unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn operations_give_the_results_and_exceptions_of_a_jvm() {
    let classes = classes("Tour");
    let (real, ours) = (on_jvm(&[&classes], "Tour"), bogorvm(&classes, "run", &classes, ""));
    real.lines().zip(ours.stdout.lines()).for_each(|(real, ours)| assert_eq!(ours, real));
    assert_eq!(ours.stdout.lines().count(), real.lines().count(), "{}", ours.stderr);
}

#[test]
fn the_class_path_can_be_scanned_as_on_a_jvm() {
    let (folder, classes) = (tempfile::tempdir().unwrap(), classes("Scan"));
    let (loose, packed) = (folder.path().join("loose"), folder.path().join("packed.jar"));
    write(&loose, "pages/a b.txt", "loose");
    write(&loose, "pages/more/c.txt", "");
    let mut jar = zip::ZipWriter::new(fs::File::create(&packed).unwrap());
    jar.add_directory("pages", SimpleFileOptions::default()).unwrap();
    jar.start_file("pages/a b.txt", SimpleFileOptions::default()).unwrap();
    jar.write_all(b"packed").unwrap();
    jar.finish().unwrap();
    let ours = bogorvm(folder.path(), "run", &classes, "-cp loose -cp packed.jar");
    assert_eq!(ours.stdout, on_jvm(&[&classes, &loose, &packed], "Scan"), "{}", ours.stderr);
}

#[test]
fn the_host_is_neither_seen_nor_changed() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "notes.txt", "unchanged");
    write(folder.path(), "classes/Vandal.class", fs::read(classes("Vandal").join("Vandal.class")).unwrap());
    let contents = || {
        let entries = WalkDir::new(&folder).sort_by_file_name().into_iter().map(Result::unwrap);
        let describe = |it: walkdir::DirEntry| {
            (it.metadata().unwrap().modified().unwrap(), fs::read(it.path()).ok(), it.into_path())
        };
        entries.map(describe).collect::<Vec<_>>()
    };
    let (before, argument) = (contents(), format!("-- {}", folder.path().display()));
    let run = bogorvm(folder.path(), "run", Path::new("classes"), &argument);
    assert_eq!((run.code, run.stdout.as_str()), (Some(0), "[classpath, dev, jdk, tmp][up]\n"), "{}", run.stderr);
    let check = bogorvm(folder.path(), "check", Path::new("classes"), &argument);
    assert!(check.stdout.starts_with("verified"), "{}", check.stdout);
    assert!(check.stdout.contains("the machine has no file /notes.txt"), "{}", check.stdout);
    assert!(contents() == before);
}

#[test]
#[cfg(unix)]
fn a_copied_folder_can_be_changed_and_leads_nowhere_else() {
    let (folder, classes) = (tempfile::tempdir().unwrap(), classes("Reader"));
    write(folder.path(), "data/deep/word.txt", "w");
    write(folder.path(), "outside/secret.txt", "secret");
    for (target, name) in [("../outside", "out"), ("../outside/secret.txt", "secret"), ("deep/word.txt", "alias")] {
        std::os::unix::fs::symlink(target, folder.path().join("data").join(name)).unwrap();
    }
    for flags in [
        "--copy-in data -- data",
        "--copy-in outside/../data/ -- /data",
        "--copy-in /srv/www=data -- srv/www",
        "--processes 2 --copy-in data -- data",
    ] {
        let done = bogorvm(folder.path(), "check", &classes, &format!("--outcomes --format json {flags}"));
        assert_eq!(report(&done)["outcomes"], json!(["[alias, deep]w12\n", "[alias, deep]w21\n"]), "{flags}");
    }
    assert_eq!(fs::read_to_string(folder.path().join("data/deep/word.txt")).unwrap(), "w");
}

#[test]
fn a_copied_folder_is_part_of_a_trace_and_of_a_checkpoint() {
    let (folder, classes) = (tempfile::tempdir().unwrap(), classes("Reader"));
    let check = |flags: &str| bogorvm(folder.path(), "check", &classes, &format!("--copy-in data {flags} -- data"));
    let replay = || bogorvm(Path::new(ROOT), "replay", &folder.path().join("bug.json"), "");
    write(folder.path(), "data/deep/word.txt", "fail");
    assert_eq!(check("--save bug.json").code, Some(1));
    assert_eq!(replay().code, Some(1));

    write(folder.path(), "data/deep/word.txt", "pass");
    let changed = replay();
    assert!(changed.code != Some(1) && changed.stdout.contains("--copy-in has changed"), "{}", changed.stdout);
    assert_eq!(check("--checkpoint saved").code, Some(0));
    assert_eq!(check("--resume saved").code, Some(0));
    write(folder.path(), "data/deep/word.txt", "fail");
    let resumed = check("--resume saved");
    assert!(resumed.code == Some(2) && resumed.stderr.contains("--copy-in"), "{}", resumed.stderr);
}

#[test]
fn bad_options_say_what_is_wrong() {
    let (folder, classes) = (tempfile::tempdir().unwrap(), classes("Reader"));
    write(folder.path(), "data/file", "");
    for (flags, words) in [
        ("--copy-in absent", "cannot read absent"),
        ("--copy-in data/file", "only a folder"),
        ("--copy-in data=", "names no folder"),
        ("--copy-in /classpath/0=data", "/classpath is taken"),
        ("--add-opens java.util", "java.base/java.util=ALL-UNNAMED"),
        ("--add-exports java.base/=ALL-UNNAMED", "java.base/java.util=ALL-UNNAMED"),
    ] {
        let done = bogorvm(folder.path(), "check", &classes, flags);
        assert!(done.code == Some(2) && done.stderr.contains(words), "{flags}: {}", done.stderr);
    }
}

#[test]
fn an_opened_package_is_part_of_a_trace() {
    let folder = tempfile::tempdir().unwrap();
    let source = r#"class Opens { public static void main(String[] args) throws Exception {
        assert !java.util.ArrayList.class.getDeclaredField("size").trySetAccessible();
    } }"#;
    write(folder.path(), "Opens.java", source);
    let check = |flags| bogorvm(folder.path(), "check", Path::new("Opens.java"), flags).code;
    assert_eq!(check("--add-exports java.base/java.util=ALL-UNNAMED"), Some(0));
    assert_eq!(check("--add-opens java.base/java.util=ALL-UNNAMED --save bug.json"), Some(1));
    assert_eq!(bogorvm(folder.path(), "replay", Path::new("bug.json"), "").code, Some(1));
}

#[test]
fn a_stream_that_inflates_without_end_meets_a_limit() {
    let done = bogorvm(Path::new(ROOT), "check", &classes("Bomb"), "");
    assert!(done.code == Some(3) && done.stdout.contains("inflates to more than 256 MiB"), "{}", done.stdout);
}
