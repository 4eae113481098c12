//! Objects that the VM makes: arrays, strings, mirrors and the other permanent objects.

use bogorvm_engine::limit::Limit;
use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::classfile::{Constant, flag};
use bogorvm_frontend::program::code::TextSite;
use bogorvm_frontend::program::{Class, Loader, Shape};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::{Halt, Outcome, Trap, Vm};
use crate::state::{Heap, Ref};

/// Added to a class's key to name the permanent objects that stand for it. Slots add their offset, so these are far apart.
const STATICS: u64 = 1 << 40;
const MIRROR: u64 = 2 << 40;
const SINGLETON: u64 = 3 << 40;
const CHARACTERS: u64 = 4 << 40;

/// `String.coder` for text that does not fit in Latin-1.
const UTF16: u64 = 1;

#[derive(Clone, Default)]
pub(super) struct Permanents {
    /// By class id.
    pub statics: Vec<Ref>,
    mirrors: Vec<Ref>,
    /// By site id.
    pub texts: Vec<Ref>,
    mirrored: FxHashMap<Ref, &'static Class>,
    singletons: FxHashMap<u32, Ref>,
    named: FxHashMap<u64, Ref>,
    pub interned: FxHashMap<Vec<u16>, Ref>,
    /// The interned strings that nothing but the application's calls of `String.intern` has asked for.
    pub only_interned: FxHashSet<Ref>,
    /// How many strings those calls have put in the pool outside a search.
    pub walks: u32,
    pub reference_kinds: Option<super::references::Kinds>,
    /// An ordinary object that the VM holds on to while it runs Java code.
    pub pinned: Ref,
}

fn known(table: &[Ref], id: u32) -> Option<Ref> {
    table.get(id as usize).copied().filter(|object| !object.is_null())
}

fn remember(table: &mut Vec<Ref>, id: u32, object: Ref) -> Ref {
    table.resize(table.len().max(id as usize + 1), Ref::NULL);
    table[id as usize] = object;
    object
}

/// A string's `value` and `coder`.
fn compact(units: &[u16]) -> (Vec<u8>, u64) {
    match units.iter().map(|&unit| u8::try_from(unit)).collect() {
        Ok(latin1) => (latin1, 0),
        Err(_) => (units.iter().flat_map(|unit| unit.to_le_bytes()).collect(), UTF16),
    }
}

impl Vm {
    /// A new object with every word zero.
    pub fn allocate(&mut self, class: &'static Class, length: u32) -> Ref {
        self.state.heap.allocate(class, length)
    }

    pub fn new_array(&mut self, class: &'static Class, length: i32) -> Outcome<Ref> {
        let length = u32::try_from(length)
            .map_err(|_| self.throw_new("java/lang/NegativeArraySizeException", &length.to_string()))?;
        self.check_room(Heap::words_for(class, length))?;
        Ok(self.state.heap.allocate(class, length))
    }

    pub fn new_nested_arrays(&mut self, class: &'static Class, lengths: &[i32]) -> Outcome<Ref> {
        // A negative length counts even where an outer one is zero.
        let array = self.new_array(class, lengths.iter().copied().find(|&length| length < 0).unwrap_or(lengths[0]))?;
        if let (Some(component), inner @ [_, ..]) = (class.component(), &lengths[1..]) {
            for index in 0..lengths[0] as u32 {
                let row = self.new_nested_arrays(component, inner)?;
                self.state.heap.initialise_element(array, Type::Reference, index, row.word());
            }
        }
        Ok(array)
    }

    /// A new array of the named array class, with these elements.
    pub fn array_from(&mut self, class: &str, elements: &[u64]) -> Outcome<Ref> {
        let class = self.class(class)?;
        let array = self.new_array(class, elements.len() as i32)?;
        let element = self.element_type(array);
        (0..).zip(elements).for_each(|(index, &word)| self.state.heap.initialise_element(array, element, index, word));
        Ok(array)
    }

    /// The elements of an array that no other thread can write.
    pub fn elements(&self, array: Ref) -> Vec<u64> {
        let element = self.element_type(array);
        (0..self.state.heap.length(array)).map(|index| self.state.heap.load_element(array, element, index)).collect()
    }

    pub fn new_bytes(&mut self, bytes: &[u8]) -> Ref {
        let array = self.state.heap.allocate(self.known.bytes, bytes.len() as u32);
        self.state.heap.initialise_bytes(array, bytes);
        array
    }

    pub fn new_string(&mut self, text: &str) -> Ref {
        let (bytes, coder) = compact(&text.encode_utf16().collect::<Vec<_>>());
        let (value, string) = (self.new_bytes(&bytes), self.state.heap.allocate(self.known.string, 0));
        self.fill_string(string, value, coder)
    }

    fn fill_string(&mut self, string: Ref, value: Ref, coder: u64) -> Ref {
        self.state.heap.initialise(string, self.known.string_value, value.word());
        self.state.heap.initialise(string, self.known.string_coder, coder);
        string
    }

    pub fn string_units(&self, string: Ref) -> impl Iterator<Item = u16> {
        let heap = &self.state.heap;
        let size = if heap.load(string, self.known.string_coder) == UTF16 { 2 } else { 1 };
        let bytes = heap.bytes(heap.load_ref(string, self.known.string_value));
        bytes.chunks_exact(size).map(|unit| u16::from_le_bytes([unit[0], unit.get(1).copied().unwrap_or(0)]))
    }

    pub fn rust_string(&self, string: Ref) -> String {
        char::decode_utf16(self.string_units(string)).map(|each| each.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    }

    /// Reads a field behind the search's back. The field must be constant, or the read must be only for a report.
    pub fn peek(&self, object: Ref, class: &'static Class, field: &str) -> u64 {
        let field =
            class.field(field).unwrap_or_else(|| panic!("{} has a field {field} in every supported JDK", class.name));
        self.state.heap.load(object, field.offset)
    }

    /// Sets the fields, of those named, that a new object has in this JDK.
    pub fn fill(&mut self, object: Ref, fields: &[(&str, u64)]) {
        for &(name, value) in fields {
            if let Some(field) = self.state.heap.class(object).field(name) {
                self.state.heap.initialise(object, field.offset, value);
            }
        }
    }

    fn permanent(&mut self, class: &'static Class, length: u32, name: u64) -> Outcome<Ref> {
        self.state.heap.allocate_permanent(class, length, name).ok_or_else(|| Trap::halt(Halt::Limit(Limit::Constants)))
    }

    pub fn intern(&mut self, units: Vec<u16>) -> Outcome<Ref> {
        if let Some(&string) = self.permanents.interned.get(&units) {
            self.permanents.only_interned.remove(&string);
            return Ok(string);
        }
        let name = xxh3_64(bytemuck::cast_slice(&units));
        let (bytes, coder) = compact(&units);
        let value = self.permanent(self.known.bytes, bytes.len() as u32, name.wrapping_add(CHARACTERS))?;
        self.state.heap.initialise_bytes(value, &bytes);
        let string = self.permanent(self.known.string, 0, name)?;
        self.permanents.interned.insert(units, string);
        Ok(self.fill_string(string, value, coder))
    }

    pub fn intern_str(&mut self, text: &str) -> Outcome<Ref> {
        self.intern(text.encode_utf16().collect())
    }

    pub(super) fn text(&mut self, site: &TextSite) -> Outcome<Ref> {
        self.intern(site.text.units()).map(|string| remember(&mut self.permanents.texts, site.id, string))
    }

    /// The only instance of a class. No constructor has run on it.
    pub fn singleton(&mut self, class: &'static Class) -> Outcome<Ref> {
        if let Some(&object) = self.permanents.singletons.get(&class.id) {
            return Ok(object);
        }
        let object = self.permanent(class, 0, class.key.wrapping_add(SINGLETON))?;
        self.permanents.singletons.insert(class.id, object);
        Ok(object)
    }

    /// The only object of a class that has this name. `fill` sets it up on first use, from other permanent objects.
    pub fn named_instance(
        &mut self,
        class: &'static Class,
        length: u32,
        name: &str,
        fill: impl FnOnce(&mut Vm, Ref) -> Outcome,
    ) -> Outcome<Ref> {
        let name = xxh3_64(name.as_bytes()) ^ class.key;
        if let Some(&object) = self.permanents.named.get(&name) {
            return Ok(object);
        }
        let object = self.permanent(class, length, name)?;
        fill(self, object)?;
        self.permanents.named.insert(name, object);
        Ok(object)
    }

    /// A permanent object of one of the checker's own classes, if any run of this VM has asked for it.
    pub(super) fn existing_cell(&self, class: &str, name: &str) -> Option<Ref> {
        self.permanents.named.get(&(xxh3_64(name.as_bytes()) ^ xxh3_64(class.as_bytes()))).copied()
    }

    /// The class's `java.lang.Class`.
    pub fn mirror(&mut self, class: &'static Class) -> Outcome<Ref> {
        if let Some(mirror) = known(&self.permanents.mirrors, class.id) {
            return Ok(mirror);
        }
        let component = class.component().map(|component| self.mirror(component)).transpose()?;
        // The JDK's code asks `loader_of` instead, and only a debugger reads the field.
        let loader = if class.loader == Loader::APPLICATION { self.loader_of(class)? } else { Ref::NULL };
        let mirror = self.permanent(self.known.class, 0, class.key.wrapping_add(MIRROR))?;
        let fields = [
            ("componentType", component.unwrap_or_default().word()),
            ("classLoader", loader.word()),
            ("modifiers", u64::from(class.modifiers())),
            ("primitive", u64::from(matches!(class.shape, Shape::Primitive(_)))),
        ];
        self.fill(mirror, &fields);
        self.permanents.mirrored.insert(mirror, class);
        Ok(remember(&mut self.permanents.mirrors, class.id, mirror))
    }

    pub fn existing_mirror(&self, class: &Class) -> Option<Ref> {
        known(&self.permanents.mirrors, class.id)
    }

    pub fn existing_statics(&self, class: &Class) -> Option<Ref> {
        known(&self.permanents.statics, class.id)
    }

    /// The class that an object stands for, if it is a mirror.
    pub fn mirrored(&self, mirror: Ref) -> Option<&'static Class> {
        self.permanents.mirrored.get(&mirror).copied()
    }

    /// The block of a class's static fields, whether or not it is initialised.
    pub fn statics(&mut self, class: &'static Class) -> Outcome<Ref> {
        if let Some(statics) = known(&self.permanents.statics, class.id) {
            return Ok(statics);
        }
        let statics = self.state.heap.allocate_statics(class, class.key.wrapping_add(STATICS));
        let statics = statics.ok_or_else(|| Trap::halt(Halt::Limit(Limit::Constants)))?;
        for field in class.fields().iter().filter(|field| field.def.has(flag::STATIC)) {
            let value = match field.def.constant_value() {
                Ok(Some(Constant::Int(value))) => u64::from(value as u32),
                Ok(Some(Constant::Long(value))) => value as u64,
                Ok(Some(Constant::Float(value))) => u64::from(value.to_bits()),
                Ok(Some(Constant::Double(value))) => value.to_bits(),
                Ok(Some(Constant::Text(text))) => self.intern(text.units())?.word(),
                _ => continue,
            };
            self.state.heap.initialise(statics, field.offset, value);
        }
        Ok(remember(&mut self.permanents.statics, class.id, statics))
    }

    /// The statics of the application's classes that have been used.
    pub fn application_statics(&self) -> impl Iterator<Item = Ref> {
        let used = self.permanents.statics.iter().copied().filter(|statics| !statics.is_null());
        used.filter(|&statics| self.state.heap.class(statics).is_own())
    }
}
