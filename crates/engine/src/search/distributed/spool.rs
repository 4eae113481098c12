//! Records in packed blocks, of which only the first few megabytes stay in memory. The rest are in a temporary file.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use tempfile::SpooledTempFile;

use super::record::{Record, pack};

const BLOCK_BYTES: usize = 256 << 10;
const BYTES_IN_MEMORY: usize = 1 << 20;

pub struct Spool {
    file: SpooledTempFile,
    blocks: Vec<Range<u64>>,
    /// The records that do not fill a block yet.
    tail: Vec<u8>,
}

impl Default for Spool {
    fn default() -> Spool {
        Spool { file: SpooledTempFile::new(BYTES_IN_MEMORY), blocks: Vec::new(), tail: Vec::new() }
    }
}

impl Spool {
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty() && self.tail.is_empty()
    }

    pub fn push(&mut self, record: &Record) -> io::Result<()> {
        record.append_to(&mut self.tail);
        if self.tail.len() >= BLOCK_BYTES {
            let (start, block) = (self.file.seek(SeekFrom::End(0))?, pack(&self.tail));
            self.file.write_all(&block)?;
            self.blocks.push(start..start + block.len() as u64);
            self.tail.clear();
        }
        Ok(())
    }

    /// The last one is the tail, and may be empty.
    pub fn block_count(&self) -> usize {
        self.blocks.len() + 1
    }

    pub fn block(&mut self, index: usize) -> io::Result<Vec<u8>> {
        let Some(range) = self.blocks.get(index) else { return Ok(pack(&self.tail)) };
        let mut block = vec![0; (range.end - range.start) as usize];
        self.file.seek(SeekFrom::Start(range.start))?;
        self.file.read_exact(&mut block).map(|()| block)
    }
}
