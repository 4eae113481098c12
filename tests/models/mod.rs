//! BIR models, through the library and the command.
//!
//! `INSTA_UPDATE=always cargo test --test models` refreshes the stored reports.

mod command;
mod counts;
mod errors;
mod extensions;
mod language;
mod samples;
use std::path::PathBuf;
use std::time::Duration;

use bogorvm::model::Checker;
use bogorvm::{Options, Reduction};
use serde_json::Value;

use crate::support;
use crate::support::Finished;

/// A model's file, alone in its folder.
struct Model {
    folder: tempfile::TempDir,
}

impl Model {
    /// The declarations begin in line 1.
    fn of(declarations: &str) -> Model {
        Model::saved_as(format!("system Test {{ {declarations} }}\n").as_bytes())
    }

    fn saved_as(bytes: &[u8]) -> Model {
        let model = Model { folder: tempfile::tempdir().unwrap() };
        std::fs::write(model.path(), bytes).unwrap();
        model
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("Test.bir")
    }

    fn report(&self, checker: Checker, options: &Options) -> Value {
        serde_json::to_value(checker.check(&self.path(), options).unwrap_or_else(|error| panic!("{error}"))).unwrap()
    }

    /// Runs the command in the model's folder.
    fn run(&self, arguments: &str) -> Finished {
        let words = shlex::split(arguments).unwrap();
        support::run(support::bogorvm().current_dir(&self.folder).args(words), Duration::from_secs(60)).unwrap()
    }
}

fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

/// The outcomes joined by ` | `, or else what went wrong. It is the same with and without reduction.
fn behaviour(declarations: &str) -> String {
    let [full, reduced] = [Reduction::None, Reduction::Full].map(|reduction| {
        let report = Model::of(declarations)
            .report(Checker::default(), &options(|it| (it.outcomes, it.reduction) = (true, reduction)));
        let outcomes = || {
            report["outcomes"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect::<Vec<_>>().join(" | ")
        };
        report["violation"]["summary"].as_str().or(report["reason"].as_str()).map_or_else(outcomes, str::to_owned)
    });
    assert_eq!(full, reduced, "{declarations}");
    full
}

const SET: &str = "extension Set for bogor.ext.SetModule { typedef type<'a>; expdef Set.type<'a> create<'a>('a ...); \
    expdef 'a choose<'a>(Set.type<'a>); expdef boolean isEmpty<'a>(Set.type<'a>); actiondef add<'a>(Set.type<'a>, 'a); \
    actiondef remove<'a>(Set.type<'a>, 'a); expdef boolean forAll<`t>(`t -> boolean, Set.type<`t>); }";
