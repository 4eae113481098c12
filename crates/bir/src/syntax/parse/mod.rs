//! Tokens to the tree, by recursive descent. After an error it goes on at the next action, location or declaration.

mod bodies;
mod declarations;
mod expressions;

use super::lex::{Token, tokens};
use super::{Diagnostic, Literal, Member, Name, Span, System};

/// Everything that walks the tree recurses, so this bounds the host's stack.
const MAX_DEPTH: usize = 1000;
/// How much deeper than one operator of a chain a bracket or block takes the parser.
const NESTING: usize = 5;

/// The words that no variable, type or function may be called, sorted. The language's others count only where they fit.
#[rustfmt::skip]
const RESERVED: [&str; 65] = [
    "active", "assert", "assume", "atomic", "boolean", "catch", "choose", "const", "do", "double", "else", "elseif",
    "end", "enum", "exit", "extends", "extension", "float", "fun", "function", "goto", "hasLock", "if", "in",
    "independent", "instanceof", "int", "invisible", "invoke", "kindof", "lazy", "let", "loc", "lock", "lockAvailable",
    "long", "new", "notify", "notifyAll", "record", "return", "returns", "shl", "shr", "skip", "start", "string",
    "system", "thread", "threadTerminated", "throw", "throwable", "tid", "transient", "try", "typealias", "unlock",
    "unwait", "ushr", "virtual", "visible", "wait", "wasNotified", "when", "while",
];

fn is_reserved(word: &str) -> bool {
    RESERVED.binary_search(&word).is_ok()
}

/// The error has been noted.
struct Failed;

type Parsed<T> = Result<T, Failed>;

struct Parser<'a> {
    tokens: Vec<(Token<'a>, Span)>,
    at: usize,
    errors: Vec<Diagnostic>,
    depth: usize,
    /// Directly inside `< >`, where `>` is no operator.
    in_angles: bool,
}

fn parse_as<T>(text: &str, whole: impl FnOnce(&mut Parser) -> Parsed<T>) -> Result<T, Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let mut parser = Parser { tokens: tokens(text, &mut errors), at: 0, errors, depth: 0, in_angles: false };
    match whole(&mut parser) {
        Ok(parsed) if parser.errors.is_empty() => Ok(parsed),
        _ => Err(parser.errors),
    }
}

pub fn parse(text: &str) -> Result<System, Vec<Diagnostic>> {
    parse_as(text, |parser| parser.system())
}

/// The inside of an `extension` block.
pub fn members(text: &str) -> Result<Vec<Member>, Vec<Diagnostic>> {
    parse_as(&format!("{{{text}\n}}"), |parser| parser.block(Parser::member))
}

/// Whether an `extension` block names this implementation. The rest of the text may have errors.
pub fn implements(text: &str, implementation: &str) -> bool {
    let parts = implementation.split('.').flat_map(|part| [Token::Sign("."), Token::Word(part)]).skip(1);
    let wanted: Vec<Token> = [Token::Word("for")].into_iter().chain(parts).chain([Token::Sign("{")]).collect();
    tokens(text, &mut Vec::new()).windows(wanted.len()).any(|found| found.iter().map(|(token, _)| token).eq(&wanted))
}

/// A number may have a minus.
pub fn literal(text: &str) -> Option<Literal> {
    let tokens: Vec<Token> = tokens(text, &mut Vec::new()).into_iter().map(|(token, _)| token).collect();
    match &tokens[..] {
        [Token::Literal(literal), Token::End] => Some(literal.clone()),
        [Token::Sign("-"), Token::Literal(literal), Token::End] => literal.negated(),
        _ => None,
    }
}

impl<'a> Parser<'a> {
    fn ahead(&self, count: usize) -> &Token<'a> {
        &self.tokens[(self.at + count).min(self.tokens.len() - 1)].0
    }

    /// Empty unless the token is a word or a sign.
    fn text(&self, count: usize) -> &'a str {
        match *self.ahead(count) {
            Token::Word(text) | Token::Sign(text) => text,
            _ => "",
        }
    }

    fn span(&self) -> Span {
        self.tokens[self.at].1
    }

    fn since(&self, start: Span) -> Span {
        Span { start: start.start, end: self.tokens[self.at.saturating_sub(1)].1.end.max(start.start) }
    }

    fn advance(&mut self) {
        self.at = (self.at + 1).min(self.tokens.len() - 1);
    }

    fn is_at_end(&self) -> bool {
        *self.ahead(0) == Token::End
    }

    fn sees(&self, text: &str) -> bool {
        self.text(0) == text
    }

    fn eat(&mut self, text: &str) -> bool {
        let sees = self.sees(text);
        self.at += usize::from(sees);
        sees
    }

    fn eat_one_of(&mut self, texts: &[&'static str]) -> Option<&'static str> {
        texts.iter().copied().find(|text| self.eat(text))
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Parsed<T> {
        self.errors.push(Diagnostic { span, message: message.into() });
        Err(Failed)
    }

    fn expected<T>(&mut self, what: &str) -> Parsed<T> {
        let found = match self.ahead(0) {
            Token::Bad => return Err(Failed),
            Token::Word(word) if is_reserved(word) => format!("the keyword `{word}`"),
            Token::Word(text) | Token::Sign(text) => format!("`{text}`"),
            Token::TypeVariable(_) => "a type variable".to_owned(),
            Token::Literal(_) => "a literal".to_owned(),
            Token::End => "the end of the file".to_owned(),
        };
        // A semicolon is missed where the last token ends, not where the next line begins.
        let end = self.tokens[self.at.saturating_sub(1)].1.end;
        let span = if what == "`;`" { Span { start: end, end } } else { self.span() };
        self.fail(span, format!("expected {what}, found {found}"))
    }

    fn sees_name(&self) -> bool {
        matches!(self.ahead(0), Token::Word(word) if !is_reserved(word))
    }

    fn name(&mut self) -> Parsed<Name> {
        if self.sees_name() { self.word() } else { self.expected("a name") }
    }

    /// A name where no keyword could be meant: that of a location or a member.
    fn word(&mut self) -> Parsed<Name> {
        let Token::Word(text) = *self.ahead(0) else { return self.expected("a name") };
        let span = self.span();
        self.advance();
        Ok(Name { text: text.to_owned(), span })
    }

    /// One or more, with commas between.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number, with commas between.
    fn bracketed<T>(&mut self, [open, close]: [&str; 2], item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect(open)?;
        let items = if self.sees(close) { Vec::new() } else { self.list(item)? };
        self.expect(close).map(|()| items)
    }

    /// Any number between braces. One with an error is skipped up to its semicolon.
    fn block<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect("{")?;
        let mut items = Vec::new();
        while !self.eat("}") {
            match item(self) {
                Ok(parsed) => items.push(parsed),
                Err(Failed) => self.skip_item()?,
            }
        }
        Ok(items)
    }

    /// Goes past the next semicolon, or up to a closing brace. Fails if that would leave the construct.
    fn skip_item(&mut self) -> Parsed<()> {
        while !self.eat(";") && !self.sees("}") {
            if self.is_at_end() || matches!(self.text(0), "{" | "loc" | "goto" | "do" | "end" | "thread" | "function") {
                return Err(Failed);
            }
            self.advance();
        }
        Ok(())
    }

    /// Parses this if it is there, and else leaves no trace.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let (at, errors) = (self.at, self.errors.len());
        let parsed = parse(self).ok();
        if parsed.is_none() {
            self.at = at;
            self.errors.truncate(errors);
        }
        parsed
    }

    fn deepen(&mut self, levels: usize) -> Parsed<()> {
        self.depth += levels;
        if self.depth > MAX_DEPTH {
            let most = MAX_DEPTH / NESTING;
            return self
                .fail(self.span(), format!("this is nested more than {most} deep, or chains {MAX_DEPTH} operators"));
        }
        Ok(())
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        let parsed = self.deepen(NESTING).and_then(|()| parse(self));
        self.depth = depth;
        parsed
    }

    fn with_angles<T>(&mut self, in_angles: bool, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.in_angles, in_angles);
        let parsed = parse(self);
        self.in_angles = outer;
        parsed
    }
}
