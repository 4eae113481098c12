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
    pub threads: BTreeMap<u32, ThreadView>,
    /// The objects that hold static fields or globals.
    pub roots: Vec<u32>,
    pub objects: BTreeMap<u32, Arc<ObjectView>>,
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

/// Call when a trace has grown by a line.
pub fn forget_oldest(trace: &mut [TraceLine]) {
    if let Some(oldest) = trace.len().checked_sub(MAX_STEPS + 1) {
        trace[oldest].step_view = None;
    }
}
