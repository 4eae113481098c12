//! Classes that the program defines as it runs, and the new method bodies that an agent gives to a class.
//!
//! The linker serves all runs at once, so it keeps only what is a pure function of its arguments. A defined class is
//! identified by its loader's number, its file and its supertypes, and two runs that agree on those share it. Whether a run
//! *has* defined it is part of that run's state, and reaches the linker through a [`Scope`](super::Scope).

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};

use bogorvm_base::wording::dotted;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::load::{Identity, check_supertypes};
use super::{Class, LinkError, Linker, Loader, Method, Origin, Shape, Variable};
use crate::arena;
use crate::classfile::{self, ClassDef, MemberDef, flag, keep};

/// What a defined class shares with the classes that are made for its call sites.
pub struct Definition {
    pub key: u64,
    /// Set for a class of `Lookup.defineHiddenClass`.
    pub hidden: Option<Hidden>,
    host: OnceLock<&'static Class>,
    made: Mutex<FxHashMap<&'static str, (ClassDef, Origin)>>,
}

#[derive(Clone, Copy)]
pub struct Hidden {
    /// Tells it from other classes of the same file.
    pub number: u32,
    /// The host of the nest that it joins.
    pub nest: Option<&'static Class>,
}

/// A class file that has passed the format checks.
pub struct ClassFile {
    pub def: ClassDef,
    pub hash: u64,
}

/// The bodies that a class has after a redefinition.
pub struct Redefinition {
    pub key: u64,
    /// By position, for the methods that differ from the class's own.
    pub methods: Vec<Option<Method>>,
}

impl Definition {
    pub fn host(&self) -> &'static Class {
        self.host.get().expect("a definition gets its class before it is published")
    }

    pub(super) fn made(&self, name: &str) -> Option<(ClassDef, Origin)> {
        self.made.lock().expect("nothing panics while it holds a definition").get(name).cloned()
    }

    pub(super) fn offer(&self, class: ClassDef, origin: Origin) {
        self.made.lock().expect("nothing panics while it holds a definition").insert(class.name, (class, origin));
    }
}

fn hash_with(seed: u64, classes: &[&Class]) -> u64 {
    classes.iter().fold(seed, |hash, class| xxh3_64_with_seed(&class.key.to_le_bytes(), hash))
}

/// No class's name holds a dot.
fn unique_name(name: &str, key: u64) -> String {
    format!("{name}.{key:x}")
}

impl Linker {
    /// Each content is read, and kept, once.
    pub fn class_file(&self, bytes: &[u8]) -> Result<&'static ClassFile, LinkError> {
        let _entered = self.enter_arena();
        let hash = xxh3_64(bytes);
        if let Some(file) = self.tables().files.get(&hash) {
            return Ok(file);
        }
        let damaged =
            |cause: classfile::Malformed| LinkError::Mismatch("java/lang/ClassFormatError", cause.to_string());
        let def = ClassDef::read(arena::keep(bytes.to_vec())).map_err(damaged)?;
        self.refuse_too_new(&def)
            .map_err(|error| LinkError::Mismatch("java/lang/UnsupportedClassVersionError", error.to_string()))?;
        classfile::validate(&def).map_err(damaged)?;
        // Only an agent can hand in the one class that has no superclass.
        if def.name != crate::translate::assemble::OBJECT {
            classfile::check_declarations(&def).map_err(damaged)?;
        }
        Ok(self.tables().files.entry(hash).or_insert_with(|| arena::keep(ClassFile { def, hash })))
    }

    /// The class that a loader gets from a content with this hash. `supertypes` are the superclass, and then the interfaces.
    pub fn derive(
        &self,
        (name, hash): (&str, u64),
        loader: Loader,
        supertypes: &[&'static Class],
        hidden: Option<Hidden>,
        def: impl FnOnce() -> ClassDef,
    ) -> Result<&'static Class, LinkError> {
        let _entered = self.enter_arena();
        let numbers = u64::from(loader.0) << 32 | u64::from(hidden.map_or(0, |it| it.number));
        let key = hash_with(xxh3_64_with_seed(&numbers.to_le_bytes(), hash), supertypes);
        let key = hash_with(key, hidden.and_then(|it| it.nest).as_slice());
        let name = unique_name(name, key);
        if let Some(class) = self.tables().classes.get(name.as_str()) {
            return Ok(class);
        }
        let def = def();
        let (&parent, interfaces) = supertypes.split_first().expect("a checked class has a superclass");
        check_supertypes(def.name, Some(parent), interfaces)?;
        if let Some(closed) = supertypes.iter().find(|it| !it.is_accessible_from(loader, def.name)) {
            let message = format!("class {} cannot access its supertype {}", dotted(def.name), closed.java_name());
            return Err(LinkError::Mismatch("java/lang/IllegalAccessError", message));
        }
        let definition = arena::keep(Definition { key, hidden, host: OnceLock::new(), made: Mutex::default() });
        let identity = Identity { name: keep(name), origin: Origin::Application, loader, definition: Some(definition) };
        let class = self.link(identity, def, Shape::Instance, Some(parent), interfaces.to_vec());
        definition.host.get_or_init(|| class);
        Ok(self.publish(class))
    }

    /// A class that was made for one of a defined class's call sites.
    pub(super) fn derive_made(
        &self,
        user: &Class,
        (def, origin): (ClassDef, Origin),
        supertypes: &[&'static Class],
    ) -> Result<&'static Class, LinkError> {
        let _entered = self.enter_arena();
        let definition = user.definition.expect("only defined classes keep what is made for them");
        let name = unique_name(def.name, hash_with(definition.key, supertypes));
        if let Some(class) = self.tables().classes.get(name.as_str()) {
            return Ok(class);
        }
        let (&parent, interfaces) = supertypes.split_first().expect("a made class has a superclass");
        check_supertypes(def.name, Some(parent), interfaces)?;
        let identity = Identity { name: keep(name), origin, loader: user.loader, definition: Some(definition) };
        Ok(self.publish(self.link(identity, def, Shape::Instance, Some(parent), interfaces.to_vec())))
    }

    /// Adds a class to the bootstrap loader's search path. Classes of the class path may extend it, so it is there for all runs.
    /// Gives false if its name is taken.
    pub fn append_to_boot_loader(&self, file: &'static ClassFile) -> Result<bool, LinkError> {
        let name = file.def.name;
        let is_taken = self.jdk.class(name)?.is_some() || self.class_path().class(name)?.is_some();
        Ok(!is_taken && self.tables().appended.entry(name).or_insert(file).hash == file.hash)
    }

    /// A field of a defined class has its number before the class exists, so that a saved fact can name it.
    pub fn variable_of_defined(&self, class: &str, field: &str) -> Variable {
        let name = xxh3_64_with_seed(field.as_bytes(), xxh3_64(class.as_bytes()));
        *self.tables().variables.entry(name).or_insert_with(|| Variable(self.variables.take(1)))
    }

    /// None if the file changes more than the bodies of methods.
    pub fn redefine(&self, class: &'static Class, file: &'static ClassFile) -> Option<&'static Redefinition> {
        let _entered = self.enter_arena();
        let key = xxh3_64_with_seed(&file.hash.to_le_bytes(), class.key);
        if let Some(known) = self.redefinition(key) {
            return Some(known);
        }
        // The class's own members may have been patched, so its file is what the new one is compared with.
        let (old, new) = (ClassDef::read(class.def.attributes.pool.file()).ok()?, &file.def);
        let is_alike = |ours: &[MemberDef], theirs: &[MemberDef]| {
            ours.len() == theirs.len()
                && ours.iter().all(|it| twin(theirs, it).is_some_and(|twin| twin.flags == it.flags))
        };
        let has_same_shape = (old.name, old.parent, &old.interfaces) == (new.name, new.parent, &new.interfaces)
            && (old.flags ^ new.flags) & !flag::SYNCHRONIZED == 0
            && is_alike(&old.fields, &new.fields)
            && is_alike(&old.methods, &new.methods);
        let replacement = |(position, method): (usize, &Method)| {
            let before = body(twin(&old.methods, method.def)?);
            let def = twin(&new.methods, method.def).filter(|def| body(def) != before)?;
            method.is_replaced.store(true, Ordering::Relaxed);
            Some(Method { replaces: Some((position, key)), ..Method::new(class, def) })
        };
        let methods = has_same_shape.then(|| class.methods().iter().enumerate().map(replacement).collect())?;
        self.redefinitions.fetch_add(1, Ordering::Release);
        Some(self.tables().redefinitions.entry(key).or_insert_with(|| arena::keep(Redefinition { key, methods })))
    }

    /// A number that changes whenever methods have come to be [replaced](Method::is_replaced).
    #[inline]
    pub fn redefinitions(&self) -> u32 {
        self.redefinitions.load(Ordering::Acquire)
    }

    pub fn redefinition(&self, key: u64) -> Option<&'static Redefinition> {
        self.tables().redefinitions.get(&key).copied()
    }
}

fn twin<'a>(members: &'a [MemberDef], of: &MemberDef) -> Option<&'a MemberDef> {
    members.iter().find(|it| (it.name, it.descriptor) == (of.name, of.descriptor))
}

/// Equal for methods that do the same, whatever the order of their constant pools.
fn body(method: &MemberDef) -> Option<String> {
    let code = method.code().ok()??;
    let operations: Vec<_> = code.instructions.iter().map(|it| &it.operation).collect();
    Some(format!("{operations:?}{:?}", code.catches))
}

impl Method {
    pub(super) fn new(class: &'static Class, def: &'static MemberDef) -> Method {
        let (target, original) = Default::default();
        Method { class, def, target, original, replaces: None, is_replaced: AtomicBool::new(false) }
    }
}
