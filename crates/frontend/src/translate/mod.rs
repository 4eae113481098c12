//! Bytecode to BIR, one method at a time.
//!
//! Subroutines, `synchronized` and `invokedynamic` are rewritten away first, so the rest of the checker never sees
//! them.

pub mod accessor;
pub mod assemble;
mod caches;
mod concat;
mod dynamic;
pub mod lambda;
mod linkage;
mod mirrors;
pub mod proxy;
mod records;
mod spins;
mod subroutines;
mod switches;
mod synchronized;

use bogorvm_base::wording::dotted;
use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;

use crate::bir::{Action, Dispatch, Function, Guard, Handler, Jump, Label, Literal, Location, Step, Work};
use crate::classfile::op::*;
use crate::classfile::{Body, ClassDef, Code, Constant, Malformed, Member, MemberDef, Operation, flag, keep};

pub const THROWABLE: &str = "java/lang/Throwable";

/// The method being translated.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub class: &'static str,
    pub source_file: Option<&'static str>,
    pub method: &'a MemberDef,
    /// The method's position in its class, which tells the classes made for its call sites apart.
    pub position: usize,
}

#[derive(Clone)]
pub struct Translation<'a> {
    pub function: Function<'a>,
    /// Classes made for the method's lambdas and other dynamic call sites.
    pub classes: Vec<ClassDef>,
}

/// Translates a method; none if it has no code.
pub fn translate<'a>(source: Source, arena: &'a Bump) -> Result<Option<Translation<'a>>, Malformed> {
    let Some(mut code) = source.method.code()? else { return Ok(None) };
    let classes = dynamic::replace_call_sites(&mut code, source)?;
    caches::drop_stores(&mut code, source);
    mirrors::ask_for_loaders(&mut code, source);
    spins::keep_counts_at_zero(&mut code, source);
    if code.instructions.iter().any(|each| matches!(each.operation, Operation::Jsr(_) | Operation::Ret(_))) {
        code = subroutines::inline(&code)?;
    }
    if source.method.has(flag::SYNCHRONIZED) && !matches!(source.method.body, Body::Printed(_)) {
        synchronized::wrap(&mut code, source)?;
    }
    let labels = labels(&code);
    let handlers = code.catches.iter().filter(|catch| !catch.covers.is_empty()).map(|catch| Handler {
        record: catch.class.unwrap_or(THROWABLE),
        covers: labels[catch.covers.start]..labels[catch.covers.end],
        target: labels[catch.target],
    });
    let function = Function {
        name: Member { class: source.class, name: source.method.name, descriptor: source.method.descriptor },
        has_receiver: !source.method.has(flag::STATIC),
        max_locals: code.max_locals,
        max_stack: code.max_stack,
        locations: locations(&code, &labels, arena),
        handlers: ArenaVec::from_iter_in(handlers, arena).into_bump_slice(),
    };
    Ok(Some(Translation { function, classes }))
}

/// The first location of each instruction, and the one past the end. A test and its jump take a location each.
fn labels(code: &Code) -> Vec<Label> {
    let mut next = 0;
    let mut labels = Vec::with_capacity(code.instructions.len() + 1);
    for instruction in &code.instructions {
        labels.push(next);
        next += if matches!(instruction.operation, Operation::Branch(..) | Operation::Switch { .. }) { 2 } else { 1 };
    }
    labels.push(next);
    labels
}

fn locations<'a>(code: &Code, labels: &[Label], arena: &'a Bump) -> &'a [Location<'a>] {
    let mut locations = ArenaVec::with_capacity_in(labels[code.instructions.len()] as usize, arena);
    let go =
        |guard, target: usize| Step { guard, independent: true, work: Work::Nothing, jump: Jump::Goto(labels[target]) };
    for (index, instruction) in code.instructions.iter().enumerate() {
        let mut add = |steps: &[Step]| {
            let steps = arena.alloc_slice_copy(steps);
            locations.push(Location { line: instruction.line, offset: instruction.offset, steps });
        };
        let work = work(&instruction.operation);
        let independent = match work {
            Work::Nothing => true,
            Work::Action(action) => action.touches_only_frame(),
            Work::Invoke(..) => false,
        };
        let jump = match instruction.operation {
            Operation::Goto(target) => Jump::Goto(labels[target]),
            _ if matches!(work, Work::Action(Action::Zro(IRETURN..=RETURN | ATHROW) | Action::Refuse(_))) => {
                Jump::Return
            }
            _ => Jump::Goto(labels[index] + 1),
        };
        add(&[Step { guard: Guard::Always, independent, work, jump }]);
        match &instruction.operation {
            Operation::Branch(_, target) => add(&[go(Guard::Test(true), *target), go(Guard::Test(false), index + 1)]),
            Operation::Switch { cases, default } => {
                let cases = cases.iter().map(|&(key, target)| go(Guard::Key(key), target));
                add(&cases.chain([go(Guard::OtherKey, *default)]).collect::<Vec<_>>());
            }
            _ => {}
        }
    }
    locations.into_bump_slice()
}

fn work(operation: &Operation) -> Work {
    Work::Action(match *operation {
        Operation::Plain(opcode) => Action::Zro(opcode),
        Operation::Immediate(opcode, operand) => Action::One(opcode, operand),
        Operation::Constant(constant) => load(constant),
        Operation::Local(opcode, slot) => Action::Lcl(opcode, slot),
        Operation::Increment(slot, amount) => Action::Inc(slot, amount),
        Operation::Field(opcode, field) => Action::Fld(opcode, field),
        Operation::Type(opcode, class) => Action::Typ(opcode, class),
        Operation::MultiArray(class, dimensions) => Action::Arr(class, dimensions),
        Operation::Branch(opcode, _) => Action::Cmp(opcode),
        Operation::Switch { .. } => Action::Key,
        Operation::Singleton(class) => Action::Only(class),
        Operation::InvokeDynamic(site) => refuse("invokedynamic", site.bootstrap),
        Operation::Refuse(reason) => Action::Refuse(reason),
        Operation::Goto(_) => return Work::Nothing,
        Operation::Invoke(INVOKESTATIC, method) => return Work::Invoke(Dispatch::Static, method),
        Operation::Invoke(INVOKESPECIAL, method) => return Work::Invoke(Dispatch::Special, method),
        Operation::Invoke(_, method) => return Work::Invoke(Dispatch::Virtual, method),
        Operation::Jsr(_) | Operation::Ret(_) => unreachable!("subroutines are inlined before translation"),
    })
}

fn load(constant: Constant) -> Action {
    match constant {
        Constant::Class(class) => Action::Typ(LDC, class),
        _ => Action::Ldc(Literal::of(constant).expect("computed constants are replaced before translation")),
    }
}

fn refuse(what: &str, bootstrap: Member) -> Action {
    Action::Refuse(keep(format!("{what} with bootstrap method {}.{}", dotted(bootstrap.class), bootstrap.name)))
}
