//! Shared memory: every access to a field or an element comes through [`read`] and [`write`], with its mode.
//!
//! [`Vm::load`], [`Vm::store`] and [`Vm::update`] pass the gate, tell a replay, and then call those two. The interpreter's
//! inner loop calls them directly where no gate is needed, and so do the models of locks and threads, after a gate of their
//! own. A bulk copy moves whole ranges, and only while they are not known to race.
//!
//! Under sequential consistency a mode decides only whether two accesses count as a data race. Under the Java memory model those
//! three hand over to `weak/`. A store of a reference in a shared object marks all that it reaches as shared, which keeps the invariant that
//! no other thread can reach a private object.

use bogorvm_frontend::classfile::descriptor::{self, Type};
use bogorvm_frontend::program::{Field, Shape, Variable};

use super::commuting::ADDITION;
use super::{Effect, Outcome, Vm};
use crate::state::{Bits, Heap, Ref, width};

/// How strongly an access is ordered, in the terms of `VarHandle`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mode {
    Plain,
    Opaque,
    /// For a read, and for the read of an update.
    Acquire,
    /// For a write, and for the write of an update.
    Release,
    Volatile,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fence {
    Acquire,
    Release,
    StoreStore,
    Full,
}

/// A field, or some bytes of an array. Only the VM makes one, so it lies within its object and has the right kind.
#[derive(Clone, Copy)]
pub struct Location {
    pub(super) object: Ref,
    /// In bytes. A field takes a whole word, whatever its type.
    pub(super) offset: u64,
    pub(super) length: u64,
    pub(super) variable: Variable,
    pub(super) value: Type,
    /// Set if it may cross a word's end, or have its bytes in the order opposite to the machine's.
    pub(super) view: Option<ByteOrder>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ByteOrder {
    Little,
    Big,
}

/// An access that is about to happen.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub at: Location,
    pub mode: Mode,
    pub writes: bool,
    /// It reads and writes in one, if it writes at all.
    pub is_update: bool,
    /// Unless it commits, it commutes with other accesses that have this number too. Zero for none.
    pub commutes_as: u64,
}

/// A read that has gone into finding a location, and passes the gate with the access.
pub(super) type EarlyTouch = Option<Touch>;

impl Mode {
    /// That of the bytecodes.
    #[inline]
    pub fn of(field: &Field) -> Mode {
        if field.volatile { Mode::Volatile } else { Mode::Plain }
    }
}

impl Location {
    #[inline]
    pub fn field(object: Ref, field: &Field) -> Location {
        let (offset, variable) = (8 * u64::from(field.offset), field.variable);
        Location { object, offset, length: 8, variable, value: field.value, view: None }
    }

    /// The caller has checked the index.
    #[inline]
    pub(super) fn element(array: Ref, element: Type, variable: Variable, index: u32) -> Location {
        let (offset, length) = (Heap::element_offset(element, index), width(element).into());
        Location { object: array, offset, length, variable, value: element, view: None }
    }

    /// The caller has checked the bounds.
    pub(super) fn elements(heap: &Heap, array: Ref, first: u32, count: u32) -> Location {
        let Shape::Array { element, elements, .. } = heap.class(array).shape else {
            unreachable!("only arrays have elements")
        };
        let one = Location::element(array, element, elements, first);
        Location { length: u64::from(count) * one.length, ..one }
    }

    /// None unless the bytes lie among the array's elements, and references are accessed as references.
    pub(super) fn in_array(heap: &Heap, array: Ref, offset: u64, length: u64, value: Type) -> Option<Location> {
        let Shape::Array { element, elements, .. } = heap.class(array).shape else { return None };
        let [first, end] = [0, heap.length(array)].map(|index| Heap::element_offset(element, index));
        let kinds_agree = match element {
            Type::Reference => value == element && offset.is_multiple_of(8),
            _ => value != Type::Reference,
        };
        let fits = kinds_agree && offset >= first && offset.checked_add(length)? <= end;
        let view = (offset % 8 + length > 8).then_some(ByteOrder::Little);
        fits.then_some(Location { object: array, offset, length, variable: elements, value, view })
    }

    /// The same bits as another type. A field holds its value as a register does, so narrow types are not alike.
    pub fn as_type(self, value: Type) -> Option<Location> {
        let both = |types: [Type; 2]| types.contains(&self.value) && types.contains(&value);
        let is_alike = self.value == value || both([Type::Int, Type::Float]) || both([Type::Long, Type::Double]);
        is_alike.then_some(Location { value, ..self })
    }

    /// For a number in an array.
    pub fn big_endian(self) -> Location {
        Location { view: (self.value != Type::Reference).then_some(ByteOrder::Big), ..self }
    }

    pub fn value(&self) -> Type {
        self.value
    }

    pub fn is_naturally_aligned(&self) -> bool {
        self.offset.is_multiple_of(self.length)
    }

    /// The offsets of a view's bytes, each with its shift in the value.
    fn bytes(self, order: ByteOrder) -> impl Iterator<Item = (u64, u64)> {
        let rank = move |index| if order == ByteOrder::Little { index } else { self.length - 1 - index };
        (0..self.length).map(move |index| (self.offset + index, 8 * rank(index)))
    }

    #[inline]
    pub(super) fn touch(self, mode: Mode, writes: bool) -> Touch {
        Touch { at: self, mode, writes, is_update: false, commutes_as: 0 }
    }
}

impl Touch {
    /// Whether it can be no part of a data race with another such access.
    #[inline]
    pub fn synchronises(&self) -> bool {
        self.mode != Mode::Plain || self.is_update
    }
}

/// The value as a register holds it.
#[inline(always)]
pub(super) fn read(heap: &Heap, at: Location, _: Mode) -> u64 {
    match at.view {
        None if at.length == 8 => heap.load(at.object, (at.offset / 8) as u32),
        None => {
            let bits = Bits::at(at.offset, at.length as u32);
            bits.read_as(at.value, heap.load(at.object, bits.word))
        }
        Some(order) => {
            let word = at.bytes(order).map(|(offset, shift)| heap.load_bytes(at.object, offset, 1) << shift).sum();
            Bits::at(0, at.length as u32).read_as(at.value, word)
        }
    }
}

/// Before the base, and in a single run, nothing keeps track of what is shared.
#[inline(always)]
pub(super) fn write(heap: &mut Heap, at: Location, _: Mode, value: u64, tracks_sharing: bool) {
    if tracks_sharing && at.value == Type::Reference && heap.has(at.object, Heap::SHARED) {
        heap.publish(Ref::of(value));
    }
    let kind = at.value.into();
    match at.view {
        None if at.length == 8 => heap.store(at.object, (at.offset / 8) as u32, value, kind),
        None => heap.store_bytes(at.object, at.offset, at.length as u32, value, kind),
        Some(order) => {
            at.bytes(order).for_each(|(offset, shift)| heap.store_bytes(at.object, offset, 1, value >> shift, kind))
        }
    }
}

impl Vm {
    #[inline(always)]
    pub(super) fn load(&mut self, at: Location, mode: Mode) -> Outcome<u64> {
        let mut touch = at.touch(mode, false);
        if self.step.is_weak {
            return self.access_weakly(touch, None, false, &|_| None).map(|(old, _)| old);
        }
        touch.commutes_as = self.commutes_by_value(&touch, || read(&self.state.heap, at, mode));
        self.touch(&[touch])?;
        let value = read(&self.state.heap, at, mode);
        self.record_access(&touch, value, None);
        Ok(value)
    }

    #[inline(always)]
    pub(super) fn store(&mut self, at: Location, mode: Mode, value: u64) -> Outcome {
        let mut touch = at.touch(mode, true);
        if self.step.is_weak {
            return self.access_weakly(touch, None, false, &|_| Some(value)).map(drop);
        }
        touch.commutes_as = self.commutes_by_value(&touch, || value);
        self.touch(&[touch])?;
        self.record_access(&touch, read(&self.state.heap, at, mode), Some(value));
        self.write(at, mode, value);
        Ok(())
    }

    /// Reads, and writes what `change` gives, in one access. `may_fail` is for a weak compare-and-set.
    /// Gives the old value, and whether it wrote.
    pub(super) fn update(
        &mut self,
        touch: Touch,
        earlier: EarlyTouch,
        may_fail: bool,
        change: impl Fn(u64) -> Option<u64>,
    ) -> Outcome<(u64, bool)> {
        if may_fail && self.settings.weak_memory {
            self.branch_point()?;
        }
        if self.step.is_weak {
            return self.access_weakly(touch, earlier, may_fail, &change);
        }
        let old = read(&self.state.heap, touch.at, touch.mode);
        let new = change(old);
        let adds = touch.is_update && self.adds_blindly();
        let touch = Touch { writes: new.is_some(), commutes_as: if adds { ADDITION } else { 0 }, ..touch };
        match earlier {
            _ if adds && earlier.is_none_or(|it| self.is_free(&it)) && self.add_after_commit(&touch)? => {}
            Some(earlier) => self.touch(&[earlier, touch])?,
            None => self.touch(&[touch])?,
        }
        self.record_access(&touch, old, new);
        new.into_iter().for_each(|new| self.write(touch.at, touch.mode, new));
        Ok((old, new.is_some()))
    }

    /// For an operation that has passed its gate, or for a variable that only the running thread uses.
    #[inline(always)]
    pub(super) fn write(&mut self, at: Location, mode: Mode, value: u64) {
        let tracks_sharing = self.is_searching();
        if at.value == Type::Reference {
            self.forget_reach_through(at.object);
        }
        write(&mut self.state.heap, at, mode, value, tracks_sharing);
    }

    /// For the models, which keep some of their state in the JDK's fields.
    #[inline]
    pub(super) fn read_own_field(&self, object: Ref, field: &Field) -> u64 {
        read(&self.state.heap, Location::field(object, field), Mode::of(field))
    }

    /// Passes the gate for a copy between two ranges of the same length, which may be of a private object.
    pub(super) fn admit_copy(&mut self, from: Location, to: Location) -> Outcome {
        let touches = [from.touch(Mode::Plain, false), to.touch(Mode::Plain, true)];
        self.before_bulk_work(to.length)?;
        self.touch(&touches)?;
        self.review_bulk(&touches);
        if self.recorder.is_some() && !self.is_free(&touches[1]) {
            self.record(to.object, Effect::Fills);
        }
        Ok(())
    }

    /// Copies the first bytes of an admitted range, as if through a buffer.
    pub(super) fn copy(&mut self, from: Location, to: Location, length: u64) {
        self.forget_reach_through(to.object);
        if self.is_searching() && to.value == Type::Reference && self.state.heap.has(to.object, Heap::SHARED) {
            for word in from.offset / 8..(from.offset + length) / 8 {
                self.state.heap.publish(self.state.heap.load_ref(from.object, word as u32));
            }
        }
        self.state.heap.copy((from.object, from.offset), (to.object, to.offset), length, to.value.into());
    }

    /// Tells a replay about an access that another thread could notice.
    #[inline]
    pub(super) fn record_access(&mut self, touch: &Touch, old: u64, new: Option<u64>) {
        if self.recorder.is_some() && !self.is_free(touch) {
            self.record(touch.at.object, Effect::Access { offset: touch.at.offset, value: touch.at.value, old, new });
        }
    }

    /// The name of the field at a byte offset, or the type of the array.
    pub fn name_of_variable(&self, object: Ref, offset: u64) -> String {
        let (heap, class) = (&self.state.heap, self.state.heap.class(object));
        match class.field_at((offset / 8) as u32, heap.is_statics(object)) {
            Some(field) => format!("{}.{}", field.class.java_name(), field.def.name),
            None => descriptor::source_name(class.name),
        }
    }
}
