//! Several processes: on one machine, and from a hosts file that names loopback ports.

use std::fs;
use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::command::{bogorvm, classes, json, on};
use crate::support::{self, Finished, Running};

const ENDLESS: &str = "tests/command/programs/Endless";
const COUNTER: &str = "benchmarks/threads/RacyCounter";

pub fn signal(name: &str, pid: u32) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {pid}")]).status().unwrap().success());
}

pub fn wait_for(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "no sign of {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// The state of a process, and its parent.
fn stat(pid: u32) -> Option<(String, u32)> {
    let line = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let mut fields = line.rsplit_once(") ")?.1.split(' ');
    Some((fields.next()?.to_owned(), fields.next()?.parse().ok()?))
}

fn children_of(parent: u32) -> Vec<u32> {
    let all = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    all.filter(|&pid| stat(pid).is_some_and(|stat| stat.1 == parent)).collect()
}

/// One that has ended but has not been waited for does not count.
fn is_running(pid: u32) -> bool {
    stat(pid).is_some_and(|stat| stat.0 != "Z")
}

/// A search without end, once all its processes have joined and it has begun.
fn endless(processes: &str, flags: &[&str]) -> (Running, Vec<u32>, tempfile::TempDir) {
    let (mut command, folder) = (support::bogorvm(), tempfile::tempdir().unwrap());
    command
        .args(["-v", "check"])
        .arg(classes(ENDLESS))
        .args(["--processes", processes, "--checkpoint"])
        .arg(folder.path());
    let mut lead = Running::start(command.args(["--checkpoint-interval", "0"]).args(flags).args(["--", "count"]));
    lead.until("saved a checkpoint");
    let children = children_of(lead.child.id());
    (lead, children, folder)
}

struct Hosts {
    folder: tempfile::TempDir,
    addresses: Vec<String>,
}

impl Hosts {
    /// Saved as Notepad would.
    fn new(count: usize) -> Hosts {
        let free: Vec<_> = (0..count).map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).collect();
        let addresses: Vec<_> = free.iter().map(|it| it.local_addr().unwrap().to_string()).collect();
        let hosts = Hosts { folder: tempfile::tempdir().unwrap(), addresses };
        fs::write(hosts.file(), format!("\u{FEFF}# ours\r\n\r\n{} ", hosts.addresses.join("  # one\r\n"))).unwrap();
        hosts
    }

    fn file(&self) -> PathBuf {
        self.folder.path().join("hosts")
    }

    fn check(&self, index: usize, input: &Path, flags: &[&str]) -> Finished {
        let start = [Path::new("check"), input, Path::new("--hosts"), &self.file()].map(|it| it.display().to_string());
        bogorvm(
            start.iter().map(String::as_str).chain(["--host-index", &index.to_string()]).chain(flags.iter().copied()),
        )
    }

    /// Each host has its own input and flags.
    fn check_all(&self, checks: &[(&Path, &[&str])]) -> Vec<Finished> {
        std::thread::scope(|scope| {
            let start = |(index, &(input, flags))| scope.spawn(move || self.check(index, input, flags));
            checks.iter().enumerate().map(start).collect::<Vec<_>>().into_iter().map(|it| it.join().unwrap()).collect()
        })
    }
}

fn workers(report: &Value) -> Vec<u64> {
    report["stats"]["workers"].as_array().unwrap().iter().map(|it| it["states"].as_u64().unwrap()).collect()
}

#[test]
fn processes_store_the_states_that_one_stores_and_list_its_races() {
    let check = |flags: &str| {
        json(&on("check", COUNTER, &format!("--format json {flags} -- 3 2").split(' ').collect::<Vec<_>>()))
    };
    let alone = check("--jobs 1");
    for (flags, count) in [("--processes 1", 1), ("--processes 3", 3), ("--processes 2 --jobs 2", 4)] {
        let together = check(flags);
        for field in ["/verdict", "/stats/states", "/stats/transitions", "/races", "/assumptions"] {
            assert_eq!(together.pointer(field), alone.pointer(field), "{flags}");
        }
        let (shares, states) = (workers(&together), alone["stats"]["states"].as_u64().unwrap());
        assert_eq!((shares.len() as u64, shares.iter().sum::<u64>()), (count, states));
        assert!(shares.iter().all(|&share| 2 * share * count > states), "{shares:?}");
    }
}

#[test]
fn a_rebuilt_counterexample_is_shortened_and_can_be_saved() {
    let saved = tempfile::NamedTempFile::new().unwrap();
    let flags = ["--search", "dfs", "--processes", "3", "--format", "json", "--save", saved.path().to_str().unwrap()];
    let report = json(&on("check", "java-samples/Deadlock", &flags));
    assert_eq!((&report["violation"]["kind"], &report["violation"]["preemptions"]), (&"deadlock".into(), &1.into()));
    assert_eq!(workers(&report).len(), 3);
    assert_eq!(bogorvm([Path::new("replay"), saved.path()]).code, Some(1));
}

#[test]
fn sampling_splits_the_runs() {
    for search in ["random", "pct", "pos"] {
        assert_eq!(on("check", "java-samples/Deadlock", &["--search", search, "--processes", "2"]).code, Some(1));
    }
    let sample = |processes| {
        let flags = ["--search", "random", "--max-runs", "601", "--format", "json", "--processes", processes];
        let report = json(&on("check", "java-samples/DeadlockFixed", &flags));
        assert!(report["reason"].as_str().unwrap().contains("601 runs"), "{report}");
        report["stats"]["transitions"].as_f64().unwrap()
    };
    let ratio = sample("3") / sample("1");
    assert!((0.8..1.25).contains(&ratio), "{ratio}");
}

#[test]
fn what_only_one_worker_can_judge_is_left_to_the_first() {
    let dropped = on("check", "tests/command/programs/DroppedPolls", &["--processes", "2"]);
    assert!(dropped.stdout.contains("the driver drops runs"), "{}", dropped.stdout);
    let timed = on("check", "tests/command/programs/TimedBackOff", &["--livelocks", "--processes", "2"]);
    assert!(timed.stdout.contains("reads the clock"), "{}", timed.stdout);
}

#[test]
fn limits_end_the_search_everywhere() {
    for (flag, value) in [("--max-states", "500"), ("--max-depth", "40"), ("--time-limit", "500ms")] {
        let done = on("check", ENDLESS, &["--processes", "2", flag, value, "--", "count"]);
        assert!(done.code == Some(3) && done.stdout.contains(flag), "{}", done.stdout);
    }
}

#[test]
fn a_stack_trace_keeps_its_frames_in_another_process() {
    for pick in ["100", "101", "102", "103"] {
        let flags = ["--search", "dfs", "--processes", "3", "--", pick];
        assert_eq!(on("check", "tests/command/programs/RareTrace", &flags).code, Some(1), "{pick}");
    }
}

#[test]
fn a_signal_to_the_first_process_stops_a_busy_one() {
    let mut command = support::bogorvm();
    let mut lead =
        Running::start(command.arg("check").arg(classes(ENDLESS)).args(["--processes", "2", "--", "compute"]));
    wait_for("a second process", || !children_of(lead.child.id()).is_empty());
    std::thread::sleep(Duration::from_millis(500));
    signal("TERM", lead.child.id());
    lead.until("the check was interrupted");
    assert_eq!(lead.status(), Some(3));
}

#[test]
fn a_killed_process_is_named_and_none_is_left() {
    let (mut lead, children, _folder) = endless("3", &[]);
    signal("KILL", children[1]);
    lead.until("incomplete: no failure was found, but process 2 has died");
    assert_eq!(lead.status(), Some(3));
    assert!(!children.into_iter().any(is_running));
}

#[test]
fn a_silent_process_is_named_and_none_is_left() {
    let (mut lead, children, _folder) = endless("3", &["--peer-timeout", "3s"]);
    signal("STOP", children[0]);
    lead.until("process 1 has been silent for 3s");
    assert_eq!(lead.status(), Some(3));
    assert!(!children.into_iter().any(is_running));
}

#[test]
fn processes_do_not_outlive_the_first() {
    let (mut lead, children, _folder) = endless("3", &[]);
    assert_eq!(children.len(), 2);
    lead.child.kill().unwrap();
    wait_for("their end", || !children.iter().copied().any(is_running));
}

#[test]
fn hosts_give_one_report_and_ignore_a_stray_caller() {
    let (hosts, input) = (Hosts::new(3), classes(COUNTER));
    let flags = |jobs| ["--format", "json", "--jobs", jobs, "--", "3", "2"];
    let done = std::thread::scope(|scope| {
        let first = scope.spawn(|| hosts.check(0, &input, &flags("1")));
        wait_for("a listener", || {
            TcpStream::connect(&hosts.addresses[0]).and_then(|mut it| it.write_all(b"GET / HTTP/1.1\r\n\r\n")).is_ok()
        });
        let last = scope.spawn(|| hosts.check(2, &input, &flags("2")));
        [hosts.check(1, &input, &flags("1")), last.join().unwrap(), first.join().unwrap()]
    });
    assert!(done.iter().all(|it| it.code == Some(0) && it.stdout == done[0].stdout), "{}", done[0].stdout);
    assert_eq!(json(&done[0])["stats"]["workers"][3]["process"], *hosts.addresses[2]);
}

#[test]
fn hosts_refuse_a_mismatch_by_name() {
    let (broken, fixed) = (classes("java-samples/Deadlock"), classes("java-samples/DeadlockFixed"));
    for (other, flags, difference) in [
        (&broken, &["--por", "none"][..], "--por is none there and full here"),
        (&broken, &["-Dsize=2"], "-Dsize is only there"),
        (&fixed, &[], "class Deadlock is only here"),
    ] {
        let hosts = Hosts::new(2);
        let done = hosts.check_all(&[(&broken, &[]), (other, flags)]);
        assert_eq!([done[0].code, done[1].code], [Some(2); 2]);
        assert!(
            done[0].stderr.contains(&hosts.addresses[1]) && done[0].stderr.contains(difference),
            "{}",
            done[0].stderr
        );
        assert!(done[1].stderr.contains(&hosts.addresses[0]), "{}", done[1].stderr);
    }
}

#[test]
fn a_missing_host_is_named() {
    let (hosts, input) = (Hosts::new(3), classes("java-samples/DeadlockFixed"));
    for done in hosts.check_all(&[(&*input, &["--peer-timeout", "2s"][..]); 2]) {
        assert_eq!(done.code, Some(3));
        assert!(done.stdout.contains(&format!("{} did not join within 2s", hosts.addresses[2])), "{}", done.stdout);
    }
}

#[test]
fn bad_hosts_files_and_flags_are_refused() {
    let (hosts, input) = (Hosts::new(1), classes("java-samples/DeadlockFixed"));
    let refusal = |done: Finished| (done.code == Some(2)).then_some(done.stderr).expect("it exits with 2");
    assert!(refusal(hosts.check(1, &input, &[])).contains("from 0 to 0"));
    assert!(refusal(hosts.check(0, &input, &["--preemptions", "1"])).contains("--preemptions cannot be used"));
    let _taken = TcpListener::bind(&hosts.addresses[0]).unwrap();
    assert!(refusal(hosts.check(0, &input, &[])).contains("cannot listen at"));
    for (text, cause) in
        [("# none", "no host"), ("a:1\nb", "line 2 is not HOST:PORT"), ("a:1\n\nA:1", "line 3 repeats")]
    {
        fs::write(hosts.file(), text).unwrap();
        assert!(refusal(hosts.check(0, &input, &[])).contains(cause), "{text}");
    }
}
