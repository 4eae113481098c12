//! What released versions wrote still opens. A change that fails here needs a new format, with a migration.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use crate::command::json;
use crate::support::{self, Finished};

/// The JDK on which the samples were made. A checkpoint holds for that alone.
const JDK_BUILD: &str = "17.0.15";

fn folder() -> PathBuf {
    Path::new(support::ROOT).join("tests/command/stored")
}

fn run(arguments: &str) -> Finished {
    let mut command = support::bogorvm();
    command.current_dir(folder()).args(shlex::split(arguments).unwrap());
    support::run(&mut command, Duration::from_secs(60)).unwrap()
}

fn is_same_jdk() -> bool {
    fs::read_to_string(support::jdk().home.join("release")).unwrap().contains(&format!("JAVA_VERSION=\"{JDK_BUILD}\""))
}

fn stored_report(name: &str) -> Value {
    serde_json::from_slice(&fs::read(folder().join("reports").join(name).with_extension("json")).unwrap()).unwrap()
}

#[test]
fn a_trace_replays_to_its_failure() {
    let mut replayed = 0;
    for file in ["traces", "traces-2"].into_iter().flat_map(|format| fs::read_dir(folder().join(format)).unwrap()) {
        let path = file.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let (then, now) = (stored_report(name), json(&run(&format!("replay '{}' --format json", path.display()))));
        for field in ["/verdict", "/violation/kind", "/violation/exception", "/violation/field"] {
            assert_eq!(now.pointer(field), then.pointer(field), "{name}: {now}");
        }
        replayed += 1;
    }
    assert_eq!(replayed, 15);
}

/// Whether a reader of the old report finds each of its fields in the new one, with the same type.
fn has_layout(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| has_layout(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            // A list of sentences, such as the assumptions, may have become empty.
            then.first()
                .is_none_or(|then| now.is_empty() && then.is_string() || now.iter().any(|now| has_layout(now, then)))
        }
        _ => std::mem::discriminant(now) == std::mem::discriminant(then),
    }
}

#[test]
fn a_report_keeps_its_fields() {
    for (name, input) in [
        ("BankTransferBug", "programs.jar --main BankTransferBug"),
        ("CartTotalBug", "programs.jar --main CartTotalBug"),
        ("CartTotalFixed", "programs.jar --main CartTotalFixed"),
        ("LazySettingsBug", "programs.jar --main LazySettingsBug --races error"),
        ("BackOffBug", "programs.jar --main BackOffBug --livelocks"),
        ("Pool", "Pool.bir"),
    ] {
        let (then, now) = (stored_report(name), json(&run(&format!("check {input} --jobs 1 --format json"))));
        assert!(has_layout(&now, &then) && now["format"] == 1 && now["verdict"] == then["verdict"], "{name}: {now}");
    }
}

#[test]
fn a_printed_translation_is_checked() {
    assert_eq!(json(&run("check BankTransferBug.bir --format json"))["violation"]["kind"], "deadlock");
}

/// The search from the stored checkpoint, and the same from nothing.
fn resume(name: &str, check: &str, arguments: &str) -> [Finished; 2] {
    [format!("--resume checkpoints/{name}"), String::new()].map(|flag| {
        let scratch = tempfile::tempdir().unwrap();
        run(&format!(
            "check {check} --format json --jobs 1 --checkpoint '{}' {flag} {arguments}",
            scratch.path().display()
        ))
    })
}

#[test]
fn a_models_checkpoint_resumes_where_it_stopped() {
    let [resumed, whole] = resume("Tickets", "Tickets.bir", "").map(|done| json(&done));
    for field in ["/verdict", "/stats/states", "/stats/transitions", "/races", "/outcomes"] {
        assert_eq!(resumed.pointer(field), whole.pointer(field));
    }
    assert!(resumed["stats"]["workers"][0]["transitions"].as_u64() < whole["stats"]["transitions"].as_u64());
}

#[test]
fn a_programs_checkpoint_of_format_1_is_searched_again() {
    for (name, flags, verdict) in [
        ("RacyCounter", "-- 3 2", "verified"),
        ("StockSignalFixed", "--search dfs", "verified"),
        // The release that saved this would have gone on to a proof.
        ("DaemonStartsWorkerAtExit", "--search dfs", "violation"),
    ] {
        let [resumed, whole] = resume(name, &format!("programs.jar --main {name}"), flags);
        if !is_same_jdk() {
            assert!(resumed.stderr.contains(&format!("the JDK is {JDK_BUILD} there")), "{}", resumed.stderr);
            continue;
        }
        assert!(resumed.stderr.contains("its states are searched again"), "{}", resumed.stderr);
        assert_eq!(json(&resumed)["verdict"], verdict, "{name}");
        assert_eq!(json(&resumed)["stats"]["states"], json(&whole)["stats"]["states"], "{name}");
    }
}
