//! A copying collector for the objects that backtracking would discard anyway: this step's, or all before the base.

use bogorvm_frontend::program::Content;
use rustc_hash::FxHashSet;

use super::heap::PERMANENT_WORDS;
use super::{Heap, Kind, Ref, Stack, State};

struct Collector<'a> {
    heap: &'a mut Heap,
    /// Objects from here up move.
    start: u32,
    /// Each moved object's old address and second word, in the order of their new addresses.
    moved: Vec<(Ref, u64)>,
    next: u32,
    /// The copies of the first `scanned` of them.
    survivors: Vec<u64>,
    scanned: usize,
}

/// While collecting, a moved object's second word holds its new address, and this flag is set in its first.
const MOVED: u64 = 1 << 31;

impl State {
    /// Moves objects, so the caller may hold references only in `pinned` and `watched`.
    ///
    /// What only a reader looks at is moved last. Hash codes follow from addresses, so the others' must not depend on it.
    pub fn collect(&mut self, pinned: &mut [Ref], watched: &mut [Ref]) {
        let start = self.heap.step_mark.max(PERMANENT_WORDS);
        let old_slots = self.heap.slots_that_may_point_at_young_objects();
        let mut collector = Collector {
            heap: &mut self.heap,
            start,
            moved: Vec::new(),
            next: start,
            survivors: Vec::new(),
            scanned: 0,
        };
        for at in old_slots {
            collector.heap.words[at] = collector.forward(Ref::of(collector.heap.words[at])).word();
        }
        for reference in self.threads.references().chain(pinned) {
            *reference = collector.forward(*reference);
        }
        if let Some(histories) = self.histories.changed() {
            histories.forward(|object| collector.forward(object));
        }
        let originals: Vec<Vec<u64>> =
            self.threads.stacks.iter_mut().map(|stack| collector.forward_stack(stack)).collect();
        collector.scan();
        watched.iter_mut().for_each(|object| *object = collector.forward(*object));
        for (stack, original) in self.threads.stacks.iter_mut().zip(originals).filter(|_| self.keeps_locals) {
            collector.forward_locals(stack, &original);
        }
        collector.scan();
        let survivors = collector.survivors;
        self.heap.words.truncate(start as usize);
        self.heap.words.extend(survivors);
        self.encoder.forget();
    }
}

impl Heap {
    fn slots_that_may_point_at_young_objects(&mut self) -> Vec<usize> {
        if self.step_mark == 0 {
            let slots = |&object: &Ref| self.references(object).map(move |offset| (object.0 + offset) as usize);
            return self.permanents.iter().flat_map(slots).collect();
        }
        // Only a word's oldest value matters for undoing, so a long step's log shrinks here too.
        let (mut writes, mut seen) = (self.log.split_off(self.step_log), FxHashSet::default());
        writes.retain(|write| seen.insert(write.at));
        self.log.extend(&writes);
        self.log_seen = self.log_seen.min(self.step_log);
        writes.iter().filter(|write| write.kind == Kind::Reference).map(|write| write.at as usize).collect()
    }
}

impl Collector<'_> {
    fn forward(&mut self, object: Ref) -> Ref {
        if object.0 < self.start {
            return object;
        }
        let at = object.0 as usize;
        if !self.heap.has(object, MOVED) {
            self.heap.words[at] |= MOVED;
            self.moved.push((object, std::mem::replace(&mut self.heap.words[at + 1], u64::from(self.next))));
            self.next += self.heap.size(object);
        }
        Ref::of(self.heap.words[at + 1])
    }

    fn scan(&mut self) {
        while let Some(&(object, second_word)) = self.moved.get(self.scanned) {
            let copy = self.survivors.len();
            self.survivors.extend_from_slice(&self.heap.words[object.0 as usize..][..self.heap.size(object) as usize]);
            self.survivors[copy] &= !MOVED;
            self.survivors[copy + 1] = second_word;
            for at in self.heap.references(object).map(|offset| copy + offset as usize) {
                self.survivors[at] = self.forward(Ref::of(self.survivors[at])).word();
            }
            self.scanned += 1;
        }
    }

    fn forward_locals(&mut self, stack: &mut Stack, original: &[u64]) {
        for frame in &stack.frames {
            for (at, content) in (frame.base as usize..).zip(frame.code.contents(frame.pc)) {
                match content {
                    Content::Number => stack.slots[at] = original[at],
                    Content::Reference => stack.slots[at] = self.forward(Ref::of(original[at])).word(),
                    Content::Anything => {}
                }
            }
        }
    }

    /// Gives the registers as they were.
    fn forward_stack(&mut self, stack: &mut Stack) -> Vec<u64> {
        // Dead registers are cleared, so that a report that looks at one never finds a stale address.
        let mut slots = vec![0; stack.slots.len()];
        for (depth, frame) in stack.frames.iter().enumerate() {
            stack.live(depth).for_each(|reg, is_ref| {
                let (at, word) = (frame.base as usize + reg, stack.slots[frame.base as usize + reg]);
                slots[at] = if is_ref { self.forward(Ref::of(word)).word() } else { word };
            });
        }
        for hold in &mut stack.held {
            hold.monitor = self.forward(hold.monitor);
        }
        std::mem::replace(&mut stack.slots, slots)
    }
}
