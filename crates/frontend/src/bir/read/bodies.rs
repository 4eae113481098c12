//! A printed function's locations, as the instructions that they came from.

use bogorvm_bir::syntax::{self, ActionKind, Body, Expression, ExpressionKind, Jump, Location, Name, Step, Work};
use rustc_hash::FxHashMap;

use super::{Read, class_named, constant, descriptor_of, integer, method_named, qualified, refuse, text};
use crate::classfile::op::{self, *};
use crate::classfile::{Catch, Code, Constant, Instruction, Member, Operation, descriptor, keep};

/// Far more than the 65,535 bytes of a method can make.
const MAX_LOCATIONS: usize = 1 << 20;

/// Until the end, jump targets are the numbers of locations.
struct Reader<'a> {
    locations: &'a [Location],
    numbers: FxHashMap<&'a str, usize>,
}

pub fn code(function: &syntax::Function) -> Read<Code> {
    let (Body::Locations(locations, handlers), syntax::Role::Function(None), 1..=2) =
        (&function.body, &function.role, function.parameters.len())
    else {
        return refuse(
            function.name.span,
            "a Java method is a function of its receiver and frame, and is made of locations",
        );
    };
    let numbers: FxHashMap<&str, usize> =
        (0..).zip(locations).map(|(number, it)| (it.name.text.as_str(), number)).collect();
    if numbers.len() != locations.len() || locations.len() > MAX_LOCATIONS {
        return refuse(function.name.span, format!("this has two locations of one name, or more than {MAX_LOCATIONS}"));
    }
    let (reader, mut code, mut starts) = (Reader { locations, numbers }, Code::default(), Vec::new());
    let mut number = 0;
    while let Some(location) = locations.get(number) {
        let line = location.name.text.split_once('$').and_then(|(_, line)| line.parse().ok()).unwrap_or(0);
        let (operation, next, taken) = reader.instruction(number, &mut code)?;
        // Nothing can jump between a test and the location that looks at its result.
        starts.extend([Some(code.instructions.len()), None].into_iter().take(taken));
        number += taken;
        let detour = next.filter(|&next| next != number).map(Operation::Goto);
        let offset = code.instructions.len() as u16;
        code.instructions.extend(operation.into_iter().chain(detour).map(|operation| Instruction {
            operation,
            offset,
            line,
        }));
    }
    starts.push(Some(code.instructions.len()));
    let mut is_stray = false;
    let mut start_of = |number: usize| {
        is_stray |= starts[number].is_none();
        starts[number].unwrap_or(0)
    };
    code.instructions.iter_mut().for_each(|it| it.operation.for_each_target(|target| *target = start_of(*target)));
    for syntax::Handler { record, covers, jump, .. } in handlers {
        let (class, target) = (Some(class_named(record)?), start_of(reader.target(jump, record.span)?));
        let covered: Vec<usize> = covers.iter().map(|name| reader.number(name)).collect::<Read<_>>()?;
        for run in covered.chunk_by(|a, b| a + 1 == *b) {
            code.catches.push(Catch { covers: start_of(run[0])..start_of(run[run.len() - 1] + 1), target, class });
        }
    }
    if is_stray {
        refuse(function.name.span, "a jump or handler here parts a test from the use of its result")
    } else {
        Ok(code)
    }
}

fn opcode(expression: &Expression, fits: impl Fn(u8) -> bool) -> Read<u8> {
    let spelled = expression.to_string();
    match op::ALL.iter().find(|(_, name)| spelled.strip_prefix("Op.") == Some(name)) {
        Some(&(opcode, _)) if fits(opcode) => Ok(opcode),
        _ => refuse(expression.span, "expected an opcode that this action takes"),
    }
}

fn is_plain(opcode: u8) -> bool {
    matches!(opcode, NOP..=DCONST_1 | IALOAD..=SALOAD | IASTORE..=LXOR | I2L..=DCMPG | IRETURN..=RETURN)
        || matches!(opcode, ARRAYLENGTH | ATHROW | MONITORENTER | MONITOREXIT)
}

impl Reader<'_> {
    fn number(&self, name: &Name) -> Read<usize> {
        self.numbers
            .get(name.text.as_str())
            .map_or_else(|| refuse(name.span, format!("this body has no location `{name}`")), |&it| Ok(it))
    }

    fn target(&self, jump: &Jump, span: syntax::Span) -> Read<usize> {
        match jump {
            Jump::Goto(name) => self.number(name),
            Jump::Return(_) => refuse(span, "only a return or a throw of the VM leaves a Java method"),
        }
    }

    /// What the location does, where it goes on to if it does, and how many locations that takes.
    fn instruction(&self, number: usize, code: &mut Code) -> Read<(Option<Operation>, Option<usize>, usize)> {
        let [step @ Step { guard: None, span, .. }] = &self.locations[number].steps[..] else {
            return refuse(self.locations[number].name.span, "guards belong only after `VM.cmp` and `VM.key`");
        };
        let next = || self.target(&step.jump, *span);
        let call = match &step.work {
            Work::Invoke(syntax::Invocation { result: None, is_virtual, callee, arguments }) => {
                let opcode = match (is_virtual, arguments.len()) {
                    (true, _) => INVOKEVIRTUAL,
                    (false, 1) => INVOKESTATIC,
                    (false, _) => INVOKESPECIAL,
                };
                return Ok((Some(Operation::Invoke(opcode, method_named(callee)?)), Some(next()?), 1));
            }
            Work::Actions(actions) if actions.is_empty() => return Ok((Some(Operation::Goto(next()?)), None, 1)),
            Work::Actions(actions) if let [syntax::Action { kind: ActionKind::Operation(call), .. }] = &actions[..] => {
                call
            }
            _ => return refuse(*span, "a step of a Java method is one action of the VM, or one call"),
        };
        let class = |ty: &syntax::Type| descriptor_of(ty).map(|it| descriptor::class_name(keep(it)));
        let operation = match (call.name.text.as_str(), &call.types[..], call.arguments.get(1..).unwrap_or_default()) {
            ("max", [], [locals, stack]) if number == 0 => {
                (code.max_locals, code.max_stack) = (integer(locals)?, integer(stack)?);
                return Ok((None, Some(next()?), 1));
            }
            ("cmp", [], [test, _]) if next()? == number + 1 => return self.branch(test, &self.locations[number + 1]),
            ("key", [], [_]) if next()? == number + 1 => {
                return Ok((Some(self.switch(&self.locations[number + 1])?), None, 2));
            }
            ("zro", [], [code]) => Operation::Plain(opcode(code, is_plain)?),
            ("one", [], [code, operand]) => Operation::Immediate(
                opcode(code, |it| matches!(it, BIPUSH | SIPUSH | NEWARRAY))?,
                integer::<i16>(operand)?.into(),
            ),
            ("lcl", [], [code, slot]) => {
                Operation::Local(opcode(code, |it| matches!(it, ILOAD..=ALOAD | ISTORE..=ASTORE))?, integer(slot)?)
            }
            ("inc", [], [slot, amount]) => Operation::Increment(integer(slot)?, integer(amount)?),
            ("ldc", [], [value]) => Operation::Constant(constant(value)?),
            ("fld", [], [code, field]) => {
                Operation::Field(opcode(code, |it| matches!(it, GETSTATIC..=PUTFIELD))?, field_named(field)?)
            }
            ("typ", [ty], [code]) => {
                match opcode(code, |it| matches!(it, LDC | NEW | ANEWARRAY | CHECKCAST | INSTANCEOF))? {
                    LDC => Operation::Constant(Constant::Class(class(ty)?)),
                    other => Operation::Type(other, class(ty)?),
                }
            }
            ("arr", [ty], [dimensions]) => Operation::MultiArray(class(ty)?, integer(dimensions)?),
            ("only", [ty], []) => Operation::Singleton(class(ty)?),
            ("refuse", [], [reason]) => Operation::Refuse(text(reason)?),
            _ => return refuse(call.name.span, "the VM has no such action, or it does not belong here"),
        };
        let next = operation.falls_through().then(next).transpose()?;
        Ok((Some(operation), next, 1))
    }

    /// Each step's guard and target. They do nothing else.
    fn options<'l>(&self, location: &'l Location) -> Read<Vec<(Option<&'l Expression>, usize)>> {
        let option = |step: &'l Step| match &step.work {
            Work::Actions(actions) if actions.is_empty() => {
                Ok((step.guard.as_ref(), self.target(&step.jump, step.span)?))
            }
            _ => refuse(step.span, "a step that follows a test only jumps"),
        };
        location.steps.iter().map(option).collect()
    }

    fn branch(&self, test: &Expression, location: &Location) -> Read<(Option<Operation>, Option<usize>, usize)> {
        let opcode = opcode(test, |it| matches!(it, IFEQ..=IF_ACMPNE | IFNULL | IFNONNULL))?;
        match self.options(location)?[..] {
            [(Some(holds), target), (Some(fails), next)]
                if [holds, fails].map(Expression::to_string) == ["test", "!test"] =>
            {
                Ok((Some(Operation::Branch(opcode, target)), Some(next), 2))
            }
            _ => refuse(location.name.span, "expected a step for `test` and one for `!test`"),
        }
    }

    fn switch(&self, location: &Location) -> Read<Operation> {
        let mut options = self.options(location)?;
        let (_, default) = options.pop().expect("a location has a step");
        let case = |(guard, target): (Option<&Expression>, usize)| match guard.map(|guard| &*guard.kind) {
            Some(ExpressionKind::Binary("==", _, key)) => Ok((integer(key)?, target)),
            _ => refuse(location.name.span, "every step here but the last has a guard `key == NUMBER`"),
        };
        Ok(Operation::Switch { cases: options.into_iter().map(case).collect::<Read<_>>()?, default })
    }
}

fn field_named(field: &Expression) -> Read<Member> {
    let Some((name, descriptor)) = text(field)?.rsplit_once(':').filter(|(_, it)| descriptor::is_field(it)) else {
        return refuse(field.span, "expected a field's class, name and descriptor");
    };
    qualified(name, field.span).map(|(class, name)| Member { class, name, descriptor })
}
