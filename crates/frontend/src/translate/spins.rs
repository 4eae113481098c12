//! Takes the spinning out of the JDK's queued locks.
//!
//! A waiter that has been woken tries the lock ever more often before it parks again. A failed try changes nothing, and
//! a later try that succeeds is a first try that was delayed, so the search loses no behaviour. It loses a state for each
//! value of the counter.

use super::Source;
use crate::classfile::op::{I2B, IAND, ICONST_1, IOR, ISHL};
use crate::classfile::{Code, Operation};

/// The count grows as `(byte) (count << 1 | 1)`. With `&` in the place of `|` it stays zero.
pub(super) fn keep_counts_at_zero(code: &mut Code, source: Source) {
    if !source.class.starts_with("java/util/concurrent/locks/") || !source.method.name.starts_with("acquire") {
        return;
    }
    const GROWTH: [u8; 5] = [ICONST_1, ISHL, ICONST_1, IOR, I2B];
    for start in 0..code.instructions.len().saturating_sub(GROWTH.len()) {
        let mut pairs = code.instructions[start..].iter().zip(GROWTH);
        if pairs.all(|(found, wanted)| matches!(found.operation, Operation::Plain(opcode) if opcode == wanted)) {
            code.instructions[start + 3].operation = Operation::Plain(IAND);
        }
    }
}
