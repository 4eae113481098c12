//! The classes of `jdk-stubs/` and `api/`, which the build compiles.
//!
//! They are here, at the top, so that a change to one rebuilds no other crate.

use std::io::{Cursor, Write};

use bogorvm_frontend::program::Embedded;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub static CLASSES: Embedded = Embedded {
    stubs: include!(concat!(env!("OUT_DIR"), "/stubs.rs")),
    api: include!(concat!(env!("OUT_DIR"), "/api.rs")),
};

/// What drivers compile against.
pub fn api_jar() -> std::io::Result<Vec<u8>> {
    let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in CLASSES.api {
        jar.start_file(format!("{name}.class"), SimpleFileOptions::default())?;
        jar.write_all(bytes)?;
    }
    Ok(jar.finish()?.into_inner())
}
