//! The files that are wanted besides the report.

use std::path::Path;
use std::{fs, io};

use super::arguments::Outputs;
use crate::report::{Report, Suite};
use crate::{Error, Verdict};

/// Leaves room for an ending within the 255 bytes that file systems allow.
const MAX_NAME_BYTES: usize = 200;

pub fn write_files(suite: &Suite, outputs: &Outputs) -> Result<(), Error> {
    let json = |value: &dyn Fn() -> serde_json::Result<Vec<u8>>| value().map_err(io::Error::from);
    let at = |file: &Path| {
        let file = file.to_owned();
        move |error: io::Error| Error::File { file, cause: error.to_string() }
    };
    if let (Some(file), Some(saved)) = (&outputs.save, &suite.worst().saved) {
        write_whole(file, json(&|| serde_json::to_vec(saved)))?;
    }
    if let Some(folder) = &outputs.save_dir {
        for report in &suite.0 {
            let Some(file) = trace_name(report).map(|name| folder.join(name)) else { continue };
            if let Some(saved) = &report.saved {
                write_whole(&file, json(&|| serde_json::to_vec(saved)))?;
            } else if report.verdict == Verdict::Verified && file.exists() {
                fs::remove_file(&file).map_err(at(&file))?;
            }
        }
    }
    if let Some(file) = &outputs.html {
        write_whole(file, Ok(suite.to_html().into_bytes()))?;
    }
    if let Some(file) = &outputs.json {
        write_whole(file, Ok(suite.to_json().into_bytes()))?;
    }
    if let Some(file) = &outputs.junit {
        write_whole(file, suite.to_junit())?;
    }
    if let Some(file) = &outputs.sarif {
        let root = outputs.project_root.canonicalize().map_err(at(&outputs.project_root))?;
        write_whole(file, json(&|| serde_json::to_vec_pretty(&suite.to_sarif(&root))))?;
    }
    Ok(())
}

/// The class file chooses the test's name, so it must not choose a folder.
fn trace_name(report: &Report) -> Option<String> {
    let name = report.test.as_ref().or(report.entry.as_ref().map(|entry| &entry.class))?.replace('#', ".");
    let plain = name.replace(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter), "-");
    Some(match plain.len() {
        ..=MAX_NAME_BYTES => format!("{plain}.trace.json"),
        _ => {
            let start = &plain[..plain.floor_char_boundary(MAX_NAME_BYTES)];
            format!("{start}-{:016x}.trace.json", xxhash_rust::xxh3::xxh3_64(name.as_bytes()))
        }
    })
}

/// Replaces the file only once all of its new content is written. Links are followed.
pub fn write_whole(file: &Path, content: io::Result<Vec<u8>>) -> Result<(), Error> {
    let write = |content: Vec<u8>| {
        // A device or a pipe is written to, never replaced.
        if file.metadata().is_ok_and(|it| !it.is_file()) {
            return fs::write(file, content);
        }
        let target = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        let partial = target.with_added_extension("partial");
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        let written = fs::write(&partial, content).and_then(|()| fs::rename(&partial, &target));
        written.inspect_err(|_| _ = fs::remove_file(&partial))
    };
    content.and_then(write).map_err(|error| Error::File { file: file.to_owned(), cause: error.to_string() })
}
