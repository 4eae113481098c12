//! What someone meets who has only the binary.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::command::{bogorvm, support};

#[test]
fn every_command_has_examples_and_completions() {
    let script = bogorvm(["completions", "bash"]).stdout;
    for command in ["check", "run", "replay", "api", "bir", "completions"] {
        let help = bogorvm([command, "--help"]).stdout;
        assert!(help.split_once("Examples:").unwrap().1.contains(&format!("bogorvm {command} ")), "{help}");
    }
    let attempt = "COMP_WORDS=(bogorvm check --time); COMP_CWORD=2; _bogorvm bogorvm --time check; echo $COMPREPLY";
    let completed = Command::new("bash").args(["-c", &format!("{script}\n{attempt}")]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&completed.stdout), "--time-limit\n");
}

#[cfg(unix)]
#[test]
fn without_a_fit_jdk_it_says_what_to_install() {
    let folder = tempfile::tempdir().unwrap();
    let [old, jre, absent] = ["old", "jre", "absent"].map(|name| folder.path().join(name));
    [&old, &jre].into_iter().for_each(|home| fs::create_dir(home).unwrap());
    fs::write(old.join("release"), "JAVA_VERSION=\"11.0.2\"").unwrap();
    for part in ["release", "lib"] {
        std::os::unix::fs::symlink(support::jdk().home.join(part), jre.join(part)).unwrap();
    }
    for (home, cause) in
        [(None, "no JDK found"), (Some(old), "is Java 11"), (Some(jre), "a JRE"), (Some(absent), "no such folder")]
    {
        let mut command = support::bogorvm();
        command.env_clear().envs(home.map(|home| ("JAVA_HOME", home)));
        command.arg("check").arg(Path::new(support::ROOT).join("java-samples/Deadlock.java"));
        let done = support::run(&mut command, Duration::from_secs(60)).unwrap();
        let is_helpful = done.stderr.contains(cause) && done.stderr.contains("install a JDK from 17 to 25");
        assert!(done.code == Some(2) && is_helpful, "{}", done.stderr);
    }
}
