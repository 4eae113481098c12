//! One piece of work, whether it is done for the first time or repeated for what it finds.

use std::collections::BTreeMap;

use bogorvm_cluster::Alarm;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Portable;
use super::record::{Key, KeyKind, Record};
use super::successors::{Origin, Successors, Work};
use crate::footprint::Footprint;
use crate::limit::Limit;
use crate::schedule::{Move, StepEnd};
use crate::search::expand::Expander;
use crate::search::sampling::{Draw, Sampler};
use crate::search::team::Job;
use crate::search::{Bounds, PassResult};

#[derive(Clone, Serialize, Deserialize)]
pub enum Witness {
    State(Key, Vec<u8>),
    /// A random run from the first state.
    Run(Draw),
    /// The last of these moves from the first state, beside its siblings.
    Path(Vec<Move>),
    /// States that a depth-first search has yet to expand. Only its checkpoints have these.
    Open(Job),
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

impl Journal {
    pub fn has_open_states(&self) -> bool {
        self.witnesses.iter().any(|it| matches!(it, Witness::Open(_)))
    }

    pub fn take_open_states(&mut self) -> Vec<Job> {
        let open = self.witnesses.extract_if(.., |it| matches!(it, Witness::Open(_)));
        open.filter_map(|it| if let Witness::Open(job) = it { Some(job) } else { None }).collect()
    }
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

    /// Call in the first state. Gives the hash of [`Portable::begin_sharing`].
    pub fn begin_sharing(&mut self) -> u128 {
        let digest = self.system.begin_sharing();
        self.first_state.clear();
        self.system.encode(&mut self.first_state);
        digest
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

    /// Visits each state on the way with its depth, until `visit` gives true. Gives how the last step ended.
    pub fn walk(&mut self, path: &[Move], mut visit: impl FnMut(&mut S, usize) -> bool) -> StepEnd {
        self.go_to_first_state();
        for depth in 0.. {
            self.system.mark();
            if visit(self.system, depth) || depth == path.len() {
                break;
            }
            match self.system.step(path[depth], &mut Footprint::default()).end {
                StepEnd::State => {}
                other => return other,
            }
        }
        StepEnd::State
    }

    /// Whether a sibling fails or stops is for the search to find.
    fn repeat_last_step(&mut self, path: &[Move]) -> Result<(), PassResult> {
        let (mut earlier, mut expander) = (FxHashSet::default(), Expander::default());
        let end = self.walk(path, |system, depth| {
            system.encode(&mut Vec::new());
            if !earlier.insert(system.fingerprint()) {
                system.note_cycle();
            }
            if depth + 1 >= path.len()
                && let Ok(Some(mut state)) = expander.open_alone(system)
                && let Some(&last) = path.get(depth)
            {
                // It may be an idle move, which is not among the state's own.
                let is_listed = expander.moves(&state).contains(&last);
                expander.more_moves().extend((!is_listed).then_some(last));
                while !expander.remaining(&state).is_empty() {
                    expander.compare(system, &mut state);
                }
                system.undo(&state.mark);
            }
            false
        });
        if end == StepEnd::Stopped { Err(PassResult::Stopped) } else { Ok(()) }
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
            Witness::Path(path) | Witness::Open(Job { path, .. }) => {
                let result = self.repeat_last_step(path);
                self.unless_cut_short(result)
            }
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
