//! One edit, and its words.

use std::ops::RangeInclusive;

use bogorvm_frontend::classfile::{Member, MemberDef};
use bogorvm_frontend::program::Class;

#[derive(Clone, PartialEq)]
pub struct Edit {
    pub(crate) class: &'static Class,
    pub(crate) change: Change,
}

/// A method is given by its position in its class.
#[derive(Clone, PartialEq)]
pub(crate) enum Change {
    /// All the fields of one declaration.
    Volatile(Vec<&'static str>),
    Final(Vec<&'static str>),
    Synchronized(usize),
    /// Every call of this method on a line calls another of the same class.
    Call {
        method: usize,
        line: u16,
        from: Member,
        to: &'static str,
    },
    /// A `new` of a collection, with no argument but a capacity.
    Twin {
        method: usize,
        line: u16,
        from: &'static str,
        to: &'static str,
    },
    /// The `if` on this line, round a wait, becomes a `while`.
    Loop {
        method: usize,
        line: u16,
    },
    /// The locks that are taken on these two lines change places.
    Swap {
        method: usize,
        lines: [u16; 2],
    },
    Block {
        method: usize,
        lines: RangeInclusive<u16>,
        lock: Lock,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lock {
    This,
    Class(&'static str),
    /// Of the edited class.
    Field {
        field: Member,
        is_static: bool,
    },
}

pub(crate) fn simple_name(class: &str) -> &str {
    class.rsplit(['/', '$']).next().unwrap_or(class)
}

impl Lock {
    pub fn text(self) -> String {
        match self {
            Lock::This => "this".to_owned(),
            Lock::Class(class) => format!("{}.class", simple_name(class)),
            // A local variable may have the same name.
            Lock::Field { field, is_static: true } => format!("{}.{}", simple_name(field.class), field.name),
            Lock::Field { field, .. } => format!("this.{}", field.name),
        }
    }
}

impl Edit {
    pub(crate) fn method(&self, position: usize) -> &'static MemberDef {
        self.class.methods()[position].def
    }

    /// How large a reviewer would find it.
    pub(crate) fn size(&self) -> u32 {
        match &self.change {
            Change::Final(fields) => 1 + fields.len() as u32,
            Change::Volatile(fields) => 2 + fields.len() as u32,
            Change::Call { .. } | Change::Loop { .. } => 3,
            Change::Swap { .. } | Change::Twin { .. } => 4,
            Change::Synchronized(_) => 5,
            Change::Block { lines, lock, .. } => 6 + lines.len() as u32 + u32::from(matches!(lock, Lock::Class(_))),
        }
    }

    /// Whether the two cannot be made together.
    pub(crate) fn overlaps(&self, other: &Edit) -> bool {
        let lines = |edit: &Edit| match &edit.change {
            Change::Call { line, .. } | Change::Twin { line, .. } | Change::Loop { line, .. } => Some(*line..=*line),
            Change::Swap { lines, .. } => Some(lines[0]..=lines[1]),
            Change::Block { lines, .. } => Some(lines.clone()),
            _ => None,
        };
        let meet = lines(self).zip(lines(other)).is_some_and(|(a, b)| a.start() <= b.end() && b.start() <= a.end());
        self.class == other.class
            && match (&self.change, &other.change) {
                (Change::Volatile(a) | Change::Final(a), Change::Volatile(b) | Change::Final(b)) => a == b,
                (a @ Change::Call { .. }, b @ Change::Call { .. }) => a == b,
                (a, b) => meet || a == b,
            }
    }

    pub(crate) fn words(&self) -> String {
        let (class, file) = (simple_name(self.class.name), self.class.def.source_file.unwrap_or(self.class.name));
        let line = |line: u16| self.class.def.source_line(line.into());
        let named = |fields: &[&str]| fields.iter().map(|it| format!("{class}.{it}")).collect::<Vec<_>>().join(" and ");
        match &self.change {
            Change::Volatile(fields) => format!("make {} volatile", named(fields)),
            Change::Final(fields) => format!("make {} final", named(fields)),
            Change::Synchronized(method) => format!("make {class}.{} synchronized", self.method(*method).name),
            Change::Call { line: at, from, to, .. } => {
                format!("call {to} in place of {} at {file}:{}", from.name, line(*at))
            }
            Change::Twin { line: at, from, to, .. } => {
                format!("use a {} in place of the {} at {file}:{}", simple_name(to), simple_name(from), line(*at))
            }
            Change::Loop { line: at, .. } => format!("turn the if at {file}:{} into a while", line(*at)),
            Change::Swap { lines, .. } => {
                format!("take the locks at {file}:{} and {} in the other order", line(lines[0]), line(lines[1]))
            }
            Change::Block { lines, lock, .. } => {
                let (first, last) = (line(*lines.start()), line(*lines.end()));
                let rest = if first == last { String::new() } else { format!(" to {last}") };
                format!("put {file}:{first}{rest} in synchronized ({})", lock.text())
            }
        }
    }
}
