//! Schedulers, and the view of a state that they and searches get.

use super::extension::Value;
use super::machine::memory::{FIRST_GLOBAL, ShapeKind, thread};
use super::machine::{Address, Machine};
use super::types::Type;

/// Limits which threads may move. A verdict then covers only its schedules, and says so.
pub trait Scheduler: Send + Sync {
    /// What it assumes, for the report.
    fn assumption(&self) -> String;

    /// Removes those that may not move now from the threads that could. If it leaves none, all may.
    ///
    /// The answer may depend on nothing but its arguments. Threads come in the order of their slots: a new thread takes
    /// the first that is free.
    fn select(&self, state: &State, ready: &mut Vec<Thread>);
}

#[derive(Debug, Clone, Copy)]
pub struct Thread<'m> {
    /// That of its declaration.
    pub name: &'m str,
    /// The name of its innermost frame's location. It is empty in a high-level body.
    pub location: &'m str,
    pub priority: i32,
    pub(super) slot: u16,
}

impl<'m> Thread<'m> {
    pub(super) fn of(machine: &Machine<'m>, slot: u16) -> Thread<'m> {
        let (Machine { memory, code, .. }, thread) = (machine, machine.memory.slots()[usize::from(slot)] as Address);
        Thread {
            name: &code.functions[memory.get(thread + thread::FUNCTION) as usize].name,
            location: machine.position(slot).map_or("", |location| &code.locations[location as usize].name),
            priority: memory.get(thread + thread::PRIORITY) as i32,
            slot,
        }
    }
}

/// A state of a model, to look at.
pub struct State<'a, 'm> {
    machine: &'a Machine<'m>,
}

impl<'a, 'm> State<'a, 'm> {
    pub(super) fn of(machine: &'a Machine<'m>) -> State<'a, 'm> {
        State { machine }
    }

    fn read(&self, at: Address, ty: super::types::TypeId) -> Value {
        Value::new(self.machine, ty, self.machine.memory.get(at))
    }

    /// The object, if it has cells.
    pub(super) fn holder(&self, value: Value) -> Option<Address> {
        value
            .object()
            .filter(|&object| self.machine.plan.shape(self.machine.memory.type_of(object)).kind == ShapeKind::Cells)
    }

    pub fn global(&self, name: &str) -> Option<Value> {
        let (at, global) = (FIRST_GLOBAL..).zip(&self.machine.code.globals).find(|(_, global)| global.name == name)?;
        Some(self.read(at, global.ty))
    }

    pub fn field(&self, record: Value, name: &str) -> Option<Value> {
        let object = record.object()?;
        let field =
            self.machine.code.types.fields(self.machine.memory.type_of(object)).iter().find(|it| it.name == name)?;
        Some(self.read(object + field.offset, field.ty))
    }

    /// The elements of an array, or the cells of an extension's value.
    pub fn contents(&self, value: Value) -> Option<Vec<Value>> {
        let (Machine { memory, plan, code, .. }, object) = (self.machine, value.object()?);
        match code.types[memory.type_of(object)] {
            Type::Array(ty) => Some(
                (0..memory.length(object)).map(|index| self.read(object + plan.first_element + index, ty)).collect(),
            ),
            _ => Some(memory.cells(self.holder(value)?).iter().map(Value::of_cell).collect()),
        }
    }

    /// Of a string, or of an enum's element.
    pub fn text(&self, value: Value) -> Option<&'m str> {
        let ((ty, word), code) = (value.parts(), self.machine.code);
        match code.types[ty] {
            Type::Text => code.texts.get((word as usize).checked_sub(1)?),
            Type::Enum(index) => code.types.enums[index].elements.get(word as usize),
            _ => None,
        }
        .map(String::as_str)
    }
}
