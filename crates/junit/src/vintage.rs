//! JUnit 3 and 4. Their own code runs a test, under `JUnit3` and `JUnit4` in `bogorvm.runtime.tests`.

use bogorvm_base::Error;
use bogorvm_frontend::classfile::{Element, flag};
use bogorvm_frontend::program::{Class, Linker, Method};

use super::marks::{Marks, hierarchy, spelled};
use super::{Candidate, Plan, Runs};

const TESTS: [&str; 2] = ["org/junit/Test", "org/junit/experimental/theories/Theory"];
const TEST_CASE: &str = "junit/framework/TestCase";
const RUN_WITH: &str = "org/junit/runner/RunWith";
const STANDARD_RUNNERS: [&str; 2] = ["org/junit/runners/JUnit4", "org/junit/runners/BlockJUnit4ClassRunner"];

/// A method stays a test when it is overridden, with or without the annotation.
pub fn methods(linker: &'static Linker, class: &'static Class) -> Result<Vec<&'static Method>, Error> {
    let (mut found, is_case) = (Vec::<&Method>::new(), class.extends(TEST_CASE));
    for method in hierarchy(class).filter(|class| !class.is_interface()).flat_map(Class::methods) {
        let (def, marks) = (method.def, Marks::of(linker, method.class, &method.def.attributes)?);
        let is_test = is_case && def.name.starts_with("test") && def.descriptor == "()V" && def.has(flag::PUBLIC)
            || TESTS.iter().any(|kind| marks.has(kind));
        found.extend((is_test && found.iter().all(|other| other.def.name != def.name)).then_some(method));
    }
    Ok(found)
}

pub fn plan(linker: &'static Linker, test: &Candidate) -> Result<Plan, Error> {
    let (class, method) = (test.class(), test.method);
    let (own, inherited) = (Marks::of(linker, method.class, &method.def.attributes)?, Marks::inherited(linker, class)?);
    let of_class = Marks::of(linker, class, &class.def.attributes)?;
    let runner = inherited.get(RUN_WITH).map(|it| it.get("value"));
    let is_old = class.extends(TEST_CASE) && runner.is_none();
    // JUnit 3 reads no annotations of methods.
    let ignore = own.get("org/junit/Ignore").filter(|_| !is_old).or(of_class.get("org/junit/Ignore"));
    if let Some(ignore) = ignore.filter(|_| !test.selection.ignores_conditions) {
        return Ok(Plan::Skip(format!("it has {}", spelled(ignore))));
    }
    let may_repeat = match runner {
        Some(runner) => !matches!(runner, Some(Element::Class(class)) if STANDARD_RUNNERS.contains(class)),
        None => hierarchy(class).flat_map(Class::methods).any(|it| it.def.name == "suite"),
    };
    Ok(test.under(if is_old { "JUnit3" } else { "JUnit4" }, if may_repeat { Runs::Each } else { Runs::All }))
}
