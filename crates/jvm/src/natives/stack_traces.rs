//! Stack traces. A `Throwable` keeps a `long[]` with each frame's code key and position.

use bogorvm_frontend::program::Origin;
use bogorvm_frontend::program::code::Place;

use super::NOTHING;
use crate::state::{Ref, Status};
use crate::vm::arithmetic::int;
use crate::vm::{Action, Arguments, Env, Objects, Outcome, Query, ThreadView};

const ELEMENT: &str = "java/lang/StackTraceElement";
const NULL_POINTER: &str = "java/lang/NullPointerException";
const REFLECT: &str = "bogorvm/runtime/Reflect";
const MISSING_FRAMES: &str = "stack traces lack the frames of proxies, native methods and reflection's internals";

/// As on HotSpot.
const MAX_FRAMES: usize = 1024;

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    Some(match (class, name) {
        (REFLECT, "frames") => frames,
        ("java/lang/Throwable" | "java/lang/Thread", "getStackTrace") => |vm, it| {
            if vm.is_called_by_application() {
                vm.assume_that(MISSING_FRAMES);
            }
            vm.call_original(it)
        },
        ("java/lang/Thread", "dumpThreads") => |vm, it| Err(vm.call_stub("Frame", "stacksOf", &[it.word(0)])),
        // These only add detail that a JVM is free to leave out: loader names, and which expression was null.
        ("java/lang/StackTraceElement", "computeFormat") => NOTHING,
        (NULL_POINTER, "getExtendedNPEMessage") => |vm, _| {
            let reader = vm.askers().find(|class| ![NULL_POINTER, "java/lang/Throwable"].contains(&class.name));
            if reader.is_some_and(|class| class.is_own()) {
                vm.assume_that("a NullPointerException does not say which expression was null");
            }
            Ok(0)
        },
        _ => return None,
    })
}

pub fn action(class: &str, name: &str, descriptor: &str) -> Option<Action> {
    Some(match (class, name) {
        ("java/lang/Throwable", "fillInStackTrace") if descriptor.starts_with("(I)") => fill_in,
        ("java/lang/StackTraceElement", "initStackTraceElements") => describe_all,
        (REFLECT, "stackOf") | ("java/lang/Thread", "getStackTrace0") => stack_of,
        _ => return None,
    })
}

fn fill_in(vm: Env, it: &Arguments) -> Outcome<u64> {
    let exception = it.object(0);
    let class = vm.class_of(exception);
    let makes_it = |place: &Place| {
        matches!(place.code.method.def.name, "fillInStackTrace" | "<init>") && class.is_subtype_of(place.class())
    };
    let places: Vec<Place> = vm.visible_places().skip_while(makes_it).take(MAX_FRAMES).collect();
    vm.store_stack(exception, &places).map(|()| exception.word())
}

/// Fills in new `StackTraceElement`s.
fn describe_all(mut vm: Env, it: &Arguments) -> Outcome<u64> {
    let (class, mut stores) = (vm.class(ELEMENT)?, Vec::new());
    let field = |name| class.field(name).expect("every supported JDK's stack trace elements have this field");
    for (element, place) in vm.elements(it.object(0)).into_iter().zip(vm.recorded_stack(it.object(1))) {
        stores.extend(
            element_fields(&mut vm, place)?.into_iter().map(|(name, value)| (Ref::of(element), field(name), value)),
        );
    }
    vm.store_exclusive(stores);
    Ok(0)
}

fn frames(vm: &mut Env, _: &Arguments) -> Outcome<u64> {
    initialise_elements(vm)?;
    if vm.askers().find(|class| class.name != "java/lang/StackWalker").is_some_and(|class| class.is_own()) {
        vm.assume_that(MISSING_FRAMES);
    }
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
fn stack_of(mut vm: Env, it: &Arguments) -> Outcome<u64> {
    initialise_elements(&mut vm)?;
    let (mut vm, ThreadView::Alive(thread, places)) = vm.inspect(it.object(0))? else { return Ok(0) };
    if thread.object != vm.thread() && thread.status == Status::Runnable {
        vm.look_inside(thread.status)?;
    }
    new_elements(&mut vm, places)
}

pub fn initialise_elements(vm: &mut Env) -> Outcome {
    vm.class(ELEMENT).and_then(|class| vm.initialise(class))
}

/// A new `StackTraceElement[]`. Their class has to be initialised.
pub fn new_elements(vm: &mut Objects, places: Vec<Place>) -> Outcome<u64> {
    let elements = places.into_iter().map(|place| new_element(vm, place)).collect::<Outcome<Vec<_>>>()?;
    vm.array_from("[Ljava/lang/StackTraceElement;", &elements).map(Ref::word)
}

/// Their class has to be initialised.
fn new_element(vm: &mut Objects, place: Place) -> Outcome<u64> {
    let (class, fields) = (vm.class(ELEMENT)?, element_fields(vm, place)?);
    Ok(vm.new_object_of_ready_class(class, &fields).word())
}

fn element_fields(vm: &mut Objects, place: Place) -> Outcome<Vec<(&'static str, u64)>> {
    let class = place.class();
    let module = if class.origin == Origin::Jdk { vm.linker().jdk.module_of(class.name) } else { None };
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
    Ok(fields)
}
