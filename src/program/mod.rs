//! A Java program: its classes, and the checks that start from its `main` or its tests.

mod entry;
mod fixes;
#[cfg(fuzzing)]
pub mod fuzzing;
mod identity;
mod saved;
mod scan;

use std::sync::Arc;

use bogorvm_base::Error;
use bogorvm_bir::syntax::Source;
use bogorvm_frontend::arena::{Arena, keep};
use bogorvm_frontend::classpath::{ClassPath, Jdk, ResourceNames, has_extension, is_source_folder};
use bogorvm_frontend::program::{Linker, Translations};
use bogorvm_jvm::{Check, Entry, RunResult, first_line};
use bogorvm_options::{Inputs, Options, Request};
use bogorvm_report::Report;
pub(crate) use saved::Replay;

use crate::embedded;

/// A program's classes, ready for any number of checks. Dropping it frees them.
pub struct Program {
    linker: &'static Linker,
    class_path: Arc<ClassPath>,
    inputs: Inputs,
    /// It holds the linker, and all that the linker has made.
    _arena: Arc<Arena>,
}

/// What one program after another can share, as its classes change.
#[derive(Default)]
pub(crate) struct Reuse {
    jdk: Option<Arc<Jdk>>,
    pub translations: Option<Arc<Translations>>,
    /// The jars and folders of the last class path, with those that its manifests name.
    pub files: Vec<std::path::PathBuf>,
    pub resources: ResourceNames,
}

impl Reuse {
    pub fn with_translations() -> Reuse {
        Reuse { translations: Some(Arc::default()), ..Reuse::default() }
    }
}

fn temporary_api() -> std::io::Result<tempfile::NamedTempFile> {
    let jar = tempfile::NamedTempFile::with_suffix(".jar")?;
    std::fs::write(&jar, embedded::api_jar()?)?;
    Ok(jar)
}

fn new_linker(jdk: Arc<Jdk>, class_path: &Arc<ClassPath>) -> Linker {
    let mut linker = Linker::new(jdk, class_path, embedded::CLASSES, bogorvm_jvm::has_native);
    linker.contract_of = bogorvm_jvm::contract_of;
    linker
}

impl Program {
    pub fn open(inputs: &Inputs) -> Result<Program, Error> {
        Program::open_with(inputs, &mut Reuse::default())
    }

    pub(crate) fn open_with(inputs: &Inputs, reuse: &mut Reuse) -> Result<Program, Error> {
        Program::open_with_sources(inputs, &[], reuse)
    }

    /// `sources` are those of the printed translations that have been read already.
    pub(crate) fn open_with_sources(inputs: &Inputs, sources: &[Source], reuse: &mut Reuse) -> Result<Program, Error> {
        let jdk = reuse.jdk.take().map_or_else(|| Jdk::locate(inputs.jdk.as_deref()).map(Arc::new), Ok)?;
        reuse.jdk = Some(jdk.clone());
        // Only javac reads this copy of the API.
        let api =
            inputs.paths.iter().find(|path| has_extension(path, "java") || is_source_folder(path)).map(|source| {
                temporary_api().map_err(|error| Error::File {
                    file: source.clone(),
                    cause: format!("cannot prepare to compile it: {error}"),
                })
            });
        let (api, mut class_path) = (api.transpose()?, inputs.class_path.clone());
        class_path.extend(api.iter().map(|jar| jar.path().display().to_string()));
        let (printed, paths): (Vec<_>, Vec<_>) =
            inputs.paths.iter().cloned().partition(|path| bogorvm_frontend::bir::is_bir(path));
        let class_path = Arc::new(
            ClassPath::open_with_sources(&paths, &class_path, &inputs.source_path, &jdk)?
                .noting(reuse.resources.clone()),
        );
        reuse.files = class_path.files();
        let mut linker = new_linker(jdk, &class_path);
        linker.translations.clone_from(&reuse.translations);
        for path in &printed {
            match sources.iter().find(|source| source.path == *path) {
                Some(source) => linker.add_printed(source)?,
                None => linker.add_printed(&Source::read(path)?)?,
            }
        }
        Ok(Program::with(linker, inputs))
    }

    fn with(mut linker: Linker, inputs: &Inputs) -> Program {
        // SAFETY: The linker is private, and what a program gives out, reports and errors, owns its data. The exceptions are
        // this crate's tests and entries, which are used only through the program that they came from.
        let arena = unsafe { Arena::new() };
        linker.arena = Arc::downgrade(&arena);
        let (class_path, _entered) = (linker.class_path(), linker.enter_arena());
        Program { linker: keep(linker), class_path, inputs: inputs.clone(), _arena: arena }
    }

    /// Explores the program's schedules. An error is the input's fault; the program's own faults are in the report.
    pub fn check(&self, options: &Options) -> Result<crate::Report, Error> {
        self.check_main(&mut Request::new(options)).map(crate::Report)
    }

    pub(crate) fn check_main(&self, request: &mut Request) -> Result<Report, Error> {
        let check = self.starting_at(self.main_entry(request.options)?);
        let (mut report, results) = check.search(request)?;
        report.warnings.extend(results.warnings);
        report.entry = Some(first_line(&self.inputs, check.entry.main));
        Ok(report)
    }

    fn starting_at(&self, entry: Entry) -> Check<'_> {
        Check::new(self.linker, &self.inputs, entry)
    }

    /// Runs one schedule, with the program's output going to this process's own.
    pub(crate) fn run(&self, options: &Options) -> Result<RunResult, Error> {
        self.starting_at(self.main_entry(options)?).run(&Request::new(options))
    }

    /// The BIR of the named class, or of every class of the inputs, and why any of those is left out.
    pub(crate) fn bir(&self, class: Option<&str>) -> Result<(String, Vec<Error>), Error> {
        let classes = match class {
            Some(class) => vec![class.replace('.', "/")],
            None => self.linker.input_classes()?,
        };
        let stem = self.inputs.paths.first().and_then(|path| path.file_stem()).map(|stem| stem.to_string_lossy());
        let name = class.map(str::to_owned).or(stem.map(String::from)).unwrap_or_else(|| "Program".to_owned());
        let (arena, mut left_out) = (bumpalo::Bump::new(), Vec::new());
        let system = self.linker.listing(name, classes, &arena, &mut left_out)?;
        if system.records.is_empty() && !left_out.is_empty() {
            Err(left_out.remove(0))
        } else {
            Ok((system.to_string(), left_out))
        }
    }
}
