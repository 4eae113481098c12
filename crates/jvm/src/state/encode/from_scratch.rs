//! The encoder's slow twin: it keeps nothing between calls, and compares every reachable word with the base image.

use super::*;
use crate::state::base::Slot;
use crate::state::heap::PERMANENT_WORDS;
use crate::state::{Kind, View};

struct Everything<'a> {
    image: &'a Heap,
}

impl Lasting for Everything<'_> {
    fn is_worth_visiting(&self, _: Ref) -> bool {
        true
    }

    fn roots(&self, heap: &Heap) -> Vec<Ref> {
        let mut permanents = heap.permanents.clone();
        permanents.sort_by_key(|&object| heap.lasting_name(object));
        permanents
    }

    fn slots(&self, heap: &Heap, object: Ref, visit: impl FnOnce(&[Slot])) {
        let mut kinds = vec![Kind::Number; heap.size(object) as usize];
        heap.references(object).for_each(|offset| kinds[offset as usize] = Kind::Reference);
        let slot =
            |offset: u32| Slot::new(heap, object, offset, kinds[offset as usize], self.image.load(object, offset));
        visit(&(HEADER_WORDS..heap.size(object)).map(slot).collect::<Vec<_>>());
    }
}

impl State {
    /// `image` is a copy of the heap in the base state.
    pub fn fingerprint_from_scratch(&self, image: &mut Heap) -> Fingerprint {
        // Permanent objects made since the base belong to it, with the values that they were made with.
        let late = self.heap.permanents.first().zip(self.heap.permanents.last());
        let (first, last) = late.expect("booting makes permanent objects");
        let range = first.0 as usize..(last.0 + self.heap.size(*last)) as usize;
        image.words[range.clone()].copy_from_slice(&self.heap.words[range.clone()]);
        for write in self.heap.log.iter().rev().filter(|write| range.contains(&(write.at as usize))) {
            image.words[write.at as usize] = write.old;
        }
        let (mut threads, mut histories) = (Threads::default(), self.histories.now().clone());
        for (id, thread) in self.threads.live() {
            let copy = threads.add(*thread);
            threads.change_stack(copy).copy_from(self.threads.stack(id));
            for (view, _) in histories.0.iter_mut().flat_map(|history| &mut history.bounds) {
                if let View::Thread(of) | View::Pending(of) | View::Fenced(of) = view
                    && *of == id
                {
                    *of = copy;
                }
            }
        }
        Encoder::default().state(&self.heap, &mut threads, &self.world, &histories, &Everything { image })
    }

    pub fn permanent_objects(&self) -> usize {
        self.heap.permanents.len()
    }

    /// Every word and register that a run can read, uninterpreted. Permanent objects only ever get more.
    pub fn dump(&self, permanents: usize) -> (Vec<u64>, Vec<String>) {
        let threads = self.threads.live().map(|(id, thread)| {
            let stack = self.threads.stack(id);
            let frames: Vec<_> =
                stack.frames.iter().map(|frame| (frame.code.key, frame.pc, frame.base, frame.resume)).collect();
            let held: Vec<_> = stack.held.iter().map(|hold| (hold.monitor, hold.count)).collect();
            let mut registers = Vec::new();
            for (depth, frame) in stack.frames.iter().enumerate() {
                stack.live(depth).for_each(|reg, _| registers.push(stack.slots[frame.base as usize + reg]));
            }
            format!("{id:?} {thread:?} {frames:?} {held:?} {registers:?}")
        });
        let rest = format!("{:?} {:?}", self.world, self.output);
        let heap = &self.heap;
        // Whether a class with no initialiser counts as initialised is settled for all states at once, so that word is left out.
        let lasting = |&object: &Ref| {
            (0..heap.size(object))
                .filter(move |&offset| offset != HEADER_WORDS || !heap.is_statics(object))
                .map(move |offset| heap.load(object, offset))
        };
        let words = heap.words[PERMANENT_WORDS as usize..]
            .iter()
            .copied()
            .chain(heap.permanents[..permanents].iter().flat_map(lasting));
        (words.collect(), threads.chain([rest]).collect())
    }
}
