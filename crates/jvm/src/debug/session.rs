//! What a debugger has been told and has asked for, and the ids by which it knows things.

use std::collections::BTreeMap;

use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::program::code::Place;
use bogorvm_frontend::program::{Class, Field, Method};
use rustc_hash::FxHashMap;

use super::events::Request;
use super::invoke::Sandbox;
use super::jdwp::*;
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
    match class.component() {
        Some(_) => type_tag::ARRAY,
        None if class.is_interface() => type_tag::INTERFACE,
        None => type_tag::CLASS,
    }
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
        let handler = match (*set, *number) {
            (class_type::COMMAND_SET, class_type::INVOKE_METHOD | class_type::NEW_INSTANCE)
            | (interface_type::COMMAND_SET, interface_type::INVOKE_METHOD)
            | (object_reference::COMMAND_SET, object_reference::INVOKE_METHOD) => {
                return self.invoke(vm, (*set, *number), input);
            }
            (array_type::COMMAND_SET, array_type::NEW_INSTANCE) => return self.new_array(vm, input),
            (array_reference::COMMAND_SET, array_reference::SET_VALUES) => return self.set_elements(vm, input),
            (virtual_machine::COMMAND_SET, _) => Session::virtual_machine,
            (reference_type::COMMAND_SET, _) => Session::reference_type,
            (class_type::COMMAND_SET, _) => Session::class_type,
            (method::COMMAND_SET, _) => Session::method_details,
            (object_reference::COMMAND_SET, _) => Session::object_reference,
            (string_reference::COMMAND_SET, _) => Session::string_reference,
            (thread_reference::COMMAND_SET, _) => Session::thread_reference,
            (thread_group_reference::COMMAND_SET, _) => Session::thread_group,
            (array_reference::COMMAND_SET, _) => Session::array_reference,
            (class_loader_reference::COMMAND_SET, _) => Session::class_loader,
            (event_request::COMMAND_SET, _) => Session::event_request,
            (stack_frame::COMMAND_SET, _) => Session::stack_frame,
            (class_object_reference::COMMAND_SET, _) => Session::class_object,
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
            ("java/lang/String", tag::STRING),
            ("java/lang/Thread", tag::THREAD),
            ("java/lang/ThreadGroup", tag::THREAD_GROUP),
            ("java/lang/ClassLoader", tag::CLASS_LOADER),
        ];
        let kind = match (!object.is_null()).then(|| world.state().heap.class(object)) {
            Some(class) if class.component().is_some() => tag::ARRAY,
            Some(_) if world.mirrored(object).is_some() => tag::CLASS_OBJECT,
            class => kinds
                .into_iter()
                .find(|(name, _)| class.is_some_and(|class| class.extends(name)))
                .map_or(tag::OBJECT, |kind| kind.1),
        };
        output.byte(kind).id(self.id_of(vm, object, is_sandboxed));
    }
}
