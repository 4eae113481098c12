//! What the workers of one pass share: the visited table, jobs for those that have run out of work, and the end.
//!
//! A job names states on its giver's path, and its taker expands each of them again from the first move. The giver
//! keeps them too. Whoever reaches a successor first claims it in the table, so little is done twice, and each worker
//! sees all the steps from a state, which the race check needs.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, AtomicUsize};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::Statistics;
use super::distributed::Witness;
use super::table::Table;
use crate::schedule::Move;

pub struct Team {
    pub size: usize,
    pub table: Table,
    /// Set if the pass is saved as it goes.
    pub period: Option<Period>,
    /// A worker waits for a job, or the pass is over. The hot path reads only this.
    needs_attention: AtomicBool,
    queue: Mutex<WorkQueue>,
    changed: Condvar,
    ended_by: OnceLock<usize>,
    signs: AtomicU8,
    states: AtomicU64,
    transitions: AtomicU64,
    depth: AtomicUsize,
}

struct WorkQueue {
    jobs: Vec<Job>,
    busy: usize,
    waiting: usize,
}

/// The part of a pass that lies between two checkpoints.
pub struct Period {
    /// It ends then, once some worker has taken so many transitions.
    pub due: Option<Instant>,
    pub least_transitions: u64,
    pub record: Mutex<Record>,
}

/// What the workers leave behind for a checkpoint, besides the table.
#[derive(Default)]
pub struct Record {
    pub witnesses: Vec<Witness>,
    /// The one at which a system stopped.
    pub last: Option<Witness>,
    /// The states that have yet to be expanded.
    pub jobs: Vec<Job>,
    /// The transitions that those will count again, less the skipped ones that nobody will count.
    pub miscounted: i64,
}

impl Period {
    pub fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().expect("nothing panics while it holds the record")
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Job {
    pub path: Vec<Move>,
    /// How far along the path the states lie, the nearest last.
    pub depths: Vec<usize>,
}

/// Something that one worker comes across, and that bears on how the whole pass ends.
#[derive(Clone, Copy)]
pub enum Sign {
    Learned = 1,
    Cycle = 2,
    DroppedRuns = 4,
    /// A step has led back to a state on its path, or the work has been shared, so that one could have gone unseen.
    MayLoop = 8,
    /// A step has passed a graph to `stopIfVisited`.
    Graphs = 16,
}

impl Team {
    /// Worker 0 starts with the first state.
    pub fn new(size: usize) -> Team {
        Team::with(size, Table::new(size), WorkQueue { jobs: Vec::new(), busy: 1, waiting: 0 }, None)
    }

    /// One that goes on from these jobs, with the states that are in the table already.
    pub fn for_period(size: usize, table: Table, jobs: Vec<Job>, period: Period) -> Team {
        Team::with(size, table, WorkQueue { jobs, busy: 0, waiting: 0 }, Some(period))
    }

    fn with(size: usize, table: Table, queue: WorkQueue, period: Option<Period>) -> Team {
        Team {
            size,
            states: AtomicU64::new(table.count()),
            table,
            period,
            needs_attention: AtomicBool::new(false),
            queue: Mutex::new(queue),
            changed: Condvar::new(),
            ended_by: OnceLock::new(),
            signs: AtomicU8::new(0),
            transitions: AtomicU64::new(0),
            depth: AtomicUsize::new(0),
        }
    }

    /// Call once all workers have left.
    pub fn into_parts(self) -> (Table, Record) {
        let mut record = self.period.as_ref().map(|it| std::mem::take(&mut *it.record())).unwrap_or_default();
        // They are taken from the end, and the workers' own are the newest.
        record.jobs.splice(..0, std::mem::take(&mut self.queue().jobs));
        (self.table, record)
    }

    /// Whether another search than a worker's own will go by the table.
    #[inline]
    pub fn shares_table(&self) -> bool {
        self.size > 1 || self.period.is_some()
    }

    fn queue(&self) -> MutexGuard<'_, WorkQueue> {
        self.queue.lock().expect("nothing panics while it holds the board")
    }

    fn update_attention(&self, queue: &WorkQueue) {
        self.needs_attention.store(queue.waiting > queue.jobs.len() || self.ended_by().is_some(), Relaxed);
    }

    #[inline]
    pub fn needs_attention(&self) -> bool {
        self.needs_attention.load(Relaxed)
    }

    pub fn give(&self, job: Job) {
        let mut queue = self.queue();
        queue.jobs.push(job);
        self.update_attention(&queue);
        self.changed.notify_one();
    }

    /// Waits for a job. None once nobody has work left, or the pass has been ended.
    pub fn take(&self, was_busy: bool) -> Option<Job> {
        let mut queue = self.queue();
        (queue.busy, queue.waiting) = (queue.busy - usize::from(was_busy), queue.waiting + 1);
        self.update_attention(&queue);
        let must_wait = |queue: &mut WorkQueue| queue.jobs.is_empty() && queue.busy > 0 && self.ended_by().is_none();
        let mut queue = self.changed.wait_while(queue, must_wait).expect("nothing panics while it holds the board");
        let job = queue.jobs.pop_if(|_| self.ended_by().is_none());
        (queue.busy, queue.waiting) = (queue.busy + usize::from(job.is_some()), queue.waiting - 1);
        self.update_attention(&queue);
        job
    }

    /// Ends the pass for everyone. Only the first worker to do so knows how it ended.
    pub fn end(&self, worker: usize) {
        let queue = self.queue();
        self.ended_by.get_or_init(|| worker);
        self.update_attention(&queue);
        self.changed.notify_all();
    }

    pub fn ended_by(&self) -> Option<usize> {
        self.ended_by.get().copied()
    }

    pub fn signal(&self, sign: Sign) {
        self.signs.fetch_or(sign as u8, Relaxed);
    }

    pub fn has(&self, sign: Sign) -> bool {
        self.signs.load(Relaxed) & sign as u8 != 0
    }

    /// Adds what a worker has done since it last reported.
    pub fn report(&self, now: Statistics, reported: &mut Statistics) {
        self.states.fetch_add(now.states.wrapping_sub(reported.states), Relaxed);
        self.transitions.fetch_add(now.transitions - reported.transitions, Relaxed);
        self.depth.fetch_max(now.depth, Relaxed);
        *reported = now;
    }

    pub fn statistics(&self) -> Statistics {
        Statistics {
            states: self.states.load(Relaxed),
            transitions: self.transitions.load(Relaxed),
            depth: self.depth.load(Relaxed),
        }
    }
}
