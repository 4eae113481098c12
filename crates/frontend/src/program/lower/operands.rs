//! The simulated operand stack. A value stays where it already is until something forces it into its own register.

use super::Lowering;
use crate::classfile::Malformed;
use crate::classfile::descriptor::Type;
use crate::program::code::{Op, Reg};

#[derive(Clone, Copy)]
pub struct Operand {
    pub value: Type,
    source: Source,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// The register for its place on the stack.
    Own,
    /// A local, or the register of an operand below it.
    Other(Reg),
    Constant(u64),
}

fn underflow() -> Malformed {
    Malformed::new("it takes more operands than the stack holds")
}

fn assignment(to: Reg, value: Type, source: Source, own: Reg) -> Op {
    let from = match source {
        Source::Constant(_) if value == Type::Reference => return Op::Null { to },
        Source::Constant(value) => return Op::Const { to, value },
        Source::Other(from) => from,
        Source::Own => own,
    };
    if value == Type::Reference { Op::MoveRef { to, from } } else { Op::Move { to, from } }
}

impl Lowering<'_> {
    /// A `long` or `double` takes one place here, so the stack is never deeper than the class file allows.
    pub(super) fn register(&self, place: usize) -> Reg {
        self.function.max_locals + place as Reg
    }

    pub(super) fn push(&mut self, value: Type, source: Source) -> Result<Reg, Malformed> {
        if self.stack.len() >= usize::from(self.function.max_stack) {
            return Err(Malformed::new("its operand stack overflows"));
        }
        self.stack.push(Operand { value: value.computational(), source });
        Ok(self.register(self.stack.len() - 1))
    }

    /// The register for an operation's result.
    pub(super) fn result(&mut self, value: Type) -> Result<Reg, Malformed> {
        self.push(value, Source::Own)
    }

    fn take(&mut self, wanted: Type) -> Result<Source, Malformed> {
        match self.stack.pop().ok_or_else(underflow)? {
            Operand { value, source } if value == wanted.computational() => Ok(source),
            Operand { value, .. } => {
                Err(Malformed::new(format!("it uses {} where {} is needed", value.keyword(), wanted.keyword())))
            }
        }
    }

    /// The register from which an operation reads the top operand.
    pub(super) fn pop(&mut self, wanted: Type) -> Result<Reg, Malformed> {
        let source = self.take(wanted)?;
        let own = self.register(self.stack.len());
        match source {
            Source::Other(reg) => return Ok(reg),
            Source::Constant(_) => self.emit(assignment(own, wanted, source, own)),
            Source::Own => {}
        }
        Ok(own)
    }

    /// Like `pop`, but leaves the operand in place.
    pub(super) fn peek(&mut self, wanted: Type) -> Result<Reg, Malformed> {
        let reg = self.pop(wanted)?;
        self.push(wanted, if reg == self.register(self.stack.len()) { Source::Own } else { Source::Other(reg) })?;
        Ok(reg)
    }

    pub(super) fn pop_constant(&mut self) -> Option<i32> {
        let &Operand { value: Type::Int, source: Source::Constant(bits) } = self.stack.last()? else { return None };
        self.stack.pop();
        Some(bits as i32)
    }

    fn settle(&mut self, place: usize) {
        let (own, operand) = (self.register(place), self.stack[place]);
        if operand.source != Source::Own {
            self.emit(assignment(own, operand.value, operand.source, own));
            self.stack[place].source = Source::Own;
        }
    }

    pub(super) fn settle_from(&mut self, first: usize) {
        (first..self.stack.len()).for_each(|place| self.settle(place));
    }

    pub(super) fn local(&self, slot: u16, value: Type) -> Result<Reg, Malformed> {
        let fits = slot.checked_add(value.slots()).is_some_and(|end| end <= self.function.max_locals);
        fits.then_some(slot).ok_or_else(|| Malformed::new(format!("local {slot} is outside its frame")))
    }

    /// Saves the operands that were loaded from a local which is about to change.
    pub(super) fn before_writing(&mut self, local: Reg) {
        for place in 0..self.stack.len() {
            if self.stack[place].source == Source::Other(local) {
                self.settle(place);
            }
        }
    }

    pub(super) fn store(&mut self, local: Reg, value: Type) -> Result<(), Malformed> {
        let source = self.take(value)?;
        let own = self.register(self.stack.len());
        let emitted = self.ops.len();
        self.before_writing(local);
        let adjacent = source == Source::Own && emitted == self.ops.len();
        match self.ops[self.block_start..].last_mut().and_then(Op::result) {
            Some((to, _)) if adjacent && *to == own => *to = local,
            _ => self.emit(assignment(local, value, source, own)),
        }
        Ok(())
    }

    /// How many operands make up `slots` JVM slots, below the top `skip` operands.
    fn operands_in(&self, slots: u16, skip: usize) -> Result<usize, Malformed> {
        let (mut count, mut filled) = (0, 0);
        while filled < slots {
            filled += self.stack.iter().rev().nth(skip + count).ok_or_else(underflow)?.value.slots();
            count += 1;
        }
        if filled == slots { Ok(count) } else { Err(Malformed::new("it splits a long or a double")) }
    }

    pub(super) fn discard(&mut self, slots: u16) -> Result<(), Malformed> {
        self.stack.truncate(self.stack.len() - self.operands_in(slots, 0)?);
        Ok(())
    }

    /// Copies the top `slots` to below the `under` slots beneath them.
    pub(super) fn duplicate(&mut self, slots: u16, under: u16) -> Result<(), Malformed> {
        let copied = self.operands_in(slots, 0)?;
        let passed = self.operands_in(under, copied)?;
        let top = self.stack.len();
        if passed == 0 {
            for place in top - copied..top {
                let Operand { value, source } = self.stack[place];
                self.push(value, if source == Source::Own { Source::Other(self.register(place)) } else { source })?;
            }
            return Ok(());
        }
        let first = top - copied - passed;
        self.rearrange(first, (top - copied..top).chain(first..top).collect())
    }

    pub(super) fn swap(&mut self) -> Result<(), Malformed> {
        let first = self.stack.len() - self.operands_in(1, 0)? - self.operands_in(1, 1)?;
        self.rearrange(first, vec![first + 1, first])
    }

    /// Replaces the operands from `first` up by those now at `places`.
    fn rearrange(&mut self, first: usize, places: Vec<usize>) -> Result<(), Malformed> {
        let scratch = self.register(usize::from(self.function.max_stack));
        let old = self.stack.split_off(first);
        for (index, operand) in old.iter().enumerate() {
            self.emit(assignment(scratch + index as Reg, operand.value, operand.source, self.register(first + index)));
        }
        for place in places {
            self.push(old[place - first].value, Source::Other(scratch + (place - first) as Reg))?;
        }
        self.settle_from(first);
        Ok(())
    }
}
