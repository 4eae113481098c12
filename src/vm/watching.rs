//! Looking at a run one operation at a time, without changing what it does.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::interpret::Fast;
use super::{Console, Outcome, Phase, Trap, Vm};
use crate::program::Method;
use crate::program::code::Op;
use crate::state::{Ref, Resume, Status, ThreadId, Timer};

/// For one evaluation, which a user is waiting for.
const MAX_EVALUATED_OPERATIONS: usize = 20_000_000;

/// It gets the VM with every thread's stack in the state, and may change nothing but the handles.
pub trait Watcher: Send {
    /// The current thread is about to run an operation. One that has had to wait is seen again.
    fn before(&mut self, vm: &mut Vm);
    /// The stack is still that of the throw.
    fn throws(&mut self, vm: &mut Vm, exception: Ref);
}

pub type SharedWatcher = Arc<Mutex<dyn Watcher>>;

/// Numbers for objects, from 1, which stay the same when the collector moves them. They keep their objects alive.
#[derive(Clone, Default)]
pub struct Handles {
    objects: Vec<Ref>,
    /// Empty after objects have moved.
    numbers: FxHashMap<Ref, u32>,
}

impl Handles {
    /// 0 for null.
    pub fn of(&mut self, object: Ref) -> u32 {
        if object.is_null() {
            return 0;
        } else if self.numbers.is_empty() {
            self.numbers.extend(self.objects.iter().copied().zip(1..));
        }
        *self.numbers.entry(object).or_insert_with(|| {
            self.objects.push(object);
            self.objects.len() as u32
        })
    }

    pub fn object(&self, handle: u32) -> Option<Ref> {
        self.objects.get((handle as usize).checked_sub(1)?).copied().filter(|object| !object.is_null())
    }

    /// After an undo has dropped the objects from this address up.
    pub fn forget_from(&mut self, top: u32) {
        self.references().filter(|object| object.0 >= top).for_each(|object| *object = Ref::NULL);
    }

    pub(super) fn references(&mut self) -> impl Iterator<Item = &mut Ref> {
        self.numbers.clear();
        self.objects.iter_mut()
    }
}

impl Vm {
    pub(super) fn interpret_watched(&mut self) -> Trap {
        loop {
            self.tell_watcher(|watcher, vm| watcher.before(vm));
            if let Err(trap @ (Trap::Pause | Trap::Halt)) = self.run_operations::<true>() {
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

    /// A copy in which to run code that the schedule does not have. No object in it ever moves.
    pub fn sandbox(&self) -> Vm {
        let mut copy = Vm { watcher: None, recorder: None, phase: Phase::Run, fast: Fast::Everything, ..self.clone() };
        copy.settings.console = Console::Discarded;
        copy.budget.never_collect();
        copy
    }

    /// In a sandbox: runs a static method on top of a thread's stack, and gives its result or what it throws. None if
    /// it has to wait, takes too long or cannot be run; the sandbox is of no more use then.
    pub fn evaluate(&mut self, thread: ThreadId, method: &'static Method, locals: &[u64]) -> Option<Result<u64, Ref>> {
        *self.stack = self.state.threads.stack(thread).clone();
        (self.current, self.state.threads.change(thread).timer) = (thread, Timer::None);
        self.state.threads.change(thread).status = Status::Runnable;
        self.refuel();
        let depth = self.stack.frames.len();
        let mut outcome: Outcome = Err(self.call(method, Resume::Again, locals));
        for _ in 0..MAX_EVALUATED_OPERATIONS {
            match outcome {
                Err(Trap::Pause) if self.thread().status == Status::Runnable && !self.state.world.exited => {
                    self.refuel()
                }
                Err(Trap::Pause | Trap::Halt) => return None,
                Ok(()) | Err(Trap::Continue) => {}
            }
            let (top, above) = (*self.stack.top(), self.stack.frames.len().saturating_sub(depth));
            match (above, top.code.ops[top.pc as usize]) {
                (0, _) => return Some(Err(Ref::of(self.register(top.code.thrown)))),
                (1, Op::Return { from } | Op::ReturnRef { from }) => return Some(Ok(self.register(from))),
                (1, Op::ReturnVoid) => return Some(Ok(0)),
                _ => outcome = self.run_operations::<true>(),
            }
        }
        None
    }
}
