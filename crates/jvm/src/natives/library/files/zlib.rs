//! Compression and checksums, by zlib-rs.
//!
//! # Algorithm
//!
//! A zlib stream has state that cannot be undone, hashed or sent. So the Java heap holds the *history* of each stream
//! instead: a chain of the calls that it has taken, with their inputs. A call's result is a pure function of that chain. To
//! save running the chain again, each worker keeps its last few live streams under a hash of their histories.
//!
//! # Limits
//!
//! A state holds all the input of every open stream. The first call after a search has backtracked runs its history again.

use std::cell::RefCell;

use bogorvm_engine::limit::{Limit, MAX_INFLATED_BYTES};
use xxhash_rust::xxh3::Xxh3;
use zlib_rs::{Deflate, DeflateFlush, Inflate, InflateError, InflateFlush, Status};

use crate::state::Ref;
use crate::vm::{Arguments, Env, Halt, Outcome, Query, Trap};

pub const CLASS: &str = "bogorvm/runtime/files/Zlib";

const WINDOW_BITS: u8 = 15;
const KEPT_STREAMS: usize = 8;
const CHUNK_BYTES: usize = 1 << 14;

/// The operations and results, as `Zlib.java` numbers them. The flushes have zlib's own numbers.
mod code {
    pub const SYNC_FLUSH: i32 = 2;
    pub const FULL_FLUSH: i32 = 3;
    pub const FINISH: i32 = 4;
    pub const SET_DICTIONARY: i32 = 5;
    pub const START_INFLATING: i32 = 6;

    pub const GOES_ON: u64 = 0;
    pub const ENDED: u64 = 1;
    pub const NEEDS_DICTIONARY: u64 = 2;
    pub const FAILED: u64 = 3;
}

thread_local! {
    static LIVE: RefCell<Vec<(u128, Stream)>> = const { RefCell::new(Vec::new()) };
}

enum Stream {
    Inflating(Inflate),
    Deflating(Deflate),
}

#[derive(Default)]
struct Reply {
    output: Vec<u8>,
    consumed: usize,
    status: u64,
    /// The checksum of the dictionary that is needed.
    dictionary: u32,
    message: Option<&'static str>,
}

pub fn find(name: &str) -> Option<Query> {
    Some(match name {
        "run" => run,
        "crc32" => |vm, it| Ok(int(zlib_rs::crc32::crc32(it.int(0) as u32, vm.bytes(it.object(1))))),
        "adler32" => |vm, it| Ok(int(zlib_rs::adler32::adler32(it.int(0) as u32, vm.bytes(it.object(1))))),
        _ => return None,
    })
}

/// As a register holds an `int`.
fn int(value: u32) -> u64 {
    i64::from(value as i32) as u64
}

/// Takes a history, an operation and its input, and gives a `Zlib.Reply`.
fn run(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let class = vm.class("bogorvm/runtime/files/Zlib$Reply")?;
    vm.initialise(class)?;
    let (history, operation, input) = (it.object(0), it.int(1), vm.bytes(it.object(2)));
    let (stream, reply, before) = if history.is_null() {
        (Stream::start(operation, input), Reply::default(), 0)
    } else {
        let [high, low] = vm.stub_fields(history);
        let hash = u128::from(high) << 64 | u128::from(low);
        let kept = LIVE.with_borrow_mut(|live| live.iter().position(|it| it.0 == hash).map(|at| live.remove(at).1));
        let mut stream = kept.unwrap_or_else(|| run_again(vm, history));
        let reply = stream.take(operation, input);
        (stream, reply, hash)
    };
    if matches!(&stream, Stream::Inflating(inflate) if inflate.total_out() > MAX_INFLATED_BYTES) {
        return Err(Trap::halt(Halt::Limit(Limit::Inflation)));
    }
    let mut hasher = Xxh3::new();
    [&before.to_le_bytes()[..], &operation.to_le_bytes(), input].into_iter().for_each(|part| hasher.update(part));
    let hash = hasher.digest128();
    LIVE.with_borrow_mut(|live| {
        live.truncate(KEPT_STREAMS - 1);
        live.insert(0, (hash, stream));
    });
    let fields = [
        ("high", (hash >> 64) as u64),
        ("low", hash as u64),
        ("output", vm.new_bytes(&reply.output).word()),
        ("consumed", reply.consumed as u64),
        ("status", reply.status),
        ("dictionary", int(reply.dictionary)),
        ("message", reply.message.map_or(0, |text| vm.new_string(text).word())),
    ];
    Ok(vm.new_object_of_ready_class(class, &fields).word())
}

fn run_again(vm: &Env, history: Ref) -> Stream {
    let (mut calls, mut next) = (Vec::new(), history);
    while !next.is_null() {
        let [_, _, previous, operation, input] = vm.stub_fields(next);
        calls.push((operation as i32, vm.bytes(Ref::of(input))));
        next = Ref::of(previous);
    }
    let (operation, settings) = calls.pop().expect("a history begins with the start of its stream");
    let mut stream = Stream::start(operation, settings);
    calls.into_iter().rev().for_each(|(operation, input)| _ = stream.take(operation, input));
    stream
}

impl Stream {
    /// The settings are whether it has a header, and the level of compression, which the stub has checked.
    fn start(operation: i32, settings: &[u8]) -> Stream {
        let has_header = settings[0] != 0;
        match operation {
            code::START_INFLATING => Stream::Inflating(Inflate::new(has_header, WINDOW_BITS)),
            _ => Stream::Deflating(Deflate::new((settings[1] as i8).into(), has_header, WINDOW_BITS)),
        }
    }

    /// Runs until all the input is used and all the output is given, or the stream cannot go on.
    fn take(&mut self, operation: i32, input: &[u8]) -> Reply {
        let mut reply = Reply::default();
        if operation == code::SET_DICTIONARY {
            let is_set = match self {
                Stream::Inflating(inflate) => inflate.set_dictionary(input).is_ok(),
                Stream::Deflating(deflate) => deflate.set_dictionary(input).is_ok(),
            };
            return Reply { status: if is_set { code::GOES_ON } else { code::FAILED }, ..reply };
        }
        let mut chunk = vec![0; CHUNK_BYTES];
        loop {
            let before = self.totals();
            self.advance(operation, &input[reply.consumed..], &mut chunk, &mut reply);
            let [consumed, produced] = [0, 1].map(|side| (self.totals()[side] - before[side]) as usize);
            reply.consumed += consumed;
            reply.output.extend(&chunk[..produced]);
            let is_exhausted = produced < CHUNK_BYTES && (reply.consumed == input.len() || consumed + produced == 0);
            if reply.status != code::GOES_ON || is_exhausted {
                return reply;
            }
        }
    }

    fn totals(&self) -> [u64; 2] {
        match self {
            Stream::Inflating(inflate) => [inflate.total_in(), inflate.total_out()],
            Stream::Deflating(deflate) => [deflate.total_in(), deflate.total_out()],
        }
    }

    fn advance(&mut self, operation: i32, input: &[u8], output: &mut [u8], reply: &mut Reply) {
        let status = |status| if status == Status::StreamEnd { code::ENDED } else { code::GOES_ON };
        let flush = match operation {
            code::SYNC_FLUSH => DeflateFlush::SyncFlush,
            code::FULL_FLUSH => DeflateFlush::FullFlush,
            code::FINISH => DeflateFlush::Finish,
            _ => DeflateFlush::NoFlush,
        };
        match self {
            Stream::Inflating(inflate) => match inflate.decompress(input, output, InflateFlush::SyncFlush) {
                Ok(it) => reply.status = status(it),
                Err(InflateError::NeedDict { dict_id }) => {
                    (reply.status, reply.dictionary) = (code::NEEDS_DICTIONARY, dict_id);
                }
                Err(_) => (reply.status, reply.message) = (code::FAILED, inflate.error_message()),
            },
            Stream::Deflating(deflate) => match deflate.compress(input, output, flush) {
                Ok(it) => reply.status = status(it),
                Err(error) => (reply.status, reply.message) = (code::FAILED, Some(error.as_str())),
            },
        }
    }
}
