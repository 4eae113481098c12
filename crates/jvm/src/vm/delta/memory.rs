//! The heaps of the lanes. Each has its own warm words and dynamic objects; the cold words are the base image's.

use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::program::{Class, Field, Shape, Variable};

use super::lanes::{EVERY, Lane};
use crate::facts::Facts;
use crate::state::{Bits, Header, Heap, Layout, Ref};
use crate::vm::access::needs_no_gate;

/// Words that a lane may allocate in a step.
const ROOM: usize = 1 << 9;

pub struct Memory<'a> {
    /// At the base state.
    pub heap: &'a Heap,
    layout: &'a Layout,
    facts: &'a Facts,
    /// For each lane: how many of these words it uses, its warm words, its objects.
    words: &'a mut [u64],
    /// Words from one lane's start to the next one's.
    stride: usize,
    /// Where a lane's objects start.
    objects: usize,
    base_end: u32,
}

impl<'a> Memory<'a> {
    /// For lanes whose objects take at most `size` words.
    pub fn new(heap: &'a Heap, layout: &'a Layout, facts: &'a Facts, words: &'a mut Vec<u64>, size: usize) -> Self {
        let objects = 1 + layout.base_values.len();
        // An odd number of cache lines, so that the lanes' first words spread over the whole cache.
        let stride = 8 * ((objects + size + ROOM).div_ceil(8) | 1);
        words.resize(words.len().max(256 * stride), 0);
        Memory { heap, layout, facts, words, stride, objects, base_end: heap.top() }
    }

    /// A loop keeps a local copy in the machine's registers.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Memory<'_> {
        Memory { words: self.words, ..*self }
    }

    #[inline]
    pub fn load_lane(&mut self, lane: Lane, objects: &[u64], changes: impl Iterator<Item = (Ref, u32, u64)>) {
        *self.own(lane, 0) = (self.objects + objects.len()) as u64;
        let (warm, dynamic) = self.words[usize::from(lane) * self.stride + 1..].split_at_mut(self.objects - 1);
        warm.copy_from_slice(&self.layout.base_values);
        changes.for_each(|(_, at, value)| warm[self.layout.place(at).expect("a changed word is warm")] = value);
        dynamic[..objects.len()].copy_from_slice(objects);
    }

    /// The lane's warm words and its objects.
    #[inline]
    pub fn of(&self, lane: Lane) -> [&[u64]; 2] {
        let words = &self.words[usize::from(lane) * self.stride..];
        [&words[1..self.objects], &words[self.objects..words[0] as usize]]
    }

    /// Where each lane has its own copy of a word. None if the word is cold.
    #[inline(always)]
    fn place(&self, at: u32) -> Option<usize> {
        match at.checked_sub(self.base_end) {
            Some(above) => Some(self.objects + above as usize),
            None => self.layout.place(at).map(|place| place + 1),
        }
    }

    #[inline(always)]
    fn own(&mut self, lane: Lane, place: usize) -> &mut u64 {
        &mut self.words[usize::from(lane) * self.stride + place]
    }

    /// None for null, and for [`EVERY`] if the lanes may disagree.
    #[inline(always)]
    pub fn load(&mut self, lane: Lane, object: u64, offset: u32) -> Option<u64> {
        let object = Some(Ref::of(object)).filter(|object| !object.is_null())?;
        match self.place(object.0 + offset) {
            Some(place) => (lane != EVERY).then(|| *self.own(lane, place)),
            None => Some(self.heap.load(object, offset)),
        }
    }

    #[inline(always)]
    pub fn header(&mut self, lane: Lane, object: u64) -> Option<Header> {
        match (object as u32).checked_sub(self.base_end) {
            Some(above) => (lane != EVERY).then(|| Header(*self.own(lane, self.objects + above as usize))),
            None => (object != 0).then(|| self.heap.header(Ref::of(object))),
        }
    }

    #[inline(always)]
    pub fn class(&mut self, lane: Lane, object: u64) -> Option<&'static Class> {
        self.header(lane, object).map(|header| self.heap.class_in(header))
    }

    /// `fitting` remembers a class whose elements are as wanted.
    #[inline(always)]
    pub fn load_element(
        &mut self,
        lane: Lane,
        wanted: Type,
        [array, index]: [u64; 2],
        fitting: &mut u32,
    ) -> Option<u64> {
        let header = self.header(lane, array).filter(|header| (index as u32) < header.length())?;
        if header.class_id() != *fitting {
            let Shape::Array { element, .. } = self.heap.class_in(header).shape else { return None };
            *fitting = element.is_stored_as(wanted).then_some(header.class_id())?;
        }
        let bits = Bits::element(wanted, index as u32);
        Some(bits.read_as(wanted, self.load(lane, array, bits.word)?))
    }

    /// None if the write is not one for lanes. It has then had no effect.
    #[inline(always)]
    pub fn store(&mut self, lane: Lane, object: u64, field: &Field, value: u64) -> Option<()> {
        *self.prepare_write(lane, (object, field.offset, field.variable), (field.value, value))? = value;
        Some(())
    }

    #[inline(always)]
    pub fn store_element(&mut self, lane: Lane, wanted: Type, [array, index, value]: [u64; 3]) -> Option<()> {
        let header = self.header(lane, array).filter(|header| (index as u32) < header.length())?;
        let Shape::Array { element, component, elements } = self.heap.class_in(header).shape else { return None };
        let fits = element.is_stored_as(wanted)
            && (wanted != Type::Reference || value == 0 || self.class(lane, value)?.is_subtype_of(component));
        let bits = fits.then_some(Bits::element(wanted, index as u32))?;
        let word = self.prepare_write(lane, (array, bits.word, elements), (wanted, value))?;
        *word = bits.write(*word, if element == Type::Boolean { value & 1 } else { value });
        Some(())
    }

    /// The word that a write of `value` is about to change. None if there is something to learn from the write.
    #[inline(always)]
    fn prepare_write(
        &mut self,
        lane: Lane,
        (object, offset, variable): (u64, u32, Variable),
        (kind, value): (Type, u64),
    ) -> Option<&mut u64> {
        let (header, place) = (self.header(lane, object)?, self.place(object as u32 + offset)?);
        if !needs_no_gate(|| header, variable, true, true, self.facts) {
            return None;
        } else if header.has(Heap::SHARED)
            && kind == Type::Reference
            && self.header(lane, value).is_some_and(|it| !it.has(Heap::SHARED))
        {
            self.reborrow().publish(lane, value, 0);
        }
        Some(self.own(lane, place))
    }

    /// The recursion is no deeper than a lane's objects are many.
    fn publish(&mut self, lane: Lane, object: u64, flags: u64) {
        let Some(header) = self.header(lane, object).filter(|header| !header.has(Heap::SHARED)) else { return };
        let (start, class) = (self.objects + (object as u32 - self.base_end) as usize, self.heap.class_in(header));
        *self.own(lane, start) |= Heap::SHARED | flags;
        for offset in header.references(class) {
            let child = *self.own(lane, start + offset as usize);
            self.publish(lane, child, Heap::flags_of_parts(class));
        }
    }

    /// None if the lane is out of room.
    #[inline(always)]
    pub fn allocate(&mut self, lane: Lane, class: &Class, length: u32) -> Option<u64> {
        let start = *self.own(lane, 0) as usize;
        let end = Some(start + Heap::words_for(class, length) as usize).filter(|&end| end <= self.stride)?;
        let words = &mut self.words[usize::from(lane) * self.stride..];
        words[start..end].fill(0);
        (words[0], words[start]) = (end as u64, Header::new(class, length).0);
        Some(u64::from(self.base_end) + (start - self.objects) as u64)
    }
}
