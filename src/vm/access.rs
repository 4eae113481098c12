//! The step rule.
//!
//! A step is `opener? plain* commit? release*`, with free operations anywhere. Openers and race-free plain accesses
//! commute to the right of other threads' operations, and releases to the left, so any run can be reordered into whole
//! steps. Plain accesses come only before the commit so that each lies in a step from a stored state, where it is
//! compared with the other threads' next steps: that is how a wrong assumption of race freedom gets noticed.

use super::{Halt, Outcome, Trap, Vm};
use crate::program::{Class, Field, Origin, Shape, Variable};
use crate::reduction::{Access, Feature, Reduction};
use crate::state::{Heap, Ref, width};

/// Past this many accesses a step commits, so that its record stays small.
const MAX_ACCESSES: usize = 1 << 14;

/// A skipped state cannot be matched, so a long stretch without one would be run again from every way into it.
const MAX_MERGED_STEPS: u32 = 16;

/// How an operation that other threads can notice fits into a step.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// Comes first, and commutes to the right: a lock's acquisition, a join, a choice.
    Opener,
    /// A shared access at a site with no known race.
    Plain,
    /// Commutes with nothing.
    Commit,
    /// Commutes to the left, and commits.
    Release,
    /// Comes first, and commits.
    Blocking,
}

/// An access that is about to happen.
#[derive(Clone, Copy)]
pub struct Touch {
    pub object: Ref,
    /// In bytes.
    pub offset: u64,
    pub length: u64,
    pub variable: Variable,
    pub writes: bool,
    pub synchronises: bool,
}

impl Touch {
    #[inline]
    pub fn field(object: Ref, field: &Field, writes: bool) -> Touch {
        Touch {
            object,
            offset: 8 * u64::from(field.offset),
            length: 8,
            variable: field.variable,
            writes,
            synchronises: field.volatile,
        }
    }

    pub fn elements(heap: &Heap, array: Ref, first: u32, count: u32, writes: bool) -> Touch {
        let Shape::Array { element, elements, .. } = heap.class(array).shape else {
            unreachable!("only arrays have elements")
        };
        let (offset, length) = (Heap::element_offset(element, first), u64::from(count) * u64::from(width(element)));
        Touch { object: array, offset, length, variable: elements, writes, synchronises: false }
    }
}

impl Vm {
    #[inline]
    pub fn reduces(&self) -> bool {
        self.settings.reduction == Reduction::Full
    }

    /// Ends the step if an operation with this role cannot be part of it. Call it once, before any effect.
    #[inline]
    pub fn gate(&mut self, role: Role) -> Outcome {
        if !self.is_searching() {
            return Ok(());
        }
        let role = match role {
            _ if self.thread().atomic > 0 => Role::Release,
            _ if self.reduces() && !self.learned.has(Feature::WaitsInAtomicBlock) => role,
            _ => Role::Blocking,
        };
        let fits = match role {
            Role::Opener | Role::Blocking => !self.step.begun,
            Role::Plain | Role::Commit => !self.step.committed,
            Role::Release => true,
        };
        if !fits {
            let has_company =
                if self.reduces() { self.others_can_move() } else { self.state.threads.live().nth(1).is_some() };
            if has_company || self.step.merged >= MAX_MERGED_STEPS {
                return Err(Trap::Pause);
            }
            // The state here would have this one successor, so there is no need to stop and store it.
            self.step.merged += 1;
            self.step.committed = false;
            self.step.has_rivals = false;
        }
        self.step.begun = true;
        self.step.committed |= !matches!(role, Role::Opener | Role::Plain);
        Ok(())
    }

    /// The gate of an operation on a private object, which only an unreduced search stops at.
    #[inline]
    pub(super) fn private_gate(&mut self) -> Outcome {
        if self.reduces() { Ok(()) } else { self.gate(Role::Blocking) }
    }

    /// Notes that the program uses a feature. If this pass assumed otherwise, what led here cannot be trusted.
    pub fn observe(&mut self, feature: Feature) -> Outcome {
        self.lessons.add(feature);
        if !self.is_searching() {
            self.learned.add(feature);
        }
        if self.learned.has(feature) { Ok(()) } else { Err(self.stop(Halt::Unforeseen)) }
    }

    /// Whether no other thread can tell when this access happens.
    #[inline]
    pub(super) fn is_free(&self, touch: &Touch) -> bool {
        let heap = &self.state.heap;
        !heap.has(touch.object, Heap::SHARED)
            || self.reduces()
                && (!touch.writes && (heap.has(touch.object, Heap::IMMUTABLE) || !self.learned.is_written(touch.variable))
                    // Other threads wait at the class's door until its initialiser is done.
                    || heap.is_statics(touch.object) && heap.owner(touch.object) == Some(self.current))
    }

    /// Whether another thread could come between the parts of an operation that makes these accesses.
    pub fn may_interleave(&self, touches: &[Touch]) -> bool {
        self.is_searching()
            && !self.step.is_alone
            && touches.iter().any(|touch| !self.is_free(touch) && self.is_scheduled(touch))
    }

    /// Passes the gate for one operation's accesses, and records them.
    #[inline(always)]
    pub fn touch(&mut self, touches: &[Touch]) -> Outcome {
        if !self.is_searching() {
            return Ok(());
        } else if touches.iter().all(|touch| self.is_free(touch)) {
            return self.private_gate();
        }
        let commits = self.may_interleave(touches);
        if !self.step.is_alone {
            self.gate(if commits { Role::Commit } else { Role::Plain })?;
        }
        for touch in touches {
            if !self.is_free(touch) {
                self.note(touch, commits && (touches.len() == 1 || self.is_scheduled(touch)))?;
            }
        }
        Ok(())
    }

    /// Whether a shared access has to commit, because it may conflict with another thread's next step.
    #[inline]
    fn is_scheduled(&self, touch: &Touch) -> bool {
        match touch.synchronises {
            _ if !self.reduces() || self.thread().atomic > 0 => true,
            true if self.learned.is_modelled(touch.variable) => true,
            _ => self.learned.is_conflicting(self.context(touch)),
        }
    }

    /// The running place. For an atomic access also its caller's, since one place inside an atomic serves all of its users.
    #[inline]
    fn context(&self, touch: &Touch) -> u64 {
        let frames = self.stack.frames.iter().rev().take(1 + usize::from(touch.synchronises));
        frames.fold(0, |context: u64, frame| context.rotate_left(29) ^ frame.place().key())
    }

    #[inline]
    fn note(&mut self, touch: &Touch, scheduled: bool) -> Outcome {
        let &Touch { object, offset, length, variable, writes, synchronises } = touch;
        if writes && self.state.heap.has(object, Heap::IMMUTABLE) {
            return Err(self.unsupported("the program writes to the characters of a shared String"));
        } else if writes && self.reduces() {
            self.lessons.add_written(variable);
        }
        // No other step from the same state can reach an object that this one made.
        if self.step.has_rivals && !self.step.is_alone && self.state.heap.predates_step(object) {
            let count = self.accesses.len() - self.step.first_access;
            if self.step.stop_at_access == Some(count) {
                return Err(Trap::Pause);
            }
            let start = object.word() * 8 + offset;
            let caller = self.blameable_caller(object);
            let (site, context) = (self.stack.top().place().site(), self.context(touch));
            let synchronises = synchronises || self.thread().atomic > 0;
            self.accesses.push(Access {
                context,
                scheduled,
                start,
                end: start + length,
                object: object.0,
                variable: variable.0,
                site,
                caller,
                writes,
                synchronises,
            });
            self.step.committed |= count >= MAX_ACCESSES;
        }
        Ok(())
    }

    /// The application's site that the running operation serves, unless a thread-safe JDK class lies between.
    #[inline]
    fn blameable_caller(&self, object: Ref) -> Option<u32> {
        let mut places = self.stack.frames.iter().rev().map(|frame| frame.place());
        let is_excuse = |class: &Class| class.races_on_purpose && !self.state.heap.class(object).is_for_one_thread;
        let place = places.find(|place| place.class().origin == Origin::Application || is_excuse(place.class()))?;
        (place.class().origin == Origin::Application).then(|| place.site())
    }

    /// Call before storing `value` in `object`, so that whatever a shared object reaches is shared.
    #[inline]
    pub fn share_with(&mut self, object: Ref, value: Ref) {
        if self.is_searching() && self.state.heap.has(object, Heap::SHARED) {
            self.state.heap.publish(value);
        }
    }
}
