//! Runs of a test that are no search.

use std::time::Duration;

use bogorvm_base::Error;
use bogorvm_engine::passes::Subject;
use bogorvm_engine::search::sampling::{Sampler, Sampling};
use bogorvm_engine::search::{PassResult, Statistics};
use bogorvm_options::{Options, Request};
use bogorvm_report::Report;

use super::{Check, explainer};
use crate::vm::{Console, Finding, Halt, Invocation, Settings, Vm};

/// So many random runs have to fail before a test is said to fail on every schedule.
pub const RUNS_TO_FIND_PASS: usize = 200;

impl Check<'_> {
    /// Runs a harness once, and gives the invocations that it lists: none if it fails or gives up on the way, and a report
    /// if the checker cannot go on.
    pub fn invocations(&self, request: &Request) -> Result<Result<Vec<Invocation>, Box<Report>>, Error> {
        let (settings, bounds) = (self.settings(request, Console::Discarded), &request.job.bounds);
        settings.copied_folders.validate()?;
        let mut vm = Vm::new(self.linker, Settings { real_locks: true, real_pools: true, ..settings })?;
        let ending = vm.run_round_robin(|| bounds.exceeded(&Statistics::default()));
        let findings = vm.take_findings().list;
        let has_passed = findings.contains(&Finding::TestPassed);
        let listed = findings.into_iter().filter_map(|it| if let Finding::Lists(it) = it { Some(it) } else { None });
        Ok(match ending {
            Err(halt @ (Halt::Unsupported(_) | Halt::Limit(_) | Halt::Input(_))) => {
                Err(Box::new(explainer(self.inputs).stopped(&vm, halt)?))
            }
            _ => Ok(listed.filter(|_| has_passed).collect()),
        })
    }

    /// Whether the test fails in each of many random runs without stalls. It does not if time runs out first.
    pub fn always_fails(&self, options: &Options) -> bool {
        let mut options = options.clone();
        options.patience = Duration::from_nanos(1);
        let request = Request::new(&options);
        let Some(mut system) = self.system(&request) else { return false };
        let (mut sampler, mut failures) = (Sampler::new(Sampling::Mixed, options.seed), 0);
        while failures < RUNS_TO_FIND_PASS && system.restart().is_ok() {
            match sampler.run(&mut system, &request.job.bounds) {
                PassResult::Failed(_) => failures += 1,
                PassResult::Learned if !system.test_results().has_passed => {}
                _ => return false,
            }
        }
        failures == RUNS_TO_FIND_PASS
    }
}
