//! The threads of a state. Their old values are kept on a trail, for backtracking.

use std::ops::Index;

use serde::{Deserialize, Serialize};

use super::{Ref, Stack};

/// A slot of [`Threads`]. Which slot a thread has depends on the schedule, so encodings never contain one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ThreadId(pub u16);

impl ThreadId {
    /// The owner of a lock whose thread ended without releasing it.
    pub const GONE: ThreadId = ThreadId(u16::MAX - 1);

    /// The last bit stands for all later slots too.
    #[inline]
    pub(super) fn bit(self) -> u64 {
        1 << self.0.min(63)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Thread {
    /// Its `java.lang.Thread`.
    pub object: Ref,
    /// Its Java id, by which encodings order the threads.
    pub number: u32,
    pub status: Status,
    /// What the status is about: a monitor, a thread, or the statics of a class. Always a shared object.
    pub on: Ref,
    pub timer: Timer,
    /// When its timer runs out, by the ledger. No encoding has this.
    pub due: i64,
    pub wait: Wait,
    /// How many of the JDK's own timed waits have run out in this thread, modulo four.
    pub laps: u8,
    pub stopwatch: Stopwatch,
    /// How many atomic blocks it is inside.
    pub atomic: u8,
    pub daemon: bool,
    /// `LockSupport`'s permit.
    pub permit: bool,
    /// A contended lock might have used the permit up, or left one.
    pub doubts_permit: bool,
    /// Stands for an object on which its last operation could still be under way; zero if there is none.
    pub mark: u32,
    /// Zero unless it is one of a group of threads that the program cannot tell apart.
    pub group: u32,
}

impl Thread {
    /// The group of the anonymous workers of all pools.
    pub const WORKERS: u32 = 0x20;
}

/// A thread that is not runnable is at the operation that blocked it, and will run that operation again.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Status {
    #[default]
    Ended,
    Runnable,
    /// Wants a monitor.
    Entering,
    /// In a monitor's wait set.
    Waiting,
    /// Was notified, and wants the monitor back.
    Notified,
    /// Left the wait set for another reason, and wants the monitor back.
    Leaving,
    /// Wants a modelled lock, permits or an open latch.
    Acquiring,
    /// Waits on a modelled condition.
    Awaiting,
    Joining,
    Sleeping,
    Parked,
    /// Waits for another thread to initialise a class.
    Initialising,
    /// Its timeout fired, or it woke for no reason. Also a virtual thread that is new or has yielded, and needs a carrier.
    Woken,
}

/// The details of a wait for a modelled synchroniser.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    pub demand: Demand,
    /// Its place in a first-in first-out queue, from 1; 0 where the order is free.
    pub place: u16,
    pub interruptible: bool,
    /// It has tried in vain, and is about to join the queue.
    pub refused: bool,
    /// How its wait on a condition ended, until it has the lock back.
    pub awoken: Option<Awoken>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Demand {
    #[default]
    Lock,
    WriteLock,
    ReadLock,
    Permits(i32),
    OpenLatch,
    /// To begin an atomic call that would block.
    Call(Guard),
}

/// A call would block while a field holds this number.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Guard {
    /// The offset of a reference to the object that has the field, or zero if the receiver has it.
    pub via: u8,
    pub offset: u8,
    pub blocks_at: i32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Awoken {
    /// With this many nanoseconds of its timeout left, if that is known.
    Signalled(Option<i64>),
    TimedOut,
    Interrupted,
}

/// The nanoseconds left until a timeout.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Timer {
    #[default]
    None,
    /// Zero also if lengths do not matter.
    Left(i64),
}

/// The nanoseconds that a thread has spent in one of the JDK's timed waits, which blocks again if it is woken early.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Stopwatch {
    pub elapsed: i64,
    /// It runs on while the woken thread waits for a lock, but not past its deadline, so that states stay finite.
    pub left: i64,
}

#[derive(Clone, Copy)]
pub struct Mark {
    count: usize,
    threads: usize,
    stacks: usize,
}

#[derive(Clone, Default)]
// Stacks move between the table, the trail and the interpreter at every step, so each is one pointer.
#[allow(clippy::vec_box)]
pub struct Threads {
    threads: Vec<Thread>,
    pub(super) stacks: Vec<Box<Stack>>,
    /// Nothing is kept until the first mark.
    trailing: bool,
    old_threads: Vec<(ThreadId, Thread)>,
    old_stacks: Vec<(ThreadId, Box<Stack>)>,
    spare_stacks: Vec<Box<Stack>>,
    /// The slots whose thread or stack may have changed since the last encoding, as a union of [`ThreadId::bit`].
    pub(super) changed: u64,
}

impl Index<ThreadId> for Threads {
    type Output = Thread;

    #[inline]
    fn index(&self, id: ThreadId) -> &Thread {
        &self.threads[usize::from(id.0)]
    }
}

impl Threads {
    #[inline]
    pub fn live(&self) -> impl Iterator<Item = (ThreadId, &Thread)> {
        (0..).map(ThreadId).zip(&self.threads).filter(|(_, thread)| thread.status != Status::Ended)
    }

    /// How many slots there are. Those of ended threads count.
    pub fn slots(&self) -> usize {
        self.threads.len()
    }

    /// The live thread that a `java.lang.Thread` stands for.
    pub fn find(&self, object: Ref) -> Option<ThreadId> {
        self.live().find(|(_, thread)| thread.object == object).map(|(id, _)| id)
    }

    #[inline]
    pub fn change(&mut self, id: ThreadId) -> &mut Thread {
        self.changed |= id.bit();
        let thread = &mut self.threads[usize::from(id.0)];
        if self.trailing {
            self.old_threads.push((id, *thread));
        }
        thread
    }

    /// A number that is equal for threads whose stacks look the same. Call it after an encoding.
    #[inline]
    pub fn look(&self, id: ThreadId) -> u32 {
        self.stack(id).digest.map_or(0, |digest| digest as u32)
    }

    pub fn stack(&self, id: ThreadId) -> &Stack {
        &self.stacks[usize::from(id.0)]
    }

    /// For an encoding, which sets the stack's digest.
    #[inline]
    pub(super) fn with_stack(&mut self, id: ThreadId) -> (&Thread, &mut Stack) {
        (&self.threads[usize::from(id.0)], &mut self.stacks[usize::from(id.0)])
    }

    /// The thread's stack, ready to be changed.
    #[inline]
    pub fn change_stack(&mut self, id: ThreadId) -> &mut Box<Stack> {
        self.changed |= id.bit();
        let stack = &mut self.stacks[usize::from(id.0)];
        if self.trailing {
            let mut copy = self.spare_stacks.pop().unwrap_or_default();
            copy.copy_from(stack);
            self.old_stacks.push((id, std::mem::replace(stack, copy)));
        }
        stack.digest = None;
        stack
    }

    /// Trades the interpreter's stack for the one in the table, which `change_stack` has prepared in this step.
    #[inline]
    pub fn swap_stack(&mut self, id: ThreadId, stack: &mut Box<Stack>) {
        self.changed |= id.bit();
        std::mem::swap(&mut self.stacks[usize::from(id.0)], stack);
        stack.digest = None;
    }

    /// Adds a thread with an empty stack, in the first free slot.
    pub fn add(&mut self, thread: Thread) -> ThreadId {
        let free = self.threads.iter().position(|each| each.status == Status::Ended).unwrap_or_else(|| {
            self.threads.push(Thread::default());
            self.stacks.push(self.spare_stacks.pop().unwrap_or_default());
            self.stacks[self.threads.len() - 1].frames.clear();
            self.threads.len() - 1
        });
        let id = ThreadId(free as u16);
        *self.change(id) = thread;
        let stack = self.change_stack(id);
        stack.frames.clear();
        stack.held.clear();
        id
    }

    /// For the collector, whose changes mean nothing to the program.
    pub(super) fn references(&mut self) -> impl Iterator<Item = &mut Ref> {
        self.changed = u64::MAX;
        self.threads.iter_mut().flat_map(|thread| [&mut thread.object, &mut thread.on])
    }

    pub(super) fn forget_digests(&mut self) {
        self.changed = u64::MAX;
        self.stacks.iter_mut().for_each(|stack| stack.digest = None);
    }

    pub(super) fn mark(&mut self) -> Mark {
        self.trailing = true;
        Mark { count: self.threads.len(), threads: self.old_threads.len(), stacks: self.old_stacks.len() }
    }

    #[inline]
    pub(super) fn undo(&mut self, mark: Mark) {
        for &(id, thread) in self.old_threads[mark.threads..].iter().rev() {
            self.changed |= id.bit();
            self.threads[usize::from(id.0)] = thread;
        }
        self.old_threads.truncate(mark.threads);
        while self.old_stacks.len() > mark.stacks
            && let Some((id, stack)) = self.old_stacks.pop()
        {
            self.changed |= id.bit();
            self.spare_stacks.push(std::mem::replace(&mut self.stacks[usize::from(id.0)], stack));
        }
        if self.threads.len() > mark.count {
            self.changed = u64::MAX;
            self.threads.truncate(mark.count);
            self.spare_stacks.extend(self.stacks.drain(mark.count..));
        }
    }
}
