//! The VirtualMachine command set.

use bogorvm_frontend::program::{Class, Shape};

use super::session::Session;
use super::wire::{Answer, Input, Output, Refusal};
use crate::vm::Vm;

/// Verified, prepared and initialised: breakpoints can be set in any class, and its statics read.
pub const CLASS_STATUS: i32 = 7;
/// Their places in CapabilitiesNew: the synthetic attribute, owned and contended monitors, monitor info, instance
/// filters, source debug extensions, VM death requests, default strata, and monitors by frame.
const CAPABILITIES: [usize; 9] = [3, 4, 5, 6, 11, 12, 13, 14, 17];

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
        match command {
            // JDWP 1.8 has neither modules nor virtual threads, and to this VM all threads are alike.
            1 => {
                _ = output
                    .text("bogorvm, replaying a failing schedule")
                    .int(1)
                    .int(8)
                    .text(&vm.linker.jdk.version().to_string())
                    .text("bogorvm")
            }
            2 => {
                let signature = input.text()?;
                let named = vm
                    .linker
                    .loaded_classes()
                    .into_iter()
                    .filter(|it| !matches!(it.shape, Shape::Primitive(_)) && it.descriptor() == signature);
                output.list(named, |output, class| _ = output.class(class).int(CLASS_STATUS));
            }
            3 | 20 => {
                output.list(visible_classes(vm), |output, class| {
                    output.class(class).text(&class.descriptor());
                    if command == 20 {
                        output.text(super::types::generic_signature(&class.def.attributes));
                    }
                    output.int(CLASS_STATUS);
                });
            }
            4 => _ = output.list(self.threads.keys(), |output, &thread| _ = output.id(thread)),
            5 => {
                let roots = self.groups(vm).into_iter().filter(|(_, parent)| parent.is_null()).map(|(group, _)| group);
                output.list(roots, |output, group| _ = output.id(vm.handles.of(group)));
            }
            // Dispose and Exit.
            6 | 10 => self.is_over = true,
            7 => (0..5).for_each(|_| _ = output.int(8)),
            8 => self.threads.values_mut().for_each(|count| *count = count.saturating_add(1)),
            9 => self.threads.values_mut().for_each(|count| *count = count.saturating_sub(1)),
            11 => {
                let string = self.sandbox(vm).vm.new_string(&input.text()?);
                output.id(self.id_of(vm, string, true));
            }
            12 | 17 => {
                (0..if command == 12 { 7 } else { 32 }).for_each(|place| _ = output.byte(CAPABILITIES.contains(&place)))
            }
            13 => _ = output.text(".").int(0).int(0),
            // DisposeObjects, HoldEvents, ReleaseEvents and SetDefaultStratum only spare a back end work.
            14..=16 | 19 => {}
            _ => return Err(Refusal::NotImplemented),
        }
        Ok(())
    }
}
