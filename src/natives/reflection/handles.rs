//! What the stubs behind method handles ask for: resolution, and method types.

use super::members::{call_accessor, executable, field};
use super::{REFLECT, class_of};
use crate::classfile::{Handle, Member, descriptor, flag, keep};
use crate::natives::{NOTHING, class_argument, mirror_word, string_argument};
use crate::program::{Class, HEADER_WORDS};
use crate::state::Ref;
use crate::vm::{Arguments, Native, Outcome, Vm};

pub fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        (REFLECT, "resolveMethod") => |vm, it| {
            let (class, name) = (class_argument(vm, it, 0)?, string_argument(vm, it, 1)?);
            let method = class.resolve_method(&name, &string_argument(vm, it, 2)?);
            method.filter(|method| !method.def.has(flag::INJECTED)).map_or(Ok(0), |method| executable(vm, method))
        },
        (REFLECT, "resolveField") => |vm, it| {
            let (class, name) = (class_argument(vm, it, 0)?, string_argument(vm, it, 1)?);
            let found = class.resolve_field(&name, &class_argument(vm, it, 2)?.descriptor());
            found.filter(|found| !found.def.has(flag::INJECTED)).map_or(Ok(0), |found| field(vm, found))
        },
        (REFLECT, "accessVariable") => access_variable,
        (REFLECT, "methodType") => |vm, it| {
            let result = class_argument(vm, it, 0)?;
            let parameters = vm.elements(it.object(1)).into_iter().filter_map(|word| vm.mirrored(Ref::of(word)));
            method_type(vm, result, &parameters.collect::<Vec<_>>())
        },
        (REFLECT, "describedType") => |vm, it| {
            let text = string_argument(vm, it, 0)?;
            let parameters =
                descriptor::parameters(&text).map(|each| class_of(vm, each)).collect::<Outcome<Vec<_>>>()?;
            class_of(vm, descriptor::result(&text)).and_then(|result| method_type(vm, result, &parameters))
        },
        // A call site's context tracks the compiled code that depends on it.
        ("java/lang/invoke/MethodHandleNatives$CallSiteContext", "make") => NOTHING,
        _ => return None,
    })
}

fn access_variable(vm: &mut Vm, it: &Arguments) -> Outcome<u64> {
    let (mode, descriptor) = (string_argument(vm, it, 0)?, string_argument(vm, it, 1)?);
    let name = format!("VarHandle${mode}{descriptor}");
    call_accessor(vm, &name, it.word(2), || Handle {
        kind: Handle::INVOKE_VIRTUAL,
        member: Member { class: "java/lang/invoke/VarHandle", name: keep(mode), descriptor: keep(descriptor) },
    })
}

/// The one `MethodType` with these types.
fn method_type(vm: &mut Vm, result: &'static Class, parameters: &[&'static Class]) -> Outcome<u64> {
    let (class, array) = (vm.class("java/lang/invoke/MethodType")?, vm.class("[Ljava/lang/Class;")?);
    vm.initialise(class)?;
    let listed: String = parameters.iter().map(|class| class.descriptor()).collect();
    let text = format!("({listed}){}", result.descriptor());
    let made = vm.named_instance(class, 0, &text, |vm, object| {
        let list = vm.named_instance(array, parameters.len() as u32, &listed, |vm, list| {
            for (offset, class) in (HEADER_WORDS..).zip(parameters) {
                let mirror = vm.mirror(class)?;
                vm.state.heap.initialise(list, offset, mirror.word());
            }
            Ok(())
        })?;
        let (result, text) = (mirror_word(vm, Some(result))?, vm.intern_str(&text)?);
        vm.fill(object, &[("rtype", result), ("ptypes", list.word()), ("methodDescriptor", text.word())]);
        Ok(())
    });
    made.map(Ref::word)
}
