//! BIR to register operations.
//!
//! The operand stack is simulated, so `independent` loads, constants and stores mostly vanish into the operands of
//! the operation that uses them. The simulation also infers the stack's types and refuses code that misuses it.

mod actions;
mod operands;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use operands::{Operand, Source};

use super::code::{Catch, ClassSite, Code, Op, OpOrigin, Orders, Pc, Reg, SwitchTable};
use super::{Linker, Method};
use crate::arena::keep;
use crate::bir::{Action, Function, Guard, Handler, Jump, Label, Step, Work};
use crate::classfile::Malformed;
use crate::classfile::descriptor::Type;
use crate::classfile::op::*;

/// Registers above the operand stack, for shuffling it.
const SCRATCH: u32 = 4;
/// Of locations times registers, with which the tables of types and of live registers grow.
const MAX_AREA: usize = 1 << 28;

struct Lowering<'a> {
    function: &'a Function<'a>,
    linker: &'a Linker,
    /// Jump targets are labels until every block has its place.
    ops: Vec<Op>,
    origins: Vec<OpOrigin>,
    switches: Vec<(usize, SwitchTable)>,
    blocks: Vec<Block>,
    waiting: BTreeSet<Label>,
    /// The block that the last one runs on into, without a jump.
    follows: Option<Label>,
    here: Label,
    /// The first operation of the block being lowered.
    block_start: usize,
    stack: Vec<Operand>,
}

#[derive(Default, Clone)]
struct Block {
    /// Something jumps here, so the operand stack must be in its own registers.
    joins: bool,
    entry: Option<Vec<Type>>,
    start: Option<Pc>,
}

fn class_site(name: &'static str) -> &'static ClassSite {
    keep(ClassSite { name, class: OnceLock::new() })
}

pub fn lower(function: &Function, method: &'static Method, linker: &Linker) -> Result<Code, Malformed> {
    let registers = u32::from(function.max_locals) + u32::from(function.max_stack) + SCRATCH;
    if registers > u32::from(Reg::MAX) {
        return Err(Malformed::new(format!("its frame has more than {} slots", Reg::MAX)));
    } else if function.locations.len() * registers as usize > MAX_AREA {
        return Err(Malformed::new(format!("its instructions times its frame's slots come to more than {MAX_AREA}")));
    }
    let mut lowering = Lowering {
        function,
        linker,
        ops: Vec::with_capacity(function.locations.len() / 2 + 1),
        origins: Vec::with_capacity(function.locations.len() / 2 + 1),
        switches: Vec::new(),
        blocks: blocks(function),
        waiting: BTreeSet::new(),
        follows: None,
        here: 0,
        block_start: 0,
        stack: Vec::new(),
    };
    lowering.reach(0, Vec::new())?;
    let mut unreached: Vec<&Handler> = function.handlers.iter().collect();
    while let Some(label) = lowering.follows.take().or(lowering.waiting.first().copied()) {
        lowering.waiting.remove(&label);
        lowering.block(label)?;
        // Like any unreachable code, a handler of unreachable code need not make sense.
        let last = lowering.here;
        for handler in unreached.extract_if(.., |handler| handler.covers.start <= last && label < handler.covers.end) {
            lowering.reach(handler.target, vec![Type::Reference])?;
        }
    }

    let Lowering { mut ops, origins, switches, blocks, .. } = lowering;
    let place = |label: Label| blocks[label as usize].start.expect("every block that is reached is lowered");
    ops.iter_mut().filter_map(Op::target).for_each(|target| *target = place(*target));
    for (index, mut finished) in switches {
        finished
            .cases
            .iter_mut()
            .map(|case| &mut case.1)
            .chain([&mut finished.default])
            .for_each(|pc| *pc = place(*pc));
        if let Op::Switch { table, .. } = &mut ops[index] {
            *table = keep(finished);
        }
    }
    let catches =
        function.handlers.iter().filter(|&handler| !unreached.iter().any(|other| std::ptr::eq(*other, handler))).map(
            |handler| Catch {
                covers: handler.covers.clone(),
                class: class_site(handler.record),
                target: place(handler.target),
            },
        );
    Ok(Code {
        method,
        key: method.key(),
        first_site: linker.sites.take(ops.len()),
        ops,
        origins,
        catches: catches.collect(),
        registers,
        contract: (linker.contract_of)(method),
        thrown: function.max_locals,
        liveness: OnceLock::new(),
        contents: OnceLock::new(),
        freezes: OnceLock::new(),
    })
}

fn blocks(function: &Function) -> Vec<Block> {
    let mut blocks = vec![Block::default(); function.locations.len()];
    for label in function.jump_targets() {
        if let Some(block) = blocks.get_mut(label as usize) {
            block.joins = true;
        }
    }
    blocks
}

fn falls_off() -> Malformed {
    Malformed::new("execution falls off its end")
}

impl<'a> Lowering<'a> {
    fn emit(&mut self, op: Op) {
        let location = &self.function.locations[self.here as usize];
        self.ops.push(op);
        self.origins.push(OpOrigin { location: self.here, line: location.line, offset: location.offset });
    }

    fn reach(&mut self, label: Label, stack: Vec<Type>) -> Result<(), Malformed> {
        match &mut self.blocks.get_mut(label as usize).ok_or_else(falls_off)?.entry {
            Some(known) if *known == stack => Ok(()),
            Some(_) => Err(Malformed::new("two paths meet with different operand stacks")),
            unknown => {
                *unknown = Some(stack);
                self.waiting.insert(label);
                Ok(())
            }
        }
    }

    fn reach_with_stack(&mut self, label: Label) -> Result<(), Malformed> {
        self.settle_from(0);
        self.reach(label, self.stack.iter().map(|operand| operand.value).collect())
    }

    fn jump(&mut self, target: Label) -> Result<(), Malformed> {
        self.reach_with_stack(target)?;
        if self.waiting.first() == Some(&target) {
            self.follows = Some(target);
        } else {
            self.emit(Op::Goto { target });
        }
        Ok(())
    }

    fn steps(&self, label: Label) -> Result<&'a [Step], Malformed> {
        self.function.locations.get(label as usize).map(|location| location.steps).ok_or_else(falls_off)
    }

    fn block(&mut self, start: Label) -> Result<(), Malformed> {
        self.block_start = self.ops.len();
        self.blocks[start as usize].start = Some(self.ops.len() as Pc);
        self.stack.clear();
        for value in self.blocks[start as usize].entry.clone().unwrap_or_default() {
            self.push(value, Source::Own)?;
        }
        self.here = start;
        loop {
            let &[step @ Step { guard: Guard::Always, .. }] = self.steps(self.here)? else {
                return Err(Malformed::new("a guard does not follow the action that sets it"));
            };
            let frame_only = match step.work {
                Work::Nothing => true,
                Work::Action(action) => action.touches_only_frame(),
                Work::Invoke(..) => false,
            };
            if step.independent && !frame_only {
                return Err(Malformed::new("a step that leaves its frame is marked independent"));
            } else if frame_only && !step.independent {
                self.emit(Op::Dependent);
            }
            match (step.work, step.jump) {
                (Work::Action(Action::Cmp(opcode)), Jump::Goto(guards)) => return self.branch(opcode, guards),
                (Work::Action(Action::Key), Jump::Goto(guards)) => return self.switch(guards),
                (Work::Action(action), _) => self.action(action)?,
                (Work::Invoke(dispatch, method), _) => self.call(dispatch, method)?,
                (Work::Nothing, _) => {}
            }
            let Jump::Goto(next) = step.jump else { return Ok(()) };
            if self.blocks.get(next as usize).ok_or_else(falls_off)?.joins {
                return self.jump(next);
            }
            self.here = next;
        }
    }

    fn guarded(&self, guards: Label, guard: Guard) -> Result<Label, Malformed> {
        match self.steps(guards)?.iter().find(|step| step.guard == guard) {
            Some(&Step { work: Work::Nothing, jump: Jump::Goto(target), .. }) => Ok(target),
            _ => Err(Malformed::new("a test is not followed by its jumps")),
        }
    }

    fn branch(&mut self, opcode: u8, guards: Label) -> Result<(), Malformed> {
        const ORDERS: [u8; 6] = [0b010, 0b101, 0b001, 0b110, 0b100, 0b011];
        let target = self.guarded(guards, Guard::Test(true))?;
        let op = match opcode {
            IFEQ..=IF_ICMPLE => {
                let orders = Orders(ORDERS[usize::from(opcode - IFEQ) % ORDERS.len()]);
                match if opcode <= IFLE { Some(0) } else { self.pop_constant() } {
                    Some(value) => Op::IfConst { orders, a: self.pop(Type::Int)?, value, target },
                    None => Op::If { orders, b: self.pop(Type::Int)?, a: self.pop(Type::Int)?, target },
                }
            }
            IF_ACMPEQ | IF_ACMPNE => Op::IfSame {
                same: opcode == IF_ACMPEQ,
                b: self.pop(Type::Reference)?,
                a: self.pop(Type::Reference)?,
                target,
            },
            _ => Op::IfNull { null: opcode == IFNULL, a: self.pop(Type::Reference)?, target },
        };
        self.reach_with_stack(target)?;
        self.emit(op);
        self.jump(self.guarded(guards, Guard::Test(false))?)
    }

    fn switch(&mut self, guards: Label) -> Result<(), Malformed> {
        static UNPLACED: SwitchTable = SwitchTable { cases: Vec::new(), default: 0 };
        let a = self.pop(Type::Int)?;
        let mut table = SwitchTable { cases: Vec::new(), default: self.guarded(guards, Guard::OtherKey)? };
        self.reach_with_stack(table.default)?;
        for step in self.steps(guards)? {
            if let (Guard::Key(key), Jump::Goto(target)) = (step.guard, step.jump) {
                self.reach_with_stack(target)?;
                table.cases.push((key, target));
            }
        }
        table.cases.sort_unstable();
        self.switches.push((self.ops.len(), table));
        self.emit(Op::Switch { a, table: &UNPLACED });
        Ok(())
    }
}
