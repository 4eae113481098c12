//! The classes of dynamic proxies, and the methods that they stand in for.

use bogorvm_frontend::classfile::{descriptor, flag, keep};
use bogorvm_frontend::program::{Class, Loader, Method, Origin};
use bogorvm_frontend::translate::assemble::OBJECT;
use bogorvm_frontend::translate::proxy;
use xxhash_rust::xxh3::xxh3_64;

use super::members::executable;
use super::{REFLECT, class_of};
use crate::natives::{class_argument, mirror_word};
use crate::state::Ref;
use crate::vm::{Arguments, Env, Outcome, Query};

pub fn find(class: &str, name: &str) -> Option<Query> {
    Some(match (class, name) {
        (REFLECT, "proxyClass") => proxy_class,
        (REFLECT, "isProxyClass") => {
            |vm, it| class_argument(vm, it, 0).map(|class| u64::from(class.hidden && class.extends(proxy::PARENT)))
        }
        (REFLECT, "proxiedMethods") => |vm, it| {
            let methods = class_argument(vm, it, 0).and_then(|class| proxied(vm, &class.interfaces))?;
            let objects = methods.into_iter().map(|method| executable(vm, method)).collect::<Outcome<Vec<_>>>()?;
            vm.array_from("[Ljava/lang/reflect/Method;", &objects).map(Ref::word)
        },
        _ => return None,
    })
}

fn proxy_class(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let interfaces: Vec<_> = vm.elements(it.object(0)).into_iter().filter_map(|it| vm.mirrored(Ref::of(it))).collect();
    let names: Vec<_> = interfaces.iter().map(|class| class.name).collect();
    let loader = Loader(it.int(1) as u32);
    let origin = if loader == Loader::BOOT { Origin::Jdk } else { Origin::Application };
    let closed = interfaces.iter().find(|class| class.modifiers() & flag::PUBLIC == 0);
    // A JVM numbers proxies as it makes them, which would depend on the schedule.
    let number = xxh3_64(format!("{origin:?}{names:?}").as_bytes());
    let name = format!("{}/$Proxy{number}", closed.map_or("jdk/proxy1", |class| class.package()));
    let methods = proxied(vm, &interfaces)?;
    check_results(vm, &methods)?;
    let members: Vec<_> = methods.iter().map(|method| method.member()).collect();
    let (name, write) = (name.trim_start_matches('/'), |name| proxy::class(name, names, &members, closed.is_none()));
    let is_built_in = [Loader::BOOT, Loader::APPLICATION].contains(&loader);
    let made = if is_built_in && interfaces.iter().all(|class| class.definition.is_none()) {
        vm.linker().synthetic(name, origin, |name| Ok(write(name)))
    } else {
        let supertypes = [&[vm.class(proxy::PARENT)?], &interfaces[..]].concat();
        vm.linker().derive((name, number), loader, &supertypes, None, || write(keep(name.to_owned())))
    };
    let class = made.map_err(|error| vm.link_failure(error))?;
    mirror_word(vm, Some(class))
}

/// `Object`'s three methods, then each interface's own and inherited ones.
fn proxied(vm: &mut Env, interfaces: &[&'static Class]) -> Outcome<Vec<&'static Method>> {
    let of_object = vm.class(OBJECT)?.methods().iter();
    let mut methods: Vec<_> =
        of_object.filter(|it| matches!(it.def.name, "hashCode" | "equals" | "toString")).collect();
    for interface in interfaces {
        let family: Vec<_> =
            [interface].into_iter().chain(&interface.supertypes).filter(|it| it.is_interface()).collect();
        let is_overridden = |method: &Method| {
            let mut below = family.iter().filter(|class| class.supertypes.contains(&method.class));
            below.any(|class| class.method(method.def.name, method.def.descriptor).is_some())
        };
        let declared = family.iter().flat_map(|class| class.methods());
        methods
            .extend(declared.filter(|it| it.def.has(flag::PUBLIC) && !it.def.has(flag::STATIC) && !is_overridden(it)));
    }
    Ok(methods)
}

/// Among methods that differ only in their results, one result must serve for all.
fn check_results(vm: &mut Env, methods: &[&'static Method]) -> Outcome {
    let parameters = |method: &'static Method| descriptor::parameters(method.def.descriptor);
    for &method in methods {
        let alike = methods.iter().filter(|it| it.def.name == method.def.name && parameters(it).eq(parameters(method)));
        let results = alike
            .map(|it| class_of(vm, it.class, descriptor::result(it.def.descriptor)))
            .collect::<Outcome<Vec<_>>>()?;
        if !results.iter().any(|result| results.iter().all(|other| result.is_subtype_of(other))) {
            let message = format!("methods with the signature of {method} have incompatible return types");
            return Err(vm.throw_new("java/lang/IllegalArgumentException", &message));
        }
    }
    Ok(())
}
