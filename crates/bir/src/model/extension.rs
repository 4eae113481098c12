//! New types and operations for models.

use std::sync::Arc;

use super::arithmetic::{convert, from_real};
use super::code::{Argument, OperationCall};
use super::machine::memory::{cells, pair, thread};
use super::machine::{self, Address, Machine, Trap};
use super::scheduler::{Scheduler, State};
use super::types::{Number, Type, TypeId};

const MISBEHAVIOUR: &str = "faulty extension";

/// What a model's `extension ... for NAME` block refers to.
///
/// An extension has no state of its own. Each of its values is a list of cells in the model's memory, so undo, the
/// canonical encoding and garbage come for free. [`Checker::audit`](super::Checker::audit) tests that this holds.
pub trait Extension: Send + Sync {
    fn name(&self) -> &str;

    /// Its members, as the inside of an `extension` block with its name. A model may declare any part of them.
    fn members(&self) -> &str;

    /// The code of an `expdef` or `actiondef`.
    fn operation(&self, name: &str) -> Option<Operation>;

    /// How a trace shows a value of one of its types, given how it shows the cells. A `ptypedef` has one: its number.
    fn show(&self, _typedef: &str, cells: &[String]) -> String {
        format!("({})", cells.join(", "))
    }

    /// A scheduler that applies to every model which declares this extension.
    fn scheduler(&self) -> Option<Arc<dyn Scheduler>> {
        None
    }
}

/// It runs atomically. An action's value is ignored.
pub type Operation = fn(&mut Call) -> Result<Value, Fault>;

/// The operation cannot go on. Pass it on with `?`.
#[derive(Debug)]
pub struct Fault(());

/// A value of the model. It is valid only during the call that got it; to keep one, put it in a cell.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Value {
    /// That of `null` for any address.
    ty: TypeId,
    word: u64,
}

/// Whether two values are the same state if their cells differ only in order.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Order {
    Kept,
    /// No operation may then depend on the order. Where it takes any one cell, it has to [`Call::choose`].
    Ignored,
}

/// One call of an operation.
pub struct Call<'a, 'm> {
    machine: &'a mut Machine<'m>,
    operation: &'a OperationCall,
    /// Null for lazy arguments and funs.
    arguments: &'a [Value],
    has_failed: bool,
}

impl Value {
    pub const NULL: Value = Value { ty: TypeId::NULL, word: 0 };

    pub(super) fn new(machine: &Machine, ty: TypeId, word: u64) -> Value {
        let types = &machine.code.types;
        Value { ty: if types.is_address(ty) { TypeId::NULL } else { types.unbounded(ty) }, word }
    }

    pub(super) fn of_cell(&[ty, word]: &[u64; 2]) -> Value {
        Value { ty: TypeId(ty as u32), word }
    }

    /// None for null, and for what is no object.
    pub(super) fn object(self) -> Option<Address> {
        (self.ty == TypeId::NULL && self.word != 0).then_some(self.word as Address)
    }

    pub(super) fn parts(self) -> (TypeId, u64) {
        (self.ty, self.word)
    }

    /// Of an `int`, a `long`, a `ptypedef`, or an enum's element by its position. It is 0 for an object.
    pub fn integer(self) -> i64 {
        if self.ty == TypeId::NULL { 0 } else { self.word as i64 }
    }

    /// Of any number.
    pub fn real(self) -> f64 {
        match self.ty {
            TypeId::FLOAT => f32::from_bits(self.word as u32).into(),
            TypeId::DOUBLE => f64::from_bits(self.word),
            _ => self.integer() as f64,
        }
    }

    pub fn is_true(self) -> bool {
        self == true.into()
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Value {
        Value { ty: TypeId::BOOLEAN, word: value.into() }
    }
}

impl From<i32> for Value {
    fn from(value: i32) -> Value {
        Value { ty: TypeId::INT, word: value as u64 }
    }
}

/// This also makes the value of a `ptypedef`.
impl From<i64> for Value {
    fn from(value: i64) -> Value {
        Value { ty: TypeId::LONG, word: value as u64 }
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Value {
        Value { ty: TypeId::DOUBLE, word: from_real(Number::Double, value) }
    }
}

/// What an action gives.
impl From<()> for Value {
    fn from((): ()) -> Value {
        Value::NULL
    }
}

/// The word of a value, once it is checked against the type that the model expects.
fn conform(machine: &mut Machine, value: Value, wanted: TypeId) -> machine::Outcome<u64> {
    let types = &machine.code.types;
    let word = match (types.number(value.ty), types.number(wanted), &types[wanted]) {
        _ if value.ty == TypeId::NULL && types.is_address(wanted) => return machine.cast(value.word, wanted),
        _ if value.ty == wanted || value == Value::NULL && wanted == TypeId::TEXT => value.word,
        (Some(from), Some(to), _) if from <= to || convert(to, from, convert(from, to, value.word)) == value.word => {
            convert(from, to, value.word)
        }
        (Some(from), _, Type::Extension(..)) if from.is_integral() && !types.is_address(wanted) => value.word,
        _ => return machine.bad_cast(value.object().map_or(value.ty, |object| machine.memory.type_of(object)), wanted),
    };
    if let Type::Range(_, range) = types[wanted] { machine.confine(range, word) } else { Ok(word) }
}

impl<'m> Call<'_, 'm> {
    #[inline(never)]
    pub(super) fn perform(machine: &mut Machine<'m>, operation: &OperationCall) -> machine::Outcome<u64> {
        let (mut few, mut many, count) = ([Value::NULL; 4], Vec::new(), operation.arguments.len());
        let arguments = few.get_mut(..count).unwrap_or_else(|| {
            many.resize(count, Value::NULL);
            &mut many
        });
        for (value, argument) in arguments.iter_mut().zip(&operation.arguments) {
            if let Argument::Value(expression, ty) = argument {
                *value = machine.evaluate(expression).map(|word| Value::new(machine, *ty, word))?;
            }
        }
        let mut call = Call { machine, operation, arguments, has_failed: false };
        match ((operation.run)(&mut call), operation.result) {
            (Ok(value), result) if !call.has_failed => result.map_or(Ok(0), |result| conform(machine, value, result)),
            _ => Err(Trap::Fault),
        }
    }

    fn check<T>(&mut self, attempt: impl FnOnce(&mut Machine<'m>) -> machine::Outcome<T>) -> Result<T, Fault> {
        let outcome = if self.has_failed { Err(Trap::Fault) } else { attempt(self.machine) };
        self.has_failed = outcome.is_err();
        outcome.map_err(|_| Fault(()))
    }

    fn refuse<T>(&mut self, kind: &'static str, message: &str) -> Result<T, Fault> {
        let message = format!("{}: {message}", self.operation.name);
        self.check(|machine| machine.fail(kind, message))
    }

    /// Ends the check with a violation, as for taking from an empty queue.
    pub fn fail<T>(&mut self, message: &str) -> Result<T, Fault> {
        self.refuse("bad operation", message)
    }

    pub fn state(&self) -> State<'_, 'm> {
        State::of(self.machine)
    }

    /// A lazy argument or a fun is null here.
    pub fn arguments(&self) -> &[Value] {
        self.arguments
    }

    /// The first arguments. Any beyond the last are null.
    pub fn first<const N: usize>(&self) -> [Value; N] {
        std::array::from_fn(|index| self.arguments.get(index).copied().unwrap_or(Value::NULL))
    }

    /// Evaluates a lazy argument.
    pub fn force(&mut self, argument: usize) -> Result<Value, Fault> {
        match self.operation.arguments.get(argument) {
            Some(Argument::Lazy(lazy, ty, _)) => {
                self.check(|machine| machine.evaluate(lazy).map(|word| Value::new(machine, *ty, word)))
            }
            _ => self.refuse(MISBEHAVIOUR, "it forces an argument that is not lazy"),
        }
    }

    /// Stores to the variable, field or element that a lazy argument names.
    pub fn assign(&mut self, argument: usize, value: Value) -> Result<(), Fault> {
        let Some(Argument::Lazy(.., Some((place, ty)))) = self.operation.arguments.get(argument) else {
            return self.fail(&format!("argument {} has to be a variable, a field or an element", argument + 1));
        };
        self.check(|machine| {
            let (at, word) = (machine.place(place)?, conform(machine, value, *ty)?);
            machine.memory.set(at, word);
            Ok(())
        })
    }

    /// Calls the fun that is given as an argument.
    pub fn apply(&mut self, argument: usize, values: &[Value]) -> Result<Value, Fault> {
        let funs = &self.machine.code.funs;
        match self.operation.arguments.get(argument) {
            Some(&Argument::Fun(number))
                if let fun = &funs[number as usize]
                    && fun.parameters.len() == values.len() =>
            {
                self.check(|machine| {
                    let word = machine
                        .apply(number, |machine, index| conform(machine, values[index], fun.parameters[index]))?;
                    Ok(Value::new(machine, fun.result, word))
                })
            }
            _ => self.refuse(MISBEHAVIOUR, "it applies an argument that is no fun of so many parameters"),
        }
    }

    /// A number below `count`. The search runs the step again for each.
    pub fn choose(&mut self, count: usize) -> Result<usize, Fault> {
        if count == 0 {
            self.fail("there is nothing to choose from")
        } else {
            self.check(|machine| machine.choose(count))
        }
    }

    /// What schedulers see of the calling thread. A new thread has the highest.
    pub fn set_priority(&mut self, priority: i32) -> Result<(), Fault> {
        let thread @ 1.. = self.machine.thread else { return self.fail("no thread runs here") };
        self.machine.memory.set(thread + thread::PRIORITY, u64::from(priority as u32));
        Ok(())
    }

    /// A new value of the operation's result type, which is a `typedef`.
    pub fn create(&mut self, order: Order, cells: &[Value]) -> Result<Value, Fault> {
        let types = &self.machine.code.types;
        match self.operation.result.filter(|&ty| matches!(types[ty], Type::Extension(..)) && types.is_address(ty)) {
            Some(ty) => self.new_cells(ty, order, cells),
            None => self.refuse(MISBEHAVIOUR, "it creates a value, but its result is no typedef"),
        }
    }

    /// More cells, to keep in a cell. The model never sees them.
    pub fn create_list(&mut self, order: Order, cells: &[Value]) -> Result<Value, Fault> {
        self.new_cells(TypeId::LIST, order, cells)
    }

    /// A new value of the operation's result type, which is an array.
    pub fn create_array(&mut self, elements: &[Value]) -> Result<Value, Fault> {
        let Some((ty, &Type::Array(element))) = self.operation.result.map(|ty| (ty, &self.machine.code.types[ty]))
        else {
            return self.refuse(MISBEHAVIOUR, "it creates an array, but its result is none");
        };
        self.check(|machine| {
            let array = machine.create(ty, elements.len() as u32)?;
            for (at, &value) in ((array + machine.plan.first_element) as usize..).zip(elements) {
                machine.memory.words[at] = conform(machine, value, element)?;
            }
            Ok(Value::new(machine, ty, array.into()))
        })
    }

    fn new_cells(&mut self, ty: TypeId, order: Order, values: &[Value]) -> Result<Value, Fault> {
        let object = self.check(|machine| machine.allocate(cells::WORDS + 1))?;
        let words = [ty.0.into(), pair(object + cells::WORDS as u32, (order == Order::Ignored).into()), 0];
        self.machine.memory.words[object as usize..].copy_from_slice(&words);
        let created = Value::new(self.machine, ty, object.into());
        self.set_cells(created, values).map(|()| created)
    }

    fn holder(&mut self, value: Value) -> Result<Address, Fault> {
        match self.state().holder(value) {
            Some(holder) => Ok(holder),
            None if value == Value::NULL => self.refuse("null dereference", "it is given null"),
            None => self.refuse(MISBEHAVIOUR, "it asks for the cells of a value that has none"),
        }
    }

    /// It is a violation if the value is null.
    pub fn cells(&mut self, value: Value) -> Result<Vec<Value>, Fault> {
        self.holder(value).map(|holder| self.machine.memory.cells(holder).iter().map(Value::of_cell).collect())
    }

    /// How many cells it has.
    pub fn count(&mut self, value: Value) -> Result<usize, Fault> {
        self.holder(value).map(|holder| self.machine.memory.length(holder) as usize)
    }

    pub fn cell(&mut self, value: Value, index: usize) -> Result<Value, Fault> {
        let found =
            self.holder(value).map(|holder| self.machine.memory.cells(holder).get(index).map(Value::of_cell))?;
        found.map_or_else(|| self.refuse(MISBEHAVIOUR, "it asks for a cell that is not there"), Ok)
    }

    pub fn set_cells(&mut self, value: Value, values: &[Value]) -> Result<(), Fault> {
        let holder = self.holder(value)?;
        self.check(|machine| {
            let (mut buffer, is_unordered) = machine.memory.halves(holder + cells::BUFFER);
            if values.len() as u64 > machine.memory.get(buffer) {
                let capacity = values.len().next_power_of_two();
                buffer = machine.allocate(1 + 2 * capacity)?;
                machine.memory.set(buffer, capacity as u64);
                machine.memory.set(holder + cells::BUFFER, pair(buffer, is_unordered));
            }
            let header = (holder, pair(machine.memory.type_of(holder).0, values.len() as u32));
            for (at, word) in
                (buffer + 1..).zip(values.iter().flat_map(|value| [value.ty.0.into(), value.word])).chain([header])
            {
                if machine.memory.get(at) != word {
                    machine.memory.set(at, word);
                }
            }
            Ok(())
        })
    }

    /// Changes the cells, and gives what an action gives.
    pub fn update(&mut self, value: Value, change: impl FnOnce(&mut Vec<Value>)) -> Result<Value, Fault> {
        let mut cells = self.cells(value)?;
        change(&mut cells);
        self.set_cells(value, &cells).map(Value::from)
    }
}
