//! Critical sections, additions and stores that are taken to commute until siblings show that they do not.
//!
//! # Algorithm
//!
//! A lock is first taken as a plain access is made. If the step also releases it before it commits, the whole section is plain,
//! and its stand-in access commutes with that of any other such section. So two sections conflict only if what they do inside
//! conflicts, and the search then learns that those locks open steps, as they always do under `--por basic`. A section that
//! the step's commit cuts in two conflicts with all others on its lock.
//!
//! Three kinds of access commute with their like:
//!
//! - additions to an atomic number whose result is not used;
//! - `x += n` on an integer, inside such sections on one lock;
//! - volatile reads and stores of one and the same number.
//!
//! So ten threads that add a thousand each to a counter take one step each. An atomic addition may also follow a commit. No
//! sibling would show a conflict with it there, so it leaves a mark on its thread instead, which any other use of the number
//! looks for.
//!
//! # Limits
//!
//! A lock's facts go by the place that takes it and that place's caller, so one contended use makes all of them open steps.

use std::ops::Range;

use bogorvm_base::{Site, Variable};
use bogorvm_engine::footprint::{Access, Nesting};
use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::classfile::op::{LADD, LSUB};
use bogorvm_frontend::program::code::{Contract, Op, Reg};

use super::contracts::Family;
use super::memory::Touch;
use super::topics::Topic;
use super::{Outcome, Role, Vm};
use crate::state::{Ref, Status, Timer};

/// The ways of commuting that are no lock's address.
pub(super) const ADDITION: u64 = 1 << 40;
const WHOLE_SECTION: u64 = 2 << 40;
const SAME_NUMBER: u64 = 3 << 40;

const MAX_NESTED_SECTIONS: usize = 4;
/// How many operations may lie between the read and the write of an addition.
const MAX_OPERATIONS_IN_ADDITION: usize = 4;
/// A loop repeats its few accesses, which say nothing new.
const RECENT_ACCESSES: usize = 8;

/// The locks that the running step has taken as if plainly, outermost first, each with its context.
#[derive(Clone, Default)]
pub(super) struct Sections {
    locks: [(Ref, u64); MAX_NESTED_SECTIONS],
    count: usize,
    /// The write that completes an addition whose read has been made.
    addend_store: Option<Site>,
}

impl Sections {
    fn held(&self) -> &[(Ref, u64)] {
        &self.locks[..self.count]
    }
}

impl Vm {
    /// Under the Java memory model, the order of two operations that synchronise shows in the threads' views.
    #[inline]
    pub(super) fn lets_commute(&self) -> bool {
        self.step.is_optimistic && !self.step.is_weak
    }

    fn context_of_lock(&self) -> u64 {
        self.stack
            .frames
            .iter()
            .rev()
            .take(2)
            .fold(1, |context: u64, frame| context.rotate_left(29) ^ frame.place().key())
    }

    /// For a lock that is free. Gives false if taking it has to open a step.
    #[inline(always)]
    pub(super) fn take_plainly(&mut self, lock: Ref) -> bool {
        if !self.lets_commute() || self.step.sections.count == MAX_NESTED_SECTIONS || self.thread().atomic > 0 {
            return false;
        }
        let context = self.context_of_lock();
        if self.facts.is_conflicting(context) || self.is_in_atomic_call() || self.holds_bin() {
            return false;
        }
        self.end_run_of_joins();
        if self.admit_step(Role::Plain).is_err() {
            return false;
        }
        self.set_status(self.current, Status::Runnable, Ref::NULL, Timer::None);
        for index in 0..self.step.sections.count {
            let nesting = Nesting { outer: self.step.sections.locks[index].0.id(), inner: lock.id(), context };
            let known = &self.footprint.nestings[self.step.first_nesting..];
            if self.can_have_rival(lock) && !known.iter().rev().take(RECENT_ACCESSES).any(|it| *it == nesting) {
                self.footprint.nestings.push(nesting);
            }
        }
        let sections = &mut self.step.sections;
        sections.locks[sections.count] = (lock, context);
        sections.count += 1;
        true
    }

    /// Gives whether this ends a section that is plain as a whole, and so needs no gate.
    #[inline]
    pub(super) fn release_plainly(&mut self, lock: Ref) -> bool {
        let Some(index) = self.step.sections.held().iter().position(|held| held.0 == lock) else { return false };
        self.leave_section();
        let (sections, is_whole) = (&mut self.step.sections, !self.step.committed);
        let context = sections.locks[index].1;
        sections.locks.copy_within(index + 1.., index);
        sections.count -= 1;
        self.note_lock_as(lock, context, false, if is_whole { WHOLE_SECTION } else { 0 });
        is_whole
    }

    /// The step has ended, or goes on through a state, inside these sections.
    #[inline]
    pub(super) fn cut_sections(&mut self) {
        while let Some(&(lock, context)) = self.step.sections.held().last() {
            self.step.sections.count -= 1;
            self.note_lock_as(lock, context, false, 0);
        }
    }

    /// For a lock that has opened a step, so that a sibling which takes it plainly finds out.
    #[inline]
    pub(super) fn note_lock(&mut self, lock: Ref) {
        if self.step.is_optimistic && !self.is_in_atomic_call() {
            self.note_lock_as(lock, self.context_of_lock(), true, 0);
        }
    }

    fn note_lock_as(&mut self, lock: Ref, context: u64, scheduled: bool, commutes_as: u64) {
        // The header is no variable, so its address is free to stand for the lock.
        self.note_stand_in(8 * lock.word()..8 * lock.word() + 1, lock, context, true, scheduled, commutes_as);
    }

    /// Whether another step from the same state could use this object.
    #[inline]
    pub(super) fn can_have_rival(&self, object: Ref) -> bool {
        self.step.has_rivals && !self.step.is_alone && self.state.heap.predates_step(object)
    }

    /// Records an access of addresses that stand for a lock, or for what an atomic call uses.
    pub(super) fn note_stand_in(
        &mut self,
        Range { start, end }: Range<u64>,
        object: Ref,
        context: u64,
        writes: bool,
        scheduled: bool,
        commutes_as: u64,
    ) {
        if self.can_have_rival(object) {
            self.push_access(Access {
                start,
                end,
                object: object.id(),
                variable: Variable(0),
                site: Site(0),
                caller: None,
                context,
                commutes_as: [commutes_as, self.lock_of_key()],
                writes,
                scheduled,
                is_in_doubt: false,
                synchronises: true,
            });
        }
    }

    #[inline(always)]
    pub(super) fn is_recent(&self, access: &Access) -> bool {
        self.footprint.accesses[self.step.first_access..].iter().rev().take(RECENT_ACCESSES).any(|it| it == access)
    }

    /// How a volatile read or store of this value commutes.
    #[inline(always)]
    pub(super) fn commutes_by_value(&self, touch: &Touch, value: impl FnOnce() -> u64) -> u64 {
        let applies =
            self.lets_commute() && touch.synchronises() && matches!(touch.at.value, Type::Boolean | Type::Int);
        if applies { SAME_NUMBER | u64::from(value() as u32) } else { 0 }
    }

    /// Whether the running update is an addition whose result its caller drops.
    #[inline]
    pub(super) fn adds_blindly(&self) -> bool {
        if !self.lets_commute() || self.stack.top().code.contract != Contract::ADDS {
            return false;
        }
        let caller = self.stack.frames.iter().rev().find(|frame| frame.code.contract != Contract::ADDS);
        caller.is_some_and(|frame| match frame.code.ops[frame.pc as usize] {
            Op::Call { to, .. } => !frame.code.needed(frame.pc + 1, false).has(to),
            _ => false,
        })
    }

    /// Gives whether the addition has been let into a step that has committed already.
    pub(super) fn add_after_commit(&mut self, touch: &Touch) -> Outcome<bool> {
        let tag = self.tag(Family::Other, touch.at.object);
        let has_other_mark = self.step.has_left_mark && self.thread().mark != tag.0 | 1;
        if !self.step.committed
            || self.step.is_prologue
            || has_other_mark
            || self.is_free(touch)
            || self.is_scheduled(touch)
            || self.knows(Topic::Overlapped, tag)
            || self.is_in_atomic_call()
        {
            return Ok(false);
        }
        self.note(touch, false)?;
        self.leave_mark(tag, true);
        Ok(true)
    }

    /// How an access that does not commit commutes.
    #[inline]
    pub(super) fn ways_of_commuting(&mut self, touch: &Touch) -> [u64; 2] {
        let key = self.lock_of_key();
        if touch.synchronises() || self.step.sections.count == 0 {
            return [touch.commutes_as, key];
        }
        let is_addition = if touch.writes {
            self.step.sections.addend_store.take() == Some(self.stack.top().place().site())
        } else {
            self.step.sections.addend_store = self.store_of_addition();
            self.step.sections.addend_store.is_some()
        };
        let mut locks = self.step.sections.held().iter().rev().map(|held| held.0.word()).filter(|_| is_addition);
        [locks.next().unwrap_or(0), locks.next().unwrap_or(key)]
    }

    /// If the running read only feeds an addition that is stored back at once: that store.
    fn store_of_addition(&self) -> Option<Site> {
        let frame = self.stack.top();
        let (code, pc) = (frame.code, frame.pc as usize);
        let read = code.ops[pc];
        let (Op::GetField { to: old, .. } | Op::GetStatic { to: old, .. } | Op::Load { to: old, .. }) = read else {
            return None;
        };
        let (mut sum, mut changed) = (None, [old; MAX_OPERATIONS_IN_ADDITION]);
        for (index, &op) in code.ops[pc + 1..].iter().take(MAX_OPERATIONS_IN_ADDITION).enumerate() {
            // The store's operands have to hold now what they will hold then.
            let same =
                |ours: Reg, theirs: Reg| !changed.contains(&theirs) && self.register(ours) == self.register(theirs);
            let stored = match (read, op) {
                (Op::GetField { object, site, .. }, Op::PutField { object: to, from, site: other }) => {
                    (same(object, to) && site.member == other.member).then_some(from)?
                }
                (Op::GetStatic { site, .. }, Op::PutStatic { from, site: other }) => {
                    (site.member == other.member).then_some(from)?
                }
                (Op::Load { array, index, element, .. }, Op::Store { array: to, index: at, from, .. }) => {
                    (same(array, to) && same(index, at) && matches!(element, Type::Int | Type::Long)).then_some(from)?
                }
                _ => {
                    changed[index] = match op {
                        _ if sum.is_some() => return None,
                        Op::Const { to, .. } if to != old => to,
                        Op::Unary { to, a, .. } if to != old && a != old => to,
                        Op::AddConst { to, a, .. } if a == old => *sum.insert(to),
                        Op::Add { to, a, b } | Op::Binary { opcode: LADD, to, a, b } if (a == old) != (b == old) => {
                            *sum.insert(to)
                        }
                        Op::Subtract { to, a, b } | Op::Binary { opcode: LSUB, to, a, b } if a == old && b != old => {
                            *sum.insert(to)
                        }
                        _ => return None,
                    };
                    continue;
                }
            };
            let store = (pc + 1 + index) as u32;
            let live = code.needed(store + 1, false);
            return (sum == Some(stored) && !live.has(old) && !live.has(stored))
                .then_some(Site(code.first_site + store));
        }
        None
    }
}
