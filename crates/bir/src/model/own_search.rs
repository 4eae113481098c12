//! A search in the order of a library user's frontier, with that user's store.

use std::sync::Arc;

use bogorvm_engine::limit::Limit;
use bogorvm_engine::schedule::Move;
use bogorvm_engine::search::expand::{Abort, Expander, Transition};
use bogorvm_engine::search::fingerprints::Fingerprints;
use bogorvm_engine::search::{Bounds, PassResult, Statistics};

use super::State;
use super::explorer::Explorer;

/// The states that wait to be expanded. Its order is the search's.
///
/// It may drop states, as a beam search does; the verdict is then `incomplete` at best.
pub trait Frontier: Send {
    fn add(&mut self, pending: Pending, state: &State);
    /// None ends the search.
    fn next(&mut self) -> Option<Pending>;
}

/// The states that have been reached.
pub trait Store: Send {
    /// Whether the state is new. The encoding is canonical, and means something only within one check.
    fn insert(&mut self, encoding: &[u32]) -> bool;
    /// False if it may take a new state for an old one, as bit-state hashing does. No verdict is then `verified`.
    fn is_exact(&self) -> bool;
}

/// A state that has not been expanded yet.
pub struct Pending {
    snapshot: Box<[u64]>,
    /// The last of the links that lead here.
    link: Option<usize>,
    depth: usize,
    /// Tells this search's states from another's.
    search: Arc<()>,
}

impl Pending {
    /// How many steps lead to it.
    pub fn depth(&self) -> usize {
        self.depth
    }
}

/// Depth first.
impl Frontier for Vec<Pending> {
    fn add(&mut self, pending: Pending, _: &State) {
        self.push(pending);
    }

    fn next(&mut self) -> Option<Pending> {
        self.pop()
    }
}

impl Store for Fingerprints {
    fn insert(&mut self, encoding: &[u32]) -> bool {
        self.insert(xxhash_rust::xxh3::xxh3_128(bytemuck::cast_slice(encoding)))
    }

    fn is_exact(&self) -> bool {
        true
    }
}

pub(super) fn search(
    explorer: &mut Explorer,
    frontier: Option<Box<dyn Frontier>>,
    store: Option<Box<dyn Store>>,
    bounds: &Bounds,
    statistics: &mut Statistics,
) -> PassResult {
    let mut frontier = frontier.unwrap_or_else(|| Box::new(Vec::new()));
    let mut store = store.unwrap_or_else(|| Box::new(Fingerprints::default()));
    let (search, mut links, mut expanded, mut is_cut_off) =
        (Arc::new(()), Vec::<(Option<usize>, Move)>::new(), 0, false);
    let offer = |explorer: &Explorer, frontier: &mut dyn Frontier, link, depth| {
        let pending = Pending { snapshot: explorer.machine.snapshot(), link, depth, search: search.clone() };
        frontier.add(pending, &explorer.state());
    };
    store.insert(explorer.encoder.encode(&explorer.machine));
    offer(explorer, &mut *frontier, None, 0);
    statistics.states = 1;
    let mut expander = Expander::default();
    while let Some(Pending { snapshot, link, depth, .. }) =
        frontier.next().filter(|it| Arc::ptr_eq(&it.search, &search))
    {
        let ended = |links: &[(Option<usize>, Move)], abort: Abort| {
            let mut schedule =
                Vec::from_iter(std::iter::successors(link, |&link| links[link].0).map(|link| links[link].1));
            schedule.reverse();
            abort.after(schedule)
        };
        let too_many = bounds.states.is_some_and(|limit| statistics.states > limit).then_some(Limit::States);
        if let Some(limit) = too_many.or_else(|| bounds.exceeded(statistics)) {
            return PassResult::Bounded(limit);
        }
        explorer.machine.restore(&snapshot);
        (expanded, statistics.depth) = (expanded + 1, statistics.depth.max(depth));
        let mut expansion = match expander.open_alone(explorer) {
            Ok(Some(expansion)) => expansion,
            Ok(None) => continue,
            Err(abort) => return ended(&links, abort),
        };
        if bounds.depth.is_some_and(|limit| depth >= limit) {
            is_cut_off = true;
            continue;
        }
        // So a frontier that is a stack goes on with the first thread.
        expander.remaining(&expansion).reverse();
        while !expander.remaining(&expansion).is_empty() {
            statistics.transitions += 1;
            let earlier = expander.remaining(&expansion).len() - 1;
            let taken = expander.take(explorer, &mut expansion, |_, _| unreachable!("a model passes no graphs"));
            // A choice's other ways come before the next thread's move.
            expander.remaining(&expansion).rotate_left(earlier);
            match taken {
                Ok(Transition { by, arrives: true, .. })
                    if store.insert(explorer.encoder.encode(&explorer.machine)) =>
                {
                    links.push((link, by));
                    statistics.states += 1;
                    offer(explorer, &mut *frontier, Some(links.len() - 1), depth + 1);
                }
                Ok(_) => {}
                Err(abort) => return ended(&links, abort),
            }
        }
    }
    let gaps = [
        (is_cut_off, Limit::Depth),
        (expanded < statistics.states, Limit::DroppedStates),
        (!store.is_exact(), Limit::LossyStore),
    ];
    gaps.into_iter().find(|gap| gap.0).map_or(PassResult::Exhausted, |(_, limit)| PassResult::Bounded(limit))
}
