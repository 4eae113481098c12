//! The JDK's modules, read from their `module-info` classes. The module system itself never starts.

use bogorvm_base::wording::dotted;
use bogorvm_frontend::classfile::{ClassDef, Malformed, Pool, Reader};
use bogorvm_frontend::program::{Class, LinkError, Origin};

use super::{REFLECT, intact};
use crate::natives::{NOTHING, class_argument, string_argument};
use crate::state::Ref;
use crate::vm::{Arguments, Env, Outcome, Query};

const MODULE: &str = "java/lang/Module";
const MODULES: &str = "bogorvm/runtime/Modules";
const ALL_UNNAMED: &str = "ALL-UNNAMED";
const BASE: &str = "java.base";
/// The dynamic module of the proxies for public interfaces.
const OF_PROXIES: &str = "jdk.proxy1";
const REQUIRES_TRANSITIVE: u16 = 0x20;

pub fn find(class: &str, name: &str) -> Option<Query> {
    Some(match (class, name) {
        (REFLECT, "jdkModule") => jdk_module,
        (REFLECT, "exports") => exports,
        (REFLECT, "reads") => |vm, it| {
            let (module, other) = (string_argument(vm, it, 0)?, string_argument(vm, it, 1)?);
            Ok(u64::from(module == other || requires(vm, &module, &other, 0)?))
        },
        (REFLECT, "uses") => |vm, it| {
            let (module, service) = (string_argument(vm, it, 0)?, class_argument(vm, it, 1)?);
            Ok(u64::from(Declaration::of(vm, &module)?.uses.contains(&service.name)))
        },
        ("bogorvm/runtime/Library", "jdkProviders") => providers,
        (REFLECT, "moduleInfo") => |vm, it| {
            let module = string_argument(vm, it, 0)?;
            let bytes = module_info(vm, &module).map_err(|error| vm.link_failure(error))?;
            Ok(vm.new_bytes(&bytes).word())
        },
        (MODULES, "named") => |vm, it| string_argument(vm, it, 0).and_then(|name| module_named(vm, &name)),
        (MODULES, "isGrantedAtLaunch") => is_granted_at_launch,
        // Linking checks no readability, so there is nothing to tell the VM.
        (MODULE, "addReads0") => NOTHING,
        _ => return None,
    })
}

fn jdk_module(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let class = std::iter::successors(Some(class_argument(vm, it, 0)?), |class| class.component()).last();
    // A class that the checker made goes with the one that it was made for, and stubs with java.base.
    let maker = class.and_then(|class| class.name.split("$$").next());
    let name = match class {
        Some(class) if class.hidden && class.package() == "jdk/proxy1" => OF_PROXIES.to_owned(),
        _ => maker.and_then(|name| vm.linker().jdk.module_of(name)).unwrap_or_else(|| BASE.to_owned()),
    };
    module_named(vm, &name)
}

fn module_named(vm: &mut Env, name: &str) -> Outcome<u64> {
    let (module, text) = (vm.class(MODULE)?, vm.intern_str(name)?);
    vm.named_object(module, name, |_| Ok(vec![("name", text.word()), ("enableNativeAccess", 1)])).map(Ref::word)
}

fn exports(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let (module, package) = (string_argument(vm, it, 0)?, string_argument(vm, it, 1)?.replace('.', "/"));
    let other = (it.word(2) != 0).then(|| vm.rust_string(it.object(2)));
    let declaration = Declaration::of(vm, &module)?;
    if other.as_ref() == Some(&module) {
        return Ok(u64::from(declaration.packages.contains(&package.as_str())));
    }
    let exports = if it.boolean(3) { &[][..] } else { &declaration.exports };
    let grants = |(granted, friends): &Grant| {
        *granted == package && (friends.is_empty() || other.as_deref().is_some_and(|other| friends.contains(&other)))
    };
    Ok(u64::from(declaration.opens.iter().chain(exports).any(grants)))
}

/// Whether `--add-opens`, `--add-exports` or the main jar's manifest gives a package to another module.
fn is_granted_at_launch(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let (module, package) = (string_argument(vm, it, 0)?, string_argument(vm, it, 1)?);
    let other = if it.word(2) == 0 { ALL_UNNAMED.to_owned() } else { vm.rust_string(it.object(2)) };
    let source = format!("{module}/{package}");
    let ways = [("jdk.module.addopens.", "Add-Opens"), ("jdk.module.addexports.", "Add-Exports")];
    let mut is_granted = false;
    // What is open is exported too.
    for (prefix, attribute) in ways.into_iter().take(if it.boolean(3) { 1 } else { 2 }) {
        let given = vm.settings().properties.iter().filter(|(name, _)| name.starts_with(prefix));
        let mut grants = given.filter_map(|(_, value)| value.split_once('='));
        is_granted |= grants.any(|(from, to)| from == source && to.split(',').any(|each| each == other));
        is_granted |= other == ALL_UNNAMED && main_attribute(vm, attribute)?.split_whitespace().any(|it| it == source);
    }
    // As with `java`, a package that the module lacks is passed over.
    Ok(u64::from(is_granted && Declaration::of(vm, &module)?.packages.contains(&package.replace('.', "/").as_str())))
}

/// An attribute of the manifest beside the main class, or nothing. A permanent object keeps it, as reading it is slow.
fn main_attribute(vm: &mut Env, name: &str) -> Outcome<String> {
    let class = vm.class("bogorvm/runtime/Modules$Attribute")?;
    let holder = vm.named_object(class, name, |vm| {
        let value = vm.linker().class_path().manifest_attribute(vm.settings().main_class.name, name);
        let value = value.map_err(|error| vm.link_failure(error.into()))?.unwrap_or_default();
        Ok(vec![("value", vm.intern_str(&value)?.word())])
    })?;
    let [value] = vm.stub_fields(holder);
    Ok(vm.rust_string(Ref::of(value)))
}

/// The names of the classes that the JDK provides for a service.
fn providers(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let (service, linker, mut names) = (class_argument(vm, it, 0)?, vm.linker(), Vec::new());
    if service.origin == Origin::Jdk {
        for module in linker.jdk.modules().map_err(|error| vm.link_failure(error.into()))? {
            let provides = Declaration::of(vm, module)?.provides.into_iter();
            let classes = provides.filter(|(provided, _)| *provided == service.name).flat_map(|(_, classes)| classes);
            names.extend(classes.map(|name| vm.new_string(&dotted(name)).word()));
        }
    }
    vm.array_from("[Ljava/lang/String;", &names).map(Ref::word)
}

/// Whether a chain of `requires` leads to the other module. The first link must have `flags`.
fn requires(vm: &mut Env, module: &str, other: &str, flags: u16) -> Outcome<bool> {
    for (required, given) in Declaration::of(vm, module)?.requires {
        if given & flags == flags && (required == other || requires(vm, required, other, REQUIRES_TRANSITIVE)?) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn module_info(vm: &Env, module: &str) -> Result<Vec<u8>, LinkError> {
    let bytes = vm.linker().jdk.module_info(module)?;
    bytes.map(Vec::from).ok_or_else(|| LinkError::MissingClass(format!("{module}/module-info")))
}

/// A package, and the modules that may use it. None stands for all.
type Grant = (&'static str, Vec<&'static str>);

/// JVMS 4.7.25 and 4.7.26.
struct Declaration {
    requires: Vec<(&'static str, u16)>,
    exports: Vec<Grant>,
    opens: Vec<Grant>,
    uses: Vec<&'static str>,
    provides: Vec<(&'static str, Vec<&'static str>)>,
    packages: Vec<&'static str>,
}

impl Declaration {
    fn of(vm: &mut Env, module: &str) -> Outcome<Declaration> {
        if module == OF_PROXIES {
            return Err(vm.unsupported("what the module of a proxy class reads or uses has no model"));
        }
        // The linker keeps the file, under a name that no class can have.
        let holder = vm.linker().synthetic(&format!("{module}.module-info"), Origin::Jdk, |name| {
            let def = ClassDef::read(bogorvm_frontend::arena::keep(module_info(vm, module)?));
            let def = def.map_err(|cause| LinkError::Mismatch("java/lang/ClassFormatError", cause.to_string()))?;
            Ok(ClassDef { name, ..def })
        });
        let holder = holder.map_err(|error| vm.link_failure(error))?;
        intact(holder, Declaration::read(holder))
    }

    fn read(holder: &Class) -> Result<Declaration, Malformed> {
        let attributes = holder.def.attributes;
        let name = |entry: &mut Reader| Pool::name(attributes.pool, entry.u16()?);
        let flagged = |entry: &mut Reader| Ok((name(entry)?, entry.u16()?));
        let grant = |entry: &mut Reader| Ok((flagged(entry)?.0, entry.list(name)?));
        let mut table = attributes.find("Module").ok_or_else(|| Malformed::new("it declares no module"))?;
        // The module's own name, flags and version.
        table.take(6)?;
        let requires = table.list(|entry| flagged(entry).and_then(|required| entry.u16().map(|_version| required)))?;
        let (exports, opens, uses) = (table.list(grant)?, table.list(grant)?, table.list(name)?);
        let provides = table.list(|entry| Ok((name(entry)?, entry.list(name)?)))?;
        let mut packages = attributes.find("ModulePackages").map_or(Ok(Vec::new()), |mut list| list.list(name))?;
        packages.extend(exports.iter().chain(&opens).map(|(package, _)| *package));
        Ok(Declaration { requires, exports, opens, uses, provides, packages })
    }
}
