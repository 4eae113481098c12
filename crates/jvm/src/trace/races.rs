//! Which data races the user hears of, and where.

use bogorvm_base::Site;
use bogorvm_engine::footprint::{Access, Footprint};
use bogorvm_engine::schedule::Move;
use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::program::Linker;
use bogorvm_report::{Kind, Race, RaceAccess, Report, ThreadReport};

use super::{DOES_NOT_REPLAY, Explainer};
use crate::state::{Ref, ThreadId};
use crate::vm::{Unordered, Vm};

#[derive(PartialEq)]
pub struct FoundRace {
    pub field: String,
    /// The application's line if there is one, and whether it writes.
    accesses: [(Site, bool); 2],
}

impl From<Unordered> for FoundRace {
    fn from(race: Unordered) -> FoundRace {
        FoundRace { field: race.variable, accesses: [(race.write, true), (race.access, race.access_writes)] }
    }
}

fn variable_name(vm: &Vm, access: &Access) -> String {
    vm.name_of_variable(access.object.into(), access.offset())
}

impl FoundRace {
    pub fn if_worth_listing(vm: &Vm, first: &Access, second: &Access) -> Option<FoundRace> {
        let (heap, object) = (&vm.state().heap, first.object.into());
        let is_harmless = || match heap.class(object).field_at((first.offset() / 8) as u32, heap.is_statics(object)) {
            Some(field) => field.def.has(flag::FINAL) || field.has_deliberate_races(),
            None => heap.class(object).elements_have_deliberate_races(),
        };
        let is_listed = first.caller.or(second.caller).is_some() && !is_harmless();
        let accesses = [first, second].map(|access| (access.caller.unwrap_or(access.site), access.writes));
        is_listed.then(|| FoundRace { field: variable_name(vm, first), accesses })
    }

    /// As opposed to one within a test library.
    pub fn is_programs(&self, linker: &Linker) -> bool {
        self.accesses.iter().any(|&(site, _)| linker.place(site).class().is_own())
    }
}

impl Explainer {
    /// One race for each variable, by name, shown at two different lines if there are any.
    pub fn races(&self, vm: &Vm, found: &[FoundRace]) -> Vec<Race> {
        let describe = |race: &FoundRace| {
            let at = |(site, writes)| RaceAccess { at: self.frame(vm.linker.place(site)), writes };
            let mut accesses = race.accesses.map(at);
            accesses.sort_by_key(|access| (access.at.file.clone(), access.at.line));
            Race { field: race.field.clone(), accesses }
        };
        let mut races: Vec<Race> = found.iter().map(describe).collect();
        races.sort_by_key(|Race { field, accesses: [first, second] }| {
            (field.clone(), first.at == second.at, first.at.line, second.at.line)
        });
        races.dedup_by(|later, earlier| later.field == earlier.field);
        races
    }

    /// A race whose write is past, in the state in which the other access is about to happen.
    pub(super) fn unordered(&mut self, vm: &Vm, race: Unordered, writer: Ref) -> Report {
        let verb = if race.access_writes { "writes" } else { "reads" };
        let stack = self.stack(vm.state().threads.stack(vm.current));
        let mut threads = self.threads(vm, vec![(vm.current, format!("{verb} it here"), stack)]);
        let (name, stack) = (self.names.of(vm, writer), vec![self.frame(vm.linker.place(race.write))]);
        threads.retain(|thread| thread.involved || thread.name != name);
        threads.insert(0, ThreadReport { name, activity: "has written it here".to_owned(), involved: true, stack });
        let summary = format!("data race on {}: nothing orders these two accesses", race.variable);
        Report::violation(Kind::Race { field: race.variable }, summary, threads)
    }

    /// Runs each of the two steps as far as its access, from the state that the VM is in.
    pub(super) fn race(&mut self, vm: &mut Vm, sides: [(Move, usize); 2]) -> Report {
        let (mark, mut involved, mut field) = (vm.mark(), Vec::new(), String::new());
        for (next, index) in sides {
            let mut footprint = Footprint::default();
            _ = vm.step(next, &mut footprint);
            let access = *footprint.accesses.get(index).expect(DOES_NOT_REPLAY);
            super::capture::undo(vm, &mark);
            _ = vm.step_until(next, &mut footprint, Some(index));
            field = variable_name(vm, &access);
            let (id, verb) = (ThreadId(next.thread), if access.writes { "writes" } else { "reads" });
            involved.push((id, format!("{verb} it here"), self.stack(vm.state().threads.stack(id))));
            self.capture_ending(vm, Some(vm.state().threads[id].object));
            super::capture::undo(vm, &mark);
        }
        let summary = format!("data race on {field}: nothing orders these two accesses");
        Report::violation(Kind::Race { field }, summary, self.threads(vm, involved))
    }
}
