//! Most steps of most models change a few numbers and no reference. Then an earlier encoding needs only those put in.

use super::Encoder;
use super::contents::{Visitor, Word, Writer, contents, frame_values, is_narrow};
use crate::model::code::{Location, LocationId};
use crate::model::machine::memory::frame;
use crate::model::machine::{Address, Machine};

/// A map costs a second walk. Where maps have not paid, only one in this many states gets one.
const PATIENCE: u32 = 32;

#[derive(Default)]
pub struct Patcher {
    /// The encoding as of the memory's last `catch_up`, if it is mapped.
    pub units: Vec<u32>,
    is_mapped: bool,
    /// By address, and where those are that are not `Other`.
    roles: Vec<Role>,
    mapped: Vec<Address>,
    frames: Vec<Frame>,
    /// States in a row that could not be patched.
    misses: u32,
}

#[derive(Clone, Copy, Default)]
enum Role {
    /// A change here may change anything.
    #[default]
    Other,
    /// It is this unit.
    Value(u32),
    /// It is the place or a number of this frame.
    Frame(u32),
}

struct Frame {
    at: Address,
    units: std::ops::Range<usize>,
    /// Another will do if the same references are live there.
    location: LocationId,
}

struct Mapper<'a, 'm> {
    machine: &'a Machine<'m>,
    writer: Writer<'a>,
    patcher: &'a mut Patcher,
}

/// Overwrites a frame's units, as long as each value takes just one.
struct Narrow<'a> {
    units: std::slice::IterMut<'a, u32>,
    fits: bool,
}

impl Visitor for Narrow<'_> {
    #[inline(always)]
    fn visit(&mut self, word: Word) {
        match (self.units.next(), word) {
            (Some(unit), Word::Small(small)) => *unit = small,
            (Some(unit), Word::Value(value)) if is_narrow(value) => *unit = value as u32,
            _ => self.fits = false,
        }
    }
}

impl Patcher {
    /// Not at the first miss: that step often leads to a known state, and is undone at once.
    pub fn wants_map(&self) -> bool {
        self.misses % PATIENCE == 2
    }

    #[inline]
    pub fn patch(&mut self, machine: &Machine) -> bool {
        // Only if no reference has changed are the frames still where they were.
        let has_role = |at: Address| !matches!(self.roles.get(at as usize), None | Some(Role::Other));
        let mut fits = self.is_mapped && machine.memory.changed().all(has_role);
        if fits {
            fits = machine.memory.changed().all(|at| self.patch_word(machine, at));
            self.is_mapped = fits;
        }
        self.misses = if fits { 0 } else { self.misses.wrapping_add(1) };
        fits
    }

    #[inline(always)]
    fn patch_word(&mut self, Machine { memory, code, .. }: &Machine, at: Address) -> bool {
        match self.roles[at as usize] {
            Role::Value(unit) => {
                self.units[unit as usize] = memory.get(at) as u32;
                is_narrow(memory.get(at))
            }
            Role::Frame(index) => {
                let Frame { at, units: block, location: old } = &self.frames[index as usize];
                let location = &code.locations[memory.location(*at) as usize];
                let mut narrow = Narrow { units: self.units[block.clone()].iter_mut(), fits: true };
                frame_values(&memory.words[*at as usize..], location, &mut narrow);
                narrow.fits
                    && narrow.units.len() == 0
                    && location.live_addresses.iter().eq(&code.locations[*old as usize].live_addresses)
            }
            Role::Other => false,
        }
    }

    fn assign(&mut self, at: Address, role: Role) {
        self.roles[at as usize] = role;
        self.mapped.push(at);
    }
}

impl Encoder {
    /// Walks the state that has just been encoded once more, to see which word went where.
    pub(super) fn map(&mut self, machine: &Machine) {
        let Encoder { units, length, numbers, numbered, values, addresses, patcher, .. } = self;
        patcher.mapped.drain(..).for_each(|at| patcher.roles[at as usize] = Role::Other);
        patcher.roles.resize(patcher.roles.len().max(machine.memory.words.len()), Role::Other);
        patcher.frames.clear();
        units[..*length].clone_into(&mut patcher.units);
        patcher.is_mapped = true;
        let mut mapper = Mapper {
            machine,
            writer: Writer { units: &mut [], length: 0, numbers, numbered: &mut Vec::new() },
            patcher,
        };
        mapper.roots(machine, values, addresses);
        numbered.iter().for_each(|&object| _ = contents(machine, object, &mut mapper));
    }
}

impl Mapper<'_, '_> {
    fn address(&self, word: &u64) -> Address {
        self.machine.memory.words.element_offset(word).expect("it is a word of the memory") as Address
    }
}

impl Visitor for Mapper<'_, '_> {
    fn visit(&mut self, word: Word) {
        self.writer.visit(word);
    }

    fn value(&mut self, word: &u64) {
        if is_narrow(*word) {
            self.patcher.assign(self.address(word), Role::Value(self.writer.length as u32));
        }
        self.writer.value(word);
    }

    fn frame_values(&mut self, words: &[u64], location: &Location) {
        let (at, first, code) = (self.address(&words[0]), self.writer.length, self.machine.code);
        self.writer.frame_values(words, location);
        let locals = (frame::FIRST_LOCAL..).zip(&code.functions[location.function].locals);
        let numbers = locals.filter(|(_, local)| !code.types.is_address(local.ty)).map(|(offset, _)| offset);
        let role = Role::Frame(self.patcher.frames.len() as u32);
        numbers.chain([frame::PLACE]).for_each(|offset| self.patcher.assign(at + offset, role));
        self.patcher.frames.push(Frame {
            at,
            units: first..self.writer.length,
            location: self.machine.memory.location(at),
        });
    }
}
