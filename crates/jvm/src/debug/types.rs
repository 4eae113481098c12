//! The command sets for classes and methods.

use bogorvm_frontend::classfile::descriptor::{self, Type};
use bogorvm_frontend::classfile::{Attributes, MemberDef, flag};
use bogorvm_frontend::program::Class;

use super::jdwp;
use super::machine::{CLASS_STATUS, visible_classes};
use super::session::{Session, class_id, line_table, member_id};
use super::wire::{Answer, Input, Output, Refusal};
use crate::vm::Vm;

/// How JDWP marks a synthetic member.
const SYNTHETIC: u32 = 0xF000_0000;

/// Empty if there is none.
pub fn generic_signature(attributes: &Attributes) -> &'static str {
    attributes.text("Signature").ok().flatten().unwrap_or_default()
}

fn write_members(class: &Class, members: &[MemberDef], with_generics: bool, output: &mut Output) {
    output.list(members.iter().enumerate().filter(|(_, def)| !def.has(flag::INJECTED)), |output, (position, def)| {
        output.id(member_id(class, position)).text(def.name).text(def.descriptor);
        if with_generics {
            output.text(generic_signature(&def.attributes));
        }
        output.int((u32::from(def.flags) | if def.has(flag::SYNTHETIC) { SYNTHETIC } else { 0 }) as i32);
    });
}

impl Session {
    pub(super) fn reference_type(
        &mut self,
        vm: &mut Vm,
        command: u8,
        input: &mut Input,
        output: &mut Output,
    ) -> Answer {
        use jdwp::reference_type::*;
        if !matches!(command, SIGNATURE..=METHODS_WITH_GENERIC | CLASS_FILE_VERSION) {
            return Err(Refusal::NotImplemented);
        }
        let class = self.class(vm, input.id()?)?;
        match command {
            SIGNATURE => _ = output.text(&class.descriptor()),
            SIGNATURE_WITH_GENERIC => {
                _ = output.text(&class.descriptor()).text(generic_signature(&class.def.attributes))
            }
            // There is one namespace, so every class is as good as the bootstrap loader's.
            CLASS_LOADER => _ = output.id(0u64),
            MODIFIERS => _ = output.int(class.modifiers().into()),
            FIELDS | FIELDS_WITH_GENERIC => {
                write_members(class, &class.def.fields, command == FIELDS_WITH_GENERIC, output)
            }
            METHODS | METHODS_WITH_GENERIC => {
                write_members(class, &class.def.methods, command == METHODS_WITH_GENERIC, output)
            }
            GET_VALUES => {
                let fields = input.list(|input| self.field(vm, input.id()?))?;
                output.int(fields.len() as i32);
                fields.into_iter().try_for_each(|field| self.write_field(vm, None, field, output))?;
            }
            SOURCE_FILE => _ = output.text(class.def.source_file.ok_or(Refusal::AbsentInformation)?),
            NESTED_TYPES => {
                let is_nested = |it: &&Class| {
                    it.name
                        .strip_prefix(class.name)
                        .and_then(|it| it.strip_prefix('$'))
                        .is_some_and(|it| !it.contains('$'))
                };
                output.list(visible_classes(vm).into_iter().filter(is_nested), |output, class| _ = output.class(class));
            }
            STATUS => _ = output.int(CLASS_STATUS),
            INTERFACES => _ = output.list(&class.interfaces, |output, interface| _ = output.id(class_id(interface))),
            CLASS_OBJECT => {
                let (mirror, is_sandboxed) = match vm.existing_mirror(class) {
                    Some(mirror) => (mirror, false),
                    None => (self.sandbox(vm).vm.mirror(class).map_err(|_| Refusal::InvalidClass)?, true),
                };
                output.id(self.id_of(vm, mirror, is_sandboxed));
            }
            SOURCE_DEBUG_EXTENSION => {
                let extension = class.def.attributes.find("SourceDebugExtension").ok_or(Refusal::AbsentInformation)?;
                output.text(&String::from_utf8_lossy(extension.rest()));
            }
            _ if class.def.version == 0 => return Err(Refusal::AbsentInformation),
            _ => _ = output.int(class.def.version.into()).int(0),
        }
        Ok(())
    }

    pub(super) fn class_type(&mut self, vm: &mut Vm, command: u8, input: &mut Input, output: &mut Output) -> Answer {
        let jdwp::class_type::SUPERCLASS = command else { return Err(Refusal::NotImplemented) };
        output.id(self.class(vm, input.id()?)?.parent.map_or(0, class_id));
        Ok(())
    }

    pub(super) fn method_details(
        &mut self,
        vm: &mut Vm,
        command: u8,
        input: &mut Input,
        output: &mut Output,
    ) -> Answer {
        use jdwp::method::*;
        let (LINE_TABLE | VARIABLE_TABLE | IS_OBSOLETE | VARIABLE_TABLE_WITH_GENERIC) = command else {
            return Err(Refusal::NotImplemented);
        };
        let method = input.id().and_then(|_| self.method(vm, input.id()?))?;
        let last = method.def.code().ok().flatten().and_then(|code| Some(code.instructions.last()?.offset));
        match (command, last) {
            (IS_OBSOLETE, _) => _ = output.byte(false),
            (_, None) if method.def.has(flag::NATIVE) => return Err(Refusal::NativeMethod),
            (LINE_TABLE, None) => _ = output.id(u64::MAX).id(u64::MAX).int(0),
            (LINE_TABLE, Some(last)) => {
                _ = output
                    .id(0u64)
                    .id(last)
                    .list(line_table(method), |output, (start, line)| _ = output.id(start).int(line.into()))
            }
            _ => {
                let variables = method.def.variables().unwrap_or_default();
                let parameters =
                    descriptor::parameters(method.def.descriptor).map(|it| i32::from(Type::of(it).slots()));
                let arguments = parameters.sum::<i32>() + i32::from(!method.def.has(flag::STATIC));
                if variables.is_empty() && arguments > 0 {
                    return Err(Refusal::AbsentInformation);
                }
                output.int(arguments).list(variables, |output, variable| {
                    output.id(variable.start).text(variable.name).text(variable.descriptor);
                    if command == VARIABLE_TABLE_WITH_GENERIC {
                        output.text("");
                    }
                    output.int(variable.length.into()).int(variable.slot.into());
                });
            }
        }
        Ok(())
    }

    pub(super) fn class_loader(&mut self, vm: &mut Vm, command: u8, input: &mut Input, output: &mut Output) -> Answer {
        let jdwp::class_loader_reference::VISIBLE_CLASSES = command else { return Err(Refusal::NotImplemented) };
        self.object(vm, input.id()?)?;
        output.list(visible_classes(vm), |output, class| _ = output.class(class));
        Ok(())
    }

    pub(super) fn class_object(&mut self, vm: &mut Vm, command: u8, input: &mut Input, output: &mut Output) -> Answer {
        let jdwp::class_object_reference::REFLECTED_TYPE = command else { return Err(Refusal::NotImplemented) };
        let (mirror, is_sandboxed) = self.object(vm, input.id()?)?;
        output.class(self.world(vm, is_sandboxed).mirrored(mirror).ok_or(Refusal::InvalidObject)?);
        Ok(())
    }
}
