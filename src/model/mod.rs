//! Checks BIR models, and lets a domain bring its own types, operations, scheduler, search and state store.
//!
//! ```no_run
//! let report = bogorvm::model::Checker::default().check("pool.bir".as_ref(), &bogorvm::Options::default())?;
//! println!("{report}");
//! # Ok::<(), bogorvm::Error>(())
//! ```
//!
//! `docs/extensions.md` is the guide, and `examples/own_checker.rs` shows each part.

mod arithmetic;
mod audit;
mod checker;
mod code;
mod compile;
mod encode;
mod explain;
mod explorer;
mod extension;
mod library;
mod machine;
mod own_search;
mod saved;
mod scheduler;
#[cfg(test)]
mod tests;
mod types;

pub use checker::Checker;
pub use extension::{Call, Extension, Fault, Operation, Order, Value};
pub use own_search::{Frontier, Pending, Store};
pub use scheduler::{Scheduler, State, Thread};
