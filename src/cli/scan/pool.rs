//! Runs a scan's jobs in processes, as many at once as there are cores, and shows how far it has come.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use bogorvm_base::wording::count;
use bogorvm_report::scan::{Outcome, Row};

use super::proofs::Lookups;
use super::worker::{Job, Message};
use crate::Error;
use crate::cli::progress::{CLEAR_LINE, INTERRUPTED};

/// A worker that has found a failure as the time runs out gets this long to explain it.
const GRACE: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(200);
const PLAIN_PROGRESS: Duration = Duration::from_secs(10);

pub struct Pool {
    cores: usize,
    started: Instant,
    budget: Duration,
    round: usize,
    shown: Instant,
}

/// What one process has done.
#[derive(Default)]
pub struct Done {
    pub class: String,
    pub rows: Vec<Row>,
    /// The methods of which all invocations were listed, with their number.
    pub sizes: Vec<(String, usize)>,
    /// None if it did not get to its end.
    pub lookups: Option<Lookups>,
}

struct Worker {
    process: Child,
    /// Its tests are those that have no row yet.
    job: Job,
    done: Done,
}

pub fn not_reached(test: String) -> Row {
    Row::unchecked(test, Outcome::Bounded, "the scan ended before it got this far".to_owned())
}

impl Pool {
    pub fn new(cores: usize, started: Instant, budget: Duration) -> Pool {
        Pool { cores, started, budget, round: 0, shown: started }
    }

    pub fn time_left(&self) -> Duration {
        if INTERRUPTED.load(Ordering::Relaxed) {
            Duration::ZERO
        } else {
            self.budget.saturating_sub(self.started.elapsed())
        }
    }

    /// Every test of the jobs gets a row.
    pub fn run(&mut self, jobs: Vec<Job>) -> Result<Vec<Done>, Error> {
        let (mut waiting, mut finished) = (VecDeque::from(jobs), Vec::new());
        let (sender, messages) = mpsc::channel();
        let mut workers: Vec<Option<Worker>> = (0..self.cores.min(waiting.len())).map(|_| None).collect();
        self.round += 1;
        loop {
            for (index, free) in workers.iter_mut().enumerate().filter(|(_, worker)| worker.is_none()) {
                let Some(job) = waiting.pop_front_if(|_| !self.time_left().is_zero()) else { break };
                let started = Worker::start(Job { time_left: self.time_left(), ..job }, index, sender.clone());
                *free = Some(started.map_err(|cause| Error::Usage(format!("cannot start a process: {cause}")))?);
            }
            if workers.iter().all(Option::is_none) {
                break;
            }
            let must_stop =
                INTERRUPTED.load(Ordering::Relaxed) || self.started.elapsed() > self.budget.saturating_add(GRACE);
            workers.iter_mut().flatten().filter(|_| must_stop).for_each(|worker| _ = worker.process.kill());
            match messages.recv_timeout(POLL) {
                Ok((index, Some(message))) => workers[index].as_mut().expect("its output ends last").take(message),
                Ok((index, None)) => {
                    let (done, rest) =
                        workers[index].take().expect("a worker ends once").finish(self.time_left().is_zero());
                    finished.push(done);
                    waiting.extend((!rest.tests.is_empty()).then_some(rest));
                }
                Err(_) => {}
            }
            let running = || workers.iter().flatten();
            let left = waiting.iter().chain(running().map(|it| &it.job)).map(|job| job.tests.len()).sum();
            self.show(finished.iter().chain(running().map(|it| &it.done)), left);
        }
        if io::stderr().is_terminal() {
            _ = write!(io::stderr(), "{CLEAR_LINE}");
        }
        let unreached = |job: Job| Done {
            class: job.class,
            rows: job.tests.into_iter().map(not_reached).collect(),
            ..Done::default()
        };
        finished.extend(waiting.into_iter().map(unreached));
        Ok(finished)
    }

    fn show<'a>(&mut self, done: impl Iterator<Item = &'a Done>, left: usize) {
        let is_terminal = io::stderr().is_terminal();
        if self.shown.elapsed() < if is_terminal { POLL } else { PLAIN_PROGRESS } {
            return;
        }
        self.shown = Instant::now();
        let outcomes: Vec<Outcome> = done.flat_map(|done| &done.rows).map(|row| row.outcome).collect();
        let with = |outcome| outcomes.iter().filter(|&&it| it == outcome).count();
        let (tests, bugs) = (count(outcomes.len() + left, "test"), count(with(Outcome::Bug), "bug"));
        let (round, proved, seconds) = (self.round, with(Outcome::Proved), self.time_left().as_secs());
        let line = format!(
            "round {round}: {} of {tests} done, {proved} proved, {bugs}; at most {seconds} s left",
            outcomes.len()
        );
        _ = if is_terminal { write!(io::stderr(), "{CLEAR_LINE}{line}") } else { writeln!(io::stderr(), "{line}") };
    }
}

impl Worker {
    /// It sends `None` when its output ends.
    fn start(job: Job, index: usize, sender: Sender<(usize, Option<Message>)>) -> io::Result<Worker> {
        let mut command = Command::new(std::env::current_exe()?);
        let words: Vec<_> = std::env::args_os().skip(1).collect();
        let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
        command.args(&words[..end]).arg("--worker").args(&words[end..]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(process.stdout.take().expect("it is piped"));
        std::thread::spawn(move || {
            let messages = output.lines().map_while(|line| serde_json::from_str(&line.ok()?).ok());
            _ = messages.map(Some).chain([None]).try_for_each(|message| sender.send((index, message)));
        });
        // A process that has ended at once shows in its output.
        _ = writeln!(process.stdin.as_ref().expect("it is piped"), "{}", serde_json::to_string(&job)?);
        Ok(Worker { process, done: Done { class: job.class.clone(), ..Done::default() }, job })
    }

    fn take(&mut self, message: Message) {
        match message {
            Message::Invocations(names) => {
                let size = names.len();
                let method = self.job.tests.splice(..1, names).next().expect("a worker lists the job's own tests");
                self.done.sizes.extend((!method.ends_with(']')).then_some((method, size)));
            }
            Message::Row(row) => {
                self.job.tests.remove(0);
                self.done.rows.push(*row);
            }
            Message::Lookups(lookups) => self.done.lookups = Some(lookups),
        }
    }

    /// Also gives the tests that another process has to take over.
    fn finish(mut self, was_stopped: bool) -> (Done, Job) {
        let status = self.process.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        if !was_stopped && !self.job.tests.is_empty() {
            let detail = format!("the process that checked it ended with {status}");
            self.done.rows.push(Row::unchecked(self.job.tests.remove(0), Outcome::NotCheckable, detail));
        }
        (self.done, self.job)
    }
}
