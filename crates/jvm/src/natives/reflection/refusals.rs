//! The parts of `java.lang.invoke` that have no model, and classes that are defined while the program runs.
//!
//! Handles here lack the lambda forms that the JDK's own code expects, so that code would fail in ways that the program
//! could catch. Only what is known to work without them may run.

use bogorvm_frontend::classfile::{Body, flag};
use bogorvm_frontend::program::Method;

use crate::vm::{Env, Query, Trap};

/// Classes of the package that run as the JDK has them.
const WHOLE: [&str; 14] = [
    "CallSite",
    "ConstantBootstraps",
    "ConstantCallSite",
    "LambdaConversionException",
    "MethodHandleStatics",
    "MethodType",
    "MutableCallSite",
    "SerializedLambda",
    "StringConcatException",
    "SwitchPoint",
    "VarHandle$AccessMode",
    "VarHandle$AccessType",
    "VolatileCallSite",
    "WrongMethodTypeException",
];

/// Classes whose public methods are patched, except for these. Their other methods are reached only through them.
const PATCHED: [(&str, &[&str]); 4] = [
    ("MethodHandle", &["asCollector", "asSpreader", "invokeWithArguments", "type", "withVarargs"]),
    ("MethodHandles", &["lookup", "privateLookupIn", "publicLookup"]),
    (
        "MethodHandles$Lookup",
        &[
            "accessClass",
            "dropLookupMode",
            "ensureInitialized",
            "findClass",
            "hasFullPrivilegeAccess",
            "hasPrivateAccess",
            "in",
            "lookupClass",
            "lookupModes",
            "previousLookupClass",
            "toString",
        ],
    ),
    ("VarHandle", &[]),
];

pub fn find(method: &Method) -> Option<Query> {
    (defines_class(method) || needs_lambda_forms(method)).then_some(|vm, it| Err(refuse(vm, it.method)))
}

pub fn refuse(vm: &mut Env, method: &Method) -> Trap {
    vm.unsupported(match method.def.name {
        _ if defines_class(method) => {
            format!("{method} defines a class at run time; all classes must come from the class path or the JDK")
        }
        "<clinit>" => format!("{} has no model", method.class.java_name()),
        _ => format!("{method} has no model"),
    })
}

fn defines_class(method: &Method) -> bool {
    matches!(method.def.name, "defineClass" | "defineClass0" | "defineHiddenClass" | "defineHiddenClassWithClassData")
        && matches!(
            method.class.name,
            "java/lang/ClassLoader" | "java/lang/invoke/MethodHandles$Lookup" | "jdk/internal/misc/Unsafe"
        )
}

fn needs_lambda_forms(method: &Method) -> bool {
    let Some(class) = method.class.name.strip_prefix("java/lang/invoke/") else { return false };
    let is_ours = method.def.has(flag::INJECTED) || !matches!(method.def.body, Body::Declared);
    let outermost = class.split('$').next().unwrap_or(class);
    if is_ours || WHOLE.contains(&class) || WHOLE.contains(&outermost) {
        return false;
    }
    let patched = PATCHED.iter().find(|(name, _)| *name == class);
    patched.is_none_or(|(_, kept)| method.def.has(flag::PUBLIC) && !kept.contains(&method.def.name))
}
