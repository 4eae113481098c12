//! Who frees the classes and code of a program.
//!
//! They refer to each other in cycles, and every run refers to them, so they are passed about as `&'static`. [`keep`] makes
//! such a reference. It hands the value to the arena that the thread has entered, and outside any arena keeps it for ever.
//!
//! Only a linker and a cache of translations enter arenas, each its own and only while it makes something that it will hold.

use std::cell::RefCell;
use std::ptr::NonNull;
use std::sync::{Arc, Mutex};

pub struct Arena(Mutex<Vec<Kept>>);

/// A box that others refer into, which a `Box` does not allow.
struct Kept(NonNull<dyn Send + Sync>);

// SAFETY: It owns a value that is `Send`.
unsafe impl Send for Kept {}

impl Drop for Kept {
    fn drop(&mut self) {
        // SAFETY: The pointer is a leaked box's, and whoever made the arena has promised that no reference is used any more.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

thread_local!(static ENTERED: RefCell<Option<Arc<Arena>>> = const { RefCell::new(None) });

/// Leaves an arena when it is dropped, for the one that was entered before.
#[must_use]
pub struct Entered(Option<Arc<Arena>>);

impl Drop for Entered {
    fn drop(&mut self) {
        ENTERED.set(self.0.take());
    }
}

impl Arena {
    /// # Safety
    ///
    /// Nothing that is kept in it may be used once the last `Arc` is dropped, whatever the lifetime of its reference says.
    pub unsafe fn new() -> Arc<Arena> {
        Arc::new(Arena(Mutex::default()))
    }
}

/// With none, what is kept meanwhile stays for ever.
pub fn enter(arena: Option<Arc<Arena>>) -> Entered {
    Entered(ENTERED.replace(arena))
}

pub fn keep<T: Send + Sync + 'static>(value: T) -> &'static T {
    let kept = NonNull::from(Box::leak(Box::new(value)));
    ENTERED.with_borrow(|entered| {
        if let Some(arena) = entered {
            arena.0.lock().expect("a push does not panic").push(Kept(kept));
        }
    });
    // SAFETY: The value is never changed or moved, and lives for as long as `Arena::new` demands.
    unsafe { kept.as_ref() }
}
