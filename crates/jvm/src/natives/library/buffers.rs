//! The bulk copies between arrays of different types that views of a heap `ByteBuffer` make.

use super::LIBRARY;
use crate::natives::{UNSAFE, void};
use crate::state::Ref;
use crate::vm::{Action, Arguments, Env, Outcome};

pub fn action(class: &str, name: &str, _: &str) -> Option<Action> {
    Some(match (class, name) {
        (UNSAFE, "copyMemory0") => |vm, it| copy(vm, it, 1),
        (UNSAFE, "copySwapMemory0") => |vm, it| copy(vm, it, it.word(6) as usize),
        (LIBRARY, "copyAtOnce") => |vm, it| {
            let range = |index| vm.byte_range(it.object(index), it.word(index + 1), it.word(4));
            let (from, to) = range(0).zip(range(2)).expect("the whole copy lies within its arrays");
            void(vm.copy_bytes(from, to, it.word(5) as usize))
        },
        _ => return None,
    })
}

/// Reverses each `group` of bytes on the way.
fn copy(vm: Env, it: &Arguments, group: usize) -> Outcome<u64> {
    let range = |array: Ref, offset| if array.is_null() { None } else { vm.byte_range(array, offset, it.word(5)) };
    match (range(it.object(1), it.word(2)), range(it.object(3), it.word(4))) {
        (Some(from), Some(to)) => void(vm.copy_memory(from, to, group)),
        _ => Err(vm.unsupported("Unsafe copies memory outside an array, and only the Java heap has a model")),
    }
}
