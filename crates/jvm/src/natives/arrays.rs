//! Copying and making arrays.

use bogorvm_frontend::classfile::descriptor::Type;

use super::class_argument;
use crate::state::Ref;
use crate::vm::{Action, Arguments, Env, Objects, Outcome, Query};

const ARRAY: &str = "java/lang/reflect/Array";
const STORE_FAULT: &str = "java/lang/ArrayStoreException";
const WRONG_ARGUMENT: &str = "java/lang/IllegalArgumentException";
const MAX_DIMENSIONS: usize = 255;

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    Some(match (class, name) {
        (ARRAY, "newArray") => |vm, it| new_arrays(vm, it, &[it.int(1)]),
        (ARRAY, "getLength") => |vm, it| {
            let array = vm.non_null(it.word(0))?;
            match vm.element_type(array) {
                Type::Void => Err(vm.throw_new(WRONG_ARGUMENT, "Argument is not an array")),
                _ => Ok(u64::from(vm.length(array))),
            }
        },
        _ => return None,
    })
}

pub fn action(class: &str, name: &str, _: &str) -> Option<Action> {
    Some(match (class, name) {
        ("java/lang/System", "arraycopy") => arraycopy,
        (ARRAY, "multiNewArray") => |mut vm, it| {
            let lengths = vm.non_null(it.word(1))?;
            let (mut vm, lengths) = vm.load_elements(lengths)?;
            new_arrays(&mut vm, it, &lengths.into_iter().map(|length| length as i32).collect::<Vec<_>>())
        },
        _ => return None,
    })
}

fn new_arrays(vm: &mut Objects, it: &Arguments, lengths: &[i32]) -> Outcome<u64> {
    let mut class = class_argument(vm, it, 0)?;
    let dimensions = class.name.bytes().take_while(|&byte| byte == b'[').count() + lengths.len();
    if class.value_type() == Type::Void || lengths.is_empty() || dimensions > MAX_DIMENSIONS {
        return Err(vm.raise(WRONG_ARGUMENT, None));
    }
    for _ in lengths {
        class = vm.linker().array_of(class).map_err(|error| vm.link_failure(error))?;
    }
    vm.new_nested_arrays(class, lengths).map(Ref::word)
}

fn arraycopy(mut vm: Env, it: &Arguments) -> Outcome<u64> {
    let arrays = [vm.non_null(it.word(0))?, vm.non_null(it.word(2))?];
    let [source, target] = arrays.map(|array| vm.element_type(array));
    if source != target || source == Type::Void {
        let [from, to] = arrays.map(|array| vm.class_of(array).simple_name());
        return Err(vm.throw_new(STORE_FAULT, &format!("arraycopy: cannot copy {from} into {to}")));
    }
    let (starts, count) = ([it.int(1), it.int(3)], it.int(4));
    for (array, start) in arrays.into_iter().zip(starts) {
        let length = vm.length(array);
        if start < 0 || count < 0 || i64::from(start) + i64::from(count) > i64::from(length) {
            let message =
                format!("arraycopy: {count} elements from index {start} are out of bounds for length {length}");
            return Err(vm.throw_new("java/lang/ArrayIndexOutOfBoundsException", &message));
        }
    }
    vm.copy_elements(arrays, starts.map(|start| start as u32), count as u32).map(|()| 0)
}
