//! The VirtualMachine command set.

use bogorvm_frontend::program::{Class, Shape};

use super::jdwp::{self, capability, class_status};
use super::session::Session;
use super::wire::{Answer, Input, Output, Refusal};
use crate::vm::Vm;

/// Breakpoints can be set in any class, and its statics read.
pub const CLASS_STATUS: i32 = class_status::VERIFIED | class_status::PREPARED | class_status::INITIALIZED;
const ABILITIES: [usize; 9] = [
    capability::CAN_GET_SYNTHETIC_ATTRIBUTE,
    capability::CAN_GET_OWNED_MONITOR_INFO,
    capability::CAN_GET_CURRENT_CONTENDED_MONITOR,
    capability::CAN_GET_MONITOR_INFO,
    capability::CAN_USE_INSTANCE_FILTERS,
    capability::CAN_GET_SOURCE_DEBUG_EXTENSION,
    capability::CAN_REQUEST_VM_DEATH_EVENT,
    capability::CAN_SET_DEFAULT_STRATUM,
    capability::CAN_GET_MONITOR_FRAME_INFO,
];

/// The checker's own classes have no source to show.
pub fn visible_classes(vm: &Vm) -> Vec<&'static Class> {
    let mut classes = vm.linker.loaded_classes();
    classes.retain(|class| !class.hidden && !matches!(class.shape, Shape::Primitive(_)));
    classes.sort_by_key(|class| class.name);
    classes
}

impl Session {
    pub(super) fn virtual_machine(
        &mut self,
        vm: &mut Vm,
        command: u8,
        input: &mut Input,
        output: &mut Output,
    ) -> Answer {
        use jdwp::virtual_machine::*;
        match command {
            // JDWP 1.8 has neither modules nor virtual threads, and to this VM all threads are alike.
            VERSION => {
                _ = output
                    .text("bogorvm, replaying a failing schedule")
                    .int(1)
                    .int(8)
                    .text(&vm.linker.jdk.version().to_string())
                    .text("bogorvm")
            }
            CLASSES_BY_SIGNATURE => {
                let signature = input.text()?;
                let named = vm
                    .linker
                    .loaded_classes()
                    .into_iter()
                    .filter(|it| !matches!(it.shape, Shape::Primitive(_)) && it.descriptor() == signature);
                output.list(named, |output, class| _ = output.class(class).int(CLASS_STATUS));
            }
            ALL_CLASSES | ALL_CLASSES_WITH_GENERIC => {
                output.list(visible_classes(vm), |output, class| {
                    output.class(class).text(&class.descriptor());
                    if command == ALL_CLASSES_WITH_GENERIC {
                        output.text(super::types::generic_signature(&class.def.attributes));
                    }
                    output.int(CLASS_STATUS);
                });
            }
            ALL_THREADS => _ = output.list(self.threads.keys(), |output, &thread| _ = output.id(thread)),
            TOP_LEVEL_THREAD_GROUPS => {
                let roots = self.groups(vm).into_iter().filter(|(_, parent)| parent.is_null()).map(|(group, _)| group);
                output.list(roots, |output, group| _ = output.id(vm.handles.of(group)));
            }
            DISPOSE | EXIT => self.is_over = true,
            ID_SIZES => (0..5).for_each(|_| _ = output.int(8)),
            SUSPEND => self.threads.values_mut().for_each(|count| *count = count.saturating_add(1)),
            RESUME => self.threads.values_mut().for_each(|count| *count = count.saturating_sub(1)),
            CREATE_STRING => {
                let string = self.sandbox(vm).vm.new_string(&input.text()?);
                output.id(self.id_of(vm, string, true));
            }
            CAPABILITIES | CAPABILITIES_NEW => {
                let places = if command == CAPABILITIES { 7 } else { 32 };
                (0..places).for_each(|place| _ = output.byte(ABILITIES.contains(&place)));
            }
            CLASS_PATHS => _ = output.text(".").int(0).int(0),
            // These only spare a back end work.
            DISPOSE_OBJECTS | HOLD_EVENTS | RELEASE_EVENTS | SET_DEFAULT_STRATUM => {}
            _ => return Err(Refusal::NotImplemented),
        }
        Ok(())
    }
}
