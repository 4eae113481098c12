//! How long threads stall: the time that passes in a run while some thread could run.
//!
//! # Algorithm
//!
//! `--patience` bounds that time. Keeping it in the state would multiply the states of a program that polls by the number of
//! polls that fit, so a pass first leaves it out. Timers then stand still during a stall, and each may fire if the stall that it
//! needs by itself is short enough. That allows every run that the bound allows, and some more.
//!
//! A *ledger* beside the state, which no fingerprint sees, adds up what the path has really needed. If the program fails on a
//! path that is over the bound, or such a path goes on and on as a ticker's does, the feature `CountsStalls` is learned. From then on
//! the total is in the state and timers run during a stall, as they also do in a program that reads the clock.
//!
//! # Invariants
//!
//! Without the feature, a timer's true deadline lies after the one in the state by no more than the total stall so far. So a
//! timer that is withheld would need more than `--patience` on every path to that state.

use super::Vm;
use crate::facts::{Fact, Feature};
use crate::state::{Ledger, Thread, Timer};

/// A path that is in doubt for so many steps is taken to go on for ever.
const ENDLESS_DOUBT: u32 = 1_000;

impl Vm {
    /// Whether timers run during a stall.
    #[inline]
    pub(super) fn counts_stalls(&self) -> bool {
        self.clock_matters() || self.facts.has(Feature::CountsStalls) || !self.settings.patient_classes.is_empty()
    }

    #[inline]
    pub fn is_over_bound(&self) -> bool {
        self.state.world.ledger.stalled >= self.settings.patience.max(1) && !self.counts_stalls()
    }

    /// What is learned if the path that has led here matters, although it may be none that the program can take.
    #[inline]
    pub fn doubt_about_path(&self) -> Option<Fact> {
        self.is_over_bound().then_some(Fact::Uses(Feature::CountsStalls)).or(self.doubt_about_permits())
    }

    /// Moves the ledger on to a deadline of the running thread's.
    pub(super) fn stall_until(&mut self, due: i64) {
        let ledger @ Ledger { now, stalled, .. } = self.state.world.ledger;
        let is_ready_at = |thread: &Thread| match thread.timer {
            _ if self.can_run(thread) => now,
            Timer::None => i64::MAX,
            Timer::Left(_) => thread.due.max(now),
        };
        let others = || self.state.threads.live().filter(|(id, _)| *id != self.current);
        let stall = others().map(|(_, other)| due.saturating_sub(is_ready_at(other))).max().unwrap_or(0).max(0);
        if self.recorder.is_some() && stall > 0 {
            let late = others().filter(|(_, other)| is_ready_at(other) < due).map(|(_, other)| other.object);
            let late: Vec<_> = late.collect();
            self.recorder.iter_mut().for_each(|recorder| recorder.note_stalled(&late));
        }
        self.state.world.ledger = Ledger { now: now.max(due), stalled: stalled.saturating_add(stall), ..ledger };
    }

    /// The first deadline after `free` that a patient class has set, which no stall may reach. Helpers of tests go by their names.
    pub(super) fn first_patient_deadline(&self, free: i64) -> i64 {
        if self.settings.patient_classes.is_empty() {
            return i64::MAX;
        }
        let is_patient = |thread| {
            let mut classes = self.state.threads.stack(thread).frames.iter().rev().map(|frame| frame.code.method.class);
            classes.find(|class| class.is_own()).and_then(|class| class.name.split('$').next()).is_some_and(|outer| {
                let is_helper =
                    outer.rsplit('/').next().is_some_and(|name| name.starts_with("Test") || name.contains("TestUtil"));
                is_helper || self.settings.patient_classes.contains(&outer)
            })
        };
        self.timers()
            .filter(|&(thread, left)| left > free && is_patient(thread))
            .map(|(_, left)| left)
            .min()
            .unwrap_or(i64::MAX)
    }

    /// Call after each step.
    #[inline]
    pub(super) fn limit_doubtful_path(&mut self) {
        if let Some(fact) = self.doubt_about_path() {
            self.state.world.ledger.doubtful_steps += 1;
            if self.state.world.ledger.doubtful_steps >= ENDLESS_DOUBT {
                self.learn(fact);
            }
        }
    }
}
