//! The canonical encoding written out in full, so that another process can go on from the state.
//!
//! It holds what the fingerprint hashes, numbered by the same kind of walk. Classes, places in the code and permanent
//! objects appear as their 64-bit names, which a codec can read only once it has written them itself.

mod decode;

use bogorvm_frontend::program::code::Place;
use bogorvm_frontend::program::{Class, HEADER_WORDS};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::PRIVATE;
use super::private::Queue;
use crate::state::heap::PERMANENT_WORDS;
use crate::state::{Heap, Kind, Ref, Resume, State, Thread, ThreadId, World};

/// The low bits of a reference to an object that is not permanent. A permanent one's name has its top bit set.
const DYNAMIC: u64 = 1;
const BASE: u64 = 2;
const FLAGS: u64 = Heap::SHARED | Heap::IMMUTABLE;
const FLAG_SHIFT: u32 = FLAGS.trailing_zeros();

#[derive(Default, Serialize, Deserialize)]
struct Parts {
    world: World,
    output: Vec<u8>,
    /// In the order of their numbers, without their references.
    threads: Vec<Thread>,
    /// Each thread's references, frames and locks, then each dynamic object's content.
    words: Vec<u64>,
    /// Each dynamic object's class, length with flags, and identity hash.
    headers: Vec<(u64, u64, u32)>,
    /// The words of lasting objects that differ from the base image: the object, the offset and the value.
    changes: Vec<(u64, u32, u64)>,
    /// Each object that has an owner, with that thread's place in `threads`.
    owners: Vec<(u64, u16)>,
}

pub struct Codec {
    names: Names,
    /// The lasting objects that have an owner in the base state.
    owned: Vec<Ref>,
    base_objects: FixedBitSet,
    parts: Parts,
    dynamic: Queue,
    warm: Queue,
}

#[derive(Default)]
struct Names {
    classes: FxHashMap<u64, &'static Class>,
    /// Each with how its frame returns, and whether a call is under way there.
    places: FxHashMap<u64, (Place, Resume, bool)>,
    permanents: FxHashMap<u64, Ref>,
}

impl Codec {
    /// The state must be the base state.
    pub fn new(State { heap, .. }: &State) -> Codec {
        let mut base_objects = FixedBitSet::with_capacity((heap.base_end - PERMANENT_WORDS) as usize);
        base_objects.extend(heap.objects().map(|object| (object.0 - PERMANENT_WORDS) as usize));
        let lasting = heap.permanents.iter().copied().chain(heap.objects());
        Codec {
            names: Names::default(),
            owned: lasting.filter(|&object| heap.owner(object).is_some()).collect(),
            base_objects,
            parts: Parts::default(),
            dynamic: Queue::default(),
            warm: Queue::default(),
        }
    }

    /// How many names it can read.
    pub fn vocabulary(&self) -> usize {
        self.names.classes.len() + self.names.places.len() + self.names.permanents.len()
    }

    pub fn encode(&mut self, state: &mut State, bytes: &mut Vec<u8>) {
        if state.base.catch_up(&state.heap) {
            state.encoder.forget();
        }
        let mut order: Vec<ThreadId> = state.threads.live().map(|(id, _)| id).collect();
        order.sort_unstable_by_key(|&id| state.threads[id].number);
        let parts = &mut self.parts;
        parts.world = World { heuristic: 0, ..state.world };
        parts.output.clone_from(&state.output);
        parts.threads.clear();
        parts.words.clear();
        parts.headers.clear();
        parts.changes.clear();
        self.dynamic.begin(&state.heap);
        self.warm.begin(&state.heap);
        order.iter().for_each(|&id| self.write_thread(state, id));
        state.base.thawed_roots().for_each(|thawed| self.write_changes(state, thawed));
        let (mut warm, mut dynamic) = (0, 0);
        loop {
            // Which base objects are warm is no part of the state, so they must not shift the others' turns.
            if let Some(&object) = self.warm.found.get(warm) {
                self.write_changes(state, state.base.thawed_index(object));
                warm += 1;
            } else if let Some(&object) = self.dynamic.found.get(dynamic) {
                self.write_object(state, object);
                dynamic += 1;
            } else {
                break;
            }
        }
        self.write_owners(state, &order);
        *bytes = postcard::to_extend(&self.parts, std::mem::take(bytes)).expect("plain data can be serialised");
    }

    /// What stands for an object. If the walk has not found it yet, it joins a queue.
    #[inline]
    fn refer(&mut self, State { heap, base, .. }: &State, object: Ref) -> u64 {
        if object.is_null() {
            0
        } else if object.is_permanent() {
            self.names.permanents.insert(heap.permanent_name(object), object);
            heap.permanent_name(object)
        } else if object.0 < heap.base_end {
            _ = base.has_warm_words(object).then(|| self.warm.name(object));
            u64::from(object.0 - PERMANENT_WORDS) << 2 | BASE
        } else {
            (self.dynamic.name(object) ^ PRIVATE) << 2 | DYNAMIC
        }
    }

    fn write(&mut self, state: &State, word: u64, is_reference: bool) {
        let word = if is_reference { self.refer(state, Ref::of(word)) } else { word };
        self.parts.words.push(word);
    }

    fn write_thread(&mut self, state: &State, id: ThreadId) {
        let (thread, stack) = (state.threads[id], state.threads.stack(id));
        self.parts.threads.push(Thread { object: Ref::NULL, on: Ref::NULL, ..thread });
        [thread.object, thread.on].into_iter().for_each(|object| self.write(state, object.word(), true));
        self.parts.words.extend([stack.frames.len() as u64, stack.held.len() as u64]);
        for (depth, frame) in stack.frames.iter().enumerate() {
            let is_calling = stack.is_calling(depth);
            let position = u64::from(frame.pc) << 2 | u64::from(is_calling) << 1 | frame.resume as u64;
            let name = frame.code.key.wrapping_add(position);
            self.names.places.insert(name, (frame.place(), frame.resume, is_calling));
            self.parts.words.push(name);
            stack.live(depth).for_each(|reg, is_ref| self.write(state, stack.slots[frame.base as usize + reg], is_ref));
        }
        for hold in &stack.held {
            self.write(state, hold.monitor.word(), true);
            self.parts.words.push(u64::from(hold.count) << 2 | hold.kind as u64);
        }
    }

    fn write_changes(&mut self, state: &State, thawed: usize) {
        let (object, slots) = &state.base.thawed[thawed];
        for slot in slots {
            let word = state.heap.words[slot.at as usize];
            if word != slot.base_value {
                let value = if slot.is_reference { self.refer(state, Ref::of(word)) } else { word };
                let name = self.refer(state, *object);
                self.parts.changes.push((name, slot.at - object.0, value));
            } else if slot.is_reference && !Ref::of(word).is_permanent() {
                self.refer(state, Ref::of(word));
            }
        }
    }

    fn write_object(&mut self, state: &State, object: Ref) {
        let (heap, start) = (&state.heap, self.parts.words.len());
        let (class, flags) = (heap.class(object), (heap.header(object).0 & FLAGS) >> FLAG_SHIFT);
        self.names.classes.insert(class.key, class);
        self.parts.headers.push((class.key, u64::from(heap.length(object)) << 2 | flags, heap.identity_hash(object)));
        self.parts.words.extend((HEADER_WORDS..heap.size(object)).map(|offset| heap.load(object, offset)));
        for offset in heap.references(object) {
            self.parts.words[start + (offset - HEADER_WORDS) as usize] =
                self.refer(state, heap.load_ref(object, offset));
        }
    }

    /// Owners are slots, which depend on the schedule. So all are written, whatever the base image has.
    fn write_owners(&mut self, state: &State, order: &[ThreadId]) {
        let heap = &state.heap;
        let written = heap.log.iter().filter(|it| it.kind == Kind::Header && it.at < heap.base_end).map(|it| it.object);
        let candidates = self.owned.iter().copied().chain(written).chain(self.dynamic.found.iter().copied());
        let owned: Vec<(Ref, ThreadId)> = candidates.filter_map(|object| Some((object, heap.owner(object)?))).collect();
        let rank = |owner| order.iter().position(|&id| id == owner).map_or(ThreadId::GONE.0, |rank| rank as u16);
        self.parts.owners = owned.into_iter().map(|(object, owner)| (self.refer(state, object), rank(owner))).collect();
        self.parts.owners.sort_unstable();
        self.parts.owners.dedup();
    }
}

impl State {
    /// A hash of a base image that has just been frozen. Where two are equal, encodings mean the same.
    pub fn base_digest(&self) -> u128 {
        let (heap, mut hasher) = (&self.heap, Xxh3::new());
        for object in heap.permanents.iter().copied().chain(heap.objects()) {
            hasher.update(bytemuck::cast_slice(&[heap.class(object).key, heap.length(object).into()]));
            hasher.update(bytemuck::cast_slice(&heap.words[object.0 as usize..][1..heap.size(object) as usize]));
        }
        hasher.digest128()
    }
}
