//! The main section of `META-INF/MANIFEST.MF`.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

pub const MANIFEST: &str = "META-INF/MANIFEST.MF";

#[derive(Default)]
pub struct Manifest {
    attributes: Vec<(String, String)>,
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Self {
        // Lines are joined before decoding: they are wrapped by bytes, even within a character.
        let mut joined = Vec::with_capacity(bytes.len());
        let mut rest = bytes;
        while !rest.is_empty() {
            let (byte, after) = match rest {
                [b'\r', b'\n', b' ', after @ ..] | [b'\r' | b'\n', b' ', after @ ..] => (None, after),
                [b'\r', b'\n', after @ ..] | [b'\r', after @ ..] => (Some(b'\n'), after),
                _ => (Some(rest[0]), &rest[1..]),
            };
            joined.extend(byte);
            rest = after;
        }
        let (text, ..) = encoding_rs::UTF_8.decode(&joined);
        let pairs = text.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.split_once(':'));
        Self { attributes: pairs.map(|(name, value)| (name.to_owned(), value.trim().to_owned())).collect() }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().rfind(|(found, _)| found.eq_ignore_ascii_case(name))?;
        Some(value.as_str()).filter(|value| !value.is_empty())
    }

    /// As an internal name. Spring Boot's `Main-Class` is only a launcher for its `Start-Class`.
    pub fn main_class(&self) -> Option<String> {
        self.get("Start-Class").or_else(|| self.get("Main-Class")).map(|name| name.replace('.', "/"))
    }

    pub fn is_multi_release(&self) -> bool {
        self.get("Multi-Release").is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    /// The local files among the `Class-Path` URLs, for a jar that lies in `folder`.
    pub fn class_path(&self, folder: &Path) -> Vec<PathBuf> {
        let urls = self.get("Class-Path").unwrap_or_default().split_ascii_whitespace();
        urls.filter_map(local_path).map(|path| folder.join(path)).collect()
    }
}

fn local_path(url: &str) -> Option<String> {
    let path = match url.split_once(':') {
        Some((scheme, path)) if scheme.eq_ignore_ascii_case("file") => path,
        Some((scheme, _)) if !scheme.contains('/') => return None,
        _ => url,
    };
    let path = match path.strip_prefix("//") {
        Some(rest) => Some(rest.strip_prefix("localhost").unwrap_or(rest)).filter(|path| path.starts_with('/'))?,
        None => path,
    };
    // A Windows URL has a slash before its drive: file:/C:/lib.jar.
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    let path = if has_drive { path.trim_start_matches('/') } else { path };
    Some(percent_decode_str(path).decode_utf8_lossy().into_owned())
}
