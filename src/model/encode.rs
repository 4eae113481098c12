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

/// In a header, above the type: the object's lock is held, its cells are unordered, or the thread waits or has a priority.
const FLAG: u32 = 1 << 31;
/// Comes before the two halves of a value that does not fit in one unit.
const WIDE: i32 = i32::MIN;

#[derive(Clone, Copy)]
enum Word {
    Small(u32),
    Value(u64),
    Address(Address),
}

/// The hot part of an encoder, on the stack.
struct Writer<'a> {
    /// What does not fit is only counted.
    units: &'a mut [u32],
    length: usize,
    numbers: &'a mut [u32],
    numbered: &'a mut Vec<Address>,
}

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
    tints: FxHashMap<Address, u64>,
    budget: u32,
    cells: Vec<[u64; 2]>,
}

fn mix(a: u64, b: u64) -> u64 {
    (a.rotate_left(23) ^ b).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(31)
}

fn cell_word([ty, word]: [u64; 2]) -> Word {
    if ty == ADDRESS_CELL { Word::Address(word as Address) } else { Word::Value(word) }
}

/// All of an object that counts, but for the cells of an unordered one, for which it gives true.
#[inline(always)]
fn contents(Machine { memory, plan, code, .. }: &Machine, object: Address, visit: &mut impl Visitor) -> bool {
    let words = &memory.words[object as usize..];
    let (ty, length) = (words[0] as u32, (words[0] >> 32) as u32);
    let shape = &plan.shapes[ty as usize];
    let header = |is_flagged: bool| Word::Small(if is_flagged { ty | FLAG } else { ty });
    match shape.kind {
        ShapeKind::Fields | ShapeKind::Values | ShapeKind::Addresses => {
            let lock = words[LOCK as usize];
            visit.visit(header(lock != 0));
            if lock != 0 {
                visit.visit(Word::Small((lock >> 32) as u32));
                visit.visit(Word::Address(lock as Address));
            }
            visit.slots(words, &shape.values, &shape.addresses);
            if shape.kind != ShapeKind::Fields {
                visit.visit(Word::Small(length));
                for &word in &words[plan.first_element as usize..][..length as usize] {
                    visit.visit(if shape.kind == ShapeKind::Values {
                        Word::Value(word)
                    } else {
                        Word::Address(word as Address)
                    });
                }
            }
        }
        ShapeKind::Cells => {
            visit.visit(header(memory.is_unordered(object)));
            visit.visit(Word::Small(length));
            if length > 1 && plan.symmetric_sets && memory.is_unordered(object) {
                return true;
            }
            for &cell in memory.cells(object) {
                visit.visit(Word::Small(cell[0] as u32));
                visit.visit(cell_word(cell));
            }
        }
        ShapeKind::Thread => {
            let words = &words[..thread::WORDS];
            let is_plain = words[thread::WAIT as usize] == 0 && words[thread::PRIORITY as usize] == i32::MAX as u64;
            visit.visit(header(!is_plain));
            if !is_plain {
                visit.visit(Word::Small(words[thread::PRIORITY as usize] as u32));
                visit.visit(Word::Value(words[thread::WAIT as usize]));
                visit.visit(Word::Address(words[thread::WAITS_ON as usize] as Address));
            }
            let mut at = words[thread::FRAME as usize] as usize;
            while at != 0 {
                let words = &memory.words[at..];
                let (location, level) =
                    (words[frame::PLACE as usize] as u32, (words[frame::PLACE as usize] >> 32) as u32);
                visit.visit(Word::Small(2 + 2 * location + (level & 1)));
                let location = &code.locations[location as usize];
                visit.slots(&words[frame::FIRST_LOCAL as usize..], &location.live_values, &location.live_addresses);
                at = words[frame::CALLER as usize] as usize;
            }
            visit.visit(Word::Small(0));
        }
    }
    false
}

trait Visitor {
    fn visit(&mut self, word: Word);

    #[inline(always)]
    fn slots(&mut self, words: &[u64], values: &[u32], addresses: &[u32]) {
        for &slot in values {
            self.visit(Word::Value(words[slot as usize]));
        }
        for &slot in addresses {
            self.visit(Word::Address(words[slot as usize] as Address));
        }
    }
}

impl<F: FnMut(Word)> Visitor for F {
    fn visit(&mut self, word: Word) {
        self(word);
    }
}

impl Visitor for Writer<'_> {
    #[inline(always)]
    fn visit(&mut self, word: Word) {
        let unit = match word {
            Word::Small(unit) => unit,
            Word::Address(object) => self.number(object),
            Word::Value(value) if value as i32 as u64 == value && value as i32 != WIDE => value as u32,
            Word::Value(value) => {
                self.push(WIDE as u32);
                self.push((value >> 32) as u32);
                value as u32
            }
        };
        self.push(unit);
    }
}

impl Writer<'_> {
    #[inline(always)]
    fn push(&mut self, unit: u32) {
        if let Some(place) = self.units.get_mut(self.length) {
            *place = unit;
        }
        self.length += 1;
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
}

impl Encoder {
    pub fn new(Plan { code, .. }: &Plan) -> Encoder {
        let globals = |are_addresses: bool| {
            let counted = (FIRST_GLOBAL..).zip(&code.globals).filter(|(_, global)| !global.is_transient);
            counted.filter(|(_, global)| code.types.is_address(global.ty) == are_addresses).map(|(at, _)| at).collect()
        };
        Encoder { values: globals(false), addresses: [globals(true), vec![EXCLUSIVE]].concat(), ..Encoder::default() }
    }

    pub fn encode(&mut self, machine: &Machine) -> &[u32] {
        self.write_state(machine);
        if self.length > self.units.len() {
            self.units.resize(2 * self.length, 0);
            self.write_state(machine);
        }
        &self.units[..self.length]
    }

    /// Those of the state that was encoded last.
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
        writer.slots(&memory.words, values, addresses);
        if !is_symmetric {
            writer.push(memory.slots().len() as u32);
            memory.slots().iter().for_each(|&thread| writer.visit(Word::Address(thread as Address)));
        }
        (self.length, self.written) = (writer.length, 0);
        self.write_numbered(machine);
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

    /// Numbers and writes them, in rounds that each begin with their count. Addresses never decide the order.
    fn number_members(&mut self, machine: &Machine) {
        let mut members = std::mem::take(&mut self.members);
        loop {
            members.retain(|&(_, member)| self.numbers[member as usize] == 0);
            let count = match members.len() {
                count @ 0..=1 => count,
                _ => self.sort(machine, &mut members),
            };
            self.write(|writer| {
                let before = writer.numbered.len();
                members.drain(..count).for_each(|(_, member)| _ = writer.number(member));
                writer.push((writer.numbered.len() - before) as u32);
            });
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
            Word::Small(unit) => unit.into(),
            Word::Value(value) => value,
            Word::Address(other) => self.look(machine, other, levels - 1),
        };
        if contents(machine, object, &mut |word| look = mix(look, look_of(word))) {
            for &cell in machine.memory.cells(object) {
                look = look.wrapping_add(mix(cell[0], look_of(cell_word(cell))));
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
        let is_unordered = contents(machine, object, &mut |word| {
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
