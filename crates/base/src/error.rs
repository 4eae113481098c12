//! Why a check could not start or go on: the input's fault, never the checked program's.

use crate::ClassPathError;
use crate::spelling::nearest_test;
use crate::wording::dotted;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    ClassPath(#[from] ClassPathError),
    #[error("class {class} in {origin} is damaged: {cause}")]
    MalformedClass { class: String, origin: String, cause: String },
    #[error("method {method} is malformed: {cause}")]
    MalformedMethod { method: String, cause: String },
    #[error(
        "class {class} was compiled for Java {release}, but the JDK is {jdk}; pass --jdk with JDK {release} or newer"
    )]
    ClassTooNew { class: String, release: u32, jdk: u32 },
    #[error("{}", missing(.class, .needed_by))]
    MissingClass { class: String, needed_by: Option<String> },
    #[error("class {class} is not on the class path; did you mean {nearest}?")]
    MisspeltClass { class: String, nearest: String },
    #[error("class {class} has no main method")]
    NoMainMethod { class: String },
    #[error("cannot use {}: {cause}", .file.display())]
    File { file: std::path::PathBuf, cause: String },
    #[error("no JUnit test matches {name}{}", listed(.name, .candidates))]
    NoSuchTest { name: String, candidates: Vec<String> },
    #[error("{0}")]
    Usage(String),
    /// What is wrong with a BIR file, with the lines in question.
    #[error("{0}")]
    Model(String),
    #[error("no class in the input has a main method")]
    NoMainClass,
    #[error("several classes have a main method; choose one with --main: {}", .candidates.join(", "))]
    SeveralMainClasses { candidates: Vec<String> },
    #[error("the JDK's class library did not start: {cause}")]
    Boot { cause: String },
}

fn missing(class: &str, needed_by: &Option<String>) -> String {
    let needed = needed_by.as_ref().map(|place| format!(", and {place} needs it")).unwrap_or_default();
    if class.starts_with("java.") {
        format!(
            "class {class} is not in the JDK{needed}; if its lib/modules is whole, pass --jdk with a release that has it"
        )
    } else {
        format!("class {class} is not on the class path{needed}; add its jar or folder with --class-path")
    }
}

fn listed(name: &str, tests: &[String]) -> String {
    const MOST: usize = 20;
    match nearest_test(&dotted(name), tests) {
        Some(nearest) => format!("; did you mean {nearest}?"),
        None if tests.is_empty() => "; is its class among the inputs?".to_owned(),
        None => format!("; there are:\n  {}", tests[..tests.len().min(MOST)].join("\n  ")),
    }
}
