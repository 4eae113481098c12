//! Generated litmus programs under the Java memory model: the checker's outcomes against an enumerator's and against HotSpot's.
//!
//! `BOGORVM_PROGRAMS` and `BOGORVM_FIRST_SEED` choose the programs, as for the other generated tests.

mod edges;
mod enumerate;
mod program;
mod weakened;

use std::collections::BTreeSet;
use std::io::Write;
use std::num::NonZero;
use std::path::Path;
use std::time::Duration;

use bogorvm::{Inputs, MemoryModel, Options, Program, Reduction, Verdict};
use program::Litmus;

use crate::differential::{javac, setting};
use crate::support;

const BATCH: usize = 500;

fn programs(count: u64) -> Vec<Litmus> {
    let first = setting("BOGORVM_FIRST_SEED", 0);
    (first..first + setting("BOGORVM_PROGRAMS", count)).map(Litmus::generate).collect()
}

fn compile(programs: &[Litmus]) -> (tempfile::TempDir, Program) {
    let sources: Vec<(String, String)> = programs.iter().map(|it| (it.class(), it.source())).collect();
    let classes = javac::compile(sources.iter().map(|(class, source)| (&**class, &**source)));
    let program = Program::open(&Inputs { paths: vec![classes.path().to_owned()], ..Inputs::default() }).unwrap();
    (classes, program)
}

fn outcomes(program: &Program, litmus: &Litmus, model: MemoryModel, reduction: Reduction) -> BTreeSet<String> {
    let mut options = Options::default();
    (options.main, options.outcomes, options.jobs) = (Some(litmus.class()), true, NonZero::new(1));
    (options.memory_model, options.reduction) = (Some(model), reduction);
    let report = program.check(&options).unwrap();
    assert_eq!(report.verdict(), Verdict::Verified, "{report}\n{}", litmus.source());
    serde_json::from_value(serde_json::to_value(report).unwrap()["outcomes"].take()).unwrap()
}

#[test]
fn the_checker_has_just_the_enumerators_outcomes() {
    let (programs, mut weak) = (programs(150), 0);
    for batch in programs.chunks(BATCH) {
        let (_classes, program) = compile(batch);
        for litmus in batch {
            let allowed = enumerate::outcomes(litmus);
            let twin = litmus.seed.is_multiple_of(8).then_some(Reduction::None);
            for reduction in [Reduction::Full].into_iter().chain(twin) {
                let found = outcomes(&program, litmus, MemoryModel::Java, reduction);
                let (missing, invented): (Vec<_>, Vec<_>) =
                    (allowed.difference(&found).collect(), found.difference(&allowed).collect());
                assert!(
                    found == allowed,
                    "{reduction:?} misses {missing:?} and invents {invented:?}:\n{}",
                    litmus.source()
                );
            }
            weak += usize::from(outcomes(&program, litmus, MemoryModel::Sc, Reduction::Full) != allowed);
        }
    }
    writeln!(
        std::io::stderr(),
        "litmus: {} programs, {weak} with more outcomes than sequential consistency",
        programs.len()
    )
    .unwrap();
    assert!(weak >= programs.len() / 10, "the programs hardly need the memory model");
}

#[test]
fn the_checker_has_all_of_hotspots_outcomes() {
    let mut programs = programs(100);
    programs.retain(|it| it.threads.len() == 2 && !it.may_buffer_loads());
    let mut weak = 0;
    for batch in programs.chunks(BATCH) {
        let (classes, program) = compile(batch);
        let mut java = support::jdk().tool("java");
        java.arg("-cp").arg(classes.path()).arg(Path::new(support::ROOT).join("tests/litmus/Stress.java"));
        let done = support::run(java.args(batch.iter().map(Litmus::class)), Duration::from_secs(1200)).unwrap();
        assert_eq!((done.code, done.stdout.lines().count()), (Some(0), batch.len()), "{}", done.stderr);
        for (litmus, line) in batch.iter().zip(done.stdout.lines()) {
            let real: BTreeSet<String> = line.split(',').map(str::to_owned).collect();
            let found = outcomes(&program, litmus, MemoryModel::Java, Reduction::Full);
            assert!(real.is_subset(&found), "HotSpot has {real:?}, and the checker {found:?}:\n{}", litmus.source());
            weak += usize::from(!real.is_subset(&outcomes(&program, litmus, MemoryModel::Sc, Reduction::Full)));
        }
    }
    writeln!(std::io::stderr(), "litmus on HotSpot: {} programs, {weak} of which it reordered", programs.len())
        .unwrap();
}
