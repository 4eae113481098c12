//! Expressions, by precedence climbing.

use super::{Failed, NESTING, Parsed, Parser};
use crate::syntax::lex::Token;
use crate::syntax::*;

const PROBES: [&str; 4] = ["lockAvailable", "hasLock", "wasNotified", "threadTerminated"];

impl Parser<'_> {
    fn node(&self, start: Span, kind: ExpressionKind) -> Expression {
        Expression { kind: kind.into(), span: self.since(start) }
    }

    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        self.nested(|parser| {
            let condition = parser.binary(0)?;
            if !parser.eat("?") {
                return Ok(condition);
            }
            let (start, then) = (condition.span, parser.expression()?);
            let otherwise = parser.expect(":").and_then(|()| parser.expression())?;
            Ok(parser.node(start, ExpressionKind::Conditional([condition, then, otherwise])))
        })
    }

    /// A range's bound has no brackets, or every cast inside one would be tried twice.
    pub(super) fn bound(&mut self) -> Parsed<Expression> {
        let length = (0..)
            .take_while(|&count| {
                !matches!(self.text(count), "," | ")" | "(" | "<" | "[" | ";") && *self.ahead(count) != Token::End
            })
            .count();
        match self.text(length) {
            "(" | "<" | "[" => {
                self.fail(self.span(), "a bound is a number, or arithmetic on constants without brackets")
            }
            _ => self.expression(),
        }
    }

    /// The operators from this level on.
    fn binary(&mut self, loosest: usize) -> Parsed<Expression> {
        let (depth, start) = (self.depth, self.span());
        let mut left = self.unary()?;
        while let Some(level) = OPERATORS.iter().position(|level| level.contains(&self.text(0)))
            && level >= loosest
            && !(self.in_angles && self.sees(">"))
            && let Some(operator) = self.eat_one_of(OPERATORS[level])
        {
            self.deepen(1)?;
            let kind = match operator {
                "instanceof" | "kindof" => ExpressionKind::Test(operator, left, self.ty()?),
                _ => ExpressionKind::Binary(operator, left, self.binary(level + 1)?),
            };
            left = self.node(start, kind);
        }
        self.depth = depth;
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Expression> {
        let start = self.span();
        let kind = if let Some(operator) = self.eat_one_of(&["+", "-", "!"]) {
            ExpressionKind::Unary(operator, self.nested(Parser::unary)?)
        } else if let Some(ty) = self.sees("(").then(|| self.attempt(Parser::cast)).flatten() {
            ExpressionKind::Cast(ty, self.nested(Parser::unary)?)
        } else {
            return self.postfix();
        };
        Ok(self.node(start, kind))
    }

    /// As in Java, `(name) - x` is a subtraction.
    fn cast(&mut self) -> Parsed<Type> {
        let ty = self.expect("(").and_then(|()| self.ty())?;
        self.expect(")")?;
        let may_be_value = match &*ty.kind {
            TypeKind::Named(_) => true,
            TypeKind::Extension(_, _, types) => types.is_empty(),
            _ => false,
        };
        let starts_operand = self.sees_name()
            || matches!(self.ahead(0), Token::Literal(_))
            || ["(", "!", "new", "let"].iter().chain(&PROBES).any(|text| self.sees(text));
        // In `when (ready) x := invoke f()`, the name after the guard is where the result goes.
        // In `let R a = (r) R b = a`, it is the type of the next binding.
        let goes_on = self.text(1) == ":=" || self.sees_name() && self.text(2) == "=";
        if !may_be_value || starts_operand && !goes_on { Ok(ty) } else { Err(Failed) }
    }

    pub(super) fn postfix(&mut self) -> Parsed<Expression> {
        let (depth, start) = (self.depth, self.span());
        let mut value = self.primary()?;
        while let Some(sign) = self.eat_one_of(&[".", "["]) {
            self.deepen(1)?;
            let kind = match sign {
                "." => ExpressionKind::Member(value, self.word()?),
                _ => ExpressionKind::Index(value, self.enclosed("]")?),
            };
            value = self.node(start, kind);
        }
        self.depth = depth;
        Ok(value)
    }

    fn enclosed(&mut self, close: &str) -> Parsed<Expression> {
        let inner = self.with_angles(close == ">", Parser::expression)?;
        self.expect(close).map(|()| inner)
    }

    pub(super) fn parenthesised(&mut self) -> Parsed<Expression> {
        self.expect("(").and_then(|()| self.enclosed(")"))
    }

    pub(super) fn arguments(&mut self) -> Parsed<Vec<Expression>> {
        self.with_angles(false, |parser| parser.bracketed(["(", ")"], Parser::expression))
    }

    fn primary(&mut self) -> Parsed<Expression> {
        let start = self.span();
        let kind = if let Token::Literal(literal) = self.ahead(0).clone() {
            self.advance();
            ExpressionKind::Literal(literal)
        } else if self.sees("(") {
            return self.parenthesised();
        } else if self.eat("<") {
            ExpressionKind::Atomic(self.enclosed(">")?)
        } else if let Some(keyword) = self.eat_one_of(&PROBES) {
            ExpressionKind::Probe(keyword, self.parenthesised()?)
        } else if self.eat("new") {
            self.creation()?
        } else if self.eat("let") {
            self.bindings()?
        } else if !self.sees_name() {
            return self.expected("an expression");
        } else if self.text(1) == "(" {
            ExpressionKind::Call(self.name()?, self.arguments()?)
        } else if let Some(callee) = (self.text(1) == ".").then(|| self.attempt(Parser::operation_name)).flatten() {
            ExpressionKind::Operation(Operation { arguments: self.arguments()?, ..callee })
        } else {
            ExpressionKind::Name(self.name()?)
        };
        Ok(self.node(start, kind))
    }

    fn operation_name(&mut self) -> Parsed<Operation> {
        let (extension, name) = (self.name()?, self.expect(".").and_then(|()| self.word())?);
        let types = if self.sees("<") { self.bracketed(["<", ">"], Parser::ty)? } else { Vec::new() };
        if self.sees("(") { Ok(Operation { extension, name, types, arguments: Vec::new() }) } else { Err(Failed) }
    }

    fn creation(&mut self) -> Parsed<ExpressionKind> {
        let (element, mut lengths, mut open) = (self.nested(Parser::scalar)?, Vec::new(), 0);
        while self.eat("[") {
            self.deepen(NESTING)?;
            match open > 0 || !lengths.is_empty() && self.sees("]") {
                true => open += self.expect("]").map(|()| 1)?,
                false => lengths.push(self.enclosed("]")?),
            }
        }
        Ok(if lengths.is_empty() {
            ExpressionKind::New(element)
        } else {
            ExpressionKind::NewArray(element, lengths, open)
        })
    }

    fn bindings(&mut self) -> Parsed<ExpressionKind> {
        let mut bindings = Vec::new();
        while bindings.is_empty() || !self.eat("in") {
            self.deepen(1)?;
            bindings.push((self.parameter()?, self.expect("=").and_then(|()| self.expression())?));
            self.eat(",");
        }
        Ok(ExpressionKind::Let(bindings, self.expression()?))
    }
}
