//! What the tests of the real command share: the JDK, compiled programs, and the binary.

use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::Receiver;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;
use std::{env, fs};

use wait_timeout::ChildExt;
use xxhash_rust::xxh3::xxh3_64;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

pub struct Jdk {
    pub home: PathBuf,
    pub version: u32,
}

impl Jdk {
    pub fn tool(&self, name: &str) -> Command {
        Command::new(self.home.join("bin").join(name))
    }
}

/// The JDK in `JAVA_HOME`, else the one on `PATH`.
pub fn jdk() -> &'static Jdk {
    static JDK: LazyLock<Jdk> = LazyLock::new(|| {
        let named = env::var_os("JAVA_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        let home = named.or_else(home_on_path).expect("the tests need a JDK in JAVA_HOME or on PATH");
        let release = fs::read_to_string(home.join("release")).expect("the JDK has a release file");
        let (_, version) = release.split_once("JAVA_VERSION=\"").expect("the release file has a version");
        let version = version.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap();
        Jdk { home, version }
    });
    &JDK
}

fn home_on_path() -> Option<PathBuf> {
    let name = format!("java{}", env::consts::EXE_SUFFIX);
    let java = env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(&name)).find(|java| java.is_file())?;
    Some(java.canonicalize().ok()?.parent()?.parent()?.to_owned())
}

/// Compiles each source on its own, for its release, and returns a folder of classes for each.
/// One JVM compiles all those that are not cached yet.
pub fn compile(sources: &[(&Path, u32)]) -> Vec<PathBuf> {
    // Tests that share sources wait for one compilation instead of each doing it.
    static COMPILING: Mutex<()> = Mutex::new(());
    let _turn = COMPILING.lock().unwrap_or_else(PoisonError::into_inner);

    let folders: Vec<PathBuf> = sources.iter().map(|&(source, release)| cache_folder(source, release)).collect();
    let missing: Vec<_> = sources.iter().zip(&folders).filter(|(_, folder)| !folder.exists()).collect();
    if missing.is_empty() {
        return folders;
    }
    // Folders enter the cache by renaming, so an interrupted run leaves none half full.
    let staging = tempfile::tempdir_in(SCRATCH).unwrap();
    let staged = |folder: &Path| staging.path().join(folder.file_name().unwrap());
    let mut java = jdk().tool("java");
    java.arg("-XX:TieredStopAtLevel=1").arg(Path::new(ROOT).join("tests/support/Batch.java"));
    java.arg(Path::new(ROOT).join("api"));
    for ((source, release), folder) in &missing {
        fs::create_dir_all(staged(folder)).unwrap();
        java.arg(release.to_string()).arg(staged(folder)).arg(source);
    }
    let done = java.output().expect("java starts");
    assert!(done.status.success(), "javac failed:\n{}", String::from_utf8_lossy(&done.stderr));
    for (_, folder) in missing {
        let moved = fs::rename(staged(folder), folder);
        // Another test process may have got there first.
        assert!(folder.exists(), "cannot create {}: {moved:?}", folder.display());
    }
    folders
}

fn cache_folder(source: &Path, release: u32) -> PathBuf {
    let (name, hash) = (source.file_stem().unwrap().display(), xxh3_64(&fs::read(source).unwrap()));
    Path::new(SCRATCH).join(format!("{name}-jdk{}-release{release}-{hash:016x}", jdk().version))
}

/// The binary under test.
pub fn bogorvm() -> Command {
    Command::new(env!("CARGO_BIN_EXE_bogorvm"))
}

pub struct Finished {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A process that runs beside the test, and whose output can be waited for.
pub struct Running {
    pub child: Child,
    output: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Running {
    pub fn start(command: &mut Command) -> Running {
        let (mut reader, writer) = std::io::pipe().unwrap();
        let child = command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, output) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                _ = sender.send(bytes[..count].to_vec());
            }
        });
        Running { child, output, unread: Vec::new() }
    }

    /// Its output, and its errors, since the last call and up to the end of this text.
    pub fn until(&mut self, wanted: &str) -> String {
        loop {
            if let Some(at) = self.unread.windows(wanted.len()).position(|it| it == wanted.as_bytes()) {
                return String::from_utf8_lossy(self.unread.drain(..at + wanted.len()).as_slice()).into_owned();
            }
            match self.output.recv_timeout(Duration::from_secs(60)) {
                Ok(bytes) => self.unread.extend(bytes),
                Err(_) => panic!("no {wanted:?} in:\n{}", String::from_utf8_lossy(&self.unread)),
            }
        }
    }

    pub fn say(&mut self, line: &str) -> &mut Running {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
        self
    }

    pub fn status(&mut self) -> Option<i32> {
        self.child.wait_timeout(Duration::from_secs(60)).unwrap().expect("it ends").code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Runs a command to its end, or kills it after `limit` and returns `None`.
pub fn run(command: &mut Command, limit: Duration) -> Option<Finished> {
    // Files, because a full pipe would block the child while we wait for it.
    let files = [(); 2].map(|()| tempfile::tempfile_in(SCRATCH).unwrap());
    command.stdin(Stdio::null()).stdout(files[0].try_clone().unwrap()).stderr(files[1].try_clone().unwrap());
    let mut child = command.spawn().expect("the command starts");
    let Some(status) = child.wait_timeout(limit).unwrap() else {
        child.kill().unwrap();
        child.wait().unwrap();
        return None;
    };
    let [stdout, stderr] = files.map(|mut file| {
        let mut bytes = Vec::new();
        file.rewind().unwrap();
        file.read_to_end(&mut bytes).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    });
    Some(Finished { code: status.code(), stdout, stderr })
}
