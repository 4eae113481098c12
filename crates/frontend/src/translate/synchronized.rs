//! Turns a `synchronized` method into a method with a `synchronized` block around its body.

use super::Source;
use crate::classfile::op::*;
use crate::classfile::{Catch, Code, Constant, Instruction, Malformed, Operation, flag};

pub fn wrap(code: &mut Code, source: Source) -> Result<(), Malformed> {
    if code.instructions.last().is_none_or(|last| last.operation.falls_through()) {
        return Err(Malformed::new("execution falls off its end"));
    }
    let saved = code.max_locals;
    code.max_locals = saved.saturating_add(1);
    code.max_stack = code.max_stack.saturating_add(2);
    let monitor = match source.method.has(flag::STATIC) {
        true => Operation::Constant(Constant::Class(source.class)),
        false => Operation::Local(ALOAD, 0),
    };
    let like = |model: &Instruction| {
        let (offset, line) = (model.offset, model.line);
        move |operation| Instruction { operation, offset, line }
    };
    let at_start = like(&code.instructions[0]);
    let leave = |last| [Operation::Local(ALOAD, saved), Operation::Plain(MONITOREXIT), Operation::Plain(last)];

    let enter =
        [monitor, Operation::Local(ASTORE, saved), Operation::Local(ALOAD, saved), Operation::Plain(MONITORENTER)];
    let shift = enter.len();
    for instruction in &mut code.instructions {
        instruction.operation.for_each_target(|target| *target += shift);
    }
    for catch in &mut code.catches {
        catch.covers = catch.covers.start + shift..catch.covers.end + shift;
        catch.target += shift;
    }
    code.instructions.splice(0..0, enter.map(at_start));

    let body = shift..code.instructions.len();
    for index in body.clone() {
        if let Operation::Plain(opcode @ IRETURN..=RETURN) = code.instructions[index].operation {
            code.instructions[index].operation = Operation::Goto(code.instructions.len());
            let at_return = like(&code.instructions[index]);
            code.instructions.extend(leave(opcode).map(at_return));
        }
    }
    let at_end = like(&code.instructions[body.end - 1]);
    code.catches.push(Catch { covers: body, target: code.instructions.len(), class: None });
    code.instructions.extend(leave(ATHROW).map(at_end));
    Ok(())
}
