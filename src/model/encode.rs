//! The canonical encoding: a state written out with its objects numbered in the order in which they are met.
//!
//! Threads, and the cells of unordered values, may be met in any order. The encoding always holds the whole state, so
//! two states with the same one differ only in such orders and in garbage. Sorting by what the members look like
//! merely makes it likely that two such states do get the same one.

use rustc_hash::FxHashMap;

use super::machine::memory::{ADDRESS_CELL, EXCLUSIVE, FIRST_GLOBAL, LOCK, ShapeKind, frame, thread};
use super::machine::{Address, Machine, Plan};

/// How many levels, and how many objects in all, make up what a member looks like.
const LEVELS: u32 = 4;
const OBJECTS_IN_LOOK: u32 = 200;
/// Up to this many members that look alike are numbered one by one, since each number may tell the others apart.
const MAX_TIED: usize = 8;

#[derive(Clone, Copy)]
enum Word {
    Value(u64),
    Address(Address),
}

#[derive(Default)]
pub struct Encoder {
    words: Vec<u64>,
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
    tints: FxHashMap<Address, u64>,
    budget: u32,
    cells: Vec<[u64; 2]>,
}

fn mix(a: u64, b: u64) -> u64 {
    (a.rotate_left(23) ^ b).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(31)
}

/// All of an object that counts, but for the cells of an unordered one, for which it gives true.
#[inline(always)]
fn contents(Machine { memory, plan, code, .. }: &Machine, object: Address, mut visit: impl FnMut(Word)) -> bool {
    let (value, address) = (|at| Word::Value(memory.get(at)), |at| Word::Address(memory.address(at)));
    let shape = plan.shape(memory.type_of(object));
    visit(value(object));
    match shape.kind {
        ShapeKind::Fields | ShapeKind::Values | ShapeKind::Addresses => {
            let (owner, holds) = memory.halves(object + LOCK);
            visit(Word::Value(holds.into()));
            if holds != 0 {
                visit(Word::Address(owner));
            }
            shape.values.iter().for_each(|offset| visit(value(object + offset)));
            shape.addresses.iter().for_each(|offset| visit(address(object + offset)));
            let elements = || memory.run(object + plan.first_element, memory.length(object)).iter();
            match shape.kind {
                ShapeKind::Values => elements().for_each(|&word| visit(Word::Value(word))),
                ShapeKind::Addresses => elements().for_each(|&word| visit(Word::Address(word as Address))),
                _ => {}
            }
        }
        ShapeKind::Cells => {
            visit(Word::Value(memory.is_unordered(object).into()));
            if plan.symmetric_sets && memory.is_unordered(object) {
                return true;
            }
            for &[ty, word] in memory.cells(object) {
                visit(Word::Value(ty));
                visit(if ty == ADDRESS_CELL { Word::Address(word as Address) } else { Word::Value(word) });
            }
        }
        ShapeKind::Thread => {
            let wait = memory.get(object + thread::WAIT);
            visit(Word::Value(memory.get(object + thread::PRIORITY) << 1 | u64::from(wait != 0)));
            if wait != 0 {
                visit(Word::Value(wait));
                visit(address(object + thread::WAITS_ON));
            }
            let mut at = memory.address(object + thread::FRAME);
            if at == 0 {
                visit(Word::Value(0));
            }
            // A frame's place has its depth, which tells how many follow.
            while at != 0 {
                let (location, locals) = (&code.locations[memory.location(at) as usize], at + frame::FIRST_LOCAL);
                visit(value(at + frame::PLACE));
                location.live_values.iter().for_each(|slot| visit(value(locals + slot)));
                location.live_addresses.iter().for_each(|slot| visit(address(locals + slot)));
                at = memory.address(at + frame::CALLER);
            }
        }
    }
    false
}

impl Encoder {
    pub fn new(Plan { code, .. }: &Plan) -> Encoder {
        let globals = |are_addresses: bool| {
            let counted = (FIRST_GLOBAL..).zip(&code.globals).filter(|(_, global)| !global.is_transient);
            counted.filter(|(_, global)| code.types.is_address(global.ty) == are_addresses).map(|(at, _)| at).collect()
        };
        Encoder { values: globals(false), addresses: globals(true), ..Encoder::default() }
    }

    pub fn encode(&mut self, machine: &Machine) -> &[u64] {
        let memory = &machine.memory;
        self.numbered.drain(..).for_each(|object| self.numbers[object as usize] = 0);
        self.numbers.resize(self.numbers.len().max(memory.words.len()), 0);
        self.words.clear();
        self.written = 0;
        self.words.extend(self.values.iter().map(|&at| memory.get(at)));
        (0..self.addresses.len()).for_each(|index| self.write(Word::Address(memory.address(self.addresses[index]))));
        self.write(Word::Address(memory.address(EXCLUSIVE)));
        if machine.plan.symmetric_threads {
            self.write_numbered(machine);
            self.members.extend(memory.threads().map(|(_, thread)| (0, thread)));
            self.number_members(machine);
        } else {
            self.write(Word::Value(memory.slots().len() as u64));
            memory.slots().iter().for_each(|&thread| self.write(Word::Address(thread as Address)));
            self.write_numbered(machine);
        }
        while let Some(&unordered) = self.deferred.last() {
            let (cells, position) = (memory.cells(unordered), self.deferred.len() - 1);
            self.members.extend(
                cells.iter().filter(|&&[ty, word]| ty == ADDRESS_CELL && word != 0).map(|cell| (0, cell[1] as Address)),
            );
            self.number_members(machine);
            self.deferred.remove(position);
            let numbered = |&[ty, word]: &[u64; 2]| {
                [ty, if ty == ADDRESS_CELL { self.numbers[word as usize].into() } else { word }]
            };
            self.cells.extend(cells.iter().map(numbered));
            self.cells.sort_unstable();
            self.words.extend(self.cells.drain(..).flatten());
        }
        &self.words
    }

    /// Those of the state that was encoded last.
    pub fn objects(&self) -> &[Address] {
        &self.numbered
    }

    #[inline(always)]
    fn number(&mut self, object: Address) -> u32 {
        let number = &mut self.numbers[object as usize];
        if *number == 0 && object != 0 {
            self.numbered.push(object);
            *number = self.numbered.len() as u32;
        }
        *number
    }

    #[inline(always)]
    fn write(&mut self, word: Word) {
        let word = match word {
            Word::Value(value) => value,
            Word::Address(object) => self.number(object).into(),
        };
        self.words.push(word);
    }

    fn write_numbered(&mut self, machine: &Machine) {
        while let Some(&object) = self.numbered.get(self.written) {
            self.written += 1;
            if contents(machine, object, |word| self.write(word)) {
                self.deferred.push(object);
            }
        }
    }

    /// Numbers and writes them, in rounds that each begin with their count. Addresses never decide the order.
    fn number_members(&mut self, machine: &Machine) {
        let mut members = std::mem::take(&mut self.members);
        loop {
            members.retain(|&(_, member)| self.numbers[member as usize] == 0);
            let count = match members.len() {
                count @ 0..=1 => count,
                _ => self.sort(machine, &mut members),
            };
            let before = self.numbered.len();
            members.drain(..count).for_each(|(_, member)| _ = self.number(member));
            self.words.push((self.numbered.len() - before) as u64);
            if count == 0 {
                break self.members = members;
            }
            self.write_numbered(machine);
        }
    }

    /// Gives how many of the first can be numbered at once.
    fn sort(&mut self, machine: &Machine, members: &mut [(u64, Address)]) -> usize {
        let first_tie = |members: &[(u64, Address)]| members.windows(2).position(|pair| pair[0].0 == pair[1].0);
        self.tints.clear();
        let lead_further = self.sort_by_looks(machine, members);
        if first_tie(members).is_none() || !lead_further && self.deferred.is_empty() {
            return members.len();
        }
        let holders = self.deferred.iter().map(|&holder| (self.numbers[holder as usize].into(), holder));
        for (look, object) in holders.chain(members.iter().copied()).collect::<Vec<_>>() {
            self.budget = OBJECTS_IN_LOOK.saturating_add(machine.memory.length(object));
            self.tint(machine, object, look, LEVELS);
        }
        self.sort_by_looks(machine, members);
        first_tie(members).filter(|_| lead_further && members.len() <= MAX_TIED).map_or(members.len(), |tie| tie + 1)
    }

    /// Gives whether any refers to an object without a number.
    fn sort_by_looks(&mut self, machine: &Machine, members: &mut [(u64, Address)]) -> bool {
        let mut lead_further = false;
        for (look, member) in members.iter_mut() {
            self.budget = OBJECTS_IN_LOOK;
            *look = self.look(machine, *member, LEVELS);
            lead_further |= self.budget + 1 < OBJECTS_IN_LOOK;
        }
        members.sort_by_key(|&(look, _)| look);
        lead_further
    }

    fn look(&mut self, machine: &Machine, object: Address, levels: u32) -> u64 {
        let number = self.numbers[object as usize];
        if object == 0 || number != 0 {
            return number.into();
        } else if levels == 0 || self.budget == 0 {
            return u64::MAX;
        }
        self.budget -= 1;
        let mut look = self.tints.get(&object).copied().unwrap_or(0);
        let mut look_of = |word| match word {
            Word::Value(value) => value,
            Word::Address(other) => self.look(machine, other, levels - 1),
        };
        if contents(machine, object, |word| look = mix(look, look_of(word))) {
            for &[ty, word] in machine.memory.cells(object) {
                look = look.wrapping_add(mix(
                    ty,
                    look_of(if ty == ADDRESS_CELL { Word::Address(word as Address) } else { Word::Value(word) }),
                ));
            }
        }
        look
    }

    fn tint(&mut self, machine: &Machine, object: Address, tint: u64, levels: u32) {
        let mut position = 0;
        let mut pass_on = |other: Address, position: u64| {
            if other != 0 && self.numbers[other as usize] == 0 && levels > 0 && self.budget > 0 {
                self.budget -= 1;
                let known = self.tints.entry(other).or_default();
                *known = known.wrapping_add(mix(tint, position));
                self.tint(machine, other, mix(tint, position), levels - 1);
            }
        };
        let is_unordered = contents(machine, object, |word| {
            position += 1;
            if let Word::Address(other) = word {
                pass_on(other, position);
            }
        });
        if is_unordered {
            machine
                .memory
                .cells(object)
                .iter()
                .filter(|cell| cell[0] == ADDRESS_CELL)
                .for_each(|cell| pass_on(cell[1] as Address, 0));
        }
    }
}
