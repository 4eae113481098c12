//! What `bogorvm.Verify` means during a check. In a single run it does what it does on any JVM.

use bogorvm_frontend::classfile::descriptor::Type;

use super::void;
use crate::state::Ref;
use crate::vm::{Action, Arguments, Console, Env, Outcome};

/// Every way of a choice is kept on the search's path.
const MAX_WAYS: u64 = 1 << 20;

pub fn action(class: &str, name: &str, _: &str) -> Option<Action> {
    macro_rules! checking {
        ($native:expr) => {
            |mut vm, it| {
                let native: Action = $native;
                if vm.settings().console == Console::Host { vm.call_original(it) } else { native(vm, it) }
            }
        };
    }
    if class != "bogorvm/Verify" {
        return None;
    }
    Some(match name {
        "isChecking" => checking!(|_, _| Ok(1)),
        "pick" => checking!(pick),
        "show" => checking!(show),
        "discard" => checking!(|vm, _| void(vm.discard())),
        "beginAtomic" => checking!(|vm, _| void(vm.begin_atomic())),
        "endAtomic" => checking!(|vm, _| void(vm.end_atomic())),
        "heuristic" => checking!(|vm, it| {
            vm.set_heuristic(it.int(0));
            Ok(0)
        }),
        "stopIfVisited" => checking!(|vm, it| void(vm.visit_graph(it.object(0)))),
        _ => return None,
    })
}

pub(super) fn pick(vm: Env, it: &Arguments) -> Outcome<u64> {
    match it.word(0) {
        1 => Ok(0),
        ways @ ..=MAX_WAYS => vm.pick(ways as u32).map(u64::from),
        ways => {
            Err(vm
                .unsupported(format!("a choice among {ways} values is more than the {MAX_WAYS} that a search can try")))
        }
    }
}

fn show(mut vm: Env, it: &Arguments) -> Outcome<u64> {
    match it.site.arguments[0].value {
        Type::Reference => vm.show_choice(it.object(0), None),
        primitive => vm.show_choice(Ref::NULL, Some((primitive, it.word(0)))),
    }
    Ok(0)
}
