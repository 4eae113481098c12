//! `Object` and `String`.

use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::program::{Class, HEADER_WORDS, Origin, Shape};

use super::{NOTHING, UNSAFE, VM, class_argument, mirror_word, void};
use crate::state::Ref;
use crate::vm::arithmetic::int;
use crate::vm::{Action, Arguments, Env, Outcome, Query};

const THREADS: &str = "bogorvm/runtime/Threads";
const STAND_INS: [&str; 2] = ["bogorvm/runtime/Console", "java/lang/ThreadBuilders$BoundVirtualThread"];

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    Some(match (class, name) {
        ("java/lang/Object", "getClass") => |vm, it| {
            let class = vm.class_of(it.object(0));
            if class.has_modelled_monitor && STAND_INS.contains(&class.name) && vm.is_called_by_application() {
                vm.assume_that("System.out, System.err and virtual threads are of other classes than on a JVM");
            }
            mirror_word(vm, Some(class))
        },
        ("java/lang/Object" | "java/lang/Enum", "hashCode") | ("java/lang/System", "identityHashCode") => {
            |vm, it| Ok(if it.object(0).is_null() { 0 } else { u64::from(vm.identity_hash(it.object(0))) })
        }
        // The JDK's version caches the hash in the string, which would tell equal states apart.
        ("java/lang/String", "hashCode") => |vm, it| {
            Ok(int(vm
                .string_units(it.object(0))
                .fold(0, |hash: i32, unit| hash.wrapping_mul(31).wrapping_add(i32::from(unit)))))
        },
        ("java/lang/StringUTF16", "isBigEndian") => NOTHING,
        (VM, "allocate") => |vm, it| class_argument(vm, it, 0).and_then(|class| allocate(vm, class)),
        (UNSAFE, "allocateInstance") => |vm, it| match class_argument(vm, it, 1)? {
            class if class == vm.known().class => {
                Err(vm.throw_new("java/lang/IllegalAccessException", "java.lang.Class"))
            }
            class if class == vm.known().string => Err(vm.unsupported("a String without characters has no model")),
            class => allocate(vm, class),
        },
        (VM, "singleton") => |vm, it| class_argument(vm, it, 0).and_then(|class| vm.singleton(class)).map(Ref::word),
        ("java/lang/Runtime", "runFinalization") => NOTHING,
        _ => return None,
    })
}

pub fn action(class: &str, name: &str, descriptor: &str) -> Option<Action> {
    Some(match (class, name) {
        ("java/lang/Object", "clone") => clone,
        ("java/lang/Object", "notify") => |vm, it| void(vm.notify(it.object(0), false)),
        ("java/lang/Object", "notifyAll") => |vm, it| void(vm.notify(it.object(0), true)),
        ("java/lang/Object", "wait") if descriptor == "(J)V" => |mut vm, it| {
            if vm.shows_failing_wait(it.object(0), it.long(1)) && vm.caller().class.name != THREADS {
                return Err(vm.call_stub("Threads", "showFailingWait", &[it.word(0), it.word(1)]));
            }
            super::threads::timeout(&mut vm, it.long(1)).and_then(|nanos| void(vm.wait(it.object(0), nanos)))
        },
        (VM, "copyField") => {
            |vm, it| void(vm.copy_fields(it.object(0), it.object(1), it.int(2) as u32..it.int(2) as u32 + 1))
        }
        ("java/lang/String", "intern") => |mut vm, it| {
            if vm.caller().class.origin == Origin::Application || vm.caller().class.hidden {
                return vm.intern_receiver(it.object(0)).map(Ref::word);
            }
            // The JDK goes on with the result, and never compares it with the receiver.
            let units = vm.string_units(it.object(0)).collect();
            vm.intern(units).map(Ref::word)
        },
        _ => return None,
    })
}

/// A new object on which no constructor has run.
fn allocate(vm: &mut Env, class: &'static Class) -> Outcome<u64> {
    if class.def.flags & (flag::ABSTRACT | flag::INTERFACE) != 0 {
        return Err(vm.throw_new("java/lang/InstantiationException", &class.java_name()));
    }
    vm.note_finalizer(class);
    vm.new_object(class, &[]).map(Ref::word)
}

fn clone(mut vm: Env, it: &Arguments) -> Outcome<u64> {
    let original = it.object(0);
    let (class, length) = (vm.class_of(original), vm.length(original));
    if !class.supertypes.iter().any(|each| each.name == "java/lang/Cloneable") {
        return Err(vm.throw_new("java/lang/CloneNotSupportedException", &class.java_name()));
    } else if let Shape::Array { .. } = class.shape {
        let copy = vm.new_array(class, length as i32)?;
        return vm.copy_elements([original, copy], [0, 0], length).map(|()| copy.word());
    }
    let copy = vm.new_object_of_ready_class(class, &[]);
    vm.copy_fields(original, copy, HEADER_WORDS..class.instance.words).map(|()| copy.word())
}
