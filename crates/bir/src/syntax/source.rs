//! The text of a BIR file, and errors that point into it.

use std::fmt::Write;
use std::io::Read;
use std::path::{Path, PathBuf};

use bogorvm_base::Error;
use bogorvm_base::wording::count;
use xxhash_rust::xxh3::xxh3_64;

use super::Span;

const MAX_BYTES: u64 = 256 << 20;
const MAX_SHOWN_ERRORS: usize = 20;
/// Of a long line, an error shows this many characters on each side.
const CONTEXT: usize = 80;

#[derive(Clone)]
pub struct Source {
    pub path: PathBuf,
    pub text: std::sync::Arc<str>,
    /// Of the file's bytes, before they were decoded.
    pub hash: u64,
    line_starts: Vec<u32>,
}

#[derive(Debug)]
pub struct Diagnostic {
    pub span: Span,
    pub message: String,
}

impl Source {
    /// Takes UTF-8, or UTF-16 with a byte-order mark.
    pub fn read(path: &Path) -> Result<Source, Error> {
        let fail = |cause: String| Error::File { file: path.to_owned(), cause };
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|error| fail(error.to_string()))? as u64 > MAX_BYTES {
            return Err(fail(format!("it is larger than {} MiB", MAX_BYTES >> 20)));
        }
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        // What is not Unicode was nearly always saved on Windows.
        let text = if is_malformed { encoding_rs::WINDOWS_1252.decode(&bytes).0 } else { text };
        let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect();
        Ok(Source { path: path.to_owned(), text: text.into(), hash: xxh3_64(&bytes), line_starts })
    }

    /// Counted from 1.
    pub fn line_of(&self, span: Span) -> u32 {
        self.line_starts.partition_point(|&start| start <= span.start) as u32
    }

    pub fn line(&self, number: u32) -> &str {
        self.text[self.line_starts[number as usize - 1] as usize..].lines().next().unwrap_or_default().trim_end()
    }

    /// On one line.
    pub fn quote(&self, span: Span) -> String {
        let words = self.text[span.start as usize..span.end as usize].split_whitespace();
        words.take(CONTEXT).collect::<Vec<_>>().join(" ")
    }

    pub fn error(&self, mut diagnostics: Vec<Diagnostic>) -> Error {
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        diagnostics.dedup_by_key(|diagnostic| diagnostic.span.start);
        let shown: Vec<String> = diagnostics.iter().take(MAX_SHOWN_ERRORS).map(|each| self.render(each)).collect();
        let mut text = shown.join("\n\nerror: ");
        if diagnostics.len() > 1 {
            _ = write!(text, "\n\n{} in {}", count(diagnostics.len(), "error"), self.path.display());
        }
        Error::Model(text)
    }

    fn render(&self, Diagnostic { span, message }: &Diagnostic) -> String {
        let number = self.line_of(*span);
        let before = &self.text[self.line_starts[number as usize - 1] as usize..span.start as usize];
        let after = self.text[span.start as usize..].lines().next().unwrap_or_default();
        let column = before.chars().count();
        let shown = |text: String| bogorvm_base::escape::printable(&text.replace('\t', "    "));
        let left = shown(before.chars().skip(column.saturating_sub(CONTEXT)).collect());
        let right = shown(after.chars().take(CONTEXT).collect());
        let marked = self.text[span.start as usize..span.end as usize].chars().take(right.chars().count()).count();
        let (margin, indent) = (" ".repeat(number.to_string().len()), " ".repeat(left.chars().count()));
        format!(
            "{message}\n{margin}--> {}:{number}:{}\n{margin} |\n{number} | {left}{right}\n{margin} | {indent}{}",
            self.path.display(),
            column + 1,
            "^".repeat(marked.max(1)),
        )
    }
}
