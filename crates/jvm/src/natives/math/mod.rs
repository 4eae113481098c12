//! Floating point: bit patterns, and the `StrictMath` functions that are native before Java 21.
//!
//! Java specifies them as fdlibm's results. The `libm` crate descends from fdlibm, but rounds some of them differently.

mod circular;
mod exponential;

use crate::vm::Query;

pub fn find(class: &str, name: &str, _: &str) -> Option<Query> {
    macro_rules! of_one {
        ($function:expr) => {
            |_, it| Ok($function(it.double(0)).to_bits())
        };
    }
    Some(match (class, name) {
        // Registers hold bit patterns already.
        ("java/lang/Float", "floatToRawIntBits" | "intBitsToFloat")
        | ("java/lang/Double", "doubleToRawLongBits" | "longBitsToDouble") => |_, it| Ok(it.word(0)),
        ("java/lang/StrictMath", _) => match name {
            "sqrt" => of_one!(f64::sqrt),
            "sin" => of_one!(circular::sin),
            "cos" => of_one!(circular::cos),
            "tan" => of_one!(circular::tan),
            "asin" => of_one!(libm::asin),
            "acos" => of_one!(libm::acos),
            "atan" => of_one!(libm::atan),
            "expm1" => of_one!(libm::expm1),
            "log" => of_one!(exponential::log),
            "log10" => of_one!(exponential::log10),
            "log1p" => of_one!(exponential::log1p),
            "sinh" => of_one!(exponential::sinh),
            "cosh" => of_one!(exponential::cosh),
            "tanh" => of_one!(exponential::tanh),
            "atan2" => |_, it| Ok(circular::atan2(it.double(0), it.double(1)).to_bits()),
            "IEEEremainder" => |_, it| Ok(libm::remainder(it.double(0), it.double(1)).to_bits()),
            _ => return None,
        },
        _ => return None,
    })
}

/// The sign, the exponent and the first 20 bits of the fraction. fdlibm's ranges are stated in these.
fn high(x: f64) -> i32 {
    (x.to_bits() >> 32) as i32
}

fn with_high(x: f64, high: i32) -> f64 {
    f64::from_bits((high as u64) << 32 | x.to_bits() & 0xffff_ffff)
}

/// Horner's rule, over the bit patterns of the coefficients, the constant term first.
fn polynomial(x: f64, coefficients: &[u64]) -> f64 {
    coefficients.iter().rev().fold(0.0, |sum, &it| f64::from_bits(it) + x * sum)
}
