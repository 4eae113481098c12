//! Expressions, but for operators and calls.

use super::*;
use crate::syntax::ExpressionKind as Kind;

impl<'a> Compiler<'a> {
    pub(super) fn expression_of(&mut self, expression: &'a syntax::Expression, ty: TypeId) -> Expression {
        let typed = self.expression(expression, Some(ty));
        self.coerce(typed, ty, expression.span)
    }

    /// What is lowered inside stays in one transition.
    pub(super) fn unsplit<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let splits = std::mem::take(&mut self.scope.splits);
        let lowered = lower(self);
        self.scope.splits = splits;
        lowered
    }

    /// `hint` is the type that is wanted, from which type arguments may be inferred.
    pub(super) fn expression(&mut self, expression: &'a syntax::Expression, hint: Option<TypeId>) -> Typed {
        let span = expression.span;
        let typed = match &*expression.kind {
            Kind::Literal(literal) => return self.literal(literal),
            Kind::Name(_) | Kind::Member(..) | Kind::Index(..) => self.access(expression),
            Kind::Atomic(inner) => self.unsplit(|compiler| compiler.expression(inner, hint)),
            Kind::Unary(sign, operand) => return self.unary(sign, operand),
            // Only the name says that `(T) -1` is no subtraction.
            Kind::Binary(sign @ ("+" | "-"), left, right)
                if let (Kind::Name(name), Kind::Literal(_)) = (&*left.kind, &*right.kind)
                    && let Some(Item::Alias(_)) = self.item(name) =>
            {
                let (ty, operand) = (self.named_type(name), self.unary(sign, right));
                return self.cast(ty, operand, span);
            }
            Kind::Binary(sign, left, right) => return self.binary(sign, left, right, span),
            Kind::Conditional([condition, then, otherwise]) => {
                let arm = |arm: &'a syntax::Expression| move |compiler: &mut Self| compiler.expression(arm, hint);
                return self.conditional(condition, arm(then), arm(otherwise), hint, span);
            }
            Kind::Cast(ty, operand) => {
                let ty = self.ty(ty);
                let operand = self.expression(operand, Some(ty));
                return self.cast(ty, operand, span);
            }
            Kind::Test(keyword, operand, ty) => {
                let (typed, ty) = (self.expression(operand, None), self.ty(ty));
                if !self.is_object(typed.ty) || !self.is_object(ty) || !self.may_overlap(typed.ty, ty) {
                    return self.never_is(span, typed.ty, ty);
                }
                return Typed {
                    value: Expression::Test(ty, *keyword == "kindof", typed.value.into()),
                    ty: TypeId::BOOLEAN,
                };
            }
            Kind::New(written) => match self.ty(written) {
                ty if matches!(self.code.types[ty], Type::Record(_) | Type::Lock) => {
                    Typed { value: Expression::New(ty), ty }
                }
                ty => self.mismatch(written.span, "a record, `lock`, or an array with its length", ty),
            },
            Kind::NewArray(element, lengths, open) => {
                let element = self.ty(element);
                let ty = (0..lengths.len() + open).fold(element, |inner, _| self.code.types.intern(Type::Array(inner)));
                let lengths = lengths.iter().map(|length| self.expression_of(length, TypeId::INT)).collect();
                Typed { value: Expression::NewArray(ty, lengths), ty }
            }
            Kind::Probe(keyword, operand) => self.probe(keyword, operand),
            Kind::Let(bindings, body) => return self.bindings(bindings, body, hint),
            Kind::Call(name, arguments) => self.call(name, arguments, span),
            Kind::Operation(operation) => self.operation(operation, hint, true, span),
        };
        self.spill(typed, span)
    }

    /// Where accesses are split, evaluates it now, in a transition of its own.
    fn spill(&mut self, typed: Typed, span: Span) -> Typed {
        if !self.scope.splits || matches!(typed.value, Expression::Constant(_) | Expression::Local(_)) {
            return typed;
        }
        let temporary = self.temporary(typed.ty);
        self.emit_actions(vec![Action { kind: ActionKind::Assign(temporary.clone(), typed.value), span }]);
        Typed { value: temporary, ty: typed.ty }
    }

    /// A variable, field, element or named constant. Only what leads to it has been read.
    pub(super) fn access(&mut self, expression: &'a syntax::Expression) -> Typed {
        match &*expression.kind {
            Kind::Name(name) => self.variable(name),
            Kind::Member(owner, name) => self.member(owner, name),
            Kind::Index(array, index) => {
                let (typed, index) = (self.expression(array, None), self.expression_of(index, TypeId::INT));
                match self.code.types[typed.ty] {
                    Type::Array(ty) => Typed { value: Expression::Element([typed.value, index].into()), ty },
                    _ => self.mismatch(array.span, "an array", typed.ty),
                }
            }
            _ => self.error(expression.span, "expected a variable, a field or an element"),
        }
    }

    pub(super) fn variable(&mut self, name: &Name) -> Typed {
        if let Some((_, bound)) = self.scope.bound.iter().rfind(|(bound, _)| *bound == name.text) {
            return bound.clone();
        }
        match (self.scope.function.zip(self.scope.locals.get(name.text.as_str())), self.item(name)) {
            (Some((function, &slot)), _) => {
                Typed { value: Expression::Local(slot), ty: self.code.functions[function].locals[slot as usize].ty }
            }
            (_, Some(Item::Global(index))) => {
                Typed { value: Expression::Global(index), ty: self.code.globals[index as usize].ty }
            }
            _ => self.misnamed(name, "a variable"),
        }
    }

    fn member(&mut self, owner: &'a syntax::Expression, name: &Name) -> Typed {
        if let Kind::Name(block) = &*owner.kind {
            match self.item(block) {
                Some(Item::Constants(constants)) => {
                    let names = constants.iter().map(|(each, _)| each.text.as_str());
                    return match constants.iter().find(|(each, _)| each.text == name.text) {
                        Some((_, value)) => self.named_constant(value),
                        None => self.unknown(name, format!("`{block}` has no constant `{name}`"), names),
                    };
                }
                Some(Item::Type(_) | Item::Alias(_)) => {
                    let ty = self.named_type(block);
                    let Type::Enum(index) = self.code.types[ty] else {
                        return self.mismatch(block.span, "an enum", ty);
                    };
                    let position = self.element(index, name);
                    return position.map_or(UNKNOWN, |position| Typed { value: Expression::Constant(position), ty });
                }
                _ => {}
            }
        }
        let Typed { value, ty } = self.expression(owner, None);
        let fields = match self.code.types[ty] {
            Type::Unknown => return UNKNOWN,
            Type::Array(_) if name.text == "length" => {
                return Typed { value: Expression::Length(value.into()), ty: TypeId::INT };
            }
            _ => self.code.types.fields(ty),
        };
        if let Some(field) = fields.iter().find(|field| field.name == name.text) {
            return Typed { value: Expression::Field(value.into(), field.offset), ty: field.ty };
        }
        let names: Vec<String> = fields.iter().map(|field| field.name.clone()).collect();
        self.unknown(
            name,
            format!("`{}` has no field `{name}`", self.code.types.name(ty)),
            names.iter().map(String::as_str),
        )
    }

    fn is_object(&self, ty: TypeId) -> bool {
        self.code.types.is_address(ty) || ty == TypeId::UNKNOWN
    }

    fn never_is(&mut self, span: Span, from: TypeId, to: TypeId) -> Typed {
        if [from, to].contains(&TypeId::UNKNOWN) {
            return UNKNOWN;
        }
        self.error(
            span,
            format!("`{}` is never an object of type `{}`", self.code.types.name(from), self.code.types.name(to)),
        )
    }

    fn cast(&mut self, ty: TypeId, typed: Typed, span: Span) -> Typed {
        let types = &self.code.types;
        if types.is_subtype(typed.ty, ty) || types.number(typed.ty).and(types.number(ty)).is_some() {
            Typed { value: self.convert(typed, ty), ty }
        } else if self.is_object(typed.ty) && self.may_overlap(typed.ty, ty) {
            Typed { value: Expression::Cast(ty, typed.value.into()), ty }
        } else {
            self.error(span, format!("cannot cast `{}` to `{}`", types.name(typed.ty), types.name(ty)))
        }
    }

    pub(super) fn lock(&mut self, operand: &'a syntax::Expression) -> Expression {
        let typed = self.expression(operand, None);
        match self.code.types[typed.ty] {
            Type::Lock | Type::Record(_) | Type::Array(_) => typed.value,
            _ => self.mismatch(operand.span, "a lock, a record or an array", typed.ty).value,
        }
    }

    fn probe(&mut self, keyword: &str, operand: &'a syntax::Expression) -> Typed {
        let (probe, operand) = match keyword {
            "threadTerminated" => (Probe::ThreadTerminated, self.expression_of(operand, TypeId::TID)),
            "lockAvailable" => (Probe::LockAvailable, self.lock(operand)),
            "hasLock" => (Probe::HasLock, self.lock(operand)),
            _ => (Probe::WasNotified, self.lock(operand)),
        };
        Typed { value: Expression::Probe(probe, operand.into()), ty: TypeId::BOOLEAN }
    }

    fn bindings(
        &mut self,
        bindings: &'a [(syntax::Variable, syntax::Expression)],
        body: &'a syntax::Expression,
        hint: Option<TypeId>,
    ) -> Typed {
        let Some(((variable, value), others)) = bindings.split_first() else { return self.expression(body, hint) };
        let ty = self.ty(&variable.ty);
        let value = self.expression_of(value, ty);
        let index = self.bind(&variable.name, ty);
        // Between transitions, only the frame keeps a value.
        let value = if self.scope.splits {
            let temporary = self.temporary(ty);
            self.emit_action(ActionKind::Assign(temporary.clone(), value));
            self.scope.bound[index as usize].1.value = temporary;
            None
        } else {
            Some(value)
        };
        let Typed { value: body, ty } = self.bindings(others, body, hint);
        self.scope.bound.pop();
        Typed { value: value.map_or(body.clone(), |value| Expression::Let(index, [value, body].into())), ty }
    }
}
