//! Strongly connected components, by Tarjan's algorithm (SIAM Journal on Computing, 1972).
//!
//! The caller walks its graph depth first and tells [`Components`] of each step, so the graph need not be stored. Each
//! vertex gets a place when it is entered, and learns the lowest place of an open vertex that it leads to. One that
//! leads to none below its own is the root of a component, which consists of the open vertices from the root on.
//!
//! In `a → b → c → b`, leaving `c` finishes nothing, since it leads to `b`. Leaving `b` finishes `{b, c}`.

use std::hash::Hash;

use rustc_hash::FxHashMap;

pub struct Components<V> {
    /// The vertices whose component is not finished, and their places in `order`.
    open: FxHashMap<V, usize>,
    order: Vec<V>,
}

/// A vertex on the walk's path.
#[derive(Clone, Copy)]
pub struct Visit {
    place: usize,
    lowest: usize,
}

impl Visit {
    /// Once all its edges have been followed: whether it is the first vertex of its component.
    pub fn is_root(&self) -> bool {
        self.lowest == self.place
    }

    /// The walk returns from a child.
    pub fn absorb(&mut self, child: Visit) {
        self.lowest = self.lowest.min(child.lowest);
    }
}

impl<V> Default for Components<V> {
    fn default() -> Self {
        Components { open: FxHashMap::default(), order: Vec::new() }
    }
}

impl<V: Copy + Eq + Hash> Components<V> {
    pub fn enter(&mut self, vertex: V) -> Visit {
        let place = self.order.len();
        self.open.insert(vertex, place);
        self.order.push(vertex);
        Visit { place, lowest: place }
    }

    #[inline]
    pub fn is_open(&self, vertex: V) -> bool {
        self.open.contains_key(&vertex)
    }

    pub fn open_count(&self) -> usize {
        self.order.len()
    }

    /// Notes an edge that the walk does not follow. Gives whether it stays within the component.
    pub fn link(&self, from: &mut Visit, to: V) -> bool {
        self.open.get(&to).map(|&place| from.lowest = from.lowest.min(place)).is_some()
    }

    /// The walk leaves a vertex. If that finishes a component, `finished` gets its vertices.
    pub fn leave(&mut self, visit: Visit, mut finished: impl FnMut(V)) {
        if visit.is_root() {
            for vertex in self.order.drain(visit.place..) {
                self.open.remove(&vertex);
                finished(vertex);
            }
        }
    }
}

/// Numbers the component of each vertex of a stored graph, from 0. An edge never leads to a higher number.
pub fn number<V: Copy + Eq + Hash>(edges: impl Iterator<Item = (V, V)> + Clone) -> FxHashMap<V, usize> {
    let mut successors: FxHashMap<V, Vec<V>> = FxHashMap::default();
    edges.clone().for_each(|(from, to)| successors.entry(from).or_default().push(to));
    let (mut components, mut numbers, mut count) = (Components::default(), FxHashMap::default(), 0);
    let mut enter = |components: &mut Components<V>, vertex| {
        (components.enter(vertex), successors.remove(&vertex).unwrap_or_default())
    };
    for (start, _) in edges {
        let mut path = Vec::from_iter((!numbers.contains_key(&start)).then(|| enter(&mut components, start)));
        while let Some((visit, rest)) = path.last_mut() {
            match rest.pop() {
                Some(to) if numbers.contains_key(&to) || components.link(visit, to) => {}
                Some(to) => path.push(enter(&mut components, to)),
                None => {
                    let left = *visit;
                    path.pop();
                    path.last_mut().into_iter().for_each(|(parent, _)| parent.absorb(left));
                    components.leave(left, |vertex| _ = numbers.insert(vertex, count));
                    count += usize::from(left.is_root());
                }
            }
        }
    }
    numbers
}
