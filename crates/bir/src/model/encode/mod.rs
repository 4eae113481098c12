//! The canonical encoding: a state written out with its objects numbered in the order in which they are met.
//!
//! Threads, and the cells of unordered values, may be met in any order. The encoding always holds the whole state, so
//! two states with the same one differ only in such orders and in garbage. Sorting by what the members look like
//! merely makes it likely that two such states do get the same one.

mod contents;
mod patch;
mod symmetry;

use contents::{Visitor, Word, Writer, contents};
use patch::Patcher;
use rustc_hash::FxHashMap;

use super::machine::memory::{ADDRESS_CELL, EXCLUSIVE, FIRST_GLOBAL};
use super::machine::{Address, Machine, Plan};

#[derive(Default)]
pub struct Encoder {
    units: Vec<u32>,
    length: usize,
    /// The globals that count.
    values: Vec<Address>,
    addresses: Vec<Address>,
    /// By address. It is 0 unless the object is in `numbered`.
    numbers: Vec<u32>,
    numbered: Vec<Address>,
    written: usize,
    /// Unordered values whose cells are still to be written.
    deferred: Vec<Address>,
    /// The members that are being numbered, each with its look.
    members: Vec<(u64, Address)>,
    /// For an object without a number: who refers to it, and how.
    colours: FxHashMap<Address, u64>,
    budget: u32,
    cells: Vec<[u64; 2]>,
    /// Values have had no say in the order of the objects.
    has_fixed_order: bool,
    patcher: Patcher,
}

impl Encoder {
    pub fn new(Plan { code, .. }: &Plan) -> Encoder {
        let globals = |are_addresses: bool| {
            let counted = (FIRST_GLOBAL..).zip(&code.globals).filter(|(_, global)| !global.is_transient);
            counted.filter(|(_, global)| code.types.is_address(global.ty) == are_addresses).map(|(at, _)| at).collect()
        };
        Encoder { values: globals(false), addresses: [globals(true), vec![EXCLUSIVE]].concat(), ..Encoder::default() }
    }

    /// From scratch.
    pub fn encode(&mut self, machine: &Machine) -> &[u32] {
        self.write_state(machine);
        if self.length > self.units.len() {
            self.units.resize(2 * self.length, 0);
            self.write_state(machine);
        }
        &self.units[..self.length]
    }

    /// The same, but by patching an earlier encoding of this machine where only values have changed since.
    #[inline]
    pub fn encode_again(&mut self, machine: &mut Machine) -> &[u32] {
        if !self.patcher.patch(machine) {
            self.encode(machine);
            if !(self.has_fixed_order && self.patcher.wants_map()) {
                return &self.units[..self.length];
            }
            self.map(machine);
        }
        machine.memory.catch_up();
        &self.patcher.units
    }

    /// Those of the state that was last encoded from scratch.
    pub fn objects(&self) -> &[Address] {
        &self.numbered
    }

    #[inline(always)]
    fn write(&mut self, write: impl FnOnce(&mut Writer)) {
        let Encoder { units, length, numbers, numbered, .. } = self;
        let mut writer = Writer { units, length: *length, numbers, numbered };
        write(&mut writer);
        *length = writer.length;
    }

    fn write_state(&mut self, machine: &Machine) {
        let Encoder { units, numbers, numbered, values, addresses, .. } = self;
        let (memory, is_symmetric) = (&machine.memory, machine.plan.symmetric_threads);
        if numbers.len() < memory.words.len() {
            numbers.resize(memory.words.len(), 0);
        }
        let mut writer = Writer { units, length: 0, numbers, numbered };
        writer.numbered.iter().for_each(|&object| writer.numbers[object as usize] = 0);
        writer.numbered.clear();
        writer.roots(machine, values, addresses);
        (self.length, self.written) = (writer.length, 0);
        self.write_numbered(machine);
        self.has_fixed_order = !is_symmetric && self.deferred.is_empty();
        if is_symmetric {
            self.members.extend(memory.threads().map(|(_, thread)| (0, thread)));
            self.number_members(machine);
        }
        while let Some(&unordered) = self.deferred.last() {
            let (cells, position) = (memory.cells(unordered), self.deferred.len() - 1);
            let objects = cells.iter().filter(|&&[ty, word]| ty == ADDRESS_CELL && word != 0);
            self.members.extend(objects.map(|cell| (0, cell[1] as Address)));
            self.number_members(machine);
            self.deferred.remove(position);
            let mut sorted = std::mem::take(&mut self.cells);
            let numbered = |&[ty, word]: &[u64; 2]| {
                [ty, if ty == ADDRESS_CELL { self.numbers[word as usize].into() } else { word }]
            };
            sorted.extend(cells.iter().map(numbered));
            sorted.sort_unstable();
            self.write(|writer| sorted.drain(..).flatten().for_each(|word| writer.visit(Word::Value(word))));
            self.cells = sorted;
        }
    }

    fn write_numbered(&mut self, machine: &Machine) {
        let Encoder { units, numbers, numbered, deferred, .. } = self;
        let (mut writer, mut next) = (Writer { units, length: self.length, numbers, numbered }, self.written);
        while let Some(&object) = writer.numbered.get(next) {
            next += 1;
            if contents(machine, object, &mut writer) {
                deferred.push(object);
            }
        }
        (self.length, self.written) = (writer.length, next);
    }
}
