//! The format checks (JVMS 4.8), which an application's classes pass whole before anything of them is used.

use super::descriptor::{self, Type};
use super::{Body, ClassDef, Constant, Malformed, MemberDef, flag};

/// Checks the file that [`ClassDef::read`] has indexed.
pub fn validate(class: &ClassDef) -> Result<(), Malformed> {
    // cafebabe refuses dynamic constants as bootstrap arguments, which javac emits for some pattern switches.
    let bytes = class.attributes.pool.without_dynamic_arguments();
    cafebabe::parse_class(&bytes).map(drop).map_err(|error| Malformed::new(error.to_string()))
}

/// What cafebabe leaves out and the VM relies on. It holds for a class from printed BIR too.
pub fn check_declarations(class: &ClassDef) -> Result<(), Malformed> {
    let is_interface = class.flags & flag::INTERFACE != 0;
    match class.parent {
        None => return Err(Malformed::new("it has no superclass")),
        Some("java/lang/Object") => {}
        Some(_) if is_interface => return Err(Malformed::new("it is an interface with a superclass")),
        Some(_) => {}
    }
    for field in &class.fields {
        let fault = match field.has(flag::STATIC) {
            _ if !descriptor::is_field(field.descriptor) => "has no valid type",
            false if is_interface => "is in an interface, but is not static",
            true if field.constant_value()?.is_some_and(|it| !holds(field, it)) => "has a constant of another type",
            _ => continue,
        };
        return Err(Malformed::new(format!("field {} {fault}", field.name)));
    }
    for method in &class.methods {
        let has_code = !matches!(method.body, Body::Declared) || method.attributes.find("Code").is_some();
        let fault = match method.has(flag::ABSTRACT | flag::NATIVE) {
            // A JVM ignores an initialiser's flags.
            true if has_code && method.name != "<clinit>" => "is abstract or native, but has code",
            false if !has_code => "has no code",
            _ => continue,
        };
        return Err(Malformed::new(format!("method {} {fault}", method.name)));
    }
    Ok(())
}

fn holds(field: &MemberDef, constant: Constant) -> bool {
    match (Type::of(field.descriptor).computational(), constant) {
        (Type::Reference, Constant::Text(_)) => field.descriptor == "Ljava/lang/String;",
        (Type::Int, Constant::Int(_))
        | (Type::Long, Constant::Long(_))
        | (Type::Float, Constant::Float(_))
        | (Type::Double, Constant::Double(_)) => true,
        _ => false,
    }
}
