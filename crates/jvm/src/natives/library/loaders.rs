//! What class loaders find: classes and resources.

use std::borrow::Cow;

use bogorvm_frontend::program::{LinkError, Origin};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{LIBRARY, readable, strings};
use crate::natives::{NOTHING, class_argument, mirror_word, string_argument};
use crate::vm::{Arguments, Env, Outcome, Query};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'$');

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    Some(match (class, name) {
        ("java/lang/ClassLoader", "findBootstrapClass") => {
            |vm, it| string_argument(vm, it, 0).and_then(|name| find_class(vm, &name, Origin::Jdk))
        }
        // No other loader can define a class.
        ("java/lang/ClassLoader", "findLoadedClass0") => |vm, it| match vm.class_of(it.object(0)).name {
            "bogorvm/runtime/AppLoader" => {
                string_argument(vm, it, 1).and_then(|name| find_class(vm, &name, Origin::Application))
            }
            _ => Ok(0),
        },
        ("jdk/internal/loader/BootLoader", "setBootLoaderUnnamedModule0") => NOTHING,
        (LIBRARY, "findResources") => find_resources,
        (LIBRARY, "readResource") => read_resource,
        (LIBRARY, "manifestAttribute") => |vm, it| {
            let (class, name) = (class_argument(vm, it, 0)?, string_argument(vm, it, 1)?);
            let value = readable(vm.linker().class_path().manifest_attribute(class.name, &name))?;
            Ok(value.map_or(0, |value| vm.new_string(&value).word()))
        },
        _ => return None,
    })
}

fn find_class(vm: &mut Env, name: &str, origin: Origin) -> Outcome<u64> {
    match vm.linker().class(&name.replace('.', "/")) {
        Ok(class) => mirror_word(vm, Some(class).filter(|class| class.origin == origin && !class.hidden)),
        Err(LinkError::MissingClass(_)) => Ok(0),
        Err(error) => Err(vm.link_failure(error)),
    }
}

fn find_resources(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let (name, linker) = (string_argument(vm, it, 0)?, vm.linker());
    let holders: Vec<String> = if it.boolean(1) {
        readable(linker.jdk.resources(&name))?.iter().map(|(module, _)| (*module).to_owned()).collect()
    } else {
        readable(linker.class_path().resources(&name))?.iter().map(|(position, _)| position.to_string()).collect()
    };
    let path = |holder| format!("/{holder}/{}", utf8_percent_encode(&name, ESCAPED));
    strings(vm, &holders.iter().map(path).collect::<Vec<_>>())
}

fn read_resource(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let (path, linker) = (string_argument(vm, it, 0)?, vm.linker());
    let path = percent_decode_str(&path).decode_utf8_lossy();
    let Some((holder, name)) = path.trim_start_matches('/').split_once('/') else { return Ok(0) };
    let bytes = match holder.parse() {
        _ if it.boolean(1) => readable(linker.jdk.resource(holder, name))?,
        Ok(position) => readable(linker.class_path().resource(position, name))?.map(Cow::Owned),
        Err(_) => None,
    };
    Ok(bytes.map_or(0, |bytes| vm.new_bytes(&bytes).word()))
}
