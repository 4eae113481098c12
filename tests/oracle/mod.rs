//! Whatever a real JVM does with a small random program, the checker must know that it can happen.
//!
//! A *scenario* has two or three threads that each make one to three calls of the JDK, drawn from the tables in
//! `families/`. It runs many times on HotSpot with jitter. Every output seen there must be among the checker's
//! `--outcomes`, and every hang must be reported as a deadlock or livelock.
//!
//! The test is one-sided: it cannot see an outcome that the checker invents, or one that is too rare for HotSpot to
//! show. The scenarios follow from their seeds and the JDK's release, but HotSpot's schedules do not, so a failure is
//! always a real gap and may yet need more runs to show again. Data races are not compared, since a JVM reports none.
//! Nor is a bulk copy likely to be seen half done: arrays that a search can afford take HotSpot one or two stores.
//!
//! | variable | meaning | default |
//! | --- | --- | --- |
//! | `BOGORVM_SCENARIOS` | how many scenarios | 40 |
//! | `BOGORVM_FIRST_SEED` | the first one's seed | 0 |
//! | `BOGORVM_RUNS` | real runs of each; a scenario with slow runs gets fewer | 1000 |
//! | `BOGORVM_FAMILY` | draws every scenario from this family | all, by weight |
//!
//! The long run is `BOGORVM_SCENARIOS=2000 BOGORVM_RUNS=2000`.

mod compare;
mod coverage;
mod generate;
mod hotspot;
mod source;
mod table;
mod tally;

use std::io::Write;
use std::{env, io};

use crate::support::jdk;
use compare::{Comparison, compare};
use generate::{alone, generate};
use hotspot::Outputs;
use source::Scenario;
use table::{Family, Operation, Tables};
use tally::Tally;

/// Starting javac costs more than compiling a scenario, so this many share a call.
const BATCH: usize = 250;

#[test]
fn the_checker_knows_every_real_outcome() {
    let tables = Tables::for_release(jdk().version);
    let family = env::var("BOGORVM_FAMILY").ok();
    let (first, runs) = (setting("BOGORVM_FIRST_SEED", 0), setting("BOGORVM_RUNS", 1000));
    let seeds: Vec<u64> = (first..first + setting("BOGORVM_SCENARIOS", 40)).collect();
    let mut tally = Tally::default();
    for batch in seeds.chunks(BATCH) {
        let scenarios: Vec<Scenario> = batch.iter().map(|&seed| generate(&tables, family.as_deref(), seed)).collect();
        let classes = hotspot::compile(&scenarios);
        for (scenario, real) in scenarios.iter().zip(hotspot::observe(classes.path(), &scenarios, runs)) {
            tally.record(scenario, &real, compare(classes.path(), scenario, &real));
        }
    }
    // Unlike `eprintln!`, this is shown when the test passes.
    writeln!(io::stderr(), "{tally}").unwrap();
    tally.assert_passed();
}

/// The comparison passes if either half is blind, so this shows that each can see.
#[test]
fn a_hang_is_noticed_and_a_wrong_report_fails() {
    let tables = Tables::for_release(jdk().version);
    let scenarios = [("Ends", "1 + 1"), ("Hangs", "new Semaphore(0).acquire();")].map(|(class, java)| {
        let operation = Operation { java, partner: None, reaches: Vec::new() };
        alone(&tables, &Family::default(), &operation, class.to_owned())
    });
    let classes = hotspot::compile(&scenarios);
    let real = hotspot::observe(classes.path(), &scenarios, 5);
    assert_eq!(real, [Outputs::from([("0=2 ".to_owned(), 5)]), Outputs::from([("HANG".to_owned(), 1)])]);

    let compared = |scenario: usize, outputs: usize| compare(classes.path(), &scenarios[scenario], &real[outputs]).ok();
    assert_eq!([compared(0, 0), compared(1, 1)], [Some(Comparison::Verified), Some(Comparison::Hangs)]);
    assert_eq!([compared(0, 1), compared(1, 0)], [None, None]);
}

#[test]
fn a_seed_always_gives_the_same_scenario() {
    let tables = Tables::for_release(jdk().version);
    for seed in 0..100 {
        assert_eq!(generate(&tables, None, seed).source, generate(&tables, None, seed).source);
    }
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} is not a number: {text}")))
}
