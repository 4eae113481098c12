//! The command sets for objects, strings and arrays.

use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::program::Field;

use super::jdwp;
use super::session::{Session, width};
use super::wire::{Answer, Input, Output, Refusal};
use crate::state::{Ref, Status, ThreadId};
use crate::vm::Vm;

impl Session {
    pub(super) fn write_field(
        &mut self,
        vm: &mut Vm,
        object: Option<(Ref, bool)>,
        field: &'static Field,
        output: &mut Output,
    ) -> Answer {
        let (holder, is_sandboxed) = match (object, vm.existing_statics(field.class)) {
            (_, Some(statics)) if field.def.has(flag::STATIC) => (statics, false),
            // Making them now would move other objects, and so change their hash codes.
            _ if field.def.has(flag::STATIC) => {
                (self.sandbox(vm).vm.statics(field.class).map_err(|_| Refusal::InvalidClass)?, true)
            }
            (Some((object, is_sandboxed)), _) if self.world(vm, is_sandboxed).is_instance(object, field.class) => {
                (object, is_sandboxed)
            }
            _ => return Err(Refusal::InvalidField),
        };
        let word = self.world(vm, is_sandboxed).field_as_seen(holder, field);
        self.write_value(vm, (field.value, word), is_sandboxed, output);
        Ok(())
    }

    pub(super) fn object_reference(
        &mut self,
        vm: &mut Vm,
        command: u8,
        input: &mut Input,
        output: &mut Output,
    ) -> Answer {
        use jdwp::object_reference::*;
        let (REFERENCE_TYPE | GET_VALUES | MONITOR_INFO | DISABLE_COLLECTION | ENABLE_COLLECTION | IS_COLLECTED) =
            command
        else {
            return Err(Refusal::NotImplemented);
        };
        let found = self.object(vm, input.id()?);
        if command == IS_COLLECTED {
            output.byte(found.is_err());
            return Ok(());
        }
        let (object, is_sandboxed) = found?;
        match command {
            REFERENCE_TYPE => _ = output.class(self.world(vm, is_sandboxed).state().heap.class(object)),
            GET_VALUES => {
                let fields = input.list(|input| self.field(vm, input.id()?))?;
                output.int(fields.len() as i32);
                fields.into_iter().try_for_each(|field| self.write_field(vm, found.ok(), field, output))?;
            }
            MONITOR_INFO => {
                let (state, handles) = vm.state_and_handles();
                let owner =
                    (!is_sandboxed).then(|| state.heap.owner(object)).flatten().filter(|&it| it != ThreadId::GONE);
                let holds =
                    owner.and_then(|owner| state.threads.stack(owner).held.iter().find(|hold| hold.monitor == object));
                output
                    .id(owner.map_or(0, |owner| handles.of(state.threads[owner].object)))
                    .int(holds.map_or(0, |hold| hold.count as i32));
                let waiters = state
                    .threads
                    .live()
                    .filter(|(_, it)| !is_sandboxed && it.on == object && it.status == Status::Waiting);
                output.list(waiters, |output, (_, waiter)| _ = output.id(handles.of(waiter.object)));
            }
            // An object with an id is never collected.
            _ => {}
        }
        Ok(())
    }

    pub(super) fn string_reference(
        &mut self,
        vm: &mut Vm,
        command: u8,
        input: &mut Input,
        output: &mut Output,
    ) -> Answer {
        let jdwp::string_reference::VALUE = command else { return Err(Refusal::NotImplemented) };
        let (string, is_sandboxed) = self.object(vm, input.id()?)?;
        let world = self.world(vm, is_sandboxed);
        if !world.is_instance(string, vm.known.string) {
            return Err(Refusal::InvalidString);
        }
        // Its constructor may not have run yet.
        let is_made = world.state().heap.load(string, vm.known.string_value) != 0;
        output.text(&if is_made { world.rust_string(string) } else { String::new() });
        Ok(())
    }

    pub(super) fn array_reference(
        &mut self,
        vm: &mut Vm,
        command: u8,
        input: &mut Input,
        output: &mut Output,
    ) -> Answer {
        use jdwp::array_reference::*;
        let (LENGTH | GET_VALUES) = command else { return Err(Refusal::NotImplemented) };
        let (array, is_sandboxed) = self.object(vm, input.id()?)?;
        let heap = &self.world(vm, is_sandboxed).state().heap;
        let (component, length) = (heap.class(array).component().ok_or(Refusal::InvalidArray)?, heap.length(array));
        if command == LENGTH {
            output.int(length as i32);
            return Ok(());
        }
        let (first, count, element) = (input.int()? as u32, input.int()? as u32, component.value_type());
        let rest = length.checked_sub(first).ok_or(Refusal::InvalidIndex)?;
        let indices = (count <= rest).then(|| first..first + count).ok_or(Refusal::InvalidLength)?;
        let words: Vec<u64> =
            indices.map(|index| self.world(vm, is_sandboxed).element_as_seen(array, element, index)).collect();
        output.byte(component.descriptor().as_bytes()[0]).list(words, |output, word| match element {
            Type::Reference => self.write_value(vm, (element, word), is_sandboxed, output),
            _ => _ = output.number(word, width(element)),
        });
        Ok(())
    }
}
