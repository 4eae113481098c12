//! Which data races the user hears of, and where.

use bogorvm_engine::footprint::{Access, Footprint};
use bogorvm_engine::schedule::Move;
use bogorvm_frontend::classfile::{descriptor, flag};
use bogorvm_frontend::program::Field;
use bogorvm_report::{Kind, Race, RaceAccess, Report};

use super::{DOES_NOT_REPLAY, Explainer};
use crate::state::{Ref, ThreadId};
use crate::vm::Vm;

pub struct FoundRace {
    field: String,
    accesses: [Access; 2],
}

fn field_at(vm: &Vm, object: Ref, offset: u64) -> Option<&'static Field> {
    vm.state().heap.class(object).field_at((offset / 8) as u32, vm.state().heap.is_statics(object))
}

/// The name of the field at a byte offset, or the type of the array.
pub(super) fn variable_at(vm: &Vm, object: Ref, offset: u64) -> String {
    match field_at(vm, object, offset) {
        Some(field) => format!("{}.{}", field.class.java_name(), field.def.name),
        None => descriptor::source_name(vm.state().heap.class(object).name),
    }
}

fn variable_name(vm: &Vm, access: &Access) -> String {
    variable_at(vm, access.object.into(), access.offset())
}

impl FoundRace {
    pub fn if_worth_listing(vm: &Vm, first: &Access, second: &Access) -> Option<FoundRace> {
        let object = first.object.into();
        let is_harmless = || match field_at(vm, object, first.offset()) {
            Some(field) => field.def.has(flag::FINAL) || field.has_deliberate_races(),
            None => vm.state().heap.class(object).elements_have_deliberate_races(),
        };
        let is_listed = first.caller.or(second.caller).is_some() && !is_harmless();
        is_listed.then(|| FoundRace { field: variable_name(vm, first), accesses: [*first, *second] })
    }
}

impl Explainer {
    /// One race for each variable, by name, shown at two different lines if there are any.
    pub fn races(&self, vm: &Vm, found: &[FoundRace]) -> Vec<Race> {
        let describe = |race: &FoundRace| {
            let at = |access: Access| RaceAccess {
                at: self.frame(vm.linker.place(access.caller.unwrap_or(access.site))),
                writes: access.writes,
            };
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
