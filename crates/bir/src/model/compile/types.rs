//! Types as they are written, and the conversions between them.

use bogorvm_base::wording::count;

use super::*;
use crate::model::arithmetic::convert;
use crate::model::types::Range;
use crate::syntax::TypeKind;

/// Whatever walks a type recurses, and aliases can nest types further than one expression can.
const MAX_TYPE_DEPTH: usize = 255;

impl<'a> Compiler<'a> {
    pub(super) fn ty(&mut self, written: &'a syntax::Type) -> TypeId {
        let ty = match &*written.kind {
            TypeKind::Plain(keyword) => return plain(keyword),
            TypeKind::Range { keyword, wraps, bounds } => {
                let plain = plain(keyword);
                let [Some(low), Some(high)] = bounds.each_ref().map(|bound| self.constant_of(bound, plain)) else {
                    return TypeId::UNKNOWN;
                };
                let (low, high) = (low as i64, high as i64);
                if low > high {
                    return self.error(written.span, format!("this range is empty: {low} is above {high}")).ty;
                }
                Type::Range(
                    self.code.types.number(plain).expect("ranges are integral"),
                    Range { low, high, wraps: *wraps },
                )
            }
            TypeKind::Named(name) => return self.named_type(name),
            TypeKind::Extension(qualifier, name, arguments) => {
                let Some(typedef) = self.typedef(qualifier, name) else { return TypeId::UNKNOWN };
                let arity = self.code.types.typedefs[typedef].arity;
                if arguments.len() != arity {
                    return self
                        .error(written.span, format!("`{qualifier}.{name}` takes {}", count(arity, "type argument")))
                        .ty;
                }
                Type::Extension(typedef, arguments.iter().map(|argument| self.ty(argument)).collect())
            }
            TypeKind::Variable(name) if self.scope.type_variables.iter().any(|each| each.text == name.text) => {
                Type::Variable(name.text.clone())
            }
            TypeKind::Variable(name) => {
                let message = format!("'{name} is not declared; only an extension's members have type variables");
                return self.error(name.span, message).ty;
            }
            TypeKind::Array(element) => Type::Array(self.ty(element)),
            TypeKind::Arrow(parameters, result) => {
                Type::Arrow(parameters.iter().map(|parameter| self.ty(parameter)).collect(), self.ty(result))
            }
        };
        let ty = self.code.types.intern(ty);
        if self.code.types.depth(ty) > MAX_TYPE_DEPTH {
            return self.error(written.span, format!("this type has more than {MAX_TYPE_DEPTH} levels")).ty;
        }
        ty
    }

    pub(super) fn named_type(&mut self, name: &Name) -> TypeId {
        match self.item(name) {
            Some(Item::Type(ty)) => ty,
            Some(Item::Alias(ty)) => self.alias(ty),
            _ => self.misnamed(name, "a type").ty,
        }
    }

    pub(super) fn alias(&mut self, ty: &'a syntax::Type) -> TypeId {
        self.settle(ty.span, |compiler| Typed { ty: compiler.ty(ty), ..UNKNOWN }).ty
    }

    pub(super) fn is_assignable(&self, from: TypeId, to: TypeId) -> bool {
        let types = &self.code.types;
        types.is_subtype(from, to) || types.number(from).zip(types.number(to)).is_some_and(|(from, to)| from <= to)
    }

    pub(super) fn mismatch(&mut self, span: Span, wanted: &str, found: TypeId) -> Typed {
        match found {
            TypeId::UNKNOWN => UNKNOWN,
            _ => self.error(span, format!("expected {wanted}, found `{}`", self.code.types.name(found))),
        }
    }

    /// The value as a variable of that type would hold it.
    pub(super) fn coerce(&mut self, typed: Typed, to: TypeId, span: Span) -> Expression {
        if !self.is_assignable(typed.ty, to) {
            return self.mismatch(span, &format!("`{}`", self.code.types.name(to)), typed.ty).value;
        }
        self.convert(typed, to)
    }

    /// Between numbers of any types. Other values stay as they are.
    pub(super) fn convert(&self, Typed { value, ty }: Typed, to: TypeId) -> Expression {
        let types = &self.code.types;
        let (Some(old), Some(new), true) = (types.number(ty), types.number(to), ty != to) else { return value };
        let value = match value {
            _ if old == new || old < new && new.is_integral() => value,
            Expression::Constant(word) => Expression::Constant(convert(old, new, word)),
            _ => Expression::Convert(old, new, value.into()),
        };
        let Type::Range(_, range) = types[to] else { return value };
        match value {
            Expression::Constant(word) if let Some(word) = range.confine(word as i64) => {
                Expression::Constant(word as u64)
            }
            _ => Expression::Confine(range, value.into()),
        }
    }

    /// The least type that takes the values of both, if there is just one.
    pub(super) fn join(&mut self, a: TypeId, b: TypeId) -> Option<TypeId> {
        let types = &self.code.types;
        if let Some((a, b)) = types.number(a).zip(types.number(b)) {
            return Some(a.max(b).ty());
        } else if a == TypeId::UNKNOWN || types.is_subtype(b, a) && b != TypeId::UNKNOWN {
            return Some(a);
        } else if types.is_subtype(a, b) {
            return Some(b);
        }
        let (&Type::Record(a), &Type::Record(b)) = (&types[a], &types[b]) else { return None };
        let ancestors = |record: usize| &types.records[record].ancestors;
        let common: Vec<usize> = ancestors(a).iter().copied().filter(|each| ancestors(b).contains(each)).collect();
        let least = common.iter().copied().find(|&each| ancestors(each).len() == common.len())?;
        Some(self.code.types.intern(Type::Record(least)))
    }

    /// Whether one object could have both types.
    pub(super) fn may_overlap(&self, a: TypeId, b: TypeId) -> bool {
        let types = &self.code.types;
        match (&types[a], &types[b]) {
            (Type::Record(_), Type::Record(_)) => true,
            _ => types.is_subtype(a, b) || types.is_subtype(b, a),
        }
    }
}

fn plain(keyword: &str) -> TypeId {
    match keyword {
        "boolean" => TypeId::BOOLEAN,
        "int" => TypeId::INT,
        "long" => TypeId::LONG,
        "float" => TypeId::FLOAT,
        "double" => TypeId::DOUBLE,
        "tid" => TypeId::TID,
        "string" => TypeId::TEXT,
        _ => TypeId::LOCK,
    }
}
