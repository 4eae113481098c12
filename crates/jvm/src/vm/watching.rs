//! Looking at a run one operation at a time, without changing what it does, and ending steps at named instructions.

use std::sync::{Arc, Mutex, PoisonError};

use bogorvm_frontend::program::code::Place;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{Phase, Trap, Vm};
use crate::facts::{Fact, Feature};
use crate::state::Ref;

/// It gets the VM with every thread's stack in the state, and may change nothing but the handles.
pub trait Watcher: Send {
    /// The current thread is about to run an operation. One that has had to wait is seen again.
    fn before(&mut self, vm: &mut Vm);
    /// The stack is still that of the throw.
    fn throws(&mut self, vm: &mut Vm, exception: Ref);
}

pub type SharedWatcher = Arc<Mutex<dyn Watcher>>;

/// An instruction of a class file, by a hash of its method's name and its offset.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Instruction(u64, u16);

/// How often each thread, by its Java id, has come to each instruction.
pub type Arrivals = FxHashMap<(u32, Instruction), u64>;

impl Instruction {
    pub fn at(place: Place) -> Instruction {
        // The top bit of a key tells a stub from the JDK's method of the same name.
        Instruction(place.code.key << 1, place.origin().offset)
    }

    pub fn named(class: &str, method: &str, offset: u16) -> Instruction {
        Instruction(xxh3_64(format!("{class}.{method}").as_bytes()) << 1, offset)
    }

    /// Makes every step end that comes to this instruction.
    pub fn boundary(self) -> Fact {
        Fact::Conflicting(!self.0.wrapping_add(self.1.into()))
    }
}

impl Vm {
    #[inline]
    pub(super) fn is_watched(&self) -> bool {
        self.watcher.is_some()
            || self.follows_calls()
            || self.arrivals.is_some()
            || self.facts.has(Feature::NamedBoundaries)
    }

    #[inline]
    fn follows_calls(&self) -> bool {
        self.recorder.is_some() && self.is_searching()
    }

    pub fn arrivals_of(&self, thread: u32, at: Instruction) -> u64 {
        self.arrivals.as_ref().and_then(|arrivals| arrivals.get(&(thread, at))).copied().unwrap_or(0)
    }

    pub(super) fn interpret_watched(&mut self) -> Trap {
        loop {
            self.tell_watcher(|watcher, vm| watcher.before(vm));
            let (depth, pc) = (self.stack.frames.len(), self.stack.top().pc);
            if self.follows_calls() {
                self.follow_call();
            }
            let outcome = self.run_operations::<true>();
            if self.follows_calls() && !self.stack.frames.is_empty() {
                self.follow_return(depth);
            }
            let has_moved =
                self.stack.frames.last().is_some_and(|top| (self.stack.frames.len(), top.pc) != (depth, pc));
            let is_at_boundary = has_moved && self.is_searching() && self.arrive();
            match outcome {
                Err(trap @ (Trap::Pause | Trap::Halt(_))) => return trap,
                _ if is_at_boundary => return Trap::Pause,
                _ => {}
            }
        }
    }

    /// The running thread has come to an instruction. Gives whether its step has to end there.
    fn arrive(&mut self) -> bool {
        let (thread, at) = (self.thread().number, Instruction::at(self.stack.top().place()));
        self.arrivals.iter_mut().for_each(|arrivals| *arrivals.entry((thread, at)).or_default() += 1);
        self.facts.has(Feature::NamedBoundaries) && self.facts.contains(at.boundary())
    }

    /// The JDK's start, and the initialisers that the search moves before the base, are no part of the program's run.
    pub(super) fn tell_watcher(&mut self, tell: impl FnOnce(&mut dyn Watcher, &mut Vm)) {
        if let Some(watcher) = self.watcher.clone().filter(|_| self.has_booted && self.phase != Phase::Preinitialising)
        {
            self.with_whole_state(|vm| tell(&mut *watcher.lock().unwrap_or_else(PoisonError::into_inner), vm));
        }
    }
}
