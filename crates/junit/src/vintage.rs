//! JUnit 4. Its own runner does the work, under `bogorvm.runtime.Vintage`, so rules mean what they always do.

use bogorvm_base::Error;
use bogorvm_frontend::classfile::Element;
use bogorvm_frontend::program::{Class, Linker, Method};

use super::marks::{Marks, hierarchy, spelled};
use super::{Candidate, Plan};

const TEST: &str = "org/junit/Test";
const TEST_CASE: &str = "junit/framework/TestCase";
const STANDARD_RUNNERS: [&str; 2] = ["org/junit/runners/JUnit4", "org/junit/runners/BlockJUnit4ClassRunner"];

/// A method stays a test when it is overridden, with or without the annotation.
pub fn methods(linker: &'static Linker, class: &'static Class) -> Result<Vec<&'static Method>, Error> {
    let mut found: Vec<&Method> = Vec::new();
    for method in hierarchy(class).filter(|class| !class.is_interface()).flat_map(Class::methods) {
        let is_test = class.extends(TEST_CASE) && method.def.name.starts_with("test")
            || Marks::of(linker, method.class, &method.def.attributes)?.has(TEST);
        found.extend((is_test && found.iter().all(|other| other.def.name != method.def.name)).then_some(method));
    }
    Ok(found)
}

pub fn plan(linker: &'static Linker, test: &Candidate) -> Result<Plan, Error> {
    let (class, method) = (test.class(), test.method);
    let (own, inherited) = (Marks::of(linker, method.class, &method.def.attributes)?, Marks::inherited(linker, class)?);
    let of_class = Marks::of(linker, class, &class.def.attributes)?;
    let ignore = [&own, &of_class].into_iter().find_map(|marks| marks.get("org/junit/Ignore"));
    let runner = inherited.get("org/junit/runner/RunWith").filter(
        |runner| !matches!(runner.get("value"), Some(Element::Class(class)) if STANDARD_RUNNERS.contains(class)),
    );
    Ok(match (ignore.filter(|_| !test.ignores_conditions), runner) {
        (Some(ignore), _) => Plan::Skip(format!("it has {}", spelled(ignore))),
        (_, Some(runner)) => Plan::Refuse(format!("JUnit's {} has no model", spelled(runner))),
        _ if class.extends(TEST_CASE) => Plan::Refuse("JUnit 3's TestCase has no model".to_owned()),
        _ => Plan::Run { harness: "Vintage", arguments: vec![class.java_name(), method.def.name.to_owned()] },
    })
}
