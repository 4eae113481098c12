//! The facts that a saved schedule carries, since they decide where its steps end.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// Something that the program does, and that the checker would otherwise assume it never does.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Feature {
    /// Can tell whether another thread has started or ended.
    Liveness,
    /// Can tell that another thread is blocked.
    ThreadState,
    /// Locks a `Thread` object, which `join` and a thread's end also lock.
    ThreadMonitor,
    /// Locks `System.out` or `System.err`, which printing also locks.
    ConsoleMonitor,
    /// Makes threads in a thread other than main.
    NestedThreads,
    /// Can tell that a modelled lock is held without waiting for it.
    ProbesLocks,
    /// Asks a semaphore for several permits at once, so the order of its queue matters.
    ManyPermits,
    /// Parks a thread itself, or reads another's interrupt flag. A real lock uses both up while the thread waits.
    Parks,
    /// Asks for the time, number, thread or caller of a log record.
    LogStamps,
    /// Waits with a timeout that fires only when nothing else can run, so the lengths of sleeps add up to something.
    LongTimers,
    ReadsClock,
    /// Lets time pass while some thread can run.
    MovesClock,
    /// May have to wait inside an atomic block, which shows whether another thread is between two of its operations.
    WaitsInAtomicBlock,
    /// Collects garbage beside other threads, which can then tell when their references clear.
    Collects,
    /// Can tell the stages of a thread's end apart, by listing threads, using a group's monitor, or asking another thread
    /// for its group or handler.
    ThreadExit,
    /// A daemon can tell that a thread which is none has ended, or starts such a thread.
    DaemonsSeeExit,
    VirtualThreads,
    /// Can pin all the carriers while another virtual thread needs one.
    Carriers,
    /// How long threads have stalled matters, so states keep that, and timers run during a stall.
    CountsStalls,
    /// Reads another thread's interrupt flag, which the JDK's locks clear while they wait.
    SeesInterrupts,
    /// Parks with a permit that a contended lock could have used up.
    SharesPermits,
    /// Calls a method of a concurrent collection that is not atomic.
    Observers,
    /// A saved schedule is followed by the names of its operations, at which steps therefore end.
    NamedBoundaries,
    /// Asks when a file was changed, so every change reads the clock.
    FileTimes,
    /// Checks that a class of the JDK is linearizable, so no call is trusted to be atomic but that of an adder, with which
    /// some of them count.
    TestsJdkClass,
    TestsAdder,
    /// Checks that a class has this kind of progress.
    ObstructionFreedom,
    LockFreedom,
}

/// What has been learned, by names that mean the same in every process.
#[derive(Debug, Serialize, Deserialize)]
pub struct NamedFacts {
    pub written: BTreeSet<(String, String)>,
    pub modelled: BTreeSet<(String, String)>,
    #[serde(default)]
    pub concerned: BTreeSet<(String, String)>,
    pub conflicting: BTreeSet<u64>,
    pub features: Vec<Feature>,
    pub preinitialised: Vec<String>,
}
