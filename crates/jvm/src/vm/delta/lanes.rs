//! Sets of lanes, and registers that hold one value for all of them or a value for each.

use std::cell::Cell;

/// One of the states that run together. They are numbered from 1.
pub type Lane = u8;

pub const MAX_LANES: usize = Lane::MAX as usize;
/// Stands for all lanes at once.
pub const EVERY: Lane = 0;

#[derive(Clone)]
pub struct Lanes {
    count: u8,
    ids: [Lane; 256],
}

impl Lanes {
    pub const NONE: Lanes = Lanes { count: 0, ids: [0; 256] };

    pub fn first(count: usize) -> Lanes {
        Lanes { count: count as u8, ids: std::array::from_fn(|index| (index + 1) as Lane) }
    }

    #[inline]
    pub fn as_slice(&self) -> &[Lane] {
        &self.ids[..usize::from(self.count)]
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline]
    pub fn append(&mut self, other: &Lanes) {
        self.ids[usize::from(self.count)..][..usize::from(other.count)].copy_from_slice(other.as_slice());
        self.count += other.count;
    }

    /// Moves the lanes that pass the test to `others`, which loses its own.
    #[inline(always)]
    pub fn split(&mut self, others: &mut Lanes, mut test: impl FnMut(Lane) -> bool) {
        let (mut kept, mut moved) = (0_u8, 0_u8);
        for index in 0..self.count {
            let lane = self.ids[usize::from(index)];
            let moves = test(lane);
            // No branch, since it could not be predicted.
            (self.ids[usize::from(kept)], others.ids[usize::from(moved)]) = (lane, lane);
            (kept, moved) = (kept.wrapping_add(u8::from(!moves)), moved.wrapping_add(u8::from(moves)));
        }
        (self.count, others.count) = (kept, moved);
    }

    /// Like `split`, for a test that few lanes pass.
    #[inline(always)]
    pub fn weed(&mut self, others: &mut Lanes, mut test: impl FnMut(Lane) -> bool) {
        others.count = 0;
        for &lane in &self.ids[..usize::from(self.count)] {
            if test(lane) {
                std::hint::cold_path();
                others.ids[usize::from(others.count)] = lane;
                others.count += 1;
            }
        }
        if !others.is_empty() {
            self.remove(others);
        }
    }

    /// `others` are in the same order.
    fn remove(&mut self, others: &Lanes) {
        let (mut others, mut removed) = (others.as_slice().iter().peekable(), Lanes::NONE);
        self.split(&mut removed, |lane| others.next_if_eq(&&lane).is_some());
    }
}

/// A register. While its lanes agree, the value is in the place of [`EVERY`] alone.
#[derive(Clone)]
pub struct Column {
    mask: Cell<Lane>,
    words: [Cell<u64>; 256],
}

/// A register's content. A write to single lanes leaves what it gives for the others as it is.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    mask: Lane,
    words: &'a [Cell<u64>; 256],
}

impl Value<'_> {
    #[inline]
    pub fn is_same(self) -> bool {
        self.mask == EVERY
    }

    #[inline]
    pub fn at(self, lane: Lane) -> u64 {
        self.words[usize::from(lane & self.mask)].get()
    }
}

impl Default for Column {
    fn default() -> Column {
        Column { mask: Cell::new(EVERY), words: [const { Cell::new(0) }; 256] }
    }
}

impl Column {
    #[inline]
    pub fn value(&self) -> Value<'_> {
        Value { mask: self.mask.get(), words: &self.words }
    }

    #[inline]
    pub fn set_same(&self, word: u64) {
        self.mask.set(EVERY);
        self.words[usize::from(EVERY)].set(word);
    }

    /// Counts only once [`Column::differ`] is called.
    #[inline]
    pub fn set(&self, lane: Lane, word: u64) {
        self.words[usize::from(lane)].set(word);
    }

    #[inline]
    pub fn differ(&self) {
        self.mask.set(Lane::MAX);
    }

    /// Gives each lane a copy of a common value.
    #[inline]
    pub fn spread(&self) {
        if self.value().is_same() {
            let word = self.words[usize::from(EVERY)].get();
            self.words.iter().for_each(|cell| cell.set(word));
            self.differ();
        }
    }

    /// Sets the first lanes, to one value if they agree.
    #[inline]
    pub fn fill(&self, words: impl Iterator<Item = u64>) {
        let mut differences = 0;
        for (cell, word) in self.words[1..].iter().zip(words) {
            cell.set(word);
            differences |= word ^ self.words[1].get();
        }
        if differences == 0 { self.set_same(self.words[1].get()) } else { self.differ() }
    }
}
