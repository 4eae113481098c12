//! Facts about the program that make steps shorter or states larger. They only grow, and are constant during a pass.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::program::{Class, Linker, Variable};

#[derive(Clone, Default)]
pub struct Learned {
    /// Variables that are written in a shared object after the base.
    written: BitSet,
    /// The contexts of accesses that can conflict with another thread's next step.
    conflicting: FxHashSet<u64>,
    /// Volatile variables that models read and write without recording it, so every access to them commits.
    modelled: BitSet,
    features: BitSet,
    /// The same, as a list.
    observed: Vec<Feature>,
    /// JDK classes that are first needed after the base, and so are initialised just before it.
    preinitialised: Vec<&'static Class>,
    count: usize,
}

/// Something that the program does, and that the checker would otherwise assume it never does.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Feature {
    /// Can tell whether another thread has started or ended.
    Liveness,
    /// Can tell that another thread is blocked.
    ThreadState,
    /// Locks a `Thread` object, which `join` and a thread's end also lock.
    ThreadMonitor,
    /// Locks `System.out` or `System.err`, which printing also locks.
    ConsoleMonitor,
    /// Makes threads in a thread other than main.
    NestedThreads,
    /// Can tell that a modelled lock is held without waiting for it.
    ProbesLocks,
    /// Asks a semaphore for several permits at once, so the order of its queue matters.
    ManyPermits,
    /// Parks a thread itself, or reads another's interrupt flag. A real lock uses both up while the thread waits.
    Parks,
    /// Asks for the time, number, thread or caller of a log record.
    LogStamps,
    /// Waits with a timeout that fires only when nothing else can run, so the lengths of sleeps add up to something.
    LongTimers,
    ReadsClock,
    /// Lets time pass while some thread can run.
    MovesClock,
    /// May have to wait inside an atomic block, which shows whether another thread is between two of its operations.
    WaitsInAtomicBlock,
}

impl Learned {
    /// How many facts there are.
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn is_written(&self, variable: Variable) -> bool {
        self.written.contains(variable.0)
    }

    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(feature as u32)
    }

    pub fn preinitialised(&self) -> &[&'static Class] {
        &self.preinitialised
    }

    #[inline]
    pub fn add_written(&mut self, variable: Variable) {
        self.count += usize::from(self.written.insert(variable.0));
    }

    #[inline]
    pub fn is_conflicting(&self, context: u64) -> bool {
        self.conflicting.contains(&context)
    }

    pub fn add_conflicting(&mut self, context: u64) {
        self.count += usize::from(self.conflicting.insert(context));
    }

    #[inline]
    pub fn is_modelled(&self, variable: Variable) -> bool {
        self.modelled.contains(variable.0)
    }

    pub fn add_modelled(&mut self, variable: Variable) {
        self.add_written(variable);
        self.count += usize::from(self.modelled.insert(variable.0));
    }

    pub fn add(&mut self, feature: Feature) {
        if self.features.insert(feature as u32) {
            self.observed.push(feature);
            self.count += 1;
        }
    }

    pub fn add_features_of(&mut self, other: &Learned) {
        other.observed.iter().for_each(|&feature| self.add(feature));
    }

    pub fn add_all_of(&mut self, other: &Learned) {
        other.written.members().for_each(|variable| self.add_written(Variable(variable)));
        other.modelled.members().for_each(|variable| self.add_modelled(Variable(variable)));
        other.conflicting.iter().for_each(|&context| self.add_conflicting(context));
        other.preinitialised.iter().for_each(|class| self.add_preinitialised(class));
        self.add_features_of(other);
    }

    pub fn facts(&self, linker: &Linker) -> Facts {
        let named = |set: &BitSet| {
            let of_class = |class: &'static Class| {
                class
                    .variables()
                    .filter(|(_, it)| set.contains(it.0))
                    .map(|(name, _)| (class.name.to_owned(), name.to_owned()))
            };
            linker.loaded_classes().into_iter().flat_map(of_class).collect()
        };
        Facts {
            written: named(&self.written),
            modelled: named(&self.modelled),
            conflicting: self.conflicting.iter().copied().collect(),
            features: self.observed.clone(),
            preinitialised: self.preinitialised.iter().map(|class| class.name.to_owned()).collect(),
        }
    }

    /// Drops the facts about accesses, for a later pass to find again those that still hold.
    pub fn forget_accesses(&mut self) {
        (self.written, self.modelled, self.conflicting) = Default::default();
    }

    pub fn add_preinitialised(&mut self, class: &'static Class) {
        if !self.preinitialised.contains(&class) {
            self.preinitialised.push(class);
            self.count += 1;
        }
    }
}

/// What has been learned, by names that mean the same in every process.
#[derive(Debug, Serialize, Deserialize)]
pub struct Facts {
    written: BTreeSet<(String, String)>,
    modelled: BTreeSet<(String, String)>,
    conflicting: BTreeSet<u64>,
    features: Vec<Feature>,
    preinitialised: Vec<String>,
}

impl Facts {
    /// Without the order in which features were met, which means nothing.
    pub fn sorted(mut self) -> Facts {
        self.features.sort_by_key(|&feature| feature as u32);
        self
    }

    /// Leaves out what is said of classes that are no longer there.
    pub fn resolve(&self, linker: &'static Linker) -> Learned {
        let variables = |names: &BTreeSet<(String, String)>| -> Vec<Variable> {
            let classes = names.iter().filter_map(|(class, name)| Some((linker.class(class).ok()?, name)));
            classes
                .flat_map(|(class, name)| class.variables().filter(move |each| each.0 == name).map(|each| each.1))
                .collect()
        };
        let mut learned = Learned::default();
        variables(&self.written).into_iter().for_each(|variable| learned.add_written(variable));
        variables(&self.modelled).into_iter().for_each(|variable| learned.add_modelled(variable));
        self.conflicting.iter().for_each(|&context| learned.add_conflicting(context));
        self.features.iter().for_each(|&feature| learned.add(feature));
        self.preinitialised
            .iter()
            .filter_map(|name| linker.class(name).ok())
            .for_each(|class| learned.add_preinitialised(class));
        learned
    }
}

#[derive(Clone, Default)]
struct BitSet(Vec<u64>);

impl BitSet {
    #[inline]
    fn contains(&self, index: u32) -> bool {
        self.0.get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 != 0)
    }

    fn members(&self) -> impl Iterator<Item = u32> {
        (0..64 * self.0.len() as u32).filter(|&index| self.contains(index))
    }

    /// Whether the index is new.
    #[inline]
    fn insert(&mut self, index: u32) -> bool {
        let is_new = !self.contains(index);
        if is_new {
            self.0.resize(self.0.len().max(index as usize / 64 + 1), 0);
            self.0[index as usize / 64] |= 1 << (index % 64);
        }
        is_new
    }
}
