//! A Java program as the transition system that searches see.

mod portable;

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Options, Races, Subject};
use crate::reduction::{Access, Learned};
use crate::report::{Report, Verdict};
use crate::schedule::{End, Expansions, Move, Prospect, Step};
use crate::search::System;
use crate::search::frontier::Merger;
use crate::state::{Codec, Fingerprint, Frame, Image, Mark, Status, ThreadId, Timer};
use crate::trace::{Explainer, FoundRace, Profiler};
use crate::vm::{Delta, Halt, Vm};

/// A prime, so that the sample does not keep step with a loop.
const STEPS_IN_SAMPLE: u64 = 31;

/// Both sites with their callers, and the variable.
type RaceKey = ([(u32, Option<u32>); 2], u32);

pub struct JavaSystem {
    pub vm: Vm,
    /// The VM just before the base, where more class initialisers can still be run.
    pub prefix: Arc<Vm>,
    preinitialised: usize,
    /// The base state; none until there is a base.
    root: Option<Mark>,
    policy: Races,
    races: Vec<FoundRace>,
    seen_races: FxHashSet<RaceKey>,
    outcomes: Option<BTreeSet<Vec<u8>>>,
    profiler: Option<Profiler>,
    step_ends: StepEnds,
    /// Only in a pass that shares its states.
    codec: Option<Codec>,
}

/// For a sample of the steps: how many ended at each site of the application.
#[derive(Default)]
struct StepEnds {
    steps: u64,
    by_site: FxHashMap<u32, u64>,
}

impl StepEnds {
    #[inline]
    fn count<'a>(&mut self, frames: impl FnOnce() -> &'a [Frame]) {
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_IN_SAMPLE) {
            let mut places = frames().iter().rev().map(|frame| frame.place());
            if let Some(place) = places.find(|place| place.class().is_own()) {
                *self.by_site.entry(place.site()).or_default() += 1;
            }
        }
    }
}

pub struct Blueprint {
    prefix: Arc<Vm>,
    preinitialised: usize,
    learned: Learned,
}

impl JavaSystem {
    pub fn new(prefix: Arc<Vm>, options: &Options) -> JavaSystem {
        JavaSystem {
            vm: Vm::clone(&prefix),
            prefix,
            preinitialised: 0,
            root: None,
            policy: options.races,
            races: Vec::new(),
            seen_races: FxHashSet::default(),
            step_ends: StepEnds::default(),
            codec: None,
            profiler: options.profile.then(Profiler::default),
            outcomes: options.outcomes.then(BTreeSet::new),
        }
    }

    /// Begins a pass that assumes exactly these facts.
    pub fn assume(&mut self, facts: Learned) -> Result<(), Halt> {
        // The first restart runs the initialisers, and then forgets the accesses.
        for _ in 0..2 {
            self.vm.lessons = facts.clone();
            self.restart()?;
        }
        Ok(())
    }

    /// Adds what the passes found besides the verdict.
    pub fn complete(&self, report: &mut Report, explainer: &Explainer) {
        report.assumptions = explainer.assumptions(&self.vm, !self.races.is_empty());
        report.profile = self.profiler.as_ref().map(|profiler| explainer.profile(&self.vm, profiler));
        if report.verdict == Verdict::Incomplete || report.verdict == Verdict::Verified && self.vm.settings.keeps_locals
        {
            report.branching =
                explainer.branching(&self.vm, self.step_ends.by_site.iter().map(|(&site, &steps)| (site, steps)));
        }
        if self.policy == Races::Warn {
            report.races = explainer.races(&self.vm, &self.races);
        }
        if let Some(outcomes) = self.outcomes.as_ref().filter(|_| report.verdict != Verdict::Unsupported) {
            report.outcomes =
                Some(outcomes.iter().map(|output| String::from_utf8_lossy(output).into_owned()).collect());
        }
    }
}

impl Subject for JavaSystem {
    type Blueprint = Blueprint;
    type Halt = Halt;
    type Merger = Delta;

    fn build(Blueprint { prefix, preinitialised, learned }: &Blueprint, options: &Options) -> JavaSystem {
        let mut model =
            JavaSystem { preinitialised: *preinitialised, profiler: None, ..JavaSystem::new(prefix.clone(), options) };
        model.vm.lessons = learned.clone();
        model.restart().expect("nothing is left to preinitialise");
        model
    }

    fn restart(&mut self) -> Result<(), Halt> {
        let (mut lessons, assumed) = (self.vm.lessons.clone(), self.vm.assumed);
        let classes = lessons.preinitialised()[self.preinitialised..].to_vec();
        if !classes.is_empty() {
            let prefix = Arc::make_mut(&mut self.prefix);
            prefix.assumed = assumed;
            for &class in &classes {
                tracing::debug!(class = class.name, "preinitialising");
                prefix.preinitialise(class)?;
            }
            self.preinitialised += classes.len();
            lessons.add_features_of(&self.prefix.lessons);
            // What has just moved before the base wrote and raced while it was interleaved, and no longer does.
            lessons.forget_accesses();
            self.races.clear();
            self.seen_races.clear();
            (self.vm, self.root) = (Vm::clone(&self.prefix), None);
        }
        if self.root.is_none() {
            self.vm.freeze();
            self.root = Some(self.vm.state.mark());
        }
        (self.vm.learned, self.vm.lessons) = (lessons.clone(), lessons);
        self.outcomes.iter_mut().for_each(BTreeSet::clear);
        if let Some(profiler) = &mut self.profiler {
            profiler.restart(&mut self.vm);
        }
        self.rewind();
        Ok(())
    }

    fn blueprint(&self) -> Blueprint {
        Blueprint { prefix: self.prefix.clone(), preinitialised: self.preinitialised, learned: self.vm.learned.clone() }
    }

    fn learn_from(&mut self, other: &JavaSystem) {
        self.vm.lessons.add_all_of(&other.vm.lessons);
    }

    fn absorb(&mut self, other: JavaSystem) {
        self.learn_from(&other);
        self.vm.assumed.add_all_of(other.vm.assumed);
        self.races.extend(other.races);
        self.seen_races.extend(other.seen_races);
        for (site, steps) in other.step_ends.by_site {
            *self.step_ends.by_site.entry(site).or_default() += steps;
        }
        if let (Some(outcomes), Some(theirs)) = (&mut self.outcomes, other.outcomes) {
            outcomes.extend(theirs);
        }
    }

    fn rewind(&mut self) {
        self.vm.state.undo(self.root.as_ref().expect("a pass has begun"));
        // Set by another schedule, it would stop one that uses no lock and has already run to its end.
        self.vm.modelled_locks = self.prefix.modelled_locks;
    }

    fn runnable_threads(&mut self) -> i64 {
        self.vm.state.threads.live().filter(|(_, thread)| thread.status == Status::Runnable).count() as i64
    }

    fn estimate(&mut self) -> i64 {
        self.vm.state.world.heuristic.into()
    }

    fn merger(&mut self) -> Option<Delta> {
        Delta::new(&mut self.vm)
    }
}

impl System for JavaSystem {
    type Mark = Mark;

    #[inline]
    fn mark(&mut self) -> Mark {
        self.vm.state.mark()
    }

    #[inline]
    fn undo(&mut self, mark: &Mark) {
        self.vm.state.undo(mark);
    }

    #[inline]
    fn fingerprint(&mut self) -> Fingerprint {
        self.vm.state.fingerprint()
    }

    #[inline]
    fn moves(&mut self, moves: &mut Vec<Move>) -> Prospect {
        let prospect = self.vm.moves(moves);
        if let (Prospect::Finished, Some(outcomes)) = (prospect, &mut self.outcomes) {
            outcomes.insert(self.vm.state.output.clone());
        }
        prospect
    }

    #[inline]
    fn step(&mut self, next: Move, accesses: &mut Vec<Access>) -> Step {
        let step = self.vm.step(next, accesses);
        self.step_ends.count(|| &self.vm.state.threads.stack(ThreadId(next.thread)).frames);
        if let Some(profiler) = &mut self.profiler {
            profiler.count_step(&mut self.vm, ThreadId(next.thread), step.end == End::State);
        }
        step
    }

    #[inline]
    fn awaits_idleness(&self) -> bool {
        self.vm.awaits_idleness()
    }

    fn idle_moves(&self, watch_clock: bool, moves: &mut Vec<Move>) {
        self.vm.idle_moves(watch_clock, moves);
    }

    fn position(&self, next: Move) -> u64 {
        self.vm.position_of(ThreadId(next.thread))
    }

    fn thread_key(&self, thread: u16) -> u32 {
        self.vm.state.threads[ThreadId(thread)].number
    }

    fn thread_with_key(&self, key: u32) -> u16 {
        self.vm.state.threads.live().find(|(_, thread)| thread.number == key).map_or(0, |(id, _)| id.0)
    }

    fn threads_owed_a_turn(&mut self) -> Vec<u32> {
        let owed =
            self.vm.state.threads.live().filter(|(_, thread)| self.vm.can_run(thread) || thread.timer != Timer::None);
        let exclusive = self.vm.exclusive_thread();
        owed.filter(|&(id, _)| exclusive.is_none_or(|only| only == id)).map(|(_, thread)| thread.number).collect()
    }

    fn contend(&mut self, accesses: [&Access; 2]) {
        accesses.into_iter().for_each(|access| self.vm.lessons.add_conflicting(access.context));
    }

    fn race(&mut self, first: &Access, second: &Access) -> bool {
        for access in [first, second] {
            if !access.scheduled {
                self.vm.lessons.add_conflicting(access.context);
            }
        }
        // One site can reach many variables, through `Unsafe` or as arrays of different classes.
        let key = ([first, second].map(|access| (access.site, access.caller)), first.variable);
        if self.policy != Races::Error && !self.seen_races.insert(key) {
            return false;
        }
        let Some(race) = FoundRace::if_worth_listing(&self.vm, first, second) else { return false };
        self.races.push(race);
        self.policy == Races::Error
    }

    #[inline]
    fn has_learned(&self) -> bool {
        self.vm.lessons.count() > self.vm.learned.count()
    }

    fn failure_signature(&mut self) -> u64 {
        match self.vm.halt.take() {
            Halt::Uncaught(exception, _) => {
                let stack = crate::natives::stack_traces::recorded(&self.vm, exception);
                let origin = stack.iter().find(|place| !place.class().is_test_library).map_or(0, |place| place.site());
                u64::from(self.vm.state.heap.class_id(exception)) << 32 | u64::from(origin)
            }
            _ => u64::MAX,
        }
    }
}

impl Merger<JavaSystem> for Delta {
    const BATCH: usize = Delta::BATCH;

    fn is_gaining(&self, transitions: u64) -> bool {
        self.is_gaining(transitions)
    }

    fn identify(&mut self, model: &mut JavaSystem, image: &mut Vec<u64>) -> Fingerprint {
        self.identify(&mut model.vm, image)
    }

    fn expand(&mut self, model: &mut JavaSystem, images: &[&[u64]], found: &mut Expansions) {
        self.expand(&mut model.vm, images.iter().map(|image| Image(image)), model.outcomes.is_some(), found);
        for arrival in found.arrivals.iter().filter(|arrival| !arrival.image.is_empty()) {
            model.step_ends.count(|| self.frames(Image(&found.images[arrival.image.clone()])));
        }
    }
}
