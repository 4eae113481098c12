//! Compiles a BIR model, runs it on a machine of its own, and explains its counterexamples.

mod arithmetic;
mod audit;
mod checker;
mod code;
mod compile;
pub mod encode;
mod explain;
pub mod explorer;
mod extension;
mod library;
pub mod machine;
mod own_search;
mod saved;
mod scheduler;
mod types;

pub use checker::Checker;
pub use extension::{Call, Extension, Fault, Operation, Order, Value};
pub use own_search::{Frontier, Pending, Store};
pub use saved::replay;
pub use scheduler::{Scheduler, State, Thread};
