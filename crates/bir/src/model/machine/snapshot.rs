//! A copy of a state without its garbage. Threads keep their slots and cells their order, so the same moves apply to it.

use rustc_hash::FxHashMap;

use super::memory::{ADDRESS_CELL, EXCLUSIVE, FIRST_GLOBAL, LOCK, ShapeKind, THREADS, cells, frame, pair, thread};
use super::{Address, Machine, Memory};
use crate::model::code::Variable;

struct Copier<'a, 'm> {
    machine: &'a Machine<'m>,
    copy: Memory,
    copies: FxHashMap<Address, Address>,
    /// The words of the copy whose lower half is still the address of an original object.
    unpatched: Vec<Address>,
}

impl Machine<'_> {
    pub fn snapshot(&self) -> Box<[u64]> {
        let mut copier =
            Copier { machine: self, copy: Memory::default(), copies: FxHashMap::default(), unpatched: vec![EXCLUSIVE] };
        copier.append(0, FIRST_GLOBAL + self.code.globals.len() as u32);
        copier.follow_variables(FIRST_GLOBAL, &self.code.globals);
        let slots = self.memory.slots().len() as u32;
        let table = copier.append(self.memory.address(THREADS), slots);
        copier.point(THREADS, table);
        copier.unpatched.extend(table..table + slots);
        while let Some(at) = copier.unpatched.pop() {
            if let original @ 1.. = copier.copy.address(at) {
                let copy = copier.copies.get(&original).copied().unwrap_or_else(|| copier.object(original));
                copier.point(at, copy);
            }
        }
        copier.copy.words.into()
    }

    /// Earlier marks are void afterwards.
    pub fn restore(&mut self, snapshot: &[u64]) {
        self.memory = Memory::new(snapshot.to_vec());
    }
}

impl Copier<'_, '_> {
    fn append(&mut self, from: Address, words: u32) -> Address {
        self.copy.words.extend(self.machine.memory.run(from, words));
        self.copy.words.len() as Address - words
    }

    fn point(&mut self, at: Address, to: Address) {
        self.copy.words[at as usize] = pair(to, self.copy.halves(at).1);
    }

    fn follow_variables(&mut self, first: Address, variables: &[Variable]) {
        let addresses =
            (first..).zip(variables).filter(|(_, variable)| self.machine.code.types.is_address(variable.ty));
        self.unpatched.extend(addresses.map(|(at, _)| at));
    }

    fn object(&mut self, original: Address) -> Address {
        let Machine { memory, plan, code, .. } = self.machine;
        let (shape, length, copy) =
            (plan.shape(memory.type_of(original)), memory.length(original), self.copy.words.len() as Address);
        self.copies.insert(original, copy);
        match shape.kind {
            ShapeKind::Fields | ShapeKind::Values | ShapeKind::Addresses => {
                self.append(original, shape.template.len() as u32 + length);
                let elements = if shape.kind == ShapeKind::Addresses { length } else { 0 };
                let offsets = shape
                    .addresses
                    .iter()
                    .copied()
                    .chain([LOCK])
                    .chain(plan.first_element..plan.first_element + elements);
                self.unpatched.extend(offsets.map(|offset| copy + offset));
            }
            ShapeKind::Cells => {
                self.append(original, cells::WORDS as u32);
                let buffer = self.append(memory.address(original + cells::BUFFER), 1 + 2 * length);
                self.copy.words[buffer as usize] = length.into();
                self.point(copy + cells::BUFFER, buffer);
                let addresses = (1..).zip(memory.cells(original)).filter(|(_, [ty, _])| *ty == ADDRESS_CELL);
                self.unpatched.extend(addresses.map(|(number, _)| buffer + 2 * number));
            }
            ShapeKind::Thread => {
                self.append(original, thread::WORDS as u32);
                self.unpatched.push(copy + thread::WAITS_ON);
                let mut link = copy + thread::FRAME;
                for original in memory.frames(original) {
                    let locals = &code.functions[code.locations[memory.location(original) as usize].function].locals;
                    let copy = self.append(original, frame::FIRST_LOCAL + locals.len() as u32);
                    self.follow_variables(copy + frame::FIRST_LOCAL, locals);
                    self.point(std::mem::replace(&mut link, copy + frame::CALLER), copy);
                }
            }
        }
        copy
    }
}
