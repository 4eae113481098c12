//! Reflection, modules, proxies and method handles.

mod annotations;
mod definitions;
mod handles;
mod image;
mod members;
mod modules;
mod nesting;
mod proxies;
pub mod refusals;
mod serialization;

use bogorvm_base::Error;
use bogorvm_frontend::classfile::Malformed;
use bogorvm_frontend::program::Class;

use super::string_argument;
use crate::state::Ref;
use crate::vm::{Action, Env, Halt, Outcome, Query, Trap};

const CLASS: &str = "java/lang/Class";
/// The class of the natives that only reflection's stubs call.
const REFLECT: &str = "bogorvm/runtime/Reflect";

pub fn action(class: &str, name: &str, _: &str) -> Option<Action> {
    ((class, name) == (super::UNSAFE, "shouldBeInitialized0")).then_some(members::should_be_initialised)
}

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    if (class, name) == (REFLECT, "refuse") {
        return Some(|vm, it| string_argument(vm, it, 0).and_then(|reason| Err(vm.unsupported(reason))));
    }
    [
        annotations::find,
        definitions::find,
        handles::find,
        image::find,
        members::find,
        modules::find,
        nesting::find,
        proxies::find,
        serialization::find,
    ]
    .iter()
    .find_map(|find| find(class, name))
}

/// A new object of a JDK class, on which no constructor has run.
fn instance(vm: &mut Env, class: &str, fields: &[(&str, u64)]) -> Outcome<u64> {
    let class = vm.class(class)?;
    vm.new_object(class, fields).map(Ref::word)
}

/// A constant string, or null.
fn text_word(vm: &mut Env, text: Option<&str>) -> Outcome<u64> {
    text.map_or(Ok(0), |text| vm.intern_str(text).map(Ref::word))
}

fn class_of(vm: &mut Env, user: &'static Class, descriptor: &str) -> Outcome<&'static Class> {
    vm.resolve(user, |scope| scope.class_of_descriptor(descriptor))
}

/// Stops the check if an attribute of the class could not be read.
fn intact<T>(class: &Class, read: Result<T, Malformed>) -> Outcome<T> {
    read.map_err(|cause| {
        let (class, origin) = (class.java_name(), "the class path".to_owned());
        Trap::halt(Halt::Input(Error::MalformedClass { class, origin, cause: cause.to_string() }))
    })
}
