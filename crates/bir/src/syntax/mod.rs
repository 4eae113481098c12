//! The whole of BIR as it is written: its tree, parser and printer. Names mean nothing here yet.

mod lex;
mod parse;
mod print;
mod source;

pub use parse::{implements, literal, members, parse};
pub use source::{Diagnostic, Source};

/// Bytes of the source. All spans are equal, so that trees compare by what they say.
#[derive(Debug, Clone, Copy, Default)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl PartialEq for Span {
    fn eq(&self, _: &Span) -> bool {
        true
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Name {
    /// With its brackets, if it has any.
    pub text: String,
    pub span: Span,
}

#[derive(Debug, PartialEq)]
pub struct System {
    pub name: Name,
    pub declarations: Vec<Declaration>,
}

#[derive(Debug, PartialEq)]
pub enum Declaration {
    Constants(Name, Vec<(Name, Expression)>),
    Enum(Name, Vec<Name>),
    Record(Record),
    Extension(Extension),
    Alias(Name, Type),
    Global(Variable),
    Function(Function),
    Table(Table),
    Fun(Fun),
}

#[derive(Debug, PartialEq)]
pub struct Record {
    pub name: Name,
    pub is_top: bool,
    pub is_throwable: bool,
    pub parents: Vec<Name>,
    pub fields: Vec<Variable>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Variable {
    pub name: Name,
    pub ty: Type,
    pub is_transient: bool,
    pub initial: Option<Expression>,
}

#[derive(Debug, PartialEq)]
pub struct Extension {
    pub name: Name,
    /// With its dots.
    pub implementation: Name,
    pub members: Vec<Member>,
}

#[derive(Debug, PartialEq)]
pub struct Member {
    pub name: Name,
    pub kind: MemberKind,
    pub type_variables: Vec<Name>,
    pub formals: Vec<Formal>,
    /// The last formal may be given any number of times.
    pub repeats: bool,
}

#[derive(Debug, PartialEq)]
pub enum MemberKind {
    ReferenceType,
    ValueType,
    Expression(Type),
    Action,
}

#[derive(Debug, PartialEq)]
pub struct Formal {
    pub is_lazy: bool,
    pub ty: Type,
    pub name: Option<Name>,
}

#[derive(Debug, PartialEq)]
pub struct Table {
    pub name: Name,
    pub on: Option<Name>,
    pub rows: Vec<(Name, Name)>,
}

#[derive(Debug, PartialEq)]
pub struct Fun {
    pub name: Name,
    pub parameters: Vec<Variable>,
    pub result: Type,
    pub body: Expression,
}

/// A function or a thread.
#[derive(Debug, PartialEq)]
pub struct Function {
    pub name: Name,
    pub role: Role,
    pub parameters: Vec<Variable>,
    pub locals: Vec<Variable>,
    pub body: Body,
}

#[derive(Debug, PartialEq)]
pub enum Role {
    Function(Option<Type>),
    Thread,
    /// With its number of copies, if that is given.
    ActiveThread(Option<Expression>),
}

#[derive(Debug, PartialEq)]
pub enum Body {
    Locations(Vec<Location>, Vec<Handler>),
    Statements(Vec<Statement>),
}

#[derive(Debug, PartialEq)]
pub struct Location {
    pub name: Name,
    pub live: Option<Vec<Name>>,
    pub steps: Vec<Step>,
}

#[derive(Debug, PartialEq)]
pub struct Step {
    pub guard: Option<Expression>,
    pub mode: Mode,
    pub work: Work,
    pub jump: Jump,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mode {
    Visible,
    Invisible,
    Independent,
}

#[derive(Debug, PartialEq)]
pub enum Work {
    Actions(Vec<Action>),
    Invoke(Invocation),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Invocation {
    pub result: Option<Expression>,
    pub is_virtual: bool,
    pub callee: Name,
    pub arguments: Vec<Expression>,
}

#[derive(Debug, PartialEq)]
pub enum Jump {
    Goto(Name),
    Return(Option<Expression>),
}

#[derive(Debug, PartialEq)]
pub struct Handler {
    pub record: Name,
    pub variable: Name,
    pub covers: Vec<Name>,
    pub jump: Jump,
}

#[derive(Debug, PartialEq)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug, PartialEq)]
pub enum StatementKind {
    /// This includes `x := f()`, whether `f` is a fun or a function.
    Action(Action),
    AtomicAction(Action),
    Invoke(Invocation),
    Skip,
    Return(Option<Expression>),
    Atomic(Vec<Statement>),
    While(Expression, Vec<Statement>),
    If(Vec<(Expression, Vec<Statement>)>, Option<Vec<Statement>>),
    Choose(Vec<(Option<Expression>, Vec<Statement>)>, Option<Vec<Statement>>),
    /// Each clause has a record and a variable.
    Try(Vec<Statement>, Vec<(Name, Name, Vec<Statement>)>),
}

#[derive(Debug, PartialEq)]
pub struct Action {
    pub kind: ActionKind,
    pub span: Span,
}

#[derive(Debug, PartialEq)]
pub enum ActionKind {
    Assign(Expression, Expression),
    /// `assert`, `assume`, `throw` or an operation on a lock, by its keyword.
    Keyword(&'static str, Expression),
    Exit,
    Start(Invocation),
    Operation(Operation),
}

/// A call of an extension.
#[derive(Debug, Clone, PartialEq)]
pub struct Operation {
    pub extension: Name,
    pub name: Name,
    pub types: Vec<Type>,
    pub arguments: Vec<Expression>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Expression {
    pub kind: Box<ExpressionKind>,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ExpressionKind {
    Literal(Literal),
    Name(Name),
    Atomic(Expression),
    Unary(&'static str, Expression),
    Binary(&'static str, Expression, Expression),
    Conditional([Expression; 3]),
    /// A field, a constant or an element of an enum.
    Member(Expression, Name),
    Index(Expression, Expression),
    Cast(Type, Expression),
    /// `instanceof` or `kindof`.
    Test(&'static str, Expression, Type),
    New(Type),
    /// The innermost element type, the lengths, and how many more dimensions are left open.
    NewArray(Type, Vec<Expression>, usize),
    /// A question about a lock or a thread, by its keyword.
    Probe(&'static str, Expression),
    Let(Vec<(Variable, Expression)>, Expression),
    Call(Name, Vec<Expression>),
    Operation(Operation),
}

/// Reals are kept as bits, so that a NaN equals itself.
#[derive(Debug, Clone, PartialEq)]
pub enum Literal {
    Boolean(bool),
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    Text(Vec<u16>),
    Null,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Type {
    pub kind: Box<TypeKind>,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub enum TypeKind {
    /// By its keyword.
    Plain(&'static str),
    Range {
        keyword: &'static str,
        wraps: bool,
        bounds: [Expression; 2],
    },
    Named(Name),
    Extension(Name, Name, Vec<Type>),
    Variable(Name),
    Array(Type),
    Arrow(Vec<Type>, Type),
}

/// The binary operators, from the loosest to the tightest.
const OPERATORS: [&[&str]; 11] = [
    &["=>"],
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">=", "instanceof", "kindof"],
    &["shl", "shr", "ushr"],
    &["+", "-"],
    &["*", "/", "%"],
];
pub const LOCK_ACTIONS: [&str; 6] = ["lock", "unlock", "wait", "unwait", "notify", "notifyAll"];

impl Declaration {
    pub fn name(&self) -> &Name {
        match self {
            Declaration::Constants(name, _) | Declaration::Enum(name, _) | Declaration::Alias(name, _) => name,
            Declaration::Record(Record { name, .. })
            | Declaration::Extension(Extension { name, .. })
            | Declaration::Global(Variable { name, .. })
            | Declaration::Function(Function { name, .. })
            | Declaration::Table(Table { name, .. })
            | Declaration::Fun(Fun { name, .. }) => name,
        }
    }
}

impl Literal {
    /// None unless it is a number.
    pub fn negated(&self) -> Option<Literal> {
        Some(match *self {
            Literal::Int(value) => Literal::Int(value.wrapping_neg()),
            Literal::Long(value) => Literal::Long(value.wrapping_neg()),
            Literal::Float(bits) => Literal::Float((-f32::from_bits(bits)).to_bits()),
            Literal::Double(bits) => Literal::Double((-f64::from_bits(bits)).to_bits()),
            Literal::Boolean(_) | Literal::Text(_) | Literal::Null => return None,
        })
    }
}
