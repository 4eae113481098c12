//! What a name means to the class that uses it (JVMS 5.3).
//!
//! # Algorithm
//!
//! The JDK and the class path form one namespace that is the same in every run, and the linker answers for it alone. Any other
//! loader is Java code, and what it has found is a *binding* in the run's state. A scope reads bindings, and never makes one:
//! where one is lacking it gives [`LinkError::Unresolved`], and the VM asks the loader and then tries again. So an answer for
//! which no binding was read holds in every run, and may be cached in the code.
//!
//! Two loaders may give one name to different classes. Where a call, a field or an override crosses between them, the names in
//! its descriptor have to agree (JVMS 5.3.4), or objects would be used with another class's layout.
//!
//! # Limits
//!
//! If neither side of such a constraint has loaded the name yet, the declaring side loads it, which a JVM would put off.

use bogorvm_base::wording::dotted;

use super::load::RUNTIME_PACKAGE;
use super::verify::{Fault, fits};
use super::{Class, LinkError, Linker, Loader, Method, Origin};
use crate::classfile::descriptor::{self, Type};
use crate::classfile::{ClassDef, flag, keep};
use crate::translate::THROWABLE;

/// What a loader knows of a name in the present state. Neither part changes once it is set.
#[derive(Clone, Copy, Default)]
pub struct Binding {
    pub class: Option<&'static Class>,
    /// What a constraint has promised for it.
    pub expected: Option<&'static Class>,
}

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub linker: &'static Linker,
    pub user: &'static Class,
    pub bindings: &'a dyn Fn(Loader, &str) -> Binding,
}

impl Scope<'_> {
    /// A class or an array class, by the name that instructions use.
    pub fn class(self, name: &str) -> Result<&'static Class, LinkError> {
        if let Some(component) = name.strip_prefix('[').filter(|_| descriptor::is_field(name)) {
            return self.linker.array_of(self.class_of_descriptor(component)?);
        }
        let Some(definition) = self.user.definition else { return self.built_in(Loader::APPLICATION, name) };
        if name == definition.host().name {
            return Ok(definition.host());
        } else if let Some(made) = definition.made(name) {
            let names = made.0.parent.iter().chain(&made.0.interfaces);
            let supertypes = names.map(|name| self.class(name)).collect::<Result<Vec<_>, _>>()?;
            return self.linker.derive_made(self.user, made, &supertypes);
        }
        // No loader is asked for what only the checker's own code has named.
        let is_ours = name.starts_with(RUNTIME_PACKAGE)
            || self.linker.embedded.api_class(name).is_some()
            || self.user.def.version == 0 && name.starts_with("java/");
        match self.user.loader {
            _ if is_ours => self.linker.class(name),
            loader @ (Loader::BOOT | Loader::APPLICATION) => self.built_in(loader, name),
            loader => self.bound(loader, name),
        }
    }

    pub fn class_of_descriptor(self, descriptor: &str) -> Result<&'static Class, LinkError> {
        match Type::of(descriptor) {
            Type::Reference => self.class(descriptor::class_name(descriptor)),
            primitive => Ok(self.linker.primitive(primitive)),
        }
    }

    /// As [`Scope::class`], for an instruction that needs access to the class.
    pub fn accessible_class(self, name: &str) -> Result<&'static Class, LinkError> {
        let class = self.class(name)?;
        if self.checks_access() && !class.is_accessible_from(self.user.loader, self.user.name) {
            return Err(self.denied(class.java_name()));
        }
        Ok(class)
    }

    fn built_in(self, loader: Loader, name: &str) -> Result<&'static Class, LinkError> {
        match self.linker.class(name) {
            Ok(class) if loader == Loader::BOOT && class.loader != Loader::BOOT => self.bound(loader, name),
            Err(LinkError::MissingClass(missing)) if missing == name => self.bound(loader, name),
            found => found,
        }
    }

    fn bound(self, loader: Loader, name: &str) -> Result<&'static Class, LinkError> {
        (self.bindings)(loader, name).class.ok_or_else(|| LinkError::Unresolved(loader, name.to_owned()))
    }

    /// A class that no file holds, which sees what the user sees. It is written when it is first asked for.
    pub fn synthetic(
        self,
        name: &str,
        origin: Origin,
        write: impl FnOnce(&'static str) -> ClassDef,
    ) -> Result<&'static Class, LinkError> {
        let _entered = self.linker.enter_arena();
        let Some(definition) = self.user.definition else {
            return self.linker.synthetic(name, origin, |name| Ok(write(name)));
        };
        if definition.made(name).is_none() {
            definition.offer(write(keep(name.to_owned())), origin);
        }
        self.class(name)
    }

    /// The compiler has checked the rights of other classes, but could not know which loader this one would get.
    fn checks_access(self) -> bool {
        self.user.definition.is_some() && self.user.def.version != 0
    }

    fn denied(self, what: String) -> LinkError {
        let message = format!("class {} cannot access {what}", self.user.java_name());
        LinkError::Mismatch("java/lang/IllegalAccessError", message)
    }

    /// Checks the use of a member that another loader's class declares.
    pub(super) fn check_member(
        self,
        declarer: &'static Class,
        member: &crate::classfile::MemberDef,
    ) -> Result<(), LinkError> {
        if declarer.loader == self.user.loader || self.user.definition.or(declarer.definition).is_none() {
            return Ok(());
        }
        let is_open = member.has(flag::PUBLIC) || member.has(flag::PROTECTED) && self.user.is_subtype_of(declarer);
        if self.checks_access() && !is_open {
            return Err(self.denied(format!("{}.{}", declarer.java_name(), member.name)));
        }
        self.constrain(declarer, member.descriptor)
    }

    fn constrain(self, declarer: &'static Class, descriptor: &str) -> Result<(), LinkError> {
        let types: Vec<&str> = match descriptor.starts_with('(') {
            true => descriptor::parameters(descriptor).chain([descriptor::result(descriptor)]).collect(),
            false => vec![descriptor],
        };
        let elements = types.into_iter().map(|it| it.trim_start_matches('[')).filter(|it| it.starts_with('L'));
        for name in elements.map(descriptor::class_name).filter(|name| !name.starts_with("java/")) {
            let promised = |scope: Scope| match scope.class(name) {
                Err(LinkError::Unresolved(loader, name)) => (self.bindings)(loader, &name).expected.ok_or(Some(loader)),
                found => found.map_err(|_| None),
            };
            match [self, Scope { user: declarer, ..self }].map(promised) {
                [Ok(ours), Ok(theirs)] if ours != theirs => {
                    let (user, declarer, name) = (self.user.java_name(), declarer.java_name(), dotted(name));
                    let message = format!("loader constraint violation: {user} and {declarer} differ about {name}");
                    return Err(LinkError::Mismatch("java/lang/LinkageError", message));
                }
                [Ok(class), Err(Some(loader))] | [Err(Some(loader)), Ok(class)] => {
                    return Err(LinkError::Unconstrained(loader, class));
                }
                [Err(Some(_)), Err(Some(loader))] if declarer.definition.is_some() => {
                    return Err(LinkError::Unresolved(loader, name.to_owned()));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Links the user, which is a defined class (JVMS 5.4).
    pub fn link(self) -> Result<(), LinkError> {
        let is_virtual =
            |method: &&Method| !method.def.has(flag::STATIC | flag::PRIVATE) && method.def.name != "<init>";
        for method in self.user.methods().iter().filter(is_virtual) {
            let foreign = self.user.supertypes.iter().filter(|class| class.loader != self.user.loader);
            for overridden in foreign.filter_map(|class| class.method(method.def.name, method.def.descriptor)) {
                self.constrain(overridden.class, method.def.descriptor)?;
            }
        }
        self.user
            .methods()
            .iter()
            .filter(|_| self.user.origin == Origin::Application)
            .try_for_each(|it| self.verify(it))
    }

    /// Verifies a method whose code did not come from the class path.
    pub fn verify(self, method: &'static Method) -> Result<(), LinkError> {
        let rejected =
            |cause: &dyn std::fmt::Display| LinkError::Mismatch("java/lang/VerifyError", format!("{method}: {cause}"));
        let needs = match self.linker.needs_of(method) {
            Ok(needs) => needs,
            Err(Fault::Malformed(cause)) => return Err(rejected(&cause)),
            Err(Fault::Link(error)) => return Err(error),
        };
        for (given, wanted) in needs {
            // A handler's class is loaded now, since no loader can be asked in the middle of a throw.
            if wanted == THROWABLE {
                self.class(given)?;
            }
            if !fits(given, wanted, &|name| self.class(name))? {
                return Err(rejected(&format!("it uses {} where {} is needed", dotted(given), dotted(wanted))));
            }
        }
        Ok(())
    }
}
