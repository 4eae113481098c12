//! Which words of the base image an encoding has to look at.
//!
//! A word is *warm* once any run has written it, or once it leads to a warm word. A cold word holds its base value,
//! and so does all that it reaches, so skipping it changes nothing in the encoding. That makes this a mere cache: it
//! only grows, and no state depends on it.

use super::heap::{PERMANENT_WORDS, Write};
use super::{Heap, Kind, Ref};

#[derive(Clone, Default)]
pub(super) struct Base {
    /// For each base object, the start of its list in `edges`; 0 ends a list.
    first_edge: Vec<u32>,
    edges: Vec<Edge>,
    /// A bit for each word.
    warm: Vec<u64>,
    /// For each base object, its index in `thawed`; 0 while it has no warm word.
    thawed_index: Vec<u32>,
    pub thawed: Vec<(Ref, Vec<Slot>)>,
    pub warm_count: usize,
    /// The names of the permanent objects that have warm words, in order, with their indices in `thawed`.
    roots: Vec<(u64, u32, Ref)>,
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
        let count = index(Ref(heap.base_end)) + 1;
        let (mut first_edge, mut edges) = (vec![0; count], vec![Edge::default()]);
        for from in heap.permanents.iter().copied().chain(heap.objects()) {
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
            first_edge,
            edges,
            warm: vec![0; heap.base_end as usize / 64 + 1],
            thawed_index: vec![0; count],
            thawed: vec![Default::default()],
            warm_count: 0,
            roots: Vec::new(),
        }
    }

    #[inline]
    pub fn has_warm_words(&self, object: Ref) -> bool {
        self.thawed_index[index(object)] != 0
    }

    /// Its index in `thawed`; 0 while it has no warm word.
    #[inline]
    pub fn thawed_index(&self, object: Ref) -> usize {
        self.thawed_index[index(object)] as usize
    }

    /// The indices in `thawed` of [`Base::warm_permanents`].
    pub fn thawed_roots(&self) -> impl Iterator<Item = usize> {
        self.roots.iter().map(|root| root.1 as usize)
    }

    /// In the order of their names.
    pub fn warm_permanents(&self) -> impl Iterator<Item = Ref> {
        self.roots.iter().map(|root| root.2)
    }

    #[inline]
    pub fn warm_words(&self, heap: &Heap, object: Ref) -> &[Slot] {
        let thawed = match object.is_permanent() {
            true => self.root_position(heap, object).map_or(0, |position| self.roots[position].1),
            false => self.thawed_index[index(object)],
        };
        &self.thawed[thawed as usize].1
    }

    #[inline]
    fn root_position(&self, heap: &Heap, permanent: Ref) -> Result<usize, usize> {
        self.roots.binary_search_by_key(&heap.permanent_name(permanent), |root| root.0)
    }

    #[inline]
    fn is_warm(&self, at: u32) -> bool {
        self.warm[at as usize / 64] >> (at % 64) & 1 != 0
    }

    /// Warms the words that were written since the last encoding. Gives true if any was cold.
    #[inline(always)]
    pub fn catch_up(&mut self, heap: &Heap) -> bool {
        let mut has_grown = false;
        for &Write { object, at, kind, old } in &heap.log[heap.log_seen..] {
            if at < heap.base_end && kind != Kind::Header && !self.is_warm(at) {
                // The word was cold, so this is the log's first write to it, and the old value is the base value.
                self.warm_up(heap, object, Slot::new(heap, object, at - object.0, kind, old));
                has_grown = true;
            }
        }
        has_grown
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
            self.warm_count += 1;
            let slots = &mut self.thawed[thawed as usize].1;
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
        let known = match object.is_permanent() {
            true => match self.root_position(heap, object) {
                Ok(position) => self.roots[position].1,
                Err(position) => self.roots.insert_mut(position, (heap.permanent_name(object), fresh, object)).1,
            },
            false => {
                let entry = &mut self.thawed_index[index(object)];
                *entry = if *entry == 0 { fresh } else { *entry };
                *entry
            }
        };
        if known == fresh {
            self.thawed.push((object, Vec::new()));
        }
        (known, known == fresh)
    }
}
