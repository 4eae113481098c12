//! Images: canonical copies of the states of a single thread, from which the states can be made again.
//!
//! ```text
//! | call stack, count of changes | live registers | dynamic objects | changes to lasting words |
//! ```
//! The objects lie in the order in which a walk finds them, at the addresses that they would have right above the base.
//! Two states have the same image just when they have the same encoding, however many words are warm.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::base::{self, Slot};
use super::{Fingerprint, Frame, Header, Kind, Ref, State, ThreadId};

/// Walks of larger states stop early.
const MAX_WORDS: usize = 1 << 11;

/// Where a thread is. Each frame but the last is making a call.
pub struct CallStack {
    pub frames: Vec<Frame>,
    /// The slots of the live registers, with whether each holds a reference.
    pub live: Vec<(u32, bool)>,
}

#[derive(Clone, Copy)]
pub struct Image<'a>(pub &'a [u64]);

/// The warm words in one row, so that a copy of them is small.
#[derive(Default)]
pub struct Layout {
    slots: Vec<Slot>,
    /// By index among the thawed objects: the object, and its part of `slots`.
    objects: Vec<(Ref, Range<usize>)>,
    roots: Vec<usize>,
    /// For each lasting word, one more than its place in the row; 0 if it is cold.
    places: Vec<u32>,
    pub base_values: Vec<u64>,
}

/// Takes images, and knows their call stacks.
#[derive(Default)]
pub struct Imager {
    call_stacks: Vec<CallStack>,
    call_stack_ids: FxHashMap<Vec<(u32, u32)>, u32>,
    /// Shared with the lanes while they run.
    pub layout: Rc<Layout>,
    walk: Walk,
}

#[derive(Default)]
struct Walk {
    /// The objects found so far, each with its address in the image.
    found: Vec<(Ref, u32)>,
    /// For each object, its place in `found`, if `found` confirms the place.
    places: Vec<u32>,
    objects: Vec<u64>,
    changes: Vec<u64>,
}

impl<'a> Image<'a> {
    pub fn call_stack_id(self) -> u32 {
        (self.0[0] >> 32) as u32
    }

    /// By its index among the live ones.
    #[inline]
    pub fn register(self, index: usize) -> u64 {
        self.0[1 + index]
    }

    pub fn fingerprint(self) -> Fingerprint {
        xxh3_128(bytemuck::cast_slice(self.0))
    }

    /// The live registers, the dynamic objects, and for each changed word its object, address and value.
    #[inline]
    pub fn parts(
        self,
        call_stack: &CallStack,
    ) -> (&'a [u64], &'a [u64], impl Iterator<Item = (Ref, u32, u64)> + use<'a>) {
        let (registers, rest) = self.0[1..].split_at(call_stack.live.len());
        let (objects, changes) = rest.split_at(rest.len() - self.0[0] as u32 as usize);
        let changes = changes.as_chunks().0.iter().map(|&[place, value]| (Ref::of(place >> 32), place as u32, value));
        (registers, objects, changes)
    }
}

impl Layout {
    /// The place in the row of a lasting word, if it is warm.
    #[inline]
    pub fn place(&self, at: u32) -> Option<usize> {
        (self.places[at as usize] as usize).checked_sub(1)
    }

    fn catch_up(&mut self, state: &State) {
        if self.places.is_empty() {
            self.places = vec![0; state.heap.base_end as usize];
        }
        self.slots.clear();
        self.objects.clear();
        for (object, slots) in &state.base.thawed {
            self.objects.push((*object, self.slots.len()..self.slots.len() + slots.len()));
            self.slots.extend(slots);
        }
        (1..).zip(&self.slots).for_each(|(place, slot)| self.places[slot.at as usize] = place);
        self.roots = state.base.thawed_roots().collect();
        self.base_values = self.slots.iter().map(|slot| slot.base_value).collect();
    }
}

impl Imager {
    /// Takes in the words that encodings have found warm since the last time.
    pub fn catch_up(&mut self, state: &State) {
        if self.layout.places.is_empty() || self.layout.slots.len() != state.base.warm_count {
            Rc::get_mut(&mut self.layout).expect("no lane is running").catch_up(state);
        }
    }

    pub fn call_stack(&self, id: u32) -> &CallStack {
        &self.call_stacks[id as usize]
    }

    pub fn call_stack_id(&mut self, frames: &[Frame]) -> u32 {
        let key = frames.iter().map(|frame| (frame.code.first_site, frame.pc)).collect();
        *self.call_stack_ids.entry(key).or_insert_with(|| {
            let mut live = Vec::new();
            for (depth, frame) in frames.iter().enumerate() {
                let registers = frame.code.live(frame.pc, depth + 1 < frames.len());
                registers.for_each(|reg, is_ref| live.push((frame.base + reg as u32, is_ref)));
            }
            self.call_stacks.push(CallStack { frames: frames.to_vec(), live });
            self.call_stacks.len() as u32 - 1
        })
    }

    /// Appends the image of the present state, which has just been encoded. False if it is too large.
    pub fn take_present(&mut self, state: &State, thread: ThreadId, images: &mut Vec<u64>) -> bool {
        self.catch_up(state);
        let (stack, words) = (state.threads.stack(thread), &state.heap.words);
        let warm: Vec<u64> = self.layout.slots.iter().map(|slot| words[slot.at as usize]).collect();
        let (call_stack, heap) = (self.call_stack_id(&stack.frames), [&warm, &words[state.heap.base_end as usize..]]);
        self.take(state, call_stack, |slot| stack.slots[slot], heap, images)
    }

    /// Appends the image of a state that is given by its registers, its row of warm words and its dynamic objects.
    /// False if it is too large.
    #[inline]
    pub fn take(
        &mut self,
        state: &State,
        call_stack: u32,
        register: impl Fn(usize) -> u64,
        [warm, dynamic]: [&[u64]; 2],
        images: &mut Vec<u64>,
    ) -> bool {
        let Imager { call_stacks, layout, walk, .. } = self;
        let (start, base_end) = (images.len(), state.heap.base_end);
        walk.begin(base_end + dynamic.len() as u32);
        images.push(0);
        for &(slot, is_ref) in &call_stacks[call_stack as usize].live {
            let word = register(slot as usize);
            images.push(if is_ref { walk.find(state, dynamic, word) } else { word });
        }
        state.threads.live().for_each(|(_, thread)| _ = walk.find(state, dynamic, thread.object.word()));
        layout.roots.iter().for_each(|&root| walk.compare(state, layout, root, [warm, dynamic]));
        let mut next = 0;
        while let Some(&(object, address)) = walk.found.get(next) {
            if object.0 < base_end {
                walk.compare(state, layout, state.base.thawed_index(object), [warm, dynamic]);
            } else {
                walk.scan(state, dynamic, (address - base_end) as usize);
            }
            next += 1;
        }
        if walk.objects.len() + walk.changes.len() > MAX_WORDS {
            images.truncate(start);
            return false;
        }
        images[start] = u64::from(call_stack) << 32 | walk.changes.len() as u64;
        images.extend_from_slice(&walk.objects);
        images.extend_from_slice(&walk.changes);
        true
    }

    /// Turns the base state into the image's.
    pub fn restore(&self, image: Image, state: &mut State, thread: ThreadId) {
        let call_stack = self.call_stack(image.call_stack_id());
        let (registers, objects, changes) = image.parts(call_stack);
        state.heap.words.extend_from_slice(objects);
        for (object, at, value) in changes {
            let slot = self.layout.slots[self.layout.place(at).expect("a word that has changed is warm")];
            state.heap.store(
                object,
                at - object.0,
                value,
                if slot.is_reference { Kind::Reference } else { Kind::Number },
            );
        }
        let stack = state.threads.change_stack(thread);
        stack.frames.clone_from(&call_stack.frames);
        stack.slots.resize(stack.slots.len().max(stack.top().end()), 0);
        call_stack.live.iter().zip(registers).for_each(|(&(slot, _), &word)| stack.slots[slot as usize] = word);
    }
}

impl Walk {
    #[inline]
    fn begin(&mut self, top: u32) {
        self.found.clear();
        self.objects.clear();
        self.changes.clear();
        let needed = base::index(Ref(top)) + 1;
        if self.places.len() < needed {
            self.places = vec![0; 2 * needed];
        }
    }

    /// The object's address in the image. If it is new to this walk, it joins the queue.
    #[inline(always)]
    fn find(&mut self, state: &State, dynamic: &[u64], word: u64) -> u64 {
        let (object, base_end) = (Ref::of(word), state.heap.base_end);
        if object.is_permanent() || object.0 < base_end && !state.base.has_warm_words(object) {
            return word;
        }
        let place = &mut self.places[base::index(object)];
        if let Some(&(_, address)) = self.found.get(*place as usize).filter(|found| found.0 == object) {
            return u64::from(address);
        } else if self.objects.len() > MAX_WORDS {
            return 0;
        }
        *place = self.found.len() as u32;
        let mut address = object.0;
        if let Some(start) = object.0.checked_sub(base_end) {
            let words = &dynamic[start as usize..];
            let header = Header(words[0]);
            address = base_end + self.objects.len() as u32;
            self.objects.extend_from_slice(&words[..header.size(state.heap.class_in(header)) as usize]);
        }
        self.found.push((object, address));
        u64::from(address)
    }

    #[inline]
    fn scan(&mut self, state: &State, dynamic: &[u64], start: usize) {
        let header = Header(self.objects[start]);
        header.references(state.heap.class_in(header)).for_each(|offset| {
            let at = start + offset as usize;
            self.objects[at] = self.find(state, dynamic, self.objects[at]);
        });
    }

    /// Notes how a lasting object differs from the base image.
    #[inline]
    fn compare(&mut self, state: &State, layout: &Layout, thawed: usize, [warm, dynamic]: [&[u64]; 2]) {
        let (object, places) = &layout.objects[thawed];
        for (slot, &word) in layout.slots[places.clone()].iter().zip(&warm[places.clone()]) {
            let value = if slot.is_reference { self.find(state, dynamic, word) } else { word };
            if word != slot.base_value {
                self.changes.extend([object.word() << 32 | u64::from(slot.at), value]);
            }
        }
    }
}
