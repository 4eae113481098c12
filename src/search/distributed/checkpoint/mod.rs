//! Saves a pass between two rounds, and takes it up again.
//!
//! Every slice flows to the lead, which writes one file. So only that machine's disk has to survive, and any number of
//! workers can share the states out again.

mod file;
mod folder;

use serde::{Deserialize, Serialize};

pub use folder::{Resumed, Saver};

use super::Portable;
use super::pass::{Pass, Progress, Trouble};
use super::record::{Record, pack, unpack};
use super::slice::Part;
use super::strides::Stride;
use super::witness::Journal;
use crate::limit::Limit;

/// From each worker when saving, and from the lead when resuming.
const BLOCKS_IN_ROUND: usize = 8;

/// A pass as a checkpoint has it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Recalled {
    pub journal: Journal,
    /// None if the pass is over.
    pub progress: Option<Progress>,
}

/// Some packed records of one part of a slice.
type Block = (Part, Vec<u8>);

impl<S: Portable, T: Stride<S>> Pass<'_, S, T> {
    /// All workers call this in the same round.
    pub(super) fn save(&mut self, is_last: bool) -> Result<(), Trouble> {
        let past = self.seat.past.iter().map(|journal| Recalled { journal: journal.clone(), progress: None });
        let present = || Recalled { journal: self.journal.clone(), progress: Some(self.progress) };
        let mut draft = self.seat.saver.as_ref().map(|saver| saver.begin(past.chain([present()]).collect()));
        let mut own = self.slice.blocks();
        loop {
            let mut blocks = own.by_ref().take(BLOCKS_IN_ROUND).collect::<Result<Vec<Block>, _>>()?;
            let has_more = !blocks.is_empty();
            let letters = self
                .seat
                .member
                .exchange(|to| (has_more, if to == 0 { std::mem::take(&mut blocks) } else { Vec::new() }))?;
            if let Some(draft) = &mut draft {
                letters.iter().flat_map(|letter| &letter.1).for_each(|block| draft.add(block));
            }
            if letters.iter().all(|letter| !letter.0) {
                break;
            }
        }
        if let (Some(saver), Some(draft)) = (&mut self.seat.saver, draft) {
            saver.finish(draft, is_last);
        }
        Ok(())
    }

    /// Shares out the lead's checkpoint, unless some worker has met a limit or meets one meanwhile.
    pub(super) fn restore(&mut self, mut limit: Option<Limit>) -> Result<Option<Limit>, Trouble> {
        loop {
            let (has_more, mut blocks) = self.deal().map_err(|error| {
                self.seat.member.alarm.raise(format!("the checkpoint could not be read to its end: {error}"))
            })?;
            limit = limit.or_else(|| self.hands.bounds.is_spent());
            let letters = self.seat.member.exchange(|to| (has_more, limit, std::mem::take(&mut blocks[to])))?;
            for (part, block) in &letters[0].2 {
                Record::each(&unpack(block)?, |record| self.slice.restore(*part, record))?;
            }
            limit = letters.iter().find_map(|letter| letter.1);
            if limit.is_some() || !letters[0].0 {
                return Ok(limit);
            }
        }
    }

    /// Whether the file goes on, and for each worker its records of the next few blocks.
    fn deal(&mut self) -> std::io::Result<(bool, Vec<Vec<Block>>)> {
        let workers = self.seat.member.count();
        let mut dealt = vec![Vec::new(); workers];
        for _ in 0..BLOCKS_IN_ROUND {
            let Some((part, block)) = self.seat.resumed.as_mut().map_or(Ok(None), Resumed::next_block)? else {
                return Ok((false, dealt));
            };
            let mut piles = vec![Vec::new(); workers];
            Record::each(&unpack(&block)?, |record| {
                record.append_to(&mut piles[record.key.tag().owner(workers)]);
                Ok(())
            })?;
            dealt.iter_mut().zip(piles).for_each(|(blocks, pile)| blocks.push((part, pack(&pile))));
        }
        Ok((true, dealt))
    }
}
