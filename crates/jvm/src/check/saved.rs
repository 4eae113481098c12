//! Saves a Java program's counterexample, and follows a saved one through classes that may have changed.

use bogorvm_base::Error;
use bogorvm_engine::search::Counterexample;
use bogorvm_engine::search::follow::follow;
use bogorvm_options::{Options, Request};
use bogorvm_report::Report;
use bogorvm_report::saved::{PROGRAM_FORMAT, Saved, SavedProgram, Turn, absolute, spell_hash};

use super::{Check, Ending, JavaSystem, console, explainer};
use crate::facts::Facts;
use crate::vm::{Halt, Settings, Vm};

impl Check<'_> {
    pub(super) fn save(&self, vm: &Vm, options: &Options, found: Option<(Counterexample, Vec<Turn>)>) -> Saved {
        let (counterexample, turns) = found.map_or((None, Vec::new()), |(found, turns)| (Some(found), turns));
        let class_path = self.inputs.class_path.iter().flat_map(std::env::split_paths);
        Saved::Program(Box::new(SavedProgram {
            format: PROGRAM_FORMAT,
            checker: env!("CARGO_PKG_VERSION").to_owned(),
            paths: self.inputs.paths.iter().map(|path| absolute(path)).collect(),
            class_path: class_path.map(|entry| absolute(&entry).to_string_lossy().into_owned()).collect(),
            source_path: self.inputs.source_path.iter().map(|path| absolute(path)).collect(),
            jdk: absolute(self.linker.jdk.home()),
            jdk_build: self.linker.jdk.build().to_owned(),
            classes: self
                .linker
                .application_classes()
                .into_iter()
                .map(|name| (name.to_owned(), spell_hash(self.linker.hash_of(name))))
                .collect(),
            main: vm.settings.main_class.java_name(),
            test: self.entry.test.clone(),
            arguments: self.entry.arguments.clone(),
            properties: options.properties.clone(),
            copied_folders: options.copied_folders.iter().map(|(place, it)| (place.clone(), absolute(it))).collect(),
            copied_content: vm.settings.copied_folders.digest().ok().flatten().map(|hash| spell_hash(Some(hash))),
            add_opens: options.add_opens.clone(),
            add_exports: options.add_exports.clone(),
            reduction: options.reduction,
            races: options.races,
            weak_memory: vm.settings.weak_memory,
            outcomes: options.outcomes,
            spurious_wakeups: options.spurious_wakeups,
            gc_anywhere: options.gc_anywhere,
            real_locks: vm.settings.real_locks,
            real_pools: options.real_pools,
            atomic_calls: vm.settings.atomic_calls,
            symmetry: vm.settings.symmetry,
            processors: options.processors,
            patience: std::time::Duration::from_nanos(vm.settings.patience as u64),
            facts: vm.facts.named(self.linker),
            counterexample,
            turns,
        }))
    }

    /// A violation has the schedule as far as it went saved with it.
    pub fn follow(&self, request: &Request, saved: &SavedProgram, is_unchanged: bool) -> Result<Option<Report>, Error> {
        let (options, settings) = (request.options, self.settings(request, console(request.options)));
        // The check that saved it may have been given more time.
        let mut vm = Vm::new(self.linker, Settings { longest_stretch: None, ..settings })?;
        let (result, findings) = vm.run_prefix();
        match result {
            Ok(()) => {}
            Err(Halt::Uncaught(..) | Halt::Exit(_)) => return self.replay_prefix(&vm, options).map(Some),
            Err(halt) => return self.stopped(&vm, halt).map(Ending::into_report),
        }
        let mut system = JavaSystem::new(vm, findings, options);
        if let Err(halt) = system.assume(Facts::resolve(&saved.facts, self.linker)) {
            return self.stopped(&system.prefix, halt).map(Ending::into_report);
        }
        let Some(steps) = &saved.counterexample else { return Ok(None) };
        let found = follow(&mut system, steps, is_unchanged).or_else(|| {
            let steps = system.steps_of_turns(&saved.turns, steps.failure)?;
            follow(&mut system, &steps, is_unchanged)
        });
        let Some(found) = found else { return Ok(None) };
        let turns = system.turns_of(&found);
        let mut report = explainer(self.inputs).replay(&mut system.vm, &found)?;
        report.assumptions = system.assumptions_of_violation();
        report.saved = Some(self.save(&system.vm, options, Some((found, turns))));
        Ok(Some(report))
    }
}
