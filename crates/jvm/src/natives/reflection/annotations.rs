//! The raw material from which the JDK parses annotations and generic signatures.

use bogorvm_frontend::classfile::{Attributes, Constant};

use super::{CLASS, instance, intact, text_word};
use crate::natives::class_argument;
use crate::state::Ref;
use crate::vm::{Arguments, Env, Outcome, Query, Trap};

const POOL: &str = "jdk/internal/reflect/ConstantPool";

pub fn find(class: &str, name: &str) -> Option<Query> {
    Some(match (class, name) {
        (CLASS, "getRawAnnotations") => |vm, it| of_class(vm, it, "RuntimeVisibleAnnotations"),
        (CLASS, "getRawTypeAnnotations") => |vm, it| of_class(vm, it, "RuntimeVisibleTypeAnnotations"),
        (CLASS, "getGenericSignature0") => |vm, it| {
            let class = class_argument(vm, it, 0)?;
            intact(class, class.def.attributes.text("Signature")).and_then(|signature| text_word(vm, signature))
        },
        (CLASS, "getConstantPool") => |vm, it| instance(vm, POOL, &[("constantPoolOop", it.word(0))]),
        (POOL, "getUTF8At0") => |vm, it| {
            let text = class_argument(vm, it, 1)?.def.attributes.pool.text(it.int(2) as u16);
            text.map_err(|_| wrong_constant(vm)).and_then(|text| vm.intern(text.units())).map(Ref::word)
        },
        (POOL, "getIntAt0" | "getLongAt0" | "getFloatAt0" | "getDoubleAt0") => number,
        _ => return None,
    })
}

/// An attribute's content as a new `byte[]`, or null.
pub fn raw(vm: &mut Env, attributes: Attributes, name: &str) -> u64 {
    attributes.find(name).map_or(0, |content| vm.new_bytes(content.rest()).word())
}

fn of_class(vm: &mut Env, it: &Arguments, name: &str) -> Outcome<u64> {
    class_argument(vm, it, 0).map(|class| raw(vm, class.def.attributes, name))
}

fn number(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let constant = class_argument(vm, it, 1)?.def.attributes.pool.constant(it.int(2) as u16);
    match (it.method.def.name, constant) {
        ("getIntAt0", Ok(Constant::Int(value))) => Ok(u64::from(value as u32)),
        ("getLongAt0", Ok(Constant::Long(value))) => Ok(value as u64),
        ("getFloatAt0", Ok(Constant::Float(value))) => Ok(u64::from(value.to_bits())),
        ("getDoubleAt0", Ok(Constant::Double(value))) => Ok(value.to_bits()),
        _ => Err(wrong_constant(vm)),
    }
}

fn wrong_constant(vm: &mut Env) -> Trap {
    vm.throw_new("java/lang/IllegalArgumentException", "Wrong type at constant pool index")
}
