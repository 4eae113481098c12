//! A state on its way: in a batch between workers, in a queue, or in a checkpoint.

use serde::{Deserialize, Serialize};

use crate::Fingerprint;

/// What a state is stored under.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Key {
    hash: [u8; 16],
    pub kind: KeyKind,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum KeyKind {
    /// The state's fingerprint.
    State,
    /// The hash of the graph that the step passed to `stopIfVisited`, so only the first such step goes on.
    Graph,
    /// The same, for a step that then failed, stopped or was dropped. Only the key's owner knows whether that
    /// counts, and the step has reached no state.
    /// So the record holds the state that it left, and the owner takes the step again.
    GraphWithoutState,
}

/// The half of a key that decides its owner, and by which its children name it. The table goes by other bits.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Tag([u8; 8]);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Record<'a> {
    pub key: Key,
    /// The first state is its own parent.
    pub parent: Tag,
    /// Empty in a trail.
    #[serde(with = "serde_bytes")]
    pub state: &'a [u8],
}

impl Key {
    pub fn of_state(state: Fingerprint) -> Key {
        Key { hash: state.to_le_bytes(), kind: KeyKind::State }
    }

    pub fn of_graph(graph: u128, kind: KeyKind) -> Key {
        Key { hash: graph.to_le_bytes(), kind }
    }

    pub fn hash(self) -> u128 {
        u128::from_le_bytes(self.hash)
    }

    /// The graph after which a step from the record's state may fail or stop.
    pub fn admitted_graph(self) -> Option<u128> {
        (self.kind == KeyKind::GraphWithoutState).then(|| self.hash())
    }

    pub fn tag(self) -> Tag {
        Tag(((self.hash() >> 32) as u64).to_le_bytes())
    }
}

impl Tag {
    pub fn owner(self, workers: usize) -> usize {
        ((u128::from(u64::from_le_bytes(self.0)) * workers as u128) >> 64) as usize
    }
}

impl<'a> Record<'a> {
    pub fn append_to(&self, bytes: &mut Vec<u8>) {
        *bytes = postcard::to_extend(self, std::mem::take(bytes)).expect("plain data can be serialised");
    }

    /// The first record of these bytes, and what follows it.
    pub fn split(bytes: &'a [u8]) -> std::io::Result<(Record<'a>, &'a [u8])> {
        postcard::take_from_bytes(bytes).map_err(std::io::Error::other)
    }

    pub fn each(mut bytes: &'a [u8], mut visit: impl FnMut(Record<'a>) -> std::io::Result<()>) -> std::io::Result<()> {
        while !bytes.is_empty() {
            let record;
            (record, bytes) = Record::split(bytes)?;
            visit(record)?;
        }
        Ok(())
    }
}

/// Neighbouring states are much alike, so a run of records shrinks several times.
pub fn pack(records: &[u8]) -> Vec<u8> {
    if records.is_empty() { Vec::new() } else { lz4_flex::compress_prepend_size(records) }
}

pub fn unpack(block: &[u8]) -> std::io::Result<Vec<u8>> {
    if block.is_empty() {
        Ok(Vec::new())
    } else {
        lz4_flex::decompress_size_prepended(block).map_err(std::io::Error::other)
    }
}
