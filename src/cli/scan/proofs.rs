//! What earlier scans have settled, with all that it rests on.
//!
//! A check is a function of the checker, the JDK, the options, the copied folders and what it looks up on the class path, whether
//! or not it finds that. The first four make one key for the whole file. The lookups are kept for each process, so a change to one
//! class brings back only the test classes that used it. The file is a cache: one that cannot be read is made anew.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use bogorvm_frontend::classpath::{ClassPath, CopiedFolders};
use bogorvm_report::scan::Row;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::pool::Done;
use crate::cli::arguments::Scan;
use crate::cli::files::{at, write_whole};
use crate::{Error, Program};

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Name {
    Class(String),
    Resource(String),
}

/// Each name with a hash of what was found.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Lookups(Vec<(Name, u64)>);

impl Name {
    fn digest(&self, class_path: &ClassPath) -> u64 {
        match self {
            Name::Class(file) => class_path.digest_of_class_file(file),
            Name::Resource(name) => class_path.digest_of_resource(name),
        }
    }
}

impl Lookups {
    pub fn of(class_path: &ClassPath) -> Lookups {
        let classes = class_path.class_files.filtered(|_| true).into_iter().map(Name::Class);
        let names = classes.chain(class_path.resource_names.filtered(|_| true).into_iter().map(Name::Resource));
        Lookups(names.map(|name| (name.clone(), name.digest(class_path))).collect())
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    key: u64,
    lookups: Vec<(Name, u64)>,
    batches: Vec<Batch>,
}

#[derive(Serialize, Deserialize)]
struct Batch {
    /// Indices of `Stored::lookups`.
    lookups: Vec<usize>,
    rows: Vec<Row>,
    /// How many invocations each method has.
    sizes: Vec<(String, usize)>,
}

pub struct Proofs {
    file: PathBuf,
    stored: Stored,
    indices: HashMap<(Name, u64), usize>,
    /// By method, as they were read: how many rows it needs, and those that it has.
    known: HashMap<String, (usize, BTreeMap<String, Row>)>,
}

impl Proofs {
    /// Keeps only what still holds.
    pub fn read(scan: &Scan, program: &Program) -> Result<Proofs, Error> {
        let (file, key) = (scan.out.join("proofs.json"), key(scan, program)?);
        let old = std::fs::read(&file).ok().and_then(|bytes| serde_json::from_slice::<Stored>(&bytes).ok());
        let old = old.filter(|old| old.key == key && !scan.recheck).unwrap_or_default();
        let holds: Vec<bool> =
            old.lookups.iter().map(|(name, hash)| name.digest(program.class_path()) == *hash).collect();
        let stored = Stored { key, ..Stored::default() };
        let mut proofs = Proofs { file, stored, indices: HashMap::new(), known: HashMap::new() };
        for batch in
            old.batches.into_iter().filter(|it| it.lookups.iter().all(|&index| holds.get(index) == Some(&true)))
        {
            for (method, size) in &batch.sizes {
                proofs.known.entry(method.clone()).or_default().0 = *size;
            }
            for row in &batch.rows {
                let rows = &mut proofs.known.entry(row.method().to_owned()).or_default().1;
                rows.insert(row.test.clone(), Row { unchanged: true, ..row.clone() });
            }
            proofs.keep(batch.lookups.iter().map(|&index| &old.lookups[index]), batch.rows, batch.sizes);
        }
        Ok(proofs)
    }

    /// The rows of a method, if all its invocations are settled.
    pub fn of(&self, method: &str) -> Option<Vec<Row>> {
        let (_, rows) = self.known.get(method).filter(|(size, rows)| *size == rows.len() && *size > 0)?;
        Some(rows.values().cloned().collect())
    }

    pub fn add(&mut self, done: &Done) {
        let Some(Lookups(lookups)) = &done.lookups else { return };
        let is_replaced = |test: &String| done.rows.iter().any(|row| row.test == *test);
        for batch in &mut self.stored.batches {
            batch.rows.retain(|row| !is_replaced(&row.test));
            batch.sizes.retain(|(method, _)| done.sizes.iter().all(|(other, _)| other != method));
        }
        let settled = done.rows.iter().filter(|row| row.outcome.is_settled()).cloned().collect();
        self.keep(lookups.iter(), settled, done.sizes.clone());
    }

    fn keep<'a>(
        &mut self,
        lookups: impl Iterator<Item = &'a (Name, u64)>,
        rows: Vec<Row>,
        sizes: Vec<(String, usize)>,
    ) {
        if rows.is_empty() && sizes.is_empty() {
            return;
        }
        let index = |lookup: &(Name, u64)| {
            *self.indices.entry(lookup.clone()).or_insert_with(|| {
                self.stored.lookups.push(lookup.clone());
                self.stored.lookups.len() - 1
            })
        };
        let lookups = lookups.map(index).collect();
        self.stored.batches.push(Batch { lookups, rows, sizes });
    }

    pub fn write(&self) -> Result<(), Error> {
        write_whole(&self.file, serde_json::to_vec(&self.stored).map_err(std::io::Error::from))
    }
}

fn key(scan: &Scan, program: &Program) -> Result<u64, Error> {
    let checker = std::env::current_exe().and_then(std::fs::read).map_err(at("bogorvm".as_ref()))?;
    let options = scan.options();
    let copies = CopiedFolders::new(&options.copied_folders).digest()?;
    let entries: Vec<String> = program.class_path().mounted_paths().collect();
    let settings = (
        &options.properties,
        &options.add_opens,
        &options.add_exports,
        options.processors,
        options.patience,
        options.memory_model,
    );
    Ok(xxh3_64_with_seed(
        format!("{:?}", (program.jdk_build(), copies, entries, settings)).as_bytes(),
        xxh3_64(&checker),
    ))
}
