//! Finds JUnit tests in class files, and works out how each is run. Nothing here runs Java.

mod discovery;
mod jupiter;
mod marks;
pub mod pattern;
mod vintage;

use bogorvm_frontend::classfile::Annotation;
use bogorvm_frontend::program::{Class, Method};
pub use discovery::{Selection, select};

pub struct Test {
    /// The class that JUnit would name, with `$` before a nested one.
    pub class: String,
    pub method: &'static Method,
    pub plan: Plan,
    /// Its `@ModelCheck`, or the nearest class's.
    pub model_check: Option<Annotation>,
    /// JUnit may give it, or a method around it, a time limit.
    pub has_timeout: bool,
}

pub enum Plan {
    /// Runs a `main` of `bogorvm.runtime`.
    Run { harness: &'static str, arguments: Vec<String> },
    /// JUnit would not run it, for this reason.
    Skip(String),
    /// It runs only under this condition, which JUnit alone can evaluate.
    Conditional(String),
    /// It needs this, which has no model.
    Refuse(String),
}

/// A test method, with its class and the classes that enclose that one's instances, outermost first.
struct Candidate<'a> {
    classes: &'a [&'static Class],
    method: &'static Method,
    ignores_conditions: bool,
}

impl Test {
    pub fn name(&self) -> String {
        format!("{}#{}", self.class, self.method.def.name)
    }
}

impl Candidate<'_> {
    fn class(&self) -> &'static Class {
        self.classes[self.classes.len() - 1]
    }
}
