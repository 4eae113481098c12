//! One piece of work, whether it is done for the first time or repeated for what it finds.

use std::collections::BTreeMap;

use bogorvm_cluster::Alarm;
use serde::{Deserialize, Serialize};

use super::Portable;
use super::record::{Key, KeyKind, Record};
use super::successors::{Origin, Successors, Work};
use crate::limit::Limit;
use crate::search::sampling::{Draw, Sampler};
use crate::search::{Bounds, PassResult};

#[derive(Clone, Serialize, Deserialize)]
pub enum Witness {
    State(Key, Vec<u8>),
    /// A random run from the first state.
    Run(Draw),
}

/// All that it takes to come out of a pass as its workers did.
#[derive(Clone, Serialize, Deserialize)]
pub struct Journal {
    /// From [`Portable::begin_sharing`].
    pub digest: u128,
    /// The hash of each file that any worker has looked for.
    pub resources: BTreeMap<String, u64>,
    pub witnesses: Vec<Witness>,
    /// The one at which the system failed or stopped.
    pub last: Option<Witness>,
}

/// Does the pieces of work of one pass.
pub struct Executor<'a, S, T> {
    pub system: &'a mut S,
    pub generator: T,
    pub bounds: &'a Bounds,
    pub alarm: Alarm,
    pub first_state: Vec<u8>,
}

impl<S: Portable, T: Successors<S>> Executor<'_, S, T> {
    /// Ends the check everywhere.
    pub fn give_up(&self, cause: &str) -> PassResult {
        self.alarm.raise(cause.to_owned());
        PassResult::Bounded(Limit::Workers)
    }

    /// The first of these that has another content here.
    pub fn changed_resource<'r>(&self, resources: &'r BTreeMap<String, u64>) -> Option<&'r String> {
        resources.iter().find(|&(name, &hash)| self.system.hash_of_resource(name) != hash).map(|(name, _)| name)
    }

    pub fn go_to_first_state(&mut self) {
        self.system.decode(&self.first_state).expect("a system reads what it has written");
    }

    pub fn expand(&mut self, record: Record, depth: usize, reach: impl FnMut(&mut S, Key)) -> Result<Work, PassResult> {
        let state = self.system.decode(record.state).map(|()| self.system.fingerprint());
        // A fault in an encoding must not pass for a proof.
        let Some(state) = state.filter(|&state| record.key.kind != KeyKind::State || state == record.key.hash()) else {
            return Err(self.give_up("a state did not arrive as it was sent"));
        };
        // A step that is taken again was within the bound the first time.
        let admitted_graph = record.key.admitted_graph();
        let is_at_bound = admitted_graph.is_none() && self.bounds.depth.is_some_and(|limit| depth >= limit);
        let result =
            self.generator.expand(self.system, Origin { state, admitted_graph, is_at_bound }, self.bounds, reach);
        self.unless_cut_short(result)
    }

    pub fn run(&mut self, draw: Draw) -> Result<(), PassResult> {
        self.go_to_first_state();
        let result = match Sampler::of(draw).run(self.system, self.bounds) {
            PassResult::Exhausted | PassResult::Learned => Ok(()),
            other => Err(other),
        };
        self.unless_cut_short(result)
    }

    /// The time limit and Ctrl-C can end a step anywhere, so work that they may have touched counts as not done.
    fn unless_cut_short<R>(&self, result: Result<R, PassResult>) -> Result<R, PassResult> {
        match self.system.limit_met().or_else(|| self.bounds.deadline.passed()) {
            Some(limit) if !matches!(result, Err(PassResult::Failed(_))) => Err(PassResult::Bounded(limit)),
            _ => result,
        }
    }

    /// Encodes every successor, which teaches the system all the names in them.
    pub fn repeat(&mut self, witness: &Witness) -> Result<(), PassResult> {
        match witness {
            Witness::Run(draw) => self.run(*draw),
            Witness::State(key, state) => {
                let record = Record { key: *key, parent: key.tag(), state };
                self.expand(record, 0, |system, _| system.encode(&mut Vec::new())).map(drop)
            }
        }
    }

    /// For witnesses that neither failed nor stopped where they were found.
    pub fn repeat_all(&mut self, witnesses: &[Witness]) -> Result<(), Limit> {
        match witnesses.iter().try_for_each(|witness| self.repeat(witness)) {
            Ok(()) => Ok(()),
            Err(PassResult::Bounded(limit)) => Err(limit),
            Err(_) => {
                _ = self.does_not_repeat();
                Err(Limit::Workers)
            }
        }
    }

    pub fn does_not_repeat(&self) -> PassResult {
        self.give_up("a step went differently for two workers; do they have the same --memory-limit?")
    }

    /// Learns the pass's new facts in the order that every worker does, since the next base depends on it.
    pub fn conclude(&mut self, journal: &Journal) -> PassResult {
        self.system.forget_new_facts();
        if let Err(limit) = self.repeat_all(&journal.witnesses) {
            return PassResult::Bounded(limit);
        }
        match &journal.last {
            Some(last) => self.repeat(last).err().unwrap_or_else(|| self.does_not_repeat()),
            None if self.system.has_learned() => PassResult::Learned,
            None => self.does_not_repeat(),
        }
    }
}
