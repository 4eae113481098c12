//! The outcomes of a litmus program, from whole executions and with no state in common with the checker.
//!
//! An execution is an interleaving, an earlier write for each read to see, and an order of each variable's writes. It counts if that
//! order fits happens-before: no access goes back behind one that is ordered before it, and nothing comes between an update and the write that
//! it has read. A plain read holds back no later access. The interleaving is also the order of volatile accesses and full fences.

use std::collections::BTreeSet;

use super::program::{Action, Litmus, Mode, Operation};

/// A set of events, by their positions in the interleaving.
type Events = u32;

#[derive(Clone, Copy)]
struct Event {
    /// Its thread, and its position there.
    id: (usize, usize),
    operation: Operation,
    /// The write that it reads, which is none for the initial value, and what it has read.
    reads: Option<(Option<usize>, i32)>,
    writes: Option<i32>,
}

impl Event {
    fn variable(&self) -> Option<usize> {
        if let Operation::Access { variable, .. } = self.operation { Some(variable) } else { None }
    }

    fn has(&self, modes: &[Mode]) -> bool {
        matches!(self.operation, Operation::Access { mode, .. } if modes.contains(&mode))
    }

    fn is_fence(&self, mode: Mode) -> bool {
        [Operation::Fence(mode), Operation::Fence(Mode::Volatile)].contains(&self.operation)
    }
}

pub fn outcomes(litmus: &Litmus) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    extend(litmus, &mut Vec::new(), &mut found);
    found.iter().map(|values: &Vec<i32>| values.iter().map(i32::to_string).collect::<Vec<_>>().join(" ")).collect()
}

fn extend(litmus: &Litmus, events: &mut Vec<Event>, found: &mut BTreeSet<Vec<i32>>) {
    if events.len() == litmus.threads.iter().map(Vec::len).sum::<usize>() {
        return finish(litmus, events, found);
    }
    let is_locked =
        events.iter().filter(|it| matches!(it.operation, Operation::Lock | Operation::Unlock)).count() % 2 == 1;
    for (thread, operations) in litmus.threads.iter().enumerate() {
        let id = (thread, events.iter().filter(|it| it.id.0 == thread).count());
        let Some(&operation) = operations.get(id.1).filter(|&&it| !(it == Operation::Lock && is_locked)) else {
            continue;
        };
        for event in ways(Event { id, operation, reads: None, writes: None }, events) {
            events.push(event);
            extend(litmus, events, found);
            events.pop();
        }
    }
}

fn ways(event: Event, earlier: &[Event]) -> Vec<Event> {
    let Operation::Access { variable, action, .. } = event.operation else { return vec![event] };
    if let Action::Write(value) = action {
        return vec![Event { writes: Some(value), ..event }];
    }
    let writes = earlier.iter().enumerate().filter(|(_, it)| it.variable() == Some(variable));
    let sources = writes.filter_map(|(index, it)| Some((Some(index), it.writes?))).chain([(None, 0)]);
    let written = |old| match action {
        Action::Add(amount) => Some(old + amount),
        Action::Exchange(expected, new) => (old == expected).then_some(new),
        _ => None,
    };
    sources.map(|source| Event { reads: Some(source), writes: written(source.1), ..event }).collect()
}

/// For each event, those that it must not go back behind.
fn predecessors(events: &[Event]) -> Vec<Events> {
    let (mut before, mut released, mut all): (Vec<Events>, Vec<Events>, Vec<Events>) = Default::default();
    for (index, event) in events.iter().enumerate() {
        let union = |of: &dyn Fn(usize, &Event) -> Option<Events>| {
            (0..index).filter_map(|at| of(at, &events[at])).fold(0, |a, b| a | b)
        };
        let after = |is: &dyn Fn(&Event) -> bool| union(&|at, it| is(it).then(|| before[at] | 1 << at));
        let received = |it: &Event| it.reads.and_then(|(source, _)| Some(released[source?]));
        let is_own = |it: &Event| it.id.0 == event.id.0;
        let volatiles = union(&|at, it| it.has(&[Mode::Volatile]).then_some(1 << at));
        let total = volatiles | after(&|it| it.operation == Operation::Fence(Mode::Volatile));

        let mut own = after(&is_own);
        if event.has(&[Mode::Acquire, Mode::Volatile]) {
            own |= received(event).unwrap_or(0);
        }
        if event.has(&[Mode::Volatile]) && event.reads.is_some() {
            own |= after(&|it| it.has(&[Mode::Volatile]) && it.writes.is_some() && it.variable() == event.variable());
        }
        if event.is_fence(Mode::Acquire) {
            own |= union(&|_, it| received(it).filter(|_| is_own(it)));
        }
        own |= match event.operation {
            Operation::Fence(Mode::Volatile) => total,
            Operation::Lock => after(&|it| it.operation == Operation::Unlock),
            _ => 0,
        };
        let sent = match event.has(&[Mode::Release, Mode::Volatile]) {
            true => own | 1 << index,
            false => after(&|it| is_own(it) && it.is_fence(Mode::Release)),
        };
        released.push(sent | received(event).unwrap_or(0));
        all.push(own | if event.has(&[Mode::Volatile]) { total } else { 0 });
        before.push(own);
    }
    all
}

fn finish(litmus: &Litmus, events: &[Event], found: &mut BTreeSet<Vec<i32>>) {
    let predecessors = predecessors(events);
    let mut reads: Vec<_> = events.iter().filter_map(|it| Some((it.id, it.reads?.1))).collect();
    reads.sort_unstable();
    let mut outcomes = vec![reads.into_iter().map(|(_, value)| value).collect::<Vec<_>>()];
    for variable in 0..litmus.variables {
        let accesses: Vec<usize> = (0..events.len()).filter(|&at| events[at].variable() == Some(variable)).collect();
        let writes: Vec<usize> = accesses.iter().copied().filter(|&at| events[at].writes.is_some()).collect();
        let orders = permutations(&writes).into_iter().filter(|order| fits(order, &accesses, events, &predecessors));
        let finals: BTreeSet<i32> =
            orders.map(|order| order.last().and_then(|&at| events[at].writes).unwrap_or(0)).collect();
        outcomes =
            outcomes.iter().flat_map(|start| finals.iter().map(|&last| [&start[..], &[last]].concat())).collect();
    }
    found.extend(outcomes);
}

fn fits(order: &[usize], accesses: &[usize], events: &[Event], predecessors: &[Events]) -> bool {
    let position = |write: Option<usize>| order.iter().position(|&it| Some(it) == write).map_or(0, |index| index + 1);
    let seen = |at: usize| events[at].reads.map(|(source, _)| position(source));
    let reached = |at: usize| match events[at].writes {
        Some(_) => position(Some(at)),
        None => seen(at).filter(|_| !events[at].has(&[Mode::Plain])).unwrap_or(0),
    };
    accesses.iter().all(|&at| {
        let least =
            accesses.iter().filter(|&&it| predecessors[at] >> it & 1 != 0).map(|&it| reached(it)).max().unwrap_or(0);
        match (seen(at), events[at].writes) {
            (Some(seen), Some(_)) => seen >= least && reached(at) == seen + 1,
            (Some(seen), None) => seen >= least,
            (None, _) => reached(at) > least,
        }
    })
}

fn permutations(items: &[usize]) -> Vec<Vec<usize>> {
    let Some((&first, rest)) = items.split_first() else { return vec![Vec::new()] };
    let with_first =
        |order: Vec<usize>| (0..=order.len()).map(move |at| [&order[..at], &[first], &order[at..]].concat());
    permutations(rest).into_iter().flat_map(with_first).collect()
}
