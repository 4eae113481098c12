//! What `bogorvm.Verify` means during a check. In a single run it does what it does on any JVM.

use super::void;
use crate::classfile::descriptor::Type;
use crate::state::Ref;
use crate::vm::{Arguments, Assumption, Console, Effect, Halt, Native, Outcome, Role, Vm};

/// Every way of a choice is kept on the search's path.
const MAX_WAYS: u64 = 1 << 20;

pub fn find(class: &str, name: &str, _: &str) -> Option<Native> {
    macro_rules! checking {
        ($native:expr) => {
            |vm, it| {
                let native: Native = $native;
                if vm.settings.console == Console::Host { vm.call_original(it) } else { native(vm, it) }
            }
        };
    }
    if class != "bogorvm/Verify" {
        return None;
    }
    Some(match name {
        "isChecking" => checking!(super::TRUE),
        "pick" => checking!(pick),
        "show" => checking!(show),
        // Like an exit, it cuts the other threads off, so they must have had their turn before it.
        "discard" => checking!(|vm, _| {
            vm.branch_point()?;
            vm.gate(Role::Blocking)?;
            vm.assumed.insert(Assumption::DroppedRuns);
            Err(vm.stop(Halt::Discarded))
        }),
        "beginAtomic" => checking!(|vm, _| void(vm.begin_atomic())),
        "endAtomic" => checking!(|vm, _| void(vm.end_atomic())),
        "heuristic" => checking!(|vm, it| {
            vm.state.world.heuristic = it.int(0);
            Ok(0)
        }),
        "stopIfVisited" => checking!(|vm, it| void(vm.visit_graph(it.object(0)))),
        _ => return None,
    })
}

fn pick(vm: &mut Vm, it: &Arguments) -> Outcome<u64> {
    match it.word(0) {
        1 => Ok(0),
        ways @ ..=MAX_WAYS => {
            vm.branch_point()?;
            vm.choose(ways as u32, Some(Role::Opener)).map(u64::from)
        }
        ways => {
            Err(vm
                .unsupported(format!("a choice among {ways} values is more than the {MAX_WAYS} that a search can try")))
        }
    }
}

fn show(vm: &mut Vm, it: &Arguments) -> Outcome<u64> {
    match it.site.arguments[0].value {
        Type::Reference => vm.record(it.object(0), Effect::Chooses(None)),
        primitive => vm.record(Ref::NULL, Effect::Chooses(Some((primitive, it.word(0))))),
    }
    Ok(0)
}
