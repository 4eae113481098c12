//! Final fields (JLS 17.5). The end of a constructor freezes them, and all that they reach.
//!
//! The freeze leaves the thread's view of those locations with the object, and whoever reads one of its final fields takes that over.
//! So a thread that reads such a field before the freeze gets no guarantee, and nor does anybody for what is written afterwards.

use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::program::{Class, Field};
use rustc_hash::FxHashSet;

use super::super::{Location, Outcome, Role, Vm};
use super::edges::FREEZE;
use crate::state::{Heap, History, Ref, View};

/// Where the final fields reach more words, the freeze covers all that the thread has written, as HotSpot's barrier does.
const MAX_FROZEN_WORDS: u32 = 1024;

fn final_fields(class: &'static Class) -> impl Iterator<Item = &'static Field> {
    class.fields().iter().filter(|field| field.def.has(flag::FINAL) && !field.def.has(flag::STATIC))
}

impl Vm {
    /// Call as the running constructor of this object returns.
    pub(in crate::vm) fn freeze_final_fields(&mut self, object: Ref) -> Outcome {
        let (class, me) = (self.stack.top().code.method.class, self.own_view());
        let reached = self.reached_from_final_fields(object, class);
        let is_own_field = |it: &History| {
            it.object == object && final_fields(class).any(|field| 8 * u64::from(field.offset) == it.offset)
        };
        // If a summary is not passed on, that only makes its variable concerned.
        let is_frozen = |it: &History| {
            it.has_values() && (is_own_field(it) || reached.as_ref().is_none_or(|reached| reached.contains(&it.object)))
        };
        if !self.state.histories.now().0.iter().any(|it| it.bound(me) < it.oldest() && is_frozen(it)) {
            return Ok(());
        } else if final_fields(class).any(|field| self.facts.is_concerned(field.variable)) {
            // Another thread may have the object already, and has to get its chance to read first.
            self.admit(Role::Commit)?;
        }
        self.state.heap.publish(object);
        self.state.heap.set_flags(object, Heap::HAS_VIEWS);
        self.state.histories.change().pass_on_where(me, View::Channel(object, FREEZE), is_frozen);
        Ok(())
    }

    /// None if they are too many.
    fn reached_from_final_fields(&self, object: Ref, class: &'static Class) -> Option<FxHashSet<Ref>> {
        let heap = &self.state.heap;
        let references = final_fields(class).filter(|field| class.instance.references.contains(&field.offset));
        let mut waiting: Vec<Ref> = references.map(|field| heap.load_ref(object, field.offset)).collect();
        let (mut reached, mut room) = (FxHashSet::default(), MAX_FROZEN_WORDS);
        while let Some(next) = waiting.pop() {
            if !next.is_permanent() && reached.insert(next) {
                room = room.checked_sub(if heap.references(next).next().is_some() { heap.size(next) } else { 1 })?;
                waiting.extend(heap.references(next).map(|offset| heap.load_ref(next, offset)));
            }
        }
        Some(reached)
    }

    /// Call before any access.
    pub(super) fn acquire_frozen(&mut self, at: Location) {
        if self.state.heap.has(at.object, Heap::HAS_VIEWS)
            && self.field_of(at).is_some_and(|it| it.def.has(flag::FINAL))
        {
            self.pass_on(View::Channel(at.object, FREEZE), self.own_view());
        }
    }

    /// The running thread stores this reference where another may find it without synchronising.
    pub(super) fn concern_unfinished_objects(&mut self, root: Ref) {
        let constructing = self.stack.frames.iter().filter(|frame| frame.code.sets_final_fields());
        let unfinished: Vec<_> = constructing
            .map(|frame| (Ref::of(self.stack.slots[frame.base as usize]), frame.code.method.class))
            .collect();
        let reached = if unfinished.is_empty() { Vec::new() } else { self.young_objects_from(root) };
        for (_, class) in unfinished.into_iter().filter(|(object, _)| reached.contains(object)) {
            final_fields(class).for_each(|field| self.concern(field.variable));
        }
    }
}
