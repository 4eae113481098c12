//! The public Rust API, as a program that depends on it uses it.

use std::path::Path;

use bogorvm::{Inputs, Options, Program, Verdict};

use crate::support;

fn open(program: &str) -> Program {
    let paths = support::compile(&[(&Path::new(support::ROOT).join(program), 17)]);
    Program::open(&Inputs { paths, class_path: Vec::new(), source_path: Vec::new(), jdk: None }).unwrap()
}

#[test]
fn cancelling_one_check_leaves_the_others_alone() {
    let (endless, mut options) = (open("tests/command/programs/Endless.java"), Options::default());
    (options.arguments, options.jobs) = (vec!["count".to_owned()], 1.try_into().ok());
    std::thread::scope(|scope| {
        let running = scope.spawn(|| endless.check(&options).unwrap());
        let fixed = open("java-samples/DeadlockFixed.java");
        options.cancellation.cancel();
        assert_eq!(fixed.check(&Options::default()).unwrap().verdict(), Verdict::Verified);
        let report = running.join().unwrap();
        assert_eq!(report.verdict(), Verdict::Incomplete);
        assert_eq!(serde_json::to_value(&report).unwrap()["reason"], "the check was interrupted");
    });
}
