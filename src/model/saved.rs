//! Saves a model's counterexample, and runs it again on a model that may have changed.

use std::time::Instant;

use super::Checker;
use super::explain;
use super::explorer::Explorer;
use super::machine::Plan;
use crate::host_stack::on_deep_stack;
use crate::saved::{FORMAT, Saved, SavedModel, absolute};
use crate::search::Counterexample;
use crate::search::follow::follow;
use crate::{Error, Options, Report, Search};

fn hash(plan: &Plan) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(plan.code.source.text.as_bytes()))
}

impl SavedModel {
    pub(super) fn of(plan: &Plan, options: &Options, counterexample: Option<Counterexample>) -> Saved {
        Saved::Model(Box::new(SavedModel {
            format: FORMAT,
            checker: env!("CARGO_PKG_VERSION").to_owned(),
            model: absolute(&plan.code.source.path),
            hash: hash(plan),
            constants: options.properties.clone(),
            invariants: options.invariants.clone(),
            boundary: options.boundary.clone(),
            reduction: options.reduction,
            counterexample,
        }))
    }

    pub fn replay(&self, page: bool) -> Result<Report, Error> {
        let (started, version) = (Instant::now(), env!("CARGO_PKG_VERSION"));
        let search = if self.boundary.is_some() { Search::QuasiCyclic } else { Search::Dfs };
        let (properties, invariants, boundary) =
            (self.constants.clone(), self.invariants.clone(), self.boundary.clone());
        let options = Options {
            properties,
            invariants,
            boundary,
            reduction: self.reduction,
            search,
            page,
            symmetry: false,
            ..Options::default()
        };
        on_deep_stack(|| {
            let plan = Checker::default().plan(&self.model, &options, &options.bounds(started))?;
            let mut changes = Vec::from_iter((hash(&plan) != self.hash).then(|| "the model has changed".to_owned()));
            changes.extend(
                (self.checker != version).then(|| format!("bogorvm has changed from {} to {version}", self.checker)),
            );
            let follow = |saved| follow(&mut Explorer::new(&plan, &options), saved, changes.is_empty());
            let (mut report, found) = match explain::first_fault(&plan) {
                Some(report) => (report, None),
                None if let Some(found) = self.counterexample.as_ref().and_then(follow) => {
                    (explain::replay(&plan, &found)?, Some(found))
                }
                None => (Report::no_longer_fails(), None),
            };
            report.saved = report.violation.is_some().then(|| SavedModel::of(&plan, &options, found));
            (report.changes, report.stats.seconds) = (Some(changes), started.elapsed().as_secs_f64());
            Ok(explain::complete(&plan, report))
        })
    }
}
