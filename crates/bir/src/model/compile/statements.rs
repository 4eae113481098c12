//! High-level bodies, which become locations with at most one access to shared data in each transition.

use super::*;
use crate::syntax::{Statement, StatementKind as Kind};

/// A transition whose target is not known yet, and the `atomic` block that it is in.
#[derive(Clone, Copy)]
pub struct Edge {
    transition: u32,
    block: Option<u32>,
}

#[derive(Default)]
pub struct Graph {
    /// They all lead to the next location.
    pub open: Vec<Edge>,
    /// The outermost `atomic` block, by where it starts in the source.
    block: Option<u32>,
    /// The innermost last.
    handlers: Vec<(TypeId, u32)>,
    /// The slots of the body's temporaries, and whether the present statement uses each.
    temporaries: Vec<(u32, bool)>,
}

impl<'a> Compiler<'a> {
    pub(super) fn high_level_body(&mut self, statements: &'a [Statement], name: &Name) {
        (self.graph, self.scope.splits) = (Graph::default(), true);
        let function = self.scope.function.expect("this is a body");
        self.statements(statements);
        let (falls_off, wants_result) = (!self.graph.open.is_empty(), self.code.functions[function].result.is_some());
        if wants_result && (falls_off || statements.is_empty()) {
            self.error(name.span, format!("`{name}` can reach its end without returning a value"));
        } else if statements.is_empty() {
            self.scope.span = name.span;
            self.emit(vec![(Guard::Always, Vec::new(), Jump::Return(None))]);
        }
        for edge in std::mem::take(&mut self.graph.open) {
            self.code.transitions[edge.transition as usize].jump = Jump::Return(None);
        }
    }

    pub(super) fn temporary(&mut self, ty: TypeId) -> Expression {
        let locals = &mut self.code.functions[self.scope.function.expect("only bodies split")].locals;
        let free =
            self.graph.temporaries.iter().position(|&(slot, is_used)| !is_used && locals[slot as usize].ty == ty);
        let index = free.unwrap_or_else(|| {
            self.graph.temporaries.push((locals.len() as u32, false));
            locals.push(Variable { name: String::new(), ty, is_transient: false, initial: 0 });
            self.graph.temporaries.len() - 1
        });
        self.graph.temporaries[index].1 = true;
        Expression::Local(self.graph.temporaries[index].0)
    }

    /// Leads the open edges to a location of the present block.
    fn close(&mut self, target: LocationId) {
        for Edge { transition, block } in std::mem::take(&mut self.graph.open) {
            let transition = &mut self.code.transitions[transition as usize];
            (transition.jump, transition.is_invisible) =
                (Jump::Goto(target), block.is_some() && block == self.graph.block);
        }
    }

    /// The next location, with these transitions. It leaves none of them open.
    fn emit(&mut self, transitions: Vec<(Guard, Vec<Action>, Jump)>) -> Vec<Edge> {
        let (span, block, first) = (self.scope.span, self.graph.block, self.code.transitions.len() as u32);
        let location = self.add_location("", span, self.graph.handlers.iter().rev().copied().collect());
        self.close(location);
        self.code.locations[location as usize].transitions = first..first + transitions.len() as u32;
        let add = |(guard, actions, jump)| {
            let span = if let Guard::When(_, span) = guard { span } else { span };
            Edge { transition: self.add_transition(guard, actions, jump, span), block }
        };
        transitions.into_iter().map(add).collect()
    }

    pub(super) fn emit_actions(&mut self, actions: Vec<Action>) {
        let goes_on = !actions.iter().any(|action| action.kind.leaves());
        let edges = self.emit(vec![(Guard::Always, actions, Jump::Return(None))]);
        self.graph.open.extend(edges.into_iter().filter(|_| goes_on));
    }

    pub(super) fn emit_action(&mut self, kind: ActionKind) {
        self.emit_actions(vec![Action { kind, span: self.scope.span }]);
    }

    fn emit_options(&mut self, guards: impl IntoIterator<Item = Guard>) -> Vec<Edge> {
        self.emit(guards.into_iter().map(|guard| (guard, Vec::new(), Jump::Return(None))).collect())
    }

    /// The edges for true and for false. The test reads only locals.
    pub(super) fn fork(&mut self, test: Expression, span: Span) -> [Edge; 2] {
        let edges =
            self.emit_options([Guard::When(test.clone(), span), Guard::When(Expression::Not(test.into()), span)]);
        [edges[0], edges[1]]
    }

    pub(super) fn emit_call(
        &mut self,
        name: &Name,
        is_virtual: bool,
        given: &'a [syntax::Expression],
        wants_result: bool,
    ) -> Typed {
        let Some((invocation, ty)) = self.invocation(name, is_virtual, given, wants_result) else { return UNKNOWN };
        let (resume, is_atomic) = (self.code.locations.len() as LocationId + 1, self.graph.block.is_some());
        self.emit(vec![(
            Guard::Always,
            Vec::new(),
            Jump::Invoke(Invocation { resume, is_atomic, ..invocation }.into()),
        )]);
        let result = if wants_result { Typed { value: self.temporary(ty), ty } } else { UNKNOWN };
        let store = wants_result.then(|| self.receiving(result.clone(), ty, self.scope.span));
        self.emit_actions(Vec::from_iter(store));
        result
    }

    fn statements(&mut self, statements: &'a [Statement]) {
        for statement in statements {
            self.graph.temporaries.iter_mut().for_each(|(_, is_used)| *is_used = false);
            self.scope.span = statement.span;
            let function = self.scope.function.expect("this is a body");
            let has_begun = self.code.locations.last().is_some_and(|last| last.function == function);
            let is_reached = !has_begun || !self.graph.open.is_empty();
            self.statement(statement);
            self.graph.open.retain(|_| is_reached);
        }
    }

    /// Lowers the statements after an edge, and gives the edges that leave them.
    fn arm(&mut self, entry: Edge, body: &'a [Statement]) -> Vec<Edge> {
        self.graph.open = vec![entry];
        self.statements(body);
        std::mem::take(&mut self.graph.open)
    }

    /// With true if it always holds.
    fn condition(&mut self, condition: &'a syntax::Expression) -> ([Edge; 2], bool) {
        self.scope.span = condition.span;
        let test = self.expression_of(condition, TypeId::BOOLEAN);
        let always_holds = matches!(test, Expression::Constant(1));
        (self.fork(test, condition.span), always_holds)
    }

    fn statement(&mut self, statement: &'a Statement) {
        match &statement.kind {
            Kind::Action(action) => {
                let kind = self.action(action);
                self.emit_action(kind);
            }
            Kind::AtomicAction(action) => {
                let kind = self.unsplit(|compiler| compiler.action(action));
                self.emit_action(kind);
            }
            Kind::Invoke(syntax::Invocation { result, is_virtual, callee, arguments }) => {
                let place = result.as_ref().map(|place| self.place(place));
                let result = self.emit_call(callee, *is_virtual, arguments, place.is_some());
                if let Some(place) = place {
                    let value = self.coerce(result, place.ty, statement.span);
                    self.emit_action(ActionKind::Assign(place.value, value));
                }
            }
            Kind::Skip => self.emit_actions(Vec::new()),
            Kind::Return(value) => {
                let jump = self.returning(value.as_ref(), statement.span);
                self.emit(vec![(Guard::Always, Vec::new(), jump)]);
            }
            Kind::Atomic(body) if body.is_empty() => self.emit_actions(Vec::new()),
            Kind::Atomic(body) => {
                let outer = self.graph.block;
                self.graph.block = outer.or(Some(statement.span.start));
                self.statements(body);
                self.graph.block = outer;
            }
            Kind::While(condition, body) => {
                let head = self.code.locations.len() as LocationId;
                let ([stays, leaves], always_holds) = self.condition(condition);
                self.graph.open = self.arm(stays, body);
                self.close(head);
                self.graph.open.extend((!always_holds).then_some(leaves));
            }
            Kind::If(arms, otherwise) => {
                let mut ends = Vec::new();
                for (condition, body) in arms {
                    let ([holds, fails], _) = self.condition(condition);
                    ends.extend(self.arm(holds, body));
                    self.graph.open = vec![fails];
                }
                self.statements(otherwise.as_deref().unwrap_or_default());
                self.graph.open.extend(ends);
            }
            Kind::Choose(options, otherwise) => {
                let guards: Vec<Guard> = options.iter().map(|(guard, _)| self.guard(guard.as_ref())).collect();
                let edges = self.emit_options(guards.into_iter().chain(otherwise.as_ref().map(|_| Guard::Otherwise)));
                let bodies = options.iter().map(|(_, body)| body).chain(otherwise);
                self.graph.open = edges.into_iter().zip(bodies).flat_map(|(edge, body)| self.arm(edge, body)).collect();
            }
            Kind::Try(body, clauses) => self.attempt(body, clauses),
        }
    }

    fn attempt(&mut self, body: &'a [Statement], clauses: &'a [(Name, Name, Vec<Statement>)]) {
        let (outer, block, mut entries) = (self.graph.handlers.len(), self.graph.block, Vec::new());
        for (record, variable, _) in clauses {
            let (ty, store) = self.catching(record, variable);
            let transition = self.add_transition(Guard::Always, vec![store], Jump::Return(None), record.span);
            self.graph.handlers.insert(outer, (ty, transition));
            entries.push(Edge { transition, block });
        }
        if body.is_empty() {
            self.emit_actions(Vec::new())
        } else {
            self.statements(body)
        }
        self.graph.handlers.truncate(outer);
        let mut ends = std::mem::take(&mut self.graph.open);
        ends.extend(entries.into_iter().zip(clauses).flat_map(|(entry, (.., body))| self.arm(entry, body)));
        self.graph.open = ends;
    }
}
