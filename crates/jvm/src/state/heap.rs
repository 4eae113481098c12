//! The word heap and its undo log.
//!
//! ```text
//! | permanent objects | base image | older steps' objects | this step's objects
//! 0            PERMANENT_WORDS   base_end             step_mark
//! ```
//! Permanent objects (string constants, class mirrors, statics) are made on first use and never undone. Each is named
//! by a hash of what it stands for, so having made one does not change the state.

use std::ops::Range;

use bogorvm_base::ObjectId;
use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::program::{Class, HEADER_WORDS, Shape};

use super::words::{Bits, Header, STATICS, width};

/// Untouched pages cost nothing, so this is generous.
pub const PERMANENT_WORDS: u32 = 1 << 22;

/// An object, by the index of its first word.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Ref(pub u32);

impl From<ObjectId> for Ref {
    fn from(object: ObjectId) -> Ref {
        Ref(object.0)
    }
}

impl Ref {
    pub const NULL: Ref = Ref(0);

    #[inline]
    pub fn of(word: u64) -> Ref {
        Ref(word as u32)
    }

    #[inline]
    pub fn id(self) -> ObjectId {
        ObjectId(self.0)
    }

    #[inline]
    pub fn word(self) -> u64 {
        u64::from(self.0)
    }

    #[inline]
    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn is_permanent(self) -> bool {
        self.0 < PERMANENT_WORDS
    }
}

/// What a word holds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    Reference,
    /// Bookkeeping that the encoding reads elsewhere.
    Header,
}

impl From<Type> for Kind {
    #[inline]
    fn from(value: Type) -> Kind {
        if value == Type::Reference { Kind::Reference } else { Kind::Number }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Write {
    pub object: Ref,
    pub at: u32,
    pub kind: Kind,
    pub old: u64,
}

#[derive(Clone, Copy)]
pub struct Mark {
    top: u32,
    log: usize,
}

/// An object's first word holds its class, these flags and an array's length; the second its identity hash and the
/// owner of its monitor.
pub struct Heap {
    pub(super) words: Vec<u64>,
    pub(super) permanents: Vec<Ref>,
    permanent_top: u32,
    /// What `permanent_top` was at the base.
    permanents_in_base: u32,
    pub(super) base_end: u32,
    /// Writes below it are logged. Zero until there is a base.
    pub(super) step_mark: u32,
    pub(super) log: Vec<Write>,
    /// Where the running step's part of the log starts.
    pub(super) step_log: usize,
    /// How much of the log the last encoding has seen.
    pub(super) log_seen: usize,
    /// Objects below `settled` are as the last encoding saw them, unless they are here or in the unseen log.
    pub(super) written: Vec<Ref>,
    pub(super) settled: u32,
    classes: Vec<Option<&'static Class>>,
    /// The offset of that field in a `Thread`.
    pub interrupt_flag: u32,
}

const _: () = assert!(cfg!(target_endian = "little"), "byte arrays are viewed in place");

fn blank_words(length: usize) -> Vec<u64> {
    // Asked for as zeroed memory, so that the pages stay untouched.
    let mut words = vec![0; length + (1 << 20)];
    words.truncate(length);
    words
}

impl Default for Heap {
    fn default() -> Heap {
        Heap {
            words: blank_words(PERMANENT_WORDS as usize),
            permanents: Vec::new(),
            permanent_top: HEADER_WORDS,
            permanents_in_base: 0,
            base_end: PERMANENT_WORDS,
            step_mark: 0,
            log: Vec::new(),
            step_log: 0,
            log_seen: 0,
            written: Vec::new(),
            settled: 0,
            classes: Vec::new(),
            interrupt_flag: 0,
        }
    }
}

impl Clone for Heap {
    fn clone(&self) -> Heap {
        let mut words = blank_words(self.words.len());
        for used in [0..self.permanent_top as usize, PERMANENT_WORDS as usize..self.words.len()] {
            words[used.clone()].copy_from_slice(&self.words[used]);
        }
        Heap {
            words,
            permanents: self.permanents.clone(),
            log: self.log.clone(),
            written: self.written.clone(),
            classes: self.classes.clone(),
            ..*self
        }
    }
}

impl Heap {
    /// Another thread may be able to reach the object. Once set, it stays set.
    pub const SHARED: u64 = 1 << 25;
    /// A shared string's characters, which nothing writes.
    pub const IMMUTABLE: u64 = 1 << 26;
    /// A view has been left with one of its variables, so even a read that needs no gate can have an effect.
    pub const HAS_VIEWS: u64 = 1 << 28;

    #[inline]
    pub fn top(&self) -> u32 {
        self.words.len() as u32
    }

    pub fn permanent_top(&self) -> u32 {
        self.permanent_top
    }

    /// Whether an object of this class has ever been allocated.
    #[inline]
    pub fn knows(&self, class: &Class) -> bool {
        matches!(self.classes.get(class.id as usize), Some(Some(_)))
    }

    #[inline]
    fn new_header(&mut self, class: &'static Class, length: u32) -> u64 {
        if !self.knows(class) {
            self.classes.resize(self.classes.len().max(class.id as usize + 1), None);
            self.classes[class.id as usize] = Some(class);
        }
        Header::new(class, length).0
    }

    /// Words in an object of this class; the length counts only for arrays.
    #[inline]
    pub fn words_for(class: &Class, length: u32) -> u64 {
        match class.shape {
            Shape::Array { element, .. } => {
                u64::from(HEADER_WORDS) + (u64::from(length) * u64::from(width(element))).div_ceil(8)
            }
            _ => u64::from(class.instance.words),
        }
    }

    #[inline]
    pub fn allocate(&mut self, class: &'static Class, length: u32) -> Ref {
        let (object, header) = (self.words.len(), self.new_header(class, length));
        self.words.resize(object + Heap::words_for(class, length) as usize, 0);
        self.words[object] = header;
        Ref(object as u32)
    }

    /// For a class that it knows, and that is no array.
    #[inline(always)]
    pub fn allocate_instance(&mut self, class: u32, words: u32) -> Ref {
        const SMALL: usize = 8;
        let (object, words) = (self.words.len(), words as usize);
        if words <= SMALL {
            // A fixed length needs no call to `memset`.
            self.words.extend_from_slice(&[0; SMALL]);
            self.words.truncate(object + words);
        } else {
            self.words.resize(object + words, 0);
        }
        self.words[object] = class.into();
        Ref(object as u32)
    }

    /// None if the permanent region is full. A permanent array never changes.
    pub fn allocate_permanent(&mut self, class: &'static Class, length: u32, name: u64) -> Option<Ref> {
        let header = self.new_header(class, length) | if class.component().is_some() { Heap::IMMUTABLE } else { 0 };
        self.place_permanent(header, Heap::words_for(class, length), name)
    }

    /// The block that holds a class's static fields.
    pub fn allocate_statics(&mut self, class: &'static Class, name: u64) -> Option<Ref> {
        let header = self.new_header(class, 0) | STATICS;
        self.place_permanent(header, u64::from(class.statics.words), name)
    }

    fn place_permanent(&mut self, header: u64, words: u64, name: u64) -> Option<Ref> {
        let object = Ref(self.permanent_top + 1);
        self.permanent_top = u32::try_from(object.word() + words).ok().filter(|&top| top < PERMANENT_WORDS)?;
        // The top bit keeps names apart from the addresses and numbers that name other objects.
        self.words[object.0 as usize - 1] = name | 1 << 63;
        self.words[object.0 as usize] = header | Heap::SHARED;
        self.permanents.push(object);
        Some(object)
    }

    #[inline]
    pub fn permanent_name(&self, object: Ref) -> u64 {
        self.words[object.0 as usize - 1]
    }

    /// The name that a permanent or base object has in every state; none for younger objects.
    #[inline]
    pub fn lasting_name(&self, object: Ref) -> Option<u64> {
        match object.is_permanent() {
            true => Some(self.permanent_name(object)),
            false => (object.0 < self.base_end).then_some(object.word()),
        }
    }

    /// Whether a permanent object had been made when the base was taken.
    pub fn predates_base(&self, permanent: Ref) -> bool {
        permanent.0 < self.permanents_in_base
    }

    /// Whether the object was there when the running step began.
    #[inline]
    pub fn predates_step(&self, object: Ref) -> bool {
        object.0 < self.step_mark
    }

    #[inline]
    pub fn has(&self, object: Ref, flags: u64) -> bool {
        self.words[object.0 as usize] & flags != 0
    }

    #[inline]
    pub fn is_statics(&self, object: Ref) -> bool {
        self.has(object, STATICS)
    }

    #[inline]
    pub fn header(&self, object: Ref) -> Header {
        Header(self.words[object.0 as usize])
    }

    #[inline]
    pub fn class_id(&self, object: Ref) -> u32 {
        self.header(object).class_id()
    }

    #[inline]
    pub fn class(&self, object: Ref) -> &'static Class {
        self.class_in(self.header(object))
    }

    #[inline]
    pub fn class_in(&self, header: Header) -> &'static Class {
        self.classes[header.class_id() as usize].expect("an object's class is noted when it is allocated")
    }

    /// Zero for objects that are not arrays.
    #[inline]
    pub fn length(&self, array: Ref) -> u32 {
        self.header(array).length()
    }

    #[inline]
    pub fn size(&self, object: Ref) -> u32 {
        self.header(object).size(self.class(object))
    }

    /// The offsets of the words of an object that hold references.
    #[inline]
    pub fn references(&self, object: Ref) -> impl Iterator<Item = u32> + use<> {
        self.header(object).references(self.class(object))
    }

    #[inline]
    pub fn load(&self, object: Ref, offset: u32) -> u64 {
        self.words[object.0 as usize + offset as usize]
    }

    #[inline]
    pub fn load_ref(&self, object: Ref, offset: u32) -> Ref {
        Ref::of(self.load(object, offset))
    }

    /// Logs the old value if the word is older than the step.
    #[inline]
    pub fn store(&mut self, object: Ref, offset: u32, value: u64, kind: Kind) {
        let at = object.0 + offset;
        let old = std::mem::replace(&mut self.words[at as usize], value);
        // Backtracking discards younger words wholesale.
        if at < self.step_mark && old != value {
            self.log.push(Write { object, at, kind, old });
        }
    }

    /// Sets a word of an object that nothing has seen yet. This is never undone.
    #[inline]
    pub fn initialise(&mut self, object: Ref, offset: u32, value: u64) {
        self.words[object.0 as usize + offset as usize] = value;
    }

    /// The content of a `byte[]`. Words hold their bytes from the low end, as a little-endian machine does.
    pub fn bytes(&self, array: Ref) -> &[u8] {
        &bytemuck::cast_slice(&self.words[(array.0 + HEADER_WORDS) as usize..])[..self.length(array) as usize]
    }

    /// Fills a `byte[]` that nothing has seen yet.
    pub fn initialise_bytes(&mut self, array: Ref, bytes: &[u8]) {
        bytemuck::cast_slice_mut(&mut self.words[(array.0 + HEADER_WORDS) as usize..])[..bytes.len()]
            .copy_from_slice(bytes);
    }

    /// Copies bytes between two objects, or within one, as if through a buffer.
    pub fn copy(&mut self, from: (Ref, u64), to: (Ref, u64), length: u64, kind: Kind) {
        let [source, target] = [from, to].map(|(object, offset)| (object.word() * 8 + offset) as usize);
        if self.predates_step(to.0) {
            let words = target / 8..(target + length as usize).div_ceil(8);
            self.log.extend(words.map(|at| Write { object: to.0, at: at as u32, kind, old: self.words[at] }));
        }
        bytemuck::cast_slice_mut::<u64, u8>(&mut self.words).copy_within(source..source + length as usize, target);
    }

    /// Reads `size` bytes, zero-extended, from a byte offset that keeps them within one word.
    #[inline]
    pub fn load_bytes(&self, object: Ref, offset: u64, size: u32) -> u64 {
        let bits = Bits::at(offset, size);
        bits.read(self.load(object, bits.word))
    }

    #[inline]
    pub fn store_bytes(&mut self, object: Ref, offset: u64, size: u32, value: u64, kind: Kind) {
        let bits = Bits::at(offset, size);
        self.store(object, bits.word, bits.write(self.load(object, bits.word), value), kind);
    }

    /// The byte offset of an array's element.
    #[inline]
    pub fn element_offset(element: Type, index: u32) -> u64 {
        8 * u64::from(HEADER_WORDS) + u64::from(index) * u64::from(width(element))
    }

    /// An element as a register holds it.
    #[inline]
    pub fn load_element(&self, array: Ref, element: Type, index: u32) -> u64 {
        let bits = Bits::element(element, index);
        bits.read_as(element, self.load(array, bits.word))
    }

    /// Sets an element of an array that nothing has seen yet.
    #[inline]
    pub fn initialise_element(&mut self, array: Ref, element: Type, index: u32, value: u64) {
        let bits = Bits::element(element, index);
        self.initialise(array, bits.word, bits.write(self.load(array, bits.word), value));
    }

    /// Zero until one is assigned.
    #[inline]
    pub fn identity_hash(&self, object: Ref) -> u32 {
        self.load(object, 1) as u32
    }

    pub fn set_identity_hash(&mut self, object: Ref, hash: u32) {
        self.store_bytes(object, 8, 4, u64::from(hash), Kind::Header);
    }

    /// The thread that holds the object's monitor. States learn this from the threads, not from here.
    #[inline]
    pub fn owner(&self, object: Ref) -> Option<super::ThreadId> {
        ((self.load(object, 1) >> 32) as u16).checked_sub(1).map(super::ThreadId)
    }

    #[inline]
    pub fn set_owner(&mut self, object: Ref, owner: Option<super::ThreadId>) {
        self.store_bytes(object, 12, 4, owner.map_or(0, |thread| u64::from(thread.0) + 1), Kind::Header);
    }

    pub fn set_flags(&mut self, object: Ref, flags: u64) {
        self.store(object, 0, self.load(object, 0) | flags, Kind::Header);
    }

    /// Marks an object, and all that it reaches, as shared.
    #[inline]
    pub fn publish(&mut self, object: Ref) {
        if !object.is_null() && !self.has(object, Heap::SHARED) {
            self.publish_graph(object);
        }
    }

    fn publish_graph(&mut self, root: Ref) {
        let (mut next, mut waiting) = (Some(root), Vec::new());
        self.set_flags(root, Heap::SHARED);
        while let Some(object) = next {
            for offset in self.references(object) {
                let child = self.load_ref(object, offset);
                if !child.is_null() && !self.has(child, Heap::SHARED) {
                    self.set_flags(child, Heap::SHARED | self.flags_of_children(object));
                    waiting.push(child);
                }
            }
            next = waiting.pop();
        }
    }

    fn flags_of_children(&self, object: Ref) -> u64 {
        Heap::flags_of_parts(self.class(object))
    }

    /// What the objects that an instance refers to become along with it, besides shared.
    #[inline]
    pub fn flags_of_parts(class: &Class) -> u64 {
        if class.name == "java/lang/String" { Heap::IMMUTABLE } else { 0 }
    }

    /// The objects that are not permanent, in order.
    pub(super) fn objects(&self) -> impl Iterator<Item = Ref> {
        let exists = |at: u32| (at < self.top()).then_some(Ref(at));
        std::iter::successors(exists(PERMANENT_WORDS), move |&object| exists(object.0 + self.size(object)))
    }

    pub(super) fn freeze(&mut self) {
        for object in self.objects().collect::<Vec<_>>() {
            self.set_flags(object, Heap::SHARED);
            if self.flags_of_children(object) != 0 {
                for offset in self.references(object) {
                    let child = self.load_ref(object, offset);
                    if !child.is_null() {
                        self.set_flags(child, Heap::IMMUTABLE);
                    }
                }
            }
        }
        self.permanents_in_base = self.permanent_top;
        self.base_end = self.top();
        self.step_mark = self.top();
    }

    #[inline]
    pub(super) fn mark(&mut self) -> Mark {
        self.step_mark = self.top();
        self.step_log = self.log.len();
        Mark { top: self.step_mark, log: self.step_log }
    }

    #[inline]
    pub(super) fn undo(&mut self, mark: Mark) {
        if mark.log < self.log_seen {
            self.note_written(mark.log..self.log_seen);
            self.log_seen = mark.log;
        }
        self.log[mark.log..].iter().rev().for_each(|write| self.words[write.at as usize] = write.old);
        self.log.truncate(mark.log);
        self.words.truncate(mark.top as usize);
        self.settled = self.settled.min(mark.top);
        self.mark();
    }

    #[inline]
    fn note_written(&mut self, writes: Range<usize>) {
        for write in &self.log[writes] {
            let is_encoded = write.kind != Kind::Header || write.at >= self.base_end;
            if is_encoded && self.written.last() != Some(&write.object) {
                self.written.push(write.object);
            }
        }
    }

    /// Completes `written`, for an encoding.
    #[inline]
    pub(super) fn note_writes(&mut self) {
        self.note_written(self.log_seen..self.log.len());
        self.log_seen = self.log.len();
    }

    /// An encoding has seen the heap as it is now.
    #[inline]
    pub(super) fn settle(&mut self) {
        self.written.clear();
        self.settled = self.top();
    }

    /// Call before running on after an encoding: writes to the step's own objects leave no trace.
    #[inline]
    pub fn begin_writing(&mut self) {
        self.settled = self.settled.min(self.step_mark);
    }

    /// Bytes that the running step has allocated or logged; without a base, the whole heap's.
    #[inline]
    pub fn young_bytes(&self) -> usize {
        let words = self.top() - self.step_mark.max(PERMANENT_WORDS);
        8 * words as usize + size_of::<Write>() * (self.log.len() - self.step_log)
    }

    /// The number that has changed most often on the current path: its object, its byte offset, and how many values it had.
    pub fn most_changed_number(&self) -> Option<(Ref, u64, usize)> {
        let mut values: Vec<_> =
            self.log.iter().filter(|it| it.kind == Kind::Number).map(|it| (it.at, it.old, it.object.0)).collect();
        values.sort_unstable();
        values.dedup();
        let most = values.chunk_by(|a, b| a.0 == b.0).max_by_key(|word| word.len())?;
        let (at, _, object) = most[0];
        Some((Ref(object), 8 * u64::from(at - object), most.len()))
    }

    #[inline]
    pub fn is_written_in_step(&self) -> bool {
        self.log.len() > self.step_log
    }

    /// What it takes to undo the writes on the current path.
    pub fn log_bytes(&self) -> u64 {
        (size_of::<Write>() * self.log.len()) as u64
    }

    /// Those of the objects made since the base, garbage included.
    pub fn dynamic_words(&self) -> u64 {
        (self.top() - self.base_end).into()
    }

    pub fn used_bytes(&self) -> u64 {
        8 * u64::from(self.top() - PERMANENT_WORDS)
    }
}
