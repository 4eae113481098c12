//! Where the states of a pass come from: the places at which steps end, and the fields that steps change.

use bogorvm_base::Site;
use bogorvm_base::wording::count;
use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_report::{Profile, ProfiledField, ProfiledSite};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Explainer;
use crate::state::{Status, ThreadId};
use crate::vm::{Effect, Recorder, Vm};

#[derive(Default)]
pub struct Profiler {
    /// By site and its nearest caller in another class: steps, and the distinct stacks that they ended with.
    sites: FxHashMap<(Site, Option<Site>), (u64, FxHashSet<u128>)>,
    /// By name: changes, and the distinct numbers written.
    fields: FxHashMap<String, (u64, FxHashSet<u64>)>,
}

impl Profiler {
    /// Starts a pass afresh.
    pub fn restart(&mut self, vm: &mut Vm) {
        *self = Profiler::default();
        vm.recorder = Some(Recorder::default());
    }

    /// Call after every step, also one that reaches no state: its events name objects that backtracking drops.
    pub fn count_step(&mut self, vm: &mut Vm, thread: ThreadId, reached_state: bool) {
        let Some(recorder) = vm.recorder.replace(Recorder::default()).filter(|_| reached_state) else { return };
        for event in recorder.events {
            if let Effect::Access { offset, value, old, new: Some(new) } = event.effect
                && new != old
            {
                let (changes, values) = self.fields.entry(vm.name_of_variable(event.object, offset)).or_default();
                *changes += 1;
                values.extend((value != Type::Reference).then_some(new));
            }
        }
        if vm.state().threads[thread].status != Status::Ended {
            let digest = vm.digest_of_thread(thread);
            let mut places = vm.state().threads.stack(thread).frames.iter().rev().map(|frame| frame.place());
            let top = places.next().expect("a live thread has a frame");
            let caller = places.find(|place| place.class() != top.class() && !place.class().hidden);
            let (steps, stacks) = self.sites.entry((top.site(), caller.map(|place| place.site()))).or_default();
            *steps += 1;
            stacks.insert(digest);
        }
    }
}

impl Explainer {
    /// In words, if one variable has taken so many values on the way to the present state that it may have no bound.
    pub fn growing_variable(&self, vm: &Vm) -> Option<String> {
        const MANY_VALUES: usize = 5_000;
        let (object, offset, values) = vm.state().heap.most_changed_number().filter(|it| it.2 >= MANY_VALUES)?;
        Some(format!("{} took {} in one run", vm.name_of_variable(object, offset), count(values, "value")))
    }

    pub fn profile(&self, vm: &Vm, profiler: &Profiler) -> Profile {
        let mut sites: Vec<_> = profiler.sites.iter().collect();
        sites.sort_by_key(|(key, (steps, _))| (std::cmp::Reverse(*steps), **key));
        let mut fields: Vec<_> = profiler.fields.iter().collect();
        fields.sort_by_key(|(name, (changes, values))| (std::cmp::Reverse((values.len(), *changes)), *name));
        let frame = |site| self.frame(vm.linker.place(site));
        let sites = sites.into_iter().take(Profile::ROWS).map(|(&(site, caller), (steps, stacks))| ProfiledSite {
            at: frame(site),
            caller: caller.map(frame),
            steps: *steps,
            stacks: stacks.len(),
        });
        let fields = fields.into_iter().take(Profile::ROWS);
        let fields = fields.map(|(name, (changes, values))| ProfiledField {
            field: name.clone(),
            changes: *changes,
            values: values.len(),
        });
        Profile { sites: sites.collect(), fields: fields.collect() }
    }
}
