//! The ways in which the calls of a history so far can have taken effect.
//!
//! A call takes effect as late as it can: when it returns, or just before another that returns (Lowe, "Testing for
//! linearizability", 2017). So a way is a state of the specification, with the results of those running calls that have taken effect already.

pub const MAX_THREADS: usize = 4;
const STATE_BITS: u32 = 24;
const RESULT_BITS: u32 = 10;

/// The state, and above it one more than the result of each thread's call, or zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Way(pub u64);

/// The operation that each thread is in.
pub type Running = [Option<u32>; MAX_THREADS];

/// From a state and an operation to the result and the next state. None if the operation has to wait.
pub trait Automaton: Fn(u32, u32) -> Option<(u32, u32)> {}
impl<F: Fn(u32, u32) -> Option<(u32, u32)>> Automaton for F {}

impl Way {
    fn state(self) -> u32 {
        self.0 as u32 % (1 << STATE_BITS)
    }

    fn shift(thread: usize) -> u32 {
        STATE_BITS + RESULT_BITS * thread as u32
    }

    pub fn result(self, thread: usize) -> Option<u32> {
        ((self.0 >> Way::shift(thread)) as u32 % (1 << RESULT_BITS)).checked_sub(1)
    }

    fn with_effect(self, thread: usize, (result, state): (u32, u32)) -> Way {
        Way(self.0 >> STATE_BITS << STATE_BITS | u64::from(state) | u64::from(result + 1) << Way::shift(thread))
    }

    pub fn without_result(self, thread: usize) -> Way {
        Way(self.0 & !(((1 << RESULT_BITS) - 1) << Way::shift(thread)))
    }

    /// Whether the thread's call has not taken effect, and cannot.
    pub fn keeps_waiting(self, thread: usize, operation: u32, automaton: &impl Automaton) -> bool {
        self.result(thread).is_none() && automaton(self.state(), operation).is_none()
    }
}

/// All that these ways lead to once this thread's call has taken effect, in order.
pub fn with_effect_of(thread: usize, mut ways: Vec<Way>, running: &Running, automaton: &impl Automaton) -> Vec<Way> {
    let mut done = Vec::new();
    while let Some(way) = ways.pop() {
        if way.result(thread).is_some() {
            done.push(way);
            continue;
        }
        let open = running.iter().enumerate().filter(|&(other, _)| way.result(other).is_none());
        ways.extend(
            open.filter_map(|(other, &operation)| Some(way.with_effect(other, automaton(way.state(), operation?)?))),
        );
    }
    done.sort_unstable();
    done.dedup();
    done
}
