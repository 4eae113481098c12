//! The first round of a pass: the workers compare their first states, and the lead says what a checkpoint has of it.

use super::Portable;
use super::checkpoint::SavedPass;
use super::pass::{Pass, PassError};
use super::record::{Key, Record};
use super::successors::Successors;
use crate::search::PassResult;

impl<S: Portable, T: Successors<S>> Pass<'_, S, T> {
    /// Fills the slice. Gives an ending if the pass does not have to be searched, or cannot be.
    pub(super) fn open(&mut self) -> Result<Option<PassResult>, PassError> {
        let (digest, saved) = (self.journal.digest, self.peer.resumed.as_mut().and_then(|it| it.next_pass()));
        self.peer.shares.clear();
        let mut messages = self.peer.member.exchange(|_| (digest, saved.clone()))?;
        if let Some(odd) = messages.iter().position(|message| message.0 != messages[0].0) {
            let [lead, odd] = [0, odd].map(|worker| &self.peer.member.processes[worker]);
            return Ok(Some(self.executor.give_up(&format!("the program starts differently on {lead} and {odd}"))));
        }
        let Some(SavedPass { journal, progress }) = messages.swap_remove(0).1 else {
            let key = Key::of_state(self.executor.system.fingerprint());
            if key.tag().owner(self.peer.member.count()) == self.peer.member.index {
                self.slice.receive(Record { key, parent: key.tag(), state: &self.executor.first_state })?;
            }
            self.slice.begin_next_layer();
            return Ok(None);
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
        let limit = self.executor.repeat_all(&self.journal.witnesses).err();
        Ok(self.restore(limit)?.map(PassResult::Bounded))
    }
}
