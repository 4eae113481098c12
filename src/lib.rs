//! A model checker for JVM bytecode: it proves that no thread schedule fails, or shows one that does.
//!
//! ```no_run
//! let program = bogorvm::Program::open(&bogorvm::Inputs { paths: vec!["Deadlock.jar".into()], ..Default::default() })?;
//! let report = program.check(&bogorvm::Options::default())?;
//! if report.verdict() != bogorvm::Verdict::Verified {
//!     println!("{report}");
//! }
//! # Ok::<(), bogorvm::Error>(())
//! ```
//!
//! To stop a check from another thread, keep a clone of [`Options::cancellation`] and call [`Cancellation::cancel`].

#[doc(hidden)]
pub mod cli;
mod embedded;
pub mod model;
mod program;
mod report;

pub use bogorvm_base::Error;
pub use bogorvm_options::{Cancellation, Heuristic, Inputs, MemoryModel, Options, Races, Reduction, Search};
pub use bogorvm_report::Verdict;
pub use program::Program;
#[cfg(fuzzing)]
pub use program::fuzzing;
pub use report::Report;
