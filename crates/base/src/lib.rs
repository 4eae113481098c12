//! What every other crate may use: the errors of the public API, typed indices, and helpers for text.

mod cancellation;
mod class_path_error;
mod error;
pub mod escape;
pub mod host_stack;
mod ids;
pub mod spelling;
pub mod wording;

pub use cancellation::Cancellation;
pub use class_path_error::ClassPathError;
pub use error::Error;
pub use ids::{ObjectId, Site, Variable};
