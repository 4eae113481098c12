//! Adds up the comparisons and decides whether the test passed.

use std::fmt;

use crate::differential::compare::{Comparison, States};
use crate::differential::generate::Sample;

/// One wrong rule fails hundreds of programs. The shortest few are the ones worth reading.
const FAILURES_SHOWN: usize = 3;

#[derive(Default)]
pub struct Tally {
    verified: usize,
    violations: usize,
    too_big: Vec<u64>,
    failures: Vec<Failure>,
    states: States,
}

struct Failure {
    seed: u64,
    cause: String,
    source: String,
}

impl Tally {
    pub fn record(&mut self, sample: &Sample, result: Result<Comparison, String>) {
        match result {
            Ok(Comparison::Verified(states)) => {
                self.verified += 1;
                self.states += states;
            }
            Ok(Comparison::Violation(states)) => {
                self.violations += 1;
                self.states += states;
            }
            Ok(Comparison::TooBig) => self.too_big.push(sample.seed),
            Err(cause) => self.failures.push(Failure { seed: sample.seed, cause, source: sample.source.clone() }),
        }
    }

    pub fn assert_passed(mut self) {
        self.failures.sort_by_key(|failure| (failure.source.len(), failure.seed));
        for Failure { seed, cause, source } in self.failures.iter().take(FAILURES_SHOWN) {
            eprintln!("seed {seed}: {cause}\n\n{source}");
        }
        let seeds: Vec<u64> = self.failures.iter().map(|failure| failure.seed).collect();
        assert!(seeds.is_empty(), "these seeds failed, shortest program first: {seeds:?}");

        self.too_big.sort_unstable();
        let total = self.verified + self.violations + self.too_big.len();
        assert!(self.too_big.len() * 20 <= total, "over 5% of the programs are too big: seeds {:?}", self.too_big);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Tally { verified, violations, too_big, failures, states } = self;
        write!(out, "{} compared: {verified} verified, {violations} violations; ", verified + violations)?;
        write!(out, "{} too big; {} failed; ", too_big.len(), failures.len())?;
        write!(out, "states: {} unreduced, {} reduced, ", states.unreduced, states.reduced)?;
        write!(out, "{} static (on a sample); {} also with real locks", states.static_only, states.with_real_locks)
    }
}
