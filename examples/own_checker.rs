//! A checker for one domain, built from outside the crate: an extension, a scheduler, a search and a state store.
//!
//! `cargo run --example own_checker` checks `examples/Car.bir` with and without the scheduler.

use std::collections::{HashSet, VecDeque};
use std::path::Path;

use bogorvm::model::{Checker, Extension, Frontier, Operation, Order, Pending, Scheduler, State, Store, Thread};
use bogorvm::{Error, Options, Verdict};

/// A multiset. Its cells are its elements, and their order is no part of the state.
struct Bag;

impl Extension for Bag {
    fn name(&self) -> &str {
        "Bag"
    }

    fn members(&self) -> &str {
        "typedef type<'a>;
         expdef Bag.type<'a> create<'a>('a ...);
         expdef int size<'a>(Bag.type<'a>);
         actiondef put<'a>(Bag.type<'a>, 'a);
         actiondef take<'a>(Bag.type<'a>, lazy 'a taken);"
    }

    fn operation(&self, name: &str) -> Option<Operation> {
        Some(match name {
            "create" => |call| {
                let elements = call.arguments().to_vec();
                call.create(Order::Ignored, &elements)
            },
            "size" => |call| Ok((call.count(call.arguments()[0])? as i32).into()),
            "put" => |call| {
                let [bag, element] = call.first();
                call.update(bag, |elements| elements.push(element))
            },
            "take" => |call| {
                let [bag] = call.first();
                let elements = call.cells(bag)?;
                let index = call.choose(elements.len())?;
                call.assign(1, elements[index])?;
                call.update(bag, |elements| _ = elements.remove(index))
            },
            _ => return None,
        })
    }

    fn show(&self, _typedef: &str, cells: &[String]) -> String {
        let mut elements = cells.to_vec();
        elements.sort();
        format!("<{}>", elements.join(", "))
    }
}

/// An interrupt handler runs to its end before anything else does.
struct Interrupts;

impl Scheduler for Interrupts {
    fn assumption(&self) -> String {
        "nothing preempts an interrupt handler".to_owned()
    }

    fn select(&self, _state: &State, ready: &mut Vec<Thread>) {
        ready.retain(|thread| thread.name == "Interrupt" && thread.location != "idle");
    }
}

#[derive(Default)]
struct BreadthFirst(VecDeque<Pending>);

impl Frontier for BreadthFirst {
    fn add(&mut self, pending: Pending, _state: &State) {
        self.0.push_back(pending);
    }

    fn next(&mut self) -> Option<Pending> {
        self.0.pop_front()
    }
}

/// Keeps whole states, and so does not even rely on hashes being distinct.
#[derive(Default)]
struct WholeStates(HashSet<Vec<u32>>);

impl Store for WholeStates {
    fn insert(&mut self, encoding: &[u32]) -> bool {
        self.0.insert(encoding.to_vec())
    }

    fn is_exact(&self) -> bool {
        true
    }
}

fn main() -> Result<(), Error> {
    let (model, options) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/Car.bir"), Options::default());
    let checker = || Checker::default().with_extension(Bag);
    checker().with_scheduler(Interrupts).audit(&model, &options)?;

    let preempted = checker().with_search(BreadthFirst::default()).check(&model, &options)?;
    let scheduled = checker().with_scheduler(Interrupts).with_store(WholeStates::default()).check(&model, &options)?;
    println!("{preempted}\n{scheduled}");
    assert_eq!([preempted.verdict(), scheduled.verdict()], [Verdict::Violation, Verdict::Verified]);
    Ok(())
}

#[test]
fn the_scheduler_makes_the_difference() {
    main().unwrap();
}
