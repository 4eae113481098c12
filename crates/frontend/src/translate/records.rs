//! A record's `toString`, `hashCode` and `equals`, as `ObjectMethods` provides them.

use super::assemble::Assembler;
use super::dynamic::Site;
use crate::classfile::descriptor::Type;
use crate::classfile::op::*;
use crate::classfile::{Constant, Malformed, Member, MemberDef, Operation, Text, keep};

const OBJECTS: &str = "java/util/Objects";

pub fn method(site: &Site) -> Result<MemberDef, Malformed> {
    let [Constant::Class(record), Constant::Text(names), getters @ ..] = &site.dynamic.arguments[..] else {
        return Err(site.malformed());
    };
    let field = |getter: &Constant| match getter {
        Constant::Handle(handle) => Ok(handle.member),
        _ => Err(site.malformed()),
    };
    let fields = getters.iter().map(field).collect::<Result<Vec<_>, _>>()?;
    let mut code = site.entry();
    match (site.dynamic.name, code.parameters().len()) {
        ("toString", 1) => to_string(&mut code, record, &String::from_utf16_lossy(&names.units()), &fields),
        ("hashCode", 1) => hash_code(&mut code, &fields),
        ("equals", 2) => equals(&mut code, record, &fields),
        _ => return Err(site.malformed()),
    }
    Ok(code.finish())
}

fn to_string(code: &mut Assembler, record: &'static str, names: &str, fields: &[Member]) {
    code.new_builder().emit(Operation::Constant(Constant::Class(record)));
    code.invoke(INVOKESTATIC, "bogorvm/runtime/VM", "simpleName", "(Ljava/lang/Class;)Ljava/lang/String;");
    code.append(Type::Reference).append_text(Text::of("["));
    for (index, (name, &field)) in names.split(';').zip(fields).enumerate() {
        code.append_text(Text::of(&format!("{}{name}=", if index == 0 { "" } else { ", " })));
        code.parameter(0).emit(Operation::Field(GETFIELD, field)).append(Type::of(field.descriptor));
    }
    code.append_text(Text::of("]")).give_built_string();
}

fn hash_code(code: &mut Assembler, fields: &[Member]) {
    code.int(0);
    for &field in fields {
        let value = Type::of(field.descriptor);
        let owner = if value == Type::Reference { OBJECTS } else { value.wrapper() };
        code.int(31).plain(IMUL).parameter(0).emit(Operation::Field(GETFIELD, field));
        code.invoke(INVOKESTATIC, owner, "hashCode", keep(format!("({})I", value.descriptor()))).plain(IADD);
    }
    code.give();
}

fn equals(code: &mut Assembler, record: &'static str, fields: &[Member]) {
    let same = code.parameter(0).parameter(1).branch(IF_ACMPEQ);
    let mut differences = vec![code.parameter(1).emit(Operation::Type(INSTANCEOF, record)).branch(IFEQ)];
    for &field in fields {
        code.parameter(0).emit(Operation::Field(GETFIELD, field));
        code.parameter(1).emit(Operation::Type(CHECKCAST, record)).emit(Operation::Field(GETFIELD, field));
        differences.push(match Type::of(field.descriptor) {
            Type::Reference => {
                code.invoke(INVOKESTATIC, OBJECTS, "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z").branch(IFEQ)
            }
            Type::Float => code.invoke(INVOKESTATIC, "java/lang/Float", "compare", "(FF)I").branch(IFNE),
            Type::Double => code.invoke(INVOKESTATIC, "java/lang/Double", "compare", "(DD)I").branch(IFNE),
            Type::Long => code.plain(LCMP).branch(IFNE),
            _ => code.branch(IF_ICMPNE),
        });
    }
    code.land(same);
    code.int(1).give();
    differences.into_iter().for_each(|jump| code.land(jump));
    code.int(0).give();
}
