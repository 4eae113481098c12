//! `Thread`, parking, and the beginning and end of the program.

use bogorvm_base::wording::count;

use super::{NOTHING, UNSAFE, VM, string_argument, void};
use crate::facts::Feature;
use crate::state::{Ref, Status, Thread, Timer};
use crate::vm::{
    Action, Arguments, Assumption, Console, Env, Finding, Halt, Invocation, Life, MAX_INVOCATIONS, Objects, Outcome,
    Query, SPINS_FREELY, ThreadView, Trap,
};

const THREAD: &str = "java/lang/Thread";
const GROUP: &str = "java/lang/ThreadGroup";
const DENSE_IDS: &str = "threads have small ids without gaps, where a JVM's own threads take some";
const NO_JVM_THREADS: &str = "the JVM's own threads, such as its reference handler, are in no list of threads";
const NO_HIDDEN_WAITS: &str = "getState never shows a thread waiting to load a class or to print";
const NANOS_IN_MILLI: i64 = 1_000_000;

pub fn find(class: &str, name: &str, descriptor: &str) -> Option<Query> {
    Some(match (class, name) {
        (THREAD, "currentThread" | "currentCarrierThread") => |vm, _| {
            // These only look at the thread's interrupt flag or its kind, or keep its scoped values alive while it runs.
            let mut callers = vm.calling_methods().map(|it| if it.class.name == THREAD { it.def.name } else { "" });
            let is_harmless = match (callers.next().unwrap_or(""), callers.next()) {
                ("interrupted" | "yield", _) | ("scopedValueBindings", Some("run")) => true,
                (name, _) => name.starts_with("sleep"),
            };
            drop(callers);
            if !is_harmless {
                vm.tell_apart();
            }
            Ok(vm.thread().word())
        },
        (THREAD, "isInterrupted") => |vm, it| {
            if it.object(0) != vm.thread() && vm.is_called_from_class_path() {
                vm.observe_parking()?;
            }
            vm.call_original(it)
        },
        ("java/util/concurrent/ForkJoinPool", "<init>") if descriptor.contains("Predicate") => new_pool,
        // Before Java 19 a thread drops its task when it ends, and then has nothing to run.
        (THREAD, "run") => |vm, it| {
            if vm.known().membership.is_some() {
                vm.observe_exit_of(it.object(0))?;
            }
            vm.call_original(it)
        },
        (THREAD, "getThreadGroup" | "getUncaughtExceptionHandler") => {
            |vm, it| vm.observe_exit_of(it.object(0)).and_then(|()| vm.call_original(it))
        }
        (THREAD, "getId" | "threadId") => |vm, it| {
            assume_for_application(vm, DENSE_IDS);
            Ok(vm.constant(it.object(0), vm.known().thread, "tid"))
        },
        // From Java 19 on it shows the id.
        (THREAD, "toString") => |vm, it| {
            if vm.known().membership.is_none() {
                vm.assume_that(DENSE_IDS);
            }
            vm.call_original(it)
        },
        (THREAD, "getAllStackTraces") => |vm, it| {
            assume_for_application(vm, NO_JVM_THREADS);
            vm.call_original(it)
        },
        (GROUP, "getParent") => |vm, it| {
            let parent_of = |group: u64| vm.constant(Ref::of(group), vm.known().group, "parent");
            let parent = parent_of(it.word(0));
            if parent != 0 && parent_of(parent) == 0 {
                assume_for_application(vm, NO_JVM_THREADS);
            }
            Ok(parent)
        },
        // Where groups do not list their threads, they hold their subgroups weakly.
        (GROUP, "activeGroupCount" | "enumerate") if name != "enumerate" || descriptor.contains(GROUP) => |vm, it| {
            if vm.known().membership.is_none() && vm.is_called_by_application() {
                vm.note_own_reference();
            }
            vm.call_original(it)
        },
        // Where groups list their threads, a daemon group is destroyed when its last one ends.
        (GROUP, "setDaemon") => |vm, it| {
            if vm.known().membership.is_some() {
                vm.observe_thread_exit()?;
            }
            vm.call_original(it)
        },
        (VM, "showsThreadExit") => |vm, _| Ok(u64::from(!vm.is_searching() || vm.expects(Feature::ThreadExit))),
        (VM, "patience") => |vm, _| Ok(vm.settings().patience as u64),
        (VM, "wakesJoinersEarly") => {
            |vm, _| Ok(u64::from(vm.expects(Feature::ThreadMonitor) || vm.settings().spurious_wakeups))
        }
        (VM, "isPinned") => |vm, _| Ok(u64::from(vm.is_pinned())),
        (VM, "usesVirtualThreads") => |vm, _| void(vm.observe(Feature::VirtualThreads)),
        (THREAD, "onSpinWait") => |vm, _| {
            if vm.expects(Feature::VirtualThreads) && vm.class_of(vm.thread()).name.ends_with("$BoundVirtualThread") {
                assume_for_application(vm, SPINS_FREELY);
            }
            Ok(0)
        },
        (VM, "release") => |vm, _| Ok(vm.linker().jdk.version().into()),
        (VM, "isInFlock") => |vm, it| {
            // Set before the thread starts, and never again.
            let container = Ref::of(vm.constant(it.object(0), vm.known().thread, "container"));
            Ok(u64::from(!container.is_null() && vm.class_of(container).name.contains("ThreadFlock")))
        },
        (THREAD, "holdsLock") => |vm, it| vm.non_null(it.word(0)).map(|monitor| u64::from(vm.holds(monitor))),
        // Priorities are hints that no schedule has to follow. The rest serves the JIT and JFR.
        (THREAD, "setPriority0" | "setNativeName" | "clearInterruptEvent") => NOTHING,
        (THREAD, "ensureMaterializedForStackWalk" | "beforeSleep" | "afterSleep") => NOTHING,
        // Without their cache, scoped values are looked up in the thread's bindings each time.
        (THREAD, "scopedValueCache") | ("java/lang/ScopedValue$Cache", "put") => NOTHING,
        (VM, "lacksProcessor") => |vm, _| {
            vm.assume(Assumption::FewProcessors);
            Ok(0)
        },
        (VM, "joinsByMonitor") => |vm, it| Ok(u64::from(vm.joins_by_monitor(it.object(0)))),
        (VM, "handled") => |vm, _| {
            vm.assume(Assumption::Handlers);
            vm.tell_apart();
            Ok(0)
        },
        (VM, "threadId") => |vm, it| Ok(vm.constant(it.object(0), vm.known().thread, "tid")),
        (VM, "refuse") => |vm, it| Err(vm.unsupported(vm.rust_string(it.object(0)))),
        (VM, "warn") => |vm, it| {
            let words = string_argument(vm, it, 0)?;
            vm.report(Finding::Warns(words));
            Ok(0)
        },
        (VM, "listInvocation") => |vm, it| {
            let (key, title) = (string_argument(vm, it, 0)?, string_argument(vm, it, 1)?);
            if vm.list_invocation(Invocation { key, title }) {
                return Ok(0);
            }
            Err(vm.unsupported(format!("a test may have {MAX_INVOCATIONS} invocations, and this one has more")))
        },
        (VM, "uncaught") => |vm, it| match vm.settings().console {
            _ if let Some(halt) = vm.blame_class_path(it.object(0)) => Err(Trap::halt(halt)),
            Console::Host if !vm.is_main_thread() => Ok(0),
            Console::Host => {
                vm.report(Finding::MainFailed);
                Ok(0)
            }
            Console::Captured | Console::Discarded => {
                Err(Trap::halt(Halt::Uncaught(it.object(0), text(vm, it.object(1)))))
            }
        },
        ("java/lang/Runtime", "availableProcessors") => processors,
        // Without continuations, the JDK backs each virtual thread with an ordinary one.
        ("jdk/internal/vm/ContinuationSupport", "isSupported0") => NOTHING,

        (VM, "preinitialised") => |_, _| Err(Trap::halt(Halt::Base)),
        ("java/lang/Shutdown", "beforeHalt" | "logRuntimeExit") => NOTHING,
        // Finalizers never run, and the stub `Collector` stands in for the reference handler.
        ("java/lang/ref/Finalizer", "isFinalizationEnabled") => NOTHING,
        ("java/lang/ref/Reference", "startReferenceHandlerThread") => NOTHING,
        _ => return None,
    })
}

pub fn action(class: &str, name: &str, descriptor: &str) -> Option<Action> {
    Some(match (class, name) {
        (THREAD, "start0") => |vm, it| void(vm.start(it.object(0))),
        (VM, "interrupt") => |vm, it| void(vm.interrupt(it.object(0))),
        (THREAD, "sleep") if descriptor == "(J)V" => {
            |mut vm, it| timeout(&mut vm, it.long(0)).and_then(|nanos| void(vm.sleep(nanos.unwrap_or(0))))
        }
        (THREAD, "sleep0" | "sleepNanos0") => |vm, it| void(vm.sleep(it.long(0))),
        (THREAD, "yield") => |vm, _| void(vm.yield_carrier()),
        (THREAD, "isAlive" | "alive") => {
            |vm, it| Ok(u64::from(!matches!(vm.life(it.object(0))?, Life::New | Life::Ended)))
        }
        (THREAD, "isTerminated") => {
            |vm, it| Ok(u64::from(matches!(vm.life(it.object(0))?, Life::Terminating | Life::Ended)))
        }
        (VM, "isStarted") => |vm, it| Ok(u64::from(vm.has_started(it.object(0)))),
        (VM, "setListed") => |vm, it| void(vm.set_listed(it.object(0), it.boolean(1))),
        (VM, "otherForegroundThread") => |vm, _| vm.other_foreground_thread().map(Ref::word),
        (VM, "threadStatus") => thread_status,
        (THREAD, "nextThreadID") | ("java/lang/Thread$ThreadIdentifiers", "next") => next_id,
        (THREAD, "nextThreadNum") | ("java/lang/Thread$ThreadNumbering", "next") => {
            |vm, _| vm.next_thread_number(1).map(u64::from)
        }
        (VM, "join") => |mut vm, it| timeout(&mut vm, it.long(1)).and_then(|nanos| void(vm.join(it.object(0), nanos))),
        (THREAD, "getThreads") => live_threads,
        (VM, "choose") => |vm, it| vm.choose(it.int(0) as u32).map(u64::from),
        (VM, "beginThread") => |vm, _| void(vm.begin_thread()),
        (VM, "endThread") => |vm, _| void(vm.end()),
        (VM, "endTest") => end_test,
        (UNSAFE, "park") => |mut vm, it| match vm.shows_passing_park(it.boolean(1) && it.long(2) == 0) {
            true => Err(vm.call_stub("Threads", "showPassingPark", &[it.word(1), it.word(2)])),
            false => park(vm, it.boolean(1), it.long(2)),
        },
        (VM, "park") => |vm, it| park(vm, it.boolean(0), it.long(1)),
        (UNSAFE, "unpark") => |vm, it| void(vm.unpark(it.object(1))),
        (VM, "attachMain") => |vm, _| {
            vm.attach_main();
            Ok(0)
        },
        (VM, "runMain") => run_main,
        // A test that exits has not passed, whatever the status.
        ("java/lang/Shutdown", "halt0") => |vm, it| {
            let is_failure = it.int(0) != 0 || vm.settings().is_test;
            void(vm.exit_program(it.int(0), is_failure))
        },
        _ => return None,
    })
}

/// Milliseconds as `wait` and `join` take them, in nanoseconds; none for no limit.
pub fn timeout(vm: &mut Objects, millis: i64) -> Outcome<Option<i64>> {
    match millis {
        ..0 => Err(vm.throw_new("java/lang/IllegalArgumentException", "timeout value is negative")),
        0 => Ok(None),
        _ => Ok(Some(millis.saturating_mul(NANOS_IN_MILLI))),
    }
}

fn assume_for_application(vm: &mut Env, words: &str) {
    if vm.is_called_by_application() {
        vm.report(Finding::Assumes(words.to_owned()));
    }
}

fn processors(vm: &mut Env, _: &Arguments) -> Outcome<u64> {
    // These ask only to decide how long to spin before they park. Each turn of such a spin would be a state of its own,
    // so they get the JDK's code for one processor, which does the same without spinning.
    let spinners = ["LinkedTransferQueue", "Phaser", "SynchronousQueue"];
    let asker = vm.caller().class.name.strip_prefix("java/util/concurrent/").unwrap_or_default();
    if spinners.iter().any(|spinner| asker.starts_with(spinner)) {
        return Ok(1);
    }
    let processors = vm.settings().processors;
    // These size a pool for the application.
    let sizes_pool = asker == "Executors"
        || asker == "ForkJoinPool" && vm.caller().def.descriptor == "()V" && vm.caller().def.name == "<init>";
    if sizes_pool || vm.is_called_by_application() {
        vm.report(Finding::Assumes(format!("the machine has {} (--processors)", count(processors, "processor"))));
    }
    Ok(u64::from(processors))
}

/// The constructor that has every setting. The model knows only the default bounds on spare workers.
fn new_pool(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    const DEFAULT_BOUNDS: (i32, i32) = (0x7FFF, 1);
    let (maximum_size, minimum_runnable) = (it.int(6), it.int(7));
    if !vm.settings().real_pools && (maximum_size.min(DEFAULT_BOUNDS.0), minimum_runnable) != DEFAULT_BOUNDS {
        return Err(vm.unsupported(
            "a fork/join pool with its own maximumPoolSize or minimumRunnable has no model; try --real-pools",
        ));
    }
    vm.call_original(it)
}

fn next_id(vm: Env, _: &Arguments) -> Outcome<u64> {
    // Since Java 21, main's id is fixed, and is not drawn from here.
    let first = if vm.linker().jdk.version() >= 21 { 4 } else { 1 };
    vm.next_thread_number(0).map(|number| u64::from(number) + first)
}

fn thread_status(mut vm: Env, it: &Arguments) -> Outcome<u64> {
    let is_asked = vm.askers().find(|class| class.name != THREAD).is_some_and(|class| class.is_own());
    if is_asked && vm.is_searching() && it.object(0) != vm.thread() {
        vm.assume_that(NO_HIDDEN_WAITS);
    }
    Ok(match vm.inspect(it.object(0))? {
        (_, ThreadView::New) => 0,
        (_, ThreadView::Ended) => 0x2,
        (vm, ThreadView::Alive(thread, _)) => status_bits(&vm, &thread),
    })
}

/// The JVM TI bits that `jdk.internal.misc.VM.toThreadState` reads.
pub fn status_bits(vm: &Objects, thread: &Thread) -> u64 {
    match thread.status {
        // On a JVM, it would be inside a system call.
        Status::Entering if vm.class_of(thread.on).name.starts_with("bogorvm/runtime/files/") => 0x4,
        Status::Runnable | Status::Woken | Status::Initialising | Status::Ended => 0x4,
        Status::Entering | Status::Notified | Status::Leaving => 0x400,
        Status::Sleeping => 0x20,
        _ if thread.timer == Timer::None => 0x10,
        _ => 0x20,
    }
}

fn live_threads(vm: Env, _: &Arguments) -> Outcome<u64> {
    let (mut vm, threads) = vm.list_threads()?;
    vm.array_from("[Ljava/lang/Thread;", &threads.into_iter().map(Ref::word).collect::<Vec<_>>()).map(Ref::word)
}

fn park(vm: Env, is_absolute: bool, time: i64) -> Outcome<u64> {
    void(match (is_absolute, time) {
        (false, 0) => vm.park(None),
        (false, nanos) => vm.park(Some(nanos.max(0))),
        (true, deadline) => {
            vm.park_until(deadline.saturating_sub(super::system::EPOCH_MILLIS).saturating_mul(NANOS_IN_MILLI))
        }
    })
}

fn run_main(mut vm: Env, _: &Arguments) -> Outcome<u64> {
    let arguments: Vec<u64> =
        vm.settings().arguments.clone().iter().map(|argument| vm.new_string(argument).word()).collect();
    let arguments = vm.array_from("[Ljava/lang/String;", &arguments)?;
    let launcher =
        vm.linker().launcher(vm.settings().main_class, vm.settings().main).map_err(|error| vm.link_failure(error))?;
    Err(vm.run_main(launcher, arguments))
}

fn text(vm: &Env, string: Ref) -> Option<String> {
    (!string.is_null()).then(|| vm.rust_string(string))
}

fn end_test(mut vm: Env, it: &Arguments) -> Outcome<u64> {
    if !vm.settings().is_test {
        return Err(vm.unsupported("a test's harness outside a test"));
    }
    let result = text(&vm, it.object(0)).map_or(Finding::TestPassed, Finding::TestAborted);
    vm.report(result);
    void(vm.exit_program(0, false))
}
