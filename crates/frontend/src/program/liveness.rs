//! Which registers a frame will still read, and which of those hold references.
//!
//! States leave dead registers out, and the collector follows only live references. A register's kind comes from its
//! next use, which verified code makes the same on all paths.

use super::code::{Code, Op, Pc, Reg};

pub struct Liveness {
    /// Words in a set, which has two bits for a register: live as a number, and live as a reference.
    width: usize,
    /// For each operation, the set before it runs.
    before: Vec<u64>,
    /// For each operation, the set without its own operands: what a caller keeps while its callee runs.
    across: Vec<u64>,
}

/// The live registers of one frame.
#[derive(Clone, Copy)]
pub struct Live<'a>(&'a [u64]);

impl Live<'_> {
    /// Two bits for each of the first 32 registers, of which one is set if it is live.
    #[inline]
    pub fn first_word(self) -> u64 {
        self.0.first().copied().unwrap_or(0)
    }

    /// Visits each register in order, with whether it holds a reference.
    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(usize, bool)) {
        for (index, &word) in self.0.iter().enumerate() {
            let mut rest = word;
            while rest != 0 {
                let bit = rest.trailing_zeros() as usize;
                visit(index * 32 + bit / 2, bit % 2 == 1);
                rest &= rest - 1;
            }
        }
    }
}

fn bit(reg: Reg, is_ref: bool) -> (usize, u64) {
    (usize::from(reg) / 32, 1 << (reg % 32 * 2 + u16::from(is_ref)))
}

fn remove(set: &mut [u64], reg: Reg) {
    let (word, number) = bit(reg, false);
    set[word] &= !(number * 3);
}

impl Code {
    /// The live registers at `pc`: before the operation, or while the call that it makes is under way.
    #[inline]
    pub fn live(&self, pc: Pc, calling: bool) -> Live<'_> {
        let liveness = self.liveness.get_or_init(|| Liveness::of(self));
        Live(
            &(if calling { &liveness.across } else { &liveness.before })[pc as usize * liveness.width..]
                [..liveness.width],
        )
    }
}

impl Liveness {
    fn of(code: &Code) -> Liveness {
        let width = (code.registers as usize).div_ceil(32);
        let mut before = vec![0; code.ops.len() * width];
        let mut across = before.clone();
        let (mut set, mut handler) = (vec![0; width], vec![0; width]);
        let union =
            |set: &mut [u64], other: &[u64]| set.iter_mut().zip(other).for_each(|(mine, theirs)| *mine |= theirs);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (pc, mut op) in code.ops.iter().copied().enumerate().rev() {
                let at = |pc: Pc| &before[pc as usize * width..][..width];
                set.fill(0);
                let next = op.falls_through().then_some(pc as Pc + 1);
                next.into_iter().chain(op.target().copied()).for_each(|pc| union(&mut set, at(pc)));
                if let Op::Switch { table, .. } = op {
                    table.cases.iter().map(|case| case.1).chain([table.default]).for_each(|pc| union(&mut set, at(pc)));
                }
                if let Some((&mut reg, _)) = op.result() {
                    remove(&mut set, reg);
                }
                for catch in code.catches_at(pc as Pc).filter(|_| op.may_throw()) {
                    handler.copy_from_slice(at(catch.target));
                    remove(&mut handler, code.thrown);
                    union(&mut set, &handler);
                }
                across[pc * width..][..width].copy_from_slice(&set);
                op.operands(|reg, is_ref| {
                    let (word, mask) = bit(reg, is_ref);
                    set[word] |= mask;
                });
                let old = &mut before[pc * width..][..width];
                changed |= *old != set;
                old.copy_from_slice(&set);
            }
        }
        Liveness { width, before, across }
    }
}
