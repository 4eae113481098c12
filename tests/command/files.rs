use std::fs;
use std::io::Read;
use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;
use wait_timeout::ChildExt;

use crate::command::{bogorvm, classes, json, on, support};

const DEADLOCK: &str = "java-samples/Deadlock";

#[test]
fn a_main_gets_reports_for_ci() {
    let folder = tempfile::tempdir().unwrap();
    let [sarif, junit, copy] =
        ["a.sarif", "new/a.xml", "a.json"].map(|name| folder.path().join(name).display().to_string());
    let flags =
        ["--sarif", &sarif, "--junit", &junit, "--json", &copy, "--project-root", support::ROOT, "--format", "json"];
    let report = json(&on("check", DEADLOCK, &flags));
    let read = |file| serde_json::from_slice::<Value>(&fs::read(file).unwrap()).unwrap();
    assert_eq!(read(&copy), report);

    let result = &read(&sarif)["runs"][0]["results"][0];
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(result["ruleId"], "deadlock");
    assert_eq!(place["artifactLocation"]["uri"], "java-samples/Deadlock.java");
    assert_eq!(place["region"]["startLine"], 29);
    assert_eq!(result["codeFlows"][0]["threadFlows"].as_array().unwrap().len(), 3);
    let xml = fs::read_to_string(junit).unwrap();
    assert!(
        xml.contains(r#"<testcase classname="Deadlock" name="main""#) && xml.contains(r#"type="deadlock""#),
        "{xml}"
    );
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_search() {
    let folder = tempfile::tempdir().unwrap();
    let [file, below_file, here] = ["a", "a/b.json", ""].map(|name| folder.path().join(name).display().to_string());
    let (new_folder, two, jar) = (format!("{here}new/"), format!("{here}:{file}"), format!("{here}new/../lib.jar"));
    fs::write(&file, "old").unwrap();
    for (flags, cause) in [
        (vec!["--json", &new_folder], "is a directory"),
        (vec!["--save-dir", &file], "not a directory"),
        (vec!["--json", &file, "--class-path", &two], "an input"),
        (vec!["--html", &jar], "an input"),
        (vec!["--json", &here], "is a directory"),
        (vec!["--save", &below_file], "not a directory"),
        (vec!["--json", &file, "--class-path", &file], "an input"),
        (vec!["--sarif", &file, "--project-root", "absent"], "absent"),
    ] {
        let done = on("check", DEADLOCK, &flags);
        assert!(done.code == Some(2) && done.stderr.contains(cause) && done.stdout.is_empty(), "{}", done.stderr);
    }
    assert!(bogorvm(["replay", &file, "--html", &file]).stderr.contains("an input"));
    assert_eq!(fs::read_to_string(&file).unwrap(), "old");
    assert!(on("check", DEADLOCK, &["--json", &file, "--html", &file]).stderr.contains("named for two outputs"));
}

#[test]
#[cfg(unix)]
fn the_verdict_is_shown_although_the_disk_is_full() {
    let done = on("check", DEADLOCK, &["--json", "/dev/full"]);
    assert!(done.code == Some(2) && done.stderr.contains("No space left"), "{}", done.stderr);
    assert!(done.stdout.contains("deadlock"));
}

#[test]
#[cfg(unix)]
fn a_private_report_stays_private() {
    use std::os::unix::fs::PermissionsExt;
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_eq!(on("check", DEADLOCK, &["--json", file.path().to_str().unwrap()]).code, Some(1));
    let written = file.path().metadata().unwrap();
    assert!(written.len() > 0 && written.permissions().mode() & 0o777 == 0o600);
}

#[test]
fn a_log_may_go_to_a_closed_pipe() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = support::bogorvm();
    command.args(["check", "-v"]).arg(classes(DEADLOCK)).stdout(Stdio::null()).stderr(writer);
    assert_eq!(command.status().unwrap().code(), Some(1));
}

#[test]
fn an_argument_file_may_come_from_any_editor() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, format!("\u{FEFF}{}\r\n\r\n--format\r\njson\r\n", classes(DEADLOCK).display())).unwrap();
    assert_eq!(json(&bogorvm(["check", &format!("@{}", file.path().display())]))["verdict"], "violation");
    let missing = bogorvm(["check", "@absent"]);
    assert!(missing.code == Some(2) && missing.stderr.contains("cannot read the arguments in absent"));
}

#[test]
fn a_bound_passes_only_if_it_is_accepted() {
    let flags = ["--accept-incomplete", "--max-states", "2", "--format", "json", "--", "4"];
    let accepted = on("check", "tests/cases/drivers/LinkedStack", &flags);
    assert_eq!((accepted.code, &json(&accepted)["verdict"]), (Some(0), &"incomplete".into()));
    assert_eq!(on("check", "tests/cases/drivers/LinkedStack", &flags[1..]).code, Some(3));
    assert_eq!(on("check", DEADLOCK, &flags[..1]).code, Some(1));
}

#[test]
fn a_check_ends_when_its_caller_is_gone() {
    let mut command = support::bogorvm();
    command.arg("check").arg(classes("tests/cases/drivers/LinkedStack")).args([
        "--end-with-stdin",
        "--time-limit=100s",
        "--",
        "12",
    ]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdin.take());
    let status = child.wait_timeout(Duration::from_secs(200)).unwrap().unwrap();
    let mut report = String::new();
    child.stdout.unwrap().read_to_string(&mut report).unwrap();
    assert_eq!((status.code(), &*report), (Some(3), ""));
}

#[test]
#[cfg(unix)]
fn a_report_goes_through_a_link_and_into_a_device() {
    let folder = tempfile::tempdir().unwrap();
    let [target, link, device] = ["target.json", "link.json", "device.xml"].map(|name| folder.path().join(name));
    fs::write(&target, "old").unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    std::os::unix::fs::symlink("/dev/null", &device).unwrap();
    let done = on("check", DEADLOCK, &["--json", link.to_str().unwrap(), "--junit", device.to_str().unwrap()]);
    assert_eq!(done.code, Some(1), "{}", done.stderr);
    assert!(link.is_symlink() && device.is_symlink() && fs::read_to_string(target).unwrap().contains("deadlock"));
}
