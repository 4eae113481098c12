//! Linked classes, their members and the layout of their objects.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use bogorvm_base::Variable;
use bogorvm_base::wording::dotted;

use xxhash_rust::xxh3::xxh3_64;

use super::Definition;
use super::code::{Code, Target};
use crate::classfile::descriptor::{self, Type};
use crate::classfile::{ClassDef, Member, MemberDef, flag};

/// The words of an object that come before its fields or elements.
pub const HEADER_WORDS: u32 = 2;

pub struct Class {
    /// A dense number that depends on load order.
    pub id: u32,
    /// A hash of `unique_name`, the same in every process.
    pub key: u64,
    pub name: &'static str,
    /// The name, and for a defined class a dot and a hash of what else identifies it.
    pub unique_name: &'static str,
    pub def: ClassDef,
    /// Whether it is trusted. Whom a report blames is [`Class::is_own`].
    pub origin: Origin,
    pub loader: Loader,
    /// Set if the program has defined it, its element type or the class that it was made for.
    pub definition: Option<&'static Definition>,
    /// The checker made it, so stack traces leave its frames out.
    pub hidden: bool,
    /// The checker's models take its objects' monitors only once the program has.
    pub has_modelled_monitor: bool,
    /// It is in a thread-safe part of the JDK, whose workings a trace leaves out. This excuses no race.
    pub races_on_purpose: bool,
    /// It is a class of the JDK whose own accesses to the elements of arrays race on purpose.
    pub races_on_elements: bool,
    /// It is JUnit's, or a library's for assertions or mocks. Like the JDK, that is initialised early and folded in reports.
    pub is_test_library: bool,
    pub parent: Option<&'static Class>,
    pub interfaces: Vec<&'static Class>,
    /// Every proper supertype: superclasses from the nearest, then interfaces.
    pub supertypes: Vec<&'static Class>,
    pub shape: Shape,
    pub instance: Layout,
    pub statics: Layout,
    pub(super) members: OnceLock<Members>,
    pub(super) initialiser: OnceLock<Option<&'static Method>>,
    pub(super) array: OnceLock<&'static Class>,
    pub(super) inner_classes: OnceLock<Vec<InnerClass>>,
    pub(super) fields_by_name: OnceLock<rustc_hash::FxHashMap<&'static str, &'static Field>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Origin {
    /// The JDK's class library, and the stubs that stand in it. Only these have natives, contracts and no verification.
    Jdk,
    Application,
}

/// A class loader, by the number that `Loaders.java` has given it in a run.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Loader(pub u32);

impl Loader {
    pub const BOOT: Loader = Loader(0);
    pub const APPLICATION: Loader = Loader(1);
}

#[derive(Clone, Copy)]
pub enum Shape {
    Instance,
    Array { element: Type, component: &'static Class, elements: Variable },
    Primitive(Type),
}

#[derive(Clone)]
pub struct Layout {
    /// The object's size, with its header.
    pub words: u32,
    /// The offsets of the words that hold references.
    pub references: Vec<u32>,
}

pub(super) struct Members {
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
}

pub struct Field {
    pub class: &'static Class,
    pub def: &'static MemberDef,
    pub value: Type,
    /// The word that holds it, in the object or in the class's statics.
    pub offset: u32,
    pub volatile: bool,
    pub variable: Variable,
}

pub struct Method {
    pub class: &'static Class,
    pub def: &'static MemberDef,
    pub(super) target: OnceLock<Target>,
    pub(super) original: OnceLock<&'static Code>,
    /// For a body that an agent has given: the position of the method that it replaces, and its redefinition's key.
    pub(super) replaces: Option<(usize, u64)>,
    /// Some run has given it another body, so each call has to look at its own run's state.
    pub(super) is_replaced: AtomicBool,
}

impl Class {
    fn members(&self) -> &Members {
        self.members.get().expect("a class gets its members before it is published")
    }

    pub fn fields(&self) -> &[Field] {
        &self.members().fields
    }

    pub fn methods(&self) -> &[Method] {
        &self.members().methods
    }

    pub fn method(&self, name: &str, descriptor: &str) -> Option<&Method> {
        let position = self.def.methods.iter().position(|each| each.name == name && each.descriptor == descriptor)?;
        Some(&self.methods()[position])
    }

    /// A field of this class or a superclass, by name alone.
    pub fn field(&'static self, name: &str) -> Option<&'static Field> {
        // The models ask at each operation. Of two with one name, the later in the list stays, which is the nearer.
        let index = || {
            let all: Vec<&Field> = self.ancestry().flat_map(Class::fields).collect();
            all.into_iter().rev().map(|field| (field.def.name, field)).collect()
        };
        self.fields_by_name.get_or_init(index).get(name).copied()
    }

    /// The static field, or the own or inherited instance field, that a word holds.
    pub fn field_at(&'static self, offset: u32, is_static: bool) -> Option<&'static Field> {
        let mut fields = self.ancestry().take(if is_static { 1 } else { usize::MAX }).flat_map(Class::fields);
        fields.find(|field| field.offset == offset && field.def.has(flag::STATIC) == is_static)
    }

    /// Its fields by name, and an array's elements under the empty name.
    pub fn variables(&self) -> impl Iterator<Item = (&'static str, Variable)> {
        let elements = if let Shape::Array { elements, .. } = self.shape { Some(("", elements)) } else { None };
        self.fields().iter().map(|field| (field.def.name, field.variable)).chain(elements)
    }

    /// This class and its superclasses.
    pub fn ancestry(&'static self) -> impl Iterator<Item = &'static Class> {
        std::iter::successors(Some(self), |class| class.parent)
    }

    /// Whether a reader would take it for the program's own code.
    #[inline]
    pub fn is_own(&self) -> bool {
        self.origin == Origin::Application && !self.is_test_library
    }

    /// Whether it is in the standard library of another language.
    pub fn is_language_library(&self) -> bool {
        ["kotlin/", "scala/"].iter().any(|package| self.name.starts_with(package))
    }

    pub fn is_interface(&self) -> bool {
        self.def.flags & flag::INTERFACE != 0
    }

    #[inline]
    pub fn is_subtype_of(&self, other: &Class) -> bool {
        self == other
            || self.supertypes.contains(&other)
            || matches!((self.component(), other.component()), (Some(mine), Some(theirs)) if mine.is_subtype_of(theirs))
    }

    pub fn extends(&'static self, name: &str) -> bool {
        self.ancestry().any(|class| class.name == name)
    }

    #[inline]
    pub fn component(&self) -> Option<&'static Class> {
        match self.shape {
            Shape::Array { component, .. } => Some(component),
            _ => None,
        }
    }

    /// The type of a variable declared with this class.
    pub fn value_type(&self) -> Type {
        match self.shape {
            Shape::Primitive(value) => value,
            _ => Type::Reference,
        }
    }

    pub fn descriptor(&self) -> String {
        match self.shape {
            Shape::Primitive(value) => value.descriptor().to_owned(),
            _ => descriptor::of_class(self.name),
        }
    }

    pub fn package(&self) -> &'static str {
        package_of(self.name)
    }

    /// Whether a class of this loader and name is in the same run-time package.
    pub fn is_in_package_of(&self, loader: Loader, name: &str) -> bool {
        self.loader == loader && self.package() == package_of(name)
    }

    pub(super) fn is_accessible_from(&self, loader: Loader, name: &str) -> bool {
        match self.component() {
            Some(component) => component.is_accessible_from(loader, name),
            None => self.def.flags & flag::PUBLIC != 0 || self.hidden || self.is_in_package_of(loader, name),
        }
    }

    /// The name that `Class.getName` gives.
    pub fn java_name(&self) -> String {
        match self.definition.and_then(|it| it.hidden).filter(|_| self.def.version != 0) {
            Some(hidden) => format!("{}/{:#018x}", dotted(self.name), hidden.number),
            None => dotted(self.name),
        }
    }

    /// The name as its own source file spells it: without package or enclosing classes.
    pub fn simple_name(&self) -> String {
        if let Some(component) = self.component() {
            return component.simple_name() + "[]";
        }
        let name = self.name.rsplit('/').next().unwrap_or(self.name);
        let inner = self.inner_classes().iter().find(|entry| entry.inner == self.name);
        inner.and_then(|entry| entry.simple_name).unwrap_or(name).to_owned()
    }

    /// What `Class.getModifiers` gives.
    pub fn modifiers(&self) -> u16 {
        // On a class this bit is ACC_SUPER, which is no modifier.
        const NOT_SUPER: u16 = !flag::SYNCHRONIZED;
        if let Some(component) = self.component() {
            return component.modifiers() & (flag::PUBLIC | flag::PRIVATE | flag::PROTECTED)
                | flag::FINAL
                | flag::ABSTRACT;
        }
        self.inner_classes().iter().find(|entry| entry.inner == self.name).map_or(self.def.flags, |entry| entry.flags)
            & NOT_SUPER
    }

    pub fn inner_classes(&self) -> &[InnerClass] {
        self.inner_classes.get_or_init(|| self.read_inner_classes())
    }

    fn read_inner_classes(&self) -> Vec<InnerClass> {
        use crate::classfile::Pool;
        let pool = self.def.attributes.pool;
        let Some(mut table) = self.def.attributes.find("InnerClasses") else { return Vec::new() };
        let entries = table.list(|entry| {
            let (inner, outer) = (pool.class(entry.u16()?)?, pool.optional(entry.u16()?, Pool::class)?);
            Ok(InnerClass { inner, outer, simple_name: pool.optional(entry.u16()?, Pool::utf8)?, flags: entry.u16()? })
        });
        // Only a damaged JDK can fail here, since other classes have been validated.
        entries.unwrap_or_default()
    }
}

fn package_of(class: &str) -> &str {
    class.rsplit_once('/').map_or("", |(package, _)| package)
}

/// An entry of the `InnerClasses` attribute.
pub struct InnerClass {
    pub inner: &'static str,
    pub outer: Option<&'static str>,
    pub simple_name: Option<&'static str>,
    pub flags: u16,
}

impl fmt::Debug for Class {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.unique_name)
    }
}

impl PartialEq for Class {
    #[inline]
    fn eq(&self, other: &Class) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Field {
    pub fn member(&self) -> Member {
        Member { class: self.class.name, name: self.def.name, descriptor: self.def.descriptor }
    }
}

impl Method {
    pub fn member(&self) -> Member {
        Member { class: self.class.name, name: self.def.name, descriptor: self.def.descriptor }
    }

    /// What runs when it is called, once [`Linker::target`](super::Linker::target) has found that out.
    #[inline]
    pub fn bound_target(&self) -> Option<Target> {
        self.target.get().copied().filter(|_| !self.is_replaced())
    }

    #[inline]
    pub fn is_replaced(&self) -> bool {
        self.is_replaced.load(Ordering::Relaxed)
    }

    /// Whether its code is in the JDK or on the class path, or was made for such code.
    pub fn is_from_class_path(&self) -> bool {
        self.class.definition.is_none() && self.replaces.is_none()
    }

    /// A hash of its name, the same in every process.
    pub(super) fn key(&self) -> u64 {
        xxh3_64([self.class.unique_name, ".", self.def.name, self.def.descriptor].concat().as_bytes())
            ^ u64::from(self.def.has(flag::INJECTED)) << 63
            ^ self.replaces.map_or(0, |(_, key)| key)
    }

    /// The stub that runs in this method's place, unless the JDK's own code is asked for.
    pub fn model_stub(&self) -> Option<&'static Method> {
        let mut added = self.class.methods().iter().rev().take_while(|each| each.def.has(flag::INJECTED));
        added.find(|each| each.member() == self.member() && !self.def.has(flag::INJECTED))
    }

    /// Its index among its class's methods.
    pub fn position(&self) -> usize {
        let replaced = || self.replaces.map(|(position, _)| position);
        self.class.methods().element_offset(self).or_else(replaced).expect("a method is among its class's methods")
    }
}

impl fmt::Display for Method {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parameters: Vec<String> =
            descriptor::parameters(self.def.descriptor).map(descriptor::source_name).collect();
        write!(out, "{}.{}({})", self.class.java_name(), self.def.name, parameters.join(", "))
    }
}
