//! The parts of `java.lang.invoke` that have no model.
//!
//! Handles here lack the lambda forms that the JDK's own code expects, so that code would fail in ways that the program
//! could catch. Only what is known to work without them may run.

use bogorvm_frontend::classfile::{Body, flag};
use bogorvm_frontend::program::Method;

use crate::vm::{Env, Query, Trap};

/// Classes of the package that run as the JDK has them.
const WHOLE: [&str; 15] = [
    "CallSite",
    "ConstantBootstraps",
    "ConstantCallSite",
    "MethodHandles$Lookup$ClassOption",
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
    needs_lambda_forms(method).then_some(|vm, it| Err(refuse(vm, it.method)))
}

pub fn refuse(vm: &mut Env, method: &Method) -> Trap {
    vm.unsupported(match method.def.name {
        "<clinit>" => format!("{} has no model", method.class.java_name()),
        _ => format!("{method} has no model"),
    })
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
