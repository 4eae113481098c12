//! The stores that have been overwritten but can still be read, and who can read them.
//!
//! The heap holds the newest store to each location. A [`History`] has the older ones, in their modification order, and a store
//! is named by its *age*, which is zero for the newest. A *view* gives each history a *bound*: the oldest age that it allows. A view
//! without a bound allows all, so nothing has to be said of the many that have never heard of a location.
//!
//! A store is dropped once no thread's view allows it, and a history once only the newest is left. So wherever all threads
//! have synchronised there are no histories, and the state is the one that sequential consistency has.

use bogorvm_base::Site;

use super::{Ref, ThreadId};

/// Whose view it is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum View {
    Thread(ThreadId),
    /// What the thread has read without acquiring it. Its next acquire fence does.
    Pending(ThreadId),
    /// The thread's view at its last release fence, which goes with each of its later stores.
    Fenced(ThreadId),
    /// All that has been released to something of an object, such as its monitor or the volatile field at this offset.
    Channel(Ref, u64),
    /// What goes with the store of this age at this offset of an object.
    Message(Ref, u64, u16),
    /// That of all volatile accesses and full fences so far, which have one order.
    Total,
    /// That of all threads which have ended.
    Ended,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Store {
    /// Not kept for the newest store.
    pub value: u64,
    /// It has read the next older store, so no other can come between the two.
    pub is_update: bool,
    pub is_plain: bool,
    /// Only reports look at the rest, so encodings leave it out. The oldest store may have no known author.
    pub author: Option<Author>,
    /// The thread whose last read of the location has seen this store.
    pub reader: Option<ThreadId>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Author {
    pub thread: Ref,
    /// The application's line.
    pub site: Site,
}

/// What a history is kept of.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Contents {
    /// Values of so many bytes.
    Numbers {
        length: u8,
        is_big_endian: bool,
    },
    References,
    /// No values, and two stores: this only tells who knows of the last write. For an array that is the last to any element.
    Summary,
}

#[derive(Debug, Clone)]
pub struct History {
    pub object: Ref,
    pub offset: u64,
    pub contents: Contents,
    /// By age.
    pub stores: Vec<Store>,
    /// In the order of [`View::key`].
    pub bounds: Vec<(View, u16)>,
}

#[derive(Debug, Clone, Default)]
pub struct Histories(pub Vec<History>);

impl View {
    /// Threads come first.
    #[inline]
    fn key(self) -> u128 {
        let (kind, object, offset, number) = match self {
            View::Thread(id) => (0, Ref::NULL, 0, id.0),
            View::Pending(id) => (1, Ref::NULL, 0, id.0),
            View::Fenced(id) => (2, Ref::NULL, 0, id.0),
            View::Total => (3, Ref::NULL, 0, 0),
            View::Ended => (4, Ref::NULL, 0, 0),
            View::Channel(object, offset) => (5, object, offset, 0),
            View::Message(object, offset, age) => (6, object, offset, age),
        };
        kind << 112 | u128::from(object.0) << 80 | u128::from(offset) << 16 | u128::from(number)
    }

    pub fn object(self) -> Option<Ref> {
        if let View::Channel(object, _) | View::Message(object, ..) = self { Some(object) } else { None }
    }

    pub fn thread(self) -> Option<ThreadId> {
        if let View::Thread(id) | View::Pending(id) | View::Fenced(id) = self { Some(id) } else { None }
    }
}

impl History {
    /// Of a location that has had one store so far.
    pub fn new(object: Ref, offset: u64, contents: Contents) -> History {
        History { object, offset, contents, stores: vec![Store::default()], bounds: Vec::new() }
    }

    pub fn oldest(&self) -> u16 {
        self.stores.len() as u16 - 1
    }

    #[inline]
    fn find(&self, view: View) -> Result<usize, usize> {
        let key = view.key();
        match view {
            View::Thread(_) => {
                let index = self.bounds.iter().take_while(|it| it.0.key() < key).count();
                self.bounds.get(index).filter(|it| it.0 == view).map_or(Err(index), |_| Ok(index))
            }
            _ => self.bounds.binary_search_by_key(&key, |it| it.0.key()),
        }
    }

    #[inline]
    pub fn bound(&self, view: View) -> u16 {
        self.find(view).map_or(self.oldest(), |index| self.bounds[index].1)
    }

    /// The view no longer allows anything older than this.
    pub fn tighten(&mut self, view: View, age: u16) {
        if age < self.oldest() {
            match self.find(view) {
                Ok(index) => self.bounds[index].1 = age.min(self.bounds[index].1),
                Err(index) => self.bounds.insert(index, (view, age)),
            }
        }
    }

    pub fn has_values(&self) -> bool {
        self.contents != Contents::Summary
    }

    /// The references that only this history may hold.
    pub fn old_references(&self) -> impl Iterator<Item = Ref> {
        self.stores[1..].iter().filter(|_| self.contents == Contents::References).map(|store| Ref::of(store.value))
    }
}

impl Histories {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn stores(&self) -> usize {
        self.0.iter().map(|history| history.stores.len()).sum()
    }

    pub fn position(&self, object: Ref, offset: u64, contents: Contents) -> Option<usize> {
        self.0.iter().position(|it| (it.object, it.offset, it.contents) == (object, offset, contents))
    }

    /// Whether [`Histories::pass_on`] would change anything.
    pub fn teaches(&self, from: View, to: View) -> bool {
        let is_news = |history: &History| match (from, to) {
            // A thread's bound is the quicker to find, and often settles it.
            (View::Thread(_), _) => history.bound(from) < history.oldest() && history.bound(from) < history.bound(to),
            _ => history.bound(to) > 0 && history.bound(from) < history.bound(to),
        };
        self.0.iter().any(is_news)
    }

    /// One view learns all that another knows.
    pub fn pass_on(&mut self, from: View, to: View) {
        self.pass_on_where(from, to, |_| true);
    }

    pub fn pass_on_where(&mut self, from: View, to: View, applies: impl Fn(&History) -> bool) {
        for history in self.0.iter_mut().filter(|history| applies(history)) {
            history.tighten(to, history.bound(from));
        }
    }

    /// These views allow everything again.
    pub fn forget(&mut self, is_gone: impl Fn(View) -> bool) {
        self.0.iter_mut().for_each(|history| history.bounds.retain(|it| !is_gone(it.0)));
    }

    /// The store gets this age, and those that had it or a greater one become older.
    pub fn insert(&mut self, index: usize, age: u16, store: Store) {
        let history = &mut self.0[index];
        history.stores.insert(age.into(), store);
        history.bounds.iter_mut().filter(|it| it.1 >= age).for_each(|it| it.1 += 1);
        let (object, offset) = (history.object, history.offset);
        self.renumber_messages(object, offset, |old| Some(old + u16::from(old >= age)));
    }

    /// The store must not be the newest or the oldest. A view that had it as its bound gets the next older one.
    pub fn remove(&mut self, index: usize, age: u16) {
        let history = &mut self.0[index];
        history.stores.remove(age.into());
        history.bounds.iter_mut().filter(|it| it.1 > age).for_each(|it| it.1 -= 1);
        let (object, offset) = (history.object, history.offset);
        self.renumber_messages(object, offset, |old| (old != age).then(|| old - u16::from(old > age)));
    }

    pub fn has_message(&self, object: Ref, offset: u64, age: u16) -> bool {
        self.0.iter().any(|history| history.find(View::Message(object, offset, age)).is_ok())
    }

    fn renumber_messages(&mut self, object: Ref, offset: u64, renumber: impl Fn(u16) -> Option<u16>) {
        for history in &mut self.0 {
            history.bounds.retain_mut(|(view, _)| match view {
                View::Message(of, at, age) if (*of, *at) == (object, offset) => {
                    renumber(*age).map(|new| *age = new).is_some()
                }
                _ => true,
            });
        }
    }

    /// Drops these histories, with the messages of their old stores.
    pub fn drop_where(&mut self, is_gone: impl Fn(&History) -> bool) {
        for history in self.0.extract_if(.., |history| is_gone(history)).collect::<Vec<_>>() {
            if history.has_values() {
                self.renumber_messages(history.object, history.offset, |age| (age == 0).then_some(0));
            }
        }
    }

    /// Drops the stores that none of these threads can read, and the bounds that say nothing.
    pub fn trim(&mut self, threads: &[ThreadId]) {
        for index in 0..self.0.len() {
            let history = &mut self.0[index];
            let oldest = threads.iter().map(|&id| history.bound(View::Thread(id))).max().unwrap_or(0);
            let is_shorter = oldest < history.oldest() && history.has_values();
            history.stores.truncate(usize::from(oldest) + 1);
            history.bounds.retain(|it| it.1 < oldest);
            if is_shorter {
                let (object, offset) = (history.object, history.offset);
                self.renumber_messages(object, offset, |age| (age <= oldest).then_some(age));
            }
        }
        self.0.retain(|history| history.stores.len() > 1);
    }

    /// What the thread saw when it last read the location, if that is not what the heap holds.
    pub fn last_seen(&self, thread: ThreadId, object: Ref, offset: u64) -> Option<u64> {
        let histories = self.0.iter().filter(|it| (it.object, it.offset) == (object, offset) && it.has_values());
        histories.flat_map(|it| &it.stores[1..]).find(|store| store.reader == Some(thread)).map(|store| store.value)
    }

    /// For the collector.
    pub(super) fn forward(&mut self, mut forward: impl FnMut(Ref) -> Ref) {
        for history in &mut self.0 {
            history.object = forward(history.object);
            for (age, store) in history.stores.iter_mut().enumerate() {
                if age > 0 && history.contents == Contents::References {
                    store.value = forward(Ref::of(store.value)).word();
                }
                store.author.iter_mut().for_each(|author| author.thread = forward(author.thread));
            }
            for (view, _) in &mut history.bounds {
                if let View::Channel(object, _) | View::Message(object, ..) = view {
                    *object = forward(*object);
                }
            }
            history.bounds.sort_unstable_by_key(|it| it.0.key());
        }
    }
}

/// The histories of the present state, after those of the marked states on the way to it.
#[derive(Clone, Default)]
pub struct Versions {
    none: Histories,
    versions: Vec<Histories>,
    /// How many of them a mark may come back to.
    marked: usize,
    /// It differs whenever the present histories may.
    revision: u64,
}

impl Versions {
    #[inline]
    pub fn now(&self) -> &Histories {
        self.versions.last().unwrap_or(&self.none)
    }

    #[inline]
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn change(&mut self) -> &mut Histories {
        self.revision += 1;
        if self.versions.len() == self.marked {
            self.versions.push(self.now().clone());
        }
        self.versions.last_mut().expect("there is one now")
    }

    /// None unless the running step has changed them.
    pub fn changed(&mut self) -> Option<&mut Histories> {
        self.revision += 1;
        self.versions[self.marked..].last_mut()
    }

    #[inline]
    pub(super) fn mark(&mut self) -> usize {
        self.marked = self.versions.len();
        self.marked
    }

    #[inline]
    pub(super) fn undo(&mut self, mark: usize) {
        if self.versions.len() > mark {
            self.versions.truncate(mark);
            self.revision += 1;
        }
        self.marked = mark;
    }
}
