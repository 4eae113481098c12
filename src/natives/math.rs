//! Floating point: bit patterns, and the `StrictMath` functions that are native before Java 21.

use crate::vm::Native;

pub fn find(class: &str, name: &str, _: &str) -> Option<Native> {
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
            "sin" => of_one!(libm::sin),
            "cos" => of_one!(libm::cos),
            "tan" => of_one!(libm::tan),
            "asin" => of_one!(libm::asin),
            "acos" => of_one!(libm::acos),
            "atan" => of_one!(libm::atan),
            "expm1" => of_one!(libm::expm1),
            "atan2" => |_, it| Ok(libm::atan2(it.double(0), it.double(1)).to_bits()),
            "IEEEremainder" => |_, it| Ok(libm::remainder(it.double(0), it.double(1)).to_bits()),
            _ => return None,
        },
        _ => return None,
    })
}
