//! All the choices of one step as a single number, with a digit for each.
//!
//! What a step chooses among may depend on what it chose before, so its ways cannot be counted ahead. Each run gives
//! the number of the next way instead, as an odometer would.

/// A step takes no further transition once its choices have used this much of the number.
const CROWDED: u64 = 1 << 16;

#[derive(Clone, Copy)]
pub struct Chooser {
    /// The digits that are still to be read.
    rest: u32,
    /// The number that those read so far make, and the weight of the next.
    read: u64,
    weight: u64,
    pub next_way: Option<u32>,
}

impl Chooser {
    #[inline]
    pub fn new(way: u32) -> Chooser {
        Chooser { rest: way, read: 0, weight: 1, next_way: None }
    }

    /// None if the number has no room for it.
    #[inline]
    pub fn choose(&mut self, count: usize) -> Option<usize> {
        let (count, weight) = (u32::try_from(count).ok()?, self.weight);
        self.weight = Some(weight * u64::from(count)).filter(|&weight| weight <= u32::MAX.into())?;
        let digit = self.rest % count;
        self.rest /= count;
        self.read += u64::from(digit) * weight;
        if digit + 1 < count {
            self.next_way = Some((self.read + weight) as u32);
        }
        Some(digit as usize)
    }

    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.weight > CROWDED
    }
}
