//! A whole check: run to the base, search in passes until one learns nothing, and report.

mod debugging;
mod entry;
#[cfg(fuzzing)]
pub mod fuzzing;
mod identity;
mod saved;
mod system;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Instant;

use crate::classpath::{ClassPath, Jdk, ResourceNames, Sources, has_extension};
use crate::error::Error;
use crate::limit::LONGEST_STRETCH;
use crate::natives;
use crate::options::{Inputs, Options, Races, Search};
use crate::passes::{self, Subject};
use crate::program::{Linker, Translations};
use crate::report::{Report, Stats, Verdict};
use crate::search::{Bounds, Ending, Statistics, minimise};
use crate::trace::Explainer;
use crate::vm::{Console, Halt, Recorder, Settings, Vm};
use entry::Entry;
pub(crate) use saved::Replay;
use system::JavaSystem;

/// References are 32 bits wide and count words, and the collector copies, so a heap takes a part of the memory.
const MAX_HEAP_BYTES: u64 = 8 << 30;

/// A program's classes, ready for any number of checks. Classes stay loaded until the process ends.
pub struct Program {
    linker: &'static Linker,
    _class_path: Arc<ClassPath>,
    inputs: Inputs,
}

/// What one program after another can share, as its classes change.
#[derive(Default)]
pub(crate) struct Reuse {
    jdk: Option<Arc<Jdk>>,
    pub translations: Option<Arc<Translations>>,
    /// The jars and folders of the last class path, with those that its manifests name.
    pub files: Vec<std::path::PathBuf>,
    pub resources: ResourceNames,
}

impl Reuse {
    pub fn with_translations() -> Reuse {
        Reuse { translations: Some(Arc::default()), ..Reuse::default() }
    }
}

/// How a single run ended.
pub(crate) enum RunEnd {
    Exit(i32),
    /// It could not go on.
    Stuck(Box<Report>),
}

impl Options {
    fn console(&self) -> Console {
        if self.outcomes { Console::Captured } else { Console::Discarded }
    }
}

fn temporary_api() -> std::io::Result<tempfile::NamedTempFile> {
    let jar = tempfile::NamedTempFile::with_suffix(".jar")?;
    std::fs::write(&jar, crate::api::jar()?)?;
    Ok(jar)
}

impl Program {
    pub fn open(inputs: &Inputs) -> Result<Program, Error> {
        Program::open_with(inputs, &mut Reuse::default())
    }

    pub(crate) fn open_with(inputs: &Inputs, reuse: &mut Reuse) -> Result<Program, Error> {
        let jdk = reuse.jdk.take().map_or_else(|| Jdk::locate(inputs.jdk.as_deref()).map(Arc::new), Ok)?;
        reuse.jdk = Some(jdk.clone());
        // Only javac reads this copy of the API.
        let api = inputs.paths.iter().find(|path| has_extension(path, "java")).map(|source| {
            temporary_api().map_err(|error| Error::File {
                file: source.clone(),
                cause: format!("cannot prepare to compile it: {error}"),
            })
        });
        let (api, mut class_path) = (api.transpose()?, inputs.class_path.clone());
        class_path.extend(api.iter().map(|jar| jar.path().display().to_string()));
        let (printed, paths): (Vec<_>, Vec<_>) =
            inputs.paths.iter().cloned().partition(|path| crate::bir::is_bir(path));
        let class_path = Arc::new(ClassPath::open(&paths, &class_path, &jdk)?.noting(reuse.resources.clone()));
        reuse.files = class_path.files();
        let mut linker = Linker::new(jdk, &class_path, |method| natives::find(method).is_some());
        linker.translations.clone_from(&reuse.translations);
        printed.iter().try_for_each(|path| linker.add_printed(path))?;
        Ok(Program { linker: Box::leak(Box::new(linker)), _class_path: class_path, inputs: inputs.clone() })
    }

    /// Explores the program's schedules. An error is the input's fault; the program's own faults are in the report.
    pub fn check(&self, options: &Options) -> Result<Report, Error> {
        let entry = self.main_entry(options)?;
        let mut report = self.check_from(&entry, options)?;
        report.entry = Some(self.explainer().entry(entry.main));
        Ok(report)
    }

    fn check_from(&self, entry: &Entry, options: &Options) -> Result<Report, Error> {
        if options.delta && options.search != Search::Bfs {
            return Err(Error::Usage("--delta needs --search bfs".into()));
        } else if options.search == Search::QuasiCyclic || options.boundary.is_some() || !options.invariants.is_empty()
        {
            return Err(Error::Usage("--invariant, --boundary and quasi-cyclic search are for BIR models".into()));
        }
        let started = Instant::now();
        let (mut settings, bounds) = self.settings(entry, options, options.console(), started);
        let mut statistics = Statistics::default();
        let mut report = loop {
            match self.explore(&settings, options, &bounds, &mut statistics)? {
                Some(report) => break report,
                None => settings.real_locks = true,
            }
            tracing::debug!("starting again with real locks");
        };
        let Statistics { states, transitions, depth } = statistics;
        let seconds = started.elapsed().as_secs_f64();
        report.stats = Stats { states, transitions, depth, seconds, ..Stats::default() };
        Ok(report)
    }

    /// None if the program turns out to need real locks.
    fn explore(
        &self,
        settings: &Settings,
        options: &Options,
        bounds: &Bounds,
        statistics: &mut Statistics,
    ) -> Result<Option<Report>, Error> {
        let mut vm = Vm::new(self.linker, settings.clone())?;
        match vm.run_prefix() {
            Ok(()) => self.search(JavaSystem::new(vm.into(), options), options, bounds, statistics),
            Err(Halt::Uncaught(..) | Halt::Exit(_)) => self.replay_prefix(&vm, options).map(Some),
            Err(halt) => self.stopped(&vm, halt),
        }
    }

    fn stopped(&self, vm: &Vm, halt: Halt) -> Result<Option<Report>, Error> {
        if matches!(halt, Halt::NeedsRealLocks) { Ok(None) } else { self.explainer().stopped(vm, halt).map(Some) }
    }

    fn settings(&self, entry: &Entry, options: &Options, console: Console, started: Instant) -> (Settings, Bounds) {
        let bounds = options.bounds(started);
        let settings = Settings {
            main_class: entry.class,
            main: entry.main,
            arguments: entry.arguments.clone(),
            test: entry.test.clone(),
            properties: options.properties.clone(),
            find_native: natives::find,
            reduction: options.reduction,
            mixed: options.mixed,
            console,
            spurious_wakeups: options.spurious_wakeups,
            // A single run cannot start again, as it may have to with models.
            real_locks: options.real_locks || console == Console::Host,
            real_pools: options.real_pools || console == Console::Host,
            processors: options.processors.get(),
            patience: i64::try_from(options.patience.as_nanos()).unwrap_or(i64::MAX),
            deadline: bounds.deadline,
            longest_stretch: (options.time_limit.is_none() && console != Console::Host).then_some(LONGEST_STRETCH),
            is_replay: false,
            keeps_locals: options.page,
            heap_bytes: (bounds.memory_bytes.unwrap_or(u64::MAX) / 8).min(MAX_HEAP_BYTES),
        };
        (settings, bounds)
    }

    fn explainer(&self) -> Explainer {
        Explainer::new(
            Sources::new(&self.inputs.source_path, &self.inputs.paths).with_class_path(&self.inputs.class_path),
        )
    }

    /// The program failed before it could branch. Like any counterexample, that is run again before it is shown.
    fn replay_prefix(&self, failed: &Vm, options: &Options) -> Result<Report, Error> {
        let mut vm = Vm::new(self.linker, Settings { is_replay: true, ..failed.settings.clone() })?;
        let mut explainer = self.explainer();
        vm.recorder = Some(Recorder::default());
        explainer.start_filming(&mut vm);
        let halt = vm.run_prefix().expect_err("a run is deterministic up to its base");
        explainer.film_halt(&mut vm, &halt);
        let mut report = explainer.stopped(&vm, halt)?;
        explainer.finish_filming(&mut vm, &mut report);
        report.saved = Some(self.save(failed, options, None));
        Ok(report)
    }

    fn search(
        &self,
        mut model: JavaSystem,
        options: &Options,
        bounds: &Bounds,
        statistics: &mut Statistics,
    ) -> Result<Option<Report>, Error> {
        let ending = match passes::search(&mut model, options, bounds, statistics) {
            Ok(ending) => ending,
            Err(halt) => return self.stopped(&model.prefix, halt),
        };
        let mut explainer = self.explainer();
        let mut report = match ending {
            Ending::Exhausted => Report::new(Verdict::Verified),
            Ending::Bounded(limit) => Report::incomplete(limit),
            Ending::Stopped => {
                let halt = model.vm.halt.take();
                let Some(report) = self.stopped(&model.vm, halt)? else { return Ok(None) };
                report
            }
            Ending::Failed(found) => {
                model.rewind();
                let found = minimise::minimise(&mut model, found, options.lets_schedules_grow());
                model.rewind();
                let mut report = explainer.replay(&mut model.vm, &found)?;
                report.saved = Some(self.save(&model.vm, options, Some(found)));
                report
            }
            Ending::Learned => unreachable!("a pass that learns is followed by another"),
        };
        model.complete(&mut report, &explainer);
        Ok(Some(report))
    }

    /// Runs one schedule, with the program's output going to this process's own.
    pub(crate) fn run(&self, options: &Options) -> Result<RunEnd, Error> {
        let (settings, bounds) = self.settings(&self.main_entry(options)?, options, Console::Host, Instant::now());
        let mut vm = Vm::new(self.linker, settings)?;
        Ok(match vm.run_round_robin(|| bounds.exceeded(&Statistics::default())) {
            Ok(true) => RunEnd::Exit(i32::from(vm.main_failed)),
            Err(Halt::Exit(status)) => RunEnd::Exit(status),
            Ok(false) => RunEnd::Stuck(Box::new(self.explainer().deadlock(&vm))),
            Err(halt) => RunEnd::Stuck(Box::new(self.explainer().stopped(&vm, halt)?)),
        })
    }

    /// The BIR of the named class, or of every class of the inputs.
    pub(crate) fn bir(&self, class: Option<&str>) -> Result<String, Error> {
        let classes = match class {
            Some(class) => vec![class.replace('.', "/")],
            None => self.linker.input_classes()?,
        };
        let stem = self.inputs.paths.first().and_then(|path| path.file_stem()).map(|stem| stem.to_string_lossy());
        let name = class.map(str::to_owned).or(stem.map(String::from)).unwrap_or_else(|| "Program".to_owned());
        Ok(self.linker.listing(name, classes, &bumpalo::Bump::new())?.to_string())
    }
}
