//! Numbers of states that can be worked out by hand. Three processes store as many as one.

use bogorvm::model::Checker;
use bogorvm::{Reduction, Search};

use crate::models::{Model, SET, options};

fn states(declarations: &str, reduction: Reduction, symmetry: bool) -> u64 {
    let options = options(|it| (it.search, it.reduction, it.symmetry) = (Search::Dfs, reduction, symmetry));
    let model = Model::of(declarations);
    let report = model.report(Checker::default(), &options);
    assert_eq!(report["verdict"], "verified", "{report}");
    let flags = format!("--por {reduction:?} {}", if symmetry { "" } else { "--no-symmetry" }).to_lowercase();
    let shared = model.run(&format!("check Test.bir --format json --processes 3 {flags}")).stdout;
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&shared).unwrap()["stats"]["states"],
        report["stats"]["states"]
    );
    report["stats"]["states"].as_u64().unwrap()
}

fn unreduced(declarations: &str) -> u64 {
    states(declarations, Reduction::None, true)
}

#[test]
fn threads_that_share_nothing_multiply() {
    // Each is at one of two locations, or has ended.
    let model = "active [3] thread T() { loc a: do { } goto b; loc b: do { } return; }";
    assert_eq!(unreduced(model), 3 * 3 * 3);
    // Only the number that have ended is left.
    assert_eq!(states(model, Reduction::Full, true), 4);
    // Three like threads in three places.
    assert_eq!(states(model, Reduction::Static, true), 10);
}

#[test]
fn a_counter_has_a_state_for_each_value() {
    assert_eq!(unreduced("int wrap (0, 9) x; active [2] thread T() { loc a: do { x := x + 1; } goto a; }"), 10);
}

#[test]
fn a_lock_keeps_two_threads_out_of_each_others_way() {
    // Both are outside, or one of the two is at one of two places inside.
    let model = "lock l := new lock; active [2] thread T() {
        loc out: do { lock(l); } goto first; loc first: do { } goto second; loc second: do { unlock(l); } goto out; }";
    assert_eq!(unreduced(model), 1 + 2 * 2);
}

#[test]
fn invisible_steps_store_no_state() {
    assert_eq!(unreduced("active [2] thread T() { loc a: do invisible { } goto b; loc b: do { } return; }"), 2 * 2);
}

#[test]
fn dead_and_transient_variables_and_garbage_do_not_count() {
    assert_eq!(
        unreduced("transient int n; active thread T() { int dead; loc a: do { n := n + 1; dead := n; } goto a; }"),
        1
    );
    assert_eq!(unreduced("record R { } R r; active thread T() { loc a: do { r := new R; } goto a; }"), 2);
}

#[test]
fn a_set_forgets_its_order() {
    let model = format!(
        "{SET} Set.type<int> s := Set.create(); active [3] thread T(int i) {{ loc a: do {{ Set.add(s, i); }} return; }}"
    );
    assert_eq!(unreduced(&model), 8);
    assert_eq!(states(&model, Reduction::None, false), 1 + 3 + 6 + 6);
}

#[test]
fn like_objects_in_a_set_are_interchangeable() {
    // Only the number that are on counts, also when that shows in what they refer to.
    let model = format!(
        "{SET} record Switch {{ boolean on; }} record Lamp {{ Switch switch; }} Set.type<Lamp> lamps := Set.create();
        active thread T() {{ Lamp lamp; int i;
          loc make: when i < 5 do invisible {{ lamp := new Lamp; lamp.switch := new Switch; Set.add(lamps, lamp); i := i + 1; }} goto make;
            when i == 5 do {{ }} goto flip;
          loc flip: do {{ lamp := Set.choose(lamps); lamp.switch.on := !lamp.switch.on; }} goto flip;
        }}"
    );
    assert_eq!(unreduced(&model), 1 + 6);
    assert_eq!(states(&model, Reduction::None, false), 1 + 32);
}

#[test]
fn threads_are_interchangeable_with_what_they_refer_to() {
    // Each of four threads is undecided, or has picked one of two like objects. Of those, only the split counts.
    let model = format!(
        "{SET} record R {{ }} Set.type<R> both := Set.create(new R, new R);
        active [4] thread T() {{ R r; loc pick: do {{ r := Set.choose(both); }} goto hold; loc hold: do {{ assert r != null; }} goto hold; }}"
    );
    assert_eq!(states(&model, Reduction::Static, true), 1 + 1 + 2 + 2 + 3);
    assert_eq!(states(&model, Reduction::Static, false), 3 * 3 * 3 * 3);
}
