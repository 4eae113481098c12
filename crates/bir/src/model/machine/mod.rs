//! Runs a model: which threads can move, and what a step does.

pub mod choices;
mod evaluate;
mod locks;
pub mod memory;
mod snapshot;
mod step;
mod threads;

use std::sync::{Arc, OnceLock};

use bogorvm_engine::control::Deadline;
use bogorvm_engine::limit::Limit;
use choices::Chooser;
pub use memory::{Address, FIRST_FIELD, Mark, Memory, Shape};
pub use step::Observer;

use super::code::{Code, Expression, Location};
use super::scheduler::{Scheduler, Thread};
use super::types::TypeId;
use crate::syntax::Span;

const WORK_BETWEEN_POLLS: u32 = 1 << 14;

/// All that stays the same during a check.
pub struct Plan {
    pub code: Code,
    pub shapes: Vec<Shape>,
    pub first_element: u32,
    /// The funs that the options name.
    pub invariants: Vec<usize>,
    pub boundary: Option<usize>,
    pub heuristic: Option<usize>,
    pub schedulers: Vec<Arc<dyn Scheduler>>,
    /// Keep the states along a counterexample.
    pub keeps_states: bool,
    pub symmetric_sets: bool,
    pub symmetric_threads: bool,
    pub lists_outcomes: bool,
    pub profiles: bool,
    pub deadline: Deadline,
    pub max_words: usize,
    /// The first limit that any run of any worker has met.
    pub cut_short: OnceLock<Limit>,
}

#[derive(Clone)]
pub struct Machine<'m> {
    pub plan: &'m Plan,
    pub code: &'m Code,
    pub memory: Memory,
    /// The thread that runs, and its innermost frame. Both are 0 while a predicate is evaluated.
    pub thread: Address,
    pub frame: Address,
    /// What runs, or last ran.
    pub span: Span,
    pub fault: Option<Fault>,
    /// The lock that a trial run last could not get.
    pub wanted: Address,
    /// The values of funs' parameters and of `let`, and where the innermost fun's begin.
    bound: Vec<u64>,
    base: usize,
    /// Of the expressions that are being evaluated.
    depth: usize,
    received: u64,
    work: u32,
    chooser: Chooser,
    enabled: Vec<u32>,
    ready: Vec<Thread<'m>>,
}

/// Why a transition does not run to its end.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Trap {
    /// Its guard is false, or its lock is taken.
    Blocked,
    /// An assumption is false.
    Dropped,
    Thrown,
    Exited,
    /// [`Machine::fault`] says what.
    Fault,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Fault {
    Assertion,
    Uncaught(Address),
    /// What kind of error it is, and the details.
    Error(&'static str, String),
    Invariant(usize),
    /// Not the model's fault: the checker cannot go on.
    Limit(Limit),
}

pub type Outcome<T = ()> = Result<T, Trap>;

impl Fault {
    /// With the place, it tells like failures from others.
    pub fn signature(&self) -> u64 {
        match self {
            Fault::Error(kind, _) => xxhash_rust::xxh3::xxh3_64(kind.as_bytes()),
            Fault::Assertion | Fault::Uncaught(_) | Fault::Invariant(_) | Fault::Limit(_) => 0,
        }
    }
}

impl Plan {
    pub fn new(code: Code) -> Plan {
        let top = code.types.top.map_or(0, |top| code.types.records[top].fields.len());
        Plan {
            shapes: code.types.ids().map(|ty| Shape::of(&code, ty)).collect(),
            first_element: FIRST_FIELD + top as u32,
            invariants: Vec::new(),
            boundary: None,
            heuristic: None,
            cut_short: OnceLock::new(),
            schedulers: code.extensions.iter().filter_map(|extension| extension.scheduler()).collect(),
            keeps_states: false,
            symmetric_sets: true,
            symmetric_threads: false,
            lists_outcomes: false,
            profiles: false,
            deadline: Deadline::default(),
            max_words: u32::MAX as usize,
            code,
        }
    }

    #[inline]
    pub fn shape(&self, ty: TypeId) -> &Shape {
        &self.shapes[ty.0 as usize]
    }
}

impl<'m> Machine<'m> {
    /// In the first state, unless it has a fault.
    pub fn start(plan: &'m Plan) -> Machine<'m> {
        let globals = plan.code.globals.iter().map(|global| global.initial);
        let mut machine = Machine {
            plan,
            code: &plan.code,
            memory: Memory::new([0; memory::FIRST_GLOBAL as usize].into_iter().chain(globals).collect()),
            thread: 0,
            frame: 0,
            span: Span::default(),
            fault: None,
            wanted: 0,
            bound: vec![0; plan.code.bound_values],
            base: 0,
            depth: 0,
            received: 0,
            work: 0,
            chooser: Chooser::new(0),
            enabled: Vec::new(),
            ready: Vec::new(),
        };
        _ = plan.code.prologue.iter().try_for_each(|action| {
            machine.act(action)?;
            match machine.chooser.next_way {
                Some(_) => machine.fail("choice", "there is one first state, so an initial value cannot choose"),
                None => Ok(()),
            }
        });
        machine
    }

    #[inline]
    pub fn location(&self) -> &'m Location {
        &self.code.locations[self.memory.location(self.frame) as usize]
    }

    #[cold]
    pub fn halt<T>(&mut self, fault: Fault) -> Outcome<T> {
        if let Fault::Limit(limit) = fault {
            self.plan.cut_short.get_or_init(|| limit);
        }
        self.fault = Some(fault);
        Err(Trap::Fault)
    }

    #[cold]
    #[inline(never)]
    pub fn fail<T>(&mut self, kind: &'static str, details: impl Into<String>) -> Outcome<T> {
        self.halt(Fault::Error(kind, details.into()))
    }

    /// The address of so many new words, all zero.
    #[inline]
    pub fn allocate(&mut self, words: usize) -> Outcome<Address> {
        let address = self.memory.words.len();
        if address + words + 2 * self.memory.log.len() > self.plan.max_words {
            return self.halt(Fault::Limit(Limit::Heap));
        }
        self.memory.words.resize(address + words, 0);
        Ok(address as Address)
    }

    /// One of `count` ways, which must not be 0.
    #[inline]
    pub fn choose(&mut self, count: usize) -> Outcome<usize> {
        self.chooser.choose(count).map_or_else(|| self.halt(Fault::Limit(Limit::Choices)), Ok)
    }

    /// Called wherever a single step could go on for long.
    #[inline]
    fn poll(&mut self) -> Outcome {
        self.work += 1;
        if self.work < WORK_BETWEEN_POLLS {
            return Ok(());
        }
        self.plan.deadline.passed().map_or(Ok(()), |limit| self.halt(Fault::Limit(limit)))?;
        self.work = 0;
        Ok(())
    }

    /// Tries each way that an attempt can choose, and undoes it, until one gives something.
    #[inline]
    fn some_way<T>(&mut self, mut attempt: impl FnMut(&mut Self) -> Outcome<Option<T>>) -> Outcome<Option<T>> {
        let (outer, mark, mut way) = (self.chooser, self.memory.mark(), 0);
        let found = loop {
            self.chooser = Chooser::new(way);
            let found = attempt(self);
            self.memory.undo(mark);
            match (found, self.chooser.next_way) {
                (Ok(None), Some(next)) if self.poll().is_ok() => way = next,
                (Ok(None), Some(_)) => break Err(Trap::Fault),
                (found, _) => break found,
            }
        };
        self.chooser = outer;
        found
    }

    /// The first value of a fun without parameters that is wanted, in any way that the fun can choose.
    pub fn find_value(&mut self, fun: usize, is_wanted: impl Fn(u64) -> bool) -> Outcome<Option<u64>> {
        (self.thread, self.frame, self.span) = (0, 0, self.code.funs[fun].span);
        let call = Expression::Call(fun as u32, Box::new([]));
        self.some_way(|machine| Ok(Some(machine.evaluate(&call)?).filter(|&value| is_wanted(value))))
    }

    pub fn holds(&mut self, predicate: usize) -> Outcome<bool> {
        Ok(self.find_value(predicate, |value| value == 0)?.is_none())
    }

    #[inline]
    pub fn check_invariants(&mut self) -> Outcome {
        let plan = self.plan;
        plan.invariants
            .iter()
            .try_for_each(|&fun| if self.holds(fun)? { Ok(()) } else { self.halt(Fault::Invariant(fun)) })
    }
}
