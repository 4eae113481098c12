//! A set of fingerprints that any number of workers fill at once.

use std::sync::{Mutex, MutexGuard};

use crate::Fingerprint;

/// Enough that 64 workers rarely meet.
const SHARDS: u64 = 1 << 10;

pub struct Table(Box<[Shard]>);

/// One to a cache line.
#[derive(Default)]
#[repr(align(64))]
struct Shard(Mutex<Set>);

/// Open addressing with the keys in place: a look-up costs one cache miss, where `HashSet` has two.
#[derive(Default)]
struct Set {
    slots: Vec<Fingerprint>,
    count: usize,
}

impl Set {
    const EMPTY: Fingerprint = 0;

    /// The slot that holds the key, or would. There is always an empty one.
    #[inline]
    fn find(&self, key: Fingerprint) -> usize {
        // This keeps the keys nearly in order, so growing reads and writes memory in sequence.
        let mut at = ((u128::from(key as u64) * self.slots.len() as u128) >> 64) as usize;
        while self.slots[at] != key && self.slots[at] != Set::EMPTY {
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        at
    }

    #[inline]
    fn insert(&mut self, key: Fingerprint) -> bool {
        if 5 * self.count >= 4 * self.slots.len() {
            self.grow();
        }
        let at = self.find(key);
        let is_new = self.slots[at] == Set::EMPTY;
        self.slots[at] = key;
        self.count += usize::from(is_new);
        is_new
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![Set::EMPTY; (self.slots.len() * 3 / 2).max(8)];
        for key in std::mem::replace(&mut self.slots, larger).into_iter().filter(|&key| key != Set::EMPTY) {
            let at = self.find(key);
            self.slots[at] = key;
        }
    }
}

/// One fingerprint has to share another's key, since it marks the empty slots.
#[inline]
fn key(state: Fingerprint) -> Fingerprint {
    state.max(Set::EMPTY + 1)
}

impl Default for Table {
    fn default() -> Table {
        Table((0..SHARDS).map(|_| Shard::default()).collect())
    }
}

impl Table {
    /// The shards' shares span a factor of two. So they grow one after another, and memory grows smoothly.
    #[inline]
    fn shard(&self, state: Fingerprint) -> MutexGuard<'_, Set> {
        const ONE: u64 = 1 << 24;
        let uniform = (state >> 104) as u64;
        let index = uniform * (4 * ONE - uniform) / 3 * SHARDS / (ONE * ONE);
        self.0[index as usize].0.lock().expect("nothing panics while it holds a shard")
    }

    /// Whether the state is new.
    #[inline]
    pub fn insert(&self, state: Fingerprint) -> bool {
        self.shard(state).insert(key(state))
    }

    #[inline]
    pub fn contains(&self, state: Fingerprint) -> bool {
        let set = self.shard(state);
        set.count > 0 && set.slots[set.find(key(state))] != Set::EMPTY
    }
}
