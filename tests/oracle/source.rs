//! Writes a scenario's Java source, by filling in `Scenario.java`.
//!
//! HotSpot and the checker run the same class files, and the source needs nothing else, so a failure can be repeated by
//! hand from what the test prints.

use fastrand::Rng;

use super::table::{Family, Isolation, Tables, choose};

const TEMPLATE: &str = include_str!("Scenario.java");

pub struct Scenario {
    pub class: String,
    pub family: &'static str,
    /// Main is one of them.
    pub threads: usize,
    pub isolation: Isolation,
    pub source: String,
    /// The part of the source that came from the tables.
    code: String,
}

impl Scenario {
    /// Whether it could tell that the jitter has parked a thread.
    pub fn observes_parking(&self) -> bool {
        self.code.contains("LockSupport") || self.observes_states()
    }

    /// Whether it could tell that a thread is blocked in the harness or in a class loader.
    pub fn observes_states(&self) -> bool {
        self.code.contains("getState")
    }

    /// Whether a spurious wake-up could change its output. The JDK's own waits are all in loops.
    pub fn observes_spurious_wakeups(&self) -> bool {
        self.code.contains("LockSupport.park") || self.code.contains(".wait(")
    }
}

/// Who does what. Thread 0 is main.
pub struct Plan<'a> {
    pub family: &'a Family,
    /// Those of the threads after main.
    pub kinds: Vec<ThreadKind>,
    /// For each thread, its steps as indices into `operations`.
    pub bodies: Vec<Vec<usize>>,
    pub operations: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ThreadKind {
    Platform,
    Daemon,
    Virtual,
}

impl Plan<'_> {
    pub fn write(mut self, tables: &Tables, class: String, rng: &mut Rng) -> Scenario {
        let fields = tables.fields_for(self.operations.iter().map(String::as_str));
        let is_process = self.family.isolation == Isolation::Process;
        let mut main = self.starts(fields.iter().any(|field| field.name == "group"));
        if !is_process {
            main.extend((1..self.bodies.len()).map(|thread| format!("join(t{thread});")));
        }
        let mut last = if is_process { Vec::new() } else { vec!["Thread.interrupted();".to_owned()] };
        for java in fields.iter().flat_map(|field| &field.last) {
            last.push(format!("step({});", self.operations.len()));
            self.operations.push(choose(java, rng));
        }
        let fields: Vec<String> = fields.iter().map(|field| choose(field.java, rng)).collect();
        let cases: Vec<String> = self.operations.iter().enumerate().map(|(step, java)| case(step, java)).collect();
        let bodies = self.bodies.iter().enumerate().map(|(thread, steps)| {
            let steps: Vec<String> = steps.iter().map(|step| format!("step({step});")).collect();
            format!("case {thread} -> {{ jitter({}); {} }}", self.bodies.len(), steps.join(" "))
        });
        let source = TEMPLATE
            .replace("PRINTS_EACH_STEP = false", &format!("PRINTS_EACH_STEP = {is_process}"))
            .replace("new String[0]", &format!("new String[{}]", cases.len()))
            .replace("// The generator puts the fields here.", &fields.join("\n    "))
            .replace("// The generator puts the operations here.", &cases.join("\n            "))
            .replace("// The generator puts the bodies here.", &bodies.collect::<Vec<_>>().join("\n            "))
            .replace("// The generator puts the work of the main thread here.", &main.join("\n        "))
            .replace("// The generator puts the last steps here.", &last.join("\n        "))
            .replace("Scenario", &class);
        let code = [fields, cases].concat().join("\n");
        let isolation = match self.family.isolation {
            Isolation::Object if self.kinds.contains(&ThreadKind::Virtual) => Isolation::Threads,
            isolation => isolation,
        };
        Scenario { class, family: self.family.name, threads: self.bodies.len(), isolation, source, code }
    }

    /// Main's statements up to the end of its own operations. Platform threads join the field `group` if there is one.
    fn starts(&self, has_group: bool) -> Vec<String> {
        let mut main = Vec::new();
        for (thread, &kind) in (1..).zip(&self.kinds) {
            let maker = match kind {
                ThreadKind::Virtual => "Thread.ofVirtual().unstarted(",
                ThreadKind::Platform | ThreadKind::Daemon if has_group => "new Thread(group, ",
                ThreadKind::Platform | ThreadKind::Daemon => "new Thread(",
            };
            main.push(format!("t{thread} = {maker}new Body({thread}));"));
            if kind == ThreadKind::Daemon {
                main.push(format!("t{thread}.setDaemon(true);"));
            }
        }
        main.extend((1..self.bodies.len()).map(|thread| format!("t{thread}.start();")));
        main.push("body(0);".to_owned());
        main
    }
}

fn case(step: usize, java: &str) -> String {
    if java.ends_with([';', '}']) {
        format!("case {step} -> {{ {java} }}")
    } else {
        format!("case {step} -> {{ return {java}; }}")
    }
}
