//! Finds the rows of a trace that its failure depends on, and the pair of accesses that decides it.
//!
//! # Algorithm
//!
//! A variable *matters* if an involved thread uses it in its last rows, or if it is read on the way to a write of one that matters: by the
//! same thread, in the same method, with no other method in between. Rows that use such a variable stay, and so do those that
//! say how threads take turns. A long trace folds the others.
//!
//! The decisive pair is a read, and another thread's write that comes before the reader has acted on what it saw.
//!
//! # Limits
//!
//! Values are not followed through registers, so this is a guess at the dependences. It only folds rows, and the JSON report has them all.

use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_report::{Decisive, Kind, TraceLine, Violation};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::effects::is_visible_variable;
use super::names::literal;
use crate::state::Ref;
use crate::vm::{Effect, Event, Vm, is_compare_and_set};

/// A trace up to this length is shown whole.
const SHORT: usize = 30;
const LAST_ROWS: usize = 3;
/// How far back a write's reads are looked for, and how soon after a read its thread acts on it.
const REACH: usize = 8;
/// Keeps the search for the decisive pair quick in a very long trace.
const MAX_LOOKS: usize = 1000;

/// A field or an element, or a collection with a hash of the key.
type Variable = (Ref, u64);

struct Use {
    row: usize,
    variable: Variable,
    writes: bool,
    /// The row says what it reads or writes.
    is_shown: bool,
}

#[derive(Default)]
pub(super) struct Slice {
    uses: Vec<Use>,
    /// The rows that stay whatever they use.
    landmarks: FxHashSet<usize>,
    locking: FxHashSet<usize>,
    is_reordered: bool,
}

impl Slice {
    pub fn note(&mut self, vm: &Vm, event: &Event, row: usize) {
        let mut add =
            |part, writes, is_shown| self.uses.push(Use { row, variable: (event.object, part), writes, is_shown });
        match &event.effect {
            Effect::Access { offset, new, .. } => add(*offset, new.is_some(), is_visible_variable(vm, event)),
            Effect::Returned(call) if is_compare_and_set(call.method) => _ = self.landmarks.insert(row),
            // Its own rows have shown what it does.
            Effect::Returned(_) if vm.state().heap.class(event.object).is_own() => {}
            Effect::Returned(call) => {
                let is_map = vm.state().heap.class(event.object).supertypes.iter().any(|it| it.name == "java/util/Map");
                let key = call
                    .arguments
                    .first()
                    .filter(|it| is_map && it.0 == Type::Reference)
                    .and_then(|_| literal(vm, event.references[0]));
                add(key.map_or(0, |key| xxh3_64(key.as_bytes())), call.writes, true);
            }
            Effect::IsReordered { offset, reads, .. } => {
                add(*offset, !reads, true);
                self.is_reordered = true;
                self.landmarks.insert(row);
            }
            Effect::Takes | Effect::Retakes | Effect::Releases if event.via.is_none() => _ = self.locking.insert(row),
            Effect::Fills | Effect::Calls | Effect::Initialises | Effect::Prints(_) => {}
            Effect::Takes | Effect::Retakes | Effect::Releases => {}
            // Libraries throw and catch as they start, and that is seldom the story.
            Effect::Throws if event.inside.is_some() => {}
            _ => _ = self.landmarks.insert(row),
        }
    }

    pub fn apply(&self, trace: &mut [TraceLine], violation: &Violation) {
        let mut kept = self.landmarks.clone();
        for thread in violation.threads.iter().filter(|thread| thread.involved) {
            kept.extend((0..trace.len()).rev().filter(|&row| trace[row].thread == thread.name).take(LAST_ROWS));
        }
        kept.extend(
            (1..trace.len()).filter(|&row| trace[row].thread != trace[row - 1].thread).flat_map(|row| [row - 1, row]),
        );
        let variables = self.that_matter(trace, violation);
        let is_explained = self.is_reordered || matches!(violation.kind, Kind::Livelock { .. } | Kind::Race { .. });
        if let Some([read, write]) = self.decisive_pair(trace, &variables).filter(|_| !is_explained) {
            (trace[read].decisive, trace[write].decisive) = (Some(Decisive::Read), Some(Decisive::Write));
            kept.extend([read, write]);
        }
        if trace.len() <= SHORT {
            return;
        }
        kept.extend(self.uses.iter().filter(|it| variables.contains(&it.variable)).map(|it| it.row));
        let method = |row: usize| (&trace[row].at.class, &trace[row].at.method);
        let methods: FxHashSet<_> = kept.iter().map(|&row| method(row)).collect();
        kept.extend(
            self.locking
                .iter()
                .filter(|&&row| matches!(violation.kind, Kind::Deadlock) || methods.contains(&method(row))),
        );
        if let Kind::Livelock { stem } = violation.kind {
            kept.extend(stem..trace.len());
        }
        // A line that counts one row would be no shorter than that row.
        let is_folded = |row: usize| row < trace.len() && !kept.contains(&row);
        let folded: Vec<bool> = (0..trace.len())
            .map(|row| is_folded(row) && (is_folded(row.wrapping_sub(1)) || is_folded(row + 1)))
            .collect();
        trace.iter_mut().zip(folded).for_each(|(line, folded)| line.folded = folded);
    }

    fn that_matter(&self, trace: &[TraceLine], violation: &Violation) -> FxHashSet<Variable> {
        let mut variables = FxHashSet::default();
        let same_stretch = |one: &Use, other: &Use| {
            trace[one.row].at.method == trace[other.row].at.method
                && trace[one.row].at.class == trace[other.row].at.class
        };
        let mut by_thread: FxHashMap<&str, Vec<&Use>> = FxHashMap::default();
        self.uses.iter().for_each(|it| by_thread.entry(&trace[it.row].thread).or_default().push(it));
        for uses in
            violation.threads.iter().filter(|thread| thread.involved).filter_map(|thread| by_thread.get(&*thread.name))
        {
            let last = uses[uses.len() - 1];
            variables
                .extend(uses.iter().rev().take(REACH).take_while(|it| same_stretch(it, last)).map(|it| it.variable));
        }
        loop {
            let known = variables.len();
            for uses in by_thread.values() {
                for (index, write) in uses.iter().enumerate().rev().filter(|(_, it)| it.writes) {
                    let before = uses[..index].iter().rev().take(REACH).take_while(|it| same_stretch(it, write));
                    if variables.contains(&write.variable) {
                        variables.extend(before.filter(|it| !it.writes).map(|it| it.variable));
                    }
                }
            }
            if variables.len() == known {
                return variables;
            }
        }
    }

    /// Best is a pair on a variable that matters, whose reader goes on to write it. Among equals the last is.
    fn decisive_pair(&self, trace: &[TraceLine], variables: &FxHashSet<Variable>) -> Option<[usize; 2]> {
        let (mut reads, mut pairs) = (FxHashMap::<Variable, Vec<(&Use, Option<&Use>)>>::default(), Vec::new());
        let thread = |it: &Use| &trace[it.row].thread;
        for next in self.uses.iter().filter(|it| it.is_shown) {
            let open = reads.entry(next.variable).or_default();
            for (read, write) in open.extract_if(.., |(read, _)| thread(read) == thread(next)) {
                // To read again at the same line is to poll.
                let polls = !next.writes && trace[read.row].at == trace[next.row].at;
                pairs.extend(write.filter(|_| !polls).map(|write| (read, write, next.writes)));
            }
            match next.writes {
                true => open.iter_mut().for_each(|(_, write)| *write = write.or(Some(next))),
                false => open.push((next, None)),
            }
        }
        pairs.extend(reads.into_values().flatten().filter_map(|(read, write)| Some((read, write?, false))));
        let is_in_time = |&(read, write, writes): &(&Use, &Use, bool)| {
            let is_own = |row: &usize| &trace[*row].thread == thread(read) && !self.locking.contains(row);
            let own = |rows: std::ops::Range<usize>| rows.filter(is_own).take(REACH).count();
            let (between, after) =
                (own(read.row + 1..write.row), own(write.row..trace.len().min(write.row + MAX_LOOKS)));
            if writes { between < REACH } else { between == 0 && after > 0 }
        };
        pairs.sort_by_key(|&(read, write, writes)| (variables.contains(&read.variable), writes, write.row, read.row));
        pairs.into_iter().rev().take(MAX_LOOKS).find(is_in_time).map(|(read, write, _)| [read.row, write.row])
    }
}
