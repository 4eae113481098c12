//! Finds the sets of states from which the program can only go round in circles.
//!
//! A long timeout fires only when nothing else can make progress, and a thread that spins or polls makes none. Such
//! threads keep the search inside a strongly connected component that no step leaves. This is Tarjan's algorithm,
//! restricted to the states in which something waits for that.

use rustc_hash::FxHashMap;

use crate::state::Fingerprint;

#[derive(Default)]
pub struct Components {
    /// The states whose component is not finished, and their places in `order`.
    open: FxHashMap<Fingerprint, usize>,
    order: Vec<Fingerprint>,
}

/// What is known of the component of a state on the search's path.
#[derive(Clone, Copy)]
pub struct Component {
    place: usize,
    lowest: usize,
    has_exit: bool,
    pub reads_clock: bool,
}

impl Components {
    pub fn enter(&mut self, state: Fingerprint) -> Component {
        let place = self.order.len();
        self.open.insert(state, place);
        self.order.push(state);
        Component { place, lowest: place, has_exit: false, reads_clock: false }
    }

    /// A step led to a state that is not expanded from here, if it led to one at all.
    pub fn link(&self, from: &mut Component, to: Option<Fingerprint>) {
        match to.and_then(|to| self.open.get(&to)) {
            Some(&place) => from.lowest = from.lowest.min(place),
            None => from.has_exit = true,
        }
    }

    /// The search returns from a state to its parent.
    pub fn leave(&mut self, child: Option<Component>, parent: Option<&mut Component>) {
        if let Some(root) = child.filter(Component::is_root) {
            self.order.drain(root.place..).for_each(|state| _ = self.open.remove(&state));
        }
        match (parent, child.filter(|child| !child.is_root())) {
            (Some(parent), Some(child)) => {
                parent.lowest = parent.lowest.min(child.lowest);
                parent.has_exit |= child.has_exit;
                parent.reads_clock |= child.reads_clock;
            }
            (Some(parent), None) => parent.has_exit = true,
            (None, _) => {}
        }
    }
}

impl Component {
    fn is_root(&self) -> bool {
        self.lowest == self.place
    }

    /// Once all of a state's steps are taken: whether its component is complete and no step leaves it. True only once.
    pub fn take_if_idle(&mut self) -> bool {
        self.is_root() && !std::mem::replace(&mut self.has_exit, true)
    }
}
