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

pub use bogorvm_engine::Fingerprint;
use bogorvm_frontend::program::HEADER_WORDS;
use graph::{Graph, Lasting};
pub use portable::Codec;
use private::{Walk, own_objects};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::{Awoken, Demand, Heap, Histories, Ref, State, Stopwatch, Thread, ThreadId, Threads, Timer, Wait, World};

/// Tags that keep numbers apart from each other and from addresses.
const PRIVATE: u64 = 1 << 32;
const SHARED: u64 = 2 << 32;
const WORKER: u64 = 3 << 32;

#[derive(Clone, Default)]
pub(super) struct Encoder {
    words: Vec<u64>,
    order: Vec<ThreadId>,
    /// The anonymous threads, each after the key by which it is sorted.
    anonymous: Vec<(u128, u64, ThreadId)>,
    private: Walk,
    shared: Graph,
}

fn encode_wait(Wait { demand, place, interruptible, refused, awoken }: Wait) -> [u64; 2] {
    let demand = match demand {
        Demand::Lock => 0,
        Demand::WriteLock => 1,
        Demand::ReadLock => 2,
        Demand::OpenLatch => 3,
        Demand::Call(_) => 5,
        Demand::Permits(count) => u64::from(count as u32) << 32 | 4,
    };
    let awoken: i64 = match awoken {
        None => -1,
        Some(Awoken::TimedOut) => -2,
        Some(Awoken::Interrupted) => -3,
        Some(Awoken::Signalled(left)) => left.unwrap_or(-4),
    };
    [demand | u64::from(place) << 16 | u64::from(refused) << 9 | u64::from(interruptible) << 8, awoken as u64]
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

#[inline]
fn append_thread(words: &mut Vec<u64>, thread: &Thread, on: u64) {
    let Thread {
        object: _,
        number,
        status,
        on: _,
        timer,
        due: _,
        wait,
        laps,
        stopwatch,
        atomic,
        daemon,
        permit,
        doubts_permit,
        mark,
        group,
    } = *thread;
    let left = if let Timer::Left(left) = timer { Some(left as u64) } else { None };
    let (has_wait, has_stopwatch) = (wait != Wait::default(), stopwatch != Stopwatch::default());
    words.push(
        u64::from(if group == 0 { number } else { group }) << 32
            | u64::from(atomic) << 24
            | u64::from(laps) << 20
            | u64::from(has_stopwatch) << 18
            | u64::from(on != 0) << 17
            | u64::from(has_wait) << 16
            | (status as u64) << 8
            | u64::from(group != 0) << 5
            | u64::from(mark != 0) << 4
            | u64::from(doubts_permit) << 3
            | u64::from(left.is_some()) << 2
            | u64::from(daemon) << 1
            | u64::from(permit),
    );
    if let Some(left) = left {
        words.push(left);
    }
    if mark != 0 {
        words.push(mark.into());
    }
    if on != 0 {
        words.push(on);
    }
    if has_wait {
        words.extend(encode_wait(wait));
    }
    if has_stopwatch {
        words.extend([stopwatch.elapsed as u64, stopwatch.left as u64]);
    }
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
        let owner = self.threads[thread];
        self.encoder.private.stack(&self.heap, &mut self.threads.stacks[usize::from(thread.0)], &owner)
    }

    /// A hash that is equal for object graphs of the same shape and values, wherever and however shared they are.
    pub fn graph_digest(&mut self, root: Ref) -> u128 {
        self.encoder.private.graph(&self.heap, root)
    }

    /// The identity hashes of the objects made since the base that this thread could ever come across.
    pub fn identity_hashes(&mut self, thread: ThreadId) -> Vec<u32> {
        self.private_digest(thread);
        let private = self.encoder.private.queue.found.clone();
        self.fingerprint();
        self.heap.begin_writing();
        let shared = self.encoder.shared.objects().filter(|object| !object.is_permanent());
        let hashes = private.into_iter().chain(shared).map(|object| self.heap.identity_hash(object));
        hashes.filter(|&hash| hash != 0).collect()
    }
}

impl Encoder {
    /// Drops what it remembers of the last state.
    pub fn forget(&mut self) {
        self.shared.forget();
    }

    /// What changes least is walked first, so that most of the last walk still holds.
    fn state(
        &mut self,
        heap: &Heap,
        threads: &mut Threads,
        world: &World,
        histories: &Histories,
        lasting: &impl Lasting,
    ) -> Fingerprint {
        let Encoder { words, order, anonymous, private, shared } = self;
        order.clear();
        anonymous.clear();
        for (id, thread) in threads.live() {
            if thread.group == 0 { order.push(id) } else { anonymous.push((0, 0, id)) }
        }
        if !order.is_sorted_by_key(|&id| threads[id].number) {
            order.sort_unstable_by_key(|&id| threads[id].number);
        }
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
            u64::from(ids) << 32 | u64::from(names),
            ((order.len() + anonymous.len()) as u64) << 5
                | u64::from(world.has_unjoined()) << 4
                | u64::from(has_time_or_output) << 3
                | u64::from(clock_was_read) << 2
                | u64::from(shutting_down) << 1
                | u64::from(exited),
        ]);
        if has_time_or_output {
            words.extend([clock as u64, stalled as u64, output_digest as u64, (output_digest >> 64) as u64]);
        }
        if world.has_unjoined() {
            words.extend(unjoined.map(|(group, count)| u64::from(group) << 32 | u64::from(count)));
        }

        let own = anonymous.iter().flat_map(|&(_, _, id)| own_objects(threads.stack(id), &threads[id]));
        shared.leave_out(own.filter(|object| !object.is_null()));
        shared.begin(heap, lasting);
        shared.drain(heap, lasting);
        for &id in &*order {
            words.push(shared.name(heap, threads[id].object, lasting));
        }
        shared.drain(heap, lasting);
        for &id in &*order {
            append_stack(words, (heap, threads, lasting), id, private, shared);
        }
        shared.drain(heap, lasting);
        if !anonymous.is_empty() {
            for (digest, look, id) in &mut *anonymous {
                let (start, thread) = (words.len(), threads[*id]);
                let stack = &mut threads.stacks[usize::from(id.0)];
                *digest = stack.digest.unwrap_or_else(|| private.stack(heap, stack, &thread));
                words.push(heap.load(thread.object, heap.interrupt_flag));
                append_thread(words, &thread, shared.known_name(heap, thread.on));
                words.extend(threads.stack(*id).roots.iter().map(|&root| shared.known_name(heap, root)));
                *look = xxh3_64(bytemuck::cast_slice(&words[start..]));
                words.truncate(start);
            }
            anonymous.sort_unstable_by_key(|&(digest, look, id)| (digest, look, threads[id].number));
            for &(_, _, id) in &*anonymous {
                // This is all that can differ in a `Thread` which the walk does not find.
                words.push(heap.load(threads[id].object, heap.interrupt_flag));
                append_stack(words, (heap, threads, lasting), id, private, shared);
            }
            shared.drain(heap, lasting);
        }
        let old_stores =
            if histories.is_empty() { 0 } else { histories::encode(histories, heap, threads, shared, lasting) };
        hash(words).wrapping_add(old_stores).wrapping_add(shared.finish())
    }
}

#[inline(always)]
fn append_stack(
    words: &mut Vec<u64>,
    (heap, threads, lasting): (&Heap, &mut Threads, &impl Lasting),
    id: ThreadId,
    private: &mut Walk,
    shared: &mut Graph,
) {
    append_thread(words, &threads[id], shared.name(heap, threads[id].on, lasting));
    let digest = threads.stack(id).digest.unwrap_or_else(|| {
        let thread = threads[id];
        private.stack(heap, &mut threads.stacks[usize::from(id.0)], &thread)
    });
    words.extend([digest as u64, (digest >> 64) as u64]);
    for &root in &threads.stack(id).roots {
        let name = shared.name(heap, root, lasting);
        if root.0 >= heap.base_end {
            words.push(name);
        }
    }
}
