//! An exact set of fingerprints that takes less room than they do.
//!
//! # Algorithm
//!
//! It is a hash table with linear probing whose keys stay sorted (Amble and Knuth, The Computer Journal 1974). A key's *home*
//! is the slot that its leading bits point to, and it lies there or a little further on. So a look-up costs one cache miss,
//! stays short in a table that is seven eighths full, and the table grows in place by one pass from its start to its end.
//!
//! Where a key lies also tells its first bytes, so those are not stored. In a table of 20 million slots, for example, the first
//! two bytes change only once in 300 slots, and no key lies half as far from its home. A slot then has 14 bytes, and the key is
//! the one number that ends in them and belongs near that slot.
//!
//! # Invariants
//!
//! No key lags behind its slot by more than `MAX_LAG`, so all 128 bits can be told. An insertion that would break this first
//! lays the table out again, with wider slots if need be. The last slot is empty.
//!
//! # Limits
//!
//! Keys that are not spread evenly are slow, and take all 16 bytes. So are keys that come in order, unless room is reserved for all.

use crate::Fingerprint;

const KEY_BYTES: usize = 16;
/// As a share of the keys that differ only in their stored bytes, of which 2⁶⁴ stands for all. Half would be ambiguous.
const MAX_LAG: i64 = 7 << 60;
/// Slots are narrowed only if keys could lie this much further from their homes than any does.
const SPARE_SLOTS: u64 = 16;
/// About how far keys get from their homes in a large table that is full.
const USUAL_FARTHEST: u64 = 64;
/// Tables with fewer homes between them are kept half empty, since speed counts for more than their memory.
const SMALL: usize = 1 << 20;

pub struct Fingerprints {
    bytes: Vec<u8>,
    layout: Layout,
    count: usize,
    /// The count at which it grows.
    capacity: usize,
    /// No key lies more slots than this beyond its home.
    farthest: u64,
    /// Its part of `SMALL`.
    small: usize,
}

#[derive(Clone, Copy)]
struct Layout {
    /// The slots after these take the keys that overflow.
    homes: usize,
    /// Bytes in a slot.
    width: usize,
}

/// The first and the last eight of a key's stored bytes, which may overlap. In an empty slot, and only there, `low` is zero.
#[derive(Clone, Copy, PartialEq)]
struct Slot {
    high: u64,
    low: u64,
}

impl Layout {
    #[inline]
    fn dropped_bits(self) -> u32 {
        8 * (KEY_BYTES - self.width) as u32
    }

    #[inline]
    fn home(self, key: Fingerprint) -> usize {
        (((key >> 64) * self.homes as u128) >> 64) as usize
    }

    /// How much the first 64 bits of keys grow from one home to the next.
    #[inline]
    fn stride(self) -> u64 {
        u64::MAX / self.homes as u64
    }

    #[inline]
    fn pack(self, key: Fingerprint) -> Slot {
        Slot { high: (key << self.dropped_bits() >> 64) as u64, low: key as u64 }
    }

    /// How far a key is behind those whose home is this slot, in the units of `Slot::high`.
    #[inline]
    fn lag(self, stride: u64, at: usize, slot: Slot) -> i64 {
        ((at as u64).wrapping_mul(stride) << self.dropped_bits()).wrapping_sub(slot.high) as i64
    }

    #[inline]
    fn unpack(self, stride: u64, at: usize, slot: Slot) -> Fingerprint {
        let (bits, lag) = (self.dropped_bits(), self.lag(stride, at, slot));
        // The bits that the shift drops belong to the key's second half.
        let first_half = (at as u64).wrapping_mul(stride).wrapping_add((lag.wrapping_neg() >> bits) as u64);
        u128::from(first_half) << 64 | u128::from(slot.low)
    }

    /// The slots by which a key may lie beyond its home.
    fn reach(self) -> u64 {
        if self.width == KEY_BYTES { u64::MAX } else { (MAX_LAG as u64 >> self.dropped_bits()) / self.stride() }
    }

    #[inline]
    fn read(self, bytes: &[u8], start: usize) -> Slot {
        let slot = &bytes[start..start + self.width];
        let half = |half: Option<&[u8; 8]>| u64::from_le_bytes(*half.expect("a slot has more than eight bytes"));
        Slot { high: half(slot.last_chunk()), low: half(slot.first_chunk()) }
    }

    #[inline]
    fn write(self, bytes: &mut [u8], start: usize, Slot { high, low }: Slot) {
        let slot = &mut bytes[start..start + self.width];
        slot[..8].copy_from_slice(&low.to_le_bytes());
        slot[self.width - 8..].copy_from_slice(&high.to_le_bytes());
    }
}

/// One fingerprint in 2⁶⁴ has to share its neighbour's key, since it would look like an empty slot.
#[inline]
fn key_of(state: Fingerprint) -> Fingerprint {
    state | u128::from(state as u64 == 0)
}

impl Default for Fingerprints {
    fn default() -> Fingerprints {
        Fingerprints::one_of(1)
    }
}

impl Fingerprints {
    /// One of so many, among which states are spread evenly.
    pub fn one_of(sets: usize) -> Fingerprints {
        let layout = Layout { homes: 1, width: KEY_BYTES };
        Fingerprints {
            bytes: vec![0; KEY_BYTES],
            layout,
            count: 0,
            capacity: 0,
            farthest: 0,
            small: (SMALL / sets).max(16),
        }
    }

    /// Call while it is empty.
    pub fn reserve(&mut self, count: u64) {
        assert_eq!(self.count, 0);
        self.farthest = USUAL_FARTHEST;
        while (self.capacity as u64) < count {
            self.set_layout(self.next_layout());
        }
        self.bytes = vec![0; (self.layout.homes + 1) * self.layout.width];
    }

    pub fn count(&self) -> u64 {
        self.count as u64
    }

    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }

    #[inline]
    fn slot(&self, at: usize) -> Slot {
        self.layout.read(&self.bytes, at * self.layout.width)
    }

    /// The slot that holds the key, or else where it belongs.
    #[inline]
    fn find(&self, key: Fingerprint) -> Result<usize, usize> {
        let (wanted, mut at) = (self.layout.pack(key), self.layout.home(key));
        // Stored bytes wrap round, but the keys near a slot span less than half of their range.
        let origin = if self.layout.width == KEY_BYTES { 0 } else { wanted.high ^ 1 << 63 };
        let rank = |slot: Slot| u128::from(slot.high.wrapping_sub(origin)) << 64 | u128::from(slot.low);
        loop {
            let slot = self.slot(at);
            if slot.low == 0 || rank(slot) >= rank(wanted) {
                return if slot == wanted { Ok(at) } else { Err(at) };
            }
            at += 1;
        }
    }

    #[inline]
    pub fn contains(&self, state: Fingerprint) -> bool {
        self.find(key_of(state)).is_ok()
    }

    /// Whether the state is new.
    #[inline]
    pub fn insert(&mut self, state: Fingerprint) -> bool {
        let key = key_of(state);
        self.find(key).map_err(|at| self.insert_at(at, key)).is_err()
    }

    fn insert_at(&mut self, at: usize, key: Fingerprint) {
        let (layout, stride) = (self.layout, self.layout.stride());
        let (mut end, mut moved, mut lag) = (at, layout.pack(key), 0);
        loop {
            lag = layout.lag(stride, end, moved).max(lag);
            moved = self.slot(end);
            if moved.low == 0 {
                break;
            }
            end += 1;
        }
        self.farthest = self.farthest.max((lag as u64 >> layout.dropped_bits()) / stride + 1);
        if self.count == self.capacity || lag > MAX_LAG && layout.width < KEY_BYTES {
            self.grow();
            self.insert(key);
            return;
        }
        let width = layout.width;
        if (end + 1) * width == self.bytes.len() {
            self.bytes.resize((end + 2) * width, 0);
        }
        self.bytes.copy_within(at * width..end * width, (at + 1) * width);
        layout.write(&mut self.bytes, at * width, layout.pack(key));
        self.count += 1;
    }

    pub fn iter(&self) -> impl Iterator<Item = Fingerprint> {
        let (layout, stride) = (self.layout, self.layout.stride());
        let slots = (0..self.bytes.len() / layout.width).map(|at| (at, self.slot(at)));
        slots.filter(|(_, slot)| slot.low != 0).map(move |(at, slot)| layout.unpack(stride, at, slot))
    }

    fn next_layout(&self) -> Layout {
        let old = self.layout;
        let homes = if old.homes < self.small { 2 * old.homes.max(8) } else { old.homes + old.homes / 8 };
        // More homes bring no key further from its own, but for rounding.
        let mut layouts = (KEY_BYTES - 2..=KEY_BYTES).map(|width| Layout { homes, width });
        layouts.find(|it| it.reach() >= self.farthest + SPARE_SLOTS).expect("whole keys fit anywhere")
    }

    #[cold]
    fn grow(&mut self) {
        let (old, new, slots) = (self.layout, self.next_layout(), self.bytes.len() / self.layout.width);
        // The old slots move to the end of the memory, far enough that writing the new ones never catches up with reading them.
        let new_bytes = (slots as u128 * new.homes as u128 / old.homes as u128) as usize * new.width;
        let shift = new_bytes.saturating_sub(self.bytes.len()) + (new.homes / old.homes + 4) * KEY_BYTES;
        self.bytes.resize(shift + slots * old.width, 0);
        self.bytes.copy_within(..slots * old.width, shift);
        self.bytes[..shift].fill(0);
        let (stride, mut free, mut farthest) = (old.stride(), 0, 0);
        for at in 0..slots {
            let slot = old.read(&self.bytes, shift + at * old.width);
            if slot.low != 0 {
                old.write(&mut self.bytes, shift + at * old.width, Slot { high: 0, low: 0 });
                let key = old.unpack(stride, at, slot);
                let to = new.home(key).max(free);
                new.write(&mut self.bytes, to * new.width, new.pack(key));
                (free, farthest) = (to + 1, farthest.max(to - new.home(key)));
            }
        }
        self.bytes.resize((new.homes.max(free) + 1) * new.width, 0);
        self.farthest = farthest as u64;
        self.set_layout(new);
    }

    fn set_layout(&mut self, layout: Layout) {
        self.layout = layout;
        self.capacity = if layout.homes < self.small { layout.homes / 2 } else { layout.homes / 8 * 7 };
    }
}
