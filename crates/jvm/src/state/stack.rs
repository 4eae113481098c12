//! A thread's frames, and the monitors that it holds.

use bogorvm_frontend::classfile::descriptor::{self, Type};
use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::program::code::{Code, Pc, Place, Reg};
use bogorvm_frontend::program::{Content, Live};

use super::Ref;

#[derive(Default)]
pub struct Stack {
    pub frames: Vec<Frame>,
    /// The frames' registers, end to end. Dead ones hold anything.
    pub slots: Vec<u64>,
    /// In the order in which they were taken.
    pub held: Vec<Hold>,
    /// The hash of its encoding, until it changes.
    pub(super) digest: Option<u128>,
    /// The shared objects that the encoding mentions, in order. Valid along with the digest.
    pub(super) roots: Vec<Ref>,
    /// An anonymous worker's objects, which the encoding leaves out. Valid along with the digest.
    pub(super) own: [Ref; 2],
}

#[derive(Clone, Copy)]
pub struct Frame {
    pub code: &'static Code,
    /// The operation that runs next, or whose callee is running.
    pub pc: Pc,
    /// Its first register among the stack's slots.
    pub base: u32,
    pub resume: Resume,
    /// That of its code, at hand for returns.
    pub first_site: u32,
    /// The caller's register that gets what it returns, if the call has said.
    pub result: Reg,
}

/// What a frame's caller does when the frame returns.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Resume {
    /// Takes the result of its call and goes on.
    After,
    /// Runs its operation again: the VM pushed this frame to prepare for it.
    Again,
}

#[derive(Clone, Copy)]
pub struct Hold {
    pub monitor: Ref,
    pub kind: HoldKind,
    pub count: u32,
    /// Where the program took it. Reports show this, but it is no part of the state.
    pub taken_at: Place,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum HoldKind {
    Monitor,
    /// A modelled exclusive lock. Its owner is kept as a monitor's is.
    Lock,
    ReadLock,
}

impl Frame {
    /// Two values of [`Frame::result`] that are no register.
    pub const NO_RESULT: Reg = Reg::MAX - 1;
    pub const UNSAID: Reg = Reg::MAX;

    #[inline]
    pub fn new(code: &'static Code, base: u32, resume: Resume) -> Frame {
        Frame { code, pc: 0, base, resume, first_site: code.first_site, result: Frame::UNSAID }
    }

    #[inline]
    pub fn place(&self) -> Place {
        Place { code: self.code, pc: self.pc }
    }

    #[inline]
    pub fn end(&self) -> usize {
        (self.base + self.code.registers) as usize
    }

    /// The locals in scope, with their slots. Without debug information, the receiver and the parameters.
    pub fn named_locals(&self) -> Vec<(String, Type, u16)> {
        let def = self.code.method.def;
        if def.variables().is_ok_and(|variables| !variables.is_empty()) {
            let named = def.locals_at(self.place().origin().offset).unwrap_or_default().into_iter();
            return named.map(|(name, descriptor, slot)| (name.to_owned(), Type::of(descriptor), slot)).collect();
        }
        let receiver = (!def.has(flag::STATIC)).then(|| ("this".to_owned(), Type::Reference));
        let parameters =
            (0..).zip(descriptor::parameters(def.descriptor)).map(|(nth, it)| (format!("arg{nth}"), Type::of(it)));
        let place = |next: &mut u16, (name, value): (String, Type)| {
            Some((name, value, std::mem::replace(next, *next + value.slots())))
        };
        receiver.into_iter().chain(parameters).scan(0, place).collect()
    }
}

impl Stack {
    #[inline]
    pub fn top(&self) -> &Frame {
        self.frames.last().expect("a live thread has a frame")
    }

    #[inline]
    pub fn top_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a live thread has a frame")
    }

    /// Pushes a frame whose first registers are `arguments`.
    pub fn push(&mut self, code: &'static Code, resume: Resume, arguments: &[u64]) {
        let frame = Frame::new(code, self.frames.last().map_or(0, Frame::end) as u32, resume);
        // The inner loop makes a call only where there is room for three arguments.
        self.slots.resize(self.slots.len().max(frame.end().max(frame.base as usize + 3)), 0);
        self.slots[frame.base as usize..][..arguments.len()].copy_from_slice(arguments);
        self.frames.push(frame);
    }

    /// None unless the local certainly holds such a value. The state has to keep locals.
    pub fn local(&self, frame: &Frame, slot: u16, value: Type) -> Option<u64> {
        let fits = frame.code.contents(frame.pc).get(usize::from(slot)) == Some(&Content::of(value));
        fits.then(|| self.slots[frame.base as usize + usize::from(slot)])
    }

    /// The live registers of the frame at a depth, counted from the bottom.
    #[inline]
    pub fn live(&self, depth: usize) -> Live<'static> {
        self.frames[depth].code.live(self.frames[depth].pc, self.is_calling(depth))
    }

    /// Whether the frame at a depth waits for the result of its call.
    #[inline]
    pub(super) fn is_calling(&self, depth: usize) -> bool {
        self.frames.get(depth + 1).is_some_and(|callee| callee.resume == Resume::After)
    }

    /// If the application's innermost frame is calling the JDK: the receiver of that call, or null if it has none.
    ///
    /// For reports only. The register may be dead, and then holds null if a collection has run since.
    pub fn library_receiver(&self) -> Option<Ref> {
        let own = self.frames.iter().rposition(|frame| frame.code.method.class.is_own());
        let callee = self.frames.get(own.map_or(0, |own| own + 1))?;
        let has_receiver = !callee.code.method.def.has(flag::STATIC);
        Some(if has_receiver { Ref::of(self.slots[callee.base as usize]) } else { Ref::NULL })
    }

    /// Takes another stack's content but not its digest, keeping this one's buffers.
    pub(super) fn copy_from(&mut self, other: &Stack) {
        self.frames.clone_from(&other.frames);
        // The slots beyond stay, so that calls find room.
        let used = other.frames.last().map_or(0, Frame::end);
        if self.slots.len() < used {
            self.slots.resize(used, 0);
        }
        self.slots[..used].copy_from_slice(&other.slots[..used]);
        self.held.clone_from(&other.held);
        self.digest = None;
    }
}

impl Clone for Stack {
    fn clone(&self) -> Stack {
        let mut copy = Stack::default();
        copy.copy_from(self);
        copy
    }
}
