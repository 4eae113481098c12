//! The bounds that can leave a check incomplete.

use std::fmt;
use std::time::Duration;

use bogorvm_base::wording::{INTERRUPTED, count};

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Limit {
    Time,
    Memory,
    States,
    Depth,
    Preemptions(usize),
    Runs(u64),
    Interrupted,
    /// Another worker knows more.
    Workers,
    DroppedRuns,
    TimedCycle,
    Heap,
    Threads,
    Constants,
    Output,
    Recursion,
    Choices,
    DroppedStates,
    LossyStore,
    Stretch,
    FileSize,
    Inflation,
    OldStores,
}

pub const MAX_THREADS: usize = 2000;
/// In a thread of a model.
pub const MAX_FRAMES: usize = 2000;
pub const MAX_CAPTURED_OUTPUT: usize = 1 << 20;
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// From one compressed stream.
pub const MAX_INFLATED_BYTES: u64 = 256 << 20;
/// In one state, under the Java memory model.
pub const MAX_OLD_STORES: usize = 1000;
/// How long a thread may compute before its step ends by itself. One that counts for ever meets no other limit.
pub const LONGEST_STRETCH: Duration = Duration::from_secs(30);

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Limit::Time => out.write_str("the time limit was reached (--time-limit)"),
            Limit::Memory => out.write_str("the memory limit was reached (--memory-limit)"),
            Limit::States => out.write_str("the limit on states was reached (--max-states)"),
            Limit::Depth => out.write_str("some schedules are longer than the limit on depth (--max-depth)"),
            Limit::Preemptions(most) => write!(
                out,
                "only the schedules with at most {} were covered (--preemptions)",
                count(*most, "preemption")
            ),
            Limit::Runs(runs) => {
                write!(out, "sampling proves nothing, and it stopped after {} (--max-runs)", count(*runs, "run"))
            }
            Limit::Interrupted => out.write_str(INTERRUPTED),
            Limit::Workers => out.write_str("the workers did not finish together"),
            Limit::DroppedRuns => out.write_str(
                "the driver drops runs while one thread loops and another waits, so it is unknown if the loop makes progress",
            ),
            Limit::TimedCycle => out.write_str("a fair cycle reads the clock, and may or may not end as time passes (--livelocks)"),
            Limit::Heap => out.write_str("the program's heap outgrew its share of the memory limit (--memory-limit)"),
            Limit::Threads => write!(out, "the program has more than {MAX_THREADS} live threads"),
            Limit::Constants => out.write_str("the program's classes and interned strings fill their 32 MiB"),
            Limit::Recursion => write!(out, "functions nest more than {MAX_FRAMES} calls deep, or funs more than 60,000 operators"),
            Limit::Choices => out.write_str("one transition can choose in more than 2^32 ways"),
            Limit::DroppedStates => out.write_str("the search left some of the states that it reached unexpanded"),
            Limit::LossyStore => out.write_str("the state store may have taken new states for old ones"),
            Limit::Stretch => write!(
                out,
                "a thread computed for {} s without a pause, and may never stop (--time-limit allows more)",
                LONGEST_STRETCH.as_secs()
            ),
            Limit::FileSize => write!(out, "the program makes a file of more than {} MiB", MAX_FILE_BYTES >> 20),
            Limit::Inflation => write!(out, "a compressed stream inflates to more than {} MiB", MAX_INFLATED_BYTES >> 20),
            Limit::OldStores => write!(out, "more than {MAX_OLD_STORES} overwritten values could still be read at once"),
            Limit::Output => {
                write!(out, "a run printed more than the {MAX_CAPTURED_OUTPUT} bytes that --outcomes keeps")
            }
        }
    }
}
