//! What the management beans and `ProcessHandle` ask of the JVM. The stubs give the answers that are merely fixed.

use crate::natives::NOTHING;
use crate::natives::stack_traces::{initialise_elements, new_elements};
use crate::natives::system::EPOCH_MILLIS;
use crate::natives::threads::status_bits;
use crate::state::Ref;
use crate::vm::{Action, Arguments, Env, HeldLocks, Objects, Outcome, Query, ThreadDump};

const MANAGEMENT: &str = "bogorvm/runtime/Management";
const DUMP: &str = "bogorvm/runtime/ThreadDump";
const PROCESS: &str = "java/lang/ProcessHandleImpl";
const JVM: &str = "sun/management/VMManagementImpl";

const PROCESS_ID: u64 = 4242;

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    Some(match (class, name) {
        (MANAGEMENT, "arguments") => arguments,
        (JVM, "getStartupTime") => |_, _| Ok(EPOCH_MILLIS as u64),
        (JVM, "getProcessId") | (PROCESS, "getCurrentPid0") => |vm, _| {
            vm.assume_that(&format!("the process has the id {PROCESS_ID}, and knows neither its command nor its user"));
            Ok(PROCESS_ID)
        },
        // This gives the time at which the process started.
        (PROCESS, "isAlive0") => |vm, it| match it.word(0) {
            PROCESS_ID => Ok(EPOCH_MILLIS as u64),
            _ => Err(vm.unsupported("the program asks about another process, and processes have no model")),
        },
        (PROCESS, "initNative") | ("java/lang/ProcessHandleImpl$Info", "info0") => NOTHING,
        // The machine is no container, so the JDK does not look for the files of one.
        ("jdk/internal/platform/Metrics", "systemMetrics") => NOTHING,
        _ => return None,
    })
}

pub fn action(class: &str, name: &str, _: &str) -> Option<Action> {
    Some(match (class, name) {
        (DUMP, "take") => dump_threads,
        (DUMP, "findDeadlocked") => |vm, it| {
            let (mut vm, threads) = vm.find_deadlocked_threads(it.boolean(0))?;
            array_of(&mut vm, "[Ljava/lang/Thread;", &threads)
        },
        _ => return None,
    })
}

/// The arguments with which `java` would run the program as it is checked.
fn arguments(vm: &mut Env, _: &Arguments) -> Outcome<u64> {
    let spell = |(name, value): &(String, String)| match name.rsplit_once('.') {
        Some(("jdk.module.addopens", _)) => format!("--add-opens={value}"),
        Some(("jdk.module.addexports", _)) => format!("--add-exports={value}"),
        _ => format!("-D{name}={value}"),
    };
    let given = vm.settings().properties.iter().map(spell);
    let all: Vec<String> = std::iter::once("-ea".to_owned()).chain(given).collect();
    super::strings(vm, &all)
}

fn dump_threads(mut vm: Env, it: &Arguments) -> Outcome<u64> {
    initialise_elements(&mut vm)?;
    let wanted = (it.word(0) != 0).then(|| vm.elements(it.object(0)));
    let is_wanted = |id| wanted.as_ref().is_none_or(|ids| ids.contains(&id));
    let held = HeldLocks { monitors: it.boolean(1), synchronisers: it.boolean(2) };
    let (mut vm, dumps) = vm.dump_threads(is_wanted, held)?;
    let dumps = dumps.into_iter().map(|dump| new_dump(&mut vm, dump)).collect::<Outcome<Vec<_>>>()?;
    array_of(&mut vm, "[Lbogorvm/runtime/ThreadDump;", &dumps)
}

fn new_dump(vm: &mut Objects, dump: ThreadDump) -> Outcome<Ref> {
    let fields = [
        ("thread", dump.thread.object.word()),
        ("status", if dump.passing_status == 0 { status_bits(vm, &dump.thread) } else { dump.passing_status }),
        ("lock", dump.lock.word()),
        ("lockOwner", dump.lock_owner.word()),
        ("stack", new_elements(vm, dump.places)?),
        ("monitors", array_of(vm, "[Ljava/lang/Object;", &dump.monitors)?),
        ("synchronisers", array_of(vm, "[Ljava/lang/Object;", &dump.synchronisers)?),
    ];
    let class = vm.class(DUMP)?;
    Ok(vm.new_object_of_ready_class(class, &fields))
}

fn array_of(vm: &mut Objects, class: &str, objects: &[Ref]) -> Outcome<u64> {
    let words: Vec<u64> = objects.iter().map(|object| object.word()).collect();
    vm.array_from(class, &words).map(Ref::word)
}
