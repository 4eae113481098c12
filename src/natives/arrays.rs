//! Copying and making arrays.

use super::class_argument;
use crate::classfile::descriptor::Type;
use crate::state::{Ref, Resume};
use crate::vm::{Arguments, Native, Outcome, Touch, Vm};

const ARRAY: &str = "java/lang/reflect/Array";
const STORE_FAULT: &str = "java/lang/ArrayStoreException";
const WRONG_ARGUMENT: &str = "java/lang/IllegalArgumentException";
const MAX_DIMENSIONS: usize = 255;

pub fn find(class: &str, name: &str, _: &str) -> Option<Native> {
    Some(match (class, name) {
        ("java/lang/System", "arraycopy") => arraycopy,
        (ARRAY, "newArray") => |vm, it| new_arrays(vm, it, &[it.int(1)]),
        (ARRAY, "multiNewArray") => |vm, it| {
            let lengths = vm.non_null(it.word(1))?;
            vm.touch(&[Touch::elements(&vm.state.heap, lengths, 0, vm.state.heap.length(lengths), false)])?;
            new_arrays(vm, it, &vm.elements(lengths).into_iter().map(|length| length as i32).collect::<Vec<_>>())
        },
        (ARRAY, "getLength") => |vm, it| {
            let array = vm.non_null(it.word(0))?;
            match vm.element_type(array) {
                Type::Void => Err(vm.throw_new(WRONG_ARGUMENT, "Argument is not an array")),
                _ => Ok(u64::from(vm.state.heap.length(array))),
            }
        },
        _ => return None,
    })
}

fn new_arrays(vm: &mut Vm, it: &Arguments, lengths: &[i32]) -> Outcome<u64> {
    let mut class = class_argument(vm, it, 0)?;
    let dimensions = class.name.bytes().take_while(|&byte| byte == b'[').count() + lengths.len();
    if class.value_type() == Type::Void || lengths.is_empty() || dimensions > MAX_DIMENSIONS {
        return Err(vm.raise(WRONG_ARGUMENT, None));
    }
    for _ in lengths {
        class = vm.linker.array_of(class).map_err(|error| vm.link_failure(error))?;
    }
    vm.new_nested_arrays(class, lengths).map(Ref::word)
}

fn arraycopy(vm: &mut Vm, it: &Arguments) -> Outcome<u64> {
    let arrays = [vm.non_null(it.word(0))?, vm.non_null(it.word(2))?];
    let [source, target] = arrays.map(|array| vm.element_type(array));
    if source != target || source == Type::Void {
        let [from, to] = arrays.map(|array| vm.state.heap.class(array).simple_name());
        return Err(vm.throw_new(STORE_FAULT, &format!("arraycopy: cannot copy {from} into {to}")));
    }
    let (starts, count) = ([it.int(1), it.int(3)], it.int(4));
    for (array, start) in arrays.into_iter().zip(starts) {
        let length = vm.state.heap.length(array);
        if start < 0 || count < 0 || i64::from(start) + i64::from(count) > i64::from(length) {
            let message =
                format!("arraycopy: {count} elements from index {start} are out of bounds for length {length}");
            return Err(vm.throw_new("java/lang/ArrayIndexOutOfBoundsException", &message));
        }
    }
    copy(vm, arrays, starts.map(|start| start as u32), count as u32)
}

/// Copies between arrays of the same kind of element, within bounds. If it calls Java, the result is the target.
pub fn copy(vm: &mut Vm, [from, to]: [Ref; 2], [from_index, to_index]: [u32; 2], count: u32) -> Outcome<u64> {
    if count == 0 {
        return Ok(0);
    }
    let (heap, element) = (&vm.state.heap, vm.element_type(from));
    let touches =
        [Touch::elements(heap, from, from_index, count, false), Touch::elements(heap, to, to_index, count, true)];
    // A copy is not atomic, which shows once it is known to race.
    if vm.may_interleave(&touches) && (count > 1 || touches.iter().all(|touch| vm.may_interleave(&[*touch]))) {
        let arguments = [from.word(), u64::from(from_index), to.word(), u64::from(to_index), u64::from(count)];
        return Err(vm.call_stub("Copies", "elements", Resume::After, &arguments));
    }
    vm.before_bulk_work(touches[0].length)?;
    vm.touch(&touches)?;
    vm.record_copy(&touches[1]);
    if element != Type::Reference {
        vm.state.heap.copy((from, touches[0].offset), (to, touches[1].offset), touches[0].length, element.into());
        return Ok(0);
    }
    let always_fits = vm.state.heap.class(from).is_subtype_of(vm.state.heap.class(to));
    let component = vm.state.heap.class(to).component().expect("only arrays are copied");
    for index in 0..count {
        let value = Ref::of(vm.state.heap.load_element(from, element, from_index + index));
        if !always_fits && !value.is_null() && !vm.is_instance(value, component) {
            vm.state.heap.copy(
                (from, touches[0].offset),
                (to, touches[1].offset),
                8 * u64::from(index),
                element.into(),
            );
            return Err(vm.throw_new(STORE_FAULT, "arraycopy: element type mismatch"));
        }
        vm.share_with(to, value);
    }
    vm.state.heap.copy((from, touches[0].offset), (to, touches[1].offset), touches[0].length, element.into());
    Ok(0)
}
