//! The class of a dynamic proxy, as `java.lang.reflect.Proxy` specifies it.

use super::assemble::{self, Assembler};
use crate::classfile::op::*;
use crate::classfile::{ClassDef, Constant, Member, MemberDef, Operation, flag};

pub const PARENT: &str = "java/lang/reflect/Proxy";

const TAKES_HANDLER: &str = "(Ljava/lang/reflect/InvocationHandler;)V";
const DISPATCH: &str = "(Ljava/lang/Object;[Ljava/lang/reflect/Method;I[Ljava/lang/Object;)Ljava/lang/Object;";

/// `proxied` is in the order of `Reflect.proxiedMethods`. Of several with one signature, the handler gets the first.
pub fn class(name: &'static str, interfaces: Vec<&'static str>, proxied: &[Member], is_public: bool) -> ClassDef {
    let table = Member { class: name, name: "methods", descriptor: "[Ljava/lang/reflect/Method;" };
    let mut initialiser = Assembler::new("<clinit>", "()V", flag::STATIC, 0);
    initialiser.emit(Operation::Constant(Constant::Class(name)));
    initialiser.invoke(
        INVOKESTATIC,
        "bogorvm/runtime/Proxies",
        "methodsOf",
        "(Ljava/lang/Class;)[Ljava/lang/reflect/Method;",
    );
    initialiser.emit(Operation::Field(PUTSTATIC, table)).give();
    let mut constructor = Assembler::new("<init>", TAKES_HANDLER, flag::PUBLIC, 0);
    constructor.this().parameter(0).invoke(INVOKESPECIAL, PARENT, "<init>", TAKES_HANDLER).give();

    let mut methods = vec![initialiser.finish(), constructor.finish()];
    for (index, method) in (0..).zip(proxied) {
        if methods.iter().all(|made| (made.name, made.descriptor) != (method.name, method.descriptor)) {
            let mut code = Assembler::new(method.name, method.descriptor, flag::PUBLIC | flag::FINAL, 0);
            code.this().emit(Operation::Field(GETSTATIC, table)).int(index).boxed_parameters(0);
            methods.push(
                code.invoke(INVOKESTATIC, "bogorvm/runtime/Proxies", "dispatch", DISPATCH).give_unboxed().finish(),
            );
        }
    }
    ClassDef {
        flags: if is_public { flag::PUBLIC | flag::FINAL } else { flag::FINAL },
        parent: Some(PARENT),
        interfaces,
        fields: vec![MemberDef::synthetic(table.name, table.descriptor, flag::STATIC | flag::INJECTED)],
        ..assemble::class(name, methods)
    }
}
