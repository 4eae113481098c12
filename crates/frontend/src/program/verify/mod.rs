//! Infers the type of every local and operand, and refuses code that uses a value as what it may not be (JVMS 4.10.2).
//!
//! The VM relies on this instead of looking at an object's class before each access. It never refuses what a JVM
//! accepts: where paths meet it keeps all their classes, which says at least as much as any stack map could. It runs on
//! BIR that has been lowered, so subroutines are gone, and jumps and the operand stack's shape are known to be right.

mod actions;
mod classes;

use std::collections::BTreeSet;

use bumpalo::Bump;
pub use classes::fits;
use classes::{Classes, Sets};

use super::{Class, LinkError};
use crate::bir::{Function, Guard, Jump, Label, Work};
use crate::classfile::Malformed;
use crate::classfile::descriptor::{self, Type};

const CONSTRUCTOR: &str = "<init>";

/// Why a method cannot run.
#[derive(Debug)]
pub enum Fault {
    Malformed(Malformed),
    /// Its types fit only if a class that does not load is an interface. A JVM gives up there too.
    Link(LinkError),
}

impl From<Malformed> for Fault {
    fn from(cause: Malformed) -> Fault {
        Fault::Malformed(cause)
    }
}

type Checked<T = ()> = Result<T, Fault>;

/// What a slot holds.
#[derive(Clone, Copy, PartialEq)]
enum Value {
    /// Nothing, the second half of a `long` or `double`, or different kinds of value on different paths.
    Unusable,
    Number(Type),
    Object(Classes),
    /// The object from the `new` at this location, before its constructor.
    Fresh(Label),
    /// A constructor's receiver, before it calls another constructor.
    FreshThis,
}

#[derive(Clone, Default)]
struct Frame {
    /// Those beyond the last are unusable.
    locals: Vec<Value>,
    stack: Vec<Value>,
    /// On some path, this constructor has not called another yet.
    owes_construction: bool,
}

/// Whether a value of the first class may be used as one of the second.
type Fits<'a> = dyn FnMut(&str, &str) -> Result<bool, LinkError> + 'a;

struct Verifier<'a> {
    function: &'a Function<'a>,
    class: &'static Class,
    fits: &'a mut Fits<'a>,
    arena: &'a Bump,
    sets: Sets<'a>,
    /// By location, for those that something jumps to.
    entries: Vec<Option<Box<Frame>>>,
    waiting: BTreeSet<Label>,
    here: Label,
    frame: Frame,
}

pub fn verify<'a>(function: &'a Function, class: &'static Class, fits: &'a mut Fits<'a>, arena: &'a Bump) -> Checked {
    let mut verifier = Verifier {
        function,
        class,
        fits,
        arena,
        sets: Sets::default(),
        entries: vec![None; function.locations.len()],
        waiting: BTreeSet::new(),
        here: 0,
        frame: Frame::default(),
    };
    let mut joins = vec![false; function.locations.len()];
    for label in function.jump_targets() {
        joins.get_mut(label as usize).into_iter().for_each(|joins| *joins = true);
    }
    verifier.take_parameters()?;
    while let Some(start) = verifier.waiting.pop_first() {
        verifier.block(start, &joins)?;
    }
    Ok(())
}

impl<'a> Verifier<'a> {
    fn refuse<T>(&self, cause: impl std::fmt::Display) -> Checked<T> {
        let location = &self.function.locations[self.here as usize];
        let place = match location.line {
            0 => format!("offset {}", location.offset),
            line => format!("line {line}"),
        };
        Err(Malformed::new(format!("at {place}, {cause}")).into())
    }

    fn take_parameters(&mut self) -> Checked {
        if self.function.has_receiver {
            self.frame.owes_construction = self.function.name.name == CONSTRUCTOR && self.class.parent.is_some();
            match self.frame.owes_construction {
                true => self.frame.stack.push(Value::FreshThis),
                false => self.push_object(self.class.name),
            }
        }
        descriptor::parameters(self.function.name.descriptor).for_each(|parameter| self.push_declared(parameter));
        self.frame.locals = std::mem::take(&mut self.frame.stack);
        if self.frame.locals.len() > usize::from(self.function.max_locals) {
            return Err(Malformed::new("its parameters do not fit in its frame").into());
        }
        self.reach(0);
        Ok(())
    }

    fn block(&mut self, start: Label, joins: &[bool]) -> Checked {
        self.frame = Frame::clone(self.entries[start as usize].as_ref().expect("only what is reached waits"));
        self.here = start;
        loop {
            self.reach_handlers();
            let mut next = None;
            for step in self.function.locations[self.here as usize].steps {
                match step.work {
                    Work::Nothing => {}
                    Work::Action(action) => self.action(action)?,
                    Work::Invoke(dispatch, method) => self.call(dispatch, method)?,
                }
                match step.jump {
                    Jump::Goto(target) if step.guard == Guard::Always && !joins[target as usize] => next = Some(target),
                    Jump::Goto(target) => self.reach(target),
                    Jump::Return => {}
                }
            }
            let Some(next) = next else { return Ok(()) };
            self.here = next;
        }
    }

    fn reach_handlers(&mut self) {
        let here = self.here;
        for handler in self.function.handlers.iter().filter(|handler| handler.covers.contains(&here)) {
            // The VM picks a handler by the name of the exception's class, so it is of that class whatever that is.
            let thrown = vec![Value::Object(self.sets.only(handler.record))];
            let operands = std::mem::replace(&mut self.frame.stack, thrown);
            self.reach(handler.target);
            self.frame.stack = operands;
        }
    }

    /// Widens what is known at a location to cover the present frame.
    fn reach(&mut self, label: Label) {
        let Verifier { entries, frame, sets, waiting, .. } = self;
        let Some(known) = &mut entries[label as usize] else {
            entries[label as usize] = Some(Box::new(frame.clone()));
            waiting.insert(label);
            return;
        };
        let mut has_changed = frame.locals.len() < known.locals.len();
        has_changed |= frame.owes_construction && !known.owes_construction;
        known.locals.truncate(frame.locals.len());
        known.owes_construction |= frame.owes_construction;
        let pairs = known.locals.iter_mut().zip(&frame.locals).chain(known.stack.iter_mut().zip(&frame.stack));
        for (known, &new) in pairs.filter(|(known, new)| *known != *new) {
            let merged = match (*known, new) {
                (Value::Object(left), Value::Object(right)) => Value::Object(sets.union(left, right)),
                _ => Value::Unusable,
            };
            has_changed |= std::mem::replace(known, merged) != merged;
        }
        if has_changed {
            waiting.insert(label);
        }
    }
}
