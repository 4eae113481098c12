//! One worker's pass, round by round: expand some states, swap successors with the others, and decide as they do.
//!
//! Nothing is under way between two rounds. So a worker holds at most one batch from each other, the search is over when
//! a round sends nothing and leaves nothing, and the slices as they are then make a checkpoint.

use std::collections::BTreeMap;
use std::io;

use bogorvm_cluster::Broken;
use serde::{Deserialize, Serialize};

use super::record::{Key, Record, pack, unpack};
use super::slice::Slice;
use super::successors::{Successors, Work};
use super::witness::{Executor, Journal, Witness};
use super::{DepthFirst, Peer, Portable, Share};
use crate::limit::Limit;
use crate::search::sampling::Sampler;
use crate::search::{Bounds, MIN_GRACE, PassResult, Statistics};

/// A worker's between two exchanges.
const TRANSITIONS_IN_ROUND: u64 = 1 << 13;
/// With fewer, workers wait long for each other's last region. With more, they run dry.
const REGIONS_IN_ROUND: u64 = 3;
/// Before they are packed.
const MAX_BYTES_IN_ROUND: usize = 4 << 20;
/// A worker remembers so many of the states that it has sent, and does not send them again.
const RECENT: usize = 1 << 16;
/// Times the steps of a random run: the states for each such run. That gives runs about a tenth of the time.
const STATES_FOR_RUN: u64 = 2;

pub(super) struct Pass<'a, S, T> {
    pub executor: Executor<'a, S, T>,
    pub peer: &'a mut Peer,
    pub slice: Slice,
    pub journal: Journal,
    pub progress: Progress,
    /// What the random runs between expansions go by.
    sampler: Option<&'a Sampler>,
    pub share: Share,
    recent: Vec<u128>,
    /// For each worker, the records of this round.
    batches: Vec<Vec<u8>>,
    status: Status,
}

/// The same at every worker.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    pub work: Work,
    /// Of the layer that is being expanded.
    depth: usize,
    /// Once something has been learned.
    give_up_at: Option<u64>,
}

/// What a worker tells all the others in a round.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Status {
    share: Share,
    work: Work,
    /// Those that the journal lacks.
    resources: BTreeMap<String, u64>,
    witnesses: Vec<Witness>,
    failed_at: Option<Witness>,
    stopped_at: Option<Witness>,
    limit: Option<Limit>,
    has_learned: bool,
    has_layer_left: bool,
    has_next_layer: bool,
    can_save: bool,
    wants_to_save: bool,
}

#[derive(Default)]
pub struct Summary {
    /// Those that are stored.
    pub states: u64,
    pub depth: usize,
    pub work: Work,
}

/// A whole pass from the system's present state, which is the same at every worker. Only the lead gets a counterexample.
///
/// With `depth_first`, the lead makes the pass in that way if it can.
pub fn search<S: Portable, T: Successors<S>>(
    system: &mut S,
    generator: T,
    peer: &mut Peer,
    bounds: &Bounds,
    sampler: Option<&Sampler>,
    depth_first: Option<DepthFirst<S>>,
) -> (PassResult, Summary) {
    let mut executor =
        Executor { system, generator, bounds, alarm: peer.member.alarm.clone(), first_state: Vec::new() };
    let digest = executor.begin_sharing();
    let mut pass = Pass {
        executor,
        slice: Slice::default(),
        journal: Journal { digest, resources: BTreeMap::new(), witnesses: Vec::new(), last: None },
        progress: Progress::default(),
        sampler,
        share: Share { process: peer.member.name().to_owned(), ..Share::default() },
        recent: vec![0; RECENT],
        batches: vec![Vec::new(); peer.member.count()],
        status: Status::default(),
        peer,
    };
    let ending = match pass.open(depth_first).and_then(|past| past.map_or_else(|| pass.run(), Ok)) {
        Ok(ending) => ending,
        Err(PassError::Broken) => PassResult::Bounded(Limit::Workers),
        Err(PassError::Disk(error)) => {
            let (process, folder) = (&pass.share.process, std::env::temp_dir());
            pass.executor.give_up(&format!("{process} cannot keep its queue in {}: {error}", folder.display()))
        }
    };
    // A system that has stopped is asked why, and one that has failed may be another worker's.
    if !matches!(ending, PassResult::Stopped | PassResult::Failed(_)) {
        pass.executor.go_to_first_state();
    }
    let summary = pass.summary();
    pass.peer.past.push(pass.journal);
    (ending, summary)
}

pub(super) enum PassError {
    Broken,
    Disk(io::Error),
}

impl From<Broken> for PassError {
    fn from(_: Broken) -> PassError {
        PassError::Broken
    }
}

impl From<io::Error> for PassError {
    fn from(error: io::Error) -> PassError {
        PassError::Disk(error)
    }
}

impl Summary {
    pub fn statistics(&self) -> Statistics {
        let Work { transitions, states, depth, .. } = self.work;
        Statistics { states: states.max(self.states), transitions, depth: depth.max(self.depth) }
    }
}

impl<S: Portable, T: Successors<S>> Pass<'_, S, T> {
    pub fn summary(&self) -> Summary {
        let states = self.peer.shares.iter().map(|share| share.states).sum();
        Summary { states, depth: self.progress.depth, work: self.progress.work }
    }

    /// The limit that this worker has passed, if any.
    pub fn limit(&self) -> Option<Limit> {
        let (bounds, so_far) = (self.executor.bounds, self.summary().statistics());
        bounds.exceeded(&so_far).or(bounds.states.is_some_and(|limit| so_far.states > limit).then_some(Limit::States))
    }

    fn run(&mut self) -> Result<PassResult, PassError> {
        loop {
            self.work()?;
            let statuses = self.swap()?;
            if let Some(ending) = self.decide(statuses)? {
                return Ok(ending);
            }
        }
    }

    fn work(&mut self) -> io::Result<()> {
        self.status.limit = self.status.limit.or_else(|| self.limit());
        let Work { transitions, largest_region, states, .. } = self.progress.work;
        let of_region = largest_region.saturating_mul(transitions) / states.max(1);
        let (budget, mut bytes) = (TRANSITIONS_IN_ROUND.max(REGIONS_IN_ROUND * of_region), 0);
        while self.status.limit.is_none() && self.status.work.transitions < budget && bytes < MAX_BYTES_IN_ROUND {
            if !T::IS_LAYERED && !self.slice.has_next()? {
                self.slice.begin_next_layer();
            }
            if !self.slice.has_next()? {
                break;
            }
            match self.expand_next()? {
                Some(more) => bytes += more,
                None => break,
            }
        }
        Ok(())
    }

    /// Gives the bytes that it has read and written. If it gives none, the status says why, and the state stays queued.
    fn expand_next(&mut self) -> io::Result<Option<usize>> {
        let Pass { executor, slice, status, recent, batches, .. } = self;
        let (record, end) = slice.peek()?;
        // The state decides whether a random run is due, so the same runs are made however the work is shared out.
        let seed = record.key.hash() as u64;
        let due = self.sampler.filter(|sampler| seed.is_multiple_of(STATES_FOR_RUN * sampler.effort_of_run()));
        if let Some(draw) = due.map(|sampler| sampler.draw_with(seed))
            && status.attempt(executor, |executor| executor.run(draw), || Witness::Run(draw)).is_none()
        {
            return Ok(None);
        }
        let (mut successors, mut encodings) = (Vec::new(), Vec::new());
        let reach = |system: &mut S, key: Key| {
            let (hash, start) = (key.hash(), encodings.len());
            let is_known = std::mem::replace(&mut recent[hash as usize % RECENT], hash) == hash
                || key.tag().owner(batches.len()) == self.peer.member.index && slice.table.contains(hash);
            if !is_known {
                system.encode(&mut encodings);
                successors.push((key, start..encodings.len()));
            }
        };
        let expand = |executor: &mut Executor<S, T>| executor.expand(record, self.progress.depth, reach);
        let Some(work) = status.attempt(executor, expand, || Witness::State(record.key, record.state.to_vec())) else {
            return Ok(None);
        };
        for (key, range) in successors {
            let owner = key.tag().owner(batches.len());
            Record { key, parent: record.key.tag(), state: &encodings[range] }.append_to(&mut batches[owner]);
        }
        status.work.add(work);
        let bytes = record.state.len() + encodings.len();
        slice.pop(end);
        Ok(Some(bytes))
    }

    /// Gives every worker's status.
    fn swap(&mut self) -> Result<Vec<Status>, PassError> {
        let (own, has_sent) = (self.peer.member.index, self.batches.iter().any(|batch| !batch.is_empty()));
        // A worker's batch for itself is only received in its turn.
        let pack_for = |(to, batch): (usize, &Vec<u8>)| if to == own { Vec::new() } else { pack(batch) };
        let mut packed: Vec<Vec<u8>> = self.batches.iter().enumerate().map(pack_for).collect();
        self.share.states = self.slice.table.count();
        self.share.transitions += self.status.work.transitions;
        self.share.bytes_sent += packed.iter().map(|batch| batch.len() as u64).sum::<u64>();
        let system = &self.executor.system;
        let resources = system.resources(|name| !self.journal.resources.contains_key(name)).into_iter();
        let status = Status {
            resources: resources.map(|name| (name.clone(), system.hash_of_resource(&name))).collect(),
            share: self.share.clone(),
            has_learned: self.executor.system.has_learned(),
            has_layer_left: self.slice.has_next()?,
            has_next_layer: has_sent || self.slice.has_next_layer(),
            can_save: self.peer.saver.is_some(),
            wants_to_save: self.peer.saver.as_ref().is_some_and(|saver| saver.is_due()),
            ..std::mem::take(&mut self.status)
        };
        let messages = self.peer.member.exchange(|to| (status.clone(), std::mem::take(&mut packed[to])))?;
        for (from, (_, batch)) in messages.iter().enumerate() {
            let records = unpack(batch)?;
            Record::each(if from == own { &self.batches[own] } else { &records }, |record| self.slice.receive(record))?;
        }
        self.batches.iter_mut().for_each(Vec::clear);
        Ok(messages.into_iter().map(|(status, _)| status).collect())
    }

    /// Every worker has the same statuses, and so comes to the same decision.
    fn decide(&mut self, mut statuses: Vec<Status>) -> Result<Option<PassResult>, PassError> {
        let known = self.journal.witnesses.len();
        for status in &mut statuses {
            if let Some(name) = self.executor.changed_resource(&status.resources) {
                let (here, there) = (&self.share.process, &status.share.process);
                return Ok(Some(self.executor.give_up(&format!("resource {name} differs between {there} and {here}"))));
            }
            self.journal.resources.append(&mut status.resources);
            self.progress.work.add(status.work);
            self.journal.witnesses.append(&mut status.witnesses);
        }
        self.peer.shares = statuses.iter().map(|status| status.share.clone()).collect();
        tracing::trace!(transitions = ?statuses.iter().map(|it| it.work.transitions).collect::<Vec<_>>(), "a round");
        let any = |holds: fn(&Status) -> bool| statuses.iter().any(holds);
        let failed_at = statuses.iter().find_map(|status| status.failed_at.clone());
        self.journal.last = failed_at.clone().or_else(|| statuses.iter().find_map(|status| status.stopped_at.clone()));
        if let Some(witness) = failed_at {
            // Only the races that it lists are at stake.
            _ = self.executor.repeat_all(&self.journal.witnesses[known..]);
            return self.rebuild(&witness).map(Some);
        } else if self.journal.last.is_some() {
            return Ok(Some(self.executor.conclude(&self.journal)));
        }
        self.status.limit = self.executor.repeat_all(&self.journal.witnesses[known..]).err();
        let limit = statuses.iter().find_map(|status| status.limit);
        if limit.is_none() && !any(|it| it.has_layer_left) {
            let (has_more, done) = (any(|it| it.has_next_layer), self.progress.work.transitions);
            let give_up_at = &mut self.progress.give_up_at;
            if any(|it| it.has_learned)
                && (done >= *give_up_at.get_or_insert(done + MIN_GRACE.max(done / 4)) || !has_more)
            {
                return Ok(Some(self.executor.conclude(&self.journal)));
            } else if !has_more {
                return Ok(Some(self.ending_without_states()));
            }
            self.slice.begin_next_layer();
            self.progress.depth += usize::from(T::IS_LAYERED);
        }
        if any(|it| it.wants_to_save) || limit.is_some() && any(|it| it.can_save) {
            self.save(limit.is_some())?;
        }
        Ok(limit.map(PassResult::Bounded))
    }

    fn ending_without_states(&self) -> PassResult {
        let too_many = self.executor.bounds.states.is_some_and(|limit| self.summary().statistics().states > limit);
        let limit = self.status.limit.or(too_many.then_some(Limit::States));
        limit
            .or(self.progress.work.is_cut_off.then_some(Limit::Depth))
            .map_or(PassResult::Exhausted, PassResult::Bounded)
    }
}

impl Status {
    /// Does a piece of work, and notes it if the others have to know. None if this worker cannot go on.
    fn attempt<S: Portable, T, R>(
        &mut self,
        executor: &mut Executor<S, T>,
        work: impl FnOnce(&mut Executor<S, T>) -> Result<R, PassResult>,
        witness: impl FnOnce() -> Witness,
    ) -> Option<R> {
        executor.system.take_news();
        match work(executor) {
            Ok(result) => {
                self.witnesses.extend(executor.system.take_news().then(witness));
                return Some(result);
            }
            Err(PassResult::Failed(_)) => self.failed_at = Some(witness()),
            Err(PassResult::Bounded(limit)) => self.limit = Some(limit),
            Err(PassResult::Stopped) => self.stopped_at = Some(witness()),
            Err(PassResult::Exhausted | PassResult::Learned) => unreachable!("one piece of work does not end a pass"),
        }
        None
    }
}
