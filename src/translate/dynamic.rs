//! Replaces each `invokedynamic` that has a known bootstrap method by a static call to a class made for that site.

use super::assemble::{self, Assembler};
use super::{Source, concat, lambda, records, switches};
use crate::classfile::op::INVOKESTATIC;
use crate::classfile::{ClassDef, Code, Dynamic, Malformed, Member, Operation, flag, keep};

/// The static method that stands for the call site.
const ENTRY: &str = "$call";

pub struct Site {
    pub class: &'static str,
    pub dynamic: &'static Dynamic,
    pub line: u16,
}

impl Site {
    pub fn entry(&self) -> Assembler {
        Assembler::new(ENTRY, self.dynamic.descriptor, flag::STATIC | flag::INJECTED, self.line)
    }

    pub fn malformed(&self) -> Malformed {
        Malformed::new(format!("a call site has wrong arguments for {}", self.dynamic.bootstrap.name))
    }
}

pub fn replace_call_sites(code: &mut Code, source: Source) -> Result<Vec<ClassDef>, Malformed> {
    let mut classes = Vec::new();
    for instruction in &mut code.instructions {
        let Operation::InvokeDynamic(dynamic) = instruction.operation else { continue };
        let role = if dynamic.bootstrap.class == lambda::FACTORY { "Lambda" } else { "Site" };
        let class = keep(format!("{}$${role}${}_{}", source.class, source.position, instruction.offset));
        let site = Site { class, dynamic, line: instruction.line };
        let alone = |method| assemble::class(class, vec![method]);
        let made = match (dynamic.bootstrap.class, dynamic.bootstrap.name) {
            (lambda::FACTORY, "metafactory" | "altMetafactory") => lambda::class(&site)?,
            ("java/lang/invoke/StringConcatFactory", "makeConcat" | "makeConcatWithConstants") => {
                alone(concat::method(&site)?)
            }
            ("java/lang/runtime/ObjectMethods", "bootstrap") => alone(records::method(&site)?),
            ("java/lang/runtime/SwitchBootstraps", "typeSwitch" | "enumSwitch") => match switches::method(&site)? {
                Some(method) => alone(method),
                None => continue,
            },
            _ => continue,
        };
        classes.push(ClassDef { source_file: source.source_file, ..made });
        instruction.operation =
            Operation::Invoke(INVOKESTATIC, Member { class, name: ENTRY, descriptor: dynamic.descriptor });
    }
    Ok(classes)
}
