//! Classes inside classes: members, local classes and nests.

use bogorvm_frontend::classfile::Pool;
use bogorvm_frontend::program::Class;

use super::{CLASS, intact, text_word};
use crate::natives::classes::mirrors;
use crate::natives::{class_argument, mirror_word};
use crate::state::Ref;
use crate::vm::{Arguments, Env, Outcome, Query};

pub fn find(class: &str, name: &str) -> Option<Query> {
    Some(match (class, name) {
        (CLASS, "getDeclaringClass0") => |vm, it| {
            let class = class_argument(vm, it, 0)?;
            let outer = class.inner_classes().iter().find(|entry| entry.inner == class.name).and_then(|it| it.outer);
            outer.map(|name| vm.resolve_class(class, name)).transpose().and_then(|outer| mirror_word(vm, outer))
        },
        (CLASS, "getSimpleBinaryName0") => |vm, it| {
            let class = class_argument(vm, it, 0)?;
            let entry = class.inner_classes().iter().find(|entry| entry.inner == class.name);
            text_word(vm, entry.and_then(|entry| entry.simple_name))
        },
        (CLASS, "getDeclaredClasses0") => |vm, it| {
            let class = class_argument(vm, it, 0)?;
            let members = class.inner_classes().iter().filter(|entry| entry.outer == Some(class.name));
            let members = members.map(|entry| vm.resolve_class(class, entry.inner)).collect::<Outcome<Vec<_>>>()?;
            mirrors(vm, &members)
        },
        (CLASS, "getEnclosingMethod0") => enclosing_method,
        (CLASS, "getNestHost0") => |vm, it| {
            let class = class_argument(vm, it, 0)?;
            let host = nest_host(vm, class)?;
            mirror_word(vm, Some(host))
        },
        (CLASS, "getNestMembers0") => |vm, it| {
            let class = class_argument(vm, it, 0)?;
            let host = nest_host(vm, class)?;
            let mut nest = vec![host];
            for name in nest_members(host) {
                if let Some(member) = vm.resolve_if_present(host, name)?
                    && nest_host(vm, member)? == host
                {
                    nest.push(member);
                }
            }
            mirrors(vm, &nest)
        },
        ("jdk/internal/reflect/Reflection", "areNestMates") => |vm, it| {
            let (first, second) = (class_argument(vm, it, 0)?, class_argument(vm, it, 1)?);
            Ok(u64::from(nest_host(vm, first)? == nest_host(vm, second)?))
        },
        _ => return None,
    })
}

/// The enclosing class, and the method's name and descriptor; null unless the class is local or anonymous.
fn enclosing_method(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let class = class_argument(vm, it, 0)?;
    let Some(mut entry) = class.def.attributes.find("EnclosingMethod") else { return Ok(0) };
    let pool = class.def.attributes.pool;
    let read =
        entry.u16().and_then(|outer| Ok((pool.class(outer)?, pool.optional(entry.u16()?, Pool::name_and_type)?)));
    let (outer, method) = intact(class, read)?;
    let (outer, (name, descriptor)) = (vm.resolve_class(class, outer)?, method.unzip());
    let parts = [mirror_word(vm, Some(outer))?, text_word(vm, name)?, text_word(vm, descriptor)?];
    vm.array_from("[Ljava/lang/Object;", &parts).map(Ref::word)
}

fn nest_members(host: &Class) -> Vec<&'static str> {
    let attributes = host.def.attributes;
    let names = attributes.find("NestMembers").map(|mut list| list.list(|entry| attributes.pool.class(entry.u16()?)));
    names.and_then(Result::ok).unwrap_or_default()
}

/// JVMS 5.4.4: a class is its own host unless the one that it names agrees. A lambda is in its maker's nest.
fn nest_host(vm: &mut Env, class: &'static Class) -> Outcome<&'static Class> {
    if let Some((maker, _)) = class.name.rsplit_once("$$Lambda$").filter(|_| class.hidden && class.def.version == 0) {
        return vm.resolve_if_present(class, maker)?.map_or(Ok(class), |maker| nest_host(vm, maker));
    } else if let Some(hidden) = class.definition.and_then(|it| it.hidden) {
        return Ok(hidden.nest.unwrap_or(class));
    }
    let attributes = class.def.attributes;
    let named = attributes.find("NestHost").and_then(|mut entry| attributes.pool.class(entry.u16().ok()?).ok());
    let host = named.map(|name| vm.resolve_if_present(class, name)).transpose()?.flatten();
    let agrees =
        |host: &&Class| host.is_in_package_of(class.loader, class.name) && nest_members(host).contains(&class.name);
    Ok(host.filter(agrees).unwrap_or(class))
}
