//! Seeded random streams. What is drawn, and in which order, is part of the link format.
//!
//! The samplers are here, not from `rand_distr`, whose last bits change between platforms as soon as any
//! crate in the build turns on `num-traits/std`.

mod ziggurat;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// Identifies one run of an experiment.
#[derive(Clone, Copy, Debug, Default)]
pub struct RunSeed {
    pub seed: u64,
    pub run: u64,
}

/// Who draws. Streams are independent, so an agent's choices never shift the world's luck.
#[derive(Clone, Copy, Debug)]
pub enum Stream {
    World,
    Agent,
    Arm(usize),
}

#[derive(Clone, Debug)]
pub struct Random(Xoshiro256PlusPlus);

impl RunSeed {
    pub fn stream(self, stream: Stream) -> Random {
        let stream = match stream {
            Stream::World => 0,
            Stream::Agent => 1,
            Stream::Arm(arm) => 2 + arm as u64,
        };
        let scramble = |key: u64| Xoshiro256PlusPlus::seed_from_u64(key).next_u64();
        Random(Xoshiro256PlusPlus::seed_from_u64(scramble(scramble(self.seed) ^ self.run) ^ stream))
    }
}

impl Random {
    /// Splits off a new stream, for draws that should not shift this one's.
    pub fn fork(&mut self) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(self.bits()))
    }

    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform on [0, 1).
    #[inline(always)]
    pub fn unit(&mut self) -> f64 {
        unit_from(self.bits())
    }

    /// Uniform on `0..count`, to within `count` parts in 2³².
    #[inline(always)]
    pub fn below(&mut self, count: usize) -> usize {
        (((self.bits() >> 32) * count as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn normal(&mut self, mean: f64, sd: f64) -> f64 {
        mean + sd * ziggurat::standard_normal(self)
    }

    /// Fills `draws` with one draw from each of `distributions`.
    #[inline(always)]
    pub fn draw_each<D: Copy>(&mut self, distributions: &[D], draws: &mut [f64], draw: impl Fn(D, &mut Self) -> f64) {
        // A local copy of the generator can stay in registers.
        let mut random = self.clone();
        for (slot, &distribution) in draws.iter_mut().zip(distributions) {
            *slot = draw(distribution, &mut random);
        }
        *self = random;
    }

    /// The index of the highest score; tied ones are equally likely.
    pub fn highest(&mut self, scores: &[f64]) -> usize {
        let (mut best, mut leader, mut tied) = (f64::NEG_INFINITY, 0, 0);
        for (index, &score) in scores.iter().enumerate() {
            tied = if score > best { 1 } else { tied + usize::from(score == best) };
            (best, leader) = std::hint::select_unpredictable(score > best, (score, index), (best, leader));
        }
        if tied < 2 {
            return leader;
        }
        (leader..scores.len()).filter(|&index| scores[index] == best).nth(self.below(tied)).unwrap_or(leader)
    }

    /// An index, drawn in proportion to `weights`, which add up to `total`.
    #[inline]
    pub fn weighted(&mut self, weights: &[f64], total: f64) -> usize {
        const BLOCK: usize = 16;
        let (mut luck, mut first) = (total * self.unit(), 0);
        // Whole blocks are skipped by their sums, which the processor can work out side by side.
        while let Some(sum) =
            weights.get(first..first + BLOCK).map(|block| block.iter().sum::<f64>()).filter(|&sum| sum <= luck)
        {
            (luck, first) = (luck - sum, first + BLOCK);
        }
        let mut drawn = first;
        for weight in weights[first..].iter().take(BLOCK) {
            luck -= weight;
            drawn += usize::from(luck >= 0.0);
        }
        // Rounding can leave the weights a hair short of their total.
        if drawn < weights.len() { drawn } else { self.highest(weights) }
    }

    /// Beta(a, b)
    pub fn beta(&mut self, a: f64, b: f64) -> f64 {
        let (x, y) = (self.gamma(a), self.gamma(b));
        // With tiny shapes both draws can underflow to 0, and the distribution is then nearly a coin toss.
        if x + y > 0.0 { x / (x + y) } else { f64::from(u8::from(self.unit() * (a + b) < a)) }
    }

    /// Gamma(shape, 1), by Marsaglia and Tsang's method.
    fn gamma(&mut self, shape: f64) -> f64 {
        if shape < 1.0 {
            return self.gamma(shape + 1.0) * libm::exp(libm::log(self.unit()) / shape);
        }
        let d = shape - 1.0 / 3.0;
        let c = 1.0 / (9.0 * d).sqrt();
        loop {
            let x = self.normal(0.0, 1.0);
            let root = 1.0 + c * x;
            if root <= 0.0 {
                continue;
            }
            let (v, u, square) = (root * root * root, self.unit(), x * x);
            if u < 1.0 - 0.0331 * square * square || libm::log(u) < 0.5 * square + d * (1.0 - v + libm::log(v)) {
                return d * v;
            }
        }
    }
}

/// The top 53 bits as a fraction. The signed conversion is one instruction on x86; the unsigned one is not.
#[inline(always)]
fn unit_from(bits: u64) -> f64 {
    (bits >> 11) as i64 as f64 / (1u64 << 53) as f64
}
