//! The edits that could matter to a counterexample: those about the lines that it runs.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use bogorvm_base::wording::dotted;
use bogorvm_frontend::classfile::op::*;
use bogorvm_frontend::classfile::{Code, Instruction, Member, Operation, flag};
use bogorvm_frontend::program::{Class, Field};
use bogorvm_report::{Frame, Report};

use crate::edit::{Change, Edit, Lock};
use crate::rewrite::{acquisitions, guard_of, is_wait, span_of};
use crate::source::Sources;

/// A method's ranges grow with the square of this.
const MAX_LINES_IN_METHOD: usize = 8;
const TWINS: [(&str, &str); 7] = [
    ("java/util/HashMap", "java/util/concurrent/ConcurrentHashMap"),
    ("java/util/TreeMap", "java/util/concurrent/ConcurrentSkipListMap"),
    ("java/util/ArrayList", "java/util/concurrent/CopyOnWriteArrayList"),
    ("java/util/HashSet", "java/util/concurrent/CopyOnWriteArraySet"),
    ("java/util/TreeSet", "java/util/concurrent/ConcurrentSkipListSet"),
    ("java/util/ArrayDeque", "java/util/concurrent/ConcurrentLinkedDeque"),
    ("java/util/PriorityQueue", "java/util/concurrent/PriorityBlockingQueue"),
];

pub(crate) struct Program<'a> {
    /// Those of the application that the check has loaded.
    pub classes: &'a [&'static Class],
    pub sources: Sources,
    /// The `main` or the test.
    pub entry: Option<Frame>,
}

/// A method, with the lines of it that a counterexample runs.
struct Visit {
    class: &'static Class,
    method: usize,
    code: Code,
    lines: BTreeSet<u16>,
}

pub(crate) fn frames(report: &Report) -> impl Iterator<Item = &Frame> {
    let stacks = report.violation.iter().flat_map(|it| &it.threads).flat_map(|thread| &thread.stack);
    let races = report.races.iter().flat_map(|race| &race.accesses).map(|access| &access.at);
    report.trace.iter().map(|line| &line.at).chain(stacks).chain(races).filter(|frame| !frame.library)
}

fn codes(class: &'static Class) -> impl Iterator<Item = (usize, Code)> {
    class.def.methods.iter().enumerate().filter_map(|(position, method)| Some((position, method.code().ok()??)))
}

/// The call that gives all that this one does, and more.
fn stronger(callee: Member) -> Option<&'static str> {
    let (is_handle, is_atomic) =
        (callee.class == "java/lang/invoke/VarHandle", callee.class.starts_with("java/util/concurrent/atomic/"));
    Some(match callee.name {
        "notify" if callee.descriptor == "()V" => "notifyAll",
        "signal" if callee.class.ends_with("/Condition") => "signalAll",
        _ if !is_handle && !is_atomic => return None,
        "get" | "getOpaque" | "getAcquire" if is_handle => "getVolatile",
        "set" | "setOpaque" | "setRelease" if is_handle => "setVolatile",
        "getPlain" | "getOpaque" | "getAcquire" => "get",
        "setPlain" | "setOpaque" | "setRelease" | "lazySet" => "set",
        "compareAndExchangeAcquire" | "compareAndExchangeRelease" => "compareAndExchange",
        name if name.starts_with("weakCompareAndSet") => "compareAndSet",
        _ => return None,
    })
}

impl Visit {
    fn operations(&self) -> impl Iterator<Item = (usize, u16, &Operation)> {
        let all = self.code.instructions.iter().enumerate();
        all.filter(|(_, it)| self.lines.contains(&it.line)).map(|(index, it)| (index, it.line, &it.operation))
    }

    /// Whether one of these lines makes an assertion.
    fn asserts(&self, lines: &RangeInclusive<u16>) -> bool {
        self.code.instructions.iter().filter(|it| lines.contains(&it.line)).any(|it| match it.operation {
            Operation::Field(_, field) => field.name == "$assertionsDisabled",
            Operation::Invoke(_, callee) => callee.class.contains("Assert") || callee.name.starts_with("assert"),
            _ => false,
        })
    }
}

impl Program<'_> {
    /// The smallest first.
    pub fn candidates(&self, report: &Report) -> Vec<Edit> {
        let mut all = Vec::new();
        for &class in self.classes {
            let name = dotted(class.name);
            let frames: Vec<&Frame> = frames(report).filter(|frame| frame.class == name).collect();
            for (method, code) in codes(class).take_while(|_| !frames.is_empty()) {
                let own = frames.iter().filter(|frame| frame.method == class.def.methods[method].name);
                let is_run =
                    |line: &u16| own.clone().any(|frame| frame.line == Some(class.def.source_line((*line).into())));
                let lines = code.instructions.iter().map(|it| it.line).filter(is_run).collect();
                let visit = Visit { class, method, code, lines };
                all.extend(self.of_fields(&visit));
                let changes = [self.of_calls(&visit), self.of_collections(&visit), self.of_locks(&visit)].concat();
                all.extend(changes.into_iter().map(|change| Edit { class, change }));
            }
        }
        all.sort_by_key(Edit::size);
        let mut edits = Vec::new();
        for edit in all {
            if !edits.contains(&edit) && edit.apply(&mut edit.class.def.clone()).is_some() {
                edits.push(edit);
            }
        }
        edits
    }

    fn field(&self, member: Member) -> Option<&'static Field> {
        self.classes
            .iter()
            .find(|class| class.name == member.class)?
            .field(member.name)
            .filter(|it| self.classes.contains(&it.class))
    }

    /// Whether each constructor sets it once on a straight path or calls another, and nothing else can set it.
    fn could_be_final(&self, field: &'static Field) -> bool {
        let (class, mut all_writes) = (field.class, 0);
        let is_write = |it: &Instruction| matches!(it.operation, Operation::Field(PUTFIELD, member) if (member.class, member.name) == (class.name, field.def.name));
        let delegates = |it: &Instruction| matches!(it.operation, Operation::Invoke(INVOKESPECIAL, callee) if (callee.class, callee.name) == (class.name, "<init>"));
        let fits = |(method, mut code): (usize, Code)| {
            let writes = code.instructions.iter().filter(|it| is_write(it)).count();
            let (write, mut is_straight) = (code.instructions.iter().position(is_write), code.catches.is_empty());
            for (index, instruction) in code.instructions.iter_mut().enumerate() {
                instruction.operation.for_each_target(|target| is_straight &= Some(index.min(*target)) > write);
            }
            all_writes += writes;
            let has_to_write = class.def.methods[method].name == "<init>" && !code.instructions.iter().any(delegates);
            writes == usize::from(has_to_write) && (is_straight || !has_to_write)
        };
        // Other classes of its file can write a private field, and the check may not have loaded them.
        field.def.has(flag::PRIVATE)
            && !field.def.has(flag::STATIC)
            && codes(class).all(fits)
            && self.sources.assignments(field).is_some_and(|count| count <= all_writes)
    }

    fn of_fields(&self, visit: &Visit) -> Vec<Edit> {
        let used = visit
            .operations()
            .filter_map(|(_, _, it)| if let Operation::Field(_, member) = it { self.field(*member) } else { None });
        let mut edits = Vec::new();
        for field in used.filter(|field| !field.def.has(flag::FINAL | flag::VOLATILE | flag::SYNTHETIC)) {
            let (class, beside) = (field.class, self.sources.declared_with(field));
            if beside.iter().all(|it| self.could_be_final(it)) {
                edits.push(Edit { class, change: Change::Final(beside.iter().map(|it| it.def.name).collect()) });
            }
            edits.push(Edit { class, change: Change::Volatile(beside.iter().map(|it| it.def.name).collect()) });
        }
        edits
    }

    fn of_calls(&self, visit: &Visit) -> Vec<Change> {
        let method = visit.method;
        let change = |(index, line, operation): (usize, u16, &Operation)| match *operation {
            _ if visit.asserts(&(line..=line)) => None,
            _ if is_wait(operation) => {
                Some(Change::Loop { method, line: visit.code.instructions[guard_of(&visit.code, index)?[0]].line })
            }
            Operation::Invoke(_, from) => Some(Change::Call { method, line, from, to: stronger(from)? }),
            _ => None,
        };
        visit.operations().filter_map(change).collect()
    }

    /// A collection is mostly made before the trace begins, so this takes all that the class makes and uses only through interfaces.
    fn of_collections(&self, visit: &Visit) -> Vec<Change> {
        let is_named = |name: &str| {
            let names = |operation: &Operation| match operation {
                Operation::Invoke(_, it) | Operation::Field(_, it) => {
                    it.class == name && it.name != "<init>" || it.descriptor.contains(&format!("L{name};"))
                }
                _ => false,
            };
            visit.class.def.methods.iter().any(|it| it.descriptor.contains(&format!("L{name};")))
                || codes(visit.class).any(|(_, code)| code.instructions.iter().any(|it| names(&it.operation)))
        };
        let made = visit.code.instructions.iter().filter_map(|it| match it.operation {
            Operation::Type(NEW, class) => {
                TWINS.into_iter().find(|twin| twin.0 == class && !is_named(class)).map(|twin| (it.line, twin))
            }
            _ => None,
        });
        made.map(|(line, (from, to))| Change::Twin { method: visit.method, line, from, to }).collect()
    }

    fn of_locks(&self, visit: &Visit) -> Vec<Change> {
        let (method, def, line) =
            (visit.method, &visit.class.def.methods[visit.method], |index: usize| visit.code.instructions[index].line);
        let is_entry =
            self.entry.as_ref().is_some_and(|it| it.class == dotted(visit.class.name) && it.method == def.name);
        if visit.lines.is_empty() || def.name.starts_with('<') {
            return Vec::new();
        }
        let taken = acquisitions(&visit.code);
        let pairs = taken.array_windows().map(|pair| pair.each_ref().map(|it| line(it.start)));
        let mut changes: Vec<Change> = pairs
            .filter(|lines| lines[0] < lines[1] && visit.lines.contains(&lines[1]))
            .map(|lines| Change::Swap { method, lines })
            .collect();
        if !is_entry && !def.has(flag::SYNCHRONIZED | flag::SYNTHETIC) && !visit.class.is_interface() {
            changes.push(Change::Synchronized(method));
        }
        let lines: Vec<u16> = visit.lines.iter().copied().take(MAX_LINES_IN_METHOD).collect();
        for (index, &first) in lines.iter().enumerate() {
            let whole = lines[index..]
                .iter()
                .filter_map(|&last| self.sources.statements(visit.class, def, &visit.code, first..=last));
            for lines in whole.filter(|lines| !visit.asserts(lines)) {
                changes.extend(self.locks_for(visit, &lines).into_iter().map(|lock| Change::Block {
                    method,
                    lines: lines.clone(),
                    lock,
                }));
            }
        }
        changes
    }

    /// The final fields that these lines use, the object and its class.
    fn locks_for(&self, visit: &Visit, lines: &RangeInclusive<u16>) -> Vec<Lock> {
        let has_receiver = !visit.class.def.methods[visit.method].has(flag::STATIC);
        let as_lock = |operation: &Operation| {
            let &Operation::Field(opcode, field) = operation else { return None };
            let is_fixed = self
                .field(field)
                .is_some_and(|it| it.class == visit.class && it.def.has(flag::FINAL) && !it.def.has(flag::SYNTHETIC));
            // Locking one of the JDK's concurrent objects would puzzle any reader.
            let is_plain = field.descriptor.starts_with('L') && !field.descriptor.contains("/concurrent/");
            (is_fixed && is_plain && (opcode == GETSTATIC || has_receiver))
                .then_some(Lock::Field { field, is_static: opcode == GETSTATIC })
        };
        let inside = &visit.code.instructions[span_of(&visit.code, lines).unwrap_or_default()];
        let is_named =
            |name: &&str| name.rsplit('$').next().is_some_and(|last| !last.starts_with(|it: char| it.is_ascii_digit()));
        let class = Some(visit.class.name).filter(is_named).or(visit.class.name.split('$').next()).map(Lock::Class);
        inside
            .iter()
            .filter_map(|it| as_lock(&it.operation))
            .chain(has_receiver.then_some(Lock::This))
            .chain(class)
            .collect()
    }
}
