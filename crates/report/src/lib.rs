//! The result of a check, as plain data. Serialising it gives the JSON report; displaying it, the text report.

pub mod facts;
pub mod fix;
pub mod history;
mod junit;
mod page;
mod sarif;
pub mod saved;
pub mod scan;
mod suite;
mod text;
pub mod timeline;

use bogorvm_engine::limit::Limit;
use bogorvm_options::MemoryModel;
use serde::Serialize;
pub use suite::Suite;

/// The version of the JSON report's layout.
const FORMAT: u32 = 1;
/// The effect of a timeout in a trace.
pub const TIME_IS_UP: &str = "its time is up";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[must_use]
#[non_exhaustive]
pub enum Verdict {
    /// Every schedule was covered, under the report's assumptions.
    Verified,
    /// A counterexample was found, and replayed.
    Violation,
    /// Nothing was found, and nothing is promised.
    Incomplete,
    /// The program needs something that has no model.
    Unsupported,
    /// The test is disabled, or its assumptions never hold. Nothing is promised.
    Skipped,
}

impl Verdict {
    fn name(self) -> &'static str {
        match self {
            Verdict::Verified => "verified",
            Verdict::Violation => "violation",
            Verdict::Incomplete => "incomplete",
            Verdict::Unsupported => "unsupported",
            Verdict::Skipped => "skipped",
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Report {
    format: u32,
    /// `CLASS#METHOD`, with `[N]` after it for one invocation of several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    /// What the test's framework calls that invocation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invocation: Option<String>,
    /// Who stood still in the failing schedule, and for how long.
    #[serde(skip)]
    pub stall: Option<String>,
    /// The test ran in one thread, and could go only one way.
    #[serde(skip)]
    pub is_sequential: bool,
    /// The first line of the `main` or the test.
    #[serde(skip)]
    pub entry: Option<Frame>,
    pub verdict: Verdict,
    /// It is incomplete, and the user has said that this will do.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub accepted: bool,
    /// What a proof holds under, or that a failure has been found under the Java memory model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_model: Option<MemoryModel>,
    /// For a proof under sequential consistency alone: the variables that could be seen stale.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unordered_variables: Vec<String>,
    /// The search under the Java memory model has run out of time.
    #[serde(skip)]
    pub needs_more_time: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip)]
    pub limit: Option<Limit>,
    /// The Java stack that reached what is unsupported or computes without end, or the line of a model that fails outside any thread.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<Frame>,
    #[serde(flatten)]
    pub refusal: Refusal,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub violation: Option<Violation>,
    pub trace: Vec<TraceLine>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fixes: Vec<fix::Fix>,
    pub races: Vec<Race>,
    /// Failures that do not fail the test.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    pub assumptions: Vec<String>,
    /// What else helps to read the verdict: a stall that the failure needs, what an incomplete search has covered, or advice.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcomes: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<Profile>,
    /// For an incomplete search, or for the page: the lines at which most steps ended.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub branching: Vec<Branching>,
    /// For a replay, what has changed since the counterexample was saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<String>>,
    /// In watch mode: the last failing schedule still fails, so there was no search.
    #[serde(rename = "retried", skip_serializing_if = "std::ops::Not::not")]
    pub is_retried: bool,
    #[serde(skip)]
    pub saved: Option<crate::saved::Saved>,
    #[serde(skip)]
    pub timeline: Option<timeline::Timeline>,
    pub stats: Stats,
}

/// Whose code has reached what is unsupported.
#[derive(Debug, Default, Serialize)]
pub struct Refusal {
    /// The name of the jar, unless the user's own code has made the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub library: Option<String>,
    /// The index in the report's stack of the innermost frame that the user has written.
    #[serde(skip)]
    pub user_frame: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct Violation {
    #[serde(flatten)]
    pub kind: Kind,
    /// One sentence that says what went wrong.
    pub summary: String,
    /// Every live thread, those that matter most first.
    pub threads: Vec<ThreadReport>,
    pub preemptions: usize,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Kind {
    Deadlock,
    /// The trace's lines after the first `stem` repeat for ever.
    Livelock {
        stem: usize,
    },
    Assertion(Thrown),
    Exception(Thrown),
    Race {
        field: String,
    },
    Exit {
        status: i32,
    },
    Invariant {
        invariant: String,
    },
    Linearizability {
        history: Vec<history::Call>,
    },
    /// A call of a class that has to be lock-free or obstruction-free waits for another thread.
    Blocking,
}

#[derive(Debug, Serialize)]
pub struct Thrown {
    pub exception: String,
    pub message: Option<String>,
    pub causes: Vec<Cause>,
}

#[derive(Debug, Serialize)]
pub struct Cause {
    pub exception: String,
    pub message: Option<String>,
    pub stack: Vec<Frame>,
}

#[derive(Debug, Serialize)]
pub struct ThreadReport {
    pub name: String,
    /// What it holds and does, as the rest of a sentence that starts with its name.
    pub activity: String,
    /// It takes part in the violation.
    pub involved: bool,
    pub stack: Vec<Frame>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Frame {
    pub class: String,
    pub method: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The text of that line, if the source was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Where that source is, unless it is in a jar.
    #[serde(skip)]
    pub path: Option<std::path::PathBuf>,
    /// All of that source.
    #[serde(skip)]
    pub text: Option<std::sync::Arc<str>>,
    /// It is in the JDK or in a test library.
    pub library: bool,
}

/// What one thread did at one source line.
#[derive(Debug, Serialize)]
pub struct TraceLine {
    pub thread: String,
    #[serde(flatten)]
    pub at: Frame,
    pub effects: Vec<String>,
    /// For a line in a jar: the user's line that has led there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caller: Option<Frame>,
    /// Where that is deeper in the jar: the line of the method that the user has called.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<Frame>,
    /// The failure does not seem to depend on it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub folded: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decisive: Option<Decisive>,
    #[serde(skip)]
    pub step_view: Option<Box<timeline::StepView>>,
}

/// A read that has gone out of date before its thread acted on it, or the write that has come between.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Decisive {
    Read,
    Write,
}

impl TraceLine {
    pub fn new(thread: String, at: Frame) -> TraceLine {
        TraceLine {
            thread,
            at,
            effects: Vec::new(),
            caller: None,
            entry: None,
            folded: false,
            decisive: None,
            step_view: None,
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Race {
    pub field: String,
    pub accesses: [RaceAccess; 2],
}

#[derive(Debug, Serialize)]
pub struct RaceAccess {
    #[serde(flatten)]
    pub at: Frame,
    pub writes: bool,
}

#[derive(Debug, Serialize)]
pub struct Branching {
    #[serde(flatten)]
    pub at: Frame,
    pub share: f64,
}

#[derive(Debug, Serialize)]
pub struct Profile {
    pub sites: Vec<ProfiledSite>,
    pub fields: Vec<ProfiledField>,
}

#[derive(Debug, Serialize)]
pub struct ProfiledSite {
    #[serde(flatten)]
    pub at: Frame,
    pub caller: Option<Frame>,
    /// How many steps ended here, and with how many different stacks and private objects.
    pub steps: u64,
    pub stacks: usize,
}

#[derive(Debug, Serialize)]
pub struct ProfiledField {
    pub field: String,
    pub changes: u64,
    /// How many different numbers were written; 0 for references.
    pub values: usize,
}

#[derive(Debug, Default, Serialize)]
pub struct Stats {
    pub states: u64,
    pub transitions: u64,
    pub depth: usize,
    #[serde(flatten)]
    pub regions: Option<bogorvm_engine::search::quasi_cyclic::Regions>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub workers: Vec<bogorvm_engine::search::distributed::Share>,
    pub seconds: f64,
}

impl Report {
    pub fn new(verdict: Verdict) -> Report {
        Report {
            format: FORMAT,
            test: None,
            invocation: None,
            stall: None,
            is_sequential: false,
            warnings: Vec::new(),
            entry: None,
            verdict,
            accepted: false,
            memory_model: None,
            unordered_variables: Vec::new(),
            needs_more_time: false,
            reason: None,
            limit: None,
            stack: Vec::new(),
            refusal: Refusal::default(),
            violation: None,
            trace: Vec::new(),
            fixes: Vec::new(),
            races: Vec::new(),
            assumptions: Vec::new(),
            notes: Vec::new(),
            outcomes: None,
            profile: None,
            branching: Vec::new(),
            changes: None,
            is_retried: false,
            saved: None,
            timeline: None,
            stats: Stats::default(),
        }
    }

    pub fn incomplete(limit: Limit) -> Report {
        let raise = |flag: &str| Some(format!("a higher {flag} may finish the proof, as may fewer threads or rounds"));
        let advice = match limit {
            Limit::Time => raise("--time-limit"),
            Limit::Memory => raise("--memory-limit"),
            Limit::States => raise("--max-states"),
            Limit::Preemptions(most) => {
                Some(format!("--preemptions {} covers more, and only a check without that option is a proof", most + 1))
            }
            _ => None,
        };
        Report {
            limit: Some(limit),
            notes: advice.into_iter().collect(),
            ..Report::unchecked(Verdict::Incomplete, limit.to_string())
        }
    }

    pub fn no_longer_fails() -> Report {
        let reason = "only the saved schedule was run, which no longer fails; check the program again";
        Report::unchecked(Verdict::Incomplete, reason.to_owned())
    }

    pub fn unchecked(verdict: Verdict, reason: String) -> Report {
        Report { reason: Some(reason), ..Report::new(verdict) }
    }

    /// What it comes to. That may quote several lines of the program's text.
    pub fn headline(&self) -> String {
        let reason = self.reason.as_deref().unwrap_or_default();
        match (&self.violation, self.verdict) {
            (Some(violation), _) => violation.summary.clone(),
            (None, Verdict::Incomplete) if self.accepted => {
                format!("incomplete, which is accepted: no failure was found, but {reason}")
            }
            (None, Verdict::Incomplete) => format!("incomplete: no failure was found, but {reason}"),
            (None, Verdict::Verified) if self.memory_model == Some(MemoryModel::Sc) => {
                "verified: no schedule fails under sequential consistency".to_owned()
            }
            (None, Verdict::Verified) => "verified: no schedule fails".to_owned(),
            (None, other) => format!("{}: {reason}", other.name()),
        }
    }

    pub fn violation(kind: Kind, summary: String, threads: Vec<ThreadReport>) -> Report {
        Report {
            violation: Some(Violation { kind, summary, threads, preemptions: 0 }),
            ..Report::new(Verdict::Violation)
        }
    }

    /// The involved threads are those that move in the loop.
    pub fn livelock(stem: usize, threads: Vec<ThreadReport>) -> Report {
        let summary = match Vec::from_iter(threads.iter().filter(|thread| thread.involved))[..] {
            [only] => format!("livelock: {} goes round in circles for ever", only.name),
            ref circling => format!("livelock: {} threads go round in circles for ever", circling.len()),
        };
        Report::violation(Kind::Livelock { stem }, summary, threads)
    }

    /// The command's.
    pub fn exit_status(&self) -> u8 {
        match self.verdict {
            Verdict::Verified | Verdict::Skipped => 0,
            Verdict::Violation => 1,
            Verdict::Incomplete if self.accepted => 0,
            Verdict::Incomplete => 3,
            Verdict::Unsupported => 4,
        }
    }
}

impl Profile {
    pub const ROWS: usize = 15;
}

impl Branching {
    const LINES: usize = 5;

    /// The lines at which most steps ended.
    pub fn ranked(counts: impl Iterator<Item = (Frame, u64)>) -> Vec<Branching> {
        let mut lines: Vec<Branching> = Vec::new();
        for (at, steps) in counts {
            match lines.iter_mut().find(|line| line.at == at) {
                Some(line) => line.share += steps as f64,
                None => lines.push(Branching { at, share: steps as f64 }),
            }
        }
        let total: f64 = lines.iter().map(|line| line.share).sum();
        lines.iter_mut().for_each(|line| line.share /= total);
        lines.sort_by(|a, b| b.share.total_cmp(&a.share).then(a.at.line.cmp(&b.at.line)));
        lines.truncate(Branching::LINES);
        lines
    }
}

impl Kind {
    fn thrown(&self) -> Option<&Thrown> {
        if let Kind::Assertion(thrown) | Kind::Exception(thrown) = self { Some(thrown) } else { None }
    }

    fn history(&self) -> &[history::Call] {
        if let Kind::Linearizability { history } = self { history } else { &[] }
    }

    fn stem(&self) -> Option<usize> {
        if let Kind::Livelock { stem } = self { Some(*stem) } else { None }
    }

    fn name(&self) -> &'static str {
        match self {
            Kind::Deadlock => "deadlock",
            Kind::Livelock { .. } => "livelock",
            Kind::Assertion(_) => "assertion",
            Kind::Exception(_) => "exception",
            Kind::Race { .. } => "race",
            Kind::Exit { .. } => "exit",
            Kind::Invariant { .. } => "invariant",
            Kind::Linearizability { .. } => "linearizability",
            Kind::Blocking => "blocking",
        }
    }
}

impl Frame {
    /// `File.java:12`, or as much as the class file tells.
    pub fn location(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}:{line}"),
            (None, Some(line)) => format!("{}:{line}", self.class),
            (_, None) => self.method_name(),
        }
    }

    /// Its source's path, from the working folder if it is inside. Of one in a jar, only the name is known.
    pub fn source_path(&self) -> String {
        let canonical = |path: &std::path::Path| path.canonicalize().ok();
        let Some(path) = self.path.as_deref().and_then(canonical) else { return self.file.clone().unwrap_or_default() };
        canonical(".".as_ref()).and_then(|here| path.strip_prefix(here).ok()).unwrap_or(&path).display().to_string()
    }

    pub fn method_name(&self) -> String {
        format!("{}.{}", self.class.rsplit('.').next().unwrap_or(&self.class), self.method)
    }
}
