use std::collections::HashSet;

use bogorvm_engine::Fingerprint;
use bogorvm_engine::search::table::*;

#[test]
fn agrees_with_a_hash_set() {
    let (mut random, table, mut twin) = (fastrand::Rng::with_seed(1), Table::default(), HashSet::new());
    let mut states: Vec<Fingerprint> = (0..50_000).map(|_| random.u128(..)).collect();
    // These crowd the first and the last slots of one shard.
    states.extend((0..200).flat_map(|index| [index << 64, index << 64 | u128::from(u64::MAX)]));
    for _ in 0..200_000 {
        let state = states[random.usize(..states.len())];
        assert_eq!(table.contains(state), twin.contains(&state));
        assert_eq!(table.insert(state), twin.insert(state));
    }
}
