//! The folder of a checkpoint. A new one is written beside the last, and takes its name only when it is whole.

use std::collections::{BTreeSet, VecDeque};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bogorvm_base::Error;
use bogorvm_base::escape::printable;
use bogorvm_cluster::Identity;

use super::file::{Reader, Writer};
use super::{Block, SavedPass};

const WHOLE: &str = "checkpoint";
const PARTIAL: &str = "checkpoint.partial";
const EARLIER: &str = "earlier";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const LOCK: &str = "lock";
/// Between two checkpoints, the search goes on at least so many times as long as the first took.
const SEARCH_FOR_SAVING: u32 = 4;

/// The first frame, with the versions of bogorvm that have searched. All the others are blocks of the last pass.
type Head = (Identity, BTreeSet<String>, VecDeque<SavedPass>);

pub struct Saver {
    folder: PathBuf,
    identity: Identity,
    versions: BTreeSet<String>,
    interval: Duration,
    last: Instant,
    pause: Duration,
    /// The folder holds the checkpoint of another run, which stays until there is one to take its place.
    displaces: bool,
    _lock: File,
}

/// A checkpoint that is being written. After an error the rest is dropped, so that the workers stay in step.
pub(super) struct Draft {
    writer: io::Result<Writer>,
    started: Instant,
}

pub struct Resumed {
    file: PathBuf,
    versions: BTreeSet<String>,
    passes: VecDeque<SavedPass>,
    reader: Reader,
    /// Why it has turned out not to fit.
    pub refusal: Option<Error>,
}

fn tell(message: &str) {
    _ = writeln!(io::stderr(), "{}", printable(message));
}

fn of_another_check(difference: &str) -> String {
    format!("it was made for another check: {difference}")
}

impl Saver {
    pub fn open(
        folder: &Path,
        identity: Identity,
        interval: Duration,
        resumed: Option<&Resumed>,
    ) -> Result<Saver, Error> {
        let fail = |cause: String| Error::File { file: folder.to_owned(), cause };
        let lock = fs::create_dir_all(folder).and_then(|()| File::create(folder.join(LOCK)));
        let lock = lock.map_err(|error| fail(error.to_string()))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => fail("another check is saving there".to_owned()),
            TryLockError::Error(error) => fail(error.to_string()),
        })?;
        let own = folder.join(WHOLE).canonicalize().ok();
        let displaces = own.is_some() && own != resumed.and_then(|it| it.file.canonicalize().ok());
        let versions = resumed.iter().flat_map(|it| it.versions.clone()).chain([VERSION.to_owned()]).collect();
        let (folder, last) = (folder.to_owned(), Instant::now());
        let mut saver = Saver { folder, identity, versions, interval, last, pause: interval, displaces, _lock: lock };
        // So there is always something to resume, and a new folder that will not do is refused now.
        if !Resumed::exists(&saver.folder) {
            saver.publish(saver.begin(VecDeque::new())).map_err(|error| fail(error.to_string()))?;
        }
        Ok(saver)
    }

    pub(in super::super) fn is_due(&self) -> bool {
        self.last.elapsed() >= self.pause
    }

    /// None if that is never.
    pub(in super::super) fn due(&self) -> Option<Instant> {
        self.last.checked_add(self.pause)
    }

    pub(super) fn begin(&self, passes: VecDeque<SavedPass>) -> Draft {
        let mut draft = Draft { started: Instant::now(), writer: Writer::create(&self.folder.join(PARTIAL)) };
        draft.add(&(&self.identity, &self.versions, passes));
        draft
    }

    /// A failure is no reason to stop the search.
    pub(super) fn finish(&mut self, draft: Draft, is_last: bool) {
        let (started, published, folder) = (draft.started, self.publish(draft), self.folder.display());
        let message = match published {
            Ok(()) => is_last.then(|| format!("note: the search is saved; go on with --resume {folder}")),
            Err(error) => {
                Some(format!("warning: cannot save a checkpoint in {folder}, so the last one stays: {error}"))
            }
        };
        message.as_deref().into_iter().for_each(tell);
        tracing::debug!(seconds = started.elapsed().as_secs_f64(), "saved a checkpoint");
        (self.last, self.pause) = (Instant::now(), self.interval.max(started.elapsed() * SEARCH_FOR_SAVING));
    }

    fn publish(&mut self, draft: Draft) -> io::Result<()> {
        let (partial, whole) = (self.folder.join(PARTIAL), self.folder.join(WHOLE));
        let written = draft.writer.and_then(Writer::finish).and_then(|()| self.make_way());
        written.and_then(|()| fs::rename(&partial, whole)).inspect_err(|_| _ = fs::remove_file(&partial))
    }

    fn make_way(&mut self) -> io::Result<()> {
        if self.displaces {
            let earlier = self.folder.join(EARLIER);
            fs::create_dir_all(&earlier)?;
            fs::rename(self.folder.join(WHOLE), earlier.join(WHOLE))?;
            self.displaces = false;
            tell(&format!(
                "note: to go on with the check that was saved there before, use --resume {}",
                earlier.display()
            ));
        }
        Ok(())
    }
}

impl Draft {
    pub(super) fn add(&mut self, frame: &impl serde::Serialize) {
        if let Ok(writer) = &mut self.writer
            && let Err(error) = writer.add(frame)
        {
            self.writer = Err(error);
        }
    }
}

impl Resumed {
    pub fn exists(folder: &Path) -> bool {
        folder.join(WHOLE).exists()
    }

    pub fn open(folder: &Path, identity: &Identity) -> Result<Resumed, Error> {
        if !Resumed::exists(folder) {
            let cause =
                if folder.is_file() { "--resume takes a checkpoint's folder" } else { "there is no checkpoint in it" };
            return Err(Error::File { file: folder.to_owned(), cause: cause.to_owned() });
        }
        let file = folder.join(WHOLE);
        let read = || {
            let mut reader = Reader::open(&file)?;
            let (saved, versions, passes): Head = reader.next()?.ok_or(io::ErrorKind::UnexpectedEof)?;
            match identity.difference(&saved) {
                Some(difference) => Err(io::Error::other(of_another_check(&difference))),
                None => Ok(Resumed { file: file.clone(), versions, passes, reader, refusal: None }),
            }
        };
        read().map_err(|error| Error::File { file: file.clone(), cause: error.to_string() })
    }

    /// Drops all that it holds if that was found under the rules of a format before this one, and says so.
    pub fn search_again_before(&mut self, format: u32) {
        if self.reader.format < format {
            self.passes.clear();
            self.versions.clear();
            tell(&format!(
                "note: {} was saved under rules that could miss a failure, so its states are searched again",
                self.file.display()
            ));
        }
    }

    /// Those whose work this version has to take on trust.
    pub fn other_versions(&self) -> impl Iterator<Item = &String> {
        self.versions.iter().filter(|version| *version != VERSION)
    }

    pub(in super::super) fn refuse(&mut self, difference: &str) {
        self.refusal = Some(Error::File { file: self.file.clone(), cause: of_another_check(difference) });
    }

    pub(in super::super) fn next_pass(&mut self) -> Option<SavedPass> {
        self.passes.pop_front()
    }

    pub(super) fn next_block(&mut self) -> io::Result<Option<Block>> {
        self.reader.next()
    }
}
