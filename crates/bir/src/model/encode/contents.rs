//! What counts of each object, and how it is written.

use crate::model::code::Location;
use crate::model::machine::memory::{ADDRESS_CELL, LOCK, ShapeKind, frame, thread};
use crate::model::machine::{Address, Machine};

/// In a header, above the type: the object's lock is held, its cells are unordered, or the thread waits or has a priority.
const FLAG: u32 = 1 << 31;
/// Comes before the two halves of a value that does not fit in one unit.
const WIDE: i32 = i32::MIN;

#[derive(Clone, Copy)]
pub enum Word {
    Small(u32),
    Value(u64),
    Address(Address),
}

/// The hot part of an encoder, on the stack.
pub struct Writer<'a> {
    /// What does not fit is only counted.
    pub units: &'a mut [u32],
    pub length: usize,
    pub numbers: &'a mut [u32],
    pub numbered: &'a mut Vec<Address>,
}

pub fn cell_word([ty, word]: [u64; 2]) -> Word {
    if ty == ADDRESS_CELL { Word::Address(word as Address) } else { Word::Value(word) }
}

/// All of an object that counts, but for the cells of an unordered one, for which it gives true.
#[inline(always)]
pub fn contents(Machine { memory, plan, code, .. }: &Machine, object: Address, visit: &mut impl Visitor) -> bool {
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
                for word in &words[plan.first_element as usize..][..length as usize] {
                    if shape.kind == ShapeKind::Values {
                        visit.value(word)
                    } else {
                        visit.visit(Word::Address(*word as Address))
                    }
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
                let location = &code.locations[words[frame::PLACE as usize] as u32 as usize];
                visit.frame_values(words, location);
                visit.slots(&words[frame::FIRST_LOCAL as usize..], &[], &location.live_addresses);
                at = words[frame::CALLER as usize] as usize;
            }
            visit.visit(Word::Small(0));
        }
    }
    false
}

/// A frame's place and live values. They are padded, so that they take the same room at every location of a function.
#[inline(always)]
pub fn frame_values(words: &[u64], location: &Location, visit: &mut impl Visitor) {
    let place = words[frame::PLACE as usize];
    visit.visit(Word::Small(2 + 2 * place as u32 + (place >> 32) as u32 % 2));
    for slot in &location.live_values {
        visit.visit(Word::Value(words[(frame::FIRST_LOCAL + slot) as usize]));
    }
    (0..location.padding).for_each(|_| visit.visit(Word::Small(0)));
}

#[inline(always)]
pub fn is_narrow(value: u64) -> bool {
    value as i32 as u64 == value && value as i32 != WIDE
}

pub trait Visitor: Sized {
    fn visit(&mut self, word: Word);

    /// A word of the memory whose value has no bearing on the rest of the encoding.
    #[inline(always)]
    fn value(&mut self, word: &u64) {
        self.visit(Word::Value(*word));
    }

    #[inline(always)]
    fn frame_values(&mut self, words: &[u64], location: &Location) {
        frame_values(words, location, self);
    }

    /// The globals that count, and the threads if their slots do.
    #[inline(always)]
    fn roots(&mut self, Machine { memory, plan, .. }: &Machine, values: &[Address], addresses: &[Address]) {
        self.slots(&memory.words, values, addresses);
        if !plan.symmetric_threads {
            self.visit(Word::Small(memory.slots().len() as u32));
            memory.slots().iter().for_each(|&thread| self.visit(Word::Address(thread as Address)));
        }
    }

    #[inline(always)]
    fn slots(&mut self, words: &[u64], values: &[u32], addresses: &[u32]) {
        for &slot in values {
            self.value(&words[slot as usize]);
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
            Word::Value(value) if is_narrow(value) => value as u32,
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
    pub fn push(&mut self, unit: u32) {
        if let Some(place) = self.units.get_mut(self.length) {
            *place = unit;
        }
        self.length += 1;
    }

    #[inline(always)]
    pub fn number(&mut self, object: Address) -> u32 {
        let number = &mut self.numbers[object as usize];
        if *number == 0 && object != 0 {
            self.numbered.push(object);
            *number = self.numbered.len() as u32;
        }
        *number
    }
}
