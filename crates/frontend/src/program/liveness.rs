//! Which registers a frame will still read, and which of those hold references.
//!
//! States leave dead registers out, and the collector follows only live references. A register's kind comes from its
//! next use, which verified code makes the same on all paths.
//!
//! A JVM's interpreter keeps the object in a dead local alive, which a program can tell by calling `System.gc`. So in an
//! application's class that calls it, every local that holds a reference counts as live.

use super::code::{Code, Op, Pc, Reg};
use super::{Content, Origin};
use super::{Field, Method};
use crate::classfile::flag;

pub struct Liveness {
    /// Words in a set, which has two bits for a register: live as a number, and live as a reference.
    width: usize,
    /// For each operation, the set before it runs.
    before: Vec<u64>,
    /// For each operation, the set without its own operands: what a caller keeps while its callee runs.
    across: Vec<u64>,
    /// If these sets have dead locals in them, the sets without.
    needed: Option<Box<Liveness>>,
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

    pub fn has(self, reg: Reg) -> bool {
        let (word, number) = bit(reg, false);
        self.0[word] & (number * 3) != 0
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
        self.liveness.get_or_init(|| Liveness::of(self)).at(pc, calling)
    }

    /// Whether it is a constructor of a class with final fields. It then keeps its object in register 0 until it returns.
    pub fn sets_final_fields(&self) -> bool {
        let is_final = |field: &Field| field.def.has(flag::FINAL) && !field.def.has(flag::STATIC);
        self.method.def.name == "<init>"
            && self.method.class.fields().iter().any(is_final)
            && self.ops.iter().copied().all(|mut op| op.result().is_none_or(|(reg, _)| *reg != 0))
    }

    /// Whether its return freezes final fields. The object of a lambda has no constructor, but a method that makes and gives it.
    pub fn freezes_final_fields(&self) -> bool {
        let Method { class, def, .. } = self.method;
        let makes_lambda = || def.has(flag::STATIC) && class.fields().first().is_some_and(|it| it.def.name == "arg$1");
        *self.freezes.get_or_init(|| self.sets_final_fields() || class.def.version == 0 && makes_lambda())
    }

    /// As [`Code::live`], but only the registers that will be read again.
    pub fn needed(&self, pc: Pc, calling: bool) -> Live<'_> {
        let liveness = self.liveness.get_or_init(|| Liveness::of(self));
        liveness.needed.as_deref().unwrap_or(liveness).at(pc, calling)
    }
}

impl Liveness {
    #[inline]
    fn at(&self, pc: Pc, calling: bool) -> Live<'_> {
        Live(&(if calling { &self.across } else { &self.before })[pc as usize * self.width..][..self.width])
    }

    fn of(code: &Code) -> Liveness {
        let (mut needed, class) = (Liveness::by_use(code), code.method.class);
        if code.contract.is_in_table() || code.sets_final_fields() {
            let sets = needed.before.chunks_mut(needed.width).chain(needed.across.chunks_mut(needed.width));
            sets.for_each(|set| set[0] |= bit(0, true).1);
        }
        if class.origin != Origin::Application || !class.def.attributes.pool.has_text("gc") {
            return needed;
        }
        let (width, mut before, mut across) = (needed.width, needed.before.clone(), needed.across.clone());
        for pc in 0..code.ops.len() {
            for (reg, _) in (0..).zip(code.contents(pc as Pc)).filter(|(_, content)| **content == Content::Reference) {
                let (word, mask) = bit(reg, true);
                before[pc * width + word] |= mask;
                across[pc * width + word] |= mask;
            }
        }
        Liveness { width, before, across, needed: Some(Box::new(needed)) }
    }

    fn by_use(code: &Code) -> Liveness {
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
        Liveness { width, before, across, needed: None }
    }
}
