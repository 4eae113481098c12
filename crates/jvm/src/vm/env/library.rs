//! The actions on references, interned strings and buffers, and what their natives have to know.

use bogorvm_frontend::program::{Class, Method};

use super::{Env, Objects};
use crate::state::{Ref, width};
use crate::vm::{Finding, Location, Outcome};

impl<'a> Env<'a> {
    pub fn read_referent(self, reference: Ref) -> Outcome<Ref> {
        self.0.vm.read_referent(reference)
    }

    pub fn refers_to(self, reference: Ref, object: Ref) -> Outcome<bool> {
        self.0.vm.refers_to(reference, object)
    }

    pub fn clear_referent(self, reference: Ref) -> Outcome {
        self.0.vm.clear_referent(reference)
    }

    pub fn before_poll(self) -> Outcome<Objects<'a>> {
        self.0.vm.before_poll().map(|()| self.0)
    }

    /// A whole collection or a partial one. Gives the references that it has cleared.
    pub fn collect(self, is_whole: bool) -> Outcome<(Objects<'a>, Vec<Ref>)> {
        let cleared = if is_whole { self.0.vm.collect_all() } else { self.0.vm.collect_some() }?;
        Ok((self.0, cleared))
    }

    pub fn intern_receiver(self, string: Ref) -> Outcome<Ref> {
        self.0.vm.intern_receiver(string)
    }

    /// As [`Env::copy_bytes`], but once the copy is known to race it is made one element at a time.
    pub fn copy_memory(mut self, from: Location, to: Location, group: usize) -> Outcome {
        let [source, target] = [from, to].map(|range| u64::from(width(self.element_type(range.object))));
        let unit = match source.max(target).max(group as u64) {
            unit if to.length.is_multiple_of(unit) => unit,
            _ => group as u64,
        };
        if to.length == 0 || !self.vm.copy_can_tear(from, to, to.length / unit) {
            return self.copy_bytes(from, to, group);
        }
        let arguments = [from.object.word(), from.offset, to.object.word(), to.offset, to.length, unit, group as u64];
        Err(self.call_stub("Copies", "memory", &arguments))
    }
}

impl Objects<'_> {
    /// Lists an assumption in the verdict, in these words.
    pub fn assume_that(&mut self, words: &str) {
        self.report(Finding::Assumes(words.to_owned()));
    }

    /// The methods of all the running thread's frames, from the top.
    pub fn calling_methods(&self) -> impl Iterator<Item = &'static Method> {
        self.vm.stack.frames.iter().rev().map(|frame| frame.code.method)
    }

    /// Whether a thread may be started here to make partial collections.
    pub fn collects_anywhere(&self) -> bool {
        self.vm.collects_anywhere()
    }

    pub fn note_own_reference(&mut self) {
        self.vm.note_own_reference();
    }

    /// Call for an object that no `new` instruction makes.
    pub fn note_finalizer(&mut self, class: &'static Class) {
        self.vm.note_finalizer(class);
    }
}
