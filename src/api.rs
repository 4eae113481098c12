//! The classes of `api/`, which drivers compile against.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

static CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/api.rs"));

/// The checker always runs its own copy, whichever the class path holds.
pub fn class(name: &str) -> Option<&'static [u8]> {
    CLASSES.iter().find(|(each, _)| *each == name).map(|(_, bytes)| *bytes)
}

pub fn jar() -> std::io::Result<Vec<u8>> {
    let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in CLASSES {
        jar.start_file(format!("{name}.class"), SimpleFileOptions::default())?;
        jar.write_all(bytes)?;
    }
    Ok(jar.finish()?.into_inner())
}
