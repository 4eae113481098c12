//! Breadth-first search by workers that share no memory, and that can be saved and resumed.
//!
//! Each worker owns a slice of the fingerprints, and expands the states in it. A state's steps are all taken by one
//! worker, which is all that the race check needs.
//!
//! Whatever an expansion finds besides states travels by example. A worker that learns a fact, lists a race or meets a
//! new class publishes that state as a *witness*, and every worker expands it too. So all have the same findings,
//! although those are made of numbers that mean something in one process only.

mod checkpoint;
mod circles;
mod opening;
mod pass;
mod rebuild;
mod record;
mod shelf;
mod slice;
mod strides;
#[cfg(test)]
mod tests;
mod witness;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use checkpoint::{Resumed, Saver};
pub use pass::{Summary, search};
pub use strides::{Regions, Steps, Stride};

use super::System;
use crate::cluster::Member;
use crate::limit::Limit;
use witness::Journal;

/// A system whose states can be sent to its twin in another process.
pub trait Portable: System {
    /// Call in a pass's first state. Gives a hash of all that encodings and steps take for granted.
    fn begin_sharing(&mut self) -> u128;
    /// Appends the present state.
    fn encode(&mut self, bytes: &mut Vec<u8>);
    /// Earlier marks are void afterwards. None if the bytes are no state, or name what no `encode` here has named.
    fn decode(&mut self, bytes: &[u8]) -> Option<()>;

    /// A count that grows whenever a step or an encoding leaves a trace outside the state.
    fn findings(&self) -> usize;
    /// The names of the files that it has looked for.
    fn resources(&self, _is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        Vec::new()
    }
    fn hash_of_resource(&self, _name: &str) -> u64 {
        0
    }
    /// Drops what this pass has learned.
    fn forget_lessons(&mut self) {}
    /// Also tells whether the work breaks an assumption, whatever has been learned before.
    fn teaches<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        (work(self), false)
    }
    /// A limit that has cut a step short, so that its result is not to be trusted or repeated.
    fn limit_met(&self) -> Option<Limit> {
        None
    }
}

/// What a worker keeps from one pass to the next.
pub struct Seat {
    pub member: Member,
    /// Only the lead has these two.
    pub saver: Option<Saver>,
    pub resumed: Option<Resumed>,
    /// Each worker's part of the last pass.
    pub shares: Vec<Share>,
    /// The others have done their part of this check.
    pub is_alone: bool,
    past: Vec<Journal>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Share {
    pub process: String,
    /// The states that it owns.
    pub states: u64,
    /// These two are since the search was started or resumed.
    pub transitions: u64,
    pub bytes_sent: u64,
}

impl Seat {
    pub fn new(member: Member) -> Seat {
        Seat { member, saver: None, resumed: None, shares: Vec::new(), is_alone: false, past: Vec::new() }
    }

    /// Call between two checks. Gives the shares.
    pub fn clear(&mut self) -> Vec<Share> {
        (self.is_alone, self.past) = (false, Vec::new());
        std::mem::take(&mut self.shares)
    }
}

impl fmt::Debug for Seat {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "worker {} of {}", self.member.index, self.member.count())
    }
}
