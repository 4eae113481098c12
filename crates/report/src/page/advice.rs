//! What to try after a check that has neither found a failure nor finished a proof.

use bogorvm_engine::limit::Limit;

use crate::{Report, Verdict};

const SMALLER: &str = "Check the program with fewer threads, fewer rounds or smaller data.";

/// The next thing to try, and then the report's notes, which may know more. Empty if the verdict needs no advice.
pub fn advice(report: &Report) -> Vec<String> {
    let first = match (report.verdict, report.limit) {
        (Verdict::Verified | Verdict::Violation | Verdict::Skipped, _) => return Vec::new(),
        (Verdict::Incomplete, Some(limit)) => Some(beyond(limit)),
        (Verdict::Incomplete, None) => Some("Run a full check of the program with bogorvm check."),
        (Verdict::Unsupported, _) if report.notes.iter().any(|note| note.starts_with("try ")) => None,
        (Verdict::Unsupported, _) => {
            Some("Put a fake in place of the code that needs this, or leave it out of the check.")
        }
    };
    // The note that comes with a limit says the same as the first sentence.
    let repeated = report.limit.map(|limit| Report::incomplete(limit).notes).unwrap_or_default();
    let notes = report.notes.iter().filter(|note| !repeated.contains(note)).cloned();
    first.map(str::to_owned).into_iter().chain(notes).collect()
}

fn beyond(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "Raise --time-limit, or use fewer threads or rounds.",
        Limit::Memory | Limit::Heap => "Raise --memory-limit, or use fewer threads or rounds.",
        Limit::States => "Raise --max-states, or use fewer threads or rounds.",
        Limit::Depth => "Raise --max-depth, or leave it out.",
        Limit::Preemptions(_) => "Raise --preemptions to cover more, or leave it out to get a proof.",
        Limit::Runs(_) => "Raise --max-runs to sample more, or use the default search to get a proof.",
        Limit::Interrupted | Limit::Workers => "Run the check again, and let it finish.",
        Limit::DroppedRuns => "Check the loop in a program that does not call Verify.assume.",
        Limit::TimedCycle => "Bound the loop by a number of tries, and not by the clock.",
        Limit::DroppedStates | Limit::LossyStore => "Use the default search and state store to get a proof.",
        Limit::Stretch => "Make sure that the loop below ends. If it only takes long, set a --time-limit.",
        Limit::Recursion => "Make sure that the recursion ends, and keep it shallow.",
        Limit::Output => "Print less, or leave out --outcomes.",
        Limit::Threads | Limit::Constants | Limit::Choices | Limit::FileSize | Limit::Inflation | Limit::OldStores => {
            SMALLER
        }
    }
}
