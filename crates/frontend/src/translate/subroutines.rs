//! Removes `jsr` and `ret` by copying a subroutine for each chain of calls that reaches it.
//!
//! A copy has one caller, so every local has one type in it, which the live-reference maps depend on.

use rustc_hash::FxHashMap;

use crate::classfile::op::{ACONST_NULL, ASTORE};
use crate::classfile::{Catch, Code, Instruction, Malformed, Operation};

const MAX_INSTRUCTIONS: usize = 1 << 20;

/// An instruction, and the `jsr` instructions that led to it, outermost first.
type Copy = (usize, Vec<usize>);

#[derive(Default)]
struct Copies {
    order: Vec<Copy>,
    numbers: FxHashMap<Copy, usize>,
}

impl Copies {
    /// Each copy takes two instructions: its own, and a jump to its successor.
    fn position(&mut self, index: usize, callers: &[usize]) -> usize {
        let copy = (index, callers.to_vec());
        2 * *self.numbers.entry(copy).or_insert_with_key(|copy| {
            self.order.push(copy.clone());
            self.order.len() - 1
        })
    }
}

pub fn inline(code: &Code) -> Result<Code, Malformed> {
    let operation = |index: usize| code.instructions.get(index).map(|instruction| &instruction.operation);
    let entry = |jsr: usize| match operation(jsr) {
        Some(Operation::Jsr(entry)) => *entry,
        _ => unreachable!("only jsr instructions are callers"),
    };
    let mut inlined = Code { max_stack: code.max_stack, max_locals: code.max_locals, ..Code::default() };
    let mut copies = Copies::default();
    copies.position(0, &[]);
    while let Some((index, mut callers)) = copies.order.get(inlined.instructions.len() / 2).cloned() {
        let here = inlined.instructions.len();
        if here > MAX_INSTRUCTIONS {
            return Err(Malformed::new("its subroutines are nested too deeply"));
        }
        let original = code.instructions.get(index).ok_or_else(|| Malformed::new("execution falls off its end"))?;
        for catch in code.catches.iter().filter(|catch| catch.covers.contains(&index)) {
            let target = copies.position(catch.target, &callers);
            inlined.catches.push(Catch { covers: here..here + 1, target, class: catch.class });
        }
        let mut copied = original.operation.clone();
        let next = match copied {
            Operation::Jsr(target) => {
                // A subroutine that was left by a jump or an exception is still on the list.
                callers.truncate(callers.iter().position(|&jsr| entry(jsr) == target).unwrap_or(callers.len()));
                callers.push(index);
                copied = Operation::Plain(ACONST_NULL);
                copies.position(target, &callers)
            }
            Operation::Ret(slot) => {
                let keeps_address = |&jsr: &usize| matches!(operation(entry(jsr)), Some(&Operation::Local(ASTORE, stored)) if stored == slot);
                let depth = callers.iter().rposition(keeps_address).or(callers.len().checked_sub(1));
                let depth = depth.ok_or_else(|| Malformed::new("it has a ret outside any subroutine"))?;
                copied = Operation::Goto(copies.position(callers[depth] + 1, &callers[..depth]));
                here
            }
            _ => {
                copied.for_each_target(|target| *target = copies.position(*target, &callers));
                if copied.falls_through() { copies.position(index + 1, &callers) } else { here }
            }
        };
        let (offset, line) = (original.offset, original.line);
        inlined.instructions.extend([copied, Operation::Goto(next)].map(|operation| Instruction {
            operation,
            offset,
            line,
        }));
    }
    Ok(inlined)
}
