//! Weak, soft and phantom references, which never clear. A verdict says so if the application has any of its own.

use bogorvm_frontend::program::Origin;

use super::delegate;
use crate::natives::NOTHING;
use crate::vm::{Arguments, Assumption, Env, Outcome, Query};

/// The classes between an application and the entries of its `WeakHashMap`.
const WEAK_MAPS: [&str; 3] = ["java/util/WeakHashMap", "java/util/Collections$", "java/util/Map"];

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    Some(match (class.strip_prefix("java/lang/ref/").unwrap_or(class), name) {
        ("WeakReference" | "SoftReference" | "PhantomReference", "<init>") => construct,
        // A cleaner's thread would wait for ever.
        ("jdk/internal/ref/CleanerImpl", "start") => NOTHING,
        _ => return None,
    })
}

fn construct(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let maker = vm.callers().find(|class| !WEAK_MAPS.iter().any(|prefix| class.name.starts_with(prefix)));
    if maker.is_some_and(|class| class.origin == Origin::Application) {
        vm.assume(Assumption::WeakReferences);
    }
    let arguments = [it.word(0), it.word(1), it.word(2)];
    delegate(vm, "java/lang/ref/Reference", "<init>", it.method.def.descriptor, &arguments[..it.site.arguments.len()])
}
