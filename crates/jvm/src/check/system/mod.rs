//! A Java program as the transition system that searches see.

mod knowledge;
mod portable;
mod turns;

use std::collections::BTreeSet;
use std::sync::Arc;

use bogorvm_base::Site;
use bogorvm_base::wording::dotted;
use bogorvm_engine::Fingerprint;
use bogorvm_engine::footprint::{Access, Footprint};
use bogorvm_engine::limit::Limit;
use bogorvm_engine::passes::{Subject, Variant};
use bogorvm_engine::schedule::{Expansions, Move, Prospect, Step, StepEnd};
use bogorvm_engine::search::System;
use bogorvm_engine::search::frontier::Merger;
use bogorvm_frontend::classfile::descriptor;
use bogorvm_options::{Options, Races, Reduction};
use bogorvm_report::{Report, Verdict};
pub(super) use knowledge::Knowledge;
pub use knowledge::TestResults;
use rustc_hash::FxHashMap;

use crate::facts::{Fact, Facts, Feature};
use crate::state::{Codec, Frame, Image, Mark, State, Status, ThreadId, Timer};
use crate::trace::{Explainer, FoundRace, Profiler};
use crate::vm::{Assumption, Assumptions, Delta, Findings, Halt, Settings, StepResult, Vm};

/// A prime, so that the sample does not keep step with a loop.
const STEPS_IN_SAMPLE: u64 = 31;
/// So many steps are all counted, since a short search would have no sample.
const COUNTED_STEPS: u64 = 1_000;

pub struct JavaSystem {
    pub(super) vm: Vm,
    /// The VM just before the base, where more class initialisers can still be run.
    pub(super) prefix: Arc<Vm>,
    preinitialised: usize,
    /// The base state; none until there is a base.
    root: Option<Mark>,
    policy: Races,
    lists_outcomes: bool,
    knowledge: Knowledge,
    /// Why the last step that reached no state did not.
    halt: Option<Box<Halt>>,
    profiler: Option<Profiler>,
    step_ends: StepEnds,
    /// Only in a pass that shares its states.
    codec: Option<Codec>,
}

/// About how many steps ended at each site of the application.
#[derive(Default)]
struct StepEnds {
    steps: u64,
    by_site: FxHashMap<Site, u64>,
}

impl StepEnds {
    #[inline]
    fn count<'a>(&mut self, frames: impl FnOnce() -> &'a [Frame]) {
        self.steps += 1;
        if self.steps <= COUNTED_STEPS || self.steps.is_multiple_of(STEPS_IN_SAMPLE) {
            let mut places = frames().iter().rev().map(|frame| frame.place());
            if let Some(place) = places.find(|place| place.class().is_own()) {
                *self.by_site.entry(place.site()).or_default() +=
                    if self.steps <= COUNTED_STEPS { 1 } else { STEPS_IN_SAMPLE };
            }
        }
    }
}

pub struct Blueprint {
    prefix: Arc<Vm>,
    preinitialised: usize,
    facts: Facts,
    policy: Races,
    lists_outcomes: bool,
    assumptions: Assumptions,
    stated: BTreeSet<String>,
    test: TestResults,
}

impl JavaSystem {
    /// From a VM that has run its prefix, and what that found.
    pub(super) fn new(mut prefix: Vm, findings: Findings, options: &Options) -> JavaSystem {
        let mut system =
            JavaSystem::before_first_pass(prefix.successor(), prefix.into(), options.races, options.outcomes);
        system.knowledge.next_facts = system.vm.facts.clone();
        system.knowledge.add(findings);
        system.profiler = options.profile.then(Profiler::default);
        system
    }

    fn before_first_pass(vm: Vm, prefix: Arc<Vm>, policy: Races, lists_outcomes: bool) -> JavaSystem {
        JavaSystem {
            vm,
            prefix,
            preinitialised: 0,
            root: None,
            policy,
            lists_outcomes,
            knowledge: Knowledge::default(),
            halt: None,
            step_ends: StepEnds::default(),
            codec: None,
            profiler: None,
        }
    }

    pub fn state(&self) -> &State {
        self.vm.state()
    }

    /// How many classes have moved before the base. States can be compared only while this stays the same.
    pub fn preinitialised(&self) -> usize {
        self.preinitialised
    }

    pub(super) fn test_results(&self) -> TestResults {
        self.knowledge.test.clone()
    }

    pub(super) fn sizes(&self) -> &[String] {
        &self.knowledge.sizes
    }

    /// For the passes from now on.
    pub(super) fn change_settings(&mut self, change: impl Fn(&mut Settings)) {
        change(&mut Arc::make_mut(&mut self.prefix).settings);
        change(&mut self.vm.settings);
    }

    pub(super) fn take_halt(&mut self) -> Halt {
        *self.halt.take().expect("a halt is taken once, after the step that ended with it")
    }

    /// Begins a pass that has exactly these facts.
    pub(super) fn assume(&mut self, facts: Facts) -> Result<(), Halt> {
        // The first restart runs the initialisers, and then forgets the accesses.
        for _ in 0..2 {
            self.knowledge.next_facts = facts.clone();
            self.restart()?;
        }
        Ok(())
    }

    /// Adds what the passes found besides the verdict.
    pub(super) fn complete(&self, report: &mut Report, explainer: &Explainer, finds_livelocks: bool) {
        let Knowledge { races, outcomes, has_ended_run, .. } = &self.knowledge;
        report.assumptions = self.knowledge.assumptions_of(&self.vm, report.verdict, finds_livelocks);
        if let (Some(Limit::Preemptions(_) | Limit::Depth | Limit::Runs(_)), false) = (report.limit, has_ended_run) {
            report.reason = report.reason.take().map(|reason| format!("no run reached its end, and {reason}"));
        }
        report.profile = self.profiler.as_ref().map(|profiler| explainer.profile(&self.vm, profiler));
        if report.verdict == Verdict::Incomplete || report.verdict == Verdict::Verified && self.vm.settings.keeps_locals
        {
            report.branching =
                explainer.branching(&self.vm, self.step_ends.by_site.iter().map(|(&site, &steps)| (site, steps)));
        }
        if self.policy == Races::Warn {
            report.races = explainer.races(&self.vm, races);
        }
        if self.lists_outcomes && report.verdict != Verdict::Unsupported {
            report.outcomes =
                Some(outcomes.iter().map(|output| String::from_utf8_lossy(output).into_owned()).collect());
        }
    }

    /// Whether some access may be unordered, or weaker than volatile. Only a whole search can rule that out.
    pub(super) fn may_need_memory_model(&self) -> bool {
        let has = |assumption| self.knowledge.assumptions.has(assumption);
        let may_order_by_time = has(Assumption::Timeouts) && has(Assumption::WritesBesideTimers);
        !self.racing_variables().is_empty()
            || [Assumption::StrongModes, Assumption::StrongUpdates, Assumption::AtomicBlocks].into_iter().any(has)
            || may_order_by_time
            || self.vm.facts.has(Feature::ThreadState)
    }

    /// Those on which the program's own code races.
    pub(super) fn racing_variables(&self) -> Vec<String> {
        self.knowledge
            .races
            .iter()
            .filter(|race| race.is_programs(self.vm.linker))
            .map(|race| race.field.clone())
            .collect()
    }

    pub(super) fn concerned_variables(&self) -> Vec<String> {
        let name = |(class, field): (String, String)| match field.as_str() {
            "" => descriptor::source_name(&class),
            _ => format!("{}.{field}", dotted(&class)),
        };
        self.knowledge.next_facts.named(self.vm.linker).concerned.into_iter().map(name).collect()
    }

    /// The same program under the Java memory model, with all that has been learned and found.
    pub(super) fn into_weak(self) -> JavaSystem {
        let mut blueprint = self.blueprint();
        let JavaSystem { knowledge, profiler, .. } = self;
        Arc::make_mut(&mut blueprint.prefix).settings.weak_memory = true;
        let mut system = JavaSystem::build(&blueprint);
        system.knowledge.absorb(knowledge);
        system.profiler = profiler;
        system
    }

    pub(super) fn assumptions_of_violation(&self) -> Vec<String> {
        self.knowledge.assumptions_of(&self.vm, Verdict::Violation, false)
    }

    fn learn(&mut self, fact: Fact) {
        if !self.vm.facts.contains(fact) {
            self.knowledge.learn(fact);
        }
    }
}

impl Subject for JavaSystem {
    type Blueprint = Blueprint;
    type RestartError = Halt;
    type Merger = Delta;

    fn build(blueprint: &Blueprint) -> JavaSystem {
        let Blueprint { prefix, preinitialised, facts, policy, lists_outcomes, assumptions, stated, test } = blueprint;
        let mut system = JavaSystem::before_first_pass(Vm::clone(prefix), prefix.clone(), *policy, *lists_outcomes);
        (system.preinitialised, system.knowledge.next_facts) = (*preinitialised, facts.clone());
        (system.knowledge.assumptions, system.knowledge.test) = (*assumptions, test.clone());
        system.knowledge.stated = stated.clone();
        system.restart().expect("nothing is left to preinitialise");
        system
    }

    fn restart(&mut self) -> Result<(), Halt> {
        let classes = self.knowledge.next_facts.preinitialised()[self.preinitialised..].to_vec();
        if !classes.is_empty() {
            let prefix = Arc::make_mut(&mut self.prefix);
            for &class in &classes {
                tracing::debug!(class = class.name, "preinitialising");
                self.knowledge.add(prefix.preinitialise(class)?);
            }
            self.preinitialised += classes.len();
            self.knowledge.next_facts.extend(self.prefix.facts.features());
            // What has just moved before the base wrote and raced while it was interleaved, and no longer does.
            self.knowledge.next_facts.forget_accesses();
            self.knowledge.forget_races();
            (self.vm, self.root) = (Vm::clone(&self.prefix), None);
        }
        if self.root.is_none() {
            self.vm.freeze();
            self.root = Some(self.vm.mark());
        }
        self.vm.facts = self.knowledge.next_facts.clone();
        (self.knowledge.has_learned, self.knowledge.has_ended_run) = (false, false);
        self.knowledge.outcomes.clear();
        if let Some(profiler) = &mut self.profiler {
            profiler.restart(&mut self.vm);
        }
        self.rewind();
        Ok(())
    }

    fn blueprint(&self) -> Blueprint {
        Blueprint {
            prefix: self.prefix.clone(),
            preinitialised: self.preinitialised,
            facts: self.vm.facts.clone(),
            policy: self.policy,
            lists_outcomes: self.lists_outcomes,
            assumptions: self.knowledge.assumptions,
            stated: self.knowledge.stated.clone(),
            test: self.test_results(),
        }
    }

    fn variant(&self, variant: Variant) -> Option<JavaSystem> {
        let mut blueprint = self.blueprint();
        let settings = &mut Arc::make_mut(&mut blueprint.prefix).settings;
        match variant {
            Variant::KeepsBounds => settings.symmetry = false,
            Variant::TrustsNothing if self.knowledge.assumptions.has(Assumption::AtomicCalls) => {
                settings.atomic_calls = false
            }
            Variant::TrustsNothing => return None,
        }
        Some(JavaSystem::build(&blueprint))
    }

    fn learn_from(&mut self, other: &JavaSystem) {
        other.knowledge.next_facts.iter().for_each(|fact| self.learn(fact));
    }

    fn absorb(&mut self, other: JavaSystem) {
        self.learn_from(&other);
        self.knowledge.absorb(other.knowledge);
        for (site, steps) in other.step_ends.by_site {
            *self.step_ends.by_site.entry(site).or_default() += steps;
        }
    }

    fn rewind(&mut self) {
        self.vm.undo(self.root.as_ref().expect("a pass has begun"));
    }

    fn runnable_threads(&mut self) -> i64 {
        self.vm.state().threads.live().filter(|(_, thread)| thread.status == Status::Runnable).count() as i64
    }

    fn estimate(&mut self) -> i64 {
        self.vm.state().world.heuristic.into()
    }

    fn merger(&mut self) -> Option<Delta> {
        Delta::new(&mut self.vm)
    }
}

impl System for JavaSystem {
    type Mark = Mark;

    #[inline]
    fn mark(&mut self) -> Mark {
        self.vm.mark()
    }

    #[inline]
    fn undo(&mut self, mark: &Mark) {
        self.vm.undo(mark);
    }

    #[inline]
    fn fingerprint(&mut self) -> Fingerprint {
        self.vm.fingerprint()
    }

    #[inline]
    fn moves(&mut self, moves: &mut Vec<Move>) -> Prospect {
        let prospect = self.vm.moves(moves);
        if prospect == Prospect::Moves {
            if !self.knowledge.assumptions.has(Assumption::Patience) && self.vm.withholds_timeout() {
                self.knowledge.assume(Assumption::Patience);
            }
            return prospect;
        }
        let shows = prospect == Prospect::Deadlock || self.lists_outcomes;
        if let Some(fact) = self.vm.doubt_about_joins().or(self.vm.doubt_about_path().filter(|_| shows)) {
            self.learn(fact);
            return Prospect::Finished;
        }
        if prospect == Prospect::Finished {
            self.knowledge.has_news |= !std::mem::replace(&mut self.knowledge.has_ended_run, true);
        }
        if self.lists_outcomes && prospect == Prospect::Finished {
            self.knowledge.has_news |= self.knowledge.outcomes.insert(self.vm.state().output.clone());
        }
        prospect
    }

    #[inline]
    fn step(&mut self, next: Move, footprint: &mut Footprint) -> Step {
        let first_access = footprint.accesses.len();
        let StepResult { step, halt, findings } = self.vm.step(next, footprint);
        if self.vm.is_over_bound() {
            footprint.accesses[first_access..].iter_mut().for_each(|access| access.is_in_doubt = true);
        }
        self.knowledge.add(findings);
        if halt.is_some() {
            self.halt = halt;
        }
        self.step_ends.count(|| &self.vm.state().threads.stack(ThreadId(next.thread)).frames);
        if let Some(profiler) = &mut self.profiler {
            profiler.count_step(&mut self.vm, ThreadId(next.thread), step.end == StepEnd::State);
        }
        step
    }

    #[inline]
    fn awaits_idleness(&self) -> bool {
        self.vm.awaits_idleness() || self.vm.lock_suspects() != 0
    }

    fn lock_suspects(&self) -> u128 {
        self.vm.lock_suspects()
    }

    fn note_cycle(&mut self) {
        self.knowledge.assume(Assumption::EndlessRuns);
        if self.vm.settings.finds_livelocks {
            let doubts = [self.vm.doubt_about_loop(), self.vm.doubt_about_path(), self.vm.doubt_about_starving()];
            doubts.into_iter().flatten().for_each(|fact| self.learn(fact));
        }
    }

    fn idle_moves(&self, watch_clock: bool, moves: &mut Vec<Move>) {
        self.vm.idle_moves(watch_clock, moves);
    }

    fn position(&self, next: Move) -> u64 {
        self.vm.position_of(ThreadId(next.thread))
    }

    fn thread_key(&self, thread: u16) -> u32 {
        self.vm.state().threads[ThreadId(thread)].number
    }

    fn thread_with_key(&self, key: u32) -> u16 {
        self.vm.state().threads.live().find(|(_, thread)| thread.number == key).map_or(0, |(id, _)| id.0)
    }

    fn threads_owed_a_turn(&mut self) -> Vec<u32> {
        match self.vm.callers_under_test().find_map(|id| self.vm.promise_of(id)) {
            // Such a class cannot count on any thread's getting a turn.
            Some(Feature::LockFreedom) => return Vec::new(),
            // An obstruction-free one may loop until a thread runs alone. Until then a key that no thread has makes every cycle unfair.
            Some(_) => return vec![self.vm.isolated_thread().map_or(u32::MAX, |id| self.thread_key(id.0))],
            None => {}
        }
        let owed =
            self.vm.state().threads.live().filter(|(_, thread)| self.vm.can_run(thread) || thread.timer != Timer::None);
        let exclusive = self.vm.exclusive_thread();
        owed.filter(|&(id, _)| exclusive.is_none_or(|only| only == id)).map(|(_, thread)| thread.number).collect()
    }

    fn is_lean(&self) -> bool {
        self.vm.settings.reduction == Reduction::Full && self.profiler.is_none() && !self.vm.settings.weak_memory
    }

    #[inline]
    fn rank(&self, thread: u16) -> u32 {
        let (threads, id) = (&self.vm.state().threads, ThreadId(thread));
        if threads[id].group == 0 { threads[id].number } else { 1 << 31 | threads.look(id) >> 2 }
    }

    fn contend(&mut self, context: u64) {
        self.learn(Fact::Conflicting(context));
    }

    fn race(&mut self, first: &Access, second: &Access) -> bool {
        for access in [first, second].into_iter().filter(|access| !access.scheduled) {
            self.learn(Fact::Conflicting(access.context));
        }
        if let Some(fact) = self.vm.doubt_about_permits().or_else(|| self.vm.doubt_about_race([first, second])) {
            self.learn(fact);
            return false;
        } else if self.policy != Races::Error && !self.knowledge.see_race(first, second) {
            return false;
        }
        let Some(race) = FoundRace::if_worth_listing(&self.vm, first, second) else { return false };
        if first.is_in_doubt || second.is_in_doubt {
            // If the race is real, the next pass finds it on a path that is within the bound.
            self.knowledge.forget_race(first, second);
            self.learn(Fact::Uses(Feature::CountsStalls));
            return false;
        }
        self.knowledge.races.push(race);
        self.knowledge.has_news = true;
        self.policy == Races::Error
    }

    #[inline]
    fn has_learned(&self) -> bool {
        self.knowledge.has_learned
    }

    fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.knowledge.has_news)
    }

    fn failure_signature(&mut self) -> u64 {
        match self.take_halt() {
            Halt::Uncaught(exception, _) => {
                let stack = self.vm.recorded_stack(exception);
                let origin =
                    stack.iter().find(|place| !place.class().is_test_library).map_or(0, |place| place.site().0);
                u64::from(self.vm.state().heap.class_id(exception)) << 32 | u64::from(origin)
            }
            Halt::Breach(_) => u64::MAX - 1,
            _ => u64::MAX,
        }
    }
}

impl Merger<JavaSystem> for Delta {
    const BATCH: usize = Delta::BATCH;

    fn is_gaining(&self, transitions: u64) -> bool {
        self.is_gaining(transitions)
    }

    fn identify(&mut self, system: &mut JavaSystem, image: &mut Vec<u64>) -> Fingerprint {
        self.identify(&mut system.vm, image)
    }

    fn expand(&mut self, system: &mut JavaSystem, images: &[&[u64]], found: &mut Expansions) {
        let findings =
            self.expand(&mut system.vm, images.iter().map(|image| Image(image)), system.lists_outcomes, found);
        system.knowledge.add(findings);
        system.knowledge.has_ended_run |= found.arrivals.iter().any(|it| it.state.is_some() && it.image.is_empty());
        for arrival in found.arrivals.iter().filter(|arrival| !arrival.image.is_empty()) {
            system.step_ends.count(|| self.frames(Image(&found.images[arrival.image.clone()])));
        }
    }
}
