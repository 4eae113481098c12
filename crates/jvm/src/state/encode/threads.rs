//! The threads' part of an encoding: a sum with one term for each, of which a step usually changes one.
//!
//! A term is a hash of the thread's status, the digest of its stack, and the numbers of the shared objects that these refer to.
//! So it holds for as long as the thread does not change and the walk of the shared objects comes to it as it did the last time.
//! Such a thread is passed by, however deep its stack is.

use xxhash_rust::xxh3::xxh3_64;

use super::graph::{Graph, Lasting};
use super::hash;
use super::private::Walk;
use crate::state::{Awoken, Demand, Heap, Ref, Status, Stopwatch, Thread, ThreadId, Threads, Timer, Wait};

/// The first words of terms, which no object's term has.
const OBJECTS: u64 = 4 << 32;
const THREAD: u64 = 5 << 32;

#[derive(Clone, Default)]
pub(super) struct Terms {
    words: Vec<u64>,
    /// By slot.
    visits: Vec<Visit>,
    /// The threads that have names, in the order of their Java ids.
    named: Vec<ThreadId>,
    /// The anonymous threads, each after the key by which it is sorted.
    anonymous: Vec<(u128, u64, ThreadId)>,
    /// That of the named threads' `Thread` objects; none if they have changed.
    objects: Option<Term>,
}

/// What the last encoding saw of a slot.
#[derive(Clone, Copy, Default)]
struct Visit {
    /// The object, number and group of a live thread.
    identity: Option<(Ref, u32, u32)>,
    is_interrupted: bool,
    term: Term,
}

#[derive(Clone, Copy, Default)]
struct Term {
    /// How many nodes had been found before and after its objects were named.
    found: [u32; 2],
    hash: u128,
}

impl Terms {
    pub fn count(&self) -> usize {
        self.named.len() + self.anonymous.len()
    }

    /// Call before the walk begins.
    #[inline]
    pub fn prepare(&mut self, heap: &Heap, threads: &mut Threads, private: &mut Walk, shared: &mut Graph) {
        let mut are_others = self.visits.len() != threads.slots();
        self.visits.resize(threads.slots(), Visit::default());
        for (id, visit) in (0..).map(ThreadId).zip(&mut self.visits) {
            if threads.changed & id.bit() != 0 {
                let (thread, stack) = threads.with_stack(id);
                let identity = (thread.status != Status::Ended).then_some((thread.object, thread.number, thread.group));
                are_others |= std::mem::replace(&mut visit.identity, identity) != identity;
                if identity.is_some() && stack.digest.is_none() {
                    private.stack(heap, stack, thread);
                }
            }
        }
        if are_others {
            self.list(threads);
        }
        if self.anonymous.is_empty() {
            return shared.leave_out(std::iter::empty());
        }
        self.anonymous.sort_unstable_by_key(|&(_, _, id)| id.0);
        let own = self.anonymous.iter().flat_map(|&(_, _, id)| threads.stack(id).own);
        shared.leave_out(own.filter(|object| !object.is_null()));
    }

    fn list(&mut self, threads: &Threads) {
        self.objects = None;
        self.named.clear();
        self.anonymous.clear();
        for (id, thread) in threads.live() {
            if thread.group == 0 { self.named.push(id) } else { self.anonymous.push((0, 0, id)) }
        }
        self.named.sort_unstable_by_key(|&id| threads[id].number);
    }

    /// What changes least is walked first, so that most of the last walk still holds.
    #[inline]
    pub fn sum(&mut self, heap: &Heap, threads: &mut Threads, shared: &mut Graph, lasting: &impl Lasting) -> u128 {
        let mut sum = self
            .objects
            .filter(|it| shared.skip(it.found))
            .map_or_else(|| self.name_objects(heap, threads, shared, lasting), |known| known.hash);
        shared.drain(heap, lasting);
        for index in 0..self.named.len() {
            sum = sum.wrapping_add(self.visit(self.named[index], false, (heap, threads, lasting), shared));
        }
        if !self.anonymous.is_empty() {
            self.sort_anonymous(heap, threads, shared);
        }
        for index in 0..self.anonymous.len() {
            let id = self.anonymous[index].2;
            // This is all that can differ in a `Thread` which the walk does not find.
            let is_interrupted = heap.load(threads[id].object, heap.interrupt_flag) != 0;
            sum = sum.wrapping_add(self.visit(id, is_interrupted, (heap, threads, lasting), shared));
        }
        threads.changed = 0;
        sum
    }

    fn name_objects(&mut self, heap: &Heap, threads: &Threads, shared: &mut Graph, lasting: &impl Lasting) -> u128 {
        let before = shared.found();
        self.words.clear();
        self.words.push(OBJECTS);
        self.words.extend(self.named.iter().map(|&id| shared.name(heap, threads[id].object, lasting)));
        self.objects.insert(Term { found: [before, shared.found()], hash: hash(&self.words) }).hash
    }

    /// Gives the thread's term, and walks all that it is the first to reach.
    #[inline(always)]
    fn visit(
        &mut self,
        id: ThreadId,
        is_interrupted: bool,
        (heap, threads, lasting): (&Heap, &Threads, &impl Lasting),
        shared: &mut Graph,
    ) -> u128 {
        let visit = &mut self.visits[usize::from(id.0)];
        if threads.changed & id.bit() != 0 || visit.is_interrupted != is_interrupted || !shared.skip(visit.term.found) {
            visit.is_interrupted = is_interrupted;
            visit.term = term_of(&mut self.words, id, is_interrupted, (heap, threads, lasting), shared);
        }
        shared.drain(heap, lasting);
        visit.term.hash
    }

    /// By their stacks, and where those are alike by what the walk knows so far of the objects that they refer to.
    fn sort_anonymous(&mut self, heap: &Heap, threads: &Threads, shared: &Graph) {
        self.anonymous.iter_mut().for_each(|(digest, _, id)| *digest = digest_of(threads, *id));
        self.anonymous.sort_unstable_by_key(|it| it.0);
        for alike in self.anonymous.chunk_by_mut(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1) {
            for (_, look, id) in &mut *alike {
                let (thread, words) = (&threads[*id], &mut self.words);
                words.clear();
                words.push(heap.load(thread.object, heap.interrupt_flag));
                append_thread(words, thread, shared.known_name(heap, thread.on));
                words.extend(threads.stack(*id).roots.iter().map(|&root| shared.known_name(heap, root)));
                *look = xxh3_64(bytemuck::cast_slice(words));
            }
            alike.sort_unstable_by_key(|&(_, look, id)| (look, threads[id].number));
        }
    }
}

#[inline]
fn digest_of(threads: &Threads, id: ThreadId) -> u128 {
    threads.stack(id).digest.expect("a stack loses its digest only as its thread changes")
}

#[inline(never)]
fn term_of(
    words: &mut Vec<u64>,
    id: ThreadId,
    is_interrupted: bool,
    (heap, threads, lasting): (&Heap, &Threads, &impl Lasting),
    shared: &mut Graph,
) -> Term {
    let (thread, digest, before) = (&threads[id], digest_of(threads, id), shared.found());
    words.clear();
    words.extend([THREAD | u64::from(is_interrupted), digest as u64, (digest >> 64) as u64]);
    append_thread(words, thread, shared.name(heap, thread.on, lasting));
    for &root in &threads.stack(id).roots {
        let name = shared.name(heap, root, lasting);
        if root.0 >= heap.base_end {
            words.push(name);
        }
    }
    Term { found: [before, shared.found()], hash: hash(words) }
}

fn encode_wait(Wait { demand, place, interruptible, refused, awoken }: Wait) -> [u64; 2] {
    let demand = match demand {
        Demand::Lock => 0,
        Demand::WriteLock => 1,
        Demand::ReadLock => 2,
        Demand::OpenLatch => 3,
        Demand::Call(_) => 5,
        Demand::Permits(count) => u64::from(count as u32) << 32 | 4,
    };
    let awoken: i64 = match awoken {
        None => -1,
        Some(Awoken::TimedOut) => -2,
        Some(Awoken::Interrupted) => -3,
        Some(Awoken::Signalled(left)) => left.unwrap_or(-4),
    };
    [demand | u64::from(place) << 16 | u64::from(refused) << 9 | u64::from(interruptible) << 8, awoken as u64]
}

#[inline(always)]
fn append_thread(words: &mut Vec<u64>, thread: &Thread, on: u64) {
    let Thread {
        object: _,
        number,
        status,
        on: _,
        timer,
        due: _,
        wait,
        laps,
        stopwatch,
        atomic,
        daemon,
        permit,
        doubts_permit,
        mark,
        group,
    } = *thread;
    let left = if let Timer::Left(left) = timer { Some(left as u64) } else { None };
    let (has_wait, has_stopwatch) = (wait != Wait::default(), stopwatch != Stopwatch::default());
    words.push(
        u64::from(if group == 0 { number } else { group }) << 32
            | u64::from(atomic) << 24
            | u64::from(laps) << 20
            | u64::from(has_stopwatch) << 18
            | u64::from(on != 0) << 17
            | u64::from(has_wait) << 16
            | (status as u64) << 8
            | u64::from(group != 0) << 5
            | u64::from(mark != 0) << 4
            | u64::from(doubts_permit) << 3
            | u64::from(left.is_some()) << 2
            | u64::from(daemon) << 1
            | u64::from(permit),
    );
    if let Some(left) = left {
        words.push(left);
    }
    if mark != 0 {
        words.push(mark.into());
    }
    if on != 0 {
        words.push(on);
    }
    if has_wait {
        words.extend(encode_wait(wait));
    }
    if has_stopwatch {
        words.extend([stopwatch.elapsed as u64, stopwatch.left as u64]);
    }
}
