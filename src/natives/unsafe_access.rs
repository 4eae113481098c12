//! `Unsafe`, confined to the fields and elements of the program's own objects.
//!
//! An offset counts bytes from an object's start. A static field's has a flag set, and goes with its class's mirror.
//!
//! The VM trusts that a word holds what its field declares, and that the JDK's core objects are as the JDK left them. An
//! access that could break either is refused.

use super::cells::{Cell, Operation};
use super::{NOTHING, UNSAFE, class_argument, string_argument};
use crate::classfile::descriptor::{self, PRIMITIVES, Type};
use crate::classfile::flag;
use crate::program::{Field, Origin};
use crate::state::{Heap, Ref, width};
use crate::vm::{Arguments, Native, Outcome, Vm};

const STATIC: u64 = 1 << 40;

/// The fields of these classes mean something else in the models, or give access to all that is private.
const SEALED: [&str; 3] = ["bogorvm/runtime/", "java/lang/invoke/", "java/util/concurrent/locks/"];
/// The fields in `java.lang` and below that libraries write, and that the VM does not rely on.
const WRITABLE: [&str; 11] = [
    "cause",
    "contextClassLoader",
    "detailMessage",
    "inheritableThreadLocals",
    "parkBlocker",
    "stackTrace",
    "suppressedExceptions",
    "threadLocalRandomProbe",
    "threadLocalRandomSecondarySeed",
    "threadLocalRandomSeed",
    "threadLocals",
];

pub fn find(class: &str, name: &str, descriptor: &str) -> Option<Native> {
    if class != UNSAFE {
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
    let (object, operands) = (it.object(1), [it.word(3), it.word(4)]);
    let (cell, field) = cell(vm, object, it.word(2), value)?;
    if serves_application(vm) {
        field.map_or(Ok(()), |field| check_reach(vm, field, operation != Operation::Get))?;
        if let (Type::Reference, Some(&stored)) = (value, operands[..operation.operands()].last()) {
            check_class(vm, object, field, Ref::of(stored))?;
        }
    }
    cell.apply(vm, operation, synchronises, operands)
}

/// What an offset points at, if that is a whole field or lies within an array.
fn cell(vm: &mut Vm, object: Ref, offset: u64, value: Type) -> Outcome<(Cell, Option<&'static Field>)> {
    if object.is_null() {
        return Err(vm.unsupported("Unsafe access to memory outside the Java heap has no model"));
    }
    let class = vm.state.heap.class(object);
    let word = u32::try_from((offset & !STATIC) / 8).ok().filter(|_| offset.is_multiple_of(8));
    let field = |holder: Ref, field: Option<&'static Field>| {
        let field = field.filter(|field| has_same_bits(field.value, value))?;
        let mut cell = Cell::field(holder, field);
        cell.value = value;
        Some((cell, Some(field)))
    };
    let found = match vm.mirrored(object).filter(|_| offset & STATIC != 0) {
        _ if class.component().is_some() => Cell::in_array(vm, object, offset, value).map(|cell| (cell, None)),
        Some(owner) => field(vm.statics(owner)?, word.and_then(|word| owner.field_at(word, true))),
        None => field(object, word.filter(|_| offset & STATIC == 0).and_then(|word| class.field_at(word, false))),
    };
    found.ok_or_else(|| {
        vm.unsupported(format!(
            "Unsafe accesses a {} at offset {offset} of a {}, which has none there",
            value.keyword(),
            class.java_name()
        ))
    })
}

/// A field holds its value as a register does, so narrow types differ in the bits above their own.
fn has_same_bits(declared: Type, accessed: Type) -> bool {
    let both = |types: [Type; 2]| types.contains(&declared) && types.contains(&accessed);
    declared == accessed || both([Type::Int, Type::Float]) || both([Type::Long, Type::Double])
}

/// As opposed to the JDK, which checks its own accesses.
fn serves_application(vm: &Vm) -> bool {
    let mut callers = vm.stack.frames.iter().rev().map(|frame| frame.code.method.class);
    let caller = callers.find(|class| class.name != UNSAFE);
    caller.is_some_and(|class| class.origin == Origin::Application || class.name == "sun/misc/Unsafe")
}

fn check_reach(vm: &mut Vm, field: &Field, writes: bool) -> Outcome {
    let (class, name) = (field.class, field.def.name);
    let is_core = class.name.starts_with("java/lang/") && !WRITABLE.contains(&name);
    if !(writes && is_core || SEALED.iter().any(|package| class.name.starts_with(package))) {
        return Ok(());
    }
    let verb = if writes { "writes" } else { "reads" };
    Err(vm.unsupported(format!("Unsafe {verb} {}.{name}, which the checker's models rely on", class.java_name())))
}

/// Of a reference that is about to go into a field, or else into the array.
fn check_class(vm: &mut Vm, object: Ref, field: Option<&Field>, stored: Ref) -> Outcome {
    if stored.is_null() {
        return Ok(());
    }
    let class = vm.state.heap.class(stored);
    let fits = match field.map(|field| field.def.descriptor) {
        Some(declared) if [class.name, "java/lang/Object"].contains(&descriptor::class_name(declared)) => true,
        Some(declared) => vm.linker.class_of_descriptor(declared).is_ok_and(|declared| class.is_subtype_of(declared)),
        None => vm.state.heap.class(object).component().is_some_and(|component| class.is_subtype_of(component)),
    };
    if fits {
        return Ok(());
    }
    let place = match field {
        Some(field) => format!("{}.{}", field.class.java_name(), field.def.name),
        None => format!("a {}", vm.state.heap.class(object).simple_name()),
    };
    Err(vm.unsupported(format!("Unsafe stores a {} in {place}, which cannot hold one", class.simple_name())))
}
