//! The assumptions that a verdict must list, because the program came to depend on them.

#[derive(Clone, Copy)]
pub enum Assumption {
    /// Some thread waited or parked.
    Waits,
    IdentityHashes,
    VisitedGraphs,
    DroppedRuns,
    RandomSeeds,
    /// A timeout could not fire, because that would have needed too long a stall.
    Patience,
    AtomicCalls,
    WeakReferences,
    /// A task waited for a worker of the common pool.
    FewProcessors,
    /// A `Set.of` or `Map.of` was iterated.
    SaltedOrder,
    /// An uncaught-exception handler took an exception.
    Handlers,
    /// A run came back to an earlier state.
    EndlessRuns,
    StackDepth,
    /// The application has used a mode between plain and volatile.
    StrongModes,
    /// It has used a weak compare-and-set.
    StrongUpdates,
    /// The rest are never listed. They say that something other than happens-before may have ordered two accesses.
    AtomicBlocks,
    Timeouts,
    /// The program has written a plain variable of a shared object, and has waits whose lengths matter.
    WritesBesideTimers,
}

#[derive(Clone, Copy, Default)]
pub struct Assumptions(u32);

impl Assumptions {
    pub fn has(self, assumption: Assumption) -> bool {
        self.0 >> assumption as u32 & 1 != 0
    }

    pub fn remove(&mut self, assumption: Assumption) {
        self.0 &= !(1 << assumption as u32);
    }

    pub fn insert(&mut self, assumption: Assumption) {
        self.insert_if(true, assumption);
    }

    #[inline]
    pub fn insert_if(&mut self, applies: bool, assumption: Assumption) {
        self.0 |= u32::from(applies) << assumption as u32;
    }

    /// Gives whether any is new.
    #[inline]
    pub fn add_all_of(&mut self, other: Assumptions) -> bool {
        let are_new = other.0 & !self.0 != 0;
        self.0 |= other.0;
        are_new
    }
}
