//! Finds the sets of states from which the program can only loop, during a depth-first search.
//!
//! A long timeout fires only when nothing else can make progress, and a thread that spins or polls makes none. Such
//! threads keep the search inside a *terminal* component: a strongly connected one that no step leaves. Only the states
//! in which something waits for that are tracked. When the search is about to leave the root of a terminal component,
//! it adds the idle moves there, which let time pass. If the component is still terminal after those, and only daemons
//! move in it, the other threads wait for ever. So does a thread that waits for a lock in each of its states.
//!
//! For example, one thread spins on a flag while another waits a minute for a latch that nobody opens. The spinner's
//! states form a terminal component, so the timeout fires at its root.
//!
//! In a team, such a state enters the shared table only when its component is finished. So a step to a state in the
//! table either leaves the component, or belongs to one that another worker has dealt with whole.

use super::components::{Components, Visit};
use crate::Fingerprint;
use crate::schedule::Step;

#[derive(Default)]
pub struct IdleStates {
    pub components: Components<Fingerprint>,
    pub has_cycle: bool,
    /// A driver dropped a run from one of these states.
    pub has_dropped_runs: bool,
}

/// What is known of the component of a state on the search's path.
#[derive(Clone, Copy)]
pub struct Component {
    visit: Visit,
    pub has_exit: bool,
    pub reads_clock: bool,
    has_foreground: bool,
    /// The threads that are suspects in all of its states so far.
    lock_suspects: u128,
    /// The step being followed is no way out, even if it leads out.
    is_on_optional_step: bool,
    has_let_time_pass: bool,
}

pub enum Idleness {
    /// The program only loops here, so time passes.
    Waits,
    /// It still does, and some thread waits for ever: for a lock, or because only daemons move.
    Stalls,
}

impl IdleStates {
    pub fn enter(&mut self, state: Fingerprint, lock_suspects: u128) -> Component {
        Component {
            visit: self.components.enter(state),
            has_exit: false,
            reads_clock: false,
            has_foreground: false,
            lock_suspects,
            is_on_optional_step: false,
            has_let_time_pass: false,
        }
    }

    /// A step led to a state that is not expanded from here, if it led to one at all.
    pub fn link(&mut self, from: &mut Component, to: Option<Fingerprint>) {
        if to.is_some_and(|to| self.components.link(&mut from.visit, to)) {
            self.has_cycle = true;
        } else {
            from.has_exit |= !from.is_on_optional_step;
        }
    }

    /// The search returns from a state to its parent. `finished` gets the states of a component that this completes.
    #[inline]
    pub fn leave(
        &mut self,
        child: Option<Component>,
        parent: Option<&mut Component>,
        finished: impl FnMut(Fingerprint),
    ) {
        if let Some(child) = child {
            self.components.leave(child.visit, finished);
        }
        match (parent, child.filter(|child| !child.visit.is_root())) {
            (Some(parent), Some(child)) => {
                parent.visit.absorb(child.visit);
                parent.has_exit |= child.has_exit;
                parent.reads_clock |= child.reads_clock;
                parent.has_foreground |= child.has_foreground;
                parent.lock_suspects &= child.lock_suspects;
            }
            (Some(parent), None) => parent.has_exit |= !parent.is_on_optional_step,
            (None, _) => {}
        }
    }
}

impl Component {
    pub fn follow(&mut self, step: &Step) {
        self.reads_clock |= step.read_clock;
        self.has_foreground |= step.is_foreground;
        self.is_on_optional_step = step.is_optional;
    }

    /// Ask once all of a state's steps are taken, and again after its idle moves.
    pub fn idleness(&mut self) -> Option<Idleness> {
        if !self.visit.is_root() || self.has_exit {
            None
        } else if std::mem::replace(&mut self.has_let_time_pass, true) {
            (!self.has_foreground || self.lock_suspects != 0).then_some(Idleness::Stalls)
        } else {
            Some(Idleness::Waits)
        }
    }
}
