//! Exhaustive depth-first search, backtracking by undo. The path is a vector, so depth costs no host stack.

mod sharing;

use rustc_hash::FxHashSet;

use super::idle::{Component, Components, Idleness};
use super::siblings::{Family, Siblings, add_choices};
use super::team::{Sign, Team};
use super::visited::Visited;
use super::{Bounds, Counterexample, Ending, Failure, MIN_GRACE, Statistics, System};
use crate::limit::Limit;
use crate::schedule::{Cause, End, Move, Prospect};
use crate::state::Fingerprint;
use sharing::Share;

const TRANSITIONS_BETWEEN_CHECKS: u64 = 1 << 10;

struct Node<M> {
    mark: M,
    /// Its moves run from here to the next node's, and those before `next` are taken.
    first_move: usize,
    next: usize,
    family: Family,
    /// On the path here, and the thread that one more would take the processor from.
    preemptions: usize,
    running: Option<u16>,
    component: Option<Component>,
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
    moves: Vec<Move>,
    siblings: Siblings,
    visited: Visited,
    components: Components,
    graphs: FxHashSet<u128>,
    has_skipped_preemptions: bool,
    give_up_at: Option<u64>,
}

/// A whole pass by one worker, from the system's present state.
pub fn search<S: System>(system: &mut S, bounds: &Bounds, statistics: &mut Statistics) -> Ending {
    let team = Team::new(1);
    let ending = Search::new(system, bounds, &team, 0).run(u64::MAX).expect("a slice without a limit ends the pass");
    *statistics = team.statistics();
    ending
}

impl<'a, S: System> Search<'a, S> {
    /// Every worker's system must be in the pass's first state. Under a bound on depth or preemptions, there is one.
    pub fn new(system: &'a mut S, bounds: &'a Bounds, team: &'a Team, worker: usize) -> Self {
        Search {
            share: Share::new(system, worker),
            system,
            bounds,
            team,
            statistics: Statistics::default(),
            path: Vec::new(),
            moves: Vec::new(),
            siblings: Siblings::default(),
            visited: Visited::new(bounds.depth.or(bounds.preemptions).is_some(), team.table.clone()),
            components: Components::default(),
            graphs: FxHashSet::default(),
            has_skipped_preemptions: false,
            give_up_at: None,
        }
    }

    /// Takes this many more transitions. None if the pass is not over then. If another worker has ended it, the
    /// ending is `Learned`, which claims nothing.
    pub fn run(&mut self, transitions: u64) -> Option<Ending> {
        let result = self.run_until(self.statistics.transitions.saturating_add(transitions));
        self.report();
        let team = self.team;
        Some(match result {
            Ok(()) => return None,
            // The next pass has other states, and might have fitted.
            Err(Ending::Exhausted | Ending::Bounded(Limit::States)) if team.has(Sign::Learned) => Ending::Learned,
            Err(Ending::Exhausted) if self.bounds.states.is_some_and(|limit| team.statistics().states > limit) => {
                Ending::Bounded(Limit::States)
            }
            Err(Ending::Exhausted) if self.visited.has_unexpanded_states() => Ending::Bounded(Limit::Depth),
            // What looked like a way out of a cycle may only have been a run that a driver dropped.
            Err(Ending::Exhausted) if team.has(Sign::Cycle) && team.has(Sign::DroppedRuns) => {
                Ending::Bounded(Limit::DroppedRuns)
            }
            Err(Ending::Exhausted) if self.has_skipped_preemptions => {
                Ending::Bounded(Limit::Preemptions(self.bounds.preemptions.unwrap_or(0)))
            }
            Err(ending) => ending,
        })
    }

    fn run_until(&mut self, transitions: u64) -> Result<(), Ending> {
        while self.statistics.transitions < transitions {
            let Some(node) = self.path.last_mut() else {
                self.find_work()?;
                continue;
            };
            if node.next < self.moves.len() {
                self.advance()?;
            } else if let Some(component) = &mut node.component
                // A pass that has learned something may have missed the way out.
                && let Some(idleness) = component.idleness().filter(|_| !self.system.has_learned() && !self.team.has(Sign::Learned))
            {
                self.system.undo(&node.mark);
                match idleness {
                    Idleness::Waits => self.system.idle_moves(component.reads_clock, &mut self.moves),
                    Idleness::Stalls => {
                        self.path.pop();
                        return Err(self.failure(Failure::Stall));
                    }
                }
            } else {
                self.retreat();
            }
        }
        Ok(())
    }

    /// Takes the newest state's next move.
    #[inline]
    fn advance(&mut self) -> Result<(), Ending> {
        let node = self.path.last_mut().expect("the path is not empty");
        self.system.undo(&node.mark);
        if let Some(random) = &mut self.share.shuffle {
            let pick = random.usize(node.next..self.moves.len());
            self.moves.swap(node.next, pick);
        }
        let (next, family) = (self.moves[node.next], node.family);
        node.next += 1;
        let step = self.siblings.step(self.system, next);
        add_choices(&mut self.moves, next, step);
        if let Some(component) = &mut node.component {
            component.follow(&step);
        }
        self.statistics.transitions += 1;
        // A step beyond the bound is still taken, because it may show a race in those within it.
        let preemptions = node.preemptions + usize::from(node.running.is_some_and(|running| running != next.thread));
        let is_beyond = self.bounds.preemptions.is_some_and(|limit| preemptions > limit);
        self.has_skipped_preemptions |= is_beyond;
        let was_visited = !is_beyond && step.visited.is_some_and(|graph| !self.graphs.insert(graph));
        self.components.has_dropped_runs |= node.component.is_some() && (was_visited || step.end == End::Abandoned);
        match step.end {
            _ if is_beyond || was_visited => {}
            End::Violation => return Err(self.failure(Failure::Step)),
            End::Stopped => return Err(Ending::Stopped),
            End::State | End::Abandoned => {}
        }
        if let Some(race) = self.siblings.check(self.system, family, next) {
            self.path.pop();
            return Err(self.failure(race));
        }
        self.check_bounds()?;
        let goes_on = step.end == End::State && !is_beyond && !was_visited;
        if goes_on { self.arrive(Some(next.thread), preemptions) } else { self.link(None) }
    }

    #[inline]
    fn check_bounds(&mut self) -> Result<(), Ending> {
        let transitions = self.statistics.transitions;
        if self.system.has_learned()
            && transitions >= *self.give_up_at.get_or_insert(transitions + MIN_GRACE.max(transitions / 4))
        {
            return Err(Ending::Learned);
        } else if self.team.needs_attention() {
            self.attend()?;
        }
        if transitions.is_multiple_of(TRANSITIONS_BETWEEN_CHECKS) {
            self.report();
            self.bounds.exceeded(&self.team.statistics()).map_or(Ok(()), |limit| Err(Ending::Bounded(limit)))?;
        }
        Ok(())
    }

    /// Whether the present state stays out of the shared table until its component is finished.
    #[inline]
    fn is_held_back(&self) -> bool {
        self.team.size > 1 && self.system.awaits_idleness()
    }

    /// Deals with the state that the system is in.
    #[inline]
    fn arrive(&mut self, last_thread: Option<u16>, preemptions: usize) -> Result<(), Ending> {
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
            true => [!self.components.is_open(state) && !self.team.table.contains(state); 2].into(),
            false => self.visited.reach(state, cost),
        };
        if !needs_expanding {
            return self.link(Some(state));
        } else if is_new && self.bounds.states.is_some_and(|limit| self.states_of_team() >= limit) {
            return Err(Ending::Bounded(Limit::States));
        }
        self.statistics.states += u64::from(is_new);
        self.statistics.depth = self.statistics.depth.max(depth);
        self.expand(state, last_thread, preemptions)
    }

    /// Puts the present state on the path, if it has moves.
    #[inline]
    fn expand(&mut self, state: Fingerprint, last_thread: Option<u16>, preemptions: usize) -> Result<(), Ending> {
        let (first_move, depth) = (self.moves.len(), self.path.len());
        match self.system.moves(&mut self.moves) {
            Prospect::Deadlock => return Err(self.failure(Failure::Deadlock)),
            Prospect::Finished => {
                self.statistics.states -= u64::from(self.is_held_back() && !self.team.table.insert(state));
                return self.link(None);
            }
            Prospect::Moves if self.bounds.depth.is_some_and(|limit| depth >= limit) => {
                self.moves.truncate(first_move);
                self.visited.cut_off(state);
                return self.link(None);
            }
            Prospect::Moves => {}
        }
        // Going on with the same thread first finds the schedules with few preemptions first.
        if let Some(same) = self.moves[first_move..].iter().position(|each| Some(each.thread) == last_thread) {
            self.moves[first_move..=first_move + same].rotate_right(1);
        }
        let running =
            last_thread.filter(|&thread| self.moves[first_move] == Move { thread, cause: Cause::Run, choice: 0 });
        let component = self.system.awaits_idleness().then(|| self.components.enter(state));
        self.path.push(Node {
            mark: self.system.mark(),
            first_move,
            next: first_move,
            preemptions,
            running,
            family: self.siblings.begin_family(),
            component,
        });
        Ok(())
    }

    /// Notes a step that leads to nothing that needs expanding.
    #[inline]
    fn link(&mut self, to: Option<Fingerprint>) -> Result<(), Ending> {
        if let Some(Node { component: Some(component), .. }) = self.path.last_mut() {
            self.components.link(component, to);
        }
        Ok(())
    }

    #[inline]
    fn retreat(&mut self) {
        let node = self.path.pop().expect("the path is not empty");
        self.moves.truncate(node.first_move);
        self.siblings.end_family(node.family);
        self.share.given = self.share.given.min(self.path.len());
        let parent = self.path.last_mut().and_then(|parent| parent.component.as_mut());
        self.components.leave(node.component, parent, |state| {
            self.statistics.states -= u64::from(self.team.size > 1 && !self.team.table.insert(state));
        });
    }

    /// The moves from the pass's first state, through this many states of the path.
    fn schedule(&self, length: usize) -> Vec<Move> {
        let taken = self.path[..length].iter().map(|node| self.moves[node.next - 1]);
        self.share.stem_moves().iter().copied().chain(taken).collect()
    }

    fn failure(&self, failure: Failure) -> Ending {
        Ending::Failed(Counterexample { schedule: self.schedule(self.path.len()), failure })
    }
}
