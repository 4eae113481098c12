//! The first round of a pass: the workers compare their first states, and the lead says what a checkpoint has of it.

use super::Portable;
use super::checkpoint::Recalled;
use super::pass::{Pass, Trouble};
use super::record::{Key, Record};
use super::strides::Stride;
use crate::search::Ending;

impl<S: Portable, T: Stride<S>> Pass<'_, S, T> {
    /// Fills the slice. Gives an ending if the pass does not have to be searched, or cannot be.
    pub(super) fn open(&mut self) -> Result<Option<Ending>, Trouble> {
        let (digest, recalled) = (self.journal.digest, self.seat.resumed.as_mut().and_then(|it| it.next_pass()));
        self.seat.shares.clear();
        let mut letters = self.seat.member.exchange(|_| (digest, recalled.clone()))?;
        if let Some(odd) = letters.iter().position(|letter| letter.0 != letters[0].0) {
            let [lead, odd] = [0, odd].map(|worker| &self.seat.member.processes[worker]);
            return Ok(Some(self.hands.give_up(&format!("the program starts differently on {lead} and {odd}"))));
        }
        let Some(Recalled { journal, progress }) = letters.swap_remove(0).1 else {
            let key = Key::of_state(self.hands.system.fingerprint());
            if key.tag().owner(self.seat.member.count()) == self.seat.member.index {
                self.slice.receive(Record { key, parent: key.tag(), state: &self.hands.first_state })?;
            }
            self.slice.begin_next_layer();
            return Ok(None);
        };
        let changed = self.hands.changed_resource(&journal.resources).map(|name| format!("resource {name} differs"));
        if let Some(misfit) =
            changed.or((journal.digest != digest).then(|| "the program starts differently".to_owned()))
        {
            let ending =
                self.hands.give_up(&format!("the checkpoint does not fit {}: {misfit}", self.seat.member.name()));
            self.seat.resumed.iter_mut().for_each(|resumed| resumed.refuse(&misfit));
            return Ok(Some(ending));
        }
        self.journal = journal;
        let Some(progress) = progress else { return Ok(Some(self.hands.conclude(&self.journal))) };
        self.progress = progress;
        let limit = self.hands.repeat_all(&self.journal.witnesses).err();
        Ok(self.restore(limit)?.map(Ending::Bounded))
    }
}
