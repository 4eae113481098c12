//! The part of an encoding that holds old stores and views.
//!
//! A history belongs to its object, and so keeps that no more alive than a field does. But its old values keep alive what they
//! refer to. So the walk goes on in rounds: each takes in the histories of the objects that have been found, by their names.

use super::graph::{Graph, Lasting};
use super::hash;
use crate::state::histories::{Contents, Histories, History, View};
use crate::state::{Heap, Ref, Threads};

/// Call after the walk has found all else.
pub(super) fn encode(
    histories: &Histories,
    heap: &Heap,
    threads: &Threads,
    shared: &mut Graph,
    lasting: &impl Lasting,
) -> u128 {
    let mut waiting: Vec<&History> = histories.0.iter().collect();
    let mut found = Vec::new();
    loop {
        let mut round: Vec<&History> = waiting.extract_if(.., |it| shared.has_found(heap, it.object)).collect();
        if round.is_empty() {
            break;
        }
        round.sort_by_key(|it| (shared.known_name(heap, it.object), it.offset));
        round.iter().flat_map(|it| it.old_references()).for_each(|old| _ = shared.name(heap, old, lasting));
        shared.drain(heap, lasting);
        found.extend(round);
    }
    let name = |object: Ref| shared.known_name(heap, object);
    let number = |id| u64::from(threads[id].number);
    let mut sum = 0u128;
    for history in found {
        let contents = match history.contents {
            Contents::Numbers { length, is_big_endian } => u64::from(length) << 2 | u64::from(is_big_endian),
            Contents::References => 2,
            Contents::Summary => 3,
        };
        let location = [name(history.object), history.offset, contents];
        let mut words = location.to_vec();
        // Nothing can be put before the oldest store or be unaware of it, so only its value counts.
        for pair in history.stores.windows(2) {
            let value =
                if history.contents == Contents::References { name(Ref::of(pair[1].value)) } else { pair[1].value };
            words.extend([u64::from(pair[0].is_update) << 1 | u64::from(pair[0].is_plain), value]);
        }
        sum = sum.wrapping_add(hash(&words));
        for &(view, bound) in
            history.bounds.iter().filter(|it| it.0.object().is_none_or(|it| shared.has_found(heap, it)))
        {
            let view = match view {
                View::Thread(id) => [0, number(id), 0],
                View::Pending(id) => [1, number(id), 0],
                View::Fenced(id) => [2, number(id), 0],
                View::Total => [3, 0, 0],
                View::Ended => [4, 0, 0],
                View::Channel(object, offset) => [5, name(object), offset],
                View::Message(object, offset, age) => [6 + u64::from(age), name(object), offset],
            };
            // The first word tells these terms from those of the stores.
            sum = sum.wrapping_add(hash([[u64::MAX, bound.into(), 0], location, view].as_flattened()));
        }
    }
    sum
}
