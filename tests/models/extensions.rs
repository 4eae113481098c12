//! The shipped extensions, and the interface for more.

use std::path::Path;
use std::sync::atomic::{AtomicI32, Ordering};

use bogorvm::Options;
use bogorvm::model::{Checker, Extension, Frontier, Operation, Order, Pending, State, Store};

use crate::models::{Model, behaviour, options};

const QUEUE: &str = "extension Queue for Queue { typedef type<'a>; expdef Queue.type<'a> create<'a>(int); \
    actiondef enqueue<'a>(Queue.type<'a>, 'a); actiondef dequeue<'a>(Queue.type<'a>); expdef 'a getFront<'a>(Queue.type<'a>); \
    expdef int size<'a>(Queue.type<'a>); expdef boolean isFull<'a>(Queue.type<'a>); }";
const TIME: &str = "extension Time for Time { typedef Clock; expdef Time.Clock create(int ...); actiondef tick(Time.Clock); \
    expdef int now(Time.Clock); expdef boolean isDue(Time.Clock, int); expdef boolean mayTick(Time.Clock, int -> boolean); }";

#[test]
fn a_queue_is_bounded_and_first_in_first_out() {
    let run = |body: &str| {
        behaviour(&format!(
            "{QUEUE} Queue.type<int> q := Queue.create(2); active thread T() {{ Queue.enqueue(q, 1); {body} }}"
        ))
    };
    assert_eq!(
        run(
            "Queue.enqueue(q, 2); assert Queue.isFull(q); Queue.dequeue(q); Queue.enqueue(q, Queue.getFront(q) + Queue.size(q));"
        ),
        "q = [2, 3] of at most 2"
    );
    assert_eq!(run("Queue.enqueue(q, 2); Queue.enqueue(q, 3);"), "bad operation: Queue.enqueue: the queue is full");
    assert_eq!(run("Queue.dequeue(q); Queue.dequeue(q);"), "bad operation: Queue.dequeue: the queue is empty");
    assert_eq!(run("q := null; Queue.dequeue(q);"), "null dereference: Queue.dequeue: it is given null");
}

#[test]
fn a_components_subscribers_have_the_type_that_is_asked_for() {
    let run = |last: &str| {
        behaviour(&format!(
            "extension CAD for CAD {{ typedef Component; expdef CAD.Component createComponent(string);
              actiondef addSubscriberList(CAD.Component, string); actiondef addSubscriber<'a>(CAD.Component, string, 'a);
              expdef 'a[] getSubscribers<'a>(CAD.Component, string); }}
            int[] all; active thread T() {{ CAD.Component c; c := CAD.createComponent(\"gps\"); CAD.addSubscriberList(c, \"out\");
              CAD.addSubscriber(c, \"out\", 4); {last} all := CAD.getSubscribers(c, \"out\"); }}"
        ))
    };
    assert_eq!(run("CAD.addSubscriber(c, \"out\", 3);"), "all = [4, 3]");
    assert_eq!(run("CAD.addSubscriber(c, \"out\", 4294967296L);"), "bad cast: found `long` where `int` is wanted");
    assert_eq!(run("CAD.addSubscriber(c, \"out\", true);"), "bad cast: found `boolean` where `int` is wanted");
    assert_eq!(
        run("CAD.addSubscriber(c, \"in\", 3);"),
        "bad operation: CAD.addSubscriber: the component has no port \"in\""
    );
}

#[test]
fn a_correlator_fires_on_any_of_its_combinations() {
    let run = |inputs: &[u8]| {
        let arrivals: String = inputs
            .iter()
            .map(|input| format!("Correlator.arrive(c, {input}, fires); fired := 2 * fired + (fires ? 1 : 0);"))
            .collect();
        behaviour(&format!(
            "extension Correlator for Correlator {{ typedef type; expdef Correlator.type create(int ...); actiondef arrive(Correlator.type, int, lazy boolean); }}
            int fired; active thread T() {{ Correlator.type c; boolean fires; c := Correlator.create(3, 4); {arrivals} }}"
        ))
    };
    assert_eq!(
        [run(&[0, 0, 1, 1]), run(&[0, 2, 1, 0])],
        [format!("fired = {}", 0b0010), format!("fired = {}", 0b0101)]
    );
}

#[test]
fn only_the_highest_priority_runs_but_the_outside_world_always_may() {
    let run = |other: &str| {
        behaviour(&format!(
            "extension Priority for Priority {{ actiondef set(int); actiondef ignore(); }} int x;
            active thread High() {{ Priority.set(2); x := 1; x := x * 2; }} active thread Other() {{ {other} < x := x + 5; > }}"
        ))
    };
    assert_eq!(run("Priority.set(1);"), "x = 7");
    assert_eq!(run("Priority.set(2);"), "x = 12 | x = 2 | x = 7");
    assert_eq!(run("Priority.ignore();"), run("Priority.set(2);"));
}

#[test]
fn timeouts_come_in_proportion_and_only_relative_time_finds_an_overrun() {
    let ticks =
        "Time.tick(c); log := 100 * log + 10 * Time.now(c) + (Time.isDue(c, 0) ? 1 : 0) + (Time.isDue(c, 1) ? 2 : 0);"
            .repeat(4);
    assert_eq!(
        behaviour(&format!("{TIME} int log; active thread T() {{ Time.Clock c; c := Time.create(2, 3); {ticks} }}")),
        "log = 21324103"
    );
    let run = |guard: &str| {
        behaviour(&format!(
            "{TIME} Time.Clock c := Time.create(1); boolean busy; fun isIdle(int group) returns boolean = !busy;
            active thread Timer() {{ loc l: {guard} do {{ Time.tick(c); assert !busy; busy := true; }} goto l; }}
            active thread Group() {{ loc l: when busy do {{ busy := false; }} goto l; }}"
        ))
    };
    assert_eq!([run(""), run("when Time.mayTick(c, isIdle)")], ["assertion failed: !busy", ""]);
}

#[test]
fn the_shipped_extensions_pass_the_audit() {
    for sample in ["Pool", "PoolFixed", "Steering"] {
        let model = Path::new(crate::support::ROOT).join(format!("models/{sample}.bir"));
        Checker::default().audit(&model, &options(|it| it.max_states = Some(1000))).unwrap();
    }
}

struct Odd;

impl Extension for Odd {
    fn name(&self) -> &str {
        "Odd"
    }

    fn members(&self) -> &str {
        "typedef Bag; ptypedef Parity; expdef Odd.Bag unordered(); expdef Odd.Bag ordered(); actiondef put(Odd.Bag, int);
         expdef int any(Odd.Bag); expdef int ticket(); expdef Odd.Parity parity<'integral$a>('integral$a);
         expdef int twice(lazy int); expdef int swallow(lazy int);"
    }

    fn operation(&self, name: &str) -> Option<Operation> {
        static TICKETS: AtomicI32 = AtomicI32::new(0);
        Some(match name {
            "unordered" => |call| call.create(Order::Ignored, &[]),
            "ordered" => |call| call.create(Order::Kept, &[]),
            "put" => |call| {
                let [bag, element] = call.first();
                call.update(bag, |cells| cells.push(element))
            },
            "any" => |call| call.cell(call.arguments()[0], 0),
            "ticket" => |_| Ok(TICKETS.fetch_add(1, Ordering::Relaxed).into()),
            "parity" => |call| Ok((call.arguments()[0].integer() % 2).into()),
            "twice" => |call| Ok((call.force(0)?.integer() + call.force(0)?.integer()).into()),
            "swallow" => |call| Ok(call.force(0).unwrap_or(0.into())),
            _ => return None,
        })
    }

    fn show(&self, typedef: &str, cells: &[String]) -> String {
        format!("{typedef}{:?}", cells.iter().collect::<std::collections::BTreeSet<_>>())
    }
}

fn odd(declarations: &str) -> Model {
    Model::of(&format!("extension Odd for Odd {{ {} }} {declarations}", Odd.members()))
}

#[test]
fn the_audit_finds_each_kind_of_flaw() {
    let audit = |bag: &str, last: &str| {
        let model = odd(&format!(
            "Odd.Bag bag := Odd.{bag}(); int x; active [2] thread T(int i) {{ Odd.put(bag, i); {last} }}"
        ));
        Checker::default()
            .with_extension(Odd)
            .audit(&model.path(), &Options::default())
            .err()
            .map(|flaw| flaw.to_string())
            .unwrap_or_default()
    };
    assert_eq!(audit("unordered", ""), "");
    assert!(audit("unordered", "x := Odd.ticket();").contains("runs differently once it is undone"));
    assert!(audit("unordered", "x := Odd.any(bag);").contains("one encoding have different futures"));
    assert!(audit("ordered", "").contains("more than one encoding"));
}

#[test]
fn value_types_constraints_and_lazy_arguments_work() {
    let check = |body: &str| {
        let model = odd(&format!("{} Odd.Parity p; int x; active thread T() {{ {body} }}", crate::models::SET));
        let report = Checker::default().with_extension(Odd).check(&model.path(), &options(|it| it.outcomes = true));
        report.map_or_else(|error| error.to_string(), |report| report.to_string())
    };
    assert!(check("p := Odd.parity(7L); assert p == Odd.parity(1);").contains(r#"p = Parity{\"1\"}, x = 0"#));
    assert!(check("p := Odd.parity(0.5);").contains("expected a type that is integral"));
    assert!(check("x := Odd.twice(Set.choose(Set.create(1, 10)));").contains("3 outcomes"));
    assert!(check("x := Odd.swallow(1 / x);").contains("error: division by zero"));
}

#[test]
fn a_search_or_store_that_loses_states_proves_nothing() {
    struct Beam(Option<Pending>);
    impl Frontier for Beam {
        fn add(&mut self, pending: Pending, _: &State) {
            self.0 = Some(pending);
        }
        fn next(&mut self) -> Option<Pending> {
            self.0.take()
        }
    }
    struct Bits(u64);
    impl Store for Bits {
        fn insert(&mut self, encoding: &[u32]) -> bool {
            let bit = 1 << (encoding.iter().fold(0, |all, unit| all ^ unit) % 64);
            let is_new = self.0 & bit == 0;
            self.0 |= bit;
            is_new
        }
        fn is_exact(&self) -> bool {
            false
        }
    }
    let model = Model::of("int x; active [2] thread T(int i) { x := i; x := x + 1; }");
    let verdict = |checker: Checker| model.report(checker, &Options::default())["verdict"].clone();
    assert_eq!(verdict(Checker::default().with_search(Vec::new())), "verified");
    assert_eq!(verdict(Checker::default().with_search(Beam(None))), "incomplete");
    assert_eq!(verdict(Checker::default().with_store(Bits(0))), "incomplete");
}
