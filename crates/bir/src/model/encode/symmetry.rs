//! Puts threads, and the elements of a set, in an order that depends only on what they look like.

use super::Encoder;
use super::contents::{Word, cell_word, contents};
use crate::model::machine::memory::ADDRESS_CELL;
use crate::model::machine::{Address, Machine};

/// How many levels, and how many objects in all, make up what a member looks like.
const LEVELS: u32 = 4;
const OBJECTS_IN_LOOK: u32 = 200;
/// Up to this many members that look alike are numbered one by one, since each number may tell the others apart.
const MAX_TIED: usize = 8;

fn mix(a: u64, b: u64) -> u64 {
    (a.rotate_left(23) ^ b).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(31)
}

impl Encoder {
    /// Numbers and writes them, in rounds that each begin with their count. Addresses never decide the order.
    pub(super) fn number_members(&mut self, machine: &Machine) {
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
        self.colours.clear();
        let lead_further = self.sort_by_looks(machine, members);
        if first_tie(members).is_none() || !lead_further && self.deferred.is_empty() {
            return members.len();
        }
        let holders = self.deferred.iter().map(|&holder| (self.numbers[holder as usize].into(), holder));
        for (look, object) in holders.chain(members.iter().copied()).collect::<Vec<_>>() {
            self.budget = OBJECTS_IN_LOOK.saturating_add(machine.memory.length(object));
            self.colour(machine, object, look, LEVELS);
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
        let mut look = self.colours.get(&object).copied().unwrap_or(0);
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

    fn colour(&mut self, machine: &Machine, object: Address, colour: u64, levels: u32) {
        let mut position = 0;
        let mut pass_on = |other: Address, position: u64| {
            if other != 0 && self.numbers[other as usize] == 0 && levels > 0 && self.budget > 0 {
                self.budget -= 1;
                let known = self.colours.entry(other).or_default();
                *known = known.wrapping_add(mix(colour, position));
                self.colour(machine, other, mix(colour, position), levels - 1);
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
