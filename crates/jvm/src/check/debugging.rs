//! Runs a failing schedule from the program's start, for a debugger.

use std::sync::{Arc, Mutex};

use bogorvm_base::Error;
use bogorvm_engine::footprint::Footprint;
use bogorvm_engine::search::{Counterexample, Failure};
use bogorvm_options::{Options, Request};
use rustc_hash::FxHashMap;

use super::{Check, JavaSystem, console};
use crate::debug::Debugger;
use crate::facts::{Facts, NamedFacts};
use crate::state::{Ref, ThreadId};
use crate::vm::{Halt, Settings, SharedWatcher, Vm, Watcher};

/// Finds out which throw is the first of each exception.
#[derive(Default)]
struct Throws {
    count: u64,
    first: FxHashMap<u32, u64>,
}

impl Watcher for Throws {
    fn before(&mut self, _: &mut Vm) {}

    fn throws(&mut self, vm: &mut Vm, exception: Ref) {
        self.count += 1;
        self.first.entry(vm.handles.of(exception)).or_insert(self.count);
    }
}

impl Check<'_> {
    /// Returns once the debugger has gone. The schedule is known to fail; there is none if the program never branches.
    pub fn debug(
        &self,
        request: &Request,
        facts: &NamedFacts,
        found: Option<&Counterexample>,
        port: u16,
        headline: &str,
    ) -> Result<(), Error> {
        let (options, settings) = (request.options, self.settings(request, console(request.options)));
        let perform = |watcher| {
            self.perform(
                Settings { keeps_locals: true, is_replay: true, ..settings.clone() },
                options,
                facts,
                found,
                watcher,
            )
        };
        // A rehearsal finds the throw to stop at, and loads every class, so that any breakpoint can be set at once.
        let throws = Arc::new(Mutex::new(Throws::default()));
        let (mut vm, uncaught) = perform(throws.clone())?;
        let fatal = uncaught
            .and_then(|it| throws.lock().expect("counting does not panic").first.get(&vm.handles.of(it)).copied());
        let debugger = Arc::new(Mutex::new(Debugger::listen(port, fatal, headline)?));
        let (mut vm, _) = perform(debugger.clone())?;
        debugger.lock().expect("the debugger has not panicked").reach_violation(&mut vm, None);
        Ok(())
    }

    /// Gives the VM at the violation, with the thread that matters most as its current one, and any uncaught exception.
    fn perform(
        &self,
        settings: Settings,
        options: &Options,
        facts: &NamedFacts,
        found: Option<&Counterexample>,
        watcher: SharedWatcher,
    ) -> Result<(Vm, Option<Ref>), Error> {
        let uncaught = |halt| if let Halt::Uncaught(exception, _) = halt { Some(exception) } else { None };
        let mut vm = Vm::new(self.linker, settings)?;
        vm.watcher = Some(watcher);
        let (result, findings) = vm.run_prefix();
        let found = match (result, found) {
            (Ok(()), Some(found)) => found,
            (halt, _) => return Ok((vm, halt.err().and_then(uncaught))),
        };
        let mut system = JavaSystem::new(vm, findings, options);
        system.assume(Facts::resolve(facts, self.linker)).map_err(Halt::into_boot_error)?;
        let (mut vm, mut halt) = (system.vm, None);
        for &next in &found.schedule {
            vm.mark();
            halt = vm.step(next, &mut Footprint::default()).halt;
        }
        if let Failure::Race(sides) = found.failure {
            for (next, access) in sides {
                vm.mark();
                _ = vm.step_until(next, &mut Footprint::default(), Some(access));
            }
        }
        let is_in_own_code =
            |id: ThreadId| vm.state().threads.stack(id).frames.iter().any(|it| it.place().class().is_own());
        let live = vm.state().threads.live().map(|(id, thread)| (id, vm.can_run(thread)));
        let rank = |&(id, can_run): &(ThreadId, bool)| {
            (is_in_own_code(id), found.failure == Failure::Deadlock && !can_run, id == vm.current)
        };
        vm.current = live.max_by_key(rank).map_or(vm.current, |(id, _)| id);
        let exception = halt.and_then(|halt| uncaught(*halt));
        Ok((vm, exception))
    }
}

#[cfg(fuzzing)]
impl JavaSystem {
    /// Runs one schedule under a debugger that sends these packets, and then sends them at the end.
    pub fn run_with_packets(&self, packets: &[u8]) {
        let debugger = Arc::new(Mutex::new(Debugger::scripted(packets)));
        let mut vm = Vm::clone(&self.prefix);
        (vm.watcher, vm.settings.is_replay) = (Some(debugger.clone()), true);
        if matches!(vm.run_round_robin(|| None), Ok(None)) {
            debugger.lock().expect("the debugger has not panicked").reach_violation(&mut vm, None);
        }
    }
}
