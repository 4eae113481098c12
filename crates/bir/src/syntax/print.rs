//! The tree as text, which parses to the same tree.

use std::fmt::{self, Display, Formatter};

use super::*;

/// The levels around those of [`OPERATORS`], which start at 1.
const LOOSEST: usize = 0;
const UNARY: usize = OPERATORS.len() + 1;
const POSTFIX: usize = UNARY + 1;

fn joined<T: Display>(items: impl IntoIterator<Item = T>, joint: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(joint)
}

/// Nothing if there are no items.
fn around<T: Display>(before: &str, items: impl IntoIterator<Item = T>, after: &str) -> String {
    let items = joined(items, ", ");
    if items.is_empty() { items } else { format!("{before}{items}{after}") }
}

fn word_if(condition: bool, word: &str) -> &str {
    if condition { word } else { "" }
}

/// Each item on its own lines, one level further in.
fn indented<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    joined(items, "\n").lines().map(|line| format!("  {line}\n")).collect()
}

fn terminated<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    indented(items.into_iter().map(|item| format!("{item};")))
}

impl Display for Name {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl Display for System {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "system {} {{\n{}}}", self.name, indented(&self.declarations))
    }
}

impl Display for Declaration {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Declaration::Constants(name, constants) => {
                let constants = constants.iter().map(|(name, value)| format!("{name} = {value}"));
                write!(out, "const {name} {{\n{}}}", terminated(constants))
            }
            Declaration::Enum(name, elements) => write!(out, "enum {name} {{ {} }}", joined(elements, ", ")),
            Declaration::Record(Record { name, is_top, is_throwable, parents, fields }) => {
                let (top, throwable) = (word_if(*is_top, "top "), word_if(*is_throwable, "throwable "));
                write!(
                    out,
                    "{top}{throwable}record {name}{} {{\n{}}}",
                    around(" extends ", parents, ""),
                    terminated(fields)
                )
            }
            Declaration::Extension(Extension { name, implementation, members }) => {
                write!(out, "extension {name} for {implementation} {{\n{}}}", terminated(members))
            }
            Declaration::Alias(name, ty) => write!(out, "typealias {name} {ty};"),
            Declaration::Global(variable) => write!(out, "{variable};"),
            Declaration::Function(function) => function.fmt(out),
            Declaration::Table(Table { name, on, rows }) => {
                let rows = rows.iter().map(|(key, function)| format!("{key} -> {function}"));
                write!(out, "virtual {name}{} {{\n{}}}", around(" on ", on, ""), indented(rows))
            }
            Declaration::Fun(Fun { name, parameters, result, body }) => {
                write!(out, "fun {name}({}) returns {result} = {body};", joined(parameters, ", "))
            }
        }
    }
}

impl Display for Variable {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Variable { name, ty, is_transient, initial } = self;
        write!(out, "{}{ty} {name}{}", word_if(*is_transient, "transient "), around(" := ", initial, ""))
    }
}

impl Display for Member {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let name = format!("{}{}", self.name, around("<", self.type_variables.iter().map(|it| format!("'{it}")), ">"));
        let formal = |it: &Formal| format!("{}{}{}", word_if(it.is_lazy, "lazy "), it.ty, around(" ", &it.name, ""));
        let formals = joined(self.formals.iter().map(formal), ", ") + word_if(self.repeats, " ...");
        match &self.kind {
            MemberKind::ReferenceType => write!(out, "typedef {name}"),
            MemberKind::ValueType => write!(out, "ptypedef {name}"),
            MemberKind::Expression(result) => write!(out, "expdef {result} {name}({formals})"),
            MemberKind::Action => write!(out, "actiondef {name}({formals})"),
        }
    }
}

impl Display for Function {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let head = format!("{}({})", self.name, joined(&self.parameters, ", "));
        match &self.role {
            Role::Function(result) => write!(out, "function {head}{}", around(" returns ", result, "")),
            Role::Thread => write!(out, "thread {head}"),
            Role::ActiveThread(copies) => write!(out, "active {}thread {head}", around("[", copies, "] ")),
        }?;
        let body = match &self.body {
            Body::Locations(locations, handlers) => indented(locations) + &indented(handlers),
            Body::Statements(statements) => indented(statements),
        };
        write!(out, " {{\n{}{body}}}", terminated(&self.locals))
    }
}

impl Display for Location {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let live = self.live.as_ref().map(|live| format!(" live {{{}}}", joined(live, ", "))).unwrap_or_default();
        write!(out, "loc {}:{live}\n{}", self.name, indented(&self.steps).trim_end())
    }
}

impl Display for Step {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mode = match self.mode {
            Mode::Visible => "",
            Mode::Invisible => "invisible ",
            Mode::Independent => "independent ",
        };
        out.write_str(&around("when ", &self.guard, " "))?;
        match &self.work {
            Work::Actions(actions) => {
                write!(out, "do {mode}{{ {}}}", joined(actions.iter().map(|it| format!("{it}; ")), ""))
            }
            Work::Invoke(invocation) => write!(out, "{mode}{}", invocation.with("invoke ")),
        }?;
        write!(out, " {}", self.jump)
    }
}

impl Invocation {
    fn with(&self, keyword: &str) -> String {
        let (result, arguments) = (around("", &self.result, " := "), joined(&self.arguments, ", "));
        format!("{result}{keyword}{}{}({arguments})", word_if(self.is_virtual, "virtual "), self.callee)
    }
}

impl Display for Jump {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Jump::Goto(location) => write!(out, "goto {location};"),
            Jump::Return(result) => write!(out, "return{};", around(" ", result, "")),
        }
    }
}

impl Display for Handler {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "catch {} {} at {} {}", self.record, self.variable, joined(&self.covers, ", "), self.jump)
    }
}

impl Display for Statement {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let otherwise =
            |body: &Option<Vec<Statement>>| joined(body.iter().map(|body| format!("else do\n{}", indented(body))), "");
        match &self.kind {
            StatementKind::Action(action) => write!(out, "{action};"),
            StatementKind::AtomicAction(action) => write!(out, "< {action}; >"),
            StatementKind::Invoke(invocation) => write!(out, "{};", invocation.with("")),
            StatementKind::Skip => out.write_str("skip;"),
            StatementKind::Return(result) => write!(out, "return{};", around(" ", result, "")),
            StatementKind::Atomic(body) => write!(out, "atomic\n{}end", indented(body)),
            StatementKind::While(condition, body) => write!(out, "while {condition} do\n{}end", indented(body)),
            StatementKind::If(arms, rest) => {
                let arms = arms.iter().map(|(condition, body)| format!("if {condition} do\n{}", indented(body)));
                write!(out, "{}{}end", joined(arms, "else"), otherwise(rest))
            }
            StatementKind::Choose(options, rest) => {
                let options = options
                    .iter()
                    .map(|(guard, body)| format!("{}do\n{}", around("when ", guard, " "), indented(body)));
                write!(out, "choose\n{}{}end", joined(options, ""), otherwise(rest))
            }
            StatementKind::Try(body, clauses) => {
                let clauses =
                    clauses.iter().map(|(record, name, body)| format!("catch ({record} {name})\n{}", indented(body)));
                write!(out, "try\n{}{}end", indented(body), joined(clauses, ""))
            }
        }
    }
}

impl Display for Action {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match &self.kind {
            ActionKind::Assign(place, value) => write!(out, "{} := {value}", place.at(POSTFIX)),
            ActionKind::Keyword(keyword, lock) if LOCK_ACTIONS.contains(keyword) => write!(out, "{keyword}({lock})"),
            ActionKind::Keyword(keyword, operand) => write!(out, "{keyword} {operand}"),
            ActionKind::Exit => out.write_str("exit"),
            ActionKind::Start(invocation) => out.write_str(&invocation.with("start ")),
            ActionKind::Operation(operation) => operation.fmt(out),
        }
    }
}

impl Display for Operation {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(
            out,
            "{}.{}{}({})",
            self.extension,
            self.name,
            around("<", &self.types, ">"),
            joined(&self.arguments, ", ")
        )
    }
}

fn level_of(operator: &str) -> usize {
    1 + OPERATORS.iter().position(|level| level.contains(&operator)).expect("the parser takes operators from the table")
}

impl Expression {
    /// In parentheses, if it binds less tightly than this.
    fn at(&self, wanted: usize) -> String {
        let level = match &*self.kind {
            ExpressionKind::Conditional(_) | ExpressionKind::Let(..) => LOOSEST,
            ExpressionKind::Binary(operator, ..) | ExpressionKind::Test(operator, ..) => level_of(operator),
            ExpressionKind::Unary(..)
            | ExpressionKind::Cast(..)
            | ExpressionKind::New(_)
            | ExpressionKind::NewArray(..) => UNARY,
            _ => POSTFIX,
        };
        if level < wanted { format!("({self})") } else { self.to_string() }
    }
}

impl Display for Expression {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match &*self.kind {
            ExpressionKind::Literal(literal) => literal.fmt(out),
            ExpressionKind::Name(name) => name.fmt(out),
            ExpressionKind::Atomic(inner) => write!(out, "<{}>", inner.at(level_of("<") + 1)),
            ExpressionKind::Unary(operator, operand) => write!(out, "{operator}{}", operand.at(UNARY)),
            ExpressionKind::Binary(operator, left, right) => {
                write!(out, "{} {operator} {}", left.at(level_of(operator)), right.at(level_of(operator) + 1))
            }
            ExpressionKind::Conditional([condition, then, otherwise]) => {
                write!(out, "{} ? {then} : {otherwise}", condition.at(1))
            }
            ExpressionKind::Member(owner, name) => write!(out, "{}.{name}", owner.at(POSTFIX)),
            ExpressionKind::Index(array, index) => write!(out, "{}[{index}]", array.at(POSTFIX)),
            ExpressionKind::Cast(ty, operand) if matches!(*operand.kind, ExpressionKind::Name(_)) => {
                write!(out, "({ty}) {operand}")
            }
            ExpressionKind::Cast(ty, operand) => write!(out, "({ty}) ({operand})"),
            ExpressionKind::Test(operator, operand, ty) => {
                write!(out, "{} {operator} {ty}", operand.at(level_of(operator)))
            }
            ExpressionKind::New(ty) => write!(out, "new {ty}"),
            ExpressionKind::NewArray(ty, lengths, open) => {
                write!(out, "new {ty}[{}]{}", joined(lengths, "]["), "[]".repeat(*open))
            }
            ExpressionKind::Probe(keyword, operand) => write!(out, "{keyword}({operand})"),
            ExpressionKind::Let(bindings, body) => {
                write!(
                    out,
                    "let {} in {body}",
                    joined(bindings.iter().map(|(name, value)| format!("{name} = {value}")), ", ")
                )
            }
            ExpressionKind::Call(name, arguments) => write!(out, "{name}({})", joined(arguments, ", ")),
            ExpressionKind::Operation(operation) => operation.fmt(out),
        }
    }
}

impl Display for Literal {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let real = |digits: String| match digits.as_str() {
            "inf" => "pINF".to_owned(),
            "-inf" => "nINF".to_owned(),
            _ => digits,
        };
        match self {
            Literal::Boolean(value) => value.fmt(out),
            // A minus would be an operator.
            Literal::Int(value @ ..0) => write!(out, "{value:#x}"),
            Literal::Long(value @ ..0) => write!(out, "{value:#x}L"),
            Literal::Int(value) => value.fmt(out),
            Literal::Long(value) => write!(out, "{value}L"),
            Literal::Float(bits) => write!(out, "{}f", real(format!("{:?}", f32::from_bits(*bits)))),
            Literal::Double(bits) => write!(out, "{}d", real(format!("{:?}", f64::from_bits(*bits)))),
            Literal::Null => out.write_str("null"),
            Literal::Text(units) => {
                let escape = |&unit: &u16| match u8::try_from(unit) {
                    Ok(special @ (b'"' | b'\\')) => format!("\\{}", char::from(special)),
                    Ok(b'\n') => "\\n".to_owned(),
                    Ok(printable @ b' '..=b'~') => char::from(printable).to_string(),
                    _ => format!("\\u{unit:04x}"),
                };
                write!(out, "\"{}\"", units.iter().map(escape).collect::<String>())
            }
        }
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match &*self.kind {
            TypeKind::Plain(keyword) => out.write_str(keyword),
            TypeKind::Range { keyword, wraps, bounds } => {
                write!(out, "{keyword} {}({})", word_if(*wraps, "wrap "), joined(bounds, ", "))
            }
            TypeKind::Named(name) => name.fmt(out),
            TypeKind::Extension(extension, name, types) => write!(out, "{extension}.{name}{}", around("<", types, ">")),
            TypeKind::Variable(name) => write!(out, "'{name}"),
            TypeKind::Array(element) => write!(out, "{element}[]"),
            TypeKind::Arrow(parameters, result) if parameters.is_empty() => write!(out, "unit -> {result}"),
            TypeKind::Arrow(parameters, result) => write!(out, "{} -> {result}", joined(parameters, " * ")),
        }
    }
}
