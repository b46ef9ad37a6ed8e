//! Where a long curve has its points.

/// The places of the points of a curve over `1..=length`. They are evenly spread, and the last is at the end.
#[derive(Clone, Copy, Debug)]
pub struct Marks {
    pub length: u64,
    stride: u64,
    pub next: u64,
}

impl Marks {
    pub const MOST_POINTS: u64 = 1000;

    pub fn new(length: u64) -> Self {
        Self::at_most(length, Self::MOST_POINTS)
    }

    pub fn at_most(length: u64, points: u64) -> Self {
        let stride = length.div_ceil(points);
        Self { length, stride, next: stride }
    }

    /// Tells whether `x` is the next mark, and if so moves on to the mark after it.
    #[inline]
    pub fn reach(&mut self, x: u64) -> bool {
        let reached = x == self.next;
        if reached {
            self.next = (x + self.stride).min(self.length);
        }
        reached
    }
}
