use std::fs;
use std::path::Path;

use crate::command::classes;
use crate::support::{self, Running};

const WAITING: &str = "watching for changes (";

fn copy(from: &Path, to: &Path) {
    fs::read_dir(from)
        .unwrap()
        .flatten()
        .for_each(|file| _ = fs::copy(file.path(), to.join(file.file_name())).unwrap());
}

/// The report of the next round, and how many methods it translated.
fn round(watch: &mut Running) -> (String, u32) {
    (watch.until(WAITING), watch.until(" ").trim().parse().unwrap())
}

#[test]
fn the_verdict_follows_the_classes() {
    let folder = tempfile::tempdir().unwrap();
    let (built, source) = (folder.path().join("classes"), folder.path().join("Deadlock.java"));
    let original = fs::read_to_string(Path::new(support::ROOT).join("java-samples/Deadlock.java")).unwrap();
    fs::write(&source, original.replace("Deadlock.lock1", "Deadlock.lock2")).unwrap();
    let mended = support::compile(&[(&source, 17)]).remove(0);
    fs::create_dir(&built).unwrap();
    copy(&classes("java-samples/Deadlock"), &built);
    // Whole files change at once, so that each change makes one round.
    let replace = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join("next"), bytes)
            .and_then(|()| fs::rename(folder.path().join("next"), built.join(name)))
            .unwrap();
    };
    let saved = || fs::read_to_string(built.join("report.json")).unwrap();
    let mut watch = Running::start(support::bogorvm().current_dir(&built).args([
        "check",
        ".",
        "--main",
        "Deadlock",
        "--watch",
        "--json",
        "report.json",
    ]));
    let (report, all) = round(&mut watch);
    assert!(report.contains("error: deadlock") && all > 100, "{report}");

    let whole = fs::read(built.join("Process1.class")).unwrap();
    replace("Process1.class", &whole[..whole.len() / 2]);
    assert!(round(&mut watch).0.contains("class Process1") && saved().contains("\"violation\""));

    replace("Process1.class", &whole);
    let (report, translated) = round(&mut watch);
    assert!(report.contains("the last failing schedule still fails") && translated == 0, "{translated} {report}");

    replace("Process1.class", &fs::read(mended.join("Process1.class")).unwrap());
    let (report, translated) = round(&mut watch);
    assert!(
        report.contains("verified") && saved().contains("\"verified\"") && (1..all / 10).contains(&translated),
        "{translated} {report}"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn memory_stays_flat_over_many_rounds() {
    let folder = tempfile::tempdir().unwrap();
    copy(&classes("java-samples/Deadlock"), folder.path());
    let mut watch =
        Running::start(support::bogorvm().current_dir(&folder).args(["check", ".", "--main", "Deadlock", "--watch"]));
    let mut kilobytes_after = |rounds: usize| {
        for index in 0..rounds {
            round(&mut watch);
            fs::write(folder.path().join(format!("{rounds}-{index}.properties")), "").unwrap();
        }
        let status = fs::read_to_string(format!("/proc/{}/status", watch.child.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("RssAnon:")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<i64>().unwrap()
    };
    // A round makes more than a megabyte of classes and code.
    let (early, late) = (kilobytes_after(4), kilobytes_after(20));
    assert!(late - early < 5_000, "{early} kB, then {late} kB");
}

#[test]
fn a_change_ends_a_search_that_would_not() {
    let folder = tempfile::tempdir().unwrap();
    let write = |body: &str| {
        fs::write(folder.path().join("M.bir"), format!("system M {{ long x; active thread T() {{ {body} }} }}"))
            .unwrap()
    };
    write("skip;");
    let mut watch = Running::start(support::bogorvm().current_dir(&folder).args(["check", "M.bir", "--watch"]));
    watch.until(WAITING);
    write("while true do x := x + 1; end");
    std::thread::sleep(std::time::Duration::from_millis(400));
    write("assert x == 1;");
    assert!(!watch.until("assertion failed").contains("incomplete"));
}

#[test]
fn the_last_schedule_is_not_tried_on_another_program() {
    let (folder, [faulty, fixed]) =
        (tempfile::tempdir().unwrap(), ["Deadlock", "DeadlockFixed"].map(|it| classes(&format!("java-samples/{it}"))));
    let write = |main: &str| {
        fs::write(
            folder.path().join("t.jpf"),
            format!("target={main}\nclasspath={};{}", faulty.display(), fixed.display()),
        )
    };
    write("Deadlock").unwrap();
    let mut watch = Running::start(support::bogorvm().current_dir(&folder).args(["check", "t.jpf", "--watch"]));
    assert!(round(&mut watch).0.contains("error: deadlock"));
    write("DeadlockFixed").unwrap();
    assert!(!watch.until("verified").contains("deadlock"));
}

#[test]
fn a_resource_counts_once_the_program_looks_for_it() {
    let folder = tempfile::tempdir().unwrap();
    copy(&classes("tests/command/programs/Endings"), folder.path());
    let arguments = ["check", ".", "--watch", "--json", "report.json", "--", "resource"];
    let mut watch = Running::start(support::bogorvm().current_dir(&folder).args(arguments));
    assert!(round(&mut watch).0.contains("verified"));
    fs::write(folder.path().join("alarm.txt"), "").unwrap();
    assert!(round(&mut watch).0.contains("assertion failed"));
    fs::remove_file(folder.path().join("alarm.txt")).unwrap();
    assert!(round(&mut watch).0.contains("verified"));
}
