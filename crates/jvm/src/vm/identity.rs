//! Identity hashes, chosen so that they do not tell equal states apart.
//!
//! A lasting object's hash follows from its name. A younger one gets the first of the asking thread's hashes that no
//! live object has, so a loop that hashes garbage comes back to the same state.

use bogorvm_engine::footprint::Resource;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::{Assumption, Vm};
use crate::state::Ref;

#[derive(Clone, Default)]
pub(super) struct TakenHashes {
    taken: FxHashSet<u32>,
    tried: u32,
}

/// Positive and never zero, as on HotSpot.
fn spread(seed: u64) -> u32 {
    (xxh3_64(&seed.to_le_bytes()) as u32 >> 1).max(1)
}

impl Vm {
    pub fn identity_hash(&mut self, object: Ref) -> u32 {
        self.findings.assumptions.insert_if(self.has_booted, Assumption::IdentityHashes);
        let heap = &self.state.heap;
        if let assigned @ 1.. = heap.identity_hash(object) {
            return assigned;
        } else if let Some(name) = heap.lasting_name(object) {
            return spread(name);
        }
        // The hash depends on who asks first, and on which objects the other threads keep alive.
        self.uses(Resource::Everything.change());
        self.tell_apart(self.thread().object);
        let hash = self.unused_hash();
        self.state.heap.set_identity_hash(object, hash);
        hash
    }

    fn unused_hash(&mut self) -> u32 {
        // Outside a search nothing is compared, and the step never starts afresh, so this is a plain counter there.
        let mut hashes = self.step.hashes.take().unwrap_or_else(|| match self.is_searching() {
            true => TakenHashes {
                taken: self.with_whole_state(|vm| vm.state.identity_hashes(vm.current)).into_iter().collect(),
                tried: 0,
            },
            false => TakenHashes::default(),
        });
        let series = if self.is_searching() { u64::from(self.thread().number) + 2 } else { 1 };
        let hash = loop {
            hashes.tried += 1;
            let hash = spread(series << 32 | u64::from(hashes.tried));
            if !hashes.taken.contains(&hash) {
                break hash;
            }
        };
        self.step.hashes = Some(hashes);
        hash
    }
}
