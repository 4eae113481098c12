//! What passes and workers need of the thing that they check: a Java program, or a BIR model.

use crate::search::distributed::Portable;
use crate::search::frontier::Merger;

/// The same program under other rules.
#[derive(Clone, Copy)]
pub enum Variant {
    /// Without the reductions that could put a schedule beyond a bound on preemptions.
    KeepsBounds,
    /// Without taking the library's contracts on trust.
    TrustsNothing,
}

pub trait Subject: Portable + Send + Sized {
    /// All that another one for the same pass is made from.
    type Blueprint: Sync;
    /// Why a pass cannot begin.
    type RestartError: Send;
    type Merger: Merger<Self>;

    fn blueprint(&self) -> Self::Blueprint;
    /// It is in the pass's first state.
    fn build(blueprint: &Self::Blueprint) -> Self;
    /// One that learns by itself, and has not begun a pass. None if its rules would add nothing.
    fn variant(&self, _variant: Variant) -> Option<Self> {
        None
    }

    /// Begins a pass that assumes all that has been learned so far.
    fn restart(&mut self) -> Result<(), Self::RestartError>;
    /// Goes back to the first state, within the same pass.
    fn rewind(&mut self);

    /// Adds what another has learned, for the next pass.
    fn learn_from(&mut self, other: &Self);
    /// Adds all that another has found.
    fn absorb(&mut self, other: Self);

    fn runnable_threads(&mut self) -> i64;
    /// Its own guess of how far the state is from a failure.
    fn estimate(&mut self) -> i64;
    fn merger(&mut self) -> Option<Self::Merger>;
}
