//! What a step did that other threads can notice, and when two steps conflict.
//!
//! Two steps that leave one state commute unless their footprints conflict. The race check looks only at the accesses
//! of memory. The other resources complete the footprint, so that it can also decide whether two steps need ordering.

use bogorvm_base::{ObjectId, Site, Variable};

/// Steps append to this, so that a search can keep those of a whole path in one.
#[derive(Debug, Clone, Default)]
pub struct Footprint {
    pub accesses: Vec<Access>,
    pub resources: Vec<Use>,
}

/// Something other than memory through which threads can affect each other.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Resource {
    /// An object's monitor, with its wait set.
    Monitor(ObjectId),
    /// A lock with its conditions, a semaphore or a latch.
    Synchroniser(ObjectId),
    /// Whether a thread has started or ended.
    Life(ObjectId),
    /// A thread's interrupt flag.
    Interrupt(ObjectId),
    /// A thread's permit to park.
    Permit(ObjectId),
    /// How far a class is initialised.
    Initialiser(ObjectId),
    /// Which threads there are, and the numbers that new ones get.
    Threads,
    /// The time, and so what is left of every timeout.
    Clock,
    Output,
    /// The step conflicts with every other, as an exit does.
    Everything,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Use {
    pub resource: Resource,
    /// Uses that only look at a resource commute with each other.
    pub changes: bool,
}

impl Resource {
    #[inline]
    pub fn change(self) -> Use {
        Use { resource: self, changes: true }
    }

    #[inline]
    pub fn read(self) -> Use {
        Use { resource: self, changes: false }
    }
}

impl Footprint {
    /// Whether the order of two steps of different threads can matter. Each footprint holds one step.
    pub fn conflicts_with(&self, other: &Footprint) -> bool {
        let clash = |a: &Use, b: &Use| a.resource == b.resource && (a.changes || b.changes);
        self.resources.iter().chain(&other.resources).any(|it| it.resource == Resource::Everything)
            || self.resources.iter().any(|ours| other.resources.iter().any(|theirs| clash(ours, theirs)))
            || self.accesses.iter().any(|ours| other.accesses.iter().any(|theirs| ours.conflicts_with(theirs)))
    }
}

/// A read or write of shared memory.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Access {
    /// The bytes that it covers.
    pub start: u64,
    pub end: u64,
    /// The object that they lie in.
    pub object: ObjectId,
    pub variable: Variable,
    pub site: Site,
    /// The application's site that led to it; none if the JDK races there on purpose.
    pub caller: Option<Site>,
    /// What is learned if it conflicts: a hash of its place, and for an atomic access of its caller's too.
    pub context: u64,
    pub writes: bool,
    /// It is its step's commit.
    pub scheduled: bool,
    /// It is volatile or atomic.
    pub synchronises: bool,
}

impl Access {
    /// In bytes from its object's start.
    pub fn offset(&self) -> u64 {
        self.start - 8 * u64::from(self.object.0)
    }

    /// Two of these are no data race, and are explored in both orders already.
    #[inline]
    fn is_scheduled_atomic(&self) -> bool {
        self.synchronises && self.scheduled
    }

    #[inline]
    fn conflicts_with(&self, other: &Access) -> bool {
        self.start < other.end && other.start < self.end && (self.writes || other.writes)
    }

    #[inline]
    fn races_with(&self, other: &Access) -> bool {
        self.conflicts_with(other) && !(self.is_scheduled_atomic() && other.is_scheduled_atomic())
    }
}

/// Above this many pairs, sorting beats trying them all.
const FEW_PAIRS: usize = 1024;

/// Visits the index in each step of every two accesses that race. The steps are different threads'.
#[inline]
pub fn conflicts(first: &[Access], second: &[Access], mut visit: impl FnMut(usize, usize)) {
    if first.len() * second.len() > FEW_PAIRS {
        return conflicts_by_sorting(first, second, visit);
    }
    for (index, access) in first.iter().enumerate() {
        (0..second.len()).filter(|&other| access.races_with(&second[other])).for_each(|other| visit(index, other));
    }
}

/// As [`conflicts`], for long steps. It may leave out the repeats of an access.
pub fn conflicts_by_sorting(first: &[Access], second: &[Access], mut visit: impl FnMut(usize, usize)) {
    // Repeats of an access say nothing new, and a loop can make thousands.
    let distinct = |accesses: &[Access]| {
        let key = |&index: &usize| {
            let Access { start, end, site, caller, context, writes, .. } = accesses[index];
            (start, end, site, caller, context, writes)
        };
        let mut order: Vec<usize> = (0..accesses.len()).collect();
        order.sort_by_key(key);
        order.dedup_by_key(|index| key(index));
        order
    };
    let others = distinct(second);
    let longest = second.iter().map(|access| access.end - access.start).max().unwrap_or(0);
    for index in distinct(first) {
        let access = &first[index];
        let from = others.partition_point(|&other| second[other].start + longest <= access.start);
        let near = others[from..].iter().take_while(|&&other| second[other].start < access.end);
        near.filter(|&&other| access.races_with(&second[other])).for_each(|&other| visit(index, other));
    }
}
