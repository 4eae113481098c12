//! The words that the VM and the search share: a *move* starts a *step*, and a *schedule* lists moves.

use std::ops::Range;

use bogorvm_base::ObjectId;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Move {
    pub thread: u16,
    pub cause: Cause,
    /// Which way the step takes its nondeterministic choice, if it has one.
    pub choice: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Cause {
    /// The thread is free to run.
    Run,
    /// Its timeout fires.
    Timeout,
    /// It wakes for no reason.
    Spurious,
    /// No thread runs; time passes for threads that only watch the clock.
    Tick,
}

/// What lies ahead of a state.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Prospect {
    Moves,
    Finished,
    Deadlock,
}

#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub end: StepEnd,
    pub choices: Choices,
    /// The lock that it opened with, and whether that was for reading, which lets other readers in.
    pub lock: Option<ObjectId>,
    pub shares_lock: bool,
    pub read_clock: bool,
    /// The hash of an object graph. The run is not worth following if another has passed the same one.
    pub visited: Option<u128>,
    /// A thread that is not a daemon took it.
    pub is_foreground: bool,
    /// No fair schedule has to take it: it makes another thread stall, or is a spurious wake-up.
    pub is_optional: bool,
    pub reordering: Reordering,
}

/// Whether a step has done something that sequential consistency does not allow. Its first way never does.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Reordering {
    #[default]
    None,
    /// No fair run does that for ever.
    Passing,
    Lasting,
}

impl Step {
    /// One of a system that has no locks, clock or daemons.
    pub fn plain(end: StepEnd, choices: Choices) -> Step {
        Step {
            end,
            choices,
            lock: None,
            shares_lock: false,
            read_clock: false,
            visited: None,
            is_foreground: true,
            is_optional: false,
            reordering: Reordering::None,
        }
    }
}

/// The other ways that a step could have gone.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Choices {
    /// So many in all; 1 if it made no choice.
    Among(u32),
    /// They are found one after the other, and this is the next. Any number stands for some way.
    Before(Option<u32>),
}

/// How a step ended.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum StepEnd {
    /// It reached a state.
    State,
    /// It broke an assumption, the pass's or the program's, so it reached no state.
    Abandoned,
    /// The program failed.
    Violation,
    /// The checker cannot go on.
    Stopped,
}

/// The steps of several states, taken together.
#[derive(Default)]
pub struct Expansions {
    /// Each state's part of `arrivals`; none if its steps have to be taken one by one.
    pub of_state: Vec<Option<Range<usize>>>,
    pub arrivals: Vec<Arrival>,
    pub images: Vec<u64>,
}

/// Where one of those steps led.
#[derive(Clone)]
pub struct Arrival {
    pub by: Move,
    /// As in [`Step`].
    pub visited: Option<u128>,
    /// Its fingerprint. None if the step was abandoned, or ended as an earlier one did.
    pub state: Option<u128>,
    /// A part of [`Expansions::images`]. It is empty if the program has finished.
    pub image: Range<usize>,
}
