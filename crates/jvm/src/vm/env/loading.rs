//! What natives may ask about classes whose meaning depends on the state.

use bogorvm_frontend::program::{Class, LinkError, Method, Scope};

use super::{Env, Objects};
use crate::state::Ref;
use crate::vm::{Halt, Outcome};

impl Env<'_> {
    /// Looks names up as this class's code would. If a loader has to be asked, the native runs again after that.
    pub fn resolve<T>(&mut self, user: &'static Class, work: impl FnOnce(Scope) -> Result<T, LinkError>) -> Outcome<T> {
        self.vm.resolve(user, work)
    }

    pub fn resolve_class(&mut self, user: &'static Class, name: &str) -> Outcome<&'static Class> {
        self.resolve(user, |scope| scope.class(name))
    }

    pub fn resolve_if_present(&mut self, user: &'static Class, name: &str) -> Outcome<Option<&'static Class>> {
        self.vm.resolve_if_present(user, name)
    }

    /// Call before the program changes an assertion status. A search needs that known from its base on.
    pub fn expect_assertion_status(&mut self, announcer: &'static Class) -> Outcome {
        if self.is_searching() && !self.sets_assertion_status() {
            self.require_preinitialised(announcer)?;
        }
        self.vm.sets_assertion_status = true;
        Ok(())
    }
}

impl Objects<'_> {
    /// Where no loader can be asked: a name that the user has not resolved yet stands for the supertype of `like` that has it.
    pub fn class_named(&mut self, user: &'static Class, name: &str, like: &'static Class) -> Outcome<&'static Class> {
        let namesake = || std::iter::once(like).chain(like.supertypes.iter().copied()).find(|it| it.name == name);
        self.vm.in_scope(user, |scope| scope.class(name)).0.ok().or_else(namesake).map_or_else(|| self.class(name), Ok)
    }

    pub fn loader_of(&mut self, class: &Class) -> Outcome<Ref> {
        self.vm.loader_of(class)
    }

    /// The only object of one of the checker's classes that has this name.
    pub fn cell(&mut self, class: &str, name: &str) -> Outcome<Ref> {
        self.class(class).and_then(|class| self.named_object(class, name, |_| Ok(Vec::new())))
    }

    pub fn sets_assertion_status(&self) -> bool {
        self.vm.sets_assertion_status
    }

    pub fn initialiser_of(&self, class: &'static Class) -> Option<&'static Method> {
        self.vm.initialiser_of(class)
    }

    /// Whether no run has anything to do to initialise the class.
    pub fn is_always_initialised(&self, class: &'static Class) -> bool {
        !self.vm.has_own_initialisation(class)
            && class.prerequisites().into_iter().all(|it| self.is_always_initialised(it))
    }

    /// The library class whose initialiser is running, if that or what it has called has a handler for just this exception.
    pub fn initialiser_that_catches(&self, exception: &str) -> Option<&'static Class> {
        let frames = &self.vm.stack.frames;
        let start = frames.iter().rposition(|frame| frame.code.method.def.name == "<clinit>")?;
        let mut catches = frames[start..].iter().flat_map(|frame| frame.code.catches_at(frame.pc));
        let class = frames[start].code.method.class;
        (catches.any(|catch| catch.class.name == exception) && !self.vm.linker.class_path().is_input(class.name))
            .then_some(class)
    }

    /// Ends the check as bad input, if an uncaught exception is only that of a missing class.
    pub fn blame_class_path(&self, exception: Ref) -> Option<Halt> {
        self.vm.blame_class_path(exception)
    }
}
