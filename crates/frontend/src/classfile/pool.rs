//! The constant pool (JVMS 4.4), read by index on demand.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::{Malformed, Reader, Text, keep};
use crate::arena;

const UTF8: u8 = 1;
const INTEGER: u8 = 3;
const FLOAT: u8 = 4;
const LONG: u8 = 5;
const DOUBLE: u8 = 6;
const CLASS: u8 = 7;
const STRING: u8 = 8;
const FIELD: u8 = 9;
const METHOD: u8 = 10;
const INTERFACE_METHOD: u8 = 11;
const NAME_AND_TYPE: u8 = 12;
const METHOD_HANDLE: u8 = 15;
const METHOD_TYPE: u8 = 16;
const DYNAMIC: u8 = 17;
const INVOKE_DYNAMIC: u8 = 18;
const MODULE: u8 = 19;
const PACKAGE: u8 = 20;

/// Dynamic constants may name each other, in a cycle if the file is damaged.
const MAX_DYNAMIC_NESTING: u8 = 8;
/// They are unfolded into a tree, which shared arguments can make exponentially large.
const MAX_DYNAMIC_ARGUMENTS: u32 = 1 << 16;

pub struct Pool {
    file: &'static [u8],
    /// Where each entry's tag is in the file; 0 for the unusable indices.
    offsets: Vec<u32>,
    bootstraps: OnceLock<Vec<Reader>>,
}

/// A field or method as an instruction names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    pub class: &'static str,
    pub name: &'static str,
    pub descriptor: &'static str,
}

#[derive(Debug, Clone, Copy)]
pub enum Constant {
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Text(Text),
    Class(&'static str),
    MethodType(&'static str),
    Handle(Handle),
    Dynamic(&'static Dynamic),
}

#[derive(Debug, Clone, Copy)]
pub struct Handle {
    /// One of the reference kinds of JVMS 5.4.3.5.
    pub kind: u8,
    pub member: Member,
}

impl Handle {
    pub const GET_FIELD: u8 = 1;
    pub const GET_STATIC: u8 = 2;
    pub const PUT_FIELD: u8 = 3;
    pub const PUT_STATIC: u8 = 4;
    pub const INVOKE_VIRTUAL: u8 = 5;
    pub const INVOKE_STATIC: u8 = 6;
    pub const INVOKE_SPECIAL: u8 = 7;
    pub const NEW_INVOKE_SPECIAL: u8 = 8;
    pub const INVOKE_INTERFACE: u8 = 9;
}

/// A call site or constant that a bootstrap method computes.
#[derive(Debug)]
pub struct Dynamic {
    pub name: &'static str,
    pub descriptor: &'static str,
    pub bootstrap: Member,
    pub arguments: Vec<Constant>,
}

impl Pool {
    pub fn file(&self) -> &'static [u8] {
        self.file
    }

    /// Whether some name or string in it is this ASCII text.
    pub fn has_text(&self, text: &str) -> bool {
        let entry = [&[UTF8][..], &(text.len() as u16).to_be_bytes(), text.as_bytes()].concat();
        self.offsets.iter().any(|&offset| offset != 0 && self.file[offset as usize..].starts_with(&entry))
    }

    pub fn empty() -> &'static Pool {
        static EMPTY: Pool = Pool { file: &[], offsets: Vec::new(), bootstraps: OnceLock::new() };
        &EMPTY
    }

    pub(super) fn index(file: &'static [u8], reader: &mut Reader) -> Result<Pool, Malformed> {
        let mut offsets = vec![0; usize::from(reader.u16()?)];
        let mut index = 1;
        while index < offsets.len() {
            offsets[index] = (file.len() - reader.rest().len()) as u32;
            let tag = reader.u8()?;
            let size = match tag {
                UTF8 => usize::from(reader.u16()?),
                CLASS | STRING | METHOD_TYPE | MODULE | PACKAGE => 2,
                METHOD_HANDLE => 3,
                INTEGER | FLOAT | FIELD..=NAME_AND_TYPE | DYNAMIC | INVOKE_DYNAMIC => 4,
                LONG | DOUBLE => 8,
                _ => return Err(Malformed::new(format!("constant {index} has the unknown tag {tag}"))),
            };
            reader.take(size)?;
            index += if matches!(tag, LONG | DOUBLE) { 2 } else { 1 };
        }
        Ok(Pool { file, offsets, bootstraps: OnceLock::new() })
    }

    pub(super) fn index_bootstraps(&self, mut table: Reader) -> Result<(), Malformed> {
        let entries = table.list(|table| {
            let entry = *table;
            table.u16()?;
            let arguments = usize::from(table.u16()?);
            table.take(2 * arguments).map(|_| entry)
        })?;
        self.bootstraps.get_or_init(|| entries);
        Ok(())
    }

    /// The file, with each dynamic bootstrap argument replaced by the bootstrap method's own handle.
    pub(super) fn without_dynamic_arguments(&self) -> Cow<'static, [u8]> {
        let mut file = Cow::Borrowed(self.file);
        for entry in self.bootstraps.get().into_iter().flatten().map(Reader::rest) {
            let start = entry.as_ptr().addr() - self.file.as_ptr().addr();
            let word = |at: usize| u16::from_be_bytes([entry[at], entry[at + 1]]);
            for at in (0..usize::from(word(2))).map(|argument| 4 + 2 * argument) {
                if self.entry(word(at), &[DYNAMIC]).is_ok() {
                    file.to_mut()[start + at..][..2].copy_from_slice(&entry[..2]);
                }
            }
        }
        file
    }

    #[inline]
    fn entry(&self, index: u16, tags: &[u8]) -> Result<(u8, Reader), Malformed> {
        match self.offsets.get(usize::from(index)).map(|&offset| offset as usize) {
            Some(offset @ 1..) if tags.contains(&self.file[offset]) => {
                Ok((self.file[offset], Reader::new(&self.file[offset + 1..])))
            }
            _ => Err(Malformed::new(format!("constant {index} is missing or of the wrong kind"))),
        }
    }

    /// Reads an entry at an index where 0 means none.
    pub fn optional<T>(
        &self,
        index: u16,
        read: fn(&Pool, u16) -> Result<T, Malformed>,
    ) -> Result<Option<T>, Malformed> {
        (index != 0).then(|| read(self, index)).transpose()
    }

    #[inline]
    pub fn text(&self, index: u16) -> Result<Text, Malformed> {
        let (_, mut entry) = self.entry(index, &[UTF8])?;
        let length = usize::from(entry.u16()?);
        entry.take(length).map(Text::new)
    }

    pub fn utf8(&self, index: u16) -> Result<&'static str, Malformed> {
        let text = self.text(index)?;
        Ok(text.as_str().unwrap_or_else(|| keep(String::from_utf16_lossy(&text.units()))))
    }

    pub fn class(&self, index: u16) -> Result<&'static str, Malformed> {
        self.utf8(self.entry(index, &[CLASS])?.1.u16()?)
    }

    /// The name of a module, a package or a class.
    pub fn name(&self, index: u16) -> Result<&'static str, Malformed> {
        self.utf8(self.entry(index, &[MODULE, PACKAGE, CLASS])?.1.u16()?)
    }

    pub fn name_and_type(&self, index: u16) -> Result<(&'static str, &'static str), Malformed> {
        let (_, mut entry) = self.entry(index, &[NAME_AND_TYPE])?;
        Ok((self.utf8(entry.u16()?)?, self.utf8(entry.u16()?)?))
    }

    pub fn member(&self, index: u16) -> Result<Member, Malformed> {
        let (_, mut entry) = self.entry(index, &[FIELD, METHOD, INTERFACE_METHOD])?;
        let class = self.class(entry.u16()?)?;
        let (name, descriptor) = self.name_and_type(entry.u16()?)?;
        Ok(Member { class, name, descriptor })
    }

    fn handle(&self, index: u16) -> Result<Handle, Malformed> {
        let (_, mut entry) = self.entry(index, &[METHOD_HANDLE])?;
        Ok(Handle { kind: entry.u8()?, member: self.member(entry.u16()?)? })
    }

    pub fn constant(&self, index: u16) -> Result<Constant, Malformed> {
        self.nested_constant(index, 0, &mut 0)
    }

    fn nested_constant(&self, index: u16, depth: u8, count: &mut u32) -> Result<Constant, Malformed> {
        let loadable = [INTEGER, FLOAT, LONG, DOUBLE, CLASS, STRING, METHOD_HANDLE, METHOD_TYPE, DYNAMIC];
        let (tag, mut entry) = self.entry(index, &loadable)?;
        Ok(match tag {
            INTEGER => Constant::Int(entry.u32()? as i32),
            FLOAT => Constant::Float(f32::from_bits(entry.u32()?)),
            LONG => Constant::Long(entry.u64()? as i64),
            DOUBLE => Constant::Double(f64::from_bits(entry.u64()?)),
            CLASS => Constant::Class(self.class(index)?),
            STRING => Constant::Text(self.text(entry.u16()?)?),
            METHOD_HANDLE => Constant::Handle(self.handle(index)?),
            METHOD_TYPE => Constant::MethodType(self.utf8(entry.u16()?)?),
            _ => Constant::Dynamic(self.dynamic(entry, depth + 1, count)?),
        })
    }

    pub fn call_site(&self, index: u16) -> Result<&'static Dynamic, Malformed> {
        self.dynamic(self.entry(index, &[INVOKE_DYNAMIC])?.1, 0, &mut 0)
    }

    /// `count` is of the arguments that have been read for the outermost constant.
    fn dynamic(&self, mut entry: Reader, depth: u8, count: &mut u32) -> Result<&'static Dynamic, Malformed> {
        if depth > MAX_DYNAMIC_NESTING || *count > MAX_DYNAMIC_ARGUMENTS {
            return Err(Malformed::new("its dynamic constants are nested too deeply"));
        }
        let number = usize::from(entry.u16()?);
        let (name, descriptor) = self.name_and_type(entry.u16()?)?;
        let found = self.bootstraps.get().and_then(|table| table.get(number));
        let mut method = *found.ok_or_else(|| Malformed::new(format!("bootstrap method {number} is missing")))?;
        let bootstrap = self.handle(method.u16()?)?.member;
        let arguments = method.list(|method| self.nested_constant(method.u16()?, depth, count))?;
        *count += arguments.len() as u32;
        Ok(arena::keep(Dynamic { name, descriptor, bootstrap, arguments }))
    }
}
