//! The atomic operations that `Unsafe` and `VarHandle` share.

use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::classfile::op::{DADD, FADD, I2B, I2C, I2S, IADD, IAND, LADD};
use bogorvm_frontend::program::{Method, Origin};

use crate::vm::arithmetic::{binary, unary};
use crate::vm::{Arguments, Assumption, EarlyRead, Env, Location, Mode, Objects, Outcome};

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Get,
    Set,
    CompareAndSet,
    CompareAndExchange,
    GetAndSet,
    GetAndAdd,
    GetAndOr,
    GetAndAnd,
    GetAndXor,
}

impl Operation {
    /// The operation in a method name of `Unsafe` or `VarHandle`, and the rest of the name.
    pub fn parse(name: &str) -> Option<(Operation, &str)> {
        let prefixes = [
            ("getAndSet", Operation::GetAndSet),
            ("getAndAdd", Operation::GetAndAdd),
            ("getAndBitwiseOr", Operation::GetAndOr),
            ("getAndBitwiseAnd", Operation::GetAndAnd),
            ("getAndBitwiseXor", Operation::GetAndXor),
            ("get", Operation::Get),
            ("set", Operation::Set),
            ("put", Operation::Set),
            ("compareAndSet", Operation::CompareAndSet),
            ("weakCompareAndSet", Operation::CompareAndSet),
            ("compareAndExchange", Operation::CompareAndExchange),
        ];
        prefixes.into_iter().find_map(|(prefix, operation)| Some((operation, name.strip_prefix(prefix)?)))
    }

    pub fn is_update(self) -> bool {
        !matches!(self, Operation::Get | Operation::Set)
    }

    pub fn operands(self) -> usize {
        match self {
            Operation::Get => 0,
            Operation::CompareAndSet | Operation::CompareAndExchange => 2,
            _ => 1,
        }
    }

    pub fn applies_to(self, value: Type) -> bool {
        match self {
            Operation::GetAndAdd => !matches!(value, Type::Reference | Type::Boolean),
            Operation::GetAndOr | Operation::GetAndAnd | Operation::GetAndXor => {
                !matches!(value, Type::Reference | Type::Float | Type::Double)
            }
            _ => true,
        }
    }
}

/// Cuts a register's value down to a type, as a store and a load would.
pub fn narrow(value: Type, word: u64) -> u64 {
    match value {
        Type::Boolean => unary(IAND, word),
        Type::Byte => unary(I2B, word),
        Type::Char => unary(I2C, word),
        Type::Short => unary(I2S, word),
        _ => word,
    }
}

/// The mode that ends a method's name. Without one, only a read or a write by itself is plain.
pub fn mode(operation: Operation, suffix: &str) -> Option<Mode> {
    Some(match suffix {
        "" if !operation.is_update() => Mode::Plain,
        "" | "Volatile" => Mode::Volatile,
        "Acquire" => Mode::Acquire,
        "Release" => Mode::Release,
        "Opaque" => Mode::Opaque,
        "Plain" => Mode::Plain,
        _ => return None,
    })
}

/// An [`Action`](crate::vm::Action) that passes this operation and mode on to a function, as constants.
macro_rules! specialised {
    ($function:ident, $operation:expr, $mode:expr) => {
        specialised!(@ $function, $operation, $mode, Get Set CompareAndSet CompareAndExchange GetAndSet GetAndAdd GetAndOr GetAndAnd GetAndXor)
    };
    (@ $function:ident, $operation:expr, $mode:expr, $($each:ident)*) => {
        match ($operation, $mode) {$(
            (Operation::$each, Mode::Plain) => |vm, it| $function(vm, it, Operation::$each, Mode::Plain),
            (Operation::$each, Mode::Opaque) => |vm, it| $function(vm, it, Operation::$each, Mode::Opaque),
            (Operation::$each, Mode::Acquire) => |vm, it| $function(vm, it, Operation::$each, Mode::Acquire),
            (Operation::$each, Mode::Release) => |vm, it| $function(vm, it, Operation::$each, Mode::Release),
            (Operation::$each, Mode::Volatile) => |vm, it| $function(vm, it, Operation::$each, Mode::Volatile),
        )*}
    };
}
pub(super) use specialised;

/// Notes a weak operation that the application has asked for, itself or through an atomic class. Gives whether it may fail.
///
/// A plain read or write needs no note, since a race on it is found.
#[inline]
fn note_weakness(vm: &mut Objects, it: &Arguments, operation: Operation, mode: Mode) -> bool {
    let may_fail = operation == Operation::CompareAndSet && it.method.def.name.starts_with("weak");
    let may_reorder = mode != Mode::Volatile && (mode != Mode::Plain || operation.is_update()) && vm.is_searching();
    if !(may_fail || may_reorder) || !is_asked_by_application(vm) {
        return false;
    }
    if may_fail {
        vm.assume(Assumption::StrongUpdates);
    }
    if may_reorder {
        vm.assume(Assumption::StrongModes);
    }
    may_fail
}

fn is_asked_by_application(vm: &Objects) -> bool {
    let passes_on = |method: &&Method| {
        let class = method.class;
        class.origin == Origin::Jdk && (class.hidden || class.name.ends_with("/misc/Unsafe"))
    };
    let mut callers = vm.calling_methods().filter(|method| !passes_on(method)).peekable();
    // The other methods of an atomic class retry until they succeed, and are as strong as they promise.
    callers.next_if(|method| {
        let name = method.def.name;
        method.class.name.starts_with("java/util/concurrent/atomic/Atomic")
            && (name.starts_with("weak")
                || ["Acquire", "Release", "Opaque", "lazySet"].iter().any(|it| name.ends_with(it)))
    });
    callers.next().is_some_and(|method| method.class.is_own())
}

/// Runs an operation as one access. Gives its result, or 0 for `Set`.
pub fn apply<'a>(
    mut vm: Env<'a>,
    it: &Arguments,
    (at, earlier): (Location, Option<EarlyRead>),
    operation: Operation,
    mode: Mode,
    [first, second]: [u64; 2],
) -> Outcome<(Objects<'a>, u64)> {
    let (value, may_fail) = (at.value(), note_weakness(&mut vm, it, operation, mode));
    let change = |old| {
        let old = narrow(value, old);
        let new = match operation {
            Operation::Get => None,
            Operation::Set | Operation::GetAndSet => Some(first),
            Operation::CompareAndSet | Operation::CompareAndExchange => (old == first).then_some(second),
            Operation::GetAndAdd => match value {
                Type::Long => binary(LADD, old, first),
                Type::Float => binary(FADD, old, first),
                Type::Double => binary(DADD, old, first),
                _ => binary(IADD, old, first),
            },
            Operation::GetAndOr => Some(old | first),
            Operation::GetAndAnd => Some(old & first),
            Operation::GetAndXor => Some(old ^ first),
        };
        new.map(|new| narrow(value, new))
    };
    let (objects, old, has_written) = vm.access(at, mode, operation.is_update(), may_fail, earlier, change)?;
    let result = match operation {
        Operation::Set => 0,
        Operation::CompareAndSet => u64::from(has_written),
        _ => narrow(value, old),
    };
    Ok((objects, result))
}
