//! Direct memory, and the bulk operations that buffers and `Unsafe` make on it and on arrays of numbers.

use bogorvm_frontend::classfile::descriptor::Type;

use super::LIBRARY;
use crate::natives::{UNSAFE, void};
use crate::state::{Heap, Ref};
use crate::vm::{Action, Arguments, Env, Location, Objects, Outcome, Query};

const DIRECT_MEMORY: &str = "bogorvm/runtime/DirectMemory";
const AMPLE: &str = "direct memory never runs out, starts as zeros, and has one assignment of addresses";

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    Some(match (class, name) {
        (UNSAFE, "allocateMemory0") => |vm, it| Err(vm.call_stub("DirectMemory", "allocate", &[it.word(1)])),
        // A long takes two of the callee's locals.
        (UNSAFE, "reallocateMemory0") => {
            |vm, it| Err(vm.call_stub("DirectMemory", "reallocate", &[it.word(1), 0, it.word(2)]))
        }
        (DIRECT_MEMORY, "own") => |vm, it| {
            vm.assume_that(AMPLE);
            vm.own_arena(it.word(0)).map(Ref::word)
        },
        (DIRECT_MEMORY, "addressOf") => |vm, it| vm.address_of_block(it.word(0)),
        _ => return None,
    })
}

pub fn action(class: &str, name: &str, _: &str) -> Option<Action> {
    Some(match (class, name) {
        (UNSAFE, "copyMemory0") => |vm, it| copy(vm, it, 1),
        (UNSAFE, "copySwapMemory0") => |vm, it| copy(vm, it, it.word(6) as usize),
        (UNSAFE, "setMemory0") => fill,
        (UNSAFE, "freeMemory0") => |vm, it| vm.free_block(it.word(1)).map(|_| 0),
        (DIRECT_MEMORY, "free") => |vm, it| vm.free_block(it.word(0)).map(Ref::word),
        (LIBRARY, "copyAtOnce") => |vm, it| {
            let range = |index| vm.byte_range(it.object(index), it.word(index + 1), it.word(4));
            let (from, to) = range(0).zip(range(2)).expect("the whole copy lies within its arrays");
            void(vm.copy_bytes(from, to, it.word(5) as usize))
        },
        _ => return None,
    })
}

/// Reverses each `group` of bytes on the way.
fn copy(mut vm: Env, it: &Arguments, group: usize) -> Outcome<u64> {
    let from = range(&mut vm, "copies", it.object(1), it.word(2), it.word(5))?;
    let to = range(&mut vm, "copies", it.object(3), it.word(4), it.word(5))?;
    void(vm.copy_memory(from, to, group))
}

/// As a copy from a new array, so that another thread can see it half done.
fn fill(mut vm: Env, it: &Arguments) -> Outcome<u64> {
    let length = it.word(3);
    let to = range(&mut vm, "sets", it.object(1), it.word(2), length)?;
    if length > i32::MAX as u64 {
        return Err(vm.unsupported("Unsafe sets more than 2 GiB at once, which has no model"));
    }
    let pattern = vm.new_bytes(&vec![it.word(4) as u8; length as usize]);
    let from = range(&mut vm, "sets", pattern, Heap::element_offset(Type::Byte, 0), length)?;
    void(vm.copy_memory(from, to, 1))
}

/// Without an array, the offset is an address.
fn range(vm: &mut Objects, verb: &str, array: Ref, offset: u64, length: u64) -> Outcome<Location> {
    if array.is_null() {
        return vm.direct_memory(offset, length, Type::Byte);
    }
    let range = vm.byte_range(array, offset, length);
    range.ok_or_else(|| vm.unsupported(format!("Unsafe {verb} memory outside an array")))
}
