//! The states that a pass has reached, by fingerprint.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::table::Table;
use crate::Fingerprint;

pub enum Visited {
    All(Arc<Table>),
    /// Under a bound, a state has to be expanded again if it is reached by a path that has used less of it.
    ByDepth {
        depths: FxHashMap<Fingerprint, usize>,
        cut_off: FxHashSet<Fingerprint>,
    },
}

impl Visited {
    pub fn new(bounds_depth: bool, table: Arc<Table>) -> Visited {
        match bounds_depth {
            true => Visited::ByDepth { depths: FxHashMap::default(), cut_off: FxHashSet::default() },
            false => Visited::All(table),
        }
    }

    /// Whether the state needs expanding, and whether it is new.
    #[inline]
    pub fn reach(&mut self, state: Fingerprint, depth: usize) -> (bool, bool) {
        match self {
            Visited::All(table) => {
                let is_new = table.insert(state);
                (is_new, is_new)
            }
            Visited::ByDepth { depths, cut_off } => {
                let known = depths.get(&state).copied();
                let is_shorter = known.is_none_or(|known| depth < known);
                if is_shorter {
                    depths.insert(state, depth);
                    cut_off.remove(&state);
                }
                (is_shorter, known.is_none())
            }
        }
    }

    pub fn cut_off(&mut self, state: Fingerprint) {
        if let Visited::ByDepth { cut_off, .. } = self {
            cut_off.insert(state);
        }
    }

    pub fn has_unexpanded_states(&self) -> bool {
        matches!(self, Visited::ByDepth { cut_off, .. } if !cut_off.is_empty())
    }
}
