//! A checked model, as the machine runs it: every body is locations and transitions, and every name is a number.

use std::ops::Range as Indices;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::arithmetic::Operator;
use super::extension::{Extension, Operation};
use super::types::{Number, Range, TypeId, Types};
use crate::syntax::{Source, Span};

pub type LocationId = u32;

pub struct Code {
    pub name: String,
    pub span: Span,
    pub source: Source,
    pub types: Types,
    /// A string is its place here, counted from 1.
    pub texts: Vec<String>,
    pub globals: Vec<Variable>,
    pub functions: Vec<Function>,
    pub locations: Vec<Location>,
    pub transitions: Vec<Transition>,
    pub funs: Vec<Fun>,
    pub tables: Vec<Table>,
    pub extensions: Vec<Arc<dyn Extension>>,
    /// What makes the first state: the globals' values, then the active threads.
    pub prologue: Vec<Action>,
    /// How many values `let` binds at once outside funs.
    pub bound_values: usize,
}

#[derive(Clone)]
pub struct Variable {
    /// Empty for a temporary.
    pub name: String,
    pub ty: TypeId,
    pub is_transient: bool,
    pub initial: u64,
}

#[derive(Default)]
pub struct Function {
    pub name: String,
    pub is_thread: bool,
    pub parameters: usize,
    pub result: Option<TypeId>,
    /// The parameters come first.
    pub locals: Vec<Variable>,
    /// Execution starts at the first.
    pub locations: Indices<LocationId>,
}

#[derive(Default)]
pub struct Location {
    pub function: usize,
    pub name: String,
    pub span: Span,
    /// Where a frame waits for a call, there is one, which takes the result.
    pub transitions: Indices<u32>,
    /// Each record with the transition that takes it, the first to be tried first.
    pub handlers: Vec<(TypeId, u32)>,
    /// The slots that count when states are compared.
    pub live_values: Vec<u32>,
    pub live_addresses: Vec<u32>,
    /// How many more values are live at some other location of the function.
    pub padding: usize,
    /// No other thread, and no predicate, can tell when its transitions are taken.
    pub is_unobservable: bool,
}

pub struct Transition {
    pub guard: Guard,
    pub actions: Vec<Action>,
    pub jump: Jump,
    pub span: Span,
    /// The same thread moves again after it.
    pub is_invisible: bool,
    pub is_independent: bool,
    /// It takes a lock, or its guard may choose or allocate. So only a run that is undone shows if it is enabled.
    pub needs_trial: bool,
}

pub enum Guard {
    Always,
    When(Expression, Span),
    /// No other transition of the location is enabled.
    Otherwise,
}

pub struct Action {
    pub kind: ActionKind,
    pub span: Span,
}

pub enum ActionKind {
    Assign(Expression, Expression),
    Evaluate(Expression),
    Assert(Expression),
    Assume(Expression),
    Throw(Expression),
    Lock(LockAction, Expression),
    Exit,
    /// Resets all the other locals.
    Keep(FixedBitSet),
}

#[derive(Clone, Copy, PartialEq)]
pub enum LockAction {
    Lock,
    Unlock,
    Wait,
    Unwait,
    Notify,
    NotifyAll,
}

pub enum Jump {
    Goto(LocationId),
    Return(Option<Expression>),
    Invoke(Box<Invocation>),
}

pub struct Invocation {
    pub callee: Callee,
    pub arguments: Vec<Expression>,
    /// Where the caller waits.
    pub resume: LocationId,
    /// It is inside `atomic`, and so is all that the callee does.
    pub is_atomic: bool,
}

#[derive(Clone, Copy)]
pub enum Callee {
    Function(usize),
    Table(usize),
}

#[derive(Default)]
pub struct Table {
    /// By an enum's element or a record's type number, sorted.
    pub rows: Vec<(u64, usize)>,
    pub on: Option<TypeId>,
}

pub struct Fun {
    pub name: String,
    pub span: Span,
    pub parameters: Vec<TypeId>,
    pub result: TypeId,
    pub body: Expression,
    /// Its parameters, and what `let` binds in it.
    pub bound_values: usize,
    /// How deeply its body nests.
    pub depth: usize,
}

#[derive(Clone)]
pub enum Expression {
    Constant(u64),
    Local(u32),
    Global(u32),
    /// A fun's parameter, or what `let` binds.
    Bound(u32),
    /// What a call has returned, or what was thrown.
    Received,
    Field(Box<Expression>, u32),
    Element(Box<[Expression; 2]>),
    Length(Box<Expression>),
    Not(Box<Expression>),
    Binary(Operator, Number, Box<[Expression; 2]>),
    Conditional(Box<[Expression; 3]>),
    Convert(Number, Number, Box<Expression>),
    Confine(Range, Box<Expression>),
    Cast(TypeId, Box<Expression>),
    /// With true, only the type itself passes, and no descendant.
    Test(TypeId, bool, Box<Expression>),
    New(TypeId),
    NewArray(TypeId, Box<[Expression]>),
    Probe(Probe, Box<Expression>),
    Let(u32, Box<[Expression; 2]>),
    Call(u32, Box<[Expression]>),
    Operation(Box<OperationCall>),
    Start(u32, Box<[Expression]>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Probe {
    LockAvailable,
    HasLock,
    WasNotified,
    ThreadTerminated,
}

#[derive(Clone)]
pub struct OperationCall {
    /// With its qualifier.
    pub name: String,
    pub run: Operation,
    pub arguments: Vec<Argument>,
    pub result: Option<TypeId>,
}

#[derive(Clone)]
pub enum Argument {
    Value(Expression, TypeId),
    /// With the place that it names and that place's type, if it can be assigned to.
    Lazy(Expression, TypeId, Option<(Expression, TypeId)>),
    Fun(u32),
}

impl Code {
    pub fn transitions_of(&self, location: &Location) -> &[Transition] {
        &self.transitions[location.transitions.start as usize..location.transitions.end as usize]
    }

    /// Whether two threads could ever run the same declaration.
    pub fn has_like_threads(&self) -> bool {
        let thread = |action: &Action| match action.kind {
            ActionKind::Evaluate(Expression::Start(thread, _))
            | ActionKind::Assign(_, Expression::Start(thread, _)) => Some(thread),
            _ => None,
        };
        self.prologue.windows(2).any(|pair| thread(&pair[0]).is_some() && thread(&pair[0]) == thread(&pair[1]))
            || self.transitions.iter().flat_map(|transition| &transition.actions).any(|action| thread(action).is_some())
    }
}

impl Expression {
    /// Visits itself and all that it is made of, but not the bodies of funs.
    pub fn walk(&self, visit: &mut impl FnMut(&Expression)) {
        visit(self);
        self.operands().into_iter().for_each(|operand| operand.walk(visit));
    }

    pub fn operands(&self) -> Vec<&Expression> {
        use Expression::*;
        match self {
            Constant(_) | Local(_) | Global(_) | Bound(_) | Received | New(_) => Vec::new(),
            Field(one, _) | Length(one) | Not(one) | Convert(_, _, one) | Confine(_, one) => vec![one],
            Cast(_, one) | Test(_, _, one) | Probe(_, one) => vec![one],
            Element(two) | Binary(_, _, two) | Let(_, two) => two.iter().collect(),
            Conditional(three) => three.iter().collect(),
            NewArray(_, many) | Call(_, many) | Start(_, many) => many.iter().collect(),
            Operation(call) => call.arguments.iter().filter_map(Argument::expression).collect(),
        }
    }
}

impl Argument {
    fn expression(&self) -> Option<&Expression> {
        match self {
            Argument::Value(expression, _) | Argument::Lazy(expression, ..) => Some(expression),
            Argument::Fun(_) => None,
        }
    }
}

impl Action {
    pub fn may_block(&self) -> bool {
        matches!(self.kind, ActionKind::Lock(LockAction::Lock | LockAction::Unwait, _))
    }
}

impl ActionKind {
    /// Whether nothing after it in its transition happens.
    pub fn leaves(&self) -> bool {
        matches!(self, ActionKind::Throw(_) | ActionKind::Exit)
    }
}
