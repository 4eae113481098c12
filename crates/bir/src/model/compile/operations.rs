//! Calls of extensions, and the inference of their type arguments.

use bogorvm_base::wording::count;

use super::extensions::Signature;
use super::*;

/// The type variables of one call that are known so far.
type Bindings = FxHashMap<String, TypeId>;

/// The kind of number that a type variable's name confines it to.
pub fn constraint(variable: &str) -> Option<&'static str> {
    ["integral", "real"].into_iter().find(|kind| variable.strip_prefix(kind).is_some_and(|rest| rest.starts_with('$')))
}

impl<'a> Compiler<'a> {
    pub(super) fn operation(
        &mut self,
        call: &'a syntax::Operation,
        hint: Option<TypeId>,
        wants_value: bool,
        span: Span,
    ) -> Typed {
        let (errors, name) =
            (self.errors.len(), Name { text: format!("{}.{}", call.extension, call.name), span: call.name.span });
        let Some(Signature { member, formals, result, run }) = self.signature(call) else { return UNKNOWN };
        if wants_value && result.is_none() {
            return self.error(span, format!("`{name}` is an action, and has no value"));
        } else if !wants_value && result.is_some() {
            return self.error(span, format!("`{name}` is an expression, and its value has to be used"));
        } else if !call.types.is_empty() && call.types.len() != member.type_variables.len() {
            return self
                .error(name.span, format!("`{name}` takes {}", count(member.type_variables.len(), "type argument")));
        }
        let wanted = if member.repeats { call.arguments.len().max(formals.len() - 1) } else { formals.len() };
        if wanted != call.arguments.len() {
            self.refuse_count(&name, wanted, call.arguments.len());
            return UNKNOWN;
        }
        let mut bindings: Bindings =
            member.type_variables.iter().zip(&call.types).map(|(it, ty)| (it.text.clone(), self.ty(ty))).collect();
        let formal = |index: usize| {
            (formals[index.min(formals.len() - 1)], member.formals[index.min(formals.len() - 1)].is_lazy)
        };
        if let Some((formal, wanted)) =
            result.zip(hint).filter(|&(it, _)| !matches!(self.code.types[it], Type::Variable(_)))
        {
            self.unify(formal, wanted, &mut bindings);
        }
        let mut given = Vec::new();
        for (index, argument) in call.arguments.iter().enumerate() {
            let (ty, is_lazy) = formal(index);
            let hint = self.substitute(ty, &bindings);
            let typed = match self.code.types[ty] {
                Type::Arrow(..) => self.fun_argument(argument),
                _ if is_lazy => self.unsplit(|compiler| compiler.expression(argument, hint)),
                Type::Variable(_) => self.expression(argument, hint),
                _ => {
                    let typed = self.expression(argument, hint);
                    self.unify(ty, typed.ty, &mut bindings);
                    typed
                }
            };
            given.push((ty, typed));
        }
        self.infer(&given, result.zip(hint), &mut bindings);
        let has_errors =
            errors < self.errors.len() || given.iter().any(|(ty, typed)| [*ty, typed.ty].contains(&TypeId::UNKNOWN));
        if has_errors || !member.type_variables.iter().all(|variable| self.is_well_bound(variable, &name, &bindings)) {
            return UNKNOWN;
        }
        let mut arguments = Vec::new();
        for (index, (ty, typed)) in given.into_iter().enumerate() {
            let ty = self.substitute(ty, &bindings).unwrap_or(TypeId::UNKNOWN);
            arguments.push(self.argument(typed, ty, formal(index).1, call.arguments[index].span));
        }
        let (Some(run), result) = (run, result.and_then(|result| self.substitute(result, &bindings))) else {
            return UNKNOWN;
        };
        let value = Expression::Operation(OperationCall { name: name.text, run, arguments, result }.into());
        Typed { value, ty: result.unwrap_or(TypeId::UNKNOWN) }
    }

    fn signature(&mut self, syntax::Operation { extension, name, .. }: &syntax::Operation) -> Option<Signature<'a>> {
        let index = self.extension_named(extension)?;
        let operations = &self.extensions[index].operations;
        let found = operations.iter().find(|each| each.member.name.text == name.text).cloned();
        if found.is_none() {
            let names: Vec<&str> = operations.iter().map(|each| each.member.name.text.as_str()).collect();
            self.unknown(name, format!("the block of `{extension}` declares no operation `{name}`"), names);
        }
        found
    }

    /// Its value is the fun's number.
    fn fun_argument(&mut self, argument: &syntax::Expression) -> Typed {
        let syntax::ExpressionKind::Name(name) = &*argument.kind else {
            return self.error(argument.span, "expected the name of a fun");
        };
        let Some(Item::Fun(index)) = self.item(name) else { return self.misnamed(name, "a fun") };
        let ty = Type::Arrow(self.code.funs[index].parameters.clone(), self.code.funs[index].result);
        Typed { value: Expression::Constant(index as u64), ty: self.code.types.intern(ty) }
    }

    /// Binds what the types that must match exactly have left open: by values, by funs, then by the wanted result.
    fn infer(&mut self, given: &[(TypeId, Typed)], result: Option<(TypeId, TypeId)>, bindings: &mut Bindings) {
        let mut joined = Bindings::default();
        for (formal, typed) in given.iter().filter(|(_, typed)| typed.ty != TypeId::NULL) {
            if let Type::Variable(name) = self.code.types[*formal].clone() {
                let ty = self.code.types.unbounded(typed.ty);
                let ty = joined.get(&name).map_or(ty, |&known| self.join(known, ty).unwrap_or(known));
                joined.insert(name, ty);
            }
        }
        joined.into_iter().for_each(|(name, ty)| _ = bindings.entry(name).or_insert(ty));
        let others = given.iter().map(|(formal, typed)| (*formal, typed.ty)).filter(|&(_, ty)| ty != TypeId::NULL);
        others.chain(result).for_each(|(formal, actual)| self.unify(formal, actual, bindings));
    }

    fn unify(&self, formal: TypeId, actual: TypeId, bindings: &mut Bindings) {
        let types = &self.code.types;
        match &types[formal] {
            Type::Variable(name) => _ = bindings.entry(name.clone()).or_insert(actual),
            generic if types.is_generic(formal) => generic
                .parts()
                .into_iter()
                .zip(types[actual].parts())
                .for_each(|(formal, actual)| self.unify(formal, actual, bindings)),
            _ => {}
        }
    }

    /// None while a variable in it is open.
    fn substitute(&mut self, ty: TypeId, bindings: &Bindings) -> Option<TypeId> {
        if !self.code.types.is_generic(ty) {
            return Some(ty);
        }
        let generic = self.code.types[ty].clone();
        let mut parts: Vec<TypeId> =
            generic.parts().into_iter().map(|part| self.substitute(part, bindings)).collect::<Option<_>>()?;
        let substituted = match generic {
            Type::Variable(name) => return bindings.get(&name).copied(),
            Type::Extension(typedef, _) => Type::Extension(typedef, parts),
            Type::Array(_) => Type::Array(parts[0]),
            _ => parts.pop().map(|result| Type::Arrow(parts, result))?,
        };
        Some(self.code.types.intern(substituted))
    }

    fn is_well_bound(&mut self, variable: &Name, operation: &Name, bindings: &Bindings) -> bool {
        let Some(&ty) = bindings.get(&variable.text) else {
            self.error(operation.span, format!("cannot infer '{variable}; give it as in `{operation}<int>(...)`"));
            return false;
        };
        let kind = self.code.types.number(ty).map(|number| if number.is_integral() { "integral" } else { "real" });
        let unmet = constraint(&variable.text).filter(|&wanted| Some(wanted) != kind);
        unmet.iter().for_each(|wanted| {
            _ = self.mismatch(operation.span, &format!("a type that is {wanted} for '{variable}"), ty)
        });
        unmet.is_none()
    }

    fn argument(&mut self, typed: Typed, ty: TypeId, is_lazy: bool, span: Span) -> Argument {
        let types = &self.code.types;
        if let (Type::Arrow(given, gives), Type::Arrow(takes, returns), &Expression::Constant(fun)) =
            (&types[ty], &types[typed.ty], &typed.value)
        {
            // Ranges are checked when the fun is called.
            let fits = |from: TypeId, to: TypeId| types.is_subtype(from, types.unbounded(to));
            if given.len() != takes.len()
                || !given.iter().zip(takes).all(|(&from, &to)| fits(from, to))
                || !fits(*returns, *gives)
            {
                self.mismatch(span, &format!("a fun of type `{}`", types.name(ty)), typed.ty);
            }
            return Argument::Fun(fun as u32);
        }
        let place = actions::is_place(&typed.value).then(|| (typed.value.clone(), typed.ty));
        let value = self.coerce(typed, ty, span);
        if is_lazy { Argument::Lazy(value, ty, place) } else { Argument::Value(value, ty) }
    }
}
