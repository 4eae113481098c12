use std::fs;
use std::path::{Path, PathBuf};

use crate::command::{bogorvm, classes};

fn assert_refused(input: &Path, flags: &[&str], causes: &[&str]) {
    let done = bogorvm(["check".into(), input.to_owned()].into_iter().chain(flags.iter().map(PathBuf::from)));
    assert_eq!((done.code, done.stdout.as_str()), (Some(2), ""), "{}", done.stderr);
    assert!(causes.iter().all(|cause| done.stderr.contains(cause)), "{}", done.stderr);
}

/// A copy of the Deadlock sample's classes, with one of them changed or, for `None`, removed.
fn damaged(class: &str, change: impl Fn(Vec<u8>) -> Option<Vec<u8>>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir(classes("java-samples/Deadlock")).unwrap().map(Result::unwrap) {
        let bytes = fs::read(file.path()).unwrap();
        if let Some(bytes) = if file.path().file_stem().unwrap() == class { change(bytes) } else { Some(bytes) } {
            fs::write(folder.path().join(file.file_name()), bytes).unwrap();
        }
    }
    folder
}

#[test]
fn missing_file() {
    assert_refused(Path::new("no such.jar"), &[], &["no such.jar"]);
}

#[test]
fn damaged_jar() {
    let folder = tempfile::tempdir().unwrap();
    let jar = folder.path().join("broken.jar");
    fs::write(&jar, b"PK\x03\x04 and no more").unwrap();
    assert_refused(&jar, &[], &["broken.jar"]);
}

#[test]
fn missing_jdk() {
    assert_refused(&classes("java-samples/Deadlock"), &["--jdk", "nowhere"], &["nowhere", "JDK"]);
}

#[test]
fn missing_main_class() {
    assert_refused(&classes("java-samples/Deadlock"), &["--main", "Livelock"], &["Livelock", "not on the class path"]);
}

#[test]
fn class_without_main() {
    assert_refused(&classes("java-samples/Deadlock"), &["--main", "Process1"], &["Process1", "no main method"]);
}

#[test]
fn several_mains_are_listed() {
    let other = classes("java-samples/DeadlockFixed");
    assert_refused(
        &classes("java-samples/Deadlock"),
        &[other.to_str().unwrap()],
        &["--main", "Deadlock, DeadlockFixed"],
    );
}

#[test]
fn a_class_that_the_program_needs_is_missing() {
    assert_refused(damaged("Process2", |_| None).path(), &[], &["Process2", "Deadlock.main", "--class-path"]);
}

/// The first of these bytes in the class file become those.
fn replaced(class: &str, old: &[u8], new: &[u8]) -> tempfile::TempDir {
    damaged(class, |bytes| {
        let at = bytes.windows(old.len()).position(|window| window == old).unwrap();
        Some([&bytes[..at], new, &bytes[at + old.len()..]].concat())
    })
}

#[test]
fn a_class_that_the_jdk_lacks_is_not_blamed_on_the_class_path() {
    let classes = replaced("Process2", b"java/lang/Thread", b"java/lang/Thrice");
    assert_refused(classes.path(), &["--main", "Deadlock"], &["java.lang.Thrice is not in the JDK", "--jdk"]);
}

#[test]
fn a_listing_refuses_what_a_check_does() {
    // The first thread's start() gets main's array as its receiver.
    let classes = replaced("Deadlock", b"\x2b\xb6", b"\x2a\xb6");
    let listing = bogorvm(["bir", classes.path().to_str().unwrap()]);
    assert!(listing.code == Some(2) && listing.stderr.contains("where Process1 is needed"), "{}", listing.stderr);
}

#[test]
fn a_listing_names_the_classes_whose_supertype_is_missing() {
    let classes = replaced("Process2", b"java/lang/Thread", b"some/other/Thing");
    fs::remove_file(classes.path().join("Deadlock.class")).unwrap();
    let listing = bogorvm(["bir", classes.path().to_str().unwrap()]);
    assert_eq!(listing.code, Some(0), "{}", listing.stderr);
    assert!(listing.stdout.contains("(|Process1|) extends") && !listing.stdout.contains("(|Process2|) extends"));
    assert!(listing.stderr.contains("some.other.Thing") && listing.stderr.contains("Process2"), "{}", listing.stderr);
    assert_eq!(bogorvm(["bir", classes.path().to_str().unwrap(), "--class", "Process2"]).code, Some(2));
}

#[test]
fn a_class_is_newer_than_the_jdk() {
    let newer = damaged("Process2", |bytes| Some([&bytes[..6], &[0, 143], &bytes[8..]].concat()));
    assert_refused(newer.path(), &[], &["Process2", "--jdk", "JDK 99"]);
}

#[test]
fn every_truncation_of_a_class_is_refused() {
    let length = fs::read(classes("java-samples/Deadlock").join("Process1.class")).unwrap().len();
    for kept in (0..length).step_by(23) {
        let cut = damaged("Process1", |bytes| Some(bytes[..kept].to_vec()));
        assert_refused(cut.path(), &["--main", "Deadlock"], &["Process1", "damaged"]);
    }
}

#[test]
fn a_misspelt_class_gets_the_nearest_name() {
    let classes = classes("java-samples/Deadlock");
    for name in ["Dedlock", "deadlock", "org.example.Deadlock", "Deadlock.java"] {
        assert_refused(&classes, &["--main", name], &[name, "did you mean Deadlock?"]);
    }
    let listing = bogorvm(["bir", classes.to_str().unwrap(), "--class", "Proces2"]);
    assert!(listing.code == Some(2) && listing.stderr.contains("did you mean Process2?"), "{}", listing.stderr);
}

#[test]
fn an_edited_translation_is_verified() {
    let printed = bogorvm(["bir", classes("java-samples/Deadlock").to_str().unwrap()]).stdout;
    let file = tempfile::NamedTempFile::with_suffix(".bir").unwrap();
    for (old, new, cause) in [
        (
            "invoke virtual +|Process1.start",
            "invoke virtual +|Process2.start",
            "it uses Process1 where Process2 is needed",
        ),
        ("(|Process1|) extends (|java.lang.Thread|)", "(|Process1|) extends (|Process1|)", "its own supertype"),
    ] {
        assert!(printed.contains(old), "{printed}");
        fs::write(&file, printed.replace(old, new)).unwrap();
        assert_refused(file.path(), &[], &[file.path().to_str().unwrap(), cause]);
    }
}

#[test]
fn an_input_with_nothing_in_it_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let empty_zip = [&b"PK\x05\x06"[..], &[0; 18]].concat();
    for (name, bytes, cause) in [
        ("no thing.jar", &empty_zip[..], "holds no classes"),
        ("coupé.jpf", b"targ", "needs at least a `target`"),
        ("zeroed.jpf", b"target = Dead\0\0\0", "damaged"),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
        assert_refused(&folder.path().join(name), &[], &[name, cause]);
    }
}

#[test]
fn an_error_leaves_earlier_reports_alone() {
    let (earlier, input) = (tempfile::NamedTempFile::new().unwrap(), damaged("Process2", |_| Some(Vec::new())));
    fs::write(&earlier, "earlier").unwrap();
    let outputs =
        ["--save", "--json", "--html", "--junit", "--sarif"].map(|flag| [flag, earlier.path().to_str().unwrap()]);
    assert_refused(input.path(), outputs.as_flattened(), &["Process2.class"]);
    assert_eq!(fs::read_to_string(earlier).unwrap(), "earlier");
}

#[test]
fn a_closed_pipe_does_not_change_the_verdict() {
    let (_, writer) = std::io::pipe().unwrap();
    let mut command = crate::support::bogorvm();
    command.arg("check").arg(classes("java-samples/Deadlock")).args(["--main", "Deadlock.class"]);
    let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
    assert_eq!(status.code(), Some(1));
}
