//! A check of linearizability takes its scenarios one size at a time, so that the first failure is a smallest one.

use bogorvm_engine::passes;
use bogorvm_engine::search::{PassResult, Statistics};
use bogorvm_options::{Request, Search};

use super::JavaSystem;
use crate::vm::{Halt, PROGRESS};

/// Searches any program. If it has sizes, also gives a note on those that are proved.
pub(super) fn search(system: &mut JavaSystem, request: &mut Request) -> (Result<PassResult, Halt>, Option<String>) {
    if system.vm.facts.has_any(&PROGRESS) {
        request.job.strategy.livelocks = true;
        system.change_settings(|settings| (settings.finds_livelocks, settings.patience) = (true, i64::MAX));
    }
    let (sizes, options) = (system.sizes().to_vec(), request.options);
    // A search that cannot finish a size, or whose progress others share, takes all at once.
    let is_partial = matches!(options.search, Search::Random | Search::Pct | Search::Pos)
        || options.max_preemptions.is_some()
        || options.max_depth.is_some();
    if sizes.is_empty() || is_partial || options.outcomes || request.job.peer.is_some() {
        return (passes::search(system, &mut request.job), None);
    }
    let (mut proved, mut total) = (0, Statistics::default());
    let ending = loop {
        let end = if proved + 1 == sizes.len() { u32::MAX } else { proved as u32 + 1 };
        system.change_settings(|settings| settings.sizes = proved as u32..end);
        request.job.statistics = Statistics::default();
        let ending = passes::search(system, &mut request.job);
        let Statistics { states, transitions, depth } = request.job.statistics;
        total = Statistics {
            states: total.states + states,
            transitions: total.transitions + transitions,
            depth: total.depth.max(depth),
        };
        let is_proved = matches!(ending, Ok(PassResult::Exhausted));
        proved += usize::from(is_proved);
        if !is_proved || proved == sizes.len() {
            break ending;
        }
        request.job.bounds.progress.end_pass(states);
    };
    request.job.statistics = total;
    let note = format!(
        "proved for scenarios of these sizes, in calls before and in each thread: {}",
        sizes[..proved].join(", ")
    );
    (ending, (proved > 0).then_some(note))
}
