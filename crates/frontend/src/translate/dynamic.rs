//! Replaces `invokedynamic`, calls of method handles and computed constants by static calls to classes made for them.

use super::assemble::{self, Assembler};
use super::{Source, concat, lambda, linkage, records, switches};
use crate::classfile::op::{INVOKESTATIC, INVOKEVIRTUAL};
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
        entry(self.dynamic.descriptor, self.line)
    }

    pub fn malformed(&self) -> Malformed {
        Malformed::new(format!("a call site has wrong arguments for {}", self.dynamic.bootstrap.name))
    }
}

pub fn entry(descriptor: &'static str, line: u16) -> Assembler {
    Assembler::new(ENTRY, descriptor, flag::STATIC | flag::INJECTED, line)
}

pub fn replace_call_sites(code: &mut Code, source: Source) -> Result<Vec<ClassDef>, Malformed> {
    let mut classes = Vec::new();
    for instruction in &mut code.instructions {
        let (line, offset) = (instruction.line, instruction.offset);
        let name = |role| keep(format!("{}$${role}${}_{offset}", source.class, source.position));
        let made = match instruction.operation {
            Operation::InvokeDynamic(dynamic) => {
                let class = name(if dynamic.bootstrap.class == lambda::FACTORY { "Lambda" } else { "Site" });
                class_for(&Site { class, dynamic, line }, source)?
            }
            Operation::Invoke(INVOKEVIRTUAL, called @ Member { name: "invoke" | "invokeExact", .. })
                if called.class == linkage::METHOD_HANDLE =>
            {
                Some(linkage::invocation(name("Site"), called, line))
            }
            Operation::Constant(constant) => linkage::constant(source.class, constant),
            _ => continue,
        };
        let Some(made) = made else { continue };
        let descriptor = made.methods[0].descriptor;
        instruction.operation = Operation::Invoke(INVOKESTATIC, Member { class: made.name, name: ENTRY, descriptor });
        classes.push(ClassDef { source_file: source.source_file, ..made });
    }
    Ok(classes)
}

/// A class whose first method is the entry; none if the site has no model.
fn class_for(site: &Site, source: Source) -> Result<Option<ClassDef>, Malformed> {
    let alone = |method| assemble::class(site.class, vec![method]);
    Ok(Some(match (site.dynamic.bootstrap.class, site.dynamic.bootstrap.name) {
        (lambda::FACTORY, "metafactory" | "altMetafactory") => lambda::class(site, source.class)?,
        ("java/lang/invoke/StringConcatFactory", "makeConcat" | "makeConcatWithConstants") => {
            alone(concat::method(site)?)
        }
        ("java/lang/runtime/ObjectMethods", "bootstrap") => alone(records::method(site)?),
        ("java/lang/runtime/SwitchBootstraps", "typeSwitch" | "enumSwitch") => {
            return Ok(switches::method(site)?.map(alone));
        }
        _ => linkage::call_site(site, source.class),
    }))
}
