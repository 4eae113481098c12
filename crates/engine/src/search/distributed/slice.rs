//! The states that one worker owns. Only their fingerprints have to be in memory.

use std::io;

use serde::{Deserialize, Serialize};

use super::record::{Record, Tag, pack, unpack};
use super::spool::Spool;
use crate::search::fingerprints::Fingerprints;

#[derive(Default)]
pub struct Slice {
    pub table: Fingerprints,
    /// Every state's key and parent, oldest first.
    trail: Spool,
    /// Where the last look-up in it ended.
    trail_block: Option<usize>,
    /// The layer that is being expanded: what is left of the open block, and the first block not yet opened.
    layer: Spool,
    open: Vec<u8>,
    offset: usize,
    unopened: usize,
    next_layer: Spool,
}

/// The parts that a slice is saved in.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Part {
    Trail,
    Layer,
    NextLayer,
    /// The table of a depth-first search. A block has bare keys instead of packed records.
    Table,
}

impl Slice {
    /// Queues the state if it is new.
    pub fn receive(&mut self, record: Record) -> io::Result<()> {
        if self.table.insert(record.key.hash()) {
            self.trail.push(&Record { state: &[], ..record })?;
            self.next_layer.push(&record)?;
        }
        Ok(())
    }

    /// Whether the present layer has a state left.
    pub fn has_next(&mut self) -> io::Result<bool> {
        while self.offset == self.open.len() && self.unopened < self.layer.block_count() {
            (self.open, self.offset) = (unpack(&self.layer.block(self.unopened)?)?, 0);
            self.unopened += 1;
        }
        Ok(self.offset < self.open.len())
    }

    /// That state, and what to pass to `pop` once it has been expanded.
    pub fn peek(&self) -> io::Result<(Record<'_>, usize)> {
        Record::split(&self.open[self.offset..]).map(|(record, rest)| (record, self.open.len() - rest.len()))
    }

    pub fn pop(&mut self, end: usize) {
        self.offset = end;
    }

    pub fn has_next_layer(&self) -> bool {
        !self.next_layer.is_empty()
    }

    /// The present one must be used up.
    pub fn begin_next_layer(&mut self) {
        (self.layer, self.unopened) = (std::mem::take(&mut self.next_layer), 0);
    }

    /// Ancestors are older, so a walk up the parents reads the trail once, backwards.
    pub fn parent_of(&mut self, tag: Tag) -> io::Result<Option<Tag>> {
        let count = self.trail.block_count();
        let last = self.trail_block.unwrap_or(count - 1);
        for index in (0..=last).rev().chain((last + 1..count).rev()) {
            let mut parent = None;
            Record::each(&unpack(&self.trail.block(index)?)?, |record| {
                parent = parent.or((record.key.tag() == tag).then_some(record.parent));
                Ok(())
            })?;
            if parent.is_some() {
                self.trail_block = Some(index);
                return Ok(parent);
            }
        }
        Ok(None)
    }

    /// All that it holds, in packed blocks.
    pub fn blocks(&mut self) -> impl Iterator<Item = io::Result<(Part, Vec<u8>)>> {
        fn from(part: Part, spool: &mut Spool, first: usize) -> impl Iterator<Item = io::Result<(Part, Vec<u8>)>> {
            (first..spool.block_count()).map(move |index| Ok((part, spool.block(index)?)))
        }
        from(Part::Trail, &mut self.trail, 0)
            .chain([Ok((Part::Layer, pack(&self.open[self.offset..])))])
            .chain(from(Part::Layer, &mut self.layer, self.unopened))
            .chain(from(Part::NextLayer, &mut self.next_layer, 0))
    }

    /// Before any state is expanded.
    pub fn restore(&mut self, part: Part, record: Record) -> io::Result<()> {
        match part {
            Part::Trail | Part::Table if self.table.insert(record.key.hash()) => {
                self.trail.push(&Record { state: &[], ..record })
            }
            Part::Trail | Part::Table => Ok(()),
            Part::Layer => self.layer.push(&record),
            Part::NextLayer => self.next_layer.push(&record),
        }
    }
}
