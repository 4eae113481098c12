//! Finds the bytes of classes, resources and sources: in the JDK, in jars and in folders.
//!
//! Of what the bytes mean, it knows only the name that a lone class file gives itself.

mod copied;
mod digest;
mod entry;
mod folder;
pub mod image;
pub mod jar;
mod javac;
pub mod jdk;
pub mod lookup;
pub mod manifest;
mod mounted;
mod resolve;
pub mod sources;

pub use bogorvm_base::ClassPathError;
pub use copied::CopiedFolders;
pub use javac::is_source_folder;
pub use jdk::Jdk;
pub use lookup::{ClassPath, ResourceNames};
pub use mounted::{Content, MOUNT_POINT, Mounted};
pub use sources::Sources;

/// The most that one file or jar entry may hold. It keeps a zip bomb out of memory.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// The package of an internal class name, with slashes; empty for the unnamed package.
fn package_of(internal_name: &str) -> &str {
    internal_name.rsplit_once('/').map_or("", |(package, _)| package)
}

pub fn has_extension(path: &std::path::Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
