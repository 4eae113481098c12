//! Finds the tests of JUnit and TestNG in class files, and chooses a harness for each. Nothing here runs Java.

mod discovery;
mod jupiter;
mod marks;
pub mod pattern;
mod script;
mod testng;
mod vintage;

use bogorvm_frontend::classfile::Annotation;
use bogorvm_frontend::program::{Class, Method};
pub use discovery::{ClassOfTests, Selection, select, survey, tests_in};

#[derive(Clone)]
pub struct Test {
    /// The class that JUnit would name, with `$` before a nested one.
    pub class: String,
    /// Its class, after those that enclose that one's instances.
    pub classes: Vec<&'static Class>,
    pub method: &'static Method,
    pub plan: Plan,
    /// Its `@ModelCheck`, or the nearest class's.
    pub model_check: Option<Annotation>,
    /// The numbers of the invocations that the user has asked for. All, if there are none.
    pub wanted: Vec<usize>,
    /// Its number from 1, and what the framework calls it, if this is one invocation of several.
    pub invocation: Option<(usize, String)>,
}

#[derive(Clone)]
pub enum Plan {
    /// Its framework runs it, under a harness in `bogorvm.runtime.tests`.
    Run(Launch),
    /// `bogorvm.runtime.Jupiter` runs it by these words. JUnit may have given it a time limit.
    Script { words: Vec<String>, has_timeout: bool },
    /// Its framework would not run it, for this reason.
    Skip(String),
    /// It runs only under this condition, which only JUnit's engine can evaluate.
    Conditional(String),
    /// It needs this, which has no model.
    Refuse(String),
}

#[derive(Clone)]
pub struct Launch {
    pub harness: &'static str,
    pub runs: Runs,
    ignores_conditions: bool,
    /// The method's name and parameter types, and its classes.
    target: Vec<String>,
}

/// Which invocations of a test method a harness runs.
#[derive(Clone, PartialEq)]
pub enum Runs {
    All,
    /// The others only repeat it.
    First,
    /// None. It lists them, so that each can be checked by itself.
    Each,
    /// The one that it has listed under this key.
    One(String),
    /// All but so many at the start.
    After(usize),
}

impl Launch {
    /// As `Target.java` reads them.
    pub fn words(&self) -> Vec<String> {
        let invocation = match &self.runs {
            Runs::All => String::new(),
            Runs::First => "first".to_owned(),
            Runs::Each => "?".to_owned(),
            Runs::One(key) => key.clone(),
            Runs::After(count) => format!(">{count}"),
        };
        [self.ignores_conditions.to_string(), invocation].into_iter().chain(self.target.clone()).collect()
    }
}

/// A test method, with its class and the classes that enclose that one's instances, outermost first.
struct Candidate<'a> {
    classes: &'a [&'static Class],
    method: &'static Method,
    selection: &'a Selection,
}

impl Test {
    pub fn name(&self) -> String {
        let number = self.invocation.as_ref().map(|(number, _)| format!("[{number}]")).unwrap_or_default();
        format!("{}#{}{number}", self.class, self.method.def.name)
    }

    /// The outermost classes of all that its own code is written in, by their internal names.
    pub fn own_classes(&self) -> Vec<&'static str> {
        let all = self.classes.iter().flat_map(|class| marks::hierarchy(class));
        all.filter_map(|class| class.name.split('$').next()).collect()
    }

    /// The same method, with all its invocations in one run.
    pub fn whole(&self) -> Test {
        self.running(Runs::All)
    }

    /// The same method, with other invocations.
    pub fn running(&self, runs: Runs) -> Test {
        let mut test = self.clone();
        if let Plan::Run(launch) = &mut test.plan {
            launch.runs = runs;
        }
        test
    }
}

impl Candidate<'_> {
    fn class(&self) -> &'static Class {
        self.classes[self.classes.len() - 1]
    }

    fn under(&self, harness: &'static str, runs: Runs) -> Plan {
        let def = self.method.def;
        let parameters = def.descriptor[1..].split(')').next().unwrap_or_default();
        let classes = self.classes.iter().map(|class| class.java_name());
        let target = [def.name.to_owned(), parameters.to_owned()].into_iter().chain(classes).collect();
        Plan::Run(Launch { harness, runs, ignores_conditions: self.selection.ignores_conditions, target })
    }
}
