//! A copying collector for the objects that backtracking would discard anyway: this step's, or all before the base.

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
}

/// While collecting, a moved object's second word holds its new address, and this flag is set in its first.
const MOVED: u64 = 1 << 31;

impl State {
    /// Moves objects, so the caller may hold references only in `pinned`.
    pub fn collect(&mut self, pinned: &mut [Ref]) {
        let start = self.heap.step_mark.max(PERMANENT_WORDS);
        let old_slots = self.heap.slots_that_may_point_at_young_objects();
        let mut collector = Collector { heap: &mut self.heap, start, moved: Vec::new(), next: start };
        for at in old_slots {
            collector.heap.words[at] = collector.forward(Ref::of(collector.heap.words[at])).word();
        }
        for reference in self.threads.references().chain(pinned) {
            *reference = collector.forward(*reference);
        }
        for stack in &mut self.threads.stacks {
            collector.forward_stack(stack);
        }

        let mut survivors = Vec::new();
        let mut scanned = 0;
        while let Some(&(object, second_word)) = collector.moved.get(scanned) {
            let copy = survivors.len();
            survivors
                .extend_from_slice(&collector.heap.words[object.0 as usize..][..collector.heap.size(object) as usize]);
            survivors[copy] &= !MOVED;
            survivors[copy + 1] = second_word;
            for at in collector.heap.references(object).map(|offset| copy + offset as usize) {
                survivors[at] = collector.forward(Ref::of(survivors[at])).word();
            }
            scanned += 1;
        }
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

    fn forward_stack(&mut self, stack: &mut Stack) {
        // Dead registers are cleared, so that a report that looks at one never finds a stale address.
        let mut slots = vec![0; stack.slots.len()];
        for (depth, frame) in stack.frames.iter().enumerate() {
            stack.live(depth).for_each(|reg, is_ref| {
                let (at, word) = (frame.base as usize + reg, stack.slots[frame.base as usize + reg]);
                slots[at] = if is_ref { self.forward(Ref::of(word)).word() } else { word };
            });
        }
        stack.slots = slots;
        for hold in &mut stack.held {
            hold.monitor = self.forward(hold.monitor);
        }
    }
}
