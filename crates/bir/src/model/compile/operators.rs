//! Operators. Those on constants are worked out at once.

use super::*;
use crate::model::arithmetic::{Operator, from_real};
use crate::model::types::Number;

fn truth(value: bool) -> Typed {
    Typed { value: Expression::Constant(value.into()), ty: TypeId::BOOLEAN }
}

fn apply(operator: Operator, number: Number, operands: [Expression; 2]) -> Expression {
    match operands {
        [Expression::Constant(a), Expression::Constant(b)] if let Some(word) = operator.apply(number, a, b) => {
            Expression::Constant(word)
        }
        _ => Expression::Binary(operator, number, operands.into()),
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn unary(&mut self, sign: &str, operand: &'a syntax::Expression) -> Typed {
        if sign == "!" {
            return match self.expression_of(operand, TypeId::BOOLEAN) {
                Expression::Constant(word) => truth(word == 0),
                value => Typed { value: Expression::Not(value.into()), ty: TypeId::BOOLEAN },
            };
        }
        let Typed { value, ty } = self.expression(operand, None);
        let Some(number) = self.code.types.number(ty) else { return self.mismatch(operand.span, "a number", ty) };
        // Subtracting from zero would lose the sign of a real zero.
        let negated = |value| apply(Operator::Multiply, number, [value, Expression::Constant(from_real(number, -1.0))]);
        Typed { value: if sign == "-" { negated(value) } else { value }, ty: number.ty() }
    }

    pub(super) fn binary(
        &mut self,
        sign: &str,
        left: &'a syntax::Expression,
        right: &'a syntax::Expression,
        span: Span,
    ) -> Typed {
        use Operator::*;
        let Some(operator) = Operator::spelled(sign) else {
            let second =
                |compiler: &mut Self| Typed { value: compiler.expression_of(right, TypeId::BOOLEAN), ..truth(true) };
            return match sign {
                "||" => self.conditional(left, |_| truth(true), second, None, span),
                _ => self.conditional(left, second, |_| truth(sign == "=>"), None, span),
            };
        };
        let (a, b) = (self.expression(left, None), self.expression(right, None));
        if [a.ty, b.ty].contains(&TypeId::UNKNOWN) {
            return UNKNOWN;
        }
        let (types, is_test) =
            (&self.code.types, matches!(operator, Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual));
        let number = match (operator, types.number(a.ty).zip(types.number(b.ty))) {
            (ShiftLeft | ShiftRight | ShiftRightUnsigned, Some((a, b))) => a.max(b).is_integral().then_some(a),
            (And | Or | Xor, Some((a, b))) => Some(a.max(b)).filter(|number| number.is_integral()),
            (_, Some((a, b))) => Some(a.max(b)),
            (And | Or | Xor, None) if [a.ty, b.ty] == [TypeId::BOOLEAN; 2] => {
                return Typed { value: apply(operator, Number::Long, [a.value, b.value]), ty: TypeId::BOOLEAN };
            }
            (Equal | NotEqual, None) => self.may_overlap(a.ty, b.ty).then_some(Number::Long),
            (_, None) => None,
        };
        let Some(number) = number else {
            return self
                .error(span, format!("`{sign}` does not take `{}` and `{}`", types.name(a.ty), types.name(b.ty)));
        };
        let value = apply(operator, number, [a, b].map(|operand| self.convert(operand, number.ty())));
        Typed { value, ty: if is_test { TypeId::BOOLEAN } else { number.ty() } }
    }

    pub(super) fn conditional(
        &mut self,
        condition: &'a syntax::Expression,
        then: impl FnOnce(&mut Self) -> Typed,
        otherwise: impl FnOnce(&mut Self) -> Typed,
        hint: Option<TypeId>,
        span: Span,
    ) -> Typed {
        let test = self.expression_of(condition, TypeId::BOOLEAN);
        let forks = self.scope.splits.then(|| self.fork(test.clone(), condition.span));
        forks.iter().for_each(|forks| self.graph.open = vec![forks[0]]);
        let (first, after_first) = (then(self), std::mem::take(&mut self.graph.open));
        self.graph.open = forks.map_or_else(|| after_first.clone(), |forks| vec![forks[1]]);
        let second = otherwise(self);
        let hint = hint.filter(|&hint| self.is_assignable(first.ty, hint) && self.is_assignable(second.ty, hint));
        let Some(ty) = self.join(first.ty, second.ty).or(hint) else {
            let [first, second] = [first, second].map(|arm| self.code.types.name(arm.ty));
            return self.error(span, format!("the arms of this have the types `{first}` and `{second}`"));
        };
        let [first, second] = [first, second].map(|arm| self.convert(arm, ty));
        let value = match test {
            _ if forks.is_some() => {
                let result = self.temporary(ty);
                self.emit_action(ActionKind::Assign(result.clone(), second));
                let after_second = std::mem::replace(&mut self.graph.open, after_first);
                self.emit_action(ActionKind::Assign(result.clone(), first));
                self.graph.open.extend(after_second);
                result
            }
            Expression::Constant(0) => second,
            Expression::Constant(_) => first,
            _ => Expression::Conditional([test, first, second].into()),
        };
        Typed { value, ty }
    }
}
