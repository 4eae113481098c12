//! The command as a user meets it: reports, exit statuses, bounds and bad input.
//!
//! `INSTA_UPDATE=always cargo test command::` refreshes the stored reports.

mod bad_input;
mod bounds;
#[cfg(target_os = "linux")]
mod checkpoints;
#[cfg(target_os = "linux")]
mod cluster;
mod delta;
mod everyday;
mod files;
mod fixes;
mod installation;
mod jpf;
mod memory_model;
mod replay;
mod reports;
mod sources;
mod stored;
mod strategies;
mod traces;
use crate::support;
mod watch;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::support::Finished;

/// The classes of a program, by its path from the project's root without `.java`.
fn classes(program: &str) -> PathBuf {
    support::compile(&[(&Path::new(support::ROOT).join(program).with_extension("java"), 17)]).remove(0)
}

fn bogorvm<S: AsRef<OsStr>>(arguments: impl IntoIterator<Item = S>) -> Finished {
    support::run(support::bogorvm().args(arguments), Duration::from_secs(60)).expect("it ends within a minute")
}

/// Runs a command on a program, with its source in reach.
fn on(command: &str, program: &str, flags: &[&str]) -> Finished {
    let sources = Path::new(support::ROOT).join(program).parent().unwrap().to_owned();
    let start = [command.into(), classes(program), "--source-path".into(), sources];
    bogorvm(start.into_iter().chain(flags.iter().map(PathBuf::from)))
}

fn json(done: &Finished) -> serde_json::Value {
    serde_json::from_str(&done.stdout).unwrap_or_else(|error| panic!("{error}: {}{}", done.stdout, done.stderr))
}
