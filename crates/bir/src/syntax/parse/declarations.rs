//! Declarations and types.

use super::{Parsed, Parser};
use crate::syntax::lex::Token;
use crate::syntax::*;

const PLAIN_TYPES: [&str; 8] = ["boolean", "int", "long", "float", "double", "tid", "string", "lock"];
const STARTS: [&str; 9] = ["const", "enum", "record", "extension", "typealias", "fun", "function", "thread", "active"];

impl Parser<'_> {
    pub(super) fn system(&mut self) -> Parsed<System> {
        self.expect("system")?;
        let (name, mut declarations) = (self.name()?, Vec::new());
        self.expect("{")?;
        while !self.sees("}") && !self.is_at_end() {
            let start = self.at;
            match self.declaration() {
                Ok(declaration) => declarations.push(declaration),
                Err(_) => self.skip_declaration(start),
            }
        }
        // After an error, the braces may no longer pair up as the writer meant.
        if self.errors.is_empty() {
            self.expect("}")?;
            if !self.is_at_end() {
                return self.expected("the end of the file");
            }
        }
        Ok(System { name, declarations })
    }

    fn skip_declaration(&mut self, start: usize) {
        let (failed_at, mut depth) = (std::mem::replace(&mut self.at, start), 0);
        while !self.is_at_end() {
            let text = self.text(0);
            if self.at >= failed_at.max(start + 1) && STARTS.contains(&text) {
                return;
            }
            depth += i32::from(text == "{") - i32::from(text == "}");
            self.advance();
            if self.at > failed_at && depth <= 0 && matches!(text, "}" | ";") {
                return;
            }
        }
    }

    fn declaration(&mut self) -> Parsed<Declaration> {
        Ok(match (self.text(0), self.text(1)) {
            ("record" | "throwable", _) | ("top", "record" | "throwable") => Declaration::Record(self.record()?),
            ("function" | "thread" | "active", _) | ("main", "thread") => Declaration::Function(self.function()?),
            _ if self.eat("const") => Declaration::Constants(self.name()?, self.block(Parser::constant)?),
            _ if self.eat("enum") => Declaration::Enum(self.name()?, self.bracketed(["{", "}"], Parser::word)?),
            _ if self.eat("extension") => Declaration::Extension(self.extension()?),
            _ if self.eat("virtual") => Declaration::Table(self.table()?),
            _ if self.eat("fun") => Declaration::Fun(self.fun()?),
            _ if self.eat("typealias") => {
                let alias = Declaration::Alias(self.name()?, self.ty()?);
                self.expect(";").map(|()| alias)?
            }
            _ if self.sees("transient") || self.sees_type() => Declaration::Global(self.variable()?),
            _ => return self.expected("a declaration"),
        })
    }

    fn constant(&mut self) -> Parsed<(Name, Expression)> {
        let name = self.word()?;
        let value = self.expect("=").and_then(|()| self.expression())?;
        self.expect(";").map(|()| (name, value))
    }

    fn record(&mut self) -> Parsed<Record> {
        let (is_top, is_throwable) = (self.eat("top"), self.eat("throwable"));
        let name = self.expect("record").and_then(|()| self.name())?;
        let parents = if self.eat("extends") { self.list(Parser::name)? } else { Vec::new() };
        let fields = self.block(|parser| {
            let field = Variable { ty: parser.ty()?, name: parser.word()?, is_transient: false, initial: None };
            parser.expect(";").map(|()| field)
        })?;
        Ok(Record { name, is_top, is_throwable, parents, fields })
    }

    pub(super) fn parameter(&mut self) -> Parsed<Variable> {
        Ok(Variable { is_transient: self.eat("transient"), ty: self.ty()?, name: self.name()?, initial: None })
    }

    pub(super) fn variable(&mut self) -> Parsed<Variable> {
        let mut variable = self.parameter()?;
        if self.eat(":=") || self.eat("=") {
            variable.initial = Some(self.expression()?);
        }
        self.expect(";").map(|()| variable)
    }

    fn table(&mut self) -> Parsed<Table> {
        let (name, mut rows) = (self.name()?, Vec::new());
        let on = if self.eat("on") { Some(self.name()?) } else { None };
        self.expect("{")?;
        while !self.eat("}") {
            rows.push((self.word()?, self.expect("->").and_then(|()| self.name())?));
            _ = self.eat(";") || self.eat(",");
        }
        Ok(Table { name, on, rows })
    }

    fn fun(&mut self) -> Parsed<Fun> {
        let (name, parameters) = (self.name()?, self.bracketed(["(", ")"], Parser::parameter)?);
        let result = self.expect("returns").and_then(|()| self.ty())?;
        let body = self.expect("=").and_then(|()| self.expression())?;
        self.expect(";").map(|()| Fun { name, parameters, result, body })
    }

    fn extension(&mut self) -> Parsed<Extension> {
        let name = self.name()?;
        let mut implementation = self.expect("for").and_then(|()| self.word())?;
        while self.eat(".") {
            implementation.text = format!("{}.{}", implementation.text, self.word()?.text);
        }
        implementation.span = self.since(implementation.span);
        Ok(Extension { name, implementation, members: self.block(Parser::member)? })
    }

    pub(super) fn member(&mut self) -> Parsed<Member> {
        let kind = match self.eat_one_of(&["typedef", "ptypedef", "expdef", "actiondef"]) {
            Some("typedef") => MemberKind::ReferenceType,
            Some("ptypedef") => MemberKind::ValueType,
            Some("expdef") => MemberKind::Expression(self.ty()?),
            Some(_) => MemberKind::Action,
            None => return self.expected("`typedef`, `ptypedef`, `expdef` or `actiondef`"),
        };
        let name = self.word()?;
        let type_variables =
            if self.sees("<") { self.bracketed(["<", ">"], Parser::type_variable)? } else { Vec::new() };
        let mut member = Member { name, kind, type_variables, formals: Vec::new(), repeats: false };
        if matches!(member.kind, MemberKind::Expression(_) | MemberKind::Action) {
            self.expect("(")?;
            if !self.sees(")") {
                (member.formals, member.repeats) = (self.list(Parser::formal)?, self.eat("..."));
            }
            self.expect(")")?;
        }
        self.expect(";").map(|()| member)
    }

    fn formal(&mut self) -> Parsed<Formal> {
        let (is_lazy, start, mut types) = (self.eat("lazy"), self.span(), Vec::new());
        if !self.eat("unit") {
            types.push(self.ty()?);
            while self.eat("*") {
                types.push(self.ty()?);
            }
        }
        let ty = if types.len() == 1 && !self.sees("->") {
            types.remove(0)
        } else {
            let result = self.expect("->").and_then(|()| self.ty())?;
            Type { kind: TypeKind::Arrow(types, result).into(), span: self.since(start) }
        };
        Ok(Formal { is_lazy, ty, name: if self.sees_name() { Some(self.name()?) } else { None } })
    }

    fn type_variable(&mut self) -> Parsed<Name> {
        let Token::TypeVariable(text) = *self.ahead(0) else { return self.expected("a type variable such as 'a") };
        let span = self.span();
        self.advance();
        Ok(Name { text: text.to_owned(), span })
    }

    pub(super) fn sees_type(&self) -> bool {
        self.sees_name() || PLAIN_TYPES.contains(&self.text(0))
    }

    pub(super) fn ty(&mut self) -> Parsed<Type> {
        self.nested(|parser| {
            let mut ty = parser.scalar()?;
            while (parser.text(0), parser.text(1)) == ("[", "]") {
                parser.at += 2;
                parser.deepen(super::NESTING)?;
                ty = Type { span: parser.since(ty.span), kind: TypeKind::Array(ty).into() };
            }
            Ok(ty)
        })
    }

    pub(super) fn scalar(&mut self) -> Parsed<Type> {
        let start = self.span();
        let kind = match self.eat_one_of(&PLAIN_TYPES) {
            Some(keyword @ ("int" | "long")) if self.sees("(") || (self.text(0), self.text(1)) == ("wrap", "(") => {
                let wraps = self.eat("wrap");
                let low = self.expect("(").and_then(|()| self.bound())?;
                let high = self.expect(",").and_then(|()| self.bound())?;
                self.expect(")").map(|()| TypeKind::Range { keyword, wraps, bounds: [low, high] })?
            }
            Some(keyword) => TypeKind::Plain(keyword),
            None if matches!(self.ahead(0), Token::TypeVariable(_)) => TypeKind::Variable(self.type_variable()?),
            None if !self.sees_name() => return self.expected("a type"),
            None if self.text(1) == "." => {
                let (extension, name) = (self.name()?, self.expect(".").and_then(|()| self.word())?);
                // In `x instanceof A.b < c`, nothing says that the bracket is the type's.
                let types = self.attempt(|parser| parser.bracketed(["<", ">"], Parser::ty));
                TypeKind::Extension(extension, name, types.unwrap_or_default())
            }
            None => TypeKind::Named(self.name()?),
        };
        Ok(Type { kind: kind.into(), span: self.since(start) })
    }
}
