//! Turns a seed into a program: picks the threads, a topic or two, and rows of those topics until it is big enough.

use fastrand::Rng;

use crate::differential::source::{self, Thread};
use crate::differential::statements::{ACCESSES, ADD_HOOK, AT_EXIT, Row, TOPICS, Topic};
use crate::differential::template::Vocabulary;
use crate::differential::{size, synchronisers};

/// Bounds on `size::interleavings`. A third worker costs that much before it does anything.
const BUDGET: usize = 7_000;
const BUDGET_FOR_THREE_WORKERS: usize = 45_000;
/// A violation hides the outcomes, which tell more, so most programs get no row that can cause one.
const RISKY_PERCENT: u8 = 28;
const ATTEMPTS: usize = 24;
/// One program in this many is about what a daemon does while main ends.
const EXIT_EVERY: u64 = 15;

pub struct Sample {
    pub seed: u64,
    pub class: String,
    pub source: String,
    pub spurious_wakeups: bool,
    pub has_modelled_locks: bool,
}

pub fn generate(seed: u64) -> Sample {
    let rng = Rng::with_seed(seed);
    let mut draft = if seed % EXIT_EVERY == EXIT_EVERY - 1 { Draft::around_exit(rng) } else { Draft::on_topics(rng) };
    let class = format!("P{seed}");
    let source = source::write(&class, &draft.threads, &mut draft.vocabulary);
    let waits = source::words(&source).any(|word| matches!(word, "wait" | "await" | "LockSupport"));
    let has_modelled_locks = source::words(&source).any(|word| synchronisers::NAMES.contains(&word));
    Sample { seed, class, source, has_modelled_locks, spurious_wakeups: waits && draft.percent(20) }
}

struct Draft {
    rng: Rng,
    vocabulary: Vocabulary,
    /// Main comes first.
    threads: Vec<Thread>,
    /// The threads that get statements. Main is often left to start and join the others.
    actors: Vec<usize>,
}

impl Draft {
    fn on_topics(rng: Rng) -> Draft {
        let mut draft = Draft::new(rng);
        let topics = [draft.topic(), draft.topic()];
        if draft.percent(RISKY_PERCENT) {
            draft.add_one_of(topics[0].risky);
        }
        draft.add_one_of(topics[0].safe);
        let wanted = draft.rng.usize(2..=5);
        for _ in 0..ATTEMPTS {
            let topic = [topics[0], topics[0], topics[1], &ACCESSES][draft.rng.usize(..4)];
            draft.try_add(topic.safe, wanted);
        }
        draft
    }

    /// Main starts one daemon and ends, in some programs with a shutdown hook.
    fn around_exit(mut rng: Rng) -> Draft {
        let mut vocabulary = Vocabulary::new(rng.fork(), 2);
        let row = AT_EXIT[rng.usize(..AT_EXIT.len())];
        let hook = (!row.contains("Hook") && rng.u8(..3) == 0).then_some(ADD_HOOK);
        let mut thread = |parts: &[&str], index: usize| {
            let statements = vocabulary.fill(parts, &vec![index; parts.len()]).expect("these name no other thread");
            Thread { statements, daemon: index > 0 }
        };
        let main: Vec<&str> = hook.into_iter().chain(["t1.start();", "$do"]).collect();
        let threads = vec![thread(&main, 0), thread(&[row], 1)];
        Draft { rng, vocabulary, threads, actors: Vec::new() }
    }

    fn new(mut rng: Rng) -> Draft {
        // One worker against main leaves room for the rows that run much JDK code.
        let workers = match rng.u8(..100) {
            0..20 => 1,
            20..95 => 2,
            _ => 3,
        };
        let main_acts = workers == 1 || (workers == 2 && rng.u8(..3) == 0);
        let mut draft = Draft {
            vocabulary: Vocabulary::new(rng.fork(), workers + 1),
            rng,
            threads: vec![Thread::default(); workers + 1],
            actors: (usize::from(!main_acts)..=workers).collect(),
        };
        for worker in 1..=workers {
            // A starter precedes its child, so main has joined it by the time it joins the child.
            let starter = if draft.percent(20) { worker - 1 } else { 0 };
            draft.threads[starter].statements.push(format!("t{worker}.start();"));
        }
        draft.threads[workers].daemon = draft.percent(12);
        draft
    }

    fn percent(&mut self, chance: u8) -> bool {
        self.rng.u8(..100) < chance
    }

    fn topic(&mut self) -> &'static Topic {
        let tickets: Vec<_> = TOPICS.iter().flat_map(|&topic| std::iter::repeat_n(topic, topic.weight)).collect();
        tickets[self.rng.usize(..tickets.len())]
    }

    fn add_one_of(&mut self, rows: &[Row]) {
        for _ in 0..ATTEMPTS {
            if self.try_add(rows, usize::MAX) {
                return;
            }
        }
    }

    /// Adds a random row, unless that makes the program too big or gives a thread over `wanted` statements.
    fn try_add(&mut self, rows: &[Row], wanted: usize) -> bool {
        let row = rows[self.rng.usize(..rows.len())];
        self.rng.shuffle(&mut self.actors);
        // The emptiest threads go first, or one would use up the budget.
        self.actors.sort_by_key(|&actor| self.threads[actor].work().count());
        let Some(runners) = self.actors.get(..row.len()) else { return false };
        let Some(parts) = self.vocabulary.fill(row, runners) else { return false };

        let mut threads = self.threads.clone();
        for (&runner, java) in runners.iter().zip(parts) {
            if threads[runner].work().count() >= wanted {
                return false;
            }
            let statements = &mut threads[runner].statements;
            // Parts that wait for each other keep one order in all threads, so that they cannot wait in a cycle.
            // Whatever main does before its first start is not concurrent.
            let earliest = if row.len() > 1 { statements.len() } else { usize::from(runner == 0) };
            statements.insert(self.rng.usize(earliest..=statements.len()), java);
        }
        let budget = match (threads.len() - 1, row.len()) {
            (3, _) => BUDGET_FOR_THREE_WORKERS,
            // Such rows would never fit, and the lock that they share keeps them far below the estimate.
            (_, 3) => 3 * BUDGET,
            _ => BUDGET,
        };
        let fits = size::interleavings(&threads) <= budget;
        if fits {
            self.threads = threads;
        }
        fits
    }
}
