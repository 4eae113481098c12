//! Names by which a watcher knows objects.

use rustc_hash::FxHashMap;

use crate::state::Ref;

/// Numbers for objects, from 1, which stay the same when the collector moves them. They keep their objects alive.
#[derive(Clone, Default)]
pub struct Handles {
    objects: Vec<Ref>,
    /// Empty after objects have moved.
    numbers: FxHashMap<Ref, u32>,
}

impl Handles {
    /// 0 for null.
    pub fn of(&mut self, object: Ref) -> u32 {
        if object.is_null() {
            return 0;
        } else if self.numbers.is_empty() {
            self.numbers.extend(self.objects.iter().copied().zip(1..));
        }
        *self.numbers.entry(object).or_insert_with(|| {
            self.objects.push(object);
            self.objects.len() as u32
        })
    }

    pub fn object(&self, handle: u32) -> Option<Ref> {
        self.objects.get((handle as usize).checked_sub(1)?).copied().filter(|object| !object.is_null())
    }

    /// After an undo has dropped the objects from this address up.
    pub fn forget_from(&mut self, top: u32) {
        self.references().filter(|object| object.0 >= top).for_each(|object| *object = Ref::NULL);
    }

    pub(super) fn references(&mut self) -> impl Iterator<Item = &mut Ref> {
        self.numbers.clear();
        self.objects.iter_mut()
    }
}
