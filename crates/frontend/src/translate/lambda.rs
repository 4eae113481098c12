//! The class of a lambda or method reference, as `LambdaMetafactory` specifies it.

use super::assemble::{self, Assembler};
use super::dynamic::Site;
use crate::classfile::op::*;
use crate::classfile::{
    ClassDef, Constant, Handle, Malformed, Member, MemberDef, Operation, Text, descriptor, flag, keep,
};

pub const FACTORY: &str = "java/lang/invoke/LambdaMetafactory";

const FLAG_SERIALIZABLE: i32 = 1;
const FLAG_MARKERS: i32 = 2;
const FLAG_BRIDGES: i32 = 4;

pub fn class(site: &Site, maker: &'static str) -> Result<ClassDef, Malformed> {
    let [Constant::MethodType(erased), Constant::Handle(target), Constant::MethodType(actual), extras @ ..] =
        &site.dynamic.arguments[..]
    else {
        return Err(site.malformed());
    };
    let mut interfaces = vec![descriptor::class_name(descriptor::result(site.dynamic.descriptor))];
    let mut signatures = vec![*erased];
    if let [Constant::Int(flags), lists @ ..] = extras {
        if flags & FLAG_SERIALIZABLE != 0 {
            interfaces.push("java/io/Serializable");
        }
        // The counts before the two lists say nothing that the constants' own kinds do not.
        for entry in lists {
            match *entry {
                Constant::Class(marker) if flags & FLAG_MARKERS != 0 && !interfaces.contains(&marker) => {
                    interfaces.push(marker)
                }
                Constant::MethodType(bridge) if flags & FLAG_BRIDGES != 0 && !signatures.contains(&bridge) => {
                    signatures.push(bridge)
                }
                _ => {}
            }
        }
    }

    let captures: Vec<Member> = descriptor::parameters(site.dynamic.descriptor)
        .enumerate()
        .map(|(index, descriptor)| Member { class: site.class, name: keep(format!("arg${}", index + 1)), descriptor })
        .collect();
    let mut methods = vec![factory(site, &captures)];
    for signature in signatures {
        methods.push(forwarder(site, &captures, signature, actual, *target)?);
    }
    if matches!(extras, [Constant::Int(flags), ..] if flags & FLAG_SERIALIZABLE != 0) {
        let names = [interfaces[0], site.dynamic.name, erased];
        methods.push(write_replace(maker, names, *target, actual, &captures));
    }
    let fields =
        captures.iter().map(|field| MemberDef::synthetic(field.name, field.descriptor, flag::PRIVATE | flag::FINAL));
    Ok(ClassDef { interfaces, fields: fields.collect(), ..assemble::class(site.class, methods) })
}

/// The class for a direct call of the factory. Its first method makes an object from the handle that does the work.
pub fn class_around_handle(
    name: &'static str,
    interfaces: Vec<&'static str>,
    method: &'static str,
    signatures: &[&'static str],
) -> ClassDef {
    const CALL: &str = "(Ljava/lang/invoke/MethodHandle;[Ljava/lang/Object;)Ljava/lang/Object;";
    let target = Member { class: name, name: "target", descriptor: "Ljava/lang/invoke/MethodHandle;" };
    let mut factory = super::dynamic::entry("(Ljava/lang/invoke/MethodHandle;)Ljava/lang/Object;", 0);
    factory.emit(Operation::Type(NEW, name)).plain(DUP).parameter(0).emit(Operation::Field(PUTFIELD, target));
    let mut methods = vec![factory.give().finish()];
    for signature in signatures {
        let mut code = Assembler::new(method, signature, flag::PUBLIC, 0);
        code.this().emit(Operation::Field(GETFIELD, target)).boxed_parameters(0);
        methods.push(code.invoke(INVOKESTATIC, "bogorvm/runtime/Lambdas", "call", CALL).give_unboxed().finish());
    }
    let field = MemberDef::synthetic(target.name, target.descriptor, flag::PRIVATE | flag::FINAL | flag::INJECTED);
    ClassDef { interfaces, fields: vec![field], ..assemble::class(name, methods) }
}

fn factory(site: &Site, captures: &[Member]) -> MemberDef {
    let mut code = site.entry();
    // As on a JVM, a site that captures nothing always gives the same object.
    code.emit(if captures.is_empty() { Operation::Singleton(site.class) } else { Operation::Type(NEW, site.class) });
    for (index, &field) in captures.iter().enumerate() {
        code.plain(DUP).parameter(index).emit(Operation::Field(PUTFIELD, field));
    }
    code.give().finish()
}

/// Gives the `SerializedLambda` that is written in the object's place. `names` are those of the interface's method.
fn write_replace(
    maker: &'static str,
    names: [&str; 3],
    target: Handle,
    actual: &str,
    captures: &[Member],
) -> MemberDef {
    const SERIALIZED: &str = "java/lang/invoke/SerializedLambda";
    let mut code = Assembler::new("writeReplace", "()Ljava/lang/Object;", flag::PRIVATE | flag::FINAL, 0);
    code.emit(Operation::Type(NEW, SERIALIZED)).plain(DUP).emit(Operation::Constant(Constant::Class(maker)));
    for name in names {
        code.text(Text::of(name));
    }
    code.int(i32::from(target.kind));
    for name in [target.member.class, target.member.name, target.member.descriptor, actual] {
        code.text(Text::of(name));
    }
    code.boxed_array(captures.len(), |code, index| {
        code.this().emit(Operation::Field(GETFIELD, captures[index]));
        captures[index].descriptor
    });
    let texts = |count| "Ljava/lang/String;".repeat(count);
    let signature = keep(format!("(Ljava/lang/Class;{}I{}[Ljava/lang/Object;)V", texts(3), texts(4)));
    code.invoke(INVOKESPECIAL, SERIALIZED, "<init>", signature).give().finish()
}

fn forwarder(
    site: &Site,
    captures: &[Member],
    signature: &'static str,
    actual: &'static str,
    target: Handle,
) -> Result<MemberDef, Malformed> {
    let mut code = Assembler::new(site.dynamic.name, signature, flag::PUBLIC, site.line);
    let owner = keep(descriptor::of_class(target.member.class));
    let mut wanted: Vec<&'static str> = descriptor::parameters(target.member.descriptor).collect();
    let mut result = descriptor::result(target.member.descriptor);
    let opcode = match target.kind {
        Handle::INVOKE_STATIC => INVOKESTATIC,
        Handle::NEW_INVOKE_SPECIAL => {
            code.emit(Operation::Type(NEW, target.member.class)).plain(DUP);
            result = owner;
            INVOKESPECIAL
        }
        Handle::INVOKE_VIRTUAL | Handle::INVOKE_INTERFACE | Handle::INVOKE_SPECIAL => {
            wanted.insert(0, owner);
            if target.kind == Handle::INVOKE_SPECIAL { INVOKESPECIAL } else { INVOKEVIRTUAL }
        }
        _ => return Err(site.malformed()),
    };
    let (declared, given): (_, Vec<_>) = (code.parameters(), descriptor::parameters(actual).collect());
    if declared.len() != given.len() || captures.len() + given.len() != wanted.len() {
        return Err(site.malformed());
    }
    for &field in captures {
        code.this().emit(Operation::Field(GETFIELD, field));
    }
    for (index, &wanted) in wanted[captures.len()..].iter().enumerate() {
        code.parameter(index).convert(declared[index], given[index]).convert(given[index], wanted);
    }
    code.emit(Operation::Invoke(opcode, target.member));
    Ok(code.convert(result, descriptor::result(signature)).give().finish())
}
