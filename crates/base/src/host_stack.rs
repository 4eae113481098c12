//! Threads with room for recursion.

use std::thread;

use crate::Error;

/// A model's funs recurse on the host's stack. Only what they use of it is ever mapped.
pub const STACK_BYTES: usize = 64 << 20;

/// For work that recurses as deeply as BIR nests, whatever stack the caller has.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    thread::scope(|scope| {
        let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let handle = spawned.map_err(|error| Error::Usage(format!("cannot start a thread: {error}")))?;
        handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
