//! The canonical encoding of a state, and its hash.
//!
//! # Algorithm
//!
//! It has three parts: each thread's frames and private objects, the shared objects made since the base, and the words
//! in which reachable base objects differ from the base image. Threads come in the order of their Java ids, and only live
//! registers count. Objects are numbered in the order in which a walk from the roots finds them, so neither garbage nor
//! addresses count. Two runs that allocate the same two objects in opposite orders, for example, reach one state.
//!
//! # Invariants
//!
//! States with the same encoding have the same futures. A thread's part is hashed by itself and kept until the thread runs
//! again, which is right because no other thread can change a private object. No number that depends on the order of
//! loading enters it, so all processes agree.
//!
//! # Limits
//!
//! Only the 128-bit hash is stored, so a collision would hide a state. Anonymous threads come last, sorted by how they look,
//! and a tie between two that differ further on only costs a state. A checkpoint holds these hashes, so a change here needs a new format.

mod from_scratch;
mod graph;
mod histories;
mod portable;
mod private;
mod threads;

pub use bogorvm_engine::Fingerprint;
use bogorvm_frontend::program::HEADER_WORDS;
use graph::{Graph, Lasting};
pub use portable::Codec;
use private::Walk;
use rustc_hash::FxHashSet;
use threads::Terms;
use xxhash_rust::xxh3::xxh3_128;

use super::{Heap, Histories, Ref, State, ThreadId, Threads, World};

/// Tags that keep numbers apart from each other and from addresses.
const PRIVATE: u64 = 1 << 32;
const SHARED: u64 = 2 << 32;
const WORKER: u64 = 3 << 32;
const WORLD: u64 = 6 << 32;

#[derive(Clone, Default)]
pub(super) struct Encoder {
    words: Vec<u64>,
    /// The words for the rest of the last state, which few steps change, and their hash.
    last_world: (Vec<u64>, u128),
    terms: Terms,
    private: Walk,
    shared: Graph,
}

fn hash(words: &[u64]) -> u128 {
    xxh3_128(bytemuck::cast_slice(words))
}

/// Appends an object, with each reference replaced by what `name` gives.
#[inline(always)]
fn append_object(words: &mut Vec<u64>, heap: &Heap, object: Ref, mut name: impl FnMut(Ref) -> u64) {
    let (start, immutable) = (words.len(), u64::from(heap.has(object, Heap::IMMUTABLE)) << 31);
    words.extend([
        heap.class(object).key,
        u64::from(heap.length(object)) << 32 | immutable | u64::from(heap.identity_hash(object)),
    ]);
    words.extend_from_slice(&heap.words[(object.0 + HEADER_WORDS) as usize..(object.0 + heap.size(object)) as usize]);
    heap.references(object).for_each(|offset| {
        let word = &mut words[start + offset as usize];
        if *word != 0 {
            *word = name(Ref::of(*word));
        }
    });
}

impl State {
    pub fn fingerprint(&mut self) -> Fingerprint {
        if self.base.catch_up(&self.heap) {
            self.encoder.forget();
        }
        self.heap.note_writes();
        let fingerprint =
            self.encoder.state(&self.heap, &mut self.threads, &self.world, self.histories.now(), &self.base);
        self.heap.settle();
        fingerprint
    }

    /// Encodings leave out the histories and views of garbage, so they must not stay to make equal states differ.
    pub fn drop_histories_of_garbage(&mut self) {
        self.fingerprint();
        let histories = &self.histories.now().0;
        let of_views = histories.iter().flat_map(|it| &it.bounds).filter_map(|it| it.0.object());
        let objects = histories.iter().map(|it| it.object).chain(of_views);
        let garbage: FxHashSet<Ref> = objects.filter(|&it| !self.encoder.shared.has_found(&self.heap, it)).collect();
        if !garbage.is_empty() {
            let histories = self.histories.change();
            histories.drop_where(|history| garbage.contains(&history.object));
            histories.forget(|view| view.object().is_some_and(|object| garbage.contains(&object)));
        }
    }

    /// A hash of what only this thread can see. It is equal twice if the thread has made no progress of its own.
    pub fn private_digest(&mut self, thread: ThreadId) -> u128 {
        let (owner, stack) = self.threads.with_stack(thread);
        self.encoder.private.stack(&self.heap, stack, owner)
    }

    /// A hash that is equal for object graphs of the same shape and values, wherever and however shared they are.
    pub fn graph_digest(&mut self, root: Ref) -> u128 {
        self.encoder.private.graph(&self.heap, root)
    }

    /// The words of the objects made since the base that this thread could ever come across. An encoding may have to hash as many.
    pub fn reachable_words(&mut self, thread: ThreadId) -> u64 {
        self.reachable(thread)
            .into_iter()
            .filter(|it| it.0 >= self.heap.base_end)
            .map(|it| u64::from(self.heap.size(it)))
            .sum()
    }

    /// Its private objects, and the shared ones that a walk finds.
    fn reachable(&mut self, thread: ThreadId) -> Vec<Ref> {
        self.private_digest(thread);
        let mut objects = self.encoder.private.queue.found.clone();
        self.fingerprint();
        self.heap.begin_writing();
        objects.extend(self.encoder.shared.objects().filter(|object| !object.is_permanent()));
        objects
    }

    /// The identity hashes of the objects made since the base that this thread could ever come across.
    pub fn identity_hashes(&mut self, thread: ThreadId) -> Vec<u32> {
        let hashes = self.reachable(thread).into_iter().map(|object| self.heap.identity_hash(object));
        hashes.filter(|&hash| hash != 0).collect()
    }
}

impl Encoder {
    /// Drops what it remembers of the last state.
    pub fn forget(&mut self) {
        self.shared.forget();
    }

    #[inline]
    fn state(
        &mut self,
        heap: &Heap,
        threads: &mut Threads,
        world: &World,
        histories: &Histories,
        lasting: &impl Lasting,
    ) -> Fingerprint {
        let Encoder { words, last_world, terms, private, shared } = self;
        terms.prepare(heap, threads, private, shared);
        let World {
            clock,
            clock_was_read,
            stalled,
            ledger: _,
            unjoined,
            heuristic: _,
            counters: [ids, names],
            output_digest,
            shutting_down,
            exited,
        } = *world;
        let has_time_or_output = clock != 0 || stalled != 0 || output_digest != 0;
        words.clear();
        words.extend([
            WORLD
                | (terms.count() as u64) << 5
                | u64::from(world.has_unjoined()) << 4
                | u64::from(has_time_or_output) << 3
                | u64::from(clock_was_read) << 2
                | u64::from(shutting_down) << 1
                | u64::from(exited),
            u64::from(ids) << 32 | u64::from(names),
        ]);
        if has_time_or_output {
            words.extend([clock as u64, stalled as u64, output_digest as u64, (output_digest >> 64) as u64]);
        }
        if world.has_unjoined() {
            words.extend(unjoined.map(|(group, count)| u64::from(group) << 32 | u64::from(count)));
        }

        shared.begin(heap, lasting);
        shared.drain(heap, lasting);
        let of_threads = terms.sum(heap, threads, shared, lasting);
        let old_stores =
            if histories.is_empty() { 0 } else { histories::encode(histories, heap, threads, shared, lasting) };
        if !last_world.0.iter().eq(&*words) {
            last_world.0.clone_from(words);
            last_world.1 = hash(words);
        }
        last_world.1.wrapping_add(of_threads).wrapping_add(old_stores).wrapping_add(shared.finish())
    }
}
