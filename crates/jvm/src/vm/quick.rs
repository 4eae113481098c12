//! Quickening: a VM's own copy of each operation that it has run, with all that linking has found written into it.
//!
//! Lowered code is shared between workers, so what it links to lies behind cells and pointers. The inner loop would follow
//! four or five of those for a field or a call. It reads this table instead, which has one entry for each site of the program.
//!
//! An entry holds only what is the same in every state: offsets, permanent objects and code. Whether a class is initialised or
//! an access needs a gate is still tested each time, and the table is dropped when an agent replaces a method. `execute` is the
//! slow twin of every entry.

use std::collections::hash_map::Entry;

use bogorvm_frontend::bir::Dispatch;
use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::program::code::{CallSite, Code, FieldSite, Op, Orders, Pc, Place, Reg, SwitchTable, Target};
use bogorvm_frontend::program::{Class, LinkError, Method, Variable};
use rustc_hash::FxHashMap;

use super::objects::Permanents;
use super::{Location, Mode};
use crate::state::{Frame, Heap, Ref};

const FIRST_ROWS: usize = 256;
pub(super) const MANY: u8 = u8::MAX;
/// How many frames a call that is run without them may stand for.
pub(super) const MAX_SKIPPED_FRAMES: usize = 4;

/// As [`Op`]. A jump's target is a site.
#[derive(Clone, Copy)]
pub(super) enum Quick {
    /// It has not run yet, or was not linked then.
    Unlinked,
    /// Only `execute` runs it.
    Slow,
    Move {
        to: Reg,
        from: Reg,
    },
    Const {
        to: Reg,
        value: u64,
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
        target: u32,
    },
    If {
        orders: Orders,
        a: Reg,
        b: Reg,
        target: u32,
    },
    IfConst {
        orders: Orders,
        a: Reg,
        value: i32,
        target: u32,
    },
    IfSame {
        same: bool,
        a: Reg,
        b: Reg,
        target: u32,
    },
    IfNull {
        null: bool,
        a: Reg,
        target: u32,
    },
    Switch {
        a: Reg,
        first_site: u32,
        table: &'static SwitchTable,
    },
    GetField {
        to: Reg,
        object: Reg,
        field: Slot,
    },
    PutField {
        object: Reg,
        from: Reg,
        field: Slot,
    },
    GetStatic {
        to: Reg,
        statics: Ref,
        field: Slot,
    },
    PutStatic {
        from: Reg,
        statics: Ref,
        field: Slot,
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
        statics: Ref,
        class: u32,
        words: u32,
    },
    NewArray {
        to: Reg,
        length: Reg,
        class: &'static Class,
    },
    /// `passed` is the id of the class of the last object that did.
    Cast {
        object: Reg,
        passed: u32,
        class: &'static Class,
    },
    InstanceOf {
        to: Reg,
        object: Reg,
        class: &'static Class,
    },
    /// `call` is a place in one of the table's lists. `to` is as [`Frame::result`].
    CallStatic {
        to: Reg,
        call: u32,
        statics: Ref,
    },
    CallDirect {
        to: Reg,
        call: u32,
        receiver: Reg,
    },
    CallVirtual {
        to: Reg,
        call: u32,
        receiver: Reg,
        selector: u32,
    },
    /// A direct call whose method only stores its arguments in its receiver, as most constructors do.
    CallSetter {
        call: u32,
        receiver: Reg,
        stores: u32,
    },
    Return {
        from: Reg,
    },
    ReturnVoid,
}

const _: () = assert!(size_of::<Quick>() == 16);

/// What an access needs of a field.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    variable: Variable,
    offset: u16,
    value: Type,
    pub mode: Mode,
}

#[derive(Clone, Copy)]
pub(super) struct Call {
    pub site: &'static CallSite,
    pub pc: Pc,
    /// The size of the caller's frame.
    pub registers: u32,
    /// How many arguments there are, and their registers. `MANY` unless each takes one of the callee's first three.
    pub few: (u8, [Reg; 3]),
}

#[derive(Clone, Copy)]
pub(super) struct Callee {
    pub code: &'static Code,
    pub first_site: u32,
    pub registers: u32,
    pub body: Body,
}

#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Body {
    Ordinary,
    /// It is in the table of contracts, so a search has to see the call.
    Watched,
    /// The smallest methods are most of the calls in Java, and need no frame.
    Getter(Slot),
}

/// All that a setter does, with the setters that it calls on the same object.
#[derive(Default)]
pub(super) struct Stores {
    pub calls: u32,
    /// Each field, with the caller's register that it gets.
    pub fields: Vec<(Slot, Reg)>,
}

/// A recent row of the virtual tables.
#[derive(Clone, Copy)]
struct Row {
    class: u32,
    selector: u32,
    /// None for a native.
    callee: Option<Callee>,
}

#[derive(Default)]
pub(super) struct Table {
    /// By site.
    pub ops: Vec<Quick>,
    pub direct_calls: Vec<(Call, Callee)>,
    pub virtual_calls: Vec<Call>,
    pub stores: Vec<Stores>,
    pub rows: Rows,
    /// A dense number for each method that a virtual call names, by its address.
    selectors: FxHashMap<usize, u32>,
    /// What the linker's count of them was when this was empty.
    pub redefinitions: u32,
}

/// The virtual tables, as far as they have been used.
pub(super) struct Rows {
    /// Its length is a power of two.
    recent: Box<[Option<Row>]>,
    /// By the receiver's class, and the address of the method that is named.
    all: FxHashMap<(u32, usize), &'static Method>,
}

/// Most of a table is for code that ran before the base, which a copy of a VM never runs.
impl Clone for Table {
    fn clone(&self) -> Table {
        Table::default()
    }
}

impl Default for Rows {
    fn default() -> Rows {
        Rows { recent: vec![None; FIRST_ROWS].into(), all: FxHashMap::default() }
    }
}

impl Slot {
    fn of(site: &FieldSite) -> Option<Slot> {
        let field = site.field.get()?;
        let offset = field.offset.try_into().ok()?;
        Some(Slot { variable: field.variable, offset, value: field.value, mode: Mode::of(field) })
    }

    #[inline(always)]
    pub fn at(self, object: Ref) -> Location {
        let Slot { variable, offset, value, .. } = self;
        Location { object, offset: 8 * u64::from(offset), length: 8, variable, value, view: None }
    }
}

impl Callee {
    /// None unless it has been lowered.
    fn of(method: &'static Method) -> Option<Callee> {
        let Target::Code(code) = method.bound_target()? else { return None };
        let body = match code.ops[..] {
            _ if code.contract.is_in_table() => Body::Watched,
            _ if method.def.has(flag::STATIC) => Body::Ordinary,
            [Op::GetField { to, object: 0, site }, Op::Return { from } | Op::ReturnRef { from }] if to == from => {
                Slot::of(site).map_or(Body::Ordinary, Body::Getter)
            }
            _ => Body::Ordinary,
        };
        Some(Callee { code, first_site: code.first_site, registers: code.registers, body })
    }
}

impl Stores {
    /// `arguments` are the caller's registers, each with the callee's that it goes to. None if the method does anything else.
    fn add(&mut self, method: &'static Method, arguments: &[(Reg, Reg)]) -> Option<()> {
        let Callee { code, body: Body::Ordinary, .. } = Callee::of(method)? else { return None };
        let given = |reg: Reg| arguments.iter().find(|it| it.1 == reg).map(|it| it.0);
        self.calls += 1;
        for &op in code.ops.iter().take_while(|op| !matches!(op, Op::ReturnVoid)) {
            match op {
                Op::PutField { object: 0, from, site } => self.fields.push((Slot::of(site)?, given(from)?)),
                Op::Call { site, .. } if site.dispatch != Dispatch::Static && site.arguments[0].from == 0 => {
                    let inner =
                        site.callee.get().filter(|it| !it.by_receiver && (self.calls as usize) < MAX_SKIPPED_FRAMES)?;
                    let passed = site.arguments.iter().map(|it| Some((given(it.from)?, it.slot)));
                    self.add(inner.method, &passed.collect::<Option<Vec<_>>>().filter(|_| site.result == Type::Void)?)?;
                }
                _ => return None,
            }
        }
        Some(())
    }
}

impl Rows {
    #[inline(always)]
    fn index(&self, class: u32, selector: u32) -> usize {
        class.wrapping_add(selector.wrapping_mul(0x9E37)) as usize & (self.recent.len() - 1)
    }

    /// None if only `execute` can make the call.
    #[inline(always)]
    pub fn get(&mut self, heap: &Heap, receiver: Ref, selector: u32, site: &CallSite) -> Option<&Callee> {
        let class = heap.class_id(receiver);
        let mut index = self.index(class, selector);
        if !self.recent[index].as_ref().is_some_and(|row| row.class == class && row.selector == selector) {
            index = self.fill(heap.class(receiver), selector, site)?;
        }
        self.recent[index].as_ref()?.callee.as_ref()
    }

    /// Gives the row's place.
    #[cold]
    #[inline(never)]
    fn fill(&mut self, class: &'static Class, selector: u32, site: &CallSite) -> Option<usize> {
        let method = self.select(class, site.callee.get()?.method).ok()?;
        if self.all.len() > self.recent.len() {
            self.recent = vec![None; 4 * self.recent.len()].into();
        }
        // One that an agent has replaced never has a target.
        let is_settled = method.bound_target().is_some() || method.is_replaced();
        let row = Row { class: class.id, selector, callee: Callee::of(method) };
        let index = is_settled.then(|| self.index(class.id, selector))?;
        self.recent[index] = Some(row);
        Some(index)
    }

    #[inline]
    pub fn known(&self, class: &Class, named: &Method) -> Option<&'static Method> {
        self.all.get(&(class.id, std::ptr::from_ref(named).addr())).copied()
    }

    /// The method that runs if this one is called on an object of the class.
    pub fn select(&mut self, class: &'static Class, named: &'static Method) -> Result<&'static Method, LinkError> {
        Ok(match self.all.entry((class.id, std::ptr::from_ref(named).addr())) {
            Entry::Occupied(known) => known.get(),
            Entry::Vacant(unknown) => unknown.insert(class.select(named)?),
        })
    }
}

impl Table {
    /// Gives false if the operation is not linked yet.
    #[cold]
    #[inline(never)]
    pub fn quicken(&mut self, place: Place, heap: &Heap, permanents: &Permanents) -> bool {
        let end = place.code.first_site as usize + place.code.ops.len();
        self.ops.resize(self.ops.len().max(end), Quick::Unlinked);
        // Cold code runs once, so it is done a straight stretch at a time.
        let mut pc = place.pc;
        while let Some(quick) = self.translate(Place { pc, ..place }, heap, permanents) {
            self.ops[(place.code.first_site + pc) as usize] = quick;
            pc += 1;
            if !place.code.ops[pc as usize - 1].falls_through()
                || !matches!(self.ops[(place.code.first_site + pc) as usize], Quick::Unlinked)
            {
                break;
            }
        }
        pc > place.pc
    }

    fn translate(&mut self, Place { code, pc }: Place, heap: &Heap, permanents: &Permanents) -> Option<Quick> {
        let first_site = code.first_site;
        let statics_of = |class| statics_of(permanents, class);
        Some(match code.ops[pc as usize] {
            Op::Move { to, from } | Op::MoveRef { to, from } => Quick::Move { to, from },
            Op::Const { to, value } => Quick::Const { to, value },
            Op::Null { to } => Quick::Const { to, value: 0 },
            Op::Text { to, site } => {
                Quick::Const { to, value: permanents.texts.get(site.id as usize).filter(|it| !it.is_null())?.word() }
            }
            Op::AddConst { to, a, value } => Quick::AddConst { to, a, value },
            Op::Add { to, a, b } => Quick::Add { to, a, b },
            Op::Subtract { to, a, b } => Quick::Subtract { to, a, b },
            Op::Multiply { to, a, b } => Quick::Multiply { to, a, b },
            Op::Binary { opcode, to, a, b } => Quick::Binary { opcode, to, a, b },
            Op::Unary { opcode, to, a } => Quick::Unary { opcode, to, a },
            Op::Goto { target } => Quick::Goto { target: first_site + target },
            Op::If { orders, a, b, target } => Quick::If { orders, a, b, target: first_site + target },
            Op::IfConst { orders, a, value, target } => {
                Quick::IfConst { orders, a, value, target: first_site + target }
            }
            Op::IfSame { same, a, b, target } => Quick::IfSame { same, a, b, target: first_site + target },
            Op::IfNull { null, a, target } => Quick::IfNull { null, a, target: first_site + target },
            Op::Switch { a, table } => Quick::Switch { a, first_site, table },
            Op::GetField { to, object, site } => Quick::GetField { to, object, field: Slot::of(site)? },
            Op::PutField { object, from, site } => Quick::PutField { object, from, field: Slot::of(site)? },
            Op::GetStatic { to, site } => {
                Quick::GetStatic { to, statics: statics_of(site.field.get()?.class)?, field: Slot::of(site)? }
            }
            Op::PutStatic { from, site } => {
                Quick::PutStatic { from, statics: statics_of(site.field.get()?.class)?, field: Slot::of(site)? }
            }
            Op::Load { element, to, array, index } => Quick::Load { element, to, array, index },
            Op::Store { element, array, index, from } => Quick::Store { element, array, index, from },
            Op::Length { to, array } => Quick::Length { to, array },
            Op::New { to, site } => {
                let class = site.class.get().filter(|class| heap.knows(class))?;
                Quick::New { to, statics: statics_of(class)?, class: class.id, words: class.instance.words }
            }
            Op::NewArray { to, first, count: 1, site } => {
                Quick::NewArray { to, length: first, class: site.class.get()? }
            }
            Op::Cast { object, site } => {
                let class = *site.class.get()?;
                Quick::Cast { object, passed: class.id, class }
            }
            Op::InstanceOf { to, object, site } => Quick::InstanceOf { to, object, class: site.class.get()? },
            Op::Call { to, site } if site.result == Type::Void || to < Frame::NO_RESULT => {
                let to = if site.result == Type::Void { Frame::NO_RESULT } else { to };
                self.translate_call(
                    to,
                    Call { site, pc, registers: code.registers, few: few_arguments(site) },
                    permanents,
                )?
            }
            Op::Return { from } | Op::ReturnRef { from } => Quick::Return { from },
            Op::ReturnVoid => Quick::ReturnVoid,
            Op::Call { .. }
            | Op::NewArray { .. }
            | Op::Mirror { .. }
            | Op::Singleton { .. }
            | Op::Throw { .. }
            | Op::Enter { .. }
            | Op::Exit { .. }
            | Op::Dependent
            | Op::Refuse { .. } => Quick::Slow,
        })
    }

    fn translate_call(&mut self, to: Reg, call: Call, permanents: &Permanents) -> Option<Quick> {
        let (site, named) = (call.site, call.site.callee.get()?);
        let (receiver, index) = (site.arguments.first().map_or(0, |it| it.from), self.direct_calls.len() as u32);
        if named.by_receiver {
            let fresh = self.selectors.len() as u32;
            let selector = *self.selectors.entry(std::ptr::from_ref(named.method).addr()).or_insert(fresh);
            self.virtual_calls.push(call);
            return Some(Quick::CallVirtual { to, call: self.virtual_calls.len() as u32 - 1, receiver, selector });
        } else if named.method.is_replaced() || !matches!(named.method.bound_target()?, Target::Code(_)) {
            return Some(Quick::Slow);
        }
        let (callee, mut stores) = (Callee::of(named.method)?, Stores::default());
        let arguments = || site.arguments.iter().map(|it| (it.from, it.slot)).collect::<Vec<_>>();
        let quick = if site.dispatch == Dispatch::Static {
            Quick::CallStatic { to, call: index, statics: statics_of(permanents, named.method.class)? }
        } else if site.result == Type::Void && stores.add(named.method, &arguments()).is_some() {
            self.stores.push(stores);
            Quick::CallSetter { call: index, receiver, stores: self.stores.len() as u32 - 1 }
        } else {
            Quick::CallDirect { to, call: index, receiver }
        };
        self.direct_calls.push((call, callee));
        Some(quick)
    }
}

fn statics_of(permanents: &Permanents, class: &Class) -> Option<Ref> {
    permanents.statics.get(class.id as usize).copied().filter(|it| !it.is_null())
}

fn few_arguments(site: &CallSite) -> (u8, [Reg; 3]) {
    let mut registers = [0; 3];
    for (index, argument) in site.arguments.iter().enumerate() {
        match registers.get_mut(index).filter(|_| usize::from(argument.slot) == index) {
            Some(register) => *register = argument.from,
            None => return (MANY, registers),
        }
    }
    (site.arguments.len() as u8, registers)
}
