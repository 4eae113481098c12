//! Everything that a run changes, with backtracking and a canonical encoding.

mod base;
mod collect;
mod encode;
mod heap;
mod histories;
mod image;
mod reach;
mod stack;
mod threads;
mod words;

use base::Base;
use encode::Encoder;
pub use encode::{Codec, Fingerprint};
pub use heap::{Heap, Kind, Ref};
pub use histories::{Author, Contents, Histories, History, Store, Versions, View};
pub use image::{CallStack, Image, Imager, Layout};
pub use reach::{Locals, Reached};
pub use stack::{Frame, Hold, HoldKind, Resume, Stack};
pub use threads::{Awoken, Demand, Guard, Status, Stopwatch, Thread, ThreadId, Threads, Timer, Wait};
pub use words::{Bits, Header, width};

#[derive(Clone, Default)]
pub struct State {
    pub heap: Heap,
    pub threads: Threads,
    pub world: World,
    /// Empty under sequential consistency.
    pub histories: Versions,
    /// Standard output so far, when outcomes are wanted.
    pub output: Vec<u8>,
    /// A reader will look at locals, so the collector keeps the dead ones too.
    pub keeps_locals: bool,
    base: Base,
    encoder: Encoder,
}

/// The part of a state that belongs to no object or thread.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct World {
    /// Nanoseconds since the program first read the clock. Before that, any time is as good as any other.
    pub clock: i64,
    pub clock_was_read: bool,
    /// How many nanoseconds have passed while some thread could run, if states keep that.
    pub stalled: i64,
    pub ledger: Ledger,
    /// For each group of anonymous threads: its tag, and how many have been started and not joined.
    pub unjoined: [(u32, u32); 2],
    /// How many thread ids, and how many default thread names, have been handed out.
    pub counters: [u32; 2],
    /// A running hash of [`State::output`].
    pub output_digest: u128,
    /// What the program last told the search. It steers nothing else, so encodings leave it out.
    pub heuristic: i32,
    pub shutting_down: bool,
    pub exited: bool,
}

/// The time on the path that has led to a state, in nanoseconds, and its guesses. It only decides what is learned, so encodings leave it out.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Ledger {
    pub now: i64,
    pub stalled: i64,
    /// How many steps it has taken since it came into doubt.
    pub doubtful_steps: u32,
    pub has_guessed_permit: bool,
}

impl World {
    #[inline]
    pub fn has_unjoined(&self) -> bool {
        self.unjoined != [(0, 0); 2]
    }
}

/// A state to come back to.
#[derive(Clone, Copy)]
pub struct Mark {
    heap: heap::Mark,
    threads: threads::Mark,
    world: World,
    histories: usize,
    output: usize,
}

impl State {
    /// Makes the present heap the base image. From here on, changes can be undone.
    pub fn freeze(&mut self, pinned: &mut [Ref], watched: &mut [Ref]) {
        self.collect(pinned, watched);
        self.heap.freeze();
        self.base = Base::of(&self.heap);
        self.threads.forget_digests();
    }

    #[inline]
    pub fn mark(&mut self) -> Mark {
        Mark {
            heap: self.heap.mark(),
            threads: self.threads.mark(),
            world: self.world,
            histories: self.histories.mark(),
            output: self.output.len(),
        }
    }

    #[inline]
    pub fn undo(&mut self, mark: &Mark) {
        self.heap.undo(mark.heap);
        self.threads.undo(mark.threads);
        self.world = mark.world;
        self.histories.undo(mark.histories);
        self.output.truncate(mark.output);
    }

    pub fn print(&mut self, bytes: &[u8]) {
        self.output.extend(bytes);
        // Byte by byte, so that the digest does not depend on how the text was cut into writes.
        for &byte in bytes {
            let digest = self.world.output_digest.to_le_bytes();
            self.world.output_digest = xxhash_rust::xxh3::xxh3_128_with_seed(&digest, u64::from(byte));
        }
    }
}
