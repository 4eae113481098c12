//! Stack traces. A `Throwable` keeps a `long[]` with each frame's code key and position.

use super::NOTHING;
use crate::classfile::descriptor::Type;
use crate::program::Origin;
use crate::program::code::Place;
use crate::state::{Kind, Ref, Resume, Status};
use crate::vm::arithmetic::int;
use crate::vm::{Arguments, Native, Outcome, Vm};

const ELEMENT: &str = "java/lang/StackTraceElement";
const REFLECT: &str = "bogorvm/runtime/Reflect";

/// As on HotSpot.
const MAX_FRAMES: usize = 1024;

pub fn find(class: &str, name: &str, descriptor: &str) -> Option<Native> {
    Some(match (class, name) {
        ("java/lang/Throwable", "fillInStackTrace") if descriptor.starts_with("(I)") => fill_in,
        ("java/lang/StackTraceElement", "initStackTraceElements") => describe_all,
        (REFLECT, "frames") => frames,
        (REFLECT, "stackOf") | ("java/lang/Thread", "getStackTrace0") => stack_of,
        ("java/lang/Thread", "dumpThreads") => {
            |vm, it| Err(vm.call_stub("Frame", "stacksOf", Resume::After, &[it.word(0)]))
        }
        // These only add detail that a JVM is free to leave out: loader names, and which expression was null.
        ("java/lang/StackTraceElement", "computeFormat")
        | ("java/lang/NullPointerException", "getExtendedNPEMessage") => NOTHING,
        _ => return None,
    })
}

fn fill_in(vm: &mut Vm, it: &Arguments) -> Outcome<u64> {
    let exception = it.object(0);
    let class = vm.state.heap.class(exception);
    let makes_it = |place: &Place| {
        matches!(place.code.method.def.name, "fillInStackTrace" | "<init>") && class.is_subtype_of(place.class())
    };
    let places = vm.visible_places().skip_while(makes_it).take(MAX_FRAMES);
    let words: Vec<u64> = places.flat_map(|place| [place.code.key, u64::from(place.pc)]).collect();
    vm.traced.iter_mut().for_each(|traced| traced.extend(words.iter().step_by(2)));
    let backtrace = vm.array_from("[J", &words)?;
    vm.share_with(exception, backtrace);
    // Java reaches these two fields only under the exception's monitor, which the caller holds.
    for (name, value, kind) in
        [("backtrace", backtrace.word(), Kind::Reference), ("depth", words.len() as u64 / 2, Kind::Number)]
    {
        let field = vm.known.throwable.field(name).expect("every supported JDK's throwables have this field");
        vm.state.heap.store(exception, field.offset, value, kind);
    }
    Ok(exception.word())
}

/// The stack that a `Throwable`, or its `backtrace`, recorded.
pub fn recorded(vm: &Vm, holder: Ref) -> Vec<Place> {
    let backtrace = if vm.element_type(holder) == Type::Long {
        holder
    } else {
        Ref::of(vm.peek(holder, vm.known.throwable, "backtrace"))
    };
    let words = if backtrace.is_null() { Vec::new() } else { vm.elements(backtrace) };
    // Through `Unsafe`, a program can get at the array.
    let place = |frame: &[u64]| {
        let code = vm.linker.code(frame[0]).filter(|code| frame[1] < code.ops.len() as u64)?;
        Some(Place { code, pc: frame[1] as u32 })
    };
    words.chunks_exact(2).filter_map(place).collect()
}

fn describe_all(vm: &mut Vm, it: &Arguments) -> Outcome<u64> {
    for (element, place) in vm.elements(it.object(0)).into_iter().zip(recorded(vm, it.object(1))) {
        describe(vm, Ref::of(element), place)?;
    }
    Ok(0)
}

fn frames(vm: &mut Vm, _: &Arguments) -> Outcome<u64> {
    let mut words = Vec::new();
    for place in vm.visible_places().collect::<Vec<_>>() {
        words.extend([
            new_element(vm, place)?,
            vm.mirror(place.class())?.word(),
            vm.intern_str(place.code.method.def.descriptor)?.word(),
            vm.array_from("[I", &[u64::from(place.origin().offset)])?.word(),
        ]);
    }
    vm.array_from("[Ljava/lang/Object;", &words).map(Ref::word)
}

/// Null unless the thread is alive.
fn stack_of(vm: &mut Vm, it: &Arguments) -> Outcome<u64> {
    vm.class(ELEMENT).and_then(|class| vm.initialise(class))?;
    vm.observe_life(it.object(0), true)?;
    let Some(thread) = vm.state.threads.find(it.object(0)) else { return Ok(0) };
    let places: Vec<Place> = if thread == vm.current {
        vm.visible_places().collect()
    } else if vm.is_searching() && vm.state.threads[thread].status == Status::Runnable {
        // It could be anywhere within a step, and the search stops it only between steps.
        return Err(vm.unsupported("the stack trace of another thread that is running has no model"));
    } else {
        let places = vm.state.threads.stack(thread).frames.iter().rev().map(|frame| frame.place());
        places.filter(|place| !place.class().hidden).collect()
    };
    let elements = places.into_iter().map(|place| new_element(vm, place)).collect::<Outcome<Vec<_>>>()?;
    vm.array_from("[Ljava/lang/StackTraceElement;", &elements).map(Ref::word)
}

fn new_element(vm: &mut Vm, place: Place) -> Outcome<u64> {
    let class = vm.class(ELEMENT)?;
    vm.initialise(class)?;
    let element = vm.state.heap.allocate(class, 0);
    describe(vm, element, place).map(|()| element.word())
}

/// Fills in a new `StackTraceElement`.
fn describe(vm: &mut Vm, element: Ref, place: Place) -> Outcome {
    let class = place.class();
    let module = if class.origin == Origin::Jdk { vm.linker.jdk.module_of(class.name) } else { None };
    let texts = [
        ("declaringClass", Some(class.java_name())),
        ("methodName", Some(place.code.method.def.name.to_owned())),
        ("fileName", class.def.source_file.map(str::to_owned)),
        ("moduleName", module),
    ];
    let mut fields =
        vec![("lineNumber", int(Some(i32::from(place.origin().line)).filter(|&line| line > 0).unwrap_or(-1)))];
    for (name, text) in texts {
        fields.push((name, text.map_or(Ok(Ref::NULL), |text| vm.intern_str(&text))?.word()));
    }
    for (name, value) in fields {
        let field = vm
            .state
            .heap
            .class(element)
            .field(name)
            .expect("every supported JDK's stack trace elements have this field");
        vm.state.heap.store(element, field.offset, value, field.value.into());
    }
    Ok(())
}
