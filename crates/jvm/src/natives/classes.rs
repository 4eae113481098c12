//! `Class`: names, the hierarchy, loading and initialisation.

use bogorvm_base::wording::dotted;
use bogorvm_frontend::classfile::descriptor::PRIMITIVES;
use bogorvm_frontend::program::{Class, Loader, Origin, Shape};

use super::reflection::refusals;
use super::{NOTHING, VM, class_argument, mirror_word, string_argument, void};
use crate::state::Ref;
use crate::vm::{Action, Arguments, Env, Objects, Outcome, Query};

const CLASS: &str = "java/lang/Class";

pub fn find(class: &str, name: &str, descriptor: &str) -> Option<Query> {
    /// A native that answers a question about its first argument.
    macro_rules! ask {
        ($class:ident => $answer:expr) => {
            |vm, it| class_argument(vm, it, 0).map(|$class| u64::from($answer))
        };
    }
    /// The same, with a constant string: the JDK's versions cache theirs in the mirror, which would change the state.
    macro_rules! name {
        ($class:ident => $answer:expr) => {
            |vm, it| class_argument(vm, it, 0).and_then(|$class| vm.intern_str(&$answer)).map(Ref::word)
        };
    }
    Some(match (class, name) {
        (CLASS, "getName") => name!(class => class.java_name()),
        (CLASS, "getSimpleName") | (VM, "simpleName") => name!(class => simple_name(class)),
        (CLASS, "getPackageName") => name!(class => package_name(class)),
        (CLASS, "isInterface") => ask!(class => class.is_interface()),
        (CLASS, "isArray") => ask!(class => class.component().is_some()),
        (CLASS, "isPrimitive") => ask!(class => matches!(class.shape, Shape::Primitive(_))),
        (CLASS, "isHidden") => {
            ask!(class => class.hidden && (class.def.version == 0 || class.definition.is_some()) && !class.extends("java/lang/reflect/Proxy"))
        }
        (CLASS, "isRecord0") => ask!(class => class.def.attributes.find("Record").is_some()),
        (CLASS, "getModifiers") if descriptor == "()I" => ask!(class => class.modifiers()),
        (CLASS, "desiredAssertionStatus") => |vm, it| match class_argument(vm, it, 0)?.loader {
            Loader::BOOT => Ok(0),
            _ if vm.sets_assertion_status() => vm.call_original(it),
            _ => Ok(1),
        },
        (CLASS, "desiredAssertionStatus0") | (VM, "isApplicationClass") => {
            ask!(class => class.origin == Origin::Application)
        }
        (CLASS, "isInstance") => {
            |vm, it| class_argument(vm, it, 0).map(|class| u64::from(vm.is_instance(it.object(1), class)))
        }
        (CLASS, "isAssignableFrom") => {
            |vm, it| Ok(u64::from(class_argument(vm, it, 1)?.is_subtype_of(class_argument(vm, it, 0)?)))
        }
        (CLASS, "getSuperclass") => |vm, it| {
            class_argument(vm, it, 0).and_then(|class| mirror_word(vm, class.parent.filter(|_| !class.is_interface())))
        },
        (CLASS, "getPermittedSubclasses0") => |vm, it| listed_classes(vm, it, "PermittedSubclasses"),
        (CLASS, "getClassFileVersion0") => ask!(class => class.def.version),
        (CLASS, "getClassAccessFlagsRaw0") => ask!(class => class.def.flags),
        (CLASS, "getInterfaces0") => {
            |vm, it| class_argument(vm, it, 0).and_then(|class| mirrors(vm, &class.interfaces))
        }
        (CLASS, "getPrimitiveClass") => |vm, it| {
            let keyword = string_argument(vm, it, 0)?;
            let class = PRIMITIVES.iter().find(|entry| entry.2 == keyword).map(|entry| vm.linker().primitive(entry.0));
            mirror_word(vm, class)
        },
        ("jdk/internal/misc/PreviewFeatures", "isPreviewEnabled") => NOTHING,
        (CLASS, "getProtectionDomain0" | "getSigners") => NOTHING,
        ("jdk/internal/reflect/Reflection", "getCallerClass") => caller_class,
        ("jdk/internal/reflect/Reflection", "getClassAccessFlags") => ask!(class => class.def.flags),

        (VM, "initialise") => |vm, it| class_argument(vm, it, 0).and_then(|class| void(vm.initialise(class))),
        ("jdk/internal/misc/Unsafe", "ensureClassInitialized0") => {
            |vm, it| class_argument(vm, it, 1).and_then(|class| void(vm.initialise(class)))
        }
        (VM, "enumValues") => enum_values,
        (VM, "prerequisites") => {
            |vm, it| class_argument(vm, it, 0).and_then(|class| mirrors(vm, &class.prerequisites()))
        }
        (VM, "runInitialiser") => |vm, it| match class_argument(vm, it, 0).map(|class| vm.initialiser_of(class))? {
            Some(initialiser) if refusals::find(initialiser).is_some() => Err(refusals::refuse(vm, initialiser)),
            Some(initialiser) => Err(vm.call(initialiser, &[])),
            None => Ok(0),
        },
        _ => return None,
    })
}

pub fn action(class: &str, name: &str, _: &str) -> Option<Action> {
    Some(match (class, name) {
        (VM, "finishInitialising") => |mut vm, it| {
            class_argument(&mut vm, it, 0).and_then(|class| void(vm.finish_initialising(class, it.boolean(1))))
        },
        _ => return None,
    })
}

fn simple_name(class: &Class) -> String {
    match class.component() {
        Some(component) => simple_name(component) + "[]",
        None if class.inner_classes().iter().any(|entry| entry.inner == class.name && entry.simple_name.is_none()) => {
            String::new()
        }
        None => class.simple_name(),
    }
}

fn package_name(class: &Class) -> String {
    match class.shape {
        Shape::Array { component, .. } => package_name(component),
        Shape::Primitive(_) => "java.lang".to_owned(),
        Shape::Instance => dotted(class.package()),
    }
}

/// A new `Class[]`.
pub fn mirrors(vm: &mut Objects, classes: &[&'static Class]) -> Outcome<u64> {
    let mirrors = classes.iter().map(|class| mirror_word(vm, Some(class))).collect::<Outcome<Vec<_>>>()?;
    vm.array_from("[Ljava/lang/Class;", &mirrors).map(Ref::word)
}

/// The classes that an attribute lists and that can be loaded; null without the attribute.
fn listed_classes(vm: &mut Env, it: &Arguments, attribute: &str) -> Outcome<u64> {
    let class = class_argument(vm, it, 0)?;
    let attributes = class.def.attributes;
    let Some(Ok(names)) =
        attributes.find(attribute).map(|mut list| list.list(|entry| attributes.pool.class(entry.u16()?)))
    else {
        return Ok(0);
    };
    let classes = names.into_iter().filter_map(|name| vm.resolve_if_present(class, name).transpose());
    let classes = classes.collect::<Outcome<Vec<_>>>()?;
    mirrors(vm, &classes)
}

fn enum_values(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let class = class_argument(vm, it, 0)?;
    let Some(values) = class.method("values", &format!("()[{}", class.descriptor())) else { return Ok(0) };
    vm.initialise(class)?;
    Err(vm.call(values, &[]))
}

/// The class that called the method that asks, not counting reflection's own frames.
fn caller_class(vm: &mut Env, _: &Arguments) -> Outcome<u64> {
    let is_plumbing = |class: &Class| {
        class.hidden && class.origin == Origin::Jdk && class.name.starts_with("bogorvm/")
            || matches!(class.name, "java/lang/reflect/Method" | "java/lang/invoke/MethodHandle")
            || class.hidden && class.name.contains("$$Site$")
            || class.name.starts_with("jdk/internal/reflect/")
    };
    let caller = vm.callers().skip(1).find(|class| !is_plumbing(class));
    mirror_word(vm, caller)
}
