use std::collections::HashSet;

use bogorvm_engine::Fingerprint;
use bogorvm_engine::search::fingerprints::Fingerprints;
use bogorvm_engine::search::table::Table;

#[test]
fn agrees_with_a_hash_set() {
    for workers in [1, 3] {
        let (mut random, table, mut twin) = (fastrand::Rng::with_seed(1), Table::new(workers), HashSet::new());
        let mut states: Vec<Fingerprint> = (0..50_000).map(|_| random.u128(..)).collect();
        // These crowd the first and the last slots of one shard.
        states.extend((0..200).flat_map(|index| [index << 64 | 1, !(index << 64)]));
        let mut handle = table.handle();
        for _ in 0..200_000 {
            let state = states[random.usize(..states.len())];
            assert_eq!(handle.contains(state), twin.contains(&state));
            assert_eq!(handle.insert(state), twin.insert(state));
        }
        drop(handle);
        assert_eq!(table.count(), twin.len() as u64);
        table.for_each(|state| assert!(twin.remove(&state)));
        assert!(twin.is_empty());
    }
}

#[test]
fn reserved_room_takes_keys_that_come_in_order() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut states: Vec<Fingerprint> = (0..700_000).map(|_| random.u128(..)).collect();
    states.sort_unstable();
    let mut set = Fingerprints::default();
    set.reserve(states.len() as u64);
    let bytes = set.bytes();
    assert!(states.iter().all(|&state| set.insert(state)) && set.iter().eq(states));
    assert!(set.bytes() < bytes + 1_000 && bytes < 25 * 700_000, "{bytes}, then {}", set.bytes());
}

#[test]
fn narrow_slots_still_tell_every_bit() {
    // So many sets make this one dense from the start.
    let (mut random, mut set) = (fastrand::Rng::with_seed(2), Fingerprints::one_of(1 << 20));
    let mut states: Vec<Fingerprint> = (0..100_000).map(|_| random.u128(..)).collect();
    assert!(states.iter().all(|&state| set.insert(state)));
    assert!(set.bytes() < 15 * states.len() * 13 / 10, "{} bytes", set.bytes());
    for &state in &states[..2_000] {
        assert!(set.contains(state) && (0..128).all(|bit| !set.contains(state ^ 1 << bit)));
    }
    // A crowd lies too far from its home for narrow slots.
    let crowd: Vec<Fingerprint> = (0..2_000).map(|_| 1 << 127 | random.u128(..) >> 30).collect();
    assert!(crowd.iter().all(|&state| set.insert(state)));
    states.extend(crowd);
    states.sort_unstable();
    assert!(set.iter().eq(states.iter().copied()) && states.iter().all(|&state| !set.insert(state)));
}
