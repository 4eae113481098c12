//! A model as the transition system that searches see.

use std::collections::BTreeSet;
use std::convert::Infallible;

use bogorvm_engine::Fingerprint;
use bogorvm_engine::footprint::Footprint;
use bogorvm_engine::limit::Limit;
use bogorvm_engine::passes::Subject;
use bogorvm_engine::schedule::{Move, Prospect, Step, StepEnd};
use bogorvm_engine::search::System;
use bogorvm_engine::search::distributed::Portable;
use bogorvm_engine::search::quasi_cyclic::Cyclic;
use bogorvm_report::{Report, Verdict};

use super::State;
use super::encode::Encoder;
use super::explain::{self, Profiler};
use super::machine::{Address, Machine, Mark, Plan};

pub struct Explorer<'m> {
    pub machine: Machine<'m>,
    pub encoder: Encoder,
    first: Mark,
    outcomes: Option<BTreeSet<String>>,
    /// How many steps have ended at each location.
    step_ends: Vec<u64>,
    profiler: Option<Profiler>,
    has_news: bool,
}

impl<'m> Explorer<'m> {
    pub fn state(&self) -> State<'_, 'm> {
        State::of(&self.machine)
    }

    pub fn new(plan: &'m Plan) -> Explorer<'m> {
        let machine = Machine::start(plan);
        Explorer {
            first: machine.memory.mark(),
            machine,
            encoder: Encoder::new(plan),
            outcomes: plan.lists_outcomes.then(BTreeSet::new),
            step_ends: vec![0; plan.code.locations.len()],
            profiler: plan.profiles.then(Profiler::default),
            has_news: false,
        }
    }

    /// Adds what the search found besides the verdict.
    pub fn complete(self, report: &mut Report) {
        let code = self.machine.code;
        if report.verdict == Verdict::Incomplete
            || report.verdict == Verdict::Verified && self.machine.plan.keeps_states
        {
            report.branching = explain::branching(code, &self.step_ends);
        }
        report.profile = self.profiler.map(|profiler| profiler.profile(code, &self.step_ends));
        report.outcomes = self.outcomes.map(Vec::from_iter);
    }

    fn ready_slots(&mut self) -> Vec<u32> {
        let mut moves = Vec::new();
        self.machine.moves(&mut moves);
        moves.into_iter().map(|each| each.thread.into()).collect()
    }
}

impl System for Explorer<'_> {
    type Mark = Mark;

    #[inline]
    fn mark(&mut self) -> Mark {
        self.machine.memory.mark()
    }

    #[inline]
    fn undo(&mut self, mark: &Mark) {
        self.machine.memory.undo(*mark);
    }

    #[inline]
    fn fingerprint(&mut self) -> Fingerprint {
        xxhash_rust::xxh3::xxh3_128(bytemuck::cast_slice(self.encoder.encode_again(&mut self.machine)))
    }

    #[inline]
    fn moves(&mut self, moves: &mut Vec<Move>) -> Prospect {
        let prospect = self.machine.moves(moves);
        if let (Prospect::Finished, Some(outcomes)) = (prospect, &mut self.outcomes) {
            self.has_news |= outcomes.insert(explain::globals(&self.machine));
        }
        prospect
    }

    #[inline]
    fn step(&mut self, next: Move, _: &mut Footprint) -> Step {
        let step = match &mut self.profiler {
            Some(profiler) => profiler.step(&mut self.machine, next),
            None => self.machine.step(next, &mut ()),
        };
        if let Some(location) = self.machine.position(next.thread).filter(|_| step.end == StepEnd::State) {
            self.step_ends[location as usize] += 1;
        }
        step
    }

    fn position(&self, next: Move) -> u64 {
        self.machine.position(next.thread).unwrap_or(0).into()
    }

    /// Whatever asks for keys turns thread symmetry off, and then equal states have their threads in the same slots.
    fn thread_key(&self, thread: u16) -> u32 {
        thread.into()
    }

    fn thread_with_key(&self, key: u32) -> u16 {
        key as u16
    }

    fn threads_owed_a_turn(&mut self) -> Vec<u32> {
        self.ready_slots()
    }

    fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.has_news)
    }

    fn failure_signature(&mut self) -> u64 {
        self.machine.fault.as_ref().map_or(0, |fault| fault.signature()) ^ u64::from(self.machine.span.start)
    }
}

impl<'m> Subject for Explorer<'m> {
    type Blueprint = &'m Plan;
    type RestartError = Infallible;
    type Merger = Infallible;

    fn blueprint(&self) -> &'m Plan {
        self.machine.plan
    }

    fn build(plan: &&'m Plan) -> Explorer<'m> {
        Explorer::new(plan)
    }

    fn restart(&mut self) -> Result<(), Infallible> {
        self.step_ends.fill(0);
        self.profiler.iter_mut().for_each(|profiler| *profiler = Profiler::default());
        self.rewind();
        Ok(())
    }

    fn rewind(&mut self) {
        self.machine.memory.undo(self.first);
    }

    fn learn_from(&mut self, _: &Self) {}

    fn absorb(&mut self, other: Self) {
        self.step_ends.iter_mut().zip(other.step_ends).for_each(|(ours, theirs)| *ours += theirs);
        self.outcomes.iter_mut().zip(other.outcomes).for_each(|(ours, theirs)| ours.extend(theirs));
    }

    fn runnable_threads(&mut self) -> i64 {
        let threads: Vec<Address> = self.machine.memory.threads().map(|(_, thread)| thread).collect();
        threads.into_iter().filter(|&thread| self.machine.can_move(thread)).count() as i64
    }

    /// It only orders the search, so an error in it counts as zero.
    fn estimate(&mut self) -> i64 {
        self.machine.plan.heuristic.and_then(|fun| self.machine.find_value(fun, |_| true).ok()?).unwrap_or(0) as i64
    }

    fn merger(&mut self) -> Option<Infallible> {
        None
    }
}

impl Cyclic for Explorer<'_> {
    /// Any set of states makes a sound boundary, so where the predicate has an error the state is simply none.
    fn is_at_boundary(&mut self) -> bool {
        self.machine.plan.boundary.is_some_and(|fun| self.machine.holds(fun) == Ok(true))
    }

    fn snapshot(&self) -> Box<[u64]> {
        self.machine.snapshot()
    }

    fn restore(&mut self, snapshot: &[u64]) {
        self.machine.restore(snapshot);
        self.first = self.machine.memory.mark();
    }
}

/// States travel as snapshots. An encoding leaves out which of several like threads is which, and a schedule needs that.
impl Portable for Explorer<'_> {
    fn begin_sharing(&mut self) -> u128 {
        self.fingerprint()
    }

    fn encode(&mut self, bytes: &mut Vec<u8>) {
        *bytes = postcard::to_extend(&self.snapshot(), std::mem::take(bytes)).expect("words can be serialised");
    }

    fn decode(&mut self, bytes: &[u8]) -> Option<()> {
        postcard::from_bytes::<Vec<u64>>(bytes).ok().map(|snapshot| self.restore(&snapshot))
    }

    fn limit_met(&self) -> Option<Limit> {
        self.machine.plan.cut_short.get().copied()
    }
}
