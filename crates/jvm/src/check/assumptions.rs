//! The assumptions that the VM itself makes, in the words of a report. Each is listed only if the program met it.

use bogorvm_base::wording::count;

use crate::facts::Feature;
use crate::vm::{Assumption, Assumptions, Vm};

pub fn spell(vm: &Vm, assumptions: Assumptions, has_races: bool) -> Vec<String> {
    let patience = humantime::format_duration(std::time::Duration::from_nanos(vm.settings.patience as u64));
    let processors = vm.settings.processors;
    let all = [
        (has_races, "sequential consistency: data races do not reorder accesses, although Java lets them".to_owned()),
        (
            assumptions.has(Assumption::StrongModes),
            "accesses in modes weaker than volatile are not reordered, although Java lets them be".to_owned(),
        ),
        (assumptions.has(Assumption::StrongUpdates), "a weak compare-and-set never fails spuriously".to_owned()),
        (
            assumptions.has(Assumption::Waits) && !vm.settings.spurious_wakeups,
            "no spurious wake-ups (--spurious-wakeups)".to_owned(),
        ),
        (
            assumptions.has(Assumption::Patience),
            format!("threads that could run stall for less than {patience} in all (--patience)"),
        ),
        (
            assumptions.has(Assumption::AtomicCalls),
            "calls on concurrent collections, executors, futures and barriers are atomic (--no-atomic-calls)"
                .to_owned(),
        ),
        (
            assumptions.has(Assumption::IdentityHashes),
            "one assignment of identity hash codes, which reuses those of garbage".to_owned(),
        ),
        (
            vm.facts.has(Feature::ReadsClock) || vm.state().world.clock_was_read,
            "the clock starts at 2024-01-01, and moves only while threads wait".to_owned(),
        ),
        (
            assumptions.has(Assumption::Timeouts)
                && (vm.facts.has(Feature::ReadsClock) || vm.state().world.clock_was_read),
            "by the clock, a thread wakes late only while another thread's timeout runs out".to_owned(),
        ),
        (
            assumptions.has(Assumption::VisitedGraphs),
            "if two runs pass equal objects to stopIfVisited, they behave alike from there on".to_owned(),
        ),
        (assumptions.has(Assumption::DroppedRuns), "the runs that Verify.assume drops do not count".to_owned()),
        (
            assumptions.has(Assumption::RandomSeeds),
            "one seed for each random generator that the program does not seed".to_owned(),
        ),
        (assumptions.has(Assumption::SaltedOrder), "one iteration order of each Set.of and Map.of".to_owned()),
        (
            assumptions.has(Assumption::Handlers),
            "an exception that an uncaught-exception handler takes is no failure".to_owned(),
        ),
        (
            assumptions.has(Assumption::WeakReferences),
            if vm.settings.gc_anywhere {
                "soft references never clear"
            } else {
                "weak references clear only in System.gc(), and soft ones never (--gc-anywhere)"
            }
            .to_owned(),
        ),
        (assumptions.has(Assumption::StackDepth), "the stack overflows at one fixed depth".to_owned()),
        (
            assumptions.has(Assumption::EndlessRuns),
            "a run that never ends is no failure, and this program can loop (--livelocks)".to_owned(),
        ),
        (
            assumptions.has(Assumption::FewProcessors),
            format!("tasks queue for the common pool as on {} (--processors)", count(processors, "processor")),
        ),
    ];
    all.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
}
