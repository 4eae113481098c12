//! The natives of Java serialization.

use crate::natives::{NOTHING, class_argument};
use crate::program::Origin;
use crate::vm::Native;

pub fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("java/io/ObjectStreamClass", "initNative") => NOTHING,
        ("java/io/ObjectStreamClass", "hasStaticInitializer") => {
            |vm, it| class_argument(vm, it, 0).map(|class| u64::from(class.method("<clinit>", "()V").is_some()))
        }
        ("jdk/internal/misc/VM", "latestUserDefinedLoader0") => |vm, _| {
            let mut classes = vm.stack.frames.iter().map(|frame| frame.code.method.class);
            let Some(class) = classes.find(|class| class.origin == Origin::Application) else { return Ok(0) };
            vm.mirror(class).map(|mirror| vm.peek(mirror, vm.known.class, "classLoader"))
        },
        _ => return None,
    })
}
