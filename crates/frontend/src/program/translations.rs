//! Translations that outlast one program, so that watch mode translates only the classes that have changed.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use crate::bir::{Function, Location};
use crate::classfile::{Body, ClassDef, Malformed};
use crate::translate::{self, Source, Translation};

#[derive(Default)]
pub struct Translations {
    /// By the hash of the class file, and the method's position in it. Nothing else goes into a translation.
    kept: Mutex<FxHashMap<(u128, usize), Option<Translation<'static>>>>,
    fresh: AtomicUsize,
}

impl Translations {
    pub(super) fn translate<'a>(
        &self,
        class: &ClassDef,
        source: Source,
        arena: &'a Bump,
    ) -> Result<Option<Translation<'a>>, Malformed> {
        if !matches!(source.method.body, Body::Declared | Body::Patched(_)) {
            return translate::translate(source, arena);
        }
        let key = (xxhash_rust::xxh3::xxh3_128(class.attributes.pool.file()), source.position);
        let mut kept = self.kept.lock().expect("translation does not panic");
        if let Some(known) = kept.get(&key) {
            return Ok(known.clone());
        }
        let lasting = translate::translate(source, arena)?.map(|Translation { function, classes }| {
            let location =
                |it: &Location| Location { line: it.line, offset: it.offset, steps: it.steps.to_vec().leak() };
            let locations = function.locations.iter().map(location).collect::<Vec<_>>().leak();
            let Function { name, has_receiver, max_locals, max_stack, handlers, .. } = function;
            let function =
                Function { name, has_receiver, max_locals, max_stack, locations, handlers: handlers.to_vec().leak() };
            Translation { function, classes }
        });
        self.fresh.fetch_add(1, Ordering::Relaxed);
        Ok(kept.entry(key).or_insert(lasting).clone())
    }

    /// How many methods of class files have been translated since this was last asked.
    pub fn take_count(&self) -> usize {
        self.fresh.swap(0, Ordering::Relaxed)
    }
}
