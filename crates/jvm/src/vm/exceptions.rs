//! Making and throwing exceptions, and the frames that a stack trace shows.

use bogorvm_base::Error;
use bogorvm_base::wording::dotted;
use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::program::code::Place;
use bogorvm_frontend::program::{Class, LinkError, Origin};

use bogorvm_frontend::translate::THROWABLE;

use super::{Finding, Halt, Trap, Vm};
use crate::state::{Ref, Resume};

const NO_CLASS: &str = "java/lang/NoClassDefFoundError";
/// Causes can form a circle.
const MAX_CAUSES: usize = 100;

fn missing_class(name: &str, user: Option<Place>) -> Halt {
    let needed_by = user.map(|place| place.code.method.to_string());
    Halt::Input(Error::MissingClass { class: dotted(name), needed_by })
}

impl Vm {
    /// Makes the running operation throw a new exception.
    pub fn throw_new(&mut self, exception: &'static str, message: &str) -> Trap {
        self.raise(exception, Some(message))
    }

    pub fn raise(&mut self, exception: &'static str, message: Option<&str>) -> Trap {
        let message = message.map_or(Ref::NULL, |message| self.new_string(message));
        match self.linker.thrower(exception) {
            Ok(thrower) => self.call(thrower, Resume::Again, &[message.word()]),
            Err(error) => Trap::halt(Halt::Input(error.into_error(exception))),
        }
    }

    pub fn link_failure(&mut self, error: LinkError) -> Trap {
        let place = self.stack.frames.last().map(|frame| frame.place());
        // A harness tells the releases of its framework apart by what links.
        let is_of_jdk =
            |class: &Class| class.origin == Origin::Jdk && !class.name.starts_with("bogorvm/runtime/tests/");
        let in_library = place.is_none_or(|place| is_of_jdk(place.class()) && place.code.method.is_from_class_path());
        match error {
            LinkError::Input(error) => Trap::halt(Halt::Input(*error)),
            LinkError::Unresolved(loader, name) => self.ask_loader("resolve", loader, &name),
            LinkError::Unconstrained(loader, class) => match self.mirror(class) {
                Ok(mirror) => self.call_stub("Loaders", "constrain", Resume::Again, &[loader.0.into(), mirror.word()]),
                Err(trap) => trap,
            },
            // Libraries probe for optional classes this way. If nothing deals with it, the class path is at fault.
            LinkError::MissingClass(class) if self.expects_missing_classes() => {
                let words = format!("class {} is meant to be missing from the class path", dotted(&class));
                self.findings.add(Finding::Assumes(words));
                self.throw_new(NO_CLASS, &class)
            }
            LinkError::MissingClass(class) => {
                let place = self.application_place().or(self.visible_places().next()).or(place);
                Trap::halt(missing_class(&class, place))
            }
            LinkError::Mismatch(exception, message)
                if in_library && !exception.contains("NoSuch") && self.has_booted =>
            {
                self.throw_new(exception, &message)
            }
            LinkError::Mismatch(_, message) if in_library => {
                self.unsupported(format!("this JDK does not fit the checker's models: {message}"))
            }
            // The driver was compiled against the real class, and is not at fault.
            LinkError::Mismatch(_, member) if member.starts_with("gov.nasa.jpf.vm.Verify.") => {
                self.unsupported(format!("{member} of Java PathFinder has no model"))
            }
            LinkError::Mismatch(exception, message) => self.throw_new(exception, &message),
        }
    }

    fn expects_missing_classes(&self) -> bool {
        let frames = self.stack.frames.iter().filter(|frame| !frame.code.method.class.hidden);
        let mut catches = frames.flat_map(|frame| frame.code.catches_at(frame.pc));
        catches
            .any(|catch| [NO_CLASS, "java/lang/LinkageError", "java/lang/Error", THROWABLE].contains(&catch.class.name))
    }

    /// The error for an uncaught exception that comes down to a class that the class path lacks.
    pub(super) fn blame_class_path(&self, exception: Ref) -> Option<Halt> {
        let cause = |&outer: &Ref| {
            let class = self.state.heap.class(outer);
            let wraps = class.extends("java/lang/reflect/InvocationTargetException");
            let cause =
                if wraps { self.peek(outer, class, "target") } else { self.peek(outer, self.known.throwable, "cause") };
            Some(Ref::of(cause)).filter(|&cause| !cause.is_null() && cause != outer)
        };
        let root = std::iter::successors(Some(exception), cause).take(MAX_CAUSES).last()?;
        let name = self.exception_message(root).filter(|_| self.state.heap.class(root).name == NO_CLASS)?;
        let stack = self.recorded_stack(root);
        let place = stack.iter().find(|place| place.class().is_own()).or(stack.first()).copied();
        let is_missing = !name.contains(' ') && matches!(self.linker.class(&name), Err(LinkError::MissingClass(_)));
        is_missing.then(|| missing_class(&name, place))
    }

    /// Unwinds to the nearest handler.
    pub fn throw(&mut self, exception: Ref) -> Trap {
        let class = self.state.heap.class(exception);
        if !class.is_subtype_of(self.known.throwable) {
            return self.malformed("it throws an object that is not a Throwable");
        }
        self.record_throw(exception);
        self.tell_watcher(|watcher, vm| watcher.throws(vm, exception));
        for depth in (0..self.stack.frames.len()).rev() {
            let frame = self.stack.frames[depth];
            let user = frame.code.method.class;
            if let Some(catch) = frame.code.catches_at(frame.pc).find(|it| self.catches(user, it.class.name, class)) {
                self.stack.frames.truncate(depth + 1);
                self.stack.top_mut().pc = catch.target;
                self.stack.slots[frame.base as usize + usize::from(frame.code.thrown)] = exception.word();
                // A handler may cover itself, which makes a loop without a jump.
                return if self.budget.spend() {
                    self.safepoint(true).err().unwrap_or(Trap::Continue)
                } else {
                    Trap::Continue
                };
            }
        }
        let place = self.visible_places().next().map(|place| place.code.method.to_string()).unwrap_or_default();
        let cause = format!("{} in {place}", self.describe_exception(exception));
        Trap::halt(Halt::Input(Error::Boot { cause }))
    }

    /// The running thread's frames as a Java stack trace shows them, from the top.
    pub fn visible_places(&self) -> impl Iterator<Item = Place> {
        self.stack.frames.iter().rev().map(|frame| frame.place()).filter(|place| !place.class().hidden)
    }

    /// The innermost operation of the running thread that is in the application's own code.
    pub fn application_place(&self) -> Option<Place> {
        // A proxy has no source, so its work belongs to the line that called it.
        let is_proxy = |class: &'static Class| class.parent.is_some_and(|it| it.name == "java/lang/reflect/Proxy");
        let own = |place: &Place| place.class().is_own() && !is_proxy(place.class());
        // A method reference has a hidden frame and no other.
        self.visible_places().find(own).or_else(|| self.stack.frames.iter().rev().map(|frame| frame.place()).find(own))
    }

    /// The stack that a `Throwable`, or its `backtrace`, recorded.
    pub fn recorded_stack(&self, holder: Ref) -> Vec<Place> {
        let backtrace = if self.element_type(holder) == Type::Long {
            holder
        } else {
            Ref::of(self.peek(holder, self.known.throwable, "backtrace"))
        };
        let words = if backtrace.is_null() { Vec::new() } else { self.elements(backtrace) };
        // Through `Unsafe`, a program can get at the array.
        let place = |frame: &[u64]| {
            let code = self.linker.code(frame[0]).filter(|code| frame[1] < code.ops.len() as u64)?;
            Some(Place { code, pc: frame[1] as u32 })
        };
        words.chunks_exact(2).filter_map(place).collect()
    }

    /// Its class and message, without running any of its code.
    fn describe_exception(&self, exception: Ref) -> String {
        let class = self.state.heap.class(exception).java_name();
        self.exception_message(exception).map_or_else(|| class.clone(), |message| format!("{class}: {message}"))
    }

    pub fn exception_message(&self, exception: Ref) -> Option<String> {
        let message = Ref::of(self.peek(exception, self.known.throwable, "detailMessage"));
        (!message.is_null()).then(|| self.rust_string(message))
    }
}
