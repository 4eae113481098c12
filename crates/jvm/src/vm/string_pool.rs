//! `String.intern`, which gives its receiver if that is the first string with its text.
//!
//! # Algorithm
//!
//! The pool's string for a text is a permanent object, which all literals share and which no state has to record. So the
//! first receiver is not put in a table. It is replaced by that permanent string wherever it is referred to, which the
//! program cannot tell, and a literal that is resolved later is then the same object. A mark in the permanent string,
//! which is part of the state, tells later receivers that they are not the first.
//!
//! # Limits
//!
//! Which literals a run has resolved since the base is no part of the state. One that nothing refers to any more counts as
//! not resolved. A receiver whose identity has been used, by its hash or its monitor, cannot be replaced. A report lists
//! both where they apply.

use bogorvm_engine::footprint::Resource;

use super::{Finding, Location, Mode, Outcome, Role, Vm};
use crate::state::{Heap, Locals, Reached, Ref, ThreadId};

const NOT_REPLACED: &str = "String.intern gives a copy of some strings that a JVM would put in its pool";
const EMPTY_POOL: &str = "the JVM has put no strings of its own in String.intern's pool";
const LATE_LITERAL: &str =
    "a literal that is no longer in use does not keep an equal string out of String.intern's pool";

/// Outside a search each replacement walks the whole heap, so a program that interns in bulk gets copies after these.
const MAX_WALKS: u32 = 256;

impl Vm {
    pub(super) fn intern_receiver(&mut self, receiver: Ref) -> Outcome<Ref> {
        let units: Vec<u16> = self.string_units(receiver).collect();
        let existing = self.permanents.interned.get(&units).copied();
        let mark = self.known.string.field("hashIsZero").expect("every supported JDK's strings have this field");
        // Neither of these ever changes back, so seeing it commutes with everything that follows.
        let is_pooled = |&string: &Ref| {
            !self.is_searching() || self.state.heap.predates_base(string) || self.read_own_field(string, mark) != 0
        };
        if let Some(pooled) = existing.filter(is_pooled) {
            return Ok(pooled);
        }
        self.gate(Role::Blocking, Resource::Everything.change())?;
        let has_other_uses = existing.is_some_and(|string| !self.permanents.only_interned.contains(&string));
        let pooled = self.intern(units)?;
        if !has_other_uses {
            self.permanents.only_interned.insert(pooled);
        }
        if self.is_searching() {
            // The checker's `hashCode` never looks at this field.
            self.write(Location::field(pooled, mark), Mode::Plain, 1);
        } else {
            self.permanents.walks += 1;
        }
        let heap = &self.state.heap;
        let is_in_use = heap.identity_hash(receiver) != 0
            || heap.owner(receiver).is_some()
            || self.state.threads.live().any(|(_, thread)| thread.on == receiver);
        if is_in_use || self.permanents.walks > MAX_WALKS && !self.is_searching() {
            self.findings.add(Finding::Assumes(NOT_REPLACED.to_owned()));
        } else if receiver != pooled {
            self.with_whole_state(|vm| vm.replace_string(receiver, pooled, has_other_uses));
        }
        Ok(pooled)
    }

    /// Does nothing if the state refers to `pooled` already, which it can only if that `has_other_uses`.
    fn replace_string(&mut self, receiver: Ref, pooled: Ref, has_other_uses: bool) {
        let heap = &self.state.heap;
        let mut reached = Reached::nothing(heap);
        let threads: Vec<ThreadId> = if self.is_searching() && !has_other_uses && !heap.has(receiver, Heap::SHARED) {
            let roots = self.state.roots_of_stack(self.current, Locals::Kept);
            reached.add(heap, roots, |object, _| !heap.has(object, Heap::SHARED));
            vec![self.current]
        } else {
            reached.add(heap, self.state.roots(Locals::Kept), |_, _| true);
            self.state.threads.live().map(|(id, _)| id).collect()
        };
        // A copy of a literal shares its characters.
        if reached.contains(pooled) || reached.contains(heap.load_ref(pooled, self.known.string_value)) {
            return;
        } else if has_other_uses {
            self.findings.add(Finding::Assumes(LATE_LITERAL.to_owned()));
        }
        self.findings.add(Finding::Assumes(EMPTY_POOL.to_owned()));
        self.state.redirect(&reached.objects, &threads, receiver, pooled);
    }
}
