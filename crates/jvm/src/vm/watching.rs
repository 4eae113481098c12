//! Looking at a run one operation at a time, without changing what it does.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Phase, Trap, Vm};
use crate::state::Ref;

/// It gets the VM with every thread's stack in the state, and may change nothing but the handles.
pub trait Watcher: Send {
    /// The current thread is about to run an operation. One that has had to wait is seen again.
    fn before(&mut self, vm: &mut Vm);
    /// The stack is still that of the throw.
    fn throws(&mut self, vm: &mut Vm, exception: Ref);
}

pub type SharedWatcher = Arc<Mutex<dyn Watcher>>;

impl Vm {
    pub(super) fn interpret_watched(&mut self) -> Trap {
        loop {
            self.tell_watcher(|watcher, vm| watcher.before(vm));
            if let Err(trap @ (Trap::Pause | Trap::Halt(_))) = self.run_operations::<true>() {
                return trap;
            }
        }
    }

    /// The JDK's start, and the initialisers that the search moves before the base, are no part of the program's run.
    pub(super) fn tell_watcher(&mut self, tell: impl FnOnce(&mut dyn Watcher, &mut Vm)) {
        if let Some(watcher) = self.watcher.clone().filter(|_| self.has_booted && self.phase != Phase::Preinitialising)
        {
            self.with_whole_state(|vm| tell(&mut *watcher.lock().unwrap_or_else(PoisonError::into_inner), vm));
        }
    }
}
