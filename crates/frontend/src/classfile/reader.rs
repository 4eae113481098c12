//! Bounds-checked reading of class-file bytes.

use super::Pool;

#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(String);

impl Malformed {
    pub fn new(cause: impl Into<String>) -> Malformed {
        Malformed(cause.into())
    }
}

#[derive(Clone, Copy, Default)]
pub struct Reader {
    rest: &'static [u8],
}

impl Reader {
    pub fn new(bytes: &'static [u8]) -> Reader {
        Reader { rest: bytes }
    }

    pub fn rest(&self) -> &'static [u8] {
        self.rest
    }

    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&'static [u8], Malformed> {
        let (taken, rest) = self.rest.split_at_checked(count).ok_or_else(|| Malformed::new("it is truncated"))?;
        self.rest = rest;
        Ok(taken)
    }

    #[inline]
    pub fn u8(&mut self) -> Result<u8, Malformed> {
        Ok(self.take(1)?[0])
    }

    #[inline]
    pub fn u16(&mut self) -> Result<u16, Malformed> {
        self.take(2).map(|bytes| u16::from_be_bytes([bytes[0], bytes[1]]))
    }

    #[inline]
    pub fn u32(&mut self) -> Result<u32, Malformed> {
        self.take(4).map(|bytes| u32::from_be_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
    }

    pub fn u64(&mut self) -> Result<u64, Malformed> {
        Ok(u64::from(self.u32()?) << 32 | u64::from(self.u32()?))
    }

    /// Reads a 16-bit count and that many items.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Reader) -> Result<T, Malformed>) -> Result<Vec<T>, Malformed> {
        let count = usize::from(self.u16()?);
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn attribute(&mut self) -> Result<(u16, Reader), Malformed> {
        let name = self.u16()?;
        let length = self.u32()?;
        Ok((name, Reader::new(self.take(length as usize)?)))
    }
}

/// The unparsed attributes of a class, member or method body.
#[derive(Clone, Copy)]
pub struct Attributes {
    pub pool: &'static Pool,
    entries: Reader,
}

impl Default for Attributes {
    fn default() -> Attributes {
        Attributes { pool: Pool::empty(), entries: Reader::default() }
    }
}

impl Attributes {
    pub fn read(reader: &mut Reader, pool: &'static Pool) -> Result<Attributes, Malformed> {
        let count = reader.u16()?;
        let start = reader.rest;
        for _ in 0..count {
            reader.attribute()?;
        }
        Ok(Attributes { pool, entries: Reader::new(&start[..start.len() - reader.rest.len()]) })
    }

    pub fn all(self, name: &str) -> impl Iterator<Item = Reader> {
        let mut entries = self.entries;
        std::iter::from_fn(move || if entries.rest.is_empty() { None } else { entries.attribute().ok() })
            .filter(move |(found, _)| self.pool.text(*found).is_ok_and(|text| text.bytes() == name.as_bytes()))
            .map(|(_, content)| content)
    }

    pub fn find(&self, name: &str) -> Option<Reader> {
        self.all(name).next()
    }

    /// The value of an attribute that holds one string, such as `SourceFile`.
    pub fn text(&self, name: &str) -> Result<Option<&'static str>, Malformed> {
        self.find(name).map(|mut content| self.pool.utf8(content.u16()?)).transpose()
    }
}
