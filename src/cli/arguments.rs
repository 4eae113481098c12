//! The commands and their flags.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use bogorvm_junit::Selection;
use bogorvm_report::scan::Outcome;
use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};

use super::values::{copied_folder, duration, package_and_targets, patience, peer_timeout, size};
use crate::{Heuristic, Inputs, MemoryModel, Options, Races, Reduction, Search};

/// Proves that no thread schedule of a Java program fails, or shows one that does.
#[derive(Parser)]
#[command(
    version,
    args_override_self = true,
    after_help = "Exit status: 0 verified, 1 violation, 2 bad usage or input, 3 incomplete, 4 unsupported."
)]
pub struct CommandLine {
    #[command(subcommand)]
    pub command: Command,
    /// Log the checker's own work to standard error; twice for more
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    pub verbose: u8,
}

#[derive(Subcommand)]
pub enum Command {
    /// Explore the program's schedules and give a verdict
    #[command(after_help = "Examples:
  bogorvm check Transfer.java
  bogorvm check app.jar --main com.example.Transfer --time-limit 30s -- 2 100
  bogorvm check target/test-classes -cp 'target/classes:lib/*' --test com.example.BankTest
  bogorvm check Turnstile.bir --invariant isSafe --html bug.html")]
    Check(Box<Check>),
    /// Find a project's tests that use threads, and check them all within one time limit
    #[command(after_help = "Examples:
  bogorvm scan target/test-classes -cp 'target/classes:lib/*'
  bogorvm scan target/test-classes -cp 'target/classes:lib/*' --time-limit 30m --baseline bogorvm-baseline.json

The time limit is for the whole scan, and is 5m by default. The memory limit is shared among the jobs.")]
    Scan(Box<Scan>),
    /// Run one schedule, with the program's output and exit status, as `java -ea` would
    #[command(after_help = "Examples:\n  bogorvm run app.jar --main com.example.Transfer -- 2 100")]
    Run(Launch),
    /// Run a saved counterexample again
    #[command(after_help = "Examples:
  bogorvm check app.jar --save bug.json
  bogorvm replay bug.json --html bug.html
  bogorvm replay bug.json --debug 5005")]
    Replay {
        file: PathBuf,
        #[arg(long, value_enum, default_value = "text")]
        format: Format,
        /// Also write a page on which to step through it
        #[arg(long, value_name = "FILE")]
        html: Option<PathBuf>,
        /// Wait for a Java debugger on this port of the loopback interface; 0 takes any that is free
        #[arg(long, value_name = "PORT")]
        debug: Option<u16>,
    },
    /// Write the jar that drivers compile against
    #[command(after_help = "Examples:\n  bogorvm api --out verify.jar && javac -cp verify.jar Driver.java")]
    Api {
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Print the BIR translation
    #[command(after_help = "Examples:
  bogorvm bir app.jar > App.bir
  bogorvm bir app.jar --class java.util.ArrayList")]
    Bir {
        #[command(flatten)]
        classes: Classes,
        /// Only this class, which may be one of the JDK's
        #[arg(long)]
        class: Option<String>,
    },
    /// Print a script that completes commands and options in a shell
    #[command(after_help = "Examples:
  source <(bogorvm completions bash)
  bogorvm completions fish > ~/.config/fish/completions/bogorvm.fish")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Classes {
    /// Jars, folders of classes or of sources, .class, .java, .jpf or .bir files
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// More classes, spelled as `java` takes them; also -cp
    #[arg(long, value_name = "PATH")]
    class_path: Vec<String>,
    /// The JDK whose class library runs [default: JAVA_HOME, else the `java` on PATH]
    #[arg(long, value_name = "DIR")]
    jdk: Option<PathBuf>,
}

#[derive(Args)]
pub struct Launch {
    #[command(flatten)]
    machine: Machine,
    /// The class to start [default: the manifest's Main-Class, else the only class with a main]
    #[arg(long, value_name = "CLASS")]
    main: Option<String>,
    /// The program's own arguments
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<String>,
}

#[derive(Args)]
pub struct Machine {
    #[command(flatten)]
    classes: Classes,
    /// Where sources are, for reports and for what a .java input needs; Maven and Gradle layouts are found without it
    #[arg(long, value_name = "PATH")]
    source_path: Vec<PathBuf>,
    /// Set a system property, or a model's constant as BLOCK.NAME
    #[arg(short = 'D', value_name = "NAME=VALUE")]
    properties: Vec<String>,
    /// Give the program a copy of a folder among its files, at the same path or at PATH; may be repeated
    #[arg(long, value_name = "[PATH=]DIR", value_parser = copied_folder)]
    copy_in: Vec<(String, PathBuf)>,
    /// Open a package of the JDK to reflection, as `java` does; may be repeated
    #[arg(long, value_name = "MODULE/PACKAGE=ALL-UNNAMED", value_parser = package_and_targets)]
    add_opens: Vec<String>,
    /// Export a package of the JDK, as `java` does; may be repeated
    #[arg(long, value_name = "MODULE/PACKAGE=ALL-UNNAMED", value_parser = package_and_targets)]
    add_exports: Vec<String>,
    /// How many processors the program sees
    #[arg(long, value_name = "N", default_value = "2")]
    processors: NonZero<u16>,
    /// Stop after this long, such as 30s or 5m
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time_limit: Option<Duration>,
    /// Stop at this much memory, such as 2G [default: three quarters of the machine's or container's, less under a ulimit]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory_limit: Option<u64>,
}

#[derive(Args)]
pub struct Scan {
    #[command(flatten)]
    pub machine: Machine,
    /// Scan only the tests that match such a pattern, written CLASS[#METHOD] with * for any text
    #[arg(long, value_name = "PATTERN")]
    pub include: Vec<String>,
    /// Leave out the tests that match
    #[arg(long, value_name = "PATTERN")]
    pub exclude: Vec<String>,
    /// How long threads that could run may stall in one run, while sleeps and timeouts end; or "forever"
    #[arg(long, value_name = "TIME", value_parser = patience, default_value = "1s")]
    pub patience: Duration,
    /// What a read may see [default: java, or sc where that search grows too big]
    #[arg(long, value_enum, value_name = "MODEL")]
    pub memory_model: Option<MemoryModel>,
    /// How many cores to use [default: all]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    /// The findings that make the exit status other than 0
    #[arg(long, value_enum, value_name = "KINDS", value_delimiter = ',', default_value = "bug")]
    pub fail_on: Vec<Outcome>,
    /// The findings in this file are accepted, and fail nothing
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Accept all that this scan finds, by writing that file
    #[arg(long, requires = "baseline")]
    pub update_baseline: bool,
    /// Also check the tests that an earlier scan has proved, and that are unchanged
    #[arg(long)]
    pub recheck: bool,
    /// The folder for index.html, the other reports and the proofs
    #[arg(long, value_name = "DIR", default_value = "bogorvm-scan")]
    pub out: PathBuf,
    /// The folder that the paths in SARIF are relative to
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub project_root: PathBuf,
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    /// End when standard input closes, so that a scan does not outlive the tool that started it
    #[arg(long)]
    pub end_with_stdin: bool,
    /// For a process that a scan has started.
    #[arg(long, hide = true)]
    pub worker: bool,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub launch: Launch,
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    /// Exit with 0 if a bound leaves the search incomplete
    #[arg(long)]
    pub accept_incomplete: bool,
    /// After a violation, try small edits for this long, and show those that are then verified [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = duration, num_args = 0..=1, require_equals = true, default_missing_value = "10s")]
    pub suggest_fix: Option<Duration>,
    /// End when standard input closes, so that a check does not outlive the tool that started it
    #[arg(long)]
    pub end_with_stdin: bool,
    /// Check again whenever classes or sources change, until Ctrl-C
    #[arg(long)]
    pub watch: bool,
    /// The order in which schedules are explored
    #[arg(long, value_enum, default_value = "auto")]
    search: Search,
    /// What greedy and A* search go by
    #[arg(long, value_enum, default_value = "most-blocked")]
    heuristic: Heuristic,
    /// Also look for runs that never end although scheduling is fair
    #[arg(long)]
    livelocks: bool,
    /// Cover only the schedules that preempt a thread at most this often, depth first
    #[arg(long, value_name = "N")]
    preemptions: Option<usize>,
    /// Stop a sampling search after this many runs [default: 10000 unless there is a time limit]
    #[arg(long, value_name = "N")]
    max_runs: Option<u64>,
    /// Partial-order reduction: where threads may be switched
    #[arg(long, value_enum, default_value = "full")]
    por: Reduction,
    /// What a data race means
    #[arg(long, value_enum, default_value = "warn")]
    races: Races,
    /// What a read may see [default: java, or sc where that search grows too big]
    #[arg(long, value_enum, value_name = "MODEL")]
    memory_model: Option<MemoryModel>,
    /// List every distinct standard output of a finished run
    #[arg(long)]
    outcomes: bool,
    /// Show where the states come from: the places at which steps end, and the fields that they change
    #[arg(long)]
    profile: bool,
    /// Let wait, await and park return unprompted
    #[arg(long)]
    spurious_wakeups: bool,
    /// Let a garbage collection clear weak references at any step, not only in System.gc()
    #[arg(long)]
    gc_anywhere: bool,
    /// Run the JDK's own code for locks, conditions, semaphores and latches, not the models
    #[arg(long)]
    real_locks: bool,
    /// Run the JDK's own code for fork/join scheduling and Exchanger; such a search rarely ends
    #[arg(long)]
    real_pools: bool,
    /// Let other threads in during a call on a concurrent collection, executor, future or barrier
    #[arg(long)]
    no_atomic_calls: bool,
    /// How long threads that could run may stall in one run, while sleeps and timeouts end; or "forever"
    #[arg(long, value_name = "TIME", value_parser = patience, default_value = "1s")]
    patience: Duration,
    /// Stop after storing this many states
    #[arg(long, value_name = "N")]
    max_states: Option<u64>,
    /// Follow no schedule beyond this many steps
    #[arg(long, value_name = "N")]
    max_depth: Option<usize>,
    /// How many threads search [default: one, then one for each core if the search is long]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Put every heap access and call through the scheduler's checks; slower, with the same results
    #[arg(long)]
    no_mixed: bool,
    /// With --search bfs and one thread: run each operation once for many states
    #[arg(long)]
    delta: bool,
    /// Seeds the random runs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten, next_help_heading = "Tests")]
    pub tests: Tests,
    #[command(flatten, next_help_heading = "BIR models")]
    models: Models,
    #[command(flatten, next_help_heading = "Long searches")]
    pub cluster: Cluster,
    #[command(flatten, next_help_heading = "Files")]
    pub outputs: Outputs,
    /// The command line that gave all this.
    #[arg(skip)]
    pub words: Vec<OsString>,
}

#[derive(Args)]
#[command(group(ArgGroup::new("selection").multiple(true).conflicts_with_all(["main", "arguments"])))]
pub struct Tests {
    /// Check a test, or all those of a class, in place of a main; takes * and may be repeated
    #[arg(long, value_name = "CLASS[#METHOD]", group = "selection")]
    test: Vec<String>,
    /// Check every test of the inputs that has @ModelCheck
    #[arg(long, group = "selection")]
    annotated: bool,
    /// Of those tests, check only the ones that match such a pattern
    #[arg(long, value_name = "PATTERN", requires = "selection")]
    include: Vec<String>,
    /// Of those tests, leave out the ones that match
    #[arg(long, value_name = "PATTERN", requires = "selection")]
    exclude: Vec<String>,
    /// Check tests in spite of @Disabled, @Ignore and conditions such as @EnabledOnOs
    #[arg(long, requires = "selection")]
    ignore_conditions: bool,
}

#[derive(Args)]
struct Models {
    /// A fun that has to hold in every state; may be repeated
    #[arg(long, value_name = "FUN")]
    invariant: Vec<String>,
    /// With --search quasi-cyclic: the fun that holds in the states between regions
    #[arg(long, value_name = "FUN")]
    boundary: Option<String>,
    /// Tell states apart that differ only in the order of alike threads, or of a set's elements
    #[arg(long)]
    no_symmetry: bool,
}

#[derive(Args)]
#[command(group(ArgGroup::new("saving").multiple(true)))]
pub struct Cluster {
    /// Share the search among so many processes on this machine; --memory-limit is for each
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub processes: Option<u16>,
    /// Share the search among the machines in this file, one HOST:PORT on each line. It trusts their network
    #[arg(long, value_name = "FILE", requires = "host_index", conflicts_with = "processes")]
    pub hosts: Option<PathBuf>,
    /// Which of those this is, from 0. Host 0 writes the files
    #[arg(long, value_name = "I", requires = "hosts")]
    pub host_index: Option<usize>,
    /// Give up on a peer that has not joined, or has been silent, for this long
    #[arg(long, value_name = "TIME", value_parser = peer_timeout, default_value = "30s")]
    pub peer_timeout: Duration,
    /// Save the search in this folder: at intervals, at a limit, and on Ctrl-C or SIGTERM
    #[arg(long, value_name = "DIR", group = "saving")]
    pub checkpoint: Option<PathBuf>,
    /// Go on from the checkpoint in this folder, with any number of processes, and keep saving there
    #[arg(long, value_name = "DIR", group = "saving")]
    pub resume: Option<PathBuf>,
    /// The time between checkpoints
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "1m", requires = "saving")]
    pub checkpoint_interval: Duration,
    /// For a process that --processes has started: where each earlier one listens.
    #[arg(long, hide = true, requires = "processes")]
    pub local_peer: Vec<String>,
}

#[derive(Args)]
pub struct Outputs {
    /// Store the first counterexample, if there is one, for `bogorvm replay`
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Store each counterexample as NAME.trace.json, and remove those of what is now verified
    #[arg(long, value_name = "DIR")]
    pub save_dir: Option<PathBuf>,
    /// Also write a page on which to step through the counterexample
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also write the JSON report
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Also write a report in JUnit's XML format
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Also write a SARIF 2.1.0 report
    #[arg(long, value_name = "FILE")]
    pub sarif: Option<PathBuf>,
    /// The folder that the paths in SARIF are relative to
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub project_root: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

impl Tests {
    /// None if a `main` is to be checked.
    pub fn selection(&self, properties: Vec<(String, String)>) -> Option<Selection> {
        (self.annotated || !self.test.is_empty()).then(|| Selection {
            patterns: self.test.clone(),
            annotated: self.annotated,
            includes: self.include.clone(),
            excludes: self.exclude.clone(),
            ignores_conditions: self.ignore_conditions,
            properties,
        })
    }
}

impl Cluster {
    pub fn is_wanted(&self) -> bool {
        self.processes.is_some() || self.hosts.is_some() || self.folder().is_some()
    }

    /// Whether this is the process that reports and saves.
    pub fn leads(&self) -> bool {
        self.local_peer.is_empty() && self.host_index.unwrap_or(0) == 0
    }

    /// Where checkpoints are saved.
    pub fn folder(&self) -> Option<&PathBuf> {
        self.checkpoint.as_ref().or(self.resume.as_ref())
    }
}

impl Classes {
    pub fn inputs(&self) -> Inputs {
        Inputs {
            paths: self.inputs.clone(),
            class_path: self.class_path.clone(),
            jdk: self.jdk.clone(),
            source_path: Vec::new(),
        }
    }
}

impl Launch {
    pub fn inputs(&self) -> Inputs {
        self.machine.inputs()
    }

    pub fn options(&self) -> Options {
        let mut options = self.machine.options();
        options.main = self.main.clone();
        options.arguments = self.arguments.clone();
        options
    }
}

impl Scan {
    pub fn options(&self) -> Options {
        let mut options = self.machine.options();
        (options.patience, options.memory_model) = (self.patience, self.memory_model);
        options
    }

    pub fn selection(&self) -> Selection {
        let (includes, excludes) = (self.include.clone(), self.exclude.clone());
        Selection { includes, excludes, properties: self.options().properties, ..Selection::default() }
    }
}

impl Machine {
    pub fn inputs(&self) -> Inputs {
        Inputs {
            source_path: self.source_path.iter().flat_map(std::env::split_paths).collect(),
            ..self.classes.inputs()
        }
    }

    pub fn options(&self) -> Options {
        let property = |text: &String| {
            let (name, value) = text.split_once('=').unwrap_or((text, ""));
            (name.to_owned(), value.to_owned())
        };
        let mut options = Options::default();
        options.properties = self.properties.iter().map(property).collect();
        options.copied_folders = self.copy_in.clone();
        options.add_opens = self.add_opens.clone();
        options.add_exports = self.add_exports.clone();
        options.processors = self.processors;
        options.time_limit = self.time_limit;
        options.memory_limit = self.memory_limit;
        options
    }
}

impl Check {
    pub fn options(&self) -> Options {
        let mut options = self.launch.options();
        options.search = self.search;
        options.heuristic = self.heuristic;
        options.livelocks = self.livelocks;
        options.max_preemptions = self.preemptions;
        options.max_runs = self.max_runs;
        options.reduction = self.por;
        options.races = self.races;
        options.outcomes = self.outcomes;
        options.profile = self.profile;
        options.memory_model = self.memory_model;
        options.spurious_wakeups = self.spurious_wakeups;
        options.gc_anywhere = self.gc_anywhere;
        options.real_locks = self.real_locks;
        options.real_pools = self.real_pools;
        options.atomic_calls = !self.no_atomic_calls;
        options.patience = self.patience;
        options.max_states = self.max_states;
        options.max_depth = self.max_depth;
        options.seed = self.seed;
        options.jobs = self.jobs;
        options.mixed = !self.no_mixed;
        options.delta = self.delta;
        options.invariants = self.models.invariant.clone();
        options.boundary = self.models.boundary.clone();
        options.cancellation = super::progress::INTERRUPTED.clone().into();
        options.symmetry = !self.models.no_symmetry;
        options
    }
}
