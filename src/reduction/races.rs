//! Finds races by comparing the steps that leave one state.
//!
//! Never consults the path to that state: a path cut short by state matching would take its races with it.

/// A read or write of shared memory.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Access {
    /// The bytes that it covers.
    pub start: u64,
    pub end: u64,
    /// The object that they lie in.
    pub object: u32,
    pub variable: u32,
    pub site: u32,
    /// The application's site that led to it; none if the JDK races there on purpose.
    pub caller: Option<u32>,
    /// What is learned if it conflicts: a hash of its place, and for an atomic access of its caller's too.
    pub context: u64,
    pub writes: bool,
    /// It is its step's commit.
    pub scheduled: bool,
    /// It is volatile or atomic.
    pub synchronises: bool,
}

/// What one step did to shared memory.
#[derive(Clone, Copy)]
pub struct Footprint<'a> {
    /// The exclusive lock that the step opened with, which then covers all its plain accesses.
    pub lock: Option<u32>,
    pub accesses: &'a [Access],
}

impl Access {
    /// In bytes from its object's start.
    pub fn offset(&self) -> u64 {
        self.start - 8 * u64::from(self.object)
    }

    /// Two of these are no data race, and are explored in both orders already.
    #[inline]
    fn is_scheduled_atomic(&self) -> bool {
        self.synchronises && self.scheduled
    }

    #[inline]
    fn races_with(&self, other: &Access) -> bool {
        self.start < other.end
            && other.start < self.end
            && (self.writes || other.writes)
            && !(self.is_scheduled_atomic() && other.is_scheduled_atomic())
    }
}

/// Above this many pairs, sorting beats trying them all.
const FEW_PAIRS: usize = 1024;

/// Visits the index in each step of every two accesses that race. The steps are different threads'.
#[inline]
pub fn conflicts(first: Footprint, second: Footprint, mut visit: impl FnMut(usize, usize)) {
    if first.lock.is_some() && first.lock == second.lock {
        return;
    }
    let (first, second) = (first.accesses, second.accesses);
    if first.len() * second.len() > FEW_PAIRS {
        return conflicts_by_sorting(first, second, visit);
    }
    for (index, access) in first.iter().enumerate() {
        (0..second.len()).filter(|&other| access.races_with(&second[other])).for_each(|other| visit(index, other));
    }
}

fn conflicts_by_sorting(first: &[Access], second: &[Access], mut visit: impl FnMut(usize, usize)) {
    // Repeats of an access say nothing new, and a loop can make thousands.
    let distinct = |accesses: &[Access]| {
        let key = |&index: &usize| {
            let Access { start, end, site, caller, context, writes, .. } = accesses[index];
            (start, end, site, caller, context, writes)
        };
        let mut order: Vec<usize> = (0..accesses.len()).collect();
        order.sort_by_key(key);
        order.dedup_by_key(|index| key(index));
        order
    };
    let others = distinct(second);
    let longest = second.iter().map(|access| access.end - access.start).max().unwrap_or(0);
    for index in distinct(first) {
        let access = &first[index];
        let from = others.partition_point(|&other| second[other].start + longest <= access.start);
        let near = others[from..].iter().take_while(|&&other| second[other].start < access.end);
        near.filter(|&&other| access.races_with(&second[other])).for_each(|&other| visit(index, other));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn sorting_finds_the_races_that_trying_all_pairs_finds() {
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut step = || -> Vec<Access> {
                let access = |_| {
                    let (start, site) = (random.u64(0..400), random.u32(0..20));
                    let end = start + random.u64(1..12);
                    Access {
                        start,
                        end,
                        object: 0,
                        context: 0,
                        scheduled: site < 3,
                        variable: 0,
                        site,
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
            let footprint = |accesses| Footprint { lock: None, accesses };
            conflicts(footprint(&first), footprint(&second), |a, b| _ = slow.insert(key(a, b)));
            conflicts_by_sorting(&first, &second, |a, b| _ = fast.insert(key(a, b)));
            assert_eq!(fast, slow, "seed {seed}");
        }
    }
}
