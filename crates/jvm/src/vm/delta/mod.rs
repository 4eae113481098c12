//! Delta execution: one step of many states of a lone thread at once, each operation decoded once for all of them.
//!
//! The states are images at a choice. A lane that meets an operation which the lanes cannot run leaves, and the VM
//! finishes its step, once for all lanes that left in the same state. Whatever is out of the ordinary, a failure
//! above all, is only handed back to the search, which then takes the same steps one by one.

mod interpret;
mod lanes;
mod memory;

use std::ops::Range;

use bogorvm_engine::schedule::{Arrival, Cause, Expansions, Move, Prospect, StepEnd};
use bogorvm_frontend::program::Method;
use bogorvm_frontend::program::code::Op;
use interpret::Run;
use lanes::{Column, Lane, Lanes, MAX_LANES};
use memory::Memory;

use super::safepoint::TICKS_BETWEEN_SAFEPOINTS;
use super::{Findings, StepResult, Vm};
use crate::state::{CallStack, Fingerprint, Frame, Image, Imager, Mark, Resume, Status, Thread, ThreadId, World};

const MAIN: ThreadId = ThreadId(0);
/// For the lanes, and again for the VM. So the step as a whole reaches no safepoint, at which it might end.
const MAX_TICKS: u64 = TICKS_BETWEEN_SAFEPOINTS / 2;
const MAX_FRAMES: usize = 128;
const MAX_REGISTERS: usize = 1 << 10;
const MAX_WAYS: u64 = 1 << 12;
/// Each lane starts with a copy of them.
const MAX_WARM_WORDS: usize = 1 << 12;
/// All of a batch's images are kept until it is done.
const STEPS_IN_BATCH: u64 = 1 << 14;
const REMEMBERED: usize = 1 << 16;

pub struct Delta {
    base: Mark,
    /// An image has no room for these, so a state has one only if they are as at the base.
    constants: (Thread, World),
    imager: Imager,
    columns: Vec<Column>,
    memory: Vec<u64>,
    /// By call stack: if it is at a choice, which live register holds the number of ways.
    ways_registers: Vec<Option<usize>>,
    /// A cache of the states within a step from which the VM has already gone on.
    finished: Vec<Fingerprint>,
    tally: Tally,
    /// For each step of a batch, the image with which its lane left.
    exits: Vec<Range<usize>>,
    /// Those of the batch.
    findings: Findings,
}

/// How much work there has been. A tick is a call or a backward jump.
#[derive(Debug, Default)]
struct Tally {
    /// The steps that were not handed back.
    steps: u64,
    /// Ticks of all active lanes at once, and the same counted for each lane.
    joint_ticks: u64,
    lane_ticks: u64,
    vm_ticks: u64,
}

/// The natives that mean nothing to lanes, or little.
enum VerifyCall {
    Pick,
    Show,
}

impl VerifyCall {
    #[inline]
    fn of(method: &Method) -> Option<VerifyCall> {
        match (method.class.name, method.def.name) {
            ("bogorvm/Verify", "pick") => Some(VerifyCall::Pick),
            ("bogorvm/Verify", "show") => Some(VerifyCall::Show),
            _ => None,
        }
    }
}

/// None unless main is the only thread that there has been, and all of it is in its frames and the heap's fields.
fn constants(vm: &Vm) -> Option<(Thread, World)> {
    let (threads, stack) = (&vm.state.threads, vm.state.threads.stack(MAIN));
    let is_plain = threads.slots() == 1
        && threads[MAIN].status == Status::Runnable
        && stack.held.is_empty()
        && stack.frames.len() <= MAX_FRAMES
        && stack.top().end() < MAX_REGISTERS
        && stack.frames[1..].iter().all(|frame| frame.resume == Resume::After);
    is_plain.then_some((threads[MAIN], World { heuristic: 0, ..vm.state.world }))
}

/// If the call stack is at a choice: which of its live registers holds the number of ways.
fn ways_register(call_stack: &CallStack) -> Option<usize> {
    let top = call_stack.frames.last()?;
    let Op::Call { site, .. } = top.code.ops[top.pc as usize] else { return None };
    let VerifyCall::Pick = VerifyCall::of(site.callee.get()?.method)? else { return None };
    call_stack.live.iter().position(|live| live.0 == top.base + u32::from(site.arguments[0].from))
}

impl Delta {
    pub const BATCH: usize = MAX_LANES;

    /// The VM is at its base state. None if no state could have an image.
    pub fn new(vm: &mut Vm) -> Option<Delta> {
        let constants = constants(vm).filter(|_| vm.reduces() && !vm.settings.weak_memory && !vm.awaits_idleness())?;
        Some(Delta {
            base: vm.state.mark(),
            constants,
            imager: Imager::default(),
            columns: vec![Column::default(); MAX_REGISTERS],
            memory: Vec::new(),
            ways_registers: Vec::new(),
            finished: vec![0; REMEMBERED],
            tally: Tally::default(),
            exits: Vec::new(),
            findings: Findings::default(),
        })
    }

    /// Whether, after this many steps of a search, merging looks faster than taking them one by one, depth first.
    pub fn is_gaining(&self, steps: u64) -> bool {
        // The cost of images for each step, and of an operation for any number of lanes, in the lanes' own ticks.
        const STEP: u64 = 14;
        const JOINT_TICK: u64 = 4;
        let Tally { steps: merged, joint_ticks, lane_ticks, vm_ticks } = self.tally;
        tracing::debug!(steps, tally = ?self.tally, "delta execution so far");
        10 * merged >= 9 * steps && lane_ticks >= STEP * steps + JOINT_TICK * joint_ticks + vm_ticks
    }

    pub fn frames(&self, image: Image) -> &[Frame] {
        &self.imager.call_stack(image.call_stack_id()).frames
    }

    /// None unless the image is at a choice that lanes can make.
    #[inline]
    fn ways(&mut self, image: Image) -> Option<u64> {
        while self.ways_registers.len() <= image.call_stack_id() as usize {
            self.ways_registers.push(ways_register(self.imager.call_stack(self.ways_registers.len() as u32)));
        }
        Some(image.register(self.ways_registers[image.call_stack_id() as usize]?))
            .filter(|ways| (2..=MAX_WAYS).contains(ways))
    }

    /// What stands for the present state. If it has an image, that is appended and decides.
    pub fn identify(&mut self, vm: &mut Vm, images: &mut Vec<u64>) -> Fingerprint {
        let (fingerprint, start) = (vm.state.fingerprint(), images.len());
        if constants(vm) == Some(self.constants) && self.imager.take_present(&vm.state, MAIN, images) {
            let image = Image(&images[start..]);
            if self.ways(image).is_some() {
                return image.fingerprint();
            }
        }
        images.truncate(start);
        fingerprint
    }

    /// Takes every step of the first states, of at least one. Finished states are left to the search if it needs them.
    pub fn expand<'a>(
        &mut self,
        vm: &mut Vm,
        states: impl Iterator<Item = Image<'a>>,
        needs_final_states: bool,
        found: &mut Expansions,
    ) -> Findings {
        found.of_state.clear();
        found.arrivals.clear();
        found.images.clear();
        let mut steps = 0;
        let states: Vec<(Image, usize, usize)> = states
            .map_while(|image| {
                let (first, ways) = (steps, self.ways(image).expect("only states at a choice keep their images"));
                steps += ways;
                (first < STEPS_IN_BATCH).then_some((image, first as usize, ways as usize))
            })
            .collect();
        self.exits.clear();
        self.exits.resize(steps as usize, 0..0);
        vm.state.undo(&self.base);
        self.imager.catch_up(&vm.state);
        if self.imager.layout.base_values.len() <= MAX_WARM_WORDS {
            self.run_all(vm, &states, &mut found.images);
        }
        for (_, first, ways) in states {
            let start = found.arrivals.len();
            let is_whole = (0..ways).all(|choice| {
                let by = Move { thread: MAIN.0, cause: Cause::Run, choice: choice as u32 };
                let exit = self.exits[first + choice].clone();
                self.arrive(vm, by, exit, needs_final_states, &mut found.images)
                    .map(|it| found.arrivals.push(it))
                    .is_some()
            });
            self.tally.steps += if is_whole { ways as u64 } else { 0 };
            found.of_state.push(is_whole.then_some(start..found.arrivals.len()));
        }
        std::mem::take(&mut self.findings)
    }

    /// Lanes that run together are in the same place, and mostly take the same way.
    fn run_all(&mut self, vm: &Vm, states: &[(Image, usize, usize)], images: &mut Vec<u64>) {
        let (mut states, key) = (states.to_vec(), |state: &(Image, usize, usize)| (state.0.call_stack_id(), state.2));
        states.sort_by_key(key);
        for alike in states.chunk_by(|a, b| key(a) == key(b)) {
            let ways = 0..alike[0].2;
            let steps: Vec<_> = ways.flat_map(|choice| alike.iter().map(move |it| (it.0, it.1, choice))).collect();
            steps.chunks(MAX_LANES / alike.len() * alike.len()).for_each(|steps| self.run(vm, steps, images));
        }
    }

    /// Each step is a state, the index of its first step in the batch, and a choice.
    fn run(&mut self, vm: &Vm, steps: &[(Image, usize, usize)], images: &mut Vec<u64>) {
        let Delta { imager, columns, memory, .. } = self;
        let (call_stack, layout) = (imager.call_stack(steps[0].0.call_stack_id()), imager.layout.clone());
        let size = steps.iter().map(|step| step.0.0.len()).max().unwrap_or(0);
        let mut memory = Memory::new(&vm.state.heap, &layout, &vm.facts, memory, size);
        for (index, (image, ..)) in steps.iter().enumerate() {
            let (_, objects, changes) = image.parts(call_stack);
            memory.load_lane(index as Lane + 1, objects, changes);
        }
        for (index, &(slot, _)) in call_stack.live.iter().enumerate() {
            columns[slot as usize].fill(steps.iter().map(|step| step.0.register(index)));
        }
        let mut exits = vec![0..0; steps.len()];
        let mut run = Run {
            vm,
            columns,
            memory,
            frames: call_stack.frames.clone(),
            imager,
            active: Lanes::first(steps.len()),
            others: Lanes::NONE,
            parked: Vec::new(),
            floor: 0,
            ticks: 0,
            lane_ticks: 0,
            images,
            exits: &mut exits,
        };
        run.step(steps.iter().map(|step| step.2 as u64));
        self.tally.joint_ticks += run.ticks;
        self.tally.lane_ticks += run.lane_ticks;
        steps.iter().zip(exits).for_each(|(&(_, first, choice), exit)| self.exits[first + choice] = exit);
    }

    /// Where the step ends whose lane left with this image. None if only the search can tell.
    #[inline]
    fn arrive(
        &mut self,
        vm: &mut Vm,
        by: Move,
        exit: Range<usize>,
        needs_final_states: bool,
        images: &mut Vec<u64>,
    ) -> Option<Arrival> {
        let image = Some(Image(&images[exit.clone()])).filter(|_| !exit.is_empty())?;
        let fingerprint = image.fingerprint();
        let entry = fingerprint as usize % REMEMBERED;
        if self.ways(image).is_some() {
            return Some(Arrival { by, visited: None, state: Some(fingerprint), image: exit });
        } else if self.finished[entry] == fingerprint {
            return Some(Arrival { by, visited: None, state: None, image: 0..0 });
        }
        vm.state.undo(&self.base);
        self.imager.restore(image, &mut vm.state, MAIN);
        self.finish(vm, by, needs_final_states, images).inspect(|_| self.finished[entry] = fingerprint)
    }

    fn finish(&mut self, vm: &mut Vm, by: Move, needs_final_states: bool, images: &mut Vec<u64>) -> Option<Arrival> {
        let (StepResult { step, findings, .. }, start) = (vm.finish_step(MAIN), images.len());
        self.findings.add_all_of(findings);
        self.tally.vm_ticks += vm.budget.spent();
        if vm.budget.spent() >= MAX_TICKS || vm.state.threads.slots() > 1 {
            return None;
        }
        let state = match step.end {
            StepEnd::State => Some(self.identify(vm, images)),
            StepEnd::Abandoned => None,
            StepEnd::Violation | StepEnd::Stopped => return None,
        };
        let is_final = || !needs_final_states && vm.moves(&mut Vec::new()) == Prospect::Finished;
        if state.is_some() && images.len() == start && !is_final() {
            return None;
        }
        Some(Arrival { by, visited: step.visited, state, image: start..images.len() })
    }
}
