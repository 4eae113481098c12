//! Threads and their frames.

use bogorvm_engine::limit::{Limit, MAX_FRAMES, MAX_THREADS};

use super::memory::{SLOTS, THREADS, frame, pair, thread};
use super::{Address, Fault, Machine, Outcome};
use crate::model::code::{Callee, Expression, Invocation, LocationId};
use crate::model::types::TypeId;

impl Machine<'_> {
    #[inline]
    pub fn enter(&mut self, thread: Address) {
        (self.thread, self.frame) = (thread, self.memory.address(thread + thread::FRAME));
    }

    /// 0 once the thread has ended.
    #[inline]
    pub(super) fn set_frame(&mut self, frame: Address) {
        self.memory.set(self.thread + thread::FRAME, frame.into());
        self.frame = frame;
    }

    #[inline]
    pub(super) fn go_to(&mut self, location: LocationId) {
        let at = self.frame + frame::PLACE;
        self.memory.set(at, pair(location, self.memory.halves(at).1));
    }

    #[inline]
    pub(super) fn runs_atomically(&self) -> bool {
        self.memory.halves(self.frame + frame::PLACE).1 & 1 != 0
    }

    fn new_frame(
        &mut self,
        function: usize,
        arguments: &[Expression],
        caller: Address,
        level: u32,
    ) -> Outcome<Address> {
        let function = &self.code.functions[function];
        let new = self.allocate(frame::FIRST_LOCAL as usize + function.locals.len())?;
        for (at, (index, local)) in ((new + frame::FIRST_LOCAL) as usize..).zip(function.locals.iter().enumerate()) {
            self.memory.words[at] =
                arguments.get(index).map_or(Ok(local.initial), |argument| self.evaluate(argument))?;
        }
        self.memory.words[(new + frame::CALLER) as usize] = caller.into();
        self.memory.words[(new + frame::PLACE) as usize] = pair(function.locations.start, level);
        Ok(new)
    }

    pub(super) fn invoke(&mut self, Invocation { callee, arguments, resume, is_atomic }: &Invocation) -> Outcome {
        let level = (self.memory.halves(self.frame + frame::PLACE).1 + 2) | u32::from(*is_atomic);
        if level as usize / 2 > MAX_FRAMES {
            return self.halt(Fault::Limit(Limit::Recursion));
        }
        let new = match *callee {
            Callee::Function(function) => self.new_frame(function, arguments, self.frame, level)?,
            Callee::Table(table) => {
                let (first, function) = self.dispatch(table, &arguments[0])?;
                let all: Vec<Expression> =
                    [Expression::Constant(first)].into_iter().chain(arguments[1..].iter().cloned()).collect();
                self.new_frame(
                    function,
                    &all[all.len() - self.code.functions[function].parameters..],
                    self.frame,
                    level,
                )?
            }
        };
        self.go_to(*resume);
        self.set_frame(new);
        Ok(())
    }

    /// The first argument's value, and the function that it picks.
    fn dispatch(&mut self, table: usize, first: &Expression) -> Outcome<(u64, usize)> {
        let table = &self.code.tables[table];
        let first = if table.on.is_some() { self.evaluate(first)? } else { self.object(first)?.into() };
        let key = if table.on.is_some() { first } else { self.memory.type_of(first as Address).0.into() };
        match table.rows.binary_search_by_key(&key, |row| row.0) {
            Ok(row) => Ok((first, table.rows[row].1)),
            Err(_) => self.fail("bad cast", "a virtual table has no row for an array"),
        }
    }

    #[inline(never)]
    pub(super) fn start_thread(&mut self, function: usize, arguments: &[Expression]) -> Outcome<Address> {
        let (frame, new) = (self.new_frame(function, arguments, 0, 2)?, self.allocate(thread::WORDS)?);
        let words = [
            (0, TypeId::TID.0),
            (thread::FRAME, frame),
            (thread::PRIORITY, i32::MAX as u32),
            (thread::FUNCTION, function as u32),
        ];
        words.into_iter().for_each(|(offset, word)| self.memory.words[(new + offset) as usize] = word.into());
        let mut slots = self.memory.slots().to_vec();
        match slots.iter().position(|&slot| slot == 0) {
            Some(free) => slots[free] = new.into(),
            None if slots.len() == MAX_THREADS => return self.halt(Fault::Limit(Limit::Threads)),
            None => slots.push(new.into()),
        }
        let table = self.allocate(slots.len())?;
        self.memory.words[table as usize..].copy_from_slice(&slots);
        self.memory.set(THREADS, table.into());
        self.memory.set(SLOTS, slots.len() as u64);
        Ok(new)
    }

    /// The locks that it holds stay taken.
    pub(super) fn end_thread(&mut self) {
        self.set_frame(0);
        self.set_wait(self.thread, 0, 0);
        self.memory.set(self.thread + thread::PRIORITY, 0);
        let (slot, _) = self.memory.threads().find(|&(_, thread)| thread == self.thread).expect("it was live");
        self.memory.set(self.memory.address(THREADS) + u32::from(slot), 0);
        let used = self.memory.slots().iter().rposition(|&slot| slot != 0).map_or(0, |last| last + 1);
        self.memory.set(SLOTS, used as u64);
    }
}
