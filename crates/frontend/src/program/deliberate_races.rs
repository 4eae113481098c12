//! The variables on which the JDK races on purpose. `deliberate_races.txt` lists them, and describes its format.
//!
//! An excuse only keeps a race out of the report. The search still tries both orders of its accesses.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::load::RUNTIME_PACKAGE;
use super::{Class, Field, Origin};
use crate::classfile::flag;

/// For each class, the rest of its line.
static TABLE: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let lines = include_str!("deliberate_races.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(' ')).collect()
});

fn is_listed(class: &str, origin: Origin, word: &str) -> bool {
    origin == Origin::Jdk && TABLE.get(class).is_some_and(|words| words.split(' ').any(|each| each == word))
}

/// Whether this class's own accesses to the elements of arrays race on purpose.
pub(super) fn races_on_elements(class: &str, origin: Origin) -> bool {
    is_listed(class, origin, "accesses[]")
}

impl Field {
    /// The fields that the checker adds to the library count too, since a JVM has no such variables.
    pub fn has_deliberate_races(&self) -> bool {
        let Class { name, origin, .. } = *self.class;
        name.starts_with(RUNTIME_PACKAGE)
            || self.def.has(flag::INJECTED)
            || is_listed(name, origin, self.def.name)
            || is_listed(name, origin, "*")
    }
}

impl Class {
    /// For an array class.
    pub fn elements_have_deliberate_races(&self) -> bool {
        self.component().is_some_and(|component| is_listed(component.name, component.origin, "[]"))
    }
}
