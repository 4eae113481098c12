//! String constants, which may hold lone surrogates and so cannot be `str`.

use crate::arena;

/// Text in the class file's modified UTF-8 (JVMS 4.4.7).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Text(&'static [u8]);

impl Text {
    pub fn new(bytes: &'static [u8]) -> Text {
        Text(bytes)
    }

    pub fn from_units(units: impl IntoIterator<Item = u16>) -> Text {
        let mut bytes = Vec::new();
        let tail = |bits: u16| 0x80 | (bits & 0x3F) as u8;
        for unit in units {
            match unit {
                1..0x80 => bytes.push(unit as u8),
                0 | 0x80..0x800 => bytes.extend([0xC0 | (unit >> 6) as u8, tail(unit)]),
                _ => bytes.extend([0xE0 | (unit >> 12) as u8, tail(unit >> 6), tail(unit)]),
            }
        }
        Text(arena::keep(bytes))
    }

    pub fn of(text: &str) -> Text {
        Text::from_units(text.encode_utf16())
    }

    /// None if it has a character that a class file spells in its own way.
    #[inline]
    pub fn as_str(self) -> Option<&'static str> {
        // Validating the short names of classes and members took a twentieth of a short check.
        // SAFETY: ASCII is UTF-8.
        if self.0.is_ascii() { Some(unsafe { str::from_utf8_unchecked(self.0) }) } else { str::from_utf8(self.0).ok() }
    }

    pub fn bytes(self) -> &'static [u8] {
        self.0
    }

    pub fn units(self) -> Vec<u16> {
        let mut units = Vec::with_capacity(self.0.len());
        let mut bytes = self.0.iter().map(|&byte| u16::from(byte));
        while let Some(first) = bytes.next() {
            let mut tail = || bytes.next().unwrap_or(0) & 0x3F;
            units.push(match first {
                ..0x80 => first,
                0x80..0xE0 => (first & 0x1F) << 6 | tail(),
                _ => (first & 0x0F) << 12 | tail() << 6 | tail(),
            });
        }
        units
    }
}
