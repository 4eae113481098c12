//! `Thread`, parking, and the beginning and end of the program.

use super::{NOTHING, UNSAFE, VM, void};
use crate::program::Origin;
use crate::reduction::Feature;
use crate::state::{Ref, Resume, Status, Timer};
use crate::vm::{Arguments, Assumption, Console, Halt, Life, Native, Outcome, Role, Vm};

const THREAD: &str = "java/lang/Thread";
const NANOS_IN_MILLI: i64 = 1_000_000;

pub fn find(class: &str, name: &str, descriptor: &str) -> Option<Native> {
    Some(match (class, name) {
        (THREAD, "currentThread" | "currentCarrierThread") => |vm, _| Ok(vm.thread().object.word()),
        (THREAD, "start0") => |vm, it| void(vm.start(it.object(0))),
        (VM, "interrupt") => |vm, it| void(vm.interrupt(it.object(0))),
        (THREAD, "isInterrupted") => |vm, it| {
            if it.object(0) != vm.thread().object && vm.stack.top().place().class().origin == Origin::Application {
                vm.observe_parking()?;
            }
            vm.call_original(it)
        },
        ("java/util/concurrent/ForkJoinPool", "<init>") if descriptor.contains("Predicate") => new_pool,
        (VM, "release") => |vm, _| Ok(vm.linker.jdk.version().into()),
        (VM, "isInFlock") => |vm, it| {
            // Set before the thread starts, and never again.
            let container = Ref::of(vm.peek(it.object(0), vm.known.thread, "container"));
            Ok(u64::from(!container.is_null() && vm.state.heap.class(container).name.contains("ThreadFlock")))
        },
        (THREAD, "holdsLock") => |vm, it| vm.non_null(it.word(0)).map(|monitor| u64::from(vm.holds(monitor))),
        (THREAD, "sleep") if descriptor == "(J)V" => {
            |vm, it| timeout(vm, it.long(0)).and_then(|nanos| void(vm.sleep(nanos.unwrap_or(0))))
        }
        (THREAD, "sleep0" | "sleepNanos0") => |vm, it| void(vm.sleep(it.long(0))),
        (THREAD, "isAlive" | "alive") => {
            |vm, it| Ok(u64::from(matches!(vm.observe_life(it.object(0), false)?, Life::Alive(_))))
        }
        (THREAD, "isTerminated") | (VM, "hasEnded") => {
            |vm, it| Ok(u64::from(vm.observe_life(it.object(0), false)? == Life::Ended))
        }
        (VM, "threadStatus") => thread_status,
        (THREAD, "nextThreadID") | ("java/lang/Thread$ThreadIdentifiers", "next") => next_id,
        (THREAD, "nextThreadNum") | ("java/lang/Thread$ThreadNumbering", "next") => {
            |vm, _| vm.next_thread_number(1).map(u64::from)
        }
        // Priorities and yields are hints that no schedule has to follow. The rest serves the JIT and JFR.
        (THREAD, "yield" | "onSpinWait" | "setPriority0" | "setNativeName" | "clearInterruptEvent") => NOTHING,
        (THREAD, "ensureMaterializedForStackWalk" | "beforeSleep" | "afterSleep") => NOTHING,
        // Without their cache, scoped values are looked up in the thread's bindings each time.
        (THREAD, "scopedValueCache") | ("java/lang/ScopedValue$Cache", "put") => NOTHING,
        (VM, "lacksProcessor") => |vm, _| {
            vm.assumed.insert(Assumption::FewProcessors);
            Ok(0)
        },
        (VM, "join") => |vm, it| timeout(vm, it.long(1)).and_then(|nanos| void(vm.join(it.object(0), nanos))),
        (VM, "joinsByMonitor") => |vm, it| Ok(u64::from(vm.joins_by_monitor(it.object(0)))),
        (VM, "handled") => |vm, _| {
            vm.assumed.insert(Assumption::Handlers);
            Ok(0)
        },
        (VM, "liveThreads") | (THREAD, "getThreads") => live_threads,
        (VM, "threadId") => |vm, it| Ok(vm.peek(it.object(0), vm.known.thread, "tid")),
        (VM, "choose") => |vm, it| vm.choose(it.int(0) as u32, None).map(u64::from),
        (VM, "refuse") => |vm, it| Err(vm.unsupported(vm.rust_string(it.object(0)))),
        (VM, "endThread") => |vm, _| void(vm.end()),
        (VM, "uncaught") => |vm, it| match vm.settings.console {
            Console::Host if vm.thread().number != 0 => Ok(0),
            Console::Host => {
                vm.main_failed = true;
                Ok(0)
            }
            Console::Captured | Console::Discarded => {
                Err(vm.stop(Halt::Uncaught(it.object(0), text(vm, it.object(1)))))
            }
        },
        (VM, "endTest") => end_test,
        ("java/lang/Runtime", "availableProcessors") => processors,
        // Without continuations, the JDK backs each virtual thread with an ordinary one.
        ("jdk/internal/vm/ContinuationSupport", "isSupported0") => NOTHING,
        (UNSAFE, "park") => park,
        (UNSAFE, "unpark") => |vm, it| void(vm.unpark(it.object(1))),

        (VM, "attachMain") => |vm, _| {
            vm.mark_started(vm.thread().object);
            Ok(0)
        },
        (VM, "runMain") => run_main,
        (VM, "preinitialised") => |vm, _| Err(vm.stop(Halt::Base)),
        // A test that exits has not passed, whatever the status.
        ("java/lang/Shutdown", "halt0") => {
            |vm, it| void(vm.exit_program(it.int(0), it.int(0) != 0 || vm.settings.test.is_some()))
        }
        ("java/lang/Shutdown", "beforeHalt" | "logRuntimeExit") => NOTHING,
        // Weak references never clear, so the threads that would deal with them never start.
        ("java/lang/ref/Finalizer", "isFinalizationEnabled") => NOTHING,
        ("java/lang/ref/Reference", "startReferenceHandlerThread") => NOTHING,
        _ => return None,
    })
}

/// Milliseconds as `wait` and `join` take them, in nanoseconds; none for no limit.
pub fn timeout(vm: &mut Vm, millis: i64) -> Outcome<Option<i64>> {
    match millis {
        ..0 => Err(vm.throw_new("java/lang/IllegalArgumentException", "timeout value is negative")),
        0 => Ok(None),
        _ => Ok(Some(millis.saturating_mul(NANOS_IN_MILLI))),
    }
}

fn processors(vm: &mut Vm, _: &Arguments) -> Outcome<u64> {
    // These ask only to decide how long to spin before they park. Each turn of such a spin would be a state of its own,
    // so they get the JDK's code for one processor, which does the same without spinning.
    let spinners = ["LinkedTransferQueue", "Phaser", "SynchronousQueue"];
    let asker = vm.stack.top().code.method.class.name.strip_prefix("java/util/concurrent/").unwrap_or_default();
    if spinners.iter().any(|spinner| asker.starts_with(spinner)) {
        return Ok(1);
    }
    Ok(u64::from(vm.settings.processors))
}

/// The constructor that has every setting. The model knows only the default bounds on spare workers.
fn new_pool(vm: &mut Vm, it: &Arguments) -> Outcome<u64> {
    const DEFAULT_BOUNDS: (i32, i32) = (0x7FFF, 1);
    let (maximum_size, minimum_runnable) = (it.int(6), it.int(7));
    if !vm.settings.real_pools && (maximum_size.min(DEFAULT_BOUNDS.0), minimum_runnable) != DEFAULT_BOUNDS {
        return Err(vm.unsupported(
            "a fork/join pool with its own maximumPoolSize or minimumRunnable has no model; try --real-pools",
        ));
    }
    vm.call_original(it)
}

fn next_id(vm: &mut Vm, _: &Arguments) -> Outcome<u64> {
    // Since Java 21, main's id is fixed, and is not drawn from here.
    let first = if vm.linker.jdk.version() >= 21 { 4 } else { 1 };
    vm.next_thread_number(0).map(|number| u64::from(number) + first)
}

/// The JVM TI bits that `jdk.internal.misc.VM.toThreadState` reads.
fn thread_status(vm: &mut Vm, it: &Arguments) -> Outcome<u64> {
    let thread = match vm.observe_life(it.object(0), true)? {
        Life::New => return Ok(0),
        Life::Ended => return Ok(0x2),
        Life::Alive(id) => vm.state.threads[id],
    };
    Ok(match thread.status {
        Status::Runnable | Status::Woken | Status::Initialising | Status::Ended => 0x4,
        Status::Entering | Status::Notified | Status::Leaving => 0x400,
        Status::Sleeping => 0x20,
        _ if thread.timer == Timer::None => 0x10,
        _ => 0x20,
    })
}

fn live_threads(vm: &mut Vm, _: &Arguments) -> Outcome<u64> {
    vm.observe(Feature::Liveness)?;
    vm.gate(Role::Commit)?;
    let listed = vm.state.threads.live().filter(|(_, thread)| !vm.is_virtual(thread.object));
    let mut threads: Vec<_> = listed.map(|(_, thread)| (thread.number, thread.object.word())).collect();
    threads.sort_unstable();
    vm.array_from("[Ljava/lang/Thread;", &threads.into_iter().map(|(_, object)| object).collect::<Vec<_>>())
        .map(Ref::word)
}

fn park(vm: &mut Vm, it: &Arguments) -> Outcome<u64> {
    let nanos = match (it.boolean(1), it.long(2)) {
        (false, 0) => None,
        (false, nanos) => Some(nanos.max(0)),
        (true, deadline) => {
            // The deadline came from the clock, so the clock is in the state already.
            vm.observe(Feature::ReadsClock)?;
            let since_start = deadline.saturating_sub(super::system::EPOCH_MILLIS).saturating_mul(NANOS_IN_MILLI);
            Some(since_start.saturating_sub(vm.state.world.clock).max(0))
        }
    };
    void(vm.park(nanos))
}

fn run_main(vm: &mut Vm, _: &Arguments) -> Outcome<u64> {
    vm.has_booted = true;
    let arguments: Vec<u64> =
        vm.settings.arguments.clone().iter().map(|argument| vm.new_string(argument).word()).collect();
    let arguments = vm.array_from("[Ljava/lang/String;", &arguments)?;
    let launcher =
        vm.linker.launcher(vm.settings.main_class, vm.settings.main).map_err(|error| vm.link_failure(error))?;
    Err(vm.call(launcher, Resume::After, &[arguments.word()]))
}

fn text(vm: &Vm, string: Ref) -> Option<String> {
    (!string.is_null()).then(|| vm.rust_string(string))
}

fn end_test(vm: &mut Vm, it: &Arguments) -> Outcome<u64> {
    let Some((_, endings)) = &vm.settings.test else { return Err(vm.unsupported("a test's harness outside a test")) };
    match text(vm, it.object(0)) {
        Some(abort) => _ = endings.abort.set(abort),
        None => endings.has_passed.store(true, std::sync::atomic::Ordering::Relaxed),
    }
    void(vm.exit_program(0, false))
}
