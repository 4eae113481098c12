//! The atomic operations that `Unsafe` and `VarHandle` share.

use crate::classfile::descriptor::Type;
use crate::classfile::op::{DADD, FADD, I2B, I2C, I2S, IADD, IAND, LADD};
use crate::program::{Field, Shape, Variable};
use crate::state::{Ref, width};
use crate::vm::arithmetic::{binary, unary};
use crate::vm::{Outcome, Touch, Vm};

/// A field, or some bytes of an array.
#[derive(Clone, Copy)]
pub struct Cell {
    object: Ref,
    offset: u64,
    /// In bytes. A field takes a whole word, whatever its type.
    size: u32,
    pub value: Type,
    variable: Variable,
    /// The array's bytes are in the order opposite to the machine's.
    pub swapped: bool,
    /// A read that went into finding the cell, and passes the gate with it.
    pub bound: Option<Touch>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Get,
    Set,
    CompareAndSet,
    CompareAndExchange,
    GetAndSet,
    GetAndAdd,
    GetAndOr,
    GetAndAnd,
    GetAndXor,
}

impl Operation {
    /// The operation in a method name of `Unsafe` or `VarHandle`, and the rest of the name.
    pub fn parse(name: &str) -> Option<(Operation, &str)> {
        let prefixes = [
            ("getAndSet", Operation::GetAndSet),
            ("getAndAdd", Operation::GetAndAdd),
            ("getAndBitwiseOr", Operation::GetAndOr),
            ("getAndBitwiseAnd", Operation::GetAndAnd),
            ("getAndBitwiseXor", Operation::GetAndXor),
            ("get", Operation::Get),
            ("set", Operation::Set),
            ("put", Operation::Set),
            ("compareAndSet", Operation::CompareAndSet),
            // A weak compare-and-set never fails spuriously here.
            ("weakCompareAndSet", Operation::CompareAndSet),
            ("compareAndExchange", Operation::CompareAndExchange),
        ];
        prefixes.into_iter().find_map(|(prefix, operation)| Some((operation, name.strip_prefix(prefix)?)))
    }

    pub fn operands(self) -> usize {
        match self {
            Operation::Get => 0,
            Operation::CompareAndSet | Operation::CompareAndExchange => 2,
            _ => 1,
        }
    }

    pub fn applies_to(self, value: Type) -> bool {
        match self {
            Operation::GetAndAdd => !matches!(value, Type::Reference | Type::Boolean),
            Operation::GetAndOr | Operation::GetAndAnd | Operation::GetAndXor => {
                !matches!(value, Type::Reference | Type::Float | Type::Double)
            }
            _ => true,
        }
    }
}

/// Cuts a register's value down to a type, as a store and a load would.
pub fn narrow(value: Type, word: u64) -> u64 {
    match value {
        Type::Boolean => unary(IAND, word),
        Type::Byte => unary(I2B, word),
        Type::Char => unary(I2C, word),
        Type::Short => unary(I2S, word),
        _ => word,
    }
}

impl Cell {
    pub fn field(object: Ref, field: &Field) -> Cell {
        Cell {
            object,
            offset: 8 * u64::from(field.offset),
            size: 8,
            value: field.value,
            variable: field.variable,
            swapped: false,
            bound: None,
        }
    }

    /// None unless the bytes lie among the array's elements, and references are accessed as references.
    pub fn in_array(vm: &Vm, array: Ref, offset: u64, value: Type) -> Option<Cell> {
        let Shape::Array { element, elements, .. } = vm.state.heap.class(array).shape else { return None };
        let [first, end] =
            [0, vm.state.heap.length(array)].map(|index| crate::state::Heap::element_offset(element, index));
        let kinds_agree = if element == Type::Reference {
            value == element && offset.is_multiple_of(8)
        } else {
            value != Type::Reference
        };
        let fits = kinds_agree && offset >= first && offset.checked_add(u64::from(width(value)))? <= end;
        fits.then_some(Cell {
            object: array,
            offset,
            size: width(value),
            value,
            variable: elements,
            swapped: false,
            bound: None,
        })
    }

    pub fn is_naturally_aligned(&self) -> bool {
        self.offset.is_multiple_of(u64::from(self.size))
    }

    fn is_aligned(&self) -> bool {
        self.offset % 8 + u64::from(self.size) <= 8
    }

    fn reorder(&self, bits: u64) -> u64 {
        if self.swapped { bits.swap_bytes() >> (64 - 8 * self.size) } else { bits }
    }

    fn load(&self, vm: &Vm) -> u64 {
        let byte = |index: u64| vm.state.heap.load_bytes(self.object, self.offset + index, 1) << (8 * index);
        let bits = match self.is_aligned() {
            true => vm.state.heap.load_bytes(self.object, self.offset, self.size),
            false => (0..u64::from(self.size)).map(byte).sum(),
        };
        narrow(self.value, self.reorder(bits))
    }

    fn store(&self, vm: &mut Vm, word: u64) {
        let bits = self.reorder(word);
        if self.value == Type::Reference {
            vm.share_with(self.object, Ref::of(bits));
        }
        if self.is_aligned() {
            return vm.state.heap.store_bytes(self.object, self.offset, self.size, bits, self.value.into());
        }
        for index in 0..u64::from(self.size) {
            vm.state.heap.store_bytes(self.object, self.offset + index, 1, bits >> (8 * index), self.value.into());
        }
    }

    /// Runs an operation as one access. Gives its result, or 0 for `Set`.
    pub fn apply(
        &self,
        vm: &mut Vm,
        operation: Operation,
        synchronises: bool,
        [first, second]: [u64; 2],
    ) -> Outcome<u64> {
        let old = self.load(vm);
        let new = match operation {
            Operation::Get => None,
            Operation::Set | Operation::GetAndSet => Some(first),
            Operation::CompareAndSet | Operation::CompareAndExchange => (old == first).then_some(second),
            Operation::GetAndAdd => match self.value {
                Type::Long => binary(LADD, old, first),
                Type::Float => binary(FADD, old, first),
                Type::Double => binary(DADD, old, first),
                _ => binary(IADD, old, first),
            },
            Operation::GetAndOr => Some(old | first),
            Operation::GetAndAnd => Some(old & first),
            Operation::GetAndXor => Some(old ^ first),
        };
        let new = new.map(|new| narrow(self.value, new));
        let Cell { object, offset, variable, .. } = *self;
        let touch =
            Touch { object, offset, length: u64::from(self.size), variable, writes: new.is_some(), synchronises };
        match self.bound {
            Some(bound) => vm.touch(&[bound, touch])?,
            None => vm.touch(&[touch])?,
        }
        vm.record_access(&touch, self.value, old, new);
        if let Some(new) = new {
            self.store(vm, new);
        }
        Ok(match operation {
            Operation::Set => 0,
            Operation::CompareAndSet => u64::from(new.is_some()),
            _ => old,
        })
    }
}
