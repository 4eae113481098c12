//! Saves a Java program's counterexample, and runs it again on classes that may have changed.

use std::time::Instant;

use super::entry::Entry;
use super::system::JavaSystem;
use super::{Inputs, Options, Program, Subject};
use crate::error::Error;
use crate::report::Report;
use crate::saved::{FORMAT, Saved, SavedProgram, absolute};
use crate::search::Counterexample;
use crate::search::follow::follow;
use crate::vm::{Halt, Settings, Vm};

impl Program {
    pub(super) fn save(&self, vm: &Vm, options: &Options, counterexample: Option<Counterexample>) -> Saved {
        let class_path = self.inputs.class_path.iter().flat_map(std::env::split_paths);
        Saved::Program(Box::new(SavedProgram {
            format: FORMAT,
            checker: env!("CARGO_PKG_VERSION").to_owned(),
            paths: self.inputs.paths.iter().map(|path| absolute(path)).collect(),
            class_path: class_path.map(|entry| absolute(&entry).to_string_lossy().into_owned()).collect(),
            source_path: self.inputs.source_path.iter().map(|path| absolute(path)).collect(),
            jdk: absolute(self.linker.jdk.home()),
            jdk_build: self.jdk_build(),
            classes: self
                .linker
                .application_classes()
                .into_iter()
                .map(|name| (name.to_owned(), self.class_hash(name)))
                .collect(),
            main: vm.settings.main_class.java_name(),
            test: vm.settings.test.as_ref().map(|(name, _)| name.clone()),
            arguments: options.arguments.clone(),
            properties: options.properties.clone(),
            reduction: options.reduction,
            races: options.races,
            outcomes: options.outcomes,
            spurious_wakeups: options.spurious_wakeups,
            real_locks: vm.settings.real_locks,
            real_pools: options.real_pools,
            processors: options.processors,
            patience: options.patience,
            facts: vm.learned.facts(self.linker),
            counterexample,
        }))
    }

    pub(super) fn jdk_build(&self) -> String {
        let release = std::fs::read_to_string(self.linker.jdk.home().join("release")).unwrap_or_default();
        release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=")).unwrap_or_default().replace('"', "")
    }

    /// Empty if the class is gone.
    fn class_hash(&self, name: &str) -> String {
        self.linker.hash_of(name).map(|hash| format!("{hash:016x}")).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Replay<'a> {
    /// If it is open already, with the options that it is now to be checked under.
    pub program: Option<(&'a Program, &'a Options)>,
    pub page: bool,
    pub debug_port: Option<u16>,
}

impl SavedProgram {
    pub fn replay(&self, how: Replay) -> Result<Report, Error> {
        let (started, opened) =
            (Instant::now(), how.program.is_none().then(|| Program::open(&self.inputs())).transpose()?);
        let program = how.program.map(|(program, _)| program).or(opened.as_ref()).expect("one of them is there");
        if how.program.is_some_and(|(program, options)| !self.is_of(program, options)) {
            return Ok(Report::no_longer_fails());
        }
        let (changes, options) = (self.changes(program), Options { page: how.page, ..self.options() });
        let test = self.test.as_ref().map(|name| program.test_named(name)).transpose()?;
        let entry = test.as_ref().map_or_else(|| program.main_entry(&options).map(Ok), |it| program.test_entry(it))?;
        let mut report = match entry {
            Ok(entry) => {
                let mut report =
                    program.follow(&entry, &options, self, changes.is_empty())?.unwrap_or_else(Report::no_longer_fails);
                if let (Some(port), Some(Saved::Program(failing))) = (how.debug_port, &report.saved) {
                    program.debug(
                        &entry,
                        &options,
                        &self.facts,
                        failing.counterexample.as_ref(),
                        port,
                        &report.headline(),
                    )?;
                }
                report.entry = Some(program.explainer().entry(entry.main));
                report
            }
            Err(report) => report,
        };
        test.iter().for_each(|test| program.label(&mut report, test));
        (report.changes, report.stats.seconds) = (Some(changes), started.elapsed().as_secs_f64());
        Ok(report)
    }

    fn inputs(&self) -> Inputs {
        // A file that has travelled names a JDK that is not there, and then the usual one will do.
        let jdk = Some(self.jdk.clone()).filter(|home| home.exists());
        Inputs {
            paths: self.paths.clone(),
            class_path: self.class_path.clone(),
            source_path: self.source_path.clone(),
            jdk,
        }
    }

    fn options(&self) -> Options {
        let &SavedProgram {
            reduction,
            races,
            outcomes,
            spurious_wakeups,
            real_locks,
            real_pools,
            processors,
            patience,
            ..
        } = self;
        let (main, arguments, properties) = (Some(self.main.clone()), self.arguments.clone(), self.properties.clone());
        Options {
            main,
            arguments,
            properties,
            reduction,
            races,
            outcomes,
            spurious_wakeups,
            real_locks,
            real_pools,
            processors,
            patience,
            ..Options::default()
        }
    }

    /// Whether a check under these options starts the same run, and takes the same for a failure.
    fn is_of(&self, program: &Program, now: &Options) -> bool {
        let has_main =
            self.test.is_some() || program.main_entry(now).is_ok_and(|entry| entry.class.java_name() == self.main);
        let settings = |it: &Options| {
            (it.arguments.clone(), it.properties.clone(), it.races, it.spurious_wakeups, it.processors, it.patience)
        };
        has_main && settings(&self.options()) == settings(now)
    }

    fn changes(&self, program: &Program) -> Vec<String> {
        let changed = self.classes.iter().filter(|&(name, hash)| program.class_hash(name) != *hash);
        let mut changes: Vec<String> =
            changed.map(|(name, _)| format!("class {} has changed", name.replace('/', "."))).collect();
        for (what, then, now) in [
            ("the JDK", &self.jdk_build, program.jdk_build()),
            ("bogorvm", &self.checker, env!("CARGO_PKG_VERSION").to_owned()),
        ] {
            changes.extend((*then != now).then(|| format!("{what} has changed from {then} to {now}")));
        }
        changes
    }
}

impl Program {
    /// A violation has the schedule as far as it went saved with it.
    fn follow(
        &self,
        entry: &Entry,
        options: &Options,
        saved: &SavedProgram,
        is_unchanged: bool,
    ) -> Result<Option<Report>, Error> {
        let settings = self.settings(entry, options, options.console(), Instant::now()).0;
        // The check that saved it may have been given more time.
        let mut vm = Vm::new(self.linker, Settings { longest_stretch: None, ..settings })?;
        match vm.run_prefix() {
            Ok(()) => {}
            Err(Halt::Uncaught(..) | Halt::Exit(_)) => return self.replay_prefix(&vm, options).map(Some),
            Err(halt) => return self.stopped(&vm, halt),
        }
        let mut model = JavaSystem::new(vm.into(), options);
        if let Err(halt) = model.assume(saved.facts.resolve(self.linker)) {
            return self.stopped(&model.prefix, halt);
        }
        let Some(found) = saved.counterexample.as_ref().and_then(|it| follow(&mut model, it, is_unchanged)) else {
            return Ok(None);
        };
        model.rewind();
        let mut report = self.explainer().replay(&mut model.vm, &found)?;
        report.saved = Some(self.save(&model.vm, options, Some(found)));
        Ok(Some(report))
    }
}
