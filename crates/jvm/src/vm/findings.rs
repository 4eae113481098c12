//! What a step gives back besides the state that it reaches. The VM keeps none of it.

use bogorvm_engine::limit::Limit;
use bogorvm_engine::schedule::Step;

use super::{Assumptions, Halt, Unordered, Vm};
use crate::facts::Fact;

#[must_use]
pub struct StepResult {
    pub step: Step,
    /// Why it reached no state.
    pub halt: Option<Box<Halt>>,
    pub findings: Findings,
}

#[derive(Clone, Default)]
pub struct Findings {
    /// Apart from the list, since many steps have some.
    pub assumptions: Assumptions,
    pub list: Vec<Finding>,
}

#[derive(Clone, PartialEq)]
pub enum Finding {
    /// The pass did not know this.
    Fact(Fact),
    /// A stack trace names the code with this key, so whoever reads the state has to have lowered it too.
    TracedCode(u64),
    /// A limit has ended the step, and need not end the same step elsewhere.
    CutShort(Limit),
    /// A model leaves out something that this run could have met, in the words of the report.
    Assumes(String),
    Race(Unordered),
    /// Something that is no violation, but that the test's author would want to know.
    Warns(String),
    /// A harness has been asked for these, in a single run.
    Lists(Invocation),
    /// A check of linearizability begins at the base, with scenarios of these sizes.
    Sizes(Vec<String>),
    TestPassed,
    /// With the message of the test's assumption that failed.
    TestAborted(String),
    /// In a single run, an uncaught exception ended main.
    MainFailed,
}

/// One run of a parameterized test.
#[derive(Clone, PartialEq)]
pub struct Invocation {
    /// What selects it, in the terms of its harness.
    pub key: String,
    /// What its framework calls it.
    pub title: String,
}

/// Each costs a start of its framework, and an endless stream of arguments has to end somewhere.
pub const MAX_INVOCATIONS: usize = 10_000;

impl Findings {
    pub fn add_all_of(&mut self, other: Findings) {
        self.assumptions.add_all_of(other.assumptions);
        other.list.into_iter().for_each(|finding| self.add(finding));
    }

    #[cold]
    pub(super) fn add(&mut self, finding: Finding) {
        if !self.list.contains(&finding) {
            self.list.push(finding);
        }
    }
}

impl Vm {
    #[inline]
    pub(super) fn learn(&mut self, fact: Fact) {
        if !self.facts.contains(fact) {
            self.findings.add(Finding::Fact(fact));
        }
    }
}
