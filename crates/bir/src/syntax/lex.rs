//! Text to tokens.

use super::{Diagnostic, Literal, Span};

const BRACKETS: [(&str, &str); 8] =
    [("{|", "|}"), ("(|", "|)"), ("<|", "|>"), ("[|", "|]"), ("/|", "|\\"), ("\\|", "|/"), ("+|", "|+"), (".|", "|.")];
/// The longer ones come first.
const SIGNS: [&str; 33] = [
    "...", ":=", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "{", "}", "(", ")", "[", "]", "<", ">", ";", ",", ".",
    ":", "?", "=", "+", "-", "*", "/", "%", "!", "&", "|", "^",
];

#[derive(Debug, Clone, PartialEq)]
pub enum Token<'a> {
    /// A name or a keyword.
    Word(&'a str),
    Sign(&'static str),
    TypeVariable(&'a str),
    Literal(Literal),
    /// It has been reported.
    Bad,
    End,
}

/// A token, or what is wrong; and its length in bytes.
type Lexed<'a> = (Result<Token<'a>, String>, usize);

pub fn tokens<'a>(text: &'a str, errors: &mut Vec<Diagnostic>) -> Vec<(Token<'a>, Span)> {
    let (mut tokens, mut rest) = (Vec::<(Token, Span)>::new(), text);
    loop {
        rest = rest.trim_start_matches(|each: char| {
            each.is_whitespace() || matches!(each, '\u{1A}' | '\u{200B}' | '\u{FEFF}')
        });
        if rest.starts_with("//") {
            rest = rest.trim_start_matches(|each| each != '\n');
            continue;
        } else if let Some((_, after)) = rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            rest = after;
            continue;
        }
        let is_negated = matches!(tokens.last(), Some((Token::Sign("-"), _)));
        let ((token, length), start) = (next(rest, is_negated), (text.len() - rest.len()) as u32);
        let span = Span { start, end: start + length as u32 };
        rest = &rest[length..];
        match token {
            Ok(Token::End) => {
                let end = tokens.last().map_or(0, |(_, span)| span.end);
                tokens.push((Token::End, Span { start: end, end }));
                return tokens;
            }
            Ok(token) => tokens.push((token, span)),
            Err(_) if matches!(tokens.last(), Some((Token::Bad, _))) => {}
            Err(message) => {
                errors.push(Diagnostic { span, message });
                tokens.push((Token::Bad, span));
            }
        }
    }
}

fn word_length(text: &str) -> usize {
    // Combining accents belong to the letter before them.
    let continues = |each: char| each.is_alphanumeric() || matches!(each, '_' | '$' | '\u{300}'..='\u{36F}');
    text.find(|each| !continues(each)).unwrap_or(text.len())
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

fn next(text: &str, is_negated: bool) -> Lexed<'_> {
    let Some(first) = text.chars().next() else { return (Ok(Token::End), 0) };
    if let Some((open, close)) = BRACKETS.iter().find(|(open, _)| text.starts_with(open)) {
        let end =
            text[2..].match_indices(['|', '\n']).find(|&(at, sign)| sign == "\n" || text[2 + at..].starts_with(close));
        return match end {
            Some((at, "|")) => (Ok(Token::Word(&text[..at + 4])), at + 4),
            _ => (Err(format!("this name opens with `{open}`, but has no `{close}` on its line")), line_length(text)),
        };
    }
    let starts_word = |text: &str| text.starts_with(|each: char| each.is_alphabetic() || "_$".contains(each));
    match first {
        '/' if text.starts_with("/*") => (Err("this comment has no end".to_owned()), text.len()),
        // In `<x>==0`, the bracket closes first.
        '>' if text.starts_with(">==") => (Ok(Token::Sign(">")), 1),
        '0'..='9' => number(text, is_negated),
        '.' if text[1..].starts_with(|each: char| each.is_ascii_digit()) => number(text, is_negated),
        '`' | '\'' if starts_word(&text[1..]) && !text[1 + word_length(&text[1..])..].starts_with('\'') => {
            let length = 1 + word_length(&text[1..]);
            (Ok(Token::TypeVariable(&text[1..length])), length)
        }
        '"' | '\'' => quoted(text, first),
        _ if starts_word(text) => {
            let word = &text[..word_length(text)];
            (Ok(named_literal(word).map_or(Token::Word(word), Token::Literal)), word.len())
        }
        _ => match SIGNS.iter().find(|sign| text.starts_with(**sign)) {
            Some(sign) => (Ok(Token::Sign(sign)), sign.len()),
            None => (Err(format!("the character {first:?} means nothing in BIR")), first.len_utf8()),
        },
    }
}

fn named_literal(word: &str) -> Option<Literal> {
    Some(match word {
        "true" | "false" => Literal::Boolean(word == "true"),
        "null" => Literal::Null,
        "NaNf" => Literal::Float(f32::NAN.to_bits()),
        "pINFf" => Literal::Float(f32::INFINITY.to_bits()),
        "nINFf" => Literal::Float(f32::NEG_INFINITY.to_bits()),
        "NaNd" => Literal::Double(f64::NAN.to_bits()),
        "pINFd" => Literal::Double(f64::INFINITY.to_bits()),
        "nINFd" => Literal::Double(f64::NEG_INFINITY.to_bits()),
        _ => return None,
    })
}

fn number(text: &str, is_negated: bool) -> Lexed<'_> {
    let (bytes, is_hex) = (text.as_bytes(), text.starts_with("0x") || text.starts_with("0X"));
    let continues = |at: usize| match bytes[at] {
        b'.' => !text[at..].starts_with("..."),
        b'+' | b'-' => bytes[at - 1].eq_ignore_ascii_case(if is_hex { &b'p' } else { &b'e' }),
        other => other.is_ascii_alphanumeric() || other == b'_',
    };
    let length = (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len());
    let digits = text[..length].replace('_', "").to_ascii_lowercase();
    let literal = match digits.strip_suffix('f') {
        _ if is_hex && digits.contains('p') => hexadecimal_real(&digits[2..]),
        _ if is_hex || digits.starts_with("0b") || !digits.contains(['.', 'e', 'f', 'd']) => {
            integer(&digits, is_negated)
        }
        Some(digits) => {
            digits.parse().ok().filter(|real: &f32| real.is_finite()).map(|it| Literal::Float(it.to_bits()))
        }
        None => {
            let real = digits.strip_suffix('d').unwrap_or(&digits).parse().ok();
            real.filter(|real: &f64| real.is_finite()).map(|real| Literal::Double(real.to_bits()))
        }
    };
    (
        literal.map(Token::Literal).ok_or_else(|| "this number is malformed, or too large for its type".to_owned()),
        length,
    )
}

/// What follows the `0x` of `0x1.8p3`.
fn hexadecimal_real(digits: &str) -> Option<Literal> {
    let (mantissa, exponent) = digits.strip_suffix(['f', 'd']).unwrap_or(digits).split_once('p')?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let bits = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let scale = exponent.parse::<i32>().ok()?.checked_sub(i32::try_from(4 * fraction.len()).ok()?)?;
    let (float, double) = (libm::scalbnf(bits as f32, scale), libm::scalbn(bits as f64, scale));
    match digits.ends_with('f') {
        true => float.is_finite().then(|| Literal::Float(float.to_bits())),
        false => double.is_finite().then(|| Literal::Double(double.to_bits())),
    }
}

/// As in Java, only a decimal number is bounded by the sign bit.
fn integer(digits: &str, is_negated: bool) -> Option<Literal> {
    let (digits, bits) = digits.strip_suffix('l').map_or((digits, 32), |digits| (digits, 64));
    let (digits, radix) = match digits.strip_prefix("0x") {
        Some(digits) => (digits, 16),
        None if digits.starts_with("0b") => (&digits[2..], 2),
        None => (digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    let end = if radix == 10 { (1 << (bits - 1)) + u128::from(is_negated) } else { 1 << bits };
    let value = u128::from_str_radix(digits, radix).ok().filter(|&value| value < end)?;
    Some(if bits == 32 { Literal::Int(value as i32) } else { Literal::Long(value as i64) })
}

fn quoted(text: &str, quote: char) -> Lexed<'_> {
    let (mut units, mut rest) = (Vec::new(), &text[1..]);
    while let Some(each) = rest.chars().next().filter(|&each| each != '\n') {
        rest = &rest[each.len_utf8()..];
        if each == '\\' {
            let Some((unit, length)) = escape(rest) else {
                return (Err("this text has an escape that Java does not know".to_owned()), line_length(text));
            };
            units.push(unit);
            rest = &rest[length..];
        } else if each != quote {
            units.extend(&*each.encode_utf16(&mut [0; 2]));
        } else {
            let token = match units[..] {
                _ if quote == '"' => Ok(Literal::Text(units)),
                [unit] => Ok(Literal::Int(unit.into())),
                _ => Err("single quotes hold just one character".to_owned()),
            };
            return (token.map(Token::Literal), text.len() - rest.len());
        }
    }
    (Err(format!("this text has no closing {quote} on its line")), line_length(text))
}

/// What follows a backslash, and its length.
fn escape(text: &str) -> Option<(u16, usize)> {
    let first = *text.as_bytes().first()?;
    let unit = match first {
        b'u' => return Some((u16::from_str_radix(text.get(1..5)?, 16).ok()?, 5)),
        b'0'..=b'7' => {
            let most = if first <= b'3' { 3 } else { 2 };
            let length = text.bytes().take(most).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
            return Some((u16::from_str_radix(&text[..length], 8).ok()?, length));
        }
        b'b' => 8,
        b't' => b'\t',
        b'n' => b'\n',
        b'f' => 12,
        b'r' => b'\r',
        b's' => b' ',
        b'"' | b'\'' | b'\\' => first,
        _ => return None,
    };
    Some((unit.into(), 1))
}
