//! Java's arithmetic on words. An `int` is kept sign-extended, and a real as its bits.

use super::types::Number;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    And,
    Or,
    Xor,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
}

impl Operator {
    pub fn spelled(sign: &str) -> Option<Operator> {
        use Operator::*;
        Some(match sign {
            "+" => Add,
            "-" => Subtract,
            "*" => Multiply,
            "/" => Divide,
            "%" => Remainder,
            "shl" => ShiftLeft,
            "shr" => ShiftRight,
            "ushr" => ShiftRightUnsigned,
            "&" => And,
            "|" => Or,
            "^" => Xor,
            "<" => Less,
            "<=" => LessOrEqual,
            ">" => Greater,
            ">=" => GreaterOrEqual,
            "==" => Equal,
            "!=" => NotEqual,
            _ => return None,
        })
    }

    /// None for an integer division by zero. Booleans, enums and references count as `long`s.
    #[inline(always)]
    pub fn apply(self, number: Number, left: u64, right: u64) -> Option<u64> {
        use Operator::*;
        if !number.is_integral() {
            return Some(self.on_reals(number, real(number, left), real(number, right)));
        }
        let (a, b, is_int) = (left as i64, right as i64, number == Number::Int);
        let distance = b & if is_int { 31 } else { 63 };
        let result = match self {
            Add => a.wrapping_add(b),
            Subtract => a.wrapping_sub(b),
            Multiply => a.wrapping_mul(b),
            Divide | Remainder if b == 0 => return None,
            Divide => a.wrapping_div(b),
            Remainder => a.wrapping_rem(b),
            ShiftLeft => a << distance,
            ShiftRight => a >> distance,
            ShiftRightUnsigned => ((if is_int { left & 0xFFFF_FFFF } else { left }) >> distance) as i64,
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            Less => (a < b).into(),
            LessOrEqual => (a <= b).into(),
            Greater => (a > b).into(),
            GreaterOrEqual => (a >= b).into(),
            Equal => (a == b).into(),
            NotEqual => (a != b).into(),
        };
        Some(if is_int { result as i32 as u64 } else { result as u64 })
    }

    /// A `double` has more than twice a `float`'s digits, so rounding a second time changes nothing.
    #[inline(never)]
    fn on_reals(self, number: Number, a: f64, b: f64) -> u64 {
        use Operator::*;
        match self {
            Add => from_real(number, a + b),
            Subtract => from_real(number, a - b),
            Multiply => from_real(number, a * b),
            Divide => from_real(number, a / b),
            Remainder => from_real(number, a % b),
            Less => (a < b).into(),
            LessOrEqual => (a <= b).into(),
            Greater => (a > b).into(),
            GreaterOrEqual => (a >= b).into(),
            Equal => (a == b).into(),
            NotEqual => (a != b).into(),
            ShiftLeft | ShiftRight | ShiftRightUnsigned | And | Or | Xor => unreachable!("reals have no bits"),
        }
    }
}

pub fn real(number: Number, word: u64) -> f64 {
    if number == Number::Float { f32::from_bits(word as u32).into() } else { f64::from_bits(word) }
}

/// All NaNs are one value, so that they make one state.
pub fn from_real(number: Number, value: f64) -> u64 {
    let value = if value.is_nan() { f64::NAN } else { value };
    match number {
        Number::Int => value as i32 as u64,
        Number::Long => value as i64 as u64,
        Number::Float => (value as f32).to_bits().into(),
        Number::Double => value.to_bits(),
    }
}

pub fn convert(from: Number, to: Number, word: u64) -> u64 {
    match to {
        _ if !from.is_integral() => from_real(to, real(from, word)),
        Number::Int => word as i32 as u64,
        Number::Long => word,
        Number::Float => (word as i64 as f32).to_bits().into(),
        Number::Double => (word as i64 as f64).to_bits(),
    }
}
