//! `bogorvm check`: a model, one `main` or many tests.

use std::path::PathBuf;

use super::arguments::Check;
use super::cluster::{self, Crew};
use super::files::write_files;
use super::{despite, model_of, open, progress, replay};
use crate::check::{Replay, Reuse};
use crate::classfile::{Annotation, Element};
use crate::classpath::has_extension;
use crate::cluster::Identity;
use crate::junit::Test;
use crate::model::Checker;
use crate::report::{Report, Suite};
use crate::{Error, Options, Program, Verdict};

/// What the command line asks to be checked.
struct Agenda {
    subject: Subject,
    /// A sentence for each part of the selection that found no test.
    misses: Vec<String>,
    items: Vec<Item>,
}

enum Subject {
    Model(PathBuf),
    Program(Program),
}

/// One search.
struct Item {
    test: Option<Test>,
    options: Options,
    accepts_incomplete: bool,
}

/// Each counterexample of the `last` run is tried before any search.
pub fn run(check: &Check, reuse: &mut Reuse, last: Option<&Suite>) -> Result<Suite, Error> {
    let agenda = Agenda::of(check, reuse)?;
    agenda.judge(|item| {
        let name = item.test.as_ref().map(Test::name);
        let saved =
            last.into_iter().flat_map(|suite| &suite.0).find(|it| it.test == name).and_then(|it| it.saved.as_ref());
        let program = match &agenda.subject {
            Subject::Program(program) => Some((program, &item.options)),
            Subject::Model(_) => None,
        };
        match saved.and_then(|saved| replay(saved, Replay { program, page: item.options.page, debug_port: None }).ok())
        {
            Some(mut again) if again.verdict == Verdict::Violation => {
                (again.changes, again.is_retried) = (None, true);
                Ok(again)
            }
            _ => progress::while_running(|| agenda.search(item, &item.options)),
        }
    })
}

/// With several workers, or with checkpoints. Gives what to print, and the exit status.
pub fn run_together(check: &Check) -> Result<(String, u8), Error> {
    let listener = cluster::announce(check)?;
    let agenda = Agenda::of(check, &mut Reuse::default())?;
    agenda.items.iter().try_for_each(|item| cluster::refuse_misfits(check, &item.options))?;
    if agenda.items.len() > 1 && check.cluster.folder().is_some() {
        return Err(Error::Usage(format!(
            "a checkpoint holds one search, and {} tests are selected",
            agenda.items.len()
        )));
    }
    let crew = Crew::gather(check, agenda.identity()?, listener)?;
    let search = |item: &Item| crew.check(&item.options, &|options| agenda.search(item, options));
    let suite = agenda.judge(|item| progress::while_running(|| search(item)))?;
    let written = if check.cluster.leads() { write_files(&suite, &check.outputs) } else { Ok(()) };
    Ok(despite(written, crew.disband(&suite, check.format)))
}

impl Agenda {
    fn of(check: &Check, reuse: &mut Reuse) -> Result<Agenda, Error> {
        let (inputs, selection) = (check.launch.inputs(), check.tests.selection());
        let only = |subject, options| {
            let item = Item { test: None, options, accepts_incomplete: check.accept_incomplete };
            Ok(Agenda { subject, misses: Vec::new(), items: vec![item] })
        };
        match model_of(&inputs)? {
            Some(_) if selection.is_some() => return Err(Error::Usage("a model has no JUnit tests".into())),
            Some(model) => return only(Subject::Model(model.to_owned()), check.options()),
            None => {}
        }
        if selection.is_some() && inputs.paths.iter().any(|path| has_extension(path, "jpf")) {
            return Err(Error::Usage("a .jpf file sets up the check of a main, and cannot be used with tests".into()));
        }
        let (program, options) = open(inputs, check.options(), reuse)?;
        let Some(selection) = selection else { return only(Subject::Program(program), options) };
        let (tests, misses) = program.tests(&selection)?;
        let item = |test: Test| {
            let check = settings_of(check, &test)?;
            Ok(Item { test: Some(test), options: check.options(), accepts_incomplete: check.accept_incomplete })
        };
        let items = tests.into_iter().map(item).collect::<Result<_, Error>>()?;
        Ok(Agenda { subject: Subject::Program(program), misses, items })
    }

    fn search(&self, item: &Item, options: &Options) -> Result<Report, Error> {
        match (&self.subject, &item.test) {
            (Subject::Model(model), _) => Checker::default().check(model, options),
            (Subject::Program(program), Some(test)) => program.check_test(test, options),
            (Subject::Program(program), None) => program.check(options),
        }
    }

    fn judge(&self, search: impl Fn(&Item) -> Result<Report, Error>) -> Result<Suite, Error> {
        let misses = self.misses.iter().map(|miss| Ok(Report::unchecked(Verdict::Skipped, miss.clone())));
        let judge = |item: &Item| {
            let mut report = search(item)?;
            report.accepted = item.accepts_incomplete && report.verdict == Verdict::Incomplete;
            Ok(report)
        };
        misses.chain(self.items.iter().map(judge)).collect::<Result<_, _>>().map(Suite)
    }

    fn identity(&self) -> Result<Identity, Error> {
        let mut identity = Identity::default();
        for Item { test, options, .. } in &self.items {
            let prefix = test.as_ref().map(|test| format!("for {}, ", test.name())).unwrap_or_default();
            options.identify(&prefix, &mut identity);
            if let (Subject::Program(program), None) = (&self.subject, test) {
                identity.set("the main class", program.main_class(options)?);
            }
        }
        match &self.subject {
            Subject::Program(program) => program.identify(&mut identity)?,
            Subject::Model(model) => {
                // Neither comments nor the ends of lines count.
                let listing = Checker::default().listing(model, &self.items[0].options)?;
                identity.set_hash("the model".to_owned(), xxhash_rust::xxh3::xxh3_64(listing.as_bytes()));
            }
        }
        Ok(identity)
    }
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
