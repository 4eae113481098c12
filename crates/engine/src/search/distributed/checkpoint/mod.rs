//! Saves a pass between two rounds, and takes it up again.
//!
//! Every slice flows to the lead, which writes one file. So only that machine's disk has to survive, and any number of
//! workers can share the states out again.

mod file;
mod folder;

use bogorvm_cluster::{Broken, Member};
use folder::Draft;
pub use folder::{Resumed, Saver};
use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use super::Portable;
use super::pass::{Pass, PassError, Progress};
use super::record::{Key, Record, pack, unpack};
use super::slice::Part;
use super::successors::Successors;
use super::witness::Journal;
use crate::Fingerprint;
use crate::limit::Limit;
use crate::search::table::Table;

/// From each worker when saving, and from the lead when resuming.
const BLOCKS_IN_ROUND: usize = 8;
const KEYS_IN_BLOCK: usize = 1 << 14;

/// A pass as a checkpoint has it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedPass {
    pub journal: Journal,
    /// None if the pass is over.
    pub progress: Option<Progress>,
}

/// Some packed records of one part of a slice.
type Block = (Part, Vec<u8>);

fn keys_in(block: &[u8]) -> impl Iterator<Item = Fingerprint> {
    block.as_chunks().0.iter().map(|&key| Fingerprint::from_le_bytes(key))
}

fn unreadable(member: &Member, error: &std::io::Error) -> Broken {
    member.alarm.raise(format!("the checkpoint could not be read to its end: {error}"))
}

impl<S: Portable, T: Successors<S>> Pass<'_, S, T> {
    fn begin_draft(&self) -> Option<Draft> {
        let past = self.peer.past.iter().map(|journal| SavedPass { journal: journal.clone(), progress: None });
        let present = || SavedPass { journal: self.journal.clone(), progress: Some(self.progress) };
        self.peer.saver.as_ref().map(|saver| saver.begin(past.chain([present()]).collect()))
    }

    /// For a depth-first search, whose open states are in the journal.
    pub(super) fn save_table(&mut self, table: &Table, is_last: bool) {
        let (Some(mut draft), Some(saver)) = (self.begin_draft(), &mut self.peer.saver) else { return };
        let mut keys = Vec::new();
        table.for_each(|state| {
            keys.push(state.to_le_bytes());
            if keys.len() == KEYS_IN_BLOCK {
                draft.add(&(Part::Table, Bytes::new(keys.as_flattened())));
                keys.clear();
            }
        });
        draft.add(&(Part::Table, Bytes::new(keys.as_flattened())));
        saver.finish(draft, is_last);
    }

    /// Gives the limit that has stopped it, if any.
    pub(super) fn restore_table(&mut self, table: &Table) -> Result<Option<Limit>, PassError> {
        let Some(resumed) = &mut self.peer.resumed else { return Ok(None) };
        table.reserve(self.progress.work.states);
        let mut table = table.handle();
        while let Some((_, keys)) = resumed.next_block().map_err(|error| unreadable(&self.peer.member, &error))? {
            keys_in(&keys).for_each(|key| _ = table.insert(key));
            if let Some(limit) = self.executor.bounds.is_spent() {
                return Ok(Some(limit));
            }
        }
        Ok(None)
    }

    /// All workers call this in the same round.
    pub(super) fn save(&mut self, is_last: bool) -> Result<(), PassError> {
        let mut draft = self.begin_draft();
        let mut own = self.slice.blocks();
        loop {
            let mut blocks = own.by_ref().take(BLOCKS_IN_ROUND).collect::<Result<Vec<Block>, _>>()?;
            let has_more = !blocks.is_empty();
            let messages = self
                .peer
                .member
                .exchange(|to| (has_more, if to == 0 { std::mem::take(&mut blocks) } else { Vec::new() }))?;
            if let Some(draft) = &mut draft {
                messages.iter().flat_map(|message| &message.1).for_each(|block| draft.add(block));
            }
            if messages.iter().all(|message| !message.0) {
                break;
            }
        }
        if let (Some(saver), Some(draft)) = (&mut self.peer.saver, draft) {
            saver.finish(draft, is_last);
        }
        Ok(())
    }

    /// Shares out the lead's checkpoint, unless some worker has met a limit or meets one meanwhile.
    pub(super) fn restore(&mut self, mut limit: Option<Limit>) -> Result<Option<Limit>, PassError> {
        loop {
            let (has_more, mut blocks) = self.deal().map_err(|error| unreadable(&self.peer.member, &error))?;
            limit = limit.or_else(|| self.executor.bounds.is_spent());
            let messages = self.peer.member.exchange(|to| (has_more, limit, std::mem::take(&mut blocks[to])))?;
            for (part, block) in &messages[0].2 {
                Record::each(&unpack(block)?, |record| self.slice.restore(*part, record))?;
            }
            limit = messages.iter().find_map(|message| message.1);
            if limit.is_some() || !messages[0].0 {
                return Ok(limit);
            }
        }
    }

    /// Whether the file goes on, and for each worker its records of the next few blocks.
    fn deal(&mut self) -> std::io::Result<(bool, Vec<Vec<Block>>)> {
        let workers = self.peer.member.count();
        let mut dealt = vec![Vec::new(); workers];
        for _ in 0..BLOCKS_IN_ROUND {
            let Some((part, block)) = self.peer.resumed.as_mut().map_or(Ok(None), Resumed::next_block)? else {
                return Ok((false, dealt));
            };
            let mut piles = vec![Vec::new(); workers];
            let mut add = |record: Record| record.append_to(&mut piles[record.key.tag().owner(workers)]);
            if matches!(part, Part::Table) {
                keys_in(&block).map(Key::of_state).for_each(|key| add(Record { key, parent: key.tag(), state: &[] }));
            } else {
                Record::each(&unpack(&block)?, |record| {
                    add(record);
                    Ok(())
                })?;
            }
            dealt.iter_mut().zip(piles).for_each(|(blocks, pile)| blocks.push((part, pack(&pile))));
        }
        Ok((true, dealt))
    }
}
