//! TestNG. Its own code runs a test, under `bogorvm.runtime.tests.TestNg`.

use bogorvm_base::Error;
use bogorvm_frontend::classfile::{Annotation, Element, flag};
use bogorvm_frontend::program::{Class, Linker, Method};

use super::marks::{Marks, hierarchy};
use super::{Candidate, Plan, Runs};

const TEST: &str = "org/testng/annotations/Test";
const IGNORE: &str = "org/testng/annotations/Ignore";

/// `@Test` on a class makes a test of each public method that returns nothing and has no other role.
pub fn methods(linker: &'static Linker, class: &'static Class) -> Result<Vec<&'static Method>, Error> {
    let mut found: Vec<&Method> = Vec::new();
    for owner in hierarchy(class) {
        let has_only_tests = Marks::inherited(linker, owner)?.has(TEST);
        for method in owner.methods() {
            let (def, marks) = (method.def, Marks::of(linker, owner, &method.def.attributes)?);
            let is_plain = def.has(flag::PUBLIC)
                && !def.has(flag::STATIC | flag::SYNTHETIC)
                && def.descriptor.ends_with(")V")
                && def.name != "<init>"
                && !marks.0.iter().any(gives_another_role);
            let is_test = marks.has(TEST) && def.name != "<init>" || has_only_tests && is_plain;
            found.extend((is_test && found.iter().all(|other| other.def.name != def.name)).then_some(method));
        }
    }
    Ok(found)
}

fn gives_another_role(annotation: &Annotation) -> bool {
    let name = annotation.class.strip_prefix("org/testng/annotations/").unwrap_or_default();
    ["Before", "After", "DataProvider", "Factory", "ObjectFactory"].iter().any(|role| name.starts_with(role))
}

pub fn plan(linker: &'static Linker, test: &Candidate) -> Result<Plan, Error> {
    let mut marks = Marks::of(linker, test.method.class, &test.method.def.attributes)?;
    marks.0.extend(Marks::inherited(linker, test.class())?.0);
    let is_off = |test: &Annotation| matches!(test.get("enabled"), Some(Element::Boolean(false)));
    let has_rows = marks.0.iter().any(|it| it.class == TEST && it.get("dataProvider").is_some());
    Ok(match marks.get(TEST).is_some_and(is_off) || marks.has(IGNORE) {
        true => Plan::Skip("TestNG is told not to run it".to_owned()),
        false => test.under("TestNg", if has_rows { Runs::Each } else { Runs::All }),
    })
}
