//! Method handles in bytecode: calls of them, their constants, and the bootstrap methods that have no translation.
//!
//! What a JVM resolves once is the static field of a class made for it, so class initialisation keeps it unique.

use xxhash_rust::xxh3::xxh3_64;

use super::assemble::{self, Assembler, BOXED};
use super::dynamic::{Site, entry};
use crate::classfile::op::*;
use crate::classfile::{ClassDef, Constant, Dynamic, Handle, Member, MemberDef, Operation, Text, flag, keep};

pub const METHOD_HANDLE: &str = "java/lang/invoke/MethodHandle";

const BOOTSTRAPS: &str = "bogorvm/runtime/Bootstraps";
const INVOKE: &str =
    "(Ljava/lang/invoke/MethodHandle;[Ljava/lang/Object;Ljava/lang/invoke/MethodType;)Ljava/lang/Object;";
const RESOLVE: &str =
    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/invoke/MethodType;)Ljava/lang/Object;";
const BOOTSTRAP: &str = "(Ljava/lang/Class;Ljava/lang/invoke/MethodHandle;Ljava/lang/String;\
                         Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/Object;";

/// The class for a call of `invoke` or `invokeExact`.
pub fn invocation(class: &'static str, called: Member, line: u16) -> ClassDef {
    let mut code = entry(keep(format!("(L{METHOD_HANDLE};{}", &called.descriptor[1..])), line);
    method_type(code.parameter(0).boxed_parameters(1), called.descriptor);
    code.invoke(INVOKESTATIC, "bogorvm/runtime/Adapter", called.name, INVOKE);
    assemble::class(class, vec![code.give_unboxed().finish()])
}

/// The class for a constant that takes code to compute. It is named by the constant, so all that load it share it.
pub fn constant(user: &'static str, constant: Constant) -> Option<ClassDef> {
    if !matches!(constant, Constant::MethodType(_) | Constant::Handle(_) | Constant::Dynamic(_)) {
        return None;
    }
    let owner = owner(user);
    let class = keep(format!("{owner}$$Constant${:x}", xxh3_64(format!("{constant:?}").as_bytes())));
    let mut code = entry(keep(format!("(){}", descriptor_of(constant))), 0);
    let mut resolver = Assembler::new("<clinit>", "()V", flag::STATIC, 0);
    match constant {
        Constant::MethodType(descriptor) => {
            return Some(assemble::class(class, vec![method_type(&mut code, descriptor).give().finish()]));
        }
        Constant::Dynamic(dynamic) => {
            bootstrap(&mut resolver, owner, dynamic, keep(format!("(){}", dynamic.descriptor)), "constant")
        }
        Constant::Handle(handle) => resolve(&mut resolver, owner, handle),
        _ => return None,
    }
    code.emit(Operation::Field(GETSTATIC, value(class))).give_unboxed();
    Some(holder(class, resolver, code))
}

/// The class for a call site that runs its own bootstrap method.
pub fn call_site(site: &Site, user: &'static str) -> ClassDef {
    let mut resolver = Assembler::new("<clinit>", "()V", flag::STATIC, site.line);
    bootstrap(&mut resolver, user, site.dynamic, site.dynamic.descriptor, "callSite");
    let mut code = site.entry();
    code.emit(Operation::Field(GETSTATIC, value(site.class))).boxed_parameters(0);
    code.invoke(INVOKESTATIC, BOOTSTRAPS, "call", "(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;")
        .give_unboxed();
    holder(site.class, resolver, code)
}

/// The class whose constant pool a constant came from, even when it is an argument in a class made here.
fn owner(user: &'static str) -> &'static str {
    ["$$Constant$", "$$Site$"].iter().find_map(|role| user.rsplit_once(role)).map_or(user, |(owner, _)| owner)
}

fn value(class: &'static str) -> Member {
    Member { class, name: "value", descriptor: BOXED }
}

fn holder(class: &'static str, mut resolver: Assembler, mut code: Assembler) -> ClassDef {
    resolver.emit(Operation::Field(PUTSTATIC, value(class))).give();
    let fields = vec![MemberDef::synthetic(value(class).name, BOXED, flag::STATIC)];
    ClassDef { fields, ..assemble::class(class, vec![code.finish(), resolver.finish()]) }
}

fn method_type<'a>(code: &'a mut Assembler, descriptor: &str) -> &'a mut Assembler {
    const DESCRIBE: &str = "(Ljava/lang/String;)Ljava/lang/invoke/MethodType;";
    code.text(Text::of(descriptor)).invoke(INVOKESTATIC, "bogorvm/runtime/Reflect", "describedType", DESCRIBE)
}

fn resolve(code: &mut Assembler, owner: &'static str, Handle { kind, member }: Handle) {
    code.emit(Operation::Constant(Constant::Class(owner))).int(i32::from(kind));
    code.emit(Operation::Constant(Constant::Class(member.class))).text(Text::of(member.name));
    let parameters = if kind <= Handle::PUT_STATIC { "()" } else { "" };
    method_type(code, &format!("{parameters}{}", member.descriptor)).invoke(
        INVOKESTATIC,
        BOOTSTRAPS,
        "handle",
        RESOLVE,
    );
}

fn bootstrap(code: &mut Assembler, owner: &'static str, dynamic: &Dynamic, descriptor: &str, stub: &'static str) {
    let kind = if dynamic.bootstrap.name == "<init>" { Handle::NEW_INVOKE_SPECIAL } else { Handle::INVOKE_STATIC };
    code.emit(Operation::Constant(Constant::Class(owner)));
    resolve(code, owner, Handle { kind, member: dynamic.bootstrap });
    code.emit(Operation::Type(CHECKCAST, METHOD_HANDLE));
    method_type(code.text(Text::of(dynamic.name)), descriptor).boxed_array(dynamic.arguments.len(), |code, index| {
        code.emit(Operation::Constant(dynamic.arguments[index]));
        descriptor_of(dynamic.arguments[index])
    });
    code.invoke(INVOKESTATIC, BOOTSTRAPS, stub, BOOTSTRAP);
}

fn descriptor_of(constant: Constant) -> &'static str {
    match constant {
        Constant::Int(_) => "I",
        Constant::Long(_) => "J",
        Constant::Float(_) => "F",
        Constant::Double(_) => "D",
        Constant::Dynamic(dynamic) => dynamic.descriptor,
        Constant::MethodType(_) => "Ljava/lang/invoke/MethodType;",
        Constant::Handle(_) => "Ljava/lang/invoke/MethodHandle;",
        Constant::Text(_) | Constant::Class(_) => BOXED,
    }
}
