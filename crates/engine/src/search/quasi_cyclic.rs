//! Quasi-cyclic search: only boundary states are kept for good. Each begins a region, which ends at boundary states,
//! and whose visited set is thrown away. Regions share nothing else, so any worker can take any of them.
//!
//! Any boundary is sound: every state lies in a region, and each region is searched whole.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::sync::{Condvar, Mutex, MutexGuard};

use bogorvm_base::host_stack::STACK_BYTES;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::team::Team;
use super::{Bounds, Counterexample, PassResult, Statistics, System, dfs};
use crate::Fingerprint;
use crate::footprint::Footprint;
use crate::limit::Limit;
use crate::schedule::{Move, Prospect, Step};

/// The transitions between two looks at what the other workers have found.
const SLICE: u64 = 4_000;

pub trait Cyclic: System + Send {
    fn is_at_boundary(&mut self) -> bool;
    /// Searching a restored snapshot goes exactly as searching the original would.
    fn snapshot(&self) -> Box<[u64]>;
    fn restore(&mut self, snapshot: &[u64]);
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Regions {
    pub regions: u64,
    /// The boundary states, and the largest region of each worker.
    pub peak_states: u64,
}

struct WorkQueue {
    /// Each boundary state with the one whose region found it.
    parents: FxHashMap<Fingerprint, Fingerprint>,
    waiting: VecDeque<(Fingerprint, Box<[u64]>)>,
    busy: usize,
    total: Statistics,
    /// With the region in which it came.
    ending: Option<(PassResult, Fingerprint)>,
}

struct Shared<'a> {
    queue: Mutex<WorkQueue>,
    changed: Condvar,
    bounds: &'a Bounds,
}

/// A system that ends at each boundary state but its first. `reach` deals with those, and says how it ends.
struct Region<'a, S, R> {
    system: &'a mut S,
    has_begun: bool,
    reach: R,
}

/// Ends the search if its worker panics, so that nobody waits for it.
struct EndGuard<'a>(&'a Shared<'a>);

impl Drop for EndGuard<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.queue().ending.get_or_insert((PassResult::Stopped, 0));
        }
        self.0.changed.notify_all();
    }
}

/// All the systems are in the first state. They are left in any.
pub fn search<S: Cyclic>(
    lead: &mut S,
    helpers: &mut [S],
    bounds: &Bounds,
    statistics: &mut Statistics,
) -> (PassResult, Regions) {
    let (first, snapshot) = (lead.fingerprint(), lead.snapshot());
    let (parents, waiting) = ([(first, first)].into_iter().collect(), [(first, snapshot.clone())].into());
    let queue = WorkQueue { parents, waiting, busy: 0, total: Statistics::default(), ending: None };
    let shared = Shared { queue: Mutex::new(queue), changed: Condvar::new(), bounds };
    let largest: u64 = std::thread::scope(|scope| {
        // A thread that the system refuses only costs time.
        let spawn = |helper| {
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || shared.work(helper)).ok()
        };
        let handles: Vec<_> = helpers.iter_mut().filter_map(spawn).collect();
        let own = shared.work(lead);
        handles.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).sum::<u64>()
            + own
    });
    let WorkQueue { parents, total, ending, .. } = shared.queue.into_inner().expect("no worker has panicked");
    *statistics = total;
    let ending = match ending {
        Some((PassResult::Failed(Counterexample { schedule, failure }), region)) => {
            lead.restore(&snapshot);
            way_to(lead, &parents, region).map_or(PassResult::Stopped, |way| {
                PassResult::Failed(Counterexample { schedule: [way, schedule].concat(), failure })
            })
        }
        Some((ending, _)) => ending,
        None => PassResult::Exhausted,
    };
    (ending, Regions { regions: parents.len() as u64, peak_states: parents.len() as u64 + largest })
}

/// Searches the regions from the first state to a boundary state again, each only as far as the next.
fn way_to<S: Cyclic>(
    system: &mut S,
    parents: &FxHashMap<Fingerprint, Fingerprint>,
    last: Fingerprint,
) -> Option<Vec<Move>> {
    let chain: Vec<Fingerprint> =
        std::iter::successors(Some(last), |state| parents.get(state).copied().filter(|it| it != state)).collect();
    let crossings = chain.iter().rev().skip(1).map(|&goal| cross_region(system, |state| state == goal));
    Some(crossings.collect::<Option<Vec<_>>>()?.concat())
}

/// Goes from one boundary state to the first of the next ones that is the goal, and gives the moves.
pub(super) fn cross_region<S: Cyclic>(system: &mut S, is_goal: impl Fn(Fingerprint) -> bool) -> Option<Vec<Move>> {
    let reach = |system: &mut S| if is_goal(system.fingerprint()) { Prospect::Deadlock } else { Prospect::Finished };
    let mut region = Region { system, has_begun: false, reach };
    let PassResult::Failed(found) = dfs::search(&mut region, &Bounds::default(), &mut Statistics::default()) else {
        return None;
    };
    system.restore(&system.snapshot());
    Some(found.schedule)
}

/// Searches the present state's region, and calls `reach` in each boundary state at which it ends.
pub(super) fn explore_region<S: Cyclic>(
    system: &mut S,
    bounds: &Bounds,
    mut reach: impl FnMut(&mut S, Fingerprint),
) -> Result<Statistics, PassResult> {
    let reach = |system: &mut S| {
        let state = system.fingerprint();
        reach(system, state);
        Prospect::Finished
    };
    let mut statistics = Statistics::default();
    match dfs::search(&mut Region { system, has_begun: false, reach }, bounds, &mut statistics) {
        PassResult::Exhausted => Ok(statistics),
        other => Err(other),
    }
}

impl Shared<'_> {
    fn queue(&self) -> MutexGuard<'_, WorkQueue> {
        self.queue.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    /// Gives the number of states in its largest region.
    fn work<S: Cyclic>(&self, system: &mut S) -> u64 {
        let (_guard, mut largest) = (EndGuard(self), 0);
        loop {
            let must_wait =
                |queue: &mut WorkQueue| queue.waiting.is_empty() && queue.busy > 0 && queue.ending.is_none();
            let mut queue =
                self.changed.wait_while(self.queue(), must_wait).unwrap_or_else(std::sync::PoisonError::into_inner);
            let Some((start, snapshot)) = queue.waiting.pop_front().filter(|_| queue.ending.is_none()) else {
                return largest;
            };
            queue.busy += 1;
            drop(queue);
            system.restore(&snapshot);
            largest = largest.max(self.explore(system, start));
        }
    }

    /// Gives the number of the region's states.
    fn explore<S: Cyclic>(&self, system: &mut S, start: Fingerprint) -> u64 {
        let reach = |system: &mut S| {
            let state = system.fingerprint();
            let WorkQueue { parents, waiting, .. } = &mut *self.queue();
            if let Entry::Vacant(new) = parents.entry(state) {
                new.insert(start);
                waiting.push_back((state, system.snapshot()));
                self.changed.notify_one();
            }
            Prospect::Finished
        };
        let (mut region, team, unbounded) =
            (Region { system, has_begun: false, reach }, Team::new(1), Bounds::default());
        let (mut pass, mut reported) = (dfs::Search::new(&mut region, &unbounded, &team, 0), Statistics::default());
        loop {
            let (ending, now) = (pass.run(SLICE), pass.statistics);
            let queue = &mut *self.queue();
            queue.total.states += now.states - reported.states;
            queue.total.transitions += now.transitions - reported.transitions;
            (queue.total.depth, reported) = (queue.total.depth.max(now.depth), now);
            let too_many = self.bounds.states.is_some_and(|limit| queue.total.states > limit).then_some(Limit::States);
            let is_over = ending.is_some();
            match ending.filter(|ending| !matches!(ending, PassResult::Exhausted)) {
                Some(failure @ PassResult::Failed(_)) => queue.ending = Some((failure, start)),
                other => {
                    let ending = other
                        .or_else(|| too_many.or_else(|| self.bounds.exceeded(&queue.total)).map(PassResult::Bounded));
                    queue.ending = queue.ending.take().or(ending.map(|ending| (ending, start)));
                }
            }
            if is_over || queue.ending.is_some() {
                queue.busy -= 1;
                return now.states;
            }
        }
    }
}

impl<S: Cyclic, R: FnMut(&mut S) -> Prospect> System for Region<'_, S, R> {
    type Mark = S::Mark;

    #[inline]
    fn mark(&mut self) -> S::Mark {
        self.system.mark()
    }

    #[inline]
    fn undo(&mut self, mark: &S::Mark) {
        self.system.undo(mark);
    }

    #[inline]
    fn fingerprint(&mut self) -> Fingerprint {
        self.system.fingerprint()
    }

    #[inline]
    fn moves(&mut self, moves: &mut Vec<Move>) -> Prospect {
        let is_inside = !std::mem::replace(&mut self.has_begun, true) || !self.system.is_at_boundary();
        if is_inside { self.system.moves(moves) } else { (self.reach)(self.system) }
    }

    #[inline]
    fn step(&mut self, next: Move, footprint: &mut Footprint) -> Step {
        self.system.step(next, footprint)
    }

    fn position(&self, next: Move) -> u64 {
        self.system.position(next)
    }

    fn thread_key(&self, thread: u16) -> u32 {
        self.system.thread_key(thread)
    }

    fn thread_with_key(&self, key: u32) -> u16 {
        self.system.thread_with_key(key)
    }

    fn threads_owed_a_turn(&mut self) -> Vec<u32> {
        self.system.threads_owed_a_turn()
    }

    fn failure_signature(&mut self) -> u64 {
        self.system.failure_signature()
    }
}
