//! What the bytecodes and the JDK's copies add to an access: bounds, the types of elements, and ranges.

use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::program::Field;

use super::memory::{self, Touch};
use super::{Location, Mode, Outcome, Vm};
use crate::state::Ref;

impl Vm {
    #[inline(always)]
    pub(super) fn read_field(&mut self, object: Ref, field: &'static Field) -> Outcome<u64> {
        self.load(Location::field(object, field), Mode::of(field))
    }

    pub(super) fn write_field(&mut self, object: Ref, field: &'static Field, value: u64) -> Outcome {
        self.store(Location::field(object, field), Mode::of(field), value)
    }

    pub fn checked_index(&mut self, array: Ref, index: i32) -> Outcome<u32> {
        let length = self.state.heap.length(array);
        u32::try_from(index).ok().filter(|&index| index < length).ok_or_else(|| {
            self.throw_new(
                "java/lang/ArrayIndexOutOfBoundsException",
                &format!("Index {index} out of bounds for length {length}"),
            )
        })
    }

    pub fn element_type(&self, array: Ref) -> Type {
        self.state.heap.class(array).component().map_or(Type::Void, |component| component.value_type())
    }

    /// Throws unless an array of references can hold the value.
    pub fn check_storable(&mut self, array: Ref, value: Ref) -> Outcome {
        match self.state.heap.class(array).component() {
            Some(component) if value.is_null() || self.is_instance(value, component) => Ok(()),
            _ => Err(self.throw_new("java/lang/ArrayStoreException", &self.state.heap.class(value).java_name())),
        }
    }

    pub(super) fn read_element(&mut self, array: Ref, index: i32) -> Outcome<u64> {
        let index = self.checked_index(array, index)?;
        self.load(Location::elements(&self.state.heap, array, index, 1), Mode::Plain)
    }

    pub(super) fn write_element(&mut self, array: Ref, index: i32, value: u64) -> Outcome {
        let index = self.checked_index(array, index)?;
        let at = Location::elements(&self.state.heap, array, index, 1);
        if at.value() == Type::Reference {
            self.check_storable(array, Ref::of(value))?;
        }
        self.store(at, Mode::Plain, if at.value() == Type::Boolean { value & 1 } else { value })
    }

    /// A copy is not atomic, which shows once it is known to race. It then has to be made `count` accesses at a time.
    pub(super) fn copy_can_tear(&self, from: Location, to: Location, count: u64) -> bool {
        let touches = [from.touch(Mode::Plain, false), to.touch(Mode::Plain, true)];
        self.may_interleave(&touches) && (count > 1 || touches.iter().all(|touch| self.may_interleave(&[*touch])))
    }

    /// Between arrays of the same kind of element. It stops at a reference that the target cannot hold.
    pub(super) fn copy_elements(&mut self, from: Location, to: Location) -> Outcome {
        self.admit_copy(from, to)?;
        let [source, target] = [from, to].map(|range| self.state.heap.class(range.object));
        let misfit = target.component().filter(|_| !source.is_subtype_of(target)).and_then(|component| {
            (0..from.length).step_by(8).find(|offset| {
                let value = self.state.heap.load_ref(from.object, ((from.offset + offset) / 8) as u32);
                !value.is_null() && !self.is_instance(value, component)
            })
        });
        self.copy(from, to, misfit.unwrap_or(from.length));
        misfit.map_or(Ok(()), |_| {
            Err(self.throw_new("java/lang/ArrayStoreException", "arraycopy: element type mismatch"))
        })
    }

    /// Between arrays of numbers, reversing each `group` of bytes on the way.
    pub(super) fn copy_bytes(&mut self, from: Location, to: Location, group: usize) -> Outcome {
        self.admit_copy(from, to)?;
        if group == 1 {
            self.copy(from, to, from.length);
            return Ok(());
        }
        let byte = |range: Location, index| Location { offset: range.offset + index, length: 1, ..range };
        let read = |index| memory::read(&self.state.heap, byte(from, index), Mode::Plain);
        let mut bytes: Vec<u64> = (0..from.length).map(read).collect();
        bytes.chunks_mut(group).for_each(<[u64]>::reverse);
        (0..).zip(bytes).for_each(|(index, value)| self.write(byte(to, index), Mode::Plain, value));
        Ok(())
    }

    pub(super) fn field_reads(&self, object: Ref, offsets: std::ops::Range<u32>) -> Vec<Touch> {
        let class = self.state.heap.class(object);
        let fields = offsets.filter_map(|offset| class.field_at(offset, false));
        fields.map(|field| Location::field(object, field).touch(Mode::of(field), false)).collect()
    }

    /// Into a private object of the same class.
    pub(super) fn copy_fields(&mut self, from: Ref, to: Ref, offsets: std::ops::Range<u32>) -> Outcome {
        let reads = self.field_reads(from, offsets);
        self.touch(&reads)?;
        self.review_bulk(&reads);
        for Touch { at, mode, .. } in reads {
            let (target, value) = (Location { object: to, ..at }, memory::read(&self.state.heap, at, mode));
            self.note_first_store(target, mode, value)?;
            self.write(target, mode, value);
        }
        Ok(())
    }
}
