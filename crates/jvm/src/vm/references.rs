//! Garbage collection as a program sees it: weak, soft and phantom references that clear.
//!
//! # Algorithm
//!
//! A collection walks the state without following referents, and clears the references whose referents it did not find.
//! `bogorvm.runtime.Collector` then enqueues them in another thread, as a JVM does.
//!
//! - `System.gc` clears all such weak and phantom references at once. An interpreter keeps a dead local alive and
//!   compiled code does not, so where that makes a difference the search tries both.
//! - Under `--gc-anywhere` a daemon makes partial collections for ever. Each picks one referent of the application's
//!   references, soft ones included, or else all those of the JDK's own.
//!
//! # Invariants
//!
//! A collection reads every thread's registers and private objects, so it is a step of its own that conflicts with all
//! others. Once the search knows that one can run beside other threads, so is each use of a referent, even a private one.
//!
//! # Limits
//!
//! Without `--gc-anywhere` a collection meets other threads only between their steps. Dead locals are in the state only
//! in classes that call `gc`. Finalizers never run. A report lists each of these where it applies.

use bogorvm_engine::footprint::Resource;
use bogorvm_frontend::program::{Class, Content, Field, Origin};

use super::{Assumption, Finding, Location, Mode, Outcome, Phase, Role, Vm};
use crate::facts::Feature;
use crate::state::{Heap, Locals, Reached, Ref, ThreadId};

const FINALIZERS: &str = "finalizers never run";
const ENDED_THREADS: &str = "a thread that has ended can be collected at once, although a JVM keeps it for a while";
/// Up to Java 20, the finalizer of this class shuts down a single-thread executor that has become garbage.
const FINALIZED_EXECUTOR: &str = "java/util/concurrent/Executors$FinalizableDelegatedExecutorService";
/// From Java 21 on, a cleaner does that.
const CLEANED_EXECUTOR: &str = "java/util/concurrent/Executors$AutoShutdownDelegatedExecutorService";
const OWNED_THREADS: &str = "no collection of the JVM's own ends the thread of a Timer or a single-thread executor";
const INTERNED: &str = "interned strings are never collected";
const DEAD_LOCALS: &str =
    "a local that is not read again keeps no object alive, except in classes that call System.gc()";
const WHOLE_STEPS: &str = "System.gc() meets other threads only where they synchronise or race (--gc-anywhere)";

/// What a collection has to know of the classes of references.
#[derive(Clone, Copy)]
pub(super) struct Kinds {
    reference: &'static Class,
    soft: &'static Class,
    referent: &'static Field,
    /// Set in the references that the application has made.
    is_own: &'static Field,
}

impl Kinds {
    fn is_own(&self, heap: &Heap, reference: Ref) -> bool {
        heap.load(reference, self.is_own.offset) != 0
    }

    fn referent(&self, heap: &Heap, reference: Ref) -> Ref {
        heap.load_ref(reference, self.referent.offset)
    }

    /// Whether this is a reference that a collection may clear. The JDK's soft ones are caches, which never clear.
    fn can_clear(&self, heap: &Heap, object: Ref, clears_soft: bool) -> bool {
        let class = heap.class(object);
        class.is_subtype_of(self.reference)
            && !heap.is_statics(object)
            && (!class.is_subtype_of(self.soft) || clears_soft && self.is_own(heap, object))
    }

    fn strongly_reached(&self, heap: &Heap, roots: Vec<Ref>, clears_soft: bool) -> Reached {
        let mut reached = Reached::nothing(heap);
        reached.add(heap, roots, |it, at| at != self.referent.offset || !self.can_clear(heap, it, clears_soft));
        reached
    }
}

impl Vm {
    fn reference_kinds(&mut self) -> Outcome<Kinds> {
        if let Some(kinds) = self.permanents.reference_kinds {
            return Ok(kinds);
        }
        let (reference, soft) = (self.class("java/lang/ref/Reference")?, self.class("java/lang/ref/SoftReference")?);
        let [referent, is_own] =
            ["referent", "$isOwn"].map(|name| reference.field(name).expect("the JDK or its patch has this field"));
        Ok(*self.permanents.reference_kinds.insert(Kinds { reference, soft, referent, is_own }))
    }

    /// Whether a collection in another thread could clear this reference.
    fn is_exposed(&self, kinds: Kinds, reference: Ref) -> bool {
        self.facts.has(Feature::Collects) && kinds.can_clear(&self.state.heap, reference, self.settings.gc_anywhere)
    }

    pub(super) fn read_referent(&mut self, reference: Ref) -> Outcome<Ref> {
        let kinds = self.reference_kinds()?;
        if !self.is_exposed(kinds, reference) {
            return self.read_field(reference, kinds.referent).map(Ref::of);
        }
        self.gate(Role::Blocking, Resource::Everything.read())?;
        Ok(kinds.referent(&self.state.heap, reference))
    }

    pub(super) fn refers_to(&mut self, reference: Ref, object: Ref) -> Outcome<bool> {
        // Only its own thread clears a thread local's entry, unless the key is garbage, and then this is not that key.
        if !object.is_null() && self.state.heap.class(reference).name == "java/lang/ThreadLocal$ThreadLocalMap$Entry" {
            let referent = self.reference_kinds()?.referent;
            return self.read_field(reference, referent).map(|word| word == object.word());
        }
        self.read_referent(reference).map(|referent| referent == object)
    }

    pub(super) fn clear_referent(&mut self, reference: Ref) -> Outcome {
        let kinds = self.reference_kinds()?;
        if !self.is_exposed(kinds, reference) {
            return self.write_field(reference, kinds.referent, 0);
        }
        self.gate(Role::Blocking, Resource::Everything.change())?;
        self.write(Location::field(reference, kinds.referent), Mode::Plain, 0);
        Ok(())
    }

    /// Lets a collection in another thread come before a look at a queue, even at a private one.
    pub(super) fn before_poll(&mut self) -> Outcome {
        if self.facts.has(Feature::Collects) { self.gate(Role::Opener, Resource::Everything.read()) } else { Ok(()) }
    }

    /// Call when the application makes a reference, which may be garbage before the step ends.
    pub(super) fn note_own_reference(&mut self) {
        if !self.settings.gc_anywhere {
            self.findings.assumptions.insert(Assumption::WeakReferences);
            if self.facts.has(Feature::Collects) && self.state.threads.live().nth(1).is_some() {
                self.findings.add(Finding::Assumes(WHOLE_STEPS.to_owned()));
            }
        }
    }

    /// `System.gc`. Gives the references that it has cleared.
    pub(super) fn collect_all(&mut self) -> Outcome<Vec<Ref>> {
        let kinds = self.begin_collection()?;
        if self.linker.loaded_classes().iter().any(|class| class.name == FINALIZED_EXECUTOR) {
            self.findings.add(Finding::Assumes(FINALIZERS.to_owned()));
        }
        let ways = [Locals::Kept, Locals::Needed].map(|locals| self.clearable(kinds, locals, false).0);
        let count = if ways[0] == ways[1] { 1 } else { 2 };
        if count > 1 {
            self.branch_point()?;
        }
        let cleared = &ways[self.choose(count, None)? as usize];
        let has_own = |vm: &Vm, among: &[Ref]| among.iter().any(|&it| kinds.is_own(&vm.state.heap, it));
        if has_own(self, cleared) && self.with_whole_state(|vm| vm.has_dropped_locals()) {
            self.findings.add(Finding::Assumes(DEAD_LOCALS.to_owned()));
        }
        if has_own(self, cleared) && self.is_searching() && !self.settings.gc_anywhere && self.others_can_move() {
            self.findings.add(Finding::Assumes(WHOLE_STEPS.to_owned()));
        }
        if has_own(self, cleared) && self.may_have_ended_threads() {
            self.findings.add(Finding::Assumes(ENDED_THREADS.to_owned()));
        }
        self.clear_all(kinds, cleared);
        Ok(cleared.clone())
    }

    /// One partial collection, of any that are possible. Gives the references that it has cleared.
    pub(super) fn collect_some(&mut self) -> Outcome<Vec<Ref>> {
        // An object can become garbage between any two operations of a thread, so, as for an atomic block that waits,
        // each has to be a step of its own.
        self.observe(Feature::WaitsInAtomicBlock)?;
        let kinds = self.begin_collection()?;
        let (clearable, reached) = self.clearable(kinds, Locals::Needed, true);
        let heap = &self.state.heap;
        let (own, others): (Vec<Ref>, Vec<Ref>) = clearable.iter().partition(|&&it| kinds.is_own(heap, it));
        let groups: Vec<&[Ref]> = own.chunks(1).chain([&others[..]]).filter(|group| !group.is_empty()).collect();
        let way = self.choose(groups.len() as u32, None)?;
        let (heap, group) = (&self.state.heap, groups.get(way as usize).copied().unwrap_or_default());
        // Whatever leads to a dead object is dead too, and all references to either clear together.
        let leads_to_group = |&reference: &Ref| {
            let (mut beyond, referent) = (Reached::nothing(heap), kinds.referent(heap, reference));
            beyond.add(heap, [referent], |it, at| {
                !reached.contains(it) && (at != kinds.referent.offset || !kinds.can_clear(heap, it, true))
            });
            group.iter().any(|&member| beyond.contains(kinds.referent(heap, member)))
        };
        let cleared: Vec<Ref> = clearable.into_iter().filter(leads_to_group).collect();
        self.clear_all(kinds, &cleared);
        Ok(cleared)
    }

    /// Whether more threads have been made than are alive. Since Java 21, main is not counted as made.
    fn may_have_ended_threads(&self) -> bool {
        let made = self.state.world.counters[0] as usize + usize::from(self.linker.jdk.version() >= 21);
        self.is_searching() && made > self.state.threads.live().count()
    }

    /// Whether a thread may be started here to make partial collections.
    pub(super) fn collects_anywhere(&self) -> bool {
        self.settings.gc_anywhere && self.has_booted && matches!(self.phase, Phase::Prefix | Phase::Search)
    }

    fn begin_collection(&mut self) -> Outcome<Kinds> {
        let kinds = self.reference_kinds()?;
        // Even if the others have ended, since a pass that lacks this may have run them past every chance to collect.
        if self.is_searching() {
            self.observe(Feature::Collects)?;
        }
        self.gate(Role::Blocking, Resource::Everything.change()).map(|()| kinds)
    }

    /// The reachable references whose referents are not strongly reachable, and all that is.
    fn clearable(&mut self, kinds: Kinds, locals: Locals, clears_soft: bool) -> (Vec<Ref>, Reached) {
        let roots = self.with_whole_state(|vm| vm.state.roots(locals));
        let heap = &self.state.heap;
        let reached = kinds.strongly_reached(heap, roots, clears_soft);
        let is_interned = |&it: &Ref| self.permanents.only_interned.contains(&kinds.referent(heap, it));
        let mut own =
            reached.objects.iter().filter(|&&it| kinds.can_clear(heap, it, clears_soft) && kinds.is_own(heap, it));
        if own.any(is_interned) {
            self.findings.add(Finding::Assumes(INTERNED.to_owned()));
        }
        let is_dead = |object: Ref| !object.is_permanent() && !reached.contains(object);
        let is_clearable = |&it: &Ref| kinds.can_clear(heap, it, clears_soft) && is_dead(kinds.referent(heap, it));
        (reached.objects.iter().copied().filter(is_clearable).collect(), reached)
    }

    /// Whether a frame of the application has a local that an interpreter would keep alive, and that the state lacks.
    fn has_dropped_locals(&self) -> bool {
        self.state.threads.live().any(|(id, _)| {
            let stack = self.state.threads.stack(id);
            stack.frames.iter().enumerate().any(|(depth, frame)| {
                let mut locals = frame.code.contents(frame.pc).to_vec();
                stack
                    .live(depth)
                    .for_each(|reg, _| locals.get_mut(reg).into_iter().for_each(|it| *it = Content::Number));
                let class = frame.place().class();
                class.origin == Origin::Application && !class.hidden && locals.contains(&Content::Reference)
            })
        })
    }

    fn clear_all(&mut self, kinds: Kinds, references: &[Ref]) {
        for &reference in references {
            self.write(Location::field(reference, kinds.referent), Mode::Plain, 0);
        }
        if references.is_empty() || !self.is_searching() {
            return;
        }
        // The running thread is about to hold them. They may have been another's private objects, so its hash is stale.
        references.iter().for_each(|&reference| self.state.heap.publish(reference));
        let others: Vec<ThreadId> =
            self.state.threads.live().map(|(id, _)| id).filter(|&id| id != self.current).collect();
        others.into_iter().for_each(|id| _ = self.state.threads.change_stack(id));
    }

    /// Call when the program looks at a thread's life. The JDK ends some threads once their owners are garbage.
    pub(super) fn note_collectable_owner(&mut self, thread: Ref) {
        let (heap, task) = (&self.state.heap, self.task_of(thread));
        let is_wrapper = |class: &&Class| [FINALIZED_EXECUTOR, CLEANED_EXECUTOR].contains(&class.name);
        let can_end = || {
            heap.class(thread).name == "java/util/TimerThread"
                || !task.is_null()
                    && heap.class(task).name == "java/util/concurrent/ThreadPoolExecutor$Worker"
                    && self.linker.loaded_classes().iter().any(is_wrapper)
        };
        if self.state.threads.find(thread).is_some() && can_end() {
            self.findings.add(Finding::Assumes(OWNED_THREADS.to_owned()));
        }
    }

    /// Call when an object is allocated. Gives whether it has a finalizer of the application's.
    pub(super) fn note_finalizer(&mut self, class: &'static Class) -> bool {
        let mut own = class.ancestry().take_while(|class| class.origin == Origin::Application);
        let has_finalizer = own.any(|class| class.method("finalize", "()V").is_some());
        if has_finalizer {
            self.findings.add(Finding::Assumes(FINALIZERS.to_owned()));
        }
        has_finalizer
    }
}
