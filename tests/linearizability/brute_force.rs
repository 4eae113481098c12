//! The twin: list every history of a random object with the step rule alone, and try all orders of each.

use bogorvm::{Inputs, Options, Program, Reduction, Verdict};

use super::json;
use crate::differential::javac;

const PROGRAMS: u64 = 24;

/// On two volatile cells, and a register that is the call's result.
#[derive(Clone, Copy)]
enum Action {
    Add(usize),
    Store(usize),
    Swap(usize),
}

struct Call {
    operation: usize,
    result: i32,
    start: usize,
    end: usize,
}

fn source(class: &str, operations: &[Vec<Action>]) -> String {
    let statement = |action: &Action| match action {
        Action::Add(cell) => format!("r += c{cell}.get();"),
        Action::Store(cell) => format!("c{cell}.set((r + 1) % 3);"),
        Action::Swap(cell) => format!("r = c{cell}.getAndSet(1);"),
    };
    let [first, second] = [0, 1].map(|index| operations[index].iter().map(statement).collect::<String>());
    format!(
        r#"import bogorvm.*; import java.util.concurrent.atomic.AtomicInteger;
        public class {class} {{
            final AtomicInteger c0 = new AtomicInteger(), c1 = new AtomicInteger();
            int a() {{ int r = 0; {first} return r; }}
            int b() {{ int r = 0; {second} return r; }}
            void calls(int thread) {{
                for (int i = 0; i < 2; i++) {{
                    int operation = Verify.choose(0, 1);
                    System.out.print(thread + "c" + operation + " ");
                    System.out.print(thread + "r" + (operation == 0 ? a() : b()) + " ");
                }}
            }}
            public static void main(String[] args) {{
                if (args.length > 0) {{
                    Linearizability.of({class}::new).operation("a").operation("b").upTo(0, 2, 2).check();
                    return;
                }}
                {class} object = new {class}();
                new Thread(() -> object.calls(1)).start();
                object.calls(0);
            }}
        }}"#
    )
}

fn calls_of(output: &str) -> Vec<Call> {
    let (mut calls, mut running) = (Vec::new(), [(0, 0); 2]);
    for (time, event) in output.split_whitespace().enumerate() {
        let (thread, number): (usize, i32) = (event[..1].parse().unwrap(), event[2..].parse().unwrap());
        match &event[1..2] {
            "c" => running[thread] = (number as usize, time),
            _ => calls.push(Call { operation: running[thread].0, result: number, start: running[thread].1, end: time }),
        }
    }
    calls
}

fn has_order(calls: &[&Call], cells: [i32; 2], operations: &[Vec<Action>]) -> bool {
    let can_be_first = |index: usize| {
        let (call, mut cells, mut result) = (calls[index], cells, 0);
        for &action in &operations[call.operation] {
            match action {
                Action::Add(cell) => result += cells[cell],
                Action::Store(cell) => cells[cell] = (result + 1) % 3,
                Action::Swap(cell) => result = std::mem::replace(&mut cells[cell], 1),
            }
        }
        calls.iter().all(|other| other.end > call.start)
            && result == call.result
            && has_order(&[&calls[..index], &calls[index + 1..]].concat(), cells, operations)
    };
    calls.is_empty() || (0..calls.len()).any(can_be_first)
}

#[test]
fn verdicts_are_those_of_trying_every_order_of_every_history() {
    let operations = |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut operation = || {
            let length = random.usize(1..=2);
            (0..length)
                .map(|_| [Action::Add, Action::Store, Action::Swap][random.usize(..3)](random.usize(..2)))
                .collect()
        };
        vec![operation(), operation()]
    };
    let sources: Vec<_> =
        (0..PROGRAMS).map(|seed| (format!("P{seed}"), source(&format!("P{seed}"), &operations(seed)))).collect();
    let classes = javac::compile(sources.iter().map(|(class, source)| (&**class, &**source)));
    let program = Program::open(&Inputs { paths: vec![classes.path().to_owned()], ..Inputs::default() }).unwrap();
    let mut failing = 0;
    for seed in 0..PROGRAMS {
        let mut options = Options::default();
        (options.main, options.outcomes, options.reduction) = (Some(format!("P{seed}")), true, Reduction::Basic);
        let listed = json(&program.check(&options).unwrap());
        assert_eq!(listed["verdict"], "verified");
        let is_linearizable =
            listed["outcomes"].as_array().unwrap().iter().all(|output| {
                has_order(&Vec::from_iter(&calls_of(output.as_str().unwrap())), [0, 0], &operations(seed))
            });
        let mut options = Options::default();
        (options.main, options.arguments) = (Some(format!("P{seed}")), vec!["check".to_owned()]);
        let report = program.check(&options).unwrap();
        let expected = if is_linearizable { Verdict::Verified } else { Verdict::Violation };
        assert_eq!(report.verdict(), expected, "seed {seed}: {report}");
        failing += u64::from(!is_linearizable);
    }
    assert!((3..PROGRAMS - 3).contains(&failing), "{failing} programs fail, which tests too little");
}
