//! The layout of a checkpoint: a line of text, the format, frames that each start with their length, and a checksum.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Take, Write};
use std::path::Path;

use bogorvm_cluster::to_bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::Xxh3;

const MAGIC: &[u8; 19] = b"bogorvm checkpoint\n";
/// It also stands for where steps end, and for how states are encoded and hashed. Earlier formats have the same layout.
const FORMAT: u32 = 3;
const PREAMBLE_BYTES: u64 = MAGIC.len() as u64 + 4;
/// XXH3-128 of all that comes before it.
const CHECKSUM_BYTES: u64 = 16;

pub struct Writer {
    file: BufWriter<File>,
    hasher: Xxh3,
}

pub struct Reader {
    frames: Take<BufReader<File>>,
    pub format: u32,
}

impl Writer {
    pub fn create(path: &Path) -> io::Result<Writer> {
        let mut writer = Writer { file: BufWriter::new(File::create(path)?), hasher: Xxh3::new() };
        writer.write(&[&MAGIC[..], &FORMAT.to_le_bytes()].concat()).map(|()| writer)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.hasher.update(bytes);
        self.file.write_all(bytes)
    }

    pub fn add(&mut self, frame: &impl Serialize) -> io::Result<()> {
        let bytes = to_bytes(frame);
        self.write(&(bytes.len() as u64).to_le_bytes())?;
        self.write(&bytes)
    }

    /// Returns once the disk has it all.
    pub fn finish(mut self) -> io::Result<()> {
        self.file.write_all(&self.hasher.digest128().to_le_bytes())?;
        self.file.into_inner()?.sync_all()
    }
}

fn damaged(how: &str) -> io::Error {
    io::Error::other(format!("it is damaged: {how}"))
}

fn take<const N: usize>(reader: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    reader.read_exact(&mut bytes).map(|()| bytes)
}

impl Reader {
    /// Reads all of it once, so that nothing of a damaged file is used.
    pub fn open(path: &Path) -> io::Result<Reader> {
        let mut file = BufReader::with_capacity(1 << 20, File::open(path)?);
        let length = file.get_ref().metadata()?.len();
        let frames = length.checked_sub(PREAMBLE_BYTES + CHECKSUM_BYTES).ok_or_else(|| damaged("it is too short"))?;
        if take(&mut file)? != *MAGIC {
            return Err(damaged("it does not begin as a checkpoint does"));
        }
        let format = u32::from_le_bytes(take(&mut file)?);
        if !(1..=FORMAT).contains(&format) {
            return Err(io::Error::other(format!(
                "it has format {format}, and this version reads formats 1 to {FORMAT}"
            )));
        }
        file.rewind()?;
        let mut hasher = Xxh3::new();
        io::copy(&mut file.by_ref().take(PREAMBLE_BYTES + frames), &mut hasher)?;
        if take(&mut file)? != hasher.digest128().to_le_bytes() {
            return Err(damaged("its checksum is wrong"));
        }
        file.seek(SeekFrom::Start(PREAMBLE_BYTES))?;
        Ok(Reader { frames: file.take(frames), format })
    }

    pub fn next<T: DeserializeOwned>(&mut self) -> io::Result<Option<T>> {
        if self.frames.limit() == 0 {
            return Ok(None);
        }
        let (length, mut bytes) = (u64::from_le_bytes(take(&mut self.frames)?), Vec::new());
        self.frames.by_ref().take(length).read_to_end(&mut bytes)?;
        postcard::from_bytes(&bytes).map(Some).map_err(|error| damaged(&error.to_string()))
    }
}
