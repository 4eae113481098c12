//! Class initialisation (JVMS 5.5). The thread that runs an initialiser owns the monitor of the class's statics.

use bogorvm_engine::footprint::Resource;
use bogorvm_frontend::program::{Class, HEADER_WORDS, Method};

use super::weak::LIFE;
use super::{Effect, Outcome, Role, Trap, Vm};
use crate::facts::Fact;
use crate::state::{Kind, Ref, Resume, Status, Timer};

/// The word of the statics that says how far initialisation has come, and its values.
pub(super) const PROGRESS: u32 = HEADER_WORDS;
const FRESH: u64 = 0;
const RUNNING: u64 = 1;
pub(super) const DONE: u64 = 2;
const FAILED: u64 = 3;

impl Vm {
    #[inline]
    fn is_ready(&self, class: &Class) -> bool {
        self.ready.get(class.id as usize) == Some(&true)
    }

    fn set_ready(&mut self, class: &Class) {
        self.ready.resize(self.ready.len().max(class.id as usize + 1), false);
        self.ready[class.id as usize] = true;
    }

    /// Goes on only if the running thread may use the class. Otherwise the operation runs again when it may.
    #[inline]
    pub fn initialise(&mut self, class: &'static Class) -> Outcome {
        if self.is_ready(class) { Ok(()) } else { self.initialise_slowly(class) }
    }

    pub fn initialised_statics(&mut self, class: &'static Class) -> Outcome<Ref> {
        self.initialise(class)?;
        self.statics(class)
    }

    pub fn is_initialised(&mut self, class: &'static Class) -> Outcome<bool> {
        self.statics(class).map(|statics| self.state.heap.load(statics, PROGRESS) == DONE)
    }

    fn initialise_slowly(&mut self, class: &'static Class) -> Outcome {
        let statics = self.statics(class)?;
        match self.state.heap.load(statics, PROGRESS) {
            // These two never change again, so looking at them commutes with everything that follows.
            DONE => {
                self.acquire_from(statics, LIFE);
                if self.is_searching() && class.is_own() && !self.is_ready(class) {
                    self.end_run_of_joins();
                }
                Ok(())
            }
            FAILED => {
                self.acquire_from(statics, LIFE);
                let mirror = self.mirror(class)?;
                Err(self.call_stub("Classes", "refuse", Resume::Again, &[mirror.word()]))
            }
            RUNNING if self.state.heap.owner(statics) == Some(self.current) => Ok(()),
            RUNNING => {
                self.set_status(self.current, Status::Initialising, statics, Timer::None);
                self.uses(Resource::Initialiser(statics.id()).read());
                Err(Trap::Pause)
            }
            _ => {
                if class.definition.is_some() && class.component().is_none() {
                    self.resolve(class, |scope| scope.link())?;
                }
                if self.settle(class)? {
                    return Ok(());
                }
                self.gate(Role::Blocking, Resource::Initialiser(statics.id()).change())?;
                if self.is_searching() && !class.is_own() && class.definition.is_none() {
                    self.learn(Fact::Preinitialised(class));
                }
                self.state.heap.store(statics, PROGRESS, RUNNING, Kind::Number);
                self.state.heap.set_owner(statics, Some(self.current));
                if class.is_own() && !class.hidden {
                    self.record(statics, Effect::Initialises);
                }
                let mirror = self.mirror(class)?;
                Err(self.call_stub("Classes", "initialise", Resume::Again, &[mirror.word()]))
            }
        }
    }

    pub(super) fn initialiser_of(&self, class: &'static Class) -> Option<&'static Method> {
        if self.sets_assertion_status { class.declared_initialiser() } else { class.initialiser() }
    }

    /// Linking a defined class asks its loader, which each run has to do for itself.
    pub(super) fn has_own_initialisation(&self, class: &'static Class) -> bool {
        self.initialiser_of(class).is_some() || class.definition.is_some() && class.def.version != 0
    }

    /// If initialising the class would run no code, counts it as initialised in every state.
    fn settle(&mut self, class: &'static Class) -> Outcome<bool> {
        let statics = self.statics(class)?;
        if self.is_ready(class)
            || self.has_own_initialisation(class)
            || self.state.heap.load(statics, PROGRESS) != FRESH
        {
            return Ok(self.is_ready(class));
        }
        for prerequisite in class.prerequisites() {
            if !self.settle(prerequisite)? {
                return Ok(false);
            }
        }
        self.state.heap.initialise(statics, PROGRESS, DONE);
        self.set_ready(class);
        Ok(true)
    }

    pub fn finish_initialising(&mut self, class: &'static Class, succeeded: bool) -> Outcome {
        let statics = self.statics(class)?;
        self.gate(Role::Release, Resource::Initialiser(statics.id()).change())?;
        self.state.heap.store(statics, PROGRESS, if succeeded { DONE } else { FAILED }, Kind::Number);
        self.state.heap.set_owner(statics, None);
        if self.step.is_weak && self.is_searching() {
            self.release_to(statics, LIFE);
        }
        if succeeded && !self.is_searching() {
            self.set_ready(class);
        }
        Ok(())
    }
}
