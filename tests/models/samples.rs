//! The models in `models/`.

use std::time::Duration;

use serde_json::Value;

use crate::support;

fn check(arguments: &str) -> Value {
    let mut command = support::bogorvm();
    command
        .current_dir(support::ROOT)
        .args(["check", "--format", "json"])
        .args(format!("models/{arguments}").split(' '));
    let done = support::run(&mut command, Duration::from_secs(120)).unwrap();
    serde_json::from_str(&done.stdout).unwrap_or_else(|_| panic!("{}", done.stderr))
}

fn verified_states(arguments: &str) -> u64 {
    let report = check(arguments);
    assert_eq!(report["verdict"], "verified", "{arguments}");
    report["stats"]["states"].as_u64().unwrap()
}

#[test]
fn the_pool_has_an_invalid_end_state_and_a_broken_invariant() {
    assert_eq!(check("Pool.bir")["violation"]["kind"], "deadlock");
    let broken = &check("Pool.bir --invariant poolIsFree -DSize.RESOURCES=4")["violation"];
    assert_eq!([&broken["kind"], &broken["invariant"]], ["invariant", "poolIsFree"]);
}

#[test]
fn the_fixed_pool_has_fewer_states_as_a_set_than_as_an_array() {
    // The first state, and none, one or two of the workers at one of three places.
    for flags in ["--invariant poolIsFree", "--invariant poolIsFree --processes 3"] {
        assert_eq!(verified_states(&format!("PoolFixed.bir {flags}")), 1 + 1 + 3 + 6);
        assert_eq!(verified_states(&format!("PoolFixedArray.bir {flags}")), 71);
    }
}

#[test]
fn the_philosophers_all_eat() {
    let [alone, together] = [1, 2].map(|jobs| verified_states(&format!("Philosophers.bir --por none --jobs {jobs}")));
    assert_eq!(alone, together);
}

#[test]
fn the_periodic_models_verify_and_their_twins_fail() {
    for model in ["Steering.bir", "Surveillance.bir -DSize.SWITCHED=2"] {
        for search in ["--search auto", "--search quasi-cyclic --boundary isBetweenPeriods --jobs 2"] {
            assert!(verified_states(&format!("{model} {search}")) > 10_000);
            let faulty = check(&format!("{model} {search} -DTwin.FAULTY=true"));
            assert_eq!(faulty["violation"]["threads"][0]["stack"][0]["method"], "show", "{model} {search}");
        }
    }
}

#[test]
fn processes_share_out_the_regions() {
    let cyclic = "Surveillance.bir -DSize.SWITCHED=2 --search quasi-cyclic --boundary isBetweenPeriods";
    let [alone, together] = ["--jobs 1", "--processes 2"].map(|flags| check(&format!("{cyclic} {flags}")));
    for field in ["/verdict", "/stats/states", "/stats/regions"] {
        assert_eq!(together.pointer(field), alone.pointer(field));
    }
    let faulty = check(&format!("{cyclic} --processes 2 -DTwin.FAULTY=true"));
    assert_eq!(faulty["violation"]["threads"][0]["stack"][0]["method"], "show");
}

#[test]
fn quasi_cyclic_search_holds_a_tenth_of_the_states() {
    let scaled = "Surveillance.bir -DSize.CHANNELS=4 -DSize.SWITCHED=4 --jobs 1";
    let report = check(&format!("{scaled} --search quasi-cyclic --boundary isBetweenPeriods"));
    assert_eq!(report["verdict"], "verified");
    assert!(10 * report["stats"]["peak_states"].as_u64().unwrap() < verified_states(&format!("{scaled} --search dfs")));
}
