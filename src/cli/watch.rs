//! `--watch`: checks again whenever the inputs change.
//!
//! It polls, because a build may delete a watched folder and make it anew.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};

use walkdir::WalkDir;

use super::arguments::Check;
use super::{BAD_INPUT, check, complain, jpf, present};
use crate::Options;
use crate::check::Reuse;
use crate::classpath::has_extension;
use crate::limit::WATCH;
use crate::report::{Suite, count};

/// Looking at the files takes at most a quarter of the time, however many there are.
const MIN_INTERVAL: Duration = Duration::from_millis(40);
/// Any other file may be one that the check itself, or its caller, writes.
const ENDINGS: [&str; 9] = ["class", "jar", "java", "kt", "scala", "groovy", "bir", "jpf", "properties"];

static IS_OVER: AtomicBool = AtomicBool::new(false);

struct Files {
    roots: BTreeSet<PathBuf>,
    stamps: BTreeMap<PathBuf, (u64, Option<SystemTime>)>,
    interval: Duration,
}

/// Gives the last verdict's exit status.
pub fn run(check: &Check) -> u8 {
    _ = ctrlc::set_handler(|| [&IS_OVER, &WATCH.interrupted].into_iter().for_each(|flag| flag.store(true, Relaxed)));
    let (mut reuse, mut last, mut status) = (Reuse::with_translations(), None::<Suite>, BAD_INPUT);
    while !IS_OVER.load(Relaxed) {
        let (started, mut files) = (Instant::now(), Files::of(roots(check).chain(reuse.files.clone()).collect()));
        WATCH.interrupted.store(IS_OVER.load(Relaxed), Relaxed);
        let result = files.cancelling(|| check::run(check, &mut reuse, last.as_ref()));
        // What was read may have been a mixture of two builds.
        if !files.have_changed() && (last.is_none() || !IS_OVER.load(Relaxed)) {
            match result.and_then(|suite| super::files::write_files(&suite, &check.outputs).map(|()| suite)) {
                Ok(suite) => {
                    let text;
                    (text, status) = present(&suite, check.format);
                    if io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()).is_err() {
                        break;
                    }
                    last = Some(suite);
                }
                Err(error) => {
                    complain(&error.to_string());
                    status = BAD_INPUT;
                }
            }
            files.add(last.iter().flat_map(sources).chain(reuse.files.clone()));
            let translated = count(reuse.translations.as_ref().map_or(0, |kept| kept.take_count()), "method");
            _ = writeln!(
                io::stderr(),
                "\nwatching for changes ({translated} translated, {} ms)\n",
                started.elapsed().as_millis()
            );
            files.wait_until(Files::have_changed);
        }
        files.wait_until(|files| {
            let is_quiet = !files.have_changed();
            *files = Files::of(std::mem::take(&mut files.roots));
            is_quiet
        });
    }
    status
}

fn roots(check: &Check) -> impl Iterator<Item = PathBuf> {
    let mut inputs = check.launch.inputs();
    for file in inputs.paths.clone().iter().filter(|path| has_extension(path, "jpf")) {
        _ = jpf::apply(file, &mut inputs, &mut Options::default());
    }
    let libraries = Vec::from_iter(inputs.class_path.iter().flat_map(std::env::split_paths));
    // A class file brings those beside it, and a star all the jars.
    let widened = |path: PathBuf| {
        if has_extension(&path, "class") || path.ends_with("*") { path.with_file_name(".") } else { path }
    };
    inputs.paths.into_iter().chain(libraries).map(widened).chain(inputs.source_path)
}

/// Those that the reports quote.
fn sources(suite: &Suite) -> impl Iterator<Item = PathBuf> {
    let frames = suite.0.iter().flat_map(|report| report.trace.iter().map(|line| &line.at).chain(&report.entry));
    frames.filter_map(|frame| frame.path.clone())
}

impl Files {
    fn of(roots: BTreeSet<PathBuf>) -> Files {
        let started = Instant::now();
        let entries = roots.iter().flat_map(|root| WalkDir::new(root).follow_links(true)).flatten();
        let watched = entries
            .filter(|entry| entry.depth() == 0 || ENDINGS.iter().any(|ending| has_extension(entry.path(), ending)));
        let stamp = |entry: walkdir::DirEntry| {
            let metadata = entry.metadata().ok().filter(|metadata| metadata.is_file())?;
            Some((entry.into_path(), (metadata.len(), metadata.modified().ok())))
        };
        let stamps = watched.filter_map(stamp).collect();
        Files { roots, stamps, interval: MIN_INTERVAL.max(3 * started.elapsed()) }
    }

    fn add(&mut self, roots: impl Iterator<Item = PathBuf>) {
        let Files { roots, mut stamps, .. } = Files::of(roots.collect());
        // An earlier stamp stands, or a change since would be missed.
        stamps.append(&mut self.stamps);
        self.stamps = stamps;
        self.roots.extend(roots);
    }

    fn have_changed(&mut self) -> bool {
        Files::of(self.roots.clone()).stamps != self.stamps
    }

    fn wait_until(&mut self, mut is_done: impl FnMut(&mut Files) -> bool) {
        while !IS_OVER.load(Relaxed) {
            std::thread::sleep(self.interval);
            if is_done(self) {
                break;
            }
        }
    }

    /// Interrupts a check whose inputs have changed.
    fn cancelling<T>(&mut self, check: impl FnOnce() -> T) -> T {
        let (running, finished) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                while finished.recv_timeout(2 * self.interval) == Err(RecvTimeoutError::Timeout) {
                    if self.have_changed() {
                        // It stays changed, even if the files go back to what they were.
                        self.stamps.insert(PathBuf::new(), (0, None));
                        WATCH.interrupted.store(true, Relaxed);
                    }
                }
            });
            let _running = running;
            check()
        })
    }
}
