//! Tests what the search takes on trust from extensions.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, VecDeque};

use bogorvm_base::Error;
use bogorvm_engine::Fingerprint;
use bogorvm_engine::schedule::StepEnd;
use bogorvm_engine::search::System;
use bogorvm_engine::search::expand::Expander;
use rustc_hash::FxHashMap;

use super::explain::{self, Describer};
use super::explorer::Explorer;
use super::machine::Plan;
use super::machine::memory::{ADDRESS_CELL, ShapeKind};
use super::types::{Type, TypeId};

const STATES: u64 = 10_000;

/// The states that a state's steps reach. None stands for a violation.
type Future = BTreeSet<Option<Fingerprint>>;

pub fn run(plan: &Plan, max_states: Option<u64>) -> Result<(), Error> {
    let mut explorer = Explorer::new(plan);
    if explorer.machine.fault.is_some() {
        return Err(Error::Model("the model fails before its first state".to_owned()));
    }
    let (mut futures, mut encodings) = (FxHashMap::<Fingerprint, Future>::default(), FxHashMap::default());
    let mut waiting = VecDeque::from([explorer.machine.snapshot()]);
    while let Some(snapshot) = waiting.pop_front().filter(|_| (futures.len() as u64) < max_states.unwrap_or(STATES)) {
        explorer.machine.restore(&snapshot);
        let (state, mut successors) = (explorer.fingerprint(), Vec::new());
        explorer.encoder.encode(&explorer.machine);
        let compared = compare_values(&explorer, &mut encodings);
        let checked = compared.and_then(|()| future(&mut explorer, &mut successors)).and_then(|future| {
            match futures.entry(state) {
                Entry::Occupied(known) if *known.get() != future => {
                    Err("two states with one encoding have different futures; \
                an operation depends on the order of unordered cells, or on something outside the cells"
                        .to_owned())
                }
                Entry::Occupied(_) => Ok(()),
                Entry::Vacant(unknown) => {
                    unknown.insert(future);
                    waiting.extend(successors);
                    Ok(())
                }
            }
        });
        explorer.machine.restore(&snapshot);
        checked
            .map_err(|flaw| Error::Model(format!("{flaw}\n  in the state {}", explain::globals(&explorer.machine))))?;
    }
    Ok(())
}

/// Takes every step twice.
fn future(explorer: &mut Explorer, successors: &mut Vec<Box<[u64]>>) -> Result<Future, String> {
    let (mut expander, mut future) = (Expander::default(), Future::new());
    let Ok(Some(mut expansion)) = expander.open(explorer) else { return Ok(future) };
    while !expander.remaining(&expansion).is_empty() {
        let (next, step, _) = expander.compare(explorer, &mut expansion);
        let state = (step.end == StepEnd::State).then(|| explorer.fingerprint());
        let again = expander.probe(explorer, &expansion, next);
        let same = (again.end == StepEnd::State).then(|| explorer.fingerprint());
        if (step.end, step.choices, state) != (again.end, again.choices, same) {
            let line = explorer.machine.code.source.line_of(explorer.machine.span);
            return Err(format!(
                "a step through line {line} runs differently once it is undone; an operation keeps state outside its cells"
            ));
        }
        future.extend((step.end != StepEnd::Abandoned).then_some(state));
        successors.extend(state.map(|_| explorer.machine.snapshot()));
    }
    Ok(future)
}

/// Looks at the values of the state that was encoded last, but for those that hold references.
fn compare_values(
    explorer: &Explorer,
    encodings: &mut FxHashMap<(TypeId, String), Vec<[u64; 2]>>,
) -> Result<(), String> {
    let (machine, memory) = (&explorer.machine, &explorer.machine.memory);
    for &object in explorer.encoder.objects() {
        let ty = memory.type_of(object);
        if machine.plan.shape(ty).kind != ShapeKind::Cells || machine.code.types[ty] == Type::List {
            continue;
        }
        let mut cells = memory.cells(object).to_vec();
        if memory.is_unordered(object) {
            cells.sort_unstable();
        }
        let shown = Describer::default().in_full(machine, object);
        if cells.iter().all(|cell| cell[0] != ADDRESS_CELL)
            && *encodings.entry((ty, shown.clone())).or_insert(cells.clone()) != cells
        {
            return Err(format!(
                "the `{}` that is shown as {shown} has more than one encoding",
                machine.code.types.name(ty)
            ));
        }
    }
    Ok(())
}
