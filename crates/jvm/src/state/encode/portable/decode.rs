//! Builds a state from its encoding, on top of the base. Whatever the bytes, every reference that it makes is to an object.

use bogorvm_engine::limit::MAX_THREADS;
use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::program::code::Place;
use bogorvm_frontend::program::{HEADER_WORDS, Shape};

use super::{BASE, Codec, DYNAMIC, FLAG_SHIFT, FLAGS, Parts};
use crate::state::heap::PERMANENT_WORDS;
use crate::state::{Frame, Heap, Hold, HoldKind, Kind, Ref, Resume, Stack, State, Status, Thread, ThreadId};

const HOLD_KINDS: [HoldKind; 3] = [HoldKind::Monitor, HoldKind::Lock, HoldKind::ReadLock];

impl Codec {
    /// The state must be the base state. None if the bytes are no state, and then it is left in any.
    pub fn decode(&self, state: &mut State, bytes: &[u8]) -> Option<()> {
        let parts: Parts = postcard::from_bytes(bytes).ok()?;
        let mut reader = Reader { codec: self, words: parts.words.iter(), dynamic: Vec::new() };
        let (heap, threads) = (&mut state.heap, &mut state.threads);
        reader.allocate(heap, &parts.headers)?;
        (0..threads.slots() as u16).for_each(|slot| *threads.change(ThreadId(slot)) = Thread::default());
        for thread in parts.threads.iter().take(MAX_THREADS) {
            let (object, on) = (reader.object()?, reader.reference()?);
            let id = threads.add(Some(Thread { object, on, ..*thread }).filter(|it| it.status != Status::Ended)?);
            reader.stack(threads.change_stack(id))?;
        }
        for index in 0..reader.dynamic.len() {
            reader.content(heap, reader.dynamic[index])?;
        }
        for &(name, offset, value) in &parts.changes {
            let object = reader.resolve(name).filter(|it| !it.is_null() && it.0 < heap.base_end)?;
            let kind = kind_at(heap, object, offset)?;
            heap.store(
                object,
                offset,
                if kind == Kind::Reference { reader.resolve(value)?.word() } else { value },
                kind,
            );
        }
        self.owned.iter().for_each(|&object| heap.set_owner(object, None));
        for &(name, owner) in &parts.owners {
            let owner =
                Some(ThreadId(owner)).filter(|&it| it == ThreadId::GONE || usize::from(owner) < parts.threads.len());
            heap.set_owner(reader.resolve(name).filter(|it| !it.is_null())?, Some(owner?));
        }
        (state.world, state.output) = (parts.world, parts.output);
        (reader.words.len() == 0).then_some(())
    }
}

fn kind_at(heap: &Heap, object: Ref, offset: u32) -> Option<Kind> {
    let is_reference = match heap.class(object).shape {
        Shape::Array { element, .. } => element == Type::Reference,
        _ => heap.references(object).any(|each| each == offset),
    };
    (HEADER_WORDS..heap.size(object)).contains(&offset).then_some(if is_reference {
        Kind::Reference
    } else {
        Kind::Number
    })
}

struct Reader<'a> {
    codec: &'a Codec,
    words: std::slice::Iter<'a, u64>,
    dynamic: Vec<Ref>,
}

impl Reader<'_> {
    fn word(&mut self) -> Option<u64> {
        self.words.next().copied()
    }

    fn resolve(&self, name: u64) -> Option<Ref> {
        let number = usize::try_from(name >> 2).ok();
        match name & 3 {
            _ if name == 0 => Some(Ref::NULL),
            _ if name >> 63 == 1 => self.codec.names.permanents.get(&name).copied(),
            DYNAMIC => self.dynamic.get(number?).copied(),
            BASE => {
                number.filter(|&at| self.codec.base_objects.contains(at)).map(|at| Ref(PERMANENT_WORDS + at as u32))
            }
            _ => None,
        }
    }

    fn reference(&mut self) -> Option<Ref> {
        self.word().and_then(|name| self.resolve(name))
    }

    fn object(&mut self) -> Option<Ref> {
        self.reference().filter(|object| !object.is_null())
    }

    /// First of all, since references may point ahead.
    fn allocate(&mut self, heap: &mut Heap, headers: &[(u64, u64, u32)]) -> Option<()> {
        let mut room = self.words.len() as u64;
        for &(class, shape, hash) in headers {
            let (class, length) = (*self.codec.names.classes.get(&class)?, u32::try_from(shape >> 2).ok()?);
            room = room.checked_sub(Heap::words_for(class, length) - u64::from(HEADER_WORDS))?;
            let object = heap.allocate(class, length);
            heap.initialise(object, 0, heap.header(object).0 | (shape << FLAG_SHIFT) & FLAGS);
            heap.set_identity_hash(object, hash);
            self.dynamic.push(object);
        }
        Some(())
    }

    fn stack(&mut self, stack: &mut Stack) -> Option<()> {
        let (frames, held) = (self.word()?, self.word()?);
        let mut expected = None;
        for _ in 0..frames {
            let name = self.word()?;
            let &(Place { code, pc }, resume, is_calling) = self.codec.names.places.get(&name)?;
            expected.replace(is_calling).is_none_or(|it| it == (resume == Resume::After)).then_some(())?;
            stack.push(code, resume, &[]);
            stack.top_mut().pc = pc;
            let (frame @ Frame { base, .. }, mut is_whole) = (*stack.top(), true);
            let registers = &mut stack.slots[base as usize..frame.end()];
            registers.fill(0);
            code.live(pc, is_calling).for_each(|reg, is_ref| {
                let word = if is_ref { self.reference().map(Ref::word) } else { self.word() };
                (registers[reg], is_whole) = (word.unwrap_or(0), is_whole && word.is_some());
            });
            is_whole.then_some(())?;
        }
        expected.filter(|is_calling| !is_calling)?;
        for _ in 0..held {
            let (monitor, word) = (self.object()?, self.word()?);
            let (kind, count) = (*HOLD_KINDS.get(word as usize & 3)?, (word >> 2) as u32);
            stack.held.push(Hold { monitor, kind, count, taken_at: stack.top().place() });
        }
        Some(())
    }

    fn content(&mut self, heap: &mut Heap, object: Ref) -> Option<()> {
        for offset in HEADER_WORDS..heap.size(object) {
            heap.initialise(object, offset, self.word()?);
        }
        for offset in heap.references(object) {
            heap.initialise(object, offset, self.resolve(heap.load(object, offset))?.word());
        }
        Some(())
    }
}
