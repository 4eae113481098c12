//! `Object`, `String` and references.

use super::{NOTHING, UNSAFE, VM, class_argument, mirror_word, void};
use crate::classfile::flag;
use crate::program::{Class, HEADER_WORDS, Shape};
use crate::state::{Kind, Ref, Resume};
use crate::vm::arithmetic::int;
use crate::vm::{Arguments, Native, Outcome, Touch, Vm};

pub fn find(class: &str, name: &str, descriptor: &str) -> Option<Native> {
    Some(match (class, name) {
        ("java/lang/Object", "getClass") => |vm, it| mirror_word(vm, Some(vm.state.heap.class(it.object(0)))),
        ("java/lang/Object" | "java/lang/Enum", "hashCode") | ("java/lang/System", "identityHashCode") => {
            |vm, it| Ok(if it.object(0).is_null() { 0 } else { u64::from(vm.identity_hash(it.object(0))) })
        }
        ("java/lang/Object", "clone") => clone,
        ("java/lang/Object", "notify") => |vm, it| void(vm.notify(it.object(0), false)),
        ("java/lang/Object", "notifyAll") => |vm, it| void(vm.notify(it.object(0), true)),
        ("java/lang/Object", "wait") if descriptor == "(J)V" => {
            |vm, it| super::threads::timeout(vm, it.long(1)).and_then(|nanos| void(vm.wait(it.object(0), nanos)))
        }
        // The JDK's version caches the hash in the string, which would tell equal states apart.
        ("java/lang/String", "hashCode") => |vm, it| {
            Ok(int(vm
                .string_units(it.object(0))
                .fold(0, |hash: i32, unit| hash.wrapping_mul(31).wrapping_add(i32::from(unit)))))
        },
        ("java/lang/String", "intern") => |vm, it| vm.intern(vm.string_units(it.object(0)).collect()).map(Ref::word),
        ("java/lang/StringUTF16", "isBigEndian") => NOTHING,
        (VM, "allocate") => |vm, it| class_argument(vm, it, 0).and_then(|class| allocate(vm, class)),
        (UNSAFE, "allocateInstance") => |vm, it| match class_argument(vm, it, 1)? {
            class if class == vm.known.class => {
                Err(vm.throw_new("java/lang/IllegalAccessException", "java.lang.Class"))
            }
            class if class == vm.known.string => Err(vm.unsupported("a String without characters has no model")),
            class => allocate(vm, class),
        },
        (VM, "singleton") => |vm, it| class_argument(vm, it, 0).and_then(|class| vm.singleton(class)).map(Ref::word),
        (VM, "copyField") => {
            |vm, it| copy_fields(vm, it.object(0), it.object(1), it.int(2) as u32..it.int(2) as u32 + 1)
        }
        // Nothing is ever collected as far as the program can tell, so a reference is an ordinary field.
        ("java/lang/ref/Reference" | "java/lang/ref/PhantomReference", "refersTo0") => |vm, it| {
            let referent = referent(vm)?;
            Ok(u64::from(vm.read_field(it.object(0), referent)? == it.word(1)))
        },
        ("java/lang/ref/Reference" | "java/lang/ref/PhantomReference", "clear0") => {
            |vm, it| referent(vm).and_then(|referent| void(vm.write_field(it.object(0), referent, 0)))
        }
        ("java/lang/Runtime", "gc" | "runFinalization") => NOTHING,
        _ => return None,
    })
}

fn referent(vm: &mut Vm) -> Outcome<&'static crate::program::Field> {
    Ok(vm
        .class("java/lang/ref/Reference")?
        .field("referent")
        .expect("every supported JDK's references have a referent"))
}

/// A new object on which no constructor has run.
fn allocate(vm: &mut Vm, class: &'static Class) -> Outcome<u64> {
    if class.def.flags & (flag::ABSTRACT | flag::INTERFACE) != 0 {
        return Err(vm.throw_new("java/lang/InstantiationException", &class.java_name()));
    }
    vm.initialise(class)?;
    Ok(vm.state.heap.allocate(class, 0).word())
}

fn clone(vm: &mut Vm, it: &Arguments) -> Outcome<u64> {
    let original = it.object(0);
    let (class, length) = (vm.state.heap.class(original), vm.state.heap.length(original));
    if !class.supertypes.iter().any(|each| each.name == "java/lang/Cloneable") {
        return Err(vm.throw_new("java/lang/CloneNotSupportedException", &class.java_name()));
    } else if let Shape::Array { .. } = class.shape {
        let copy = vm.new_array(class, length as i32)?;
        return super::arrays::copy(vm, [original, copy], [0, 0], length).map(|_| copy.word());
    }
    let (copy, fields) = (vm.state.heap.allocate(class, 0), HEADER_WORDS..class.instance.words);
    let touches = field_reads(vm, original, fields.clone());
    if fields.len() > 1 && vm.may_interleave(&touches) {
        let arguments = [original.word(), copy.word(), u64::from(fields.start), u64::from(fields.end)];
        return Err(vm.call_stub("Copies", "fields", Resume::After, &arguments));
    }
    copy_fields(vm, original, copy, fields).map(|_| copy.word())
}

fn field_reads(vm: &Vm, object: Ref, offsets: std::ops::Range<u32>) -> Vec<Touch> {
    let class = vm.state.heap.class(object);
    offsets.filter_map(|offset| class.field_at(offset, false)).map(|field| Touch::field(object, field, false)).collect()
}

/// Copies into a private object.
fn copy_fields(vm: &mut Vm, from: Ref, to: Ref, offsets: std::ops::Range<u32>) -> Outcome<u64> {
    vm.touch(&field_reads(vm, from, offsets.clone()))?;
    for offset in offsets {
        let is_reference = vm.state.heap.class(to).instance.references.contains(&offset);
        vm.state.heap.store(
            to,
            offset,
            vm.state.heap.load(from, offset),
            if is_reference { Kind::Reference } else { Kind::Number },
        );
    }
    Ok(0)
}
