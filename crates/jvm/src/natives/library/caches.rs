//! What lets stubs keep the JDK's caches and log records out of the state.

use bogorvm_frontend::program::WARM_UP_PREFIX;

use super::LIBRARY;
use crate::facts::Feature;
use crate::natives::{string_argument, void};
use crate::vm::{Arguments, Console, Env, Finding, Outcome, Query};

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    Some(match (class, name) {
        (LIBRARY, "isSearching") => |vm, _| Ok(u64::from(vm.is_searching())),
        (LIBRARY, "assume") => |vm, it| {
            let words = string_argument(vm, it, 0)?;
            vm.report(Finding::Assumes(words));
            Ok(0)
        },
        (LIBRARY, "warmUp") => warm_up,
        (LIBRARY, "discardsErrors") => |vm, _| Ok(u64::from(vm.settings().console != Console::Host)),
        (LIBRARY, "observeLogStamps") => |vm, _| void(vm.observe(Feature::LogStamps)),
        (LIBRARY, "needsLogStamps") => |vm, _| Ok(u64::from(!vm.is_searching() || vm.expects(Feature::LogStamps))),
        _ => return None,
    })
}

fn warm_up(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    if vm.is_searching() {
        let (kind, key) = (string_argument(vm, it, 0)?, string_argument(vm, it, 1)?);
        let request = vm.class(&format!("{WARM_UP_PREFIX}{kind}${key}"))?;
        // Interleaving the cold cache would be slow, and teach nothing that the next pass can use.
        vm.require_preinitialised(request)?;
    }
    Ok(0)
}
