//! The constant pool.

use std::collections::HashMap;

use super::shorts;

pub const FIELD: u8 = 9;
pub const METHOD: u8 = 10;
const UTF8: u8 = 1;
const INTEGER: u8 = 3;
const FLOAT: u8 = 4;
const LONG: u8 = 5;
const DOUBLE: u8 = 6;
const CLASS: u8 = 7;
const STRING: u8 = 8;
const NAME_AND_TYPE: u8 = 12;
const METHOD_HANDLE: u8 = 15;
const METHOD_TYPE: u8 = 16;
const DYNAMIC: u8 = 17;
pub const INVOKE_DYNAMIC: u8 = 18;

#[derive(Default)]
pub struct Pool {
    bytes: Vec<u8>,
    indices: HashMap<Vec<u8>, u16>,
    slots: u16,
    /// The entries of the BootstrapMethods attribute.
    pub bootstraps: Vec<Vec<u8>>,
}

impl Pool {
    pub fn text(&mut self, text: &str) -> u16 {
        self.utf8(text.encode_utf16())
    }

    pub fn class(&mut self, name: &str) -> u16 {
        let name = self.text(name);
        self.add(CLASS, &name.to_be_bytes())
    }

    /// `member` is `Owner.name:descriptor`.
    pub fn member(&mut self, tag: u8, member: &str) -> u16 {
        let (owner, rest) = member.split_once('.').expect("a member has an owner");
        let (name, descriptor) = rest.split_once(':').expect("a member has a descriptor");
        let signature = shorts(&[self.text(name), self.text(descriptor)]);
        let body = shorts(&[self.class(owner), self.add(NAME_AND_TYPE, &signature)]);
        self.add(tag, &body)
    }

    /// `literal` is `1`, `1L`, `1.5F`, `1.5D`, or `'text'` with `\uXXXX` for any UTF-16 unit. It may also be
    /// `type=DESCRIPTOR`, `handle=KIND,MEMBER` or `dynamic=SITE`.
    pub fn constant(&mut self, literal: &str) -> u16 {
        if let Some(descriptor) = literal.strip_prefix("type=") {
            let descriptor = self.text(descriptor);
            return self.add(METHOD_TYPE, &descriptor.to_be_bytes());
        } else if let Some((kind, member)) = literal.strip_prefix("handle=").and_then(|rest| rest.split_once(',')) {
            let kind: u8 = kind.parse().unwrap();
            let member = self.member(if kind <= 4 { FIELD } else { METHOD }, member);
            return self.add(METHOD_HANDLE, &[&[kind][..], &member.to_be_bytes()].concat());
        } else if let Some(site) = literal.strip_prefix("dynamic=") {
            return self.dynamic(DYNAMIC, site);
        }
        let (number, suffix) = literal.split_at(literal.len() - 1);
        match suffix {
            "'" => {
                let text = self.utf8(unescape(&number[1..]));
                self.add(STRING, &text.to_be_bytes())
            }
            "L" => self.add(LONG, &number.parse::<i64>().unwrap().to_be_bytes()),
            "F" => self.add(FLOAT, &number.parse::<f32>().unwrap().to_be_bytes()),
            "D" => self.add(DOUBLE, &number.parse::<f64>().unwrap().to_be_bytes()),
            _ => self.add(INTEGER, &literal.parse::<i32>().unwrap().to_be_bytes()),
        }
    }

    /// `site` is `name:descriptor|BOOTSTRAP|ARGUMENT|…`. An argument that is itself dynamic has `~` for `|`.
    pub fn dynamic(&mut self, tag: u8, site: &str) -> u16 {
        let parts: Vec<&str> = site.split('|').collect();
        let arguments: Vec<u16> = parts[2..].iter().map(|each| self.constant(&each.replace('~', "|"))).collect();
        let head = [self.constant(&format!("handle=6,{}", parts[1])), arguments.len().try_into().unwrap()];
        let entry = [shorts(&head), shorts(&arguments)].concat();
        let index = self.bootstraps.iter().position(|known| *known == entry).unwrap_or_else(|| {
            self.bootstraps.push(entry);
            self.bootstraps.len() - 1
        });
        let (name, descriptor) = parts[0].split_once(':').expect("a site has a descriptor");
        let signature = shorts(&[self.text(name), self.text(descriptor)]);
        let body = shorts(&[index.try_into().unwrap(), self.add(NAME_AND_TYPE, &signature)]);
        self.add(tag, &body)
    }

    pub fn into_bytes(self) -> Vec<u8> {
        [shorts(&[self.slots + 1]), self.bytes].concat()
    }

    /// Modified UTF-8: NUL takes two bytes, and each surrogate is encoded alone.
    fn utf8(&mut self, units: impl IntoIterator<Item = u16>) -> u16 {
        let mut bytes = Vec::new();
        for unit in units {
            let tail = |shift: u16| 0x80 | ((unit >> shift) & 0x3f) as u8;
            match unit {
                1..0x80 => bytes.push(unit as u8),
                0 | 0x80..0x800 => bytes.extend([0xc0 | (unit >> 6) as u8, tail(0)]),
                _ => bytes.extend([0xe0 | (unit >> 12) as u8, tail(6), tail(0)]),
            }
        }
        self.add(UTF8, &[shorts(&[bytes.len().try_into().unwrap()]), bytes].concat())
    }

    fn add(&mut self, tag: u8, body: &[u8]) -> u16 {
        *self.indices.entry([&[tag], body].concat()).or_insert_with_key(|entry| {
            let index = self.slots + 1;
            self.slots += if matches!(tag, LONG | DOUBLE) { 2 } else { 1 };
            self.bytes.extend(entry);
            index
        })
    }
}

fn unescape(text: &str) -> Vec<u16> {
    let mut pieces = text.split("\\u");
    let mut units: Vec<u16> = pieces.next().unwrap().encode_utf16().collect();
    for piece in pieces {
        units.push(u16::from_str_radix(&piece[..4], 16).unwrap());
        units.extend(piece[4..].encode_utf16());
    }
    units
}
