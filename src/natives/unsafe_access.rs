//! `Unsafe`, confined to the fields and elements of the program's own objects.
//!
//! An offset counts bytes from an object's start. A static field's has a flag set, and goes with its class's mirror.

use super::cells::{Cell, Operation};
use super::{NOTHING, class_argument, string_argument};
use crate::classfile::descriptor::{PRIMITIVES, Type};
use crate::classfile::flag;
use crate::program::Field;
use crate::state::{Heap, Ref, width};
use crate::vm::{Arguments, Native, Outcome, Vm};

const STATIC: u64 = 1 << 40;

pub fn find(class: &str, name: &str, descriptor: &str) -> Option<Native> {
    if class != "jdk/internal/misc/Unsafe" {
        return None;
    }
    Some(match name {
        "arrayBaseOffset0" => |_, _| Ok(Heap::element_offset(Type::Byte, 0)),
        "arrayIndexScale0" => |vm, it| match class_argument(vm, it, 1)?.component() {
            Some(component) => Ok(u64::from(width(component.value_type()))),
            None => Err(vm.throw_new("java/lang/IllegalArgumentException", "not an array class")),
        },
        "objectFieldOffset1" | "knownObjectFieldOffset0" => |vm, it| {
            let (class, name) = (class_argument(vm, it, 1)?, string_argument(vm, it, 2)?);
            let field = class.fields().iter().find(|field| field.def.name == name);
            field.map(offset_of).ok_or_else(|| vm.throw_new("java/lang/InternalError", &name))
        },
        // Memory is sequentially consistent already.
        "loadFence" | "storeFence" | "fullFence" | "storeStoreFence" => NOTHING,
        "throwException" => |vm, it| vm.non_null(it.word(1)).and_then(|exception| Err(vm.throw(exception))),
        _ if descriptor.starts_with("(Ljava/lang/Object;J") => return access(name),
        _ => return None,
    })
}

pub fn offset_of(field: &Field) -> u64 {
    (8 * u64::from(field.offset)) | if field.def.has(flag::STATIC) { STATIC } else { 0 }
}

/// Names such as `getIntAcquire`: an operation, a type, and an ordering.
fn access(name: &str) -> Option<Native> {
    let (operation, rest) = Operation::parse(name)?;
    let types = PRIMITIVES.iter().map(|entry| entry.2).chain(["reference"]);
    let ordering = types
        .into_iter()
        .find_map(|keyword| rest.split_at_checked(keyword.len()).filter(|(it, _)| it.eq_ignore_ascii_case(keyword)))?
        .1;
    let is_plain = match ordering {
        "" => matches!(operation, Operation::Get | Operation::Set),
        "Volatile" | "Acquire" | "Release" | "Opaque" | "Plain" => false,
        _ => return None,
    };
    macro_rules! native {
        ($($operation:ident)*) => {
            match operation {
                Operation::Get if is_plain => |vm, it| apply(vm, it, Operation::Get, false),
                Operation::Set if is_plain => |vm, it| apply(vm, it, Operation::Set, false),
                $(Operation::$operation => |vm, it| apply(vm, it, Operation::$operation, true),)*
            }
        };
    }
    Some(native!(Get Set CompareAndSet CompareAndExchange GetAndSet GetAndAdd GetAndOr GetAndAnd GetAndXor))
}

fn apply(vm: &mut Vm, it: &Arguments, operation: Operation, synchronises: bool) -> Outcome<u64> {
    let value = it.site.arguments.get(3).map_or(it.site.result, |operand| operand.value);
    cell(vm, it.object(1), it.word(2), value)?.apply(vm, operation, synchronises, [it.word(3), it.word(4)])
}

/// What an offset points at, if that is a whole field or lies within an array.
pub fn cell(vm: &mut Vm, object: Ref, offset: u64, value: Type) -> Outcome<Cell> {
    if object.is_null() {
        return Err(vm.unsupported("Unsafe access to memory outside the Java heap has no model"));
    }
    let class = vm.state.heap.class(object);
    let word = u32::try_from((offset & !STATIC) / 8).ok().filter(|_| offset.is_multiple_of(8));
    let found = match vm.mirrored(object).filter(|_| offset & STATIC != 0) {
        _ if class.component().is_some() => Cell::in_array(vm, object, offset, value),
        Some(owner) => {
            let statics = vm.statics(owner)?;
            word.and_then(|word| owner.field_at(word, true)).map(|field| Cell::field(statics, field))
        }
        None => word
            .filter(|_| offset & STATIC == 0)
            .and_then(|word| class.field_at(word, false))
            .map(|field| Cell::field(object, field)),
    };
    let is_alike = |cell: &Cell| {
        width(cell.value) == width(value) && (cell.value == Type::Reference) == (value == Type::Reference)
    };
    found.filter(is_alike).ok_or_else(|| {
        vm.unsupported(format!(
            "Unsafe accesses a {} at offset {offset} of a {}, which has none there",
            value.keyword(),
            class.java_name()
        ))
    })
}
