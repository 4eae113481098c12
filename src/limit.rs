//! The bounds that can leave a check incomplete.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Limit {
    Time,
    Memory,
    States,
    Depth,
    Heap,
    Threads,
    Constants,
    Output,
}

pub const MAX_THREADS: usize = 2000;
pub const MAX_CAPTURED_OUTPUT: usize = 1 << 20;

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Limit::Time => out.write_str("the time limit was reached (--time-limit)"),
            Limit::Memory => out.write_str("the memory limit was reached (--memory-limit)"),
            Limit::States => out.write_str("the limit on states was reached (--max-states)"),
            Limit::Depth => out.write_str("some schedules are longer than the limit on depth (--max-depth)"),
            Limit::Heap => out.write_str("the program's heap outgrew its share of the memory limit (--memory-limit)"),
            Limit::Threads => write!(out, "the program has more than {MAX_THREADS} live threads"),
            Limit::Constants => out.write_str("the program's classes and interned strings fill their 32 MiB"),
            Limit::Output => {
                write!(out, "a run printed more than the {MAX_CAPTURED_OUTPUT} bytes that --outcomes keeps")
            }
        }
    }
}
