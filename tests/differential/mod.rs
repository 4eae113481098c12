//! Reduced search must agree with full search on random concurrent programs.
//!
//! `BOGORVM_PROGRAMS` sets how many are tried and `BOGORVM_FIRST_SEED` where they start, so
//! `BOGORVM_PROGRAMS=1 BOGORVM_FIRST_SEED=17 cargo test differential::` repeats one failure.

mod compare;
mod declarations;
mod drivers;
mod generate;
pub mod javac;
pub mod memory;
mod size;
mod source;
mod statements;
mod synchronisers;
mod tally;
mod template;

use std::io::Write;
use std::num::NonZero;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, io, thread};

use generate::{Sample, generate};
use tally::Tally;

/// A program keeps every class that it has loaded, so none is given too many.
const BATCH: usize = 500;

#[test]
fn reduced_and_full_search_agree() {
    let first = setting("BOGORVM_FIRST_SEED", 0);
    let seeds: Vec<u64> = (first..first + setting("BOGORVM_PROGRAMS", 300)).collect();
    let tally = Mutex::new(Tally::default());
    for batch in seeds.chunks(BATCH) {
        let samples: Vec<Sample> = batch.iter().copied().map(generate).collect();
        compare_batch(&samples, &tally);
    }
    let tally = tally.into_inner().unwrap();
    // Unlike `eprintln!`, this is shown when the test passes.
    writeln!(io::stderr(), "{tally}").unwrap();
    tally.assert_passed();
}

#[test]
fn a_seed_always_gives_the_same_program() {
    for seed in 0..100 {
        assert_eq!(generate(seed).source, generate(seed).source);
    }
}

fn compare_batch(samples: &[Sample], tally: &Mutex<Tally>) {
    let classes =
        javac::compile(samples.iter().map(|sample| (&*sample.class, &*sample.source)).chain([memory::FORCER]));
    let inputs = bogorvm::Inputs { paths: vec![classes.path().to_owned()], ..Default::default() };
    let program = bogorvm::Program::open(&inputs).expect("the compiled programs should open");
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, NonZero::get) {
            scope.spawn(|| {
                while let Some(sample) = samples.get(next.fetch_add(1, Ordering::Relaxed)) {
                    let result = compare::compare(&program, classes.path(), sample);
                    tally.lock().unwrap().record(sample, result);
                }
            });
        }
    });
}

pub fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} is not a number: {text}")))
}
