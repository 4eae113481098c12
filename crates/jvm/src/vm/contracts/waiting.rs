//! Calls that wait for an element, for room or for a result.
//!
//! Such a call does not begin until one field of its object says that it would not block, or the thread is interrupted, or
//! its time is up. Then the JDK's code runs straight through, in the last case with a timeout of zero. So the state has no
//! queue of waiters, and any of them may go first, which is all that these classes promise unless they are fair.

use super::table::{Family, Need};
use super::{Activation, Call, Section};
use crate::facts::Fact;
use crate::state::{Demand, Guard, Ref, Status, Thread, Timer};
use crate::vm::blocking::Blocked;
use crate::vm::topics::{Topic, fact_about};
use crate::vm::{Outcome, Role, Vm};

impl Vm {
    /// That of a method whose last parameters are a number and its `TimeUnit`.
    pub(super) fn timeout_of(&self, call: &Call) -> Option<i64> {
        let is_timed = call.code.method.def.descriptor.contains("JLjava/util/concurrent/TimeUnit;)");
        let last = call.site.arguments.len() - 1;
        let unit = Some(Ref::of(self.argument(call, last))).filter(|unit| is_timed && !unit.is_null())?;
        let name = call.code.method.def.name;
        (!name.starts_with("schedule") && !name.starts_with("set")).then(|| {
            (self.argument(call, last - 1) as i64)
                .saturating_mul(self.peek(unit, self.state.heap.class(unit), "scale") as i64)
        })
    }

    /// None where the order of the waiters matters, or the JDK's code has to do the waiting.
    fn guard_of(&self, call: &Call, need: Need) -> Option<Guard> {
        let (heap, class, object) = (&self.state.heap, call.code.method.class, call.subject);
        let reference = |object: Ref, class, name| Ref::of(self.peek(object, class, name));
        let is_fair = || {
            let lock = reference(object, class, "lock");
            heap.class(reference(lock, heap.class(lock), "sync")).name.ends_with("$FairSync")
        };
        let has_array = class.name.ends_with("ArrayBlockingQueue");
        let refuses_null = need == Need::Room && self.argument(call, 1) == 0;
        let can_starve =
            call.entry.family == Family::Queue && self.knows(Topic::Queued, self.tag(Family::Queue, Ref::NULL));
        if self.settings.real_locks || can_starve || has_array && is_fair() || refuses_null {
            return None;
        }
        let count = ["count", "size", "state"].into_iter().find_map(|name| class.field(name))?;
        let blocks_at = match need {
            Need::Room if has_array => heap.length(reference(object, class, "items")) as i32,
            Need::Room => self.peek(object, class, "capacity") as i32,
            Need::Element | Need::Result => 0,
        };
        Some(if class.name.ends_with("LinkedBlockingQueue") {
            let value = heap.class(heap.load_ref(object, count.offset)).field("value")?;
            Guard { via: count.offset as u8, offset: value.offset as u8, blocks_at }
        } else {
            Guard { via: 0, offset: count.offset as u8, blocks_at }
        })
    }

    #[inline]
    pub(in crate::vm) fn passes_guard(&self, object: Ref, Guard { via, offset, blocks_at }: Guard) -> bool {
        let holder = if via == 0 { object } else { self.state.heap.load_ref(object, via.into()) };
        self.state.heap.load(holder, offset.into()) as i32 != blocks_at
    }

    /// What is learned if the program can loop here. A real waiter wakes and finds nothing, so a loop in which it starves is fair.
    pub fn doubt_about_starving(&self) -> Option<Fact> {
        let waits = |thread: &Thread| matches!(thread.wait.demand, Demand::Call(_));
        let any = self.state.threads.live().any(|(_, thread)| waits(thread));
        any.then(|| fact_about(Topic::Queued, self.tag(Family::Queue, Ref::NULL)))
    }

    /// Gives whether its time is up.
    pub(super) fn enter_when_ready(&mut self, call: &Call, of: Activation, need: Need) -> Outcome<bool> {
        let (me, nanos, family) = (*self.thread(), self.timeout_of(call), call.entry.family);
        let is_timed = call.code.method.def.descriptor.contains("TimeUnit");
        // A fork/join pool starts a spare worker for one that blocks in the JDK's code.
        let guard = self.guard_of(call, need).filter(|_| {
            nanos.map_or(!is_timed, |nanos| nanos > 0)
                && !self.state.heap.class(me.object).extends("java/util/concurrent/ForkJoinWorkerThread")
        });
        let is_worker =
            self.stack.top().code.method.def.name == "getTask" && !self.stack.top().code.method.class.is_own();
        // A waiter that has both an element and an interrupt may notice either first. A worker only tries again.
        let has_choice = family == Family::Queue && !is_worker && self.interrupts_happen();
        let Some(guard) = guard else {
            // The JDK's code looks at the flag and then takes its lock, and one section would let no interrupt come between.
            if has_choice {
                self.learn_about(Topic::Overlapped, call.tag);
            }
            return self.open_section(call, of).map(|()| false);
        };
        let (is_ready, is_interrupted) = (self.passes_guard(call.subject, guard), self.is_interrupted(me.object));
        if family == Family::Task && is_ready && me.status == Status::Runnable {
            // A result stays, so seeing it commutes with everything that follows.
            self.end_run_of_joins();
            self.step.calls.open = Some(Section::new(of, family, true));
            return Ok(false);
        }
        let has_both = me.status == Status::Acquiring && is_ready && is_interrupted;
        // The JDK's code, begun afresh, would notice an interrupt before an element, and a result before an interrupt.
        let notices_other = has_both && (has_choice || family == Family::Task) && self.choose(2, None)? == 1;
        let ignores_interrupt = notices_other && family == Family::Queue;
        let may_give_up = self.interrupts_happen() || nanos.is_some_and(|nanos| nanos < self.settings.patience);
        let role = if family == Family::Task && !may_give_up { Role::Opener } else { Role::Commit };
        self.end_run_of_joins();
        let outcome = if has_choice && me.status == Status::Runnable && !is_interrupted && self.others_can_move() {
            // That takes a state in which it has arrived and not gone on yet.
            let timer = if nanos.is_some() { self.timer(nanos)? } else { Timer::None };
            Err(self.block(Status::Acquiring, call.subject, timer))
        } else {
            // One that arrives with its flag set throws at once, so it must not be recorded as a waiter.
            let arrival_shows = has_choice && me.status == Status::Runnable && is_interrupted;
            let blocked = Blocked { arrival_shows, ..Blocked::new(Status::Acquiring, call.subject, nanos) };
            self.outside_calls(|vm| vm.block_unless(is_ready || is_interrupted, role, blocked))
        };
        if self.thread().status == Status::Acquiring {
            self.describe_wait(self.current, Demand::Call(guard), true, false);
        }
        let is_in_time = outcome?;
        self.note_call(family, call.subject, None, family == Family::Queue, role, 0);
        if notices_other && family == Family::Task {
            self.throw_if_interrupted(None)?;
        }
        self.step.calls.open = Some(Section { ignores_interrupt, ..Section::new(of, family, true) });
        self.mark_call(family, call.tag, true, role);
        Ok(!is_in_time)
    }
}
