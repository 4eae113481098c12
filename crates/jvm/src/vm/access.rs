//! The step rule: where a step has to end, so that another thread can come between.
//!
//! # Algorithm
//!
//! A step is `opener? plain* commit? release*`, with free operations anywhere. Each operation that other threads can notice
//! asks [`Vm::gate`] with its [`Role`] before it has any effect. If it does not fit the pattern, the step ends, and the
//! operation runs again as the first of the thread's next step.
//!
//! This is Lipton's reduction (CACM 1975). Openers and race-free plain accesses commute to the right of other threads'
//! operations, and releases to the left, so any run can be reordered into whole steps. For example,
//! `synchronized (lock) { count++; }` is one step: an opener, two plain accesses and a release. Without the lock the two
//! accesses are learned to conflict, so each commits, and another thread can come between them.
//!
//! # Invariants
//!
//! - Plain accesses come only before the commit, so that each lies in a step from a stored state. There it is compared with
//!   the other threads' next steps, which is how a wrong assumption of race freedom gets noticed.
//! - No enabled thread is ever postponed, so there is no cycle proviso, and an extra boundary is always sound.
//! - Where a step ends depends only on the state and the pass's facts, so a replay agrees with the search.
//! - A step's footprint has all that it shares with others: its accesses, and the resources that its gates name.
//!
//! # Limits
//!
//! Every thread is expanded in every state, so threads that share nothing still make a state for each subset of them that has
//! moved. `commuting.rs` and `contracts/` make fewer operations end a step; `--por basic` has this rule alone.

use bogorvm_engine::footprint::{Access, Resource, Use};
use bogorvm_frontend::program::Variable;
use bogorvm_options::Reduction;

use super::commuting::ADDITION;
use super::contracts::Family;
use super::memory::{Location, Touch};
use super::{Assumption, Halt, Mode, Outcome, Trap, Vm};
use crate::facts::{Fact, Facts, Feature};
use crate::state::{Header, Heap, Ref, Status};

/// A step that uses more resources is taken to use all.
const MAX_RESOURCES: usize = 32;

/// Past this many accesses a step commits, so that its record stays small.
const MAX_ACCESSES: u32 = 1 << 14;

/// A skipped state cannot be matched, so a long stretch without one would be run again from every way into it.
const MAX_MERGED_STEPS: u32 = 16;
/// But a state is hashed, so in a large one a step may skip one state for so many of its words. A lone thread's work stays linear.
const WORDS_FOR_MERGED_STEP: u64 = 64;

/// How an operation that other threads can notice fits into a step.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Comes first, and commutes to the right: a lock's acquisition, a join, a choice.
    Opener,
    /// A shared access at a site with no known race.
    Plain,
    /// Commutes with nothing.
    Commit,
    /// Commutes to the left, and commits.
    Release,
    /// Comes first, and commits.
    Blocking,
}

/// Whether a reducing search may run an access without scheduling or recording it. The gate, the interpreter's inner loop
/// and delta execution all go by this.
///
/// Nobody can tell when a private object is used, or when something is read that never changes. A thread that is alone
/// may also use what is shared, unless there is something to learn from its write.
#[inline(always)]
pub(super) fn needs_no_gate(
    header: impl FnOnce() -> Header,
    variable: Variable,
    writes: bool,
    is_alone: bool,
    facts: &Facts,
) -> bool {
    if is_alone && !writes {
        return true;
    }
    let header = header();
    let is_constant = || !facts.is_written(variable) || header.has(Heap::IMMUTABLE);
    !header.has(Heap::SHARED) || if writes { is_alone && !is_constant() } else { is_constant() }
}

impl Vm {
    #[inline]
    pub fn reduces(&self) -> bool {
        matches!(self.settings.reduction, Reduction::Full | Reduction::Basic)
    }

    /// Ends the step if an operation with this role cannot be part of it. Call it once, before any effect.
    #[inline]
    pub(super) fn gate(&mut self, role: Role, resource: Use) -> Outcome {
        let admitted = self.admit(role);
        // A step that ends here might have gone on if the resource had been in another state.
        self.uses(if admitted.is_ok() { resource } else { resource.resource.read() });
        admitted
    }

    /// Adds to the step's footprint. An operation calls this for what it uses besides the resource of its gate.
    #[inline]
    pub(super) fn uses(&mut self, resource: Use) {
        if self.is_searching() {
            let used = &self.footprint.resources[self.step.first_resource..];
            let resource = if used.len() < MAX_RESOURCES { resource } else { Resource::Everything.change() };
            if !used.contains(&resource) {
                self.footprint.resources.push(resource);
            }
        }
    }

    /// Notes what decides whether the running thread can go on from this status.
    pub(super) fn use_what_blocks(&mut self, status: Status, on: Ref) {
        let (me, on) = (self.thread().object.id(), on.id());
        let resource = match status {
            _ if self.thread().atomic > 0 => Resource::Everything.change(),
            Status::Entering | Status::Notified | Status::Leaving => return self.uses(Resource::Monitor(on).change()),
            Status::Initialising => return self.uses(Resource::Initialiser(on).read()),
            Status::Waiting => Resource::Monitor(on).change(),
            Status::Acquiring | Status::Awaiting => Resource::Synchroniser(on).change(),
            Status::Joining if self.group_of(on.into()) != 0 => Resource::Threads.change(),
            Status::Joining => Resource::Life(on).read(),
            Status::Parked => Resource::Permit(me).change(),
            Status::Sleeping => Resource::Clock.read(),
            Status::Runnable | Status::Woken | Status::Ended => return,
        };
        self.uses(resource);
        self.uses(Resource::Interrupt(me).read());
    }

    /// The gate of an operation that has no resource: a choice, or an access, which is recorded by itself.
    #[inline]
    pub(super) fn admit(&mut self, role: Role) -> Outcome {
        if !self.is_searching() || self.admit_in_call(role, &[])? { Ok(()) } else { self.admit_step(role) }
    }

    /// The same for an operation that is no part of an atomic call, or begins one.
    #[inline]
    pub(super) fn admit_step(&mut self, role: Role) -> Outcome {
        if self.step.is_prologue {
            return Err(Trap::Pause);
        } else if role != Role::Plain {
            self.end_run_of_joins();
        }
        self.leave_section();
        let role = match role {
            _ if self.thread().atomic > 0 => Role::Release,
            _ if self.reduces() && !self.facts.has(Feature::WaitsInAtomicBlock) => role,
            _ => Role::Blocking,
        };
        let fits = match role {
            Role::Opener | Role::Blocking => !self.step.begun,
            Role::Plain | Role::Commit => !self.step.committed,
            Role::Release => true,
        };
        if !fits || self.step.has_left_mark && self.thread().atomic == 0 {
            let has_company =
                if self.reduces() { self.others_can_move() } else { self.state.threads.live().nth(1).is_some() };
            if has_company || self.step.merged >= MAX_MERGED_STEPS && self.step.merged >= self.most_merged_steps() {
                return Err(Trap::Pause);
            }
            // The state here would have this one successor, so there is no need to stop and store it.
            self.cut_sections();
            self.step.merged += 1;
            self.step.has_left_mark = false;
            self.step.committed = false;
            self.step.has_rivals = false;
            self.uses(Resource::Everything.change());
        }
        if self.thread().mark != 0 {
            self.state.threads.change(self.current).mark = 0;
        }
        if self.facts.has(Feature::Observers) && !matches!(role, Role::Opener | Role::Plain) && !self.step.is_alone {
            self.review_commit_in_observer();
        }
        self.step.begun = true;
        self.step.committed |= !matches!(role, Role::Opener | Role::Plain);
        Ok(())
    }

    /// It goes by what is reachable, so that it depends on nothing but the state.
    #[cold]
    fn most_merged_steps(&mut self) -> u32 {
        let may_be_large = self.state.heap.dynamic_words() / WORDS_FOR_MERGED_STEP > MAX_MERGED_STEPS.into();
        if self.step.most_merged.is_none() {
            let is_measured = may_be_large && self.settings.reduction == Reduction::Full;
            let words = if is_measured { self.with_whole_state(|vm| vm.state.reachable_words(vm.current)) } else { 0 };
            self.step.most_merged = Some((words / WORDS_FOR_MERGED_STEP) as u32);
        }
        self.step.most_merged.unwrap_or(0)
    }

    /// The gate of an operation on a private object, which only an unreduced search stops at.
    #[inline]
    pub(super) fn private_gate(&mut self) -> Outcome {
        if self.reduces() { Ok(()) } else { self.admit(Role::Blocking) }
    }

    /// Notes that the program uses a feature. If this pass assumed otherwise, what led here cannot be trusted.
    pub(super) fn observe(&mut self, feature: Feature) -> Outcome {
        if !self.is_searching() {
            self.facts.insert(Fact::Uses(feature));
        }
        self.learn(Fact::Uses(feature));
        if self.facts.has(feature) { Ok(()) } else { Err(Trap::halt(Halt::Unforeseen)) }
    }

    /// Whether no other thread can tell when this access happens.
    #[inline(always)]
    pub(super) fn is_free(&self, touch: &Touch) -> bool {
        let (heap, Location { object, variable, .. }) = (&self.state.heap, touch.at);
        if !self.reduces() {
            return !heap.has(object, Heap::SHARED);
        }
        needs_no_gate(|| heap.header(object), variable, touch.writes, false, &self.facts)
            // Other threads wait until the class's initialiser is done.
            || heap.is_statics(object) && heap.owner(object) == Some(self.current)
    }

    /// Whether another thread could come between the parts of an operation that makes these accesses.
    #[inline(always)]
    pub(super) fn may_interleave(&self, touches: &[Touch]) -> bool {
        self.is_searching()
            && !self.step.is_alone
            && touches.iter().any(|touch| !self.is_free(touch) && self.is_scheduled(touch))
            && !self.is_in_atomic_call()
    }

    /// Passes the gate for one operation's accesses, and records them.
    #[inline(always)]
    pub(super) fn touch(&mut self, touches: &[Touch]) -> Outcome {
        if !self.is_searching() {
            return Ok(());
        } else if touches.iter().all(|touch| self.is_free(touch)) {
            return self.private_gate();
        } else if self.admit_in_call(Role::Commit, touches)? {
            return Ok(());
        } else if let [only] = touches {
            // This is the general case below, without asking again what is known by now.
            let commits = !self.step.is_alone && self.is_scheduled(only);
            if !self.step.is_alone {
                self.admit_step(if commits { Role::Commit } else { Role::Plain })?;
            }
            return self.note(only, commits);
        }
        let commits = self.may_interleave(touches);
        if !self.step.is_alone {
            self.admit_step(if commits { Role::Commit } else { Role::Plain })?;
        }
        for touch in touches {
            if !self.is_free(touch) {
                self.note(touch, commits && self.is_scheduled(touch))?;
            }
        }
        Ok(())
    }

    /// Whether a shared access has to commit, because it may conflict with another thread's next step.
    #[inline(always)]
    pub(super) fn is_scheduled(&self, touch: &Touch) -> bool {
        match touch.synchronises() {
            _ if !self.reduces() || self.thread().atomic > 0 => true,
            true if self.facts.is_modelled(touch.at.variable) => true,
            true if self.step.is_weak && touch.mode == Mode::Volatile && self.facts.is_concerned(touch.at.variable) => {
                true
            }
            _ => self.facts.is_conflicting(self.context(touch)),
        }
    }

    /// The running place. For an atomic access also its caller's, since one place inside an atomic serves all of its users.
    #[inline(always)]
    fn context(&self, touch: &Touch) -> u64 {
        let frames = self.stack.frames.iter().rev().take(1 + usize::from(touch.synchronises()));
        frames.fold(0, |context: u64, frame| context.rotate_left(29) ^ frame.place().key())
    }

    #[inline]
    pub(super) fn note(&mut self, touch: &Touch, scheduled: bool) -> Outcome {
        let (Location { object, offset, length, variable, .. }, writes) = (touch.at, touch.writes);
        if writes && self.state.heap.has(object, Heap::IMMUTABLE) {
            return Err(self.unsupported("the program writes to the characters of a shared String"));
        } else if writes && self.reduces() {
            self.learn(Fact::Written(variable));
        }
        if writes && self.facts.has_any(&[Feature::LongTimers, Feature::CountsStalls]) && !touch.synchronises() {
            self.note_write_beside_timers(touch);
        }
        if touch.synchronises() && self.facts.is_modelled(variable) {
            let is_flag = variable == self.known.interrupted.variable;
            let resource = if is_flag { Resource::Interrupt(object.id()) } else { Resource::Synchroniser(object.id()) };
            self.uses(Use { resource, changes: writes });
        }
        if self.step.others_have_marks && (scheduled || touch.commutes_as != ADDITION) {
            self.look_for_marks(self.tag(Family::Other, object), true);
        }
        if self.state.world.has_unjoined() {
            self.review_access_beside_joins(touch);
        }
        if self.can_have_rival(object) {
            let start = object.word() * 8 + offset;
            let access = Access {
                context: self.context(touch),
                scheduled,
                is_in_doubt: false,
                start,
                end: start + length,
                object: object.id(),
                variable,
                site: self.stack.top().place().site(),
                caller: self.blameable_caller(touch),
                commutes_as: if scheduled { [0, self.lock_of_key()] } else { self.ways_of_commuting(touch) },
                writes,
                synchronises: touch.synchronises() || self.thread().atomic > 0,
            };
            let count = self.footprint.accesses.len() - self.step.first_access;
            if self.step.stop_at_access == Some(count) && !self.is_recent(&access) {
                return Err(Trap::Pause);
            }
            self.push_access(access);
        }
        Ok(())
    }

    #[cold]
    fn note_write_beside_timers(&mut self, touch: &Touch) {
        let is_new = !self.findings.assumptions.has(Assumption::WritesBesideTimers);
        self.findings.assumptions.insert_if(is_new && self.is_programs(touch), Assumption::WritesBesideTimers);
    }

    #[inline]
    pub(super) fn push_access(&mut self, access: Access) {
        if !self.is_recent(&access) {
            self.footprint.accesses.push(access);
        }
        self.step.accesses += 1;
        self.step.committed |= self.step.accesses > MAX_ACCESSES;
    }
}
