//! The part of BIR, Bogor's modelling language, that Java translates to.
//!
//! A function works on a frame of the `VM` extension, a boolean `test` and an integer `key`.

mod print;
pub mod read;

use std::ops::Range;
use std::path::Path;

use bogorvm_bir::syntax;

use crate::classfile::{ClassDef, Constant, Member, Text};

/// What the `extension` block of a Java program's translation names.
const VM: &str = "bogorvm.VM";

pub fn is_bir(path: &Path) -> bool {
    crate::classpath::has_extension(path, "bir") && !path.is_dir()
}

/// Whether this is a Java program's translation, and not a model.
pub fn is_translation(source: &syntax::Source) -> bool {
    syntax::implements(&source.text, VM)
}

pub struct System<'a> {
    pub name: String,
    pub records: Vec<Record>,
    /// Each with its constant value, if it has one.
    pub globals: Vec<(Member, Option<Literal>)>,
    pub tables: Vec<Table>,
    pub functions: Vec<Function<'a>>,
}

pub struct Record {
    pub name: &'static str,
    pub parents: Vec<&'static str>,
    pub throwable: bool,
    pub fields: Vec<Member>,
    /// For what BIR has no words for.
    pub class: &'static ClassDef,
}

/// Picks a function by the receiver's record.
pub struct Table {
    pub name: Member,
    pub rows: Vec<(&'static str, Member)>,
}

#[derive(Clone)]
pub struct Function<'a> {
    pub name: Member,
    pub has_receiver: bool,
    pub max_locals: u16,
    pub max_stack: u16,
    /// Execution starts at the first.
    pub locations: &'a [Location<'a>],
    pub handlers: &'a [Handler],
}

impl Function<'_> {
    /// The locations that control can reach other than by running on from the one before, some perhaps twice.
    pub fn jump_targets(&self) -> impl Iterator<Item = Label> {
        let jumps = (1..).zip(self.locations).flat_map(|(next, location)| {
            location.steps.iter().filter_map(move |step| match step.jump {
                Jump::Goto(target) if target != next || step.guard != Guard::Always => Some(target),
                _ => None,
            })
        });
        jumps.chain(self.handlers.iter().map(|handler| handler.target))
    }
}

/// An index into [`Function::locations`].
pub type Label = u32;

/// What a location is called in print. A line of 0 is unknown.
pub fn label(label: Label, line: u16) -> String {
    if line == 0 { format!("l{label}") } else { format!("l{label}${line}") }
}

pub struct Location<'a> {
    /// The source line, or 0 if it is unknown.
    pub line: u16,
    /// The bytecode offset of the instruction that it came from.
    pub offset: u16,
    pub steps: &'a [Step],
}

#[derive(Clone, Copy)]
pub struct Step {
    pub guard: Guard,
    /// The step touches only its own frame, so it commutes with every step of other threads.
    pub independent: bool,
    pub work: Work,
    pub jump: Jump,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Guard {
    Always,
    Test(bool),
    Key(i32),
    /// `key` matches no other step of this location.
    OtherKey,
}

#[derive(Clone, Copy)]
pub enum Work {
    Nothing,
    Action(Action),
    Invoke(Dispatch, Member),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Dispatch {
    Static,
    /// A constructor, private method or `super` call: it has a receiver, but no table.
    Special,
    Virtual,
}

/// An action of the `VM` extension. Opcodes keep the JVM's numbers.
#[derive(Clone, Copy)]
pub enum Action {
    Zro(u8),
    One(u8, i32),
    Lcl(u8, u16),
    Fld(u8, Member),
    Typ(u8, &'static str),
    /// Pops a branch's operands and sets `test`.
    Cmp(u8),
    Arr(&'static str, u8),
    Inc(u16, i16),
    Ldc(Literal),
    /// Pops a switch's operand into `key`.
    Key,
    /// Pushes the only instance of a record without fields.
    Only(&'static str),
    /// Ends the check as `unsupported`, for the reason given.
    Refuse(&'static str),
}

#[derive(Clone, Copy)]
pub enum Literal {
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Text(Text),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Jump {
    Goto(Label),
    /// The step's action has left the function, by returning or throwing.
    Return,
}

/// Control goes to `target` with the exception as the frame's only operand.
#[derive(Clone)]
pub struct Handler {
    pub record: &'static str,
    pub covers: Range<Label>,
    pub target: Label,
}

impl Literal {
    pub fn of(constant: Constant) -> Option<Literal> {
        Some(match constant {
            Constant::Int(value) => Literal::Int(value),
            Constant::Long(value) => Literal::Long(value),
            Constant::Float(value) => Literal::Float(value),
            Constant::Double(value) => Literal::Double(value),
            Constant::Text(text) => Literal::Text(text),
            Constant::Class(_) | Constant::MethodType(_) | Constant::Handle(_) | Constant::Dynamic(_) => return None,
        })
    }
}

impl Action {
    pub fn touches_only_frame(self) -> bool {
        use crate::classfile::op::*;
        match self {
            Action::Zro(opcode) => {
                !matches!(opcode, IALOAD..=SALOAD | IASTORE..=SASTORE | ARRAYLENGTH | ATHROW | MONITORENTER | MONITOREXIT)
            }
            Action::One(opcode, _) => opcode != NEWARRAY,
            Action::Lcl(..) | Action::Cmp(_) | Action::Inc(..) | Action::Ldc(_) | Action::Key => true,
            Action::Fld(..) | Action::Typ(..) | Action::Arr(..) | Action::Only(_) | Action::Refuse(_) => false,
        }
    }
}
