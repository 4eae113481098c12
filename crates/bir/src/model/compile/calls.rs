//! Calls of funs, functions and virtual tables, and the start of a thread.

use bogorvm_base::wording::count;

use super::*;

impl<'a> Compiler<'a> {
    pub(super) fn function_named(&mut self, name: &Name, is_thread: bool) -> Option<usize> {
        match self.item(name) {
            Some(Item::Function(index)) if self.code.functions[index].is_thread == is_thread => return Some(index),
            _ => self.misnamed(name, if is_thread { "a thread" } else { "a function" }),
        };
        None
    }

    fn parameters_of(&self, function: usize) -> Vec<TypeId> {
        let Function { locals, parameters, .. } = &self.code.functions[function];
        locals[..*parameters].iter().map(|parameter| parameter.ty).collect()
    }

    pub(super) fn refuse_count(&mut self, callee: &Name, wanted: usize, given: usize) {
        if wanted != given {
            self.error(callee.span, format!("`{callee}` takes {}, but is given {given}", count(wanted, "argument")));
        }
    }

    fn arguments(&mut self, callee: &Name, given: &'a [syntax::Expression], wanted: &[TypeId]) -> Vec<Expression> {
        self.refuse_count(callee, wanted.len(), given.len());
        given.iter().zip(wanted).map(|(argument, &ty)| self.expression_of(argument, ty)).collect()
    }

    /// A call inside an expression.
    pub(super) fn call(&mut self, name: &Name, arguments: &'a [syntax::Expression], span: Span) -> Typed {
        match self.item(name) {
            Some(Item::Fun(index)) => {
                let arguments = self.arguments(name, arguments, &self.code.funs[index].parameters.clone());
                Typed { value: Expression::Call(index as u32, arguments.into()), ty: self.code.funs[index].result }
            }
            Some(Item::Function(index)) if self.scope.splits && !self.code.functions[index].is_thread => {
                self.emit_call(name, false, arguments, true)
            }
            Some(Item::Function(index)) if !self.code.functions[index].is_thread => self
                .error(span, format!("`{name}` takes steps of its own, so it cannot be called within one; a fun can")),
            _ => self.misnamed(name, "a fun"),
        }
    }

    /// With the type of its result, which is unknown unless one is wanted. The caller fills in where it resumes.
    pub(super) fn invocation(
        &mut self,
        name: &Name,
        is_virtual: bool,
        given: &'a [syntax::Expression],
        wants_result: bool,
    ) -> Option<(Invocation, TypeId)> {
        let (callee, function, arguments) = if is_virtual {
            self.dispatch(name, given)?
        } else {
            let function = self.function_named(name, false)?;
            (Callee::Function(function), function, self.arguments(name, given, &self.parameters_of(function)))
        };
        let result = match self.code.functions[function].result {
            None if wants_result => self.error(name.span, format!("`{name}` returns nothing")).ty,
            result => result.unwrap_or(TypeId::UNKNOWN),
        };
        Some((Invocation { callee, arguments, resume: 0, is_atomic: false }, result))
    }

    /// The table, one of its functions, and the arguments. The functions of a table on an enum may leave the element out.
    fn dispatch(&mut self, name: &Name, given: &'a [syntax::Expression]) -> Option<(Callee, usize, Vec<Expression>)> {
        let Some(Item::Table(index)) = self.item(name) else {
            self.misnamed(name, "a virtual table");
            return None;
        };
        let (function, on) = (self.code.tables[index].rows.first()?.1, self.code.tables[index].on);
        let mut wanted = self.parameters_of(function);
        if let Some(on) = on.filter(|on| wanted.first() != Some(on) || wanted.len() < given.len()) {
            wanted.insert(0, on);
        }
        self.refuse_count(name, wanted.len(), given.len());
        let first = self.expression(given.first()?, None);
        let is_listed = self.code.tables[index].rows.iter().any(|row| row.0 == u64::from(first.ty.0));
        if !on.map_or(is_listed, |on| on == first.ty) {
            self.mismatch(given[0].span, &format!("something that `{name}` has a row for"), first.ty);
        }
        let others = given.iter().zip(wanted).skip(1).map(|(argument, ty)| self.expression_of(argument, ty));
        Some((Callee::Table(index), function, [first.value].into_iter().chain(others).collect()))
    }

    pub(super) fn start(&mut self, invocation: &'a syntax::Invocation) -> Typed {
        let Some(thread) = self.function_named(&invocation.callee, true) else { return UNKNOWN };
        if invocation.is_virtual {
            return self.error(invocation.callee.span, "a thread is started by its name, without `virtual`");
        }
        let arguments = self.arguments(&invocation.callee, &invocation.arguments, &self.parameters_of(thread));
        Typed { value: Expression::Start(thread as u32, arguments.into()), ty: TypeId::TID }
    }

    pub(super) fn returning(&mut self, value: Option<&'a syntax::Expression>, span: Span) -> Jump {
        let wanted = self.scope.function.and_then(|function| self.code.functions[function].result);
        Jump::Return(match (value, wanted) {
            (None, None) => None,
            (Some(value), Some(ty)) => Some(self.expression_of(value, ty)),
            (Some(value), None) => {
                Some(self.error(value.span, "there is no `returns`, so nothing can be returned").value)
            }
            (None, Some(ty)) => Some(
                self.error(span, format!("this has to return a value of type `{}`", self.code.types.name(ty))).value,
            ),
        })
    }
}
