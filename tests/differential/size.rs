//! Guesses how many states a program has when threads may switch at every heap access.
//!
//! The figures are rough counts of accesses. They only keep the generator from writing programs that are too big.

use crate::differential::declarations::DECLARATIONS;
use crate::differential::source::{Thread, words};

/// What `Thread.exit` adds to every worker, less what its group's lock keeps from interleaving.
const WORKER_OVERHEAD: usize = 20;
/// The places inside `join` at which main can stand.
const MAIN_OVERHEAD: usize = 3;

/// The accesses that a word hides.
const HIDDEN: &[(&str, usize)] = &[
    ("InterruptedException", 4),
    ("LockSupport", 3),
    ("System", 2),
    ("exit", 20),
    ("for", 3),
    ("getState", 6),
    ("interrupt", 6),
    ("join", 8),
    ("print", 50),
    ("synchronized", 2),
    ("wait", 2),
    ("write", 8),
];

/// The product of the threads' lengths. The values that they compute multiply it by a little more.
pub fn interleavings(threads: &[Thread]) -> usize {
    let length = |(index, thread): (usize, &Thread)| {
        let overhead = if index == 0 { MAIN_OVERHEAD } else { WORKER_OVERHEAD };
        overhead + thread.work().map(accesses).sum::<usize>()
    };
    threads.iter().enumerate().map(length).product()
}

fn accesses(java: &str) -> usize {
    let hidden = |word| HIDDEN.iter().find(|(name, _)| *name == word).map_or(0, |(_, count)| *count);
    let declared = |word| usize::from(DECLARATIONS.iter().any(|declaration| declaration.name == word));
    java.matches(['.', '[']).count() + words(java).map(|word| hidden(word) + declared(word)).sum::<usize>()
}
