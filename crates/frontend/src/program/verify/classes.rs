//! The classes that a reference may have, and whether they fit where it goes.

use rustc_hash::FxHashMap;

use crate::classfile::descriptor::{self, Type};
use crate::program::{Class, LinkError};
use crate::translate::assemble::OBJECT;

/// A set in [`Sets`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Classes(u32);

impl Classes {
    /// The empty set, which only null belongs to.
    pub const NULL: Classes = Classes(0);
}

/// Sorted sets of names, as instructions spell them. Joining two loads no class.
pub struct Sets<'a> {
    members: Vec<Vec<&'a str>>,
    numbers: FxHashMap<Vec<&'a str>, Classes>,
    unions: FxHashMap<[Classes; 2], Classes>,
}

impl Default for Sets<'_> {
    fn default() -> Self {
        Sets { members: vec![Vec::new()], numbers: FxHashMap::default(), unions: FxHashMap::default() }
    }
}

impl<'a> Sets<'a> {
    pub fn members(&self, set: Classes) -> &[&'a str] {
        &self.members[set.0 as usize]
    }

    pub fn only(&mut self, class: &'a str) -> Classes {
        self.numbers.get(&[class][..]).copied().unwrap_or_else(|| self.of(vec![class]))
    }

    pub fn of(&mut self, mut classes: Vec<&'a str>) -> Classes {
        if classes.is_empty() {
            return Classes::NULL;
        }
        classes.sort();
        classes.dedup();
        *self.numbers.entry(classes).or_insert_with_key(|classes| {
            self.members.push(classes.clone());
            Classes(self.members.len() as u32 - 1)
        })
    }

    pub fn union(&mut self, left: Classes, right: Classes) -> Classes {
        self.unions.get(&[left, right]).copied().unwrap_or_else(|| {
            let union = self.of([self.members(left), self.members(right)].concat());
            self.unions.insert([left, right], union);
            union
        })
    }
}

/// The class of an array's elements, if they are references.
pub fn component(array: &str) -> Option<&str> {
    array.strip_prefix('[').filter(|element| Type::of(element) == Type::Reference).map(descriptor::class_name)
}

/// Loads classes only where their names do not decide. As on a JVM, anything fits an interface, and each call checks.
pub fn fits(
    given: &str,
    wanted: &str,
    load: &dyn Fn(&str) -> Result<&'static Class, LinkError>,
) -> Result<bool, LinkError> {
    if given == wanted || wanted == OBJECT {
        return Ok(true);
    } else if wanted.starts_with('[') {
        return component(given).zip(component(wanted)).map_or(Ok(false), |(given, wanted)| fits(given, wanted, load));
    }
    match load(wanted) {
        Err(unresolved @ LinkError::Unresolved(..)) => Err(unresolved),
        Ok(wanted) if wanted.is_interface() => Ok(true),
        Ok(_) if given.starts_with('[') => Ok(false),
        // A class that does not load has no objects, and the error here keeps other objects out of its variables.
        wanted => match load(given) {
            Err(unresolved @ LinkError::Unresolved(..)) => Err(unresolved),
            given => given.map_or(Ok(true), |given| Ok(given.is_subtype_of(wanted?))),
        },
    }
}
