//! What class loaders find: classes and resources.

use std::borrow::Cow;

use bogorvm_base::wording::dotted;
use bogorvm_frontend::classfile::descriptor;
use bogorvm_frontend::program::{Class, LinkError, Loader, Origin};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{LIBRARY, readable, strings};
use crate::natives::{NOTHING, class_argument, mirror_word, string_argument};
use crate::vm::{Arguments, Env, Outcome, Query};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'$');

const APP_LOADER: &str = "bogorvm/runtime/AppLoader";
const PLATFORM_LOADER: &str = "bogorvm/runtime/PlatformLoader";
const ONE_JDK_LOADER: &str = "the bootstrap loader defines all of the JDK's classes";

/// The modules of the bootstrap loader. The platform loader finds the classes of the others.
const BOOT_MODULES: &str = "java.base java.datatransfer java.desktop java.instrument java.logging java.management \
    java.management.rmi java.naming java.prefs java.rmi java.security.sasl java.xml jdk.incubator.foreign \
    jdk.incubator.vector jdk.internal.vm.ci jdk.jfr jdk.management jdk.management.agent jdk.management.jfr \
    jdk.naming.rmi jdk.net jdk.nio.mapmode jdk.sctp jdk.unsupported";

pub fn find(class: &str, name: &str, descriptor: &str) -> Option<Query> {
    Some(match (class, name) {
        ("java/lang/ClassLoader", "findBootstrapClass") => |vm, it| {
            let name = string_argument(vm, it, 0)?;
            match built_in(vm, &name, Loader::BOOT)? {
                Some(class) if is_beyond_boot_loader(vm, class.name) => Ok(0),
                Some(class) => mirror_word(vm, Some(class)),
                None => Err(vm.call_stub("Loaders", "findLoaded", &[0, it.word(0)])),
            }
        },
        ("java/lang/Class", "forName0") => find_for_name,
        ("bogorvm/runtime/Loaders", "isBuiltIn") => |vm, it| {
            let name = string_argument(vm, it, 0)?;
            let found = vm.linker().class(&name.replace('.', "/"));
            Ok(u64::from(!matches!(found, Err(LinkError::MissingClass(missing)) if dotted(&missing) == name)))
        },
        ("java/lang/Class", "forName") if descriptor.ends_with("ZLjava/lang/ClassLoader;)Ljava/lang/Class;") => {
            for_name
        }
        ("java/lang/Class", "getClassLoader") => |vm, it| {
            let class = class_argument(vm, it, 0)?;
            if vm.caller().class.is_own() && class.origin == Origin::Jdk && is_beyond_boot_loader(vm, class.name) {
                vm.assume_that(ONE_JDK_LOADER);
            }
            vm.call_original(it)
        },
        ("java/lang/ClassLoader", "findLoadedClass0") => |vm, it| {
            let name = string_argument(vm, it, 1)?;
            let is_application = vm.class_of(it.object(0)).name == APP_LOADER;
            let found = if is_application { built_in(vm, &name, Loader::APPLICATION)? } else { None };
            match found.filter(|class| class.loader == Loader::APPLICATION) {
                Some(class) => mirror_word(vm, Some(class)),
                None => Err(vm.call_stub("Loaders", "findLoaded", &[it.word(0), it.word(1)])),
            }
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

/// The JDK's own code asks the bootstrap loader for any of its classes, since all of them name it as theirs.
fn for_name(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let is_for_boot_loader = vm.caller().class.is_own() && !it.object(0).is_null() && it.object(2).is_null();
    if is_for_boot_loader && is_beyond_boot_loader(vm, &vm.rust_string(it.object(0)).replace('.', "/")) {
        vm.assume_that(ONE_JDK_LOADER);
    }
    vm.call_original(it)
}

/// What the JDK and the class path hold needs no loader's code. `Loaders` looks for the rest.
fn find_for_name(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let name = string_argument(vm, it, 0)?;
    let element = name.trim_start_matches('[');
    let dimensions = name.len() - element.len();
    if name.contains('/') || dimensions > 0 && !descriptor::is_field(&name.replace('.', "/")) {
        return Err(vm.throw_new("java/lang/ClassNotFoundException", &name));
    }
    let loader = match Some(it.object(2)).filter(|loader| !loader.is_null()).map(|loader| vm.class_of(loader).name) {
        _ if dimensions > 0 && element.len() == 1 => Some(Loader::BOOT),
        None | Some(PLATFORM_LOADER) => Some(Loader::BOOT),
        Some(APP_LOADER) => Some(Loader::APPLICATION),
        Some(_) => None,
    };
    let Some(class) = loader.map(|loader| built_in(vm, &name, loader)).transpose()?.flatten() else {
        let element = vm.new_string(if dimensions > 0 { descriptor::class_name(element) } else { element });
        let loader = if loader == Some(Loader::BOOT) { 0 } else { it.word(2) };
        return Err(vm.call_stub("Loaders", "forName", &[element.word(), dimensions as u64, it.word(1), loader]));
    };
    if it.boolean(1) {
        vm.initialise(class)?;
    }
    mirror_word(vm, Some(class))
}

/// A class of the JDK's, or for the application's loader also one of the class path.
fn built_in(vm: &mut Env, name: &str, loader: Loader) -> Outcome<Option<&'static Class>> {
    let internal = name.replace('.', "/");
    let is_visible =
        |class: &&Class| class.origin == Origin::Jdk || (loader, class.loader) == (Loader::APPLICATION, loader);
    match vm.linker().class(&internal) {
        Ok(class) => Ok(Some(class).filter(is_visible).filter(|class| !class.hidden)),
        Err(LinkError::MissingClass(missing)) if loader == Loader::BOOT || internal.contains(&missing) => Ok(None),
        // The class is there but a supertype is not, which whoever probes for it by name must expect.
        Err(LinkError::MissingClass(missing)) => Err(vm.throw_new("java/lang/NoClassDefFoundError", &missing)),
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
