//! Java's arithmetic on register words.

use bogorvm_frontend::classfile::op::*;

#[inline]
pub fn int(value: i32) -> u64 {
    u64::from(value as u32)
}

#[inline]
pub fn float(value: f32) -> u64 {
    u64::from(value.to_bits())
}

/// None for an integer division by zero.
#[inline(always)]
pub fn binary(opcode: u8, a: u64, b: u64) -> Option<u64> {
    let (ia, ib, la, lb) = (a as i32, b as i32, a as i64, b as i64);
    let (fa, fb, da, db) = (f32::from_bits(a as u32), f32::from_bits(b as u32), f64::from_bits(a), f64::from_bits(b));
    let order = |order: Option<std::cmp::Ordering>, unordered: i32| int(order.map_or(unordered, |order| order as i32));
    Some(match opcode {
        IADD => int(ia.wrapping_add(ib)),
        ISUB => int(ia.wrapping_sub(ib)),
        IMUL => int(ia.wrapping_mul(ib)),
        LADD => a.wrapping_add(b),
        LSUB => a.wrapping_sub(b),
        LMUL => a.wrapping_mul(b),
        IDIV | IREM | LDIV | LREM if b == 0 => return None,
        IDIV => int(ia.wrapping_div(ib)),
        IREM => int(ia.wrapping_rem(ib)),
        LDIV => la.wrapping_div(lb) as u64,
        LREM => la.wrapping_rem(lb) as u64,
        FADD => float(fa + fb),
        FSUB => float(fa - fb),
        FMUL => float(fa * fb),
        FDIV => float(fa / fb),
        FREM => float(fa % fb),
        DADD => (da + db).to_bits(),
        DSUB => (da - db).to_bits(),
        DMUL => (da * db).to_bits(),
        DDIV => (da / db).to_bits(),
        DREM => (da % db).to_bits(),
        ISHL => int(ia.wrapping_shl(b as u32)),
        ISHR => int(ia.wrapping_shr(b as u32)),
        IUSHR => u64::from((a as u32).wrapping_shr(b as u32)),
        LSHL => a.wrapping_shl(b as u32),
        LSHR => la.wrapping_shr(b as u32) as u64,
        LUSHR => a.wrapping_shr(b as u32),
        IAND | LAND => a & b,
        IOR | LOR => a | b,
        IXOR | LXOR => a ^ b,
        LCMP => int(la.cmp(&lb) as i32),
        FCMPL => order(fa.partial_cmp(&fb), -1),
        FCMPG => order(fa.partial_cmp(&fb), 1),
        DCMPL => order(da.partial_cmp(&db), -1),
        DCMPG => order(da.partial_cmp(&db), 1),
        _ => unreachable!("lowering gives only binary opcodes"),
    })
}

/// Rust's casts from floating point saturate and take NaN to zero, as Java's do.
#[inline]
pub fn unary(opcode: u8, a: u64) -> u64 {
    let (i, l, f, d) = (a as i32, a as i64, f32::from_bits(a as u32), f64::from_bits(a));
    match opcode {
        INEG => int(i.wrapping_neg()),
        LNEG => a.wrapping_neg(),
        FNEG => float(-f),
        DNEG => (-d).to_bits(),
        I2L => i64::from(i) as u64,
        I2F => float(i as f32),
        I2D => f64::from(i).to_bits(),
        L2I => int(i),
        L2F => float(l as f32),
        L2D => (l as f64).to_bits(),
        F2I => int(f as i32),
        F2L => f as i64 as u64,
        F2D => f64::from(f).to_bits(),
        D2I => int(d as i32),
        D2L => d as i64 as u64,
        D2F => float(d as f32),
        I2B => int(i32::from(i as i8)),
        I2C => u64::from(i as u16),
        I2S => int(i32::from(i as i16)),
        // The JVM has no opcode for narrowing to boolean, which keeps the low bit.
        IAND => a & 1,
        _ => unreachable!("lowering gives only unary opcodes"),
    }
}
