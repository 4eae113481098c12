//! `Unsafe`, confined to the fields and elements of the program's own objects, and to the direct memory that it has allocated.
//!
//! An offset counts bytes from an object's start. A static field's has a flag set, and goes with its class's mirror.
//!
//! The VM trusts that a word holds what its field declares, and that the JDK's core objects are as the JDK left them. An
//! access that could break either is refused.

use bogorvm_frontend::classfile::descriptor::{self, PRIMITIVES, Type};
use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::program::{Field, Origin};

use super::atomics::{self, Operation, specialised};
use super::{UNSAFE, class_argument, string_argument};
use crate::state::{Heap, Ref, width};
use crate::vm::{Action, Arguments, Env, Fence, Location, Mode, Objects, Outcome, Query};

const HANDLE: &str = "java/lang/invoke/VarHandle";
const STATIC: u64 = 1 << 40;

/// The fields of these classes mean something else in the models, or give access to all that is private.
const SEALED: [&str; 3] = ["bogorvm/runtime/", "java/lang/invoke/", "java/util/concurrent/locks/"];
/// The fields in `java.lang` and below that libraries write, and that the VM does not rely on.
const WRITABLE: [&str; 12] = [
    "cause",
    "contextClassLoader",
    "detailMessage",
    "inheritableThreadLocals",
    "override",
    "parkBlocker",
    "stackTrace",
    "suppressedExceptions",
    "threadLocalRandomProbe",
    "threadLocalRandomSecondarySeed",
    "threadLocalRandomSeed",
    "threadLocals",
];

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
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
        "throwException" => |vm, it| vm.non_null(it.word(1)).and_then(|exception| Err(vm.throw(exception))),
        _ => return None,
    })
}

pub fn action(class: &str, name: &str, descriptor: &str) -> Option<Action> {
    Some(match (class, name) {
        (UNSAFE, "loadFence") | (HANDLE, "acquireFence" | "loadLoadFence") => |vm, _| fence(vm, Fence::Acquire),
        (UNSAFE, "storeFence") | (HANDLE, "releaseFence") => |vm, _| fence(vm, Fence::Release),
        (UNSAFE | HANDLE, "storeStoreFence") => |vm, _| fence(vm, Fence::StoreStore),
        (UNSAFE | HANDLE, "fullFence") => |vm, _| fence(vm, Fence::Full),
        (UNSAFE, _) if descriptor.starts_with("(Ljava/lang/Object;J") => return access(name),
        _ => return None,
    })
}

fn fence(vm: Env, fence: Fence) -> Outcome<u64> {
    vm.fence(fence).map(|()| 0)
}

pub fn offset_of(field: &Field) -> u64 {
    (8 * u64::from(field.offset)) | if field.def.has(flag::STATIC) { STATIC } else { 0 }
}

/// Names such as `getIntAcquire`: an operation, a type, and an ordering.
fn access(name: &str) -> Option<Action> {
    let (operation, rest) = Operation::parse(name)?;
    let types = PRIMITIVES.iter().map(|entry| entry.2).chain(["reference"]);
    let ordering = types
        .into_iter()
        .find_map(|keyword| rest.split_at_checked(keyword.len()).filter(|(it, _)| it.eq_ignore_ascii_case(keyword)))?
        .1;
    Some(specialised!(apply, operation, atomics::mode(operation, ordering)?))
}

fn apply(mut vm: Env, it: &Arguments, operation: Operation, mode: Mode) -> Outcome<u64> {
    let value = it.site.arguments.get(3).map_or(it.site.result, |operand| operand.value);
    let (object, operands) = (it.object(1), [it.word(3), it.word(4)]);
    let (location, field) = location(&mut vm, object, it.word(2), value)?;
    if serves_application(&vm) {
        // A JVM has set the JDK's own lookup by the time that any program starts.
        field.filter(|it| it.def.name == "IMPL_LOOKUP").map_or(Ok(()), |it| vm.initialise(it.class))?;
        field.map_or(Ok(()), |field| check_reach(&mut vm, "Unsafe", field, operation != Operation::Get))?;
        if let (Type::Reference, Some(&stored)) = (value, operands[..operation.operands()].last()) {
            check_class(&mut vm, object, field, Ref::of(stored))?;
        }
    }
    atomics::apply(vm, it, (location, None), operation, mode, operands).map(|(_, result)| result)
}

/// What an offset points at, if that is a whole field or lies within an array or a block of direct memory.
fn location(vm: &mut Objects, object: Ref, offset: u64, value: Type) -> Outcome<(Location, Option<&'static Field>)> {
    if object.is_null() {
        return vm.direct_memory(offset, width(value).into(), value).map(|location| (location, None));
    }
    let class = vm.class_of(object);
    let word = u32::try_from((offset & !STATIC) / 8).ok().filter(|_| offset.is_multiple_of(8));
    let field =
        |holder: Ref, field: Option<&'static Field>| Some((Location::field(holder, field?).as_type(value)?, field));
    let found = match vm.mirrored(object).filter(|_| offset & STATIC != 0) {
        _ if class.component().is_some() => vm.in_array(object, offset, value).map(|location| (location, None)),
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

/// As opposed to the JDK, which checks its own accesses.
fn serves_application(vm: &Env) -> bool {
    let caller = vm.callers().find(|class| class.name != UNSAFE);
    caller.is_some_and(|class| class.origin == Origin::Application || class.name == "sun/misc/Unsafe")
}

/// Once a package of the JDK is opened, reflection and handles reach the same fields as `Unsafe`, under the same rules.
pub fn check_opened(vm: &mut Objects, field: &Field, writes: bool) -> Outcome {
    // The patch of a class may use a handle on that class's own field.
    let is_by_owner = || vm.callers().take_while(|class| class.origin == Origin::Jdk).any(|class| class == field.class);
    let is_internal = field.class.origin == Origin::Jdk && !field.def.has(flag::PUBLIC) && !is_by_owner();
    if is_internal && vm.is_called_from_class_path() { check_reach(vm, "reflection", field, writes) } else { Ok(()) }
}

fn check_reach(vm: &mut Objects, means: &str, field: &Field, writes: bool) -> Outcome {
    let (class, name) = (field.class, field.def.name);
    let is_core = class.name.starts_with("java/lang/") && !WRITABLE.contains(&name);
    // Libraries that generate classes take this lookup. The handles that it makes come here again.
    let is_sealed = name != "IMPL_LOOKUP" && SEALED.iter().any(|package| class.name.starts_with(package));
    if !(writes && is_core || is_sealed) {
        return Ok(());
    }
    let verb = if writes { "writes" } else { "reads" };
    Err(vm.unsupported(format!("{means} {verb} {}.{name}, which the checker's models rely on", class.java_name())))
}

/// Of a reference that is about to go into a field, or else into the array.
fn check_class(vm: &mut Objects, object: Ref, field: Option<&Field>, stored: Ref) -> Outcome {
    if stored.is_null() {
        return Ok(());
    }
    let class = vm.class_of(stored);
    let fits = match field {
        Some(field) => {
            class.is_subtype_of(vm.class_named(field.class, descriptor::class_name(field.def.descriptor), class)?)
        }
        None => vm.class_of(object).component().is_some_and(|component| class.is_subtype_of(component)),
    };
    if fits {
        return Ok(());
    }
    let place = match field {
        Some(field) => format!("{}.{}", field.class.java_name(), field.def.name),
        None => format!("a {}", vm.class_of(object).simple_name()),
    };
    Err(vm.unsupported(format!("Unsafe stores a {} in {place}, which cannot hold one", class.simple_name())))
}
