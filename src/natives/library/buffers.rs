//! The bulk copies between arrays of different types that views of a heap `ByteBuffer` make.

use crate::classfile::descriptor::Type;
use crate::state::{Heap, Ref, width};
use crate::vm::{Arguments, Native, Outcome, Touch, Vm};

pub fn find(class: &str, name: &str, _: &str) -> Option<Native> {
    Some(match (class, name) {
        ("jdk/internal/misc/Unsafe", "copyMemory0") => |vm, it| copy(vm, it, 1),
        ("jdk/internal/misc/Unsafe", "copySwapMemory0") => |vm, it| copy(vm, it, it.word(6) as usize),
        _ => return None,
    })
}

/// Reverses each `group` of bytes on the way.
fn copy(vm: &mut Vm, it: &Arguments, group: usize) -> Outcome<u64> {
    let from = range(vm, it.object(1), it.word(2), it.word(5), false)?;
    let to = range(vm, it.object(3), it.word(4), it.word(5), true)?;
    vm.before_bulk_work(to.length)?;
    vm.touch(&[from, to])?;
    vm.record_copy(&to);
    let indices = |touch: Touch| {
        let first = touch.offset - Heap::element_offset(Type::Byte, 0);
        (first..first + touch.length).map(|index| index as u32)
    };
    let load = |at| vm.state.heap.load_element(from.object, Type::Byte, at) as u8;
    let mut bytes: Vec<u8> = indices(from).map(load).collect();
    bytes.chunks_mut(group).for_each(<[u8]>::reverse);
    indices(to).zip(bytes).for_each(|(at, byte)| vm.state.heap.store_element(to.object, Type::Byte, at, byte.into()));
    Ok(0)
}

fn range(vm: &mut Vm, array: Ref, offset: u64, length: u64, writes: bool) -> Outcome<Touch> {
    if !array.is_null() && !matches!(vm.element_type(array), Type::Void | Type::Reference) {
        let size = u64::from(vm.state.heap.length(array)) * u64::from(width(vm.element_type(array)));
        let start = Touch::elements(&vm.state.heap, array, 0, 0, writes);
        let end = offset.checked_sub(start.offset).and_then(|first| first.checked_add(length));
        if end.is_some_and(|end| end <= size.min(u64::from(u32::MAX))) {
            return Ok(Touch { offset, length, ..start });
        }
    }
    Err(vm.unsupported("Unsafe copies memory outside an array, and only the Java heap has a model"))
}
