//! `VarHandle`'s access modes, interpreted directly on the checker's own `bogorvm.runtime.Handle`.

use bogorvm_frontend::classfile::descriptor::{self, Type};
use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::classfile::op::{F2D, I2D, I2F, I2L, L2D, L2F};
use bogorvm_frontend::program::Class;

use super::atomics::{self, Operation, narrow, specialised};
use super::{VM, class_argument, string_argument};
use crate::state::{Heap, Ref, width};
use crate::vm::arithmetic::{int, unary};
use crate::vm::{Action, Arguments, EarlyRead, Env, Location, Mode, Objects, Outcome, Query, Trap};

const HANDLE: &str = "bogorvm/runtime/Handle";
const WRONG_TYPE: &str = "java/lang/invoke/WrongMethodTypeException";

/// The values of `Handle.kind`.
const FIELD: u64 = 0;
const STATIC_FIELD: u64 = 1;
const ELEMENT: u64 = 2;
const BIG_ENDIAN_BYTES: u64 = 4;

/// From this release, a view of a `byte[]` has only plain reads and writes.
const PLAIN_VIEWS: u32 = 23;

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    ((class, name) == ("bogorvm/runtime/Reflect", "supports")).then_some(|vm, it| {
        let (handle, name) = (Handle::read(vm, it.object(0))?, string_argument(vm, it, 1)?);
        let (operation, mode) = parse(&name).expect("every access mode is an operation");
        Ok(u64::from(handle.supports(vm, operation, mode != Mode::Plain || operation.is_update())))
    })
}

pub fn action(class: &str, name: &str, descriptor: &str) -> Option<Action> {
    Some(match (class, name) {
        ("java/lang/invoke/VarHandle", _) if descriptor.starts_with("([Ljava/lang/Object;)") => {
            let (operation, mode) = parse(name)?;
            specialised!(access, operation, mode)
        }
        (VM, "findField") => find_field,
        _ => return None,
    })
}

fn parse(name: &str) -> Option<(Operation, Mode)> {
    let (operation, suffix) = Operation::parse(name)?;
    Some((operation, atomics::mode(operation, suffix)?))
}

/// Fills in a new handle from a class, a field name and a type. Gives the field's flags, or -1 if there is none.
fn find_field(mut vm: Env, it: &Arguments) -> Outcome<u64> {
    let (class, name, value) =
        (class_argument(&mut vm, it, 1)?, string_argument(&mut vm, it, 2)?, class_argument(&mut vm, it, 3)?);
    let Some(field) = class.resolve_field(&name, &value.descriptor()).filter(|field| !field.def.has(flag::INJECTED))
    else {
        return Ok(int(-1));
    };
    super::unsafe_access::check_opened(&mut vm, field, !field.def.has(flag::FINAL))?;
    let position = field.class.fields().element_offset(field).expect("a field is among its class's fields");
    let declarer = vm.mirror(field.class)?;
    let (handle, class) = (it.object(0), vm.class_of(it.object(0)));
    let values = [("declarer", declarer.word()), ("position", position as u64)];
    vm.store_exclusive(values.map(|(name, word)| (handle, class.field(name).expect("Handle declares it"), word)));
    Ok(u64::from(field.def.flags))
}

/// A `Handle`'s fields, which never change once it is made.
struct Handle {
    kind: u64,
    holder: &'static Class,
    value: &'static Class,
    declarer: Ref,
    position: usize,
    is_read_only: bool,
    is_exact: bool,
}

impl Handle {
    fn read(vm: &mut Env, object: Ref) -> Outcome<Handle> {
        let class = vm.class_of(object);
        if class.name != HANDLE {
            return Err(vm.unsupported(format!("a VarHandle of class {} has no model", class.java_name())));
        }
        let [kind, holder, value, declarer, position, read_only, exact] = vm.stub_fields(object);
        let [Some(holder), Some(value)] = [holder, value].map(|mirror| vm.mirrored(Ref::of(mirror))) else {
            return Err(vm.unsupported("a VarHandle that no lookup made has no model"));
        };
        Ok(Handle {
            kind,
            holder,
            value,
            declarer: Ref::of(declarer),
            position: position as usize,
            is_read_only: read_only != 0,
            is_exact: exact != 0,
        })
    }

    fn coordinates(&self) -> usize {
        match self.kind {
            FIELD => 1,
            STATIC_FIELD => 0,
            _ => 2,
        }
    }

    fn views_buffer(&self) -> bool {
        self.kind > ELEMENT && self.holder.component().is_none()
    }

    fn supports(&self, vm: &Env, operation: Operation, synchronises: bool) -> bool {
        let value = self.value.value_type();
        if self.kind <= ELEMENT || !synchronises {
            return operation.applies_to(value) && (!self.is_read_only || operation == Operation::Get);
        }
        (vm.linker().jdk.version() < PLAIN_VIEWS || self.views_buffer())
            && match operation {
                Operation::Get | Operation::Set => true,
                Operation::CompareAndSet | Operation::CompareAndExchange | Operation::GetAndSet => width(value) >= 4,
                _ => matches!(value, Type::Int | Type::Long),
            }
    }

    /// The descriptor of a call that needs no conversion.
    fn exact_descriptor(&self, operation: Operation) -> String {
        let (coordinates, value) = ([self.holder.descriptor(), "I".to_owned()], self.value.descriptor());
        let result = match operation {
            Operation::Set => "V",
            Operation::CompareAndSet => "Z",
            _ => &value,
        };
        format!("({}{}){result}", coordinates[..self.coordinates()].concat(), value.repeat(operation.operands()))
    }

    fn location(&self, vm: &mut Env, it: &Arguments) -> Outcome<Location> {
        let field =
            |vm: &Env| &vm.mirrored(self.declarer).expect("a field's handle knows its class").fields()[self.position];
        if self.kind == STATIC_FIELD {
            let field = field(vm);
            return Ok(Location::field(vm.initialised_statics(field.class)?, field));
        }
        let object = argument(vm, it, 1, self.holder).and_then(|word| vm.non_null(word))?;
        if self.kind == FIELD {
            return Ok(Location::field(object, field(vm)));
        }
        let (index, value) = (index_argument(vm, it)?, self.value.value_type());
        let offset = match self.kind {
            ELEMENT => Heap::element_offset(value, vm.checked_index(object, index)?),
            _ => Heap::element_offset(Type::Byte, index as u32),
        };
        let Some(at) = vm.in_array(object, offset, value) else {
            let room = i64::from(vm.length(object)) - i64::from(width(value)) + 1;
            return Err(vm.throw_new(
                "java/lang/ArrayIndexOutOfBoundsException",
                &format!("Index {index} out of bounds for length {room}"),
            ));
        };
        Ok(self.in_order(at))
    }

    fn in_order(&self, at: Location) -> Location {
        if self.kind == BIG_ENDIAN_BYTES { at.big_endian() } else { at }
    }

    /// Gives the `Env` back, unless the index is out of bounds. Reading the limit is then the native's action.
    fn location_in_buffer<'a>(
        &self,
        mut vm: Env<'a>,
        it: &Arguments,
        operation: Operation,
        synchronises: bool,
    ) -> Outcome<(Env<'a>, Location, Option<EarlyRead>)> {
        let buffer = argument(&mut vm, it, 1, self.holder).and_then(|word| vm.non_null(word))?;
        let (index, value) = (index_argument(&mut vm, it)?, self.value.value_type());
        // Only the limit changes after the buffer is made.
        let [array, start, read_only] = ["hb", "offset", "isReadOnly"].map(|it| vm.constant(buffer, self.holder, it));
        let limit = self.holder.field("limit").expect("every supported JDK's buffers have a limit");
        let (limit, read) = vm.read_early(Location::field(buffer, limit));
        let room = i64::from(limit as i32) - i64::from(width(value)) + 1;
        if read_only != 0 && operation != Operation::Get {
            return Err(vm.throw_by_stub("Handle", "throwReadOnly"));
        } else if !(0..room).contains(&i64::from(index)) {
            let message = format!("Index {index} out of bounds for length {room}");
            return Err(vm.finish_read(read)?.throw_new("java/lang/IndexOutOfBoundsException", &message));
        }
        let at = if array == 0 {
            let address = vm.constant(buffer, self.holder, "address").wrapping_add(index as u64);
            vm.direct_memory(address, width(value).into(), value)?
        } else if synchronises {
            return Err(vm.unsupported("atomic access to a ByteBuffer on the heap has no model; use a direct one"));
        } else {
            let offset = Heap::element_offset(Type::Byte, (start as u32).wrapping_add(index as u32));
            let at = vm.in_array(Ref::of(array), offset, value);
            at.ok_or_else(|| vm.unsupported("a ByteBuffer whose limit lies beyond its array has no model"))?
        };
        Ok((vm, self.in_order(at), Some(read)))
    }
}

fn index_argument(vm: &mut Env, it: &Arguments) -> Outcome<i32> {
    let int = vm.linker().primitive(Type::Int);
    argument(vm, it, 2, int).map(|index| index as i32)
}

fn access(mut vm: Env, it: &Arguments, operation: Operation, mode: Mode) -> Outcome<u64> {
    let synchronises = mode != Mode::Plain || operation.is_update();
    let handle = Handle::read(&mut vm, it.object(0))?;
    let (first_operand, value) = (1 + handle.coordinates(), handle.value.value_type());
    if handle.is_exact && it.site.member.descriptor != handle.exact_descriptor(operation) {
        return Err(wrong_type(&mut vm, it));
    } else if !handle.supports(&vm, operation, synchronises) {
        return Err(vm.raise("java/lang/UnsupportedOperationException", None));
    }
    let given = match operation {
        Operation::Set => Type::Void,
        Operation::CompareAndSet => Type::Boolean,
        _ => value,
    };
    let wanted = it.site.result;
    let converts = [given, wanted].iter().any(|each| matches!(each, Type::Reference | Type::Void))
        || widen(given, wanted, 0).is_some();
    if it.site.arguments.len() != first_operand + operation.operands() || !converts {
        return Err(wrong_type(&mut vm, it));
    }
    let mut operands = [0; 2];
    for (index, operand) in operands.iter_mut().enumerate().take(operation.operands()) {
        *operand = argument(&mut vm, it, first_operand + index, handle.value)?;
    }
    let (mut vm, at, earlier) = match handle.views_buffer() {
        true => handle.location_in_buffer(vm, it, operation, synchronises)?,
        false => handle.location(&mut vm, it).map(|at| (vm, at, None))?,
    };
    if handle.kind == ELEMENT && value == Type::Reference && operation != Operation::Get {
        vm.check_storable(it.object(1), Ref::of(operands[operation.operands() - 1]))?;
    }
    if handle.kind > ELEMENT && synchronises && !at.is_naturally_aligned() {
        return Err(vm.throw_new("java/lang/IllegalStateException", "Misaligned access"));
    }
    let (mut vm, word) = atomics::apply(vm, it, (at, earlier), operation, mode, operands)?;
    match (given, wanted) {
        (Type::Void, _) | (_, Type::Void) => Ok(0),
        (Type::Reference, Type::Reference) => {
            let name = descriptor::class_name(descriptor::result(it.site.member.descriptor));
            if word != 0 && name != "java/lang/Object" && name != handle.value.name {
                let (user, given) = (vm.caller().class, vm.class_of(Ref::of(word)));
                vm.class_named(user, name, given).and_then(|class| vm.cast(Ref::of(word), class))?;
            }
            Ok(word)
        }
        (_, Type::Reference) => Err(return_boxed(&mut vm, given, word)),
        (Type::Reference, _) => unbox(&mut vm, word, wanted),
        _ => widen(given, wanted, word).ok_or_else(|| wrong_type(&mut vm, it)),
    }
}

fn wrong_type(vm: &mut Objects, it: &Arguments) -> Trap {
    vm.throw_new(WRONG_TYPE, &format!("cannot call {} as {}", it.site.member.name, it.site.member.descriptor))
}

/// An argument of the call, converted as `MethodHandle.asType` would convert it.
fn argument(vm: &mut Env, it: &Arguments, index: usize, wanted: &'static Class) -> Outcome<u64> {
    let word = it.word(index);
    match (it.site.arguments[index].value, wanted.value_type()) {
        (Type::Reference, Type::Reference) => vm.cast(Ref::of(word), wanted).map(|()| word),
        (Type::Reference, primitive) => {
            let declared =
                descriptor::parameters(it.site.member.descriptor).nth(index - 1).map_or("", descriptor::class_name);
            let may_unbox = match Type::wrapped_by(declared) {
                Some(held) => widen(held, primitive, 0).is_some(),
                None => {
                    declared == "java/lang/Void"
                        || vm.class(primitive.wrapper())?.supertypes.iter().any(|class| class.name == declared)
                }
            };
            if may_unbox { unbox(vm, word, primitive) } else { Err(wrong_type(vm, it)) }
        }
        (primitive, Type::Reference) if vm.class(primitive.wrapper())?.is_subtype_of(wanted) => {
            boxed(vm, primitive, word).map(Ref::word)
        }
        (given, primitive) => widen(given, primitive, word).ok_or_else(|| wrong_type(vm, it)),
    }
}

/// A widening primitive conversion (JLS 5.1.2), if there is one.
pub fn widen(from: Type, to: Type, word: u64) -> Option<u64> {
    Some(match (from, to) {
        _ if from == to => word,
        (Type::Byte, Type::Short) | (Type::Byte | Type::Short | Type::Char, Type::Int) => word,
        (Type::Byte | Type::Short | Type::Char | Type::Int, Type::Long) => unary(I2L, word),
        (Type::Byte | Type::Short | Type::Char | Type::Int, Type::Float) => unary(I2F, word),
        (Type::Byte | Type::Short | Type::Char | Type::Int, Type::Double) => unary(I2D, word),
        (Type::Long, Type::Float) => unary(L2F, word),
        (Type::Long, Type::Double) => unary(L2D, word),
        (Type::Float, Type::Double) => unary(F2D, word),
        _ => return None,
    })
}

fn unbox(vm: &mut Objects, word: u64, wanted: Type) -> Outcome<u64> {
    let object = vm.non_null(word)?;
    let class = vm.class_of(object);
    let unboxed =
        Type::wrapped_by(class.name).and_then(|held| widen(held, wanted, vm.constant(object, class, "value")));
    unboxed.ok_or_else(|| {
        vm.throw_new(
            "java/lang/ClassCastException",
            &format!("Cannot cast {} to {}", class.java_name(), wanted.keyword()),
        )
    })
}

/// What the wrapper's `valueOf` gives. Its caches matter, because a compare-and-set compares identities.
fn boxed(vm: &mut Env, value: Type, word: u64) -> Outcome<Ref> {
    let wrapper = vm.class(value.wrapper())?;
    let number = if value == Type::Long { word as i64 } else { i64::from(word as i32) };
    let constant = |vm: &mut Env, class: &'static Class, name| {
        vm.initialised_statics(class).map(|statics| Ref::of(vm.constant(statics, class, name)))
    };
    if value == Type::Boolean {
        return constant(vm, wrapper, if word == 0 { "FALSE" } else { "TRUE" });
    } else if (-128..128).contains(&number) && !matches!(value, Type::Float | Type::Double) {
        let holder = vm.class(&format!("{}${}Cache", wrapper.name, wrapper.simple_name()))?;
        let (cache, index) = (constant(vm, holder, "cache")?, number + if value == Type::Char { 0 } else { 128 });
        return Ok(Ref::of(vm.element(cache, index as u32)));
    }
    vm.new_object(wrapper, &[("value", narrow(value, word))])
}

/// Finishes the running call with a boxed result. Unlike `boxed`, this never makes the call start again.
fn return_boxed(vm: &mut Objects, value: Type, word: u64) -> Trap {
    let name = format!("box{}", value.wrapper().trim_start_matches("java/lang/"));
    vm.call_stub("Boxes", &name, &[word])
}
