//! Logarithms and hyperbolic functions, rounded as fdlibm 5.3 rounds them. The order of every operation matters.

use super::{high, polynomial, with_high};

const LN2_HIGH: f64 = f64::from_bits(0x3fe6_2e42_fee0_0000);
const LN2_LOW: f64 = f64::from_bits(0x3dea_39ef_3579_3c76);
/// `(ln(1 + s) - ln(1 - s)) / s - 2`, in powers of `s²` from the first.
const LOG: [u64; 7] = [
    0x3fe5_5555_5555_5593,
    0x3fd9_9999_9997_fa04,
    0x3fd2_4924_9422_9359,
    0x3fcc_71c5_1d8e_78af,
    0x3fc7_4664_96cb_03de,
    0x3fc3_9a09_d078_c69f,
    0x3fc2_f112_df3e_5244,
];

/// The exponent and a number with the same fraction, also for subnormal numbers.
fn normalise(x: f64) -> (i32, f64) {
    let (bias, x) = if x.is_normal() { (1023, x) } else { (1023 + 54, x * (1u64 << 54) as f64) };
    ((high(x) >> 20) - bias, x)
}

pub fn log(x: f64) -> f64 {
    if x <= 0.0 || !x.is_finite() {
        return libm::log(x);
    }
    let (exponent, x) = normalise(x);
    let fraction = high(x) & 0xf_ffff;
    let above_root_two = (fraction + 0x9_5f64) & 0x10_0000;
    let k = f64::from(exponent + (above_root_two >> 20));
    let f = with_high(x, fraction | (above_root_two ^ 0x3ff0_0000)) - 1.0;
    if (fraction + 2) & 0xf_ffff < 3 {
        let r = f * f * (0.5 - 1.0 / 3.0 * f);
        return k * LN2_HIGH - ((r - k * LN2_LOW) - f);
    }
    let s = f / (2.0 + f);
    let z = s * s;
    let w = z * z;
    let r = z * polynomial(w, &[LOG[0], LOG[2], LOG[4], LOG[6]]) + w * polynomial(w, &[LOG[1], LOG[3], LOG[5]]);
    if ((fraction - 0x6_147a) | (0x6_b851 - fraction)) > 0 {
        let half_square = 0.5 * f * f;
        k * LN2_HIGH - ((half_square - (s * (half_square + r) + k * LN2_LOW)) - f)
    } else {
        k * LN2_HIGH - ((s * (f - r) - k * LN2_LOW) - f)
    }
}

pub fn log10(x: f64) -> f64 {
    const LOG10_2_HIGH: f64 = f64::from_bits(0x3fd3_4413_509f_6000);
    const LOG10_2_LOW: f64 = f64::from_bits(0x3d59_fef3_11f1_2b36);
    if x <= 0.0 || !x.is_finite() {
        return libm::log10(x);
    }
    let (exponent, x) = normalise(x);
    let below_one = i32::from(exponent < 0);
    let k = f64::from(exponent + below_one);
    let x = with_high(x, (high(x) & 0xf_ffff) | ((0x3ff - below_one) << 20));
    (k * LOG10_2_LOW + std::f64::consts::LOG10_E * log(x)) + k * LOG10_2_HIGH
}

pub fn log1p(x: f64) -> f64 {
    let magnitude = high(x.abs());
    if x <= -1.0 || !x.is_finite() || magnitude < 0x3c90_0000 {
        return libm::log1p(x);
    }
    if magnitude < 0x3e20_0000 {
        return x - x * x * 0.5;
    }
    // 1 + x = 2^k (1 + f), and `lost` is what rounding that sum dropped.
    let (mut k, mut f, mut lost, mut tiny) = (0, x, 0.0, false);
    if magnitude >= if x > 0.0 { 0x3fda_827a } else { 0x3fd2_bec4 } {
        let exact = magnitude >= 0x4340_0000;
        let sum = if exact { x } else { 1.0 + x };
        k = (high(sum) >> 20) - 1023;
        if !exact {
            lost = if k > 0 { 1.0 - (sum - x) } else { x - (sum - 1.0) } / sum;
        }
        let fraction = high(sum) & 0xf_ffff;
        if fraction < 0x6_a09e {
            (f, tiny) = (with_high(sum, fraction | 0x3ff0_0000) - 1.0, fraction == 0);
        } else {
            k += 1;
            (f, tiny) = (with_high(sum, fraction | 0x3fe0_0000) - 1.0, (0x10_0000 - fraction) >> 2 == 0);
        }
    }
    let k = f64::from(k);
    let low = if k == 0.0 { 0.0 } else { k * LN2_LOW + lost };
    let half_square = 0.5 * f * f;
    if tiny {
        return k * LN2_HIGH - ((half_square * (1.0 - 2.0 / 3.0 * f) - low) - f);
    }
    let s = f / (2.0 + f);
    let r = s * s * polynomial(s * s, &LOG);
    k * LN2_HIGH - ((half_square - (s * (half_square + r) + low)) - f)
}

/// `e^x / 2`, for an `x` so large that `e^-x` is nothing beside it.
fn half_exp(x: f64) -> f64 {
    if high(x) < 0x4086_2e42 {
        return 0.5 * libm::exp(x);
    }
    let root = libm::exp(0.5 * x);
    0.5 * root * root
}

pub fn sinh(x: f64) -> f64 {
    let size = x.abs();
    let t = libm::expm1(size);
    match high(size) {
        ..0x3e30_0000 => size,
        0x3e30_0000..0x3ff0_0000 => 0.5 * (2.0 * t - t * t / (t + 1.0)),
        0x3ff0_0000..0x4036_0000 => 0.5 * (t + t / (t + 1.0)),
        _ => half_exp(size),
    }
    .copysign(x)
}

pub fn cosh(x: f64) -> f64 {
    let size = x.abs();
    match high(size) {
        ..0x3fd6_2e43 => {
            let t = libm::expm1(size);
            1.0 + t * t / (2.0 * (1.0 + t))
        }
        0x3fd6_2e43..0x4036_0000 => 0.5 * libm::exp(size) + 0.5 / libm::exp(size),
        _ => half_exp(size),
    }
}

pub fn tanh(x: f64) -> f64 {
    let size = x.abs();
    match high(size) {
        _ if x.is_nan() => x,
        ..0x3c80_0000 => size,
        0x3c80_0000..0x3ff0_0000 => {
            let t = libm::expm1(-2.0 * size);
            -t / (t + 2.0)
        }
        0x3ff0_0000..0x4036_0000 => 1.0 - 2.0 / (libm::expm1(2.0 * size) + 2.0),
        _ => 1.0,
    }
    .copysign(x)
}
