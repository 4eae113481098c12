//! `bogorvm check`: a model, one `main` or many tests, and the files that are wanted besides the report.

use std::fs;
use std::io;
use std::path::Path;

use super::arguments::{Check, Outputs};
use super::{model_of, open, progress, write_whole};
use crate::check::{Replay, Reuse};
use crate::classfile::{Annotation, Element};
use crate::junit::Test;
use crate::model::Checker;
use crate::report::{Report, Suite};
use crate::{Error, Options, Program, Verdict};

/// Leaves room for an ending within the 255 bytes that file systems allow.
const MAX_NAME_BYTES: usize = 200;

/// Each counterexample of the `last` run is tried before any search.
pub fn run(check: &Check, reuse: &mut Reuse, last: Option<&Suite>) -> Result<Suite, Error> {
    let judge = |check: &Check,
                 program: Option<(&Program, &Options)>,
                 test: Option<String>,
                 search: &dyn Fn() -> Result<Report, Error>| {
        let saved =
            last.into_iter().flat_map(|suite| &suite.0).find(|it| it.test == test).and_then(|it| it.saved.as_ref());
        let how = Replay { program, page: check.outputs.html.is_some(), debug_port: None };
        let mut report = match saved.and_then(|saved| saved.replay(how).ok()) {
            Some(mut again) if again.verdict == Verdict::Violation => {
                (again.changes, again.is_retried) = (None, true);
                again
            }
            _ => progress::while_running(search)?,
        };
        report.accepted = check.accept_incomplete && report.verdict == Verdict::Incomplete;
        Ok::<_, Error>(report)
    };
    let (inputs, selection) = (check.launch.inputs(), check.tests.selection());
    match model_of(&inputs)? {
        Some(_) if selection.is_some() => return Err(Error::Usage("a model has no JUnit tests".into())),
        Some(model) => {
            return Ok(Suite(vec![judge(check, None, None, &|| Checker::default().check(model, &check.options()))?]));
        }
        None => {}
    }
    let (program, options) = open(inputs, check.options(), reuse)?;
    let Some(selection) = selection else {
        return Ok(Suite(vec![judge(check, Some((&program, &options)), None, &|| program.check(&options))?]));
    };
    let (tests, misses) = program.tests(&selection)?;
    let settings = tests.iter().map(|test| settings_of(check, test)).collect::<Result<Vec<_>, _>>()?;
    let mut reports: Vec<_> = misses.into_iter().map(|miss| Report::unchecked(Verdict::Skipped, miss)).collect();
    for (test, check) in tests.iter().zip(&settings) {
        reports.push(judge(check, Some((&program, &check.options())), Some(test.name()), &|| {
            program.check_test(test, &check.options())
        })?);
    }
    Ok(Suite(reports))
}

/// The elements of `@ModelCheck` are flags, which come after the command's own.
fn settings_of(check: &Check, test: &Test) -> Result<Check, Error> {
    let flags = test.model_check.iter().flat_map(flags_of);
    check.with_flags(flags).map_err(|cause| Error::Usage(format!("the @ModelCheck of {} has an {cause}", test.name())))
}

fn flags_of(annotation: &Annotation) -> impl Iterator<Item = String> {
    annotation.elements.iter().filter_map(|(name, element)| {
        let dashed = |letter: char| letter.is_uppercase().then_some('-').into_iter().chain(letter.to_lowercase());
        let flag: String = "--".chars().chain(name.chars().flat_map(dashed)).collect();
        // The others are the annotation's defaults, which leave the setting alone.
        match element {
            Element::Boolean(true) => Some(flag),
            Element::Integer(number @ 0..) => Some(format!("{flag}={number}")),
            Element::Text(text) if !text.is_empty() => Some(format!("{flag}={text}")),
            Element::Enum(constant) => Some(format!("{flag}={}", constant.to_lowercase().replace('_', "-"))),
            _ => None,
        }
    })
}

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
        write_whole(file, json(&|| serde_json::to_vec_pretty(suite)))?;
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
