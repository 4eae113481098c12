//! Runs one piece of work on several threads, each with a model of its own, and joins what they found.

use std::num::NonZero;
use std::thread;

use super::Subject;
use crate::host_stack::STACK_BYTES;
use crate::machine;
use crate::options::Options;
use crate::search::Ending;
use crate::search::team::Team;

/// Unless the number of jobs is given, helpers join after this many transitions. Starting one costs a few thousand.
const TRANSITIONS_ALONE: u64 = 20_000;
const MAX_JOBS: usize = 1024;

pub type Finish<S> = Result<Ending, <S as Subject>::Halt>;

/// The lead worker calls this now and then with the transitions so far.
pub type Recruit<'a> = &'a mut dyn FnMut(u64);

/// Ends the pass when its worker returns or panics, so that nobody waits for it.
struct Shift<'a>(&'a Team, usize);

impl Drop for Shift<'_> {
    fn drop(&mut self) {
        self.0.end(self.1);
    }
}

pub fn team(options: &Options) -> Team {
    // These revisit states in an order that matters, or describe the steps of one model.
    let is_sequential = options.max_depth.or(options.max_preemptions).is_some() || options.profile;
    Team::new(if is_sequential { 1 } else { jobs(options) })
}

pub fn jobs(options: &Options) -> usize {
    options.jobs.map_or_else(machine::jobs, NonZero::get).min(MAX_JOBS)
}

/// Leaves `model` as the one in which the work ended, with the others' findings added.
pub fn together<S: Subject>(
    model: &mut S,
    options: &Options,
    team: &Team,
    lead: impl FnOnce(&mut S, Recruit) -> Finish<S>,
    help: impl Fn(&mut S, usize) -> Finish<S> + Sync,
) -> Finish<S> {
    let blueprint = model.blueprint();
    let helper = |worker: usize| {
        let (_shift, mut model) = (Shift(team, worker), S::build(&blueprint, options));
        (help(&mut model, worker), model)
    };
    let (mut finish, helpers) = thread::scope(|scope| {
        let (mut wanted, mut handles) = (1..team.size, Vec::new());
        let mut recruit = |transitions: u64| {
            for worker in wanted.by_ref().take(if is_due(options, transitions) { usize::MAX } else { 0 }) {
                let spawned =
                    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || helper(worker));
                // A team needs no more than its lead, so a thread that the system refuses only costs time.
                handles.extend(spawned.ok().map(|handle| (worker, handle)));
            }
        };
        let shift = Shift(team, 0);
        recruit(0);
        let finish = lead(model, &mut recruit);
        drop(shift);
        let join = |(worker, handle): (usize, thread::ScopedJoinHandle<_>)| {
            (worker, handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        };
        (finish, handles.into_iter().map(join).collect::<Vec<_>>())
    });
    let is_failure = |finish: &Finish<S>| matches!(finish, Ok(Ending::Failed(_)));
    for (worker, (theirs, mut other)) in helpers {
        if !is_failure(&finish) && (is_failure(&theirs) || team.ended_by() == Some(worker)) {
            finish = theirs;
            std::mem::swap(model, &mut other);
        }
        model.absorb(other);
    }
    finish
}

fn is_due(options: &Options, transitions: u64) -> bool {
    options.jobs.is_some() || transitions >= TRANSITIONS_ALONE
}
