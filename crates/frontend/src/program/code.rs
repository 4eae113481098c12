//! Lowered code: the register operations that the VM runs.
//!
//! A frame's registers are the method's locals, then its operand stack. Each holds one word: an `int` or `float` in
//! the low half with the high half zero, so that equal values are equal words.

use std::ops::Range;
use std::sync::OnceLock;

use bogorvm_base::Site;

use super::liveness::Liveness;
use super::locals::Contents;
use super::{Class, Field, Method};
use crate::bir::{Dispatch, Label};
use crate::classfile::descriptor::Type;
use crate::classfile::{Member, Text};

pub type Reg = u16;

/// An index into [`Code::ops`].
pub type Pc = u32;

#[derive(Clone, Copy)]
pub enum Target {
    Code(&'static Code),
    /// The checker has its own version, which a VM remembers under this dense number.
    Native(u32),
    Unmodelled,
    Abstract,
}

/// What the checker takes on trust of a method, by its place in a table that the front end does not know.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Contract(pub u16);

impl Contract {
    pub const NONE: Contract = Contract(0);
    /// Code that a library may have been handed, and of which its contract says nothing.
    pub const CALLBACK: Contract = Contract(1);
    /// It only adds to an atomic number, and gives what that was or is.
    pub const ADDS: Contract = Contract(2);
    pub const FIRST_IN_TABLE: u16 = 3;

    /// The checker has to see each call, and the receiver stays live in its frame.
    #[inline]
    pub fn is_in_table(self) -> bool {
        self.0 >= Contract::FIRST_IN_TABLE
    }
}

pub struct Code {
    pub method: &'static Method,
    /// A hash of the method's name, the same in every process.
    pub key: u64,
    pub ops: Vec<Op>,
    /// Where each operation came from.
    pub origins: Vec<OpOrigin>,
    pub catches: Vec<Catch>,
    pub registers: u32,
    pub contract: Contract,
    /// The register in which a handler finds its exception.
    pub thrown: Reg,
    /// Operation `pc` is site `first_site + pc` of the whole program.
    pub first_site: u32,
    pub(super) liveness: OnceLock<Liveness>,
    pub(super) contents: OnceLock<Contents>,
    pub(super) freezes: OnceLock<bool>,
}

#[derive(Clone, Copy)]
pub struct OpOrigin {
    pub location: Label,
    pub line: u16,
    pub offset: u16,
}

/// One operation of the program.
#[derive(Clone, Copy)]
pub struct Place {
    pub code: &'static Code,
    pub pc: Pc,
}

impl Place {
    #[inline]
    pub fn site(self) -> Site {
        Site(self.code.first_site + self.pc)
    }

    /// The same in every process, unlike the site.
    #[inline]
    pub fn key(self) -> u64 {
        self.code.key.wrapping_add(u64::from(self.pc))
    }

    pub fn class(self) -> &'static Class {
        self.code.method.class
    }

    pub fn origin(self) -> OpOrigin {
        self.code.origins[self.pc as usize]
    }
}

pub struct Catch {
    pub covers: Range<Label>,
    pub class: &'static ClassSite,
    pub target: Pc,
}

/// Which orders of two numbers make a branch jump: bit 0 for less, bit 1 for equal, bit 2 for greater.
#[derive(Clone, Copy)]
pub struct Orders(pub u8);

impl Orders {
    #[inline]
    pub fn include(self, left: i32, right: i32) -> bool {
        self.0 >> (u8::from(left >= right) + u8::from(left > right)) & 1 != 0
    }
}

#[derive(Clone, Copy)]
pub enum Op {
    Move {
        to: Reg,
        from: Reg,
    },
    MoveRef {
        to: Reg,
        from: Reg,
    },
    Const {
        to: Reg,
        value: u64,
    },
    Null {
        to: Reg,
    },
    AddConst {
        to: Reg,
        a: Reg,
        value: i32,
    },
    Add {
        to: Reg,
        a: Reg,
        b: Reg,
    },
    Subtract {
        to: Reg,
        a: Reg,
        b: Reg,
    },
    Multiply {
        to: Reg,
        a: Reg,
        b: Reg,
    },
    /// Any other arithmetic on two values, by its JVM opcode.
    Binary {
        opcode: u8,
        to: Reg,
        a: Reg,
        b: Reg,
    },
    Unary {
        opcode: u8,
        to: Reg,
        a: Reg,
    },

    Goto {
        target: Pc,
    },
    If {
        orders: Orders,
        a: Reg,
        b: Reg,
        target: Pc,
    },
    IfConst {
        orders: Orders,
        a: Reg,
        value: i32,
        target: Pc,
    },
    IfSame {
        same: bool,
        a: Reg,
        b: Reg,
        target: Pc,
    },
    IfNull {
        null: bool,
        a: Reg,
        target: Pc,
    },
    Switch {
        a: Reg,
        table: &'static SwitchTable,
    },

    GetField {
        to: Reg,
        object: Reg,
        site: &'static FieldSite,
    },
    PutField {
        object: Reg,
        from: Reg,
        site: &'static FieldSite,
    },
    GetStatic {
        to: Reg,
        site: &'static FieldSite,
    },
    PutStatic {
        from: Reg,
        site: &'static FieldSite,
    },
    Load {
        element: Type,
        to: Reg,
        array: Reg,
        index: Reg,
    },
    Store {
        element: Type,
        array: Reg,
        index: Reg,
        from: Reg,
    },
    Length {
        to: Reg,
        array: Reg,
    },

    New {
        to: Reg,
        site: &'static ClassSite,
    },
    /// `count` registers from `first` hold the lengths; the site names the array's own class.
    NewArray {
        to: Reg,
        first: Reg,
        count: u8,
        site: &'static ClassSite,
    },
    Cast {
        object: Reg,
        site: &'static ClassSite,
    },
    InstanceOf {
        to: Reg,
        object: Reg,
        site: &'static ClassSite,
    },
    Mirror {
        to: Reg,
        site: &'static ClassSite,
    },
    Singleton {
        to: Reg,
        site: &'static ClassSite,
    },
    Text {
        to: Reg,
        site: &'static TextSite,
    },

    Call {
        to: Reg,
        site: &'static CallSite,
    },
    Return {
        from: Reg,
    },
    ReturnRef {
        from: Reg,
    },
    ReturnVoid,
    Throw {
        object: Reg,
    },
    Enter {
        object: Reg,
    },
    Exit {
        object: Reg,
    },
    /// Comes before a frame-only step that its BIR does not mark `independent`.
    Dependent,
    Refuse {
        reason: &'static Refusal,
    },
}

const _: () = assert!(size_of::<Op>() == 16);

pub struct Refusal(pub &'static str);

pub struct SwitchTable {
    /// Sorted by key.
    pub cases: Vec<(i32, Pc)>,
    pub default: Pc,
}

pub struct FieldSite {
    pub member: Member,
    pub value: Type,
    pub field: OnceLock<&'static Field>,
}

pub struct ClassSite {
    pub name: &'static str,
    pub class: OnceLock<&'static Class>,
}

pub struct TextSite {
    pub text: Text,
    /// A dense number, by which a VM remembers the string that it made.
    pub id: u32,
}

pub struct CallSite {
    pub member: Member,
    pub dispatch: Dispatch,
    /// The receiver, if any, then the parameters.
    pub arguments: Box<[Argument]>,
    pub result: Type,
    pub callee: OnceLock<Callee>,
}

#[derive(Clone, Copy)]
pub struct Callee {
    pub method: &'static Method,
    /// The receiver's class picks the method that runs.
    pub by_receiver: bool,
}

#[derive(Clone, Copy)]
pub struct Argument {
    pub from: Reg,
    /// The callee's local that receives it.
    pub slot: Reg,
    pub value: Type,
}

impl SwitchTable {
    pub fn target(&self, key: i32) -> Pc {
        self.cases.binary_search_by_key(&key, |(key, _)| *key).map_or(self.default, |index| self.cases[index].1)
    }
}

impl Code {
    /// The handlers that cover an operation, in the order in which they are tried.
    pub fn catches_at(&self, pc: Pc) -> impl Iterator<Item = &Catch> {
        let location = self.origins[pc as usize].location;
        self.catches.iter().filter(move |catch| catch.covers.contains(&location))
    }
}

impl Op {
    /// The register that the operation sets, and whether it gets a reference.
    pub fn result(&mut self) -> Option<(&mut Reg, bool)> {
        match self {
            Op::Move { to, .. }
            | Op::Const { to, .. }
            | Op::AddConst { to, .. }
            | Op::Add { to, .. }
            | Op::Subtract { to, .. }
            | Op::Multiply { to, .. }
            | Op::Binary { to, .. }
            | Op::Unary { to, .. }
            | Op::Length { to, .. }
            | Op::InstanceOf { to, .. } => Some((to, false)),
            Op::MoveRef { to, .. }
            | Op::Null { to }
            | Op::New { to, .. }
            | Op::NewArray { to, .. }
            | Op::Mirror { to, .. }
            | Op::Singleton { to, .. }
            | Op::Text { to, .. } => Some((to, true)),
            Op::GetField { to, site, .. } | Op::GetStatic { to, site } => Some((to, site.value == Type::Reference)),
            Op::Load { to, element, .. } => Some((to, *element == Type::Reference)),
            Op::Call { to, site } if site.result != Type::Void => Some((to, site.result == Type::Reference)),
            _ => None,
        }
    }

    /// Visits the registers that the operation reads, with whether each holds a reference.
    pub fn operands(self, mut visit: impl FnMut(Reg, bool)) {
        let mut each = |operands: &[(Reg, bool)]| operands.iter().for_each(|&(reg, is_ref)| visit(reg, is_ref));
        match self {
            Op::Move { from: a, .. }
            | Op::AddConst { a, .. }
            | Op::Unary { a, .. }
            | Op::IfConst { a, .. }
            | Op::Switch { a, .. }
            | Op::Return { from: a } => each(&[(a, false)]),
            Op::Add { a, b, .. }
            | Op::Subtract { a, b, .. }
            | Op::Multiply { a, b, .. }
            | Op::Binary { a, b, .. }
            | Op::If { a, b, .. } => {
                each(&[(a, false), (b, false)]);
            }
            Op::MoveRef { from: object, .. }
            | Op::IfNull { a: object, .. }
            | Op::GetField { object, .. }
            | Op::Length { array: object, .. }
            | Op::Cast { object, .. }
            | Op::InstanceOf { object, .. }
            | Op::ReturnRef { from: object }
            | Op::Throw { object }
            | Op::Enter { object }
            | Op::Exit { object } => each(&[(object, true)]),
            Op::IfSame { a, b, .. } => each(&[(a, true), (b, true)]),
            Op::PutField { object, from, site } => each(&[(object, true), (from, site.value == Type::Reference)]),
            Op::PutStatic { from, site } => each(&[(from, site.value == Type::Reference)]),
            Op::Load { array, index, .. } => each(&[(array, true), (index, false)]),
            Op::Store { element, array, index, from } => {
                each(&[(array, true), (index, false), (from, element == Type::Reference)])
            }
            Op::NewArray { first, count, .. } => {
                (first..first + Reg::from(count)).for_each(|reg| each(&[(reg, false)]))
            }
            Op::Call { site, .. } => {
                site.arguments.iter().for_each(|it| each(&[(it.from, it.value == Type::Reference)]))
            }
            Op::Const { .. }
            | Op::Null { .. }
            | Op::Goto { .. }
            | Op::GetStatic { .. }
            | Op::New { .. }
            | Op::Mirror { .. }
            | Op::Singleton { .. }
            | Op::Text { .. }
            | Op::ReturnVoid
            | Op::Dependent
            | Op::Refuse { .. } => {}
        }
    }

    /// Where a jump that is not a switch leads.
    pub fn target(&mut self) -> Option<&mut Pc> {
        match self {
            Op::Goto { target }
            | Op::If { target, .. }
            | Op::IfConst { target, .. }
            | Op::IfSame { target, .. }
            | Op::IfNull { target, .. } => Some(target),
            _ => None,
        }
    }

    pub fn falls_through(self) -> bool {
        !matches!(
            self,
            Op::Goto { .. }
                | Op::Switch { .. }
                | Op::Return { .. }
                | Op::ReturnRef { .. }
                | Op::ReturnVoid
                | Op::Throw { .. }
                | Op::Refuse { .. }
        )
    }

    pub fn may_throw(mut self) -> bool {
        use crate::classfile::op::{IDIV, IREM, LDIV, LREM};
        match self {
            Op::Binary { opcode, .. } => matches!(opcode, IDIV | IREM | LDIV | LREM),
            Op::Move { .. }
            | Op::MoveRef { .. }
            | Op::Const { .. }
            | Op::Null { .. }
            | Op::AddConst { .. }
            | Op::Add { .. }
            | Op::Subtract { .. }
            | Op::Multiply { .. }
            | Op::Unary { .. }
            | Op::Switch { .. }
            | Op::Text { .. }
            | Op::Return { .. }
            | Op::ReturnRef { .. }
            | Op::ReturnVoid
            | Op::Dependent => false,
            _ => self.target().is_none(),
        }
    }
}
