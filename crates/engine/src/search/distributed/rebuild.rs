//! From a failing state back to the first, by asking each state's owner for its parent, and forward again by steps.

use super::Portable;
use super::pass::{Pass, PassError};
use super::record::{Key, Tag};
use super::successors::{Origin, Successors};
use super::witness::Witness;
use crate::limit::Limit;
use crate::schedule::Move;
use crate::search::{Bounds, Counterexample, PassResult};

impl<S: Portable, T: Successors<S>> Pass<'_, S, T> {
    /// The lead gets the counterexample, and the others have then done their part.
    pub(super) fn rebuild(&mut self, failing: &Witness) -> Result<PassResult, PassError> {
        let chain = if let Witness::State(key, _) = failing { self.ancestry(key.tag())? } else { Vec::new() };
        if !self.peer.member.leads() {
            return Ok(PassResult::Bounded(Limit::Workers));
        }
        let found = match failing {
            Witness::State(key, _) => self.follow(&chain, key.admitted_graph()),
            _ => self.executor.repeat(failing).err().filter(|it| matches!(it, PassResult::Failed(_))),
        };
        let late = || self.executor.bounds.deadline.passed().map(PassResult::Bounded);
        Ok(found.or_else(late).unwrap_or_else(|| self.executor.does_not_repeat()))
    }

    /// From this state to one that is its own parent: the first, or one that a depth-first search has left open.
    fn ancestry(&mut self, mut tag: Tag) -> Result<Vec<Tag>, PassError> {
        let mut chain = Vec::new();
        loop {
            let owner = tag.owner(self.peer.member.count());
            let parent = if owner == self.peer.member.index { self.slice.parent_of(tag)? } else { None };
            match self.peer.member.exchange(|_| parent)?[owner] {
                Some(parent) if parent != tag && (chain.len() as u64) < self.summary().states => {
                    chain.push(std::mem::replace(&mut tag, parent));
                }
                _ => return Ok([chain, vec![tag]].concat()),
            }
        }
    }

    /// Gives the moves that lead there.
    fn go_to(&mut self, origin: Tag) -> Option<Vec<Move>> {
        let paths = self
            .journal
            .witnesses
            .iter()
            .filter_map(|it| if let Witness::Path(path) = it { Some(&path[..]) } else { None });
        [&[][..]].into_iter().chain(paths).find_map(|path| {
            let mut found = None;
            self.executor.walk(path, |system, depth| {
                found = (Key::of_state(system.fingerprint()).tag() == origin).then_some(depth);
                found.is_some()
            });
            found.map(|depth| path[..depth].to_vec())
        })
    }

    fn follow(&mut self, chain: &[Tag], admitted_graph: Option<u128>) -> Option<PassResult> {
        // The record of a step that is taken again holds its parent's state.
        let (&origin, chain) = chain.get(usize::from(admitted_graph.is_some())..)?.split_last()?;
        let mut way = self.go_to(origin)?;
        // A failure that was found in time gets shown.
        let (system, generator, bounds) = (&mut *self.executor.system, &mut self.executor.generator, Bounds::default());
        for &goal in chain.iter().rev() {
            way.extend(generator.advance(system, goal, &bounds)?);
        }
        let origin = Origin { state: system.fingerprint(), admitted_graph, is_at_bound: false };
        let Err(PassResult::Failed(Counterexample { schedule, failure })) =
            generator.expand(system, origin, &bounds, |_, _| {})
        else {
            return None;
        };
        Some(PassResult::Failed(Counterexample { schedule: [way, schedule].concat(), failure }))
    }
}
