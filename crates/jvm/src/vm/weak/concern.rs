//! Learns which variables need histories.
//!
//! At first none has one, and every read sees the newest store. That is right as long as the write happens before the read. To check
//! that, a write to a shared object leaves a *summary*, which says who knows of it. A variable is concerned once
//!
//! - a thread uses it without knowing of the last write, unless both accesses are volatile;
//! - it is used in a mode between plain and volatile, or it is a volatile field and is used in any other mode; or
//! - a thread has read a reference without knowing of its store, and the variable is in an object that this leads to.
//!
//! The last rule covers the writes to an object from before it was shared, which leave no summary. They happen before the store that
//! first shares it, so a thread that knows of each store on its way to the object knows of them too.

use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::program::{Class, Field, Shape, Variable};
use rustc_hash::FxHashSet;

use super::super::memory::Touch;
use super::super::{Location, Mode, Vm};
use crate::facts::Fact;
use crate::state::{Contents, Heap, History, Ref, Store};

impl Vm {
    pub(super) fn field_of(&self, at: Location) -> Option<&'static Field> {
        let heap = &self.state.heap;
        heap.class(at.object).field_at((at.offset / 8) as u32, heap.is_statics(at.object))
    }

    /// The rest of this run may miss an edge that the variable would have carried, so the thread catches up with everything.
    /// Then a failure that it goes on to find is a true one.
    pub(super) fn concern(&mut self, variable: Variable) {
        if !self.facts.is_concerned(variable) {
            self.learn(Fact::Concerned(variable));
            let me = self.own_view();
            if self.state.histories.now().0.iter().any(|it| it.has_values() && it.bound(me) > 0) {
                self.state
                    .histories
                    .change()
                    .0
                    .iter_mut()
                    .filter(|it| it.has_values())
                    .for_each(|it| it.tighten(me, 0));
            }
        }
    }

    /// For the program's access to a variable of a shared object that is not concerned.
    pub(super) fn review_order(&mut self, touch: &Touch) {
        let (at, me, field) = (touch.at, self.own_view(), self.field_of(touch.at));
        let (is_volatile, is_plain) = (touch.mode == Mode::Volatile, !touch.synchronises());
        if field.is_some_and(|field| field.volatile) && is_volatile {
            return;
        } else if field.is_some_and(|field| field.volatile) || !is_volatile && !is_plain {
            return self.concern(at.variable);
        }
        let offset = if field.is_some() { at.offset } else { 0 };
        let index = self.state.histories.now().position(at.object, offset, Contents::Summary);
        let last = index.map(|index| &self.state.histories.now().0[index]);
        if last.is_some_and(|it| it.bound(me) > 0 && (touch.writes || is_plain || it.stores[0].is_plain)) {
            self.concern(at.variable);
        } else if touch.writes && last.is_none_or(|it| it.bounds != [(me, 0)] || is_plain && !it.stores[0].is_plain) {
            // A later volatile write to one element must not hide a plain one to another.
            let is_plain = is_plain || last.is_some_and(|it| it.stores[0].is_plain);
            let stores = vec![Store { is_plain, ..Store::default() }, Store::default()];
            let summary =
                History { stores, bounds: vec![(me, 0)], ..History::new(at.object, offset, Contents::Summary) };
            let histories = &mut self.state.histories.change().0;
            match index {
                Some(index) => histories[index] = summary,
                None => histories.push(summary),
            }
        }
    }

    /// For an operation that reads or writes many locations at once, and has passed its gate.
    pub(in crate::vm) fn review_bulk(&mut self, touches: &[Touch]) {
        for touch in touches.iter().filter(|_| self.step.is_weak && !self.step.is_alone).collect::<Vec<_>>() {
            self.acquire_frozen(touch.at);
            let is_watched = !self.facts.is_concerned(touch.at.variable) && self.is_programs(touch);
            self.use_newest(touch, !touch.writes, is_watched);
        }
    }

    /// Whether a copy has to go element by element, so that each has its history.
    pub(in crate::vm) fn copy_needs_histories(&self, from: Location, to: Location) -> bool {
        let is_concerned = |touch: &Touch| self.facts.is_concerned(touch.at.variable) && self.is_programs(touch);
        self.step.is_weak
            && !self.step.is_alone
            && [from.touch(Mode::Plain, false), to.touch(Mode::Plain, true)].iter().any(is_concerned)
    }

    /// The objects made since the base that this one leads to.
    pub(super) fn young_objects_from(&self, root: Ref) -> Vec<Ref> {
        let heap = &self.state.heap;
        let counts = |object: Ref| {
            !object.is_null()
                && heap.lasting_name(object).is_none()
                && !heap.has(object, Heap::IMMUTABLE)
                && heap.class(object) != self.known.string
        };
        let (mut objects, mut seen, mut scanned) =
            (Vec::from_iter(counts(root).then_some(root)), FxHashSet::from_iter([root]), 0);
        while let Some(&object) = objects.get(scanned) {
            let children = heap.references(object).map(|offset| heap.load_ref(object, offset));
            objects.extend(children.filter(|&child| counts(child) && seen.insert(child)));
            scanned += 1;
        }
        objects
    }

    /// Final fields are left out: they matter only if the object is shared before its constructor ends, which the writer can tell.
    pub(super) fn concern_all_that_is_reached(&mut self, root: Ref) {
        for object in self.young_objects_from(root) {
            let class = self.state.heap.class(object);
            if super::trust::is_trusted(class) {
                continue;
            } else if let Shape::Array { elements, .. } = class.shape {
                self.concern(elements);
            }
            for field in class.ancestry().flat_map(Class::fields) {
                if !field.def.has(flag::STATIC | flag::FINAL | flag::VOLATILE) && !field.has_deliberate_races() {
                    self.concern(field.variable);
                }
            }
        }
    }
}
