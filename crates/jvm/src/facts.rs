//! Facts about the program that make steps shorter or states larger. They only grow, and are constant during a pass.
//!
//! A *fact* is something that the checker has seen the program do, and a pass takes for granted that it does nothing
//! else of that kind. The search checks this itself, unlike the *assumptions* that a verdict lists for the user.

use std::collections::BTreeSet;

use bogorvm_frontend::program::{Class, Linker, Variable};
pub use bogorvm_report::facts::{Feature, NamedFacts};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq)]
pub enum Fact {
    /// The variable is written in a shared object after the base.
    Written(Variable),
    /// A model reads and writes this volatile variable without recording it, so every access to it commits.
    Modelled(Variable),
    /// The accesses with this context can conflict with another thread's next step. The facts of `vm/topics.rs` are kept
    /// in this form too, under a hash of what they say.
    Conflicting(u64),
    /// Under the Java memory model, an access to the variable can miss its newest store, so it has histories.
    Concerned(Variable),
    Uses(Feature),
    /// This JDK class is first needed after the base, and so is initialised just before it.
    Preinitialised(&'static Class),
}

#[derive(Clone, Default)]
pub struct Facts {
    written: FixedBitSet,
    modelled: FixedBitSet,
    concerned: FixedBitSet,
    conflicting: FxHashSet<u64>,
    /// A bit for each of `observed`.
    features: u64,
    observed: Vec<Feature>,
    preinitialised: Vec<&'static Class>,
}

impl Facts {
    #[inline]
    pub fn is_written(&self, variable: Variable) -> bool {
        self.written.contains(variable.0 as usize)
    }

    #[inline]
    pub fn is_modelled(&self, variable: Variable) -> bool {
        self.modelled.contains(variable.0 as usize)
    }

    #[inline]
    pub fn is_concerned(&self, variable: Variable) -> bool {
        self.concerned.contains(variable.0 as usize)
    }

    #[inline]
    pub fn is_conflicting(&self, context: u64) -> bool {
        self.conflicting.contains(&context)
    }

    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.features >> feature as u32 & 1 != 0
    }

    #[inline]
    pub fn has_any(&self, features: &[Feature]) -> bool {
        self.features & features.iter().fold(0, |mask, &it| mask | 1 << it as u32) != 0
    }

    pub fn preinitialised(&self) -> &[&'static Class] {
        &self.preinitialised
    }

    #[inline]
    pub fn contains(&self, fact: Fact) -> bool {
        match fact {
            Fact::Written(variable) => self.is_written(variable),
            Fact::Modelled(variable) => self.is_modelled(variable),
            Fact::Concerned(variable) => self.is_concerned(variable),
            Fact::Conflicting(context) => self.is_conflicting(context),
            Fact::Uses(feature) => self.has(feature),
            Fact::Preinitialised(class) => self.preinitialised.contains(&class),
        }
    }

    /// Gives whether it is new.
    pub fn insert(&mut self, fact: Fact) -> bool {
        if self.contains(fact) {
            return false;
        }
        match fact {
            Fact::Written(variable) => self.written.grow_and_insert(variable.0 as usize),
            Fact::Modelled(variable) => {
                self.written.grow_and_insert(variable.0 as usize);
                self.modelled.grow_and_insert(variable.0 as usize);
            }
            Fact::Concerned(variable) => self.concerned.grow_and_insert(variable.0 as usize),
            Fact::Conflicting(context) => _ = self.conflicting.insert(context),
            Fact::Uses(feature) => {
                self.features |= 1 << feature as u32;
                self.observed.push(feature);
            }
            Fact::Preinitialised(class) => self.preinitialised.push(class),
        }
        true
    }

    pub fn iter(&self) -> impl Iterator<Item = Fact> {
        let variables = |set: &'_ FixedBitSet| set.ones().map(|index| Variable(index as u32)).collect::<Vec<_>>();
        (variables(&self.written).into_iter().map(Fact::Written))
            .chain(variables(&self.modelled).into_iter().map(Fact::Modelled))
            .chain(variables(&self.concerned).into_iter().map(Fact::Concerned))
            .chain(self.conflicting.iter().copied().map(Fact::Conflicting))
            .chain(self.preinitialised.iter().copied().map(Fact::Preinitialised))
            .chain(self.features())
    }

    pub fn features(&self) -> impl Iterator<Item = Fact> {
        self.observed.iter().copied().map(Fact::Uses)
    }

    /// Drops the facts about accesses, for a later pass to find again those that still hold.
    pub fn forget_accesses(&mut self) {
        (self.written, self.modelled, self.concerned, self.conflicting) = Default::default();
    }

    pub fn named(&self, linker: &Linker) -> NamedFacts {
        let named = |set: &FixedBitSet| {
            let of_class = |class: &'static Class| {
                class
                    .variables()
                    .filter(|(_, it)| set.contains(it.0 as usize))
                    .map(|(name, _)| (class.unique_name.to_owned(), name.to_owned()))
            };
            linker.loaded_classes().into_iter().flat_map(of_class).collect()
        };
        NamedFacts {
            written: named(&self.written),
            modelled: named(&self.modelled),
            concerned: named(&self.concerned),
            conflicting: self.conflicting.iter().copied().collect(),
            features: self.observed.clone(),
            preinitialised: self.preinitialised.iter().map(|class| class.name.to_owned()).collect(),
        }
    }

    /// Leaves out what is said of classes that are no longer there.
    pub fn resolve(named: &NamedFacts, linker: &'static Linker) -> Facts {
        let variables = |names: &BTreeSet<(String, String)>| -> Vec<Variable> {
            let of = |(class, name): &(String, String)| match linker.class(class) {
                _ if class.contains('.') => vec![linker.variable_of_defined(class, name)],
                Ok(class) => class.variables().filter(|each| each.0 == name).map(|each| each.1).collect(),
                Err(_) => Vec::new(),
            };
            names.iter().flat_map(of).collect()
        };
        let mut facts = Facts::default();
        facts.extend(variables(&named.written).into_iter().map(Fact::Written));
        facts.extend(variables(&named.modelled).into_iter().map(Fact::Modelled));
        facts.extend(variables(&named.concerned).into_iter().map(Fact::Concerned));
        facts.extend(named.conflicting.iter().copied().map(Fact::Conflicting));
        facts.extend(named.features.iter().copied().map(Fact::Uses));
        facts.extend(named.preinitialised.iter().filter_map(|name| linker.class(name).ok()).map(Fact::Preinitialised));
        facts
    }
}

impl Extend<Fact> for Facts {
    fn extend<I: IntoIterator<Item = Fact>>(&mut self, facts: I) {
        facts.into_iter().for_each(|fact| _ = self.insert(fact));
    }
}
