//! The first round of a pass: the workers compare their first states, and the lead says what a checkpoint has of it.

use super::checkpoint::SavedPass;
use super::pass::{Pass, PassError};
use super::record::{Key, Record};
use super::slice::Part;
use super::successors::Successors;
use super::witness::Witness;
use super::{DepthFirst, Portable};
use crate::search::PassResult;
use crate::search::team::Job;

impl<S: Portable, T: Successors<S>> Pass<'_, S, T> {
    /// Fills the slice. Gives an ending if the pass does not have to be searched, or cannot be.
    pub(super) fn open(&mut self, depth_first: Option<DepthFirst<S>>) -> Result<Option<PassResult>, PassError> {
        let (digest, saved) = (self.journal.digest, self.peer.resumed.as_mut().and_then(|it| it.next_pass()));
        self.peer.shares.clear();
        let mut messages = self.peer.member.exchange(|_| (digest, saved.clone()))?;
        if let Some(odd) = messages.iter().position(|message| message.0 != messages[0].0) {
            let [lead, odd] = [0, odd].map(|worker| &self.peer.member.processes[worker]);
            return Ok(Some(self.executor.give_up(&format!("the program starts differently on {lead} and {odd}"))));
        }
        let Some(SavedPass { journal, progress }) = messages.swap_remove(0).1 else {
            return depth_first
                .map_or(Ok(None), |it| self.run_locally(it))?
                .map_or_else(|| self.begin(), |it| Ok(Some(it)));
        };
        let changed = self.executor.changed_resource(&journal.resources).map(|name| format!("resource {name} differs"));
        if let Some(misfit) =
            changed.or((journal.digest != digest).then(|| "the program starts differently".to_owned()))
        {
            let ending =
                self.executor.give_up(&format!("the checkpoint does not fit {}: {misfit}", self.peer.member.name()));
            self.peer.resumed.iter_mut().for_each(|resumed| resumed.refuse(&misfit));
            return Ok(Some(ending));
        }
        self.journal = journal;
        let Some(progress) = progress else { return Ok(Some(self.executor.conclude(&self.journal))) };
        self.progress = progress;
        if let Some(depth_first) = depth_first.filter(|_| self.journal.has_open_states()) {
            return self.run_locally(depth_first)?.map_or_else(|| self.begin(), |it| Ok(Some(it)));
        }
        let limit = self.executor.repeat_all(&self.journal.witnesses).err();
        if T::IS_LAYERED {
            // What a depth-first search has saved comes in order.
            self.slice.table.reserve(self.progress.work.states / self.peer.member.count() as u64);
        }
        self.queue_open_states()?;
        // A limit may have cut one of its walks short.
        let limit = limit.or_else(|| self.executor.system.limit_met());
        Ok(self.restore(limit)?.map(PassResult::Bounded))
    }

    /// Queues the first state.
    fn begin(&mut self) -> Result<Option<PassResult>, PassError> {
        self.executor.go_to_first_state();
        let key = Key::of_state(self.executor.system.fingerprint());
        if key.tag().owner(self.peer.member.count()) == self.peer.member.index {
            self.slice.receive(Record { key, parent: key.tag(), state: &self.executor.first_state })?;
        }
        self.slice.begin_next_layer();
        Ok(None)
    }

    /// Takes over from a depth-first search. Its paths stay in the journal, since they are how its states are reached.
    fn queue_open_states(&mut self) -> std::io::Result<()> {
        let (member, mut result) = (&self.peer.member, Ok(()));
        for Job { path, mut depths } in self.journal.take_open_states() {
            self.executor.walk(&path, |system, depth| {
                let key = Key::of_state(system.fingerprint());
                if depths.pop_if(|it| *it == depth).is_some() && key.tag().owner(member.count()) == member.index {
                    let mut state = Vec::new();
                    system.encode(&mut state);
                    let record = Record { key, parent: key.tag(), state: &state };
                    result = [Part::Trail, Part::Layer].into_iter().try_for_each(|it| self.slice.restore(it, record));
                }
                result.is_err()
            });
            std::mem::replace(&mut result, Ok(()))?;
            self.journal.witnesses.push(Witness::Path(path));
        }
        Ok(())
    }
}
