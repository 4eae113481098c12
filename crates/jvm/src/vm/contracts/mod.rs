//! Atomic calls: the JDK's own code for a call on a concurrent collection, executor, future or barrier, run as one step.
//!
//! # Algorithm
//!
//! A call that `table.rs` lists passes the gate once, on entry, and opens a *section*. Until that frame returns, blocks or
//! calls back into the program, its operations pass no gate and are not recorded. The step's footprint has one access in
//! their place, to an address that stands for the object, or for one key of a map. So calls are compared between siblings
//! as volatile accesses are, and commit only once they have been seen to conflict. What is left of a call after it has
//! blocked or called back is a section of its own.
//!
//! For example, `map.put(1, "a")` beside `map.put(2, "b")` needs no ordering, and beside `map.get(1)` needs two steps,
//! where the JDK's code has dozens of accesses that conflict.
//!
//! The sections of executors and their tasks are in `executors.rs`, those of a `CompletableFuture` in `stages.rs`, calls that
//! wait in `waiting.rs`, and the check that nothing sees the middle of a call in `observers.rs`.
//!
//! # Invariants
//!
//! Every run is one of the JDK's real code, so a violation is real. Which call a thread is in follows from its frames and
//! the pass's facts. A call that can wake another thread never counts as plain, since a blocked thread is nobody's sibling.
//!
//! # Limits
//!
//! That the methods are atomic as their documentation says is assumed, and the report lists it. `tests/contracts` compares
//! each with the unreduced library.

mod executors;
mod observers;
mod stages;
mod table;
mod waiting;

use bogorvm_base::ObjectId;
use bogorvm_engine::footprint::{Access, Resource, Use};
use bogorvm_frontend::program::Class;
use bogorvm_frontend::program::code::{CallSite, Code, Contract};
use table::{Entry, Kind};
pub use table::{Family, contract_of};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::commuting::ADDITION;
use super::memory::Touch;
use super::topics::{Tag, Topic, fact_about};
use super::{Assumption, Effect, Outcome, Role, Vm};
use crate::facts::{Fact, Feature};
use crate::state::{Frame, Heap, Ref, Stack};

/// All executors count as one resource, since their sections also reach queues, tasks and threads.
const EXECUTORS: Resource = Resource::Synchroniser(ObjectId(0));
const KEY_BITS: u32 = 24;
/// Set in the number that stands for a key's lock, and in no object's address.
const KEY_LOCK: u64 = 1 << 63;

/// One activation of a method. Another at the same depth can begin only through [`Vm::enter_contract`].
#[derive(Clone, Copy, PartialEq)]
struct Activation {
    depth: usize,
    code: u64,
}

/// What the running step knows of the calls that it is in.
#[derive(Clone, Default)]
pub(super) struct Calls {
    open: Option<Section>,
    /// A `compute` that has taken its key's lock in this step.
    computing: Option<Computing>,
    /// What other threads can reach, until a reference in one of those objects changes.
    reached: Option<Box<crate::state::Reached>>,
}

#[derive(Clone, Copy)]
struct Section {
    of: Activation,
    family: Family,
    has_commit: bool,
    /// It follows a stage's completion, so it only reads what is settled until it takes a dependent.
    is_draining: bool,
    /// Each of its accesses is a section by itself.
    is_split: bool,
    /// It had got past its look at the interrupt flag before the flag was set.
    ignores_interrupt: bool,
}

#[derive(Clone, Copy)]
struct Computing {
    of: Activation,
    /// It commits where it stores its result.
    commits: bool,
    /// Stands for its map and key.
    lock: u64,
}

/// A call that is about to begin.
#[derive(Clone, Copy)]
struct Call<'a> {
    site: &'a CallSite,
    code: &'static Code,
    entry: Entry,
    /// The object that it works on, which for a view is its collection. Null if that is not known.
    subject: Ref,
    tag: Tag,
}

enum Position {
    Outside,
    InSection,
    /// In an atomic call, at this depth, whose section has ended.
    BetweenSections(usize),
}

impl Activation {
    #[inline]
    fn is_on(self, stack: &Stack) -> bool {
        stack.frames.get(self.depth).is_some_and(|frame| frame.code.key == self.code)
    }
}

impl Section {
    fn new(of: Activation, family: Family, has_commit: bool) -> Section {
        Section { of, family, has_commit, is_draining: false, is_split: false, ignores_interrupt: false }
    }
}

/// The addresses that stand for one key of an object, for all of it, or for all objects of a family.
fn addresses(family: Family, object: Ref, key: Option<u64>) -> std::ops::Range<u64> {
    let start = 1 << 62 | (family as u64) << 56 | object.word() << KEY_BITS;
    match key.map(|hash| hash % (1 << KEY_BITS)) {
        Some(slot) => start + slot..start + slot + 1,
        None => start..start + (1 << if object.is_null() { 56 } else { KEY_BITS }),
    }
}

impl Vm {
    fn argument(&self, call: &Call, index: usize) -> u64 {
        self.register(call.site.arguments[index].from)
    }

    fn subject(&self, class: &'static Class, entry: Entry, receiver: Ref) -> Ref {
        let is_part = match entry.family {
            Family::Other => true,
            Family::Map | Family::List | Family::Queue => class.name.contains('$') && !class.name.ends_with("Queue"),
            _ => false,
        };
        if !is_part {
            return receiver;
        }
        let owner = ["map", "this$0", "sync"].into_iter().find_map(|name| class.field(name));
        let owner = owner.map_or(Ref::NULL, |field| Ref::of(self.read_own_field(receiver, field)));
        let is_view =
            |it: &Class| entry.family != Family::Other && it.name.contains('$') && !it.name.ends_with("Queue");
        if owner.is_null() || is_view(self.state.heap.class(owner)) { Ref::NULL } else { owner }
    }

    /// The entry, subject and tag of a frame whose method is in the table.
    fn call_in(&self, stack: &Stack, frame: &Frame) -> (Entry, Ref, Tag) {
        let entry = Entry::of(frame.code.contract);
        let subject = self.subject(frame.code.method.class, entry, Ref::of(stack.slots[frame.base as usize]));
        (entry, subject, self.tag(entry.family, subject))
    }

    #[inline]
    fn is_under_test(&self, family: Family) -> bool {
        self.facts.has(Feature::TestsJdkClass) && family != Family::Adder
    }

    fn is_trusted(&self, family: Family, tag: Tag) -> bool {
        // The JDK's lists of threads would be changed inside a section, and looked at outside.
        !(self.is_under_test(family)
            || self.knows_of_any(Topic::Overlapped, tag)
            || family == Family::Executor && self.facts.has(Feature::ThreadExit))
    }

    #[inline(always)]
    fn position_in_calls(&self) -> Position {
        if !self.step.trusts_calls || self.stack.frames.last().is_none_or(|top| top.code.contract == Contract::CALLBACK)
        {
            return Position::Outside;
        }
        self.position_in_library()
    }

    fn position_in_library(&self) -> Position {
        let (open, mut innermost) = (self.step.calls.open.map(|it| it.of), None);
        for (depth, frame) in self.stack.frames.iter().enumerate().rev() {
            let contract = frame.code.contract;
            if contract == Contract::CALLBACK {
                break;
            } else if !contract.is_in_table() {
                continue;
            } else if open == Some(Activation { depth, code: frame.code.key }) {
                return Position::InSection;
            } else if self.is_under_test(Entry::of(contract).family) {
                break;
            }
            let (entry, _, tag) = self.call_in(&self.stack, frame);
            if entry.is_atomic() {
                if !self.is_trusted(entry.family, tag) {
                    break;
                }
                innermost.get_or_insert(depth);
                if open.is_none_or(|open| open.depth > depth) {
                    break;
                }
            }
        }
        innermost.map_or(Position::Outside, Position::BetweenSections)
    }

    #[inline(always)]
    pub(super) fn is_in_atomic_call(&self) -> bool {
        !matches!(self.position_in_calls(), Position::Outside)
    }

    pub(super) fn section_ignores_interrupt(&self) -> bool {
        self.step.calls.open.is_some_and(|it| it.ignores_interrupt && it.of.is_on(&self.stack))
    }

    /// Runs something whose gates count, although the thread is in an atomic call.
    fn outside_calls<T>(&mut self, work: impl FnOnce(&mut Vm) -> T) -> T {
        let trusts = std::mem::take(&mut self.step.trusts_calls);
        let result = work(self);
        self.step.trusts_calls = trusts;
        result
    }

    /// Gives whether the operation is part of an atomic call, and has passed whatever gate it needs as that.
    #[inline(always)]
    pub(super) fn admit_in_call(&mut self, role: Role, touches: &[Touch]) -> Outcome<bool> {
        match self.position_in_calls() {
            Position::Outside => return Ok(false),
            Position::InSection => {}
            Position::BetweenSections(depth) => self.resume_call(depth)?,
        }
        if self.step.calls.open.is_some_and(|it| it.family == Family::Stage) {
            self.admit_in_stage(role, touches)?;
        }
        Ok(true)
    }

    /// An operation outside any section is at the gate.
    #[inline]
    pub(super) fn leave_section(&mut self) {
        let calls = &mut self.step.calls;
        calls.open = None;
        if let Some(computing) = calls.computing.take_if(|it| !it.of.is_on(&self.stack)) {
            self.step.committed |= computing.commits;
        }
    }

    /// Accesses that are made under one key's lock do not conflict with each other. Zero if there is no such lock.
    #[inline]
    pub(super) fn lock_of_key(&self) -> u64 {
        self.step.calls.computing.filter(|it| it.of.is_on(&self.stack)).map_or(0, |it| it.lock)
    }

    fn resume_call(&mut self, depth: usize) -> Outcome {
        let frame = self.stack.frames[depth];
        let (of, (Entry { family, kind }, subject, tag)) =
            (Activation { depth, code: frame.code.key }, self.call_in(&self.stack, &frame));
        if family == Family::Stage {
            let second =
                if self.stack.live(depth).has(1) { self.stack.slots[frame.base as usize + 1] } else { subject.word() };
            let is_split = stages::picks_a_stage(frame.code)
                || kind == Kind::Pushes
                // The completer may have taken the dependents since, and would take this one too.
                && (self.has_dependents(frame.code, subject, second) || self.peek(subject, frame.code.method.class, "result") != 0);
            let is_draining = kind != Kind::Pushes && !is_split;
            self.step.calls.open = Some(Section { is_draining, is_split, ..Section::new(of, family, false) });
            return Ok(());
        }
        let computing = self.step.calls.computing.filter(|it| it.of == of);
        let role = match (kind, computing) {
            (_, Some(computing)) if !computing.commits => Role::Plain,
            // Its wait for a task has timed out.
            (Kind::Fetches, _) if self.is_running(subject) => Role::Commit,
            (Kind::Begins | Kind::Fetches | Kind::Leaves | Kind::Runs | Kind::Releases, _) => self.role_of_release(tag),
            _ => Role::Commit,
        };
        self.admit_step(role)?;
        if computing.is_none() {
            // A worker that goes on to its next task changes nothing of its pool.
            self.note_call(family, subject, None, kind != Kind::Begins, role, 0);
        }
        // A release leaves the commit to any call that it makes.
        let has_commit = role == Role::Commit && kind != Kind::Begins;
        self.step.calls.open = Some(Section::new(of, family, has_commit));
        self.mark_call(family, tag, true, role);
        Ok(())
    }

    /// Call before a frame is pushed for a method of the table. Gives whether the call's timeout has run out already.
    pub(super) fn enter_contract(&mut self, site: &CallSite, code: &'static Code) -> Outcome<bool> {
        let entry = Entry::of(code.contract);
        let subject = self.subject(code.method.class, entry, Ref::of(self.register(site.arguments[0].from)));
        let call = Call { site, code, entry, subject, tag: self.tag(entry.family, subject) };
        let of = Activation { depth: self.stack.frames.len(), code: code.key };
        // A section of an earlier call from this place has ended.
        self.step.calls.open.take_if(|it| it.of.depth >= of.depth);
        if let Some(earlier) = self.step.calls.computing.take_if(|it| it.of.depth >= of.depth) {
            self.step.committed |= earlier.commits;
        }
        if entry.kind == Kind::Counts {
            self.learn_about(Topic::Probed, call.tag);
        }
        if !self.step.trusts_calls || entry.kind == Kind::Counts {
            return Ok(false);
        }
        let position = self.position_in_calls();
        if !self.is_trusted(entry.family, call.tag) {
            self.distrust_caller_of(&call, &position);
            return Ok(false);
        } else if entry.family == Family::List && code.method.def.name == "getArray" && self.is_within_list(&position) {
            return Ok(false);
        } else if let Kind::Observes { writes, sees_order } = entry.kind {
            let is_nested = entry.family == Family::Queue && !matches!(position, Position::Outside);
            return if is_nested { Ok(false) } else { self.observe_object(&call, writes, sees_order).map(|()| false) };
        }
        self.findings.assumptions.insert_if(!self.step.is_alone, Assumption::AtomicCalls);
        if !matches!(entry.family, Family::Map | Family::List | Family::Adder) {
            self.note_chance_to_lose_permit();
        }
        let kind = self.learn_from_call(&call);
        let call = Call { entry: Entry { kind, ..entry }, ..call };
        // A worker looks at its queue, and a pool that terminates leaves a registry, as part of the pool's own sections.
        let is_errand =
            kind == Kind::Reads || entry.family == Family::Map || kind == Kind::Leaves && !self.leaves_gap(&call);
        if let Position::BetweenSections(depth) = position
            && is_errand
            && Entry::of(self.stack.frames[depth].code.contract).family == Family::Executor
        {
            self.resume_call(depth)?;
        }
        let outer = self.step.calls.open.filter(|_| matches!(self.position_in_calls(), Position::InSection));
        if entry.family == Family::Stage {
            self.enter_stage(&call, of, outer);
            return Ok(false);
        }
        self.look_for_observers(&call);
        if kind == Kind::ReadsCount {
            self.learn_about(Topic::Counted, call.tag);
        }
        let is_part_of_outer = outer.is_some_and(|outer| match kind {
            _ if outer.family == Family::Executor && is_errand => true,
            Kind::Runs => outer.family == Family::Task && outer.has_commit,
            // A deque's `poll` only passes the call on, and has done the waiting. Any other guard has to be passed outside.
            Kind::Waits(_) if outer.family == Family::Queue => outer.has_commit,
            Kind::Fetches | Kind::RunsScheduled | Kind::Releases | Kind::Waits(_) => false,
            Kind::AddsToCount => !self.knows(Topic::Counted, call.tag),
            Kind::Leaves | Kind::Clears | Kind::Hires => !self.leaves_gap(&call),
            _ => outer.has_commit && outer.family != Family::Stage,
        });
        if is_part_of_outer {
            if outer.is_some_and(|outer| outer.family != Family::Map) {
                let writes = !matches!(kind, Kind::Reads | Kind::ReadsKey | Kind::ReadsCount);
                self.note_call(entry.family, subject, None, writes, Role::Commit, 0);
                self.mark_call(entry.family, call.tag, writes, Role::Commit);
            }
        } else if !self.state.heap.has(subject, Heap::SHARED) && entry.family != Family::Executor {
            // Nobody else can see it, but what it does may still reach others, such as a task that it runs.
            self.step.calls.open = Some(Section::new(of, entry.family, false));
        } else if let Kind::Waits(need) = kind {
            return self.enter_when_ready(&call, of, need);
        } else {
            self.open_section(&call, of)?;
        }
        Ok(false)
    }

    /// Whether a list's own atomic method is making the running call.
    fn is_within_list(&self, position: &Position) -> bool {
        !matches!(position, Position::Outside)
            && self.stack.top().code.method.class.name.ends_with("/CopyOnWriteArrayList")
    }

    fn open_section(&mut self, call: &Call, of: Activation) -> Outcome {
        let Call { entry: Entry { family, kind }, subject, tag, .. } = *call;
        let context = self.stack.top().place().key().rotate_left(29) ^ call.code.key;
        let optimistic =
            if self.facts.is_conflicting(context) || !self.lets_commute() { Role::Commit } else { Role::Plain };
        let is_keyed = matches!(kind, Kind::ReadsKey | Kind::WritesKey | Kind::Computes);
        let role = match kind {
            // Two threads could each hold the lock of a bin that the other needs.
            Kind::WritesKey | Kind::Computes | Kind::AddsToCount if self.holds_bin() => Role::Blocking,
            Kind::Begins if self.interrupts_happen() => Role::Commit,
            Kind::Reads | Kind::Writes | Kind::Adds | Kind::Begins | Kind::Runs => optimistic,
            Kind::ReadsKey | Kind::WritesKey | Kind::Computes | Kind::ReadsCount | Kind::AddsToCount => optimistic,
            Kind::Fetches if self.has_spare_workers(subject) => Role::Commit,
            Kind::Fetches | Kind::Releases => self.role_of_release(tag),
            _ => Role::Commit,
        };
        // The real count is a sum of cells, which beside additions and removals can be one that the map never had.
        if kind == Kind::AddsToCount && role != Role::Plain && (self.argument(call, 1) as i64) < 0 {
            self.learn_about(Topic::Overlapped, tag);
        }
        let hash = is_keyed.then(|| self.hash_of_key(call)).flatten();
        let key = match kind {
            Kind::ReadsCount | Kind::AddsToCount => Some(0),
            _ => hash.filter(|_| !self.knows_of_any(Topic::Ordered, tag)),
        };
        // Up to its function a `compute` only takes a lock, which commutes to the right unless others are held.
        let commits_later =
            kind == Kind::Computes && role == Role::Commit && hash.is_some() && self.stack.held.is_empty();
        if let Some(computing) =
            self.step.calls.computing.take_if(|it| kind == Kind::AddsToCount && it.of.depth + 1 == of.depth)
        {
            // It has stored its result.
            self.step.committed |= computing.commits;
        }
        self.end_run_of_joins();
        self.admit_step(if commits_later { Role::Plain } else { role })?;
        let writes = !matches!(kind, Kind::Reads | Kind::ReadsKey | Kind::ReadsCount | Kind::Begins | Kind::Fetches);
        if matches!(kind, Kind::Adds | Kind::AddsToCount) && role == Role::Plain {
            self.note_stand_in(addresses(family, subject, key), subject, context, writes, false, ADDITION);
        } else {
            self.note_call(family, subject, key, writes, role, context);
        }
        if matches!(kind, Kind::Begins | Kind::Stops) {
            self.note_stand_in(addresses(family, subject, None), subject, context, writes, role != Role::Plain, 0);
            // The workers' counts of tasks would be left out with them.
            if kind == Kind::Begins && !self.knows(Topic::Observed, tag) {
                self.enrol_worker(subject, call.code.method.class);
            }
        } else if kind == Kind::RunsScheduled {
            self.uses(EXECUTORS.change());
        }
        if kind == Kind::Computes && (commits_later || role == Role::Plain) {
            let lock = hash.map_or(0, |key| xxh3_64_with_seed(&key.to_le_bytes(), subject.word()) | KEY_LOCK);
            self.step.calls.computing = Some(Computing { of, commits: commits_later, lock });
        }
        let has_commit = matches!(role, Role::Commit | Role::Blocking) && kind != Kind::Fetches || is_keyed;
        self.step.calls.open = Some(Section::new(of, family, has_commit));
        self.mark_call(family, tag, writes, role);
        if self.stack.top().code.method.class.is_own() {
            self.record(subject, Effect::Calls);
        }
        Ok(())
    }

    /// What is learned from a race between the functions of two `compute` calls, whose keys may share the lock of one bin.
    pub fn doubt_about_race(&self, accesses: [&Access; 2]) -> Option<Fact> {
        let are_locked = accesses.iter().all(|access| access.commutes_as[1] & KEY_LOCK != 0);
        are_locked.then(|| fact_about(Topic::Overlapped, self.tag(Family::Map, Ref::NULL)))
    }

    /// Puts a section into the step's footprint.
    fn note_call(&mut self, family: Family, subject: Ref, key: Option<u64>, writes: bool, role: Role, context: u64) {
        let resource = match family {
            // A worker's beginning depends only on `shutdownNow`, for which it has an access.
            Family::Executor if role == Role::Plain => return,
            Family::Executor => return self.uses(if writes { EXECUTORS.change() } else { EXECUTORS.read() }),
            _ => Resource::Synchroniser(subject.id()),
        };
        if matches!(family, Family::Queue | Family::Task | Family::Barrier) {
            self.uses(if writes { resource.change() } else { resource.read() });
        }
        if role != Role::Plain && self.interrupts_happen() {
            self.uses(Resource::Interrupt(self.thread().object.id()).change());
        }
        self.note_stand_in(addresses(family, subject, key), subject, context, writes, role != Role::Plain, 0);
    }

    pub(super) fn holds_bin(&self) -> bool {
        let is_bin = |class: &Class| class.name.starts_with("java/util/concurrent/ConcurrentHashMap$");
        self.stack.held.iter().any(|hold| is_bin(self.state.heap.class(hold.monitor)))
    }

    /// Equal for equal keys. None unless the key is a string or a boxed integer, whose `equals` is known.
    fn hash_of_key(&self, call: &Call) -> Option<u64> {
        let (heap, key) = (&self.state.heap, Some(Ref::of(self.argument(call, 1))).filter(|key| !key.is_null())?);
        let class = heap.class(key);
        match class.name.strip_prefix("java/lang/")? {
            "String" => {
                let coder = heap.load(key, self.known.string_coder);
                Some(xxh3_64_with_seed(heap.bytes(heap.load_ref(key, self.known.string_value)), coder))
            }
            "Integer" | "Long" | "Short" | "Byte" | "Character" => {
                // The value is the only field of these.
                Some(xxh3_64_with_seed(&heap.load(key, heap.size(key) - 1).to_le_bytes(), class.key))
            }
            _ => None,
        }
    }

    /// The gate of an operation that its section cannot hide, such as the interrupt of a running task.
    pub(super) fn gate_outside_calls(&mut self, role: Role, resource: Use) -> Outcome {
        self.outside_calls(|vm| vm.gate(role, resource))
    }
}
