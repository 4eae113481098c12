//! Runs one piece of work on several threads, each with a system of its own, and joins what they found.

use std::thread;

use bogorvm_base::host_stack::STACK_BYTES;

use super::Subject;
use crate::job::{Strategy, thread_count};
use crate::search::team::Team;
use crate::search::{Bounds, PassResult};

/// Unless the number of jobs is given, helpers join after this many transitions. Starting one costs a few thousand.
const TRANSITIONS_ALONE: u64 = 20_000;

pub type PassOrError<S> = Result<PassResult, <S as Subject>::RestartError>;

/// The lead worker calls this now and then with the transitions so far.
pub type StartHelpers<'a> = &'a mut dyn FnMut(u64);

/// Ends the pass when its worker returns or panics, so that nobody waits for it.
struct EndGuard<'a>(&'a Team, usize);

impl Drop for EndGuard<'_> {
    fn drop(&mut self) {
        self.0.end(self.1);
    }
}

pub fn team(strategy: &Strategy, bounds: &Bounds) -> Team {
    // These revisit states in an order that matters, or describe the steps of one system.
    let is_sequential = bounds.depth.or(bounds.preemptions).is_some() || strategy.profile;
    Team::new(if is_sequential { 1 } else { thread_count(strategy.jobs) })
}

/// Leaves `system` as the one in which the work ended, with the others' findings added.
pub fn together<S: Subject>(
    system: &mut S,
    strategy: &Strategy,
    team: &Team,
    lead: impl FnOnce(&mut S, StartHelpers) -> PassOrError<S>,
    help: impl Fn(&mut S, usize) -> PassOrError<S> + Sync,
) -> PassOrError<S> {
    let blueprint = system.blueprint();
    let helper = |worker: usize| {
        let (_guard, mut system) = (EndGuard(team, worker), S::build(&blueprint));
        (help(&mut system, worker), system)
    };
    let (mut finish, helpers) = thread::scope(|scope| {
        let (mut wanted, mut handles) = (1..team.size, Vec::new());
        let mut start_helpers = |transitions: u64| {
            for worker in wanted.by_ref().take(if is_due(strategy, transitions) { usize::MAX } else { 0 }) {
                let spawned =
                    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || helper(worker));
                // A team needs no more than its lead, so a thread that the system refuses only costs time.
                handles.extend(spawned.ok().map(|handle| (worker, handle)));
            }
        };
        let guard = EndGuard(team, 0);
        start_helpers(0);
        let finish = lead(system, &mut start_helpers);
        drop(guard);
        let join = |(worker, handle): (usize, thread::ScopedJoinHandle<_>)| {
            (worker, handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        };
        (finish, handles.into_iter().map(join).collect::<Vec<_>>())
    });
    let is_failure = |finish: &PassOrError<S>| matches!(finish, Ok(PassResult::Failed(_)));
    for (worker, (theirs, mut other)) in helpers {
        if !is_failure(&finish) && (is_failure(&theirs) || team.ended_by() == Some(worker)) {
            finish = theirs;
            std::mem::swap(system, &mut other);
        }
        system.absorb(other);
    }
    finish
}

fn is_due(strategy: &Strategy, transitions: u64) -> bool {
    strategy.jobs.is_some() || transitions >= TRANSITIONS_ALONE
}
