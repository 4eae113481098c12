//! Names objects by the field or variable that the reader knows them by.

use std::collections::VecDeque;

use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::program::{HEADER_WORDS, Origin};
use rustc_hash::{FxHashMap, FxHashSet};

use super::by_age;
use super::effects::{number, quoted};
use crate::state::Ref;
use crate::vm::Vm;

/// A longer path is no longer a name.
const MAX_HOPS: usize = 3;
const MAX_OBJECTS_SEARCHED: usize = 100_000;

/// An object keeps the first name that it gets, and no two have the same.
#[derive(Default)]
pub struct Names {
    known: FxHashMap<Ref, Name>,
    /// Each name that is taken, and the last number that was put after it.
    taken: FxHashMap<String, u32>,
}

#[derive(Clone)]
struct Name {
    /// The class that the path starts in, for a static field or a field of `this`.
    owner: Option<String>,
    path: String,
}

impl Name {
    fn plain(path: String) -> Name {
        Name { owner: None, path }
    }

    fn full(&self) -> String {
        self.owner.iter().chain(Some(&self.path).filter(|path| !path.is_empty())).cloned().collect::<Vec<_>>().join(".")
    }

    fn then(&self, step: &str) -> Name {
        Name { owner: self.owner.clone(), path: format!("{}{step}", self.path).trim_start_matches('.').to_owned() }
    }
}

impl Names {
    pub fn of(&mut self, vm: &Vm, object: Ref) -> String {
        self.name(vm, object).full()
    }

    /// The name as the source line beside it would spell it.
    pub fn short(&mut self, vm: &Vm, object: Ref) -> String {
        let name = self.name(vm, object);
        if name.path.is_empty() { name.full() } else { name.path }
    }

    pub fn field_of(&mut self, vm: &Vm, object: Ref, field: &str) -> String {
        self.name(vm, object).then(&format!(".{field}")).path
    }

    /// An object as the value of a variable, which cannot very well be named after that variable.
    pub fn value(&mut self, vm: &Vm, object: Ref, variable: &str) -> String {
        if !self.known.contains_key(&object)
            && literal(vm, object).or_else(|| thread_name(vm, object)).is_none()
            && path_to(vm, object).is_some_and(|name| name.path == variable)
        {
            self.give(object, by_class(vm, object));
        }
        self.short(vm, object)
    }

    fn name(&mut self, vm: &Vm, object: Ref) -> Name {
        if let Some(name) = literal(vm, object).map(Name::plain).or_else(|| self.known.get(&object).cloned()) {
            return name;
        }
        let name = thread_name(vm, object).map(Name::plain).or_else(|| path_to(vm, object));
        self.give(object, name.unwrap_or_else(|| by_class(vm, object)))
    }

    fn give(&mut self, object: Ref, wanted: Name) -> Name {
        let (stem, mut name) = (wanted.full(), wanted);
        while self.taken.contains_key(&name.full()) {
            let number = self.taken.entry(stem.clone()).and_modify(|number| *number += 1).or_default();
            name = Name::plain(format!("{stem}#{number}"));
        }
        self.taken.insert(name.full(), 1);
        self.known.insert(object, name.clone());
        name
    }
}

fn by_class(vm: &Vm, object: Ref) -> Name {
    let class = vm.state().heap.class(object);
    Name::plain(if class.name.contains("$$Lambda$") {
        "a lambda".to_owned()
    } else if class.origin == Origin::Jdk && class.name.ends_with("Sync") {
        class.name.rsplit('/').next().unwrap_or_default().split('$').take(1).collect()
    } else {
        class.simple_name()
    })
}

/// Objects that are best shown as the value that they are.
pub(super) fn literal(vm: &Vm, object: Ref) -> Option<String> {
    if object.is_null() {
        return Some("null".to_owned());
    }
    let class = vm.state().heap.class(object);
    if vm.state().heap.is_statics(object) {
        Some(class.simple_name())
    } else if class == vm.known.string {
        Some(quoted(&vm.rust_string(object)))
    } else if class.extends("java/lang/Enum") {
        let name = Ref::of(vm.peek(object, class.ancestry().find(|each| each.name == "java/lang/Enum")?, "name"));
        (!name.is_null()).then(|| vm.rust_string(name))
    } else {
        let boxed = Type::wrapped_by(class.name).map(|value| number(value, vm.peek(object, class, "value")));
        boxed.or_else(|| vm.mirrored(object).map(|class| format!("{}.class", class.simple_name())))
    }
}

fn thread_name(vm: &Vm, object: Ref) -> Option<String> {
    let name = vm
        .is_instance(object, vm.known.thread)
        .then(|| Ref::of(vm.peek(object, vm.known.thread, "name")))
        .filter(|name| !name.is_null())?;
    let unnamed = || format!("thread #{}", vm.peek(object, vm.known.thread, "tid"));
    Some(Some(vm.rust_string(name)).filter(|name| !name.is_empty()).unwrap_or_else(unnamed))
}

/// The shortest path to an object, from static fields and the oldest frames' variables first.
fn path_to(vm: &Vm, target: Ref) -> Option<Name> {
    let heap = &vm.state().heap;
    let mut tiers = [static_roots(vm), Vec::new(), Vec::new()];
    for id in by_age(vm) {
        let stack = vm.state().threads.stack(id);
        let own = stack.frames.iter().enumerate().filter(|(_, frame)| frame.place().class().is_own());
        for (nth, (depth, frame)) in own.enumerate() {
            let mut live = Vec::new();
            stack.live(depth).for_each(|reg, is_ref| live.extend(is_ref.then_some(reg)));
            for (name, descriptor, slot) in
                frame.code.method.def.locals_at(frame.place().origin().offset).unwrap_or_default()
            {
                let Some(object) = stack.slots.get(frame.base as usize + usize::from(slot)).map(|&word| Ref::of(word))
                else {
                    continue;
                };
                // A dead register may hold anything, so it is only compared, never followed.
                if Type::of(descriptor) == Type::Reference
                    && !object.is_null()
                    && (object == target || live.contains(&usize::from(slot)))
                {
                    // Main's variables name an object for the whole program; another method's, only for one thread.
                    let is_captured = frame.code.method.def.name.starts_with("lambda$");
                    let (tier, name) = match name {
                        "this" => (1, this_name(vm, object)),
                        _ if id.0 == 0 && nth == 0 => (0, Name::plain(name.to_owned())),
                        _ if is_captured => (2, Name::plain(name.to_owned())),
                        _ => (2, Name::plain(format!("{}'s {name}", thread_name(vm, vm.state().threads[id].object)?))),
                    };
                    tiers[tier].push((object, name));
                }
            }
        }
    }
    tiers.into_iter().find_map(|roots| {
        let mut queue: VecDeque<(Ref, Name, usize)> =
            roots.into_iter().map(|(object, name)| (object, name, 0)).collect();
        let mut seen = FxHashSet::default();
        while let Some((object, name, hops)) = queue.pop_front().filter(|_| seen.len() < MAX_OBJECTS_SEARCHED) {
            if object == target {
                return Some(name);
            } else if hops < MAX_HOPS && seen.insert(object) {
                for offset in heap.references(object).take(MAX_OBJECTS_SEARCHED) {
                    let child = heap.load_ref(object, offset);
                    queue.extend(
                        step_to(vm, object, offset)
                            .filter(|_| !child.is_null())
                            .map(|step| (child, name.then(&step), hops + 1)),
                    );
                }
            }
        }
        None
    })
}

fn this_name(vm: &Vm, object: Ref) -> Name {
    thread_name(vm, object).map_or_else(
        || Name { owner: Some(vm.state().heap.class(object).simple_name()), path: String::new() },
        Name::plain,
    )
}

/// How source code would go from an object to what one of its words refers to; none if it could not.
fn step_to(vm: &Vm, object: Ref, offset: u32) -> Option<String> {
    match vm.state().heap.class(object).field_at(offset, false) {
        None => Some(format!("[{}]", offset - HEADER_WORDS)),
        Some(field) if field.class.is_own() && !field.class.hidden && !field.def.has(flag::SYNTHETIC) => {
            Some(format!(".{}", field.def.name))
        }
        // A modelled lock, semaphore or latch is the synchroniser inside the object that the user knows.
        Some(field) if field.def.name == "sync" => Some(String::new()),
        Some(_) => None,
    }
}

fn static_roots(vm: &Vm) -> Vec<(Ref, Name)> {
    let heap = &vm.state().heap;
    let mut roots = Vec::new();
    for statics in vm.application_statics() {
        let class = heap.class(statics);
        for field in class.fields().iter().filter(|field| field.def.has(flag::STATIC) && field.value == Type::Reference)
        {
            roots.push((
                heap.load_ref(statics, field.offset),
                Name { owner: Some(class.simple_name()), path: field.def.name.to_owned() },
            ));
        }
    }
    roots.retain(|(object, _)| !object.is_null());
    roots
}
