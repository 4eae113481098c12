//! Trigonometric functions, rounded as fdlibm 5.3 rounds them. The order of every operation matters.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, PI};

use super::{high, polynomial};

pub fn sin(x: f64) -> f64 {
    if high(x.abs()) <= 0x3fe9_21fb { sin_near_zero(x, None) } else { sin_shifted(x, 0) }
}

pub fn cos(x: f64) -> f64 {
    sin_shifted(x, 1)
}

fn sin_shifted(x: f64, quarters: i32) -> f64 {
    let (quadrant, x, tail) = reduce(x);
    let value = if (quadrant + quarters) & 1 == 0 { sin_near_zero(x, Some(tail)) } else { cos_near_zero(x, tail) };
    if (quadrant + quarters) & 2 == 0 { value } else { -value }
}

pub fn tan(x: f64) -> f64 {
    let (quadrant, x, tail) = reduce(x);
    tan_near_zero(x, tail, quadrant & 1 == 1)
}

pub fn atan2(y: f64, x: f64) -> f64 {
    const PI_TAIL: f64 = f64::from_bits(0x3ca1_a626_3314_5c07);
    if x < 0.0 && x.is_finite() && y.is_finite() && (high(y.abs()) - high(x.abs())) >> 20 > 60 {
        return (PI - (FRAC_PI_2 - PI_TAIL)).copysign(y);
    }
    libm::atan2(y, x)
}

fn sin_near_zero(x: f64, tail: Option<f64>) -> f64 {
    const CUBIC: f64 = f64::from_bits(0xbfc5_5555_5555_5549);
    const REST: [u64; 5] = [
        0x3f81_1111_1110_f8a6,
        0xbf2a_01a0_19c1_61d5,
        0x3ec7_1de3_57b1_fe7d,
        0xbe5a_e5e6_8a2b_9ceb,
        0x3de5_d93a_5acf_d57c,
    ];
    let z = x * x;
    let (cube, r) = (z * x, polynomial(z, &REST));
    match tail {
        _ if high(x.abs()) < 0x3e40_0000 => x,
        None => x + cube * (CUBIC + z * r),
        Some(y) => x - ((z * (0.5 * y - cube * r) - y) - cube * CUBIC),
    }
}

fn cos_near_zero(x: f64, tail: f64) -> f64 {
    const TERMS: [u64; 6] = [
        0x3fa5_5555_5555_554c,
        0xbf56_c16c_16c1_5177,
        0x3efa_01a0_19cb_1590,
        0xbe92_7e4f_809c_52ad,
        0x3e21_ee9e_bdb4_b1c4,
        0xbda8_fae9_be88_38d4,
    ];
    let z = x * x;
    let r = z * polynomial(z, &TERMS);
    // Taken from both 1 and x²/2, so that neither subtraction rounds.
    let shift = match high(x.abs()) {
        ..0x3fd3_3333 => 0.0,
        0x3fe9_0001.. => 0.28125,
        size => f64::from_bits(((size - 0x20_0000) as u64) << 32),
    };
    (1.0 - shift) - ((0.5 * z - shift) - (z * r - x * tail))
}

/// `tan(x + tail)`, or its negative reciprocal.
fn tan_near_zero(x: f64, tail: f64, reciprocal: bool) -> f64 {
    const CUBIC: f64 = f64::from_bits(0x3fd5_5555_5555_5563);
    const ODD: [u64; 6] = [
        0x3fc1_1111_1110_fe7a,
        0x3f96_64f4_8406_d637,
        0x3f6d_6d22_c956_0328,
        0x3f43_44d8_f2f2_6501,
        0x3f14_7e88_a037_92a6,
        0xbef3_75cb_db60_5373,
    ];
    const EVEN: [u64; 6] = [
        0x3fab_a1ba_1bb3_41fe,
        0x3f82_26e3_e96e_8493,
        0x3f57_dbc8_fee0_8315,
        0x3f30_26f7_1a8d_1068,
        0x3f12_b80f_32f0_a7e9,
        0x3efb_2a70_74bf_7ad4,
    ];
    const QUARTER_PI_TAIL: f64 = f64::from_bits(0x3c81_a626_3314_5c07);
    let (size, sign) = (high(x.abs()), x.signum());
    if size < 0x3e30_0000 {
        return if reciprocal { negative_reciprocal(x, tail) } else { x };
    }
    let mirrored = size >= 0x3fe5_9428;
    let (x, y) = if mirrored { ((FRAC_PI_4 - sign * x) + (QUARTER_PI_TAIL - sign * tail), 0.0) } else { (x, tail) };
    let z = x * x;
    let cube = z * x;
    let r = y + z * (cube * (polynomial(z * z, &ODD) + z * polynomial(z * z, &EVEN)) + y) + CUBIC * cube;
    let w = x + r;
    if mirrored {
        let one = if reciprocal { -1.0 } else { 1.0 };
        sign * (one - 2.0 * (x - (w * w / (w + one) - r)))
    } else if reciprocal {
        negative_reciprocal(x, r)
    } else {
        w
    }
}

fn negative_reciprocal(x: f64, tail: f64) -> f64 {
    let truncate = |it: f64| f64::from_bits(it.to_bits() >> 32 << 32);
    let estimate = -1.0 / (x + tail);
    let (z, t) = (truncate(x + tail), truncate(estimate));
    t + estimate * ((1.0 + t * z) + t * (tail - (z - x)))
}

/// The nearest multiple of π/2, and the rest as a sum of two numbers.
fn reduce(x: f64) -> (i32, f64, f64) {
    let (quadrant, rest, tail) = match high(x.abs()) {
        ..=0x3fe9_21fb => return (0, x, 0.0),
        0x3fe9_21fc..=0x4139_21fb => reduce_moderate(x.abs()),
        0x7ff0_0000.. => return (0, f64::NAN, 0.0),
        _ => reduce_huge(x.abs()),
    };
    if x < 0.0 { (-quadrant, -rest, -tail) } else { (quadrant, rest, tail) }
}

fn reduce_moderate(x: f64) -> (i32, f64, f64) {
    // π/2 in pieces of 33 bits, each with what remains after it.
    let [first, second, third] = [
        [0x3ff9_21fb_5440_0000, 0x3dd0_b461_1a62_6331],
        [0x3dd0_b461_1a60_0000, 0x3ba3_198a_2e03_7073],
        [0x3ba3_198a_2e00_0000, 0x397b_839a_2520_49c1],
    ]
    .map(|piece| piece.map(f64::from_bits));
    let n = (x * FRAC_2_PI + 0.5).trunc();
    let (mut r, mut w) = (x - n * first[0], n * first[1]);
    let cancels = n >= 32.0 || high(x) == high(n * FRAC_PI_2);
    for ([piece, remainder], bits) in [(second, 16), (third, 49)] {
        if cancels && (high(x) >> 20) - (high((r - w).abs()) >> 20) > bits {
            let before = r;
            r -= n * piece;
            w = n * remainder - ((before - r) - n * piece);
        }
    }
    (n as i32, r - w, (r - (r - w)) - w)
}

/// Payne and Hanek's method, in digits of 24 bits. Where the product is cut off decides the last bit of the result.
fn reduce_huge(x: f64) -> (i32, f64, f64) {
    const HALF_PI: [u64; 5] = [
        0x3ff9_21fb_4000_0000,
        0x3e74_442d_0000_0000,
        0x3cf8_4698_8000_0000,
        0x3b78_cc51_6000_0000,
        0x39f0_1b83_8000_0000,
    ];
    let mut extra = 0;
    let (quadrant, sign, digits) = loop {
        let (quadrant, sign, digits) = quarter_turns(x, 6 + extra);
        let zeros = digits.iter().take_while(|&&digit| digit == 0.0).count();
        if zeros < 2 + extra {
            break (quadrant, sign, digits[zeros..].to_vec());
        }
        extra = zeros - 1;
    };
    let term =
        |place| digits[..=place].iter().rev().zip(HALF_PI).map(|(digit, bits)| digit * f64::from_bits(bits)).sum();
    let terms: Vec<f64> = (0..digits.len()).map(term).collect();
    let rest: f64 = terms.iter().rev().sum();
    (quadrant, sign * rest, sign * terms[1..].iter().fold(terms[0] - rest, |sum, term| sum + term))
}

/// `x / (π/2)`: the nearest integer modulo 4, then the sign and the first digits of the difference.
fn quarter_turns(x: f64, count: usize) -> (i32, f64, Vec<f64>) {
    const TWO_OVER_PI: [i64; 56] = [
        0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62, 0x95993c, 0x439041, 0xfe5163, 0xabdebb, 0xc561b7,
        0x246e3a, 0x424dd2, 0xe00649, 0x2eea09, 0xd1921c, 0xfe1deb, 0x1cb129, 0xa73ee8, 0x8235f5, 0x2ebb44, 0x84e99c,
        0x7026b4, 0x5f7e41, 0x3991d6, 0x398353, 0x39f49c, 0x845f8b, 0xbdf928, 0x3b1ff8, 0x97ffde, 0x05980f, 0xef2f11,
        0x8b5a0a, 0x6d1f6d, 0x367ecf, 0x27cb09, 0xb74f46, 0x3f669e, 0x5fea2d, 0x7527ba, 0xc7ebe5, 0xf17b3d, 0x0739f7,
        0x8a5292, 0xea6bfb, 0x5fb11f, 0x8d5d08, 0x560330, 0x46fc7b, 0x6babf0, 0xcfbc20, 0x9af436, 0x1da9e3, 0x91615e,
        0xe61b08,
    ];
    const DIGIT: i64 = (1 << 24) - 1;
    let exponent = (high(x) >> 20) - 1046;
    let mantissa = (x.to_bits() & ((1 << 52) - 1) | 1 << 52) as i64;
    let pieces = [mantissa >> 29, mantissa >> 5 & DIGIT, mantissa << 19 & DIGIT];
    // Earlier digits of 2/π only add whole turns.
    let skipped = (exponent - 3) / 24;
    let weight = |place: usize| exponent - 24 * (skipped + place as i32);
    let product = |place: usize| -> i64 {
        TWO_OVER_PI[..skipped as usize + place].iter().rev().zip(pieces).map(|(digit, piece)| digit * piece).sum()
    };
    let carried = |sign: i64| {
        let (mut digits, mut carry) = (vec![0; count], 0);
        for place in (0..count).rev() {
            carry = (carry >> 24) + sign * product(place);
            digits[place] = carry & DIGIT;
        }
        digits
    };
    let leading = carried(1)[..3].iter().fold(0, |number, &digit| number << 24 | digit as u128);
    let halves = (leading >> (-1 - weight(2)) & 7) as i32;
    let sign = if halves & 1 == 0 { 1 } else { -1 };
    let fraction = |(place, digit): (usize, i64)| libm::scalbn(digit as f64, weight(place)).fract();
    ((halves + 1) / 2, sign as f64, carried(sign).into_iter().enumerate().map(fraction).collect())
}
