//! Keeps the checked program's text from steering a terminal.

use std::fmt::Write;

/// Also true of the characters that XML cannot hold.
fn steers(each: char) -> bool {
    each.is_control() || matches!(each, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}

fn escaped(text: &str, spell: impl Fn(&mut String, char)) -> String {
    let mut safe = String::with_capacity(text.len());
    text.chars().for_each(|each| if steers(each) { spell(&mut safe, each) } else { safe.push(each) });
    safe
}

/// One line, with such characters spelled as Rust would.
pub fn printable(text: &str) -> String {
    escaped(text, |safe, each| safe.extend(each.escape_default()))
}

pub fn printable_lines(text: &str) -> String {
    escaped(text, |safe, each| if each == '\n' { safe.push(each) } else { safe.extend(each.escape_default()) })
}

/// The start of a message that would fill a terminal.
pub fn shortened(message: &str) -> String {
    const MOST: usize = 20_000;
    match message.char_indices().nth(MOST) {
        Some((end, _)) => format!("{} ... ({} more bytes)", &message[..end], message.len() - end),
        None => message.to_owned(),
    }
}

/// The same JSON value. A serialiser escapes only the ASCII controls, and the others can stand only in strings.
pub fn printable_json(json: &str) -> String {
    escaped(json, |safe, each| if each == '\n' { safe.push(each) } else { _ = write!(safe, "\\u{:04x}", each as u32) })
}
