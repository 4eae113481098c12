use bogorvm_engine::search::components::number;

use super::searches::{distances, random_edges};

#[test]
fn two_vertices_share_a_component_just_if_each_reaches_the_other() {
    for seed in 0..500 {
        let edges = random_edges(seed);
        let pairs = (0u32..).zip(&edges).flat_map(|(from, targets)| targets.iter().map(move |&to| (from, to)));
        let numbers = number(pairs.clone());
        let reaches = |from: u32, to: u32| distances(&edges, from)[to as usize].is_some();
        for (&a, &b) in numbers.keys().flat_map(|a| numbers.keys().map(move |b| (a, b))) {
            assert_eq!(numbers[&a] == numbers[&b], reaches(a, b) && reaches(b, a), "seed {seed}");
        }
        assert!(pairs.clone().all(|(from, to)| numbers[&from] >= numbers[&to]), "seed {seed}");
    }
}
