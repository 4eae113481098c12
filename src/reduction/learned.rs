//! Facts about the program that make steps shorter or states larger. They only grow, and are constant during a pass.

use rustc_hash::FxHashSet;

use crate::program::{Class, Variable};

#[derive(Clone, Default)]
pub struct Learned {
    /// Variables that are written in a shared object after the base.
    written: BitSet,
    /// Sites that take part in a data race.
    racy: BitSet,
    /// Volatile and atomic accesses that conflict with another thread's, by site and calling site.
    contended: FxHashSet<u64>,
    /// Volatile variables that models read and write without recording it, so every access to them commits.
    modelled: BitSet,
    features: BitSet,
    /// JDK classes that are first needed after the base, and so are initialised just before it.
    preinitialised: Vec<&'static Class>,
    count: usize,
}

/// Something that the program does, and that the checker would otherwise assume it never does.
#[derive(Debug, Clone, Copy)]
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
    /// Asks for the time, number or thread of a log record.
    LogStamps,
    /// Waits with a timeout that fires only when nothing else can run, so the lengths of sleeps add up to something.
    LongTimers,
    ReadsClock,
    /// Lets time pass while some thread can run.
    MovesClock,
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
    pub fn is_racy(&self, site: u32) -> bool {
        self.racy.contains(site)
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
    pub fn is_contended(&self, context: u64) -> bool {
        self.contended.contains(&context)
    }

    pub fn add_contended(&mut self, context: u64) {
        self.count += usize::from(self.contended.insert(context));
    }

    #[inline]
    pub fn is_modelled(&self, variable: Variable) -> bool {
        self.modelled.contains(variable.0)
    }

    pub fn add_modelled(&mut self, variable: Variable) {
        self.add_written(variable);
        self.count += usize::from(self.modelled.insert(variable.0));
    }

    pub fn add_racy(&mut self, site: u32) {
        self.count += usize::from(self.racy.insert(site));
    }

    pub fn add(&mut self, feature: Feature) {
        self.count += usize::from(self.features.insert(feature as u32));
    }

    pub fn add_features_of(&mut self, other: &Learned) {
        for feature in (0..u64::BITS).filter(|&feature| other.features.contains(feature)) {
            self.count += usize::from(self.features.insert(feature));
        }
    }

    /// Drops the facts about accesses, for a later pass to find again those that still hold.
    pub fn forget_accesses(&mut self) {
        (self.written, self.racy) = Default::default();
    }

    pub fn add_preinitialised(&mut self, class: &'static Class) {
        if !self.preinitialised.contains(&class) {
            self.preinitialised.push(class);
            self.count += 1;
        }
    }
}

#[derive(Clone, Default)]
struct BitSet(Vec<u64>);

impl BitSet {
    #[inline]
    fn contains(&self, index: u32) -> bool {
        self.0.get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 != 0)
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
