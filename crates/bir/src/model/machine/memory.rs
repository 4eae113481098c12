//! A model's whole state is one array of words with an undo log: globals, threads, frames and objects.
//!
//! An address is an index into it. Garbage stays until backtracking drops it, and the encoding never sees it.

use crate::model::code::{Code, LocationId};
use crate::model::types::{Type, TypeId};

pub type Address = u32;

/// The table of live threads, in which an ended thread's slot is 0 until another takes it, and its length.
pub const THREADS: Address = 1;
pub const SLOTS: Address = 2;
/// The thread that alone may move, because its atomic sequence was too long for one step.
pub const EXCLUSIVE: Address = 3;
pub const FIRST_GLOBAL: Address = 4;

/// After an object's header, which is its type and length: the owner of its lock, and how often that holds it.
pub const LOCK: u32 = 1;
pub const FIRST_FIELD: u32 = 2;

/// A thread is an object, and a `tid` its address.
pub mod thread {
    /// 0 once it has ended.
    pub const FRAME: u32 = 1;
    pub const WAITS_ON: u32 = 2;
    /// The holds that it gave up to wait, and whether it has been notified.
    pub const WAIT: u32 = 3;
    pub const PRIORITY: u32 = 4;
    /// Only to name it by.
    pub const FUNCTION: u32 = 5;
    pub const WORDS: usize = 6;
}

pub mod frame {
    pub const CALLER: u32 = 0;
    /// Its location, and above that twice its depth, plus one if it runs atomically.
    pub const PLACE: u32 = 1;
    pub const FIRST_LOCAL: u32 = 2;
}

/// An extension's value has its cells in a buffer of its own: the capacity, then a type and a word for each cell.
pub mod cells {
    /// The buffer, and whether the order of its cells means nothing.
    pub const BUFFER: u32 = 1;
    pub const WORDS: usize = 2;
}

/// The type in a cell that holds any address.
pub const ADDRESS_CELL: u64 = TypeId::NULL.0 as u64;

#[derive(Clone, Default)]
pub struct Memory {
    pub words: Vec<u64>,
    /// Each write's address and the word before it.
    pub log: Vec<(Address, u64)>,
    /// How much of the log the last encoding has seen, and which of those writes have been undone since.
    seen: usize,
    undone: Vec<Address>,
}

#[derive(Clone, Copy, Default)]
pub struct Mark {
    words: usize,
    log: usize,
}

/// Where the objects of one type keep what.
#[derive(Default)]
pub struct Shape {
    pub kind: ShapeKind,
    /// A new object's words, without any elements.
    pub template: Vec<u64>,
    pub values: Vec<u32>,
    pub addresses: Vec<u32>,
}

#[derive(Default, Clone, Copy, PartialEq)]
pub enum ShapeKind {
    #[default]
    Fields,
    Values,
    Addresses,
    Cells,
    Thread,
}

#[inline]
pub fn pair(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

impl Memory {
    pub fn new(words: Vec<u64>) -> Memory {
        // No encoding has seen any of it, which a change at null stands for.
        Memory { words, log: Vec::new(), seen: 0, undone: vec![0] }
    }

    /// The addresses that have been written since `catch_up`.
    #[inline]
    pub fn changed(&self) -> impl Iterator<Item = Address> {
        self.undone.iter().copied().chain(self.log[self.seen..].iter().map(|&(at, _)| at))
    }

    #[inline]
    pub fn catch_up(&mut self) {
        self.seen = self.log.len();
        self.undone.clear();
    }

    #[inline]
    pub fn get(&self, at: Address) -> u64 {
        self.words[at as usize]
    }

    #[inline]
    pub fn halves(&self, at: Address) -> (u32, u32) {
        (self.get(at) as u32, (self.get(at) >> 32) as u32)
    }

    #[inline]
    pub fn address(&self, at: Address) -> Address {
        self.get(at) as Address
    }

    #[inline]
    pub fn run(&self, at: Address, length: u32) -> &[u64] {
        &self.words[at as usize..][..length as usize]
    }

    #[inline]
    pub fn set(&mut self, at: Address, word: u64) {
        self.log.push((at, std::mem::replace(&mut self.words[at as usize], word)));
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { words: self.words.len(), log: self.log.len() }
    }

    #[inline]
    pub fn undo(&mut self, mark: Mark) {
        if mark.log < self.seen {
            self.undone.extend(self.log[mark.log..self.seen].iter().map(|&(at, _)| at));
            self.seen = mark.log;
        }
        while self.log.len() > mark.log
            && let Some((at, word)) = self.log.pop()
        {
            self.words[at as usize] = word;
        }
        self.words.truncate(mark.words);
    }

    /// To what existed at the mark, each with the word before it.
    pub fn writes_since(&self, mark: Mark) -> Vec<(Address, u64)> {
        self.log[mark.log..].iter().copied().filter(|&(at, _)| (at as usize) < mark.words).collect()
    }

    #[inline]
    pub fn type_of(&self, object: Address) -> TypeId {
        TypeId(self.halves(object).0)
    }

    #[inline]
    pub fn length(&self, object: Address) -> u32 {
        self.halves(object).1
    }

    #[inline]
    pub fn slots(&self) -> &[u64] {
        self.run(self.address(THREADS), self.address(SLOTS))
    }

    /// Each with its slot.
    pub fn threads(&self) -> impl Iterator<Item = (u16, Address)> {
        (0..).zip(self.slots()).map(|(slot, &thread)| (slot, thread as Address)).filter(|&(_, thread)| thread != 0)
    }

    /// The innermost first.
    pub fn frames(&self, thread: Address) -> impl Iterator<Item = Address> {
        let known = |frame: Address| (frame != 0).then_some(frame);
        std::iter::successors(known(self.address(thread + thread::FRAME)), move |at| {
            known(self.address(at + frame::CALLER))
        })
    }

    #[inline]
    pub fn location(&self, frame: Address) -> LocationId {
        self.halves(frame + frame::PLACE).0
    }

    /// Each as a type and a word.
    #[inline]
    pub fn cells(&self, object: Address) -> &[[u64; 2]] {
        self.run(self.address(object + cells::BUFFER) + 1, 2 * self.length(object)).as_chunks().0
    }

    #[inline]
    pub fn is_unordered(&self, object: Address) -> bool {
        self.halves(object + cells::BUFFER).1 != 0
    }
}

impl Shape {
    pub fn of(code: &Code, ty: TypeId) -> Shape {
        let (types, mut shape) = (&code.types, Shape { template: vec![ty.0.into(), 0], ..Shape::default() });
        shape.kind = match types[ty] {
            Type::Array(element) if types.is_address(element) => ShapeKind::Addresses,
            Type::Array(_) => ShapeKind::Values,
            Type::Extension(..) | Type::List => ShapeKind::Cells,
            Type::Tid => ShapeKind::Thread,
            _ => ShapeKind::Fields,
        };
        for field in types.fields(ty) {
            shape.template.resize(field.offset as usize, 0);
            shape.template.push(types.default_value(field.ty));
            if types.is_address(field.ty) { &mut shape.addresses } else { &mut shape.values }.push(field.offset);
        }
        shape
    }
}
