//! Writes the code of synthetic methods.

use crate::arena;
use crate::classfile::descriptor::{self, Type};
use crate::classfile::op::*;
use crate::classfile::{Body, ClassDef, Code, Constant, Instruction, Member, MemberDef, Operation, Text, flag, keep};

pub const OBJECT: &str = "java/lang/Object";

pub const BOXED: &str = "Ljava/lang/Object;";

/// Room for a method's arguments, which the descriptor bounds, twice over.
const SPARE_STACK: u16 = 8;

pub struct Assembler {
    method: MemberDef,
    /// The descriptor and slot of each parameter, without the receiver.
    parameters: Vec<(&'static str, u16)>,
    line: u16,
    code: Code,
}

/// A jump whose target is not known yet.
#[must_use]
pub struct Forward(usize);

impl Assembler {
    pub fn new(name: &'static str, descriptor: &'static str, flags: u16, line: u16) -> Assembler {
        let mut slot = u16::from(flags & flag::STATIC == 0);
        let mut parameters = Vec::new();
        for parameter in descriptor::parameters(descriptor) {
            parameters.push((parameter, slot));
            slot = slot.saturating_add(Type::of(parameter).slots());
        }
        let code = Code { max_locals: slot, max_stack: SPARE_STACK, ..Code::default() };
        Assembler { method: MemberDef::synthetic(name, descriptor, flags), parameters, line, code }
    }

    pub fn parameters(&self) -> Vec<&'static str> {
        self.parameters.iter().map(|(descriptor, _)| *descriptor).collect()
    }

    pub fn emit(&mut self, operation: Operation) -> &mut Assembler {
        if let Operation::Invoke(_, method) = operation {
            let arguments = descriptor::parameters(method.descriptor).count() as u16;
            self.code.max_stack = self.code.max_stack.max(SPARE_STACK.saturating_add(arguments.saturating_mul(2)));
        }
        self.code.instructions.push(Instruction { operation, offset: 0, line: self.line });
        self
    }

    pub fn plain(&mut self, opcode: u8) -> &mut Assembler {
        self.emit(Operation::Plain(opcode))
    }

    pub fn int(&mut self, value: i32) -> &mut Assembler {
        self.emit(Operation::Constant(Constant::Int(value)))
    }

    pub fn text(&mut self, text: Text) -> &mut Assembler {
        self.emit(Operation::Constant(Constant::Text(text)))
    }

    pub fn this(&mut self) -> &mut Assembler {
        self.emit(Operation::Local(ALOAD, 0))
    }

    pub fn parameter(&mut self, index: usize) -> &mut Assembler {
        let (descriptor, slot) = self.parameters[index];
        self.emit(Operation::Local(ILOAD + Type::of(descriptor).opcode_offset(), slot))
    }

    pub fn invoke(
        &mut self,
        opcode: u8,
        class: &'static str,
        name: &'static str,
        descriptor: &'static str,
    ) -> &mut Assembler {
        self.emit(Operation::Invoke(opcode, Member { class, name, descriptor }))
    }

    /// Pushes an `Object[]`. `push` pushes each element unboxed, and gives its descriptor.
    pub fn boxed_array(
        &mut self,
        length: usize,
        mut push: impl FnMut(&mut Assembler, usize) -> &'static str,
    ) -> &mut Assembler {
        self.code.max_stack = self.code.max_stack.max(2 * SPARE_STACK);
        self.int(length as i32).emit(Operation::Type(ANEWARRAY, OBJECT));
        for index in 0..length {
            let descriptor = push(self.plain(DUP).int(index as i32), index);
            self.convert(descriptor, BOXED).plain(AASTORE);
        }
        self
    }

    /// Pushes an `Object[]` of the parameters from `first` on.
    pub fn boxed_parameters(&mut self, first: usize) -> &mut Assembler {
        self.boxed_array(self.parameters.len() - first, |code, index| {
            code.parameter(first + index).parameters[first + index].0
        })
    }

    /// Returns the object on top of the stack, unboxed or cast to the method's result.
    pub fn give_unboxed(&mut self) -> &mut Assembler {
        self.convert(BOXED, descriptor::result(self.method.descriptor)).give()
    }

    pub fn branch(&mut self, opcode: u8) -> Forward {
        self.emit(Operation::Branch(opcode, 0));
        Forward(self.code.instructions.len() - 1)
    }

    pub fn land(&mut self, jump: Forward) {
        let here = self.code.instructions.len();
        self.code.instructions[jump.0].operation.for_each_target(|target| *target = here);
    }

    /// Converts the top of the stack between two types by boxing, unboxing, widening or casting.
    pub fn convert(&mut self, from: &'static str, to: &'static str) -> &mut Assembler {
        match (Type::of(from), Type::of(to)) {
            _ if from == to => self,
            (Type::Void, _) => self,
            (source, Type::Void) => self.plain(if source.slots() == 2 { POP2 } else { POP }),
            (Type::Reference, Type::Reference) if descriptor::class_name(to) == OBJECT => self,
            (Type::Reference, Type::Reference) => self.emit(Operation::Type(CHECKCAST, descriptor::class_name(to))),
            (Type::Reference, target) => {
                let boxed = Type::wrapped_by(descriptor::class_name(from)).unwrap_or(target);
                let getter = keep(format!("{}Value", boxed.keyword()));
                self.emit(Operation::Type(CHECKCAST, boxed.wrapper()))
                    .invoke(INVOKEVIRTUAL, boxed.wrapper(), getter, keep(format!("(){}", boxed.descriptor())))
                    .widen(boxed, target)
            }
            (source, Type::Reference) => {
                let boxed = Type::wrapped_by(descriptor::class_name(to)).unwrap_or(source);
                let signature = keep(format!("({})L{};", boxed.descriptor(), boxed.wrapper()));
                self.widen(source, boxed).invoke(INVOKESTATIC, boxed.wrapper(), "valueOf", signature)
            }
            (source, target) => self.widen(source, target),
        }
    }

    fn widen(&mut self, from: Type, to: Type) -> &mut Assembler {
        match (from.computational(), to) {
            (Type::Int, Type::Long) => self.plain(I2L),
            (Type::Int, Type::Float) => self.plain(I2F),
            (Type::Int, Type::Double) => self.plain(I2D),
            (Type::Long, Type::Float) => self.plain(L2F),
            (Type::Long, Type::Double) => self.plain(L2D),
            (Type::Float, Type::Double) => self.plain(F2D),
            _ => self,
        }
    }

    /// Returns the top of the stack, as the method's descriptor requires.
    pub fn give(&mut self) -> &mut Assembler {
        self.plain(IRETURN + Type::of(descriptor::result(self.method.descriptor)).opcode_offset())
    }

    pub fn finish(&mut self) -> MemberDef {
        MemberDef { body: Body::Synthetic(arena::keep(std::mem::take(&mut self.code))), ..self.method }
    }
}

/// A final class that extends `Object`.
pub fn class(name: &'static str, methods: Vec<MemberDef>) -> ClassDef {
    ClassDef { name, flags: flag::FINAL | flag::SYNTHETIC, parent: Some(OBJECT), methods, ..ClassDef::default() }
}
