//! What a frame's locals certainly hold, whether or not it will read them again. Only a reader cares about the dead ones.

use super::code::{Code, Op, Pc};
use crate::classfile::descriptor::{self, Type};
use crate::classfile::flag;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Content {
    Number,
    Reference,
    /// It is unset, or differs between paths.
    Anything,
}

/// For each operation, and each local before it. None where no path leads.
pub struct Contents(Vec<Option<Box<[Content]>>>);

impl Content {
    pub fn of(value: Type) -> Content {
        if value == Type::Reference { Content::Reference } else { Content::Number }
    }
}

impl Code {
    /// By slot. A class file's table of locals may be wrong, so only this says that a word is an address.
    pub fn contents(&self, pc: Pc) -> &[Content] {
        self.contents.get_or_init(|| Contents::of(self)).0[pc as usize].as_deref().unwrap_or_default()
    }
}

impl Contents {
    fn of(code: &Code) -> Contents {
        let receiver = (!code.method.def.has(flag::STATIC)).then_some(Type::Reference);
        let parameters = receiver.into_iter().chain(descriptor::parameters(code.method.def.descriptor).map(Type::of));
        let slots =
            parameters.flat_map(|value| [Content::of(value), Content::Anything].into_iter().take(value.slots().into()));
        let first: Box<[Content]> =
            slots.chain(std::iter::repeat(Content::Anything)).take(code.thrown.into()).collect();
        let (mut all, mut waiting) = (vec![None::<Box<[Content]>>; code.ops.len()], vec![(0, first)]);
        while let Some((pc, mut locals)) = waiting.pop() {
            if let Some(known) = &all[pc as usize] {
                locals
                    .iter_mut()
                    .zip(known)
                    .filter(|(new, old)| *new != *old)
                    .for_each(|(new, _)| *new = Content::Anything);
                if locals == *known {
                    continue;
                }
            }
            all[pc as usize] = Some(locals.clone());
            let mut op = code.ops[pc as usize];
            waiting.extend(code.catches_at(pc).filter(|_| op.may_throw()).map(|catch| (catch.target, locals.clone())));
            if let Some((&mut to, is_reference)) = op.result()
                && let Some(local) = locals.get_mut(usize::from(to))
            {
                *local = if is_reference { Content::Reference } else { Content::Number };
            }
            let mut next = Vec::from_iter(op.falls_through().then_some(pc + 1).into_iter().chain(op.target().copied()));
            if let Op::Switch { table, .. } = op {
                next.extend(table.cases.iter().map(|case| case.1).chain([table.default]));
            }
            waiting.extend(next.into_iter().map(|pc| (pc, locals.clone())));
        }
        Contents(all)
    }
}
