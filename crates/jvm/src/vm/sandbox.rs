//! Runs code for a debugger in a copy of the VM, so that the schedule stays as it is.

use bogorvm_frontend::program::Method;
use bogorvm_frontend::program::code::Op;

use super::interpret::Fast;
use super::{Console, Location, Mode, Outcome, Phase, Trap, Vm};
use crate::state::{Ref, Resume, Status, ThreadId, Timer};

/// For one evaluation, which a user is waiting for.
const MAX_EVALUATED_OPERATIONS: usize = 20_000_000;

impl Vm {
    /// A copy in which to run code that the schedule does not have. No object in it ever moves.
    pub fn sandbox(&self) -> Vm {
        let mut copy = Vm { watcher: None, recorder: None, phase: Phase::Run, fast: Fast::Everything, ..self.clone() };
        copy.settings.console = Console::Discarded;
        copy.budget.never_collect();
        copy
    }

    /// In a sandbox: fills part of an array, within bounds.
    pub fn set_elements(&mut self, array: Ref, first: u32, words: Vec<u64>) {
        for (index, word) in (first..).zip(words) {
            self.write(Location::elements(&self.state.heap, array, index, 1), Mode::Plain, word);
        }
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
                Err(Trap::Pause | Trap::Halt(_)) => return None,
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
