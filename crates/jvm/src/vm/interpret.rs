//! The interpreter's inner loop: operations that are linked, cannot fail, and concern no other thread.
//!
//! Anything else leaves the loop with the frame's `pc` at the operation, for `execute` to run in full.

use bogorvm_frontend::bir::Dispatch;
use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::program::Shape;
use bogorvm_frontend::program::code::{Op, Target};

use super::access::needs_no_gate;
use super::arithmetic::{self, int};
use super::calls::{DEPTH_INTERVAL, MAX_DEPTH};
use super::classes::usable_statics;
use super::{Location, Mode, Outcome, Trap, Vm, memory};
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
    /// The fuel ran out, at a call or else at a backward jump.
    Safepoint {
        looping: bool,
    },
    Single,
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
        let exit = match self.fast {
            Fast::Frames => self.run_fast::<{ Fast::Frames as u8 }, SINGLE>(),
            Fast::Private => self.run_fast::<{ Fast::Private as u8 }, SINGLE>(),
            Fast::Alone => self.run_fast::<{ Fast::Alone as u8 }, SINGLE>(),
            Fast::Weak => self.run_fast::<{ Fast::Weak as u8 }, SINGLE>(),
            Fast::Everything => self.run_fast::<{ Fast::Everything as u8 }, SINGLE>(),
        };
        match exit {
            Exit::Slow => self.execute(),
            Exit::Safepoint { looping } => self.safepoint(looping),
            Exit::Single => Ok(()),
        }
    }

    #[inline(never)]
    fn run_fast<const FAST: u8, const SINGLE: bool>(&mut self) -> Exit {
        let mixes = FAST == Fast::Weak as u8 && self.settings.mixed && self.reduces();
        let may_freeze = FAST == Fast::Weak as u8 && self.knows_old_stores();
        // Each use of a class that another thread may have initialised has to be seen between the joins of a group,
        // and while it can pass on a view.
        let sees_uses = self.step.joined_group != 0 || FAST == Fast::Weak as u8 && self.may_learn_from_initialiser();
        let Vm { stack, state, budget, facts, permanents, dispatch, .. } = self;
        let (heap, statics) = (&mut state.heap, if sees_uses { &[] } else { &permanents.statics[..] });
        let Stack { frames, slots, .. } = &mut **stack;
        let may_access = |heap: &Heap, at: Location, mode: Mode, writes: bool| match FAST {
            _ if FAST == Fast::Everything as u8 => true,
            _ if FAST == Fast::Frames as u8 => false,
            _ if FAST == Fast::Weak as u8 && (!mixes || heap.has(at.object, Heap::HAS_VIEWS)) => false,
            _ if FAST == Fast::Weak as u8 && writes && (mode != Mode::Plain || facts.is_concerned(at.variable)) => {
                false
            }
            _ => needs_no_gate(|| heap.header(at.object), at.variable, writes, FAST == Fast::Alone as u8, facts),
        };
        let &Frame { mut code, mut pc, mut base, .. } = frames.last().expect("a running thread has a frame");
        let (mut ops, mut regs) = (&code.ops[..], &mut slots[base as usize..]);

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
                        let backward = $target <= pc;
                        pc = $target;
                        if backward && budget.spend() {
                            break 'ops Exit::Safepoint { looping: true };
                        }
                        continue;
                    }
                };
            }

            match ops[pc as usize] {
                Op::Move { to, from } | Op::MoveRef { to, from } => reg!(to) = reg!(from),
                Op::Const { to, value } => reg!(to) = value,
                Op::Null { to } => reg!(to) = 0,
                Op::AddConst { to, a, value } => reg!(to) = int((reg!(a) as i32).wrapping_add(value)),
                Op::Add { to, a, b } => reg!(to) = int((reg!(a) as i32).wrapping_add(reg!(b) as i32)),
                Op::Subtract { to, a, b } => reg!(to) = int((reg!(a) as i32).wrapping_sub(reg!(b) as i32)),
                Op::Multiply { to, a, b } => reg!(to) = int((reg!(a) as i32).wrapping_mul(reg!(b) as i32)),
                Op::Binary { opcode, to, a, b } => reg!(to) = or_slow!(arithmetic::binary(opcode, reg!(a), reg!(b))),
                Op::Unary { opcode, to, a } => reg!(to) = arithmetic::unary(opcode, reg!(a)),

                Op::Goto { target } => jump_if!(true, target),
                Op::If { orders, a, b, target } => jump_if!(orders.include(reg!(a) as i32, reg!(b) as i32), target),
                Op::IfConst { orders, a, value, target } => jump_if!(orders.include(reg!(a) as i32, value), target),
                Op::IfSame { same, a, b, target } => jump_if!((reg!(a) == reg!(b)) == same, target),
                Op::IfNull { null, a, target } => jump_if!((reg!(a) == 0) == null, target),
                Op::Switch { a, table } => {
                    let target = table.target(reg!(a) as i32);
                    jump_if!(true, target);
                }

                Op::GetField { to, object, site } => {
                    let (object, field) = (object!(object), or_slow!(site.field.get()));
                    reg!(to) = load!(Location::field(object, field), Mode::of(field));
                }
                Op::PutField { object, from, site } => {
                    let (object, field) = (object!(object), or_slow!(site.field.get()));
                    store!(Location::field(object, field), Mode::of(field), reg!(from));
                }
                Op::GetStatic { to, site } => {
                    let field = or_slow!(site.field.get());
                    let block = or_slow!(usable_statics(heap, statics, field.class));
                    reg!(to) = load!(Location::field(block, field), Mode::of(field));
                }
                Op::PutStatic { from, site } => {
                    let field = or_slow!(site.field.get());
                    let block = or_slow!(usable_statics(heap, statics, field.class));
                    store!(Location::field(block, field), Mode::of(field), reg!(from));
                }
                Op::Load { element: wanted, to, array, index } => {
                    let (array, index) = (object!(array), reg!(index) as u32);
                    let Shape::Array { element, elements, .. } = heap.class(array).shape else { break Exit::Slow };
                    require!(element.is_stored_as(wanted) && index < heap.length(array));
                    reg!(to) = load!(Location::element(array, element, elements, index), Mode::Plain);
                }
                Op::Store { element: wanted, array, index, from } => {
                    let (array, index, value) = (object!(array), reg!(index) as u32, reg!(from));
                    let Shape::Array { element, component, elements } = heap.class(array).shape else {
                        break Exit::Slow;
                    };
                    require!(element.is_stored_as(wanted) && index < heap.length(array));
                    require!(
                        element != Type::Reference || value == 0 || heap.class(Ref::of(value)).is_subtype_of(component)
                    );
                    let value = if element == Type::Boolean { value & 1 } else { value };
                    store!(Location::element(array, element, elements, index), Mode::Plain, value);
                }
                Op::Length { to, array } => reg!(to) = u64::from(heap.length(object!(array))),

                Op::New { to, site } => {
                    let class = *or_slow!(site.class.get());
                    or_slow!(usable_statics(heap, statics, class));
                    reg!(to) = heap.allocate(class, 0).word();
                }
                Op::NewArray { to, first, count, site } => {
                    require!(count == 1 && reg!(first) <= SHORT_ARRAY);
                    reg!(to) = heap.allocate(or_slow!(site.class.get()), reg!(first) as u32).word();
                }
                Op::Cast { object, site } => {
                    let object = Ref::of(reg!(object));
                    require!(object.is_null() || heap.class(object).is_subtype_of(or_slow!(site.class.get())));
                }
                Op::InstanceOf { to, object, site } => {
                    let object = Ref::of(reg!(object));
                    reg!(to) =
                        u64::from(!object.is_null() && heap.class(object).is_subtype_of(or_slow!(site.class.get())));
                }
                Op::Text { to, site } => {
                    reg!(to) = or_slow!(permanents.texts.get(site.id as usize).filter(|text| !text.is_null())).word();
                }

                Op::Call { site, .. } => {
                    let callee = or_slow!(site.callee.get());
                    let method = if site.dispatch == Dispatch::Static {
                        or_slow!(usable_statics(heap, statics, callee.method.class));
                        callee.method
                    } else {
                        let receiver = object!(site.arguments[0].from);
                        if callee.by_receiver {
                            or_slow!(dispatch.get(heap.class_id(receiver), callee.method))
                        } else {
                            callee.method
                        }
                    };
                    let Some(Target::Code(entered)) = method.bound_target() else { break Exit::Slow };
                    require!(FAST == Fast::Everything as u8 || !entered.contract.is_in_table());
                    let offset = code.registers as usize;
                    require!(frames.len() < MAX_DEPTH && !frames.len().is_multiple_of(DEPTH_INTERVAL));
                    require!(offset + entered.registers as usize <= regs.len());
                    for argument in &site.arguments {
                        regs[offset + usize::from(argument.slot)] = reg!(argument.from);
                    }
                    let depth = frames.len();
                    frames[depth - 1].pc = pc;
                    (code, pc, base) = (entered, 0, base + code.registers);
                    frames.push(Frame { code, pc, base, resume: Resume::After });
                    (ops, regs) = (&code.ops[..], &mut slots[base as usize..]);
                    if budget.spend() {
                        break Exit::Safepoint { looping: false };
                    }
                    continue;
                }
                op @ (Op::Return { .. } | Op::ReturnRef { .. } | Op::ReturnVoid) => {
                    require!(!(may_freeze && code.freezes_final_fields()));
                    let result = if let Op::Return { from } | Op::ReturnRef { from } = op { reg!(from) } else { 0 };
                    let resume = frames.pop().map(|returning| returning.resume);
                    Frame { code, pc, base, .. } = *frames.last().expect("a thread's first frame never returns");
                    (ops, regs) = (&code.ops[..], &mut slots[base as usize..]);
                    if resume == Some(Resume::Again) {
                        continue;
                    }
                    if let Op::Call { to, site } = ops[pc as usize]
                        && site.result != Type::Void
                    {
                        reg!(to) = result;
                    }
                }

                Op::Mirror { .. }
                | Op::Singleton { .. }
                | Op::Throw { .. }
                | Op::Enter { .. }
                | Op::Exit { .. }
                | Op::Dependent
                | Op::Refuse { .. } => break Exit::Slow,
            }
            pc += 1;
        };
        stack.top_mut().pc = pc;
        exit
    }
}
