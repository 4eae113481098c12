//! Edits after which the program has been verified.

use std::ops::Range;

use serde::Serialize;

use super::Frame;

#[derive(Debug, Serialize)]
pub struct Fix {
    /// In words.
    pub edits: Vec<String>,
    /// Empty unless all of the source is at hand.
    pub files: Vec<FileChange>,
}

#[derive(Debug, Serialize)]
pub struct FileChange {
    pub path: String,
    /// In the unified format.
    pub diff: String,
    /// Some line of the file.
    #[serde(skip)]
    pub at: Frame,
    #[serde(skip)]
    pub replacements: Vec<Replacement>,
}

/// Whole lines, counted from 1.
#[derive(Debug)]
pub struct Replacement {
    pub lines: Range<usize>,
    pub text: String,
}

impl Fix {
    pub(crate) fn words(&self) -> String {
        self.edits.join(", and ")
    }
}
