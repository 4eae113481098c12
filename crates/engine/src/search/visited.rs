//! The states that a pass has reached, by fingerprint.

use rustc_hash::{FxHashMap, FxHashSet};

use super::table::Handle;
use crate::Fingerprint;

pub struct Visited<'a> {
    pub table: Handle<'a>,
    /// Under a bound, a state has to be expanded again if it is reached by a path that has used less of it. These
    /// then take the table's place.
    depths: Option<FxHashMap<Fingerprint, usize>>,
    cut_off: FxHashSet<Fingerprint>,
}

impl Visited<'_> {
    pub fn new(bounds_depth: bool, table: Handle<'_>) -> Visited<'_> {
        Visited { table, depths: bounds_depth.then(FxHashMap::default), cut_off: FxHashSet::default() }
    }

    /// Whether the state needs expanding, and whether it is new.
    #[inline]
    pub fn reach(&mut self, state: Fingerprint, depth: usize) -> (bool, bool) {
        let Some(depths) = &mut self.depths else { return [self.table.insert(state); 2].into() };
        let known = depths.get(&state).copied();
        let is_shorter = known.is_none_or(|known| depth < known);
        if is_shorter {
            depths.insert(state, depth);
            self.cut_off.remove(&state);
        }
        (is_shorter, known.is_none())
    }

    pub fn cut_off(&mut self, state: Fingerprint) {
        self.cut_off.insert(state);
    }

    pub fn has_unexpanded_states(&self) -> bool {
        !self.cut_off.is_empty()
    }
}
