//! A set of fingerprints that any number of workers fill at once.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::{Mutex, MutexGuard};

use crate::state::Fingerprint;

/// Enough that 64 workers rarely meet.
const SHARDS: u64 = 1 << 10;

type Set = HashSet<Fingerprint, BuildHasherDefault<LowBits>>;

pub struct Table(Box<[Shard]>);

/// One to a cache line.
#[derive(Default)]
#[repr(align(64))]
struct Shard(Mutex<Set>);

/// A fingerprint is a hash already.
#[derive(Default)]
struct LowBits(u64);

impl Hasher for LowBits {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, _: &[u8]) {
        unreachable!("only fingerprints are hashed");
    }

    fn write_u128(&mut self, fingerprint: u128) {
        self.0 = fingerprint as u64;
    }
}

impl Default for Table {
    fn default() -> Table {
        Table((0..SHARDS).map(|_| Shard::default()).collect())
    }
}

impl Table {
    /// The shards' shares span a factor of two. So they double one after another, and memory grows smoothly.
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
        self.shard(state).insert(state)
    }

    #[inline]
    pub fn contains(&self, state: Fingerprint) -> bool {
        self.shard(state).contains(&state)
    }
}
