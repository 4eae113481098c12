//! The states on a depth-first search's path, by which it notices that a step has closed a cycle.

use crate::Fingerprint;

/// A hash table whose entries leave in the opposite order of their coming, so a bucket is a list through the path.
pub struct OnPath {
    /// For each bucket, one more than the depth of its newest state.
    buckets: Vec<u32>,
    /// By depth: the state, and what its bucket held before.
    states: Vec<(Fingerprint, u32)>,
}

impl Default for OnPath {
    fn default() -> OnPath {
        OnPath { buckets: vec![0; 1 << 8], states: Vec::new() }
    }
}

impl OnPath {
    #[inline]
    fn bucket(&self, state: Fingerprint) -> usize {
        (state >> 64) as usize & (self.buckets.len() - 1)
    }

    #[inline]
    pub fn push(&mut self, state: Fingerprint) {
        if 4 * self.states.len() > self.buckets.len() {
            self.grow();
        }
        let (bucket, place) = (self.bucket(state), self.states.len() as u32 + 1);
        self.states.push((state, std::mem::replace(&mut self.buckets[bucket], place)));
    }

    #[cold]
    fn grow(&mut self) {
        self.buckets = vec![0; 4 * self.buckets.len()];
        std::mem::take(&mut self.states).into_iter().for_each(|(state, _)| self.push(state));
    }

    #[inline]
    pub fn pop(&mut self) {
        let (state, earlier) = self.states.pop().expect("the path is not empty");
        let bucket = self.bucket(state);
        self.buckets[bucket] = earlier;
    }

    #[inline]
    pub fn depth_of(&self, state: Fingerprint) -> Option<usize> {
        let mut depth = self.buckets[self.bucket(state)].checked_sub(1)?;
        while self.states[depth as usize].0 != state {
            depth = self.states[depth as usize].1.checked_sub(1)?;
        }
        Some(depth as usize)
    }
}
