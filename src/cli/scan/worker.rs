//! A process that checks some tests of one class for a scan.
//!
//! A process of its own gives its memory back when it ends, takes no other test with it if it is killed, and has looked up
//! only what these tests depend on. It reads one job from standard input, and writes a line of JSON for each message.

use std::io::{self, Write};
use std::num::NonZero;
use std::time::{Duration, Instant};

use bogorvm_junit::Test;
use bogorvm_junit::pattern::Pattern;
use bogorvm_report::Suite;
use bogorvm_report::scan::{Outcome, Row};
use serde::{Deserialize, Serialize};

use super::TRACES;
use super::proofs::Lookups;
use crate::cli::arguments::Scan;
use crate::cli::files::{at, file_stem, write_whole};
use crate::{Error, Options, Program};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Job {
    /// By its internal name.
    pub class: String,
    /// Methods, or single invocations.
    pub tests: Vec<String>,
    /// For each search.
    pub slice: Duration,
    /// For the whole job.
    pub time_left: Duration,
    pub threads: usize,
    pub memory: u64,
}

#[derive(Serialize, Deserialize)]
pub enum Message {
    /// The job's next test stands for these, whose rows follow.
    Invocations(Vec<String>),
    Row(Box<Row>),
    /// The last one.
    Lookups(Lookups),
}

pub fn run(scan: &Scan) -> Result<(), Error> {
    let (started, mut line) = (Instant::now(), String::new());
    let job = io::stdin().read_line(&mut line).ok().and_then(|_| serde_json::from_str(&line).ok());
    let job: Job = job.ok_or_else(|| Error::Usage("--worker is for a process that a scan starts".to_owned()))?;
    crate::cli::end_with_stdin();
    let program = Program::open(&scan.machine.inputs())?;
    let options = || {
        let mut options = scan.options();
        options.time_limit = Some(job.slice.min(job.time_left.saturating_sub(started.elapsed())));
        (options.jobs, options.memory_limit) = (NonZero::new(job.threads), Some(job.memory));
        options
    };
    let tests = program.tests_in(&job.class, &scan.selection())?;
    for name in &job.tests {
        let pattern = Pattern::new(name);
        let method = pattern.invocation.and_then(|_| name.rsplit_once('[')).map_or(name.as_str(), |(method, _)| method);
        let mut invocations = Vec::new();
        for mut test in tests.iter().filter(|test| test.name() == method).cloned() {
            test.wanted.extend(pattern.invocation);
            // The check of the whole method then meets the same error.
            invocations.extend(program.invocations(test.clone(), &options()).unwrap_or_else(|_| vec![test.whole()]));
        }
        send(&Message::Invocations(invocations.iter().map(Test::name).collect()));
        for test in invocations {
            send(&Message::Row(Box::new(check(scan, &program, &test, &options())?)));
        }
    }
    send(&Message::Lookups(Lookups::of(program.class_path())));
    Ok(())
}

fn send(message: &Message) {
    // If the scan has gone, standard input is about to close.
    _ = writeln!(io::stdout(), "{}", serde_json::to_string(message).expect("a message is plain data"));
}

fn check(scan: &Scan, program: &Program, test: &Test, options: &Options) -> Result<Row, Error> {
    let root = scan.project_root.canonicalize().map_err(at(&scan.project_root))?;
    let (mut row, report) = match program.diagnose(test, options, &root) {
        _ if options.time_limit == Some(Duration::ZERO) => return Ok(super::pool::not_reached(test.name())),
        Ok(done) => done,
        Err(error) => return Ok(Row::unchecked(test.name(), Outcome::NotCheckable, error.to_string())),
    };
    if let Some(saved) = &report.saved {
        let stem = format!("{TRACES}/{}", file_stem(&row.test));
        write_whole(&scan.out.join(format!("{stem}.trace.json")), serde_json::to_vec(saved).map_err(io::Error::from))?;
        let page = row.page.insert(stem + ".html");
        write_whole(&scan.out.join(page), Ok(Suite(vec![report]).to_html().into_bytes()))?;
    }
    Ok(row)
}
