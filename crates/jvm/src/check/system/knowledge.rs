//! All that a search has found besides states, collected from its steps.

use std::collections::BTreeSet;

use bogorvm_base::{Site, Variable};
use bogorvm_engine::footprint::Access;
use bogorvm_engine::limit::Limit;
use bogorvm_report::Verdict;
use rustc_hash::FxHashSet;

use crate::check::assumptions::spell;
use crate::facts::{Fact, Facts, Feature};
use crate::trace::FoundRace;
use crate::vm::{Assumption, Assumptions, Finding, Findings, SPINS_FREELY, Vm};

const NO_LOAD_BUFFERING: &str = "no read sees a write that is yet to run (load buffering) or a value out of thin air, no volatile read misses a volatile write that has run, and no long or double is torn";

/// Both sites with their callers, and the variable.
type RaceKey = ([(Site, Option<Site>); 2], Variable);

/// One site can reach many variables, through `Unsafe` or as arrays of different classes.
fn race_key(first: &Access, second: &Access) -> RaceKey {
    ([first, second].map(|access| (access.site, access.caller)), first.variable)
}

#[derive(Default)]
pub struct Knowledge {
    /// The facts of this pass, and those that it has learned.
    pub next_facts: Facts,
    /// Whether there are any of the latter.
    pub has_learned: bool,
    /// How often a step has shown a fact that this pass lacks, also if an earlier one had.
    pub surprises: u64,
    pub assumptions: Assumptions,
    /// Those that the models have put in their own words.
    pub stated: BTreeSet<String>,
    pub test: TestResults,
    /// Those of the check of linearizability that begins at the base.
    pub sizes: Vec<String>,
    pub races: Vec<FoundRace>,
    seen_races: FxHashSet<RaceKey>,
    pub outcomes: BTreeSet<Vec<u8>>,
    /// Some run of this pass has reached the program's end.
    pub has_ended_run: bool,
    pub traced: FxHashSet<u64>,
    pub cut_short: Option<Limit>,
    /// Something has been added that other workers have to know of.
    pub has_news: bool,
}

/// How the runs of a test have ended, on any schedule.
#[derive(Clone, Default)]
pub struct TestResults {
    pub has_passed: bool,
    /// The message of an assumption that failed.
    pub abort: Option<String>,
    pub warnings: BTreeSet<String>,
    /// It could go more than one way. Otherwise it ran in one thread from start to end.
    pub has_branched: bool,
}

impl Knowledge {
    #[inline]
    pub fn add(&mut self, findings: Findings) {
        self.has_news |= self.assumptions.add_all_of(findings.assumptions);
        if !findings.list.is_empty() {
            findings.list.into_iter().for_each(|finding| self.add_one(finding));
        }
    }

    pub fn assume(&mut self, assumption: Assumption) {
        self.has_news |= !self.assumptions.has(assumption);
        self.assumptions.insert(assumption);
    }

    fn add_one(&mut self, finding: Finding) {
        self.has_news |= match finding {
            Finding::Fact(fact) => return self.learn(fact),
            Finding::TracedCode(key) => self.traced.insert(key),
            Finding::CutShort(limit) => return self.cut_short = self.cut_short.or(Some(limit)),
            Finding::Race(race) => {
                let race = FoundRace::from(race);
                !self.races.contains(&race) && {
                    self.races.push(race);
                    true
                }
            }
            Finding::Assumes(words) => self.stated.insert(words),
            Finding::Sizes(sizes) => return self.sizes = sizes,
            Finding::TestPassed => !std::mem::replace(&mut self.test.has_passed, true),
            Finding::TestAborted(message) => self.test.abort.is_none() && self.test.abort.replace(message).is_none(),
            Finding::Warns(words) => self.test.warnings.insert(words),
            Finding::MainFailed | Finding::Lists(_) => unreachable!("only a single run has these"),
        };
    }

    /// For a fact that the pass lacks.
    pub fn learn(&mut self, fact: Fact) {
        self.surprises += 1;
        if self.next_facts.insert(fact) {
            (self.has_learned, self.has_news) = (true, true);
        }
    }

    /// Gives whether these two accesses have not been seen to race before.
    pub fn see_race(&mut self, first: &Access, second: &Access) -> bool {
        let key = race_key(first, second);
        // Nearly all have been, and a look costs less than an insertion.
        !self.seen_races.contains(&key) && self.seen_races.insert(key)
    }

    pub fn forget_race(&mut self, first: &Access, second: &Access) {
        self.seen_races.remove(&race_key(first, second));
    }

    /// Those that a report with this verdict lists.
    pub fn assumptions_of(&self, vm: &Vm, verdict: Verdict, finds_livelocks: bool) -> Vec<String> {
        let (mut assumptions, fails) = (self.assumptions, verdict == Verdict::Violation);
        let mut stated = self.stated.clone();
        // Threads that go round a loop may be virtual ones that never give up their carriers.
        if !fails && assumptions.has(Assumption::EndlessRuns) && vm.facts.has(Feature::VirtualThreads) {
            stated.insert(SPINS_FREELY.to_owned());
        }
        if verdict != Verdict::Verified || finds_livelocks {
            assumptions.remove(Assumption::EndlessRuns);
        }
        if fails {
            // These only leave runs out, and so cannot be why one fails.
            [Assumption::Patience, Assumption::AtomicCalls].into_iter().for_each(|it| assumptions.remove(it));
        }
        if fails || vm.settings.weak_memory {
            // A failure without reordering is a failure with it too.
            [Assumption::StrongModes, Assumption::StrongUpdates].into_iter().for_each(|it| assumptions.remove(it));
        }
        let has_races = self.races.iter().any(|race| race.is_programs(vm.linker));
        let mut listed = spell(vm, assumptions, !fails && has_races && !vm.settings.weak_memory);
        listed.extend((!fails && vm.settings.weak_memory).then(|| NO_LOAD_BUFFERING.to_owned()));
        listed.extend(stated);
        listed
    }

    pub fn forget_races(&mut self) {
        self.races.clear();
        self.seen_races.clear();
    }

    /// Adds what another worker has found, apart from facts.
    pub fn absorb(&mut self, other: Knowledge) {
        self.assumptions.add_all_of(other.assumptions);
        self.test.has_passed |= other.test.has_passed;
        self.test.abort = self.test.abort.take().or(other.test.abort);
        self.test.warnings.extend(other.test.warnings);
        self.stated.extend(other.stated);
        if self.sizes.is_empty() {
            self.sizes = other.sizes;
        }
        self.has_ended_run |= other.has_ended_run;
        self.races.extend(other.races);
        self.seen_races.extend(other.seen_races);
        self.outcomes.extend(other.outcomes);
    }
}
