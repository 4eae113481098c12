//! Makes edits in the text of Java files, to show them.

mod java;

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use bogorvm_frontend::classfile::{Code, MemberDef, Operation, flag};
use bogorvm_frontend::program::{Class, Field};
use bogorvm_report::Frame;
use bogorvm_report::fix::{FileChange, Replacement};
use java::{Java, is_in_word};
use similar::TextDiff;

use crate::edit::{Change, Edit, simple_name};

const INDENT: &str = "    ";

/// The files that a report has shown, by package and name.
pub(crate) struct Sources(BTreeMap<(String, String), File>);

struct File {
    frame: Frame,
    text: Arc<str>,
    java: Java,
}

/// Some bytes of a file, and what takes their place.
type Splice = (Range<usize>, String);

impl Sources {
    pub fn of<'a>(frames: impl Iterator<Item = &'a Frame>) -> Sources {
        let mut files = BTreeMap::new();
        for frame in frames {
            if let (Some(name), Some(text)) =
                (frame.file.clone().filter(|it| it.ends_with(".java")), frame.text.clone())
            {
                let package = frame.class.rsplit_once('.').map_or("", |it| it.0).replace('.', "/");
                files.entry((package, name)).or_insert_with(|| File::of(frame, text));
            }
        }
        Sources(files)
    }

    fn file(&self, class: &Class) -> Option<&File> {
        self.0.get(&(class.name.rsplit_once('/').map_or("", |it| it.0).to_owned(), class.def.source_file?.to_owned()))
    }

    /// A modifier goes to all the fields of a declaration.
    pub fn declared_with(&self, field: &'static Field) -> Vec<&'static Field> {
        let all = self.file(field.class).and_then(|File { java, .. }| {
            let names = java.field(simple_name(field.class.name), field.def.name)?;
            Some(names.into_iter().filter_map(|name| field.class.field(&java.text[name])).collect())
        });
        all.unwrap_or_else(|| vec![field])
    }

    /// How often its file assigns to a variable of its name.
    pub fn assignments(&self, field: &Field) -> Option<usize> {
        let File { java, .. } = self.file(field.class)?;
        let is_assigned = |name: &Range<usize>| {
            let (before, after) = (
                java.text[..name.start].trim_end_matches(|it| it == '.' || is_in_word(it)),
                java.text[name.end..].trim_start(),
            );
            let operator = &after[..after.len() - after.trim_start_matches(|it| "+-*/%&|^<>=!".contains(it)).len()];
            let counts = ["++", "--"].iter().any(|it| before.ends_with(it) || operator.starts_with(it));
            counts || operator.contains('=') && !["==", "!=", "<=", ">="].iter().any(|it| operator.starts_with(it))
        };
        Some(java.words(field.def.name, 0..java.text.len()).into_iter().filter(is_assigned).count())
    }

    /// The lines that a block round these has to cover. Without the source, these are taken as they are.
    pub fn statements(
        &self,
        class: &Class,
        method: &MemberDef,
        code: &Code,
        lines: RangeInclusive<u16>,
    ) -> Option<RangeInclusive<u16>> {
        let Some(File { java, .. }) = self.file(class) else { return Some(lines) };
        let all = || code.instructions.iter().map(|it| it.line);
        let body = match method.has(flag::SYNTHETIC) {
            // A lambda's first line can also hold the code that makes it.
            true => {
                (all().min()?..).find(|&it| java.lines(it..=it).is_none_or(|it| !java.text[it].contains("->")))?
                    ..=all().max()?
            }
            false => java
                .method(method.name, *lines.start())
                .map(|(_, body)| java.line_of(body.start) + 1..=java.line_of(body.end - 1) - 1)?,
        };
        java.statements(lines, body)
    }

    /// None unless every edit is found in its file.
    pub fn changes(&self, edits: &[Edit]) -> Option<Vec<FileChange>> {
        let mut changes = Vec::new();
        edits.iter().try_for_each(|edit| self.file(edit.class).map(drop))?;
        for file in self.0.values() {
            let own = edits.iter().filter(|edit| self.file(edit.class).is_some_and(|it| std::ptr::eq(it, file)));
            let mut splices = own.map(|edit| file.splices(edit)).collect::<Option<Vec<_>>>()?.concat();
            splices.sort_by_key(|splice| splice.0.start);
            if splices.array_windows().any(|[first, second]| second.0.start < first.0.end) {
                return None;
            }
            let mut text = file.text.to_string();
            splices.iter().rev().for_each(|(range, new)| text.replace_range(range.clone(), new));
            changes.extend((!splices.is_empty()).then(|| file.change_to(&text)));
        }
        Some(changes)
    }
}

impl File {
    /// A report's text has lost the ends of its lines, and a diff applies only if it has the file's own.
    fn of(frame: &Frame, shown: Arc<str>) -> File {
        let saved = frame.path.as_ref().and_then(|path| std::fs::read_to_string(path).ok());
        let is_same = |saved: &String| saved.trim_end().lines().map(str::trim_end).eq(shown.trim_end().lines());
        let text = saved.filter(is_same).map_or(shown.clone(), Arc::from);
        File { frame: frame.clone(), java: Java::new(&text), text }
    }

    fn change_to(&self, new: &str) -> FileChange {
        let (diff, path) = (TextDiff::from_lines(&*self.text, new), self.frame.source_path());
        let lines: Vec<&str> = new.split_inclusive('\n').collect();
        let replacement = |group: Vec<similar::DiffOp>| {
            let (first, last) = (group[0], group[group.len() - 1]);
            let text = lines.get(first.new_range().start..last.new_range().end).unwrap_or_default().concat();
            Replacement { lines: first.old_range().start + 1..last.old_range().end + 1, text }
        };
        let replacements = diff.grouped_ops(0).into_iter().map(replacement).collect();
        let diff = diff.unified_diff().context_radius(2).header(&path, &path).to_string();
        FileChange { path, diff, at: self.frame.clone(), replacements }
    }

    fn only_word(&self, word: &str, line: u16) -> Option<Range<usize>> {
        let [only] = self.java.words(word, self.java.lines(line..=line)?).try_into().ok()?;
        Some(only)
    }

    /// The expression of the one lock that a line takes.
    fn lock_on(&self, line: u16) -> Option<Range<usize>> {
        if let Some(word) = self.only_word("synchronized", line) {
            return self.java.bracket('(', word.end).map(|it| it.start + 1..it.end - 1);
        }
        let whole = self.java.lines(line..=line)?;
        let start = self.java.next(whole.start);
        self.java.text[start..whole.end.max(start)]
            .trim_end()
            .strip_suffix(".lock();")
            .map(|it| start..start + it.len())
    }

    fn splices(&self, edit: &Edit) -> Option<Vec<Splice>> {
        let (java, insertion) = (&self.java, |at: usize, word: &str| vec![(at..at, format!("{word} "))]);
        Some(match &edit.change {
            Change::Volatile(fields) | Change::Final(fields) => {
                let at = java.after_modifiers(java.field(simple_name(edit.class.name), fields[0])?[0].start)?;
                insertion(at, if matches!(edit.change, Change::Final(_)) { "final" } else { "volatile" })
            }
            Change::Synchronized(method) => {
                let line = edit.method(*method).code().ok()??.instructions.first()?.line;
                insertion(java.after_modifiers(java.method(edit.method(*method).name, line)?.0)?, "synchronized")
            }
            Change::Call { method, line, from, to } => {
                let code = edit.method(*method).code().ok()??;
                let calls = code.instructions.iter().filter(|it| {
                    it.line == *line && matches!(it.operation, Operation::Invoke(_, callee) if callee == *from)
                });
                let words = java.words(from.name, java.lines(*line..=*line)?);
                (words.len() == calls.count())
                    .then(|| words.into_iter().map(|word| (word, (*to).to_owned())).collect())?
            }
            Change::Twin { line, from, to, .. } => {
                let name = self.only_word(simple_name(from), *line)?;
                let start = java.words("new", java.lines(*line..=*line)?.start..name.start).pop()?.end;
                let arguments = java.bracket('(', name.end + java.text[name.end..].find('(')?)?;
                vec![(java.next(start)..name.end, to.replace('/', ".")), (arguments, "()".to_owned())]
            }
            Change::Loop { line, .. } => {
                let word = self.only_word("if", *line)?;
                let condition = java.bracket('(', word.end)?.end;
                let end = java
                    .bracket('{', condition)
                    .map(|it| it.end)
                    .or_else(|| Some(condition + java.text[condition..].find(';')? + 1))?;
                (java.word_at(end) != "else").then(|| vec![(word, "while".to_owned())])?
            }
            Change::Swap { lines, .. } => {
                let [first, second] = [self.lock_on(lines[0])?, self.lock_on(lines[1])?];
                vec![(first.clone(), self.text[second.clone()].to_owned()), (second, self.text[first].to_owned())]
            }
            Change::Block { lines, lock, .. } => {
                let range = java.lines(lines.clone())?;
                let old = &self.text[range.clone()];
                let margin = &old[..old.len() - old.trim_start().len()];
                let (indent, end) = (
                    if margin.contains('\t') { "\t" } else { INDENT },
                    if old.ends_with("\r\n") { "\r\n" } else { "\n" },
                );
                let inside: String = old
                    .split_inclusive('\n')
                    .flat_map(|line| [if line.trim().is_empty() { "" } else { indent }, line])
                    .collect();
                vec![(range, format!("{margin}synchronized ({}) {{{end}{inside}{margin}}}{end}", lock.text()))]
            }
        })
    }
}
