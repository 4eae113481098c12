//! Saving a search and going on with it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde_json::Value;

use crate::command::cluster::signal;
use crate::command::{classes, json};
use crate::support::{self, Finished, Running};

const COUNTER: &str = "benchmarks/threads/RacyCounter";

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    /// A search that has been stopped early.
    fn saved() -> Folder {
        let folder = Folder::new();
        let done = folder.check(COUNTER, "--checkpoint saved --max-states 300 -- 3 2");
        assert!(done.code == Some(3) && done.stderr.contains("--resume saved"), "{}", done.stderr);
        folder
    }

    fn file(&self) -> PathBuf {
        self.0.path().join("saved/checkpoint")
    }

    fn command(&self, program: &str, flags: &str) -> Command {
        let input = if program.ends_with(".bir") { Path::new(support::ROOT).join(program) } else { classes(program) };
        let mut command = support::bogorvm();
        command.current_dir(&self.0).arg("check").arg(input).args(["--format", "json"]).args(flags.split(' '));
        command
    }

    fn check(&self, program: &str, flags: &str) -> Finished {
        support::run(&mut self.command(program, flags), Duration::from_secs(120)).unwrap()
    }

    fn refusal(&self, program: &str, flags: &str) -> String {
        let done = self.check(program, flags);
        assert_eq!(done.code, Some(2), "{}", done.stdout);
        done.stderr
    }
}

fn result(done: &Finished) -> [Value; 5] {
    let report = json(done);
    ["/verdict", "/stats/states", "/stats/transitions", "/races", "/outcomes"]
        .map(|field| report.pointer(field).cloned().unwrap_or_default())
}

#[test]
fn kills_at_any_moment_lose_nothing() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    let whole = result(&folder.check(COUNTER, "--jobs 1 -- 3 4"));
    for processes in [1, 3, 2, 1] {
        let flags =
            format!("-v --checkpoint saved --resume saved --checkpoint-interval 0 --processes {processes} -- 3 4");
        let mut running = Running::start(&mut folder.command(COUNTER, &flags));
        // The log has this word once a checkpoint is saved, and so has the report if the search ends first.
        running.until("seconds");
        std::thread::sleep(Duration::from_millis(random.u64(..100)));
    }
    let resumed = folder.check(COUNTER, "--resume saved -- 3 4");
    assert_eq!(result(&resumed), whole);
    let workers = json(&resumed)["stats"]["workers"].take();
    let since: u64 = workers.as_array().unwrap().iter().map(|it| it["transitions"].as_u64().unwrap()).sum();
    assert!(since < whole[2].as_u64().unwrap());
}

#[test]
fn a_search_of_several_passes_goes_on_from_any_of_them() {
    for (program, flags) in [
        ("tests/cases/concurrent/StockSignalFixed", "--search dfs"),
        ("tests/cases/soundness/StoreBuffering", "--outcomes"),
        ("models/Steering.bir", "--search quasi-cyclic --boundary isBetweenPeriods"),
    ] {
        let folder = Folder::new();
        let whole = result(&folder.check(program, &format!("{flags} --processes 1")));
        let states = whole[1].as_u64().unwrap();
        for (limit, processes) in [(states / 64, 2), (states / 8, 1), (states / 2, 3)] {
            let more = format!("--checkpoint saved --resume saved --max-states {limit} --processes {processes}");
            assert_eq!(folder.check(program, &format!("{flags} {more}")).code, Some(3), "{program}");
        }
        assert_eq!(result(&folder.check(program, &format!("{flags} --resume saved"))), whole, "{program}");
    }
}

#[test]
fn one_machine_searches_depth_first_and_can_hand_over() {
    for (program, flags) in [
        (COUNTER, "--search dfs -- 3 3"),
        ("tests/cases/concurrent/StockSignalFixed", "--search dfs"),
        ("tests/cases/soundness/StoreBuffering", "--outcomes"),
        ("tests/cases/drivers/VisitedShapes", "--search dfs"),
    ] {
        let [verdict, states, transitions, races, outcomes] =
            result(&Folder::new().check(program, &format!("--jobs 1 {flags}")));
        for last in ["--jobs 1", "--jobs 2", "--processes 2"] {
            let folder = Folder::new();
            for share in [64, 8, 2] {
                let limit = states.as_u64().unwrap() / share;
                let saving = format!("--checkpoint saved --resume saved --jobs 1 --max-states {limit} {flags}");
                assert_eq!(folder.check(program, &saving).code, Some(3), "{program}");
            }
            let found =
                result(&folder.check(program, &format!("--resume saved --checkpoint-interval 0 {last} {flags}")));
            // Which two accesses stand for a race depends on the order of the search.
            let fields =
                |races: &Value| races.as_array().map(|all| Vec::from_iter(all.iter().map(|it| it["field"].clone())));
            assert_eq!(
                (&found[0], fields(&found[3]), &found[4]),
                (&verdict, fields(&races), &outcomes),
                "{program} {last}"
            );
            assert!(program != COUNTER || found[1] == states, "{last}: {found:?}");
            assert!((program, last) != (COUNTER, "--jobs 1") || found[2] == transitions, "{found:?}");
        }
    }
}

#[test]
fn ctrl_c_and_sigterm_save() {
    for name in ["INT", "TERM"] {
        let (folder, endless) = (Folder::new(), "tests/command/programs/Endless");
        let flags = "-v --processes 2 --checkpoint saved --checkpoint-interval 200ms -- count";
        let mut running = Running::start(&mut folder.command(endless, flags));
        // The first is saved as the search starts, with next to nothing in it.
        for _ in 0..2 {
            running.until("saved a checkpoint");
        }
        signal(name, running.child.id());
        running.until("go on with --resume saved");
        running.until("the check was interrupted");
        running.until(r#""states":"#);
        let reached: u64 = running.until(",").trim_end_matches(',').trim().parse().unwrap();
        assert_eq!(running.status(), Some(3));
        let resumed = json(&folder.check(endless, "--resume saved --max-states 1 -- count"));
        let kept = resumed["stats"]["states"].as_u64().unwrap();
        assert!(kept > 10 && kept >= reached, "{reached}: {resumed}");
    }
}

#[test]
fn a_damaged_checkpoint_is_refused_with_the_cause() {
    let folder = Folder::saved();
    let whole = fs::read(folder.file()).unwrap();
    let flipped = |at: usize| [&whole[..at], &[whole[at] ^ 3], &whole[at + 1..]].concat();
    for (bytes, cause) in [
        (Vec::new(), "too short"),
        (whole[..whole.len() / 2].to_vec(), "checksum"),
        ([&whole[..], b"\n"].concat(), "checksum"),
        (flipped(0), "does not begin as a checkpoint"),
        (flipped(19), "it has format 0, and this version reads formats 1 to 3"),
        (flipped(whole.len() / 2), "checksum"),
        (flipped(whole.len() - 1), "checksum"),
    ] {
        fs::write(folder.file(), &bytes).unwrap();
        let refusal = folder.refusal(COUNTER, "--resume saved -- 3 2");
        assert!(refusal.contains("saved/checkpoint") && refusal.contains(cause), "{refusal}");
        assert_eq!(fs::read(folder.file()).unwrap(), bytes);
    }
}

#[test]
fn a_checkpoint_of_another_check_is_refused_with_the_difference() {
    let folder = Folder::saved();
    for (program, flags, cause) in [
        (COUNTER, "--resume saved -- 3 3", r#"the list of arguments is ["3", "2"] there and ["3", "3"] here"#),
        (COUNTER, "--resume saved --spurious-wakeups -- 3 2", "--spurious-wakeups is off there and on here"),
        ("java-samples/DeadlockFixed", "--resume saved -- 3 2", "class DeadlockFixed is only here"),
        (COUNTER, "--resume elsewhere -- 3 2", "no checkpoint"),
        (COUNTER, "--checkpoint saved/checkpoint/below -- 3 2", "saved/checkpoint/below"),
        (COUNTER, "--checkpoint saved --search random -- 3 2", "nothing to save"),
    ] {
        let refusal = folder.refusal(program, flags);
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_changed_resource_is_refused() {
    let (folder, program) = (Folder::new(), "tests/command/programs/LateResource");
    fs::write(folder.0.path().join("limit.txt"), "3").unwrap();
    assert_eq!(folder.check(program, "-cp . --checkpoint saved --max-states 100").code, Some(3));
    assert_eq!(folder.check(program, "-cp . --resume saved").code, Some(0));
    fs::write(folder.0.path().join("limit.txt"), "4").unwrap();
    assert!(folder.refusal(program, "-cp . --resume saved").contains("limit.txt differs"));
}

#[test]
fn a_resumed_stack_trace_keeps_its_frames() {
    let (folder, program) = (Folder::new(), "tests/command/programs/RareTrace");
    assert_eq!(folder.check(program, "--search dfs --checkpoint saved --max-states 20 -- 501").code, Some(3));
    assert_eq!(folder.check(program, "--search dfs --resume saved -- 501").code, Some(1));
}

#[test]
fn starting_afresh_keeps_the_last_checkpoint() {
    let folder = Folder::saved();
    let last = fs::read(folder.file()).unwrap();
    let done = folder.check(COUNTER, "--checkpoint saved --max-states 5 -- 3 2");
    assert!(done.stderr.contains("--resume saved/earlier"), "{}", done.stderr);
    assert_eq!(fs::read(folder.0.path().join("saved/earlier/checkpoint")).unwrap(), last);
}

#[test]
fn a_check_that_saves_nothing_leaves_the_last_checkpoint_in_place() {
    let folder = Folder::saved();
    let last = fs::read(folder.file()).unwrap();
    assert_eq!(folder.check(COUNTER, "--checkpoint saved -- 2 1").code, Some(0));
    assert_eq!(fs::read(folder.file()).unwrap(), last);
    assert!(folder.refusal(COUNTER, "--resume saved/checkpoint -- 3 2").contains("a checkpoint's folder"));
    assert_eq!(folder.check(COUNTER, "--checkpoint new --resume ./new/ -- 2 1").code, Some(0));
}

#[test]
fn two_checks_cannot_save_in_one_folder() {
    let (folder, endless) = (Folder::new(), "tests/command/programs/Endless");
    let flags = "-v --checkpoint saved --checkpoint-interval 0 --jobs 1 -- count";
    let mut first = Running::start(&mut folder.command(endless, flags));
    first.until("saved a checkpoint");
    assert!(folder.refusal(endless, flags).contains("another check is saving there"));
}

#[test]
fn a_full_disk_leaves_the_last_checkpoint_whole() {
    let folder = Folder::saved();
    let last = fs::read(folder.file()).unwrap();
    std::os::unix::fs::symlink("/dev/full", folder.file().with_extension("partial")).unwrap();
    let done = folder.check(COUNTER, "--resume saved --max-states 600 -- 3 2");
    assert!(done.stderr.contains("No space left") && !done.stderr.contains("--resume"), "{}", done.stderr);
    assert_eq!(fs::read(folder.file()).unwrap(), last);
    assert_eq!(folder.check(COUNTER, "--resume saved -- 3 2").code, Some(0));
}
