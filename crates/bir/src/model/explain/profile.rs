//! Where a model's states come from.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bogorvm_engine::schedule::{Move, Step, StepEnd};
use bogorvm_report::{Branching, Profile, ProfiledField, ProfiledSite};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Describer, frame_at};
use crate::model::code::{Action, Code};
use crate::model::machine::memory::frame;
use crate::model::machine::{Machine, Mark, Observer};
use crate::syntax::Span;

#[derive(Default)]
pub struct Profiler {
    /// By location: the values of the live locals that steps have ended with.
    frames: FxHashMap<u32, FxHashSet<Vec<u64>>>,
    /// By name: changes, and the distinct values written.
    variables: BTreeMap<String, (u64, FxHashSet<String>)>,
    since: Mark,
}

impl Observer for Profiler {
    fn begin(&mut self, machine: &mut Machine, _: Span) {
        self.since = machine.memory.mark();
    }

    fn acted(&mut self, machine: &mut Machine, _: &Action) {
        for change in Describer::default().changes(machine, std::mem::replace(&mut self.since, machine.memory.mark())) {
            let (changes, values) = self.variables.entry(change.name).or_default();
            *changes += 1;
            values.insert(change.new);
        }
    }
}

impl Profiler {
    pub fn step(&mut self, machine: &mut Machine, next: Move) -> Step {
        let step = machine.step(next, self);
        if let Some(location) = machine.position(next.thread).filter(|_| step.end == StepEnd::State) {
            let locals = machine.memory.frames(machine.memory.slots()[usize::from(next.thread)] as u32).take(1);
            let slots = &machine.code.locations[location as usize].live_values;
            let values = locals.flat_map(|at| slots.iter().map(move |slot| at + frame::FIRST_LOCAL + slot));
            self.frames.entry(location).or_default().insert(values.map(|at| machine.memory.get(at)).collect());
        }
        step
    }

    pub fn profile(self, code: &Code, step_ends: &[u64]) -> Profile {
        let site = |(&id, frames): (&u32, &FxHashSet<Vec<u64>>)| {
            let location = &code.locations[id as usize];
            ProfiledSite {
                at: frame_at(code, location.function, location.span),
                caller: None,
                steps: step_ends[id as usize],
                stacks: frames.len(),
            }
        };
        let mut sites: Vec<ProfiledSite> = self.frames.iter().map(site).collect();
        sites.sort_by_key(|site| (Reverse(site.steps), site.at.line, site.stacks));
        let field = |(field, (changes, values)): (String, (u64, FxHashSet<String>))| ProfiledField {
            field,
            changes,
            values: values.len(),
        };
        let mut fields: Vec<ProfiledField> = self.variables.into_iter().map(field).collect();
        fields.sort_by_key(|field| Reverse((field.values, field.changes)));
        sites.truncate(Profile::ROWS);
        fields.truncate(Profile::ROWS);
        Profile { sites, fields }
    }
}

pub fn branching(code: &Code, step_ends: &[u64]) -> Vec<Branching> {
    let counted = code.locations.iter().zip(step_ends).filter(|&(_, &steps)| steps > 0);
    Branching::ranked(counted.map(|(location, &steps)| (frame_at(code, location.function, location.span), steps)))
}
