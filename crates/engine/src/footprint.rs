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
    pub nestings: Vec<Nesting>,
}

/// A step has taken one lock while it held another, and gone on as if that could not block.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Nesting {
    pub outer: ObjectId,
    pub inner: ObjectId,
    /// What is learned if such steps can take their locks in a circle.
    pub context: u64,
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
        are_dependent((&self.accesses, &self.resources), (&other.accesses, &other.resources))
    }
}

/// As [`Footprint::conflicts_with`], for the parts of a longer footprint.
#[inline]
pub fn are_dependent(ours: (&[Access], &[Use]), theirs: (&[Access], &[Use])) -> bool {
    let clash = |a: &Use, b: &Use| a.resource == b.resource && (a.changes || b.changes);
    ours.1.iter().chain(theirs.1).any(|it| it.resource == Resource::Everything)
        || ours.1.iter().any(|a| theirs.1.iter().any(|b| clash(a, b)))
        // Comparing long steps would cost more than taking them in both orders.
        || ours.0.len() * theirs.0.len() > FEW_PAIRS
        || ours.0.iter().any(|a| theirs.0.iter().any(|b| a.conflicts_with(b)))
}

/// A read or write of shared memory, or of an address that stands for a lock or for a part of a library object.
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
    /// Two accesses that have one of these in common do not conflict, as two additions to a counter do not. Zero is none.
    pub commutes_as: [u64; 2],
    pub writes: bool,
    /// It is its step's commit.
    pub scheduled: bool,
    /// It is volatile or atomic.
    pub synchronises: bool,
    /// Its step may be none that the program can take, because the system has allowed more than its rules do.
    pub is_in_doubt: bool,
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
    fn overlaps_with_write(&self, other: &Access) -> bool {
        self.start < other.end && other.start < self.end && (self.writes || other.writes)
    }

    #[inline]
    fn conflicts_with(&self, other: &Access) -> bool {
        self.overlaps_with_write(other)
            && !self.commutes_as.iter().any(|&it| it != 0 && other.commutes_as.contains(&it))
    }

    /// Whether the two order their threads, in a way that the search does not explore by itself.
    #[inline]
    pub fn orders_unseen(&self, other: &Access) -> bool {
        self.synchronises
            && other.synchronises
            && !(self.scheduled && other.scheduled)
            && self.overlaps_with_write(other)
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
            let Access { start, end, site, caller, context, commutes_as, writes, .. } = accesses[index];
            (start, end, site, caller, context, commutes_as, writes)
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
        let from = others.partition_point(|&other| second[other].start.saturating_add(longest) <= access.start);
        let near = others[from..].iter().take_while(|&&other| second[other].start < access.end);
        near.filter(|&&other| access.races_with(&second[other])).for_each(|&other| visit(index, other));
    }
}
