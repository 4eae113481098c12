//! Literals, and what has to be known before the model runs.

use bogorvm_base::spelling;

use super::*;
use crate::syntax::Literal;

/// How many constants and aliases may wait for each other's definitions.
const MAX_UNSETTLED: usize = 100;

impl<'a> Compiler<'a> {
    pub(super) fn literal(&mut self, literal: &Literal) -> Typed {
        let (word, ty) = match *literal {
            Literal::Boolean(value) => (value.into(), TypeId::BOOLEAN),
            Literal::Int(value) => (value as u64, TypeId::INT),
            Literal::Long(value) => (value as u64, TypeId::LONG),
            Literal::Float(bits) => (bits.into(), TypeId::FLOAT),
            Literal::Double(bits) => (bits, TypeId::DOUBLE),
            Literal::Null => (0, TypeId::NULL),
            Literal::Text(ref units) => {
                let number = self.text_numbers.entry(units.clone()).or_insert_with(|| {
                    self.code.texts.push(String::from_utf16_lossy(units));
                    self.code.texts.len() as u64
                });
                (*number, TypeId::TEXT)
            }
        };
        Typed { value: Expression::Constant(word), ty }
    }

    /// Works out a definition on first use, since declarations come in any order.
    pub(super) fn settle(&mut self, span: Span, define: impl FnOnce(&mut Self) -> Typed) -> Typed {
        match self.settled.get(&span.start) {
            Some(Some(known)) => return known.clone(),
            Some(None) => return self.error(span, "this is defined in terms of itself"),
            None if self.unsettled == MAX_UNSETTLED => {
                return self.error(span, format!("more than {MAX_UNSETTLED} definitions wait for this later one"));
            }
            None => {}
        }
        self.settled.insert(span.start, None);
        self.unsettled += 1;
        let scope = std::mem::take(&mut self.scope);
        let defined = define(self);
        self.scope = scope;
        self.unsettled -= 1;
        self.settled.insert(span.start, Some(defined.clone()));
        defined
    }

    pub(super) fn named_constant(&mut self, value: &'a syntax::Expression) -> Typed {
        self.settle(value.span, |compiler| {
            let own = compiler.constant(value);
            let Some(given) = compiler.overrides.get(&value.span.start).cloned() else { return own };
            let given = match &*given.kind {
                syntax::ExpressionKind::Literal(literal) => compiler.literal(literal),
                _ => unreachable!("only literals replace constants"),
            };
            if !compiler.is_assignable(given.ty, own.ty) {
                let (own, given) = (compiler.code.types.name(own.ty), compiler.code.types.name(given.ty));
                return compiler
                    .error(value.span, format!("this constant has type `{own}`, but -D gives it type `{given}`"));
            }
            Typed { value: compiler.coerce(given, own.ty, value.span), ty: own.ty }
        })
    }

    pub(super) fn override_constant(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let constant = name.split_once('.').and_then(|(block, member)| match self.items.get(block)? {
            Item::Constants(constants) => constants.iter().find(|(each, _)| each.text == member),
            _ => None,
        });
        let Some((_, own)) = constant else {
            let blocks = self.items.iter().filter_map(|(block, item)| match item {
                Item::Constants(constants) => Some(constants.iter().map(move |(it, _)| format!("{block}.{}", it.text))),
                _ => None,
            });
            let names: Vec<String> = blocks.flatten().collect();
            let advice = match spelling::nearest_class(name, names.iter().map(String::as_str)) {
                Some(nearest) => format!("did you mean {nearest}?"),
                None => "name it as BLOCK.NAME".to_owned(),
            };
            return Err(Error::Usage(format!("-D{name}: the model has no such constant; {advice}")));
        };
        let literal = syntax::literal(value)
            .ok_or_else(|| Error::Usage(format!("-D{name}: `{value}` is no literal; a string needs its quotes")))?;
        let kind = syntax::ExpressionKind::Literal(literal).into();
        self.overrides.insert(own.span.start, syntax::Expression { kind, span: own.span });
        Ok(())
    }

    pub(super) fn constant(&mut self, expression: &'a syntax::Expression) -> Typed {
        match self.unsplit(|compiler| compiler.expression(expression, None)) {
            typed @ Typed { value: Expression::Constant(_), .. } => typed,
            _ => self.error(expression.span, "expected a constant: a literal, a named one, or arithmetic on those"),
        }
    }

    /// None after an error.
    pub(super) fn constant_of(&mut self, expression: &'a syntax::Expression, ty: TypeId) -> Option<u64> {
        let (errors, typed) = (self.errors.len(), self.constant(expression));
        let is_known = typed.ty != TypeId::UNKNOWN;
        match self.coerce(typed, ty, expression.span) {
            Expression::Constant(word) => (is_known && errors == self.errors.len()).then_some(word),
            _ => {
                self.error(expression.span, format!("this is outside `{}`", self.code.types.name(ty)));
                None
            }
        }
    }
}
