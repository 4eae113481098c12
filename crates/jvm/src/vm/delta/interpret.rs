//! The inner loop once more, for many lanes. It runs what that loop runs for a lone thread; at anything else a lane
//! leaves, as an image.
//!
//! Where a branch splits the lanes, those at the lowest `pc` run first. So they meet again where the code's ways do.

use std::ops::Range;

use bogorvm_frontend::bir::Dispatch;
use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::program::code::{CallSite, Code, Op, Pc, Reg, Target};
use bogorvm_frontend::program::{Class, Method};

use super::lanes::{Column, EVERY, Lane, Lanes, Value};
use super::memory::Memory;
use super::{MAX_FRAMES, MAX_TICKS, VerifyCall};
use crate::state::{Frame, Imager, Ref, Resume};
use crate::vm::Vm;
use crate::vm::arithmetic::{self, int};
use crate::vm::classes::{DONE, PROGRESS};
use crate::vm::interpret::SHORT_ARRAY;

/// Where lanes wait that have returned. The result is in their first register.
const RETURNED: Pc = Pc::MAX;

pub struct Run<'a> {
    /// At the base state.
    pub vm: &'a Vm,
    pub columns: &'a [Column],
    pub memory: Memory<'a>,
    pub imager: &'a mut Imager,
    pub frames: Vec<Frame>,
    pub active: Lanes,
    /// The lanes that the last test took out of `active`.
    pub others: Lanes,
    /// Each frame's waiting lanes, the lowest `pc` last.
    pub parked: Vec<Parked>,
    /// Where the top frame's part of `parked` starts.
    pub floor: usize,
    pub ticks: u64,
    pub lane_ticks: u64,
    pub images: &'a mut Vec<u64>,
    /// For each lane, the image with which it left. It is empty if the lane was given up.
    pub exits: &'a mut [Range<usize>],
}

pub struct Parked {
    pc: Pc,
    /// The registers that these lanes or those further down still need, as in [`bogorvm_frontend::program::Live::first_word`].
    needs: u64,
    lanes: Lanes,
}

impl<'a> Run<'a> {
    /// Gives the pending choice its values, and runs until all lanes have left.
    pub fn step(&mut self, choices: impl Iterator<Item = u64>) {
        self.columns[self.result_slot()].fill(choices);
        loop {
            self.top().pc += 1;
            let result = self.run_frame();
            if self.active.is_empty() {
                return;
            }
            self.take_result(result);
        }
    }

    fn top(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a thread's first frame never returns")
    }

    #[inline]
    fn tick(&mut self) {
        self.ticks += 1;
        self.lane_ticks += self.active.as_slice().len() as u64;
    }

    fn result_slot(&mut self) -> usize {
        let Frame { code, pc, base, .. } = *self.top();
        let Op::Call { to, .. } = code.ops[pc as usize] else { unreachable!("a choice is a call") };
        base as usize + usize::from(to)
    }

    /// Pops the top frame, whose lanes have all returned.
    #[inline]
    fn take_result(&mut self, result: Value) {
        self.frames.pop();
        let Frame { code, pc, base, .. } = *self.top();
        if let Op::Call { to, site } = code.ops[pc as usize]
            && site.result != Type::Void
        {
            self.copy(&self.columns[base as usize + usize::from(to)], self.is_needed(to), result);
        }
    }

    /// Whether parked lanes of the top frame may read the register.
    #[inline]
    fn is_needed(&self, reg: Reg) -> bool {
        self.parked[self.floor..].last().is_some_and(|parked| reg >= 32 || parked.needs >> (2 * reg) & 3 != 0)
    }

    #[inline]
    fn set(&self, to: &Column, is_needed: bool, word: u64) {
        if !is_needed {
            to.set_same(word);
        } else if !(to.value().is_same() && to.value().at(EVERY) == word) {
            to.spread();
            self.active.as_slice().iter().for_each(|&lane| to.set(lane, word));
        }
    }

    #[inline]
    fn copy(&self, to: &Column, is_needed: bool, from: Value) {
        if from.is_same() {
            return self.set(to, is_needed, from.at(EVERY));
        } else if is_needed {
            to.spread();
        }
        self.active.as_slice().iter().for_each(|&lane| to.set(lane, from.at(lane)));
        to.differ();
    }

    /// Makes `others` wait at `pc`.
    fn park(&mut self, code: &Code, pc: Pc) {
        let index = self.floor + self.parked[self.floor..].partition_point(|parked| parked.pc > pc);
        if let Some(parked) = self.parked.get_mut(index).filter(|parked| parked.pc == pc) {
            return parked.lanes.append(&self.others);
        }
        let below = self.parked[self.floor..index].last().map_or(0, |parked| parked.needs);
        let needs = below | if pc == RETURNED { 1 } else { code.live(pc, false).first_word() };
        self.parked.insert(index, Parked { pc, needs, lanes: self.others.clone() });
        self.parked[index + 1..].iter_mut().for_each(|parked| parked.needs |= needs);
    }

    fn park_active(&mut self, code: &Code, pc: Pc) {
        self.others.clone_from(&self.active);
        self.active.clear();
        self.park(code, pc);
    }

    /// `others` leave, before the operation at `pc`.
    #[inline]
    fn evict(&mut self, pc: Pc) {
        if !self.others.is_empty() {
            self.photograph(pc);
        }
    }

    #[inline(never)]
    fn photograph(&mut self, pc: Pc) {
        self.top().pc = pc;
        let Run { vm, imager, columns, memory, images, .. } = self;
        let call_stack = imager.call_stack_id(&self.frames);
        for &lane in self.others.as_slice() {
            let start = images.len();
            imager.take(&vm.state, call_stack, |slot| columns[slot].value().at(lane), memory.of(lane), images);
            self.exits[usize::from(lane) - 1] = start..images.len();
        }
    }

    fn evict_all(&mut self, pc: Pc) {
        self.others.clone_from(&self.active);
        self.active.clear();
        self.evict(pc);
    }

    /// The lanes for which `work` gives none leave. With `once`, it is first tried for all lanes together.
    #[inline(always)]
    fn each(&mut self, pc: Pc, once: bool, mut work: impl FnMut(&mut Memory, Lane) -> Option<()>) {
        let memory = &mut self.memory.reborrow();
        if !once || work(memory, EVERY).is_none() {
            self.active.weed(
                &mut self.others,
                #[inline(always)]
                |lane| work(memory, lane).is_none(),
            );
            self.evict(pc);
        }
    }

    /// Like `each`, for work with a result.
    #[inline(always)]
    fn compute(
        &mut self,
        (pc, to, column): (Pc, Reg, &Column),
        once: bool,
        mut work: impl FnMut(&mut Memory, Lane) -> Option<u64>,
    ) {
        let is_needed = self.is_needed(to);
        if once && let Some(word) = work(&mut self.memory.reborrow(), EVERY) {
            return self.set(column, is_needed, word);
        } else if is_needed {
            column.spread();
        }
        self.each(
            pc,
            false,
            #[inline(always)]
            |memory, lane| work(memory, lane).map(|word| column.set(lane, word)),
        );
        column.differ();
    }

    /// Keeps the lanes that agree with the first. The others run the operation afterwards.
    #[inline(always)]
    fn agree(&mut self, code: &Code, pc: Pc, mut key: impl FnMut(&mut Memory, Lane) -> u64) -> u64 {
        let memory = &mut self.memory.reborrow();
        let first = key(memory, self.active.as_slice()[0]);
        self.active.split(&mut self.others, |lane| key(memory, lane) != first);
        if !self.others.is_empty() {
            self.park(code, pc);
        }
        first
    }

    /// Gives where the lanes that stay active go on.
    #[inline(always)]
    fn branch(&mut self, code: &Code, [pc, target]: [Pc; 2], once: bool, jumps: impl Fn(Lane) -> bool) -> Pc {
        if target <= pc {
            self.tick();
        }
        if once {
            return if jumps(EVERY) { target } else { pc + 1 };
        }
        self.active.split(&mut self.others, jumps);
        if self.active.is_empty() {
            std::mem::swap(&mut self.active, &mut self.others);
            return target;
        } else if !self.others.is_empty() {
            self.park(code, target);
        }
        pc + 1
    }

    /// The statics of the class. Lanes leave in which it is not initialised.
    #[inline(always)]
    fn statics(&mut self, pc: Pc, class: &Class) -> u64 {
        let block = self.vm.permanents.statics.get(class.id as usize).map_or(0, |it| it.word());
        self.each(pc, true, |memory, lane| (memory.load(lane, block, PROGRESS)? == DONE).then_some(()));
        block
    }

    /// Runs the top frame until its lanes have returned or left. Those that returned are active then.
    fn run_frame(&mut self) -> Value<'a> {
        let Frame { code, mut pc, base, .. } = *self.top();
        let (columns, outer_floor) =
            (&self.columns[base as usize..], std::mem::replace(&mut self.floor, self.parked.len()));
        let reg = |reg: Reg| columns[usize::from(reg)].value();
        let result = loop {
            if self.ticks >= MAX_TICKS {
                self.active.clear();
                self.parked.truncate(self.floor);
            }
            let waiting = self.parked[self.floor..].last().map(|parked| parked.pc);
            if let Some(lowest) = waiting.filter(|&lowest| lowest <= pc || self.active.is_empty()) {
                if lowest < pc && !self.active.is_empty() {
                    self.park_active(code, pc);
                }
                self.active.append(&self.parked[self.parked.len() - 1].lanes);
                self.parked.pop();
                pc = lowest;
            }
            if self.active.is_empty() || pc == RETURNED {
                break reg(0);
            }

            macro_rules! or_leave {
                ($option:expr) => {
                    match $option {
                        Some(value) => value,
                        None => {
                            self.evict_all(pc);
                            continue;
                        }
                    }
                };
            }
            // Sets a register from others, which the expression knows by the same names.
            macro_rules! set {
                ($to:expr, |$memory:tt, $lane:tt $(, $operand:ident)*| $work:expr) => {{
                    $(let $operand = reg($operand);)*
                    self.compute((pc, $to, &columns[usize::from($to)]), true $(&& $operand.is_same())*, #[inline(always)] |$memory, lane| {
                        $(let $operand = $operand.at(lane);)*
                        let $lane = lane;
                        $work
                    })
                }};
            }
            macro_rules! jump_if {
                ($target:expr, |$($operand:ident),*| $condition:expr) => {{
                    $(let $operand = reg($operand);)*
                    pc = self.branch(code, [pc, $target], true $(&& $operand.is_same())*, |lane| {
                        $(let $operand = $operand.at(lane);)*
                        $condition
                    });
                    continue;
                }};
            }

            match code.ops[pc as usize] {
                Op::Move { to, from } | Op::MoveRef { to, from } => {
                    self.copy(&columns[usize::from(to)], self.is_needed(to), reg(from));
                }
                Op::Const { to, value } => self.set(&columns[usize::from(to)], self.is_needed(to), value),
                Op::Null { to } => self.set(&columns[usize::from(to)], self.is_needed(to), 0),
                Op::AddConst { to, a, value } => set!(to, |_, _, a| Some(int((a as i32).wrapping_add(value)))),
                Op::Add { to, a, b } => set!(to, |_, _, a, b| Some(int((a as i32).wrapping_add(b as i32)))),
                Op::Subtract { to, a, b } => set!(to, |_, _, a, b| Some(int((a as i32).wrapping_sub(b as i32)))),
                Op::Multiply { to, a, b } => set!(to, |_, _, a, b| Some(int((a as i32).wrapping_mul(b as i32)))),
                Op::Binary { opcode, to, a, b } => set!(to, |_, _, a, b| arithmetic::binary(opcode, a, b)),
                Op::Unary { opcode, to, a } => set!(to, |_, _, a| Some(arithmetic::unary(opcode, a))),

                Op::Goto { target } => {
                    pc = self.branch(code, [pc, target], true, |_| true);
                    continue;
                }
                Op::If { orders, a, b, target } => jump_if!(target, |a, b| orders.include(a as i32, b as i32)),
                Op::IfConst { orders, a, value, target } => jump_if!(target, |a| orders.include(a as i32, value)),
                Op::IfSame { same, a, b, target } => jump_if!(target, |a, b| (a == b) == same),
                Op::IfNull { null, a, target } => jump_if!(target, |a| (a == 0) == null),
                Op::Switch { a, table } => {
                    let key =
                        if reg(a).is_same() { reg(a).at(EVERY) } else { self.agree(code, pc, |_, it| reg(a).at(it)) };
                    pc = self.branch(code, [pc, table.target(key as i32)], true, |_| true);
                    continue;
                }

                Op::GetField { to, object, site } => {
                    let offset = or_leave!(site.field.get()).offset;
                    set!(to, |memory, lane, object| memory.load(lane, object, offset));
                }
                Op::PutField { object, from, site } => {
                    let (field, object, from) = (or_leave!(site.field.get()), reg(object), reg(from));
                    self.each(pc, false, |memory, lane| memory.store(lane, object.at(lane), field, from.at(lane)));
                }
                Op::GetStatic { to, site } => {
                    let field = or_leave!(site.field.get());
                    let block = self.statics(pc, field.class);
                    set!(to, |memory, lane| memory.load(lane, block, field.offset));
                }
                Op::PutStatic { from, site } => {
                    let (field, from) = (or_leave!(site.field.get()), reg(from));
                    let block = self.statics(pc, field.class);
                    self.each(pc, false, |memory, lane| memory.store(lane, block, field, from.at(lane)));
                }
                Op::Load { element, to, array, index } => {
                    let mut fitting = u32::MAX;
                    set!(to, |memory, lane, array, index| memory.load_element(
                        lane,
                        element,
                        [array, index],
                        &mut fitting
                    ));
                }
                Op::Store { element: wanted, array, index, from } => {
                    let operands = [array, index, from].map(reg);
                    self.each(pc, false, |memory, lane| {
                        memory.store_element(lane, wanted, operands.map(|operand| operand.at(lane)))
                    });
                }
                Op::Length { to, array } => {
                    set!(to, |memory, lane, array| Some(u64::from(memory.header(lane, array)?.length())));
                }

                Op::New { to, site } => {
                    let class = *or_leave!(site.class.get().filter(|class| self.memory.heap.knows(class)));
                    self.statics(pc, class);
                    self.compute((pc, to, &columns[usize::from(to)]), false, |memory, lane| {
                        memory.allocate(lane, class, 0)
                    });
                }
                Op::NewArray { to, first, count, site } => {
                    let class =
                        *or_leave!(site.class.get().filter(|class| count == 1 && self.memory.heap.knows(class)));
                    set!(to, |memory, lane, first| {
                        (lane != EVERY && first <= SHORT_ARRAY).then(|| memory.allocate(lane, class, first as u32))?
                    });
                }
                Op::Cast { object, site } => {
                    let (class, object) = (site.class.get(), reg(object));
                    self.each(pc, object.is_same(), |memory, lane| {
                        let object = object.at(lane);
                        (object == 0 || memory.class(lane, object)?.is_subtype_of(class?)).then_some(())
                    });
                }
                Op::InstanceOf { to, object, site } => set!(to, |memory, lane, object| {
                    Some(u64::from(object != 0 && memory.class(lane, object)?.is_subtype_of(site.class.get()?)))
                }),
                Op::Text { to, site } => {
                    let text = or_leave!(self.vm.permanents.texts.get(site.id as usize).filter(|text| !text.is_null()));
                    self.set(&columns[usize::from(to)], self.is_needed(to), text.word());
                }

                Op::Call { to, site } => {
                    let method = or_leave!(self.select(code, pc, site, columns));
                    if let Some(Target::Code(entered)) = method.bound_target() {
                        or_leave!(self.call(pc, site, columns, entered));
                    } else if let VerifyCall::Pick = or_leave!(VerifyCall::of(method)) {
                        let ways = site.arguments[0].from;
                        set!(to, |_, _, ways| (ways == 1).then_some(0));
                    }
                }
                Op::Return { from } | Op::ReturnRef { from } if self.parked.len() == self.floor => break reg(from),
                Op::Return { from } | Op::ReturnRef { from } => {
                    self.copy(&columns[0], self.is_needed(0), reg(from));
                    pc = RETURNED;
                    continue;
                }
                Op::ReturnVoid => {
                    pc = RETURNED;
                    continue;
                }

                Op::Mirror { .. }
                | Op::Singleton { .. }
                | Op::Throw { .. }
                | Op::Enter { .. }
                | Op::Exit { .. }
                | Op::Dependent
                | Op::Refuse { .. } => or_leave!(None),
            }
            pc += 1;
        };
        self.floor = outer_floor;
        result
    }

    /// The method that the lanes call which stay active.
    #[inline]
    fn select(&mut self, code: &Code, pc: Pc, site: &CallSite, columns: &[Column]) -> Option<&'static Method> {
        let callee = site.callee.get()?;
        if site.dispatch == Dispatch::Static {
            self.statics(pc, callee.method.class);
            return Some(callee.method);
        }
        let receiver = columns[usize::from(site.arguments[0].from)].value();
        self.each(pc, receiver.is_same(), |_, lane| (!Ref::of(receiver.at(lane)).is_null()).then_some(()));
        if !callee.by_receiver {
            return Some(callee.method);
        }
        let first = *self.active.as_slice().first()?;
        let class = self.memory.class(first, receiver.at(first))?;
        if !receiver.is_same() || self.memory.header(EVERY, receiver.at(EVERY)).is_none() {
            let class_id = |memory: &mut Memory, lane| memory.header(lane, receiver.at(lane)).map(|it| it.class_id());
            self.agree(code, pc, |memory, lane| class_id(memory, lane).map_or(u64::MAX, u64::from));
        }
        self.vm.quick.rows.known(class, callee.method).or_else(|| class.select(callee.method).ok())
    }

    /// None if there is no room for the callee.
    #[inline]
    fn call(&mut self, pc: Pc, site: &CallSite, columns: &[Column], entered: &'static Code) -> Option<()> {
        self.top().pc = pc;
        let frame = Frame::new(entered, self.top().end() as u32, Resume::After);
        (self.frames.len() < MAX_FRAMES && frame.end() < self.columns.len()).then_some(())?;
        for argument in &site.arguments {
            let slot = frame.base as usize + usize::from(argument.slot);
            self.copy(&self.columns[slot], false, columns[usize::from(argument.from)].value());
        }
        self.tick();
        self.frames.push(frame);
        let result = self.run_frame();
        self.take_result(result);
        Some(())
    }
}
