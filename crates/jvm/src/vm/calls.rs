//! Calls: everything that pushes a frame outside the inner loop.

use bogorvm_engine::limit::Limit;
use bogorvm_frontend::bir::Dispatch;
use bogorvm_frontend::program::code::{CallSite, Callee, Code, Target};
use bogorvm_frontend::program::{Class, Method};

use super::{Assumption, Env, Halt, Outcome, Trap, Vm};
use crate::state::{Frame, Ref, Resume};

/// A call from this many frames deep throws `StackOverflowError`.
pub const MAX_DEPTH: usize = 16_384;
/// Frames beyond that, in which the error is made.
const RESERVE_DEPTH: usize = 256;
/// The depth is looked at once in this many frames. The smallest stack that a thread can ask for holds little more.
pub const DEPTH_INTERVAL: usize = 256;
/// From this depth on, large frames can fill a JVM's default stack.
const RISKY_DEPTH: usize = 1024;

/// Whether a frame of this class only passes a call on, as those of reflection, method handles and stubs do.
pub fn only_forwards(class: &Class) -> bool {
    !class.is_own()
        && (class.hidden || ["java/lang/reflect/", "java/lang/invoke/"].iter().any(|it| class.name.starts_with(it)))
}

/// The checker's own version of a method. Its result is 0 if it has none.
#[derive(Clone, Copy)]
pub enum Native {
    Query(Query),
    Action(Action),
}

/// A native that other threads cannot notice. It only borrows its [`Env`], and so cannot act.
pub type Query = fn(&mut Env, &Arguments) -> Outcome<u64>;
/// A native that may act once, which uses up its [`Env`].
pub type Action = fn(Env, &Arguments) -> Outcome<u64>;

/// The receiver, if any, then the parameters, one word each.
pub struct Arguments {
    words: [u64; 10],
    pub method: &'static Method,
    pub site: &'static CallSite,
}

impl Arguments {
    pub fn word(&self, index: usize) -> u64 {
        self.words[index]
    }

    pub fn object(&self, index: usize) -> Ref {
        Ref::of(self.words[index])
    }

    pub fn int(&self, index: usize) -> i32 {
        self.words[index] as i32
    }

    pub fn long(&self, index: usize) -> i64 {
        self.words[index] as i64
    }

    pub fn boolean(&self, index: usize) -> bool {
        self.words[index] != 0
    }

    pub fn double(&self, index: usize) -> f64 {
        f64::from_bits(self.words[index])
    }
}

impl Vm {
    pub(super) fn invoke(&mut self, site: &'static CallSite) -> Outcome<u64> {
        let Callee { mut method, by_receiver } = self.link(&site.callee, |scope| {
            let method = scope.method(site.member, site.dispatch)?;
            Ok(Callee { method, by_receiver: site.dispatch == Dispatch::Virtual && !method.is_bound_statically() })
        })?;
        if site.dispatch == Dispatch::Static {
            self.initialise(method.class)?;
        } else {
            let receiver = self.non_null(self.register(site.arguments[0].from))?;
            if by_receiver {
                method = self.select(self.state.heap.class(receiver), method)?;
            }
        }
        let method = self.present_version(method)?;
        if let Target::Native(index) = self.linker.target(method).map_err(|error| self.link_failure(error))? {
            let mut arguments = Arguments { words: [0; 10], method, site };
            for (word, argument) in arguments.words.iter_mut().zip(&site.arguments) {
                *word = self.register(argument.from);
            }
            return match self.native(index as usize, method) {
                Native::Query(query) => query(&mut Env::new(self), &arguments),
                Native::Action(action) => action(Env::new(self), &arguments),
            };
        }
        let code = self.code_of(method)?;
        self.enter_callee(site, code)
    }

    /// Runs the JDK's own code of a method that has a native.
    pub fn call_original(&mut self, arguments: &Arguments) -> Outcome<u64> {
        let code = self.linker.original(arguments.method).map_err(|error| self.link_failure(error))?;
        self.enter_callee(arguments.site, code)
    }

    /// Runs the stub that stands beside a JDK method.
    pub fn call_model_stub(&mut self, arguments: &Arguments) -> Outcome<u64> {
        let code = self.code_of(arguments.method.model_stub().expect("only methods with a model come here"))?;
        self.enter_callee(arguments.site, code)
    }

    fn enter_callee(&mut self, site: &CallSite, code: &'static Code) -> Outcome<u64> {
        if self.stack.frames.len() == MAX_DEPTH || self.stack.frames.len() == MAX_DEPTH + RESERVE_DEPTH {
            self.findings.assumptions.insert(Assumption::StackDepth);
            return Err(self.raise("java/lang/StackOverflowError", None));
        } else if self.stack.frames.len().is_multiple_of(DEPTH_INTERVAL) {
            let may_overflow = self.stack.frames.len() >= RISKY_DEPTH
                || self.peek_thread_field(self.thread().object, "stackSize") != 0;
            self.findings.assumptions.insert_if(may_overflow, Assumption::StackDepth);
        }
        self.check_stack()?;
        let is_watched = code.contract.is_in_table() && self.step.is_optimistic && self.is_searching();
        let is_overdue = is_watched && self.enter_contract(site, code)?;
        let caller = self.stack.top().base as usize;
        self.stack.push(code, Resume::After, &[]);
        let callee = self.stack.top().base as usize;
        for argument in &site.arguments {
            self.stack.slots[callee + usize::from(argument.slot)] =
                self.stack.slots[caller + usize::from(argument.from)];
        }
        if is_overdue {
            let timeout = site.arguments[site.arguments.len() - 2];
            self.stack.slots[callee + usize::from(timeout.slot)] = 0;
        }
        if self.budget.spend() {
            self.safepoint(false)?;
        }
        Err(Trap::Continue)
    }

    #[inline]
    fn native(&mut self, index: usize, method: &Method) -> Native {
        if index >= self.natives.len() {
            self.natives.resize(index + 1, None);
        }
        *self.natives[index]
            .get_or_insert_with(|| (self.settings.find_native)(method).expect("the linker asked the same table"))
    }

    fn select(&mut self, receiver: &'static Class, named: &'static Method) -> Outcome<&'static Method> {
        self.quick.rows.select(receiver, named).map_err(|error| self.link_failure(error))
    }

    pub(super) fn code_of(&mut self, method: &'static Method) -> Outcome<&'static Code> {
        match self.linker.target(method).map_err(|error| self.link_failure(error))? {
            Target::Code(code) => Ok(code),
            Target::Abstract => Err(self.throw_new("java/lang/AbstractMethodError", &method.to_string())),
            Target::Native(_) | Target::Unmodelled => {
                Err(self.unsupported(format!("native method {method} has no model")))
            }
        }
    }

    /// A static method of a class in `bogorvm.runtime`.
    pub fn stub(&mut self, class: &str, name: &str) -> Outcome<&'static Method> {
        let class = self.class(&format!("bogorvm/runtime/{class}"))?;
        Ok(class.methods().iter().find(|method| method.def.name == name).expect("the VM names only stubs that exist"))
    }

    /// Loads a class on the running program's behalf.
    pub fn class(&mut self, name: &str) -> Outcome<&'static Class> {
        self.linker.class(name).map_err(|error| self.link_failure(error))
    }

    /// Calls Java code from the running operation. `arguments` are the callee's first locals.
    pub fn call(&mut self, method: &'static Method, resume: Resume, arguments: &[u64]) -> Trap {
        let code = self.check_stack().and_then(|()| self.present_version(method)).and_then(|it| self.code_of(it));
        code.map(|code| self.stack.push(code, resume, arguments)).err().unwrap_or(Trap::Continue)
    }

    /// The VM's own calls throw no `StackOverflowError`, so they can take a stack past the depths that do.
    fn check_stack(&mut self) -> Outcome {
        if self.stack.frames.len() > MAX_DEPTH + 2 * RESERVE_DEPTH {
            Err(self.unsupported("the stack overflowed inside a class initialiser or reflective call"))
        } else if 8 * self.stack.frames.last().map_or(0, Frame::end) as u64 > self.settings.heap_bytes {
            Err(Trap::halt(Halt::Limit(Limit::Memory)))
        } else {
            Ok(())
        }
    }

    pub fn call_stub(&mut self, class: &str, name: &str, resume: Resume, arguments: &[u64]) -> Trap {
        self.stub(class, name).map_or_else(|trap| trap, |method| self.call(method, resume, arguments))
    }
}
