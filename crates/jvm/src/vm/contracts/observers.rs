//! The check that no call outside the table sees the middle of an atomic one.
//!
//! A queue's `poll` clears a node before it unlinks it, and an iterator can meet the queue in between. If `poll` is one step,
//! that state is gone. So once an object is known to have observers, a call on it that commits leaves a *mark* on its thread,
//! and the step ends after it. The mark stays until the thread does something else, which is as long as the real call could
//! still be under way. An observer that meets a mark, or an atomic call that finds another thread inside an observer, makes
//! all calls on that object run operation by operation from the next pass on.
//!
//! A call that does not commit needs no mark: no other thread can learn of it before its step's commit, which comes after
//! its return. An observer beside it is its sibling, and makes it commit.

use bogorvm_frontend::program::code::Contract;

use super::table::{Family, Kind};
use super::{Call, Position, addresses};
use crate::facts::{Fact, Feature};
use crate::vm::topics::{Tag, Topic};
use crate::vm::{Halt, Outcome, Role, Trap, Vm};

impl Vm {
    pub(super) fn observe_object(&mut self, call: &Call, writes: bool, sees_order: bool) -> Outcome {
        let Call { subject, tag, entry, .. } = *call;
        if !subject.is_null() && !self.state.heap.has(subject, crate::state::Heap::SHARED) {
            return Ok(());
        }
        self.learn_about(Topic::Observed, tag);
        self.learn(Fact::Uses(Feature::Observers));
        if entry.family == Family::Executor {
            if !self.has_terminated(subject) {
                self.learn_about(Topic::Overlapped, tag);
            }
            self.learn_about(Topic::Probed, tag);
            // The workers' counts have been dropped on the way here.
            return if self.knows(Topic::Observed, tag) { Ok(()) } else { Err(Trap::halt(Halt::Unforeseen)) };
        } else if sees_order && entry.family == Family::Map {
            self.learn_about(Topic::Ordered, tag);
        }
        let context = self.stack.top().place().key().rotate_left(29) ^ call.code.key;
        let commits = self.facts.is_conflicting(context);
        self.end_run_of_joins();
        self.outside_calls(|vm| vm.admit(if commits { Role::Commit } else { Role::Plain }))?;
        self.note_stand_in(addresses(entry.family, subject, None), subject, context, writes, commits, 0);
        self.look_for_marks(tag, writes);
        Ok(())
    }

    /// The step commits in a callback of an observer, such as `forEach`. The rest of that would pass no gate, although it
    /// could meet calls that the commit has let go.
    #[cold]
    pub(in crate::vm) fn review_commit_in_observer(&mut self) {
        let frames = &self.stack.frames;
        let callback = frames.iter().rposition(|frame| frame.code.contract == Contract::CALLBACK).unwrap_or(0);
        let calls = frames[..callback].iter().filter(|frame| frame.code.contract.is_in_table());
        let observers = calls.map(|frame| self.call_in(&self.stack, frame)).filter(|(entry, subject, _)| {
            !entry.is_atomic() && (subject.is_null() || self.state.heap.has(*subject, crate::state::Heap::SHARED))
        });
        for (_, _, tag) in observers.collect::<Vec<_>>() {
            self.learn_about(Topic::Overlapped, tag);
        }
    }

    pub(super) fn mark_call(&mut self, family: Family, tag: Tag, writes: bool, role: Role) {
        let has_observers = matches!(family, Family::Map | Family::List | Family::Queue | Family::Adder);
        if has_observers && role != Role::Plain && self.knows_of_any(Topic::Observed, tag) {
            self.leave_mark(tag, writes);
        }
    }

    pub(super) fn look_for_observers(&mut self, call: &Call) {
        if call.entry.family == Family::Executor || !self.knows_of_any(Topic::Observed, call.tag) {
            return;
        }
        let reads = matches!(call.entry.kind, Kind::Reads | Kind::ReadsKey);
        let others = self.state.threads.live().filter(|(id, _)| *id != self.current);
        let is_overlapped = others.map(|(id, _)| self.state.threads.stack(id)).any(|stack| {
            stack.frames.iter().filter(|frame| frame.code.contract.is_in_table()).any(|frame| {
                let (entry, _, tag) = self.call_in(stack, frame);
                matches!(entry.kind, Kind::Observes { writes, .. } if writes || !reads) && tag.covers(call.tag)
            })
        });
        if is_overlapped {
            self.learn_about(Topic::Overlapped, call.tag);
        }
    }

    /// An executor is atomic only if its queue is.
    pub(super) fn distrust_caller_of(&mut self, call: &Call, position: &Position) {
        if call.entry.family == Family::Queue && !matches!(position, Position::Outside) {
            let callers = self.stack.frames.iter().rev().filter(|frame| frame.code.contract.is_in_table());
            let tags: Vec<Tag> = callers.take(2).map(|frame| self.call_in(&self.stack, frame).2).collect();
            tags.into_iter().for_each(|tag| self.learn_about(Topic::Overlapped, tag));
        }
    }
}
