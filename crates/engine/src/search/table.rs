//! A set of fingerprints that several workers fill at once.

use std::sync::{Mutex, MutexGuard};

use super::fingerprints::Fingerprints;
use crate::Fingerprint;

/// Enough that two workers rarely meet.
const SHARDS_FOR_WORKER: usize = 32;

/// The number of shards is a power of two.
pub struct Table(Box<[Shard]>);

/// One to a cache line.
#[repr(align(64))]
struct Shard(Mutex<Fingerprints>);

impl Shard {
    #[inline]
    fn lock(&self) -> MutexGuard<'_, Fingerprints> {
        self.0.lock().expect("nothing panics while it holds a shard")
    }
}

/// One worker's access to a table.
pub enum Handle<'a> {
    /// There is no other worker, so it keeps the lock.
    Sole(MutexGuard<'a, Fingerprints>),
    Shared(&'a Table),
    /// There is no table but this.
    Own(Fingerprints),
}

impl Table {
    pub fn new(workers: usize) -> Table {
        let shards = if workers == 1 { 1 } else { (SHARDS_FOR_WORKER * workers).next_power_of_two() };
        Table((0..shards).map(|_| Shard(Mutex::new(Fingerprints::one_of(shards)))).collect())
    }

    /// A table for one worker cannot be used otherwise while this lives.
    pub fn handle(&self) -> Handle<'_> {
        if let [only] = &*self.0 { Handle::Sole(only.lock()) } else { Handle::Shared(self) }
    }

    /// A shard goes by the last bits, since a set goes by the first.
    #[inline]
    fn shard(&self, state: Fingerprint) -> MutexGuard<'_, Fingerprints> {
        self.0[(state >> 1) as usize & (self.0.len() - 1)].lock()
    }

    /// Call while it is empty.
    pub fn reserve(&self, count: u64) {
        self.0.iter().for_each(|shard| shard.lock().reserve(count / self.0.len() as u64));
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|shard| shard.lock().count()).sum()
    }

    pub fn for_each(&self, mut visit: impl FnMut(Fingerprint)) {
        self.0.iter().for_each(|shard| shard.lock().iter().for_each(&mut visit));
    }
}

impl Handle<'_> {
    /// Whether the state is new.
    #[inline(always)]
    pub fn insert(&mut self, state: Fingerprint) -> bool {
        match self {
            Handle::Sole(set) => set.insert(state),
            Handle::Own(set) => set.insert(state),
            Handle::Shared(table) => table.shard(state).insert(state),
        }
    }

    #[inline]
    pub fn contains(&self, state: Fingerprint) -> bool {
        match self {
            Handle::Sole(set) => set.contains(state),
            Handle::Own(set) => set.contains(state),
            Handle::Shared(table) => table.shard(state).contains(state),
        }
    }
}
