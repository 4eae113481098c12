//! Which methods of the JDK are taken as one step, and how each fits the step rule.
//!
//! Every other public method of a listed collection, or of its views and iterators, is an *observer*: it runs operation by
//! operation, and is checked not to overlap an atomic call. So leaving a public method out is safe. The few others that
//! code outside the class reaches, such as serialization, have to be listed.

use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::program::code::Contract;
use bogorvm_frontend::program::{Method, Origin};

/// Classes whose objects are treated alike.
#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    /// An atomic number, a lock or a latch, which has no atomic calls.
    Other,
    Map,
    List,
    Queue,
    Adder,
    Executor,
    /// `FutureTask`.
    Task,
    /// `CompletableFuture`.
    Stage,
    Barrier,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// These commute with other threads' steps until they are seen to conflict. Three of them use only their key.
    Reads,
    Writes,
    ReadsKey,
    WritesKey,
    /// It calls the program's function while it holds the key's lock.
    Computes,
    Adds,
    /// A hash map counts its entries apart from linking them, so these two use an address of their own.
    ReadsCount,
    AddsToCount,
    /// It can wake another thread or block, so it always commits.
    Commits,
    /// It commits, and can tell when a release on its object has not happened yet.
    Probes,
    /// It does not begin until it would not block.
    Waits(Need),

    /// A worker starts.
    Begins,
    /// A worker asks for its next task.
    Fetches,
    /// A worker leaves its pool.
    Leaves,
    /// `shutdownNow`.
    Stops,
    /// A pool turns a task down.
    Rejects,
    /// `isShutdown`.
    AsksIfStopped,
    /// A pool drops queued tasks, which is a section of its own if the program can see the shutdown or cancellation before.
    Clears,
    /// A pool adds a worker, which is a section of its own if that is only because it has found too few.
    Hires,
    /// A future's task begins.
    Runs,
    RunsScheduled,
    /// A future gets its result, which commutes to the left unless something probes it.
    Releases,

    /// The section of a stage begins at its first access of an object that another thread can reach.
    Opens,
    /// It runs access by access if the stage has other dependents, since the caller could then come to run those.
    Pushes,
    /// A dependent has been taken off a stage. The section ends with this call.
    Fires,
    /// The dependents of a completed stage are run.
    Drains,

    /// These last two are not atomic.
    Observes {
        writes: bool,
        sees_order: bool,
    },
    /// It reads the count of a latch or a semaphore.
    Counts,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Element,
    Room,
    Result,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub family: Family,
    pub kind: Kind,
}

const FAMILIES: [Family; 9] = {
    use Family::*;
    [Other, Map, List, Queue, Adder, Executor, Task, Stage, Barrier]
};

const KINDS: [Kind; 33] = {
    use Kind::*;
    [
        Reads,
        Writes,
        ReadsKey,
        WritesKey,
        Computes,
        Adds,
        ReadsCount,
        AddsToCount,
        AsksIfStopped,
        Clears,
        Hires,
        Commits,
        Probes,
        Waits(Need::Element),
        Waits(Need::Room),
        Waits(Need::Result),
        Begins,
        Fetches,
        Leaves,
        Stops,
        Rejects,
        Runs,
        RunsScheduled,
        Releases,
        Opens,
        Pushes,
        Fires,
        Drains,
        Observes { writes: false, sees_order: false },
        Observes { writes: false, sees_order: true },
        Observes { writes: true, sees_order: false },
        Observes { writes: true, sees_order: true },
        Counts,
    ]
};

impl Entry {
    #[inline]
    pub fn of(contract: Contract) -> Entry {
        let index = usize::from(contract.0 - Contract::FIRST_IN_TABLE);
        Entry { family: FAMILIES[index / KINDS.len()], kind: KINDS[index % KINDS.len()] }
    }

    fn contract(self) -> Contract {
        let kind = KINDS.iter().position(|&it| it == self.kind).expect("every kind is listed");
        Contract(Contract::FIRST_IN_TABLE + (self.family as usize * KINDS.len() + kind) as u16)
    }

    #[inline]
    pub fn is_atomic(self) -> bool {
        !matches!(self.kind, Kind::Observes { .. } | Kind::Counts)
    }
}

const PACKAGE: &str = "java/util/concurrent/";

pub fn contract_of(method: &Method) -> Contract {
    // A stub's way to the JDK's own version has the contract of that.
    let (class, name) = (method.class, method.def.name.trim_end_matches("$original"));
    if class.origin != Origin::Jdk || name == "<clinit>" {
        return Contract::CALLBACK;
    }
    let Some(short) = class.name.strip_prefix(PACKAGE) else {
        let is_value =
            ["String", "Integer", "Long", "Object"].iter().any(|it| class.name.strip_prefix("java/lang/") == Some(it));
        let is_function = class.name.contains("$$") || is_callback_name(name) && !is_value;
        return if is_function { Contract::CALLBACK } else { Contract::NONE };
    };
    let is_instance = !method.def.has(flag::STATIC) && name != "<init>";
    match is_instance.then(|| entry(short, name, method)).flatten() {
        Some(entry) => entry.contract(),
        None if short.starts_with("atomic/Atomic") && ADDITIONS.contains(&name) => Contract::ADDS,
        None if short.starts_with("ScheduledThreadPoolExecutor") => Contract::NONE,
        None if is_callback_name(name) || short.contains("$$") => Contract::CALLBACK,
        None => Contract::NONE,
    }
}

const ADDITIONS: [&str; 6] =
    ["incrementAndGet", "decrementAndGet", "addAndGet", "getAndIncrement", "getAndDecrement", "getAndAdd"];

/// The methods by which a library calls what it was handed.
fn is_callback_name(name: &str) -> bool {
    let names =
        ["run", "call", "exec", "done", "accept", "test", "hashCode", "equals", "compareTo", "compare", "toString"];
    names.contains(&name) || name.starts_with("apply")
}

fn entry(class: &str, name: &str, method: &Method) -> Option<Entry> {
    let (outer, inner) = class.split_once('$').unwrap_or((class, ""));
    let (is_public, descriptor) = (method.def.has(flag::PUBLIC), method.def.descriptor);
    let (family, kind) = match (outer, inner) {
        ("ConcurrentHashMap", "" | "KeySetView") => (Family::Map, hash_map(inner, name)),
        // The bulk operations on entries hand out the map's own nodes.
        ("ConcurrentHashMap", "Node") if is_public && name != "getKey" => {
            (Family::Map, Some(Kind::Observes { writes: false, sees_order: false }))
        }
        ("ConcurrentSkipListMap", "") => (Family::Map, sorted_map(name)),
        ("ConcurrentHashMap" | "ConcurrentSkipListMap", _) => (Family::Map, None),
        ("CopyOnWriteArrayList", _) => (Family::List, list(name, descriptor).filter(|_| inner.is_empty())),
        ("ConcurrentLinkedQueue", _) => (Family::Queue, linked_queue(name).filter(|_| inner.is_empty())),
        ("ArrayBlockingQueue" | "LinkedBlockingQueue" | "LinkedBlockingDeque" | "PriorityBlockingQueue", _) => {
            (Family::Queue, blocking_queue(outer, name, descriptor).filter(|_| inner.is_empty()))
        }
        ("SynchronousQueue" | "LinkedTransferQueue" | "DelayQueue", _)
        | ("ScheduledThreadPoolExecutor", "DelayedWorkQueue" | "DelayedWorkQueue$Itr") => {
            let is_queue = inner.is_empty() || inner == "DelayedWorkQueue";
            let is_call = is_queue && matches!(name, "add" | "offer" | "put" | "poll" | "take");
            let waits = outer == "DelayQueue" && (name == "take" || name == "poll" && descriptor.contains("TimeUnit"));
            (Family::Queue, is_call.then_some(if waits { Kind::Waits(Need::Element) } else { Kind::Commits }))
        }
        ("atomic/LongAdder", "") => match name {
            "increment" | "decrement" => return None,
            _ => (Family::Adder, (name == "add").then_some(Kind::Adds)),
        },
        ("ThreadPoolExecutor" | "ScheduledThreadPoolExecutor", "") => {
            return executor(outer, name, is_public).map(|kind| Entry { family: Family::Executor, kind });
        }
        ("FutureTask", "") | ("ScheduledThreadPoolExecutor", "ScheduledFutureTask") => {
            return task(inner, name, is_public).map(|kind| Entry { family: Family::Task, kind });
        }
        ("CompletableFuture", _) => {
            return stage(inner, name, is_public).map(|kind| Entry { family: Family::Stage, kind });
        }
        ("CyclicBarrier", "") => return is_public.then_some(Entry { family: Family::Barrier, kind: Kind::Commits }),
        ("CountDownLatch" | "Semaphore", "") => {
            let counts = matches!(name, "getCount" | "availablePermits" | "reducePermits" | "toString");
            return counts.then_some(Entry { family: Family::Other, kind: Kind::Counts });
        }
        _ => return None,
    };
    Some(Entry { family, kind: kind.or_else(|| observer(inner, name).filter(|_| is_public || name == "writeObject"))? })
}

fn observer(inner: &str, name: &str) -> Option<Kind> {
    // These have no state of their collection's, or only a snapshot of it.
    let is_detached = ["Node", "TreeNode", "TreeBin", "MapEntry", "Index", "COWIterator", "Segment"].contains(&inner)
        || inner.ends_with("Node")
        || inner.starts_with("Transfer");
    let asks_its_map = inner == "CollectionView" && matches!(name, "size" | "isEmpty");
    if is_detached
        || asks_its_map
        || matches!(name, "keySet" | "values" | "entrySet" | "getMap" | "getMappedValue" | "comparator")
    {
        return None;
    }
    let starts = |prefixes: &[&str]| prefixes.iter().any(|it| name.starts_with(it));
    let counts = starts(&["size", "isEmpty", "mappingCount", "contains", "sum", "hashCode"]) && name != "sumThenReset"
        || name.ends_with("Value") && !name.starts_with("set") && !name.starts_with("forEach");
    let walks = starts(&[
        "iterator",
        "has",
        "next",
        "to",
        "equals",
        "forEach",
        "spliterator",
        "try",
        "estimate",
        "char",
        "write",
    ]);
    let walks = walks && name != "tryTransfer";
    Some(Kind::Observes { writes: !counts && !walks, sees_order: !counts && !matches!(name, "clear" | "putAll") })
}

fn hash_map(inner: &str, name: &str) -> Option<Kind> {
    Some(match (inner, name) {
        ("", "get" | "getOrDefault" | "containsKey") | ("KeySetView", "contains") => Kind::ReadsKey,
        ("", "put" | "putIfAbsent" | "remove" | "replace") | ("KeySetView", "add" | "remove") => Kind::WritesKey,
        ("", "size" | "isEmpty" | "mappingCount") => Kind::ReadsCount,
        ("", "addCount") => Kind::AddsToCount,
        ("", "compute" | "computeIfAbsent" | "computeIfPresent" | "merge") => Kind::Computes,
        _ => return None,
    })
}

fn sorted_map(name: &str) -> Option<Kind> {
    Some(match name {
        "get" | "getOrDefault" | "containsKey" => Kind::Reads,
        "put" | "putIfAbsent" | "remove" | "replace" => Kind::Writes,
        _ => return None,
    })
}

fn list(name: &str, descriptor: &str) -> Option<Kind> {
    Some(match name {
        // It writes to the caller's array.
        "toArray" if !descriptor.starts_with("()") => return None,
        "get" | "size" | "isEmpty" | "contains" | "indexOf" | "iterator" | "listIterator" | "toArray" | "forEach"
        | "spliterator" | "toString" | "getArray" => Kind::Reads,
        "add" | "addIfAbsent" | "set" | "remove" | "clear" => Kind::Writes,
        _ => return None,
    })
}

fn linked_queue(name: &str) -> Option<Kind> {
    Some(match name {
        "peek" | "isEmpty" => Kind::Reads,
        "add" | "offer" | "poll" => Kind::Writes,
        _ => return None,
    })
}

fn blocking_queue(class: &str, name: &str, descriptor: &str) -> Option<Kind> {
    let is_timed = descriptor.contains("TimeUnit");
    Some(match name.trim_end_matches("First").trim_end_matches("Last") {
        "size" | "peek" | "remainingCapacity" => Kind::Reads,
        "take" => Kind::Waits(Need::Element),
        "poll" if is_timed => Kind::Waits(Need::Element),
        "put" | "offer" if class == "PriorityBlockingQueue" => Kind::Commits,
        "put" => Kind::Waits(Need::Room),
        "offer" if is_timed => Kind::Waits(Need::Room),
        "add" | "offer" | "poll" => Kind::Commits,
        _ => return None,
    })
}

fn executor(class: &str, name: &str, is_public: bool) -> Option<Kind> {
    let is_scheduled = class != "ThreadPoolExecutor";
    Some(match name {
        // These only pass the call on, or read a constant.
        "execute" | "submit" | "shutdown" | "shutdownNow" if is_scheduled => return None,
        "getQueue" => return None,
        "execute" | "shutdown" | "awaitTermination" | "getCorePoolSize" | "getMaximumPoolSize" => Kind::Commits,
        _ if ["schedule", "prestart", "allow"].iter().any(|it| name.starts_with(it)) => Kind::Commits,
        _ if ["Policy", "KeepAliveTime", "ThreadFactory", "Handler"].iter().any(|it| name.ends_with(it)) => {
            Kind::Commits
        }
        "isShutdown" => Kind::AsksIfStopped,
        "drainQueue" | "remove" => Kind::Clears,
        "onShutdown" | "delayedExecute" if is_scheduled => Kind::Clears,
        "addWorker" => Kind::Hires,
        "isTerminated" => Kind::Probes,
        "shutdownNow" => Kind::Stops,
        "runWorker" => Kind::Begins,
        "getTask" => Kind::Fetches,
        "processWorkerExit" => Kind::Leaves,
        "reject" => Kind::Rejects,
        _ if is_public => Kind::Observes { writes: true, sees_order: true },
        _ => return None,
    })
}

fn task(inner: &str, name: &str, is_public: bool) -> Option<Kind> {
    Some(match (inner, name) {
        ("", "run" | "runAndReset") => Kind::Runs,
        ("", "set" | "setException") => Kind::Releases,
        ("", "get") => Kind::Waits(Need::Result),
        ("", _) if is_public => Kind::Probes,
        ("", _) => return None,
        (_, "run") => Kind::RunsScheduled,
        (_, "getDelay" | "compareTo") => Kind::Commits,
        (_, "cancel") => Kind::Probes,
        _ => return None,
    })
}

fn stage(inner: &str, name: &str, is_public: bool) -> Option<Kind> {
    Some(match (inner, name) {
        ("", "internalComplete" | "completeNull" | "completeValue" | "completeThrowable" | "completeRelay") => {
            Kind::Opens
        }
        ("", "unipush" | "bipush" | "orpush") => Kind::Pushes,
        ("", "postComplete") => Kind::Drains,
        ("", _) if is_public => Kind::Opens,
        ("AsyncSupply" | "AsyncRun" | "Completion", "run" | "exec") => Kind::Opens,
        (_, "tryFire") => Kind::Fires,
        _ => return None,
    })
}
