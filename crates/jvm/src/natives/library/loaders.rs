//! What class loaders find: classes and resources.

use std::borrow::Cow;

use bogorvm_frontend::program::{LinkError, Origin};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{LIBRARY, readable, strings};
use crate::natives::{NOTHING, class_argument, mirror_word, string_argument};
use crate::state::Ref;
use crate::vm::{Arguments, Env, Outcome, Query};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'$');

const APP_LOADER: &str = "bogorvm/runtime/AppLoader";

/// The modules of the bootstrap loader. The platform loader finds the classes of the others.
const BOOT_MODULES: &str = "java.base java.datatransfer java.desktop java.instrument java.logging java.management \
    java.management.rmi java.naming java.prefs java.rmi java.security.sasl java.xml jdk.incubator.foreign \
    jdk.incubator.vector jdk.internal.vm.ci jdk.jfr jdk.management jdk.management.agent jdk.management.jfr \
    jdk.naming.rmi jdk.net jdk.nio.mapmode jdk.sctp jdk.unsupported";

pub fn find(class: &str, name: &str, descriptor: &str) -> Option<Query> {
    Some(match (class, name) {
        ("java/lang/ClassLoader", "findBootstrapClass") => |vm, it| {
            let name = string_argument(vm, it, 0)?;
            if is_beyond_boot_loader(vm, &name.replace('.', "/")) { Ok(0) } else { find_class(vm, &name, Origin::Jdk) }
        },
        ("java/lang/Class", "forName") if descriptor.ends_with("ZLjava/lang/ClassLoader;)Ljava/lang/Class;") => {
            for_name
        }
        ("java/lang/Class", "getClassLoader") => |vm, it| {
            let class = class_argument(vm, it, 0)?;
            if vm.caller().class.is_own() && class.origin == Origin::Jdk && is_beyond_boot_loader(vm, class.name) {
                vm.assume_that("the bootstrap loader defines all of the JDK's classes");
            }
            vm.call_original(it)
        },
        // No other loader can define a class.
        ("java/lang/ClassLoader", "findLoadedClass0") => |vm, it| match vm.class_of(it.object(0)).name {
            APP_LOADER => string_argument(vm, it, 1).and_then(|name| find_class(vm, &name, Origin::Application)),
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

/// Whether a JVM would give this class of the JDK to another loader.
fn is_beyond_boot_loader(vm: &Env, class: &str) -> bool {
    vm.linker().jdk.module_of(class).is_some_and(|module| !BOOT_MODULES.split(' ').any(|each| each == module))
}

/// `Class.forName` looks in the one namespace, whichever loader the application names.
fn for_name(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    if vm.caller().class.is_own() && !it.object(0).is_null() {
        let name = vm.rust_string(it.object(0)).replace('.', "/");
        let could_differ = match it.object(2) {
            Ref::NULL => is_beyond_boot_loader(vm, &name),
            loader => vm.class_of(loader).name != APP_LOADER,
        };
        if could_differ {
            vm.assume_that("Class.forName finds classes without asking the loader that it is given");
        }
    }
    vm.call_original(it)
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
