//! Functions and threads, with both kinds of body.

use super::{Failed, Parsed, Parser};
use crate::syntax::*;

const BLOCK_ENDS: [&str; 7] = ["}", "end", "else", "elseif", "when", "do", "catch"];

impl Parser<'_> {
    pub(super) fn function(&mut self) -> Parsed<Function> {
        let mut role = match self.eat_one_of(&["active", "main", "function"]) {
            Some("function") => Role::Function(None),
            Some(_) if self.eat("[") => {
                let copies = self.expression()?;
                self.expect("]").map(|()| Role::ActiveThread(Some(copies)))?
            }
            Some(_) => Role::ActiveThread(None),
            None => Role::Thread,
        };
        if role != Role::Function(None) {
            self.expect("thread")?;
        }
        let (name, parameters) = (self.name()?, self.bracketed(["(", ")"], Parser::parameter)?);
        if role == Role::Function(None) && self.eat("returns") {
            role = Role::Function(Some(self.ty()?));
        }
        self.expect("{")?;
        let mut locals = Vec::new();
        while self.sees_variable() {
            match self.variable() {
                Ok(local) => locals.push(local),
                Err(Failed) => self.skip_item()?,
            }
        }
        let body = if self.sees("loc") { self.locations()? } else { Body::Statements(self.statements()?) };
        self.expect("}").map(|()| Function { name, role, parameters, locals, body })
    }

    fn sees_variable(&mut self) -> bool {
        let at = self.at;
        let is_typed = self.attempt(Parser::ty).is_some();
        let is_keyword = self.at == at + 1 && !matches!(self.text(0), "(" | ":=" | "." | "[");
        let sees = is_typed && (self.sees_name() || is_keyword);
        self.at = at;
        sees || self.sees("transient")
    }

    fn locations(&mut self) -> Parsed<Body> {
        let (mut locations, mut handlers) = (Vec::new(), Vec::new());
        while self.eat("loc") {
            match self.location() {
                Ok(location) => locations.push(location),
                Err(Failed) => {
                    let at = self.at;
                    while !matches!(self.text(0), "loc" | "thread" | "function") && !self.is_at_end() {
                        self.advance();
                    }
                    if !self.sees("loc") {
                        self.at = at;
                        return Err(Failed);
                    }
                }
            }
        }
        while self.eat("catch") {
            let (record, variable) = (self.name()?, self.name()?);
            let covers = self.expect("at").and_then(|()| self.list(Parser::word))?;
            handlers.push(Handler { record, variable, covers, jump: self.jump()? });
        }
        Ok(Body::Locations(locations, handlers))
    }

    fn location(&mut self) -> Parsed<Location> {
        let name = self.word()?;
        self.expect(":")?;
        let has_live = self.text(1) == "{" && self.eat("live");
        let live = if has_live { Some(self.bracketed(["{", "}"], Parser::name)?) } else { None };
        let mut steps = vec![self.step()?];
        while !matches!(self.text(0), "loc" | "catch" | "}") {
            steps.push(self.step()?);
        }
        Ok(Location { name, live, steps })
    }

    fn step(&mut self) -> Parsed<Step> {
        let start = self.span();
        let guard = if self.eat("when") { Some(self.expression()?) } else { None };
        let is_block = self.eat("do");
        let mode = match self.eat_one_of(&["visible", "invisible", "independent"]) {
            Some("invisible") => Mode::Invisible,
            Some("independent") => Mode::Independent,
            _ => Mode::Visible,
        };
        let work = if is_block {
            Work::Actions(self.block(Parser::action)?)
        } else if self.sees("invoke") || self.text(1) == ":=" && self.text(2) == "invoke" {
            let result = if self.sees("invoke") { None } else { Some(self.postfix()?) };
            self.eat(":=");
            Work::Invoke(self.expect("invoke").and_then(|()| self.invocation(result))?)
        } else {
            return self.expected(if guard.is_some() { "`do` or `invoke`" } else { "`when`, `do` or `invoke`" });
        };
        Ok(Step { guard, mode, work, jump: self.jump()?, span: self.since(start) })
    }

    fn invocation(&mut self, result: Option<Expression>) -> Parsed<Invocation> {
        Ok(Invocation { result, is_virtual: self.eat("virtual"), callee: self.name()?, arguments: self.arguments()? })
    }

    fn jump(&mut self) -> Parsed<Jump> {
        let jump = match self.eat_one_of(&["goto", "return"]) {
            Some("goto") => Jump::Goto(self.word()?),
            Some(_) => Jump::Return(self.result()?),
            None => return self.expected("`goto` or `return`"),
        };
        self.expect(";").map(|()| jump)
    }

    fn result(&mut self) -> Parsed<Option<Expression>> {
        if self.sees(";") { Ok(None) } else { self.expression().map(Some) }
    }

    fn action(&mut self) -> Parsed<Action> {
        let action = self.bare_action()?;
        self.expect(";").map(|()| action)
    }

    fn bare_action(&mut self) -> Parsed<Action> {
        let start = self.span();
        let kind = if let Some(keyword) = self.eat_one_of(&["assert", "assume", "throw"]) {
            ActionKind::Keyword(keyword, self.expression()?)
        } else if let Some(keyword) = self.eat_one_of(&LOCK_ACTIONS) {
            ActionKind::Keyword(keyword, self.parenthesised()?)
        } else if self.eat("exit") {
            ActionKind::Exit
        } else if self.eat("start") {
            ActionKind::Start(self.invocation(None)?)
        } else if !self.sees_name() && !self.sees("(") && !self.sees("<") {
            return self.expected("an action");
        } else {
            let target = self.postfix()?;
            match *target.kind {
                ExpressionKind::Operation(operation) if !self.sees(":=") => ActionKind::Operation(operation),
                _ => match self.expect(":=").map(|()| self.eat("start"))? {
                    true => ActionKind::Start(self.invocation(Some(target))?),
                    false => ActionKind::Assign(target, self.expression()?),
                },
            }
        };
        Ok(Action { kind, span: self.since(start) })
    }

    fn statements(&mut self) -> Parsed<Vec<Statement>> {
        let mut statements = Vec::new();
        while !BLOCK_ENDS.contains(&self.text(0)) && !self.is_at_end() {
            let start = self.span();
            let kind = match self.eat_one_of(&["atomic", "while", "if", "choose", "try"]) {
                Some(keyword) => self.nested(|parser| parser.compound(keyword))?,
                None => match self.simple_statement() {
                    Ok(kind) => kind,
                    Err(Failed) if BLOCK_ENDS.contains(&self.text(0)) => break,
                    Err(Failed) => self.skip_item().map(|()| StatementKind::Skip)?,
                },
            };
            statements.push(Statement { kind, span: self.since(start) });
        }
        Ok(statements)
    }

    fn simple_statement(&mut self) -> Parsed<StatementKind> {
        let kind = if self.eat("skip") {
            StatementKind::Skip
        } else if self.eat("return") {
            StatementKind::Return(self.result()?)
        } else if self.sees("<") && !self.sees_assignment() && self.eat("<") {
            // The semicolon belongs inside, where it also frees `>` to be an operator. Some write it outside.
            let inside = self.attempt(|parser| parser.action().and_then(|action| parser.expect(">").map(|()| action)));
            if let Some(action) = inside {
                self.eat(";");
                return Ok(StatementKind::AtomicAction(action));
            }
            let action = self.with_angles(true, Parser::bare_action)?;
            self.expect(">").map(|()| StatementKind::AtomicAction(action))?
        } else if self.sees("virtual") || self.sees_name() && self.text(1) == "(" {
            StatementKind::Invoke(self.invocation(None)?)
        } else if let Some(result) = self.attempt(Parser::result_of_virtual_call) {
            StatementKind::Invoke(self.invocation(Some(result))?)
        } else if self.sees_variable() {
            return self.fail(self.span(), "variables are declared before the first statement");
        } else {
            StatementKind::Action(self.bare_action()?)
        };
        self.expect(";").map(|()| kind)
    }

    /// In `<g>.f := 1`, the brackets belong to the target and not to the statement.
    fn sees_assignment(&mut self) -> bool {
        let at = self.at;
        let sees = self.attempt(Parser::postfix).is_some() && self.sees(":=");
        self.at = at;
        sees
    }

    fn result_of_virtual_call(&mut self) -> Parsed<Expression> {
        let result = self.postfix()?;
        if self.eat(":=") && self.sees("virtual") { Ok(result) } else { Err(Failed) }
    }

    fn body_after_do(&mut self) -> Parsed<Vec<Statement>> {
        self.expect("do").and_then(|()| self.statements())
    }

    fn otherwise(&mut self) -> Parsed<Option<Vec<Statement>>> {
        if self.eat("else") { self.body_after_do().map(Some) } else { Ok(None) }
    }

    fn compound(&mut self, keyword: &str) -> Parsed<StatementKind> {
        let kind = match keyword {
            "atomic" => StatementKind::Atomic(self.statements()?),
            "while" => StatementKind::While(self.expression()?, self.body_after_do()?),
            "if" => {
                let mut arms = vec![(self.expression()?, self.body_after_do()?)];
                while self.eat("elseif") {
                    arms.push((self.expression()?, self.body_after_do()?));
                }
                StatementKind::If(arms, self.otherwise()?)
            }
            "choose" => {
                let mut options = Vec::new();
                while options.is_empty() || self.sees("when") || self.sees("do") {
                    let guard = if self.eat("when") { Some(self.expression()?) } else { None };
                    options.push((guard, self.body_after_do()?));
                }
                StatementKind::Choose(options, self.otherwise()?)
            }
            _ => {
                let (body, mut clauses) = (self.statements()?, Vec::new());
                while clauses.is_empty() || self.sees("catch") {
                    self.expect("catch").and_then(|()| self.expect("("))?;
                    let (record, variable) = (self.name()?, self.name()?);
                    clauses.push((record, variable, self.expect(")").and_then(|()| self.statements())?));
                }
                StatementKind::Try(body, clauses)
            }
        };
        self.expect("end").map(|()| kind)
    }
}
