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

mod api;
mod bir;
mod check;
mod classfile;
mod classpath;
#[doc(hidden)]
pub mod cli;
mod cluster;
mod debug;
mod error;
mod escape;
mod host_stack;
mod junit;
mod limit;
mod machine;
pub mod model;
mod natives;
mod options;
mod passes;
mod program;
mod reduction;
mod report;
mod saved;
mod schedule;
mod search;
mod signals;
mod spelling;
mod state;
#[cfg(test)]
mod testing;
mod trace;
mod translate;
mod vm;
mod wording;

pub use check::Program;
#[cfg(fuzzing)]
pub use check::fuzzing;
pub use error::Error;
pub use options::{Heuristic, Inputs, Options, Races, Search};
pub use reduction::Reduction;
pub use report::{Report, Verdict};
