//! `--suggest-fix`: every diff that it shows applies, compiles and is verified.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::command::{bogorvm, classes, json, on};
use crate::support;

const OWN: &str = "tests/command/programs/fixes";
/// Far more than it takes, so that a busy machine finds the same.
const SUGGEST: &str = "--suggest-fix=50s";

/// Checks each line that the diff keeps or removes.
fn patched(text: &str, diff: &str) -> String {
    let (old, mut new, mut next): (Vec<&str>, String, usize) = (text.split_inclusive('\n').collect(), String::new(), 0);
    for row in diff.split_inclusive('\n').skip(2) {
        let (mark, line) = row.split_at(1);
        if mark == "@" {
            let start = line["@ -".len()..].split([',', ' ']).next().unwrap().parse::<usize>().unwrap() - 1;
            new.extend(old[std::mem::replace(&mut next, start)..start].iter().copied());
            continue;
        } else if mark != "+" {
            assert_eq!(old[next], line);
            next += 1;
        }
        new += if mark == "-" { "" } else { line };
    }
    new + &old[next..].concat()
}

fn flags_of(text: &str) -> Vec<&str> {
    let header = |name| text.lines().find_map(|line: &str| line.strip_prefix(name)).unwrap_or_default();
    let races = header("// expect: ").starts_with("race").then_some("--races=error");
    header("// flags: ")
        .split_whitespace()
        .filter(|it| *it != "--livelocks")
        .chain(races)
        .chain(["--livelocks"])
        .collect()
}

/// Gives the words of each program's fixes.
fn apply_all(sources: &[PathBuf]) -> Vec<Vec<String>> {
    let compile = |sources: &[PathBuf]| support::compile(&Vec::from_iter(sources.iter().map(|it| (&**it, 17))));
    let check = |classes: &Path, source: &Path, more: &str| {
        let text = fs::read_to_string(source).unwrap();
        let [classes, folder] = [classes, source.parent().unwrap()].map(|it| it.to_str().unwrap());
        json(&bogorvm(
            [&["check", classes, "--source-path", folder, "--format=json", more], &flags_of(&text)[..]].concat(),
        ))
    };
    let (folder, mut edited, mut words) = (tempfile::tempdir().unwrap(), Vec::new(), Vec::new());
    for (source, classes) in sources.iter().zip(compile(sources)) {
        let (text, report) = (fs::read_to_string(source).unwrap(), check(&classes, source, SUGGEST));
        assert_eq!(report["verdict"], "violation", "{}", source.display());
        let fixes = report["fixes"].as_array().cloned().unwrap_or_default();
        for fix in &fixes {
            let file = folder.path().join(edited.len().to_string()).join(source.file_name().unwrap());
            fs::create_dir(file.parent().unwrap()).unwrap();
            fs::write(&file, patched(&text, fix["files"][0]["diff"].as_str().unwrap_or_else(|| panic!("{fix}"))))
                .unwrap();
            edited.push(file);
        }
        assert_eq!(fs::read_to_string(source).unwrap(), text);
        words.push(fixes.iter().map(|fix| fix["edits"].to_string()).collect());
    }
    for (source, classes) in edited.iter().zip(compile(&edited)) {
        assert_eq!(
            check(&classes, source, "--memory-model=java")["verdict"],
            "verified",
            "{}",
            fs::read_to_string(source).unwrap()
        );
    }
    words
}

#[test]
fn half_of_the_ordinary_bugs_get_a_fix() {
    let mut sources = Vec::new();
    for folder in ["monitors", "concurrent", "memory"] {
        for file in fs::read_dir(Path::new(support::ROOT).join("tests/cases").join(folder)).unwrap() {
            let (path, text) = file.map(|it| (it.path(), fs::read_to_string(it.path()).unwrap())).unwrap();
            let fails =
                !["// expect: verified", "// expect: outcomes", "// release:"].iter().any(|it| text.contains(it));
            sources.extend(fails.then_some(path));
        }
    }
    let fixes = apply_all(&sources);
    assert!(2 * fixes.iter().filter(|it| !it.is_empty()).count() >= sources.len(), "{fixes:?}");
    let all = fixes.concat().concat();
    for kind in
        ["volatile", "synchronized\"", "in synchronized (", "into a while", "notifyAll", "ConcurrentHashMap", "Opaque"]
    {
        assert!(all.contains(kind), "{kind}: {all}");
    }
}

#[test]
fn edits_are_found_in_sources_as_people_write_them() {
    let cases = [
        ("LocksInTwoOrders", "in the other order"),
        ("BlockWithWaysOut", "BlockWithWaysOut.java:11 to 14 in synchronized (this.names)"),
        ("AwkwardStatements", "AwkwardStatements.java:12 to 23 in synchronized (this.names)"),
        ("BreakBesideWait", ""),
        ("SetOnce", "make Box.value final"),
        ("DeclaredTogether", "make Flags.stop and Flags.other volatile"),
    ];
    let folder = tempfile::tempdir().unwrap();
    let sources = cases.map(|(name, _)| {
        let (file, text) =
            (format!("{name}.java"), fs::read_to_string(format!("{}/{OWN}/{name}.java", support::ROOT)).unwrap());
        fs::write(folder.path().join(&file), text.replace("    ", "\t").replace('\n', "\r\n")).unwrap();
        folder.path().join(file)
    });
    for ((_, expected), fixes) in cases.iter().zip(apply_all(&sources)) {
        assert!(fixes.first().map_or(expected.is_empty(), |it| it.contains(expected)), "{fixes:?}");
    }
}

#[test]
fn a_fix_is_in_words_without_the_source_and_a_replacement_in_sarif() {
    let program = format!("{OWN}/DeclaredTogether");
    let bare = bogorvm(["check", classes(&program).to_str().unwrap(), "--livelocks", SUGGEST]);
    assert!(bare.code == Some(1) && bare.stdout.contains("fix 1: make Flags.stop volatile\n"), "{}", bare.stdout);
    assert!(bare.stdout.contains("proved for this test alone") && !bare.stdout.contains("+++"));
    let sarif = tempfile::NamedTempFile::new().unwrap();
    on("check", &program, &["--livelocks", SUGGEST, "--sarif", sarif.path().to_str().unwrap()]);
    let log: Value = serde_json::from_slice(&fs::read(sarif.path()).unwrap()).unwrap();
    let replacement = &log["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0]["replacements"][0];
    assert!(replacement["deletedRegion"]["startLine"] == 5 && replacement["deletedRegion"]["endLine"] == 6, "{log}");
    assert!(replacement["insertedContent"]["text"].as_str().unwrap().contains("private volatile boolean stop"));
}

#[test]
fn assertions_are_left_alone_and_finding_nothing_is_said() {
    let done = on("check", "tests/cases/memory/WeakCasOnce", &[SUGGEST]);
    assert!(done.code == Some(1) && done.stdout.contains("no fix was found: none of the edits"), "{}", done.stdout);
    let done = on("check", "tests/cases/monitors/BankTransferBug", &["--suggest-fix=1ns"]);
    assert!(done.stdout.contains("no fix was found in 0 attempts; --suggest-fix=TIME allows more"), "{}", done.stdout);
}
