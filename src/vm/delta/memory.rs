//! The heaps of the lanes. Each has its own warm words and dynamic objects; the cold words are the base image's.

use super::lanes::{EVERY, Lane};
use crate::classfile::descriptor::Type;
use crate::program::{Class, Field, Shape, Variable};
use crate::reduction::Learned;
use crate::state::{Bits, Header, Heap, Layout, Ref};

/// Words that a lane may allocate in a step.
const ROOM: usize = 1 << 9;

pub struct Memory {
    words: Vec<u64>,
    /// Words from one lane's start to the next one's.
    stride: usize,
    /// Where a lane's objects start, after its warm words.
    warm: usize,
    base_end: u32,
    /// How many words each lane uses.
    used: [u32; 256],
}

/// What all lanes share.
#[derive(Clone, Copy)]
pub struct Lasting<'a> {
    /// At the base state.
    pub heap: &'a Heap,
    pub layout: &'a Layout,
    pub learned: &'a Learned,
}

impl Default for Memory {
    fn default() -> Memory {
        Memory { words: Vec::new(), stride: 0, warm: 0, base_end: 0, used: [0; 256] }
    }
}

impl Memory {
    /// Makes room for lanes whose objects take at most this many words.
    pub fn arrange(&mut self, lasting: Lasting, objects: usize) {
        (self.warm, self.base_end) = (lasting.layout.base_values.len(), lasting.heap.top());
        // An odd number of cache lines, so that the lanes' first words spread over the whole cache.
        self.stride = 8 * ((self.warm + objects + ROOM).div_ceil(8) | 1);
        self.words.resize(self.words.len().max(256 * self.stride), 0);
    }

    #[inline]
    pub fn load_lane(
        &mut self,
        lane: Lane,
        layout: &Layout,
        objects: &[u64],
        changes: impl Iterator<Item = (Ref, u32, u64)>,
    ) {
        let (warm, dynamic) = self.words[usize::from(lane) * self.stride..].split_at_mut(self.warm);
        warm.copy_from_slice(&layout.base_values);
        changes.for_each(|(_, at, value)| warm[layout.place(at).expect("a word that has changed is warm")] = value);
        dynamic[..objects.len()].copy_from_slice(objects);
        self.used[usize::from(lane)] = (self.warm + objects.len()) as u32;
    }

    /// The lane's warm words and its objects.
    #[inline]
    pub fn of(&self, lane: Lane) -> [&[u64]; 2] {
        let words = &self.words[usize::from(lane) * self.stride..][..self.used[usize::from(lane)] as usize];
        words.split_at(self.warm).into()
    }

    /// Where each lane has its own copy of a word. None if the word is cold.
    #[inline(always)]
    fn place(&self, lasting: Lasting, at: u32) -> Option<usize> {
        at.checked_sub(self.base_end).map_or_else(|| lasting.layout.place(at), |above| Some(self.warm + above as usize))
    }

    #[inline(always)]
    fn own(&mut self, lane: Lane, place: usize) -> &mut u64 {
        &mut self.words[usize::from(lane) * self.stride + place]
    }

    /// None for null, and for [`EVERY`] if the lanes may disagree.
    #[inline(always)]
    pub fn load(&mut self, lasting: Lasting, lane: Lane, object: u64, offset: u32) -> Option<u64> {
        let object = Some(Ref::of(object)).filter(|object| !object.is_null())?;
        match self.place(lasting, object.0 + offset) {
            Some(place) => (lane != EVERY).then(|| *self.own(lane, place)),
            None => Some(lasting.heap.load(object, offset)),
        }
    }

    #[inline(always)]
    pub fn header(&mut self, lasting: Lasting, lane: Lane, object: u64) -> Option<Header> {
        match (object as u32).checked_sub(self.base_end) {
            Some(above) => (lane != EVERY).then(|| Header(*self.own(lane, self.warm + above as usize))),
            None => (object != 0).then(|| lasting.heap.header(Ref::of(object))),
        }
    }

    #[inline(always)]
    pub fn class(&mut self, lasting: Lasting, lane: Lane, object: u64) -> Option<&'static Class> {
        self.header(lasting, lane, object).map(|header| lasting.heap.class_in(header))
    }

    /// None if the write is not one for lanes. It has then had no effect.
    #[inline(always)]
    pub fn store(&mut self, lasting: Lasting, lane: Lane, object: u64, field: &Field, value: u64) -> Option<()> {
        *self.prepare_write(lasting, lane, (object, field.offset, field.variable), (field.value, value))? = value;
        Some(())
    }

    #[inline(always)]
    pub fn store_element(&mut self, lasting: Lasting, lane: Lane, wanted: Type, operands: [u64; 3]) -> Option<()> {
        let [array, index, value] = operands;
        let header = self.header(lasting, lane, array)?;
        let Shape::Array { element, component, elements } = lasting.heap.class_in(header).shape else { return None };
        let fits = element.is_stored_as(wanted)
            && (index as u32) < header.length()
            && (element != Type::Reference || value == 0 || self.class(lasting, lane, value)?.is_subtype_of(component));
        let bits = fits.then(|| Bits::element(element, index as u32))?;
        let word = self.prepare_write(lasting, lane, (array, bits.word, elements), (element, value))?;
        *word = bits.write(*word, if element == Type::Boolean { value & 1 } else { value });
        Some(())
    }

    /// The word that a write of `value` is about to change. None if there is something to learn from the write.
    #[inline(always)]
    fn prepare_write(
        &mut self,
        lasting: Lasting,
        lane: Lane,
        (object, offset, variable): (u64, u32, Variable),
        (kind, value): (Type, u64),
    ) -> Option<&mut u64> {
        let (header, place) = (self.header(lasting, lane, object)?, self.place(lasting, object as u32 + offset)?);
        if header.has(Heap::SHARED) {
            if header.has(Heap::IMMUTABLE) || !lasting.learned.is_written(variable) {
                return None;
            } else if kind == Type::Reference {
                self.publish(lasting.heap, lane, value, 0);
            }
        }
        Some(self.own(lane, place))
    }

    /// The recursion is no deeper than a lane's objects are many.
    fn publish(&mut self, heap: &Heap, lane: Lane, object: u64, flags: u64) {
        let Some(above) = (object as u32).checked_sub(self.base_end) else { return };
        let start = self.warm + above as usize;
        let header = Header(*self.own(lane, start));
        if !header.has(Heap::SHARED) {
            *self.own(lane, start) |= Heap::SHARED | flags;
            let class = heap.class_in(header);
            for offset in header.references(class) {
                let child = *self.own(lane, start + offset as usize);
                self.publish(heap, lane, child, Heap::flags_of_parts(class));
            }
        }
    }

    /// None if the lane is out of room.
    #[inline]
    pub fn allocate(&mut self, lane: Lane, class: &Class, length: u32) -> Option<u64> {
        let start = self.used[usize::from(lane)] as usize;
        let end = Some(start + Heap::words_for(class, length) as usize).filter(|&end| end <= self.stride)?;
        let object = &mut self.words[usize::from(lane) * self.stride..][start..end];
        object.fill(0);
        object[0] = Header::new(class, length).0;
        self.used[usize::from(lane)] = end as u32;
        Some(u64::from(self.base_end) + (start - self.warm) as u64)
    }
}
