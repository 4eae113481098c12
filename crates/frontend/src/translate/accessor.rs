//! The code through which reflection and method handles reach a member.
//!
//! It holds the instruction that a compiler would have used, so the search treats the access like any other, at a site
//! that no other member shares.

use super::assemble::{Assembler, BOXED};
use crate::classfile::descriptor::{self, Type};
use crate::classfile::op::*;
use crate::classfile::{Handle, MemberDef, Operation, flag, keep};

/// A static method from an array of boxed operands to a boxed result, or null.
pub fn method(Handle { kind, member }: Handle) -> MemberDef {
    let mut code = Assembler::new("access", "([Ljava/lang/Object;)Ljava/lang/Object;", flag::STATIC, 0);
    let holder = keep(descriptor::of_class(member.class));
    let call = |opcode| {
        let parameters = descriptor::parameters(member.descriptor).collect();
        (Operation::Invoke(opcode, member), parameters, descriptor::result(member.descriptor))
    };
    let (operation, mut operands, mut result): (_, Vec<_>, _) = match kind {
        Handle::GET_FIELD => (Operation::Field(GETFIELD, member), vec![], member.descriptor),
        Handle::GET_STATIC => (Operation::Field(GETSTATIC, member), vec![], member.descriptor),
        Handle::PUT_FIELD => (Operation::Field(PUTFIELD, member), vec![member.descriptor], "V"),
        Handle::PUT_STATIC => (Operation::Field(PUTSTATIC, member), vec![member.descriptor], "V"),
        Handle::INVOKE_STATIC => call(INVOKESTATIC),
        Handle::INVOKE_SPECIAL | Handle::NEW_INVOKE_SPECIAL => call(INVOKESPECIAL),
        _ => call(INVOKEVIRTUAL),
    };
    match kind {
        Handle::GET_STATIC | Handle::PUT_STATIC | Handle::INVOKE_STATIC => {}
        Handle::NEW_INVOKE_SPECIAL => {
            code.emit(Operation::Type(NEW, member.class)).plain(DUP);
            result = holder;
        }
        _ => operands.insert(0, holder),
    }
    for (index, operand) in (0..).zip(operands) {
        code.parameter(0).int(index).plain(AALOAD).convert(BOXED, operand);
    }
    code.emit(operation);
    if Type::of(result) == Type::Void { code.plain(ACONST_NULL) } else { code.convert(result, BOXED) }.give().finish()
}
