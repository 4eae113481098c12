//! Which tests the user asked for.

use std::collections::BTreeMap;

use bogorvm_base::Error;
use bogorvm_base::wording::dotted;
use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::program::{Class, Linker, Method};

use super::marks::{MODEL_CHECK, Marks, hierarchy, load};
use super::pattern::Pattern;
use super::{Candidate, Plan, Test, jupiter, testng, vintage};

type Finder = fn(&'static Linker, &'static Class) -> Result<Vec<&'static Method>, Error>;
type Planner = fn(&'static Linker, &Candidate) -> Result<Plan, Error>;

const FRAMEWORKS: [(Finder, Planner); 3] =
    [(vintage::methods, vintage::plan), (testng::methods, testng::plan), (jupiter::methods, jupiter::plan)];

#[derive(Default)]
pub struct Selection {
    pub patterns: Vec<String>,
    /// Also every test of the inputs that has `@ModelCheck`.
    pub annotated: bool,
    /// Unless there are none, a test has to match one of these too.
    pub includes: Vec<String>,
    pub excludes: Vec<String>,
    /// `@Disabled`, `@Ignore` and conditions leave no test out.
    pub ignores_conditions: bool,
    /// The system properties, some of which configure JUnit.
    pub properties: Vec<(String, String)>,
}

/// The tests, by name, and a sentence for each part of the selection that found none.
pub fn select(linker: &'static Linker, selection: &Selection) -> Result<(Vec<Test>, Vec<String>), Error> {
    let parse = |texts: &[String]| texts.iter().map(|text| Pattern::new(text)).collect::<Vec<_>>();
    let (mut patterns, includes, excludes) =
        (parse(&selection.patterns), parse(&selection.includes), parse(&selection.excludes));
    let mut classes = linker.input_classes()?;
    classes.retain(|class| selection.annotated || patterns.iter().any(|pattern| pattern.may_reach(class)));
    classes.retain(|class| may_hold_tests(class));
    for pattern in &mut patterns {
        let named = outermost_class(linker, &pattern.class)?;
        pattern.is_qualified = named.is_some();
        classes.extend(named.filter(|class| !classes.contains(class)));
    }
    let (mut tests, mut passed_over, mut is_used) = (BTreeMap::new(), Vec::new(), vec![false; patterns.len()]);
    for class in classes {
        // A wildcard makes every class a candidate, and one that cannot be loaded matters only if it is meant.
        let is_meant = || selection.annotated || patterns.iter().any(|pattern| pattern.names(&class));
        let found = match load(linker, &class) {
            Err(_) if !is_meant() => continue,
            loaded => tests_of(linker, loaded?, selection)?,
        };
        for (names, mut test) in found {
            let matches = |pattern: &Pattern| pattern.matches(&names, test.method.def.name);
            let numbers = patterns.iter().filter(|it| matches(it)).map(|pattern| pattern.invocation);
            test.wanted = numbers.collect::<Option<_>>().unwrap_or_default();
            patterns.iter().zip(&mut is_used).for_each(|(pattern, is_used)| *is_used |= matches(pattern));
            let is_wanted = patterns.iter().any(matches) || selection.annotated && test.model_check.is_some();
            if !is_wanted {
                passed_over.push(test.name());
            } else if (includes.is_empty() || includes.iter().any(matches)) && !excludes.iter().any(matches) {
                tests.insert((test.name(), test.method.def.descriptor), test);
            }
        }
    }
    let mut misses = Vec::new();
    for ((text, pattern), _) in selection.patterns.iter().zip(&patterns).zip(is_used).filter(|(_, is_used)| !is_used) {
        if !pattern.is_wild() {
            // A misspelt class has kept its tests from being looked at.
            if let Some(class) = linker.nearest_class(&pattern.class) {
                let tests = tests_of(linker, load(linker, &class.replace('.', "/"))?, selection)?;
                passed_over.extend(tests.iter().map(|(_, test)| test.name()));
                passed_over.sort();
                passed_over.dedup();
            }
            return Err(Error::NoSuchTest { name: text.clone(), candidates: passed_over });
        }
        misses.push(format!("no test matches {text}"));
    }
    if tests.is_empty() && misses.is_empty() {
        let is_filtered = !includes.is_empty() || !excludes.is_empty();
        misses.push(
            if is_filtered { "the includes and excludes leave no test" } else { "no test has @ModelCheck" }.into(),
        );
    }
    Ok((tests.into_values().collect(), misses))
}

/// Local and anonymous classes do not, so it does not matter if they cannot be loaded.
fn may_hold_tests(class: &str) -> bool {
    !class.split('$').skip(1).any(|part| part.starts_with(|first: char| first.is_ascii_digit()))
}

/// The tests of one class that stands by itself, or why it cannot be read.
pub type ClassOfTests = (String, Result<Vec<Test>, Error>);

/// Every class of the inputs that has tests which the includes and excludes leave, or that cannot be loaded and may have.
pub fn survey(linker: &'static Linker, selection: &Selection) -> Result<Vec<ClassOfTests>, Error> {
    let parse = |texts: &[String]| texts.iter().map(|text| Pattern::new(text)).collect::<Vec<_>>();
    let (includes, excludes) = (parse(&selection.includes), parse(&selection.excludes));
    let is_wanted = |names: &[String], method: &str| {
        let matches = |pattern: &Pattern| pattern.matches(names, method);
        (includes.is_empty() || includes.iter().any(matches)) && !excludes.iter().any(matches)
    };
    let mut found = Vec::new();
    for class in linker.input_classes()?.into_iter().filter(|class| may_hold_tests(class)) {
        match load(linker, &class).and_then(|class| tests_of(linker, class, selection)) {
            Ok(mut tests) => {
                tests.retain(|(names, test)| is_wanted(names, test.method.def.name));
                tests.sort_by_key(|(_, test)| test.name());
                found.extend(
                    (!tests.is_empty()).then(|| (class, Ok(tests.into_iter().map(|(_, test)| test).collect()))),
                );
            }
            Err(error) if looks_like_test(linker, &class) && is_wanted(std::slice::from_ref(&class), "") => {
                found.push((class, Err(error)))
            }
            Err(_) => {}
        }
    }
    Ok(found)
}

/// By the names that build tools go by, or because its file mentions a framework.
fn looks_like_test(linker: &Linker, class: &str) -> bool {
    let file = linker.class_path().class(class).ok().flatten();
    let text = file.as_ref().map(|file| String::from_utf8_lossy(&file.bytes)).unwrap_or_default();
    class.contains("Test")
        || ["IT", "ITCase", "Spec"].iter().any(|ending| class.ends_with(ending))
        || ["org/junit/", "org/testng/", "junit/framework/"].iter().any(|package| text.contains(package))
}

/// The tests of one such class, by its internal name.
pub fn tests_in(linker: &'static Linker, class: &str, selection: &Selection) -> Result<Vec<Test>, Error> {
    Ok(tests_of(linker, load(linker, class)?, selection)?.into_iter().map(|(_, test)| test).collect())
}

/// A class that is named in full may be anywhere on the class path.
fn outermost_class(linker: &Linker, name: &str) -> Result<Option<String>, Error> {
    let name = name.replace('.', "/");
    for end in name.match_indices('/').map(|(end, _)| end).chain([name.len()]) {
        if linker.class_path().class(&name[..end])?.is_some() {
            return Ok(Some(name[..end].to_owned()));
        }
    }
    Ok(None)
}

fn is_concrete(class: &Class) -> bool {
    class.def.flags & (flag::ABSTRACT | flag::INTERFACE) == 0
}

/// The tests of a class that stands by itself, and of its inner classes. Each comes with the names of its classes.
fn tests_of(
    linker: &'static Linker,
    root: &'static Class,
    selection: &Selection,
) -> Result<Vec<(Vec<String>, Test)>, Error> {
    let is_enclosed =
        |inner: &bogorvm_frontend::program::InnerClass| inner.outer.is_none() || inner.flags & flag::STATIC == 0;
    if !is_concrete(root) || root.inner_classes().iter().any(|inner| inner.inner == root.name && is_enclosed(inner)) {
        return Ok(Vec::new());
    }
    let (mut tests, mut waiting) = (Vec::new(), vec![(vec![root], vec![root.name.to_owned()])]);
    while let Some((classes, names)) = waiting.pop() {
        let (class, name) = (classes[classes.len() - 1], &names[names.len() - 1]);
        let mut model_check = None;
        for &around in &classes {
            model_check = Marks::inherited(linker, around)?.get(MODEL_CHECK).cloned().or(model_check);
        }
        let mut methods: Vec<(&Method, Planner)> = Vec::new();
        // Only Jupiter has tests in inner classes.
        for (find, plan) in &FRAMEWORKS[if classes.len() == 1 { 0 } else { FRAMEWORKS.len() - 1 }..] {
            let mut found = find(linker, class)?;
            found.retain(|method| methods.iter().all(|(other, _)| other.def.name != method.def.name));
            methods.extend(found.into_iter().map(|method| (method, *plan)));
        }
        for (method, plan) in methods {
            let plan = plan(linker, &Candidate { classes: &classes, method, selection })?;
            let own = Marks::of(linker, method.class, &method.def.attributes)?.get(MODEL_CHECK).cloned();
            let (class, model_check) = (dotted(name), own.or_else(|| model_check.clone()));
            tests.push((
                names.clone(),
                Test {
                    class,
                    classes: classes.clone(),
                    method,
                    plan,
                    model_check,
                    wanted: Vec::new(),
                    invocation: None,
                },
            ));
        }
        for holder in hierarchy(class) {
            for inner in holder.inner_classes().iter().filter(|it| it.outer == Some(holder.name) && is_enclosed(it)) {
                let nested = load(linker, inner.inner)?;
                // An inner class may extend its outer one, and so inherit itself.
                if is_concrete(nested) && !classes.contains(&nested) {
                    let name = format!("{name}${}", inner.simple_name.unwrap_or_default());
                    waiting.push(([&classes[..], &[nested]].concat(), [&names[..], &[name]].concat()));
                }
            }
        }
    }
    Ok(tests)
}
