//! Facts about single objects, and the marks that threads carry while an operation on one could still be under way.
//!
//! An object of the base is known by its name. Younger ones have none that lasts, so all of one class share their facts.

use super::contracts::Family;
use super::{Role, Vm};
use crate::facts::Fact;
use crate::state::Ref;

/// What can be learned of an object, a group of threads or a thread.
#[derive(Debug, Clone, Copy)]
pub(super) enum Topic {
    /// A method that is not atomic is called on it.
    Observed,
    /// That can happen while another thread's call or addition is under way.
    Overlapped,
    /// The program asks for its size.
    Counted,
    /// The program can see that it has been shut down.
    SeenStopped,
    /// The program can see the order of its entries.
    Ordered,
    /// The program can see that it has not been released yet.
    Probed,
    /// It is a lock that is held from one step to the next, so the order of its waiters can show.
    Queued,
    /// Three threads of this group live at once.
    Alike,
    /// The program can tell this group's threads apart.
    Distinct,
    /// A thread reads it between the joins of a group's threads.
    ReadBetweenJoins,
    /// The program's own code parks this thread.
    Parks,
}

/// The low bit is free for a mark to say that it writes, and the next four hold the family. Objects that share a tag by
/// chance share their facts, which costs states and never a verdict.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Tag(pub u32);

const FAMILY_MASK: u32 = 0x1E;

impl Tag {
    pub fn of_name(family: Family, name: u64) -> Tag {
        Tag((name.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32 & !0x1F | 0x20 | (family as u32) << 1)
    }

    /// The tag that stands for any object of its family.
    fn any(self) -> Tag {
        Tag(self.0 & FAMILY_MASK)
    }

    pub fn covers(self, other: Tag) -> bool {
        self == other || self == other.any()
    }
}

pub(super) fn fact_about(topic: Topic, tag: Tag) -> Fact {
    Fact::Conflicting((u64::from(tag.0) << 8 | topic as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93))
}

impl Vm {
    /// Null stands for any object of the family.
    #[inline]
    pub(super) fn tag(&self, family: Family, object: Ref) -> Tag {
        let heap = &self.state.heap;
        match object {
            Ref::NULL => Tag((family as u32) << 1),
            _ => Tag::of_name(family, heap.lasting_name(object).unwrap_or_else(|| heap.class(object).key)),
        }
    }

    #[inline]
    pub(super) fn knows(&self, topic: Topic, tag: Tag) -> bool {
        self.facts.contains(fact_about(topic, tag))
    }

    pub(super) fn knows_of_any(&self, topic: Topic, tag: Tag) -> bool {
        self.knows(topic, tag) || self.knows(topic, tag.any())
    }

    pub(super) fn learn_about(&mut self, topic: Topic, tag: Tag) {
        if self.step.is_optimistic && !self.knows(topic, tag) {
            let method = self.stack.frames.last().map(|frame| frame.code.method.to_string());
            tracing::trace!(?topic, tag = tag.0, method, "learning");
            self.learn(fact_about(topic, tag));
        }
    }

    /// Counting a latch down or completing a future commutes to the left, unless somebody can see that it has not happened.
    pub(super) fn role_of_release(&self, tag: Tag) -> Role {
        if self.lets_commute() && !self.knows(Topic::Probed, tag) { Role::Release } else { Role::Commit }
    }

    /// The step then ends at its next gate, so that there is a state with the mark in it.
    pub(super) fn leave_mark(&mut self, tag: Tag, writes: bool) {
        if !self.step.is_alone {
            self.state.threads.change(self.current).mark = tag.0 | u32::from(writes);
            self.step.has_left_mark = true;
        }
    }

    /// The running thread uses an object in a way that could see the middle of what others have marked.
    #[inline]
    pub(super) fn look_for_marks(&mut self, tag: Tag, writes: bool) {
        if self.step.others_have_marks {
            let marks = self.state.threads.live().filter(|(id, _)| *id != self.current).map(|(_, thread)| thread.mark);
            let met = marks.filter(|&mark| mark != 0 && (writes || mark & 1 != 0)).map(|mark| Tag(mark & !1));
            for tag in met.filter(|&marked| tag.covers(marked)).collect::<Vec<_>>() {
                self.learn_about(Topic::Overlapped, tag);
            }
        }
    }
}
