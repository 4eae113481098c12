//! JUnit 5 and 6. The user's own engine runs a test, under `bogorvm.runtime.tests.Platform`.

use bogorvm_base::Error;
use bogorvm_frontend::classfile::{Annotation, flag};
use bogorvm_frontend::program::{Class, Linker, Method, Origin};

use super::marks::{MODEL_CHECK, Marks, hierarchy, spelled};
use super::{Candidate, Plan, Runs, script};

macro_rules! api {
    ($name:literal) => {
        concat!("org/junit/jupiter/api/", $name)
    };
}
pub(crate) use api;

/// One search covers every schedule that repeating a test could come across.
const PLAIN_TESTS: [&str; 3] = [api!("Test"), api!("RepeatedTest"), MODEL_CHECK];
pub const OTHER_TESTS: [&str; 4] =
    [api!("TestFactory"), api!("TestTemplate"), "org/junit/jupiter/params/ParameterizedTest", TESTABLE];
/// Other engines mark their tests with this.
const TESTABLE: &str = "org/junit/platform/commons/annotation/Testable";
const CLASS_TEMPLATES: [&str; 2] = [api!("ClassTemplate"), "org/junit/jupiter/params/ParameterizedClass"];
/// Jupiter's engine, and a class that the platform has had since 1.3.
const ENGINE: [&str; 2] =
    ["org/junit/jupiter/engine/JupiterTestEngine", "org/junit/platform/engine/support/hierarchical/NodeTestTask"];

/// The methods that are tests, whether or not they can be checked.
pub fn methods(linker: &'static Linker, class: &'static Class) -> Result<Vec<&'static Method>, Error> {
    annotated(linker, class, &[&PLAIN_TESTS[..], &OTHER_TESTS].concat())
}

/// The methods with one of these annotations that nothing overrides, in the order in which Jupiter calls before methods.
pub fn annotated(
    linker: &'static Linker,
    class: &'static Class,
    names: &[&str],
) -> Result<Vec<&'static Method>, Error> {
    let mut found = Vec::new();
    // Before 5.11, JUnit let any method hide one with the same signature. That release brought `@AutoClose`.
    let goes_by_signature = linker.class_path().class(api!("AutoClose"))?.is_none();
    for method in inherited_methods(class, goes_by_signature) {
        let marks = Marks::of(linker, method.class, &method.def.attributes)?;
        found.extend(names.iter().any(|name| marks.has(name)).then_some(method));
    }
    Ok(found)
}

fn inherited_methods(class: &'static Class, goes_by_signature: bool) -> Vec<&'static Method> {
    let java_hash =
        |name: &str| name.encode_utf16().fold(0i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    let mut own: Vec<_> = class.methods().iter().filter(|method| !method.def.has(flag::SYNTHETIC)).collect();
    own.sort_by_key(|method| (java_hash(method.def.name), method.def.name));
    let mut all: Vec<&Method> = Vec::new();
    for supertype in class.parent.iter().chain(&class.interfaces).filter(|it| it.origin == Origin::Application) {
        all.extend(inherited_methods(supertype, goes_by_signature));
    }
    all.extend(own);
    let is_needed = |&(index, method): &(usize, &&Method)| {
        !all[..index].iter().any(|other| std::ptr::eq(*other, *method))
            && !all.iter().any(|other| overrides(other, method, goes_by_signature))
    };
    all.iter().enumerate().filter(is_needed).map(|(_, method)| *method).collect()
}

fn overrides(lower: &Method, upper: &Method, goes_by_signature: bool) -> bool {
    let parameters = |method: &Method| method.def.descriptor.split(')').next();
    let is_below = lower.class.is_subtype_of(upper.class) || upper.class.is_interface() && !lower.class.is_interface();
    let is_inherited = !upper.def.has(flag::STATIC | flag::PRIVATE)
        && (upper.def.has(flag::PUBLIC | flag::PROTECTED) || lower.class.package() == upper.class.package());
    lower.def.name == upper.def.name
        && parameters(lower) == parameters(upper)
        && lower.class != upper.class
        && is_below
        && (goes_by_signature || is_inherited)
}

pub fn plan(linker: &'static Linker, test: &Candidate) -> Result<Plan, Error> {
    // This spares the engine's start, unless the engine has been told to pass over some conditions.
    if let Some(disabled) = disabling(linker, test)?.filter(|_| !test.selection.ignores_conditions)
        && script::setting(linker, test, "junit.jupiter.conditions.deactivate")?.is_empty()
    {
        return Ok(Plan::Skip(format!("it has {}", spelled(&disabled))));
    }
    let (method, mut of_classes) = (test.method, Marks::default());
    for (level, &class) in test.classes.iter().enumerate() {
        let marks = Marks::inherited(linker, class)?;
        if level > 0 && !marks.has(api!("Nested")) {
            return Ok(Plan::Refuse(format!("{} has no @Nested, so JUnit would not run its tests", class.java_name())));
        }
        of_classes.0.extend(marks.0);
    }
    let marks = Marks::of(linker, method.class, &method.def.attributes)?;
    let is_template = OTHER_TESTS.iter().any(|&kind| kind != TESTABLE && marks.has(kind));
    if method.def.has(flag::STATIC | flag::PRIVATE) {
        return Ok(Plan::Refuse(format!("{} is static or private, so JUnit would not run it", method.def.name)));
    } else if !is_template && !PLAIN_TESTS.iter().any(|kind| marks.has(kind)) {
        return Ok(Plan::Refuse("it is for another engine than Jupiter, which has no model".to_owned()));
    }
    for class in ENGINE {
        if linker.class_path().class(class)?.is_none() {
            return script::plan(linker, test);
        }
    }
    let repeats = marks.has(api!("RepeatedTest"));
    let mut methods = test.classes.iter().flat_map(|class| hierarchy(class)).flat_map(Class::methods);
    let tests = if repeats { self::methods(linker, test.class())? } else { Vec::new() };
    let may_run = |it: &Method| std::ptr::eq(it, method) || !tests.iter().any(|other| std::ptr::eq(*other, it));
    let counts_repetitions =
        repeats && methods.any(|it| it.def.descriptor.contains(api!("RepetitionInfo")) && may_run(it));
    let runs = match is_template || counts_repetitions || CLASS_TEMPLATES.iter().any(|kind| of_classes.has(kind)) {
        // The tests of a factory share its objects, and each may decide what the next one is.
        _ if marks.has(api!("TestFactory")) => Runs::All,
        true => Runs::Each,
        false if repeats => Runs::First,
        false => Runs::All,
    };
    Ok(test.under("Platform", runs))
}

/// Unlike the other annotations, `@Disabled` is not inherited.
fn disabling(linker: &'static Linker, test: &Candidate) -> Result<Option<Annotation>, Error> {
    let classes = test.classes.iter().map(|&class| (class, &class.def.attributes));
    for (owner, attributes) in classes.chain([(test.method.class, &test.method.def.attributes)]) {
        if let Some(disabled) = Marks::of(linker, owner, attributes)?.get(api!("Disabled")) {
            return Ok(Some(disabled.clone()));
        }
    }
    Ok(None)
}
