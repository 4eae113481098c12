//! The JDK's methods that count as one step are linearizable, where nothing of them is trusted.

use bogorvm::{Options, Verdict};

use super::{check, open};

const CLASSES: [&str; 11] = [
    "ConcurrentHashMap",
    "ConcurrentHashMap.compute",
    "ConcurrentSkipListMap",
    "ConcurrentLinkedQueue",
    "CopyOnWriteArrayList",
    "ArrayBlockingQueue",
    "LinkedBlockingQueue",
    "LinkedBlockingDeque",
    "PriorityBlockingQueue",
    "LinkedTransferQueue",
    "CompletableFuture",
];

fn prove_all(calls_in_thread: u32) {
    let program = open("Trusted.java");
    for class in CLASSES {
        let mut options = Options::default();
        options.arguments = vec![class.to_owned(), calls_in_thread.to_string()];
        let report = program.check(&options).unwrap();
        assert_eq!(report.verdict(), Verdict::Verified, "{class}: {report}");
    }
}

#[test]
fn single_calls_are_linearizable() {
    prove_all(1);
}

#[test]
#[ignore = "takes a minute"]
fn pairs_of_calls_are_linearizable() {
    prove_all(2);
}

/// This is why the table leaves that method out.
#[test]
fn the_class_under_test_is_not_trusted_and_shows_its_steps() {
    let text = check(&open("Trusted.java"), "ConcurrentLinkedQueue.remove").to_string();
    assert!(text.contains("explains remove(1): false") && text.contains("ConcurrentLinkedQueue.java:"), "{text}");
    assert!(text.contains(".item: 1 -> null"), "{text}");
}
