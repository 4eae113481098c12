//! From a failing state back to the first, by asking each state's owner for its parent, and forward again by steps.

use super::Portable;
use super::pass::{Pass, Trouble};
use super::record::Tag;
use super::strides::Stride;
use super::witness::Witness;
use crate::limit::{Limit, time_is_up};
use crate::search::{Bounds, Counterexample, Ending};

impl<S: Portable, T: Stride<S>> Pass<'_, S, T> {
    /// The lead gets the counterexample, and the others have then done their part.
    pub(super) fn rebuild(&mut self, failing: &Witness) -> Result<Ending, Trouble> {
        let chain = match failing {
            Witness::State(key, _) => self.ancestry(key.tag())?,
            Witness::Run(_) => Vec::new(),
        };
        if !self.seat.member.leads() {
            return Ok(Ending::Bounded(Limit::Workers));
        }
        let found = match failing {
            Witness::State(..) => self.follow(&chain),
            Witness::Run(_) => self.hands.repeat(failing).err().filter(|it| matches!(it, Ending::Failed(_))),
        };
        let late = || time_is_up(self.hands.bounds.deadline).map(Ending::Bounded);
        Ok(found.or_else(late).unwrap_or_else(|| self.hands.does_not_repeat()))
    }

    /// From this state to a child of the first.
    fn ancestry(&mut self, mut tag: Tag) -> Result<Vec<Tag>, Trouble> {
        let mut chain = Vec::new();
        loop {
            let owner = tag.owner(self.seat.member.count());
            let parent = if owner == self.seat.member.index { self.slice.parent_of(tag)? } else { None };
            match self.seat.member.exchange(|_| parent)?[owner] {
                Some(parent) if parent != tag && (chain.len() as u64) < self.summary().states => {
                    chain.push(std::mem::replace(&mut tag, parent));
                }
                _ => return Ok(chain),
            }
        }
    }

    fn follow(&mut self, chain: &[Tag]) -> Option<Ending> {
        self.hands.go_to_first_state();
        // A failure that was found in time gets shown.
        let (system, stride, bounds) = (&mut *self.hands.system, &mut self.hands.stride, Bounds::default());
        let mut way = Vec::new();
        for &goal in chain.iter().rev() {
            way.extend(stride.advance(system, goal, &bounds)?);
        }
        let state = system.fingerprint();
        let Err(Ending::Failed(Counterexample { schedule, failure })) =
            stride.expand(system, state, &bounds, |_, _| {})
        else {
            return None;
        };
        Some(Ending::Failed(Counterexample { schedule: [way, schedule].concat(), failure }))
    }
}
