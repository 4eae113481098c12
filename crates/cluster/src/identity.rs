//! What has to be the same for two searches to be parts of one: the checked code, the JDK and the options.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

const MOST_LISTED: usize = 5;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity(BTreeMap<String, Part>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Part {
    Setting(String),
    Content(u64),
}

impl Identity {
    pub fn set(&mut self, name: &str, value: String) {
        self.0.insert(name.to_owned(), Part::Setting(value));
    }

    pub fn set_hash(&mut self, name: String, hash: u64) {
        self.0.insert(name, Part::Content(hash));
    }

    /// In words, if there is any. This one is "here".
    pub fn difference(&self, there: &Identity) -> Option<String> {
        let names: BTreeSet<&String> = self.0.keys().chain(there.0.keys()).collect();
        let describe = |name: &String| match (self.0.get(name), there.0.get(name)) {
            (ours, theirs) if ours == theirs => None,
            (Some(Part::Setting(ours)), Some(Part::Setting(theirs))) => {
                Some(format!("{name} is {theirs} there and {ours} here"))
            }
            (None, _) => Some(format!("{name} is only there")),
            (_, None) => Some(format!("{name} is only here")),
            _ => Some(format!("{name} differs")),
        };
        let mut differences: Vec<String> = names.into_iter().filter_map(describe).collect();
        if differences.len() > MOST_LISTED {
            let rest = differences.split_off(MOST_LISTED - 1).len();
            differences.push(format!("and {rest} more"));
        }
        (!differences.is_empty()).then(|| differences.join("; "))
    }
}
