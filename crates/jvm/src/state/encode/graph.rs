//! The hash of the shared object graph: a sum with one term for each object that a walk from the roots finds.
//!
//! # Algorithm
//!
//! A breadth-first walk numbers the dynamic objects in the order in which it finds them. An object's term is a hash of its
//! number and its words, with references replaced by numbers, so neither addresses nor garbage count. The terms are added,
//! so one can be replaced without touching the others.
//!
//! The last walk is kept. Scanning an object gives the same term, and finds the same objects, if it has not been written
//! and the walk has so far found just what it found last time. So a walk jumps over such objects, and a step that
//! changes no reference costs only the objects that it wrote.
//!
//! In a list of a thousand nodes, for example, a step that changes one node's value replaces one term. A step that unlinks
//! the first node renumbers all that follow, and each is hashed again.
//!
//! # Invariants
//!
//! The result depends only on the graph, never on the last walk; `from_scratch.rs` is the slow twin that keeps nothing. The
//! heap has to report every write since the last walk, also those that were undone.
//!
//! # Limits
//!
//! A change to references near the roots costs a whole walk.

use super::{SHARED, WORKER, append_object, hash};
use crate::state::base::{self, Base, Slot};
use crate::state::{Heap, Ref};

const NOT_FOUND: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(super) struct Graph {
    /// The permanent roots, then the other objects in the order in which they were found.
    nodes: Vec<Node>,
    roots: usize,
    /// For each object that is not permanent, its place in `nodes`.
    places: Vec<u32>,
    /// The sum of all the nodes' terms.
    sum: u128,
    /// The heap's top at the last walk.
    top: u32,
    /// Where the queue ran empty, in the last walk and in this one.
    old_stops: Vec<u32>,
    stops: Vec<u32>,
    /// The places of the nodes that may have been written since the last walk, the first one last.
    written: Vec<u32>,
    /// The queue is the nodes from `scanned` up to `found`. Those beyond it are the last walk's.
    scanned: u32,
    found: u32,
    /// This walk has found nothing that the last one did not find in the same place.
    is_as_before: bool,
    words: Vec<u64>,
    /// The objects of anonymous workers, which a walk does not enter.
    opaque: Vec<Ref>,
}

#[derive(Clone, Copy)]
struct Node {
    object: Ref,
    /// How many dynamic objects have been found up to here. Base objects do not count, since which of them are worth
    /// visiting is no part of the state.
    number: u32,
    /// How many nodes had been found before and after it was scanned.
    found: [u32; 2],
    term: u128,
}

/// Which words of lasting objects a walk looks at.
pub(super) trait Lasting {
    fn is_worth_visiting(&self, object: Ref) -> bool;
    /// Permanent objects, in the order of their names.
    fn roots(&self, heap: &Heap) -> Vec<Ref>;
    fn slots(&self, heap: &Heap, object: Ref, visit: impl FnOnce(&[Slot]));
}

impl Lasting for Base {
    #[inline]
    fn is_worth_visiting(&self, object: Ref) -> bool {
        self.has_warm_words(object)
    }

    fn roots(&self, _: &Heap) -> Vec<Ref> {
        self.warm_permanents().collect()
    }

    #[inline]
    fn slots(&self, heap: &Heap, object: Ref, visit: impl FnOnce(&[Slot])) {
        visit(self.warm_words(heap, object));
    }
}

impl Graph {
    /// Makes the next walk scan everything.
    pub fn forget(&mut self) {
        self.truncate(0);
        self.roots = 0;
    }

    fn truncate(&mut self, length: usize) {
        for node in self.nodes.drain(length..) {
            self.sum = self.sum.wrapping_sub(node.term);
            if !node.object.is_permanent() {
                self.places[base::index(node.object)] = NOT_FOUND;
            }
        }
    }

    /// Call before a walk.
    #[inline(always)]
    pub fn leave_out(&mut self, objects: impl Iterator<Item = Ref> + Clone) {
        if !objects.clone().eq(self.opaque.iter().copied()) {
            self.opaque = objects.collect();
            self.forget();
        }
    }

    /// Starts a walk, with the permanent roots in its queue.
    #[inline]
    pub fn begin(&mut self, heap: &Heap, lasting: &impl Lasting) {
        let needed = base::index(Ref(heap.top())) + 1;
        if self.places.len() < needed {
            self.places.resize(needed, NOT_FOUND);
        }
        self.written.clear();
        self.is_as_before = !self.nodes.is_empty();
        if self.is_as_before {
            self.note_written(heap);
        } else {
            let root = |object| Node { object, number: 0, found: [0; 2], term: 0 };
            self.nodes.extend(lasting.roots(heap).into_iter().map(root));
            self.roots = self.nodes.len();
        }
        std::mem::swap(&mut self.old_stops, &mut self.stops);
        self.stops.clear();
        (self.scanned, self.found, self.top) = (0, self.roots as u32, heap.top());
    }

    #[inline]
    fn note_written(&mut self, heap: &Heap) {
        for &object in &heap.written {
            let place = if object.is_permanent() {
                let name = heap.permanent_name(object);
                let root =
                    self.nodes[..self.roots].binary_search_by_key(&name, |root| heap.permanent_name(root.object));
                root.map_or(NOT_FOUND, |place| place as u32)
            } else {
                self.places.get(base::index(object)).copied().unwrap_or(NOT_FOUND)
            };
            if place != NOT_FOUND && self.written.last() != Some(&place) {
                self.written.push(place);
            }
        }
        if heap.settled < self.top {
            let unsettled = &self.places[base::index(Ref(heap.settled))..=base::index(Ref(self.top))];
            self.written.extend(unsettled.iter().filter(|&&place| place != NOT_FOUND));
        }
        if self.written.len() > 1 {
            self.written.sort_unstable_by(|a, b| b.cmp(a));
        }
    }

    /// What stands for a shared object in an encoding. If the walk has not found it yet, it joins the queue.
    #[inline(always)]
    pub fn name(&mut self, heap: &Heap, object: Ref, lasting: &impl Lasting) -> u64 {
        if object.is_permanent() {
            return if object.is_null() { 0 } else { heap.permanent_name(object) };
        }
        let (mut place, is_dynamic) = (self.places[base::index(object)], object.0 >= heap.base_end);
        if place == self.found {
            // After backtracking, another object may lie one word from the last walk's.
            self.nodes[place as usize].object = object;
            self.found += 1;
        } else if place > self.found && self.opaque.contains(&object) {
            return WORKER;
        } else if place > self.found && (is_dynamic || lasting.is_worth_visiting(object)) {
            place = self.diverge(object, is_dynamic);
        }
        if is_dynamic { SHARED | u64::from(self.nodes[place as usize].number) } else { object.word() }
    }

    /// How many nodes this walk has found.
    #[inline]
    pub fn found(&self) -> u32 {
        self.found
    }

    /// For roots that are the same as in the last walk, and whose naming then took `found` from the first number to the
    /// second. Gives false if they have to be named again, and else passes them by.
    #[inline]
    pub fn skip(&mut self, [before, after]: [u32; 2]) -> bool {
        let is_known = self.is_as_before && self.found == before;
        self.found = if is_known { after } else { self.found };
        is_known
    }

    /// A lasting object always counts as found, since a walk passes most of those by.
    pub fn has_found(&self, heap: &Heap, object: Ref) -> bool {
        heap.lasting_name(object).is_some() || self.places[base::index(object)] < self.found
    }

    /// As [`Graph::name`], but the same for all objects that this walk has not found yet.
    pub fn known_name(&self, heap: &Heap, object: Ref) -> u64 {
        if object.is_null() || self.opaque.contains(&object) {
            return 0;
        }
        heap.lasting_name(object).unwrap_or_else(|| match self.places[base::index(object)] {
            place if place < self.found => SHARED | u64::from(self.nodes[place as usize].number),
            _ => SHARED,
        })
    }

    /// Finds an object where the last walk found another, or none.
    fn diverge(&mut self, object: Ref, is_dynamic: bool) -> u32 {
        let place = self.found;
        if std::mem::take(&mut self.is_as_before) {
            self.truncate(place as usize);
        }
        let number = self.nodes.last().map_or(0, |last| last.number) + u32::from(is_dynamic);
        self.nodes.push(Node { object, number, found: [0; 2], term: 0 });
        self.places[base::index(object)] = place;
        self.found += 1;
        place
    }

    /// Scans until the queue is empty.
    #[inline(always)]
    pub fn drain(&mut self, heap: &Heap, lasting: &impl Lasting) {
        if self.scanned < self.found {
            self.drain_some(heap, lasting);
        }
    }

    fn drain_some(&mut self, heap: &Heap, lasting: &impl Lasting) {
        while self.scanned < self.found {
            while self.written.pop_if(|place| *place < self.scanned).is_some() {}
            let next_written = self.written.last().copied().unwrap_or(NOT_FOUND);
            let is_known = self.is_as_before && self.nodes[self.scanned as usize].found[0] == self.found;
            if is_known && next_written > self.scanned {
                let stop = self.old_stops.iter().find(|&&stop| stop > self.scanned);
                self.scanned = next_written.min(*stop.expect("the last walk stopped after its last node"));
                self.found = self.nodes[self.scanned as usize - 1].found[1];
            } else {
                self.scan(heap, lasting);
            }
        }
        self.stops.push(self.found);
    }

    fn scan(&mut self, heap: &Heap, lasting: &impl Lasting) {
        let (Node { object, number, .. }, before) = (self.nodes[self.scanned as usize], self.found);
        let mut words = std::mem::take(&mut self.words);
        words.clear();
        if object.0 >= heap.base_end {
            // No slot has this name.
            words.push(SHARED | u64::from(number));
            append_object(&mut words, heap, object, |child| self.name(heap, child, lasting));
        } else {
            lasting.slots(heap, object, |slots| {
                for slot in slots {
                    let word = heap.words[slot.at as usize];
                    let encoded = if slot.is_reference { self.name(heap, Ref::of(word), lasting) } else { word };
                    if word != slot.base_value {
                        words.extend([slot.name, encoded]);
                    }
                }
            });
        }
        let (node, term) = (&mut self.nodes[self.scanned as usize], if words.is_empty() { 0 } else { hash(&words) });
        self.sum = self.sum.wrapping_sub(node.term).wrapping_add(term);
        (node.found, node.term) = ([before, self.found], term);
        self.words = words;
        self.scanned += 1;
    }

    /// Ends a walk whose queue is empty.
    #[inline]
    pub fn finish(&mut self) -> u128 {
        if (self.found as usize) < self.nodes.len() {
            self.truncate(self.found as usize);
        }
        self.sum
    }

    /// The objects that the last walk found, or left out.
    pub fn objects(&self) -> impl Iterator<Item = Ref> {
        self.nodes.iter().map(|node| node.object).chain(self.opaque.iter().copied())
    }
}
