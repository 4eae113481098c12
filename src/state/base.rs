//! Which words of the base image an encoding has to look at.
//!
//! A word is *warm* once any run has written it, or once it leads to a warm word. A cold word holds its base value,
//! and so does all that it reaches, so skipping it changes nothing in the encoding. That makes this a mere cache: it
//! only grows, and no state depends on it.

use super::heap::PERMANENT_WORDS;
use super::{Heap, Kind, Ref};

#[derive(Clone, Default)]
pub(super) struct Base {
    /// The base objects, in order.
    objects: Vec<Ref>,
    /// For each base object, the start of its list in `edges`; 0 ends a list.
    first_edge: Vec<u32>,
    edges: Vec<Edge>,
    /// A bit for each word.
    warm: Vec<u64>,
    /// For each base object, its index in `thawed`; 0 while it has no warm word.
    thawed_index: Vec<u32>,
    pub thawed: Vec<Vec<Slot>>,
    /// The names of the permanent objects that have warm words, in order, with their indices in `thawed`.
    pub roots: Vec<(u64, u32)>,
    /// The base value of every word, for the encoder that skips nothing.
    #[cfg(test)]
    pub image: Heap,
}

/// A reference to a base object, as the base image has it.
#[derive(Clone, Copy, Default)]
struct Edge {
    from: Ref,
    offset: u32,
    next: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub at: u32,
    pub is_reference: bool,
    pub base_value: u64,
    /// What stands for it in an encoding.
    pub name: u64,
}

/// A dense index for objects that are not permanent. Objects are at least two words long.
#[inline]
pub(super) fn index(object: Ref) -> usize {
    (object.0 - PERMANENT_WORDS) as usize / 2
}

impl Slot {
    pub fn new(heap: &Heap, object: Ref, offset: u32, kind: Kind, base_value: u64) -> Slot {
        let name =
            heap.lasting_name(object).expect("only lasting objects have base values").wrapping_add(u64::from(offset));
        Slot { at: object.0 + offset, is_reference: kind == Kind::Reference, base_value, name }
    }
}

impl Base {
    pub fn of(heap: &Heap) -> Base {
        let objects: Vec<Ref> = heap.objects().collect();
        let count = index(Ref(heap.base_end)) + 1;
        let (mut first_edge, mut edges) = (vec![0; count], vec![Edge::default()]);
        for &from in heap.permanents.iter().chain(&objects) {
            for offset in heap.references(from) {
                let to = heap.load_ref(from, offset);
                // Permanent objects are roots, so no path to one needs to be followed.
                if !to.is_permanent() {
                    edges.push(Edge { from, offset, next: first_edge[index(to)] });
                    first_edge[index(to)] = edges.len() as u32 - 1;
                }
            }
        }
        Base {
            objects,
            first_edge,
            edges,
            warm: vec![0; heap.base_end as usize / 64 + 1],
            thawed_index: vec![0; count],
            thawed: vec![Vec::new()],
            roots: Vec::new(),
            #[cfg(test)]
            image: heap.clone(),
        }
    }

    /// The index in `thawed` of a base object's warm words; 0 if it has none.
    #[inline]
    pub fn thawed_index(&self, object: Ref) -> u32 {
        self.thawed_index[index(object)]
    }

    #[inline]
    fn is_warm(&self, at: u32) -> bool {
        self.warm[at as usize / 64] >> (at % 64) & 1 != 0
    }

    /// Warms the words that were written since the last call.
    #[inline]
    pub fn catch_up(&mut self, heap: &mut Heap) {
        for write in &heap.log[heap.log_seen..] {
            if write.at < heap.base_end && write.kind != Kind::Header && !self.is_warm(write.at) {
                let objects = if write.at < PERMANENT_WORDS { &heap.permanents } else { &self.objects };
                let object = objects[objects.partition_point(|object| object.0 <= write.at) - 1];
                // The word was cold, so this is the log's first write to it, and the old value is the base value.
                self.warm_up(heap, object, Slot::new(heap, object, write.at - object.0, write.kind, write.old));
            }
        }
        heap.log_seen = heap.log.len();
    }

    #[cold]
    fn warm_up(&mut self, heap: &Heap, object: Ref, slot: Slot) {
        let mut waiting = vec![(object, slot)];
        while let Some((object, slot)) = waiting.pop() {
            if self.is_warm(slot.at) {
                continue;
            }
            self.warm[slot.at as usize / 64] |= 1 << (slot.at % 64);
            let (thawed, newly) = self.thaw(heap, object);
            let slots = &mut self.thawed[thawed as usize];
            slots.insert(slots.partition_point(|other| other.at < slot.at), slot);
            let mut next = if newly && !object.is_permanent() { self.first_edge[index(object)] } else { 0 };
            while next != 0 {
                let edge = self.edges[next as usize];
                waiting.push((edge.from, Slot::new(heap, edge.from, edge.offset, Kind::Reference, object.word())));
                next = edge.next;
            }
        }
    }

    /// The object's index in `thawed`, and whether it is new there.
    fn thaw(&mut self, heap: &Heap, object: Ref) -> (u32, bool) {
        let fresh = self.thawed.len() as u32;
        let known = match heap.lasting_name(object).filter(|_| object.is_permanent()) {
            Some(name) => match self.roots.binary_search_by_key(&name, |root| root.0) {
                Ok(position) => self.roots[position].1,
                Err(position) => self.roots.insert_mut(position, (name, fresh)).1,
            },
            None => {
                let entry = &mut self.thawed_index[index(object)];
                *entry = if *entry == 0 { fresh } else { *entry };
                *entry
            }
        };
        if known == fresh {
            self.thawed.push(Vec::new());
        }
        (known, known == fresh)
    }
}
