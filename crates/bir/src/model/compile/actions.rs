//! Actions, which both kinds of body are made of.

use super::*;
use crate::syntax::ActionKind as Kind;

impl<'a> Compiler<'a> {
    pub(super) fn action(&mut self, action: &'a syntax::Action) -> ActionKind {
        self.scope.span = action.span;
        match &action.kind {
            Kind::Assign(place, value) => {
                let place = self.place(place);
                ActionKind::Assign(place.value, self.expression_of(value, place.ty))
            }
            Kind::Keyword("assert", condition) => ActionKind::Assert(self.expression_of(condition, TypeId::BOOLEAN)),
            Kind::Keyword("assume", condition) => ActionKind::Assume(self.expression_of(condition, TypeId::BOOLEAN)),
            Kind::Keyword("throw", thrown) => {
                let typed = self.expression(thrown, None);
                self.require_throwable(typed.ty, thrown.span);
                ActionKind::Throw(typed.value)
            }
            Kind::Keyword(keyword, lock) => {
                use LockAction::*;
                let mut spelled = syntax::LOCK_ACTIONS.iter().zip([Lock, Unlock, Wait, Unwait, Notify, NotifyAll]);
                let (_, action) =
                    spelled.find(|(each, _)| *each == keyword).expect("the parser knows no other keyword");
                ActionKind::Lock(action, self.lock(lock))
            }
            Kind::Exit => ActionKind::Exit,
            Kind::Start(invocation) => {
                let (place, thread) =
                    (invocation.result.as_ref().map(|place| self.place(place)), self.start(invocation));
                match place {
                    Some(place) => ActionKind::Assign(place.value, self.coerce(thread, place.ty, action.span)),
                    None => ActionKind::Evaluate(thread.value),
                }
            }
            Kind::Operation(operation) => {
                ActionKind::Evaluate(self.operation(operation, None, false, action.span).value)
            }
        }
    }

    pub(super) fn place(&mut self, expression: &'a syntax::Expression) -> Typed {
        let typed = self.access(expression);
        if is_place(&typed.value) || typed.ty == TypeId::UNKNOWN {
            typed
        } else {
            self.error(expression.span, "this cannot be assigned to")
        }
    }

    fn require_throwable(&mut self, ty: TypeId, span: Span) {
        if !matches!(self.code.types[ty], Type::Record(index) if self.code.types.records[index].is_throwable) {
            self.mismatch(span, "a throwable record", ty);
        }
    }

    /// The record that a handler takes, and the action that stores it.
    pub(super) fn catching(&mut self, record: &Name, variable: &Name) -> (TypeId, Action) {
        let (ty, place) = (self.named_type(record), self.variable(variable));
        self.require_throwable(ty, record.span);
        (ty, self.receiving(place, ty, variable.span))
    }

    pub(super) fn receiving(&mut self, place: Typed, ty: TypeId, span: Span) -> Action {
        let value = self.coerce(Typed { value: Expression::Received, ty }, place.ty, span);
        Action { kind: ActionKind::Assign(place.value, value), span }
    }

    pub(super) fn add_transition(&mut self, guard: Guard, actions: Vec<Action>, jump: Jump, span: Span) -> u32 {
        let mut needs_trial = actions.iter().any(Action::may_block);
        if let Guard::When(condition, _) = &guard {
            use Expression::*;
            condition.walk(&mut |part| needs_trial |= matches!(part, Operation(_) | Call(..) | New(_) | NewArray(..)));
        }
        let transition =
            Transition { guard, actions, jump, span, is_invisible: false, is_independent: false, needs_trial };
        self.code.transitions.push(transition);
        self.code.transitions.len() as u32 - 1
    }

    pub(super) fn add_location(&mut self, name: &str, span: Span, handlers: Vec<(TypeId, u32)>) -> LocationId {
        let function = self.scope.function.expect("locations are in bodies");
        self.code.locations.push(Location { function, name: name.to_owned(), span, handlers, ..Location::default() });
        self.code.locations.len() as LocationId - 1
    }

    pub(super) fn guard(&mut self, condition: Option<&'a syntax::Expression>) -> Guard {
        let lower = |condition: &'a syntax::Expression| {
            Guard::When(self.unsplit(|compiler| compiler.expression_of(condition, TypeId::BOOLEAN)), condition.span)
        };
        condition.map(lower).unwrap_or(Guard::Always)
    }
}

pub fn is_place(expression: &Expression) -> bool {
    matches!(expression, Expression::Local(_) | Expression::Global(_) | Expression::Field(..) | Expression::Element(_))
}
