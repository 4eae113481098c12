use std::collections::BTreeSet;

use bogorvm_base::{ObjectId, Site, Variable};
use bogorvm_engine::footprint::*;

#[test]
fn sorting_finds_the_races_that_trying_all_pairs_finds() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut step = || -> Vec<Access> {
            let access = |_| {
                let (start, site) = (random.u64(0..400), random.u32(0..20));
                let end = start + random.u64(1..12);
                Access {
                    commutes_as: [0; 2],
                    start,
                    end,
                    object: ObjectId(0),
                    context: 0,
                    scheduled: site < 3,
                    is_in_doubt: false,
                    variable: Variable(0),
                    site: Site(site),
                    caller: None,
                    writes: random.bool(),
                    synchronises: site < 5,
                }
            };
            (0..25).map(access).collect()
        };
        let (first, second) = (step(), step());
        let (mut slow, mut fast) = (BTreeSet::new(), BTreeSet::new());
        let key = |a: usize, b: usize| (first[a].site, first[a].start, second[b].site, second[b].start);
        conflicts(&first, &second, |a, b| _ = slow.insert(key(a, b)));
        conflicts_by_sorting(&first, &second, |a, b| _ = fast.insert(key(a, b)));
        assert_eq!(fast, slow, "seed {seed}");
    }
}
