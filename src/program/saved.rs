//! Runs a Java program's saved counterexample again, on classes that may have changed.

use std::time::{Duration, Instant};

use bogorvm_base::Error;
use bogorvm_base::wording::dotted;
use bogorvm_engine::search::Failure;
use bogorvm_frontend::classpath::CopiedFolders;
use bogorvm_jvm::{Check, first_line};
use bogorvm_options::{Inputs, MemoryModel, Options, Request};
use bogorvm_report::Report;
use bogorvm_report::saved::{Saved, SavedProgram, absolute, spell_hash};

use super::Program;

/// For a search that looks for a failure which the saved schedule no longer reaches.
const TIME_TO_FIND_AGAIN: Duration = Duration::from_secs(60);

const FOUND_AGAIN: &str = "the failure was searched for again, because steps have come to end in other places";

#[derive(Clone, Copy, Default)]
pub struct Replay<'a> {
    /// If it is open already, with the options that it is now to be checked under.
    pub program: Option<(&'a Program, &'a Options)>,
    pub page: bool,
    pub debug_port: Option<u16>,
}

impl Replay<'_> {
    pub fn run(self, saved: &SavedProgram) -> Result<Report, Error> {
        let started = Instant::now();
        let opened = self.program.is_none().then(|| Program::open(&inputs(saved))).transpose()?;
        let program = self.program.map(|(program, _)| program).or(opened.as_ref()).expect("one of them is there");
        let (mut changes, mut options) = (changed_classes(saved, program), options(saved));
        changes.extend(changed_copies(saved)?);
        let has_same_classes = changes.is_empty();
        changes.extend(changed_tools(saved, program));
        if let Some((program, now)) = self.program {
            if !is_of(saved, program, now) {
                return Ok(Report::no_longer_fails());
            }
            options.cancellation = now.cancellation.clone();
        }
        let request = Request { page: self.page, weak_memory: saved.weak_memory, ..Request::new(&options) };
        let test = saved.test.as_ref().map(|name| program.test_named(name, &options)).transpose()?;
        let entry = match &test {
            // The same words give the same base, and so the same identity hashes.
            Some(test) if has_same_classes && !saved.arguments.is_empty() => {
                Ok(program.harness(&saved.main, saved.arguments.clone(), test)?)
            }
            Some(test) => program.test_entry(test)?,
            None => Ok(program.main_entry(&options)?),
        };
        let mut report = match entry.map(|entry| program.starting_at(entry)) {
            Ok(check) => {
                let mut followed = check.follow(&request, saved, changes.is_empty())?;
                if has_same_classes
                    && self.program.is_none()
                    && followed.as_ref().is_none_or(|it| it.violation.is_none())
                {
                    followed = find_again(&check, saved, self.page)?
                        .inspect(|_| changes.push(FOUND_AGAIN.to_owned()))
                        .or(followed);
                }
                let mut report = followed.unwrap_or_else(Report::no_longer_fails);
                if let (Some(port), Some(Saved::Program(failing))) = (self.debug_port, &report.saved) {
                    let options = self::options(failing);
                    let request = Request { page: self.page, weak_memory: saved.weak_memory, ..Request::new(&options) };
                    check.debug(&request, &failing.facts, failing.counterexample.as_ref(), port, &report.headline())?;
                }
                report.entry = Some(first_line(&program.inputs, check.entry.main));
                report
            }
            Err(report) => report,
        };
        test.iter().for_each(|test| program.label(&mut report, test));
        (report.changes, report.stats.seconds) = (Some(changes), started.elapsed().as_secs_f64());
        Ok(report)
    }
}

fn inputs(saved: &SavedProgram) -> Inputs {
    // A file that has travelled names a JDK that is not there, and then the usual one will do.
    let jdk = Some(saved.jdk.clone()).filter(|home| home.exists());
    Inputs {
        paths: saved.paths.clone(),
        class_path: saved.class_path.clone(),
        source_path: saved.source_path.clone(),
        jdk,
    }
}

fn options(saved: &SavedProgram) -> Options {
    let mut options = Options::default();
    if saved.test.is_none() {
        (options.main, options.arguments) = (Some(saved.main.clone()), saved.arguments.clone());
    }
    (options.properties, options.reduction) = (saved.properties.clone(), saved.reduction);
    options.copied_folders = saved.copied_folders.clone();
    (options.add_opens, options.add_exports) = (saved.add_opens.clone(), saved.add_exports.clone());
    (options.races, options.outcomes, options.spurious_wakeups) = (saved.races, saved.outcomes, saved.spurious_wakeups);
    (options.real_locks, options.real_pools) = (saved.real_locks, saved.real_pools);
    (options.gc_anywhere, options.atomic_calls, options.symmetry) =
        (saved.gc_anywhere, saved.atomic_calls, saved.symmetry);
    (options.processors, options.patience) = (saved.processors, saved.patience);
    options
}

/// Whether a check under these options starts the same run, and takes the same for a failure.
fn is_of(saved: &SavedProgram, program: &Program, now: &Options) -> bool {
    let has_main =
        saved.test.is_some() || program.main_entry(now).is_ok_and(|entry| entry.class.java_name() == saved.main);
    let settings = |it: &Options| {
        let copies: Vec<_> =
            it.copied_folders.iter().map(|(place, folder)| (place.clone(), absolute(folder))).collect();
        let words = [&it.arguments, &it.add_opens, &it.add_exports].map(Vec::clone);
        (words, copies, it.properties.clone(), it.races, [it.spurious_wakeups, it.gc_anywhere], it.processors)
    };
    // A failure that needs no stall is saved with the least patience.
    let has_model = !saved.weak_memory || now.memory_model != Some(MemoryModel::Sc);
    has_main && has_model && saved.patience <= now.patience && settings(&options(saved)) == settings(now)
}

/// A schedule counts steps, and another JDK or release of the checker can end them elsewhere. The program is the same,
/// so its failure is still there unless the old one was wrong.
fn find_again(check: &Check, saved: &SavedProgram, page: bool) -> Result<Option<Report>, Error> {
    let mut options = options(saved);
    if saved.format == 1 {
        // Under the rule of its time, any sleep could end at any moment.
        options.patience = Duration::MAX;
    }
    options.livelocks = saved.counterexample.as_ref().is_some_and(|it| matches!(it.failure, Failure::Livelock { .. }));
    options.memory_model = Some(if saved.weak_memory { MemoryModel::Java } else { MemoryModel::Sc });
    options.time_limit = Some(TIME_TO_FIND_AGAIN);
    let (report, _) = check.search(&mut Request { page, ..Request::new(&options) })?;
    Ok(report.violation.is_some().then_some(report))
}

fn changed_classes(saved: &SavedProgram, program: &Program) -> Vec<String> {
    let changed = saved.classes.iter().filter(|&(name, hash)| spell_hash(program.linker.hash_of(name)) != *hash);
    changed.map(|(name, _)| format!("class {} has changed", dotted(name))).collect()
}

fn changed_copies(saved: &SavedProgram) -> Result<Option<String>, Error> {
    let now = CopiedFolders::new(&saved.copied_folders).digest()?.map(|hash| spell_hash(Some(hash)));
    Ok((now != saved.copied_content).then(|| "the content of --copy-in has changed".to_owned()))
}

fn changed_tools<'a>(saved: &'a SavedProgram, program: &'a Program) -> impl Iterator<Item = String> {
    let tools = [
        ("the JDK", &saved.jdk_build, program.linker.jdk.build()),
        ("bogorvm", &saved.checker, env!("CARGO_PKG_VERSION")),
    ];
    tools
        .into_iter()
        .filter(|(_, then, now)| then != now)
        .map(|(what, then, now)| format!("{what} has changed from {then} to {now}"))
}
