//! `--watch`: checks again whenever the inputs change.
//!
//! It polls, because a build may delete a watched folder and make it anew.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant, SystemTime};

use bogorvm_base::wording::count;
use bogorvm_frontend::classpath::{ResourceNames, has_extension};
use bogorvm_options::Options;
use bogorvm_report::Suite;
use walkdir::WalkDir;

use super::arguments::Check;
use super::progress::INTERRUPTED;
use super::{BAD_INPUT, check, complain, jpf, present};
use crate::program::Reuse;

/// Looking at the files takes at most a quarter of the time, however many there are.
const MIN_INTERVAL: Duration = Duration::from_millis(40);
/// Any other file counts only once the program looks for it, as it may be one that the check or its caller writes.
const ENDINGS: [&str; 9] = ["class", "jar", "java", "kt", "scala", "groovy", "bir", "jpf", "properties"];

static IS_OVER: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

struct Files {
    roots: BTreeSet<PathBuf>,
    resources: ResourceNames,
    /// The folders that the program gets a copy of. Any change in them counts.
    copied: Vec<PathBuf>,
    /// Of every file below the roots, since a check may yet ask for any of them.
    stamps: Stamps,
    /// A file that counts has changed, even if it has gone back to what it was.
    have_changed: bool,
    interval: Duration,
}

type Stamps = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

/// Gives the last verdict's exit status.
pub fn run(check: &Check) -> u8 {
    _ = signal_hook::flag::register(signal_hook::consts::SIGINT, IS_OVER.clone());
    let (mut reuse, mut last, mut status) = (Reuse::with_translations(), None::<Suite>, BAD_INPUT);
    let resources = reuse.resources.clone();
    while !IS_OVER.load(Relaxed) {
        let started = Instant::now();
        let mut files = Files::of(roots(check).chain(reuse.files.clone()).collect(), resources.clone());
        files.copied.extend(copied(check));
        INTERRUPTED.store(IS_OVER.load(Relaxed), Relaxed);
        let result = files.cancelling(|| check::run(check, &mut reuse, last.as_ref()));
        // What was read may have been a mixture of two builds.
        files.look();
        if !files.have_changed && (last.is_none() || !IS_OVER.load(Relaxed)) {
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
            files.wait_until(|files| files.have_changed);
        }
        // A build goes on writing for a while.
        while std::mem::take(&mut files.have_changed) {
            files.wait_until(|_| true);
        }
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
    inputs.paths.into_iter().chain(libraries).map(widened).chain(inputs.source_path).chain(copied(check))
}

fn copied(check: &Check) -> impl Iterator<Item = PathBuf> + use<> {
    check.launch.options().copied_folders.into_iter().map(|(_, folder)| folder)
}

/// Those that the reports quote.
fn sources(suite: &Suite) -> impl Iterator<Item = PathBuf> {
    let frames = suite.0.iter().flat_map(|report| report.trace.iter().map(|line| &line.at).chain(&report.entry));
    frames.filter_map(|frame| frame.path.clone())
}

fn stamps_below(roots: &BTreeSet<PathBuf>) -> Stamps {
    let stamp = |entry: walkdir::DirEntry| {
        let metadata = entry.metadata().ok().filter(|metadata| metadata.is_file())?;
        Some((entry.into_path(), (metadata.len(), metadata.modified().ok())))
    };
    roots.iter().flat_map(|root| WalkDir::new(root).follow_links(true)).flatten().filter_map(stamp).collect()
}

impl Files {
    fn of(roots: BTreeSet<PathBuf>, resources: ResourceNames) -> Files {
        let started = Instant::now();
        let stamps = stamps_below(&roots);
        Files {
            roots,
            resources,
            copied: Vec::new(),
            stamps,
            have_changed: false,
            interval: MIN_INTERVAL.max(3 * started.elapsed()),
        }
    }

    fn add(&mut self, roots: impl Iterator<Item = PathBuf>) {
        let mut roots: BTreeSet<PathBuf> = roots.filter(|root| !self.roots.contains(root)).collect();
        // An earlier stamp stands, or a change since would be missed.
        stamps_below(&roots).into_iter().for_each(|(file, stamp)| _ = self.stamps.entry(file).or_insert(stamp));
        self.roots.append(&mut roots);
    }

    fn counts(&self, file: &Path) -> bool {
        ENDINGS.iter().any(|ending| has_extension(file, ending))
            || self.roots.contains(file)
            || self.resources.includes(file)
            || self.copied.iter().any(|folder| file.starts_with(folder))
    }

    /// Other files keep their old stamps until one that counts changes, as the running check may come to need them.
    fn look(&mut self) {
        let now = stamps_below(&self.roots);
        let matters = |file: &PathBuf| now.get(file) != self.stamps.get(file) && self.counts(file);
        if now != self.stamps && now.keys().chain(self.stamps.keys()).any(matters) {
            (self.stamps, self.have_changed) = (now, true);
        }
    }

    fn wait_until(&mut self, is_done: impl Fn(&Files) -> bool) {
        while !IS_OVER.load(Relaxed) {
            std::thread::sleep(self.interval);
            self.look();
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
                    self.look();
                    INTERRUPTED.fetch_or(self.have_changed, Relaxed);
                }
            });
            let _running = running;
            check()
        })
    }
}
