//! The interpreter's inner loop: operations that are linked, cannot fail, and concern no other thread.
//!
//! Anything else leaves the loop with the frame's `pc` at the operation, for `execute` to run in full.

use super::arithmetic::{self, int};
use super::calls::MAX_DEPTH;
use super::{Trap, Vm};
use crate::bir::Dispatch;
use crate::classfile::descriptor::Type;
use crate::program::code::{Op, Target};
use crate::program::{Class, Shape};
use crate::reduction::Reduction;
use crate::state::{Frame, Heap, Ref, Resume, Stack};

enum Exit {
    Slow,
    /// The fuel ran out, at a call or else at a backward jump.
    Safepoint {
        looping: bool,
    },
}

impl Vm {
    /// Runs the current thread until its step ends.
    pub(super) fn interpret(&mut self) -> Trap {
        loop {
            let result = match self.run_fast() {
                Exit::Slow => self.execute(),
                Exit::Safepoint { looping } => self.safepoint(looping),
            };
            if let Err(trap @ (Trap::Pause | Trap::Halt)) = result {
                return trap;
            }
        }
    }

    fn run_fast(&mut self) -> Exit {
        let Vm { stack, state, watched, budget, learned, ready, permanents, dispatch, settings, .. } = self;
        let (heap, watched) = (&mut state.heap, *watched);
        let Stack { frames, slots, .. } = &mut **stack;
        let reduces = settings.reduction == Reduction::Full;
        let is_ready = |class: &Class| ready.get(class.id as usize) == Some(&true);
        let &Frame { mut code, mut pc, mut base, .. } = frames.last().expect("a running thread has a frame");
        let (mut ops, mut regs) = (&code.ops[..], &mut slots[base as usize..]);

        macro_rules! reg {
            ($index:expr) => {
                regs[usize::from($index)]
            };
        }
        let exit = 'ops: loop {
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
                    require!(!heap.has(object, watched) || reduces && !learned.is_written(field.variable));
                    reg!(to) = heap.load(object, field.offset);
                }
                Op::PutField { object, from, site } => {
                    let (object, field) = (object!(object), or_slow!(site.field.get()));
                    require!(!heap.has(object, watched));
                    heap.store(object, field.offset, reg!(from), field.value.into());
                }
                Op::GetStatic { to, site } => {
                    let field = or_slow!(site.field.get());
                    require!(is_ready(field.class) && (watched == 0 || reduces && !learned.is_written(field.variable)));
                    reg!(to) = heap.load(permanents.statics[field.class.id as usize], field.offset);
                }
                Op::Load { element, to, array, index } => {
                    let (array, index) = (object!(array), reg!(index) as u32);
                    let Shape::Array { element: actual, elements, .. } = heap.class(array).shape else {
                        break Exit::Slow;
                    };
                    require!(actual == element && index < heap.length(array));
                    require!(
                        !heap.has(array, watched)
                            || reduces && (heap.has(array, Heap::IMMUTABLE) || !learned.is_written(elements))
                    );
                    reg!(to) = heap.load_element(array, element, index);
                }
                Op::Store { element, array, index, from } => {
                    let (array, index, value) = (object!(array), reg!(index) as u32, reg!(from));
                    let Shape::Array { element: actual, component, .. } = heap.class(array).shape else {
                        break Exit::Slow;
                    };
                    require!(actual == element && index < heap.length(array) && !heap.has(array, watched));
                    require!(
                        element != Type::Reference || value == 0 || heap.class(Ref::of(value)).is_subtype_of(component)
                    );
                    heap.store_element(array, element, index, value);
                }
                Op::Length { to, array } => reg!(to) = u64::from(heap.length(object!(array))),

                Op::New { to, site } => {
                    let class = *or_slow!(site.class.get());
                    require!(is_ready(class));
                    reg!(to) = heap.allocate(class, 0).word();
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
                        require!(is_ready(callee.method.class));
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
                    let offset = code.registers as usize;
                    require!(frames.len() < MAX_DEPTH && offset + entered.registers as usize <= regs.len());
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

                Op::PutStatic { .. }
                | Op::NewArray { .. }
                | Op::Mirror { .. }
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
