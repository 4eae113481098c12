//! English that messages share.

/// What the report of a cancelled check gives as its reason.
pub const INTERRUPTED: &str = "the check was interrupted";

pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A class or package as Java source names it, from the name in a class file.
pub fn dotted(name: &str) -> String {
    name.replace('/', ".")
}
