//! What each action of the `VM` extension becomes.

use std::sync::OnceLock;

use Type::{Double, Float, Int, Long, Reference};

use super::operands::Source;
use super::{Lowering, class_site};
use crate::arena::keep;
use crate::bir::{Action, Dispatch, Literal};
use crate::classfile::descriptor::{self, Type};
use crate::classfile::op::{self, *};
use crate::classfile::{Malformed, Member};
use crate::program::code::{Argument, CallSite, FieldSite, Op, Refusal, Reg, TextSite};

fn misplaced(opcode: u8) -> Malformed {
    Malformed::new(format!("{} does not belong in this action", op::name(opcode)))
}

impl Lowering<'_> {
    pub(super) fn action(&mut self, action: Action) -> Result<(), Malformed> {
        let op = match action {
            Action::Zro(opcode) => return self.without_operand(opcode),
            Action::One(NEWARRAY, code) => {
                let class = primitive_array(code);
                self.new_array(class.ok_or_else(|| Malformed::new("it makes an array of an unknown type"))?, 1)?
            }
            Action::One(_, value) => return self.constant(Literal::Int(value)),
            Action::Ldc(literal) => return self.constant(literal),
            Action::Lcl(opcode @ ILOAD..=ALOAD, slot) => {
                let value = type_in_family(opcode, ILOAD);
                return self.push(value, Source::Other(self.local(slot, value)?)).map(drop);
            }
            Action::Lcl(opcode @ ISTORE..=ASTORE, slot) => {
                let value = type_in_family(opcode, ISTORE);
                return self.store(self.local(slot, value)?, value);
            }
            Action::Inc(slot, amount) => {
                let local = self.local(slot, Int)?;
                self.before_writing(local);
                Op::AddConst { to: local, a: local, value: i32::from(amount) }
            }
            Action::Fld(opcode, member) => self.field(opcode, member)?,
            Action::Typ(NEW, class) => Op::New { to: self.result(Reference)?, site: class_site(class) },
            Action::Typ(LDC, class) => Op::Mirror { to: self.result(Reference)?, site: class_site(class) },
            Action::Typ(ANEWARRAY, class) => self.new_array(keep(format!("[{}", descriptor::of_class(class))), 1)?,
            Action::Typ(CHECKCAST, class) => Op::Cast { object: self.peek(Reference)?, site: class_site(class) },
            Action::Typ(INSTANCEOF, class) => {
                Op::InstanceOf { object: self.pop(Reference)?, to: self.result(Int)?, site: class_site(class) }
            }
            Action::Arr(class, dimensions) => self.new_array(class, dimensions)?,
            Action::Only(class) => Op::Singleton { to: self.result(Reference)?, site: class_site(class) },
            Action::Refuse(reason) => Op::Refuse { reason: keep(Refusal(reason)) },
            Action::Lcl(opcode, _) | Action::Typ(opcode, _) | Action::Cmp(opcode) => return Err(misplaced(opcode)),
            Action::Key => return Err(misplaced(LOOKUPSWITCH)),
        };
        self.emit(op);
        Ok(())
    }

    fn constant(&mut self, literal: Literal) -> Result<(), Malformed> {
        let (value, bits) = match literal {
            Literal::Int(value) => (Int, u64::from(value as u32)),
            Literal::Long(value) => (Long, value as u64),
            Literal::Float(value) => (Float, u64::from(value.to_bits())),
            Literal::Double(value) => (Double, value.to_bits()),
            Literal::Text(text) => {
                let op = Op::Text {
                    to: self.result(Reference)?,
                    site: keep(TextSite { text, id: self.linker.texts.take(1) }),
                };
                self.emit(op);
                return Ok(());
            }
        };
        self.push(value, Source::Constant(bits)).map(drop)
    }

    fn without_operand(&mut self, opcode: u8) -> Result<(), Malformed> {
        let op = match opcode {
            NOP => return Ok(()),
            ACONST_NULL => return self.push(Reference, Source::Constant(0)).map(drop),
            ICONST_M1..=ICONST_5 => return self.constant(Literal::Int(i32::from(opcode) - i32::from(ICONST_0))),
            LCONST_0 | LCONST_1 => return self.constant(Literal::Long(i64::from(opcode - LCONST_0))),
            FCONST_0..=FCONST_2 => return self.constant(Literal::Float(f32::from(opcode - FCONST_0))),
            DCONST_0 | DCONST_1 => return self.constant(Literal::Double(f64::from(opcode - DCONST_0))),
            POP | POP2 => return self.discard(u16::from(1 + opcode - POP)),
            DUP..=DUP2_X2 => return self.duplicate(u16::from(1 + (opcode - DUP) / 3), u16::from((opcode - DUP) % 3)),
            SWAP => return self.swap(),
            IALOAD..=SALOAD => {
                let element = type_in_family(opcode, IALOAD);
                Op::Load { element, index: self.pop(Int)?, array: self.pop(Reference)?, to: self.result(element)? }
            }
            IASTORE..=SASTORE => {
                let element = type_in_family(opcode, IASTORE);
                Op::Store { element, from: self.pop(element)?, index: self.pop(Int)?, array: self.pop(Reference)? }
            }
            IADD..=LXOR | I2L..=DCMPG => self.arithmetic(opcode)?,
            IRETURN..=RETURN => self.leave(opcode)?,
            ARRAYLENGTH => Op::Length { array: self.pop(Reference)?, to: self.result(Int)? },
            ATHROW => Op::Throw { object: self.pop(Reference)? },
            MONITORENTER => Op::Enter { object: self.pop(Reference)? },
            MONITOREXIT => Op::Exit { object: self.pop(Reference)? },
            _ => return Err(misplaced(opcode)),
        };
        self.emit(op);
        Ok(())
    }

    fn arithmetic(&mut self, opcode: u8) -> Result<Op, Malformed> {
        if let Some(value) = matches!(opcode, IADD | ISUB).then(|| self.pop_constant()).flatten() {
            let value = if opcode == ISUB { value.wrapping_neg() } else { value };
            return Ok(Op::AddConst { a: self.pop(Int)?, to: self.result(Int)?, value });
        }
        let (left, right, result) = arithmetic_types(opcode);
        let b = right.map(|right| self.pop(right)).transpose()?;
        let (a, to) = (self.pop(left)?, self.result(result)?);
        Ok(match (opcode, b) {
            (IADD, Some(b)) => Op::Add { to, a, b },
            (ISUB, Some(b)) => Op::Subtract { to, a, b },
            (IMUL, Some(b)) => Op::Multiply { to, a, b },
            (_, Some(b)) => Op::Binary { opcode, to, a, b },
            (_, None) => Op::Unary { opcode, to, a },
        })
    }

    /// Pops a value for a field or result of a declared type. An `int` is cut down to fit a smaller one.
    fn pop_as(&mut self, declared: Type) -> Result<Reg, Malformed> {
        let narrowing = match declared {
            Type::Boolean => IAND,
            Type::Byte => I2B,
            Type::Char => I2C,
            Type::Short => I2S,
            _ => return self.pop(declared),
        };
        let constant = self.pop_constant();
        if let Some(value) = constant {
            self.constant(Literal::Int(value))?;
        }
        if !matches!(constant, Some(0 | 1)) {
            let (a, to) = (self.pop(Int)?, self.result(Int)?);
            self.emit(Op::Unary { opcode: narrowing, to, a });
        }
        self.pop(Int)
    }

    fn leave(&mut self, opcode: u8) -> Result<Op, Malformed> {
        let declared = Type::of(descriptor::result(self.function.name.descriptor));
        Ok(match declared {
            _ if opcode != IRETURN + declared.opcode_offset() => {
                return Err(Malformed::new("it returns the wrong type"));
            }
            Type::Void => Op::ReturnVoid,
            Reference => Op::ReturnRef { from: self.pop(Reference)? },
            _ => Op::Return { from: self.pop_as(declared)? },
        })
    }

    fn field(&mut self, opcode: u8, member: Member) -> Result<Op, Malformed> {
        let value = Type::of(member.descriptor);
        let site = keep(FieldSite { member, value, field: OnceLock::new() });
        Ok(match opcode {
            GETSTATIC => Op::GetStatic { to: self.result(value)?, site },
            PUTSTATIC => Op::PutStatic { from: self.pop_as(value)?, site },
            GETFIELD => Op::GetField { object: self.pop(Reference)?, to: self.result(value)?, site },
            PUTFIELD => Op::PutField { from: self.pop_as(value)?, object: self.pop(Reference)?, site },
            _ => return Err(misplaced(opcode)),
        })
    }

    fn new_array(&mut self, class: &'static str, count: u8) -> Result<Op, Malformed> {
        if count == 0 || class.bytes().take_while(|&byte| byte == b'[').count() < usize::from(count) {
            return Err(Malformed::new("it makes an array with the wrong number of dimensions"));
        }
        self.settle_from(self.stack.len().saturating_sub(usize::from(count)));
        let mut first = 0;
        for _ in 0..count {
            first = self.pop(Int)?;
        }
        Ok(Op::NewArray { to: self.result(Reference)?, first, count, site: class_site(class) })
    }

    pub(super) fn call(&mut self, dispatch: Dispatch, member: Member) -> Result<(), Malformed> {
        let receiver = (dispatch != Dispatch::Static).then_some(Reference);
        let mut next: Reg = 0;
        let mut arguments: Box<[Argument]> =
            (receiver.into_iter().chain(descriptor::parameters(member.descriptor).map(Type::of)))
                .map(|value| {
                    let slot = next;
                    next = next.saturating_add(value.slots());
                    Argument { from: 0, slot, value }
                })
                .collect();
        for argument in arguments.iter_mut().rev() {
            argument.from = self.pop(argument.value)?;
        }
        let result = Type::of(descriptor::result(member.descriptor));
        let to = if result == Type::Void { 0 } else { self.result(result)? };
        self.emit(Op::Call {
            to,
            site: keep(CallSite { member, dispatch, arguments, result, callee: OnceLock::new() }),
        });
        Ok(())
    }
}
