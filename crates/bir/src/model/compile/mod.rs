//! Checks a model's names and types, and lowers it, in one pass. After an error it goes on with an unknown type.

mod actions;
mod calls;
mod constants;
mod expressions;
mod extensions;
mod flow;
mod locations;
mod operations;
mod operators;
mod records;
mod statements;
mod types;

use std::sync::Arc;

use bogorvm_base::Error;
use bogorvm_engine::limit::MAX_THREADS;
pub use flow::mark_unobservable;
use rustc_hash::FxHashMap;

use super::code::*;
use super::extension::Extension;
use super::types::{Enum, Type, TypeId, Types};
use crate::syntax::{self, Declaration, Diagnostic, Name, Role, Source, Span, System};

/// What a name at the top level stands for.
#[derive(Clone, Copy)]
enum Item<'a> {
    Constants(&'a [(Name, syntax::Expression)]),
    Alias(&'a syntax::Type),
    Type(TypeId),
    Extension(usize),
    Global(u32),
    Function(usize),
    Table(usize),
    Fun(usize),
}

#[derive(Clone)]
struct Typed {
    value: Expression,
    ty: TypeId,
}

const UNKNOWN: Typed = Typed { value: Expression::Constant(0), ty: TypeId::UNKNOWN };

struct Compiler<'a> {
    code: Code,
    errors: Vec<Diagnostic>,
    items: FxHashMap<&'a str, Item<'a>>,
    text_numbers: FxHashMap<Vec<u16>, u64>,
    /// Constants and aliases by the start of their definition. None while one is being worked out.
    settled: FxHashMap<u32, Option<Typed>>,
    unsettled: usize,
    overrides: FxHashMap<u32, syntax::Expression>,
    extensions: Vec<extensions::Declared<'a>>,
    scope: Scope<'a>,
    graph: statements::Graph,
}

/// The names inside a body.
#[derive(Default)]
struct Scope<'a> {
    function: Option<usize>,
    locals: FxHashMap<&'a str, u32>,
    bound: Vec<(&'a str, Typed)>,
    most_bound: usize,
    type_variables: &'a [Name],
    /// Each access to what other threads can see gets a transition of its own.
    splits: bool,
    /// The action that is being lowered.
    span: Span,
}

/// `constants` replace the values of the model's own, by qualified name.
pub fn compile(
    source: Source,
    system: &System,
    available: &[Arc<dyn Extension>],
    constants: &[(String, String)],
) -> Result<Code, Error> {
    let code = Code {
        name: system.name.text.clone(),
        span: system.name.span,
        source,
        types: Types::new(),
        texts: Vec::new(),
        globals: Vec::new(),
        functions: Vec::new(),
        locations: Vec::new(),
        transitions: Vec::new(),
        funs: Vec::new(),
        tables: Vec::new(),
        extensions: Vec::new(),
        prologue: Vec::new(),
        bound_values: 0,
    };
    let mut compiler = Compiler {
        code,
        errors: Vec::new(),
        items: FxHashMap::default(),
        text_numbers: FxHashMap::default(),
        settled: FxHashMap::default(),
        unsettled: 0,
        overrides: FxHashMap::default(),
        extensions: Vec::new(),
        scope: Scope::default(),
        graph: statements::Graph::default(),
    };
    system.declarations.iter().for_each(|declaration| compiler.declare(declaration, available));
    constants.iter().try_for_each(|(name, value)| compiler.override_constant(name, value))?;
    compiler.define_records(system);
    system.declarations.iter().for_each(|declaration| compiler.define_signature(declaration));
    system.declarations.iter().for_each(|declaration| compiler.define_table(declaration));
    system.declarations.iter().for_each(|declaration| compiler.define_body(declaration));
    compiler.start_active_threads(system);
    let Compiler { mut code, errors, .. } = compiler;
    if !errors.is_empty() {
        return Err(code.source.error(errors));
    }
    flow::find_live_slots(&mut code);
    Ok(code)
}

impl<'a> Compiler<'a> {
    fn error(&mut self, span: Span, message: impl Into<String>) -> Typed {
        self.errors.push(Diagnostic { span, message: message.into() });
        UNKNOWN
    }

    /// `among` are the names that might have been meant.
    fn unknown<'n>(&mut self, name: &Name, message: String, among: impl IntoIterator<Item = &'n str>) -> Typed {
        // Thousands of errors are shown no better for having a hint each.
        let among = among.into_iter().take(if self.errors.len() < 100 { usize::MAX } else { 0 });
        match bogorvm_base::spelling::nearest(&name.text, among).filter(|&other| other != name.text) {
            Some(other) => self.error(name.span, format!("{message}; did you mean `{other}`?")),
            None => self.error(name.span, message),
        }
    }

    /// Reports that the name is not the wanted kind of thing.
    fn misnamed(&mut self, name: &Name, wanted: &str) -> Typed {
        let found = match self.items.get(name.text.as_str()) {
            Some(Item::Constants(_)) => "a block of constants",
            Some(Item::Alias(_) | Item::Type(_)) => "a type",
            Some(Item::Extension(_)) => "an extension",
            Some(&Item::Function(index)) if self.code.functions[index].is_thread => "a thread",
            Some(Item::Function(_)) => "a function",
            Some(Item::Table(_)) => "a virtual table",
            Some(Item::Fun(_)) => "a fun",
            None if !self.scope.locals.contains_key(name.text.as_str()) => {
                let fits = |item: &Item| (wanted == "a variable") == matches!(item, Item::Global(_));
                let items = self.items.iter().filter(|(_, item)| fits(item)).map(|(name, _)| name);
                let known: Vec<&str> = items.chain(self.scope.locals.keys()).copied().collect();
                return self.unknown(name, format!("cannot find {wanted} `{name}`"), known);
            }
            Some(Item::Global(_)) | None => "a variable",
        };
        self.error(name.span, format!("expected {wanted}, but `{name}` is {found}"))
    }

    fn item(&self, name: &Name) -> Option<Item<'a>> {
        self.items.get(name.text.as_str()).copied()
    }

    fn refuse_repeats<'n>(&mut self, names: impl IntoIterator<Item = &'n Name>) {
        let mut seen = rustc_hash::FxHashSet::default();
        for name in names.into_iter().filter(|name| !seen.insert(&name.text)) {
            self.error(name.span, format!("`{name}` is defined more than once"));
        }
    }

    fn declare(&mut self, declaration: &'a Declaration, available: &[Arc<dyn Extension>]) {
        fn add<T>(all: &mut Vec<T>, one: T) -> usize {
            all.push(one);
            all.len() - 1
        }
        let name = declaration.name();
        if self.item(name).is_some() {
            self.error(name.span, format!("`{name}` is defined more than once"));
            return;
        }
        let (code, text) = (&mut self.code, name.text.clone());
        let item = match declaration {
            Declaration::Constants(_, constants) => Item::Constants(constants),
            Declaration::Alias(_, ty) => Item::Alias(ty),
            Declaration::Enum(_, elements) => {
                let positions = elements.iter().map(|element| element.text.clone()).zip(0..).collect();
                let elements = elements.iter().map(|element| element.text.clone()).collect();
                let index = add(&mut code.types.enums, Enum { name: text, elements, positions });
                Item::Type(code.types.intern(Type::Enum(index)))
            }
            Declaration::Record(_) => {
                let index = add(&mut code.types.records, super::types::Record { name: text, ..Default::default() });
                Item::Type(code.types.intern(Type::Record(index)))
            }
            Declaration::Extension(extension) => Item::Extension(self.declare_extension(extension, available)),
            Declaration::Global(global) => {
                let variable =
                    Variable { name: text, ty: TypeId::UNKNOWN, is_transient: global.is_transient, initial: 0 };
                Item::Global(add(&mut code.globals, variable) as u32)
            }
            Declaration::Function(function) => {
                let is_thread = !matches!(function.role, Role::Function(_));
                Item::Function(add(&mut code.functions, Function { name: text, is_thread, ..Function::default() }))
            }
            Declaration::Table(_) => Item::Table(add(&mut code.tables, Table::default())),
            Declaration::Fun(_) => {
                let (parameters, result, body) = (Vec::new(), TypeId::UNKNOWN, UNKNOWN.value);
                Item::Fun(add(
                    &mut code.funs,
                    Fun { name: text, span: name.span, parameters, result, body, bound_values: 0, depth: 0 },
                ))
            }
        };
        self.items.insert(&name.text, item);
        self.settled.insert(name.span.start, Some(UNKNOWN));
    }

    /// None for a second declaration of a name.
    fn declared(&self, declaration: &Declaration) -> Option<Item<'a>> {
        self.item(declaration.name()).filter(|_| self.settled.contains_key(&declaration.name().span.start))
    }

    fn define_signature(&mut self, declaration: &'a Declaration) {
        match (declaration, self.declared(declaration)) {
            (Declaration::Constants(_, constants), Some(_)) => {
                self.refuse_repeats(constants.iter().map(|(name, _)| name));
                constants.iter().for_each(|(_, value)| _ = self.named_constant(value));
            }
            (Declaration::Alias(_, ty), Some(_)) => _ = self.alias(ty),
            (Declaration::Enum(name, elements), _) if elements.is_empty() => {
                self.error(name.span, "an enum needs an element");
            }
            (Declaration::Enum(_, elements), _) => self.refuse_repeats(elements),
            (_, Some(Item::Extension(index))) => self.define_extension(index),
            (Declaration::Global(global), Some(Item::Global(index))) => {
                let ty = self.ty(&global.ty);
                let variable = &mut self.code.globals[index as usize];
                (variable.ty, variable.initial) = (ty, self.code.types.default_value(ty));
            }
            (Declaration::Function(function), Some(Item::Function(index))) => {
                let locals = function.parameters.iter().chain(&function.locals).map(|each| self.local(each)).collect();
                let result =
                    if let Role::Function(Some(result)) = &function.role { Some(self.ty(result)) } else { None };
                let lowered = &mut self.code.functions[index];
                (lowered.parameters, lowered.locals, lowered.result) = (function.parameters.len(), locals, result);
            }
            (Declaration::Fun(fun), Some(Item::Fun(index))) => {
                self.code.funs[index].parameters = fun.parameters.iter().map(|each| self.ty(&each.ty)).collect();
                self.code.funs[index].result = self.ty(&fun.result);
            }
            _ => {}
        }
    }

    fn local(&mut self, local: &'a syntax::Variable) -> Variable {
        let ty = self.ty(&local.ty);
        let initial = local.initial.as_ref().and_then(|value| self.constant_of(value, ty));
        let initial = initial.unwrap_or(self.code.types.default_value(ty));
        Variable { name: local.name.text.clone(), ty, is_transient: local.is_transient, initial }
    }

    fn refuse_hiding(&mut self, name: &Name) {
        let is_inner = self.scope.bound.iter().any(|(bound, _)| *bound == name.text);
        if self.item(name).is_some() || self.scope.locals.contains_key(name.text.as_str()) || is_inner {
            self.error(name.span, format!("`{name}` is already defined, and no name may hide another"));
        }
    }

    fn bind(&mut self, name: &'a Name, ty: TypeId) -> u32 {
        self.refuse_hiding(name);
        self.scope.bound.push((&name.text, Typed { value: Expression::Bound(self.scope.bound.len() as u32), ty }));
        self.scope.most_bound = self.scope.most_bound.max(self.scope.bound.len());
        self.scope.bound.len() as u32 - 1
    }

    fn define_body(&mut self, declaration: &'a Declaration) {
        self.scope = Scope::default();
        match (declaration, self.declared(declaration)) {
            (Declaration::Global(syntax::Variable { initial: Some(initial), .. }), Some(Item::Global(index))) => {
                let value = self.expression_of(initial, self.code.globals[index as usize].ty);
                let kind = ActionKind::Assign(Expression::Global(index), value);
                self.code.prologue.push(Action { kind, span: initial.span });
            }
            (Declaration::Function(function), Some(Item::Function(index))) => {
                self.scope.function = Some(index);
                for (slot, local) in (0..).zip(function.parameters.iter().chain(&function.locals)) {
                    self.refuse_hiding(&local.name);
                    self.scope.locals.insert(&local.name.text, slot);
                }
                let first = self.code.locations.len() as LocationId;
                match &function.body {
                    syntax::Body::Locations(locations, handlers) => self.low_level_body(locations, handlers),
                    syntax::Body::Statements(statements) => self.high_level_body(statements, &function.name),
                }
                self.code.functions[index].locations = first..self.code.locations.len() as LocationId;
            }
            (Declaration::Fun(fun), Some(Item::Fun(index))) => {
                for (parameter, ty) in fun.parameters.iter().zip(self.code.funs[index].parameters.clone()) {
                    self.bind(&parameter.name, ty);
                }
                let body = self.expression_of(&fun.body, self.code.funs[index].result);
                let lowered = &mut self.code.funs[index];
                (lowered.depth, lowered.body, lowered.bound_values) = (flow::depth(&body), body, self.scope.most_bound);
                return;
            }
            _ => {}
        }
        self.code.bound_values = self.code.bound_values.max(self.scope.most_bound);
    }

    fn start_active_threads(&mut self, system: &'a System) {
        self.scope = Scope::default();
        let mut total = None;
        for declaration in &system.declarations {
            let (
                Declaration::Function(syntax::Function { name, role: Role::ActiveThread(copies), parameters, .. }),
                Some(Item::Function(index)),
            ) = (declaration, self.declared(declaration))
            else {
                continue;
            };
            let count = copies.as_ref().and_then(|copies| self.constant_of(copies, TypeId::INT)).unwrap_or(1);
            let total = total.insert(count.saturating_add(total.unwrap_or(0)));
            let numbered = self.code.functions[index].locals[..parameters.len()].first().map(|first| first.ty);
            if *total > MAX_THREADS as u64 {
                let span = copies.as_ref().map_or(name.span, |copies| copies.span);
                self.error(span, format!("a model has from 0 to {MAX_THREADS} active threads"));
                return;
            } else if parameters.len() > 1 || numbered.is_some_and(|ty| !self.code.types.is_subtype(ty, TypeId::INT)) {
                self.error(name.span, "an active thread takes no parameter, or one `int` for its number");
                continue;
            }
            for copy in 0..count {
                let number = Typed { value: Expression::Constant(copy), ty: TypeId::INT };
                let arguments = numbered.map(|ty| self.coerce(number, ty, name.span)).into_iter().collect();
                let kind = ActionKind::Evaluate(Expression::Start(index as u32, arguments));
                self.code.prologue.push(Action { kind, span: name.span });
            }
        }
        // With nothing to run, every property would hold.
        if total.unwrap_or(0) == 0 && self.errors.is_empty() {
            self.error(system.name.span, "this system has no active thread, so nothing would run");
        }
    }
}
