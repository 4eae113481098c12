//! Reads and writes of fields and array elements. Each passes the step rule before it has any effect.

use super::{Effect, Outcome, Touch, Vm};
use crate::classfile::descriptor::Type;
use crate::program::Field;
use crate::state::Ref;

impl Vm {
    pub fn read_field(&mut self, object: Ref, field: &'static Field) -> Outcome<u64> {
        let touch = Touch::field(object, field, false);
        self.touch(&[touch])?;
        let value = self.state.heap.load(object, field.offset);
        self.record_access(&touch, field.value, value, None);
        Ok(value)
    }

    pub fn write_field(&mut self, object: Ref, field: &'static Field, value: u64) -> Outcome {
        let touch = Touch::field(object, field, true);
        self.touch(&[touch])?;
        self.record_access(&touch, field.value, self.state.heap.load(object, field.offset), Some(value));
        if field.value == Type::Reference {
            self.share_with(object, Ref::of(value));
        }
        self.state.heap.store(object, field.offset, value, field.value.into());
        Ok(())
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

    pub fn read_element(&mut self, array: Ref, index: i32) -> Outcome<u64> {
        let (index, element) = (self.checked_index(array, index)?, self.element_type(array));
        let touch = Touch::elements(&self.state.heap, array, index, 1, false);
        self.touch(&[touch])?;
        let value = self.state.heap.load_element(array, element, index);
        self.record_access(&touch, element, value, None);
        Ok(value)
    }

    pub fn write_element(&mut self, array: Ref, index: i32, value: u64) -> Outcome {
        let (index, element) = (self.checked_index(array, index)?, self.element_type(array));
        let value = if element == Type::Boolean { value & 1 } else { value };
        if element == Type::Reference {
            self.check_storable(array, Ref::of(value))?;
        }
        let touch = Touch::elements(&self.state.heap, array, index, 1, true);
        self.touch(&[touch])?;
        self.record_access(&touch, element, self.state.heap.load_element(array, element, index), Some(value));
        if element == Type::Reference {
            self.share_with(array, Ref::of(value));
        }
        self.state.heap.store_element(array, element, index, value);
        Ok(())
    }

    pub fn record_copy(&mut self, target: &Touch) {
        if self.recorder.is_some() && !self.is_free(target) {
            self.record(target.object, Effect::Fills);
        }
    }

    /// Tells a replay about an access that another thread could notice.
    #[inline]
    pub fn record_access(&mut self, touch: &Touch, value: Type, old: u64, new: Option<u64>) {
        if self.recorder.is_some() && !self.is_free(touch) {
            self.record(touch.object, Effect::Access { offset: touch.offset, value, old, new });
        }
    }
}
