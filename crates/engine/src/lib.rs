//! Searches of a transition system: on one thread, on several, or among processes.
//!
//! Nothing here knows Java or BIR. A search sees only the [`search::System`] trait, so toy graphs can test it.

pub mod control;
pub mod footprint;
pub mod job;
pub mod limit;
pub mod machine;
pub mod passes;
pub mod schedule;
pub mod search;

/// The hash of a state's canonical encoding.
pub type Fingerprint = u128;
