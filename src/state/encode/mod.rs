//! The canonical encoding of a state, and its hash.
//!
//! It has three parts: each thread's frames and private objects, the shared objects made since the base, and the words
//! in which reachable base objects differ from the base image. Objects are numbered in the order in which a walk from
//! the roots finds them, so neither garbage nor addresses count. A thread's part is hashed by itself and kept until the
//! thread runs again: no other thread can change a private object.

#[cfg(test)]
mod from_scratch;

use xxhash_rust::xxh3::xxh3_128;

use super::base::{self, Base, Slot};
use super::{Awoken, Heap, Ref, Resume, Stack, State, Thread, ThreadId, Threads, Timer, Wait, Wish, World};
use crate::program::HEADER_WORDS;

pub type Fingerprint = u128;

/// Tags that keep numbers apart from each other and from addresses.
const PRIVATE: u64 = 1 << 32;
const SHARED: u64 = 2 << 32;

#[derive(Clone, Default)]
pub(super) struct Encoder {
    words: Vec<u64>,
    changes: Vec<u64>,
    /// The objects found so far, in order.
    found: Vec<Ref>,
    /// For each object, its place in `found` and its number, if `found` confirms the place. So it is never cleared.
    places: Vec<(u32, u32)>,
    numbered: u32,
    order: Vec<ThreadId>,
}

/// Which words of lasting objects a walk looks at.
trait Lasting {
    fn is_worth_visiting(&self, object: Ref) -> bool;
    fn roots(&self, heap: &Heap, visit: impl FnMut(&[Slot]));
    fn slots(&self, heap: &Heap, object: Ref, visit: impl FnMut(&[Slot]));
}

impl Lasting for Base {
    #[inline]
    fn is_worth_visiting(&self, object: Ref) -> bool {
        self.thawed_index(object) != 0
    }

    #[inline]
    fn roots(&self, _: &Heap, mut visit: impl FnMut(&[Slot])) {
        self.roots.iter().for_each(|root| visit(&self.thawed[root.1 as usize]));
    }

    #[inline]
    fn slots(&self, _: &Heap, object: Ref, mut visit: impl FnMut(&[Slot])) {
        visit(&self.thawed[self.thawed_index(object) as usize]);
    }
}

fn encode_wait(Wait { wish, place, interruptible, refused, awoken }: Wait) -> [u64; 2] {
    let wish = match wish {
        Wish::Lock => 0,
        Wish::WriteLock => 1,
        Wish::ReadLock => 2,
        Wish::OpenLatch => 3,
        Wish::Permits(count) => u64::from(count as u32) << 32 | 4,
    };
    let awoken: i64 = match awoken {
        None => -1,
        Some(Awoken::TimedOut) => -2,
        Some(Awoken::Interrupted) => -3,
        Some(Awoken::Signalled(left)) => left.unwrap_or(-4),
    };
    [wish | u64::from(place) << 16 | u64::from(refused) << 9 | u64::from(interruptible) << 8, awoken as u64]
}

fn hash(words: &[u64]) -> u128 {
    xxh3_128(bytemuck::cast_slice(words))
}

impl State {
    pub fn fingerprint(&mut self) -> Fingerprint {
        self.base.catch_up(&mut self.heap);
        self.encoder.state(&self.heap, &mut self.threads, &self.world, &self.base)
    }

    /// A hash of what only this thread can see. It is equal twice if the thread has made no progress of its own.
    pub fn private_digest(&mut self, thread: ThreadId) -> u128 {
        self.encoder.stack(&self.heap, &mut self.threads.stacks[usize::from(thread.0)])
    }

    /// A hash that is equal for object graphs of the same shape and values, wherever and however shared they are.
    pub fn graph_digest(&mut self, root: Ref) -> u128 {
        let (heap, encoder) = (&self.heap, &mut self.encoder);
        let name = |encoder: &mut Encoder, object: Ref| match object {
            Ref::NULL => 0,
            _ if object.is_permanent() => heap.words[object.0 as usize - 1],
            _ => PRIVATE | encoder.find(object, 1),
        };
        encoder.begin(heap);
        let first = name(encoder, root);
        encoder.words.push(first);
        let mut next = 0;
        while let Some(&object) = encoder.found.get(next) {
            let header = encoder.words.len();
            encoder.object(heap, object, name);
            encoder.words[header + 1] = u64::from(heap.length(object));
            next += 1;
        }
        hash(&encoder.words)
    }

    /// The identity hashes of the objects made since the base that this thread could ever come across.
    pub fn identity_hashes(&mut self, thread: ThreadId) -> Vec<u32> {
        self.private_digest(thread);
        let mut objects = self.encoder.found.clone();
        self.fingerprint();
        objects.extend(&self.encoder.found);
        objects.into_iter().map(|object| self.heap.identity_hash(object)).filter(|&hash| hash != 0).collect()
    }
}

impl Encoder {
    fn begin(&mut self, heap: &Heap) {
        self.words.clear();
        self.found.clear();
        self.numbered = 0;
        let needed = base::index(Ref(heap.top())) + 1;
        if self.places.len() < needed {
            self.places = vec![(0, 0); 2 * needed];
        }
    }

    /// The object's number. If it is new to this walk, it joins the queue and takes up `count` numbers.
    #[inline]
    fn find(&mut self, object: Ref, count: u32) -> u64 {
        let place = &mut self.places[base::index(object)];
        if self.found.get(place.0 as usize) != Some(&object) {
            *place = (self.found.len() as u32, self.numbered);
            self.found.push(object);
            self.numbered += count;
        }
        u64::from(place.1)
    }

    /// Appends an object, with each reference replaced by what `name` gives.
    #[inline]
    fn object(&mut self, heap: &Heap, object: Ref, mut name: impl FnMut(&mut Encoder, Ref) -> u64) {
        let start = self.words.len();
        self.words.extend_from_slice(&heap.words[object.0 as usize..][..heap.size(object) as usize]);
        let immutable = u64::from(heap.has(object, Heap::IMMUTABLE)) << 31;
        let header = [
            heap.class(object).key,
            u64::from(heap.length(object)) << 32 | immutable | u64::from(heap.identity_hash(object)),
        ];
        self.words[start..][..HEADER_WORDS as usize].copy_from_slice(&header);
        heap.references(object).for_each(|offset| {
            let child = heap.load_ref(object, offset);
            if !child.is_null() {
                self.words[start + offset as usize] = name(self, child);
            }
        });
    }

    fn stack(&mut self, heap: &Heap, stack: &mut Stack) -> u128 {
        let mut roots = std::mem::take(&mut stack.roots);
        roots.clear();
        let mut name = |encoder: &mut Encoder, object: Ref| match object {
            Ref::NULL => 0,
            _ if !heap.has(object, Heap::SHARED) => PRIVATE | encoder.find(object, 1),
            _ => {
                if !object.is_permanent() {
                    roots.push(object);
                }
                heap.lasting_name(object).unwrap_or(SHARED)
            }
        };
        self.begin(heap);
        self.words.push((stack.frames.len() as u64) << 32 | stack.held.len() as u64);
        for (depth, frame) in stack.frames.iter().enumerate() {
            let position = u64::from(frame.pc) << 1 | u64::from(frame.resume == Resume::Again);
            self.words.push(frame.code.key.wrapping_add(position));
            let registers = &stack.slots[frame.base as usize..];
            stack.live(depth).for_each(|reg, is_ref| {
                let word = if is_ref { name(self, Ref::of(registers[reg])) } else { registers[reg] };
                self.words.push(word);
            });
        }
        for hold in &stack.held {
            let monitor = name(self, hold.monitor);
            self.words.extend([monitor, (hold.kind as u64) << 32 | u64::from(hold.count)]);
        }
        let mut next = 0;
        while let Some(&object) = self.found.get(next) {
            self.object(heap, object, &mut name);
            next += 1;
        }
        stack.roots = roots;
        *stack.digest.insert(hash(&self.words))
    }

    #[inline]
    fn shared_name(&mut self, heap: &Heap, object: Ref, lasting: &impl Lasting) -> u64 {
        match object {
            Ref::NULL => 0,
            _ if object.is_permanent() => heap.words[object.0 as usize - 1],
            _ if object.0 >= heap.base_end => SHARED | self.find(object, 1),
            _ => {
                if lasting.is_worth_visiting(object) {
                    self.find(object, 0);
                }
                object.word()
            }
        }
    }

    #[inline]
    fn slots(&mut self, heap: &Heap, slots: &[Slot], lasting: &impl Lasting) {
        for slot in slots {
            let word = heap.words[slot.at as usize];
            let encoded = if slot.is_reference { self.shared_name(heap, Ref::of(word), lasting) } else { word };
            if word != slot.base_value {
                self.changes.extend([slot.name, encoded]);
            }
        }
    }

    fn state(&mut self, heap: &Heap, threads: &mut Threads, world: &World, lasting: &impl Lasting) -> Fingerprint {
        let mut order = std::mem::take(&mut self.order);
        order.clear();
        order.extend(threads.live().map(|(id, _)| id));
        order.sort_unstable_by_key(|&id| threads[id].number);
        for id in &order {
            let stack = &mut threads.stacks[usize::from(id.0)];
            if stack.digest.is_none() {
                self.stack(heap, stack);
            }
        }

        self.begin(heap);
        self.changes.clear();
        let World { clock, clock_was_read, heuristic: _, counters: [ids, names], output_digest, shutting_down, exited } =
            *world;
        self.words.extend([
            clock as u64,
            u64::from(ids) << 32 | u64::from(names),
            output_digest as u64,
            (output_digest >> 64) as u64,
        ]);
        self.words.push(
            (order.len() as u64) << 3
                | u64::from(clock_was_read) << 2
                | u64::from(shutting_down) << 1
                | u64::from(exited),
        );
        for &id in &order {
            self.thread(heap, &threads[id], threads.stack(id), lasting);
        }
        self.order = order;
        lasting.roots(heap, |slots| self.slots(heap, slots, lasting));
        let mut next = 0;
        while let Some(&object) = self.found.get(next) {
            if object.0 < heap.base_end {
                lasting.slots(heap, object, |slots| self.slots(heap, slots, lasting));
            } else {
                self.object(heap, object, |encoder, child| encoder.shared_name(heap, child, lasting));
            }
            next += 1;
        }
        self.words.extend(&self.changes);
        self.words.push(self.changes.len() as u64);
        hash(&self.words)
    }

    #[inline]
    fn thread(&mut self, heap: &Heap, thread: &Thread, stack: &Stack, lasting: &impl Lasting) {
        let Thread { object, number, status, on, timer, wait, laps, atomic, daemon, permit } = *thread;
        let (timer, left) = match timer {
            Timer::None => (0, 0),
            Timer::Short(left) => (1, left),
            Timer::Long(left) => (2, left),
        };
        let flags = u64::from(number) << 32
            | u64::from(wait != Wait::default()) << 16
            | u64::from(atomic) << 24
            | u64::from(laps) << 20
            | (status as u64) << 8
            | timer << 2
            | u64::from(daemon) << 1
            | u64::from(permit);
        let digest = stack.digest.expect("every stack is encoded before the shared objects");
        let (object, on) = (self.shared_name(heap, object, lasting), self.shared_name(heap, on, lasting));
        self.words.extend([flags, left as u64, object, on, digest as u64, (digest >> 64) as u64]);
        if wait != Wait::default() {
            self.words.extend(encode_wait(wait));
        }
        for &root in &stack.roots {
            let name = self.shared_name(heap, root, lasting);
            if root.0 >= heap.base_end {
                self.words.push(name);
            }
        }
    }
}
