//! The natives of Java serialization.

use bogorvm_frontend::program::Origin;

use crate::natives::{NOTHING, class_argument};
use crate::vm::Query;

pub fn find(class: &str, name: &str) -> Option<Query> {
    Some(match (class, name) {
        ("java/io/ObjectStreamClass", "initNative") => NOTHING,
        ("java/io/ObjectStreamClass", "hasStaticInitializer") => |vm, it| {
            let class = class_argument(vm, it, 0)?;
            // The JDK asks through JNI, which initialises a class before it looks for a method.
            if class.component().is_none() {
                vm.initialise(class)?;
            }
            Ok(u64::from(class.method("<clinit>", "()V").is_some()))
        },
        ("jdk/internal/misc/VM", "latestUserDefinedLoader0") => |vm, _| {
            let Some(class) = vm.callers().find(|class| class.origin == Origin::Application) else { return Ok(0) };
            vm.loader_of(class).map(|loader| loader.word())
        },
        _ => return None,
    })
}
