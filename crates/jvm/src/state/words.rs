//! How an object's header and its narrow values are packed into words.

use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::program::{Class, HEADER_WORDS, Shape};

use super::Heap;

const CLASS_BITS: u64 = (1 << 24) - 1;
pub(super) const STATICS: u64 = 1 << 27;

/// An object's first word.
#[derive(Clone, Copy)]
pub struct Header(pub u64);

impl Header {
    #[inline]
    pub fn new(class: &Class, length: u32) -> Header {
        Header(u64::from(class.id) | u64::from(length) << 32)
    }

    #[inline]
    pub fn class_id(self) -> u32 {
        (self.0 & CLASS_BITS) as u32
    }

    #[inline]
    pub fn has(self, flags: u64) -> bool {
        self.0 & flags != 0
    }

    #[inline]
    pub fn length(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// In words.
    #[inline]
    pub fn size(self, class: &Class) -> u32 {
        if self.has(STATICS) { class.statics.words } else { Heap::words_for(class, self.length()) as u32 }
    }

    /// The offsets of the words that hold references.
    #[inline]
    pub fn references(self, class: &'static Class) -> impl Iterator<Item = u32> {
        let layout = if self.has(STATICS) { &class.statics } else { &class.instance };
        let elements =
            if matches!(class.shape, Shape::Array { element: Type::Reference, .. }) { self.length() } else { 0 };
        layout.references.iter().copied().chain(HEADER_WORDS..HEADER_WORDS + elements)
    }
}

/// Bytes in an array element.
#[inline]
pub fn width(element: Type) -> u32 {
    match element {
        Type::Boolean | Type::Byte => 1,
        Type::Char | Type::Short => 2,
        Type::Int | Type::Float => 4,
        _ => 8,
    }
}

/// Some bytes within one word of an object.
#[derive(Clone, Copy)]
pub struct Bits {
    /// The word's offset.
    pub word: u32,
    shift: u32,
    mask: u64,
}

impl Bits {
    #[inline]
    pub fn at(byte_offset: u64, size: u32) -> Bits {
        Bits { word: (byte_offset / 8) as u32, shift: (byte_offset % 8 * 8) as u32, mask: u64::MAX >> (64 - 8 * size) }
    }

    #[inline]
    pub fn element(element: Type, index: u32) -> Bits {
        Bits::at(Heap::element_offset(element, index), width(element))
    }

    /// Zero-extended.
    #[inline]
    pub fn read(self, word: u64) -> u64 {
        word >> self.shift & self.mask
    }

    /// As a register holds it.
    #[inline]
    pub fn read_as(self, element: Type, word: u64) -> u64 {
        match element {
            Type::Byte => u64::from(self.read(word) as i8 as u32),
            Type::Short => u64::from(self.read(word) as i16 as u32),
            _ => self.read(word),
        }
    }

    /// The word with the value in it.
    #[inline]
    pub fn write(self, word: u64, value: u64) -> u64 {
        word & !(self.mask << self.shift) | (value & self.mask) << self.shift
    }
}
