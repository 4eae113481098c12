//! What a debugger has been told and has asked for, and the ids by which it knows things.

use std::collections::BTreeMap;

use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::program::code::Place;
use bogorvm_frontend::program::{Class, Field, Method};
use rustc_hash::FxHashMap;

use super::events::Request;
use super::invoke::Sandbox;
use super::wire::{Answer, Command, Input, Output, Refusal};
use crate::state::{Frame, Ref, ThreadId};
use crate::vm::Vm;

#[derive(Default)]
pub struct Session {
    pub is_over: bool,
    pub requests: Vec<Request>,
    pub last_request: i32,
    /// The live threads that it knows of, each with how often it is suspended.
    pub threads: BTreeMap<u64, u32>,
    /// For each thread, the last operation of each frame.
    pub trails: FxHashMap<u64, Vec<Place>>,
    pub sandbox: Option<Sandbox>,
    pub last_sandbox_id: u64,
    classes: FxHashMap<u64, &'static Class>,
    /// By the key of the code: where each run of instructions from one line begins.
    lines: FxHashMap<u64, Vec<(u16, u16)>>,
}

pub fn class_id(class: &Class) -> u64 {
    u64::from(class.id) + 1
}

pub fn type_tag(class: &Class) -> u8 {
    if class.component().is_some() { 3 } else { 1 + u8::from(class.is_interface()) }
}

/// A field's or a method's, which is unique among all classes.
pub fn member_id(class: &Class, position: usize) -> u64 {
    class_id(class) << 32 | position as u64
}

/// Of a primitive value on the wire.
pub fn width(value: Type) -> usize {
    if value == Type::Void {
        0
    } else if value == Type::Reference {
        8
    } else {
        crate::state::width(value) as usize
    }
}

/// Those that a debugger sees, the innermost first, each with its depth.
pub fn frames(vm: &Vm, thread: ThreadId) -> Vec<(usize, Frame)> {
    let all = vm.state().threads.stack(thread).frames.iter().copied().enumerate().rev();
    all.filter(|(_, frame)| !frame.place().class().hidden).collect()
}

/// Each offset at which the line changes, with the new line.
pub fn line_table(method: &Method) -> Vec<(u16, u16)> {
    let instructions = method.def.code().ok().flatten().map(|code| code.instructions).unwrap_or_default();
    let mut table: Vec<(u16, u16)> =
        instructions.iter().filter(|it| it.line != 0).map(|it| (it.offset, it.line)).collect();
    table.dedup_by_key(|&mut (_, line)| line);
    table
}

impl Output {
    pub fn class(&mut self, class: &Class) -> &mut Output {
        self.byte(type_tag(class)).id(class_id(class))
    }

    pub fn location(&mut self, method: &Method, offset: u16) -> &mut Output {
        self.class(method.class).id(member_id(method.class, method.position())).id(offset)
    }

    pub fn place(&mut self, place: Place) -> &mut Output {
        self.location(place.code.method, place.origin().offset)
    }
}

impl Session {
    pub fn answer(&mut self, vm: &mut Vm, Command { set, number, data, .. }: &Command) -> Answer<Output> {
        let (input, mut output) = (&mut Input(data), Output::default());
        let handler = match (set, number) {
            (3, 3 | 4) | (5, 1) | (9, 6) => return self.invoke(vm, (*set, *number), input),
            (4, 1) => return self.new_array(vm, input),
            (13, 3) => return self.set_elements(vm, input),
            (1, _) => Session::virtual_machine,
            (2, _) => Session::reference_type,
            (3, _) => Session::class_type,
            (6, _) => Session::method_details,
            (9, _) => Session::object_reference,
            (10, _) => Session::string_reference,
            (11, _) => Session::thread_reference,
            (12, _) => Session::thread_group,
            (13, _) => Session::array_reference,
            (14, _) => Session::class_loader,
            (15, _) => Session::event_request,
            (16, _) => Session::stack_frame,
            (17, _) => Session::class_object,
            _ => return Err(Refusal::NotImplemented),
        };
        tracing::trace!(set, number, "debugger command");
        handler(self, vm, *number, input, &mut output).map(|()| output)
    }

    pub fn is_suspended(&self) -> bool {
        self.threads.values().any(|&count| count > 0)
    }

    pub fn class(&mut self, vm: &Vm, id: u64) -> Answer<&'static Class> {
        if !self.classes.contains_key(&id) {
            self.classes.extend(vm.linker.loaded_classes().into_iter().map(|class| (class_id(class), class)));
        }
        self.classes.get(&id).copied().ok_or(Refusal::InvalidClass)
    }

    pub fn method(&mut self, vm: &Vm, id: u64) -> Answer<&'static Method> {
        self.class(vm, id >> 32)
            .ok()
            .and_then(|class| class.methods().get(id as u32 as usize))
            .ok_or(Refusal::InvalidMethod)
    }

    pub fn field(&mut self, vm: &Vm, id: u64) -> Answer<&'static Field> {
        self.class(vm, id >> 32)
            .ok()
            .and_then(|class| class.fields().get(id as u32 as usize))
            .ok_or(Refusal::InvalidField)
    }

    /// Where the instructions of the operation's line begin.
    pub fn line_start(&mut self, place: Place) -> u16 {
        let table = self.lines.entry(place.code.key).or_insert_with(|| line_table(place.code.method));
        table[..table.partition_point(|&(start, _)| start <= place.origin().offset)]
            .last()
            .map_or(0, |&(start, _)| start)
    }

    /// The object, and whether only the sandbox has it.
    pub fn object(&self, vm: &Vm, id: u64) -> Answer<(Ref, bool)> {
        let real = u32::try_from(id).ok().and_then(|handle| vm.handles.object(handle)).map(|object| (object, false));
        real.or_else(|| Some((self.sandbox.as_ref()?.object(id)?, true))).ok_or(Refusal::InvalidObject)
    }

    pub fn world<'a>(&'a self, vm: &'a Vm, is_sandboxed: bool) -> &'a Vm {
        self.sandbox.as_ref().filter(|_| is_sandboxed).map_or(vm, |sandbox| &sandbox.vm)
    }

    pub fn id_of(&mut self, vm: &mut Vm, object: Ref, is_sandboxed: bool) -> u64 {
        match self.sandbox.as_mut().filter(|sandbox| is_sandboxed && sandbox.has_made(object)) {
            Some(sandbox) => sandbox.id_of(object, &mut self.last_sandbox_id),
            None => vm.handles.of(object).into(),
        }
    }

    /// With its tag.
    pub fn write_value(&mut self, vm: &mut Vm, (value, word): (Type, u64), is_sandboxed: bool, output: &mut Output) {
        if value != Type::Reference {
            output.byte(value.descriptor().as_bytes()[0]).number(word, width(value));
            return;
        }
        let (object, world) = (Ref::of(word), self.world(vm, is_sandboxed));
        let kinds = [
            ("java/lang/String", b's'),
            ("java/lang/Thread", b't'),
            ("java/lang/ThreadGroup", b'g'),
            ("java/lang/ClassLoader", b'l'),
        ];
        let tag = match (!object.is_null()).then(|| world.state().heap.class(object)) {
            Some(class) if class.component().is_some() => b'[',
            Some(_) if world.mirrored(object).is_some() => b'c',
            class => kinds
                .into_iter()
                .find(|(name, _)| class.is_some_and(|class| class.extends(name)))
                .map_or(b'L', |kind| kind.1),
        };
        output.byte(tag).id(self.id_of(vm, object, is_sandboxed));
    }
}
