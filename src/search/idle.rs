//! Finds the sets of states from which the program can only go round in circles.
//!
//! A long timeout fires only when nothing else can make progress, and a thread that spins or polls makes none. Such
//! threads keep the search inside a strongly connected component that no step leaves. This is Tarjan's algorithm,
//! restricted to the states in which something waits for that.
//!
//! In a team, such a state enters the shared table only when its component is finished. So a step to a state in the
//! table either leaves the component, or belongs to one that another worker has dealt with whole.

use rustc_hash::FxHashMap;

use crate::schedule::Step;
use crate::state::Fingerprint;

#[derive(Default)]
pub struct Components {
    /// The states whose component is not finished, and their places in `order`.
    open: FxHashMap<Fingerprint, usize>,
    order: Vec<Fingerprint>,
    pub has_cycle: bool,
    /// A driver dropped a run from one of these states.
    pub has_dropped_runs: bool,
}

/// What is known of the component of a state on the search's path.
#[derive(Clone, Copy)]
pub struct Component {
    place: usize,
    lowest: usize,
    has_exit: bool,
    pub reads_clock: bool,
    has_foreground: bool,
    /// The step being followed is no way out, even if it leads out.
    is_on_optional_step: bool,
    has_let_time_pass: bool,
}

pub enum Idleness {
    /// The program only goes round in circles here, so time passes.
    Waits,
    /// It still does, and only daemons move: the other threads wait for ever.
    Stalls,
}

impl Components {
    pub fn enter(&mut self, state: Fingerprint) -> Component {
        let place = self.order.len();
        self.open.insert(state, place);
        self.order.push(state);
        Component {
            place,
            lowest: place,
            has_exit: false,
            reads_clock: false,
            has_foreground: false,
            is_on_optional_step: false,
            has_let_time_pass: false,
        }
    }

    #[inline]
    pub fn is_open(&self, state: Fingerprint) -> bool {
        self.open.contains_key(&state)
    }

    /// A step led to a state that is not expanded from here, if it led to one at all.
    pub fn link(&mut self, from: &mut Component, to: Option<Fingerprint>) {
        match to.and_then(|to| self.open.get(&to)) {
            Some(&place) => (from.lowest, self.has_cycle) = (from.lowest.min(place), true),
            None => from.has_exit |= !from.is_on_optional_step,
        }
    }

    /// The search returns from a state to its parent. `finished` gets the states of a component that this completes.
    #[inline]
    pub fn leave(
        &mut self,
        child: Option<Component>,
        parent: Option<&mut Component>,
        mut finished: impl FnMut(Fingerprint),
    ) {
        if let Some(root) = child.filter(Component::is_root) {
            for state in self.order.drain(root.place..) {
                self.open.remove(&state);
                finished(state);
            }
        }
        match (parent, child.filter(|child| !child.is_root())) {
            (Some(parent), Some(child)) => {
                parent.lowest = parent.lowest.min(child.lowest);
                parent.has_exit |= child.has_exit;
                parent.reads_clock |= child.reads_clock;
                parent.has_foreground |= child.has_foreground;
            }
            (Some(parent), None) => parent.has_exit |= !parent.is_on_optional_step,
            (None, _) => {}
        }
    }
}

impl Component {
    fn is_root(&self) -> bool {
        self.lowest == self.place
    }

    pub fn follow(&mut self, step: &Step) {
        self.reads_clock |= step.read_clock;
        self.has_foreground |= step.is_foreground;
        self.is_on_optional_step = step.is_optional;
    }

    /// Ask once all of a state's steps are taken, and again after its idle moves.
    pub fn idleness(&mut self) -> Option<Idleness> {
        if !self.is_root() || self.has_exit {
            None
        } else if std::mem::replace(&mut self.has_let_time_pass, true) {
            (!self.has_foreground).then_some(Idleness::Stalls)
        } else {
            Some(Idleness::Waits)
        }
    }
}
