use std::fs;
use std::path::Path;

use crate::command::{bogorvm, json, on, support};

const SEQUENCES: [&str; 10] = [
    "ArrayHeap",
    "BinomialHeap",
    "FibonacciHeap",
    "LinkedDeque",
    "LinkedStack",
    "SearchTree",
    "ToyFileSystem",
    "TreeMapOps",
    "TwoStackQueue",
    "UniqueStack",
];
const DELTA: [&str; 5] = ["--format", "json", "--search", "bfs", "--delta"];

#[test]
fn delta_stores_the_states_of_plain_breadth_first_search() {
    for name in SEQUENCES {
        let [plain, merged] = [&DELTA[..4], &DELTA].map(|flags| {
            let report = json(&on("check", &format!("tests/cases/drivers/{name}"), &[flags, &["--", "4"]].concat()));
            assert_eq!(report["verdict"], "verified", "{name}");
            [report["stats"]["states"].clone(), report["stats"]["transitions"].clone()]
        });
        assert_eq!(merged, plain, "{name}");
    }
}

/// The planted bug strikes when the operations are the last, the first, and the last twice more.
#[test]
fn delta_finds_a_planted_bug_whose_trace_replays() {
    let folder = tempfile::tempdir().unwrap();
    let sources = SEQUENCES.map(|name| {
        let path = Path::new(support::ROOT).join(format!("tests/cases/drivers/{name}.java"));
        let (text, choice) = (fs::read_to_string(path).unwrap(), "Verify.getInt(0, moves(n) - 1)");
        assert!(text.contains(choice), "{name}");
        let planted = "static int matched;
            static int planted(int move, int last) {
                matched = move == (matched == 1 ? 0 : last) ? matched + 1 : 0;
                assert matched < 4 : \"planted\";
                return move;
            }
            public static void main";
        let text = text.replace(choice, &format!("planted({choice}, moves(n) - 1)"));
        let source = folder.path().join(format!("{name}.java"));
        fs::write(&source, text.replace("public static void main", planted)).unwrap();
        source
    });
    for classes in support::compile(&sources.each_ref().map(|source| (&**source, 17))) {
        let saved = folder.path().join("trace.json");
        let start = ["check", classes.to_str().unwrap(), "--save", saved.to_str().unwrap()];
        let found = json(&bogorvm([&start[..], &DELTA, &["--", "4"]].concat()));
        assert_eq!(found["violation"]["message"], "planted", "{}", classes.display());
        let replayed = json(&bogorvm(["replay", saved.to_str().unwrap(), "--format", "json"]));
        assert_eq!((&replayed["violation"], &replayed["trace"]), (&found["violation"], &found["trace"]));
    }
}

#[test]
fn delta_needs_breadth_first_search() {
    let done = on("check", "tests/cases/drivers/LinkedStack", &["--delta", "--", "2"]);
    assert_eq!((done.code, done.stderr.trim()), (Some(2), "error: --delta needs --search bfs"));
}
