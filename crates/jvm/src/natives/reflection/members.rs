//! The objects that stand for fields, methods, constructors, parameters and record components.
//!
//! Each is made afresh. Its `slot` is the member's position in its class.

use bogorvm_frontend::classfile::{Attributes, Handle, MemberDef, Pool, descriptor, flag};
use bogorvm_frontend::program::{Class, Field, Method, Origin};
use bogorvm_frontend::translate::{accessor, assemble};

use super::annotations::raw;
use super::{CLASS, REFLECT, class_of, instance, intact, text_word};
use crate::natives::classes::mirrors;
use crate::natives::unsafe_access::offset_of;
use crate::natives::{NOTHING, UNSAFE, class_argument, mirror_word};
use crate::state::Ref;
use crate::vm::{Arguments, Env, Outcome, Query};

const EXECUTABLE: &str = "java/lang/reflect/Executable";
const TYPE_ANNOTATIONS: &str = "RuntimeVisibleTypeAnnotations";

pub fn find(class: &str, name: &str) -> Option<Query> {
    Some(match (class, name) {
        (CLASS, "getDeclaredFields0") => declared_fields,
        (CLASS, "getDeclaredMethods0") => {
            |vm, it| declared_methods(vm, it, "[Ljava/lang/reflect/Method;", |name| !name.starts_with('<'))
        }
        (CLASS, "getDeclaredConstructors0") => {
            |vm, it| declared_methods(vm, it, "[Ljava/lang/reflect/Constructor;", |name| name == "<init>")
        }
        (CLASS, "getRecordComponents0") => record_components,
        (EXECUTABLE, "getParameters0") => parameters,
        (EXECUTABLE, "getTypeAnnotationBytes0") => {
            |vm, it| method_argument(vm, it, 0).map(|method| raw(vm, method.def.attributes, TYPE_ANNOTATIONS))
        }
        ("java/lang/reflect/Field", "getTypeAnnotationBytes0") => {
            |vm, it| field_argument(vm, it, 0).map(|field| raw(vm, field.def.attributes, TYPE_ANNOTATIONS))
        }
        (UNSAFE, "objectFieldOffset0") => |vm, it| unsafe_field(vm, it, false).map(offset_of),
        (UNSAFE, "staticFieldOffset0") => |vm, it| unsafe_field(vm, it, true).map(offset_of),
        (UNSAFE, "staticFieldBase0") => {
            |vm, it| unsafe_field(vm, it, true).and_then(|field| mirror_word(vm, Some(field.class)))
        }
        // From JDK 24 this prints a warning once, and the flag that it keeps would make threads interfere.
        ("sun/misc/Unsafe", "beforeMemoryAccess") => NOTHING,
        (REFLECT, "executable") => |vm, it| {
            let class = class_argument(vm, it, 0)?;
            in_slot(vm, class.methods(), it.int(1) as usize).and_then(|method| executable(vm, method))
        },
        (REFLECT, "access") => access,
        _ => return None,
    })
}

/// The class and slot in a `Field`, `Method` or `Constructor`.
fn position(vm: &mut Env, it: &Arguments, index: usize) -> Outcome<(&'static Class, usize)> {
    let object = vm.non_null(it.word(index))?;
    let [declarer, slot] = ["clazz", "slot"].map(|name| vm.constant(object, vm.class_of(object), name));
    let class = vm.mirrored(Ref::of(declarer)).ok_or_else(|| vm.unsupported("a member that belongs to no class"))?;
    Ok((class, slot as usize))
}

fn in_slot<T>(vm: &mut Env, members: &'static [T], slot: usize) -> Outcome<&'static T> {
    members.get(slot).ok_or_else(|| vm.unsupported("a Field, Method or Constructor was overwritten"))
}

fn field_argument(vm: &mut Env, it: &Arguments, index: usize) -> Outcome<&'static Field> {
    position(vm, it, index).and_then(|(class, slot)| in_slot(vm, class.fields(), slot))
}

fn method_argument(vm: &mut Env, it: &Arguments, index: usize) -> Outcome<&'static Method> {
    position(vm, it, index).and_then(|(class, slot)| in_slot(vm, class.methods(), slot))
}

fn unsafe_field(vm: &mut Env, it: &Arguments, is_static: bool) -> Outcome<&'static Field> {
    let field = field_argument(vm, it, 1)?;
    let fits = field.def.has(flag::STATIC) == is_static;
    if fits { Ok(field) } else { Err(vm.raise("java/lang/IllegalArgumentException", None)) }
}

pub fn should_be_initialised(mut vm: Env, it: &Arguments) -> Outcome<u64> {
    let class = class_argument(&mut vm, it, 1)?;
    // The VM counts such a class as initialised from its first use in any schedule, so its progress tells nothing.
    if vm.is_always_initialised(class) {
        return Ok(0);
    }
    vm.probe_initialised(class).map(|done| u64::from(!done))
}

fn is_listed(member: &MemberDef, public_only: bool) -> bool {
    !member.has(flag::INJECTED) && (!public_only || member.has(flag::PUBLIC))
}

fn declared_fields(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let fields = class_argument(vm, it, 0)?.fields().iter().filter(|field| is_listed(field.def, it.boolean(1)));
    let objects = fields.map(|each| field(vm, each)).collect::<Outcome<Vec<_>>>()?;
    vm.array_from("[Ljava/lang/reflect/Field;", &objects).map(Ref::word)
}

fn declared_methods(vm: &mut Env, it: &Arguments, array: &str, wanted: fn(&str) -> bool) -> Outcome<u64> {
    let methods = class_argument(vm, it, 0)?.methods().iter();
    let listed = methods.filter(|method| wanted(method.def.name) && is_listed(method.def, it.boolean(1)));
    let objects = listed.map(|method| executable(vm, method)).collect::<Outcome<Vec<_>>>()?;
    vm.array_from(array, &objects).map(Ref::word)
}

/// The fields that every kind of member has.
fn common(vm: &mut Env, class: &'static Class, member: &MemberDef) -> Outcome<Vec<(&'static str, u64)>> {
    let signature = intact(class, member.attributes.text("Signature"))?;
    Ok(vec![
        ("clazz", vm.mirror(class)?.word()),
        ("name", text_word(vm, Some(member.name))?),
        ("modifiers", u64::from(member.flags & !flag::INJECTED)),
        ("signature", text_word(vm, signature)?),
        ("annotations", raw(vm, member.attributes, "RuntimeVisibleAnnotations")),
    ])
}

fn type_word(vm: &mut Env, user: &'static Class, descriptor: &str) -> Outcome<u64> {
    class_of(vm, user, descriptor).and_then(|class| mirror_word(vm, Some(class)))
}

pub fn field(vm: &mut Env, field: &'static Field) -> Outcome<u64> {
    let class = field.class;
    let slot = class.fields().element_offset(field).expect("a field is among its class's fields");
    let never_changes = field.def.has(flag::STATIC) || class.hidden || class.extends("java/lang/Record");
    let mut fields = common(vm, class, field.def)?;
    fields.extend([
        ("slot", slot as u64),
        ("type", type_word(vm, class, field.def.descriptor)?),
        ("trustedFinal", u64::from(field.def.has(flag::FINAL) && never_changes)),
    ]);
    instance(vm, "java/lang/reflect/Field", &fields)
}

pub fn executable(vm: &mut Env, method: &'static Method) -> Outcome<u64> {
    let MemberDef { name, descriptor, attributes, .. } = *method.def;
    let parameters =
        descriptor::parameters(descriptor).map(|each| class_of(vm, method.class, each)).collect::<Outcome<Vec<_>>>()?;
    let thrown = attributes.find("Exceptions").map(|mut list| list.list(|entry| attributes.pool.class(entry.u16()?)));
    let thrown = intact(method.class, thrown.transpose())?.unwrap_or_default();
    let thrown = thrown.into_iter().map(|name| vm.resolve_class(method.class, name)).collect::<Outcome<Vec<_>>>()?;
    let mut fields = common(vm, method.class, method.def)?;
    fields.extend([
        ("slot", method.position() as u64),
        ("parameterTypes", mirrors(vm, &parameters)?),
        ("returnType", type_word(vm, method.class, descriptor::result(descriptor))?),
        ("exceptionTypes", mirrors(vm, &thrown)?),
        ("parameterAnnotations", raw(vm, attributes, "RuntimeVisibleParameterAnnotations")),
        ("annotationDefault", raw(vm, attributes, "AnnotationDefault")),
    ]);
    instance(vm, if name == "<init>" { "java/lang/reflect/Constructor" } else { "java/lang/reflect/Method" }, &fields)
}

/// Null unless the class file names the parameters.
fn parameters(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let method = method_argument(vm, it, 0)?;
    let Some(mut table) = method.def.attributes.find("MethodParameters") else { return Ok(0) };
    let pool = method.def.attributes.pool;
    let entries: Result<Vec<_>, _> = table
        .u8()
        .and_then(|count| (0..count).map(|_| Ok((pool.optional(table.u16()?, Pool::utf8)?, table.u16()?))).collect());
    let mut objects = Vec::new();
    for (index, (name, flags)) in (0..).zip(intact(method.class, entries)?) {
        let name = text_word(vm, name)?;
        let fields = [("name", name), ("modifiers", u64::from(flags)), ("executable", it.word(0)), ("index", index)];
        objects.push(instance(vm, "java/lang/reflect/Parameter", &fields)?);
    }
    vm.array_from("[Ljava/lang/reflect/Parameter;", &objects).map(Ref::word)
}

fn record_components(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let class = class_argument(vm, it, 0)?;
    let Some(mut table) = class.def.attributes.find("Record") else { return Ok(0) };
    let pool = class.def.attributes.pool;
    let components = table.list(|entry| {
        let component = MemberDef::synthetic(pool.utf8(entry.u16()?)?, pool.utf8(entry.u16()?)?, 0);
        Ok(MemberDef { attributes: Attributes::read(entry, pool)?, ..component })
    });
    let mut objects = Vec::new();
    for component in intact(class, components)? {
        let accessor = class.method(component.name, &format!("(){}", component.descriptor));
        let mut fields = common(vm, class, &component)?;
        fields.extend([
            ("type", type_word(vm, class, component.descriptor)?),
            ("accessor", accessor.map_or(Ok(0), |method| executable(vm, method))?),
            ("typeAnnotations", raw(vm, component.attributes, TYPE_ANNOTATIONS)),
        ]);
        objects.push(instance(vm, "java/lang/reflect/RecordComponent", &fields)?);
    }
    vm.array_from("[Ljava/lang/reflect/RecordComponent;", &objects).map(Ref::word)
}

fn access(vm: &mut Env, it: &Arguments) -> Outcome<u64> {
    let (class, slot, kind) = (class_argument(vm, it, 0)?, it.int(1) as usize, it.int(2) as u8);
    let member = match kind {
        ..=Handle::PUT_STATIC => {
            let field = in_slot(vm, class.fields(), slot)?;
            crate::natives::unsafe_access::check_opened(vm, field, kind > Handle::GET_STATIC)
                .map(|()| field.member())?
        }
        _ => in_slot(vm, class.methods(), slot)?.member(),
    };
    call_accessor(vm, class, &format!("{}${kind}_{slot}", class.name), it.word(3), || Handle { kind, member })
}

/// Finishes the running call by using a member, with the names that `user` sees. The name must tell that use from all others.
pub fn call_accessor(
    vm: &mut Env,
    user: &'static Class,
    name: &str,
    operands: u64,
    target: impl FnOnce() -> Handle,
) -> Outcome<u64> {
    let write = |name| assemble::class(name, vec![accessor::method(target())]);
    let class = vm.resolve(user, |scope| scope.synthetic(&format!("bogorvm/access/{name}"), Origin::Jdk, write))?;
    Err(vm.call(&class.methods()[0], &[operands]))
}
