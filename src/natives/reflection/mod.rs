//! Reflection, modules, proxies and method handles.

mod annotations;
mod handles;
mod members;
mod modules;
mod nesting;
mod proxies;
pub mod refusals;
mod serialization;

use super::string_argument;
use crate::classfile::Malformed;
use crate::error::Error;
use crate::program::Class;
use crate::state::Ref;
use crate::vm::{Halt, Native, Outcome, Vm};

const CLASS: &str = "java/lang/Class";
/// The class of the natives that only reflection's stubs call.
const REFLECT: &str = "bogorvm/runtime/Reflect";

pub fn find(class: &str, name: &str, _: &str) -> Option<Native> {
    if (class, name) == (REFLECT, "refuse") {
        return Some(|vm, it| string_argument(vm, it, 0).and_then(|reason| Err(vm.unsupported(reason))));
    }
    [annotations::find, handles::find, members::find, modules::find, nesting::find, proxies::find, serialization::find]
        .iter()
        .find_map(|find| find(class, name))
}

/// A new object of a JDK class, on which no constructor has run.
fn instance(vm: &mut Vm, class: &str, fields: &[(&str, u64)]) -> Outcome<u64> {
    let class = vm.class(class)?;
    vm.initialise(class)?;
    let object = vm.state.heap.allocate(class, 0);
    vm.fill(object, fields);
    Ok(object.word())
}

/// A constant string, or null.
fn text_word(vm: &mut Vm, text: Option<&str>) -> Outcome<u64> {
    text.map_or(Ok(0), |text| vm.intern_str(text).map(Ref::word))
}

fn class_of(vm: &mut Vm, descriptor: &str) -> Outcome<&'static Class> {
    vm.linker.class_of_descriptor(descriptor).map_err(|error| vm.link_failure(error))
}

/// Stops the check if an attribute of the class could not be read.
fn intact<T>(vm: &mut Vm, class: &Class, read: Result<T, Malformed>) -> Outcome<T> {
    read.map_err(|cause| {
        let (class, origin) = (class.java_name(), "the class path".to_owned());
        vm.stop(Halt::Input(Error::MalformedClass { class, origin, cause: cause.to_string() }))
    })
}
