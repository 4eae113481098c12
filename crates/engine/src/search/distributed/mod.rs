//! Breadth-first search by workers that share no memory, and that can be saved and resumed.
//!
//! # Algorithm
//!
//! Each worker owns a slice of the fingerprints, and expands the states in it (Stern and Dill, CAV 1997). The search goes
//! layer by layer, in rounds: a worker expands some states, sends each successor to its owner, and tells all the others its
//! status. An owner queues a state only if its fingerprint is new. A counterexample is rebuilt by asking each state's owner
//! for its parent.
//!
//! Whatever an expansion finds besides states travels by example. A worker that learns a fact, lists a race or meets a
//! new class publishes that state as a *witness*, and every worker expands it too. So all have the same findings,
//! although those are made of numbers that mean something in one process only. If worker 2 sees the first write to a field,
//! for example, it sends the state before that write, and each of the others runs the step and sees the write itself.
//!
//! # Invariants
//!
//! - A state's steps are all taken by one worker, which is all that the race check needs.
//! - Nothing is under way between two rounds, so the slices as they are then make a checkpoint.
//! - Every worker has the same statuses after a round, and so comes to the same decision.
//! - A pass that has learned ends only with a layer, so the facts do not depend on the number of workers.
//!
//! # Limits
//!
//! There is no path to keep a bound on preemptions by, and no graph for the livelock pass. The lead runs that pass alone.

mod checkpoint;
mod local;
mod opening;
mod pass;
mod rebuild;
mod record;
mod slice;
mod spool;
mod successors;
mod terminal;
mod witness;

use std::fmt;

use bogorvm_cluster::Member;
pub use checkpoint::{Resumed, Saver};
pub use local::DepthFirst;
pub use pass::{Summary, search};
use serde::{Deserialize, Serialize};
pub use successors::{Origin, Regions, SingleSteps, Successors};
use witness::Journal;
pub use witness::Witness;

use super::System;
use crate::limit::Limit;

/// A system whose states can be sent to its twin in another process.
pub trait Portable: System {
    /// Call in a pass's first state. Gives a hash of all that encodings and steps take for granted.
    fn begin_sharing(&mut self) -> u128;
    /// Appends the present state.
    fn encode(&mut self, bytes: &mut Vec<u8>);
    /// Earlier marks are void afterwards. None if the bytes are no state, or name what no `encode` here has named.
    fn decode(&mut self, bytes: &[u8]) -> Option<()>;

    /// The names of the files that it has looked for.
    fn resources(&self, _is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        Vec::new()
    }
    fn hash_of_resource(&self, _name: &str) -> u64 {
        0
    }
    /// Drops what this pass has learned.
    fn forget_new_facts(&mut self) {}
    /// Also tells whether the work breaks an assumption, whatever has been learned before.
    fn learns_from<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        (work(self), false)
    }
    /// A limit that has cut a step short, so that its result is not to be trusted or repeated.
    fn limit_met(&self) -> Option<Limit> {
        None
    }
}

/// What a worker keeps from one pass to the next.
pub struct Peer {
    pub member: Member,
    /// Only the lead has these two.
    pub saver: Option<Saver>,
    pub resumed: Option<Resumed>,
    /// Each worker's part of the last pass.
    pub shares: Vec<Share>,
    /// The others have done their part of this check.
    pub is_alone: bool,
    /// All workers are threads of one process, and are there only because the search is saved.
    pub shares_memory: bool,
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

impl Peer {
    pub fn new(member: Member) -> Peer {
        Peer {
            member,
            saver: None,
            resumed: None,
            shares: Vec::new(),
            is_alone: false,
            shares_memory: false,
            past: Vec::new(),
        }
    }

    /// Call between two checks. Gives the shares.
    pub fn clear(&mut self) -> Vec<Share> {
        (self.is_alone, self.past) = (false, Vec::new());
        std::mem::take(&mut self.shares)
    }
}

impl fmt::Debug for Peer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "worker {} of {}", self.member.index, self.member.count())
    }
}
