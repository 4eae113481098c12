//! Pattern switches, as `SwitchBootstraps` specifies them: the index of the first label at or after the restart
//! index that the value matches.

use super::assemble::{Assembler, Forward};
use super::dynamic::Site;
use crate::classfile::descriptor::{self, Type};
use crate::classfile::op::*;
use crate::classfile::{Constant, Malformed, MemberDef, Operation, Text, keep};

const LABELS: &str = "bogorvm/runtime/Labels";

/// None if the switch is on primitive patterns, a preview feature.
pub fn method(site: &Site) -> Result<Option<MemberDef>, Malformed> {
    let mut code = site.entry();
    let [value, "I"] = code.parameters()[..] else { return Err(site.malformed()) };
    if Type::of(value) != Type::Reference {
        return Ok(None);
    }
    let present = code.parameter(0).branch(IFNONNULL);
    code.int(-1).give().land(present);
    for (index, &label) in (0..).zip(&site.dynamic.arguments) {
        let passed = code.parameter(1).int(index).branch(IF_ICMPGT);
        let label = match label {
            Constant::Text(name) if site.dynamic.bootstrap.name == "enumSwitch" => {
                Some(constant(&mut code, descriptor::class_name(value), name))
            }
            other => mismatches(&mut code, other),
        };
        let Some(mismatches) = label else { return Ok(None) };
        code.int(index).give().land(passed);
        mismatches.into_iter().for_each(|jump| code.land(jump));
    }
    Ok(Some(code.int(site.dynamic.arguments.len() as i32).give().finish()))
}

/// Tests the value against a label, giving the jumps taken when it does not match.
fn mismatches(code: &mut Assembler, label: Constant) -> Option<Vec<Forward>> {
    match label {
        Constant::Class(class) => code.parameter(0).emit(Operation::Type(INSTANCEOF, class)),
        Constant::Text(text) => {
            code.text(text).parameter(0).invoke(INVOKEVIRTUAL, "java/lang/String", "equals", "(Ljava/lang/Object;)Z")
        }
        Constant::Int(number) => {
            code.parameter(0).int(number).invoke(INVOKESTATIC, LABELS, "isNumber", "(Ljava/lang/Object;I)Z")
        }
        // An enum constant, as EnumDesc.of(ClassDesc.of(class), name).
        Constant::Dynamic(description) => {
            let [_, Constant::Dynamic(class), Constant::Text(name)] = description.arguments[..] else { return None };
            let [_, Constant::Text(class)] = class.arguments[..] else { return None };
            return Some(constant(code, keep(String::from_utf16_lossy(&class.units()).replace('.', "/")), name));
        }
        _ => return None,
    };
    Some(vec![code.branch(IFEQ)])
}

fn constant(code: &mut Assembler, enumeration: &'static str, name: Text) -> Vec<Forward> {
    let other_class = code.parameter(0).emit(Operation::Type(INSTANCEOF, enumeration)).branch(IFEQ);
    code.parameter(0).emit(Operation::Type(CHECKCAST, "java/lang/Enum")).text(name);
    code.invoke(INVOKESTATIC, LABELS, "isNamed", "(Ljava/lang/Enum;Ljava/lang/String;)Z");
    vec![other_class, code.branch(IFEQ)]
}
