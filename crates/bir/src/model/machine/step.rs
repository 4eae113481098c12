//! A step is one transition of a thread, and those that follow it invisibly or that nothing else could observe.

use bogorvm_engine::schedule::{Cause, Choices, Move, Prospect, Step, StepEnd};

use super::choices::Chooser;
use super::memory::{EXCLUSIVE, frame, thread};
use super::{Address, Fault, Machine, Outcome, Trap};
use crate::model::code::{Action, ActionKind, Guard, Jump, Transition};
use crate::model::scheduler::{State, Thread};
use crate::syntax::Span;

/// A longer atomic sequence is cut into steps between which no other thread moves, so that a loop in it is noticed.
const MAX_ATOMIC_TRANSITIONS: usize = 10_000;
/// Every state has the moves of all threads, so ending a step anywhere is sound, and no thread is put off for ever.
const MAX_MERGED_TRANSITIONS: usize = 64;

/// Watches a step, to explain it.
pub trait Observer {
    /// A transition begins.
    fn begin(&mut self, machine: &mut Machine, span: Span);
    /// An action has run, or has failed.
    fn acted(&mut self, machine: &mut Machine, action: &Action);
}

impl Observer for () {
    fn begin(&mut self, _: &mut Machine, _: Span) {}
    fn acted(&mut self, _: &mut Machine, _: &Action) {}
}

impl<'m> Machine<'m> {
    #[inline]
    pub fn moves(&mut self, moves: &mut Vec<Move>) -> Prospect {
        let (first, exclusive) = (moves.len(), self.memory.address(EXCLUSIVE));
        for slot in 0..self.memory.slots().len() {
            let thread = self.memory.slots()[slot] as Address;
            if thread != 0 && (thread == exclusive || exclusive == 0 && self.can_move(thread)) {
                moves.push(Move { thread: slot as u16, cause: Cause::Run, choice: 0 });
            }
        }
        if moves.len() > first + 1 && !self.plan.schedulers.is_empty() {
            self.schedule(moves, first);
        }
        match self.memory.slots() {
            [] => Prospect::Finished,
            _ if moves.len() == first => Prospect::Deadlock,
            _ => Prospect::Moves,
        }
    }

    fn schedule(&mut self, moves: &mut Vec<Move>, first: usize) {
        let mut ready = std::mem::take(&mut self.ready);
        ready.clear();
        ready.extend(moves[first..].iter().map(|each| Thread::of(self, each.thread)));
        self.plan.schedulers.iter().for_each(|scheduler| scheduler.select(&State::of(self), &mut ready));
        let is_kept = |each: &Move| ready.iter().any(|thread| thread.slot == each.thread);
        if moves[first..].iter().any(is_kept) {
            moves.extract_if(first.., |each| !is_kept(each)).for_each(drop);
        }
        self.ready = ready;
    }

    #[inline]
    pub fn can_move(&mut self, thread: Address) -> bool {
        self.enter(thread);
        self.code.transitions_of(self.location()).iter().any(|transition| self.is_enabled(transition))
    }

    /// None if a thread can move; else a lock that it wants, or 0. An observer may ask in the middle of another's step.
    pub fn obstacle(&mut self, thread: Address) -> Option<Address> {
        self.obstacle_to(thread, |machine| machine.can_move(thread))
    }

    /// The same for whatever `passes` tries in the thread's place.
    pub fn obstacle_to(&mut self, thread: Address, passes: impl FnOnce(&mut Self) -> bool) -> Option<Address> {
        let outer =
            (self.thread, self.frame, self.span, self.received, self.fault.take(), std::mem::take(&mut self.wanted));
        self.enter(thread);
        let obstacle = (!passes(self)).then_some(self.wanted);
        (self.thread, self.frame, self.span, self.received, self.fault, self.wanted) = outer;
        // A lock that the trial made itself is gone again.
        obstacle.map(|lock| if (lock as usize) < self.memory.words.len() { lock } else { 0 })
    }

    /// One that would fail is enabled, so that a step finds the failure. An `else` is, unless another transition is.
    #[inline(always)]
    pub fn is_enabled(&mut self, transition: &Transition) -> bool {
        match &transition.guard {
            _ if transition.needs_trial => self.passes_trial(transition),
            Guard::When(condition, _) => self.evaluate(condition) != Ok(0),
            Guard::Always | Guard::Otherwise => true,
        }
    }

    fn passes_trial(&mut self, transition: &Transition) -> bool {
        let actions = if transition.actions.iter().any(Action::may_block) { &transition.actions[..] } else { &[] };
        let trial = self.some_way(|machine| {
            match machine
                .pass_guard(transition)
                .and_then(|()| actions.iter().try_for_each(|action| machine.act(action)))
            {
                Err(Trap::Blocked) => Ok(None),
                other => other.map(Some),
            }
        });
        trial != Ok(None)
    }

    /// A move that the state does not have is abandoned.
    #[inline]
    pub fn step(&mut self, next: Move, observer: &mut impl Observer) -> Step {
        self.chooser = Chooser::new(next.choice);
        let thread = self.memory.slots().get(usize::from(next.thread)).map_or(0, |&thread| thread as Address);
        let end = match if thread == 0 { Err(Trap::Blocked) } else { self.run(thread, observer) } {
            Ok(()) => StepEnd::State,
            Err(Trap::Fault) if matches!(self.fault, Some(Fault::Limit(_))) => StepEnd::Stopped,
            Err(Trap::Fault) => StepEnd::Violation,
            Err(_) => StepEnd::Abandoned,
        };
        Step::plain(end, Choices::Before(self.chooser.next_way))
    }

    #[inline]
    fn run(&mut self, thread: Address, observer: &mut impl Observer) -> Outcome {
        self.enter(thread);
        if self.memory.get(EXCLUSIVE) != 0 {
            self.memory.set(EXCLUSIVE, 0);
        }
        let mut transition = match self.code.transitions_of(self.location()) {
            [only] => only,
            _ if self.find_enabled() => self.pick()?,
            _ => return Err(Trap::Blocked),
        };
        let (mut invisible, mut merged) = (0, 0);
        loop {
            let is_invisible = self.take(transition, observer)?;
            if self.frame == 0 {
                break;
            } else if is_invisible {
                invisible += 1;
            } else if self.location().is_unobservable && merged < MAX_MERGED_TRANSITIONS && !self.chooser.is_crowded() {
                merged += 1;
            } else {
                break;
            }
            if !self.find_enabled() {
                break;
            } else if is_invisible && (invisible >= MAX_ATOMIC_TRANSITIONS || self.chooser.is_crowded()) {
                self.memory.set(EXCLUSIVE, thread.into());
                return Ok(());
            }
            transition = self.pick()?;
        }
        self.check_invariants()
    }

    #[inline]
    fn find_enabled(&mut self) -> bool {
        self.enabled.clear();
        for index in self.location().transitions.clone() {
            let transition = &self.code.transitions[index as usize];
            let is_barred = matches!(transition.guard, Guard::Otherwise) && !self.may_all_fail();
            if !is_barred && self.is_enabled(transition) {
                self.enabled.push(index);
            }
        }
        !self.enabled.is_empty()
    }

    /// Whether each guard that can hold could also choose so that it does not.
    fn may_all_fail(&mut self) -> bool {
        (0..self.enabled.len()).all(|nth| {
            let transition = &self.code.transitions[self.enabled[nth] as usize];
            transition.needs_trial
                && self.some_way(|it| Ok((it.pass_guard(transition) == Err(Trap::Blocked)).then_some(())))
                    == Ok(Some(()))
        })
    }

    #[inline]
    fn pick(&mut self) -> Outcome<&'m Transition> {
        let index = if self.enabled.len() == 1 { 0 } else { self.choose(self.enabled.len())? };
        Ok(&self.code.transitions[self.enabled[index] as usize])
    }

    #[inline]
    fn pass_guard(&mut self, transition: &Transition) -> Outcome {
        let Guard::When(condition, span) = &transition.guard else { return Ok(()) };
        self.span = *span;
        if self.evaluate(condition)? != 0 { Ok(()) } else { Err(Trap::Blocked) }
    }

    /// Also takes the transitions that receive what it returns or throws. Gives whether the thread moves again.
    #[inline]
    fn take(&mut self, mut transition: &'m Transition, observer: &mut impl Observer) -> Outcome<bool> {
        let mut is_invisible = false;
        loop {
            is_invisible |= transition.is_invisible;
            observer.begin(self, transition.span);
            let acted = self.pass_guard(transition).and_then(|()| {
                transition.actions.iter().try_for_each(|action| (self.act(action), observer.acted(self, action)).0)
            });
            if acted.is_ok() {
                self.span = transition.span;
            }
            match (acted, &transition.jump) {
                (Ok(()), Jump::Goto(target)) => self.go_to(*target),
                (Ok(()), Jump::Invoke(invocation)) => self.invoke(invocation)?,
                (Ok(()), Jump::Return(value)) => {
                    self.received = value.as_ref().map_or(Ok(0), |value| self.evaluate(value))?;
                    if let caller @ 1.. = self.memory.address(self.frame + frame::CALLER) {
                        self.set_frame(caller);
                        transition = &self.code.transitions_of(self.location())[0];
                        continue;
                    }
                    self.end_thread();
                }
                (Err(Trap::Thrown), _) => {
                    transition = self.catch()?;
                    continue;
                }
                (Err(Trap::Exited), _) => self.end_thread(),
                (Err(trap), _) => return Err(trap),
            }
            return Ok(self.frame != 0 && (is_invisible || self.runs_atomically()));
        }
    }

    /// Unwinds to the handler of what was thrown. If there is none, the stack stays for the report.
    fn catch(&mut self) -> Outcome<&'m Transition> {
        let (code, thrown) = (self.code, self.received as Address);
        let found = self.memory.frames(self.thread).find_map(|frame| {
            let mut handlers = code.locations[self.memory.location(frame) as usize].handlers.iter();
            handlers
                .find(|(record, _)| code.types.is_subtype(self.memory.type_of(thrown), *record))
                .map(|it| (frame, it.1))
        });
        let Some((frame, handler)) = found else { return self.halt(Fault::Uncaught(thrown)) };
        self.set_frame(frame);
        Ok(&code.transitions[handler as usize])
    }

    #[inline]
    pub(super) fn act(&mut self, action: &Action) -> Outcome {
        self.span = action.span;
        match &action.kind {
            ActionKind::Assign(place, value) => {
                let (at, word) = (self.place(place)?, self.evaluate(value)?);
                self.memory.set(at, word);
            }
            ActionKind::Evaluate(expression) => _ = self.evaluate(expression)?,
            ActionKind::Assert(condition) if self.evaluate(condition)? == 0 => return self.halt(Fault::Assertion),
            ActionKind::Assume(condition) if self.evaluate(condition)? == 0 => return Err(Trap::Dropped),
            ActionKind::Assert(_) | ActionKind::Assume(_) => {}
            ActionKind::Throw(thrown) => {
                self.received = self.object(thrown)?.into();
                return Err(Trap::Thrown);
            }
            ActionKind::Lock(action, lock) => self.object(lock).and_then(|lock| self.use_lock(*action, lock))?,
            ActionKind::Exit => return Err(Trap::Exited),
            ActionKind::Keep(kept) => {
                let locals = self.code.functions[self.location().function].locals.iter();
                for (slot, local) in (0..).zip(locals).filter(|&(slot, _)| !kept.contains(slot as usize)) {
                    self.memory.set(self.frame + frame::FIRST_LOCAL + slot, self.code.types.default_value(local.ty));
                }
            }
        }
        Ok(())
    }

    /// The location of the thread in a slot.
    pub fn position(&self, slot: u16) -> Option<u32> {
        let thread = *self.memory.slots().get(usize::from(slot)).filter(|&&thread| thread != 0)? as Address;
        Some(self.memory.location(self.memory.address(thread + thread::FRAME)))
    }
}
