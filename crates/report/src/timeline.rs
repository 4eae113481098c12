//! The states along a counterexample, as the page shows them. Threads and objects share one series of numbers.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::{Frame, TraceLine};

/// The page has only the end of a longer trace.
pub const MAX_STEPS: usize = 20_000;
pub const MAX_FRAMES: usize = 40;
/// In one state view, the nearest to a variable first.
pub const MAX_OBJECTS: usize = 200;
pub const MAX_ELEMENTS: usize = 32;

#[derive(Debug, Default)]
pub struct Timeline {
    /// Frames and steps refer to these by position.
    pub places: Vec<CodeLocation>,
    /// Of threads and locks.
    pub names: BTreeMap<u32, String>,
    /// The state in which it fails.
    pub ending: StateView,
    /// The ending's moment, if it is that of a throw. Steps may follow it, as those of a `finally` block do.
    pub thrown_at: Option<usize>,
}

#[derive(Debug)]
pub struct CodeLocation {
    pub frame: Frame,
    /// The BIR of a Java method, and the location in it.
    pub bir: Option<(Arc<str>, String)>,
}

/// What a line of the trace has beyond its text.
#[derive(Debug)]
pub struct StepView {
    pub thread: u32,
    pub place: usize,
    /// Its thread took the processor from one that could have gone on.
    pub preempts: bool,
    /// What the JDK did for it, and where.
    pub inside: Vec<(usize, String)>,
    pub after: Arc<StateView>,
}

#[derive(Debug, Clone, Default)]
pub struct StateView {
    /// Later views have higher numbers.
    pub moment: usize,
    /// The frame that has acted last, as it was then, if its method has returned since.
    pub returned: Option<FrameView>,
    pub threads: BTreeMap<u32, ThreadView>,
    /// The objects that hold static fields or globals.
    pub roots: Vec<u32>,
    pub objects: BTreeMap<u32, Arc<ObjectView>>,
}

impl StateView {
    /// Roughly the memory that it takes, without the objects' views, which it shares with others.
    pub fn bytes(&self) -> usize {
        // A B-tree has room for 11 entries at least, and is about half full.
        let tree = |entries: usize, size: usize| (2 * entries).max(11) * (size + size_of::<u32>());
        let frames = self.threads.values().flat_map(|thread| &thread.frames).chain(&self.returned);
        size_of::<StateView>()
            + tree(self.threads.len(), size_of::<ThreadView>())
            + tree(self.objects.len(), size_of::<Arc<ObjectView>>())
            + frames.map(|frame| size_of::<FrameView>() + Variable::bytes(&frame.locals)).sum::<usize>()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ThreadView {
    /// Words that follow its name, and come before that of `on`.
    pub state: &'static str,
    pub on: Option<u32>,
    /// The thread that has to move before this one can.
    pub blocker: Option<u32>,
    pub holds: Vec<u32>,
    /// The innermost first.
    pub frames: Vec<FrameView>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct FrameView {
    pub place: usize,
    pub locals: Vec<Variable>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct ObjectView {
    pub fields: Vec<Variable>,
    /// How many elements are left out.
    pub more: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Variable {
    pub name: String,
    pub value: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<u32>,
}

impl Variable {
    /// Roughly the memory that these take.
    pub fn bytes(variables: &[Variable]) -> usize {
        const ALLOCATION: usize = 24;
        variables.iter().map(|it| size_of::<Variable>() + it.name.len() + it.value.len() + 2 * ALLOCATION).sum()
    }
}

/// Call when a trace has grown by a line.
pub fn forget_oldest(trace: &mut [TraceLine]) {
    keep_last(trace, MAX_STEPS);
}

/// Leaves a view to only so many lines at the end of a trace.
pub fn keep_last(trace: &mut [TraceLine], lines: usize) {
    for line in trace.iter_mut().rev().skip(lines) {
        if line.step_view.take().is_none() {
            break;
        }
    }
}
