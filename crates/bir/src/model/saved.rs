//! Saves a model's counterexample, and runs it again on a model that may have changed.

use std::time::Instant;

use bogorvm_base::Error;
use bogorvm_base::host_stack::on_deep_stack;
use bogorvm_engine::search::Counterexample;
use bogorvm_engine::search::follow::follow;
use bogorvm_options::{Options, Request, Search};
use bogorvm_report::Report;
use bogorvm_report::saved::{MODEL_FORMAT, Saved, SavedModel, absolute};

use super::explorer::Explorer;
use super::machine::Plan;
use super::{Checker, explain};

fn hash(plan: &Plan) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(plan.code.source.text.as_bytes()))
}

pub(super) fn of(plan: &Plan, options: &Options, counterexample: Option<Counterexample>) -> Saved {
    Saved::Model(Box::new(SavedModel {
        format: MODEL_FORMAT,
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

pub fn replay(saved: &SavedModel, page: bool) -> Result<Report, Error> {
    let (started, version) = (Instant::now(), env!("CARGO_PKG_VERSION"));
    let mut options = Options::default();
    options.search = if saved.boundary.is_some() { Search::QuasiCyclic } else { Search::Dfs };
    (options.properties, options.invariants) = (saved.constants.clone(), saved.invariants.clone());
    (options.boundary, options.reduction, options.symmetry) = (saved.boundary.clone(), saved.reduction, false);
    on_deep_stack(|| {
        let plan = Checker::default().plan(&saved.model, &Request { page, ..Request::new(&options) })?;
        let mut changes = Vec::from_iter((hash(&plan) != saved.hash).then(|| "the model has changed".to_owned()));
        changes.extend(
            (saved.checker != version).then(|| format!("bogorvm has changed from {} to {version}", saved.checker)),
        );
        let follow = |found| follow(&mut Explorer::new(&plan), found, changes.is_empty());
        let (mut report, found) = match explain::first_fault(&plan) {
            Some(report) => (report, None),
            None if let Some(found) = saved.counterexample.as_ref().and_then(follow) => {
                (explain::replay(&plan, &found)?, Some(found))
            }
            None => (Report::no_longer_fails(), None),
        };
        report.saved = report.violation.is_some().then(|| of(&plan, &options, found));
        (report.changes, report.stats.seconds) = (Some(changes), started.elapsed().as_secs_f64());
        Ok(explain::complete(&plan, report))
    })
}
