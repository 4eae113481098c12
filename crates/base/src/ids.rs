//! Indices that pass between the crates. Each means something in one process only, so none enters a fingerprint.

/// One operation in the checked code.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site(pub u32);

/// A field, or the elements of all arrays of one class.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Variable(pub u32);

/// An object of one state. Two steps that leave that state agree on the ids of the objects that it had.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ObjectId(pub u32);
