//! The JDK's module image, as the `jrt:` file system shows it.

use std::collections::BTreeSet;

use bogorvm_base::ClassPathError;

use crate::natives::string_argument;
use crate::state::Ref;
use crate::vm::{Arguments, Env, Halt, Outcome, Query, Trap};

pub fn find(class: &str, name: &str) -> Option<Query> {
    Some(match (class, name) {
        ("bogorvm/runtime/ModuleImage", "namesIn") => names_in,
        ("bogorvm/runtime/ModuleImage", "read") => |vm, it| {
            let path = string_argument(vm, it, 0)?;
            let Some((module, name)) = path.split_once('/') else { return Ok(0) };
            let bytes = vm.linker().jdk.resource(module, name).map_err(unreadable)?;
            Ok(bytes.map_or(0, |bytes| vm.new_bytes(&bytes).word()))
        },
        _ => return None,
    })
}

fn unreadable(error: ClassPathError) -> Trap {
    Trap::halt(Halt::Input(error.into()))
}

fn names_in(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let (folder, jdk) = (string_argument(vm, it, 0)?, &vm.linker().jdk);
    let (paths, prefix) = match folder.split_once('/') {
        Some((module, prefix)) => (jdk.paths(module), prefix),
        None => (jdk.modules(), ""),
    };
    let paths = paths.map_err(unreadable)?;
    let names: BTreeSet<&str> = paths.iter().filter_map(|path| path.strip_prefix(prefix)?.split('/').next()).collect();
    let names: Vec<u64> = names.into_iter().map(|name| vm.new_string(name).word()).collect();
    vm.array_from("[Ljava/lang/String;", &names).map(Ref::word)
}
