//! How one random run picks its moves.

use bogorvm_base::ObjectId;
use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::System;
use crate::footprint::{Access, Footprint, conflicts};
use crate::schedule::Move;

pub enum Policy {
    /// At random, but going on with the same thread with this probability.
    Sticky(f32),
    /// The move whose place in the code has the highest priority. A hundred threads that run the same code are then no
    /// harder to line up than two. Each step draws its place's priority again with this probability.
    Places(FxHashMap<u64, u32>, f32),
    /// Probabilistic concurrency testing: the thread with the highest priority runs. At each of a few steps, chosen in
    /// advance, the running thread drops below all others.
    Pct { priorities: FxHashMap<u16, i64>, changes: Vec<usize> },
    /// Partial-order sampling: each thread's next step has a priority, which is drawn again when a step that conflicts
    /// with it runs.
    Pos(FxHashMap<u16, Pending>),
}

pub struct Pending {
    priority: u32,
    lock: Option<ObjectId>,
    accesses: Vec<Access>,
}

impl Policy {
    /// The index of the next move. `effort` counts the steps that it tries.
    pub fn pick<S: System>(
        &mut self,
        system: &mut S,
        moves: &[Move],
        schedule: &[Move],
        random: &mut Rng,
        effort: &mut u64,
    ) -> usize {
        let best = |ranks: &mut dyn Iterator<Item = (i64, u32)>| {
            ranks.enumerate().max_by_key(|&(_, rank)| rank).expect("there is a move").0
        };
        match self {
            Policy::Sticky(stickiness) => {
                let same = moves.iter().position(|each| schedule.last().is_some_and(|last| last.thread == each.thread));
                same.filter(|_| random.f32() < *stickiness).unwrap_or_else(|| random.usize(..moves.len()))
            }
            Policy::Places(priorities, churn) => {
                let mut rank = |&each: &Move| {
                    (
                        i64::from(*priorities.entry(system.position(each)).or_insert_with(|| random.u32(..))),
                        random.u32(..),
                    )
                };
                let index = best(&mut moves.iter().map(&mut rank));
                if random.f32() < *churn {
                    priorities.remove(&system.position(moves[index]));
                }
                index
            }
            Policy::Pct { priorities, changes } => {
                if changes.contains(&schedule.len()) {
                    priorities.extend(schedule.last().map(|last| (last.thread, -(schedule.len() as i64))));
                }
                let mut rank = |each: &Move| {
                    (*priorities.entry(each.thread).or_insert_with(|| random.u32(..).into()), random.u32(..))
                };
                best(&mut moves.iter().map(&mut rank))
            }
            Policy::Pos(pending) => {
                let mark = system.mark();
                for &each in moves {
                    pending.entry(each.thread).or_insert_with(|| {
                        let mut footprint = Footprint::default();
                        let lock = system.step(each, &mut footprint).lock;
                        let mut accesses = footprint.accesses;
                        system.undo(&mark);
                        *effort += 1;
                        // Any two accesses of one variable conflict here, whether or not they synchronise.
                        accesses.iter_mut().for_each(|access| access.synchronises = false);
                        Pending { priority: random.u32(..), lock, accesses }
                    });
                }
                let index = best(&mut moves.iter().map(|each| (pending[&each.thread].priority.into(), random.u32(..))));
                let taken = pending.remove(&moves[index].thread).expect("it was just ranked");
                pending.retain(|_, other| !taken.conflicts_with(other));
                index
            }
        }
    }
}

impl Pending {
    fn conflicts_with(&self, other: &Pending) -> bool {
        let mut found = self.lock.is_some() && self.lock == other.lock;
        conflicts(&self.accesses, &other.accesses, |_, _| found = true);
        found
    }
}
