//! What a program can reach, for the operations whose result depends on that. Nothing here moves or frees an object.
//!
//! A walk starts from the permanent objects, the live threads and their live registers, in the order of the encoding. So
//! what it finds, and in which order, depends only on the state: not on addresses, garbage, or what a reader wants kept.

use fixedbitset::FixedBitSet;

use super::heap::PERMANENT_WORDS;
use super::{Heap, History, Kind, Ref, State, Status, Thread, ThreadId};

/// Which of a frame's locals keep an object alive.
#[derive(Clone, Copy, PartialEq)]
pub enum Locals {
    /// Those that it will read again, as in compiled code.
    Needed,
    /// All that the state has. Around a call of `System.gc` those include the dead ones, as in an interpreter.
    Kept,
}

/// A set of objects, closed under the references that its walk follows.
#[derive(Clone)]
pub struct Reached {
    /// In the order in which they were found.
    pub objects: Vec<Ref>,
    marks: FixedBitSet,
    /// How many words lie unused between the permanent objects and the others.
    gap: u32,
}

impl Reached {
    pub fn nothing(heap: &Heap) -> Reached {
        let gap = (PERMANENT_WORDS - heap.permanent_top()) & !1;
        Reached { objects: Vec::new(), marks: FixedBitSet::with_capacity((heap.top() - gap) as usize / 2 + 1), gap }
    }

    /// Objects are at least two words long, so half an address tells them apart.
    fn index(&self, object: Ref) -> usize {
        (if object.is_permanent() { object.0 } else { object.0 - self.gap }) as usize / 2
    }

    pub fn contains(&self, object: Ref) -> bool {
        self.marks.contains(self.index(object))
    }

    /// Adds the roots and all that they reach. `follows` is asked about each word that holds a reference.
    pub fn add(&mut self, heap: &Heap, roots: impl IntoIterator<Item = Ref>, follows: impl Fn(Ref, u32) -> bool) {
        let mut scanned = self.objects.len();
        roots.into_iter().for_each(|root| self.mark(root));
        while let Some(&object) = self.objects.get(scanned) {
            for offset in heap.references(object).filter(|&offset| follows(object, offset)) {
                self.mark(heap.load_ref(object, offset));
            }
            scanned += 1;
        }
    }

    #[inline]
    fn mark(&mut self, object: Ref) {
        if !object.is_null() && !self.marks.put(self.index(object)) {
            self.objects.push(object);
        }
    }
}

impl State {
    /// The permanent objects that refer to anything, and what the threads hold.
    pub fn roots(&self, locals: Locals) -> Vec<Ref> {
        let heap = &self.heap;
        let leads_on = |&object: &Ref| heap.references(object).any(|at| !heap.load_ref(object, at).is_null());
        let is_string = |&object: &Ref| Heap::flags_of_parts(heap.class(object)) != 0 && !heap.is_statics(object);
        let mut roots: Vec<Ref> = heap.permanents.iter().copied().filter(|it| !is_string(it) && leads_on(it)).collect();
        roots.sort_unstable_by_key(|&object| heap.permanent_name(object));
        let mut threads: Vec<ThreadId> = self.threads.live().map(|(id, _)| id).collect();
        threads.sort_unstable_by_key(|&id| self.threads[id].number);
        for id in threads {
            roots.extend([self.threads[id].object, self.threads[id].on]);
            roots.extend(self.roots_of_stack(id, locals));
        }
        roots
    }

    /// The shared objects made since the base that any thread but this one can reach. Its stack may be out of the state.
    pub fn reached_by_others(&mut self, thread: ThreadId) -> Reached {
        if self.base.catch_up(&self.heap) {
            self.encoder.forget();
        }
        let mut reached = Reached::nothing(&self.heap);
        reached.objects.reserve(256);
        self.base.warm_permanents().for_each(|root| reached.mark(root));
        self.histories.now().0.iter().flat_map(History::old_references).for_each(|old| reached.mark(old));
        for id in (0..self.threads.slots() as u16).map(ThreadId) {
            let Thread { object, on, status, .. } = self.threads[id];
            [object, on].into_iter().for_each(|root| reached.mark(root));
            if id != thread && status != Status::Ended {
                if self.threads.stack(id).digest.is_none() {
                    self.private_digest(id);
                }
                self.threads.stack(id).roots.iter().for_each(|&root| reached.mark(root));
            }
        }
        let heap = &self.heap;
        let mut scanned = 0;
        while let Some(&object) = reached.objects.get(scanned) {
            if object.0 >= heap.base_end {
                heap.references(object).for_each(|offset| reached.mark(heap.load_ref(object, offset)));
            } else if object.is_permanent() || self.base.has_warm_words(object) {
                // A word that is not warm leads to nothing that was made since the base.
                let slots = self.base.warm_words(heap, object).iter().filter(|slot| slot.is_reference);
                slots.for_each(|slot| reached.mark(Ref::of(heap.words[slot.at as usize])));
            }
            scanned += 1;
        }
        reached
    }

    pub fn roots_of_stack(&self, thread: ThreadId, locals: Locals) -> Vec<Ref> {
        let stack = self.threads.stack(thread);
        let mut roots: Vec<Ref> = stack.held.iter().map(|hold| hold.monitor).collect();
        for (depth, frame) in stack.frames.iter().enumerate() {
            let live = match locals {
                Locals::Needed => frame.code.needed(frame.pc, stack.is_calling(depth)),
                Locals::Kept => stack.live(depth),
            };
            live.for_each(|reg, is_ref| roots.extend(is_ref.then(|| Ref::of(stack.slots[frame.base as usize + reg]))));
        }
        roots
    }

    /// Makes these objects and threads refer to `new` wherever they refer to `old`, whose monitor nobody may be using.
    pub fn redirect(&mut self, objects: &[Ref], threads: &[ThreadId], old: Ref, new: Ref) {
        for &object in objects {
            for offset in self.heap.references(object) {
                if self.heap.load_ref(object, offset) == old {
                    self.heap.store(object, offset, new.word(), Kind::Reference);
                }
            }
        }
        for &id in threads {
            let stack = self.threads.change_stack(id);
            for depth in 0..stack.frames.len() {
                let base = stack.frames[depth].base as usize;
                stack.live(depth).for_each(|reg, is_ref| {
                    if is_ref && stack.slots[base + reg] == old.word() {
                        stack.slots[base + reg] = new.word();
                    }
                });
            }
        }
    }
}
