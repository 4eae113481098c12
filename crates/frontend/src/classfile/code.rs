//! Method bodies, decoded so that short, wide and numbered forms of an instruction look alike.

use super::op::*;
use super::{Attributes, Body, Constant, Dynamic, Malformed, Member, MemberDef, Pool, Reader};

#[derive(Clone, Default)]
pub struct Code {
    pub max_stack: u16,
    pub max_locals: u16,
    pub instructions: Vec<Instruction>,
    pub catches: Vec<Catch>,
}

#[derive(Clone)]
pub struct Instruction {
    pub operation: Operation,
    /// Position in the original bytecode, which the table of local variables refers to.
    pub offset: u16,
    /// Source line, or 0 if the class does not say.
    pub line: u16,
}

/// Jump targets are indices into [`Code::instructions`].
#[derive(Debug, Clone)]
pub enum Operation {
    Plain(u8),
    Immediate(u8, i32),
    Constant(Constant),
    Local(u8, u16),
    Increment(u16, i16),
    Field(u8, Member),
    Invoke(u8, Member),
    InvokeDynamic(&'static Dynamic),
    Type(u8, &'static str),
    MultiArray(&'static str, u8),
    Branch(u8, usize),
    Goto(usize),
    Switch {
        cases: Vec<(i32, usize)>,
        default: usize,
    },
    Jsr(usize),
    Ret(u16),
    /// Pushes the only instance of a class without fields. Only synthetic code has it.
    Singleton(&'static str),
    /// Ends the check as `unsupported`. Only printed code has it.
    Refuse(&'static str),
}

#[derive(Debug, Clone)]
pub struct Catch {
    pub covers: std::ops::Range<usize>,
    pub target: usize,
    pub class: Option<&'static str>,
}

impl Operation {
    pub fn for_each_target(&mut self, mut visit: impl FnMut(&mut usize)) {
        match self {
            Operation::Branch(_, target) | Operation::Goto(target) | Operation::Jsr(target) => visit(target),
            Operation::Switch { cases, default } => {
                cases.iter_mut().for_each(|(_, target)| visit(target));
                visit(default);
            }
            _ => {}
        }
    }

    pub fn falls_through(&self) -> bool {
        !matches!(
            self,
            Operation::Plain(IRETURN..=RETURN | ATHROW)
                | Operation::Goto(_)
                | Operation::Switch { .. }
                | Operation::Jsr(_)
                | Operation::Ret(_)
                | Operation::Refuse(_)
        )
    }
}

/// The parts of a `Code` attribute.
struct Parts {
    max_stack: u16,
    max_locals: u16,
    bytecode: &'static [u8],
    catches: Vec<[u16; 4]>,
    attributes: Attributes,
}

impl Parts {
    fn read(method: &Attributes) -> Result<Option<Parts>, Malformed> {
        let Some(mut reader) = method.find("Code") else { return Ok(None) };
        let (max_stack, max_locals, length) = (reader.u16()?, reader.u16()?, reader.u32()?);
        let length = u16::try_from(length).map_err(|_| Malformed::new("its code is longer than 65535 bytes"))?;
        let bytecode = reader.take(usize::from(length))?;
        let catches = reader.list(|entry| Ok([entry.u16()?, entry.u16()?, entry.u16()?, entry.u16()?]))?;
        let attributes = Attributes::read(&mut reader, method.pool)?;
        Ok(Some(Parts { max_stack, max_locals, bytecode, catches, attributes }))
    }
}

impl Code {
    pub(super) fn read(method: &Attributes) -> Result<Option<Code>, Malformed> {
        let Some(parts) = Parts::read(method)? else { return Ok(None) };
        let length = parts.bytecode.len();
        let mut reader = Reader::new(parts.bytecode);
        let mut instructions = Vec::with_capacity(length / 2 + 1);
        while !reader.rest().is_empty() {
            let offset = length - reader.rest().len();
            let operation = decode(&mut reader, offset, method.pool)?;
            instructions.push(Instruction { operation, offset: offset as u16, line: 0 });
        }

        let mut indices = vec![usize::MAX; length + 1];
        for (index, instruction) in instructions.iter().enumerate() {
            indices[usize::from(instruction.offset)] = index;
        }
        indices[length] = instructions.len();
        let mut stray = false;
        let mut index_of = |offset: usize| {
            let index = indices.get(offset).copied().unwrap_or(usize::MAX);
            stray |= index == usize::MAX;
            index
        };
        for instruction in &mut instructions {
            instruction.operation.for_each_target(|target| *target = index_of(*target));
        }
        let mut catches = Vec::with_capacity(parts.catches.len());
        for [start, end, target, class] in parts.catches {
            let [start, end, target] = [start, end, target].map(|offset| index_of(usize::from(offset)));
            catches.push(Catch { covers: start..end, target, class: method.pool.optional(class, Pool::class)? });
        }
        if stray {
            return Err(Malformed::new("a jump or handler does not lead to the start of an instruction"));
        }
        assign_lines(&mut instructions, &indices, parts.attributes)?;
        Ok(Some(Code { max_stack: parts.max_stack, max_locals: parts.max_locals, instructions, catches }))
    }
}

fn assign_lines(instructions: &mut [Instruction], indices: &[usize], attributes: Attributes) -> Result<(), Malformed> {
    for mut table in attributes.all("LineNumberTable") {
        for _ in 0..table.u16()? {
            let (start, line) = (usize::from(table.u16()?), table.u16()?);
            if let Some(instruction) = indices.get(start).and_then(|&index| instructions.get_mut(index)) {
                instruction.line = line;
            }
        }
    }
    let mut line = 0;
    for instruction in instructions {
        line = if instruction.line == 0 { line } else { instruction.line };
        instruction.line = line;
    }
    Ok(())
}

/// Decodes one instruction, leaving its jump targets as byte offsets.
fn decode(reader: &mut Reader, offset: usize, pool: &Pool) -> Result<Operation, Malformed> {
    let near = |reader: &mut Reader| reader.u16().map(|jump| offset.wrapping_add_signed(isize::from(jump as i16)));
    let far = |reader: &mut Reader| reader.u32().map(|jump| offset.wrapping_add_signed(jump as i32 as isize));
    let numbered = |family: u8, number: u8| Operation::Local(family + number / 4, u16::from(number % 4));
    let opcode = reader.u8()?;
    Ok(match opcode {
        BIPUSH | NEWARRAY => Operation::Immediate(opcode, i32::from(reader.u8()? as i8)),
        SIPUSH => Operation::Immediate(opcode, i32::from(reader.u16()? as i16)),
        LDC => Operation::Constant(pool.constant(u16::from(reader.u8()?))?),
        LDC_W | LDC2_W => Operation::Constant(pool.constant(reader.u16()?)?),
        ILOAD..=ALOAD | ISTORE..=ASTORE => Operation::Local(opcode, u16::from(reader.u8()?)),
        ILOAD_0..=ALOAD_3 => numbered(ILOAD, opcode - ILOAD_0),
        ISTORE_0..=ASTORE_3 => numbered(ISTORE, opcode - ISTORE_0),
        IINC => Operation::Increment(u16::from(reader.u8()?), i16::from(reader.u8()? as i8)),
        IFEQ..=IF_ACMPNE | IFNULL | IFNONNULL => Operation::Branch(opcode, near(reader)?),
        GOTO => Operation::Goto(near(reader)?),
        GOTO_W => Operation::Goto(far(reader)?),
        JSR => Operation::Jsr(near(reader)?),
        JSR_W => Operation::Jsr(far(reader)?),
        RET => Operation::Ret(u16::from(reader.u8()?)),
        TABLESWITCH | LOOKUPSWITCH => {
            reader.take(3 - offset % 4)?;
            let default = far(reader)?;
            let first = reader.u32()? as i32;
            let cases: Result<_, _> = match opcode {
                TABLESWITCH => (first..=reader.u32()? as i32).map(|key| Ok((key, far(reader)?))).collect(),
                _ => (0..first).map(|_| Ok((reader.u32()? as i32, far(reader)?))).collect(),
            };
            Operation::Switch { cases: cases?, default }
        }
        GETSTATIC..=PUTFIELD => Operation::Field(opcode, pool.member(reader.u16()?)?),
        INVOKEVIRTUAL..=INVOKESTATIC => Operation::Invoke(opcode, pool.member(reader.u16()?)?),
        INVOKEINTERFACE => Operation::Invoke(opcode, pool.member((reader.u32()? >> 16) as u16)?),
        INVOKEDYNAMIC => Operation::InvokeDynamic(pool.call_site((reader.u32()? >> 16) as u16)?),
        NEW | ANEWARRAY | CHECKCAST | INSTANCEOF => Operation::Type(opcode, pool.class(reader.u16()?)?),
        MULTIANEWARRAY => Operation::MultiArray(pool.class(reader.u16()?)?, reader.u8()?),
        WIDE => match reader.u8()? {
            widened @ (ILOAD..=ALOAD | ISTORE..=ASTORE) => Operation::Local(widened, reader.u16()?),
            IINC => Operation::Increment(reader.u16()?, reader.u16()? as i16),
            RET => Operation::Ret(reader.u16()?),
            other => return Err(Malformed::new(format!("opcode {other} has no wide form"))),
        },
        202.. => return Err(Malformed::new(format!("opcode {opcode} does not exist"))),
        _ => Operation::Plain(opcode),
    })
}

/// An entry of a method's table of local variables.
pub struct LocalVariable {
    pub name: &'static str,
    pub descriptor: &'static str,
    pub slot: u16,
    /// Its scope, in bytecode offsets.
    pub start: u16,
    pub length: u16,
}

impl MemberDef {
    pub fn variables(&self) -> Result<Vec<LocalVariable>, Malformed> {
        let Body::Declared = self.body else { return Ok(Vec::new()) };
        let (Some(parts), pool) = (Parts::read(&self.attributes)?, self.attributes.pool) else { return Ok(Vec::new()) };
        let entry = |entry: &mut Reader| {
            let (start, length, name, descriptor) =
                (entry.u16()?, entry.u16()?, pool.utf8(entry.u16()?)?, pool.utf8(entry.u16()?)?);
            Ok(LocalVariable { name, descriptor, slot: entry.u16()?, start, length })
        };
        let tables: Vec<_> =
            parts.attributes.all("LocalVariableTable").map(|mut table| table.list(entry)).collect::<Result<_, _>>()?;
        Ok(tables.into_iter().flatten().collect())
    }

    /// The name, descriptor and slot of each local variable in scope at a bytecode offset.
    pub fn locals_at(&self, offset: u16) -> Result<Vec<(&'static str, &'static str, u16)>, Malformed> {
        let is_in_scope =
            |it: &LocalVariable| offset.checked_sub(it.start).is_some_and(|distance| distance < it.length);
        Ok(self.variables()?.into_iter().filter(is_in_scope).map(|it| (it.name, it.descriptor, it.slot)).collect())
    }
}
