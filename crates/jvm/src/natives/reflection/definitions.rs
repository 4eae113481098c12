//! The natives of `Loaders`, `Agents` and `Lambdas`: classes and method bodies that come into being as the program runs.

use bogorvm_base::wording::dotted;
use bogorvm_frontend::classfile::{Handle, keep};
use bogorvm_frontend::program::{Class, ClassFile, Hidden, LinkError, Loader};
use bogorvm_frontend::translate::lambda;
use xxhash_rust::xxh3::xxh3_64;

use super::members::call_accessor;
use crate::natives::{class_argument, mirror_word, string_argument, void};
use crate::state::Ref;
use crate::vm::{Arguments, BINDING, DETAILS, Env, NUMBERED, Outcome, Query, binding_name};

const LOADERS: &str = "bogorvm/runtime/Loaders";
const AGENTS: &str = "bogorvm/runtime/Agents";

/// Each distinct file is kept for as long as the process lives.
const MAX_FILE_BYTES: usize = 16 << 20;

pub fn find(class: &str, name: &str) -> Option<Query> {
    Some(match (class, name) {
        (LOADERS, "loaderOf") => {
            |vm, it| class_argument(vm, it, 0).and_then(|class| vm.loader_of(class)).map(Ref::word)
        }
        (LOADERS, "isDefined") => |vm, it| class_argument(vm, it, 0).map(|class| u64::from(class.definition.is_some())),
        (LOADERS, "binding") => |vm, it| {
            let name = binding_name(Loader(it.int(0) as u32), &string_argument(vm, it, 1)?.replace('.', "/"));
            vm.cell(BINDING, &name).map(Ref::word)
        },
        (LOADERS, "numbered") => |vm, it| vm.cell(NUMBERED, &it.int(0).to_string()).map(Ref::word),
        (LOADERS, "details") => |vm, it| {
            let class = class_argument(vm, it, 0)?;
            vm.cell(DETAILS, class.definition.map_or(class, |it| it.host()).unique_name).map(Ref::word)
        },
        (LOADERS, "namesIn") => |vm, it| {
            let def = &file_argument(vm, it, 0)?.def;
            let names = [def.name].into_iter().chain(def.parent).chain(def.interfaces.iter().copied());
            let names: Vec<u64> = names.map(|name| vm.new_string(&dotted(name)).word()).collect();
            vm.array_from("[Ljava/lang/String;", &names).map(Ref::word)
        },
        (LOADERS, "derive") => |vm, it| {
            let (file, supertypes) = (file_argument(vm, it, 0)?, classes_in(vm, it.object(2)));
            let hidden = (it.int(3) != 0).then(|| Hidden { number: it.int(3) as u32, nest: vm.mirrored(it.object(4)) });
            let class =
                vm.linker().derive((file.def.name, file.hash), Loader(it.int(1) as u32), &supertypes, hidden, || {
                    file.def.clone()
                });
            let class = class.map_err(|error| vm.link_failure(error))?;
            mirror_word(vm, Some(class))
        },
        (LOADERS, "missing") => |vm, it| {
            let name = string_argument(vm, it, 0)?.replace('.', "/");
            Err(vm.link_failure(LinkError::MissingClass(name)))
        },
        ("bogorvm/runtime/Assertions", "expect") => |vm, it| void(vm.expect_assertion_status(it.method.class)),

        (AGENTS, "fileOf") => |vm, it| {
            let class = class_argument(vm, it, 0)?;
            let is_modifiable = !class.hidden && class.def.version != 0 && !class.def.attributes.pool.file().is_empty();
            Ok(if is_modifiable { vm.new_bytes(class.def.attributes.pool.file()).word() } else { 0 })
        },
        (AGENTS, "prepare") => prepare,
        (AGENTS, "append") => |vm, it| {
            let file = file_argument(vm, it, 0)?;
            if vm.linker().append_to_boot_loader(file).map_err(|error| vm.link_failure(error))? {
                return Ok(vm.new_string(&dotted(file.def.name)).word());
            }
            let name = dotted(file.def.name);
            Err(vm
                .unsupported(format!("an agent adds {name} to the bootstrap loader, and another class has that name")))
        },
        (AGENTS, "appended") => |vm, it| {
            let class = string_argument(vm, it, 0).and_then(|name| vm.class(&name.replace('.', "/")))?;
            mirror_word(vm, Some(class))
        },
        ("bogorvm/runtime/Lambdas", "make") => make_lambda,
        _ => return None,
    })
}

/// The array is private to the calling stub.
fn file_argument(vm: &mut Env, it: &Arguments, index: usize) -> Outcome<&'static ClassFile> {
    let bytes = vm.bytes(it.object(index));
    if bytes.len() > MAX_FILE_BYTES {
        return Err(vm.unsupported(format!("the program defines a class of more than {} MiB", MAX_FILE_BYTES >> 20)));
    }
    vm.linker().class_file(bytes).map_err(|error| vm.link_failure(error))
}

fn classes_in(vm: &Env, array: Ref) -> Vec<&'static Class> {
    vm.elements(array).into_iter().filter_map(|word| vm.mirrored(Ref::of(word))).collect()
}

/// Checks a class's new file, and gives the key of its redefinition.
fn prepare(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let (class, file) = (class_argument(vm, it, 0)?, file_argument(vm, it, 1)?);
    let Some(redefinition) = vm.linker().redefine(class, file) else {
        let message = "class redefinition failed: attempted to change more than the bodies of methods";
        return Err(vm.throw_new("java/lang/UnsupportedOperationException", message));
    };
    vm.resolve(class, |scope| redefinition.methods.iter().flatten().try_for_each(|method| scope.verify(method)))?;
    Ok(redefinition.key)
}

fn make_lambda(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let (caller, method) = (class_argument(vm, it, 0)?, string_argument(vm, it, 2)?);
    let interfaces: Vec<_> = classes_in(vm, it.object(1)).iter().map(|class| class.name).collect();
    let signatures: Vec<_> = vm.elements(it.object(3)).into_iter().map(|it| vm.rust_string(Ref::of(it))).collect();
    let name =
        format!("{}$$Lambda${:x}", caller.name, xxh3_64(format!("{interfaces:?}{method}{signatures:?}").as_bytes()));
    let write = |name| {
        let signatures: Vec<_> = signatures.into_iter().map(keep).collect();
        lambda::class_around_handle(name, interfaces, keep(method), &signatures)
    };
    let class = vm.resolve(caller, |scope| scope.synthetic(&name, caller.origin, write))?;
    let factory = || Handle { kind: Handle::INVOKE_STATIC, member: class.methods()[0].member() };
    call_accessor(vm, class, &name, it.word(4), factory)
}
