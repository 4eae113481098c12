//! The class library's dealings with the world outside the heap: modelled where that is possible, else refused.

mod assumptions;
mod buffers;
mod caches;
mod files;
mod loaders;
mod management;
mod native_libraries;
mod random;
mod references;
mod refusals;

use bogorvm_base::ClassPathError;

use crate::state::Ref;
use crate::vm::{Action, Halt, Objects, Outcome, Query, Trap};

/// The class of the natives that only the library's stubs call.
const LIBRARY: &str = "bogorvm/runtime/Library";

pub fn action(class: &str, name: &str, descriptor: &str) -> Option<Action> {
    [buffers::action, management::action, random::action, references::action]
        .iter()
        .find_map(|find| find(class, name, descriptor))
}

pub fn find(class: &str, name: &str, descriptor: &str) -> Option<Query> {
    let areas = [
        assumptions::find,
        buffers::find,
        caches::find,
        files::find,
        loaders::find,
        management::find,
        native_libraries::find,
        random::find,
        references::find,
        refusals::find,
    ];
    areas.iter().find_map(|find| find(class, name, descriptor))
}

/// A jar or JDK that cannot be read is the input's fault, not something for the program to catch.
fn readable<T>(result: Result<T, ClassPathError>) -> Outcome<T> {
    result.map_err(|error| Trap::halt(Halt::Input(error.into())))
}

/// A new `String[]`.
fn strings(vm: &mut Objects, texts: &[String]) -> Outcome<u64> {
    let strings: Vec<u64> = texts.iter().map(|text| vm.new_string(text).word()).collect();
    vm.array_from("[Ljava/lang/String;", &strings).map(Ref::word)
}

/// Runs a method of a JDK class in place of the native.
fn delegate(vm: &mut Objects, class: &str, name: &str, descriptor: &str, arguments: &[u64]) -> Outcome<u64> {
    Err(match vm.class(class)?.method(name, descriptor) {
        Some(method) => vm.call(method, arguments),
        None => vm.unsupported(format!("this JDK does not fit the checker's models: {class} lacks {name}{descriptor}")),
    })
}
