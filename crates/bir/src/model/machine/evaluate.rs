//! Expressions, by walking their trees.

use bogorvm_engine::limit::Limit;

use super::memory::{FIRST_GLOBAL, frame, pair};
use super::{Address, Fault, Machine, Outcome};
use crate::model::arithmetic::convert;
use crate::model::code::Expression;
use crate::model::extension::Call;
use crate::model::types::{Range, Type, TypeId};

/// Of funs that call each other, in operators. The host's stack is sized for it.
const MAX_DEPTH: usize = 60_000;

impl<'m> Machine<'m> {
    /// The leaves take no call.
    #[inline(always)]
    pub fn evaluate(&mut self, expression: &Expression) -> Outcome<u64> {
        match *expression {
            Expression::Constant(word) => Ok(word),
            Expression::Local(slot) => Ok(self.memory.get(self.frame + frame::FIRST_LOCAL + slot)),
            Expression::Global(index) => Ok(self.memory.get(FIRST_GLOBAL + index)),
            _ => self.evaluate_compound(expression),
        }
    }

    /// The commonest have a small function of their own.
    fn evaluate_compound(&mut self, expression: &Expression) -> Outcome<u64> {
        match expression {
            Expression::Binary(operator, number, operands) => {
                let (left, right) = (self.evaluate(&operands[0])?, self.evaluate(&operands[1])?);
                operator.apply(*number, left, right).map_or_else(|| self.divide_by_zero(), Ok)
            }
            Expression::Field(..) | Expression::Element(_) => self.place(expression).map(|at| self.memory.get(at)),
            Expression::Not(operand) => Ok(self.evaluate(operand)? ^ 1),
            Expression::Conditional(parts) => {
                let holds = self.evaluate(&parts[0])? != 0;
                self.evaluate(&parts[if holds { 1 } else { 2 }])
            }
            _ => self.evaluate_rare(expression),
        }
    }

    #[cold]
    #[inline(never)]
    fn divide_by_zero(&mut self) -> Outcome<u64> {
        self.fail("division by zero", "")
    }

    #[inline(never)]
    fn evaluate_rare(&mut self, expression: &Expression) -> Outcome<u64> {
        use Expression::{Binary, Conditional, Constant, Element, Field, Global, Local, Not};
        match expression {
            Constant(_) | Local(_) | Global(_) | Binary(..) | Field(..) | Element(_) | Not(_) | Conditional(_) => {
                self.evaluate(expression)
            }
            Expression::Bound(index) => Ok(self.bound[self.base + *index as usize]),
            Expression::Received => Ok(self.received),
            Expression::Length(array) => self.object(array).map(|array| self.memory.length(array).into()),
            Expression::Convert(from, to, operand) => Ok(convert(*from, *to, self.evaluate(operand)?)),
            Expression::Confine(range, operand) => self.evaluate(operand).and_then(|word| self.confine(*range, word)),
            Expression::Cast(ty, operand) => self.evaluate(operand).and_then(|word| self.cast(word, *ty)),
            Expression::Test(ty, is_exact, operand) => {
                let own =
                    Some(self.evaluate(operand)? as Address).filter(|&it| it != 0).map(|it| self.memory.type_of(it));
                Ok(own.is_some_and(|own| own == *ty || !is_exact && self.code.types.is_subtype(own, *ty)).into())
            }
            Expression::New(ty) => self.create(*ty, 0).map(u64::from),
            Expression::NewArray(ty, lengths) => self.new_array(*ty, lengths),
            Expression::Probe(probe, operand) => self.object(operand).map(|object| self.probe(*probe, object).into()),
            Expression::Let(index, parts) => {
                self.bound[self.base + *index as usize] = self.evaluate(&parts[0])?;
                self.evaluate(&parts[1])
            }
            Expression::Call(fun, arguments) => self.apply(*fun, |machine, index| machine.evaluate(&arguments[index])),
            Expression::Operation(operation) => Call::perform(self, operation),
            Expression::Start(function, arguments) => self.start_thread(*function as usize, arguments).map(u64::from),
        }
    }

    #[inline(always)]
    pub fn object(&mut self, expression: &Expression) -> Outcome<Address> {
        match self.evaluate(expression)? {
            0 => self.fail("null dereference", ""),
            object => Ok(object as Address),
        }
    }

    #[inline(always)]
    pub fn place(&mut self, expression: &Expression) -> Outcome<Address> {
        match expression {
            Expression::Local(slot) => Ok(self.frame + frame::FIRST_LOCAL + slot),
            Expression::Global(index) => Ok(FIRST_GLOBAL + index),
            Expression::Field(object, offset) => Ok(self.object(object)? + offset),
            Expression::Element(parts) => {
                let (array, index) = (self.object(&parts[0])?, self.evaluate(&parts[1])?);
                match self.memory.length(array) {
                    length if index < length.into() => Ok(array + self.plan.first_element + index as u32),
                    length => self.bad_index(index, length),
                }
            }
            _ => unreachable!("only places are assigned to"),
        }
    }

    #[cold]
    fn bad_index(&mut self, index: u64, length: u32) -> Outcome<Address> {
        self.fail("bad index", format!("{} is outside an array of length {length}", index as i64))
    }

    #[inline]
    pub fn confine(&mut self, range: Range, word: u64) -> Outcome<u64> {
        range.confine(word as i64).map_or_else(|| self.overflow(range, word), |value| Ok(value as u64))
    }

    #[cold]
    fn overflow(&mut self, Range { low, high, .. }: Range, word: u64) -> Outcome<u64> {
        self.fail("range overflow", format!("{} is outside ({low}, {high})", word as i64))
    }

    #[inline(never)]
    pub fn cast(&mut self, word: u64, ty: TypeId) -> Outcome<u64> {
        let (types, own) = (&self.code.types, if word == 0 { ty } else { self.memory.type_of(word as Address) });
        if types.is_subtype(own, ty) { Ok(word) } else { self.bad_cast(own, ty) }
    }

    #[cold]
    pub fn bad_cast(&mut self, found: TypeId, wanted: TypeId) -> Outcome<u64> {
        let types = &self.code.types;
        self.fail("bad cast", format!("found `{}` where `{}` is wanted", types.name(found), types.name(wanted)))
    }

    /// An object with nothing set. Only an array has a length.
    #[inline(never)]
    pub fn create(&mut self, ty: TypeId, length: u32) -> Outcome<Address> {
        let template = &self.plan.shape(ty).template;
        let object = self.allocate(template.len() + length as usize)?;
        let (fields, elements) = self.memory.words[object as usize..].split_at_mut(template.len());
        fields.copy_from_slice(template);
        fields[0] = pair(ty.0, length);
        if let Type::Array(element) = self.code.types[ty] {
            elements.fill(self.code.types.default_value(element));
        }
        Ok(object)
    }

    #[inline(never)]
    fn new_array(&mut self, ty: TypeId, lengths: &[Expression]) -> Outcome<u64> {
        let mut length = |length: &Expression| match self.evaluate(length)? as i32 {
            length @ 0.. => Ok(length as u32),
            length => self.fail("bad length", format!("an array cannot have {length} elements")),
        };
        let lengths: Vec<u32> = lengths.iter().map(&mut length).collect::<Outcome<_>>()?;
        self.nested_arrays(ty, &lengths)
    }

    fn nested_arrays(&mut self, ty: TypeId, lengths: &[u32]) -> Outcome<u64> {
        let array = self.create(ty, lengths[0])?;
        if let (&Type::Array(inner), 2..) = (&self.code.types[ty], lengths.len()) {
            for index in 0..lengths[0] {
                self.memory.words[(array + self.plan.first_element + index) as usize] =
                    self.nested_arrays(inner, &lengths[1..])?;
            }
        }
        Ok(array.into())
    }

    #[inline(never)]
    pub fn apply(&mut self, fun: u32, mut argument: impl FnMut(&mut Self, usize) -> Outcome<u64>) -> Outcome<u64> {
        let (fun, base, outer) = (&self.code.funs[fun as usize], self.bound.len(), self.base);
        self.poll()?;
        if self.depth + fun.depth > MAX_DEPTH {
            return self.halt(Fault::Limit(Limit::Recursion));
        }
        self.depth += fun.depth;
        self.bound.resize(base + fun.bound_values, 0);
        let bound = (0..fun.parameters.len())
            .try_for_each(|index| argument(self, index).map(|word| self.bound[base + index] = word));
        self.base = base;
        let result = bound.and_then(|()| self.evaluate(&fun.body));
        (self.base, self.depth) = (outer, self.depth - fun.depth);
        self.bound.truncate(base);
        result
    }
}
