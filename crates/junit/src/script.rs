//! JUnit 5 and 6 where the class path has their API but no engine. The life cycle of a plain test is worked out here, and
//! `bogorvm.runtime.Jupiter` carries it out.

use bogorvm_base::Error;
use bogorvm_frontend::classfile::{Annotation, Element, flag};
use bogorvm_frontend::program::{Class, Linker, Method};

use super::jupiter::{OTHER_TESTS, annotated, api};
use super::marks::{Marks, hierarchy, sets_timeout, spelled};
use super::{Candidate, Plan};

const NEEDS_ENGINE: &str = "needs JUnit's engine; add junit-jupiter-engine to the class path";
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

pub fn plan(linker: &'static Linker, test: &Candidate) -> Result<Plan, Error> {
    let lifecycle = setting(linker, test, "junit.jupiter.testinstance.lifecycle.default")?;
    let shares_instance = lifecycle.eq_ignore_ascii_case("per_class");
    let mut script = Script {
        linker,
        test,
        shares_instance,
        words: Vec::new(),
        instances: 0,
        marks: Marks::default(),
        refusal: None,
    };
    script.write()?;
    let condition = script.marks.0.iter().find(|it| it.class.starts_with(api!("condition/")));
    if let Some(condition) = condition.filter(|_| !test.selection.ignores_conditions) {
        return Ok(Plan::Conditional(spelled(condition)));
    }
    let has_timeout =
        test.classes.iter().try_fold(false, |has, class| Ok::<_, Error>(has || sets_timeout(linker, class)?))?;
    Ok(match script.marks.0.iter().find_map(refusal).or(script.refusal).or(global_extensions(linker, test)?) {
        Some(reason) => Plan::Refuse(reason),
        None => Plan::Script { words: script.words, has_timeout },
    })
}

fn refusal(annotation: &Annotation) -> Option<String> {
    let is_understood =
        |name: &str| UNDERSTOOD.contains(&name) || name.starts_with("parallel/") || name.starts_with("condition/");
    let name = annotation.class.strip_prefix("org/junit/jupiter/")?;
    let moves_test = matches!(annotation.get("threadMode"), Some(Element::Enum("SEPARATE_THREAD")));
    (moves_test || !name.strip_prefix("api/").is_some_and(is_understood))
        .then(|| format!("{} {NEEDS_ENGINE}", spelled(annotation)))
}

/// One of JUnit's configuration parameters, or nothing.
pub fn setting(linker: &Linker, test: &Candidate, key: &str) -> Result<String, Error> {
    let files = linker.class_path().resources("junit-platform.properties")?;
    let file = files.first().and_then(|(_, bytes)| java_properties::read(&bytes[..]).ok()).unwrap_or_default();
    let given = test.selection.properties.iter().rfind(|(name, _)| name == key).map(|(_, value)| value);
    Ok(given.or(file.get(key)).map(|value| value.trim().to_owned()).unwrap_or_default())
}

fn global_extensions(linker: &Linker, test: &Candidate) -> Result<Option<String>, Error> {
    const KEY: &str = "junit.jupiter.extensions.autodetection.enabled";
    let is_on = setting(linker, test, KEY)?.eq_ignore_ascii_case("true");
    let listed = linker.class_path().resources("META-INF/services/org.junit.jupiter.api.extension.Extension")?;
    Ok((is_on && !listed.is_empty()).then(|| format!("{KEY} {NEEDS_ENGINE}")))
}

/// The harness's arguments: for each operation its name, a level of nesting, a class and a method.
struct Script<'a> {
    linker: &'static Linker,
    test: &'a Candidate<'a>,
    /// What a class without `@TestInstance` does.
    shares_instance: bool,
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
            self.refuse(format!("a test with {} {NEEDS_ENGINE}", spelled(kind)));
        }
        for (level, &class) in classes.iter().enumerate() {
            let marks = Marks::inherited(self.linker, class)?;
            let lifecycle = marks.get(api!("TestInstance")).and_then(|it| it.get("value"));
            if lifecycle.map_or(self.shares_instance, |it| matches!(it, Element::Enum("PER_CLASS"))) {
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
            self.refuse(format!("{} has parameters, and so {NEEDS_ENGINE}", method.def.name));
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
                self.refuse(format!("the constructor of {name} has parameters, and so {NEEDS_ENGINE}"));
            }
            self.words.extend(["new".into(), level.to_string(), class.java_name(), String::new()]);
            self.instances = level + 1;
        }
    }

    fn refuse(&mut self, reason: String) {
        self.refusal.get_or_insert(reason);
    }
}
