//! The interpreter's inner loop: operations that are linked, cannot fail, and concern no other thread.
//!
//! Anything else leaves the loop with the frame's `pc` at the operation, for `execute` to run in full.

use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::program::Shape;
use bogorvm_frontend::program::code::{Op, Place, Reg};

use super::access::needs_no_gate;
use super::arithmetic::{self, int};
use super::calls::{DEPTH_INTERVAL, MAX_DEPTH};
use super::classes::{DONE, PROGRESS};
use super::quick::{Body, MANY, MAX_SKIPPED_FRAMES, Quick, Stores, Table};
use super::safepoint::Budget;
use super::{Location, Mode, Outcome, Trap, Vm, memory};
use crate::facts::Facts;
use crate::state::{Frame, Heap, Ref, Resume, Stack};

/// Which heap accesses the inner loop may run. The rest go through the step rule.
#[derive(Clone, Copy)]
pub(super) enum Fast {
    /// None.
    Frames,
    /// Those that are free: private objects, and reads of what is never written.
    Private,
    /// Those of a thread that has no company, unless there is something to learn from them.
    Alone,
    /// Those that are free and leave the histories and views as they are.
    Weak,
    /// All: there is no search.
    Everything,
}

/// Longer arrays go through the check for room.
pub(super) const SHORT_ARRAY: u64 = 64;

enum Exit {
    Slow,
    /// The operation has to be quickened first.
    Unlinked,
    /// The fuel ran out, at a call or else at a backward jump.
    Safepoint {
        looping: bool,
    },
    Single,
}

/// What the loop may do besides what its [`Fast`] says.
#[derive(Clone, Copy)]
struct Rules {
    mixes: bool,
    may_freeze: bool,
    /// Each use of a class that another thread may have initialised has to be seen between the joins of a group,
    /// and while it can pass on a view.
    sees_uses: bool,
}

impl Vm {
    /// Runs the current thread until its step ends.
    pub(super) fn interpret(&mut self) -> Trap {
        if self.is_watched() {
            return self.interpret_watched();
        }
        loop {
            if let Err(trap @ (Trap::Pause | Trap::Halt(_))) = self.run_operations::<false>() {
                return trap;
            }
        }
    }

    /// As far as the first that the inner loop cannot run, and that one. With `SINGLE`, only one.
    #[inline(always)]
    pub(super) fn run_operations<const SINGLE: bool>(&mut self) -> Outcome {
        let exit = loop {
            let exit = match self.fast {
                Fast::Frames => self.run_fast::<{ Fast::Frames as u8 }, SINGLE>(),
                Fast::Private => self.run_fast::<{ Fast::Private as u8 }, SINGLE>(),
                Fast::Alone => self.run_fast::<{ Fast::Alone as u8 }, SINGLE>(),
                Fast::Weak => self.run_fast::<{ Fast::Weak as u8 }, SINGLE>(),
                Fast::Everything => self.run_fast::<{ Fast::Everything as u8 }, SINGLE>(),
            };
            if !matches!(exit, Exit::Unlinked)
                || !self.quick.quicken(self.stack.top().place(), &self.state.heap, &self.permanents)
            {
                break exit;
            }
        };
        match exit {
            Exit::Slow | Exit::Unlinked => self.execute(),
            Exit::Safepoint { looping } => self.safepoint(looping),
            Exit::Single => Ok(()),
        }
    }

    #[cold]
    #[inline(never)]
    fn forget_quick_code(&mut self) {
        self.quick = Table::default();
        self.quick.redefinitions = self.linker.redefinitions();
    }

    #[inline(always)]
    fn run_fast<const FAST: u8, const SINGLE: bool>(&mut self) -> Exit {
        let is_weak = FAST == Fast::Weak as u8;
        let outlook = if is_weak { self.outlook() } else { Default::default() };
        let rules = Rules {
            mixes: self.settings.mixed && (!is_weak || self.reduces()),
            may_freeze: outlook.knows_old_stores,
            sees_uses: self.step.joined_group != 0 || outlook.may_learn_from_initialiser,
        };
        if self.quick.redefinitions != self.linker.redefinitions() {
            self.forget_quick_code();
        }
        let Vm { stack, state, budget, facts, quick, .. } = self;
        run_quick::<FAST, SINGLE>(quick, stack, &mut state.heap, budget, facts, rules)
    }
}

/// The parts of the VM come one by one, so that the compiler knows that a store to one leaves the others as they are.
#[inline(never)]
fn run_quick<const FAST: u8, const SINGLE: bool>(
    Table { ops, direct_calls, virtual_calls, stores, rows, .. }: &mut Table,
    Stack { frames, slots, .. }: &mut Stack,
    heap: &mut Heap,
    budget: &mut Budget,
    facts: &Facts,
    rules: Rules,
) -> Exit {
    let may_access = |heap: &Heap, at: Location, mode: Mode, writes: bool| match FAST {
        _ if FAST == Fast::Everything as u8 => true,
        _ if FAST == Fast::Frames as u8 => false,
        _ if FAST == Fast::Weak as u8 && (!rules.mixes || heap.has(at.object, Heap::HAS_VIEWS)) => false,
        _ if FAST == Fast::Weak as u8 && writes && (mode != Mode::Plain || facts.is_concerned(at.variable)) => false,
        _ => needs_no_gate(|| heap.header(at.object), at.variable, writes, FAST == Fast::Alone as u8, facts),
    };
    let (ops, slots) = (&mut ops[..], &mut slots[..]);
    let top = frames.last().expect("a running thread has a frame");
    let (mut site, mut regs) = ((top.first_site + top.pc) as usize, &mut slots[top.base as usize..]);

    macro_rules! reg {
        ($index:expr) => {
            regs[usize::from($index)]
        };
    }
    let mut has_run = false;
    let exit = 'ops: loop {
        if SINGLE && std::mem::replace(&mut has_run, true) {
            break Exit::Single;
        }
        macro_rules! or_slow {
            ($option:expr) => {
                match $option {
                    Some(value) => value,
                    None => break 'ops Exit::Slow,
                }
            };
        }
        macro_rules! require {
            ($condition:expr) => {
                if !$condition {
                    break 'ops Exit::Slow;
                }
            };
        }
        macro_rules! object {
            ($index:expr) => {{
                let object = Ref::of(reg!($index));
                require!(!object.is_null());
                object
            }};
        }
        macro_rules! initialised {
            ($statics:expr) => {{
                require!((FAST == Fast::Everything as u8 || !rules.sees_uses) && heap.load($statics, PROGRESS) == DONE);
                $statics
            }};
        }
        macro_rules! load {
            ($at:expr, $mode:expr) => {{
                let at = $at;
                require!(may_access(heap, at, $mode, false));
                memory::read(heap, at, $mode)
            }};
        }
        macro_rules! store {
            ($at:expr, $mode:expr, $value:expr) => {{
                let at = $at;
                require!(may_access(heap, at, $mode, true));
                // Only a thread that is alone writes to shared objects here.
                memory::write(heap, at, $mode, $value, FAST == Fast::Alone as u8);
            }};
        }
        macro_rules! jump_if {
            ($condition:expr, $target:expr) => {
                if $condition {
                    let backward = $target as usize <= site;
                    site = $target as usize;
                    if backward && budget.spend() {
                        break 'ops Exit::Safepoint { looping: true };
                    }
                    continue;
                }
            };
        }
        macro_rules! call {
            ($call:expr, $callee:expr, $to:expr, $receiver:expr) => {{
                let (call, callee, depth) = ($call, $callee, frames.len());
                require!(FAST != Fast::Frames as u8 || rules.mixes);
                require!(depth < MAX_DEPTH && !depth.is_multiple_of(DEPTH_INTERVAL));
                if !matches!(callee.body, Body::Ordinary) {
                    require!(FAST == Fast::Everything as u8 || !matches!(callee.body, Body::Watched));
                    // A call without a frame counts as any other, so that steps end in the same places.
                    if let Body::Getter(field) = callee.body
                        && !SINGLE
                        && $to != Frame::NO_RESULT
                        && may_access(heap, field.at($receiver), field.mode, false)
                        && budget.spend_if_spare(1)
                    {
                        reg!($to) = memory::read(heap, field.at($receiver), field.mode);
                        site += 1;
                        continue;
                    }
                }
                let (own, theirs) = or_slow!(regs.split_at_mut_checked(call.registers as usize));
                require!((callee.registers as usize).max(3) <= theirs.len());
                let (count, [first, second, third]) = call.few;
                if count == MANY {
                    call.site.arguments.iter().for_each(|it| theirs[usize::from(it.slot)] = own[usize::from(it.from)]);
                } else if count > 0 {
                    theirs[0] = own[usize::from(first)];
                    if count > 1 {
                        // A register that gets no argument is dead, so it may get anything.
                        (theirs[1], theirs[2]) = (own[usize::from(second)], own[usize::from(third)]);
                    }
                }
                let caller = &mut frames[depth - 1];
                caller.pc = call.pc;
                let (base, first_site) = (caller.base + call.registers, callee.first_site);
                frames.push(Frame { code: callee.code, pc: 0, base, resume: Resume::After, first_site, result: $to });
                (site, regs) = (first_site as usize, theirs);
                if budget.spend() {
                    break 'ops Exit::Safepoint { looping: false };
                }
                continue;
            }};
        }
        macro_rules! give_back {
            ($result:expr) => {{
                let (result, [.., caller, callee]) = ($result, &frames[..]) else {
                    unreachable!("a thread's first frame never returns")
                };
                require!(!(FAST == Fast::Weak as u8 && rules.may_freeze && callee.code.freezes_final_fields()));
                (site, regs) = ((caller.first_site + caller.pc) as usize + 1, &mut slots[caller.base as usize..]);
                if callee.result < Frame::NO_RESULT {
                    reg!(callee.result) = result;
                } else if callee.result == Frame::UNSAID && callee.resume == Resume::Again {
                    site -= 1;
                } else if callee.result == Frame::UNSAID {
                    result_of_call(caller.place()).into_iter().for_each(|to| reg!(to) = result);
                }
                frames.pop();
                continue;
            }};
        }

        let Some(op) = ops.get_mut(site) else { break Exit::Unlinked };
        match *op {
            Quick::Unlinked => break Exit::Unlinked,
            Quick::Slow => break Exit::Slow,
            Quick::Move { to, from } => reg!(to) = reg!(from),
            Quick::Const { to, value } => reg!(to) = value,
            Quick::AddConst { to, a, value } => reg!(to) = int((reg!(a) as i32).wrapping_add(value)),
            Quick::Add { to, a, b } => reg!(to) = int((reg!(a) as i32).wrapping_add(reg!(b) as i32)),
            Quick::Subtract { to, a, b } => reg!(to) = int((reg!(a) as i32).wrapping_sub(reg!(b) as i32)),
            Quick::Multiply { to, a, b } => reg!(to) = int((reg!(a) as i32).wrapping_mul(reg!(b) as i32)),
            Quick::Binary { opcode, to, a, b } => reg!(to) = or_slow!(arithmetic::binary(opcode, reg!(a), reg!(b))),
            Quick::Unary { opcode, to, a } => reg!(to) = arithmetic::unary(opcode, reg!(a)),

            Quick::Goto { target } => jump_if!(true, target),
            Quick::If { orders, a, b, target } => jump_if!(orders.include(reg!(a) as i32, reg!(b) as i32), target),
            Quick::IfConst { orders, a, value, target } => jump_if!(orders.include(reg!(a) as i32, value), target),
            Quick::IfSame { same, a, b, target } => jump_if!((reg!(a) == reg!(b)) == same, target),
            Quick::IfNull { null, a, target } => jump_if!((reg!(a) == 0) == null, target),
            Quick::Switch { a, first_site, table } => {
                let target = first_site + table.target(reg!(a) as i32);
                jump_if!(true, target);
            }

            Quick::GetField { to, object, field } => reg!(to) = load!(field.at(object!(object)), field.mode),
            Quick::PutField { object, from, field } => store!(field.at(object!(object)), field.mode, reg!(from)),
            Quick::GetStatic { to, statics, field } => reg!(to) = load!(field.at(initialised!(statics)), field.mode),
            Quick::PutStatic { from, statics, field } => {
                store!(field.at(initialised!(statics)), field.mode, reg!(from))
            }
            Quick::Load { element: wanted, to, array, index } => {
                let (array, index) = (object!(array), reg!(index) as u32);
                let Shape::Array { element, elements, .. } = heap.class(array).shape else { break Exit::Slow };
                require!(element.is_stored_as(wanted) && index < heap.length(array));
                reg!(to) = load!(Location::element(array, element, elements, index), Mode::Plain);
            }
            Quick::Store { element: wanted, array, index, from } => {
                let (array, index, value) = (object!(array), reg!(index) as u32, reg!(from));
                let Shape::Array { element, component, elements } = heap.class(array).shape else { break Exit::Slow };
                require!(element.is_stored_as(wanted) && index < heap.length(array));
                require!(
                    element != Type::Reference || value == 0 || heap.class(Ref::of(value)).is_subtype_of(component)
                );
                let value = if element == Type::Boolean { value & 1 } else { value };
                store!(Location::element(array, element, elements, index), Mode::Plain, value);
            }
            Quick::Length { to, array } => reg!(to) = u64::from(heap.length(object!(array))),

            Quick::New { to, statics, class, words } => {
                initialised!(statics);
                reg!(to) = heap.allocate_instance(class, words).word();
            }
            Quick::NewArray { to, length, class } => {
                require!(reg!(length) <= SHORT_ARRAY);
                reg!(to) = heap.allocate(class, reg!(length) as u32).word();
            }
            Quick::Cast { object, ref mut passed, class } => {
                let object = Ref::of(reg!(object));
                if !object.is_null() && heap.class_id(object) != *passed {
                    require!(heap.class(object).is_subtype_of(class));
                    *passed = heap.class_id(object);
                }
            }
            Quick::InstanceOf { to, object, class } => {
                let object = Ref::of(reg!(object));
                reg!(to) = u64::from(!object.is_null() && heap.class(object).is_subtype_of(class));
            }

            Quick::CallStatic { to, call, statics } => {
                let ((call, callee), _) = (&direct_calls[call as usize], initialised!(statics));
                call!(call, callee, to, Ref::NULL)
            }
            Quick::CallDirect { to, call, receiver } => {
                let ((call, callee), receiver) = (&direct_calls[call as usize], object!(receiver));
                call!(call, callee, to, receiver)
            }
            Quick::CallVirtual { to, call, receiver, selector } => {
                let (call, receiver) = (&virtual_calls[call as usize], object!(receiver));
                call!(call, or_slow!(rows.get(heap, receiver, selector, call.site)), to, receiver)
            }
            Quick::CallSetter { call, receiver, stores: index } => {
                let (Stores { calls, fields }, receiver) = (&stores[index as usize], object!(receiver));
                // Under the Java memory model, the return of a constructor has an effect.
                let needs_no_frames = !SINGLE
                    && (FAST != Fast::Frames as u8 && FAST != Fast::Weak as u8)
                    && frames.len() < MAX_DEPTH
                    && (frames.len() - 1) % DEPTH_INTERVAL < DEPTH_INTERVAL - MAX_SKIPPED_FRAMES
                    && fields.iter().all(|(field, _)| may_access(heap, field.at(receiver), field.mode, true));
                if !(needs_no_frames && budget.spend_if_spare(*calls)) {
                    let (call, callee) = &direct_calls[call as usize];
                    call!(call, callee, Frame::NO_RESULT, receiver)
                }
                for &(field, from) in fields {
                    memory::write(heap, field.at(receiver), field.mode, reg!(from), FAST == Fast::Alone as u8);
                }
            }
            Quick::Return { from } => give_back!(reg!(from)),
            Quick::ReturnVoid => give_back!(0),
        }
        site += 1;
    };
    let top = frames.last_mut().expect("a running thread has a frame");
    top.pc = site as u32 - top.first_site;
    exit
}

#[inline(never)]
fn result_of_call(Place { code, pc }: Place) -> Option<Reg> {
    if let Op::Call { to, site } = code.ops[pc as usize] { (site.result != Type::Void).then_some(to) } else { None }
}
