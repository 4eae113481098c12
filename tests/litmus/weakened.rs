//! The lock-free samples are as weak as they can be: each fails if any one of its modes is lowered by a notch.

use std::fs;
use std::path::Path;

use bogorvm::{Inputs, MemoryModel, Options, Program, Verdict};

use crate::differential::javac;
use crate::support::ROOT;

const SAMPLES: [&str; 3] = ["LockFreeRing", "LockFreeSeqlock", "LockFreePeterson"];
const NOTCHES: [(&str, &str); 8] = [
    (".setVolatile(", ".setRelease("),
    (".getVolatile(", ".getAcquire("),
    (".setRelease(", ".setOpaque("),
    (".getAcquire(", ".getOpaque("),
    (".setOpaque(", ".set("),
    (".getOpaque(", ".get("),
    ("VarHandle.releaseFence();", ""),
    ("VarHandle.acquireFence();", ""),
];
/// Ends a line whose access would be right one notch lower too.
const SPARE: &str = "// A weaker mode would do.";

#[test]
fn each_weaker_copy_of_a_sample_fails() {
    let mut copies = Vec::new();
    for sample in SAMPLES {
        let source =
            fs::read_to_string(Path::new(ROOT).join("java-samples").join(sample).with_extension("java")).unwrap();
        let mut add = |text: &str, verdict| {
            let class = format!("{sample}{}", copies.len());
            copies.push((text.replace(sample, &class), class, verdict));
        };
        add(&source, Verdict::Verified);
        for (strong, weak) in NOTCHES {
            for (at, _) in source.match_indices(strong) {
                let (before, after) = (&source[..at], &source[at + strong.len()..]);
                let is_spare = after.lines().next().unwrap().ends_with(SPARE);
                add(
                    &format!("{before}{weak}/* weakened */{after}"),
                    if is_spare { Verdict::Verified } else { Verdict::Violation },
                );
            }
        }
    }
    assert!(copies.len() > 15);
    let classes = javac::compile(copies.iter().map(|(source, class, _)| (&**class, &**source)));
    let program = Program::open(&Inputs { paths: vec![classes.path().to_owned()], ..Inputs::default() }).unwrap();
    let mut faults = Vec::new();
    for (source, class, expected) in copies {
        let mut options = Options::default();
        (options.main, options.memory_model, options.livelocks) = (Some(class.clone()), Some(MemoryModel::Java), true);
        let report = program.check(&options).unwrap();
        let line = source.lines().find(|line| line.contains("weakened")).unwrap_or_default();
        faults.extend((report.verdict() != expected).then(|| format!("{class}: {line}\n{report}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
