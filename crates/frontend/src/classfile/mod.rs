//! Classes as a class file states them, before linking.
//!
//! A class is indexed, not parsed: constants, attributes and bytecode are read when first needed, because a check
//! loads hundreds of JDK classes and runs a few methods of each. [`validate`] checks a whole file at once.

use crate::arena;

mod annotations;
mod code;
pub mod descriptor;
pub mod op;
mod pool;
mod reader;
mod rules;
pub mod source_map;
pub mod text;

pub use annotations::{Annotation, Element};
pub use code::{Catch, Code, Instruction, Operation};
pub use pool::{Constant, Dynamic, Handle, Member, Pool};
pub use reader::{Attributes, Malformed, Reader};
pub use rules::{check_declarations, validate};
pub use text::Text;

pub mod flag {
    pub const PUBLIC: u16 = 0x0001;
    pub const PRIVATE: u16 = 0x0002;
    pub const PROTECTED: u16 = 0x0004;
    pub const STATIC: u16 = 0x0008;
    pub const FINAL: u16 = 0x0010;
    pub const SYNCHRONIZED: u16 = 0x0020;
    pub const VOLATILE: u16 = 0x0040;
    pub const VARARGS: u16 = 0x0080;
    pub const NATIVE: u16 = 0x0100;
    pub const INTERFACE: u16 = 0x0200;
    pub const ABSTRACT: u16 = 0x0400;
    pub const SYNTHETIC: u16 = 0x1000;
    /// Not in any class file: a stub added the member, so reflection does not list it.
    pub const INJECTED: u16 = 0x8000;
}

/// A class file's major version minus this is the Java release that introduced it.
pub const VERSION_OF_RELEASE_ZERO: u16 = 44;

#[derive(Clone, Default)]
pub struct ClassDef {
    pub name: &'static str,
    /// The major version, or 0 for a class that no file holds.
    pub version: u16,
    pub flags: u16,
    pub parent: Option<&'static str>,
    pub interfaces: Vec<&'static str>,
    pub fields: Vec<MemberDef>,
    pub methods: Vec<MemberDef>,
    pub attributes: Attributes,
    pub source_file: Option<&'static str>,
}

/// A field or a method.
#[derive(Clone, Copy)]
pub struct MemberDef {
    pub name: &'static str,
    pub descriptor: &'static str,
    pub flags: u16,
    pub attributes: Attributes,
    pub body: Body,
}

#[derive(Clone, Copy)]
pub enum Body {
    /// The member's own `Code` attribute, if it has one.
    Declared,
    /// The `Code` attribute of the stub method that replaces this one.
    Patched(&'static Attributes),
    Synthetic(&'static Code),
    /// Read from printed BIR, in which a `synchronized` method already takes its monitor.
    Printed(&'static Code),
    /// A field that is read from printed BIR, with its constant value.
    Initial(Option<&'static Constant>),
}

impl ClassDef {
    pub fn read(bytes: &'static [u8]) -> Result<ClassDef, Malformed> {
        let mut reader = Reader::new(bytes);
        if reader.u32()? != 0xCAFE_BABE {
            return Err(Malformed::new("it does not start like a class file"));
        }
        reader.u16()?;
        let version = reader.u16()?;
        let pool: &'static Pool = arena::keep(Pool::index(bytes, &mut reader)?);
        let flags = reader.u16()?;
        let name = pool.class(reader.u16()?)?;
        let parent = pool.optional(reader.u16()?, Pool::class)?;
        let interfaces = reader.list(|reader| pool.class(reader.u16()?))?;
        let fields = reader.list(|reader| MemberDef::read(reader, pool))?;
        let methods = reader.list(|reader| MemberDef::read(reader, pool))?;
        let attributes = Attributes::read(&mut reader, pool)?;
        if let Some(table) = attributes.find("BootstrapMethods") {
            pool.index_bootstraps(table)?;
        }
        let source_file = attributes.text("SourceFile")?;
        Ok(ClassDef { name, version, flags, parent, interfaces, fields, methods, attributes, source_file })
    }

    /// Its file, with a lone `athrow` for every method's code. Nothing for a class that no file holds.
    pub fn without_code(&self) -> Vec<u8> {
        const STUB: [u8; 17] = [0, 0, 0, 13, 0, 0, 0, 0, 0, 0, 0, 1, op::ATHROW, 0, 0, 0, 0];
        let (mut rest, mut bytes) = (self.attributes.pool.file(), Vec::new());
        for code in self.methods.iter().filter_map(|method| method.attributes.find("Code")).map(|code| code.rest()) {
            // A stub's method lies in another file.
            if rest.as_ptr_range().contains(&code.as_ptr()) {
                let start = code.as_ptr().addr() - rest.as_ptr().addr();
                bytes.extend([&rest[..start - size_of::<u32>()], &STUB].concat());
                rest = &rest[start + code.len()..];
            }
        }
        [&bytes, rest].concat()
    }
}

impl MemberDef {
    pub fn synthetic(name: &'static str, descriptor: &'static str, flags: u16) -> MemberDef {
        MemberDef { name, descriptor, flags, attributes: Attributes::default(), body: Body::Declared }
    }

    fn read(reader: &mut Reader, pool: &'static Pool) -> Result<MemberDef, Malformed> {
        let flags = reader.u16()?;
        let name = pool.utf8(reader.u16()?)?;
        let descriptor = pool.utf8(reader.u16()?)?;
        Ok(MemberDef { name, descriptor, flags, attributes: Attributes::read(reader, pool)?, body: Body::Declared })
    }

    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    /// The method's instructions; none if it is abstract or native.
    pub fn code(&self) -> Result<Option<Code>, Malformed> {
        match self.body {
            Body::Declared => Code::read(&self.attributes),
            Body::Patched(attributes) => Code::read(attributes),
            Body::Synthetic(code) | Body::Printed(code) => Ok(Some(code.clone())),
            Body::Initial(_) => Ok(None),
        }
    }

    /// The value of a static field's `ConstantValue` attribute.
    pub fn constant_value(&self) -> Result<Option<Constant>, Malformed> {
        if let Body::Initial(constant) = self.body {
            return Ok(constant.copied());
        }
        let Some(mut value) = self.attributes.find("ConstantValue") else { return Ok(None) };
        self.attributes.pool.constant(value.u16()?).map(Some)
    }
}

/// Keeps a name for as long as class data is kept.
pub fn keep(name: String) -> &'static str {
    arena::keep(name)
}
