//! Exhaustive depth-first search, backtracking by undo. The path is a vector, so depth costs no host stack.

mod saving;
mod sharing;

use rustc_hash::FxHashSet;
use sharing::Share;

use super::expand::{Abort, Expander, Expansion, Transition};
use super::idle::{Component, IdleStates, Idleness};
use super::on_path::OnPath;
use super::team::{Sign, Team};
use super::visited::Visited;
use super::{Bounds, Failure, MIN_GRACE, PassResult, Statistics, System};
use crate::Fingerprint;
use crate::limit::Limit;
use crate::schedule::{Cause, Move, StepEnd};

const TRANSITIONS_BETWEEN_CHECKS: u64 = 1 << 10;

struct Node<M> {
    expansion: Expansion<M>,
    /// On the path here, and the thread that one more would take the processor from.
    preemptions: usize,
    running: Option<u16>,
    component: Option<Component>,
    /// How many of its moves were left out, because they commute with the step that led here.
    skipped: usize,
}

/// One worker's part of a pass, which can be run a slice at a time.
pub struct Search<'a, S: System> {
    pub system: &'a mut S,
    bounds: &'a Bounds,
    team: &'a Team,
    share: Share<S::Mark>,
    /// This worker's own.
    pub statistics: Statistics,
    path: Vec<Node<S::Mark>>,
    on_path: OnPath,
    expander: Expander,
    is_lean: bool,
    may_loop: bool,
    /// The transitions that it has skipped. A report counts them, so that all searches give one size for a graph.
    skipped: u64,
    visited: Visited<'a>,
    idle: IdleStates,
    graphs: FxHashSet<u128>,
    has_skipped_preemptions: bool,
    give_up_at: Option<u64>,
    /// The last step has reached a new state, which a limit has kept off the path.
    has_unopened_state: bool,
}

/// A whole pass by one worker, from the system's present state.
pub fn search<S: System>(system: &mut S, bounds: &Bounds, statistics: &mut Statistics) -> PassResult {
    let team = Team::new(1);
    let ending = Search::new(system, bounds, &team, 0).run(u64::MAX).expect("a slice without a limit ends the pass");
    *statistics = team.statistics();
    ending
}

impl<'a, S: System> Search<'a, S> {
    /// Every worker's system must be in the pass's first state. Under a bound on depth or preemptions, there is one.
    pub fn new(system: &'a mut S, bounds: &'a Bounds, team: &'a Team, worker: usize) -> Self {
        // The other order of two steps may lie beyond a bound.
        let is_lean = system.is_lean() && bounds.depth.or(bounds.preemptions).is_none();
        Search {
            is_lean,
            may_loop: false,
            skipped: 0,
            share: Share::new(system, worker, team),
            system,
            bounds,
            team,
            statistics: Statistics::default(),
            path: Vec::new(),
            on_path: OnPath::default(),
            expander: if is_lean { Expander::lean() } else { Expander::default() },
            visited: Visited::new(bounds.depth.or(bounds.preemptions).is_some(), team.table.handle()),
            idle: IdleStates::default(),
            graphs: FxHashSet::default(),
            has_skipped_preemptions: false,
            give_up_at: None,
            has_unopened_state: false,
        }
    }

    /// Takes this many more transitions. None if the pass is not over then. If another worker has ended it, the
    /// ending is `Learned`, which claims nothing.
    pub fn run(&mut self, transitions: u64) -> Option<PassResult> {
        let result = self.run_until(self.statistics.transitions.saturating_add(transitions));
        self.report();
        let team = self.team;
        Some(match result {
            Ok(()) => return None,
            // The next pass has other states, and might have fitted.
            Err(PassResult::Exhausted | PassResult::Bounded(Limit::States)) if team.has(Sign::Learned) => {
                PassResult::Learned
            }
            Err(PassResult::Exhausted) if self.bounds.states.is_some_and(|limit| team.statistics().states > limit) => {
                PassResult::Bounded(Limit::States)
            }
            Err(PassResult::Exhausted) if self.visited.has_unexpanded_states() => PassResult::Bounded(Limit::Depth),
            // What looked like a way out of a cycle may only have been a run that a driver dropped.
            Err(PassResult::Exhausted) if team.has(Sign::Cycle) && team.has(Sign::DroppedRuns) => {
                PassResult::Bounded(Limit::DroppedRuns)
            }
            Err(PassResult::Exhausted) if self.has_skipped_preemptions => {
                PassResult::Bounded(Limit::Preemptions(self.bounds.preemptions.unwrap_or(0)))
            }
            Err(ending) => ending,
        })
    }

    fn run_until(&mut self, transitions: u64) -> Result<(), PassResult> {
        while self.statistics.transitions < transitions {
            let Some(node) = self.path.last_mut() else {
                let result = self.find_work();
                self.record_news(0, result)?;
                continue;
            };
            if !self.expander.remaining(&node.expansion).is_empty() {
                let (length, result) = (self.path.len(), self.advance());
                self.record_news(length, result)?;
            } else if node.skipped > 0 && node.component.is_some_and(|component| !component.has_exit) {
                // Only all of a state's steps can tell whether any leaves its component.
                self.expander.restore_skipped(&node.expansion, std::mem::take(&mut node.skipped));
            } else if let Some(component) = &mut node.component
                // A pass that has learned something may have missed the way out.
                && let Some(idleness) = component.idleness().filter(|_| !self.system.has_learned() && !self.team.has(Sign::Learned))
            {
                self.system.undo(&node.expansion.mark);
                match idleness {
                    Idleness::Waits => self.system.idle_moves(component.reads_clock, self.expander.more_moves()),
                    Idleness::Stalls => return Err(self.abort_at_newest(Abort::Failed(Failure::Stall, None))),
                }
            } else {
                self.retreat();
            }
        }
        Ok(())
    }

    /// Takes the newest state's next move.
    #[inline]
    fn advance(&mut self) -> Result<(), PassResult> {
        let node = self.path.last_mut().expect("the path is not empty");
        let moves = self.expander.remaining(&node.expansion);
        if let Some(random) = &mut self.share.shuffle {
            moves.swap(0, random.usize(..moves.len()));
        }
        let preempts = node.running.is_some_and(|running| running != moves[0].thread);
        let preemptions = node.preemptions + usize::from(preempts);
        let is_beyond = self.bounds.preemptions.is_some_and(|limit| preemptions > limit);
        self.has_skipped_preemptions |= is_beyond;
        self.statistics.transitions += 1;
        let taken = if is_beyond {
            // A step beyond the bound is still taken, because it may show a race in those within it.
            let (by, step, race) = self.expander.compare(self.system, &mut node.expansion);
            race.map_or(Ok(Transition { by, step, arrives: false }), |race| Err(Abort::Failed(race, None)))
        } else {
            self.expander.take(self.system, &mut node.expansion, |graph, _| self.graphs.insert(graph))
        };
        let Transition { by, step, arrives } = match taken {
            Ok(transition) => transition,
            Err(abort) => return Err(self.abort_at_newest(abort)),
        };
        if let Some(component) = &mut node.component {
            component.follow(&step);
            self.idle.has_dropped_runs |= !arrives && (!is_beyond || step.end == StepEnd::Abandoned);
        }
        self.check_bounds()?;
        if arrives { self.arrive(Some(by.thread), preemptions) } else { self.link(None) }
    }

    #[inline(always)]
    fn check_bounds(&mut self) -> Result<(), PassResult> {
        let transitions = self.statistics.transitions;
        if self.system.has_learned()
            && transitions >= *self.give_up_at.get_or_insert(transitions + MIN_GRACE.max(transitions / 4))
        {
            return Err(PassResult::Learned);
        } else if self.team.needs_attention() {
            self.attend()?;
        }
        if transitions.is_multiple_of(TRANSITIONS_BETWEEN_CHECKS) {
            self.report();
            self.bounds.exceeded(&self.team.statistics()).map_or(Ok(()), |limit| Err(PassResult::Bounded(limit)))?;
            self.end_period_if_due()?;
        }
        Ok(())
    }

    /// Whether the present state stays out of the shared table until its component is finished.
    #[inline]
    fn is_held_back(&self) -> bool {
        self.team.shares_table() && self.system.awaits_idleness()
    }

    /// Deals with the state that the system is in.
    #[inline(always)]
    fn arrive(&mut self, last_thread: Option<u16>, preemptions: usize) -> Result<(), PassResult> {
        let (mut state, depth) = (self.system.fingerprint(), self.share.stem + self.path.len());
        let mut cost = depth;
        if self.bounds.preemptions.is_some() {
            // What is within the bound from here also depends on who ran last, and on what has been spent.
            state ^= u128::from(last_thread.map_or(0, |thread| self.system.thread_key(thread)));
            match self.bounds.depth {
                Some(_) => state ^= (preemptions as u128) << 32,
                None => cost = preemptions,
            }
        }
        let (needs_expanding, is_new) = match self.is_held_back() {
            true => [!self.idle.components.is_open(state) && !self.visited.table.contains(state); 2].into(),
            false => self.visited.reach(state, cost),
        };
        if !needs_expanding {
            if let Some(depth) = self.on_path.depth_of(state) {
                self.close_cycle(depth);
            }
            return self.link(Some(state));
        } else if is_new && self.bounds.states.is_some_and(|limit| self.states_of_team() >= limit) {
            self.has_unopened_state = true;
            return Err(PassResult::Bounded(Limit::States));
        }
        self.statistics.states += u64::from(is_new);
        self.statistics.depth = self.statistics.depth.max(depth);
        self.expand(state, last_thread, preemptions)
    }

    /// The last step has led back to the state at this depth. If one thread has come round by itself, it only spins, and
    /// leaving it is no preemption: a bound that counted that could rule out every run that ends.
    fn close_cycle(&mut self, depth: usize) {
        self.system.note_cycle();
        self.may_loop = true;
        if self.bounds.preemptions.is_some() {
            let (last, earlier) = self.path[depth..].split_last_mut().expect("the state is on the path");
            let thread = self.expander.last_move(&last.expansion).thread;
            if earlier.iter().all(|node| self.expander.last_move(&node.expansion).thread == thread) {
                last.running = last.running.filter(|&running| running != thread);
            }
        }
    }

    /// Puts the present state on the path, if it has moves.
    #[inline]
    fn expand(&mut self, state: Fingerprint, last_thread: Option<u16>, preemptions: usize) -> Result<(), PassResult> {
        let opened = self.expander.open(self.system).map_err(|abort| abort.after(self.schedule(self.path.len())))?;
        let Some(expansion) = opened else {
            self.statistics.states -= u64::from(self.is_held_back() && !self.visited.table.insert(state));
            return self.link(None);
        };
        if self.bounds.depth.is_some_and(|limit| self.path.len() >= limit) {
            self.expander.close(&expansion);
            self.visited.cut_off(state);
            return self.link(None);
        }
        let (moves, system) = (self.expander.remaining(&expansion), &*self.system);
        let (mut running, mut skipped) = (None, 0);
        if self.is_lean {
            // A step can be skipped only if it was taken before its sibling of a higher rank.
            moves.sort_by_key(|each| if each.cause == Cause::Run { system.rank(each.thread) } else { u32::MAX });
            // A step runs on where no other thread can move, so with two the orders would differ in the states on their way.
            if let Some(parent) = self.path.last().filter(|_| moves.len() > 2) {
                skipped = self.expander.skip_commuted(&parent.expansion, &expansion);
            }
        } else {
            // Going on with the same thread first finds the schedules with few preemptions first.
            if let Some(same) = moves.iter().position(|each| Some(each.thread) == last_thread) {
                moves[..=same].rotate_right(1);
            }
            running = last_thread.filter(|&thread| moves[0] == Move { thread, cause: Cause::Run, choice: 0 });
        }
        let component = self.system.awaits_idleness().then(|| self.idle.enter(state, self.system.lock_suspects()));
        self.on_path.push(state);
        self.path.push(Node { expansion, preemptions, running, component, skipped });
        Ok(())
    }

    /// Notes a step that leads to nothing that needs expanding.
    #[inline]
    fn link(&mut self, to: Option<Fingerprint>) -> Result<(), PassResult> {
        if let Some(Node { component: Some(component), .. }) = self.path.last_mut() {
            self.idle.link(component, to);
        }
        Ok(())
    }

    #[inline]
    fn retreat(&mut self) {
        let node = self.path.pop().expect("the path is not empty");
        self.on_path.pop();
        self.skipped += node.skipped as u64;
        self.expander.close(&node.expansion);
        self.share.given = self.share.given.min(self.path.len());
        let parent = self.path.last_mut().and_then(|parent| parent.component.as_mut());
        self.idle.leave(node.component, parent, |state| {
            self.statistics.states -= u64::from(self.team.shares_table() && !self.visited.table.insert(state));
        });
    }

    /// The moves from the pass's first state, through this many states of the path.
    fn schedule(&self, length: usize) -> Vec<Move> {
        let taken = self.path[..length].iter().map(|node| self.expander.last_move(&node.expansion));
        self.share.stem_moves().iter().copied().chain(taken).collect()
    }

    #[cold]
    fn abort_at_newest(&self, abort: Abort) -> PassResult {
        abort.after(self.schedule(self.path.len() - 1))
    }
}
