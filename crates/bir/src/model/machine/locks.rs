//! Locks. An object knows its owner; a thread knows what it waits on, and whether it has been notified.

use super::memory::{LOCK, pair, thread};
use super::{Address, Machine, Outcome, Trap};
use crate::model::code::{LockAction, Probe};

const MISUSE: &str = "misuse of a lock";

impl Machine<'_> {
    /// None unless the thread waits on this lock.
    pub fn is_notified(&self, waiter: Address, lock: Address) -> Option<bool> {
        let waits = waiter != 0 && self.memory.address(waiter + thread::WAITS_ON) == lock;
        waits.then(|| self.memory.halves(waiter + thread::WAIT).1 != 0)
    }

    pub(super) fn probe(&self, probe: Probe, object: Address) -> bool {
        match probe {
            Probe::LockAvailable => [0, self.thread].contains(&self.memory.address(object + LOCK)),
            Probe::HasLock => self.thread != 0 && self.memory.address(object + LOCK) == self.thread,
            Probe::WasNotified => self.is_notified(self.thread, object) == Some(true),
            Probe::ThreadTerminated => self.memory.get(object + thread::FRAME) == 0,
        }
    }

    pub(super) fn use_lock(&mut self, action: LockAction, lock: Address) -> Outcome {
        let (me, (owner, holds)) = (self.thread, self.memory.halves(lock + LOCK));
        self.wanted = lock;
        match action {
            LockAction::Lock if owner != 0 && owner != me => return Err(Trap::Blocked),
            LockAction::Lock => self.memory.set(lock + LOCK, pair(me, holds.saturating_add(1))),
            LockAction::Unwait => {
                let Some(is_notified) = self.is_notified(me, lock) else {
                    return self.fail(MISUSE, "the thread does not wait on it");
                };
                if !is_notified || owner != 0 {
                    return Err(Trap::Blocked);
                }
                self.memory.set(lock + LOCK, pair(me, self.memory.halves(me + thread::WAIT).0));
                self.set_wait(me, 0, 0);
            }
            _ if owner != me => return self.fail(MISUSE, "the thread does not hold it"),
            LockAction::Unlock => self.memory.set(lock + LOCK, if holds == 1 { 0 } else { pair(me, holds - 1) }),
            LockAction::Wait if self.memory.get(me + thread::WAITS_ON) != 0 => {
                return self.fail(MISUSE, "the thread has not yet ended its last wait with unwait");
            }
            LockAction::Wait => {
                self.memory.set(lock + LOCK, 0);
                self.set_wait(me, lock, holds);
            }
            LockAction::Notify | LockAction::NotifyAll => {
                let threads = self.memory.threads().map(|(_, thread)| thread);
                let mut waiters: Vec<Address> =
                    threads.filter(|&thread| self.is_notified(thread, lock) == Some(false)).collect();
                if action == LockAction::Notify && !waiters.is_empty() {
                    waiters = vec![waiters[self.choose(waiters.len())?]];
                }
                for wait in waiters.into_iter().map(|waiter| waiter + thread::WAIT) {
                    self.memory.set(wait, pair(self.memory.halves(wait).0, 1));
                }
            }
        }
        Ok(())
    }

    pub(super) fn set_wait(&mut self, waiter: Address, lock: Address, holds: u32) {
        self.memory.set(waiter + thread::WAITS_ON, lock.into());
        self.memory.set(waiter + thread::WAIT, holds.into());
    }
}
