//! String concatenation, as `StringConcatFactory` specifies it.

use super::assemble::Assembler;
use super::dynamic::Site;
use crate::classfile::descriptor::Type;
use crate::classfile::op::*;
use crate::classfile::{Constant, Malformed, MemberDef, Operation, Text};

const BUILDER: &str = "java/lang/StringBuilder";
const ARGUMENT: u16 = 1;
const CONSTANT: u16 = 2;

pub fn method(site: &Site) -> Result<MemberDef, Malformed> {
    let mut code = site.entry();
    let parameters = code.parameters();
    let (recipe, constants) = match &site.dynamic.arguments[..] {
        [] => (vec![ARGUMENT; parameters.len()], &[][..]),
        [Constant::Text(recipe), constants @ ..] => (recipe.units(), constants),
        _ => return Err(site.malformed()),
    };
    let (mut arguments, mut constants) = (parameters.iter().enumerate(), constants.iter());
    code.new_builder();
    for part in recipe.chunk_by(|left, right| ![left, right].iter().any(|unit| matches!(**unit, ARGUMENT | CONSTANT))) {
        match part[0] {
            ARGUMENT => {
                let (index, descriptor) = arguments.next().ok_or_else(|| site.malformed())?;
                code.parameter(index).append(Type::of(descriptor))
            }
            CONSTANT => {
                let constant = *constants.next().ok_or_else(|| site.malformed())?;
                code.emit(Operation::Constant(constant)).append(match constant {
                    Constant::Int(_) => Type::Int,
                    Constant::Long(_) => Type::Long,
                    Constant::Float(_) => Type::Float,
                    Constant::Double(_) => Type::Double,
                    _ => Type::Reference,
                })
            }
            _ => code.append_text(Text::from_units(part.iter().copied())),
        };
    }
    Ok(code.give_built_string().finish())
}

impl Assembler {
    pub(super) fn new_builder(&mut self) -> &mut Assembler {
        self.emit(Operation::Type(NEW, BUILDER)).plain(DUP).invoke(INVOKESPECIAL, BUILDER, "<init>", "()V")
    }

    pub(super) fn append(&mut self, value: Type) -> &mut Assembler {
        let descriptor = match value {
            Type::Boolean => "(Z)Ljava/lang/StringBuilder;",
            Type::Char => "(C)Ljava/lang/StringBuilder;",
            Type::Byte | Type::Short | Type::Int => "(I)Ljava/lang/StringBuilder;",
            Type::Float => "(F)Ljava/lang/StringBuilder;",
            Type::Long => "(J)Ljava/lang/StringBuilder;",
            Type::Double => "(D)Ljava/lang/StringBuilder;",
            Type::Reference | Type::Void => "(Ljava/lang/Object;)Ljava/lang/StringBuilder;",
        };
        self.invoke(INVOKEVIRTUAL, BUILDER, "append", descriptor)
    }

    pub(super) fn append_text(&mut self, text: Text) -> &mut Assembler {
        self.text(text).invoke(INVOKEVIRTUAL, BUILDER, "append", "(Ljava/lang/String;)Ljava/lang/StringBuilder;")
    }

    pub(super) fn give_built_string(&mut self) -> &mut Assembler {
        self.invoke(INVOKEVIRTUAL, BUILDER, "toString", "()Ljava/lang/String;").give()
    }
}
