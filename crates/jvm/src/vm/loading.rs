//! Resolves names and redefined methods in the present state.
//!
//! # Algorithm
//!
//! What a loader has found, and which bodies a class has, lies in permanent objects that `Loaders.java` and `Agents.java`
//! write. So it is undone, hashed and sent like any other part of the heap. This module only reads those objects.
//!
//! A binding is set once. Seeing that it is set therefore needs no gate, just as for a class that is initialised. If it is not
//! set, the operation calls `Loaders`, whose accesses pass the gate, and then runs again.
//!
//! A site that was resolved without a binding keeps its answer for all runs. Any other stays unlinked, so that the inner loop
//! leaves it to this module, which remembers the answer together with the words that it rests on.
//!
//! # Limits
//!
//! A call does not pass the gate to look for a new body, so a redefinition beside running threads is listed as an assumption.

use std::cell::RefCell;
use std::sync::OnceLock;

use bogorvm_base::wording::dotted;
use bogorvm_frontend::classfile::Body;
use bogorvm_frontend::program::code::{Callee, Target};
use bogorvm_frontend::program::{Binding, Class, Field, HEADER_WORDS, LinkError, Loader, Method, Scope};
use rustc_hash::FxHashMap;

use super::{Finding, Outcome, Trap, Vm};
use crate::state::{Ref, Resume};

/// The kinds of permanent object, which are classes in `Loaders.java`.
pub const BINDING: &str = "bogorvm/runtime/Loaders$Binding";
pub const NUMBERED: &str = "bogorvm/runtime/Loaders$Numbered";
pub const DETAILS: &str = "bogorvm/runtime/Loaders$Details";

/// The offsets of a binding's fields.
const TYPE: u32 = HEADER_WORDS;
const EXPECTED: u32 = HEADER_WORDS + 1;
const HAS_FAILED: u32 = HEADER_WORDS + 2;

/// The name of a binding among the permanent objects of its kind.
pub fn binding_name(loader: Loader, class: &str) -> String {
    format!("{}/{class}", loader.0)
}

/// The words of bindings that were found set, with their values.
type Grounds = Vec<(Ref, u32, u64)>;

/// By the address of a site's cache.
#[derive(Clone, Default)]
pub(super) struct Links(FxHashMap<usize, (Linked, Grounds)>);

#[derive(Clone, Copy)]
pub(super) enum Linked {
    Class(&'static Class),
    Field(&'static Field),
    Callee(Callee),
}

/// What a site can be resolved to.
pub(super) trait Link: Copy {
    fn wrap(self) -> Linked;
    fn of(linked: Linked) -> Option<Self>;
}

macro_rules! links {
    ($($variant:ident($type:ty)),*) => {$(
        impl Link for $type {
            fn wrap(self) -> Linked {
                Linked::$variant(self)
            }

            fn of(linked: Linked) -> Option<Self> {
                if let Linked::$variant(it) = linked { Some(it) } else { None }
            }
        }
    )*};
}

links!(Class(&'static Class), Field(&'static Field), Callee(Callee));

impl Vm {
    /// What a site of the running method stands for.
    #[inline(always)]
    pub(super) fn link<T: Link>(
        &mut self,
        cache: &OnceLock<T>,
        resolve: impl FnOnce(Scope) -> Result<T, LinkError>,
    ) -> Outcome<T> {
        cache.get().copied().map_or_else(|| self.link_slowly(cache, resolve, |_, _| true), Ok)
    }

    /// The site stays unlinked unless `may_keep` agrees.
    pub(super) fn link_slowly<T: Link>(
        &mut self,
        cache: &OnceLock<T>,
        resolve: impl FnOnce(Scope) -> Result<T, LinkError>,
        may_keep: impl FnOnce(&mut Vm, T) -> bool,
    ) -> Outcome<T> {
        let address = std::ptr::from_ref(cache).addr();
        let holds =
            |grounds: &Grounds| grounds.iter().all(|&(at, word, value)| self.state.heap.load(at, word) == value);
        let known = self.links.0.get(&address).filter(|(_, grounds)| self.settings.mixed && holds(grounds));
        if let Some(linked) = known.and_then(|&(linked, _)| T::of(linked)) {
            return Ok(linked);
        }
        let (linked, grounds) = self.in_scope(self.stack.top().code.method.class, resolve);
        let linked = linked.map_err(|error| self.link_failure(error))?;
        match grounds {
            _ if !may_keep(self, linked) => {}
            Some(grounds) => _ = self.links.0.insert(address, (linked.wrap(), grounds)),
            None => _ = cache.set(linked),
        }
        Ok(linked)
    }

    /// Also gives the grounds, unless no binding was looked at.
    pub(super) fn in_scope<T>(&self, user: &'static Class, work: impl FnOnce(Scope) -> T) -> (T, Option<Grounds>) {
        let grounds: RefCell<Option<Grounds>> = RefCell::default();
        let bindings = |loader, name: &str| {
            let mut grounds = grounds.borrow_mut();
            let grounds = grounds.get_or_insert_default();
            let Some(binding) = self.existing_cell(BINDING, &binding_name(loader, name)) else {
                return Binding::default();
            };
            let [class, expected] = [TYPE, EXPECTED].map(|word| {
                let class = self.mirrored(self.state.heap.load_ref(binding, word))?;
                grounds.push((binding, word, self.state.heap.load(binding, word)));
                Some(class)
            });
            Binding { class, expected }
        };
        (work(Scope { linker: self.linker, user, bindings: &bindings }), grounds.take())
    }

    /// The running operation starts again if a loader has to be asked first.
    pub(super) fn resolve<T>(
        &mut self,
        user: &'static Class,
        work: impl FnOnce(Scope) -> Result<T, LinkError>,
    ) -> Outcome<T> {
        self.in_scope(user, work).0.map_err(|error| self.link_failure(error))
    }

    /// For the lookups whose failure a JVM keeps to itself, such as that of a nest's host.
    pub(super) fn resolve_if_present(&mut self, user: &'static Class, name: &str) -> Outcome<Option<&'static Class>> {
        match self.in_scope(user, |scope| scope.class(name)).0 {
            Err(LinkError::Unresolved(loader, name)) if user.definition.is_some() => {
                let binding = self.existing_cell(BINDING, &binding_name(loader, &name));
                let has_failed = binding.is_some_and(|binding| self.state.heap.load(binding, HAS_FAILED) != 0);
                if has_failed { Ok(None) } else { Err(self.ask_loader("probe", loader, &name)) }
            }
            found => Ok(found.ok()),
        }
    }

    pub(super) fn ask_loader(&mut self, stub: &str, loader: Loader, name: &str) -> Trap {
        let name = self.new_string(&dotted(name));
        self.call_stub("Loaders", stub, Resume::Again, &[loader.0.into(), name.word()])
    }

    /// The object that has defined a class. It was stored before any thread could come by the class.
    pub(super) fn loader_of(&mut self, class: &Class) -> Outcome<Ref> {
        match class.loader {
            Loader::BOOT => Ok(Ref::NULL),
            Loader::APPLICATION => self.class("bogorvm/runtime/AppLoader").and_then(|loader| self.singleton(loader)),
            Loader(number) => {
                let entry = self.existing_cell(NUMBERED, &number.to_string());
                Ok(entry.map_or(Ref::NULL, |entry| self.state.heap.load_ref(entry, HEADER_WORDS)))
            }
        }
    }

    /// Whether a handler in this class takes the exception.
    pub(super) fn catches(&self, user: &'static Class, handled: &str, exception: &'static Class) -> bool {
        // Names decide among built-in classes, so that a handler's class need not be loaded.
        exception.ancestry().filter(|class| class.name == handled).any(|class| {
            user.definition.or(class.definition).is_none()
                || handled.starts_with("java/")
                || self.in_scope(user, |scope| scope.class(handled)).0.map_or(true, |named| named == class)
        })
    }

    /// The body that a method has in this state.
    #[inline]
    pub(super) fn present_version(&mut self, method: &'static Method) -> Outcome<&'static Method> {
        if method.is_replaced() { self.look_for_new_body(method) } else { Ok(method) }
    }

    #[cold]
    fn look_for_new_body(&mut self, method: &'static Method) -> Outcome<&'static Method> {
        let details = self.existing_cell(DETAILS, method.class.unique_name);
        let redefinition = details.and_then(|it| self.linker.redefinition(self.state.heap.load(it, HEADER_WORDS)));
        let Some(new) = redefinition.and_then(|it| it.methods[method.position()].as_ref()) else { return Ok(method) };
        let is_modelled =
            matches!(method.def.body, Body::Patched(_)) || matches!(self.linker.target(method), Ok(Target::Native(_)));
        if is_modelled && method.class.parent.is_none() {
            // Mocking libraries change `Object` whatever they mock.
            self.findings.add(Finding::Assumes(format!("an agent's change to {method} has no effect")));
            Ok(method)
        } else if is_modelled {
            Err(self.unsupported(format!(
                "an agent or a mock has changed {method}, which the checker models; mock an interface"
            )))
        } else if self.settings.atomic_calls && (self.linker.contract_of)(method).is_in_table() {
            let advice = "mock an interface, or pass --no-atomic-calls";
            Err(self
                .unsupported(format!("an agent or a mock has changed {method}, which is taken as one step; {advice}")))
        } else {
            Ok(new)
        }
    }
}
