//! A whole check: run to the base, search in passes until one learns nothing, and report.

mod assumptions;
mod debugging;
mod harness;
mod memory_model;
mod notes;
mod saved;
mod sizes;
mod stalls;
mod system;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use bogorvm_base::Error;
use bogorvm_engine::limit::LONGEST_STRETCH;
use bogorvm_engine::passes::Subject;
use bogorvm_engine::search::{PassResult, Statistics, minimise};
use bogorvm_frontend::classpath::{CopiedFolders, Sources};
use bogorvm_frontend::program::{Class, Linker, Method};
use bogorvm_options::{Inputs, Options, Races, Request, Search};
use bogorvm_report::{Frame, Report, Stats, Verdict};
pub use harness::RUNS_TO_FIND_PASS;
use stalls::Stall;
pub use system::{JavaSystem, TestResults};

use crate::natives;
use crate::state::Status;
use crate::trace::Explainer;
use crate::vm::{Assumption, Console, Halt, PROGRESS, Recorder, Settings, Vm};

/// References are 32 bits wide and count words, and the collector copies, so a heap takes a part of the memory.
const MAX_HEAP_BYTES: u64 = 8 << 30;

/// A program, and where to start it.
pub struct Check<'a> {
    pub linker: &'static Linker,
    pub inputs: &'a Inputs,
    pub entry: Entry,
    /// How long a thread may compute without a pause, if there is no time limit.
    pub longest_stretch: Duration,
}

pub struct Entry {
    pub class: &'static Class,
    pub main: &'static Method,
    pub arguments: Vec<String>,
    /// The name of the test, if `main` is its harness.
    pub test: Option<String>,
}

/// How a search with the models of locks, or without, has ended.
enum Ending {
    Report(Box<Report>),
    /// With the reason, in the words of a report.
    NeedsRealLocks(String),
}

impl Ending {
    fn into_report(self) -> Option<Report> {
        if let Ending::Report(report) = self { Some(*report) } else { None }
    }
}

impl From<Report> for Ending {
    fn from(report: Report) -> Ending {
        Ending::Report(Box::new(report))
    }
}

/// How a single run ended.
pub enum RunResult {
    Exit(i32),
    /// It could not go on.
    Stuck(Box<Report>),
}

/// The first line of a method, as a report shows it.
pub fn first_line(inputs: &Inputs, method: &Method) -> Frame {
    explainer(inputs).entry(method)
}

fn explainer(inputs: &Inputs) -> Explainer {
    Explainer::new(Sources::new(&inputs.source_path, &inputs.paths).with_class_path(&inputs.class_path))
}

fn console(options: &Options) -> Console {
    if options.outcomes { Console::Captured } else { Console::Discarded }
}

/// The user's, and those in which HotSpot hands the options about modules to the JDK.
fn properties(options: &Options) -> Vec<(String, String)> {
    let mut properties = options.properties.clone();
    for (kind, values) in [("addopens", &options.add_opens), ("addexports", &options.add_exports)] {
        properties.extend((0..).zip(values).map(|(number, it)| (format!("jdk.module.{kind}.{number}"), it.clone())));
    }
    properties
}

impl<'a> Check<'a> {
    pub fn new(linker: &'static Linker, inputs: &'a Inputs, entry: Entry) -> Check<'a> {
        Check { linker, inputs, entry, longest_stretch: LONGEST_STRETCH }
    }

    /// Explores the program's schedules. If it is a test, also gives how its runs ended.
    pub fn search(&self, request: &mut Request) -> Result<(Report, TestResults), Error> {
        let options = request.options;
        if options.delta && options.search != Search::Bfs {
            return Err(Error::Usage("--delta needs --search bfs".into()));
        } else if options.search == Search::QuasiCyclic || options.boundary.is_some() || !options.invariants.is_empty()
        {
            return Err(Error::Usage("--invariant, --boundary and quasi-cyclic search are for BIR models".into()));
        }
        let (mut settings, mut results) = (self.settings(request, console(options)), TestResults::default());
        settings.copied_folders.validate()?;
        let mut notes = Vec::new();
        let mut report = loop {
            match self.explore(&settings, request, &mut results)? {
                Ending::Report(report) => break *report,
                Ending::NeedsRealLocks(note) => notes.push(note),
            }
            settings.real_locks = true;
            tracing::debug!("starting again with real locks");
        };
        report.notes.extend(notes.into_iter().filter(|_| report.violation.is_none()));
        let Statistics { states, transitions, depth } = request.job.statistics;
        let seconds = request.started.elapsed().as_secs_f64();
        report.stats = Stats { states, transitions, depth, seconds, ..Stats::default() };
        Ok((report, results))
    }

    /// The program as a search sees it, for the tests of that. None if it stops before its base.
    pub fn system(&self, request: &Request) -> Option<JavaSystem> {
        let mut vm = Vm::new(self.linker, self.settings(request, console(request.options))).ok()?;
        let (result, findings) = vm.run_prefix();
        result.ok().map(|()| JavaSystem::new(vm, findings, request.options))
    }

    fn explore(&self, settings: &Settings, request: &mut Request, results: &mut TestResults) -> Result<Ending, Error> {
        let mut vm = Vm::new(self.linker, settings.clone())?;
        match vm.run_prefix() {
            (Ok(()), findings) => {
                let has_branched =
                    !vm.state().world.exited && vm.state().threads.live().any(|(_, it)| it.status == Status::Runnable);
                let may_fail_early = findings.assumptions.has(Assumption::StrongUpdates);
                let mut system = JavaSystem::new(vm, findings, request.options);
                let ending = self.search_from_base(&mut system, request)?;
                *results = TestResults { has_branched: has_branched || may_fail_early, ..system.test_results() };
                match ending {
                    Ending::Report(report) if !settings.weak_memory => {
                        self.under_java_memory_model(*report, system, may_fail_early, request, results)
                    }
                    other => Ok(other),
                }
            }
            (Err(Halt::Uncaught(..) | Halt::Exit(_)), _) => self.replay_prefix(&vm, request.options).map(Ending::from),
            (Err(halt), _) => self.stopped(&vm, halt),
        }
    }

    fn stopped(&self, vm: &Vm, halt: Halt) -> Result<Ending, Error> {
        match halt {
            Halt::NeedsRealLocks => Ok(Ending::NeedsRealLocks(notes::need_for_real_locks(vm))),
            _ => explainer(self.inputs).stopped(vm, halt).map(Ending::from),
        }
    }

    fn settings(
        &self,
        Request { options, page, patient_classes, weak_memory, job, .. }: &Request,
        console: Console,
    ) -> Settings {
        Settings {
            main_class: self.entry.class,
            main: self.entry.main,
            arguments: self.entry.arguments.clone(),
            is_test: self.entry.test.is_some(),
            patient_classes: patient_classes.clone(),
            properties: properties(options),
            copied_folders: Arc::new(CopiedFolders::new(&options.copied_folders)),
            find_native: natives::find,
            reduction: options.reduction,
            mixed: options.mixed,
            console,
            weak_memory: *weak_memory,
            stops_at_races: options.races == Races::Error,
            spurious_wakeups: options.spurious_wakeups,
            gc_anywhere: options.gc_anywhere,
            // A single run cannot start again, as it may have to with models.
            real_locks: options.real_locks || console == Console::Host,
            real_pools: options.real_pools || console == Console::Host,
            atomic_calls: options.atomic_calls,
            finds_livelocks: options.livelocks,
            sizes: 0..u32::MAX,
            // A bound would be judged on threads that have swapped places.
            symmetry: options.symmetry && options.max_preemptions.is_none() && options.max_depth.is_none(),
            processors: options.processors.get(),
            patience: i64::try_from(options.patience.as_nanos()).unwrap_or(i64::MAX),
            deadline: job.bounds.deadline.clone(),
            longest_stretch: (options.time_limit.is_none() && console != Console::Host).then_some(self.longest_stretch),
            is_replay: false,
            keeps_locals: *page,
            heap_bytes: (job.bounds.memory_bytes.unwrap_or(u64::MAX) / 8).min(MAX_HEAP_BYTES),
        }
    }

    /// The program failed before it could branch. Like any counterexample, that is run again before it is shown.
    fn replay_prefix(&self, failed: &Vm, options: &Options) -> Result<Report, Error> {
        let mut vm = Vm::new(self.linker, Settings { is_replay: true, ..failed.settings.clone() })?;
        let mut explainer = explainer(self.inputs);
        vm.recorder = Some(Recorder::default());
        explainer.start_capture(&mut vm);
        let (result, findings) = vm.run_prefix();
        let halt = result.expect_err("a run is deterministic up to its base");
        explainer.capture_halt(&mut vm, &halt);
        let mut report = explainer.stopped(&vm, halt)?;
        explainer.finish_capture(&mut vm, &mut report);
        let mut knowledge = system::Knowledge::default();
        knowledge.add(findings);
        report.assumptions = knowledge.assumptions_of(&vm, report.verdict, false);
        report.saved = Some(self.save(failed, options, None));
        Ok(report)
    }

    fn search_from_base(&self, system: &mut JavaSystem, request: &mut Request) -> Result<Ending, Error> {
        let (ending, proved_sizes) = sizes::search(system, request);
        let ending = match ending {
            Ok(ending) => ending,
            Err(halt) => return self.stopped(&system.prefix, halt),
        };
        let (mut explainer, mut stall) = (explainer(self.inputs), None);
        let mut report = match ending {
            PassResult::Exhausted => Report::new(Verdict::Verified),
            PassResult::Bounded(limit) => Report::incomplete(limit),
            PassResult::Stopped => {
                let halt = system.take_halt();
                match self.stopped(&system.vm, halt)? {
                    Ending::Report(report) => *report,
                    other => return Ok(other),
                }
            }
            PassResult::Failed(found) => {
                request.job.bounds.progress.has_failure.store(true, Ordering::Relaxed);
                system.rewind();
                let (may_grow, deadline) = (request.job.strategy.lets_schedules_grow(), &request.job.bounds.deadline);
                let found = minimise::minimise(system, found, may_grow, deadline);
                let turns = system.turns_of(&found);
                let mut report = explainer.replay(&mut system.vm, &found)?;
                let length = Duration::from_nanos(system.state().world.ledger.stalled as u64);
                // A check of progress suspends threads on purpose.
                stall = (!length.is_zero() && !system.vm.facts.has_any(&PROGRESS))
                    .then(|| Stall { threads: explainer.stalled_threads(&system.vm), length });
                report.saved = Some(self.save(&system.vm, request.options, Some((found, turns))));
                report
            }
            PassResult::Learned => unreachable!("a pass that learns is followed by another"),
        };
        system.complete(&mut report, &explainer, request.job.strategy.livelocks);
        report.notes.extend(proved_sizes);
        let growing = (report.verdict == Verdict::Incomplete).then(|| explainer.growing_variable(&system.vm)).flatten();
        notes::explain_incomplete(&mut report, request, growing);
        match stall {
            Some(stall) => {
                self.without_needless_stall(report, stall, system.vm.settings.weak_memory, request).map(Ending::from)
            }
            None => Ok(report.into()),
        }
    }

    /// Runs one schedule, with the program's output going to this process's own.
    pub fn run(&self, request: &Request) -> Result<RunResult, Error> {
        let (settings, bounds) = (self.settings(request, Console::Host), &request.job.bounds);
        settings.copied_folders.validate()?;
        let mut vm = Vm::new(self.linker, settings)?;
        Ok(match vm.run_round_robin(|| bounds.exceeded(&Statistics::default())) {
            Ok(Some(has_failed)) => RunResult::Exit(i32::from(has_failed)),
            Err(Halt::Exit(status)) => RunResult::Exit(status),
            Ok(None) => RunResult::Stuck(Box::new(explainer(self.inputs).deadlock(&vm))),
            Err(halt) => RunResult::Stuck(Box::new(explainer(self.inputs).stopped(&vm, halt)?)),
        })
    }
}
