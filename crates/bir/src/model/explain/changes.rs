//! What an action changed, read off the undo log, and named by the way from a variable to it.

use std::cell::Cell;

use rustc_hash::FxHashSet;

use super::Describer;
use crate::model::code::Variable;
use crate::model::machine::memory::{ADDRESS_CELL, FIRST_GLOBAL, ShapeKind, cells, frame};
use crate::model::machine::{Address, Machine, Mark};
use crate::model::types::{Type, TypeId};

/// From the globals, and again from the locals. Once a trace has had its share of looking, the smaller number holds.
const MAX_OBJECTS: [usize; 2] = [10_000, 16];
const OBJECTS_IN_TRACE: usize = 3_000_000;
/// An object that takes a longer way to reach is called by its own name.
const MAX_PATH_BYTES: usize = 40;

pub struct Change {
    pub name: String,
    /// None for an extension's value, which is shown only as it is now.
    pub old: Option<String>,
    pub new: String,
}

/// The objects that the running thread can reach, the nearest first.
pub struct Paths(Vec<Reached>);

struct Reached {
    object: Address,
    path: Option<String>,
    /// For a list inside an extension's value, that value's place here.
    owner: Option<usize>,
}

/// The globals and the innermost frame's locals, each with its address.
fn variables<'m>(machine: &Machine<'m>) -> impl Iterator<Item = (Address, &'m Variable)> + use<'m> {
    let code = machine.code;
    let locals = if machine.frame == 0 { &[] } else { &code.functions[machine.location().function].locals[..] };
    (FIRST_GLOBAL..).zip(&code.globals).chain((machine.frame + frame::FIRST_LOCAL..).zip(locals))
}

impl Paths {
    pub fn new(machine: &Machine, describer: &mut Describer) -> Paths {
        let (most, end) = (MAX_OBJECTS[usize::from(describer.objects_searched > OBJECTS_IN_TRACE)], Cell::new(0));
        let (Machine { memory, code, plan, .. }, mut all, mut seen) =
            (machine, Vec::<Reached>::new(), FxHashSet::default());
        let mut reach = |all: &mut Vec<Reached>, word: u64, path: &dyn Fn() -> Option<String>, owner| {
            if word != 0 && all.len() < end.get() && seen.insert(word) {
                all.push(Reached {
                    object: word as Address,
                    path: path().filter(|path| path.len() <= MAX_PATH_BYTES),
                    owner,
                });
            }
        };
        // A global's way to an object is the better name, and a temporary has none to give.
        let mut roots: Vec<_> = variables(machine).filter(|(_, variable)| code.types.is_address(variable.ty)).collect();
        let rank = |&(at, variable): &(Address, &Variable)| {
            (at >= FIRST_GLOBAL + code.globals.len() as u32, variable.name.is_empty())
        };
        roots.sort_by_key(rank);
        for roots in roots.chunk_by(|a, b| rank(a) == rank(b)) {
            let mut next = all.len();
            end.set(next + roots.len() + most);
            for (at, Variable { name, .. }) in roots {
                reach(&mut all, memory.get(*at), &|| (!name.is_empty()).then(|| name.clone()), None);
            }
            while let Some(Reached { object, path, owner }) = all.get(next).filter(|_| all.len() < end.get()) {
                let (object, path, owner, ty) = (*object, path.clone(), owner.unwrap_or(next), memory.type_of(*object));
                next += 1;
                for field in code.types.fields(ty).iter().filter(|field| code.types.is_address(field.ty)) {
                    reach(
                        &mut all,
                        memory.get(object + field.offset),
                        &|| Some(format!("{}.{}", path.as_ref()?, field.name)),
                        None,
                    );
                }
                if plan.shape(ty).kind == ShapeKind::Addresses {
                    for (index, &word) in
                        memory.run(object + plan.first_element, memory.length(object)).iter().enumerate()
                    {
                        reach(&mut all, word, &|| Some(format!("{}[{index}]", path.as_ref()?)), None);
                    }
                } else if plan.shape(ty).kind == ShapeKind::Cells {
                    for &[_, word] in memory.cells(object).iter().filter(|cell| cell[0] == ADDRESS_CELL) {
                        reach(
                            &mut all,
                            word,
                            &|| None,
                            (memory.type_of(word as Address) == TypeId::LIST).then_some(owner),
                        );
                    }
                }
            }
        }
        describer.objects_searched += all.len();
        Paths(all)
    }

    pub fn name(&self, machine: &Machine, describer: &mut Describer, object: Address) -> String {
        let path = self.0.iter().find(|reached| reached.object == object).and_then(|reached| reached.path.clone());
        path.unwrap_or_else(|| describer.name(machine, object))
    }

    /// The change that a write to an object's word is part of.
    fn change(&self, machine: &Machine, describer: &mut Describer, at: Address, old: u64) -> Option<Change> {
        let Machine { memory, code, plan, .. } = machine;
        self.0.iter().find_map(|&Reached { object, owner, .. }| {
            let (ty, length) = (memory.type_of(object), memory.length(object));
            let (suffix, ty) = match code.types[ty] {
                Type::Array(element) if let Some(index) = at.checked_sub(object + plan.first_element) => {
                    (index < length).then(|| (format!("[{index}]"), element))?
                }
                Type::Extension(..) | Type::List => {
                    let buffer = memory.address(object + cells::BUFFER);
                    let object = (at == object || (buffer..=buffer + 2 * length).contains(&at))
                        .then(|| owner.map_or(object, |owner| self.0[owner].object))?;
                    return Some(Change {
                        name: self.name(machine, describer, object),
                        old: None,
                        new: describer.in_full(machine, object),
                    });
                }
                _ => code
                    .types
                    .fields(ty)
                    .iter()
                    .find(|it| object + it.offset == at)
                    .map(|it| (format!(".{}", it.name), it.ty))?,
            };
            let name = self.name(machine, describer, object) + &suffix;
            Some(describer.change(machine, name, ty, [old, memory.get(at)]))
        })
    }
}

impl Describer {
    fn change(&mut self, machine: &Machine, name: String, ty: TypeId, words: [u64; 2]) -> Change {
        let [old, new] = words.map(|word| self.value(machine, ty, word));
        Change { name, old: Some(old), new }
    }

    pub fn changes(&mut self, machine: &Machine, since: Mark) -> Vec<Change> {
        let (memory, mut seen, mut paths, mut changes) =
            (&machine.memory, FxHashSet::default(), None, Vec::<Change>::new());
        for &(at, old) in
            memory.writes_since(since).iter().filter(|&&(at, old)| seen.insert(at) && old != memory.get(at))
        {
            let change = match variables(machine).find(|variable| variable.0 == at) {
                Some((_, Variable { name, .. })) if name.is_empty() => None,
                Some((_, Variable { name, ty, .. })) => {
                    Some(self.change(machine, name.clone(), *ty, [old, memory.get(at)]))
                }
                None => paths.get_or_insert_with(|| Paths::new(machine, self)).change(machine, self, at, old),
            };
            changes.extend(change.filter(|change| changes.iter().all(|earlier| earlier.name != change.name)));
        }
        changes
    }
}
