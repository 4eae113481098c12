//! A Java program's states, for workers in other processes.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::JavaSystem;
use crate::limit::Limit;
use crate::passes::Subject;
use crate::search::System;
use crate::search::distributed::Portable;
use crate::state::Codec;
use crate::vm::Vm;

impl Portable for JavaSystem {
    fn begin_sharing(&mut self) -> u128 {
        (self.codec, self.vm.traced) = (Some(Codec::new(&self.vm.state)), Some(FxHashSet::default()));
        // The search's own VM has gained permanent objects that the others' may lack.
        let mut base = Vm::clone(&self.prefix);
        base.state.keeps_locals = false;
        base.freeze();
        let facts = serde_json::to_vec(&self.vm.learned.facts(self.vm.linker).sorted()).expect("facts are plain data");
        base.state.base_digest() ^ self.fingerprint() ^ xxhash_rust::xxh3::xxh3_128(&facts)
    }

    fn encode(&mut self, bytes: &mut Vec<u8>) {
        self.codec.as_mut().expect("sharing has begun").encode(&mut self.vm.state, bytes);
    }

    fn decode(&mut self, bytes: &[u8]) -> Option<()> {
        // That forgets whether modelled locks were used, which matters only in a pass where any use of one stops it.
        self.rewind();
        self.codec.as_ref().expect("sharing has begun").decode(&mut self.vm.state, bytes)
    }

    fn findings(&self) -> usize {
        let Vm { lessons, assumed, settings, traced, .. } = &self.vm;
        let of_test = settings.test.as_ref().map_or(0, |(_, endings)| endings.count());
        let listed = self.races.len() + self.outcomes.as_ref().map_or(0, BTreeSet::len);
        let names = self.codec.as_ref().map_or(0, Codec::vocabulary) + traced.as_ref().map_or(0, FxHashSet::len);
        lessons.count() + assumed.count() + of_test + listed + names
    }

    fn limit_met(&self) -> Option<Limit> {
        self.vm.cut_short
    }

    fn resources(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        self.vm.linker.class_path().resource_names.filtered(is_wanted)
    }

    fn hash_of_resource(&self, name: &str) -> u64 {
        self.vm.linker.class_path().digest_of_resource(name)
    }

    fn forget_lessons(&mut self) {
        self.vm.lessons = self.vm.learned.clone();
    }

    fn teaches<T>(&mut self, work: impl FnOnce(&mut JavaSystem) -> T) -> (T, bool) {
        let earlier = self.has_learned().then(|| std::mem::replace(&mut self.vm.lessons, self.vm.learned.clone()));
        let (result, has_taught) = (work(self), self.has_learned());
        if let Some(earlier) = earlier {
            let new = std::mem::replace(&mut self.vm.lessons, earlier);
            _ = has_taught.then(|| self.vm.lessons.add_all_of(&new));
        }
        (result, has_taught)
    }
}
