//! What partial-order reduction assumes, and the check that finds where an assumption breaks.
//!
//! The rule that rests on these assumptions, and why it is sound, is in `vm/access.rs`.

mod learned;
mod races;

pub use learned::{Facts, Feature, Learned};
pub use races::{Access, Footprint, conflicts};

/// Where the search may switch threads.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Reduction {
    /// Only where threads can affect each other
    #[default]
    Full,
    /// Before every access that is not marked independent in the BIR
    Static,
    /// Before every heap access, and at every turn of a loop
    None,
}
