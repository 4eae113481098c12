//! The `bogorvm` command: reports go to standard output, everything else to standard error.

mod arguments;
mod check;
mod cluster;
mod files;
mod jpf;
mod progress;
mod scan;
mod values;
mod watch;
mod words;

use std::io::{self, Write};
use std::process::ExitCode;

use arguments::{Command, CommandLine, Format};
use bogorvm_base::escape::{printable, printable_lines};
use bogorvm_bir::model::Checker;
use bogorvm_bir::syntax::Source;
use bogorvm_frontend::classpath::has_extension;
use bogorvm_jvm::RunResult;
use bogorvm_report::saved::Saved;
use bogorvm_report::{Report, Suite};
use files::write_whole;
use tracing::Level;

use crate::program::{Replay, Reuse};
use crate::{Error, Inputs, Options, Program};

const BAD_INPUT: u8 = 2;
const INCOMPLETE: u8 = 3;

pub fn main() -> ExitCode {
    let CommandLine { command, verbose } = CommandLine::read();
    if verbose > 0 {
        let level = if verbose == 1 { Level::DEBUG } else { Level::TRACE };
        let log = tracing_subscriber::fmt().with_max_level(level).with_target(false).with_writer(io::stderr);
        // It would panic in telling a closed pipe that the pipe is closed.
        log.log_internal_errors(false).init();
    }
    let failure = match execute(command) {
        Ok((output, status)) => match io::stdout().write_all(output.as_bytes()).and_then(|()| io::stdout().flush()) {
            // A reader that has seen enough does not change the verdict.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                format!("cannot write to standard output: {error}")
            }
            _ => return ExitCode::from(status),
        },
        Err(error) => error.to_string(),
    };
    complain(&failure);
    ExitCode::from(BAD_INPUT)
}

fn complain(failure: &str) {
    let lines: Vec<String> = failure.lines().map(|line| printable(&line.replace('\t', "    "))).collect();
    _ = writeln!(io::stderr(), "error: {}", lines.join("\n"));
}

fn present(suite: &Suite, format: Format) -> (String, u8) {
    let text = match format {
        Format::Text => suite.to_string(),
        Format::Json => suite.to_json(),
    };
    (text, suite.worst().exit_status())
}

/// A verdict that may have taken hours is shown even if a file could not be written.
fn despite(written: Result<(), Error>, (report, status): (String, u8)) -> (String, u8) {
    (report, written.inspect_err(|error| complain(&error.to_string())).map_or(BAD_INPUT, |()| status))
}

/// Runs a counterexample again: a violation if it still fails, and `incomplete` otherwise.
fn replay(saved: &Saved, how: Replay) -> Result<Report, Error> {
    match saved {
        Saved::Program(saved) => how.run(saved),
        Saved::Model(_) if how.debug_port.is_some() => {
            Err(Error::Usage("debuggers attach to Java programs; step through a model's schedule with --html".into()))
        }
        Saved::Model(saved) => bogorvm_bir::model::replay(saved, how.page),
    }
}

/// What the `.bir` files among the inputs hold.
enum Bir {
    Model(Source),
    /// Those of a Java program, if there are any.
    Translations(Vec<Source>),
}

fn read_bir(inputs: &Inputs) -> Result<Bir, Error> {
    let mut translations = Vec::new();
    for path in inputs.paths.iter().filter(|path| bogorvm_frontend::bir::is_bir(path)) {
        let source = Source::read(path)?;
        if !bogorvm_frontend::bir::is_translation(&source) {
            let is_alone = inputs.paths.len() == 1 && inputs.class_path.is_empty();
            let mixed = || Error::Usage(format!("{} is a model, and is checked without other inputs", path.display()));
            return is_alone.then_some(Bir::Model(source)).ok_or_else(mixed);
        }
        translations.push(source);
    }
    Ok(Bir::Translations(translations))
}

/// Opens the program, with the settings of any `.jpf` files among its inputs.
fn open(
    mut inputs: Inputs,
    translations: Vec<Source>,
    mut options: Options,
    reuse: &mut Reuse,
) -> Result<(Program, Options), Error> {
    let files: Vec<_> = inputs.paths.extract_if(.., |path| has_extension(path, "jpf")).collect();
    for file in files {
        let ignored = jpf::apply(&file, &mut inputs, &mut options)?;
        if !ignored.is_empty() {
            let warning =
                format!("warning: {} has keys that mean nothing here: {}", file.display(), ignored.join(", "));
            _ = writeln!(io::stderr(), "{}", printable(&warning));
        }
    }
    Ok((Program::open_with_sources(&inputs, &translations, reuse)?, options))
}

fn end_with_stdin() {
    std::thread::spawn(|| {
        _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(INCOMPLETE.into());
    });
}

/// What to print, and the exit status.
fn execute(command: Command) -> Result<(String, u8), Error> {
    Ok(match command {
        Command::Check(check) => {
            if check.end_with_stdin {
                end_with_stdin();
            }
            if check.cluster.leads() {
                let Inputs { paths, class_path, .. } = check.launch.inputs();
                files::check_outputs(
                    &check.outputs,
                    paths.into_iter().chain(class_path.iter().flat_map(std::env::split_paths)),
                )?;
            }
            if check.cluster.is_wanted() {
                return check::run_together(&check);
            } else if check.watch {
                return Ok((String::new(), watch::run(&check)));
            }
            let suite = check::run(&check, &mut Reuse::default(), None)?;
            let written = files::write_files(&suite, &check.outputs);
            despite(written, present(&suite, check.format))
        }
        Command::Scan(scan) => scan::run(&scan)?,
        Command::Replay { file, format, html, debug } => {
            html.iter().try_for_each(|page| files::check_output(page, std::slice::from_ref(&file)))?;
            let suite = Suite(vec![replay(
                &Saved::read(&file)?,
                Replay { program: None, page: html.is_some(), debug_port: debug },
            )?]);
            html.iter().try_for_each(|file| write_whole(file, Ok(suite.to_html().into_bytes())))?;
            present(&suite, format)
        }
        Command::Api { out } => write_whole(&out, crate::embedded::api_jar()).map(|()| (String::new(), 0))?,
        Command::Completions { shell } => (CommandLine::completions(shell), 0),
        Command::Run(launch) => {
            let Bir::Translations(translations) = read_bir(&launch.inputs())? else {
                return Err(Error::Usage(
                    "a model has no output to run for; try `bogorvm check --search random`".into(),
                ));
            };
            match open(launch.inputs(), translations, launch.options(), &mut Reuse::default())
                .and_then(|(program, options)| program.run(&options))?
            {
                RunResult::Exit(status) => (String::new(), status as u8),
                RunResult::Stuck(report) => {
                    _ = write!(io::stderr(), "{report}");
                    (String::new(), report.exit_status())
                }
            }
        }
        Command::Bir { classes, class } => {
            let listing = match read_bir(&classes.inputs())? {
                Bir::Model(model) => Checker::default().listing(model, &Options::default())?,
                Bir::Translations(translations) => {
                    let (program, _) = open(classes.inputs(), translations, Options::default(), &mut Reuse::default())?;
                    let (listing, left_out) = program.bir(class.as_deref())?;
                    for cause in left_out {
                        _ = writeln!(io::stderr(), "warning: a class is left out: {}", printable(&cause.to_string()));
                    }
                    listing
                }
            };
            (printable_lines(&listing), 0)
        }
    })
}
