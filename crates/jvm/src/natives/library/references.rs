//! Weak, soft and phantom references, and the collections that clear them.

use bogorvm_frontend::program::Origin;

use super::delegate;
use crate::natives::void;
use crate::state::Ref;
use crate::vm::{Action, Arguments, Env, Outcome, Query};

const REFERENCE: &str = "java/lang/ref/Reference";
const COLLECTOR: &str = "bogorvm/runtime/Collector";

/// The classes between an application and the references of its `WeakHashMap` or `Cleaner`.
const GO_BETWEENS: [&str; 5] =
    ["java/util/WeakHashMap", "java/util/Collections$", "java/util/Map", "java/lang/ref/", "jdk/internal/ref/"];

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    Some(match (class.strip_prefix("java/lang/ref/").unwrap_or(class), name) {
        ("WeakReference" | "SoftReference" | "PhantomReference", "<init>") => construct,
        // Its entries may be made for the application by any code of the JDK, such as `addAll` or a collector.
        ("java/util/WeakHashMap", "<init>") => |vm, it| {
            if vm.is_called_by_application() {
                vm.note_own_reference();
            }
            vm.call_original(it)
        },
        ("java/lang/Runtime", "gc") => |vm, _| Err(vm.call_stub("Collector", "collect", &[])),
        _ => return None,
    })
}

pub fn action(class: &str, name: &str, _: &str) -> Option<Action> {
    Some(match (class, name) {
        (REFERENCE, "get") => |vm, it| vm.read_referent(it.object(0)).map(Ref::word),
        (REFERENCE | "java/lang/ref/PhantomReference", "refersTo0") => {
            |vm, it| vm.refers_to(it.object(0), it.object(1)).map(u64::from)
        }
        (REFERENCE | "java/lang/ref/PhantomReference", "clear0") => |vm, it| void(vm.clear_referent(it.object(0))),
        ("java/lang/ref/ReferenceQueue", "poll") => |vm, it| vm.before_poll()?.call_original(it),
        (COLLECTOR, "clear") => |vm, it| {
            let (mut vm, cleared) = vm.collect(it.boolean(0))?;
            let words: Vec<u64> = cleared.into_iter().map(Ref::word).collect();
            vm.array_from("[Ljava/lang/ref/Reference;", &words).map(Ref::word)
        },
        _ => return None,
    })
}

fn construct(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let maker = vm.askers().find(|class| !GO_BETWEENS.iter().any(|prefix| class.name.starts_with(prefix)));
    let is_own = maker.is_some_and(|class| class.origin == Origin::Application) && it.word(1) != 0;
    if is_own {
        vm.note_own_reference();
    }
    // Only a queue lets the JDK act on the loss of a referent. Without one, its references are caches and registries.
    let needs_collector = vm.collects_anywhere() && (is_own || it.word(2) != 0);
    let arguments = [it.word(0), it.word(1), it.word(2), is_own.into(), needs_collector.into()];
    if is_own || needs_collector {
        return Err(vm.call_stub("Collector", "construct", &arguments));
    }
    delegate(vm, REFERENCE, "<init>", it.method.def.descriptor, &arguments[..it.site.arguments.len()])
}
