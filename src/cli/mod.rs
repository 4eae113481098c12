//! The `bogorvm` command: reports go to standard output, everything else to standard error.

mod arguments;

use std::io::{self, Write};
use std::process::ExitCode;

use tracing::Level;

use crate::check::RunEnd;
use crate::report::printable;
use crate::{Error, Program, Verdict};
use arguments::{Command, CommandLine, Format};

const BAD_INPUT: u8 = 2;

pub fn main() -> ExitCode {
    let CommandLine { command, verbose } = CommandLine::read();
    if verbose > 0 {
        let level = if verbose == 1 { Level::DEBUG } else { Level::TRACE };
        tracing_subscriber::fmt().with_max_level(level).with_target(false).with_writer(io::stderr).init();
    }
    let failure = match execute(command) {
        Ok((output, status)) => match io::stdout().write_all(output.as_bytes()).and_then(|()| io::stdout().flush()) {
            // A reader that has seen enough does not change the verdict.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                format!("cannot write to standard output: {error}")
            }
            _ => return ExitCode::from(status),
        },
        Err(error) => error.to_string(),
    };
    let lines: Vec<String> = failure.lines().map(|line| printable(&line.replace('\t', "    "))).collect();
    _ = writeln!(io::stderr(), "error: {}", lines.join("\n"));
    ExitCode::from(BAD_INPUT)
}

fn status(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Verified => 0,
        Verdict::Violation => 1,
        Verdict::Incomplete => 3,
        Verdict::Unsupported => 4,
    }
}

/// What to print, and the exit status.
fn execute(command: Command) -> Result<(String, u8), Error> {
    Ok(match command {
        Command::Check(check) => {
            let report = Program::open(&check.launch.inputs())?.check(&check.options())?;
            let text = match check.format {
                Format::Text => report.to_string(),
                Format::Json => serde_json::to_string_pretty(&report).expect("a report is plain data") + "\n",
            };
            (text, status(report.verdict()))
        }
        Command::Run(launch) => match Program::open(&launch.inputs())?.run(&launch.options())? {
            RunEnd::Exit(status) => (String::new(), status as u8),
            RunEnd::Stuck(report) => {
                _ = write!(io::stderr(), "{report}");
                (String::new(), status(report.verdict()))
            }
        },
        Command::Bir { classes, class } => (Program::open(&classes.inputs())?.bir(class.as_deref())?, 0),
    })
}
