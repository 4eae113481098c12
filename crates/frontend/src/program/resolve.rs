//! From symbolic references to members (JVMS 5.4.3), and from a receiver's class to the method it runs (5.4.6).
//!
//! Access rights are checked only between loaders: the compiler has checked the rest, and stubs rely on reaching private members.

use bogorvm_base::wording::dotted;

use super::{Class, Field, LinkError, Method, Scope};
use crate::bir::Dispatch;
use crate::classfile::{Member, flag};

const INCOMPATIBLE: &str = "java/lang/IncompatibleClassChangeError";

impl Scope<'_> {
    pub fn field(self, member: Member, is_static: bool) -> Result<&'static Field, LinkError> {
        let field = self.accessible_class(member.class)?.resolve_field(member.name, member.descriptor);
        match field {
            Some(field) if field.def.has(flag::STATIC) == is_static => {
                self.check_member(field.class, field.def).map(|()| field)
            }
            Some(_) => Err(LinkError::Mismatch(INCOMPATIBLE, changed_staticness(member))),
            None => Err(LinkError::Mismatch("java/lang/NoSuchFieldError", qualified(member))),
        }
    }

    /// The method that a call names. For a `super` call, the one that it runs.
    pub fn method(self, member: Member, dispatch: Dispatch) -> Result<&'static Method, LinkError> {
        let caller = self.user;
        let mut class = self.accessible_class(member.class)?;
        if dispatch == Dispatch::Special
            && member.name != "<init>"
            && !class.is_interface()
            && caller.supertypes.contains(&class)
        {
            class = caller.parent.unwrap_or(class);
        }
        match class.resolve_method(member.name, member.descriptor) {
            Some(method) if method.def.has(flag::STATIC) == (dispatch == Dispatch::Static) => {
                // An array's `clone` is public, although `Object` declares it.
                if class.component().is_none() {
                    self.check_member(method.class, method.def)?;
                }
                Ok(method)
            }
            Some(_) => Err(LinkError::Mismatch(INCOMPATIBLE, changed_staticness(member))),
            None => Err(LinkError::Mismatch("java/lang/NoSuchMethodError", qualified(member) + member.descriptor)),
        }
    }
}

fn qualified(member: Member) -> String {
    format!("{}.{}", dotted(member.class), member.name)
}

fn changed_staticness(member: Member) -> String {
    format!("{} is used both as a static and as an instance member", qualified(member))
}

impl Class {
    pub fn resolve_field(&'static self, name: &str, descriptor: &str) -> Option<&'static Field> {
        let own = self.fields().iter().find(|field| field.def.name == name && field.def.descriptor == descriptor);
        own.or_else(|| self.interfaces.iter().chain(&self.parent).find_map(|each| each.resolve_field(name, descriptor)))
    }

    pub fn resolve_method(&'static self, name: &str, descriptor: &str) -> Option<&'static Method> {
        if name == "<init>" {
            return self.method(name, descriptor);
        }
        self.signature_polymorphic(name)
            .or_else(|| self.ancestry().find_map(|class| class.method(name, descriptor)))
            .or_else(|| {
                let candidates = self.maximally_specific(name, descriptor);
                candidates.iter().find(|each| !each.def.has(flag::ABSTRACT)).or(candidates.first()).copied()
            })
    }

    /// JVMS 2.9.3: these take any descriptor.
    fn signature_polymorphic(&'static self, name: &str) -> Option<&'static Method> {
        let polymorphic =
            |method: &&Method| method.def.name == name && method.def.has(flag::NATIVE) && method.def.has(flag::VARARGS);
        matches!(self.name, "java/lang/invoke/VarHandle" | "java/lang/invoke/MethodHandle")
            .then(|| self.methods().iter().find(polymorphic))
            .flatten()
    }

    fn maximally_specific(&'static self, name: &str, descriptor: &str) -> Vec<&'static Method> {
        let interfaces = self.supertypes.iter().filter(|each| each.is_interface());
        let declared: Vec<_> = interfaces
            .filter_map(|each| each.method(name, descriptor))
            .filter(|method| !method.def.has(flag::PRIVATE | flag::STATIC))
            .collect();
        let overridden = |method: &Method| declared.iter().any(|other| other.class.supertypes.contains(&method.class));
        declared.iter().copied().filter(|method| !overridden(method)).collect()
    }

    /// This class's row in the virtual table of `named`.
    pub fn select(&'static self, named: &'static Method) -> Result<&'static Method, LinkError> {
        let (name, descriptor) = (named.def.name, named.def.descriptor);
        if !self.is_subtype_of(named.class) {
            let message = format!("class {} does not implement {}", self.java_name(), named.class.java_name());
            return Err(LinkError::Mismatch(INCOMPATIBLE, message));
        } else if named.is_bound_statically() {
            return Ok(named);
        }
        let mut declared = self.ancestry().filter_map(|class| class.method(name, descriptor));
        if let Some(found) = declared.find(|method| method.overrides(named)) {
            return Ok(found);
        }
        let mut defaults = self.maximally_specific(name, descriptor);
        defaults.retain(|method| !method.def.has(flag::ABSTRACT));
        match defaults[..] {
            [only] => Ok(only),
            [] => Err(LinkError::Mismatch("java/lang/AbstractMethodError", named.to_string())),
            [first, second, ..] => {
                Err(LinkError::Mismatch(INCOMPATIBLE, format!("conflicting default methods {first} and {second}")))
            }
        }
    }
}

impl Method {
    /// No subclass can override it.
    pub fn is_bound_statically(&self) -> bool {
        self.def.has(flag::PRIVATE | flag::FINAL | flag::STATIC)
            || self.class.def.flags & flag::FINAL != 0
            || self.def.name == "<init>"
    }

    /// JVMS 5.4.5, for two methods of the same name and descriptor.
    fn overrides(&'static self, other: &'static Method) -> bool {
        let between = || self.class.ancestry().skip(1).take_while(|class| *class != other.class);
        !self.def.has(flag::PRIVATE | flag::STATIC)
            && (other.def.has(flag::PUBLIC | flag::PROTECTED)
                || other.class.is_in_package_of(self.class.loader, self.class.name)
                || between()
                    .filter_map(|class| class.method(self.def.name, self.def.descriptor))
                    .any(|middle| self.overrides(middle) && middle.overrides(other)))
    }
}
