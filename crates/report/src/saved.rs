//! A counterexample in a file, with all that is needed to run it again.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bogorvm_base::Error;
use bogorvm_engine::schedule::Cause;
use bogorvm_engine::search::Counterexample;
use bogorvm_options::{Races, Reduction};
use serde::{Deserialize, Serialize};

use crate::facts::NamedFacts;

/// Format 1 has no turns, and its steps are those of `--por basic`.
pub const PROGRAM_FORMAT: u64 = 2;
pub const MODEL_FORMAT: u64 = 1;

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Saved {
    Program(Box<SavedProgram>),
    Model(Box<SavedModel>),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SavedProgram {
    pub format: u64,
    /// The counterexample's steps are this version's: another may cut a run into steps differently.
    pub checker: String,
    pub paths: Vec<PathBuf>,
    pub class_path: Vec<String>,
    pub source_path: Vec<PathBuf>,
    pub jdk: PathBuf,
    pub jdk_build: String,
    /// A hash of each application class that was loaded.
    pub classes: BTreeMap<String, String>,
    pub main: String,
    /// `CLASS#METHOD`, if `main` is a test's harness.
    pub test: Option<String>,
    /// Those of `main`. Format 1 has none for a harness.
    pub arguments: Vec<String>,
    pub properties: Vec<(String, String)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub copied_folders: Vec<(String, PathBuf)>,
    /// A hash of all that is in those.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copied_content: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub add_opens: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub add_exports: Vec<String>,
    pub reduction: Reduction,
    pub races: Races,
    #[serde(default)]
    pub weak_memory: bool,
    pub outcomes: bool,
    pub spurious_wakeups: bool,
    #[serde(default)]
    pub gc_anywhere: bool,
    pub real_locks: bool,
    pub real_pools: bool,
    #[serde(default)]
    pub atomic_calls: bool,
    #[serde(default)]
    pub symmetry: bool,
    pub processors: NonZero<u16>,
    pub patience: Duration,
    pub facts: NamedFacts,
    /// None if the program fails before it can branch.
    pub counterexample: Option<Counterexample>,
    /// The same schedule in terms that do not depend on where steps end.
    #[serde(default)]
    pub turns: Vec<Turn>,
}

/// What one thread does before another moves.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Turn {
    /// Its Java id, or 0 for main.
    pub thread: u32,
    pub cause: Cause,
    /// The ways that it takes where there are several, in order.
    pub choices: Vec<u32>,
    /// None if the thread ends or fails.
    pub until: Option<Stop>,
    /// A livelock's loop begins with it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub begins_loop: bool,
}

/// A thread is about to run an instruction.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Stop {
    pub class: String,
    /// With its descriptor.
    pub method: String,
    pub offset: u16,
    /// How often the thread has come to this instruction since the program first branched.
    pub arrivals: u64,
    /// It has tried the instruction, and has to wait.
    pub is_blocked: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SavedModel {
    pub format: u64,
    pub checker: String,
    pub model: PathBuf,
    /// Of the model's text.
    pub hash: String,
    pub constants: Vec<(String, String)>,
    /// These decide where steps end.
    pub invariants: Vec<String>,
    pub boundary: Option<String>,
    pub reduction: Reduction,
    /// None if the first state fails.
    pub counterexample: Option<Counterexample>,
}

/// Empty for a class that is gone.
pub fn spell_hash(hash: Option<u64>) -> String {
    hash.map(|hash| format!("{hash:016x}")).unwrap_or_default()
}

pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

impl Saved {
    pub fn read(file: &Path) -> Result<Saved, Error> {
        let fail = |cause: String| Error::File { file: file.to_owned(), cause };
        let text = std::fs::read_to_string(file).map_err(|error| fail(error.to_string()))?;
        let damaged =
            |error: serde_json::Error| fail(format!("it is not a saved counterexample, or is damaged: {error}"));
        let json: serde_json::Value = serde_json::from_str(text.trim_start_matches('\u{FEFF}')).map_err(damaged)?;
        let is_model = json.get("model").is_some();
        let newest = if is_model { MODEL_FORMAT } else { PROGRAM_FORMAT };
        if let Some(format) = json["format"].as_u64().filter(|format| !(1..=newest).contains(format)) {
            return Err(fail(format!("it has format {format}, and this version reads format {newest} and older")));
        } else if is_model {
            return serde_json::from_value(json).map(Saved::Model).map_err(damaged);
        }
        let mut saved: Box<SavedProgram> = serde_json::from_value(json).map_err(damaged)?;
        if saved.format == 1 {
            saved.reduction = if saved.reduction == Reduction::Full { Reduction::Basic } else { saved.reduction };
        }
        Ok(Saved::Program(saved))
    }
}
