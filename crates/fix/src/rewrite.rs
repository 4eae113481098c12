//! Makes an edit in a class as it is loaded. The result is verified like any other code, so an edit that does not fit is only refused.

use std::ops::{Range, RangeInclusive};

use bogorvm_frontend::classfile::op::*;
use bogorvm_frontend::classfile::{Body, Catch, ClassDef, Code, Constant, Instruction, Member, Operation, flag};

use crate::edit::{Change, Edit, Lock};

impl Edit {
    /// Leaves any other class alone. Gives none if the code does not have the shape that the edit needs.
    pub fn apply(&self, def: &mut ClassDef) -> Option<()> {
        if def.name != self.class.name {
            return Some(());
        }
        let position = match &self.change {
            Change::Volatile(names) | Change::Final(names) => {
                let added = if matches!(self.change, Change::Final(_)) { flag::FINAL } else { flag::VOLATILE };
                def.fields.iter_mut().filter(|it| names.contains(&it.name)).for_each(|it| it.flags |= added);
                return Some(());
            }
            Change::Synchronized(method) => *method,
            Change::Call { method, .. } | Change::Twin { method, .. } | Change::Loop { method, .. } => *method,
            Change::Swap { method, .. } | Change::Block { method, .. } => *method,
        };
        let method = &mut def.methods[position];
        let mut code = method.code().ok()??;
        match self.change {
            Change::Call { line, from, to, .. } => {
                for instruction in code.instructions.iter_mut().filter(|it| it.line == line) {
                    if let Operation::Invoke(_, callee) = &mut instruction.operation
                        && *callee == from
                    {
                        callee.name = to;
                    }
                }
            }
            Change::Twin { line, from, to, .. } => swap_collection(&mut code, line, from, to)?,
            Change::Loop { line, .. } => repeat_wait(&mut code, line)?,
            Change::Swap { lines, .. } => swap_locks(&mut code, lines)?,
            Change::Block { ref lines, lock, .. } => add_block(&mut code, lines, lock)?,
            _ => method.flags |= flag::SYNCHRONIZED,
        }
        // Even if only its flags have changed, the translation of the file's method no longer stands for it.
        method.body = Body::Synthetic(bogorvm_frontend::arena::keep(code));
        Some(())
    }
}

/// The new instructions get the line of the one at the start. A jump to `range.end` goes on to land after them.
fn replace(code: &mut Code, range: Range<usize>, operations: Vec<Operation>) {
    let Instruction { offset, line, .. } = code.instructions[range.start];
    let moved =
        |index: &mut usize| *index = if *index >= range.end { *index + operations.len() - range.len() } else { *index };
    code.instructions.iter_mut().for_each(|it| it.operation.for_each_target(moved));
    code.catches.iter_mut().flat_map(|it| [&mut it.covers.start, &mut it.covers.end, &mut it.target]).for_each(moved);
    code.instructions.splice(range, operations.into_iter().map(|operation| Instruction { operation, offset, line }));
}

fn swap_collection(code: &mut Code, line: u16, from: &str, to: &'static str) -> Option<()> {
    let is_new =
        |it: &Instruction| it.line == line && matches!(it.operation, Operation::Type(NEW, class) if class == from);
    let start = code.instructions.iter().position(is_new)?;
    let length = code.instructions[start..].iter().take_while(|it| it.line == line && !matches!(it.operation, Operation::Branch(..))).position(|it| {
        matches!(it.operation, Operation::Invoke(INVOKESPECIAL, Member { class, descriptor: "()V" | "(I)V", .. }) if class == from)
    })?;
    let constructor = Operation::Invoke(INVOKESPECIAL, Member { class: to, name: "<init>", descriptor: "()V" });
    replace(code, start..start + length + 1, vec![Operation::Type(NEW, to), Operation::Plain(DUP), constructor]);
    Some(())
}

pub(crate) fn is_wait(operation: &Operation) -> bool {
    matches!(operation, Operation::Invoke(_, callee) if callee.name == "wait" || callee.name.starts_with("await") && callee.class.ends_with("/Condition"))
}

/// Where the condition of the `if` round this wait starts, where it has its last branch, and where its body ends.
pub(crate) fn guard_of(code: &Code, wait: usize) -> Option<[usize; 3]> {
    let operation = |index: usize| &code.instructions[index].operation;
    let (branch, end) = (0..wait).rev().find_map(|index| match *operation(index) {
        Operation::Branch(_, end) if end > wait => Some((index, end)),
        _ => None,
    })?;
    let is_in_expression = |index: &usize| match operation(*index) {
        Operation::Local(opcode, _) => (ILOAD..=ALOAD).contains(opcode),
        Operation::Field(opcode, _) => matches!(*opcode, GETFIELD | GETSTATIC),
        Operation::Invoke(_, callee) => !callee.descriptor.ends_with('V'),
        Operation::Plain(opcode) => matches!(*opcode, ACONST_NULL..=SALOAD | IADD..=DCMPG | ARRAYLENGTH),
        Operation::Branch(..) => code.instructions[*index].line == code.instructions[branch].line,
        other => matches!(
            other,
            Operation::Immediate(..) | Operation::Constant(_) | Operation::Type(CHECKCAST | INSTANCEOF, _)
        ),
    };
    let start = (0..branch).rev().take_while(is_in_expression).last()?;
    // A jump at the end of the body is that of a loop, or goes round an `else`.
    (!matches!(operation(end - 1), Operation::Goto(target) if *target != end)).then_some([start, branch, end])
}

fn repeat_wait(code: &mut Code, line: u16) -> Option<()> {
    let waits = (0..code.instructions.len()).filter(|&index| is_wait(&code.instructions[index].operation));
    let [start, branch, end] =
        waits.filter_map(|wait| guard_of(code, wait)).find(|it| code.instructions[it[0]].line == line)?;
    // A `break` or `continue` in the body would come to mean the new loop.
    let mut stays = true;
    for instruction in &mut code.instructions[branch + 1..end] {
        instruction.operation.for_each_target(|target| stays &= (branch..=end).contains(target));
    }
    stays.then_some(())?;
    replace(code, end..end, vec![Operation::Goto(start)]);
    for instruction in &mut code.instructions[branch + 1..end] {
        instruction.operation.for_each_target(|target| *target -= usize::from(*target == end + 1));
    }
    Some(())
}

/// For each `synchronized` and each `lock()` on a variable or a field: the instructions that load it.
pub(crate) fn acquisitions(code: &Code) -> Vec<Range<usize>> {
    let operation = |index: usize| &code.instructions[index].operation;
    let load = |index: usize| {
        let end = match operation(index) {
            Operation::Plain(MONITORENTER) => {
                index.checked_sub(2).filter(|&it| matches!(operation(it), Operation::Plain(DUP)))?
            }
            Operation::Invoke(_, Member { name: "lock", descriptor: "()V", .. }) => index,
            _ => return None,
        };
        let start = (0..end).rfind(|&it| !matches!(operation(it), Operation::Field(GETFIELD, _)))?;
        matches!(operation(start), Operation::Local(ALOAD, _) | Operation::Field(GETSTATIC, _) | Operation::Constant(_))
            .then_some(start..end)
    };
    (0..code.instructions.len()).filter_map(load).collect()
}

fn swap_locks(code: &mut Code, lines: [u16; 2]) -> Option<()> {
    let all = acquisitions(code);
    let [first, second] =
        all.array_windows().find(|pair| pair.each_ref().map(|it| code.instructions[it.start].line) == lines)?.clone();
    let [early, late] =
        [&first, &second].map(|it| code.instructions[it.clone()].iter().map(|it| it.operation.clone()).collect());
    replace(code, second, early);
    replace(code, first, late);
    Some(())
}

/// The instructions of these lines, if they lie together and are entered only at the top.
pub(crate) fn span_of(code: &Code, lines: &RangeInclusive<u16>) -> Option<Range<usize>> {
    let is_inside = |it: &Instruction| lines.contains(&it.line);
    let span = code.instructions.iter().position(is_inside)?..code.instructions.iter().rposition(is_inside)? + 1;
    let mut is_whole = code.instructions[span.clone()].iter().all(is_inside);
    for outside in code.instructions.iter().filter(|it| !is_inside(it)) {
        outside.operation.clone().for_each_target(|target| is_whole &= *target == span.start || !span.contains(target));
    }
    is_whole.then_some(span)
}

/// After the body come its ways out, each of which lets go of the monitor: its end, an exception, and each jump or return.
fn add_block(code: &mut Code, lines: &RangeInclusive<u16>, lock: Lock) -> Option<()> {
    let (span, saved) = (span_of(code, lines)?, code.max_locals);
    (code.max_locals, code.max_stack) = (saved.checked_add(1)?, code.max_stack.checked_add(2)?);
    let mut enter = match lock {
        Lock::This => vec![Operation::Local(ALOAD, 0)],
        Lock::Class(class) => vec![Operation::Constant(Constant::Class(class))],
        Lock::Field { field, is_static: true } => vec![Operation::Field(GETSTATIC, field)],
        Lock::Field { field, .. } => vec![Operation::Local(ALOAD, 0), Operation::Field(GETFIELD, field)],
    };
    enter.extend([Operation::Plain(DUP), Operation::Local(ASTORE, saved), Operation::Plain(MONITORENTER)]);
    let body = span.start + enter.len()..span.end + enter.len();
    // Until all are known, the targets of the ways out are those of the old code.
    let mut exits = vec![Operation::Goto(span.end), Operation::Plain(ATHROW)];
    let mut exit_by = |last: Operation| {
        exits.push(last);
        body.end + EXIT * (exits.len() - 1)
    };
    for Instruction { operation, .. } in &mut code.instructions[span.clone()] {
        operation.for_each_target(|target| {
            *target = if span.contains(target) { *target + enter.len() } else { exit_by(Operation::Goto(*target)) }
        });
        if let Operation::Plain(IRETURN..=RETURN) = operation {
            *operation = Operation::Goto(exit_by(operation.clone()));
        }
    }
    let added = enter.len() + EXIT * exits.len();
    let outside = |index: &mut usize| *index += if *index >= span.end { added } else { 0 };
    let (before, rest) = code.instructions.split_at_mut(span.start);
    let others = before.iter_mut().chain(&mut rest[span.len()..]).map(|it| &mut it.operation);
    others.chain(&mut exits).for_each(|operation| operation.for_each_target(outside));

    let handler = body.end + EXIT..body.end + 2 * EXIT;
    let bound = |index: usize| {
        index
            + if index > span.end {
                added
            } else if index >= span.start {
                enter.len()
            } else {
                0
            }
    };
    let (inner, outer): (Vec<Catch>, Vec<Catch>) = code.catches.drain(..).partition(|it| span.contains(&it.target));
    let moved =
        |it: &Catch, target| Catch { covers: bound(it.covers.start)..bound(it.covers.end), target, class: it.class };
    code.catches.extend(inner.iter().map(|it| moved(it, it.target + enter.len())));
    code.catches.push(Catch { covers: body.clone(), target: handler.start, class: None });
    for catch in &outer {
        let (mut target, mut whole) = (catch.target, moved(catch, 0));
        outside(&mut target);
        whole.covers.start += if catch.covers.start == span.end { added - enter.len() } else { 0 };
        code.catches.push(Catch { target, ..whole });
        if catch.covers.start < span.end && span.start < catch.covers.end {
            code.catches.push(Catch { covers: handler.clone(), target, class: catch.class });
        }
    }
    let like =
        |&Instruction { offset, line, .. }: &Instruction| move |operation| Instruction { operation, offset, line };
    let (at_start, at_end) = (like(&code.instructions[span.start]), like(&code.instructions[span.end - 1]));
    let leave = |last| -> [Operation; EXIT] { [Operation::Local(ALOAD, saved), Operation::Plain(MONITOREXIT), last] };
    code.instructions.splice(span.end..span.end, exits.into_iter().flat_map(leave).map(at_end));
    code.instructions.splice(span.start..span.start, enter.into_iter().map(at_start));
    // If the lines end the method, nothing falls out of them, but the jump still needs a target.
    if let Operation::Goto(end) = code.instructions[body.end + EXIT - 1].operation
        && end == code.instructions.len()
    {
        code.instructions[body.end + EXIT - 1].operation = Operation::Goto(body.end + EXIT - 1);
    }
    Some(())
}

/// The instructions in one way out of a block.
const EXIT: usize = 3;
