//! `bogorvm check`: a model, one `main` or many tests.

use std::sync::Arc;

use bogorvm_bir::model::Checker;
use bogorvm_bir::syntax::Source;
use bogorvm_cluster::Identity;
use bogorvm_engine::control::Progress;
use bogorvm_frontend::classfile::{Annotation, Element};
use bogorvm_frontend::classpath::has_extension;
use bogorvm_junit::Test;
use bogorvm_options::Request;
use bogorvm_report::{Report, Suite};

use super::arguments::Check;
use super::cluster::{self, LocalPeers};
use super::files::write_files;
use super::{Bir, despite, open, progress, read_bir, replay};
use crate::program::{Replay, Reuse};
use crate::{Error, Options, Program, Verdict};

/// What the command line asks to be checked.
struct Worklist {
    subject: Subject,
    /// A sentence for each part of the selection that found no test.
    misses: Vec<String>,
    items: Vec<Item>,
}

enum Subject {
    Model(Source),
    Program(Program),
}

/// One search.
struct Item {
    test: Option<Test>,
    options: Options,
    page: bool,
    accepts_incomplete: bool,
}

/// Each counterexample of the `last` run is tried before any search.
pub fn run(check: &Check, reuse: &mut Reuse, last: Option<&Suite>) -> Result<Suite, Error> {
    let worklist = Worklist::of(check, reuse)?;
    let suite = worklist.judge(|item| {
        let name = item.test.as_ref().map(Test::name);
        let saved =
            last.into_iter().flat_map(|suite| &suite.0).find(|it| it.test == name).and_then(|it| it.saved.as_ref());
        let program = match &worklist.subject {
            Subject::Program(program) => Some((program, &item.options)),
            Subject::Model(_) => None,
        };
        let mut report =
            match saved.and_then(|saved| replay(saved, Replay { program, page: item.page, debug_port: None }).ok()) {
                Some(mut again) if again.verdict == Verdict::Violation => {
                    (again.changes, again.is_retried) = (None, true);
                    again
                }
                _ => {
                    let progress = Arc::<Progress>::default();
                    progress::while_running(&progress, check.format, || {
                        worklist.search(item, Request::new(&item.options), &progress)
                    })?
                }
            };
        if let (Some((program, options)), Some(budget), Verdict::Violation) =
            (program, check.suggest_fix, report.verdict)
        {
            program.suggest_fixes(&mut report, item.test.as_ref(), options, budget);
        }
        Ok(report)
    });
    if !check.watch {
        // The process is about to end, which frees the program's classes far sooner.
        std::mem::forget(worklist.subject);
    }
    suite
}

/// With several workers, or with checkpoints. Gives what to print, and the exit status.
pub fn run_together(check: &Check) -> Result<(String, u8), Error> {
    let listener = cluster::announce(check)?;
    let worklist = Worklist::of(check, &mut Reuse::default())?;
    worklist.items.iter().try_for_each(|item| cluster::refuse_misfits(check, &item.options))?;
    if worklist.items.len() > 1 && check.cluster.folder().is_some() {
        return Err(Error::Usage(format!(
            "a checkpoint holds one search, and {} tests are selected",
            worklist.items.len()
        )));
    }
    let mut peers =
        LocalPeers::connect(check, worklist.identity()?, matches!(worklist.subject, Subject::Program(_)), listener)?;
    let progress = Arc::<Progress>::default();
    let mut search = |item: &Item| peers.check(&item.options, &|request| worklist.search(item, request, &progress));
    let suite = worklist.judge(|item| progress::while_running(&progress, check.format, || search(item)))?;
    let written = if check.cluster.leads() { write_files(&suite, &check.outputs) } else { Ok(()) };
    Ok(despite(written, peers.finish(&suite, check.format)))
}

impl Worklist {
    fn of(check: &Check, reuse: &mut Reuse) -> Result<Worklist, Error> {
        let (inputs, selection) = (check.launch.inputs(), check.tests.selection(check.options().properties));
        let only = |subject, options| {
            let item = Item {
                test: None,
                options,
                page: check.outputs.html.is_some(),
                accepts_incomplete: check.accept_incomplete,
            };
            Ok(Worklist { subject, misses: Vec::new(), items: vec![item] })
        };
        let translations = match read_bir(&inputs)? {
            Bir::Model(_) if selection.is_some() => return Err(Error::Usage("a model has no JUnit tests".into())),
            Bir::Model(_) if check.suggest_fix.is_some() => {
                return Err(Error::Usage("--suggest-fix is for Java programs".into()));
            }
            Bir::Translations(printed) if check.suggest_fix.is_some() && !printed.is_empty() => {
                return Err(Error::Usage("--suggest-fix needs class files, not their printed BIR".into()));
            }
            Bir::Model(model) => return only(Subject::Model(model), check.options()),
            Bir::Translations(translations) => translations,
        };
        if selection.is_some() && inputs.paths.iter().any(|path| has_extension(path, "jpf")) {
            return Err(Error::Usage("a .jpf file sets up the check of a main, and cannot be used with tests".into()));
        }
        let (program, options) = open(inputs, translations, check.options(), reuse)?;
        let Some(selection) = selection else { return only(Subject::Program(program), options) };
        let (tests, misses) = program.tests(&selection)?;
        let mut items = Vec::new();
        for test in tests {
            let check = settings_of(check, &test)?;
            items.extend(program.invocations(test, &check.options())?.into_iter().map(|test| Item {
                test: Some(test),
                options: check.options(),
                page: check.outputs.html.is_some(),
                accepts_incomplete: check.accept_incomplete,
            }));
        }
        Ok(Worklist { subject: Subject::Program(program), misses, items })
    }

    fn search(&self, item: &Item, mut request: Request, progress: &Arc<Progress>) -> Result<Report, Error> {
        (request.page, request.job.bounds.progress) = (item.page, progress.clone());
        match (&self.subject, &item.test) {
            (Subject::Model(model), _) => Checker::default().check_source(model.clone(), &mut request),
            (Subject::Program(program), Some(test)) => program.check_test(test, &mut request),
            (Subject::Program(program), None) => program.check_main(&mut request),
        }
    }

    fn judge(&self, mut search: impl FnMut(&Item) -> Result<Report, Error>) -> Result<Suite, Error> {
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
            bogorvm_options::identify(options, &prefix, &mut identity);
            if let (Subject::Program(program), None) = (&self.subject, test) {
                identity.set("the main class", program.main_class(options)?);
            }
        }
        match &self.subject {
            Subject::Program(program) => program.identify(self.items.iter().map(|it| &it.options), &mut identity)?,
            Subject::Model(model) => {
                // Neither comments nor the ends of lines count.
                let listing = Checker::default().listing(model.clone(), &self.items[0].options)?;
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
            Element::Enum(constant) if *constant != "DEFAULT" => {
                Some(format!("{flag}={}", constant.to_lowercase().replace('_', "-")))
            }
            _ => None,
        }
    })
}
