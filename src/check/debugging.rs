//! Runs a failing schedule from the program's start, for a debugger.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::entry::Entry;
use super::system::JavaSystem;
use super::{Options, Program};
use crate::debug::Debugger;
use crate::error::Error;
use crate::reduction::Facts;
use crate::search::{Counterexample, Failure};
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

impl Program {
    /// Returns once the debugger has gone. The schedule is known to fail; there is none if the program never branches.
    pub(super) fn debug(
        &self,
        entry: &Entry,
        options: &Options,
        facts: &Facts,
        found: Option<&Counterexample>,
        port: u16,
        headline: &str,
    ) -> Result<(), Error> {
        let settings = self.settings(entry, options, options.console(), Instant::now()).0;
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
        facts: &Facts,
        found: Option<&Counterexample>,
        watcher: SharedWatcher,
    ) -> Result<(Vm, Option<Ref>), Error> {
        let uncaught = |halt| if let Halt::Uncaught(exception, _) = halt { Some(exception) } else { None };
        let mut vm = Vm::new(self.linker, settings)?;
        vm.watcher = Some(watcher);
        let found = match (vm.run_prefix(), found) {
            (Ok(()), Some(found)) => found,
            (halt, _) => return Ok((vm, halt.err().and_then(uncaught))),
        };
        let mut model = JavaSystem::new(vm.into(), options);
        model.assume(facts.resolve(self.linker)).map_err(|halt| Error::Boot { cause: format!("{halt:?}") })?;
        let mut vm = model.vm;
        for &next in &found.schedule {
            vm.state.mark();
            vm.step(next, &mut Vec::new());
        }
        if let Failure::Race(sides) = found.failure {
            for (next, access) in sides {
                vm.state.mark();
                vm.step_until(next, &mut Vec::new(), Some(access));
            }
        }
        let is_in_own_code =
            |id: ThreadId| vm.state.threads.stack(id).frames.iter().any(|it| it.place().class().is_own());
        let live = vm.state.threads.live().map(|(id, thread)| (id, vm.can_run(thread)));
        let rank = |&(id, can_run): &(ThreadId, bool)| {
            (is_in_own_code(id), found.failure == Failure::Deadlock && !can_run, id == vm.current)
        };
        vm.current = live.max_by_key(rank).map_or(vm.current, |(id, _)| id);
        let exception = (found.failure == Failure::Step).then(|| uncaught(vm.halt.take())).flatten();
        Ok((vm, exception))
    }
}
