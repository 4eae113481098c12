//! Translations that outlast one program, so that watch mode translates only the classes that have changed.

use std::collections::hash_map::Entry;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use crate::arena::{self, Arena, keep};
use crate::bir::{Function, Location};
use crate::classfile::{Body, ClassDef, Malformed, MemberDef};
use crate::translate::{self, Source, Translation};

#[derive(Default)]
pub struct Translations {
    /// The last version of each class, by its name.
    classes: Mutex<FxHashMap<String, Version>>,
    fresh: AtomicUsize,
}

struct Version {
    /// A copy of its own, since translations refer to their class file.
    def: ClassDef,
    /// By position. Nothing but the class file goes into a translation.
    methods: FxHashMap<usize, Option<Translation<'static>>>,
    arena: Arc<Arena>,
}

impl Version {
    fn of(file: &[u8]) -> Result<Version, Malformed> {
        // SAFETY: What is kept in it leaves only through `Translations::translate`, whose caller's arena then holds this one.
        let arena = unsafe { Arena::new() };
        let _entered = arena::enter(Some(arena.clone()));
        Ok(Version { def: ClassDef::read(keep(file.to_vec()))?, methods: FxHashMap::default(), arena })
    }
}

impl Translations {
    /// The result lives as long as the arena that the caller has entered.
    pub(super) fn translate<'a>(
        &self,
        class: &ClassDef,
        source: Source,
        scratch: &'a Bump,
    ) -> Result<Option<Translation<'a>>, Malformed> {
        let (file, wanted) = (class.attributes.pool.file(), source.method);
        if !matches!(wanted.body, Body::Declared) || file.is_empty() {
            return translate::translate(source, scratch);
        }
        let mut classes = self.classes.lock().expect("translation does not panic");
        let Version { def, methods, arena } = match classes.entry(class.name.to_owned()) {
            Entry::Occupied(last) if last.get().def.attributes.pool.file() == file => last.into_mut(),
            other => other.insert_entry(Version::of(file)?).into_mut(),
        };
        let is_same =
            |it: &&MemberDef| (it.name, it.descriptor, it.flags) == (wanted.name, wanted.descriptor, wanted.flags);
        // A stub or an edit may have added the method, or changed it.
        let Some(method) = def.methods.iter().find(is_same) else { return translate::translate(source, scratch) };
        keep(arena.clone());
        if let Some(known) = methods.get(&source.position) {
            return Ok(known.clone());
        }
        let _entered = arena::enter(Some(arena.clone()));
        let copy = Source { class: def.name, source_file: def.source_file, method, position: source.position };
        let lasting = translate::translate(copy, scratch)?.map(|Translation { function, classes }| {
            let location =
                |it: &Location| Location { line: it.line, offset: it.offset, steps: keep(it.steps.to_vec()) };
            let locations = keep(function.locations.iter().map(location).collect::<Vec<_>>());
            let Function { name, has_receiver, max_locals, max_stack, handlers, .. } = function;
            let function =
                Function { name, has_receiver, max_locals, max_stack, locations, handlers: keep(handlers.to_vec()) };
            Translation { function, classes }
        });
        self.fresh.fetch_add(1, Ordering::Relaxed);
        Ok(methods.entry(source.position).or_insert(lasting).clone())
    }

    /// How many methods of class files have been translated since this was last asked.
    pub fn take_count(&self) -> usize {
        self.fresh.swap(0, Ordering::Relaxed)
    }
}
