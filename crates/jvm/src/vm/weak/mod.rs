//! The Java memory model: reads that see older stores, and stores that take effect out of turn.
//!
//! # Algorithm
//!
//! Each thread has a [view](crate::state::View) of how old a store it may still read at each location. An access picks one of
//! the stores that its view allows, as a choice of its step. A read sees that store, and a write goes just after it in the
//! modification order. Synchronisation passes views on:
//!
//! | access | does besides |
//! | --- | --- |
//! | plain read | nothing, so the next one may see an older store, for ever |
//! | opaque read | rules out the older stores of its location, and is not stale for ever |
//! | release write | leaves the thread's view with the store, and an update passes on the view of the store that it has read |
//! | acquire read | takes over the view that was left with the store |
//! | volatile access | also obeys one view that all volatile accesses and full fences share, and a read acquires all earlier volatile writes |
//!
//! For example, after `data = 1; flag = 1` the histories of both variables hold a zero that other threads may still read. If the flag is
//! written with release and read with acquire, whoever sees its 1 takes over a view that rules out the zero of `data`.
//!
//! Only the variables that are *concerned* have histories. That is a fact, which `concern.rs` learns. `edges.rs` has the other ways
//! in which views pass, `finals.rs` the rule for final fields, and `trust.rs` says whose accesses count.
//!
//! # The reduction
//!
//! The order of two critical sections or two calls on a queue now shows in the views, even if it shows nowhere else. So the step
//! rule applies as under `--por basic`, except that the JDK's calls are still atomic. The order of volatile accesses and full fences
//! is that of the steps, so those always commit. No order of two steps is skipped, and threads keep their names.
//!
//! # Departures
//!
//! From JLS 17.4: a read sees only a write that has run, which leaves out load buffering and values out of thin air. Longs and doubles
//! do not tear. The writes to a location have one order even if they are plain, so once a thread knows of two writes that raced, it sees the
//! same one each time. Volatile accesses are ordered as they run, so a volatile field of an object that was found through a race
//! is not seen as it was before an earlier write.
//!
//! From Bender and Palsberg (OOPSLA 2019): they too forbid load buffering for opaque accesses, but not for plain ones. Their volatile
//! access is a full fence on each side, which orders the accesses around it. Here, as in the JLS, it is ordered only with other volatile
//! accesses and full fences. A store-store fence is as strong as a release fence, and a load-load fence as an acquire fence.
//!
//! Accesses of different sizes to the same bytes, the reads of an object's `clone` and bulk operations on buffers see the newest store.

mod concern;
mod edges;
mod finals;
mod trust;

use bogorvm_base::Site;
use bogorvm_engine::limit::{Limit, MAX_OLD_STORES};
use bogorvm_engine::schedule::Reordering;
use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::program::Field;
pub(super) use edges::{LIFE, LOCK, Outlook, PERMIT};

use super::memory::{ByteOrder, EarlyTouch, Touch, read};
use super::{Effect, Finding, Halt, Location, Mode, Outcome, Trap, Vm};
use crate::state::{Author, Contents, Heap, History, Ref, Store, View};

/// Two accesses of which one is plain, and which happens-before does not order. The running thread makes the second.
#[derive(Debug, Clone, PartialEq)]
pub struct Unordered {
    pub variable: String,
    /// The application's lines.
    pub write: Site,
    pub access: Site,
    pub access_writes: bool,
}

/// One way in which an access can go.
#[derive(Clone, Copy)]
struct Way {
    /// Of the store that it reads, or that it is written after.
    age: u16,
    old: u64,
    new: Option<u64>,
    /// It is a weak compare-and-set that fails although it has found what it expects.
    is_spurious: bool,
}

impl Mode {
    fn acquires(self) -> bool {
        matches!(self, Mode::Acquire | Mode::Volatile)
    }

    fn releases(self) -> bool {
        matches!(self, Mode::Release | Mode::Volatile)
    }
}

impl Location {
    fn contents(self) -> Contents {
        match self.value {
            Type::Reference => Contents::References,
            _ => Contents::Numbers { length: self.length as u8, is_big_endian: self.view == Some(ByteOrder::Big) },
        }
    }

    fn channel(self) -> View {
        View::Channel(self.object, self.offset)
    }

    fn message(self, age: u16) -> View {
        View::Message(self.object, self.offset, age)
    }
}

impl Vm {
    fn own_view(&self) -> View {
        View::Thread(self.current)
    }

    /// For a reader: a field as the running thread last saw it, if that was stale, and else as it is.
    pub fn field_as_seen(&self, object: Ref, field: &Field) -> u64 {
        let seen = self.state.histories.now().last_seen(self.current, object, 8 * u64::from(field.offset));
        seen.unwrap_or_else(|| self.state.heap.load(object, field.offset))
    }

    pub fn element_as_seen(&self, array: Ref, element: Type, index: u32) -> u64 {
        let seen = self.state.histories.now().last_seen(self.current, array, Heap::element_offset(element, index));
        seen.unwrap_or_else(|| self.state.heap.load_element(array, element, index))
    }

    fn history_of(&self, at: Location) -> Option<usize> {
        self.state.histories.now().position(at.object, at.offset, at.contents())
    }

    fn pass_on(&mut self, from: View, to: View) {
        if self.state.histories.now().teaches(from, to) {
            self.state.histories.change().pass_on(from, to);
        }
    }

    /// As [`Vm::update`], which a read and a write are cases of. With `may_fail` it need not write although it could.
    #[inline(never)]
    pub(super) fn access_weakly(
        &mut self,
        touch: Touch,
        earlier: EarlyTouch,
        may_fail: bool,
        change: &dyn Fn(u64) -> Option<u64>,
    ) -> Outcome<(u64, bool)> {
        let at = touch.at;
        let newest = read(&self.state.heap, at, touch.mode);
        let may_write = touch.is_update || change(newest).is_some();
        let touch = Touch { writes: may_write, ..touch };
        let is_programs = !self.step.is_alone && self.is_programs(&touch);
        let is_concerned = is_programs && self.facts.is_concerned(at.variable);
        let mode = if is_programs { touch.mode } else { self.mode_of_trusted(&touch) };
        if may_write && (is_concerned || mode.releases() && self.knows_old_stores()) {
            // An encoding can give histories and views only to shared objects.
            self.state.heap.publish(at.object);
        }
        self.acquire_frozen(at);

        let ways = self.ways(&touch, is_concerned, may_fail, change);
        let way = ways[self.foresee_choice(ways.len() as u32)? as usize];
        let (reads, touch) = (touch.is_update || !may_write, Touch { writes: way.new.is_some(), ..touch });
        match earlier {
            Some(earlier) => self.touch(&[earlier, touch])?,
            None => self.touch(&[touch])?,
        }
        self.choose(ways.len() as u32, None)?;
        self.note_reordering(&touch, reads, way);

        if is_concerned {
            self.use_history(&touch, reads, way)?;
        } else {
            self.record_access(&touch, way.old, way.new);
            self.use_newest(&Touch { mode, ..touch }, reads, is_programs);
        }
        if let (Some(new), 0) = (way.new, way.age) {
            self.write(at, mode, new);
        }
        Ok((way.old, way.new.is_some()))
    }

    /// The first is what sequential consistency does.
    fn ways(&self, touch: &Touch, is_concerned: bool, may_fail: bool, change: &dyn Fn(u64) -> Option<u64>) -> Vec<Way> {
        let way = |age, old| Way { age, old, new: change(old), is_spurious: false };
        let mut ways = vec![way(0, read(&self.state.heap, touch.at, touch.mode))];
        if is_concerned && let Some(index) = self.history_of(touch.at) {
            let history = &self.state.histories.now().0[index];
            let views = [self.own_view()].into_iter().chain((touch.mode == Mode::Volatile).then_some(View::Total));
            let bound = views.map(|view| history.bound(view)).min().unwrap_or(0);
            let older =
                (1..=bound).zip(history.stores.windows(2)).map(|(age, pair)| (way(age, pair[1].value), pair[0]));
            ways.extend(older.filter(|(way, newer)| way.new.is_none() || !newer.is_update).map(|(way, _)| way));
        }
        let failures = ways.iter().filter(|way| may_fail && way.new.is_some());
        let failures: Vec<Way> = failures.map(|&way| Way { new: None, is_spurious: true, ..way }).collect();
        ways.extend(failures);
        ways
    }

    /// Tells the search and a replay that the access has gone a way that sequential consistency does not have.
    fn note_reordering(&mut self, touch: &Touch, reads: bool, way: Way) {
        if way.is_spurious {
            self.step.reordering = Reordering::Passing;
            self.record(touch.at.object, Effect::FailsSpuriously);
        } else if way.age > 0 {
            let can_last = reads && !touch.synchronises();
            self.step.reordering = if can_last { Reordering::Lasting } else { Reordering::Passing };
            let index = self.history_of(touch.at).expect("only a history has old stores");
            let stores = &self.state.histories.now().0[index].stores;
            let (author, newest) = (stores[0].author, read(&self.state.heap, touch.at, touch.mode));
            let author = author.expect("only the oldest store can have an unknown author");
            self.record_reordering(touch, if reads { way.old } else { way.new.unwrap_or(0) }, newest, author, reads);
        }
    }

    /// For a location without a history. A write there is seen by all at once.
    fn use_newest(&mut self, touch: &Touch, reads: bool, is_programs: bool) {
        let (at, me) = (touch.at, self.own_view());
        if !self.state.heap.has(at.object, Heap::SHARED) {
            return;
        }
        if reads && touch.mode.acquires() {
            self.pass_on(at.channel(), me);
            self.pass_on(at.message(0), me);
        }
        if is_programs {
            self.review_order(touch);
        }
        if touch.writes && self.facts.is_concerned(at.variable) {
            self.drop_old_stores(at);
        }
        if touch.writes && touch.mode.releases() {
            // A write inside an atomic call teaches no fact, so the variable may still pass for a constant.
            self.state.heap.set_flags(at.object, Heap::HAS_VIEWS);
            self.pass_on(me, at.channel());
            if self.facts.is_concerned(at.variable) {
                self.pass_on(me, at.message(0));
            }
        }
    }

    /// For a field of a clone, which a thread that finds it through a race may see as it was before the copy.
    pub(super) fn note_first_store(&mut self, at: Location, mode: Mode, value: u64) -> Outcome {
        let touch = at.touch(mode, true);
        let is_plain = self.step.is_weak && !self.step.is_alone && mode == Mode::Plain;
        if is_plain && self.facts.is_concerned(at.variable) && self.is_programs(&touch) {
            self.state.heap.publish(at.object);
            // This write passes no gate, so the variable may still pass for a constant.
            self.state.heap.set_flags(at.object, Heap::HAS_VIEWS);
            self.add_store(&touch, 0, value)?;
        }
        Ok(())
    }

    fn drop_old_stores(&mut self, at: Location) {
        let overlaps = |it: &History| {
            let length = if let Contents::Numbers { length, .. } = it.contents { length.into() } else { 8 };
            it.has_values()
                && it.object == at.object
                && it.offset < at.offset + at.length
                && at.offset < it.offset + length
        };
        if self.state.histories.now().0.iter().any(overlaps) {
            self.state.histories.change().drop_where(overlaps);
        }
    }

    fn use_history(&mut self, touch: &Touch, reads: bool, way: Way) -> Outcome {
        let (at, me) = (touch.at, self.own_view());
        if reads {
            self.pass_on(at.message(way.age), if touch.mode.acquires() { me } else { View::Pending(self.current) });
            if touch.mode == Mode::Volatile {
                self.pass_on(at.channel(), me);
            }
        }
        if way.age == 0 || way.new.is_some() && reads {
            self.record_access(touch, way.old, way.new);
        }
        if let Some(index) = self.history_of(at) {
            self.look_for_race(touch, index)?;
            if reads {
                self.read_store(touch, index, way);
            }
        }
        way.new.map_or(Ok(()), |new| self.add_store(touch, way.age, new))
    }

    fn look_for_race(&mut self, touch: &Touch, index: usize) -> Outcome {
        let history = &self.state.histories.now().0[index];
        let mut unknown = history.stores[..history.bound(self.own_view()).into()].iter();
        let Some(author) = unknown.find(|store| store.is_plain || !touch.synchronises()).and_then(|store| store.author)
        else {
            return Ok(());
        };
        let variable = self.name_of_variable(touch.at.object, touch.at.offset);
        let race = Unordered { variable, write: author.site, access: self.author().site, access_writes: touch.writes };
        if self.settings.stops_at_races {
            return Err(Trap::halt(Halt::Race(race, author.thread)));
        }
        self.findings.add(Finding::Race(race));
        Ok(())
    }

    fn read_store(&mut self, touch: &Touch, index: usize, way: Way) {
        let (me, reader) = (self.own_view(), self.current);
        let is_unordered = self.state.histories.now().0[index].bound(me) > way.age;
        if is_unordered && touch.at.value == Type::Reference {
            self.concern_all_that_is_reached(Ref::of(way.old));
        }
        let history = &mut self.state.histories.change().0[index];
        if touch.synchronises() {
            history.tighten(me, way.age);
        }
        if touch.mode == Mode::Volatile {
            history.tighten(View::Total, way.age);
        }
        history.stores.iter_mut().for_each(|store| _ = store.reader.take_if(|it| *it == reader));
        history.stores[usize::from(way.age)].reader = Some(reader);
    }

    fn author(&self) -> Author {
        let place = self.application_place().unwrap_or(self.stack.top().place());
        Author { thread: self.thread().object, site: place.site() }
    }

    fn add_store(&mut self, touch: &Touch, age: u16, value: u64) -> Outcome {
        let (at, me, is_plain) = (touch.at, self.own_view(), !touch.synchronises());
        if self.state.histories.now().stores() >= MAX_OLD_STORES {
            return Err(Trap::halt(Halt::Limit(Limit::OldStores)));
        } else if at.value == Type::Reference {
            self.concern_unfinished_objects(Ref::of(value));
            self.state.heap.publish(Ref::of(value));
        }
        let index = self.history_of(at).unwrap_or_else(|| {
            self.drop_old_stores(at);
            let histories = self.state.histories.change();
            histories.0.push(History::new(at.object, at.offset, at.contents()));
            histories.0.len() - 1
        });
        let store = Store { value, is_update: touch.is_update, is_plain, author: Some(self.author()), reader: None };
        let (displaced, fenced) = (read(&self.state.heap, at, touch.mode), View::Fenced(self.current));
        let histories = self.state.histories.change();
        histories.0[index].stores[0].value = displaced;
        histories.insert(index, age, store);
        histories.0[index].tighten(me, age);
        histories.pass_on(if touch.mode.releases() { me } else { fenced }, at.message(age));
        if touch.is_update {
            histories.pass_on(at.message(age + 1), at.message(age));
        }
        if touch.mode == Mode::Volatile {
            histories.pass_on(me, at.channel());
            histories.0[index].tighten(View::Total, age);
        }
        // A loop that keeps storing one value would never come back to a state. Two such stores allow all that three do.
        if let (0, [first, second, third, _, ..]) = (age, &histories.0[index].stores[..])
            && [first, second, third].iter().all(|store| store.is_plain && store.value == value)
            && (0..3).all(|age| !histories.has_message(at.object, at.offset, age))
        {
            histories.remove(index, 1);
        }
        Ok(())
    }
}
