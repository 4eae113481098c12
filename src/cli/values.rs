//! Reads the values of flags.

use std::path::PathBuf;
use std::time::Duration;

/// A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, humantime::DurationError> {
    text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text))
}

pub fn patience(text: &str) -> Result<Duration, humantime::DurationError> {
    if text == "forever" { Ok(Duration::MAX) } else { duration(text) }
}

pub fn peer_timeout(text: &str) -> Result<Duration, String> {
    let timeout = duration(text).map_err(|error| error.to_string())?;
    (timeout.as_secs() > 0).then_some(timeout).ok_or_else(|| "it has to be at least a second".to_owned())
}

pub fn size(text: &str) -> Result<u64, parse_size::Error> {
    parse_size::Config::new().with_binary().parse_size(text)
}

pub fn copied_folder(text: &str) -> Result<(String, PathBuf), String> {
    match text.split_once('=').unwrap_or((text, text)) {
        (_, "") => Err("it names no folder".to_owned()),
        (place, folder) => Ok((place.to_owned(), folder.into())),
    }
}

pub fn package_and_targets(text: &str) -> Result<String, String> {
    let parts = text.split_once('=').and_then(|(source, targets)| Some((source.split_once('/')?, targets)));
    let is_whole = parts.is_some_and(|((module, package), targets)| ![module, package, targets].contains(&""));
    is_whole.then(|| text.to_owned()).ok_or_else(|| "write it like java.base/java.util=ALL-UNNAMED".to_owned())
}
