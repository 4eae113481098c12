//! All that a native can see of the VM. The types keep the rules that a verdict rests on.
//!
//! A step may end at a native's gate, and the native then runs again from its start. So it must pass at most one gate,
//! and have no effect before that. Three levels see to this:
//!
//! | with | a native can |
//! | --- | --- |
//! | `&mut Objects` | make new objects, read constants, throw, and finish by calling Java |
//! | `&mut Env` | also do what may make it start again, such as initialise a class |
//! | an `Env` that it owns | also *act* once: change the state, or look at something that another thread can change |
//!
//! Each action takes the `Env` by value, and passes the gate itself. One that has a sequel gives back only the `Objects`.
//! No level has the heap, so a native cannot forget to share a reference that it stores. The few accessors that pass no gate,
//! such as `store_exclusive` and `elements`, are for objects that no other thread can be using.

mod actions;
mod base;
mod direct_memory;
mod histories;
mod library;
mod loading;
mod objects;
mod thread_dumps;

use std::ops::{Deref, DerefMut};

pub use actions::ThreadView;
use bogorvm_frontend::program::Class;
pub use thread_dumps::{HeldLocks, ThreadDump};

use super::memory::{Touch, read};
use super::{Halt, Location, Mode, Outcome, Trap, Vm};
use crate::facts::Fact;
use crate::state::{Ref, Resume};

pub struct Env<'a>(Objects<'a>);

pub struct Objects<'a> {
    vm: &'a mut Vm,
}

/// A read that a native has made on its way to an action, and that has to pass the gate with it.
#[must_use]
pub struct EarlyRead(Touch);

impl<'a> Deref for Env<'a> {
    type Target = Objects<'a>;

    fn deref(&self) -> &Objects<'a> {
        &self.0
    }
}

impl<'a> DerefMut for Env<'a> {
    fn deref_mut(&mut self) -> &mut Objects<'a> {
        &mut self.0
    }
}

impl<'a> Env<'a> {
    pub(super) fn new(vm: &'a mut Vm) -> Env<'a> {
        Env(Objects { vm })
    }

    /// Goes on only if the running thread may use the class. Otherwise the native runs again when it may.
    pub fn initialise(&mut self, class: &'static Class) -> Outcome {
        self.vm.initialise(class)
    }

    pub fn initialised_statics(&mut self, class: &'static Class) -> Outcome<Ref> {
        self.vm.initialised_statics(class)
    }

    /// A new object, with these of its fields set and no constructor run.
    pub fn new_object(&mut self, class: &'static Class, fields: &[(&str, u64)]) -> Outcome<Ref> {
        self.initialise(class)?;
        Ok(self.new_object_of_ready_class(class, fields))
    }

    /// Has a JDK class initialised before the base. If this pass has not done that, its run ends here.
    pub fn require_preinitialised(&mut self, class: &'static Class) -> Outcome {
        let fact = Fact::Preinitialised(class);
        self.vm.learn(fact);
        if self.vm.facts.contains(fact) { Ok(()) } else { Err(Trap::halt(Halt::Unforeseen)) }
    }

    /// Calls a stub that throws.
    pub fn throw_by_stub(&mut self, class: &str, name: &str) -> Trap {
        self.vm.call_stub(class, name, Resume::Again, &[])
    }

    pub fn read_early(&self, at: Location) -> (u64, EarlyRead) {
        (read(&self.vm.state.heap, at, Mode::Plain), EarlyRead(at.touch(Mode::Plain, false)))
    }
}
