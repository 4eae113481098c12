//! What peers compare before they search together, and what a checkpoint has to have been made for.

use bogorvm_cluster::Identity;
use clap::ValueEnum;

use crate::Options;

fn flag_value(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|it| it.get_name().to_owned()).unwrap_or_default()
}

/// Adds the options that decide which states there are, or what is reported of them.
pub fn identify(options: &Options, prefix: &str, identity: &mut Identity) {
    let Options {
        arguments,
        properties,
        add_opens,
        add_exports,
        search,
        livelocks,
        reduction,
        races,
        outcomes,
        spurious_wakeups,
        gc_anywhere,
        real_locks,
        real_pools,
        atomic_calls,
        processors,
        patience,
        max_depth,
        max_runs,
        seed,
        invariants,
        boundary,
        symmetry,
        // It is compared once it has been looked up.
        main: _,
        // Their content is compared.
        copied_folders: _,
        // These are refused along with several workers.
        heuristic: _,
        profile: _,
        max_preemptions: _,
        delta: _,
        // The search that it adds is never shared or saved.
        memory_model: _,
        // These may differ.
        time_limit: _,
        memory_limit: _,
        max_states: _,
        jobs: _,
        mixed: _,
        cancellation: _,
    } = options;
    let switch = |is_on: bool| if is_on { "on" } else { "off" }.to_owned();
    let optional = |value: Option<String>| value.unwrap_or_else(|| "not given".to_owned());
    let settings = [
        ("the list of arguments", format!("{arguments:?}")),
        ("--search", flag_value(search)),
        ("--livelocks", switch(*livelocks)),
        ("--por", flag_value(reduction)),
        ("--races", flag_value(races)),
        ("--outcomes", switch(*outcomes)),
        ("--spurious-wakeups", switch(*spurious_wakeups)),
        ("--real-locks", switch(*real_locks)),
        ("--real-pools", switch(*real_pools)),
        ("--processors", processors.to_string()),
        ("--patience", format!("{} s", patience.as_secs_f64())),
        ("--max-depth", optional(max_depth.map(|it| it.to_string()))),
        ("--max-runs", optional(max_runs.map(|it| it.to_string()))),
        ("--seed", seed.to_string()),
        ("--invariant", format!("{invariants:?}")),
        ("--boundary", optional(boundary.clone())),
        ("--no-symmetry", switch(!symmetry)),
    ];
    settings.into_iter().for_each(|(name, value)| identity.set(&format!("{prefix}{name}"), value));
    // Checkpoints from before these options do not mention them.
    for (name, _) in [("--gc-anywhere", *gc_anywhere), ("--no-atomic-calls", !atomic_calls)].iter().filter(|it| it.1) {
        identity.set(&format!("{prefix}{name}"), switch(true));
    }
    for (name, values) in [("--add-opens", add_opens), ("--add-exports", add_exports)] {
        if !values.is_empty() {
            identity.set(&format!("{prefix}{name}"), values.join(" "));
        }
    }
    properties.iter().for_each(|(name, value)| identity.set(&format!("{prefix}-D{name}"), value.clone()));
}
