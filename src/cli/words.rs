//! The command line as words: reading it, and adding to it.

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

use super::arguments::{Check, Command, CommandLine};

impl CommandLine {
    /// Like `parse`, but takes argument files and `java`'s spellings of `--class-path`, which clap has no form for.
    pub fn read() -> CommandLine {
        let (mut words, mut given) = (Vec::new(), std::env::args_os().peekable());
        while let Some(word) = given.next_if(|word| word != "--") {
            match word.to_str().and_then(|word| word.strip_prefix('@')).filter(|_| !words.is_empty()) {
                Some(file) => words.extend(lines_of(file).unwrap_or_else(|error| {
                    let message = format!("cannot read the arguments in {file}: {error}");
                    CommandLine::command().error(clap::error::ErrorKind::Io, message).exit()
                })),
                None => words.push(word),
            }
        }
        words.extend(given);
        let ours = words.iter_mut().take_while(|word| *word != "--");
        ours.filter(|word| *word == "-cp" || *word == "-classpath").for_each(|word| *word = "--class-path".into());
        let mut line = CommandLine::parse_from(&words);
        if let Command::Check(check) = &mut line.command {
            check.words = words;
        }
        line
    }

    pub fn completions(shell: clap_complete::Shell) -> String {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut CommandLine::command(), "bogorvm", &mut script);
        String::from_utf8_lossy(&script).into_owned()
    }
}

/// Each line that is not empty is one argument, as it stands.
fn lines_of(file: &str) -> std::io::Result<Vec<OsString>> {
    let bytes = std::fs::read(file)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.lines().filter(|line| !line.is_empty()).map(OsString::from).collect())
}

impl Check {
    /// The arguments of the same command with more flags.
    pub fn words_with(&self, flags: &[OsString]) -> Vec<OsString> {
        let end = self.words.iter().position(|word| word == "--").unwrap_or(self.words.len());
        [&self.words[1..end], flags, &self.words[end..]].concat()
    }

    /// The same command with more flags, which take precedence. An error is the first line of clap's.
    pub fn with_flags(&self, flags: impl Iterator<Item = String>) -> Result<Check, String> {
        let words = self.words.iter().take_while(|word| *word != "--").cloned().chain(flags.map(OsString::from));
        match CommandLine::try_parse_from(words).map(|line| line.command) {
            Ok(Command::Check(check)) => Ok(*check),
            Ok(_) => unreachable!("the words before the flags name this command"),
            Err(error) => Err(error.to_string().lines().next().unwrap_or_default().replace("error: ", "")),
        }
    }
}
