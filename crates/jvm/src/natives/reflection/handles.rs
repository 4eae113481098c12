//! What the stubs behind method handles ask for: resolution, and method types.

use bogorvm_frontend::classfile::{Handle, Member, descriptor, flag, keep};
use bogorvm_frontend::program::Class;

use super::members::{call_accessor, executable, field};
use super::{REFLECT, class_of};
use crate::natives::{NOTHING, class_argument, string_argument};
use crate::state::Ref;
use crate::vm::{Arguments, Env, Outcome, Query};

pub fn find(class: &str, name: &str) -> Option<Query> {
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
        (REFLECT, "isCallerSensitive") => |vm, it| {
            let method = class_argument(vm, it, 0)?.methods().get(it.int(1) as usize);
            let annotations = method.and_then(|method| method.def.attributes.annotations().ok()).unwrap_or_default();
            Ok(u64::from(annotations.iter().any(|it| it.class == "jdk/internal/reflect/CallerSensitive")))
        },
        (REFLECT, "accessVariable") => access_variable,
        (REFLECT, "methodType") => |vm, it| {
            let result = class_argument(vm, it, 0)?;
            let parameters = vm.elements(it.object(1)).into_iter().filter_map(|word| vm.mirrored(Ref::of(word)));
            method_type(vm, result, &parameters.collect::<Vec<_>>())
        },
        (REFLECT, "describedType") => |vm, it| {
            let (text, user) = (string_argument(vm, it, 0)?, vm.caller().class);
            let parameters =
                descriptor::parameters(&text).map(|each| class_of(vm, user, each)).collect::<Outcome<Vec<_>>>()?;
            class_of(vm, user, descriptor::result(&text)).and_then(|result| method_type(vm, result, &parameters))
        },
        // A call site's context tracks the compiled code that depends on it.
        ("java/lang/invoke/MethodHandleNatives$CallSiteContext", "make") => NOTHING,
        _ => return None,
    })
}

fn access_variable(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let (mode, descriptor) = (string_argument(vm, it, 0)?, string_argument(vm, it, 1)?);
    let name = format!("VarHandle${mode}{descriptor}");
    call_accessor(vm, it.method.class, &name, it.word(2), || Handle {
        kind: Handle::INVOKE_VIRTUAL,
        member: Member { class: "java/lang/invoke/VarHandle", name: keep(mode), descriptor: keep(descriptor) },
    })
}

/// The one `MethodType` with these types.
fn method_type(vm: &mut Env, result: &'static Class, parameters: &[&'static Class]) -> Outcome<u64> {
    let class = vm.class("java/lang/invoke/MethodType")?;
    vm.initialise(class)?;
    let listed: String = parameters.iter().map(|class| class.descriptor()).collect();
    let text = format!("({listed}){}", result.descriptor());
    // Several loaders may use one name.
    let defined = parameters.iter().chain([&result]).enumerate().filter(|(_, class)| class.definition.is_some());
    let keys: String = defined.map(|(index, class)| format!(".{index}.{:x}", class.key)).collect();
    let made = vm.named_object(class, &format!("{text}{keys}"), |vm| {
        let (list, result) = (vm.named_mirrors(&format!("{listed}{keys}"), parameters)?, vm.mirror(result)?);
        Ok(vec![("rtype", result.word()), ("ptypes", list.word()), ("methodDescriptor", vm.intern_str(&text)?.word())])
    });
    made.map(Ref::word)
}
