//! JUnit 5 and 6. The life cycle is worked out here, and `bogorvm.runtime.Jupiter` carries it out.

use bogorvm_base::Error;
use bogorvm_frontend::classfile::{Annotation, Element, flag};
use bogorvm_frontend::program::{Class, Linker, Method, Origin};

use super::marks::{MODEL_CHECK, Marks, hierarchy, spelled};
use super::{Candidate, Plan};

macro_rules! api {
    ($name:literal) => {
        concat!("org/junit/jupiter/api/", $name)
    };
}

/// One search covers every schedule that repeating a test could come across.
const PLAIN_TESTS: [&str; 3] = [api!("Test"), api!("RepeatedTest"), MODEL_CHECK];
const OTHER_TESTS: [&str; 4] = [
    api!("TestFactory"),
    api!("TestTemplate"),
    "org/junit/jupiter/params/ParameterizedTest",
    "org/junit/platform/commons/annotation/Testable",
];
/// Honoured, or without meaning for one test by itself. Any other annotation of Jupiter's is refused.
const UNDERSTOOD: [&str; 18] = [
    "Test",
    "RepeatedTest",
    "BeforeAll",
    "AfterAll",
    "BeforeEach",
    "AfterEach",
    "Nested",
    "TestInstance",
    "Disabled",
    "Timeout",
    "DisplayName",
    "DisplayNameGeneration",
    "IndicativeSentencesGeneration",
    "Tag",
    "Tags",
    "Order",
    "TestMethodOrder",
    "TestClassOrder",
];

/// The methods that are tests, whether or not they can be checked.
pub fn methods(linker: &'static Linker, class: &'static Class) -> Result<Vec<&'static Method>, Error> {
    annotated(linker, class, &[&PLAIN_TESTS[..], &OTHER_TESTS].concat())
}

/// The methods with one of these annotations that nothing overrides, in the order in which Jupiter calls before methods.
fn annotated(linker: &'static Linker, class: &'static Class, names: &[&str]) -> Result<Vec<&'static Method>, Error> {
    let mut found = Vec::new();
    for method in inherited_methods(class) {
        let marks = Marks::of(linker, method.class, &method.def.attributes)?;
        found.extend(names.iter().any(|name| marks.has(name)).then_some(method));
    }
    Ok(found)
}

fn inherited_methods(class: &'static Class) -> Vec<&'static Method> {
    let java_hash =
        |name: &str| name.encode_utf16().fold(0i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    let mut own: Vec<_> = class.methods().iter().filter(|method| !method.def.has(flag::SYNTHETIC)).collect();
    own.sort_by_key(|method| (java_hash(method.def.name), method.def.name));
    let mut all: Vec<&Method> = Vec::new();
    for supertype in class.parent.iter().chain(&class.interfaces).filter(|it| it.origin == Origin::Application) {
        all.extend(inherited_methods(supertype));
    }
    all.extend(own);
    let is_needed = |&(index, method): &(usize, &&Method)| {
        !all[..index].iter().any(|other| std::ptr::eq(*other, *method))
            && !all.iter().any(|other| overrides(other, method))
    };
    all.iter().enumerate().filter(is_needed).map(|(_, method)| *method).collect()
}

fn overrides(lower: &Method, upper: &Method) -> bool {
    let parameters = |method: &Method| method.def.descriptor.split(')').next();
    let is_below = lower.class.is_subtype_of(upper.class) || upper.class.is_interface() && !lower.class.is_interface();
    lower.def.name == upper.def.name
        && parameters(lower) == parameters(upper)
        && lower.class != upper.class
        && is_below
        && !upper.def.has(flag::STATIC | flag::PRIVATE)
        && (upper.def.has(flag::PUBLIC | flag::PROTECTED) || lower.class.package() == upper.class.package())
}

pub fn plan(linker: &'static Linker, test: &Candidate) -> Result<Plan, Error> {
    let mut script = Script { linker, test, words: Vec::new(), instances: 0, marks: Marks::default(), refusal: None };
    script.write()?;
    if !test.ignores_conditions {
        if let Some(disabled) = disabling(linker, test)? {
            return Ok(Plan::Skip(format!("it has {}", spelled(&disabled))));
        } else if let Some(condition) = script.marks.0.iter().find(|it| it.class.starts_with(api!("condition/"))) {
            return Ok(Plan::Conditional(spelled(condition)));
        }
    }
    Ok(match script.marks.0.iter().find_map(refusal).or(script.refusal).or(global_extensions(linker)?) {
        Some(reason) => Plan::Refuse(reason),
        None => Plan::Run { harness: "Jupiter", arguments: script.words },
    })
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

fn refusal(annotation: &Annotation) -> Option<String> {
    let is_understood =
        |name: &str| UNDERSTOOD.contains(&name) || name.starts_with("parallel/") || name.starts_with("condition/");
    let name = annotation.class.strip_prefix("org/junit/jupiter/")?;
    (!name.strip_prefix("api/").is_some_and(is_understood))
        .then(|| format!("JUnit's {} has no model", spelled(annotation)))
}

fn global_extensions(linker: &Linker) -> Result<Option<String>, Error> {
    const KEY: &str = "junit.jupiter.extensions.autodetection.enabled";
    let files = linker.class_path().resources("junit-platform.properties")?;
    let settings = files.first().and_then(|(_, bytes)| java_properties::read(&bytes[..]).ok()).unwrap_or_default();
    let is_on = settings.get(KEY).is_some_and(|value| value.trim().eq_ignore_ascii_case("true"));
    let listed = linker.class_path().resources("META-INF/services/org.junit.jupiter.api.extension.Extension")?;
    Ok((is_on && !listed.is_empty()).then(|| format!("the extensions that {KEY} turns on have no model")))
}

/// The harness's arguments: for each operation its name, a level of nesting, a class and a method.
struct Script<'a> {
    linker: &'static Linker,
    test: &'a Candidate<'a>,
    words: Vec<String>,
    /// How many of the test's classes have their instance by now.
    instances: usize,
    /// Of all the classes, fields and methods that take part.
    marks: Marks,
    refusal: Option<String>,
}

impl Script<'_> {
    fn write(&mut self) -> Result<(), Error> {
        let Candidate { classes, method, .. } = *self.test;
        let marks = Marks::of(self.linker, method.class, &method.def.attributes)?;
        if let Some(kind) = OTHER_TESTS.iter().find_map(|name| marks.get(name)) {
            self.marks.0.push(kind.clone());
            self.refuse(format!("a test with {} has no model", spelled(kind)));
        } else if method.def.has(flag::STATIC | flag::PRIVATE) {
            self.refuse(format!("{} is static or private, so JUnit would not run it", method.def.name));
        }
        for (level, &class) in classes.iter().enumerate() {
            let marks = Marks::inherited(self.linker, class)?;
            if level > 0 && !marks.has(api!("Nested")) {
                self.refuse(format!("{} has no @Nested, so JUnit would not run its tests", class.java_name()));
            }
            let lifecycle = marks.get(api!("TestInstance")).and_then(|it| it.get("value"));
            if matches!(lifecycle, Some(Element::Enum("PER_CLASS"))) {
                self.instantiate(level + 1);
            }
            self.marks.0.extend(marks.0);
            for field in hierarchy(class).flat_map(Class::fields) {
                self.marks.0.extend(Marks::of(self.linker, field.class, &field.def.attributes)?.0);
            }
            self.surround(level, api!("BeforeAll"), api!("AfterAll"))?;
        }
        self.instantiate(classes.len());
        // Jupiter clears the interrupt flag between a test and the methods that come after all tests.
        self.words.extend(["defer", "0", "java.lang.Thread", "interrupted"].map(String::from));
        // All the after methods run, even if the first before method gives up.
        (0..classes.len()).try_for_each(|level| self.defer(level, api!("AfterEach")))?;
        (0..classes.len()).try_for_each(|level| self.call(level, api!("BeforeEach")))?;
        self.invoke("call", classes.len() - 1, method)
    }

    fn surround(&mut self, level: usize, before: &str, after: &str) -> Result<(), Error> {
        self.defer(level, after).and_then(|()| self.call(level, before))
    }

    fn call(&mut self, level: usize, annotation: &str) -> Result<(), Error> {
        let methods = annotated(self.linker, self.test.classes[level], &[annotation])?;
        methods.into_iter().try_for_each(|method| self.invoke("call", level, method))
    }

    /// Deferred methods run last first. That puts subclasses first, but within a class the order stays.
    fn defer(&mut self, level: usize, annotation: &str) -> Result<(), Error> {
        let methods = annotated(self.linker, self.test.classes[level], &[annotation])?;
        let mut ordered = methods.chunk_by(|a, b| a.class == b.class).flat_map(|of_class| of_class.iter().rev());
        ordered.try_for_each(|method| self.invoke("defer", level, method))
    }

    fn invoke(&mut self, operation: &str, level: usize, method: &'static Method) -> Result<(), Error> {
        self.marks.0.extend(Marks::of(self.linker, method.class, &method.def.attributes)?.0);
        if !method.def.descriptor.starts_with("()") {
            self.refuse(format!("{} has parameters, and JUnit's parameter resolvers have no model", method.def.name));
        } else if method.def.descriptor != "()V" {
            self.refuse(format!("{} returns a value, so JUnit would not run it", method.def.name));
        } else if !method.def.has(flag::STATIC) {
            self.instantiate(level + 1);
        }
        self.words.extend([operation.into(), level.to_string(), method.class.java_name(), method.def.name.into()]);
        Ok(())
    }

    fn instantiate(&mut self, count: usize) {
        for level in self.instances..count {
            let class = self.test.classes[level];
            let outer = class.inner_classes().iter().find(|it| it.inner == class.name).and_then(|it| it.outer);
            let wanted = format!("({})V", outer.filter(|_| level > 0).map(|it| format!("L{it};")).unwrap_or_default());
            if class.method("<init>", &wanted).is_none() {
                let name = class.java_name();
                self.refuse(format!("the constructor of {name} has parameters, and JUnit's resolvers have no model"));
            }
            self.words.extend(["new".into(), level.to_string(), class.java_name(), String::new()]);
            self.instances = level + 1;
        }
    }

    fn refuse(&mut self, reason: String) {
        self.refusal.get_or_insert(reason);
    }
}
