//! JDWP's packets. Every id has eight bytes, and numbers are big-endian.

use std::io::{self, Read, Write};

use super::jdwp::event;

pub const HANDSHAKE: &[u8; 14] = b"JDWP-Handshake";
const HEADER_BYTES: u32 = 11;
/// A debugger sends nothing longer than a string that its user has typed.
const MAX_PACKET_BYTES: u32 = 16 << 20;
const REPLY: u8 = 0x80;

/// The specification's error codes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Refusal {
    InvalidThread = 10,
    InvalidThreadGroup = 11,
    ThreadNotSuspended = 13,
    InvalidObject = 20,
    InvalidClass = 21,
    InvalidMethod = 23,
    InvalidField = 25,
    InvalidFrame = 30,
    TypeMismatch = 34,
    InvalidSlot = 35,
    NotImplemented = 99,
    AbsentInformation = 101,
    InvalidEventType = 102,
    IllegalArgument = 103,
    InvalidIndex = 503,
    InvalidLength = 504,
    InvalidString = 506,
    InvalidArray = 508,
    NativeMethod = 511,
}

pub type Answer<T = ()> = Result<T, Refusal>;

pub struct Command {
    pub id: u32,
    pub set: u8,
    pub number: u8,
    pub data: Vec<u8>,
}

impl Command {
    /// Skips replies, of which a debugger owes none.
    pub fn read(from: &mut impl Read) -> io::Result<Command> {
        loop {
            let mut header = [0; HEADER_BYTES as usize];
            from.read_exact(&mut header)?;
            let [length, id] =
                [0, 4].map(|at| u32::from_be_bytes([header[at], header[at + 1], header[at + 2], header[at + 3]]));
            if !(HEADER_BYTES..=MAX_PACKET_BYTES).contains(&length) {
                return Err(io::Error::other(format!("a packet claims {length} bytes")));
            }
            let mut data = vec![0; (length - HEADER_BYTES) as usize];
            from.read_exact(&mut data)?;
            if header[8] & REPLY == 0 {
                return Ok(Command { id, set: header[9], number: header[10], data });
            }
        }
    }
}

pub fn send_reply(to: &mut impl Write, id: u32, answer: Answer<Output>) -> io::Result<()> {
    let (code, data) = answer.map_or_else(|refusal| (refusal as u16, Output::default()), |data| (0, data));
    send(to, id, [REPLY, (code >> 8) as u8, code as u8], &data)
}

pub fn send_events(to: &mut impl Write, events: &Output) -> io::Result<()> {
    send(to, 0, [0, event::COMMAND_SET, event::COMPOSITE], events)
}

fn send(to: &mut impl Write, id: u32, kind: [u8; 3], Output(data): &Output) -> io::Result<()> {
    to.write_all(&[&(HEADER_BYTES + data.len() as u32).to_be_bytes()[..], &id.to_be_bytes(), &kind, data].concat())
}

pub struct Input<'a>(pub &'a [u8]);

impl<'a> Input<'a> {
    fn take(&mut self, count: usize) -> Answer<&'a [u8]> {
        self.0.split_off(..count).ok_or(Refusal::IllegalArgument)
    }

    pub fn number(&mut self, bytes: usize) -> Answer<u64> {
        Ok(self.take(bytes)?.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    pub fn byte(&mut self) -> Answer<u8> {
        self.number(1).map(|number| number as u8)
    }

    pub fn int(&mut self) -> Answer<i32> {
        self.number(4).map(|number| number as i32)
    }

    pub fn id(&mut self) -> Answer<u64> {
        self.number(8)
    }

    pub fn text(&mut self) -> Answer<String> {
        let length = self.number(4)? as usize;
        Ok(String::from_utf8_lossy(self.take(length)?).into_owned())
    }

    /// Every item takes a byte at least, so a wild count soon runs out of data.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Answer<T>) -> Answer<Vec<T>> {
        (0..self.int()?).map(|_| item(self)).collect()
    }
}

#[derive(Default)]
pub struct Output(pub Vec<u8>);

impl Output {
    pub fn number(&mut self, number: u64, bytes: usize) -> &mut Output {
        self.0.extend(&number.to_be_bytes()[8 - bytes..]);
        self
    }

    pub fn byte(&mut self, byte: impl Into<u8>) -> &mut Output {
        self.number(byte.into().into(), 1)
    }

    pub fn int(&mut self, int: i32) -> &mut Output {
        self.number(int as u64, 4)
    }

    pub fn id(&mut self, id: impl Into<u64>) -> &mut Output {
        self.number(id.into(), 8)
    }

    pub fn text(&mut self, text: &str) -> &mut Output {
        self.int(text.len() as i32).0.extend(text.as_bytes());
        self
    }

    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Output, T),
    ) -> &mut Output {
        let items: Vec<T> = items.into_iter().collect();
        self.int(items.len() as i32);
        items.into_iter().for_each(|item| write(self, item));
        self
    }
}
