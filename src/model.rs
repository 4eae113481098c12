//! Checks BIR models, and lets a domain bring its own types, operations, scheduler, search and state store.
//!
//! ```no_run
//! let report = bogorvm::model::Checker::default().check("pool.bir".as_ref(), &bogorvm::Options::default())?;
//! println!("{report}");
//! # Ok::<(), bogorvm::Error>(())
//! ```
//!
//! `docs/extensions.md` is the guide, and `examples/own_checker.rs` shows each part.

use std::path::Path;
use std::sync::Arc;

pub use bogorvm_bir::model::{
    Call, Extension, Fault, Frontier, Operation, Order, Pending, Scheduler, State, Store, Thread, Value,
};
use bogorvm_options::Request;

use crate::{Error, Options, Report};

/// The parts that check a model. By default they are those of the command.
#[derive(Default)]
pub struct Checker(bogorvm_bir::model::Checker);

impl Checker {
    /// It takes the place of an earlier one with its name.
    pub fn with_extension(mut self, extension: impl Extension + 'static) -> Checker {
        self.0.extensions.push(Arc::new(extension));
        self
    }

    /// It selects among the threads that earlier schedulers have left.
    pub fn with_scheduler(mut self, scheduler: impl Scheduler + 'static) -> Checker {
        self.0.schedulers.push(Arc::new(scheduler));
        self
    }

    /// It takes the place of [`Options::search`], and runs on one thread.
    pub fn with_search(mut self, frontier: impl Frontier + 'static) -> Checker {
        self.0.frontier = Some(Box::new(frontier));
        self
    }

    /// The search is then depth first on one thread, unless [`Checker::with_search`] gives another.
    pub fn with_store(mut self, store: impl Store + 'static) -> Checker {
        self.0.store = Some(Box::new(store));
        self
    }

    /// An error is the input's fault; the model's own faults are in the report.
    pub fn check(self, model: &Path, options: &Options) -> Result<Report, Error> {
        self.0.check(model, &mut Request::new(options)).map(Report)
    }

    /// Tests the extensions that a model uses, on its first [`Options::max_states`] states or else 10,000.
    ///
    /// It is an error if an undone step runs differently the next time, if states with one encoding have different
    /// futures, or if values that are shown alike are encoded differently.
    pub fn audit(&self, model: &Path, options: &Options) -> Result<(), Error> {
        self.0.audit(model, options)
    }
}
