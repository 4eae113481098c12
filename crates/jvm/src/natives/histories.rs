//! The methods of `bogorvm.History`, on which `bogorvm.Linearizability` rests.

use super::{string_argument, void};
use crate::state::Ref;
use crate::vm::{Action, Finding};

pub fn action(class: &str, name: &str, _: &str) -> Option<Action> {
    if class != "bogorvm/History" {
        return None;
    }
    Some(match name {
        "prepare" => |vm, it| void(vm.prepare_linearizability(it.object(0), it.int(1) as usize)),
        "begin" => |vm, it| {
            let sizes = vm.elements(it.object(1)).into_iter().map(|size| vm.rust_string(Ref::of(size))).collect();
            let bound = vm.rust_string(it.object(2));
            vm.begin_history(it.object(0), sizes, bound).map(u64::from)
        },
        "calls" => |vm, it| vm.begin_call(it.object(0), it.int(1) as usize, it.int(2) as u32).map(u64::from),
        "returnsSame" => |vm, it| vm.end_call_with_same(it.object(0), it.int(1) as usize, it.object(2)).map(u64::from),
        "returnsNumber" => {
            |vm, it| void(vm.end_call(it.object(0), it.int(1) as usize, it.int(2).try_into().ok(), it.object(3)))
        }
        "end" => |vm, it| vm.end_history(it.object(0)).map(u64::from),
        "warn" => |mut vm, it| {
            let words = vm.rust_string(it.object(0));
            vm.report(Finding::Warns(words));
            Ok(0)
        },
        "isolate" => |vm, it| void(vm.isolate(it.object(0))),
        "digest" => |mut vm, it| {
            let digest = format!("{:x}", vm.digest(it.object(0)));
            Ok(vm.new_string(&digest).word())
        },
        "pick" => super::verify::pick,
        "refuse" => |mut vm, it| string_argument(&mut vm, it, 0).and_then(|reason| Err(vm.unsupported(reason))),
        _ => return None,
    })
}
