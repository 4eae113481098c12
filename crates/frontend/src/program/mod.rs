//! The checked program's code: classes loaded and linked, and methods lowered, each on first use.
//!
//! Nothing here depends on a run, so one [`Linker`] serves any number of them at once. What it makes lives as long as
//! its [arena](crate::arena).

mod class;
pub mod code;
mod defined;
mod deliberate_races;
mod entry;
mod helpers;
mod initialiser;
mod listing;
mod liveness;
mod load;
mod locals;
pub mod lower;
mod printed;
mod resolve;
mod scope;
mod stubs;
mod translations;
pub mod verify;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use bogorvm_base::Error;
use bogorvm_base::wording::dotted;
pub use bogorvm_base::{Site, Variable};
use bumpalo::Bump;
pub use class::{Class, Field, HEADER_WORDS, InnerClass, Layout, Loader, Method, Origin, Shape};
use code::{Code, Contract, Place, Target};
pub use defined::{ClassFile, Definition, Hidden, Redefinition};
pub use liveness::Live;
pub use load::WARM_UP_PREFIX;
pub use locals::Content;
use printed::Printed;
use rustc_hash::FxHashMap;
pub use scope::{Binding, Scope};
pub use stubs::Embedded;
pub use translations::Translations;
use verify::Fault;

use crate::arena::{self, Arena};
use crate::classfile::{ClassDef, Malformed, flag};
use crate::classpath::{ClassPath, Jdk};
use crate::translate::{self, Source};

/// Whether the checker has its own version of a JDK method.
pub type HasNative = fn(&Method) -> bool;

/// Changes a class of the class path as it is read. Gives none if it cannot.
pub type Rewrite = Box<dyn Fn(&mut ClassDef) -> Option<()> + Send + Sync>;

pub struct Linker {
    pub jdk: Arc<Jdk>,
    class_path: Arc<ClassPath>,
    /// It holds the linker too. Without one, nothing is ever freed.
    pub arena: Weak<Arena>,
    pub translations: Option<Arc<Translations>>,
    pub rewrite: Option<Rewrite>,
    pub contract_of: fn(&Method) -> Contract,
    printed: BTreeMap<&'static str, Printed>,
    embedded: Embedded,
    has_native: HasNative,
    natives: Counter,
    tables: Mutex<Tables>,
    classes: Counter,
    variables: Counter,
    sites: Counter,
    texts: Counter,
    redefinitions: AtomicU32,
}

#[derive(Default)]
struct Tables {
    classes: FxHashMap<&'static str, &'static Class>,
    /// Synthetic classes that translation has made and nothing has used yet.
    pending: FxHashMap<&'static str, (ClassDef, Origin)>,
    codes: FxHashMap<u64, &'static Code>,
    /// The rest is for what programs define. These are by the hash of their content.
    files: FxHashMap<u64, &'static ClassFile>,
    appended: FxHashMap<&'static str, &'static ClassFile>,
    redefinitions: FxHashMap<u64, &'static Redefinition>,
    variables: FxHashMap<u64, Variable>,
    /// By the key of a method's code.
    needs: FxHashMap<u64, &'static Needs>,
}

/// The pairs of classes of which a method's code takes the first for a subtype of the second.
type Needs = [(String, String)];

#[derive(Debug)]
pub enum LinkError {
    MissingClass(String),
    /// This loader has to be asked for the name first.
    Unresolved(Loader, String),
    /// This loader has to promise first that it will give this class for its name.
    Unconstrained(Loader, &'static Class),
    /// Classes that do not fit together, and the `LinkageError` that a JVM throws for it.
    Mismatch(&'static str, String),
    Input(Box<Error>),
}

impl<T: Into<Error>> From<T> for LinkError {
    fn from(error: T) -> LinkError {
        LinkError::Input(Box::new(error.into()))
    }
}

impl LinkError {
    /// The error to show when no running program could catch it.
    pub fn into_error(self, class: &str) -> Error {
        match self {
            LinkError::Unconstrained(_, missing) => LinkError::MissingClass(missing.name.to_owned()).into_error(class),
            LinkError::MissingClass(missing) | LinkError::Unresolved(_, missing) => {
                let needed_by = (missing != class).then(|| dotted(class));
                Error::MissingClass { class: dotted(&missing), needed_by }
            }
            LinkError::Mismatch(_, cause) => {
                Error::MalformedClass { class: dotted(class), origin: "the class path".into(), cause }
            }
            LinkError::Input(error) => *error,
        }
    }
}

/// Hands out dense numbers. They depend on load order, so they never enter a fingerprint.
#[derive(Default)]
struct Counter(AtomicU32);

impl Counter {
    fn take(&self, count: usize) -> u32 {
        self.0.fetch_add(count as u32, Ordering::Relaxed)
    }
}

impl Linker {
    pub fn new(jdk: Arc<Jdk>, class_path: &Arc<ClassPath>, embedded: Embedded, has_native: HasNative) -> Linker {
        let [natives, classes, variables, sites, texts] = Default::default();
        Linker {
            jdk,
            class_path: class_path.clone(),
            arena: Weak::new(),
            translations: None,
            rewrite: None,
            contract_of: |_| Contract::NONE,
            printed: BTreeMap::new(),
            embedded,
            has_native,
            natives,
            tables: Mutex::default(),
            classes,
            variables,
            sites,
            texts,
            redefinitions: AtomicU32::new(0),
        }
    }

    pub fn class_path(&self) -> Arc<ClassPath> {
        self.class_path.clone()
    }

    /// Call before making anything that only this linker and its runs will refer to.
    pub fn enter_arena(&self) -> arena::Entered {
        arena::enter(self.arena.upgrade())
    }

    fn tables(&self) -> MutexGuard<'_, Tables> {
        self.tables.lock().expect("nothing panics while it holds the class tables")
    }

    /// What runs when the method is called.
    #[inline]
    pub fn target(&'static self, method: &'static Method) -> Result<Target, LinkError> {
        match method.target.get() {
            Some(target) => Ok(*target),
            None => self.bind(method),
        }
    }

    fn bind(&'static self, method: &'static Method) -> Result<Target, LinkError> {
        let may_have_native = method.class.origin == Origin::Jdk || method.model_stub().is_some();
        let target = if may_have_native && method.replaces.is_none() && (self.has_native)(method) {
            Target::Native(self.natives.take(1))
        } else if method.def.has(flag::NATIVE) {
            Target::Unmodelled
        } else {
            self.compile(method)?.map_or(Target::Abstract, Target::Code)
        };
        Ok(*method.target.get_or_init(|| target))
    }

    /// The lowered bytecode of a method that has both bytecode and a native.
    pub fn original(&'static self, method: &'static Method) -> Result<&'static Code, LinkError> {
        if let Some(code) = method.original.get() {
            return Ok(code);
        }
        let code = self.compile(method)?.expect("only natives that replace bytecode ask for it");
        Ok(method.original.get_or_init(|| code))
    }

    /// Bytecode to BIR to register operations.
    pub fn compile(&'static self, method: &'static Method) -> Result<Option<&'static Code>, LinkError> {
        thread_local!(static ARENA: RefCell<Bump> = RefCell::default());
        let _entered = self.enter_arena();
        let code = ARENA.with_borrow_mut(|arena| {
            arena.reset();
            let Some(function) = self.translate(method, arena)?.map(|(function, _)| function) else { return Ok(None) };
            let code = lower::lower(&function, method, self)?;
            // As on a JVM, the class library is trusted. Code that comes at run time is verified in its scope.
            if method.class.origin == Origin::Application && method.is_from_class_path() {
                let mut fits = |given: &str, wanted: &str| verify::fits(given, wanted, &|name| self.class(name));
                verify::verify(&function, method.class, &mut fits, arena)?;
            }
            Ok(Some(code))
        });
        let code = code.map_err(|fault| match fault {
            Fault::Malformed(cause) => self.malformed(method, cause).into(),
            Fault::Link(error) => error,
        });
        let Some(code) = code? else { return Ok(None) };
        Ok(Some(*self.tables().codes.entry(code.key).or_insert_with(|| arena::keep(code))))
    }

    /// Verifies a method, but for what depends on the classes that its names stand for.
    fn needs_of(&'static self, method: &'static Method) -> Result<&'static Needs, Fault> {
        if let Some(needs) = self.tables().needs.get(&method.key()) {
            return Ok(needs);
        }
        let _entered = self.enter_arena();
        let (arena, mut needs) = (Bump::new(), Vec::new());
        if let Some((function, _)) = self.translate(method, &arena)? {
            // The verifier relies on what lowering checks of the stack.
            lower::lower(&function, method, self)?;
            needs.extend(function.handlers.iter().map(|it| (it.record.to_owned(), translate::THROWABLE.to_owned())));
            let mut note = |given: &str, wanted: &str| {
                needs.extend((given != wanted).then(|| (given.to_owned(), wanted.to_owned())));
                Ok(true)
            };
            verify::verify(&function, method.class, &mut note, &arena)?;
        }
        needs.retain(|(given, wanted)| given != wanted);
        needs.sort();
        needs.dedup();
        Ok(self.tables().needs.entry(method.key()).or_insert_with(|| arena::keep(needs)))
    }

    /// The method's BIR, and the names of the classes made for its call sites.
    pub fn translate<'a>(
        &self,
        method: &Method,
        arena: &'a Bump,
    ) -> Result<Option<(crate::bir::Function<'a>, Vec<&'static str>)>, Malformed> {
        let (class, _entered) = (method.class, self.enter_arena());
        let source = Source {
            class: class.name,
            source_file: class.def.source_file,
            method: method.def,
            // The call sites of a new body must not share their classes with the old one's.
            position: method.position() | method.replaces.map_or(0, |(_, key)| (key as usize) << 16),
        };
        let translation = match self.translations.as_ref().filter(|_| method.is_from_class_path()) {
            Some(kept) => kept.translate(&class.def, source, arena)?,
            None => translate::translate(source, arena)?,
        };
        let Some(translation) = translation else { return Ok(None) };
        let names = translation.classes.iter().map(|made| made.name).collect();
        translation.classes.into_iter().for_each(|made| match class.definition {
            Some(definition) => definition.offer(made, class.origin),
            None => self.offer(made, class.origin),
        });
        Ok(Some((translation.function, names)))
    }

    fn malformed(&self, method: &Method, cause: Malformed) -> Error {
        let method = format!("{method} in {}", self.file_of(method.class.name));
        Error::MalformedMethod { method, cause: cause.to_string() }
    }

    /// Makes a synthetic class loadable by its name.
    pub fn offer(&self, class: ClassDef, origin: Origin) {
        self.tables().pending.insert(class.name, (class, origin));
    }

    /// The classes that have been read from the class path.
    pub fn application_classes(&self) -> Vec<&'static str> {
        let is_read = |class: &&&Class| {
            class.loader == Loader::APPLICATION && class.definition.is_none() && class.def.version != 0
        };
        self.tables().classes.values().filter(is_read).map(|class| class.name).collect()
    }

    pub fn loaded_classes(&self) -> Vec<&'static Class> {
        self.tables().classes.values().copied().collect()
    }

    /// The operation that has this site number.
    pub fn place(&self, Site(site): Site) -> Place {
        let tables = self.tables();
        let code = tables
            .codes
            .values()
            .find(|code| (code.first_site..code.first_site + code.ops.len() as u32).contains(&site));
        code.map(|code| Place { code, pc: site - code.first_site }).expect("sites come from lowered code")
    }

    /// The lowered method that has this [`Code::key`].
    pub fn code(&self, key: u64) -> Option<&'static Code> {
        self.tables().codes.get(&key).copied()
    }
}
