//! The files that are wanted besides the report.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use bogorvm_base::escape::printable;
use bogorvm_frontend::classpath::has_extension;
use bogorvm_report::{Report, Suite};

use super::arguments::Outputs;
use crate::{Error, Verdict};

/// Leaves room for an ending within the 255 bytes that file systems allow.
const MAX_NAME_BYTES: usize = 200;
/// Folders, wildcards, manifests and saved traces all lead to inputs that the command line does not name.
const INPUT_EXTENSIONS: [&str; 6] = ["jar", "war", "class", "java", "bir", "jpf"];

/// Refuses now what would otherwise fail when a long search is over, or overwrite what the check reads.
pub fn check_outputs(outputs: &Outputs, inputs: impl Iterator<Item = PathBuf>) -> Result<(), Error> {
    let Outputs { save, save_dir, html, json, junit, sarif, project_root } = outputs;
    let (inputs, mut seen): (Vec<PathBuf>, _) = (inputs.collect(), BTreeSet::new());
    for file in [save, html, json, junit, sarif].into_iter().flatten() {
        check_output(file, &inputs)?;
        if !seen.insert(resolved(file)) && !is_device(file) {
            let warning = format!("warning: {} is named for two outputs, and will hold only one", file.display());
            _ = writeln!(io::stderr(), "{}", printable(&warning));
        }
    }
    save_dir.iter().try_for_each(|folder| can_create(&folder.join("trace")).map_err(at(folder)))?;
    sarif.iter().try_for_each(|_| project_root.canonicalize().map(drop).map_err(at(project_root)))
}

pub fn check_output(file: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    let target = resolved(file);
    let fault = if file.is_dir() || file.to_string_lossy().ends_with(std::path::is_separator) {
        Err(io::ErrorKind::IsADirectory.into())
    } else if is_device(file) {
        Ok(())
    } else if inputs.iter().any(|input| resolved(input) == target) {
        Err(io::Error::other("it is an input, which the output would overwrite"))
    } else if INPUT_EXTENSIONS.iter().any(|extension| has_extension(&target, extension)) {
        Err(io::Error::other("its ending is that of an input, which the output could overwrite"))
    } else {
        can_create(&target)
    };
    fault.map_err(at(file))
}

/// The folders that do not exist yet are made when there is something to put in them.
fn can_create(file: &Path) -> io::Result<()> {
    let file = resolved(file);
    let folder = file.ancestors().skip(1).find(|each| each.exists());
    tempfile::tempfile_in(folder.ok_or(io::ErrorKind::NotFound)?).map(drop).map_err(|error| error.kind().into())
}

fn resolved(file: &Path) -> PathBuf {
    file.canonicalize().or_else(|_| std::path::absolute(file)).unwrap_or_else(|_| file.to_owned())
}

/// Such a file, or a pipe, is written to and never replaced.
fn is_device(file: &Path) -> bool {
    file.metadata().is_ok_and(|it| !it.is_file())
}

pub fn at(file: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::File { file: file.to_owned(), cause: error.to_string() }
}

pub fn write_files(suite: &Suite, outputs: &Outputs) -> Result<(), Error> {
    let json = |value: &dyn Fn() -> serde_json::Result<Vec<u8>>| value().map_err(io::Error::from);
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

fn trace_name(report: &Report) -> Option<String> {
    Some(file_stem(report.test.as_ref().or(report.entry.as_ref().map(|entry| &entry.class))?) + ".trace.json")
}

/// The class file chooses the test's name, so it must not choose a folder.
pub fn file_stem(test: &str) -> String {
    let name = test.replace(['#', '['], ".").replace(']', "");
    let plain = name.replace(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter), "-");
    match plain.len() {
        ..=MAX_NAME_BYTES => plain,
        _ => {
            let start = &plain[..plain.floor_char_boundary(MAX_NAME_BYTES)];
            format!("{start}-{:016x}", xxhash_rust::xxh3::xxh3_64(name.as_bytes()))
        }
    }
}

/// Replaces the file only once all of its new content is written. Links are followed.
pub fn write_whole(file: &Path, content: io::Result<Vec<u8>>) -> Result<(), Error> {
    let write = |content: Vec<u8>| {
        if is_device(file) {
            return fs::write(file, content);
        }
        let target = resolved(file);
        let partial = target.with_added_extension("partial");
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        let keep_permissions =
            |()| target.metadata().map_or(Ok(()), |old| fs::set_permissions(&partial, old.permissions()));
        let written =
            fs::write(&partial, content).and_then(keep_permissions).and_then(|()| fs::rename(&partial, &target));
        written.inspect_err(|_| _ = fs::remove_file(&partial))
    };
    content.and_then(write).map_err(at(file))
}
