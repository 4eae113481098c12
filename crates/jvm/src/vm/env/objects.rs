//! What a native may do at any time, because no other thread can notice it and doing it twice is harmless.

use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::program::code::Place;
use bogorvm_frontend::program::{Class, HEADER_WORDS, LinkError, Linker, Method, Origin};

use super::Objects;
use crate::facts::Feature;
use crate::state::{HoldKind, Ref, Resume, Status, width};
use crate::vm::calls::only_forwards;
use crate::vm::{Arguments, Assumption, Effect, Finding, Known, Location, Outcome, Settings, Trap};

/// Fields that are not final, but are set before any other thread reads them and never change.
const SET_ONCE: [&str; 5] = ["address", "clazz", "container", "isReadOnly", "slot"];

/// The check and the running thread.
impl Objects<'_> {
    pub fn linker(&self) -> &'static Linker {
        self.vm.linker
    }

    pub fn known(&self) -> &Known {
        &self.vm.known
    }

    pub fn settings(&self) -> &Settings {
        &self.vm.settings
    }

    /// Whether the JDK has started, and the application's code runs.
    pub fn has_booted(&self) -> bool {
        self.vm.has_booted
    }

    /// Whether the pass knows that the program uses a feature.
    pub fn expects(&self, feature: Feature) -> bool {
        self.vm.facts.has(feature)
    }

    /// Lists an assumption in the verdict.
    pub fn assume(&mut self, assumption: Assumption) {
        self.vm.findings.assumptions.insert(assumption);
    }

    pub fn report(&mut self, finding: Finding) {
        self.vm.findings.add(finding);
    }

    pub fn thread(&self) -> Ref {
        self.vm.thread().object
    }

    pub fn is_main_thread(&self) -> bool {
        self.vm.thread().number == 0
    }

    /// The method that has called the native.
    pub fn caller(&self) -> &'static Method {
        self.vm.stack.top().code.method
    }

    /// The classes of all the running thread's frames, from the top.
    pub fn callers(&self) -> impl Iterator<Item = &'static Class> {
        self.vm.stack.frames.iter().rev().map(|frame| frame.code.method.class)
    }

    /// As [`Objects::callers`], without the frames that only pass a call on.
    pub fn askers(&self) -> impl Iterator<Item = &'static Class> {
        self.callers().filter(|class| !only_forwards(class))
    }

    /// Whether the application or one of its libraries has made the call, directly or by reflection.
    pub fn is_called_by_application(&self) -> bool {
        self.askers().next().is_some_and(Class::is_own)
    }

    /// The same, where test libraries count too.
    pub fn is_called_from_class_path(&self) -> bool {
        self.askers().next().is_some_and(|class| class.origin == Origin::Application)
    }

    pub fn is_pinned(&self) -> bool {
        self.vm.is_virtual(self.thread()) && self.vm.cannot_unmount(&self.vm.stack)
    }

    pub fn review_hidden_acquisition(&mut self) {
        self.vm.review_hidden_wait(Status::Acquiring);
    }

    pub fn is_daemon(&self) -> bool {
        self.vm.thread().daemon
    }

    /// Whether the running thread is the exclusive owner of a real lock. No other thread can change that answer.
    pub fn owns(&self, sync: Ref, class: &'static Class) -> bool {
        self.vm.peek(sync, class, "exclusiveOwnerThread") == self.thread().word()
    }

    /// Shows a choice in the trace.
    pub fn show_choice(&mut self, object: Ref, number: Option<(Type, u64)>) {
        self.vm.record(object, Effect::Chooses(number));
    }

    pub fn is_searching(&self) -> bool {
        self.vm.is_searching()
    }

    pub fn reduces(&self) -> bool {
        self.vm.reduces()
    }

    pub fn visible_places(&self) -> impl Iterator<Item = Place> {
        self.vm.visible_places()
    }

    pub fn holds(&self, monitor: Ref) -> bool {
        self.vm.holds(monitor)
    }

    pub fn shows_failing_wait(&self, monitor: Ref, millis: i64) -> bool {
        self.vm.shows_failing_wait(monitor, millis)
    }

    pub fn shows_passing_park(&self, is_until_zero: bool) -> bool {
        self.vm.shows_passing_park(is_until_zero)
    }

    pub fn hold_count(&self, sync: Ref, kind: HoldKind) -> u32 {
        self.vm.hold_count(sync, kind)
    }

    pub fn joins_by_monitor(&self, thread: Ref) -> bool {
        self.vm.joins_by_monitor(thread)
    }

    pub fn observe(&mut self, feature: Feature) -> Outcome {
        self.vm.observe(feature)
    }

    /// What the running thread does goes by which `Thread` it is.
    pub fn tell_apart(&mut self) {
        self.vm.tell_apart_outside_pool(self.vm.thread().object);
    }

    pub fn observe_parking(&mut self) -> Outcome {
        self.vm.observe_parking()
    }

    pub fn use_lock_model(&mut self) -> Outcome {
        self.vm.use_lock_model()
    }
}

/// What never changes, once it has been asked for.
impl Objects<'_> {
    pub fn class_of(&self, object: Ref) -> &'static Class {
        self.vm.state.heap.class(object)
    }

    pub fn length(&self, array: Ref) -> u32 {
        self.vm.state.heap.length(array)
    }

    /// The value of a final field, or of one that is as good as final.
    pub fn constant(&self, object: Ref, class: &'static Class, name: &str) -> u64 {
        let field =
            class.field(name).unwrap_or_else(|| panic!("{} has a field {name} in every supported JDK", class.name));
        assert!(
            field.def.has(flag::FINAL) || SET_ONCE.contains(&name),
            "{name} can change, so reading it is an action"
        );
        self.vm.read_own_field(object, field)
    }

    /// The first fields of an object of one of the checker's own classes, which sets them before the object is shared.
    pub fn stub_fields<const N: usize>(&self, object: Ref) -> [u64; N] {
        let class = self.class_of(object);
        assert!(class.name.starts_with("bogorvm/runtime/"), "{} is not the checker's", class.name);
        std::array::from_fn(|index| self.vm.read_own_field(object, &class.fields()[index]))
    }

    /// One element of an array that no other thread can write.
    pub fn element(&self, array: Ref, index: u32) -> u64 {
        self.vm.state.heap.load_element(array, self.element_type(array), index)
    }

    /// The content of a `byte[]` that no other thread can write.
    pub fn bytes(&self, array: Ref) -> &[u8] {
        self.vm.state.heap.bytes(array)
    }

    /// None unless a value of this type lies there among the array's elements.
    pub fn in_array(&self, array: Ref, offset: u64, value: Type) -> Option<Location> {
        Location::in_array(&self.vm.state.heap, array, offset, width(value).into(), value)
    }

    /// None unless these bytes lie among the elements of an array of numbers.
    pub fn byte_range(&self, array: Ref, offset: u64, length: u64) -> Option<Location> {
        Location::in_array(&self.vm.state.heap, array, offset, length, Type::Byte)
    }

    /// Those of an array that no other thread can write.
    pub fn elements(&self, array: Ref) -> Vec<u64> {
        self.vm.elements(array)
    }

    pub fn element_type(&self, array: Ref) -> Type {
        self.vm.element_type(array)
    }

    pub fn is_instance(&self, object: Ref, class: &Class) -> bool {
        self.vm.is_instance(object, class)
    }

    pub fn mirrored(&self, mirror: Ref) -> Option<&'static Class> {
        self.vm.mirrored(mirror)
    }

    pub fn rust_string(&self, string: Ref) -> String {
        self.vm.rust_string(string)
    }

    pub fn string_units(&self, string: Ref) -> impl Iterator<Item = u16> {
        self.vm.string_units(string)
    }

    pub fn recorded_stack(&self, holder: Ref) -> Vec<Place> {
        self.vm.recorded_stack(holder)
    }

    pub fn identity_hash(&mut self, object: Ref) -> u32 {
        self.vm.identity_hash(object)
    }
}

/// Classes, and objects that are new or permanent.
impl Objects<'_> {
    /// As [`Env::new_object`](super::Env::new_object), where the class needs no initialising.
    pub fn new_object_of_ready_class(&mut self, class: &'static Class, fields: &[(&str, u64)]) -> Ref {
        let object = self.vm.allocate(class, 0);
        self.vm.fill(object, fields);
        object
    }

    /// The only object of a class that has this name. `fields` is asked on first use, and gives permanent objects.
    pub fn named_object(
        &mut self,
        class: &'static Class,
        name: &str,
        fields: impl FnOnce(&mut Objects) -> Outcome<Vec<(&'static str, u64)>>,
    ) -> Outcome<Ref> {
        self.vm.named_instance(class, 0, name, |vm, object| {
            fields(&mut Objects { vm }).map(|fields| vm.fill(object, &fields))
        })
    }

    /// The only `Class[]` that has this name.
    pub fn named_mirrors(&mut self, name: &str, classes: &[&'static Class]) -> Outcome<Ref> {
        let array = self.class("[Ljava/lang/Class;")?;
        self.vm.named_instance(array, classes.len() as u32, name, |vm, list| {
            let mut places = (HEADER_WORDS..).zip(classes);
            places.try_for_each(|(at, class)| vm.mirror(class).map(|it| vm.state.heap.initialise(list, at, it.word())))
        })
    }

    pub fn class(&mut self, name: &str) -> Outcome<&'static Class> {
        self.vm.class(name)
    }

    pub fn mirror(&mut self, class: &'static Class) -> Outcome<Ref> {
        self.vm.mirror(class)
    }

    pub fn statics(&mut self, class: &'static Class) -> Outcome<Ref> {
        self.vm.statics(class)
    }

    pub fn singleton(&mut self, class: &'static Class) -> Outcome<Ref> {
        self.vm.singleton(class)
    }

    pub fn intern(&mut self, units: Vec<u16>) -> Outcome<Ref> {
        self.vm.intern(units)
    }

    pub fn intern_str(&mut self, text: &str) -> Outcome<Ref> {
        self.vm.intern_str(text)
    }

    pub fn new_string(&mut self, text: &str) -> Ref {
        self.vm.new_string(text)
    }

    pub fn new_bytes(&mut self, bytes: &[u8]) -> Ref {
        self.vm.new_bytes(bytes)
    }

    pub fn new_array(&mut self, class: &'static Class, length: i32) -> Outcome<Ref> {
        self.vm.new_array(class, length)
    }

    pub fn new_nested_arrays(&mut self, class: &'static Class, lengths: &[i32]) -> Outcome<Ref> {
        self.vm.new_nested_arrays(class, lengths)
    }

    pub fn array_from(&mut self, class: &str, elements: &[u64]) -> Outcome<Ref> {
        self.vm.array_from(class, elements)
    }
}

/// Ways to finish: by throwing, by calling Java for the result, or by ending the check.
impl Objects<'_> {
    /// `arguments` are the callee's first locals.
    pub fn call(&mut self, method: &'static Method, arguments: &[u64]) -> Trap {
        self.vm.call(method, Resume::After, arguments)
    }

    pub fn call_stub(&mut self, class: &str, name: &str, arguments: &[u64]) -> Trap {
        self.vm.call_stub(class, name, Resume::After, arguments)
    }

    pub fn call_original(&mut self, arguments: &Arguments) -> Outcome<u64> {
        self.vm.call_original(arguments)
    }

    pub fn call_model_stub(&mut self, arguments: &Arguments) -> Outcome<u64> {
        self.vm.call_model_stub(arguments)
    }

    pub fn non_null(&mut self, word: u64) -> Outcome<Ref> {
        self.vm.non_null(word)
    }

    pub fn cast(&mut self, object: Ref, class: &Class) -> Outcome {
        self.vm.cast(object, class)
    }

    pub fn checked_index(&mut self, array: Ref, index: i32) -> Outcome<u32> {
        self.vm.checked_index(array, index)
    }

    pub fn check_storable(&mut self, array: Ref, value: Ref) -> Outcome {
        self.vm.check_storable(array, value)
    }

    pub fn throw(&mut self, exception: Ref) -> Trap {
        self.vm.throw(exception)
    }

    pub fn throw_new(&mut self, exception: &'static str, message: &str) -> Trap {
        self.vm.throw_new(exception, message)
    }

    pub fn raise(&mut self, exception: &'static str, message: Option<&str>) -> Trap {
        self.vm.raise(exception, message)
    }

    pub fn link_failure(&mut self, error: LinkError) -> Trap {
        self.vm.link_failure(error)
    }

    pub fn unsupported(&self, what: impl Into<String>) -> Trap {
        self.vm.unsupported(what)
    }
}
