//! Says whose code has reached something that has no model: the user's own line, and the library in between.

use std::path::Path;

use bogorvm_frontend::classpath::ClassPath;
use bogorvm_report::{Frame, Refusal, Report, Verdict};
use rustc_hash::FxHashMap;

use super::{Explainer, by_age};
use crate::vm::Vm;

/// Reasons are written as if the program itself had made the call.
const SUBJECT: &str = "the program ";

#[derive(Clone, PartialEq)]
enum Author {
    /// The class is among the inputs, or in a folder, as the other classes of a build are.
    User,
    /// With the name of its jar.
    Library(String),
    /// The JDK, or whatever has defined the class at run time.
    Other,
}

impl Explainer {
    pub(super) fn refusal(&mut self, vm: &Vm, reason: String, stack: Vec<Frame>) -> Report {
        let class_path = vm.linker.class_path();
        let mut authors = Authors::new(&class_path);
        let user_frame = authors.users_frame(&stack);
        let library = stack[..user_frame.unwrap_or(stack.len())].iter().find_map(|frame| authors.library_of(frame));
        let mut notes = Vec::new();
        match (user_frame, &library) {
            (Some(index), Some(library)) => {
                let (line, call) = (stack[index].location(), stack[index - 1].method_name());
                notes.push(format!("{line} gets there by calling {call}"));
                notes.push(format!("try a setting of {library} that avoids this, or a fake in place of that call"));
            }
            (Some(index), None) if reason.ends_with("no model") => {
                let line = stack[index].location();
                notes.push(format!("try a fake in place of the call at {line}, or leave it out of what is checked"));
            }
            (None, Some(library)) => {
                let thread = self.thread_name(vm, vm.current);
                let elsewhere = by_age(vm).into_iter().find_map(|id| {
                    let stack = self.stack(vm.state().threads.stack(id));
                    let line = stack[authors.users_frame(&stack)?].location();
                    Some(format!(", while {} is at {line}", self.thread_name(vm, id)))
                });
                notes.push(format!("this happens in {thread}{}", elsewhere.unwrap_or_default()));
                notes.push(format!("try a setting of {library} that avoids this, or a fake in its place"));
            }
            _ => {}
        }
        let reason = match (&library, reason.strip_prefix(SUBJECT)) {
            (Some(library), Some(deed)) => format!("{library} {deed}"),
            (Some(library), None) => format!("in {library}, {reason}"),
            (None, _) => reason,
        };
        let mut report = Report::unchecked(Verdict::Unsupported, reason);
        report.refusal = Refusal { library, user_frame };
        (report.stack, report.notes) = (stack, notes);
        report
    }
}

/// Finds out who has written a class. A class path that cannot be read any more only costs the explanation.
struct Authors<'a> {
    class_path: &'a ClassPath,
    inputs: Vec<String>,
    known: FxHashMap<String, Author>,
}

impl<'a> Authors<'a> {
    fn new(class_path: &'a ClassPath) -> Authors<'a> {
        Authors { class_path, inputs: class_path.input_classes().unwrap_or_default(), known: FxHashMap::default() }
    }

    /// The index of the innermost frame that the user has written.
    fn users_frame(&mut self, stack: &[Frame]) -> Option<usize> {
        stack.iter().position(|frame| self.of(frame) == Author::User)
    }

    fn library_of(&mut self, frame: &Frame) -> Option<String> {
        if let Author::Library(jar) = self.of(frame) { Some(jar) } else { None }
    }

    fn of(&mut self, frame: &Frame) -> Author {
        let name = frame.class.replace('.', "/");
        let find = || match self.class_path.class(&name) {
            _ if !frame.library && self.inputs.binary_search(&name).is_ok() => Author::User,
            Ok(Some(found)) => match found.origin.rsplit_once("!/").and_then(|(jar, _)| Path::new(jar).file_name()) {
                Some(jar) => Author::Library(jar.to_string_lossy().into_owned()),
                None if frame.library => Author::Other,
                None => Author::User,
            },
            Ok(None) | Err(_) => Author::Other,
        };
        self.known.entry(frame.class.clone()).or_insert_with(find).clone()
    }
}
