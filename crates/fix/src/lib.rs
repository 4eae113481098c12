//! Proposes the small edits that a reviewer would, and keeps those that are proved.
//!
//! `candidates` reads a counterexample for edits that could matter, `rewrite` makes one in a class's code before that becomes BIR,
//! and `search` has sets of them checked. `source` makes the same edit in the text of a Java file, which is only ever shown.

mod candidates;
mod edit;
mod rewrite;
mod search;
mod source;

pub use edit::Edit;
pub use search::suggest;
