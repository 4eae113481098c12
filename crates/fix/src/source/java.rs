//! Finds declarations and statements in Java text, by brackets and words alone. Whatever does not look as expected gives none.

use std::ops::{Range, RangeInclusive};

const MODIFIERS: [&str; 8] = ["public", "protected", "private", "static", "final", "transient", "strictfp", "default"];

/// A source in which comments and the insides of literals are blanks, byte for byte.
pub struct Java {
    pub text: String,
    line_starts: Vec<usize>,
    /// The comments and literals.
    blanked: Vec<Range<usize>>,
}

pub fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

fn depth_change(byte: u8) -> i32 {
    i32::from(b"({[".contains(&byte)) - i32::from(b")}]".contains(&byte))
}

impl Java {
    pub fn new(source: &str) -> Java {
        let (mut bytes, mut at, mut blanked) = (source.as_bytes().to_vec(), 0, Vec::new());
        while at < bytes.len() {
            let pairs: [(&[u8], &[u8]); 5] =
                [(b"//", b"\n"), (b"/*", b"*/"), (b"\"\"\"", b"\"\"\""), (b"\"", b"\""), (b"'", b"'")];
            let Some((open, close)) = pairs.into_iter().find(|pair| bytes[at..].starts_with(pair.0)) else {
                at += 1;
                continue;
            };
            let mut end = at + open.len();
            while end < bytes.len() && !bytes[end..].starts_with(close) {
                end += 1 + usize::from(bytes[end] == b'\\' && open[0] != b'/');
            }
            end = bytes.len().min(end + close.len());
            bytes[at..end].iter_mut().filter(|it| **it != b'\n').for_each(|it| *it = b' ');
            blanked.push(at..end);
            at = end;
        }
        let line_starts =
            [0].into_iter().chain(source.match_indices('\n').map(|it| it.0 + 1)).chain([source.len()]).collect();
        Java { text: String::from_utf8(bytes).expect("whole characters are blanked"), line_starts, blanked }
    }

    /// With the last one's end of line.
    pub fn lines(&self, lines: RangeInclusive<u16>) -> Option<Range<usize>> {
        Some(
            *self.line_starts.get(usize::from(*lines.start()).checked_sub(1)?)?
                ..*self.line_starts.get(usize::from(*lines.end()))?,
        )
    }

    pub fn line_of(&self, at: usize) -> u16 {
        self.line_starts[..self.line_starts.len() - 1].partition_point(|&start| start <= at) as u16
    }

    pub fn words(&self, word: &str, within: Range<usize>) -> Vec<Range<usize>> {
        let found = self.text[within.clone()]
            .match_indices(word)
            .map(|it| within.start + it.0..within.start + it.0 + word.len());
        found
            .filter(|it| !self.text[..it.start].ends_with(is_in_word) && !self.text[it.end..].starts_with(is_in_word))
            .collect()
    }

    /// The first byte from here that is no blank.
    pub fn next(&self, at: usize) -> usize {
        self.text.len() - self.text[at..].trim_start().len()
    }

    /// The next word, or nothing if something else comes first.
    pub fn word_at(&self, at: usize) -> &str {
        self.text[self.next(at)..].split(|it| !is_in_word(it)).next().unwrap_or_default()
    }

    /// From this bracket to just past its partner, if it is the next thing.
    pub fn bracket(&self, open: char, at: usize) -> Option<Range<usize>> {
        let (start, mut depth) = (Some(self.next(at)).filter(|&it| self.text[it..].starts_with(open))?, 0);
        let length = self.text[start..].bytes().position(|byte| {
            depth += depth_change(byte);
            depth == 0
        })?;
        Some(start..start + length + 1)
    }

    /// The first of these bytes that lies in no bracket, unless one closes first.
    fn find_outside_brackets(&self, wanted: &[u8], mut at: usize) -> Option<usize> {
        loop {
            at = match *self.text.as_bytes().get(at)? {
                byte if wanted.contains(&byte) => return Some(at),
                byte @ (b'(' | b'{' | b'[') => self.bracket(byte.into(), at)?.end,
                b')' | b'}' | b']' => return None,
                _ => at + 1,
            }
        }
    }

    /// Where a modifier can go in the declaration that has its name here.
    pub fn after_modifiers(&self, name: usize) -> Option<usize> {
        let (mut depth, bytes) = (0, self.text.as_bytes());
        let start = (0..name).rev().find(|&at| {
            depth += i32::from(bytes[at] == b')') - i32::from(bytes[at] == b'(');
            depth == 0 && b";{}".contains(&bytes[at])
        })?;
        let mut at = self.next(start + 1);
        loop {
            let word = self.text[at..].split(|it| !is_in_word(it) && !matches!(it, '@' | '.')).next()?;
            if !MODIFIERS.contains(&word) && !word.starts_with('@') {
                return Some(at);
            }
            at = self.next(self.bracket('(', at + word.len()).map_or(at + word.len(), |it| it.end));
        }
    }

    /// The name of the innermost method that is so called and has this line in its body, and that body.
    pub fn method(&self, name: &str, line: u16) -> Option<(usize, Range<usize>)> {
        let declaration = |word: Range<usize>| {
            let parameters = self.bracket('(', word.end)?;
            let open = self.find_outside_brackets(b"{;", parameters.end)?;
            let between = self.text[parameters.end..open].trim();
            let body = self.bracket('{', open).filter(|_| between.is_empty() || between.starts_with("throws"))?;
            (self.line_of(body.start)..=self.line_of(body.end - 1)).contains(&line).then_some((word.start, body))
        };
        self.words(name, 0..self.text.len()).into_iter().rev().find_map(declaration)
    }

    /// The names in the declaration of a field, for a class whose name the file declares once.
    pub fn field(&self, class: &str, field: &str) -> Option<Vec<Range<usize>>> {
        let declares = |it: &Range<usize>| {
            ["class", "enum", "record"].iter().any(|word| self.text[..it.start].trim_end().ends_with(word))
        };
        let [name] = &self.words(class, 0..self.text.len()).into_iter().filter(declares).collect::<Vec<_>>()[..] else {
            return None;
        };
        let (mut at, mut names, mut is_in_value) = (self.find_outside_brackets(b"{", name.end)? + 1, Vec::new(), false);
        while let Some(end) = self.find_outside_brackets(if is_in_value { b",;" } else { b"=,;{<" }, at) {
            let head = self.text[..end].trim_end_matches(|it: char| it.is_whitespace() || "[]".contains(it));
            let byte = self.text.as_bytes()[end];
            names.extend(
                (!is_in_value && b"=,;".contains(&byte)).then(|| head.trim_end_matches(is_in_word).len()..head.len()),
            );
            if byte == b';' && names.iter().any(|it| &self.text[it.clone()] == field) {
                return Some(names);
            } else if b";{".contains(&byte) {
                names.clear();
            }
            is_in_value = byte == b'=';
            at = match byte {
                b'{' => self.bracket('{', end)?.end,
                b'<' => end + self.text[end..].find('>')?,
                _ => end + 1,
            };
        }
        None
    }

    /// Whether one statement can end at this start of a line, and another begin.
    fn is_between_statements(&self, at: usize) -> bool {
        let (before, mut depth) = (self.text[..at].trim_end(), 0);
        let enclosing = before.bytes().rev().find(|&byte| {
            depth += depth_change(byte);
            depth > 0
        });
        let ends_loop = || {
            self.bracket('(', self.next(at) + "while".len())
                .is_some_and(|it| self.text[self.next(it.end)..].starts_with(';'))
        };
        let continues = match self.word_at(at) {
            "while" => ends_loop(),
            word => matches!(word, "else" | "catch" | "finally"),
        };
        before.ends_with([';', '{', '}'])
            && enclosing == Some(b'{')
            && !continues
            && !self.blanked.iter().any(|it| it.start < at && at < it.end)
    }

    /// The fewest whole lines round these that are whole statements in `body`, and declare nothing that is used after them.
    pub fn statements(&self, lines: RangeInclusive<u16>, body: RangeInclusive<u16>) -> Option<RangeInclusive<u16>> {
        let (mut first, mut last) = lines.into_inner();
        while body.contains(&first) && body.contains(&last) {
            let range = self.lines(first..=last)?;
            let depths = self.text[range.clone()].bytes().scan(0, |depth, byte| {
                *depth += depth_change(byte);
                Some(*depth)
            });
            let rest = range.end..self.lines(body.clone())?.end;
            if !self.is_between_statements(range.start) || depths.clone().any(|depth| depth < 0) {
                first -= 1;
            } else if depths.last() != Some(0)
                || !self.is_between_statements(range.end)
                || self.declared(range.clone()).any(|name| !self.words(name, rest.clone()).is_empty())
            {
                last += 1;
            } else {
                return (!matches!(self.word_at(range.start), "case" | "default")).then_some(first..=last);
            }
        }
        None
    }

    /// The words that follow a type, or a comma outside all brackets. That takes in every variable that these statements declare.
    fn declared(&self, range: Range<usize>) -> impl Iterator<Item = &str> {
        let text = &self.text[range.clone()];
        let starts = text
            .char_indices()
            .filter(|&(at, it)| is_in_word(it) && !it.is_numeric() && !text[..at].ends_with(is_in_word));
        let is_declared = move |&(at, _): &(usize, char)| {
            let before = text[..at].trim_end();
            match &before[before.trim_end_matches(is_in_word).len()..] {
                "" if before.ends_with(',') => before.bytes().map(depth_change).sum::<i32>() == 0,
                "" => before.ends_with(['>', ']']) && !before.ends_with("->"),
                word => !["return", "new", "throw", "else", "case", "assert", "yield", "instanceof", "final"]
                    .contains(&word),
            }
        };
        starts.filter(is_declared).map(move |(at, _)| self.word_at(range.start + at))
    }
}
