//! A Java program's states, for workers in other processes.

use bogorvm_engine::limit::Limit;
use bogorvm_engine::passes::Subject;
use bogorvm_engine::search::System;
use bogorvm_engine::search::distributed::Portable;

use super::JavaSystem;
use crate::state::Codec;

impl Portable for JavaSystem {
    fn begin_sharing(&mut self) -> u128 {
        (self.codec, self.vm.shares_states) = (Some(Codec::new(self.vm.state())), true);
        self.knowledge.traced.clear();
        let mut facts = self.vm.facts.named(self.vm.linker);
        // The order in which features were met means nothing.
        facts.features.sort_by_key(|&feature| feature as u32);
        let facts = serde_json::to_vec(&facts).expect("facts are plain data");
        // The search's own VM has gained permanent objects that the others' may lack.
        self.prefix.base_digest() ^ self.fingerprint() ^ xxhash_rust::xxh3::xxh3_128(&facts)
    }

    fn encode(&mut self, bytes: &mut Vec<u8>) {
        self.knowledge.has_news |= self.vm.encode(self.codec.as_mut().expect("sharing has begun"), bytes);
    }

    fn decode(&mut self, bytes: &[u8]) -> Option<()> {
        self.rewind();
        self.vm.decode(self.codec.as_ref().expect("sharing has begun"), bytes)
    }

    fn limit_met(&self) -> Option<Limit> {
        self.knowledge.cut_short
    }

    fn resources(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        self.vm.linker.class_path().resource_names.filtered(is_wanted)
    }

    fn hash_of_resource(&self, name: &str) -> u64 {
        self.vm.linker.class_path().digest_of_resource(name)
    }

    fn forget_new_facts(&mut self) {
        (self.knowledge.next_facts, self.knowledge.has_learned) = (self.vm.facts.clone(), false);
    }

    fn learns_from<T>(&mut self, work: impl FnOnce(&mut JavaSystem) -> T) -> (T, bool) {
        let earlier = self.knowledge.surprises;
        (work(self), self.knowledge.surprises > earlier)
    }
}
